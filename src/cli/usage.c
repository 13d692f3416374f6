// What the user reads on asking for help, or on getting something wrong.
#include "cli/command.h"

#include "cli/terminal.h"

#include <string.h>

enum { HELP_COLUMN = 28, HELP_WIDTH = 100 };

static void print_usage(FILE *stream, const cli_command *command) {
    cli_print(stream, "usage: billow %s", command->name);
    if (command->operand) {
        cli_print(stream, " %s", command->operand);
    }
    bool has_optional = false;
    for (int list = 0; list < CLI_OPTION_LISTS; list++) {
        for (const cli_option *option = command->options[list]; option && option->name; option++) {
            has_optional |= !option->required;
            if (option->required) {
                cli_print(stream, " %s %s", option->name, option->value);
            }
        }
    }
    cli_line(stream, "%s", has_optional ? " [OPTION]..." : "");
}

// Prints words in the help's second column, from `column` on, and returns the column reached.
static int print_wrapped(const char *text, int column) {
    while (*text) {
        int length = (int)strcspn(text, " ");
        if (column + 1 + length > HELP_WIDTH) {
            cli_line(stdout, "%s", "");
            column = 0;
        }
        int gap = column < HELP_COLUMN ? HELP_COLUMN - column : 1;
        column += cli_print(stdout, "%*s%.*s", gap, "", length, text);
        text += length + (text[length] == ' ');
    }
    return column;
}

static void print_option(const cli_option *option) {
    int column = cli_print(stdout, "  %s", option->name);
    if (option->alias) {
        column += cli_print(stdout, ", %s", option->alias);
    }
    if (option->kind != CLI_FLAG) {
        column += cli_print(stdout, " %s", option->value);
    }
    if (option->kind == CLI_PARAMETER) {
        const bw_parameter *parameter = bw_parameter_at(option->table, option->parameter);
        char fallback[64];
        snprintf(fallback, sizeof fallback, "Default: %g%s%s.", parameter->default_value,
                 parameter->unit[0] ? " " : "", parameter->unit);
        column = print_wrapped(fallback, print_wrapped(parameter->help, column));
    } else {
        column = print_wrapped(option->help, column);
    }
    for (uint32_t i = 0; option->kind == CLI_SETTING && bw_parameter_at(option->table, i); i++) {
        column = print_wrapped(bw_parameter_at(option->table, i)->name, column);
        column += cli_print(stdout, "%s", bw_parameter_at(option->table, i + 1) ? "," : ".");
    }
    print_wrapped(option->repeats ? "May be repeated." : "", column);
    cli_line(stdout, "%s", "");
}

void cli_print_help(const cli_command *command) {
    print_usage(stdout, command);
    cli_line(stdout, "\n%s\n", command->summary);
    for (int list = 0; list < CLI_OPTION_LISTS; list++) {
        for (const cli_option *option = command->options[list]; option && option->name; option++) {
            print_option(option);
        }
    }
    cli_line(stdout, "\nFor example:");
    for (const char *line = command->example; *line;) {
        int length = (int)strcspn(line, "\n");
        cli_line(stdout, "  billow %.*s", length, line);
        line += length + (line[length] == '\n');
    }
}

cli_exit cli_fail(const bw_error *error) {
    // In a log of both streams, the error then follows the results that it is about.
    (void)fflush(stdout);
    cli_line(stderr, "billow: %s", error->message);
    return CLI_FAILURE;
}

cli_exit cli_misuse(const cli_command *command, const char *format, ...) {
    bw_error error;
    va_list arguments;
    va_start(arguments, format);
    bwi_error_set_list(&error, BW_ERROR_CONFLICT, format, arguments);
    va_end(arguments);
    cli_line(stderr, "billow %s: %s", command->name, error.message);
    print_usage(stderr, command);
    cli_line(stderr, "\"billow %s --help\" lists the options, with an example.", command->name);
    return CLI_MISUSE;
}
