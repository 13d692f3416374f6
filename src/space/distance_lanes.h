// Signed distances from eight points to an obstacle. Include an instruction set first.
#ifndef BILLOW_SPACE_DISTANCE_LANES_H
#define BILLOW_SPACE_DISTANCE_LANES_H

#include "space/solid.h"

typedef struct surface {
    f8 distance; // Negative inside.
    v8 normal;
} surface;

LANES_INLINE surface ball_surface(v8 offset, f8 radius) {
    f8 length = f8_sqrt(v8_square(offset));
    return (surface){f8_sub(length, radius), v8_scale(offset, f8_div(f8_splat(1), length))};
}

// A tapered capsule is the spheres between its ends. The nearest of them lies further toward the
// wide end than the point does, by the point's distance from the axis times the taper's tangent.
LANES_INLINE surface round_surface(const bwi_obstacle *obstacle, v8 point, bool tapered) {
    v8 direction = v8_splat(obstacle->direction);
    v8 offset = v8_sub(point, v8_splat(obstacle->solid.start));
    f8 along = v8_dot(offset, direction);
    if (tapered) {
        f8 across = f8_sqrt(v8_square(v8_sub_scaled(offset, direction, along)));
        along = f8_madd(across, f8_splat(obstacle->lean), along);
    }
    along = f8_clamp(along, f8_zero(), f8_splat(obstacle->length));
    f8 radius = f8_splat(obstacle->solid.start_radius);
    if (tapered) {
        radius = f8_madd(along, f8_splat(obstacle->widening), radius);
    }
    return ball_surface(v8_sub_scaled(offset, direction, along), radius);
}

LANES_INLINE f8 coordinate(bw_vec3 axis, float offset, v8 point) {
    return v8_dot_plus(point, v8_splat(axis), f8_splat(-offset));
}

// How much of the way out of a box lies along one axis. Inside, it is all through the nearest face.
LANES_INLINE f8 way_out(f8 coordinate, f8 excess, f8 largest_excess) {
    f8 inside = f8_select(f8_less(excess, largest_excess), f8_zero(), f8_splat(1e-9f));
    return f8_mul(f8_max(excess, inside), f8_sign(coordinate));
}

LANES_INLINE surface box_surface(const bwi_solid *box, v8 point) {
    v8 local = {coordinate(box->axes[0], box->offsets.x, point),
                coordinate(box->axes[1], box->offsets.y, point),
                coordinate(box->axes[2], box->offsets.z, point)};
    v8 excess =
        v8_sub((v8){f8_abs(local.x), f8_abs(local.y), f8_abs(local.z)}, v8_splat(box->half_size));
    f8 largest = f8_max(excess.x, f8_max(excess.y, excess.z));
    v8 out = v8_scale(v8_splat(box->axes[0]), way_out(local.x, excess.x, largest));
    out = v8_add_scaled(out, v8_splat(box->axes[1]), way_out(local.y, excess.y, largest));
    out = v8_add_scaled(out, v8_splat(box->axes[2]), way_out(local.z, excess.z, largest));
    f8 length = f8_sqrt(v8_square(out));
    return (surface){f8_add(length, f8_min(largest, f8_zero())),
                     v8_scale(out, f8_div(f8_splat(1), length))};
}

LANES_INLINE surface outer_surface(const bwi_obstacle *obstacle, bwi_obstacle_kind kind, v8 point) {
    const bwi_solid *solid = &obstacle->solid;
    if (kind == BWI_OBSTACLE_SPHERE) {
        return ball_surface(v8_sub(point, v8_splat(solid->start)), f8_splat(solid->start_radius));
    }
    if (kind == BWI_OBSTACLE_PLANE) {
        return (surface){coordinate(solid->axes[0], solid->offsets.x, point),
                         v8_splat(solid->axes[0])};
    }
    if (kind == BWI_OBSTACLE_BOX) {
        return box_surface(solid, point);
    }
    return round_surface(obstacle, point, kind == BWI_OBSTACLE_TAPER);
}

LANES_INLINE surface surface_of(const bwi_obstacle *obstacle, bwi_obstacle_kind kind, v8 point) {
    surface outer = outer_surface(obstacle, kind, point);
    f8 side = f8_splat(obstacle->solid.inside ? -1.0f : 1);
    return (surface){f8_mul(outer.distance, side), v8_scale(outer.normal, side)};
}

#endif
