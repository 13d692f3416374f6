#include "formats/json_text.h"

#include "formats/format_limits.h"

#include <math.h>
#include <string.h>

static bool is_space(uint8_t byte) {
    return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
}

// A parsed value takes far more memory than its text, so values are counted first.
static bw_status check_size(byte_span text, size_t most_values, bw_error *error) {
    size_t values = 0;
    int depth = 0;
    bool in_string = false;
    for (size_t at = 0; at < text.size; at++) {
        uint8_t byte = text.data[at];
        if (in_string || byte == '"') {
            in_string = in_string != (byte == '"');
            at += byte == '\\';
            continue;
        }
        bool opens = byte == '[' || byte == '{';
        values += opens || byte == ',';
        depth += opens - (byte == ']' || byte == '}');
        if (depth > MAX_JSON_DEPTH) {
            return bwi_fail(error, BW_ERROR_LIMIT, "the JSON nests deeper than the limit of %d",
                            MAX_JSON_DEPTH);
        }
    }
    if (values > most_values) {
        return bwi_fail(error, BW_ERROR_LIMIT, "the JSON has %zu values, and the limit is %zu",
                        values, most_values);
    }
    return BW_OK;
}

// Names the slips that people make by hand. `end` is just past the token that jansson refused.
static const char *hint_at(byte_span text, size_t end) {
    if (end == 0 || end > text.size) {
        return "";
    }
    uint8_t last = text.data[end - 1];
    size_t before = end - 1;
    while (before > 0 && is_space(text.data[before - 1])) {
        before--;
    }
    if ((last == ']' || last == '}') && before > 0 && text.data[before - 1] == ',') {
        return "; remove the comma after the last item";
    }
    if (last == '/' || last == '#') {
        return "; JSON has no comments";
    }
    if (last == '\'' || (end >= 3 && memcmp(text.data + end - 3, "\xe2\x80\x9c", 3) == 0)) {
        return "; text needs straight double quotes";
    }
    if (end >= 2 && memcmp(text.data + end - 2, "\xc2\xa0", 2) == 0) {
        return "; that is a no-break space, so type an ordinary one";
    }
    size_t digits = end;
    while (digits > 0 && text.data[digits - 1] >= '0' && text.data[digits - 1] <= '9') {
        digits--;
    }
    bool decimal_comma = digits < end && digits >= 2 && text.data[digits - 1] == ',' &&
                         text.data[digits - 2] >= '0' && text.data[digits - 2] <= '9';
    return decimal_comma ? "; a number needs a decimal point, not a comma" : "";
}

static bw_status fail_syntax(byte_span text, const json_error_t *fault, bw_error *error) {
    bw_status status = BW_ERROR_CORRUPT;
    switch (json_error_code(fault)) {
    case json_error_out_of_memory:
        return bwi_fail_memory(error);
    case json_error_null_character:
    case json_error_null_byte_in_key:
        return bwi_fail(error, status, "line %d, column %d: the text holds \\u0000; remove it",
                        fault->line, fault->column);
    case json_error_premature_end_of_input:
        status = BW_ERROR_TRUNCATED;
        break;
    case json_error_duplicate_key:
        status = BW_ERROR_DUPLICATE_NAME;
        break;
    case json_error_numeric_overflow:
        status = BW_ERROR_OUT_OF_RANGE;
        break;
    default:
        break;
    }
    return bwi_fail(error, status, "line %d, column %d: %s%s", fault->line, fault->column,
                    fault->text,
                    status == BW_ERROR_CORRUPT ? hint_at(text, (size_t)fault->position) : "");
}

// Returns a new reference to the value, with its whole numbers made integers.
static json_t *restore_integers(json_t *value) {
    double real = json_real_value(value);
    if (json_is_real(value) && real == floor(real) && fabs(real) < 1e15) {
        return json_integer((json_int_t)real);
    }
    for (size_t i = 0; i < json_array_size(value); i++) {
        json_array_set_new(value, i, restore_integers(json_array_get(value, i)));
    }
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
        json_object_iter_set_new(value, at, restore_integers(json_object_iter_value(at)));
    }
    return json_incref(value);
}

bw_status json_text_parse(byte_span text, size_t flags, size_t most_values, json_t **object,
                          bw_error *error) {
    *object = NULL;
    while (text.size > 0 && (is_space(text.data[text.size - 1]) || text.data[text.size - 1] == 0)) {
        text.size--;
    }
    if (text.size == 0) {
        return bwi_fail(error, BW_ERROR_TRUNCATED, "the file is empty");
    }
    bw_status status = check_size(text, most_values, error);
    if (status != BW_OK) {
        return status;
    }
    json_error_t fault;
    json_t *root = json_loadb((const char *)text.data, text.size, flags, &fault);
    if (!root && json_error_code(&fault) == json_error_numeric_overflow) {
        // JavaScript prints reals up to 1e21 with no point, which is past jansson's integers.
        root =
            json_loadb((const char *)text.data, text.size, flags | JSON_DECODE_INT_AS_REAL, &fault);
        json_decref(restore_integers(root));
    }
    if (!root) {
        return fail_syntax(text, &fault, error);
    }
    if (!json_is_object(root)) {
        json_decref(root);
        return bwi_fail(error, BW_ERROR_WRONG_TYPE, "the JSON is a list, and must be an object");
    }
    *object = root;
    return BW_OK;
}
