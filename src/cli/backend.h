// The --backend option, and the device that it opens.
#ifndef BILLOW_CLI_BACKEND_H
#define BILLOW_CLI_BACKEND_H

#include "cli/command.h"

#include <billow/vulkan.h>

// A command that draws has the row alone, since its device is the renderer's.
#define CLI_BACKEND_OPTION                                                                         \
    { "--backend", CLI_TEXT, "NAME", .help = "Where to simulate: cpu (the default) or vulkan." }

extern const cli_option cli_backend_options[];

// A name that is neither is an error, with the nearest.
bw_status cli_read_backend(const cli_arguments *arguments, bw_backend *backend, bw_error *error);

// For any device: the default, but for BILLOW_MINIMUM_LIMITS.
bw_vulkan_def cli_vulkan_def(void);

// Gives null for the CPU. BILLOW_DEVICE and BILLOW_VALIDATE apply too.
bw_status cli_open_backend(const cli_arguments *arguments, bw_vulkan **vulkan, bw_error *error);

// Moves all that can go of a character's cloth, and tells the user of any mesh that stays.
bw_status cli_move_cloth(bw_world *world, bw_character character, bw_vulkan *vulkan,
                         bw_error *error);

#endif
