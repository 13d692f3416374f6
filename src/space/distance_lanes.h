// Signed distances from eight points to an obstacle. Include an instruction set first.
#ifndef BILLOW_SPACE_DISTANCE_LANES_H
#define BILLOW_SPACE_DISTANCE_LANES_H

#include "space/solid.h"

typedef struct surface {
    f8 distance; // Negative inside.
    v8 normal;
} surface;

LANES_HOT surface ball_surface(v8 offset, f8 radius) {
    f8 length = f8_sqrt(v8_square(offset));
    return (surface){f8_sub(length, radius), v8_scale(offset, f8_div(f8_splat(1), length))};
}

// A tapered capsule is the spheres between its ends. The nearest of them lies further toward the
// wide end than the point does, by the point's distance from the axis times the taper's tangent.
LANES_HOT surface round_surface(const bwi_obstacle *obstacle, v8 point, bool tapered) {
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

LANES_INLINE bwi_indices whole_numbers(f8 numbers) {
    bwi_floats floats;
    bwi_indices whole;
    f8_store(floats.lanes, numbers);
    for (int lane = 0; lane < BWI_LANES; lane++) {
        whole.lanes[lane] = (uint32_t)(int32_t)floats.lanes[lane];
    }
    return whole;
}

LANES_INLINE surface hull_surface(const bwi_hull *hull, v8 point) {
    f8 distance = f8_splat(-INFINITY);
    f8 furthest = f8_zero();
    f8 number = f8_zero();
    for (const bwi_plane *it = hull->planes; it < hull->planes + hull->plane_count; it++) {
        f8 height = coordinate(it->normal, it->offset, point);
        // The numbers rise, so a maximum picks the last that won, and keeps the select out of the
        // loop's chain of dependent steps.
        furthest = f8_max(furthest, f8_select(f8_less(distance, height), number, f8_zero()));
        distance = f8_max(height, distance);
        number = f8_add(number, f8_splat(1));
    }
    bwi_indices planes = whole_numbers(furthest);
    return (surface){distance, v8_gather(hull->planes, sizeof *hull->planes, &planes)};
}

LANES_INLINE f8 f8_lerp(f8 a, f8 b, f8 t) {
    return f8_madd(f8_sub(b, a), t, a);
}

// The cell that a place from 0 to `extent` is in. Adding and taking away 1.5 * 2^23 rounds.
LANES_INLINE f8 cell_of(f8 place, float extent) {
    f8 nearest =
        f8_sub(f8_add(f8_sub(place, f8_splat(0.5f)), f8_splat(12582912)), f8_splat(12582912));
    return f8_clamp(nearest, f8_zero(), f8_splat(extent - 1));
}

// Between the eight nodes around each place, which is in cells. The normal is not unit.
LANES_INLINE surface blend_nodes(const bwi_field *field, v8 place, bw_vec3 extent) {
    v8 cell = {cell_of(place.x, extent.x), cell_of(place.y, extent.y), cell_of(place.z, extent.z)};
    v8 t = v8_sub(place, cell);
    size_t row = field->sizes[0];
    size_t sheet = row * field->sizes[1];
    bwi_indices nodes = whole_numbers(v8_dot(cell, v8_splat(vec3(1, (float)row, (float)sheet))));
    f8 values[4];
    f8 slopes[4];
    for (size_t i = 0; i < 4; i++) {
        v8 pair = v8_gather(field->distances + i % 2 * row + i / 2 * sheet, sizeof(float), &nodes);
        slopes[i] = f8_sub(pair.y, pair.x);
        values[i] = f8_madd(slopes[i], t.x, pair.x);
    }
    f8 near = f8_lerp(values[0], values[1], t.y);
    f8 far = f8_lerp(values[2], values[3], t.y);
    v8 slope = {
        f8_lerp(f8_lerp(slopes[0], slopes[1], t.y), f8_lerp(slopes[2], slopes[3], t.y), t.z),
        f8_lerp(f8_sub(values[1], values[0]), f8_sub(values[3], values[2]), t.z),
        f8_sub(far, near)};
    slope.y = f8_add(slope.y, f8_splat(1e-6f * field->cell)); // Even level ground has a way out.
    return (surface){f8_lerp(near, far, t.z), slope};
}

LANES_INLINE surface field_surface(const bwi_field *field, v8 point) {
    bw_vec3 extent = field_extent(field);
    v8 place = v8_scale(v8_sub(point, v8_splat(field->origin)), f8_splat(1 / field->cell));
    v8 within = v8_min(v8_max(place, v8_splat(vec3(0, 0, 0))), v8_splat(extent));
    surface inner = blend_nodes(field, within, extent);
    v8 beyond = v8_scale(v8_sub(place, within), f8_splat(field->cell));
    f8 clear = f8_max(inner.distance, f8_zero());
    f8 distance = f8_sqrt(v8_dot_plus(beyond, beyond, f8_mul(clear, clear)));
    v8 way =
        v8_add_scaled(beyond, v8_unit(inner.normal), f8_max(clear, f8_splat(1e-3f * field->cell)));
    return (surface){f8_add(distance, f8_min(inner.distance, f8_zero())), v8_unit(way)};
}

// The distance is divided by its slope in the obstacle's space, which undoes any scale.
LANES_INLINE surface volume_surface(const bwi_obstacle *obstacle, bwi_obstacle_kind kind,
                                    v8 point) {
    const bwi_affine *map = &obstacle->to_volume;
    const bw_volume *volume = obstacle->solid.volume;
    v8 local = v8_map_point(map, point);
    surface near = kind == BWI_OBSTACLE_HULL ? hull_surface(&volume->hull, local)
                                             : field_surface(&volume->field, local);
    v8 slope = {v8_dot(v8_splat(map->x), near.normal), v8_dot(v8_splat(map->y), near.normal),
                v8_dot(v8_splat(map->z), near.normal)};
    f8 scale = f8_div(f8_splat(1), f8_sqrt(v8_square(slope)));
    return (surface){f8_mul(near.distance, scale), v8_scale(slope, scale)};
}

LANES_HOT surface outer_surface(const bwi_obstacle *obstacle, bwi_obstacle_kind kind, v8 point) {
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
    if (kind == BWI_OBSTACLE_HULL || kind == BWI_OBSTACLE_FIELD) {
        return volume_surface(obstacle, kind, point);
    }
    return round_surface(obstacle, point, kind == BWI_OBSTACLE_TAPER);
}

LANES_HOT surface surface_of(const bwi_obstacle *obstacle, bwi_obstacle_kind kind, v8 point) {
    surface outer = outer_surface(obstacle, kind, point);
    f8 side = f8_splat(obstacle->solid.inside ? -1.0f : 1);
    return (surface){f8_mul(outer.distance, side), v8_scale(outer.normal, side)};
}

#endif
