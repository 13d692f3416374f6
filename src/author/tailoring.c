// The parameters that depend on a garment's size and on how it is worn.
#include "author/stages.h"

#include "author/values.h"

static bw_value section_of(bwi_cook *cook, const bwi_garment *garment, const char *key) {
    bw_value section = value_of(cook, garment->value, key);
    return section.id ? section : bw_setup_set_object(cook->setup, garment->value, key);
}

// Freedom starts slowly, so that cloth leaves its fixed edge in the modelled direction.
static void choose_freedom(bwi_cook *cook, const bwi_garment *garment, bw_value parameters,
                           bw_value maps) {
    static const float curve[][2] = {{0, 0}, {0.1f, 0.02f}, {0.5f, 0.4f}, {1, 1}};
    const char *name = bw_parameter_at(BW_PARAMETERS_CLOTH, BW_CLOTH_MAX_DISTANCE)->name;
    if (!cook_is_open(cook, parameters, name) || garment->length == 0) {
        return;
    }
    bwi_write_real(cook, parameters, name, min_float(garment->length, 100));
    if (cook_is_open(cook, maps, name)) {
        bw_value map = bw_setup_set_object(cook->setup, maps, name);
        bw_value points = bw_setup_set_list(cook->setup, map, "curve");
        for (size_t i = 0; i < sizeof curve / sizeof *curve; i++) {
            bw_value point = bw_setup_set_list(cook->setup, points, NULL);
            bwi_write_real(cook, point, NULL, curve[i][0]);
            bwi_write_real(cook, point, NULL, curve[i][1]);
        }
    }
}

bool bwi_choose_parameters(bwi_cook *cook, bwi_garment *garment) {
    if (!cook->automatic) {
        return true;
    }
    bw_value parameters = section_of(cook, garment, "parameters");
    bw_value maps = section_of(cook, garment, "maps");
    if (!bwi_expect(cook, parameters, BW_VALUE_OBJECT) ||
        !bwi_expect(cook, maps, BW_VALUE_OBJECT)) {
        return false;
    }
    choose_freedom(cook, garment, parameters, maps);
    return true;
}
