// The times that a piece of work took, frame by frame.
#ifndef BILLOW_SCENES_TIMINGS_H
#define BILLOW_SCENES_TIMINGS_H

#include "base/arena.h"
#include "base/sort.h"

typedef struct timings {
    bwi_keyed *nanoseconds, *spare;
    uint32_t count;
} timings;

// The arena remembers a failure.
timings timings_start(uint32_t capacity, bwi_arena *arena);
void timings_add(timings *times, double seconds);

// There must be at least one time.
double timings_median_ms(timings *times);

#endif
