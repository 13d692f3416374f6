// How far cloth sinks into the body, and into the layers below it, beyond what the animation alone
// does.
#ifndef BILLOW_TRIAL_DEPTHS_H
#define BILLOW_TRIAL_DEPTHS_H

#include "trial/drawn.h"

typedef struct bwi_depths {
    bw_trial *trial;
    bwi_body body;
    bwi_drawn drawn;
    uint32_t *nearest;        // For each speck, a particle of its cloth; BW_NONE until needed.
    struct bwi_sheet *sheets; // For each cloth.
} bwi_depths;

bw_status bwi_depths_build(bwi_depths *depths, bw_trial *trial, bwi_arena *arena, bw_error *error);

// Takes the trial's present pose, and raises each particle's score to the depth around it, in
// metres. `particles` and `scores` have those of all the cloths, in order.
bw_status bwi_depths_measure(bwi_depths *depths, const bw_vec3 *const particles[BWI_VERSIONS],
                             float *scores, bw_error *error);

#endif
