// A garment's parameters, and the maps that vary them by vertex.
#include "author/stages.h"

#include "author/paint.h"
#include "author/proxy.h"
#include "author/values.h"

#include <string.h>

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

// From "values", "color" or "texture".
static bool read_by_vertex(bwi_cook *cook, const bwi_garment *garment, bw_value map,
                           float *values) {
    uint32_t count = garment->drawn.vertex_count;
    float *paint = NULL;
    if (!bwi_read_paint(cook, garment, map, &paint)) {
        return false;
    }
    if (!paint) {
        return read_values(cook, value_of(cook, map, "values"), "vertices", values, count);
    }
    memcpy(values, paint, count * sizeof *values);
    bwi_arena_release(&cook->scratch, paint);
    return true;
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

// Where a map's factors come from: its one key other than "range".
static bw_value source_of(const bwi_cook *cook, bw_value map) {
    return value_at(cook, map, value_at(cook, map, 0).id == value_of(cook, map, "range").id);
}

static bool is_painted(const bwi_cook *cook, bw_value map) {
    return value_of(cook, map, "color").id || value_of(cook, map, "texture").id;
}

static bool check_map(bwi_cook *cook, const bwi_garment *garment, bw_value map, bool takes_rules) {
    static const char *const bone_keys[] = {"rules", "curve", "values", "joints", "range", NULL};
    static const char *const mesh_keys[] = {"rules",   "curve", "values", "color",
                                            "texture", "range", NULL};
    bool has_joints = pattern_has_joints(garment->pattern);
    if (!bwi_expect_keys(cook, map, (has_joints ? bone_keys : mesh_keys) + !takes_rules)) {
        return false;
    }
    uint32_t count = value_count(cook, map) - (value_of(cook, map, "range").id != 0);
    if (count != 1) {
        return bwi_refuse(cook, map, count ? BW_ERROR_CONFLICT : BW_ERROR_MISSING,
                          "a map has either \"curve\" or \"values\" or %s%s",
                          has_joints ? "\"joints\"" : "\"color\" or \"texture\"",
                          takes_rules ? " or \"rules\"" : "");
    }
    return is_painted(cook, map) ||
           bwi_expect(cook, source_of(cook, map),
                      value_of(cook, map, "joints").id ? BW_VALUE_OBJECT : BW_VALUE_LIST);
}

static bool apply_range(bwi_cook *cook, bw_value map, float *factors, uint32_t count) {
    bw_value range = value_of(cook, map, "range");
    float ends[2];
    if (!range.id) {
        return true;
    }
    bool ok = bwi_read_reals(cook, range, 2, ends) &&
              read_factor(cook, value_at(cook, range, 0), &ends[0]) &&
              read_factor(cook, value_at(cook, range, 1), &ends[1]);
    for (uint32_t i = 0; ok && i < count; i++) {
        factors[i] = clamp_float(lerp_float(ends[0], ends[1], factors[i]), 0, BWI_MAX_MAP_FACTOR);
    }
    return ok;
}

bool bwi_read_painted_map(bwi_cook *cook, const bwi_garment *garment, bw_value map,
                          float *factors) {
    return read_by_vertex(cook, garment, map, factors) &&
           apply_range(cook, map, factors, garment->drawn.vertex_count);
}

static bool read_by_rule(bwi_cook *cook, const bwi_garment *garment, bw_value rules,
                         float *factors) {
    uint32_t count = garment->pattern->info.particle_count;
    bool *masked = bwi_new(&cook->scratch, bool, count);
    bool ok = masked && bwi_read_mask(cook, garment, rules, masked);
    for (uint32_t i = 0; ok && i < count; i++) {
        factors[i] = masked[i];
    }
    return ok;
}

static bool read_factors(bwi_cook *cook, bwi_garment *garment, bw_value map, float *factors) {
    uint32_t count = garment->pattern->info.particle_count;
    bw_value contents = source_of(cook, map);
    if (value_of(cook, map, "curve").id) {
        for (uint32_t i = 0; i < count; i++) {
            factors[i] = place_of(garment, i);
        }
        return read_curve(cook, contents, factors, count);
    }
    if (value_of(cook, map, "joints").id) {
        return read_by_joint(cook, garment, contents, factors);
    }
    if (value_of(cook, map, "rules").id) {
        return read_by_rule(cook, garment, contents, factors);
    }
    if (pattern_has_joints(garment->pattern)) {
        return read_values(cook, contents, "particles", factors, count);
    }
    float *values = bwi_new(&cook->scratch, float, garment->drawn.vertex_count);
    bool ok = values && read_by_vertex(cook, garment, map, values);
    for (uint32_t i = 0; ok && i < count; i++) {
        factors[i] = bwi_paint_at(garment, garment->point_of_particle[i], values);
    }
    bwi_arena_release(&cook->scratch, values);
    return ok;
}

static bool read_map(bwi_cook *cook, bwi_garment *garment, bw_value map, uint32_t index) {
    if (!bw_parameter_at(BW_PARAMETERS_CLOTH, index)->per_vertex) {
        return bwi_refuse(cook, map, BW_ERROR_WRONG_TYPE, "this parameter cannot vary by vertex");
    }
    uint32_t count = garment->pattern->info.particle_count;
    float *factors = bwi_new(&cook->outfit->arena, float, count);
    garment->pattern->maps[index] = factors;
    return factors && check_map(cook, garment, map, true) &&
           read_factors(cook, garment, map, factors) && apply_range(cook, map, factors, count);
}

bool bwi_read_influence(bwi_cook *cook, const bwi_garment *garment, float *places_to_factors) {
    bw_value map = value_of(cook, garment->value, "influence");
    bw_value list = source_of(cook, map);
    uint32_t count = garment->drawn.vertex_count;
    bool ok =
        check_map(cook, garment, map, false) &&
        (value_of(cook, map, "curve").id ? read_curve(cook, list, places_to_factors, count)
                                         : read_by_vertex(cook, garment, map, places_to_factors)) &&
        apply_range(cook, map, places_to_factors, count);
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
    if (parameter->type == BW_PARAMETER_BOOLEAN &&
        bw_setup_type(cook->setup, value) != BW_VALUE_NUMBER) {
        bool truth = *result != 0;
        bool ok = bwi_read_boolean(cook, value, &truth);
        *result = truth;
        return ok;
    }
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
