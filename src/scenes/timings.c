#include "scenes/timings.h"

#include <math.h>

timings timings_start(uint32_t capacity, bwi_arena *arena) {
    return (timings){.nanoseconds = bwi_new(arena, bwi_keyed, capacity),
                     .spare = bwi_new(arena, bwi_keyed, capacity)};
}

void timings_add(timings *times, double seconds) {
    times->nanoseconds[times->count++].key = (uint64_t)fmax(seconds * 1e9, 0);
}

double timings_median_ms(timings *times) {
    bwi_sort(times->nanoseconds, times->spare, times->count);
    uint32_t middle = times->count / 2;
    return (double)times->nanoseconds[middle].key * 1e-6;
}
