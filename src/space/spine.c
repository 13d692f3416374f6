#include "space/spine.h"

#include "mesh/triangle.h"
#include "space/solid.h"
#include "space/volume.h"

// A hull's spine runs as far as it has this share of the depth at its middle. Where two limbs meet,
// their spines then nearly do.
static const float spine_depth_share = 0.4f;

// The direction in which the corners spread most, by power iteration.
static bw_vec3 long_axis(const bwi_hull *hull, bw_vec3 middle) {
    bw_vec3 axis = {0};
    for (uint32_t i = 0; i < hull->vertex_count; i++) {
        bw_vec3 offset = vec3_sub(hull->vertices[i], middle);
        axis = vec3_length(offset) > vec3_length(axis) ? offset : axis;
    }
    for (int round = 0; round < 16; round++) {
        bw_vec3 sum = {0};
        for (uint32_t i = 0; i < hull->vertex_count; i++) {
            bw_vec3 offset = vec3_sub(hull->vertices[i], middle);
            sum = vec3_add_scaled(sum, offset, vec3_dot(offset, axis));
        }
        axis = vec3_unit(sum);
    }
    return axis;
}

static float depth_under(const bwi_plane *plane, bw_vec3 point) {
    return plane->offset - vec3_dot(plane->normal, point);
}

// How far a ball can go from the middle and stay inside.
static float room_along(const bwi_hull *hull, bw_vec3 middle, bw_vec3 direction, float radius) {
    float room = INFINITY;
    for (const bwi_plane *it = hull->planes; it < hull->planes + hull->plane_count; it++) {
        float nearing = max_float(vec3_dot(it->normal, direction), 1e-9f);
        room = min_float(room, max_float(depth_under(it, middle) - radius, 0) / nearing);
    }
    return room;
}

bwi_spine bwi_hull_spine(const bwi_hull *hull) {
    bw_vec3 middle = {0};
    for (uint32_t i = 0; i < hull->vertex_count; i++) {
        middle = vec3_add_scaled(middle, hull->vertices[i], 1 / (float)hull->vertex_count);
    }
    bw_vec3 axis = long_axis(hull, middle);
    bwi_spine spine = {.direction = vec3_scale(axis, vec3_dot(axis, middle) < 0 ? -1 : 1),
                       .radius = INFINITY,
                       .convex = true};
    for (const bwi_plane *it = hull->planes; it < hull->planes + hull->plane_count; it++) {
        spine.radius = clamp_float(spine_depth_share * depth_under(it, middle), 0, spine.radius);
    }
    float back = room_along(hull, middle, vec3_scale(spine.direction, -1), spine.radius);
    spine.start = vec3_add_scaled(middle, spine.direction, -back);
    spine.length = back + room_along(hull, middle, spine.direction, spine.radius);
    bw_vec3 end = spine_point(&spine, spine.length);
    for (const bw_vec3 *it = hull->vertices; it < hull->vertices + hull->vertex_count; it++) {
        bw_vec3 nearest = vec3_lerp(spine.start, end, segment_closest(spine.start, end, *it));
        spine.reach = max_float(spine.reach, vec3_distance(*it, nearest));
    }
    return spine;
}

static bwi_spine volume_spine(const bwi_obstacle *obstacle) {
    const bwi_affine *map = &obstacle->from_volume;
    const bwi_spine *own = &obstacle->solid.volume->spine;
    bw_vec3 scales = {vec3_length(map->x), vec3_length(map->y), vec3_length(map->z)};
    bw_vec3 span = affine_vector(map, vec3_scale(own->direction, own->length));
    return (bwi_spine){affine_point(map, own->start),
                       vec3_unit_or(span, vec3(0, 0, 0)),
                       vec3_length(span),
                       own->radius * min_float(scales.x, min_float(scales.y, scales.z)),
                       own->reach * max_float(scales.x, max_float(scales.y, scales.z)),
                       own->convex};
}

// Along the box's longest axis, and as far from its ends as from its nearest sides.
static bwi_spine box_spine(const bwi_solid *box) {
    const float halves[3] = {box->half_size.x, box->half_size.y, box->half_size.z};
    int longest = halves[1] >= halves[0] ? 1 : 0;
    longest = halves[2] > halves[longest] ? 2 : longest;
    float radius = min_float(halves[0], min_float(halves[1], halves[2]));
    float half_length = halves[longest] - radius;
    bwi_affine axes = {.x = box->axes[0], .y = box->axes[1], .z = box->axes[2]};
    bw_vec3 direction = vec3_unit(box->axes[longest]);
    bw_vec3 start = vec3_add_scaled(affine_vector(&axes, box->offsets), direction, -half_length);
    return (bwi_spine){start, direction, 2 * half_length, radius, vec3_length(box->half_size),
                       true};
}

bwi_spine bwi_obstacle_spine(const bwi_obstacle *obstacle) {
    const bwi_solid *solid = &obstacle->solid;
    switch (obstacle->kind) {
    case BWI_OBSTACLE_SPHERE:
        return (bwi_spine){solid->start, .radius = solid->start_radius,
                           .reach = solid->start_radius, .convex = true};
    case BWI_OBSTACLE_CAPSULE:
    case BWI_OBSTACLE_TAPER:
        return (bwi_spine){solid->start,
                           obstacle->direction,
                           obstacle->length,
                           min_float(solid->start_radius, solid->end_radius),
                           max_float(solid->start_radius, solid->end_radius),
                           true};
    case BWI_OBSTACLE_BOX:
        return box_spine(solid);
    case BWI_OBSTACLE_HULL:
    case BWI_OBSTACLE_FIELD:
        return volume_spine(obstacle);
    case BWI_OBSTACLE_PLANE:
        break;
    }
    return (bwi_spine){0};
}

// A sweep blends its two maps, so at the fraction f it is I + (f - 1/2) drift after its middle one.
bwi_affine bwi_obstacle_carry(const bwi_obstacle *obstacle, float from, float to) {
    bwi_affine identity = affine_identity();
    bwi_affine start = affine_add_scaled(&identity, obstacle->drift, from - 0.5f);
    bwi_affine back = bwi_affine_inverse(&start);
    bwi_affine change = affine_multiply(obstacle->drift, &back);
    return affine_add_scaled(&identity, &change, to - from);
}
