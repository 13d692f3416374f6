// The commands, each in a file of its name. main.c lists them in the order of the help.
#ifndef BILLOW_CLI_COMMANDS_H
#define BILLOW_CLI_COMMANDS_H

#include "cli/command.h"

extern const cli_command cli_demo_command;
extern const cli_command cli_info_command;
extern const cli_command cli_setup_command;
extern const cli_command cli_proxy_command;
extern const cli_command cli_cook_command;
extern const cli_command cli_bake_command;
extern const cli_command cli_check_command;
extern const cli_command cli_profile_command;
extern const cli_command cli_bench_command;
extern const cli_command cli_view_command;
extern const cli_command cli_render_command;

#endif
