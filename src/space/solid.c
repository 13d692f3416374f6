#include "space/solid.h"

// A box stays square under uneven scale: its axes are the nearest that are at right angles.
static void place_box(bwi_solid *solid, const bwi_shape *shape, const bwi_affine *map) {
    bw_transform local = {shape->center, shape->rotation, vec3(1, 1, 1)};
    bwi_affine box = bwi_affine_from_transform(&local);
    box = affine_multiply(map, &box);
    bw_transform placed = bwi_affine_to_transform(&box);
    solid->axes[0] = quat_rotate(placed.rotation, vec3(1, 0, 0));
    solid->axes[1] = quat_rotate(placed.rotation, vec3(0, 1, 0));
    solid->axes[2] = quat_rotate(placed.rotation, vec3(0, 0, 1));
    solid->offsets = quat_rotate(quat_conjugate(placed.rotation), placed.translation);
    solid->half_size =
        vec3(shape->half_size.x * fabsf(placed.scale.x), shape->half_size.y * placed.scale.y,
             shape->half_size.z * placed.scale.z);
}

static void place_volume(bwi_solid *solid, const bwi_shape *shape, const bwi_affine *map) {
    bw_transform local = {.rotation = shape->rotation, .scale = {1, 1, 1}};
    bwi_affine turn = bwi_affine_from_transform(&local);
    solid->axes[0] = affine_vector(map, turn.x);
    solid->axes[1] = affine_vector(map, turn.y);
    solid->axes[2] = affine_vector(map, turn.z);
    solid->volume = shape->volume;
}

void bwi_solid_place(bwi_solid *solid, const bwi_shape *shape, const bwi_affine *map) {
    solid->kind = shape->kind;
    solid->inside = shape->inside;
    solid->start = affine_point(map, shape->center);
    if (shape->kind == BW_SHAPE_BOX) {
        place_box(solid, shape, map);
    } else if (shape->volume) {
        place_volume(solid, shape, map);
    } else if (shape->kind == BW_SHAPE_PLANE) {
        solid->axes[0] = vec3_unit(bwi_affine_normal(map, vec3_unit(shape->normal)));
        solid->axes[1] = solid->axes[2] = solid->half_size = vec3(0, 0, 0);
        solid->offsets = vec3(vec3_dot(solid->axes[0], solid->start), 0, 0);
    } else {
        bool capsule = shape->kind == BW_SHAPE_CAPSULE;
        float scale = affine_mean_scale(map);
        solid->end = affine_point(map, capsule ? shape->end : shape->center);
        solid->start_radius = scale * shape->radius;
        solid->end_radius = scale * (capsule ? shape->end_radius : shape->radius);
    }
}

bwi_carriage bwi_carriage_between(const bwi_affine *from, const bwi_affine *to) {
    bwi_affine middle = affine_lerp(from, to, 0.5f);
    bwi_affine to_shape = bwi_affine_inverse(&middle);
    bwi_affine change = affine_add_scaled(to, from, -1);
    return (bwi_carriage){*from, *to, affine_multiply(&change, &to_shape), .moves = true};
}

void bwi_sweep_along(bwi_sweep *sweep, const bwi_shape *shape, const bwi_carriage *carriage) {
    bwi_solid_place(&sweep->from, shape, &carriage->from);
    if (carriage->moves) {
        bwi_solid_place(&sweep->to, shape, &carriage->to);
    } else {
        sweep->to = sweep->from;
    }
    sweep->drift = carriage->drift;
    sweep->groups = shape->groups;
    sweep->collider = BW_NONE;
}

static void blend_flat(const bwi_sweep *sweep, float fraction, bwi_obstacle *obstacle) {
    bwi_solid *solid = &obstacle->solid;
    obstacle->kind = sweep->to.kind == BW_SHAPE_BOX ? BWI_OBSTACLE_BOX : BWI_OBSTACLE_PLANE;
    for (int axis = 0; axis < 3; axis++) {
        solid->axes[axis] = vec3_lerp(sweep->from.axes[axis], sweep->to.axes[axis], fraction);
    }
    solid->offsets = vec3_lerp(sweep->from.offsets, sweep->to.offsets, fraction);
    solid->half_size = vec3_lerp(sweep->from.half_size, sweep->to.half_size, fraction);
}

static void blend_round(const bwi_sweep *sweep, float fraction, bwi_obstacle *obstacle) {
    bwi_solid *solid = &obstacle->solid;
    solid->start = vec3_lerp(sweep->from.start, sweep->to.start, fraction);
    solid->end = vec3_lerp(sweep->from.end, sweep->to.end, fraction);
    solid->start_radius = lerp_float(sweep->from.start_radius, sweep->to.start_radius, fraction);
    solid->end_radius = lerp_float(sweep->from.end_radius, sweep->to.end_radius, fraction);
    float growth = solid->end_radius - solid->start_radius;
    float length = vec3_distance(solid->start, solid->end);
    obstacle->kind = BWI_OBSTACLE_SPHERE;
    if (fabsf(growth) >= 0.999f * length) {
        // One end's sphere holds the other.
        solid->start = growth > 0 ? solid->end : solid->start;
        solid->start_radius = max_float(solid->start_radius, solid->end_radius);
        return;
    }
    obstacle->kind = BWI_OBSTACLE_CAPSULE;
    obstacle->length = length;
    obstacle->direction = vec3_scale(vec3_sub(solid->end, solid->start), 1 / length);
    if (growth != 0) {
        obstacle->kind = BWI_OBSTACLE_TAPER;
        obstacle->widening = growth / length;
        obstacle->lean = growth / sqrtf(length * length - growth * growth);
    }
}

// A volume that is squashed flat, as animators do to hide things, is a point.
static void blend_volume(const bwi_sweep *sweep, float fraction, bwi_obstacle *obstacle) {
    bwi_affine from = solid_from_volume(&sweep->from);
    bwi_affine to = solid_from_volume(&sweep->to);
    bwi_affine map = affine_lerp(&from, &to, fraction);
    float scale = affine_mean_scale(&map);
    obstacle->solid.start = obstacle->solid.end = map.origin;
    obstacle->solid.start_radius = obstacle->solid.end_radius = 0;
    obstacle->solid.volume = sweep->to.volume;
    obstacle->from_volume = map;
    obstacle->to_volume = bwi_affine_inverse(&map);
    obstacle->kind = sweep->to.kind == BW_SHAPE_HULL ? BWI_OBSTACLE_HULL : BWI_OBSTACLE_FIELD;
    if (!(fabsf(affine_determinant(&map)) > 1e-4f * scale * scale * scale + 1e-20f)) {
        obstacle->kind = BWI_OBSTACLE_SPHERE;
    }
}

void bwi_sweep_obstacle(const bwi_sweep *sweep, float fraction, bwi_obstacle *obstacle) {
    obstacle->drift = &sweep->drift;
    obstacle->solid.inside = sweep->to.inside;
    if (sweep->to.kind == BW_SHAPE_BOX || sweep->to.kind == BW_SHAPE_PLANE) {
        blend_flat(sweep, fraction, obstacle);
    } else if (shape_has_volume(sweep->to.kind)) {
        blend_volume(sweep, fraction, obstacle);
    } else {
        blend_round(sweep, fraction, obstacle);
    }
}

float bwi_shape_reach(const bwi_shape *shape) {
    float center = shape->inside ? INFINITY : vec3_length(shape->center);
    switch (shape->kind) {
    case BW_SHAPE_SPHERE:
        return center + shape->radius;
    case BW_SHAPE_CAPSULE:
        return max_float(center + shape->radius, vec3_length(shape->end) + shape->end_radius);
    case BW_SHAPE_BOX:
        return center + vec3_length(shape->half_size);
    case BW_SHAPE_HULL:
    case BW_SHAPE_FIELD:
        return center + vec3_length(shape->volume->center) + shape->volume->radius;
    case BW_SHAPE_PLANE:
        break;
    }
    return INFINITY;
}
