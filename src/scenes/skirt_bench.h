// billow as a solver of the skirt benchmark, through the public API.
#ifndef BILLOW_SCENES_SKIRT_BENCH_H
#define BILLOW_SCENES_SKIRT_BENCH_H

#include "scenes/skirt_race.h"
#include "scenes/troupe.h"

typedef struct skirt_bench {
    troupe group;
    skirt_grid grid;
    uint32_t *vertices; // For each particle, its place in the grid.
    bw_vec3 *positions; // Of every particle of every instance.
} skirt_bench;

// The solver destroys the bench, and must do so even after a failure.
bw_status skirt_bench_create(skirt_bench *bench, const troupe_settings *settings, bw_error *error);
// The two ends of a frame. Fetching copies an instance's particles to `positions`.
void skirt_bench_set_pose(const skirt_bench *bench, uint32_t instance, const skirt_pose *pose);
void skirt_bench_fetch(const skirt_bench *bench, uint32_t instance);

skirt_solver skirt_bench_solver(skirt_bench *bench);

// The whole benchmark, with no peer.
bw_status skirt_bench_run(const troupe_settings *settings, uint32_t frames, skirt_result *result,
                          troupe_report *report, bw_error *error);

#endif
