// Learning the weights that bind a garment to its proxy, from a simulation at high resolution.
#ifndef BILLOW_FIT_H
#define BILLOW_FIT_H

#include <billow/trial.h>

// Sets a trial's speed, wind and other parameters, before it starts a clip.
typedef bw_status bw_prepare_function(void *user, bw_trial *trial, uint32_t clip, bw_error *error);

typedef struct bw_fit_def {
    uint32_t size;
    // The clips to learn from. With none, or more than eight, lively ones are chosen among them.
    uint32_t clip_count;
    const uint32_t *clips;
    // The clip to measure on, which is never learnt from. BW_NONE chooses a lively one. If it is
    // the only clip, the fit learns from wind on the rest pose.
    uint32_t test_clip;
    float detail;                 // The reference's vertices for each of the proxy's, from 2 to 64.
    bw_prepare_function *prepare; // May be null.
    bw_progress_function *progress; // Likewise.
    void *user;
} bw_fit_def;
BW_DEFINE_DEFAULT(bw_fit_def)

// An error is the root mean square distance, in metres and through the test clip, between the
// drawn vertices as the reference moves them and as the proxy does when it follows the reference.
typedef struct bw_fit_report {
    uint32_t size;
    uint32_t clip_count; // Learnt from.
    uint32_t test_clip;
    uint32_t proxy_particles;
    uint32_t reference_particles;
    float geometric_error;
    float fitted_error;
    bool kept; // The fitted error is the lower, so the setup has the weights.
} bw_fit_report;
BW_DEFINE_DEFAULT(bw_fit_report)

// Replaces the "fitted" key of each garment that has a proxy. The def and the report may be null.
BW_API bw_status bw_setup_fit(bw_setup *setup, const bw_model *model, const bw_fit_def *def,
                              bw_fit_report *report, bw_error *error);

#endif
