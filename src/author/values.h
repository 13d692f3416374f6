// Reading a setup's values with errors that give their paths, and writing choices into it. A reader
// that is given null, for an absent key, succeeds and leaves its result as it was.
#ifndef BILLOW_AUTHOR_VALUES_H
#define BILLOW_AUTHOR_VALUES_H

#include "author/cook.h"

static inline bw_value value_at(const bwi_cook *cook, bw_value parent, uint32_t index) {
    return bw_setup_at(cook->setup, parent, index);
}

static inline bw_value value_of(const bwi_cook *cook, bw_value object, const char *key) {
    return bw_setup_find(cook->setup, object, key);
}

static inline uint32_t value_count(const bwi_cook *cook, bw_value parent) {
    return bw_setup_count(cook->setup, parent);
}

// A value that is no list counts as a list of itself.
static inline uint32_t item_count(const bwi_cook *cook, bw_value items) {
    bool is_list = bw_setup_type(cook->setup, items) == BW_VALUE_LIST;
    return is_list ? value_count(cook, items) : items.id != 0;
}

static inline bw_value item_at(const bwi_cook *cook, bw_value items, uint32_t index) {
    bool is_list = bw_setup_type(cook->setup, items) == BW_VALUE_LIST;
    return is_list ? value_at(cook, items, index) : items;
}

bool bwi_expect(bwi_cook *cook, bw_value value, bw_value_type type);
bool bwi_require(bwi_cook *cook, bw_value object, const char *key);

// It is an object with no keys but these, which end with null.
bool bwi_expect_keys(bwi_cook *cook, bw_value object, const char *const *keys);

// Finds a name among `names`, which end with null, or suggests the nearest `kind`.
bool bwi_find_name(bwi_cook *cook, bw_value place, const char *name, const char *const *names,
                   const char *kind, uint32_t *index);

// Text that is one of `names`, which end with null.
bool bwi_read_choice(bwi_cook *cook, bw_value value, const char *const *names, uint32_t *index);

bool bwi_read_boolean(bwi_cook *cook, bw_value value, bool *truth);
bool bwi_read_text(bwi_cook *cook, bw_value value, const char **text);
bool bwi_read_real(bwi_cook *cook, bw_value value, float lowest, float highest, float *real);
bool bwi_read_whole(bwi_cook *cook, bw_value value, uint32_t highest, uint32_t *whole);
bool bwi_read_joint(bwi_cook *cook, bw_value value, uint32_t *joint);

// A list of exactly `count` numbers, each within the range of coordinates.
bool bwi_read_reals(bwi_cook *cook, bw_value list, uint32_t count, float *reals);
bool bwi_read_vec3(bwi_cook *cook, bw_value list, bw_vec3 *vector);
bool bwi_read_direction(bwi_cook *cook, bw_value list, bw_vec3 *direction); // Made unit.

// Finds the object at a key, and adds an empty one if there is none.
bool bwi_open_object(bwi_cook *cook, bw_value parent, const char *key, bw_value *object);

// These round to four decimal places, which reads well, and survives any trip through text.
void bwi_write_real(bwi_cook *cook, bw_value parent, const char *key, float real);
void bwi_write_vec3(bwi_cook *cook, bw_value parent, const char *key, bw_vec3 vector);
void bwi_write_curve(bwi_cook *cook, bw_value maps, const char *key, const float (*points)[2],
                     size_t count);

#endif
