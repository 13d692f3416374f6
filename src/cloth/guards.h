// Guards keep a particle on its own side of something without looking for it: behind a backstop,
// a collider's plane, or the layer below. Each only gathers, and moves nothing but its own
// particle, so they need no colouring.
#ifndef BILLOW_CLOTH_GUARDS_H
#define BILLOW_CLOTH_GUARDS_H

#include "cloth/fabric.h"

// The planes that one joint carries for a block, in the joint's space.
typedef struct bwi_fences {
    bwi_vectors points;
    bwi_vectors normals;
    bwi_floats paired; // 1, or 0 for a lane that has no plane.
    uint32_t block;
    uint32_t joint;
} bwi_fences;

// A triangle of a cloth that has a layer over it.
typedef struct bwi_tile {
    uint32_t corners[3];    // Slots.
    uint32_t neighbours[3]; // Opposite each corner, or BW_NONE at a border.
} bwi_tile;

// Where a block's particles sit on one lower cloth.
typedef struct bwi_seats {
    bwi_floats u, v;    // The weights of the second and third corners.
    bwi_floats heights; // At rest, along the triangle's normal.
    bwi_floats slacks;  // How far the rest position is from the point that those three give.
    bwi_floats sides;   // 1 or -1 turns the normal outward. 0 is a lane with no seat.
    bwi_indices tiles;
    uint32_t block;
} bwi_seats;

typedef struct bwi_underlay {
    uint32_t cloth; // In the outfit.
    uint32_t count;
    const bwi_seats *seats;
} bwi_underlay;

typedef struct bwi_guards {
    const bwi_vectors *outwards; // For each moving block, as in the pattern.
    uint32_t fence_count;
    const bwi_fences *fences;
    const bwi_span *fence_spans; // Null, or those of each moving block.
    uint32_t underlay_count;
    const bwi_underlay *underlays;
    const bwi_tile *tiles; // Null unless another cloth lies on this one.
} bwi_guards;

// What a step finds once for each block, and its substeps read.
typedef struct bwi_watch {
    bwi_vectors outwards;
    bwi_vectors centers[2]; // Of the layer's spheres, at the step's two ends.
    bwi_indices tiles;      // Where each particle has slid to.
} bwi_watch;

// Joints a fraction of the way between two poses, and what leads to them from an outfit's.
typedef struct bwi_moment {
    const bwi_affine *from, *to;
    float fraction;
    const uint32_t *joint_of;
    float unit;
} bwi_moment;

// One lower cloth, as a layer meets it in a substep.
typedef struct bwi_layering {
    const bwi_underlay *underlay;
    const bwi_fabric *lower;
    const bwi_point *points; // The lower cloth's.
    float fraction;
    float radius; // Infinite for no spheres.
    float gap;
    bool starts; // It is a step's first substep.
} bwi_layering;

// Gives each fabric its guards, and the outfit its order. Returns false when memory runs out.
bool bwi_weave_guards(bw_outfit *outfit, bwi_fabric *fabrics);

// In metres. BW_NONE is the character's own space.
static inline bwi_affine moment_joint(const bwi_moment *moment, uint32_t joint) {
    bwi_affine map = affine_identity();
    if (joint != BW_NONE) {
        uint32_t at = moment->joint_of[joint];
        map = affine_lerp(&moment->to[at], &moment->from[at], 1 - moment->fraction);
    }
    return affine_scale(&map, moment->unit);
}

#endif
