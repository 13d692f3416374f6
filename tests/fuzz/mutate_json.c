#include "fuzz/targets.h"

#include <jansson.h>
#include <string.h>

typedef struct mutation {
    uint64_t seed;
    const char *words;
    json_t *root;
} mutation;

// A value, and where it is in its list or object.
typedef struct place {
    json_t *parent, *value;
    const char *key;
    size_t index;
} place;

static uint32_t pick(mutation *m, size_t limit) {
    return random_below(&m->seed, (uint32_t)limit);
}

static size_t child_count(const json_t *value) {
    return json_array_size(value) + json_object_size(value);
}

static place any_child(mutation *m, json_t *parent) {
    place at = {parent, .index = pick(m, child_count(parent))};
    void *member = json_object_iter(parent);
    for (size_t i = 0; member && i < at.index; i++) {
        member = json_object_iter_next(parent, member);
    }
    at.key = member ? json_object_iter_key(member) : NULL;
    at.value = member ? json_object_iter_value(member) : json_array_get(parent, at.index);
    return at;
}

static place any_place(mutation *m) {
    place at = any_child(m, m->root);
    while (child_count(at.value) > 0 && pick(m, 6) > 0) {
        at = any_child(m, at.value);
    }
    return at;
}

static json_t *any_word(mutation *m) {
    const char *word = m->words + pick(m, strlen(m->words));
    while (word > m->words && word[-1] != '\n') {
        word--;
    }
    return json_stringn(word, strcspn(word, "\n"));
}

static json_t *any_number(mutation *m, double old) {
    static const double edges[] = {0,     1,     -1,   2,          3,          0.5,  1e-3, 1e-7,
                                   1e-20, 1e-44, 16,   64,         255,        1000, 1e4,  65535,
                                   65536, 1e6,   -1e6, 2147483647, 4294967295, 1e12, 1e19, 3e38,
                                   -3e38, 1e300, 5120, 5121,       5122,       5123, 5125, 5126};
    const double near[] = {old + 1, old - 1, -old, old * 2, old / 2, old * 100, old / 100};
    double number = pick(m, 2) ? edges[pick(m, sizeof edges / sizeof *edges)]
                               : near[pick(m, sizeof near / sizeof *near)];
    return fabs(number) < 1e18 && number == floor(number) ? json_integer((json_int_t)number)
                                                          : json_real(number);
}

static json_t *any_value(mutation *m, const json_t *old) {
    uint32_t kind = pick(m, 10);
    if (kind < 2 || (json_is_number(old) && kind < 9)) {
        return any_number(m, json_number_value(old));
    }
    if (kind < 4 || (json_is_string(old) && kind < 6)) {
        return any_word(m);
    }
    if (kind == 6) {
        return pick(m, 4) ? json_boolean(pick(m, 2)) : json_array();
    }
    return json_deep_copy(any_place(m).value);
}

static void add_beside(mutation *m, place at) {
    if (!at.key) {
        json_array_append_new(at.parent, json_deep_copy(at.value));
        return;
    }
    place other = any_place(m);
    json_t *key = other.key && pick(m, 2) ? json_string(other.key) : any_word(m);
    json_object_set_new(at.parent, json_string_value(key),
                        pick(m, 2) ? json_deep_copy(other.value) : any_value(m, NULL));
    json_decref(key);
}

static void mutate(mutation *m) {
    place at = any_place(m);
    uint32_t action = pick(m, 8);
    if (action < 2) {
        add_beside(m, at);
    } else if (action == 2) {
        (void)(at.key ? json_object_del(at.parent, at.key)
                      : json_array_remove(at.parent, at.index));
    } else if (at.key) {
        json_object_set_new(at.parent, at.key, any_value(m, at.value));
    } else {
        json_array_set_new(at.parent, at.index, any_value(m, at.value));
    }
}

size_t fuzz_mutate_json(uint8_t *text, size_t size, size_t capacity, uint64_t seed,
                        const char *words) {
    mutation m = {seed * 0x9e3779b97f4a7c15U, words, json_loadb((char *)text, size, 0, NULL)};
    size_t new_size = 0;
    if (child_count(m.root) > 0) {
        mutate(&m);
        const size_t flags = JSON_COMPACT | JSON_REAL_PRECISION(9);
        new_size = json_dumpb(m.root, NULL, 0, flags);
        new_size = new_size <= capacity ? json_dumpb(m.root, (char *)text, capacity, flags) : 0;
    }
    json_decref(m.root);
    return new_size;
}
