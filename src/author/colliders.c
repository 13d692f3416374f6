#include "author/colliders.h"

#include "author/stages.h"
#include "author/values.h"

#define COMMON_KEYS "name", "shape", "joint", "groups", "inside", "center"

static const char *const shape_names[] = {[BW_SHAPE_SPHERE] = "sphere",
                                          [BW_SHAPE_CAPSULE] = "capsule",
                                          [BW_SHAPE_BOX] = "box",
                                          [BW_SHAPE_PLANE] = "plane",
                                          NULL};

static const char *const shape_keys[][10] = {
    [BW_SHAPE_SPHERE] = {COMMON_KEYS, "radius"},
    [BW_SHAPE_CAPSULE] = {COMMON_KEYS, "radius", "end", "end_radius"},
    [BW_SHAPE_BOX] = {COMMON_KEYS, "half_size", "rotation"},
    [BW_SHAPE_PLANE] = {COMMON_KEYS, "normal"},
};

static const char *const every_key[] = {COMMON_KEYS, "radius",   "end",    "end_radius",
                                        "half_size", "rotation", "normal", NULL};

static bool read_kind(bwi_cook *cook, bw_value object, bw_shape *kind) {
    bw_value value = value_of(cook, object, "shape");
    const char *name = "";
    uint32_t index = 0;
    bool ok = bwi_expect_keys(cook, object, every_key) && bwi_require(cook, object, "shape") &&
              bwi_read_text(cook, value, &name) &&
              bwi_find_name(cook, value, name, shape_names, "shape", &index) &&
              bwi_expect_keys(cook, object, shape_keys[index]);
    *kind = (bw_shape)index;
    return ok;
}

static bool read_rotation(bwi_cook *cook, bw_value value, bw_quat *rotation) {
    float parts[4] = {0, 0, 0, 1};
    if (!bwi_read_reals(cook, value, 4, parts)) {
        return false;
    }
    bw_quat given = {parts[0], parts[1], parts[2], parts[3]};
    *rotation = quat_unit(given);
    return quat_dot(given, given) > 1e-18f ||
           bwi_refuse(cook, value, BW_ERROR_DEGENERATE, "the quaternion has no length");
}

static bool read_radius(bwi_cook *cook, bw_value object, const char *key, float *radius) {
    return bwi_read_real(cook, value_of(cook, object, key), 0, BWI_MAX_COORDINATE, radius);
}

static bool read_dimensions(bwi_cook *cook, bw_value object, bwi_shape *shape) {
    if (shape->kind == BW_SHAPE_PLANE) {
        return bwi_read_vec3(cook, value_of(cook, object, "normal"), &shape->normal);
    }
    if (shape->kind == BW_SHAPE_BOX) {
        return bwi_require(cook, object, "half_size") &&
               bwi_read_vec3(cook, value_of(cook, object, "half_size"), &shape->half_size) &&
               read_rotation(cook, value_of(cook, object, "rotation"), &shape->rotation);
    }
    bool ok =
        bwi_require(cook, object, "radius") && read_radius(cook, object, "radius", &shape->radius);
    shape->end = shape->center;
    shape->end_radius = shape->radius;
    return ok && (shape->kind == BW_SHAPE_SPHERE ||
                  (bwi_require(cook, object, "end") &&
                   bwi_read_vec3(cook, value_of(cook, object, "end"), &shape->end) &&
                   read_radius(cook, object, "end_radius", &shape->end_radius)));
}

// Metres in one unit of the joint's space.
static float joint_scale(const bwi_cook *cook, uint32_t joint) {
    return joint == BW_NONE ? cook->outfit->unit : affine_mean_scale(&cook->stance.joints[joint]);
}

static bwi_shape scaled_shape(bwi_shape shape, float factor) {
    shape.center = vec3_scale(shape.center, factor);
    shape.radius *= factor;
    shape.end = vec3_scale(shape.end, factor);
    shape.end_radius *= factor;
    shape.half_size = vec3_scale(shape.half_size, factor);
    return shape;
}

bool bwi_read_collider(bwi_cook *cook, bw_value object, bwi_outfit_collider *collider) {
    bwi_shape shape = {.groups = 1, .rotation = quat_identity(), .normal = {0, 1, 0}};
    *collider = (bwi_outfit_collider){"", BW_NONE, shape};
    bool inside = false;
    if (!read_kind(cook, object, &shape.kind) ||
        !bwi_read_boolean(cook, value_of(cook, object, "inside"), &inside) ||
        !bwi_read_text(cook, value_of(cook, object, "name"), &collider->name) ||
        !bwi_read_joint(cook, value_of(cook, object, "joint"), &collider->joint) ||
        !bwi_read_whole(cook, value_of(cook, object, "groups"), BW_ALL_GROUPS, &shape.groups) ||
        !bwi_read_vec3(cook, value_of(cook, object, "center"), &shape.center) ||
        !read_dimensions(cook, object, &shape)) {
        return false;
    }
    if (bwi_shape_check(&shape, &cook->error) != BW_OK) {
        bwi_blame(cook, object);
        return false;
    }
    float scale = joint_scale(cook, collider->joint);
    if (!(scale > 1e-12f)) {
        return bwi_refuse(cook, object, BW_ERROR_DEGENERATE, "its joint has a scale of 0");
    }
    shape.inside = inside;
    shape.normal = vec3_unit(shape.normal);
    collider->shape = scaled_shape(shape, 1 / scale);
    return true;
}

bool bwi_read_colliders(bwi_cook *cook) {
    bw_value list = value_of(cook, bw_setup_root(cook->setup), "colliders");
    uint32_t count = value_count(cook, list);
    if (!bwi_expect(cook, list, BW_VALUE_LIST)) {
        return false;
    }
    if (count > BWI_MAX_OUTFIT_COLLIDERS) {
        return bwi_refuse(cook, list, BW_ERROR_LIMIT, "there are %u, and the limit is %d", count,
                          BWI_MAX_OUTFIT_COLLIDERS);
    }
    bwi_outfit_collider *colliders = bwi_new(&cook->outfit->arena, bwi_outfit_collider, count);
    for (uint32_t i = 0; colliders && i < count; i++) {
        if (!bwi_read_collider(cook, value_at(cook, list, i), &colliders[i])) {
            return false;
        }
        colliders[i].name = bwi_arena_copy_text(&cook->outfit->arena, colliders[i].name);
    }
    cook->outfit->colliders = colliders;
    cook->outfit->collider_count = count;
    return cook_has_memory(cook);
}

bwi_affine bwi_collider_to_rest(const bwi_cook *cook, uint32_t joint) {
    if (joint == BW_NONE) {
        return affine_identity();
    }
    bwi_affine map = affine_scale(&cook->stance.joints[joint], 1 / joint_scale(cook, joint));
    map.origin = cook->stance.joints[joint].origin;
    return map;
}

float bwi_collider_distance(const bwi_cook *cook, const bwi_outfit_collider *collider,
                            bw_vec3 point) {
    bwi_affine to_rest = bwi_collider_to_rest(cook, collider->joint);
    bwi_affine from_rest = bwi_affine_inverse(&to_rest);
    bwi_shape in_metres = scaled_shape(collider->shape, joint_scale(cook, collider->joint));
    float distance = bwi_shape_distance(&in_metres, affine_point(&from_rest, point));
    return collider->shape.inside ? -distance : distance;
}

// The surface leans by the angle whose sine is the taper, and the nearest sphere shifts with it.
float bwi_capsule_nearest(const bwi_shape *capsule, bw_vec3 point) {
    bw_vec3 axis = vec3_sub(capsule->end, capsule->center);
    float length = vec3_length(axis);
    float growth = capsule->end_radius - capsule->radius;
    if (length <= fabsf(growth) * 1.0001f) {
        return growth > 0 ? 1.0f : 0;
    }
    bw_vec3 offset = vec3_sub(point, capsule->center);
    float along = vec3_dot(offset, axis) / length;
    float across = vec3_length(vec3_cross(offset, axis)) / length;
    float taper = growth / length;
    return clamp_float((along + across * taper / sqrtf(1 - taper * taper)) / length, 0, 1);
}

float bwi_shape_distance(const bwi_shape *shape, bw_vec3 point) {
    bw_vec3 offset = vec3_sub(point, shape->center);
    if (shape->kind == BW_SHAPE_PLANE) {
        return vec3_dot(offset, shape->normal);
    }
    if (shape->kind == BW_SHAPE_BOX) {
        bw_vec3 local = quat_rotate(quat_conjugate(shape->rotation), offset);
        bw_vec3 past = vec3_sub(vec3_max(local, vec3_scale(local, -1)), shape->half_size);
        float inside = min_float(max_float(past.x, max_float(past.y, past.z)), 0);
        return vec3_length(vec3_max(past, vec3(0, 0, 0))) + inside;
    }
    float along = bwi_capsule_nearest(shape, point);
    return vec3_distance(point, vec3_lerp(shape->center, shape->end, along)) -
           lerp_float(shape->radius, shape->end_radius, along);
}
