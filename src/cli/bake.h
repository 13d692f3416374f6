// Baking, which the demo does too.
#ifndef BILLOW_CLI_BAKE_H
#define BILLOW_CLI_BAKE_H

#include "cli/subject.h"

// Bakes a dressed subject's chosen clips into a glTF file, and says so.
bw_status cli_bake(const cli_subject *subject, const char *path, bw_error *error);

// Writes its garments at --time in the chosen clip, or in the rest pose, as OBJ.
bw_status cli_drape(cli_subject *subject, const char *path, bw_error *error);

#endif
