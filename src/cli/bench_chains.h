// billow as a solver of the chains benchmark. It is set up by the VRM import, and so lies above the
// other benchmarks' layer.
#ifndef BILLOW_CLI_BENCH_CHAINS_H
#define BILLOW_CLI_BENCH_CHAINS_H

#include "scenes/chains_race.h"
#include "scenes/troupe.h"

// What makes the motion. A pose that stands still saves billow the work of posing the skeleton.
typedef enum chains_mover { CHAINS_BY_ROOT, CHAINS_BY_POSE, CHAINS_MOVERS } chains_mover;

typedef struct chains_bench {
    chains_mover mover;
    troupe group;
    bw_transform *animated, *simulated; // A pose for each instance.
} chains_bench;

// The solver destroys the bench, and must do so even after a failure.
bw_status chains_bench_create(chains_bench *bench, chains_mover mover,
                              const troupe_settings *settings, bw_error *error);
chains_solver chains_bench_solver(chains_bench *bench);

// The whole benchmark, with no peer. The report is of the first mover.
bw_status chains_bench_run(const troupe_settings *settings, uint32_t frames,
                           chains_result results[CHAINS_MOVERS], troupe_report *report,
                           bw_error *error);

#endif
