// Sorting that gives the same order with every C library, and takes no memory of its own.
#ifndef BILLOW_BASE_SORT_H
#define BILLOW_BASE_SORT_H

#include <billow/base.h>

typedef struct bwi_keyed {
    uint64_t key;
    uint32_t item;
} bwi_keyed;

// Sorts by key, and keeps equal keys in their order. `spare` has room for `count` entries.
void bwi_sort(bwi_keyed *entries, bwi_keyed *spare, size_t count);

// A key that orders as the float does.
uint32_t bwi_float_key(float value);

#endif
