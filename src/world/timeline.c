#include "world/timeline.h"

#include <math.h>

// A frame that ends within this share of a step from one is taken to end on it. A float cannot hold
// 1/60 exactly, and without this the error would pile up into a frame with no step.
static const double snap = 1e-4;

// The display always shows a moment between the last two steps, so it runs behind by the largest
// remainder of late. That is nothing when frames line up with steps, and nearly a step when they do
// not. The delay drains at this share of real time, which is too slow to see.
static const double delay_drain = 2e-3;

bwi_frame bwi_timeline_advance(bwi_timeline *timeline, double seconds, double step_seconds,
                               uint32_t max_steps) {
    // The step may have been made shorter since the last frame.
    double waited = fmin(timeline->remainder, step_seconds * (1 - 2 * snap));
    double due = floor((waited + seconds) / step_seconds + snap);
    double remainder = waited + seconds - due * step_seconds;
    remainder = due > 0 && remainder < snap * step_seconds ? 0 : remainder;
    double delay = fmin(fmax(timeline->delay - delay_drain * seconds, remainder), step_seconds);
    *timeline = (bwi_timeline){remainder, delay};

    double taken = fmin(due, max_steps);
    return (bwi_frame){.seconds = seconds,
                       .step_seconds = step_seconds,
                       .step_count = (uint32_t)taken,
                       .dropped_steps = (uint32_t)fmin(due - taken, UINT32_MAX),
                       .start = -waited,
                       .span = taken > 0 ? step_seconds * due / taken : step_seconds,
                       .on_step = delay == 0,
                       .lag = (float)((delay - remainder) / step_seconds)};
}

double bwi_frame_fraction(const bwi_frame *frame, uint32_t step) {
    double end = frame->start + (step + 1) * frame->span;
    return end > frame->seconds - snap * frame->step_seconds ? 1 : end / frame->seconds;
}
