// What completing and cooking need of a setup's tree, beyond the public functions.
#ifndef BILLOW_AUTHOR_TREE_H
#define BILLOW_AUTHOR_TREE_H

#include "base/arena.h"

#include <billow/setup.h>

enum {
    BWI_MAX_SETUP_VALUES = 1 << 23,
    BWI_MAX_SETUP_KEYS = 1024, // In one object.
    BWI_MAX_SETUP_DEPTH = 32,
    BWI_MAX_TEXTURE_SIDE = 8192,
};

typedef struct bwi_texture {
    const struct bwi_texture *next;
    const char *name;
    uint32_t width, height;
    const uint8_t *pixels;
} bwi_texture;

const bwi_texture *bwi_setup_find_texture(const bw_setup *setup, const char *name); // or null

// An empty arena on the setup's allocator.
bwi_arena bwi_setup_arena(const bw_setup *setup);

// A copy with the same handles. It borrows the original's text, so it is destroyed first. Returns
// null when memory runs out.
bw_setup *bwi_setup_borrow(const bw_setup *setup, const bwi_arena *arena);

// Rolling back removes every value that was added since the mark, and forgets any failure.
uint32_t bwi_setup_mark(const bw_setup *setup);
void bwi_setup_roll_back(bw_setup *setup, uint32_t mark);

// Puts an object's children in the order of `keys`, which ends with null.
void bwi_setup_order(bw_setup *setup, bw_value object, const char *const *keys);

// Puts the value's path in front of the error's message, as in "garments[0].fixed: message".
void bwi_setup_place_error(const bw_setup *setup, bw_value value, bw_error *error);

#endif
