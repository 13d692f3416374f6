// The skirt benchmark on a GPU: from poses in to the fence, with the results left on the device.
#ifndef BILLOW_SCENES_SKIRT_ON_DEVICE_H
#define BILLOW_SCENES_SKIRT_ON_DEVICE_H

#include "scenes/skirt_bench.h"

// Reading every skirt back would take far longer than stepping it, so this many are scored, evenly
// spread.
enum { SKIRT_MOST_SCORED = 8 };

// Medians.
typedef struct skirt_on_device {
    skirt_result result;
    double posing_ms; // The host's parts of the frame,
    double step_ms;   // of which this one ends with the submission.
    bw_schedule schedule;
    double device_bytes_per_particle;
} skirt_on_device;

bw_status skirt_run_on_device(const troupe_settings *settings, uint32_t frames,
                              skirt_on_device *figures, troupe_report *report, bw_error *error);

#endif
