// The dam benchmark: a square block of water collapses in a closed tank, 4 blocks wide and 3 high.
// And the surge experiment, which checks the same water against a measured collapse.
#ifndef BILLOW_SCENES_DAM_H
#define BILLOW_SCENES_DAM_H

#include "scenes/tank.h"
#include "scenes/troupe.h"

#define DAM_SPACING 0.0375f
#define DAM_GRAVITY 10.0f
#define DAM_VOLUME_LIMIT 0.03
#define SURGE_LIMIT 0.05

enum {
    DAM_SIZE = 10000,
    DAM_FRAMES = 600,
    DAM_WINDOW = 120, // The frames that are timed at each end, and scored at the last.
    SURGE_COLUMNS = 70,
    SURGE_SIZE = 2 * SURGE_COLUMNS * SURGE_COLUMNS,
};

typedef struct dam_solver {
    void *self;
    // Takes a frame, and gives its time and the positions, which stay valid until the next.
    bw_status (*step)(void *self, const bw_vec2 **positions, double *seconds, bw_error *error);
} dam_solver;

typedef struct dam_result {
    double ms, settled_ms;
    double volume_error; // Negative when volume is lost.
    uint32_t leaked;
} dam_result;

typedef struct dam_bench {
    tank tank;
    uint32_t frames;
    uint64_t substeps, searches;
    double stage_seconds[TROUPE_MAX_STAGES];
} dam_bench;

// The particles along the block's side. The size must be a square.
bw_status dam_side(uint32_t size, uint32_t *side, bw_error *error);

// Close its tank whether or not it failed.
bw_status dam_bench_open(dam_bench *bench, const troupe_settings *settings, uint32_t side,
                         bw_error *error);
dam_solver dam_bench_solver(dam_bench *bench);

// Its substeps are the mean, rounded.
troupe_report dam_bench_report(dam_bench *bench);

// Runs the solvers in turns.
bw_status dam_race(uint32_t side, uint32_t frames, const dam_solver *solvers, dam_result *results,
                   uint32_t count, bw_error *error);

bool dam_quality_holds(const dam_result *result);

typedef struct surge_result {
    double ms;
    double front_rms;   // The front's relative error,
    double front_worst; // and the largest, with its sign.
    double peak_compression;
    uint32_t frames;
    troupe_report report;
} surge_result;

// A column twice as high as it is wide. The size must be twice a square.
bw_status surge_run(const troupe_settings *settings, surge_result *result, bw_error *error);

#endif
