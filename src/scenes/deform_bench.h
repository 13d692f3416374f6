// Times a render mesh's deformation against a copy of the same bytes.
#ifndef BILLOW_SCENES_DEFORM_BENCH_H
#define BILLOW_SCENES_DEFORM_BENCH_H

#include "scenes/troupe.h"

enum { DEFORM_SIZE = 20000, DEFORM_FRAMES = 600 };

// Each is a median frame, for all the instances.
typedef struct deform_result {
    double ms;      // From poses in to vertices out.
    double read_ms; // The part of that spent deforming.
    double copy_ms;
} deform_result;

bw_status deform_bench_run(const troupe_settings *settings, uint32_t frames, deform_result *result,
                           troupe_report *report, bw_error *error);

#endif
