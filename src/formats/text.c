#include "formats/text.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HIGH_SURROGATE = 0xd800, LOW_SURROGATE = 0xdc00, SURROGATES = 0x400 };

// Bytes 0x80 to 0x9f of Windows-1252. Every other byte is its own code point.
static const uint16_t windows_1252[32] = {
    0x20ac, 0x0081, 0x201a, 0x0192, 0x201e, 0x2026, 0x2020, 0x2021, 0x02c6, 0x2030, 0x0160,
    0x2039, 0x0152, 0x008d, 0x017d, 0x008f, 0x0090, 0x2018, 0x2019, 0x201c, 0x201d, 0x2022,
    0x2013, 0x2014, 0x02dc, 0x2122, 0x0161, 0x203a, 0x0153, 0x009d, 0x017e, 0x0178,
};

static void append_code_point(byte_buffer *text, uint32_t code) {
    static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    uint32_t tail = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    uint8_t bytes[4] = {(uint8_t)(leads[tail] | code >> 6 * tail)};
    for (uint32_t i = 1; i <= tail; i++) {
        bytes[i] = (uint8_t)(0x80U | (code >> 6 * (tail - i) & 0x3fU));
    }
    bytes_append(text, bytes, tail + 1);
}

static bool is_utf8(byte_span bytes) {
    static const uint32_t lowest[] = {0, 0x80, 0x800, 0x10000};
    for (size_t at = 0; at < bytes.size;) {
        uint32_t code = bytes.data[at++];
        if (code < 0x80) {
            continue;
        }
        uint32_t tail = (code >= 0xc0) + (code >= 0xe0) + (code >= 0xf0);
        if (tail == 0 || code > 0xf4 || tail > bytes.size - at) {
            return false;
        }
        code &= 0x3fU >> tail;
        for (size_t end = at + tail; at < end; at++) {
            if ((bytes.data[at] & 0xc0U) != 0x80) {
                return false;
            }
            code = code << 6 | (bytes.data[at] & 0x3fU);
        }
        if (code < lowest[tail] || code > 0x10ffff || code - HIGH_SURROGATE < 2 * SURROGATES) {
            return false;
        }
    }
    return true;
}

static uint32_t utf16_unit(byte_span bytes, size_t at, bool big_endian) {
    return (uint32_t)bytes.data[at + !big_endian] << 8 | bytes.data[at + big_endian];
}

static void convert_utf16(byte_span bytes, bool big_endian, byte_buffer *text) {
    for (size_t at = 0; at + 2 <= bytes.size; at += 2) {
        uint32_t code = utf16_unit(bytes, at, big_endian);
        uint32_t next = at + 4 <= bytes.size ? utf16_unit(bytes, at + 2, big_endian) : 0;
        if (code - HIGH_SURROGATE < SURROGATES && next - LOW_SURROGATE < SURROGATES) {
            code = 0x10000 + (code - HIGH_SURROGATE) * SURROGATES + (next - LOW_SURROGATE);
            at += 2;
        }
        append_code_point(text, code - HIGH_SURROGATE < 2 * SURROGATES ? 0xfffd : code);
    }
}

static void convert_windows_1252(byte_span bytes, byte_buffer *text) {
    for (size_t at = 0; at < bytes.size; at++) {
        uint32_t byte = bytes.data[at];
        append_code_point(text, byte - 0x80 < 32 ? windows_1252[byte - 0x80] : byte);
    }
}

static byte_span skip_byte_order_mark(byte_span text) {
    while (bytes_start_with(text, "\xef\xbb\xbf")) {
        text = (byte_span){text.data + 3, text.size - 3};
    }
    return text;
}

bw_status text_decode(byte_span bytes, bwi_arena *arena, byte_span *text, bool *guessed,
                      bw_error *error) {
    // Every format here starts in ASCII, so UTF-16 with no mark shows by its zeros.
    bool unmarked = bytes.size >= 2 && (bytes.data[0] == 0) != (bytes.data[1] == 0);
    bool big_endian = bytes_start_with(bytes, "\xfe\xff") || (unmarked && bytes.data[0] == 0);
    byte_buffer converted = {.arena = arena};
    *text = skip_byte_order_mark(bytes);
    if (unmarked || big_endian || bytes_start_with(bytes, "\xff\xfe")) {
        convert_utf16(bytes, big_endian, &converted);
    } else if (!is_utf8(*text)) {
        convert_windows_1252(*text, &converted);
        if (guessed) {
            *guessed = true;
        }
    } else {
        return BW_OK;
    }
    *text = skip_byte_order_mark(bytes_span(&converted));
    return arena->failed ? bwi_fail_memory(error) : BW_OK;
}

static bool take(byte_span *word, const char *choices) {
    bool taken = word->size > 0 && word->data[0] != 0 && strchr(choices, word->data[0]);
    *word = (byte_span){word->data + taken, word->size - taken};
    return taken;
}

static double take_sign(byte_span *word) {
    bool negative = word->size > 0 && word->data[0] == '-';
    take(word, "+-");
    return negative ? -1 : 1;
}

// A run of digits is `value` times ten to the power of `dropped`.
typedef struct digit_run {
    double value;
    double dropped;
} digit_run;

static size_t take_digits(byte_span *word, digit_run *run) {
    size_t count = 0;
    for (; count < word->size && word->data[count] >= '0' && word->data[count] <= '9'; count++) {
        if (run->value < 1e18) {
            run->value = 10 * run->value + (word->data[count] - '0');
        } else {
            run->dropped++;
        }
    }
    *word = (byte_span){word->data + count, word->size - count};
    return count;
}

bool text_read_number(byte_span word, double *number) {
    double sign = take_sign(&word);
    digit_run digits = {0};
    size_t whole = take_digits(&word, &digits);
    size_t decimals = take(&word, ".,") ? take_digits(&word, &digits) : 0;
    double exponent = digits.dropped - (double)decimals;
    if (take(&word, "eE")) {
        double exponent_sign = take_sign(&word);
        digit_run power = {0};
        if (take_digits(&word, &power) == 0) {
            return false;
        }
        exponent += exponent_sign * power.value;
    }
    // Small powers of ten are exact and their inverses are not, so a fraction divides.
    double scale = digits.value == 0 ? 1 : pow(10, fabs(exponent));
    *number = sign * (exponent < 0 ? digits.value / scale : digits.value * scale);
    return whole + decimals > 0 && word.size == 0;
}

// The C library prints the locale's decimal point, which may be several bytes.
static void append_with_point(byte_buffer *text, const char *digits) {
    size_t whole = strspn(digits, "0123456789+-e");
    bytes_append(text, digits, whole);
    if (digits[whole] != '\0') {
        bytes_print(text, ".%s", digits + whole + strcspn(digits + whole, "0123456789"));
    }
}

void text_print_float(byte_buffer *text, float number) {
    char digits[48];
    // %g drops trailing zeros, so FLT_DIG digits cover every shorter form.
    for (int precision = FLT_DIG; precision <= FLT_DECIMAL_DIG; precision++) {
        (void)snprintf(digits, sizeof digits, "%.*g", precision, (double)number);
        if ((float)strtod(digits, NULL) == number) {
            break;
        }
    }
    append_with_point(text, number == 0 ? "0" : digits);
}

void text_print_number(byte_buffer *text, double number) {
    bool whole = number == floor(number) && fabs(number) < 1e17;
    if (number == 0 || (!whole && fabs(number) <= FLT_MAX)) {
        text_print_float(text, (float)number);
        return;
    }
    char digits[48];
    (void)snprintf(digits, sizeof digits, "%.17g", number);
    append_with_point(text, digits);
}
