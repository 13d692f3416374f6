// A world in which any number of characters wear the first cloth of one scene, for benchmarks.
#ifndef BILLOW_SCENES_TROUPE_H
#define BILLOW_SCENES_TROUPE_H

#include "base/arena.h"
#include "scenes/makers.h"

#include <billow/billow.h>

enum { TROUPE_MAX_STAGES = 16 };

typedef struct troupe_settings {
    uint32_t size;
    uint32_t instances;
    bw_world_def world;
    uint32_t substeps; // 0 keeps the scene's own.
    bool time_stages;
    bool surface_collision; // These two add protection to the scene's own.
    float self_collision;
    bw_vulkan *vulkan; // Null for the CPU.
    bw_schedule schedule;
} troupe_settings;

typedef struct troupe {
    bwi_arena arena;
    scene source;
    bw_outfit *outfit;
    bw_world *world;
    uint32_t count;
    bw_character *characters;
    bw_cloth *cloths;
    bool time_stages;
    uint32_t frames;
    double stage_seconds[TROUPE_MAX_STAGES];
} troupe;

typedef struct troupe_report {
    bw_kernels kernels;
    uint32_t substeps;
    double bytes_per_particle;          // What one more character adds to a world.
    double shared_bytes_per_particle;   // The outfit.
    double stage_ms[TROUPE_MAX_STAGES]; // The mean frame, when stages are timed.
} troupe_report;

// One instance, on one thread, with the default kernels.
troupe_settings troupe_settings_of_size(uint32_t size);

// The troupe is to be destroyed even after a failure.
bw_status troupe_create(troupe *group, scene_maker *make, const troupe_settings *settings,
                        bw_error *error);
void troupe_destroy(troupe *group);

// A failure stays in the world, for bw_world_take_error.
void troupe_step(troupe *group, float seconds);

bw_status troupe_read_report(const troupe *group, troupe_report *report, bw_error *error);

#endif
