// Checking values against the parameter tables.
#ifndef BILLOW_BASE_PARAMETERS_H
#define BILLOW_BASE_PARAMETERS_H

#include <billow/parameters.h>
#include <billow/status.h>

enum {
    BWI_WORLD_PARAMETERS = BW_WORLD_PREDICTION + 1,
    BWI_CHARACTER_PARAMETERS = BW_CHARACTER_MIN_SUBSTEP_SHARE + 1,
    BWI_CLOTH_PARAMETERS = BW_CLOTH_SKIN_STRETCH + 1,
    BWI_WIND_PARAMETERS = BW_WIND_FALLOFF + 1,
    BWI_LIQUID_PARAMETERS = BW_LIQUID_DRAW_CELL + 1,
    BWI_MATERIAL_PARAMETERS = BW_MATERIAL_COLLIDER_MASK + 1,
    BWI_FLOCK_PARAMETERS = BW_FLOCK_MAX_STRIDE + 1,
    BWI_SPECIES_PARAMETERS = BW_SPECIES_COLOR + 1,
    BWI_TRIAL_PARAMETERS = BW_TRIAL_MAX_JITTER + 1,
};

void bwi_parameter_defaults(bw_parameter_table table, float *values);
bw_status bwi_parameter_check(bw_parameter_table table, uint32_t index, float value,
                              bw_error *error);

#endif
