// All that the program prints goes through here. Results go to stdout, and the rest to stderr.
#ifndef BILLOW_CLI_TERMINAL_H
#define BILLOW_CLI_TERMINAL_H

#include "base/error.h"

#include <jansson.h>
#include <stdio.h>

// As fprintf, but names from files cannot drive the terminal or forge a line: control characters
// and broken UTF-8 are shown as \xNN. The only line breaks kept are those that open or close the
// format. Returns the characters printed.
int cli_print(FILE *stream, const char *format, ...) BWI_PRINTF(2, 3);

// The same, and ends the line.
void cli_line(FILE *stream, const char *format, ...) BWI_PRINTF(2, 3);

// Prints a value on stdout, in ASCII, and releases it.
void cli_print_json(json_t *value);

// Shows how far long work has come, on one line of stderr that whatever is printed next replaces.
// It shows nothing unless stderr is a terminal, and is cheap enough to call for every frame.
void cli_progress(double fraction, const char *format, ...) BWI_PRINTF(2, 3);
void cli_progress_end(void);

// Call these first and last. The second fails when the results could not all be written.
void cli_terminal_open(void);
bw_status cli_terminal_close(bw_error *error);

static inline const char *cli_plural(size_t count) {
    return count == 1 ? "" : "s";
}

#endif
