// The parser behind jansson.h, after RFC 8259.
#include "jansson.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

typedef struct parser {
    const char *text;
    size_t size, at, flags;
    char *scratch; // A stack of the keys that are open, and then the token in hand.
    json_error_t *fault;
} parser;

static int peek(const parser *self) {
    return self->at < self->size ? (uint8_t)self->text[self->at] : -1;
}

static bool take(parser *self, const char *choices) {
    bool matches = peek(self) > 0 && strchr(choices, peek(self));
    self->at += matches;
    return matches;
}

static bool take_all(parser *self, const char *choices) {
    size_t start = self->at;
    while (take(self, choices)) {
    }
    return self->at > start;
}

static bool take_mark(parser *self, const char *mark) {
    take_all(self, " \t\r\n");
    return take(self, mark);
}

static json_t *fail(parser *self, enum json_error_code code, const char *text) {
    if (self->fault->text) {
        return NULL;
    }
    bool is_syntax = code == json_error_invalid_syntax;
    if (is_syntax && peek(self) < 0) {
        code = json_error_premature_end_of_input;
        text = "the text ends early";
    } else if (is_syntax) {
        do {
            self->at++;
        } while ((peek(self) & 0xc0) == 0x80);
    }
    *self->fault = (json_error_t){1, 0, (int)self->at, text, code};
    for (size_t i = 0; i < self->at; i++) {
        bool ends_line = self->text[i] == '\n' && i + 1 < self->at;
        self->fault->line += ends_line;
        self->fault->column =
            ends_line ? 0 : self->fault->column + ((self->text[i] & 0xc0) != 0x80);
    }
    return NULL;
}

static json_t *fail_syntax(parser *self, const char *text) {
    return fail(self, json_error_invalid_syntax, text);
}

// Negative if there are not four digits.
static int32_t read_hex(parser *self) {
    int32_t value = 0;
    for (int i = 0; i < 4; i++) {
        int digit = peek(self);
        if (!take(self, "0123456789abcdefABCDEF")) {
            return -1;
        }
        value = 16 * value + (digit <= '9' ? digit - '0' : (digit | 0x20) - 'a' + 10);
    }
    return value;
}

// The character after a backslash, or a negative number.
static int32_t read_escape(parser *self) {
    static const char letters[] = "\"\\/bfnrt";
    int letter = peek(self);
    if (take(self, letters)) {
        return "\"\\/\b\f\n\r\t"[strchr(letters, letter) - letters];
    }
    int32_t high = take(self, "u") ? read_hex(self) : -1;
    if (high < 0xd800 || high > 0xdfff) {
        return high;
    }
    int32_t low = high < 0xdc00 && take(self, "\\") && take(self, "u") ? read_hex(self) : -1;
    return low >= 0xdc00 && low <= 0xdfff ? 0x10000 + ((high & 0x3ff) << 10) + (low & 0x3ff) : -1;
}

static char *write_utf8(char *out, int32_t point) {
    int trailing = (point > 0x7f) + (point > 0x7ff) + (point > 0xffff);
    *out++ = (char)(trailing ? 0xff80 >> trailing | point >> 6 * trailing : point);
    while (trailing-- > 0) {
        *out++ = (char)(0x80 | (point >> 6 * trailing & 0x3f));
    }
    return out;
}

// Reads what follows an opening quote into the scratch.
static bool read_string(parser *self, bool allows_zero) {
    char *out = self->scratch;
    while (peek(self) != '"') {
        if (peek(self) < ' ') {
            return fail_syntax(self, "a control character is in a text");
        }
        if (peek(self) != '\\') {
            *out++ = self->text[self->at++];
            continue;
        }
        self->at++;
        int32_t point = read_escape(self);
        if (point < 0) {
            return fail_syntax(self, "invalid escape");
        }
        if (point == 0 && !allows_zero) {
            return fail(self, json_error_null_character, "");
        }
        out = write_utf8(out, point);
    }
    self->at++;
    *out = '\0';
    return true;
}

static json_t *read_number(parser *self) {
    static const char digits[] = "0123456789";
    size_t start = self->at;
    take(self, "-");
    bool valid = take(self, "0") || take_all(self, digits);
    size_t whole_end = self->at;
    if (valid && take(self, ".")) {
        valid = take_all(self, digits);
    }
    if (valid && take(self, "eE")) {
        take(self, "+-");
        valid = take_all(self, digits);
    }
    if (!valid) {
        return fail_syntax(self, "a value was expected");
    }
    memcpy(self->scratch, self->text + start, self->at - start);
    self->scratch[self->at - start] = '\0';
    double value = strtod(self->scratch, NULL);
    if (isinf(value)) {
        return fail(self, json_error_numeric_overflow, "the number is too large");
    }
    return self->at == whole_end && fabs(value) < 9e18 ? json_integer((json_int_t)value)
                                                       : json_real(value);
}

static json_t *read_value(parser *self);

static bool read_member(parser *self, json_t *object) {
    char *key = self->scratch;
    if (!take_mark(self, "\"")) {
        return fail_syntax(self, "a key was expected");
    }
    if (!read_string(self, false)) {
        return false;
    }
    if (self->flags & JSON_REJECT_DUPLICATES && json_object_get(object, key)) {
        return fail(self, json_error_duplicate_key, "duplicate object key");
    }
    if (!take_mark(self, ":")) {
        return fail_syntax(self, "':' was expected");
    }
    self->scratch += strlen(key) + 1;
    json_t *value = read_value(self);
    self->scratch = key;
    return json_object_set_new(object, key, value) == 0;
}

static json_t *read_children(parser *self, json_type type, const char *closer) {
    json_t *parent = json_of_type(type);
    bool sound = parent != NULL;
    if (sound && !take_mark(self, closer)) {
        do {
            sound = type == JSON_OBJECT ? read_member(self, parent)
                                        : json_array_append_new(parent, read_value(self)) == 0;
        } while (sound && take_mark(self, ","));
        sound = sound && (take(self, closer) ||
                          fail_syntax(self, "a comma or a closing bracket was expected"));
    }
    if (!sound) {
        json_decref(parent);
        return NULL;
    }
    return parent;
}

static json_t *read_value(parser *self) {
    static const char *const words[] = {"true", "false", "null"};
    if (take_mark(self, "{")) {
        return read_children(self, JSON_OBJECT, "}");
    }
    if (take(self, "[")) {
        return read_children(self, JSON_ARRAY, "]");
    }
    if (take(self, "\"")) {
        return read_string(self, self->flags & JSON_ALLOW_NUL) ? json_string(self->scratch) : NULL;
    }
    for (int i = 0; i < 3; i++) {
        size_t length = strlen(words[i]);
        if (self->size - self->at >= length &&
            memcmp(self->text + self->at, words[i], length) == 0) {
            self->at += length;
            return json_of_type((json_type)(JSON_TRUE + i));
        }
    }
    return read_number(self);
}

json_t *json_loadb(const char *text, size_t size, size_t flags, json_error_t *fault) {
    *fault = (json_error_t){0};
    parser self = {text, size, .flags = flags, .scratch = malloc(size + 1), .fault = fault};
    json_t *root = self.scratch ? read_value(&self) : NULL;
    free(self.scratch);
    take_all(&self, " \t\r\n");
    if (root && self.at < size) {
        json_decref(root);
        return fail_syntax(&self, "the text should end here");
    }
    return root ? root : fail(&self, json_error_out_of_memory, "");
}
