// One zone of wind, and its gusts.
#ifndef BILLOW_SPACE_WIND_H
#define BILLOW_SPACE_WIND_H

#include "base/maths.h"
#include "base/parameters.h"

#include <billow/wind.h>

// The fields mean what they do in bw_wind_def.
typedef struct bwi_zone {
    bw_wind_zone kind;
    float radius;
    bw_vec3 half_size;
    bw_vec3 direction; // Unit.
    uint32_t seed;
    uint32_t radial; // 0 or 1
} bwi_zone;

typedef struct bwi_wind {
    bwi_zone zone;
    bw_placement placement;
    // The gusts that have passed. Counting them, and not time, lets their frequency change
    // smoothly.
    double phase;
    float parameters[BWI_WIND_PARAMETERS];
} bwi_wind;

bw_status bwi_wind_init(bwi_wind *wind, const bw_wind_def *def, bw_error *error);
void bwi_wind_advance(bwi_wind *wind, double seconds);

// The air's velocity at a point in the world, `seconds` from now.
bw_vec3 bwi_wind_velocity(const bwi_wind *wind, bw_position point, double seconds);

#endif
