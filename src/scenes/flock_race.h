// The flock benchmark: runs solvers in turns from one start, and billow as one of them.
#ifndef BILLOW_SCENES_FLOCK_RACE_H
#define BILLOW_SCENES_FLOCK_RACE_H

#include "scenes/troupe.h"

#include <billow/flock.h>

enum { FLOCK_SIZE = 20000, FLOCK_FRAMES = 120, FLOCK_FRAME_RATE = 60, FLOCK_MOST_SOLVERS = 4 };

#define FLOCK_RADIUS 5.0f
#define FLOCK_SEPARATION_RADIUS 1.0f
#define FLOCK_SEPARATION 2.0f // Alignment and cohesion are 1.
#define FLOCK_START_SPEED 5.0f
#define FLOCK_MAX_SPEED 10.0f
#define FLOCK_MAX_ACCELERATION 3.0f

// Of the cube, which has a corner at the origin.
float flock_side(uint32_t size);
void flock_start(uint32_t size, uint32_t boid, bw_vec3 *position, bw_vec3 *velocity);

typedef struct flock_solver {
    void *self;
    uint32_t size;
    uint64_t (*step)(void *self); // Returns the neighbours that it found, summed over the boids.
    void (*read)(void *self, bw_vec3 *positions); // In any order.
    void (*destroy)(void *self);
} flock_solver;

typedef struct flock_result {
    double ms;
    double neighbours; // The mean for a boid, over all frames.
    // Whether the last frame found as many as testing every pair does. It is not checked, and is
    // false, for more than FLOCK_MOST_CHECKED boids.
    bool exact;
} flock_result;

enum { FLOCK_MOST_CHECKED = 50000 };

bw_status flock_race(const flock_solver *solvers, flock_result *results, uint32_t solver_count,
                     uint32_t frames, bw_error *error);

typedef struct flock_bench {
    bw_world *world;
    bw_flock flock;
    uint32_t size;
    uint32_t frames;
    double stage_ms[TROUPE_MAX_STAGES]; // Summed over the frames.
} flock_bench;

// On failure there is nothing to destroy.
bw_status flock_bench_create(flock_bench *bench, const troupe_settings *settings, bw_error *error);
flock_solver flock_bench_solver(flock_bench *bench);

// Its bytes for a particle are the whole world's, for a boid.
bw_status flock_bench_report(const flock_bench *bench, troupe_report *report, bw_error *error);

// The median time to write every boid's position, rotation, phase and colour.
bw_status flock_bench_time_instances(const flock_bench *bench, double *ms, bw_error *error);

#endif
