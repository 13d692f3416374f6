#include "space/field.h"

#include "base/error.h"

bw_status bwi_field_check_grid(const bwi_field *field, bw_error *error) {
    const uint32_t *sizes = field->sizes;
    if (min_u32(sizes[0], min_u32(sizes[1], sizes[2])) < 2 || !(field->cell > 1e-12f)) {
        return bwi_fail(error, BW_ERROR_DEGENERATE, "the field's grid has no size");
    }
    if ((double)sizes[0] * sizes[1] * sizes[2] > BWI_MAX_FIELD_NODES) {
        return bwi_fail(error, BW_ERROR_LIMIT,
                        "cells of %g make a field of over %d nodes: raise cell_size", field->cell,
                        BWI_MAX_FIELD_NODES);
    }
    if (!isfinite(bounds_diagonal(field_bounds(field))) || !vec3_is_finite(field->origin)) {
        return bwi_fail(error, BW_ERROR_NOT_FINITE, "the field's grid has a NaN or an infinity");
    }
    return BW_OK;
}

// The surface is within the grid, so from beyond it the distance is at least the hypotenuse of the
// way to the grid and the way on from there. distance_lanes.h does the same for eight points.
float bwi_field_distance(const bwi_field *field, bw_vec3 point, bw_vec3 *normal) {
    bw_vec3 place = vec3_scale(vec3_sub(point, field->origin), 1 / field->cell);
    bw_vec3 within = vec3_min(vec3_max(place, vec3(0, 0, 0)), field_extent(field));
    size_t x = min_u32((uint32_t)within.x, field->sizes[0] - 2);
    size_t y = min_u32((uint32_t)within.y, field->sizes[1] - 2);
    size_t z = min_u32((uint32_t)within.z, field->sizes[2] - 2);
    bw_vec3 t = vec3_sub(within, vec3((float)x, (float)y, (float)z));
    float values[4];
    float slopes[4];
    for (size_t i = 0; i < 4; i++) {
        const float *pair =
            field->distances + x + field->sizes[0] * (y + i % 2 + field->sizes[1] * (z + i / 2));
        slopes[i] = pair[1] - pair[0];
        values[i] = pair[0] + slopes[i] * t.x;
    }
    float near = lerp_float(values[0], values[1], t.y);
    float far = lerp_float(values[2], values[3], t.y);
    float distance = lerp_float(near, far, t.z);
    bw_vec3 slope = {lerp_float(lerp_float(slopes[0], slopes[1], t.y),
                                lerp_float(slopes[2], slopes[3], t.y), t.z),
                     lerp_float(values[1] - values[0], values[3] - values[2], t.z), far - near};
    bw_vec3 beyond = vec3_scale(vec3_sub(place, within), field->cell);
    float clear = max_float(distance, 0);
    *normal = vec3_unit_or(
        vec3_add_scaled(beyond, vec3_unit(slope), max_float(clear, 1e-3f * field->cell)),
        vec3(0, 1, 0));
    return sqrtf(vec3_dot(beyond, beyond) + clear * clear) + min_float(distance, 0);
}
