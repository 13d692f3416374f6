// Liquids for tests. Any failure fails the test.
#ifndef BILLOW_TESTS_TANKS_H
#define BILLOW_TESTS_TANKS_H

#include "liquid/plane.h"
#include "scenes/tank.h"
#include "support/worlds.h"

#define SPACING 0.02f
#define GRAVITY 9.81f
#define PARTICLE_MASS (1000 * SPACING * SPACING)

// Moves it to a device under BILLOW_TEST_BACKEND=vulkan. The two below do so themselves.
void tank_choose_backend(const tank *it);

// With default settings, but for sleep, which is off.
tank tank_of(uint32_t capacity);
tank weightless_tank_of(uint32_t capacity);

// Checks that nothing has failed, and closes it.
void tank_finish(tank *it);

// Of the last read.
typedef struct survey {
    uint32_t count;
    bw_vec2 center, velocity;
    bwi_box2 bounds;
    float mean_speed, top_speed;
} survey;

// BW_MATERIAL_COUNT stands for all. Every number must be finite.
survey tank_survey(const tank *it, bw_material material);

bw_particle tank_drop(tank *it, const bw_particle_def *def, bw_vec2 position);
bw_particle_state tank_particle(tank *it, bw_particle particle);
bw_liquid_group_state tank_group(tank *it, bw_liquid_group group);
bw_liquid_emitter tank_pour(tank *it, bw_material material, bw_vec2 position, bw_vec2 velocity,
                            float width);

// A box that a minimal physics engine moves, under gravity and above a floor at 0.
typedef struct crate {
    bw_liquid_collider collider;
    bw_liquid_body body;
    bw_vec2 half_size;
    bw_liquid_impulse impulse; // The last.
} crate;

crate crate_create(tank *it, bw_vec2 position, bw_vec2 half_size, float density, uint32_t groups);
void crates_step(tank *it, crate *crates, uint32_t count, float seconds);

#endif
