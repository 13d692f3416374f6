// Short ways to make and read flocks. Any failure fails the test.
#ifndef BILLOW_TESTS_FLOCKS_H
#define BILLOW_TESTS_FLOCKS_H

#include "support/worlds.h"

#define AVIARY_STEP (1.0f / 60)

// A world with one flock, and its boids' motion by row as of the last aviary_read.
typedef struct aviary {
    bw_world *world;
    bw_flock flock;
    uint32_t capacity;
    uint32_t count;
    bw_vec3 *positions;
    bw_vec3 *velocities;
} aviary;

// A null world is the default.
aviary aviary_create(const bw_world_def *world, const bw_flock_def *flock);
aviary aviary_for(uint32_t capacity);
void aviary_destroy(aviary *birds);

void aviary_set(const aviary *birds, uint32_t species, bw_species_parameter parameter, float value);

// Turns off all of a species' steering and its limits, so that a test can turn on one thing.
void aviary_quieten(const aviary *birds, uint32_t species);

bw_boid aviary_add(const aviary *birds, uint32_t species, bw_vec3 position, bw_vec3 velocity);

// Adds boids within a cube about the origin, which fly in random directions.
void aviary_scatter(const aviary *birds, uint64_t *seed, uint32_t species, uint32_t count,
                    float half_size, float speed);

void aviary_add_box(const aviary *birds, bw_vec3 center, bw_vec3 half_size);
void aviary_set_goal(const aviary *birds, bw_vec3 position, float strength, float radius);

void aviary_read(aviary *birds);

// Takes steps, and then reads.
void aviary_run(aviary *birds, uint32_t steps);
bw_flock_stats aviary_stats(const aviary *birds);

// Ordered pairs of the boids last read that are nearer than a radius, by testing them all.
uint64_t aviary_count_pairs(const aviary *birds, float radius);

bw_vec3 random_in_cube(uint64_t *seed, float half_size);

#endif
