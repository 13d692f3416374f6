// A garment's parameters, and the maps that vary them by vertex.
#include "author/stages.h"

#include "author/proxy.h"
#include "author/values.h"

typedef struct curve_point {
    float place;
    float factor;
} curve_point;

static bool read_factor(bwi_cook *cook, bw_value value, float *factor) {
    return bwi_read_real(cook, value, 0, BWI_MAX_MAP_FACTOR, factor);
}

static bool read_curve_point(bwi_cook *cook, bw_value pair, float earliest, curve_point *point) {
    float numbers[2];
    if (!bwi_read_reals(cook, pair, 2, numbers) ||
        !bwi_read_real(cook, value_at(cook, pair, 0), 0, 1, &point->place) ||
        !read_factor(cook, value_at(cook, pair, 1), &point->factor)) {
        return false;
    }
    return point->place >= earliest ||
           bwi_refuse(cook, pair, BW_ERROR_OUT_OF_RANGE,
                      "its place of %g comes before the last, %g", point->place, earliest);
}

static float curve_at(const curve_point *points, uint32_t count, float place) {
    uint32_t next = 0;
    for (uint32_t end = count; next < end;) {
        uint32_t middle = (next + end) / 2;
        if (points[middle].place < place) {
            next = middle + 1;
        } else {
            end = middle;
        }
    }
    if (next == 0 || next == count) {
        return points[next == 0 ? 0 : count - 1].factor;
    }
    const curve_point *last = &points[next - 1];
    float along = (place - last->place) / (points[next].place - last->place);
    return clamp_float(lerp_float(last->factor, points[next].factor, along), 0, BWI_MAX_MAP_FACTOR);
}

// Turns each place into its factor.
static bool read_curve(bwi_cook *cook, bw_value list, float *places, uint32_t place_count) {
    uint32_t count = value_count(cook, list);
    if (count == 0) {
        return bwi_refuse(cook, list, BW_ERROR_MISSING, "a curve needs at least one point");
    }
    curve_point *points = bwi_new(&cook->scratch, curve_point, count);
    bool ok = points != NULL;
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = read_curve_point(cook, value_at(cook, list, i), i ? points[i - 1].place : 0,
                              &points[i]);
    }
    for (uint32_t i = 0; ok && i < place_count; i++) {
        places[i] = curve_at(points, count, places[i]);
    }
    return ok;
}

static bool read_values(bwi_cook *cook, bw_value list, const char *counted, float *factors,
                        uint32_t count) {
    if (value_count(cook, list) != count) {
        return bwi_refuse(cook, list, BW_ERROR_COUNT_MISMATCH, "there are %u values for %u %s",
                          value_count(cook, list), count, counted);
    }
    bool ok = true;
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = read_factor(cook, value_at(cook, list, i), &factors[i]);
    }
    return ok;
}

static bool read_by_vertex(bwi_cook *cook, const bwi_garment *garment, bw_value list,
                           float *factors) {
    uint32_t count = garment->simulated.vertex_count;
    float *values = bwi_new(&cook->scratch, float, count);
    bool ok = values && read_values(cook, list, "vertices", values, count);
    for (uint32_t i = 0; ok && i < garment->pattern->info.particle_count; i++) {
        factors[i] = bwi_paint_at(garment, garment->point_of_particle[i], values);
    }
    bwi_arena_release(&cook->scratch, values);
    return ok;
}

static bool read_joint_factor(bwi_cook *cook, const bwi_garment *garment, bw_value value,
                              float *by_joint) {
    const char *name = bw_setup_key(cook->setup, value);
    uint32_t joint = bwi_skeleton_require(&cook->outfit->skeleton.view, name, &cook->error);
    if (joint == BW_NONE) {
        bwi_blame(cook, value);
        return false;
    }
    if (cook->garment_of_joint[joint] != garment) {
        return bwi_refuse(cook, value, BW_ERROR_CONFLICT,
                          "the garment does not move joint \"%.100s\"", name);
    }
    return read_factor(cook, value, &by_joint[joint]);
}

// A particle that swings takes the factor of the joint that it turns.
static bool read_by_joint(bwi_cook *cook, const bwi_garment *garment, bw_value object,
                          float *factors) {
    const bw_cloth_info *info = &garment->pattern->info;
    float *by_joint = bwi_new(&cook->scratch, float, cook->outfit->skeleton.view.joint_count);
    bool ok = by_joint != NULL;
    for (uint32_t i = 0; ok && i < info->particle_count; i++) {
        by_joint[info->joints[i]] = 1;
    }
    for (uint32_t i = 0; ok && i < value_count(cook, object); i++) {
        ok = read_joint_factor(cook, garment, value_at(cook, object, i), by_joint);
    }
    for (uint32_t i = 0; ok && i < info->particle_count; i++) {
        bool swings = info->parents[i] != BW_NONE && !garment->pattern->carried[i];
        factors[i] = by_joint[info->joints[swings ? info->parents[i] : i]];
    }
    bwi_arena_release(&cook->scratch, by_joint);
    return ok;
}

static bool check_map(bwi_cook *cook, const bwi_garment *garment, bw_value map) {
    bool has_joints = pattern_has_joints(garment->pattern);
    const char *const keys[] = {"curve", "values", has_joints ? "joints" : NULL, NULL};
    if (!bwi_expect_keys(cook, map, keys)) {
        return false;
    }
    if (value_count(cook, map) != 1) {
        return bwi_refuse(cook, map, value_count(cook, map) ? BW_ERROR_CONFLICT : BW_ERROR_MISSING,
                          "a map has either \"curve\" or \"values\"%s",
                          has_joints ? " or \"joints\"" : "");
    }
    return bwi_expect(cook, value_at(cook, map, 0),
                      value_of(cook, map, "joints").id ? BW_VALUE_OBJECT : BW_VALUE_LIST);
}

static bool read_map(bwi_cook *cook, bwi_garment *garment, bw_value map, uint32_t index) {
    if (!bw_parameter_at(BW_PARAMETERS_CLOTH, index)->per_vertex) {
        return bwi_refuse(cook, map, BW_ERROR_WRONG_TYPE, "this parameter cannot vary by vertex");
    }
    uint32_t count = garment->pattern->info.particle_count;
    bw_value contents = value_at(cook, map, 0);
    float *factors = bwi_new(&cook->outfit->arena, float, count);
    garment->pattern->maps[index] = factors;
    if (!factors || !check_map(cook, garment, map)) {
        return false;
    }
    if (value_of(cook, map, "curve").id) {
        for (uint32_t i = 0; i < count; i++) {
            factors[i] = place_of(garment, i);
        }
        return read_curve(cook, contents, factors, count);
    }
    if (value_of(cook, map, "joints").id) {
        return read_by_joint(cook, garment, contents, factors);
    }
    return pattern_has_joints(garment->pattern)
               ? read_values(cook, contents, "particles", factors, count)
               : read_by_vertex(cook, garment, contents, factors);
}

bool bwi_read_influence(bwi_cook *cook, const bwi_garment *garment, float *places_to_factors) {
    bw_value map = value_of(cook, garment->value, "influence");
    bw_value list = value_at(cook, map, 0);
    uint32_t count = garment->drawn.vertex_count;
    bool ok = check_map(cook, garment, map) &&
              (value_of(cook, map, "curve").id
                   ? read_curve(cook, list, places_to_factors, count)
                   : read_values(cook, list, "vertices", places_to_factors, count));
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = places_to_factors[i] <= 1 ||
             bwi_refuse(cook, list, BW_ERROR_OUT_OF_RANGE, "it is %g at vertex %u, outside 0 to 1",
                        places_to_factors[i], i);
    }
    return ok;
}

// A mesh spring's weight, unless a map gives it, rises from its edge as a smooth step.
static bool read_falloff(bwi_cook *cook, bwi_garment *garment) {
    bwi_pattern *pattern = garment->pattern;
    bw_value value = value_of(cook, garment->value, "falloff");
    if (pattern->maps[BW_CLOTH_WEIGHT]) {
        return !value.id ||
               bwi_refuse(cook, value, BW_ERROR_CONFLICT, "it cannot go with a map of \"weight\"");
    }
    float falloff = garment->length;
    float *weights = bwi_new(&cook->outfit->arena, float, pattern->info.particle_count);
    bool ok = weights && bwi_read_real(cook, value, 0, BWI_MAX_COORDINATE, &falloff);
    for (uint32_t i = 0; ok && i < pattern->info.particle_count; i++) {
        float along = min_float(garment->hang[i].distance / max_float(falloff, 1e-9f), 1);
        weights[i] = along * along * (3 - 2 * along);
    }
    pattern->maps[BW_CLOTH_WEIGHT] = weights;
    return ok;
}

static bool read_parameter(bwi_cook *cook, bw_value value, uint32_t index, float *result) {
    const bw_parameter *parameter = bw_parameter_at(BW_PARAMETERS_CLOTH, index);
    if (!bwi_read_real(cook, value, parameter->minimum, parameter->maximum, result)) {
        return false;
    }
    if (bwi_parameter_check(BW_PARAMETERS_CLOTH, index, *result, &cook->error) != BW_OK) {
        bwi_blame(cook, value);
        return false;
    }
    return true;
}

bool bwi_read_parameters(bwi_cook *cook, bwi_garment *garment) {
    const char *names[BWI_CLOTH_PARAMETERS + 1] = {0};
    for (uint32_t i = 0; i < BWI_CLOTH_PARAMETERS; i++) {
        names[i] = bw_parameter_at(BW_PARAMETERS_CLOTH, i)->name;
    }
    bw_value parameters = value_of(cook, garment->value, "parameters");
    bw_value maps = value_of(cook, garment->value, "maps");
    float *values = garment->pattern->parameters;
    bwi_parameter_defaults(BW_PARAMETERS_CLOTH, values);
    bool ok = bwi_expect_keys(cook, parameters, names) && bwi_expect_keys(cook, maps, names);
    for (uint32_t i = 0; ok && i < BWI_CLOTH_PARAMETERS; i++) {
        bw_value map = value_of(cook, maps, names[i]);
        ok = read_parameter(cook, value_of(cook, parameters, names[i]), i, &values[i]) &&
             (!map.id || read_map(cook, garment, map, i));
    }
    return ok &&
           (garment->pattern->info.kind != BW_KIND_MESH_SPRING || read_falloff(cook, garment));
}
