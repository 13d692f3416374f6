// Zones of wind with gusts. They add to each other, and to the steady wind of bw_world_set_wind.
#ifndef BILLOW_WIND_H
#define BILLOW_WIND_H

#include <billow/world.h>

typedef struct bw_wind {
    uint64_t id;
} bw_wind;

typedef enum bw_wind_zone {
    BW_ZONE_EVERYWHERE,
    BW_ZONE_SPHERE,
    BW_ZONE_BOX,
} bw_wind_zone;

// The zone is centred on its placement, and given in that space.
typedef struct bw_wind_def {
    uint32_t size;
    bw_wind_zone zone;
    float radius;      // sphere
    bw_vec3 half_size; // box
    bw_vec3 direction; // Of any length; +x by default.
    uint32_t seed;     // Winds with different seeds gust differently.
    bool radial;       // Blows away from the centre, and not along the direction.
} bw_wind_def;
BW_DEFINE_DEFAULT(bw_wind_def)

// A new wind stands at the origin.
BW_API bw_wind bw_wind_create(bw_world *world, const bw_wind_def *def, bw_error *error);
BW_API bw_status bw_wind_destroy(bw_world *world, bw_wind wind);
BW_API bw_status bw_wind_place(bw_world *world, bw_wind wind, const bw_placement *placement);
BW_API bw_status bw_wind_set(bw_world *world, bw_wind wind, bw_wind_parameter parameter,
                             float value);
BW_API float bw_wind_get(bw_world *world, bw_wind wind, bw_wind_parameter parameter);

// The velocity of all the wind at a point, at the last frame's end, for grass and smoke to match.
BW_API bw_status bw_world_read_wind(bw_world *world, bw_position position, bw_vec3 *velocity);

#endif
