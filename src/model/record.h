// Making a clip from a run of poses.
#ifndef BILLOW_MODEL_RECORD_H
#define BILLOW_MODEL_RECORD_H

#include "model/model.h"

typedef struct bwi_track {
    uint32_t joint;
    bool slides; // Its translation is kept, as well as its rotation.
} bwi_track;

typedef struct bwi_recording {
    const char *name;
    float duration;
    uint32_t key_count; // Evenly spaced. At least 1.
    uint32_t track_count;
    const bwi_track *tracks;
    const bw_transform *(*pose_at)(void *user, float time);
    void *user;
} bwi_recording;

// A failure leaves the model without the clip.
bw_status bwi_model_record(bw_model *model, const bwi_recording *recording, bw_error *error);

#endif
