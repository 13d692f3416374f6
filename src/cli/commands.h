// The commands, each in a file of its name. main.c lists them in the order of the help.
#ifndef BILLOW_CLI_COMMANDS_H
#define BILLOW_CLI_COMMANDS_H

#include "cli/command.h"

#endif
