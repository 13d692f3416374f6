// Runs solvers through the skirt benchmark in turns, timing and scoring each with the same code.
// C++ includes this too.
#ifndef BILLOW_SCENES_SKIRT_RACE_H
#define BILLOW_SCENES_SKIRT_RACE_H

#include "scenes/skirt_shape.h"

enum { SKIRT_FRAMES = 600 };

typedef struct skirt_course {
    skirt_grid grid;
    uint32_t instances;
    uint32_t frames; // More than TIMINGS_WARM_UP_FRAMES.
} skirt_course;

// A solver starts with each instance at rest in the pose of frame 0.
typedef struct skirt_solver {
    void *self;
    // Timed: takes a pose for each instance, and returns when the positions can be read.
    bw_status (*step)(void *self, const skirt_pose *poses, bw_error *error);
    // Not timed: one instance's vertices, in the hip's space and the grid's order.
    void (*read)(void *self, uint32_t instance, const skirt_pose *pose, bw_vec3 *vertices);
    void (*destroy)(void *self);
} skirt_solver;

// docs/benchmarks.md defines each of these.
typedef struct skirt_quality {
    double stretch_mean, stretch_p99, inside, pierced, hem;
} skirt_quality;

typedef struct skirt_result {
    double ms; // The median of the scored frames.
    skirt_quality quality;
} skirt_result;

BW_LINKAGE bw_status skirt_race(const skirt_course *course, const skirt_solver *solvers,
                                skirt_result *results, uint32_t solver_count, bw_error *error);

// Whether the quality is that at which speeds are compared.
BW_LINKAGE bool skirt_quality_holds(skirt_grid grid, const skirt_quality *quality);

#endif
