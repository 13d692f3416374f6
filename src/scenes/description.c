#include "scenes/description.h"

#include "base/maths.h"
#include "base/suggest.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_well(const description *source) {
    return source->error.status == BW_OK;
}

// Appends the way from `from` down to `wanted`, if there is one.
static bool find_path(const bw_setup *tree, bw_value from, bw_value wanted, bw_error *path) {
    size_t length = strlen(path->message);
    for (uint32_t i = 0; from.id != wanted.id && i < bw_setup_count(tree, from); i++) {
        bw_value child = bw_setup_at(tree, from, i);
        if (bw_setup_key(tree, child)) {
            bwi_error_append(path, "%s%.60s", length > 0 ? "." : "", bw_setup_key(tree, child));
        } else {
            bwi_error_append(path, "[%u]", i);
        }
        if (find_path(tree, child, wanted, path)) {
            return true;
        }
        path->message[length] = '\0';
    }
    return from.id == wanted.id;
}

static bool blame(description *source, bw_value value, const bw_error *error) {
    bw_error path = {0};
    if (is_well(source)) {
        source->error = *error;
        if (find_path(source->tree, bw_setup_root(source->tree), value, &path) && path.message[0]) {
            bwi_error_prefix(&source->error, "%.300s", path.message);
        }
    }
    return false;
}

static bool refuse(description *source, bw_value value, bw_status status, const char *format, ...)
    BWI_PRINTF(4, 5);

static bool refuse(description *source, bw_value value, bw_status status, const char *format, ...) {
    bw_error error;
    va_list arguments;
    va_start(arguments, format);
    bwi_error_set_list(&error, status, format, arguments);
    va_end(arguments);
    return blame(source, value, &error);
}

static bw_value place_of(const section *self, const char *key) {
    bw_value value = bw_setup_find(self->source->tree, self->value, key);
    return value.id ? value : self->value;
}

bool section_refuse(section *self, const char *key, bw_status status, const char *format, ...) {
    bw_error error;
    va_list arguments;
    va_start(arguments, format);
    bwi_error_set_list(&error, status, format, arguments);
    va_end(arguments);
    return blame(self->source, place_of(self, key), &error);
}

bool section_check(section *self, const char *key, bw_world *world, bw_status status) {
    if (status == BW_OK) {
        return is_well(self->source);
    }
    bw_error error;
    bwi_error_set(&error, status, "%s", bw_status_meaning(status));
    (void)bw_world_take_error(world, &error);
    return blame(self->source, place_of(self, key), &error);
}

// Whether the value is there to be read, as this type.
static bool holds(description *source, bw_value value, bw_value_type type) {
    static const char *const names[] = {"nothing",  "an object", "a list",
                                        "a number", "text",      "true or false"};
    bw_value_type found = bw_setup_type(source->tree, value);
    if (found != BW_VALUE_NONE && found != type) {
        refuse(source, value, BW_ERROR_WRONG_TYPE, "expected %s, and found %s", names[type],
               names[found]);
    }
    return found == type && is_well(source);
}

// The index of a name among some, or BW_NONE after a failure that suggests the nearest.
static uint32_t find_name(description *source, bw_value place, const char *name,
                          const char *const *names, uint32_t count, const char *kind) {
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(names[i], name) == 0) {
            return i;
        }
    }
    bwi_suggester nearest = bwi_suggest_start(name);
    for (uint32_t i = 0; i < count; i++) {
        bwi_suggest_offer(&nearest, names[i]);
    }
    bw_error error;
    bwi_suggest_fail(&nearest, kind, &error);
    blame(source, place, &error);
    return BW_NONE;
}

section section_open(description *source, bw_value object) {
    return (section){source, .value.id = holds(source, object, BW_VALUE_OBJECT) ? object.id : 0};
}

section section_child(section *parent, const char *key) {
    return section_open(parent->source, section_value(parent, key));
}

bool section_close(section *self) {
    const bw_setup *tree = self->source->tree;
    for (uint32_t i = 0; i < bw_setup_count(tree, self->value) && is_well(self->source); i++) {
        bw_value child = bw_setup_at(tree, self->value, i);
        find_name(self->source, child, bw_setup_key(tree, child), self->keys, self->key_count,
                  "key");
    }
    if (self->missing) {
        section_refuse(self, NULL, BW_ERROR_MISSING, "the key \"%s\" is missing", self->missing);
    }
    return is_well(self->source);
}

bw_value section_value(section *self, const char *key) {
    uint32_t known = 0;
    while (known < self->key_count && strcmp(self->keys[known], key) != 0) {
        known++;
    }
    if (known == self->key_count && known < DESCRIPTION_MOST_KEYS) {
        self->keys[self->key_count++] = key;
    }
    return bw_setup_find(self->source->tree, self->value, key);
}

void section_require(section *self, const char *key) {
    if (!section_value(self, key).id && !self->missing && self->value.id) {
        self->missing = key;
    }
}

// The limits are floats, so the number is rounded to one before they are compared.
static float read_real(description *source, bw_value value, float lowest, float highest,
                       float fallback) {
    if (!holds(source, value, BW_VALUE_NUMBER)) {
        return fallback;
    }
    double number = bw_setup_number(source->tree, value);
    if (!(fabs(number) < 1e38 && (float)number >= lowest && (float)number <= highest)) {
        refuse(source, value, isfinite(number) ? BW_ERROR_OUT_OF_RANGE : BW_ERROR_NOT_FINITE,
               "%.9g is outside its range of %.7g to %.7g", number, lowest, highest);
        return fallback;
    }
    return (float)number;
}

float section_real(section *self, const char *key, float lowest, float highest, float fallback) {
    return read_real(self->source, section_value(self, key), lowest, highest, fallback);
}

uint32_t section_whole(section *self, const char *key, uint32_t lowest, uint32_t highest,
                       uint32_t fallback) {
    bw_value value = section_value(self, key);
    if (!holds(self->source, value, BW_VALUE_NUMBER)) {
        return fallback;
    }
    double number = bw_setup_number(self->source->tree, value);
    if (number == floor(number) && number >= lowest && number <= highest) {
        return (uint32_t)number;
    }
    refuse(self->source, value, BW_ERROR_OUT_OF_RANGE, "%.10g is not a whole number from %u to %u",
           number, lowest, highest);
    return fallback;
}

bool section_flag(section *self, const char *key, bool fallback) {
    bw_value value = section_value(self, key);
    return holds(self->source, value, BW_VALUE_BOOLEAN)
               ? bw_setup_boolean(self->source->tree, value)
               : fallback;
}

const char *section_text(section *self, const char *key, const char *fallback) {
    bw_value value = section_value(self, key);
    return holds(self->source, value, BW_VALUE_TEXT) ? bw_setup_text(self->source->tree, value)
                                                     : fallback;
}

static uint32_t count_names(const char *const *names) {
    uint32_t count = 0;
    while (names[count]) {
        count++;
    }
    return count;
}

bool section_find_name(section *self, const char *key, const char *const *names, const char *kind) {
    find_name(self->source, place_of(self, key), key, names, count_names(names), kind);
    return is_well(self->source);
}

uint32_t section_choice(section *self, const char *key, const char *const *names,
                        uint32_t fallback) {
    const char *name = section_text(self, key, NULL);
    const char *kind = strcmp(key, "like") == 0 ? "earlier entry" : key;
    uint32_t index =
        name ? find_name(self->source, place_of(self, key), name, names, count_names(names), kind)
             : BW_NONE;
    return index == BW_NONE ? fallback : index;
}

uint32_t section_color(section *self, const char *key, uint32_t fallback) {
    const char *text = section_text(self, key, NULL);
    if (!text) {
        return fallback;
    }
    size_t digits = text[0] == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    if ((digits != 6 && digits != 8) || text[digits + 1] != '\0') {
        section_refuse(self, key, BW_ERROR_WRONG_TYPE,
                       "expected a colour such as \"#3a8fe0\", and found \"%.40s\"", text);
        return fallback;
    }
    uint32_t color = (uint32_t)strtoul(text + 1, NULL, 16);
    return digits == 8 ? color : color << 8 | 0xff;
}

bool description_reals(description *source, bw_value list, uint32_t count, float *reals) {
    if (!holds(source, list, BW_VALUE_LIST)) {
        return false;
    }
    if (bw_setup_count(source->tree, list) != count) {
        return refuse(source, list, BW_ERROR_COUNT_MISMATCH, "expected %u numbers, and found %u",
                      count, bw_setup_count(source->tree, list));
    }
    for (uint32_t i = 0; i < count; i++) {
        reals[i] = read_real(source, bw_setup_at(source->tree, list, i), -DESCRIPTION_LARGEST,
                             DESCRIPTION_LARGEST, 0);
    }
    return is_well(source);
}

bool section_reals(section *self, const char *key, uint32_t count, float *reals) {
    return description_reals(self->source, section_value(self, key), count, reals);
}

bw_vec3 section_vec3(section *self, const char *key, bw_vec3 fallback) {
    float reals[3] = {0};
    return section_reals(self, key, 3, reals) ? vec3_load(reals) : fallback;
}

bool section_parameter(section *self, bw_parameter_table table, uint32_t index, float *value) {
    const bw_parameter *row = bw_parameter_at(table, index);
    if (!section_value(self, row->name).id) {
        return false;
    }
    if (row->type == BW_PARAMETER_BOOLEAN) {
        *value = section_flag(self, row->name, false);
    } else {
        *value = section_real(self, row->name, row->minimum, row->maximum, row->default_value);
    }
    if (row->type == BW_PARAMETER_INTEGER && *value != floorf(*value)) {
        section_refuse(self, row->name, BW_ERROR_WRONG_TYPE, "%g is not a whole number", *value);
    }
    return is_well(self->source);
}

uint32_t section_count(section *self, const char *key, uint32_t most) {
    bw_value list = section_value(self, key);
    uint32_t count = bw_setup_count(self->source->tree, list);
    if (holds(self->source, list, BW_VALUE_LIST) && count > most) {
        refuse(self->source, list, BW_ERROR_LIMIT, "it has %u items, and the limit is %u", count,
               most);
    }
    return is_well(self->source) ? count : 0;
}

bw_value section_at(section *self, const char *key, uint32_t index) {
    return bw_setup_at(self->source->tree, section_value(self, key), index);
}

section section_item(section *self, const char *key, uint32_t index) {
    return section_open(self->source, section_at(self, key, index));
}
