// The lines and words of OBJ and MTL files.
#ifndef BILLOW_FORMATS_OBJ_LINES_H
#define BILLOW_FORMATS_OBJ_LINES_H

#include "formats/bytes.h"

// Start one with only its text set.
typedef struct obj_lines {
    byte_span text;  // What follows this statement.
    uint32_t passed; // Lines before that.
    uint32_t number; // Of the line on which this statement starts, from 1.
    byte_span keyword;
    byte_span rest; // Of this statement. It may span lines that end in a backslash.
} obj_lines;

// Moves to the next statement, past blank lines and comments. Lines end in LF, CRLF or CR.
bool obj_next_statement(obj_lines *lines);

// Takes a word from the front. It is empty at the end, and at a comment.
byte_span obj_take_word(byte_span *rest);

// In either case.
bool obj_word_is(byte_span word, const char *text);

// Copies the text, trimmed. A name may have spaces and '#' in it. Null means no memory.
const char *obj_copy_name(byte_span text, bwi_arena *arena);

// Takes every word that is left as a finite number, keeping the first `room` of them.
bw_status obj_take_numbers(byte_span *rest, float *numbers, uint32_t room, uint32_t *count,
                           bw_error *error);

// How much of a word to quote in a message, for "%.*s".
int obj_quoted_length(byte_span word);

#endif
