#include "formats/base64.h"

#include <string.h>

static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

enum { SKIPPED = 64, INVALID };

void base64_encode(byte_span bytes, byte_buffer *text) {
    uint8_t *output = bytes_extend(text, (bytes.size + 2) / 3 * 4);
    for (size_t at = 0; output && at < bytes.size; at += 3) {
        uint32_t group = 0;
        for (size_t i = at; i < at + 3; i++) {
            group = group << 8 | (i < bytes.size ? bytes.data[i] : 0U);
        }
        for (size_t i = 0; i < 4; i++) {
            *output++ = at + i <= bytes.size ? alphabet[group >> (18 - 6 * i) & 63U] : '=';
        }
    }
}

static void list_values(uint8_t values[256]) {
    memset(values, INVALID, 256);
    for (size_t value = 0; value < 64; value++) {
        values[(uint8_t)alphabet[value]] = (uint8_t)value;
    }
    values['-'] = values['+'];
    values['_'] = values['/'];
    values['='] = values[' '] = values['\r'] = values['\n'] = SKIPPED;
}

bw_status base64_decode(byte_span text, byte_buffer *bytes, bw_error *error) {
    uint8_t values[256];
    list_values(values);
    uint8_t *output = bytes_extend(bytes, text.size / 4 * 3 + 2);
    if (!output) {
        return bwi_fail_memory(error);
    }
    uint32_t bits = 0;
    uint32_t bit_count = 0;
    for (size_t at = 0; at < text.size; at++) {
        uint8_t value = values[text.data[at]];
        if (value == INVALID) {
            return bwi_fail(error, BW_ERROR_CORRUPT, "character %zu of its data is not base 64",
                            at + 1);
        }
        if (value != SKIPPED) {
            bits = bits << 6 | value;
            bit_count += 6;
        }
        if (bit_count >= 8) {
            bit_count -= 8;
            *output++ = (uint8_t)(bits >> bit_count);
        }
    }
    bytes->size = (size_t)(output - bytes->data);
    return BW_OK;
}
