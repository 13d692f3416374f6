#include "space/shape.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/sized.h"

void bw_collider_def_init(bw_collider_def *def, uint32_t size) {
    const bw_collider_def defaults = {.shape = BW_SHAPE_SPHERE,
                                      .groups = 1,
                                      .radius = 0.1f,
                                      .end_radius = 0.1f,
                                      .half_size = {0.1f, 0.1f, 0.1f},
                                      .rotation = {0, 0, 0, 1},
                                      .normal = {0, 1, 0}};
    bwi_sized_init(def, size, &defaults, sizeof defaults);
}

bwi_shape bwi_shape_from_def(const bw_collider_def *def) {
    return (bwi_shape){def->shape,
                       def->groups,
                       def->center,
                       def->radius,
                       def->end,
                       def->end_radius,
                       def->half_size,
                       def->rotation,
                       def->normal,
                       def->inside,
                       shape_has_volume(def->shape) ? def->volume : NULL};
}

static bw_status check_volume(const bwi_shape *shape, bw_error *error) {
    if (!shape->volume) {
        return bwi_fail(error, BW_ERROR_MISSING, "a hull or a field needs a volume");
    }
    if (shape->volume->kind != shape->kind) {
        return bwi_fail(error, BW_ERROR_CONFLICT, "the shape is a %s, and its volume is not",
                        shape->kind == BW_SHAPE_HULL ? "hull" : "field");
    }
    return BW_OK;
}

bw_status bwi_shape_check(const bwi_shape *shape, bw_error *error) {
    if ((uint32_t)shape->kind > BW_SHAPE_FIELD) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE, "there is no shape %u",
                        (uint32_t)shape->kind);
    }
    if (shape->groups > BW_ALL_GROUPS) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE, "groups is %u, and has only 16 bits",
                        shape->groups);
    }
    if (!vec3_is_finite(shape->center) || !isfinite(shape->radius) || !vec3_is_finite(shape->end) ||
        !isfinite(shape->end_radius) || !vec3_is_finite(shape->half_size) ||
        !quat_is_finite(shape->rotation) || !vec3_is_finite(shape->normal)) {
        return bwi_fail(error, BW_ERROR_NOT_FINITE, "the shape has a NaN or an infinity");
    }
    if (shape->radius < 0 || shape->end_radius < 0) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE, "a radius is negative");
    }
    if (shape->half_size.x < 0 || shape->half_size.y < 0 || shape->half_size.z < 0) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE, "half_size is negative");
    }
    if (shape->kind == BW_SHAPE_PLANE && vec3_length(shape->normal) < 1e-9f) {
        return bwi_fail(error, BW_ERROR_DEGENERATE, "the plane's normal has no length");
    }
    return shape_has_volume(shape->kind) ? check_volume(shape, error) : BW_OK;
}

uint64_t bwi_shape_hash(const bwi_shape *shape) {
    return bwi_hash(shape->volume ? shape->volume->hash : 0, shape,
                    offsetof(bwi_shape, inside) + sizeof shape->inside);
}
