// Parsing JSON under limits, with errors that a person at an editor can act on.
#ifndef BILLOW_FORMATS_JSON_TEXT_H
#define BILLOW_FORMATS_JSON_TEXT_H

#include "formats/bytes.h"

#include <jansson.h>

// Parses UTF-8 that holds one object, with jansson's decoding flags. An error gives the line and
// the column.
bw_status json_text_parse(byte_span text, size_t flags, size_t most_values, json_t **object,
                          bw_error *error);

#endif
