#include "author/colliders.h"

#include "author/stages.h"
#include "author/values.h"
#include "mesh/triangle.h"

#define COMMON_KEYS "name", "shape", "joint", "groups", "inside", "center"

static const char *const shape_names[] = {[BW_SHAPE_SPHERE] = "sphere",
                                          [BW_SHAPE_CAPSULE] = "capsule",
                                          [BW_SHAPE_BOX] = "box",
                                          [BW_SHAPE_PLANE] = "plane",
                                          [BW_SHAPE_HULL] = "hull",
                                          [BW_SHAPE_FIELD] = "field",
                                          NULL};

static const char *const shape_keys[][11] = {
    [BW_SHAPE_SPHERE] = {COMMON_KEYS, "radius"},
    [BW_SHAPE_CAPSULE] = {COMMON_KEYS, "radius", "end", "end_radius"},
    [BW_SHAPE_BOX] = {COMMON_KEYS, "half_size", "rotation"},
    [BW_SHAPE_PLANE] = {COMMON_KEYS, "normal"},
    [BW_SHAPE_HULL] = {COMMON_KEYS, "rotation", "points", "meshes"},
    [BW_SHAPE_FIELD] = {COMMON_KEYS, "rotation", "meshes", "cell_size", "shell"},
};

static const char *const every_key[] = {COMMON_KEYS, "radius",    "end",    "end_radius",
                                        "half_size", "rotation",  "normal", "points",
                                        "meshes",    "cell_size", "shell",  NULL};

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
    if (shape_has_volume(shape->kind)) {
        return read_rotation(cook, value_of(cook, object, "rotation"), &shape->rotation);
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

static bool read_points(bwi_cook *cook, bw_value list, bwi_surface *cloud) {
    *cloud = (bwi_surface){.vertex_count = value_count(cook, list)};
    cloud->positions = bwi_new(&cook->scratch, bw_vec3, cloud->vertex_count);
    bool ok = cloud->positions && bwi_expect(cook, list, BW_VALUE_LIST);
    for (uint32_t i = 0; ok && i < cloud->vertex_count; i++) {
        ok = bwi_read_vec3(cook, value_at(cook, list, i), &cloud->positions[i]);
    }
    return ok;
}

// Gives them along the joint's axes. With no joint named, a rigid mesh brings its own.
static bool read_meshes(bwi_cook *cook, bw_value selectors, uint32_t *joint, bwi_surface *surface) {
    if (!bwi_read_surface(cook, selectors, surface)) {
        return false;
    }
    const bw_mesh *first = bw_model_mesh(cook->model, surface->meshes[0]);
    *joint = *joint == BW_NONE && first->skin_joint_count == 0 ? first->joint : *joint;
    bwi_affine to_rest = bwi_collider_to_rest(cook, *joint);
    bwi_affine to_joint = bwi_affine_inverse(&to_rest);
    for (uint32_t i = 0; i < surface->vertex_count; i++) {
        surface->positions[i] = affine_point(&to_joint, surface->positions[i]);
    }
    for (uint32_t i = 0; affine_determinant(&to_joint) < 0 && i < surface->triangle_count; i++) {
        triangle_flip(&surface->triangles[3 * i]);
    }
    return true;
}

static bool read_source(bwi_cook *cook, bw_value object, bwi_outfit_collider *collider,
                        bwi_surface *source) {
    bw_value points = value_of(cook, object, "points");
    bw_value meshes = value_of(cook, object, "meshes");
    if (collider->shape.kind == BW_SHAPE_HULL && !points.id == !meshes.id) {
        return bwi_refuse(cook, object, points.id ? BW_ERROR_CONFLICT : BW_ERROR_MISSING,
                          "a hull has either \"points\" or \"meshes\"");
    }
    return points.id ? read_points(cook, points, source)
                     : bwi_require(cook, object, "meshes") &&
                           read_meshes(cook, meshes, &collider->joint, source);
}

// The source is in metres, and the volume in its joint's units.
static bool make_volume(bwi_cook *cook, bw_value object, const bwi_surface *source, float scale,
                        bwi_arena *arena, bwi_shape *shape) {
    bw_volume_def def = {sizeof def,
                         shape->kind,
                         source->vertex_count,
                         {.data = &source->positions->x},
                         source->triangle_count,
                         source->triangles,
                         .cell_size = 0};
    if (!read_radius(cook, object, "cell_size", &def.cell_size) ||
        !read_radius(cook, object, "shell", &def.shell)) {
        return false;
    }
    def.cell_size /= scale;
    def.shell /= scale;
    for (uint32_t i = 0; i < source->vertex_count; i++) {
        source->positions[i] = vec3_scale(source->positions[i], 1 / scale);
    }
    shape->volume = bwi_volume_build(&def, arena, &cook->error);
    if (!shape->volume) {
        bwi_blame(cook, object);
    }
    return shape->volume != NULL;
}

bool bwi_read_collider(bwi_cook *cook, bw_value object, bwi_arena *arena,
                       bwi_outfit_collider *collider) {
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
    collider->shape.kind = shape.kind;
    bwi_surface source = {0};
    if (shape_has_volume(shape.kind) && !read_source(cook, object, collider, &source)) {
        return false;
    }
    float scale = joint_scale(cook, collider->joint);
    if (!(scale > 1e-12f)) {
        return bwi_refuse(cook, object, BW_ERROR_DEGENERATE, "its joint has a scale of 0");
    }
    if (source.positions && !make_volume(cook, object, &source, scale, arena, &shape)) {
        return false;
    }
    if (bwi_shape_check(&shape, &cook->error) != BW_OK) {
        bwi_blame(cook, object);
        return false;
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
        if (!bwi_read_collider(cook, value_at(cook, list, i), &cook->outfit->arena,
                               &colliders[i])) {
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

bwi_affine bwi_joint_to_rest(const bwi_cook *cook, uint32_t joint) {
    bwi_affine identity = affine_identity();
    return joint == BW_NONE ? affine_scale(&identity, cook->outfit->unit)
                            : cook->stance.joints[joint];
}

void bwi_collider_at_rest(const bwi_cook *cook, const bwi_outfit_collider *collider,
                          bwi_obstacle *obstacle) {
    bwi_affine map = bwi_joint_to_rest(cook, collider->joint);
    bwi_obstacle_place(obstacle, &collider->shape, &map);
}

float bwi_collider_distance(const bwi_cook *cook, const bwi_outfit_collider *collider,
                            bw_vec3 point) {
    bwi_obstacle obstacle;
    bw_vec3 normal;
    bwi_collider_at_rest(cook, collider, &obstacle);
    return bwi_obstacle_distance(&obstacle, point, &normal);
}
