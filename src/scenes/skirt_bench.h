// billow as a solver of the skirt benchmark, through the public API.
#ifndef BILLOW_SCENES_SKIRT_BENCH_H
#define BILLOW_SCENES_SKIRT_BENCH_H

#include "scenes/shares.h"
#include "scenes/skirt_race.h"
#include "scenes/troupe.h"

typedef struct skirt_bench {
    shares threads;
    troupe group;
    skirt_grid grid;
    uint32_t *vertices;      // For each particle, its place in the grid.
    const skirt_pose *poses; // That are being handed over.
    bw_vec3 *positions;      // Of every particle of every instance.
} skirt_bench;

// It is to be destroyed even after a failure, which its solver also does.
bw_status skirt_bench_create(skirt_bench *bench, const troupe_settings *settings, bw_error *error);
void skirt_bench_destroy(skirt_bench *bench);

// The two ends of a frame. Fetching copies an instance's particles to `positions`.
void skirt_bench_set_poses(skirt_bench *bench, const skirt_pose *poses);
void skirt_bench_fetch(const skirt_bench *bench, uint32_t instance);

skirt_solver skirt_bench_solver(skirt_bench *bench);

// The whole benchmark, with no peer.
bw_status skirt_bench_run(const troupe_settings *settings, uint32_t frames, skirt_result *result,
                          troupe_report *report, bw_error *error);

#endif
