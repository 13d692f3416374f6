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

static inline bw_vec3 placement_point(const bw_placement *placement, bw_position point) {
    bw_vec3 offset = position_offset(placement->position, point);
    return vec3_scale(bwi_placement_direction(placement, offset), 1 / placement_size(placement));
}

#endif
