// Placements: where things stand in the world, in double precision.
#ifndef BILLOW_SPACE_PLACEMENT_H
#define BILLOW_SPACE_PLACEMENT_H

#include "base/maths.h"

#include <billow/status.h>

// Copies a caller's placement, with its rotation made unit.
bw_status bwi_placement_read(bw_placement *ours, const bw_placement *theirs, bw_error *error);
bw_status bwi_position_check(bw_position position, bw_error *error);

// A fraction of 1 gives `to` exactly.
bw_placement bwi_placement_lerp(const bw_placement *from, const bw_placement *to, double fraction);

// The map from the space of `inner` to the space of `outer`.
bwi_affine bwi_placement_relative(const bw_placement *outer, const bw_placement *inner);

// A direction of the world in the placement's space: turned and mirrored, but not scaled.
bw_vec3 bwi_placement_direction(const bw_placement *placement, bw_vec3 direction);

// The same for an axis of rotation, which a mirror reverses.
bw_vec3 bwi_placement_axis(const bw_placement *placement, bw_vec3 axis);

static inline float placement_size(const bw_placement *placement) {
    return fabsf(placement->scale.x);
}

static inline bw_vec3 position_offset(bw_position from, bw_position to) {
    return vec3((float)(to.x - from.x), (float)(to.y - from.y), (float)(to.z - from.z));
}

static inline bw_position position_moved(bw_position from, bw_vec3 offset) {
    return (bw_position){from.x + offset.x, from.y + offset.y, from.z + offset.z};
}

static inline bool placements_equal(const bw_placement *a, const bw_placement *b) {
    bw_quat p = a->rotation;
    bw_quat q = b->rotation;
    return a->position.x == b->position.x && a->position.y == b->position.y &&
           a->position.z == b->position.z && p.x == q.x && p.y == q.y && p.z == q.z && p.w == q.w &&
           a->scale.x == b->scale.x && a->scale.y == b->scale.y && a->scale.z == b->scale.z;
}

// A vector of the placement's space, in the world.
static inline bw_vec3 placement_vector(const bw_placement *placement, bw_vec3 v) {
    bw_vec3 scale = placement->scale;
    return quat_rotate(placement->rotation, vec3(v.x * scale.x, v.y * scale.y, v.z * scale.z));
}

// A point of the world, in the placement's space.
static inline bw_vec3 placement_point(const bw_placement *placement, bw_position point) {
    bw_vec3 offset = position_offset(placement->position, point);
    return vec3_scale(bwi_placement_direction(placement, offset), 1 / placement_size(placement));
}

#endif
