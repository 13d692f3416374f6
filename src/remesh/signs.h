// Choosing a sign for each of many things, from evidence on which pairs agree.
#ifndef BILLOW_REMESH_SIGNS_H
#define BILLOW_REMESH_SIGNS_H

#include "base/arena.h"

typedef struct bwi_bond {
    uint32_t a, b;
    float weight; // Positive when the two should have the same sign.
} bwi_bond;

typedef struct bwi_bonds {
    uint32_t count;
    bwi_bond *items;
} bwi_bonds;

typedef struct bwi_sign {
    uint32_t group; // One member, the same for all that bonds connect.
    bool flipped;   // Relative to that member.
} bwi_sign;

// Each returns false or null when memory runs out.
bool bwi_bonds_add(bwi_bonds *bonds, uint32_t a, uint32_t b, float weight, bwi_arena *arena);

// Leaves one bond for each pair, with the sum of their weights.
bool bwi_bonds_merge(bwi_bonds *bonds, bwi_arena *arena);

// Groups grow in rounds, each along its strongest bond, and the bonds between two groups add up. So
// much weak evidence outvotes a little that is strong.
bwi_sign *bwi_signs_choose(const bwi_bonds *bonds, uint32_t count, bwi_arena *arena);

#endif
