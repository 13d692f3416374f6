#include "space/placement.h"

#include "base/error.h"

// Within these, the differences and quotients that a step takes stay finite as floats.
static const double furthest_position = 1e15;
static const float smallest_scale = 1e-6f;
static const float largest_scale = 1e6f;

// Engines get a root's scale by decomposing a matrix, which leaves it slightly uneven.
static const float uneven_scale = 1e-2f;

bw_status bwi_position_check(bw_position position, bw_error *error) {
    if (!isfinite(position.x) || !isfinite(position.y) || !isfinite(position.z)) {
        return bwi_fail(error, BW_ERROR_NOT_FINITE, "the position has a NaN or an infinity");
    }
    if (fabs(position.x) + fabs(position.y) + fabs(position.z) > furthest_position) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE, "the position is over %g from the origin",
                        furthest_position);
    }
    return BW_OK;
}

bw_status bwi_placement_read(bw_placement *ours, const bw_placement *theirs, bw_error *error) {
    if (!theirs) {
        return bwi_fail(error, BW_ERROR_NULL_ARGUMENT, "the placement is null");
    }
    bw_vec3 scale = theirs->scale;
    float size = fabsf(scale.x);
    if (!quat_is_finite(theirs->rotation) || !vec3_is_finite(scale)) {
        return bwi_fail(error, BW_ERROR_NOT_FINITE, "the placement has a NaN or an infinity");
    }
    if (size < smallest_scale || size > largest_scale) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE,
                        "the placement's scale is %g, outside its range of %g to %g", size,
                        smallest_scale, largest_scale);
    }
    if (fabsf(fabsf(scale.y) - size) + fabsf(fabsf(scale.z) - size) > uneven_scale * size) {
        return bwi_fail(error, BW_ERROR_UNEVEN_SCALE,
                        "the placement's scale is (%g, %g, %g), and must be one size on every axis",
                        scale.x, scale.y, scale.z);
    }
    float norm = quat_dot(theirs->rotation, theirs->rotation);
    if (!(norm > 1e-12f && norm < 1e12f)) {
        return bwi_fail(error, BW_ERROR_DEGENERATE, "the placement's rotation is far from unit");
    }
    bw_status status = bwi_position_check(theirs->position, error);
    if (status == BW_OK) {
        *ours = (bw_placement){theirs->position, quat_unit(theirs->rotation),
                               vec3(scale.x, copysignf(size, scale.y), copysignf(size, scale.z))};
    }
    return status;
}

// A mirror flips at once, since passing through a scale of 0 would crush everything.
bw_placement bwi_placement_lerp(const bw_placement *from, const bw_placement *to, double fraction) {
    if (fraction >= 1) {
        return *to;
    }
    bw_position a = from->position;
    bw_position b = to->position;
    float size = lerp_float(placement_size(from), placement_size(to), (float)fraction);
    return (bw_placement){
        {a.x + (b.x - a.x) * fraction, a.y + (b.y - a.y) * fraction, a.z + (b.z - a.z) * fraction},
        bwi_quat_slerp(from->rotation, to->rotation, (float)fraction),
        vec3(copysignf(size, to->scale.x), copysignf(size, to->scale.y),
             copysignf(size, to->scale.z))};
}

bw_vec3 bwi_placement_direction(const bw_placement *placement, bw_vec3 direction) {
    bw_vec3 turned = quat_rotate(quat_conjugate(placement->rotation), direction);
    bw_vec3 scale = placement->scale;
    return vec3(scale.x < 0 ? -turned.x : turned.x, scale.y < 0 ? -turned.y : turned.y,
                scale.z < 0 ? -turned.z : turned.z);
}

bw_vec3 bwi_placement_axis(const bw_placement *placement, bw_vec3 axis) {
    bw_vec3 scale = placement->scale;
    bool mirrored = (scale.x < 0) ^ (scale.y < 0) ^ (scale.z < 0);
    return vec3_scale(bwi_placement_direction(placement, axis), mirrored ? -1.0f : 1);
}

bwi_affine bwi_placement_relative(const bw_placement *outer, const bw_placement *inner) {
    bw_transform transform = {position_offset(outer->position, inner->position), inner->rotation,
                              inner->scale};
    bwi_affine map = bwi_affine_from_transform(&transform);
    map = (bwi_affine){bwi_placement_direction(outer, map.x), bwi_placement_direction(outer, map.y),
                       bwi_placement_direction(outer, map.z),
                       bwi_placement_direction(outer, map.origin)};
    return affine_scale(&map, 1 / placement_size(outer));
}
