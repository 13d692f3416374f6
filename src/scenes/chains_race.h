// Runs solvers through the chains benchmark in turns, scoring each with the same code.
#ifndef BILLOW_SCENES_CHAINS_RACE_H
#define BILLOW_SCENES_CHAINS_RACE_H

#include "scenes/chains_shape.h"

enum { CHAINS_INSTANCES = 100, CHAINS_FRAMES = 600 };

typedef struct chains_course {
    uint32_t instances;
    uint32_t frames; // More than TIMINGS_WARM_UP_FRAMES.
} chains_course;

// A solver starts with each instance at rest, and its root as at frame 0.
typedef struct chains_solver {
    void *self;
    // Takes each instance's root, and gives the rotations of its turning joints, chain by chain.
    // The solver times itself, as it may be another process.
    bw_status (*step)(void *self, const bw_transform *roots, bw_quat *rotations, double *seconds,
                      bw_error *error);
    void (*destroy)(void *self);
} chains_solver;

// docs/benchmarks.md defines each of these. The gaps are from the first solver's tips.
typedef struct chains_result {
    double ms, ns_per_joint;
    double swing, depth, gap_mean, gap_p99, gap_worst;
} chains_result;

bw_status chains_race(const chains_course *course, const chains_solver *solvers,
                      chains_result *results, uint32_t solver_count, bw_error *error);

// Whether the tips are near enough to the first solver's for speeds to be compared.
bool chains_quality_holds(const chains_result *result);

#endif
