// The part of jansson's interface that src/formats reads with, so that the module runs the same
// glTF, VRM and setup readers as the command line. Null is allowed wherever jansson allows it.
#ifndef BILLOW_WEB_JANSSON_H
#define BILLOW_WEB_JANSSON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

typedef struct json_t json_t;
typedef long long json_int_t;

typedef enum json_type {
    JSON_ABSENT, // Of a null pointer.
    JSON_OBJECT,
    JSON_ARRAY,
    JSON_STRING,
    JSON_INTEGER,
    JSON_REAL,
    JSON_TRUE,
    JSON_FALSE,
    JSON_NULL,
} json_type;

enum { JSON_REJECT_DUPLICATES = 1, JSON_DECODE_INT_AS_REAL = 2, JSON_ALLOW_NUL = 4 };

enum json_error_code {
    json_error_invalid_syntax,
    json_error_out_of_memory,
    json_error_null_character,
    json_error_null_byte_in_key,
    json_error_premature_end_of_input,
    json_error_duplicate_key,
    json_error_numeric_overflow,
};

typedef struct json_error_t {
    int line, column, position;
    const char *text;
    enum json_error_code code;
} json_error_t;

#define json_error_code(fault) ((fault)->code)

// The text is UTF-8, and its depth has been limited.
json_t *json_loadb(const char *text, size_t size, size_t flags, json_error_t *fault);

json_type json_typeof(const json_t *json);
#define json_is_object(json) (json_typeof(json) == JSON_OBJECT)
#define json_is_array(json) (json_typeof(json) == JSON_ARRAY)
#define json_is_string(json) (json_typeof(json) == JSON_STRING)
#define json_is_integer(json) (json_typeof(json) == JSON_INTEGER)
#define json_is_real(json) (json_typeof(json) == JSON_REAL)
#define json_is_true(json) (json_typeof(json) == JSON_TRUE)
#define json_is_false(json) (json_typeof(json) == JSON_FALSE)
#define json_is_null(json) (json_typeof(json) == JSON_NULL)
#define json_is_number(json) (json_is_integer(json) || json_is_real(json))
#define json_is_boolean(json) (json_is_true(json) || json_is_false(json))

json_t *json_of_type(json_type type); // An empty one.
#define json_object() json_of_type(JSON_OBJECT)
#define json_array() json_of_type(JSON_ARRAY)
#define json_true() json_of_type(JSON_TRUE)
json_t *json_string(const char *text);
json_t *json_integer(json_int_t value);
json_t *json_real(double value);
json_t *json_incref(json_t *json);
void json_decref(json_t *json);

const char *json_string_value(const json_t *json);
double json_number_value(const json_t *json);
#define json_real_value(json) (json_is_real(json) ? json_number_value(json) : 0.0)

size_t json_array_size(const json_t *array);
json_t *json_array_get(const json_t *array, size_t index);
int json_array_set_new(json_t *array, size_t index, json_t *value);
int json_array_append_new(json_t *array, json_t *value);
int json_array_remove(json_t *array, size_t index);

size_t json_object_size(const json_t *object);
json_t *json_object_get(const json_t *object, const char *key);
int json_object_set_new(json_t *object, const char *key, json_t *value);
#define json_object_set_new_nocheck json_object_set_new
int json_object_del(json_t *object, const char *key);
void *json_object_iter(json_t *object);
void *json_object_iter_next(json_t *object, void *at);
const char *json_object_iter_key(void *at);
json_t *json_object_iter_value(void *at);
int json_object_iter_set_new(json_t *object, void *at, json_t *value);

// Only the writers call these, and the module has no writer.
json_t *json_pack(const char *format, ...);
json_t *json_deep_copy(const json_t *json);
json_t *json_copy(json_t *json);

#endif
