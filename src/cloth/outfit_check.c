// Everything that the solver takes on trust about an outfit is checked here, for cooked and loaded
// outfits alike. Each comparison is written so that NaN fails it.
#include "cloth/outfit.h"

#include "base/error.h"
#include "mesh/triangle.h"

#include <string.h>

// How far a sum of weights or a direction's length may be from 1.
static const float rounding = 1e-3f;

static bool is_within(bw_vec3 v, float limit) {
    return fabsf(v.x) <= limit && fabsf(v.y) <= limit && fabsf(v.z) <= limit;
}

static bool is_unit(bw_vec3 v) {
    return fabsf(vec3_length(v) - 1) <= rounding;
}

static bw_status check_positions(const bw_vec3 *positions, uint32_t count, const char *kind,
                                 bw_error *error) {
    for (uint32_t i = 0; i < count; i++) {
        if (!vec3_is_finite(positions[i])) {
            return bwi_fail(error, BW_ERROR_NOT_FINITE, "%s %u has a NaN or an infinity", kind, i);
        }
        if (!is_within(positions[i], BWI_MAX_COORDINATE)) {
            return bwi_fail(error, BW_ERROR_LIMIT, "%s %u is over %g m from the origin", kind, i,
                            BWI_MAX_COORDINATE);
        }
    }
    return BW_OK;
}

// What a point may follow: `count` sources of its own cloth, or the particles of another mesh.
typedef struct sources {
    uint32_t count;
    const uint32_t *cloths; // As in bwi_binding. With none, the rest is not read.
    const bw_outfit *outfit;
    const bwi_pattern *own;
} sources;

static uint32_t count_sources(const sources *allowed, uint32_t influence) {
    if (!allowed->cloths) {
        return allowed->count;
    }
    if (allowed->cloths[influence] >= allowed->outfit->cloth_count) {
        return 0;
    }
    const bwi_pattern *other = &allowed->outfit->patterns[allowed->cloths[influence]];
    if (other == allowed->own) {
        return allowed->count;
    }
    return pattern_has_joints(other) ? 0 : other->info.particle_count;
}

static bw_status check_influences(const bwi_influences *influences, uint32_t point_count,
                                  sources allowed, const char *kind, bw_error *error) {
    if (influences->count < 1 || influences->count > BW_MAX_INFLUENCES) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE, "each %s has %u influences, not 1 to %d",
                        kind, influences->count, BW_MAX_INFLUENCES);
    }
    for (uint32_t point = 0; point < point_count; point++) {
        float sum = 0;
        for (uint32_t i = point * influences->count; i < (point + 1) * influences->count; i++) {
            uint32_t source_count = count_sources(&allowed, i);
            if (influences->sources[i] >= source_count) {
                return bwi_fail(error, BW_ERROR_BAD_INDEX, "%s %u follows source %u, of %u", kind,
                                point, influences->sources[i], source_count);
            }
            sum += influences->weights[i] >= 0 ? influences->weights[i] : NAN;
        }
        if (!(fabsf(sum - 1) <= rounding)) {
            return bwi_fail(error, BW_ERROR_OUT_OF_RANGE,
                            "%s %u has weights that are negative, or do not sum to 1", kind, point);
        }
    }
    return BW_OK;
}

static bw_status check_triangles(const bw_cloth_info *info, bw_error *error) {
    for (uint32_t triangle = 0; triangle < info->triangle_count; triangle++) {
        const uint32_t *corners = info->triangles + 3 * (size_t)triangle;
        uint32_t highest = max_u32(corners[0], max_u32(corners[1], corners[2]));
        if (highest >= info->particle_count) {
            return bwi_fail(error, BW_ERROR_BAD_INDEX, "triangle %u has particle %u, of %u",
                            triangle, highest, info->particle_count);
        }
        if (!(triangle_area(info->rest_positions, corners) > BWI_MIN_AREA)) {
            return bwi_fail(error, BW_ERROR_DEGENERATE, "triangle %u has no area", triangle);
        }
    }
    return BW_OK;
}

static bw_status check_bones(const bwi_pattern *pattern, uint32_t joint_count, bw_error *error) {
    for (uint32_t i = 0; i < pattern->bone_count; i++) {
        const bwi_bone *bone = &pattern->bones[i];
        const bwi_affine *map = &bone->inverse_bind;
        if (bone->joint >= joint_count) {
            return bwi_fail(error, BW_ERROR_BAD_INDEX, "bone %u has joint %u, of %u", i,
                            bone->joint, joint_count);
        }
        if (!vec3_is_finite(map->x) || !vec3_is_finite(map->y) || !vec3_is_finite(map->z) ||
            !vec3_is_finite(map->origin)) {
            return bwi_fail(error, BW_ERROR_NOT_FINITE, "bone %u has a NaN or an infinity", i);
        }
    }
    return BW_OK;
}

static bw_status check_parameter(const bwi_pattern *pattern, uint32_t index, bw_error *error) {
    const bw_parameter *parameter = bw_parameter_at(BW_PARAMETERS_CLOTH, index);
    const float *map = pattern->maps[index];
    if (map && !parameter->per_vertex) {
        return bwi_fail(error, BW_ERROR_WRONG_TYPE, "%s cannot vary by vertex", parameter->name);
    }
    for (uint32_t i = 0; map && i < pattern->info.particle_count; i++) {
        if (!(map[i] >= 0 && map[i] <= BWI_MAX_MAP_FACTOR)) {
            return bwi_fail(error, BW_ERROR_OUT_OF_RANGE,
                            "the map of %s is %g at particle %u, outside 0 to %g", parameter->name,
                            map[i], i, BWI_MAX_MAP_FACTOR);
        }
    }
    return bwi_parameter_check(BW_PARAMETERS_CLOTH, index, pattern->parameters[index], error);
}

static bw_status check_directions(const bwi_binding *binding, bw_error *error) {
    for (uint32_t i = 0; i < binding->info.vertex_count; i++) {
        const float *tangent = binding->tangents ? binding->tangents + 4 * (size_t)i : NULL;
        if (!is_unit(binding->normals[i])) {
            return bwi_fail(error, BW_ERROR_OUT_OF_RANGE, "vertex %u's normal is not unit", i);
        }
        if (tangent && !(is_unit(vec3_load(tangent)) && fabsf(tangent[3]) == 1)) {
            return bwi_fail(error, BW_ERROR_OUT_OF_RANGE, "vertex %u's tangent is not unit", i);
        }
    }
    return BW_OK;
}

static bw_status check_binding(const bw_outfit *outfit, const bwi_pattern *pattern,
                               const bwi_binding *binding, bw_error *error) {
    uint32_t count = binding->info.vertex_count;
    bw_status status = check_positions(binding->positions, count, "vertex", error);
    if (status == BW_OK) {
        status = check_directions(binding, error);
    }
    if (status == BW_OK) {
        sources frames = {pattern->info.particle_count + pattern->bone_count, binding->cloths,
                          outfit, pattern};
        status = check_influences(&binding->influences, count, frames, "vertex", error);
    }
    if (status != BW_OK) {
        bwi_error_prefix(error, "mesh \"%.100s\"", binding->info.name);
    }
    return status;
}

static bw_status check_hanging(const bwi_pattern *pattern, uint32_t joint_count, bw_error *error) {
    if (pattern->anchor != BW_NONE && pattern->anchor >= joint_count) {
        return bwi_fail(error, BW_ERROR_BAD_INDEX, "its anchor is joint %u, of %u", pattern->anchor,
                        joint_count);
    }
    if (!is_unit(pattern->anchor_up) ||
        !(is_unit(pattern->gravity_direction) || is_within(pattern->gravity_direction, 0))) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE, "its up or its gravity is not a direction");
    }
    return BW_OK;
}

static bw_status check_carriers(const bwi_pattern *pattern, uint32_t joint_count, bw_error *error) {
    const bw_cloth_info *info = &pattern->info;
    if (pattern_has_joints(pattern)) {
        return info->mesh_count > 0
                   ? bwi_fail(error, BW_ERROR_CONFLICT, "it moves joints, and has a render mesh")
                   : check_positions(pattern->tips, info->particle_count, "tip", error);
    }
    bw_status status = check_bones(pattern, joint_count, error);
    sources bones = {.count = pattern->bone_count};
    return status == BW_OK
               ? check_influences(&pattern->skin, info->particle_count, bones, "particle", error)
               : status;
}

static bw_status check_plane(const bw_outfit *outfit, const bw_cloth_info *info,
                             const bwi_collider_plane *plane, bw_error *error) {
    if (plane->particle >= info->particle_count || info->fixed[plane->particle]) {
        return bwi_fail(error, BW_ERROR_BAD_INDEX,
                        "a plane is for particle %u, which is missing or fixed", plane->particle);
    }
    if (plane->collider >= outfit->collider_count) {
        return bwi_fail(error, BW_ERROR_BAD_INDEX, "a plane is on collider %u, of %u",
                        plane->collider, outfit->collider_count);
    }
    return is_unit(plane->normal) && vec3_is_finite(plane->point)
               ? BW_OK
               : bwi_fail(error, BW_ERROR_OUT_OF_RANGE, "a plane has no place or no direction");
}

static bw_status check_seat(const bw_outfit *outfit, const bwi_pattern *pattern, uint32_t particle,
                            bw_error *error) {
    const bwi_layer_seat *seat = &pattern->seats[particle];
    if (seat->cloth == BW_NONE) {
        return BW_OK;
    }
    if (seat->cloth >= outfit->cloth_count || pattern->info.fixed[particle] ||
        seat->triangle >= outfit->patterns[seat->cloth].info.triangle_count) {
        return bwi_fail(error, BW_ERROR_BAD_INDEX,
                        "particle %u cannot sit on triangle %u of cloth %u", particle,
                        seat->triangle, seat->cloth);
    }
    if (outfit->patterns[seat->cloth].layer >= pattern->layer) {
        return bwi_fail(error, BW_ERROR_CYCLE, "it sits on cloth %u, which is not a lower layer",
                        seat->cloth);
    }
    return is_within(vec3(seat->u, seat->v, (float)seat->on_back), 1)
               ? BW_OK
               : bwi_fail(error, BW_ERROR_OUT_OF_RANGE, "particle %u sits off its triangle",
                          particle);
}

static bw_status check_guards(const bw_outfit *outfit, const bwi_pattern *pattern,
                              bw_error *error) {
    const bw_cloth_info *info = &pattern->info;
    bw_status status = pattern->outwards ? check_positions(pattern->outwards, info->particle_count,
                                                           "normal", error)
                                         : BW_OK;
    for (uint32_t i = 0; status == BW_OK && i < pattern->plane_count; i++) {
        status = check_plane(outfit, info, &pattern->planes[i], error);
    }
    for (uint32_t i = 0; status == BW_OK && pattern->seats && i < info->particle_count; i++) {
        status = check_seat(outfit, pattern, i, error);
    }
    return status;
}

static bw_status check_pattern(const bw_outfit *outfit, const bwi_pattern *pattern,
                               bw_error *error) {
    const bw_cloth_info *info = &pattern->info;
    uint32_t joint_count = outfit->skeleton.view.joint_count;
    if (pattern_has_joints(pattern) ? info->particle_count == 0 : info->triangle_count == 0) {
        return bwi_fail(error, BW_ERROR_MISSING, "it has no triangles or joints to simulate");
    }
    bw_status status =
        check_positions(info->rest_positions, info->particle_count, "particle", error);
    if (status == BW_OK) {
        status = check_triangles(info, error);
    }
    if (status == BW_OK) {
        status = check_carriers(pattern, joint_count, error);
    }
    if (status == BW_OK) {
        status = check_hanging(pattern, joint_count, error);
    }
    for (uint32_t i = 0; status == BW_OK && i < BWI_CLOTH_PARAMETERS; i++) {
        status = check_parameter(pattern, i, error);
    }
    for (uint32_t i = 0; status == BW_OK && i < info->mesh_count; i++) {
        status = check_binding(outfit, pattern, &pattern->bindings[i], error);
    }
    return status == BW_OK ? check_guards(outfit, pattern, error) : status;
}

static bw_status check_cloth(const bw_outfit *outfit, uint32_t cloth, bw_error *error) {
    const char *name = outfit->patterns[cloth].info.name;
    for (uint32_t earlier = 0; earlier < cloth; earlier++) {
        if (strcmp(outfit->patterns[earlier].info.name, name) == 0) {
            return bwi_fail(error, BW_ERROR_DUPLICATE_NAME, "two cloths are named \"%.100s\"",
                            name);
        }
    }
    bw_status status = check_pattern(outfit, &outfit->patterns[cloth], error);
    if (status != BW_OK) {
        bwi_error_prefix(error, "cloth \"%.100s\"", name);
    }
    return status;
}

static bw_status check_collider(const bw_outfit *outfit, uint32_t index, bw_error *error) {
    const bwi_outfit_collider *collider = &outfit->colliders[index];
    uint32_t joint_count = outfit->skeleton.view.joint_count;
    if (collider->joint != BW_NONE && collider->joint >= joint_count) {
        return bwi_fail(error, BW_ERROR_BAD_INDEX, "collider %u is on joint %u, of %u", index,
                        collider->joint, joint_count);
    }
    bw_status status = bwi_shape_check(&collider->shape, error);
    if (status != BW_OK) {
        bwi_error_prefix(error, "collider %u", index);
    }
    return status;
}

bw_status bwi_outfit_check(const bw_outfit *outfit, bw_error *error) {
    if (!(outfit->unit >= BWI_MIN_UNIT && outfit->unit <= BWI_MAX_UNIT)) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE, "the unit is %g m, outside %g to %g",
                        outfit->unit, BWI_MIN_UNIT, BWI_MAX_UNIT);
    }
    if (!is_unit(outfit->up)) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE, "up is not a unit direction");
    }
    if (outfit->cloth_count == 0) {
        return bwi_fail(error, BW_ERROR_MISSING, "the outfit has no cloth");
    }
    bw_status status = BW_OK;
    for (uint32_t i = 0; status == BW_OK && i < outfit->cloth_count; i++) {
        status = check_cloth(outfit, i, error);
    }
    for (uint32_t i = 0; status == BW_OK && i < outfit->collider_count; i++) {
        status = check_collider(outfit, i, error);
    }
    return status == BW_OK ? bwi_outfit_check_chains(outfit, error) : status;
}
