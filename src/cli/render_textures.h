// The pictures that a setup's masks and maps name.
#ifndef BILLOW_CLI_RENDER_TEXTURES_H
#define BILLOW_CLI_RENDER_TEXTURES_H

#include <billow/setup.h>

// Adds one file to the setup, from the folder of the setup's own.
bw_status cli_add_texture(bw_setup *setup, const char *setup_path, bool allow_outside,
                          const char *name, bw_error *error);

#endif
