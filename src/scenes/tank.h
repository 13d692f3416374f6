// A world with one liquid in it, and short ways to fill it, for benchmarks and tests.
#ifndef BILLOW_SCENES_TANK_H
#define BILLOW_SCENES_TANK_H

#include "base/arena.h"

#include <billow/liquid.h>

// It keeps its first failure, so a run of calls needs one check.
typedef struct tank {
    bw_world *world;
    bw_liquid liquid;
    bw_error error;
    bwi_arena arena;
    uint32_t capacity;

    // As of the last read.
    uint32_t count;
    bw_vec2 *positions;
    bw_vec2 *velocities;
    uint8_t *materials;
} tank;

// Close it whether or not it failed.
tank tank_open(const bw_world_def *world, const bw_liquid_def *liquid);
void tank_close(tank *it);

// Copies out the first failure, the world's included.
bw_status tank_status(tank *it, bw_error *error);

bw_liquid_collider tank_add_collider(tank *it, bw_shape2 shape, float friction);

// A closed box of segments with no thickness.
bw_liquid_collider tank_add_walls(tank *it, bw_vec2 lowest, bw_vec2 highest, float friction);

bw_liquid_group tank_fill(tank *it, bw_material material, bw_shape2 shape);
bw_liquid_group tank_fill_box(tank *it, bw_material material, bw_vec2 lowest, bw_vec2 highest);

// Reads the particles into the tank's arrays.
void tank_read(tank *it);

// Steps at 60 frames a second, and then reads.
void tank_run(tank *it, uint32_t frames);

bw_liquid_stats tank_stats(tank *it);

#endif
