// Text as editors really save it, and numbers that read and print alike in every locale.
#ifndef BILLOW_FORMATS_TEXT_H
#define BILLOW_FORMATS_TEXT_H

#include "formats/bytes.h"

// Gives UTF-8 with no byte-order mark, from UTF-8 or UTF-16. Anything else is taken as
// Windows-1252, and sets `guessed`, which may be null. The text may be a part of `bytes`.
bw_status text_decode(byte_span bytes, bwi_arena *arena, byte_span *text, bool *guessed,
                      bw_error *error);

// Reads all of `word` as a decimal number, whose point may be a comma. It may be infinite.
bool text_read_number(byte_span word, double *number);

// Prints the fewest digits that read back as the same float.
void text_print_float(byte_buffer *text, float number);

// Prints a whole number exactly, and any other as a float where one can hold it.
void text_print_number(byte_buffer *text, double number);

#endif
