// A command of the billow program: a table of its options, and a function that runs it.
#ifndef BILLOW_CLI_COMMAND_H
#define BILLOW_CLI_COMMAND_H

#include "base/arena.h"
#include "base/error.h"

#include <billow/parameters.h>

typedef enum cli_exit {
    CLI_SUCCESS = 0,
    CLI_FAILURE = 1, // bad input, or a failed check
    CLI_MISUSE = 2,  // a command line that makes no sense
} cli_exit;

typedef enum cli_option_kind {
    CLI_FLAG,
    CLI_TEXT,
    CLI_NUMBER,    // from `minimum` to `maximum`
    CLI_INTEGER,   // likewise
    CLI_VECTOR,    // X,Y,Z
    CLI_PARAMETER, // A number whose range, default and help are a row of a parameter table.
    CLI_SETTING,   // NAME=VALUE, for any row of `table`.
} cli_option_kind;

// A list of options ends with one that has no name.
typedef struct cli_option {
    const char *name; // With its dashes: "--clip".
    cli_option_kind kind;
    const char *value; // What the help calls its value: "NAME".
    const char *help;
    const char *alias; // Another spelling, or null.
    bool required;
    bool repeats;
    bool labelled; // A number may follow a label, as in Run=4.
    bw_parameter_table table;
    size_t parameter; // A row of the table.
    double minimum;
    double maximum;
} cli_option;

typedef struct cli_arguments cli_arguments;

enum { CLI_OPTION_LISTS = 6 };

typedef struct cli_command {
    const char *name;
    const char *operand; // "MODEL", "[SCENE]" when it may be left out, or null for none.
    const char *summary;
    const char *example; // What follows "billow ". One on each line.
    const cli_option *options[CLI_OPTION_LISTS];
    cli_exit (*run)(const cli_arguments *arguments);
    bool absent; // This build lacks it. But for --help, `run` gets null and says why.
} cli_command;

typedef struct cli_given {
    const cli_option *option;
    const char *text;
    const char *label; // What comes before the = of a setting or a labelled number, or null.
    double numbers[3];
} cli_given;

// A command line that has been checked against its command's table.
struct cli_arguments {
    const cli_command *command;
    const char *operand; // Null when an optional one is left out.
    bool wants_help;
    uint32_t count;
    cli_given *given;
};

// `words` is what follows the command's name. It outlives the arguments.
bw_status cli_parse(cli_arguments *arguments, const cli_command *command, char *const *words,
                    uint32_t word_count, bwi_arena *arena, bw_error *error);

// Options are asked for by name. One that was not given is false, null or the fallback.
bool cli_has(const cli_arguments *arguments, const char *name);
const char *cli_text(const cli_arguments *arguments, const char *name);
const char *cli_text_at(const cli_arguments *arguments, const char *name, uint32_t index);
double cli_number(const cli_arguments *arguments, const char *name, double fallback);
bw_vec3 cli_vector(const cli_arguments *arguments, const char *name, bw_vec3 fallback);
const cli_given *cli_given_at(const cli_arguments *arguments, const char *name, uint32_t index);

// Whether the whole text is one finite number.
bool cli_read_number(const char *text, double *number);

void cli_print_help(const cli_command *command);

// Each tells the user what went wrong, and returns the exit code: `return cli_fail(&error)`.
cli_exit cli_fail(const bw_error *error);
cli_exit cli_misuse(const cli_command *command, const char *format, ...) BWI_PRINTF(2, 3);

#endif
