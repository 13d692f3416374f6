#include "author/values.h"

#include "base/suggest.h"

#include <string.h>

bool bwi_expect(bwi_cook *cook, bw_value value, bw_value_type type) {
    static const char *const names[] = {
        [BW_VALUE_NONE] = "nothing", [BW_VALUE_OBJECT] = "an object",
        [BW_VALUE_LIST] = "a list",  [BW_VALUE_NUMBER] = "a number",
        [BW_VALUE_TEXT] = "text",    [BW_VALUE_BOOLEAN] = "true or false"};
    bw_value_type found = bw_setup_type(cook->setup, value);
    if (value.id && found != type) {
        return bwi_refuse(cook, value, BW_ERROR_WRONG_TYPE, "expected %s, and found %s",
                          names[type], names[found]);
    }
    return true;
}

bool bwi_require(bwi_cook *cook, bw_value object, const char *key) {
    if (!value_of(cook, object, key).id) {
        return bwi_refuse(cook, object, BW_ERROR_MISSING, "the key \"%s\" is missing", key);
    }
    return true;
}

bool bwi_find_name(bwi_cook *cook, bw_value place, const char *name, const char *const *names,
                   const char *kind, uint32_t *index) {
    for (*index = 0; names[*index]; ++*index) {
        if (strcmp(names[*index], name) == 0) {
            return true;
        }
    }
    bwi_suggester suggester = bwi_suggest_start(name);
    for (; *names; names++) {
        bwi_suggest_offer(&suggester, *names);
    }
    bwi_suggest_fail(&suggester, kind, &cook->error);
    bwi_blame(cook, place);
    return false;
}

bool bwi_expect_keys(bwi_cook *cook, bw_value object, const char *const *keys) {
    bool ok = bwi_expect(cook, object, BW_VALUE_OBJECT);
    for (uint32_t i = 0; ok && i < value_count(cook, object); i++) {
        bw_value child = value_at(cook, object, i);
        uint32_t index;
        ok = bwi_find_name(cook, child, bw_setup_key(cook->setup, child), keys, "key", &index);
    }
    return ok;
}

bool bwi_read_choice(bwi_cook *cook, bw_value value, const char *const *names, uint32_t *index) {
    if (!value.id || !bwi_expect(cook, value, BW_VALUE_TEXT)) {
        return !value.id;
    }
    return bwi_find_name(cook, value, bw_setup_text(cook->setup, value), names,
                         bw_setup_key(cook->setup, value), index);
}

bool bwi_read_boolean(bwi_cook *cook, bw_value value, bool *truth) {
    if (value.id) {
        *truth = bw_setup_boolean(cook->setup, value);
    }
    return bwi_expect(cook, value, BW_VALUE_BOOLEAN);
}

bool bwi_read_text(bwi_cook *cook, bw_value value, const char **text) {
    if (value.id) {
        *text = bw_setup_text(cook->setup, value);
    }
    return bwi_expect(cook, value, BW_VALUE_TEXT);
}

static bool expect_finite(bwi_cook *cook, bw_value value) {
    if (!isfinite(bw_setup_number(cook->setup, value))) {
        return bwi_refuse(cook, value, BW_ERROR_NOT_FINITE, "the number is NaN or infinite");
    }
    return bwi_expect(cook, value, BW_VALUE_NUMBER);
}

bool bwi_read_real(bwi_cook *cook, bw_value value, float lowest, float highest, float *real) {
    if (!value.id || !expect_finite(cook, value)) {
        return !value.id;
    }
    // The limits are floats, so the number is rounded to one before they are compared.
    double number = bw_setup_number(cook->setup, value);
    if (fabs(number) > 1e38 || (float)number < lowest || (float)number > highest) {
        return bwi_refuse(cook, value, BW_ERROR_OUT_OF_RANGE, "%g is outside its range of %g to %g",
                          number, lowest, highest);
    }
    // Adding zero turns -0 into 0, as some writers of JSON do.
    *real = (float)number + 0.0f;
    return true;
}

bool bwi_read_whole(bwi_cook *cook, bw_value value, uint32_t highest, uint32_t *whole) {
    if (!value.id || !expect_finite(cook, value)) {
        return !value.id;
    }
    double number = bw_setup_number(cook->setup, value);
    if (number != floor(number)) {
        return bwi_refuse(cook, value, BW_ERROR_WRONG_TYPE, "%g is not a whole number", number);
    }
    if (number < 0 || number > highest) {
        return bwi_refuse(cook, value, BW_ERROR_OUT_OF_RANGE,
                          "%.10g is outside its range of 0 to %u", number, highest);
    }
    *whole = (uint32_t)number;
    return true;
}

bool bwi_read_joint(bwi_cook *cook, bw_value value, uint32_t *joint) {
    if (!value.id || !bwi_expect(cook, value, BW_VALUE_TEXT)) {
        return !value.id;
    }
    *joint = bwi_skeleton_require(bw_model_skeleton(cook->model), bw_setup_text(cook->setup, value),
                                  &cook->error);
    if (*joint == BW_NONE) {
        bwi_blame(cook, value);
    }
    return *joint != BW_NONE;
}

bool bwi_read_reals(bwi_cook *cook, bw_value list, uint32_t count, float *reals) {
    if (!list.id || !bwi_expect(cook, list, BW_VALUE_LIST)) {
        return !list.id;
    }
    if (value_count(cook, list) != count) {
        return bwi_refuse(cook, list, BW_ERROR_COUNT_MISMATCH, "expected %u numbers, and found %u",
                          count, value_count(cook, list));
    }
    bool ok = true;
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = bwi_read_real(cook, value_at(cook, list, i), -BWI_MAX_COORDINATE, BWI_MAX_COORDINATE,
                           &reals[i]);
    }
    return ok;
}

bool bwi_read_vec3(bwi_cook *cook, bw_value list, bw_vec3 *vector) {
    float reals[3];
    vec3_store(reals, *vector);
    bool ok = bwi_read_reals(cook, list, 3, reals);
    *vector = vec3_load(reals);
    return ok;
}

bool bwi_read_direction(bwi_cook *cook, bw_value list, bw_vec3 *direction) {
    bw_vec3 given = {0};
    if (!list.id || !bwi_read_vec3(cook, list, &given)) {
        return !list.id;
    }
    *direction = vec3_unit(given);
    return vec3_length(given) > 1e-9f ||
           bwi_refuse(cook, list, BW_ERROR_DEGENERATE, "the direction has no length");
}

bool bwi_open_object(bwi_cook *cook, bw_value parent, const char *key, bw_value *object) {
    *object = value_of(cook, parent, key);
    *object = object->id ? *object : bw_setup_set_object(cook->setup, parent, key);
    return bwi_expect(cook, *object, BW_VALUE_OBJECT);
}

void bwi_write_real(bwi_cook *cook, bw_value parent, const char *key, float real) {
    bw_setup_set_number(cook->setup, parent, key, floor(real * 1e4 + 0.5) / 1e4);
}

void bwi_write_vec3(bwi_cook *cook, bw_value parent, const char *key, bw_vec3 vector) {
    bw_value list = bw_setup_set_list(cook->setup, parent, key);
    bwi_write_real(cook, list, NULL, vector.x);
    bwi_write_real(cook, list, NULL, vector.y);
    bwi_write_real(cook, list, NULL, vector.z);
}

void bwi_write_curve(bwi_cook *cook, bw_value maps, const char *key, const float (*points)[2],
                     size_t count) {
    bw_value map = bw_setup_set_object(cook->setup, maps, key);
    bw_value curve = bw_setup_set_list(cook->setup, map, "curve");
    for (size_t i = 0; i < count; i++) {
        bw_value point = bw_setup_set_list(cook->setup, curve, NULL);
        bwi_write_real(cook, point, NULL, points[i][0]);
        bwi_write_real(cook, point, NULL, points[i][1]);
    }
}
