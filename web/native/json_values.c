// The values behind jansson.h. Members keep their order, and an object finds them by a hash table.
#include "jansson.h"

#include <stdint.h>
#include <string.h>

typedef struct member {
    char *key; // Null in an array.
    json_t *value;
} member;

struct json_t {
    json_type type;
    uint32_t references;
    double number;
    char *text;
    member *members;
    uint32_t *slots; // Twice the capacity: a member's index plus 1, or 0.
    uint32_t count, capacity;
};

json_type json_typeof(const json_t *json) {
    return json ? json->type : JSON_ABSENT;
}

json_t *json_of_type(json_type type) {
    json_t *json = malloc(sizeof *json);
    if (json) {
        *json = (json_t){.type = type, .references = 1};
    }
    return json;
}

json_t *json_string(const char *text) {
    json_t *json = text ? json_of_type(JSON_STRING) : NULL;
    if (json && !(json->text = strdup(text))) {
        free(json);
        return NULL;
    }
    return json;
}

static json_t *number_of_type(json_type type, double value) {
    json_t *json = json_of_type(type);
    if (json) {
        json->number = value;
    }
    return json;
}

json_t *json_integer(json_int_t value) {
    return number_of_type(JSON_INTEGER, (double)value);
}

json_t *json_real(double value) {
    return number_of_type(JSON_REAL, value);
}

json_t *json_incref(json_t *json) {
    if (json) {
        json->references++;
    }
    return json;
}

void json_decref(json_t *json) {
    if (!json || --json->references > 0) {
        return;
    }
    for (uint32_t i = 0; i < json->count; i++) {
        free(json->members[i].key);
        json_decref(json->members[i].value);
    }
    free(json->members);
    free(json->slots);
    free(json->text);
    free(json);
}

const char *json_string_value(const json_t *json) {
    return json ? json->text : NULL;
}

double json_number_value(const json_t *json) {
    return json ? json->number : 0;
}

// The key's slot, or the empty one where it would go.
static uint32_t *find_slot(const json_t *object, const char *key) {
    uint32_t hash = 2166136261U;
    for (const char *letter = key; *letter; letter++) {
        hash = (hash ^ (uint8_t)*letter) * 16777619U;
    }
    for (hash ^= hash >> 15;; hash++) {
        uint32_t *slot = &object->slots[hash & (2 * object->capacity - 1)];
        if (*slot == 0 || strcmp(object->members[*slot - 1].key, key) == 0) {
            return slot;
        }
    }
}

static void fill_slots(json_t *json) {
    if (json->slots) {
        memset(json->slots, 0, 2 * json->capacity * sizeof *json->slots);
        for (uint32_t i = 0; i < json->count; i++) {
            *find_slot(json, json->members[i].key) = i + 1;
        }
    }
}

static bool make_room(json_t *json) {
    if (json->members && json->count < json->capacity) {
        return true;
    }
    uint32_t capacity = json->capacity ? 2 * json->capacity : 4;
    member *members = realloc(json->members, capacity * sizeof *members);
    if (!members) {
        return false;
    }
    json->members = members;
    if (json->type == JSON_OBJECT) {
        uint32_t *slots = realloc(json->slots, 2 * capacity * sizeof *slots);
        if (!slots) {
            return false;
        }
        json->slots = slots;
    }
    json->capacity = capacity;
    fill_slots(json);
    return true;
}

static int refuse(json_t *value) {
    json_decref(value);
    return -1;
}

static int replace(member *at, json_t *value) {
    if (!at || !value) {
        return refuse(value);
    }
    json_decref(at->value);
    at->value = value;
    return 0;
}

static int remove_member(json_t *json, member *at) {
    if (!at) {
        return -1;
    }
    free(at->key);
    json_decref(at->value);
    memmove(at, at + 1, (size_t)(json->members + --json->count - at) * sizeof *at);
    fill_slots(json);
    return 0;
}

size_t json_array_size(const json_t *array) {
    return json_is_array(array) ? array->count : 0;
}

static member *item_at(const json_t *array, size_t index) {
    return index < json_array_size(array) ? &array->members[index] : NULL;
}

json_t *json_array_get(const json_t *array, size_t index) {
    return json_object_iter_value(item_at(array, index));
}

int json_array_set_new(json_t *array, size_t index, json_t *value) {
    return replace(item_at(array, index), value);
}

int json_array_append_new(json_t *array, json_t *value) {
    if (!value || !json_is_array(array) || !make_room(array)) {
        return refuse(value);
    }
    array->members[array->count++] = (member){NULL, value};
    return 0;
}

int json_array_remove(json_t *array, size_t index) {
    return remove_member(array, item_at(array, index));
}

size_t json_object_size(const json_t *object) {
    return json_is_object(object) ? object->count : 0;
}

static member *member_named(const json_t *object, const char *key) {
    uint32_t slot = key && json_object_size(object) ? *find_slot(object, key) : 0;
    return slot ? &object->members[slot - 1] : NULL;
}

json_t *json_object_get(const json_t *object, const char *key) {
    return json_object_iter_value(member_named(object, key));
}

int json_object_set_new(json_t *object, const char *key, json_t *value) {
    member *known = member_named(object, key);
    if (known) {
        return replace(known, value);
    }
    char *copy = key && value && json_is_object(object) && make_room(object) ? strdup(key) : NULL;
    if (!copy) {
        return refuse(value);
    }
    object->members[object->count++] = (member){copy, value};
    *find_slot(object, key) = object->count;
    return 0;
}

int json_object_del(json_t *object, const char *key) {
    return remove_member(object, member_named(object, key));
}

void *json_object_iter(json_t *object) {
    return json_object_size(object) ? object->members : NULL;
}

void *json_object_iter_next(json_t *object, void *at) {
    member *next = (member *)at + 1;
    return next < object->members + object->count ? next : NULL;
}

const char *json_object_iter_key(void *at) {
    return at ? ((member *)at)->key : NULL;
}

json_t *json_object_iter_value(void *at) {
    return at ? ((member *)at)->value : NULL;
}

int json_object_iter_set_new(json_t *object, void *at, json_t *value) {
    (void)object;
    return replace(at, value);
}
