#include "scenes/timings.h"

#include "base/error.h"
#include "base/maths.h"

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

bw_status timings_take_turns(uint32_t solver_count, uint32_t frames, timings_frame *run_frame,
                             void *context, bw_error *error) {
    if (frames <= TIMINGS_WARM_UP_FRAMES) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE,
                        "%u frames are too few: the run is scored after its first %d", frames,
                        TIMINGS_WARM_UP_FRAMES);
    }
    bw_status status = BW_OK;
    for (uint32_t first = 0; first < frames; first += TIMINGS_FRAMES_A_TURN) {
        uint32_t end = min_u32(first + TIMINGS_FRAMES_A_TURN, frames);
        for (uint32_t solver = 0; solver < solver_count; solver++) {
            for (uint32_t frame = first; status == BW_OK && frame < end; frame++) {
                status = run_frame(context, solver, frame, error);
            }
        }
    }
    return status;
}
