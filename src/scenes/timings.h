// The times that a piece of work took, frame by frame.
#ifndef BILLOW_SCENES_TIMINGS_H
#define BILLOW_SCENES_TIMINGS_H

#include "base/arena.h"
#include "base/sort.h"

enum {
    TIMINGS_WARM_UP_FRAMES = 60, // Neither timed nor scored.
    // A turn is short enough that all solvers meet the same load on the machine, and long enough
    // that the median frame does not start with another solver's data in the caches.
    TIMINGS_FRAMES_A_TURN = 10,
};

typedef struct timings {
    bwi_keyed *nanoseconds, *spare;
    uint32_t count;
} timings;

// The arena remembers a failure.
timings timings_start(uint32_t capacity, bwi_arena *arena);
void timings_add(timings *times, double seconds);

// There must be at least one time.
double timings_median_ms(timings *times);

typedef bw_status timings_frame(void *context, uint32_t solver, uint32_t frame, bw_error *error);

// Runs every frame of every solver, in turns. A run that ends within the warm-up is refused.
bw_status timings_take_turns(uint32_t solver_count, uint32_t frames, timings_frame *run_frame,
                             void *context, bw_error *error);

#endif
