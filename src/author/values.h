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

bool bwi_expect(bwi_cook *cook, bw_value value, bw_value_type type);
bool bwi_require(bwi_cook *cook, bw_value object, const char *key);

// It is an object with no keys but these, which end with null.
bool bwi_expect_keys(bwi_cook *cook, bw_value object, const char *const *keys);

// Finds a name among `names`, which end with null, or suggests the nearest `kind`.
bool bwi_find_name(bwi_cook *cook, bw_value place, const char *name, const char *const *names,
                   const char *kind, uint32_t *index);

bool bwi_read_boolean(bwi_cook *cook, bw_value value, bool *truth);
bool bwi_read_text(bwi_cook *cook, bw_value value, const char **text);
bool bwi_read_real(bwi_cook *cook, bw_value value, float lowest, float highest, float *real);
bool bwi_read_whole(bwi_cook *cook, bw_value value, uint32_t highest, uint32_t *whole);
bool bwi_read_joint(bwi_cook *cook, bw_value value, uint32_t *joint);

// A list of exactly `count` numbers, each within the range of coordinates.
bool bwi_read_reals(bwi_cook *cook, bw_value list, uint32_t count, float *reals);
bool bwi_read_vec3(bwi_cook *cook, bw_value list, bw_vec3 *vector);

// These round to four decimal places, which reads well, and survives any trip through text.
void bwi_write_real(bwi_cook *cook, bw_value parent, const char *key, float real);
void bwi_write_vec3(bwi_cook *cook, bw_value parent, const char *key, bw_vec3 vector);

#endif
