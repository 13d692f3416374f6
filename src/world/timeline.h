// The clock: cuts frames of any length into fixed steps, and says which moment a frame shows.
#ifndef BILLOW_WORLD_TIMELINE_H
#define BILLOW_WORLD_TIMELINE_H

#include <billow/base.h>

typedef struct bwi_timeline {
    double remainder; // Time since the last step ended, which is less than a step.
    double delay;     // How far the display runs behind: at least the remainder, at most a step.
} bwi_timeline;

typedef struct bwi_frame {
    double seconds;
    double step_seconds;
    uint32_t step_count;
    uint32_t dropped_steps;
    double start; // When the first step starts, from the frame's start; never after it.
    double span;  // The real time that a step stands for: more than its own if some are dropped.
    bool on_step; // The frame ends just as a step does, and shows that.
    float lag;    // The moment shown, as a fraction of a step before the last one's end.
} bwi_frame;

bwi_frame bwi_timeline_advance(bwi_timeline *timeline, double seconds, double step_seconds,
                               uint32_t max_steps);

// Where a step ends, as a fraction of the frame.
double bwi_frame_fraction(const bwi_frame *frame, uint32_t step);

#endif
