// The options that `render` and `view` share: size, camera and overlays.
#ifndef BILLOW_CLI_RENDER_LOOK_H
#define BILLOW_CLI_RENDER_LOOK_H

#include "cli/command.h"
#include "render/marks.h"
#include "render/stage.h"

extern const cli_option cli_look_options[];

typedef struct look {
    uint32_t width, height;
    viewpoint angle;
    overlays overlays;
} look;

look look_default(uint32_t width, uint32_t height);

// Changes what the options name. A failure is a misuse.
bw_status look_read(look *self, const cli_arguments *arguments, bw_error *error);

#endif
