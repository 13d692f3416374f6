// Cloth against itself and against other cloth: vertices are kept a distance from quads.
//
// Once a step, each vertex is paired with its few nearest quads. In each substep, every pair is
// held apart by the plane that parted it when the substep began, so no speed takes one through the
// other. Pushes are summed and averaged, and so do not depend on the order of the pairs.
#ifndef BILLOW_CLOTH_MINGLE_H
#define BILLOW_CLOTH_MINGLE_H

#include "cloth/fabric.h"
#include "space/grid.h"

enum { BWI_QUADS_A_VERTEX = 3, BWI_MOST_PARTNERS = 4 };

// Eight vertices, each with a quad. Both are byte offsets of points.
typedef struct bwi_pairs {
    bwi_indices vertices;
    bwi_indices corners[4];
} bwi_pairs;

typedef struct bwi_pair_list {
    bwi_pairs *batches;
    uint32_t count; // of pairs
    uint32_t capacity;
    uint32_t dropped; // Lists that were cut short in finding them.
} bwi_pair_list;

// Where a swatch's quads are.
typedef struct bwi_swatch_bounds {
    bwi_vectors centers;
    bwi_floats radius_squares;
} bwi_swatch_bounds;

// The box around a swatch, or around a block of vertices, and how far it moves in half a step.
typedef struct bwi_patch {
    bw_vec3 center, half, drift;
} bwi_patch;

typedef struct bwi_patches {
    bwi_vectors centers, halves, drifts;
} bwi_patches;

// A search among one cloth's quads, for the vertices of the same or another.
typedef struct bwi_search {
    const bwi_fabric *of_vertices, *of_quads;
    const bwi_point *vertices, *corners;            // Half way through the step,
    const bwi_point *vertex_starts, *corner_starts; // and at its start.
    bool same;
    float distance;
    float margin; // For movement that cannot be foreseen.
    bwi_swatch_bounds *swatches;
    float reach;         // Patches whose centres are further apart on any axis do not meet.
    bwi_patch *patches;  // Of each swatch, then each block.
    bwi_patches *sorted; // The same, in the grid's order.
    bwi_grid *grid;
} bwi_search;

// One side of some pairs, through a substep.
typedef struct bwi_party {
    const bwi_point *starts, *points;
    bwi_point *pushes; // Null, or their sums, with their number last.
} bwi_party;

typedef struct bwi_parting {
    bwi_party vertices, quads;
    float distance;
    float friction;
    bool is_last; // The party with no pushes will not move, so the other keeps half the distance.
} bwi_parting;

// Another cloth of the same character.
typedef struct bwi_partner {
    const struct bwi_cloth *cloth;
    bool has_stepped; // If not, it is taken to go on as it is moving.
} bwi_partner;

// A partner's path through the step, and the pairs with it.
typedef struct bwi_brush {
    bwi_point *from, *to;
    bwi_partner partner;
    bwi_pair_list own_vertices, own_quads;
} bwi_brush;

// One thread's working memory.
typedef struct bwi_mingling {
    bwi_grid grid;
    bwi_swatch_bounds *swatches;
    bwi_patch *patches;
    bwi_patches *sorted;
    bwi_point *pushes; // All zero between substeps.
    bwi_point *own, *other;
    bwi_pair_list room; // For all of a step's pairs.
    uint32_t used_batches;
    bwi_pair_list self;
    bwi_brush brushes[BWI_MOST_PARTNERS];
    uint32_t brush_count;
    uint32_t dropped; // Lists that were cut short, and near partners that were left out.
} bwi_mingling;

// A failure shows in the arena.
bwi_mingling *bwi_mingling_create(uint32_t blocks, bwi_arena *arena);

#endif
