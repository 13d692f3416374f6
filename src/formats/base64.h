// Base 64, as in RFC 4648.
#ifndef BILLOW_FORMATS_BASE64_H
#define BILLOW_FORMATS_BASE64_H

#include "formats/bytes.h"

void base64_encode(byte_span bytes, byte_buffer *text);

// Takes either alphabet, with or without padding and line breaks.
bw_status base64_decode(byte_span text, byte_buffer *bytes, bw_error *error);

#endif
