// A garment's parameters, and the maps that vary them by vertex.
#include "author/stages.h"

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

static bool read_curve(bwi_cook *cook, const bwi_garment *garment, bw_value list, float *factors) {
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
    for (uint32_t i = 0; ok && i < garment->pattern->info.particle_count; i++) {
        float place = min_float(garment->hang[i].distance / max_float(garment->length, 1e-9f), 1);
        factors[i] = curve_at(points, count, place);
    }
    return ok;
}

static bool read_values(bwi_cook *cook, const bwi_garment *garment, bw_value list, float *factors) {
    uint32_t count = garment->simulated.vertex_count;
    if (value_count(cook, list) != count) {
        return bwi_refuse(cook, list, BW_ERROR_COUNT_MISMATCH,
                          "there are %u values for %u vertices", value_count(cook, list), count);
    }
    // Backwards, so that a particle is left with the value of its first vertex.
    for (uint32_t vertex = count; vertex-- > 0;) {
        uint32_t particle = garment->particle_of_point[garment->point_of_vertex[vertex]];
        float unused;
        float *factor = particle == BW_NONE ? &unused : &factors[particle];
        if (!read_factor(cook, value_at(cook, list, vertex), factor)) {
            return false;
        }
    }
    return true;
}

static bool read_map(bwi_cook *cook, bwi_garment *garment, bw_value map, uint32_t index) {
    static const char *const keys[] = {"curve", "values", NULL};
    if (!bw_parameter_at(BW_PARAMETERS_CLOTH, index)->per_vertex) {
        return bwi_refuse(cook, map, BW_ERROR_WRONG_TYPE, "this parameter cannot vary by vertex");
    }
    if (!bwi_expect_keys(cook, map, keys)) {
        return false;
    }
    if (value_count(cook, map) != 1) {
        return bwi_refuse(cook, map, value_count(cook, map) ? BW_ERROR_CONFLICT : BW_ERROR_MISSING,
                          "a map has either \"curve\" or \"values\"");
    }
    bw_value list = value_at(cook, map, 0);
    float *factors = bwi_new(&cook->outfit->arena, float, garment->pattern->info.particle_count);
    garment->pattern->maps[index] = factors;
    return factors && bwi_expect(cook, list, BW_VALUE_LIST) &&
           (value_of(cook, map, "curve").id ? read_curve(cook, garment, list, factors)
                                            : read_values(cook, garment, list, factors));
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
    return ok;
}
