#include "space/distance.h"

void bwi_obstacle_place(bwi_obstacle *obstacle, const bwi_shape *shape, const bwi_affine *map) {
    bwi_sweep sweep = {0};
    bwi_solid_place(&sweep.to, shape, map);
    sweep.from = sweep.to;
    bwi_sweep_obstacle(&sweep, 1, obstacle);
    obstacle->drift = NULL;
}

static float round_distance(const bwi_obstacle *obstacle, bw_vec3 point, bw_vec3 *normal) {
    bw_vec3 offset = vec3_sub(point, obstacle->solid.start);
    float radius = obstacle->solid.start_radius;
    if (obstacle->kind != BWI_OBSTACLE_SPHERE) {
        bool tapered = obstacle->kind == BWI_OBSTACLE_TAPER;
        float along = vec3_dot(offset, obstacle->direction);
        if (tapered) {
            along += obstacle->lean * vec3_length(vec3_cross(offset, obstacle->direction));
        }
        along = clamp_float(along, 0, obstacle->length);
        radius += tapered ? along * obstacle->widening : 0;
        offset = vec3_add_scaled(offset, obstacle->direction, -along);
    }
    *normal = vec3_unit(offset);
    return vec3_length(offset) - radius;
}

static float box_distance(const bwi_solid *box, bw_vec3 point, bw_vec3 *normal) {
    float offsets[3];
    float half_size[3];
    vec3_store(offsets, box->offsets);
    vec3_store(half_size, box->half_size);
    bw_vec3 beyond = {0};
    float largest = -INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        float coordinate = vec3_dot(box->axes[axis], point) - offsets[axis];
        float excess = fabsf(coordinate) - half_size[axis];
        bw_vec3 outward = vec3_scale(box->axes[axis], coordinate < 0 ? -1.0f : 1);
        beyond = vec3_add_scaled(beyond, outward, max_float(excess, 0));
        *normal = excess > largest ? outward : *normal;
        largest = max_float(excess, largest);
    }
    *normal = vec3_unit_or(beyond, *normal);
    return vec3_length(beyond) + min_float(largest, 0);
}

static float volume_distance(const bwi_obstacle *obstacle, bw_vec3 point, bw_vec3 *normal) {
    const bwi_affine *map = &obstacle->to_volume;
    bw_vec3 way;
    float distance = bw_volume_distance(obstacle->solid.volume, affine_point(map, point), &way);
    bw_vec3 slope = {vec3_dot(map->x, way), vec3_dot(map->y, way), vec3_dot(map->z, way)};
    *normal = vec3_unit(slope);
    return distance / max_float(vec3_length(slope), 1e-12f);
}

static float outer_distance(const bwi_obstacle *obstacle, bw_vec3 point, bw_vec3 *normal) {
    switch (obstacle->kind) {
    case BWI_OBSTACLE_PLANE:
        *normal = obstacle->solid.axes[0];
        return vec3_dot(*normal, point) - obstacle->solid.offsets.x;
    case BWI_OBSTACLE_BOX:
        return box_distance(&obstacle->solid, point, normal);
    case BWI_OBSTACLE_HULL:
    case BWI_OBSTACLE_FIELD:
        return volume_distance(obstacle, point, normal);
    default:
        return round_distance(obstacle, point, normal);
    }
}

float bwi_obstacle_distance(const bwi_obstacle *obstacle, bw_vec3 point, bw_vec3 *normal) {
    float side = obstacle->solid.inside ? -1.0f : 1;
    *normal = vec3(0, 0, 0);
    float distance = outer_distance(obstacle, point, normal);
    *normal = vec3_scale(*normal, side);
    return side * distance;
}
