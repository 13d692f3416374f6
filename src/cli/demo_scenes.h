// `billow demo` for built-in liquid and flock scenes.
#ifndef BILLOW_CLI_DEMO_SCENES_H
#define BILLOW_CLI_DEMO_SCENES_H

#include <billow/status.h>

// Whether the word, which may be null, names one of them or a kind of them.
bool cli_demo_has_scenes(const char *word);

// Writes each one's file into the folder, and then a GIF of it, unless `watch` opens the viewer.
bw_status cli_demo_scenes(const char *word, const char *folder, bool watch, bw_error *error);

#endif
