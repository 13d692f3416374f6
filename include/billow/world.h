// A world owns characters, liquids, flocks, colliders, wind, the clock and the memory for them.
//
// Calls on one world come from one thread at a time, except that poses may be set, and results
// read, for different characters at once. A call that takes no bw_error leaves the text of its
// failure in the world. A call that fails changes nothing.
#ifndef BILLOW_WORLD_H
#define BILLOW_WORLD_H

#include <billow/parameters.h>
#include <billow/status.h>

#define BW_MAX_THREADS 64
#define BW_MAX_VIEWPOINTS 8

typedef struct bw_world bw_world;

// Handles to a world's objects. Zero is null, and a stale one is an error, never a crash.
typedef struct bw_character {
    uint64_t id;
} bw_character;

typedef struct bw_cloth {
    uint64_t id;
} bw_cloth;

typedef struct bw_collider {
    uint64_t id;
} bw_collider;

typedef void bw_job_function(void *context);

// The host's job system. A step starts at most thread_count - 1 jobs. None waits for one that has
// not started, so they may run in any order, late, or inside `start` itself.
typedef struct bw_jobs {
    uint32_t size;
    // Arranges for function(context) to run once. Returns whatever `finish` needs to find the job.
    void *(*start)(void *user, bw_job_function *function, void *context);
    // Returns once the job has run.
    void (*finish)(void *user, void *job);
    void *user;
} bw_jobs;
BW_DEFINE_DEFAULT(bw_jobs)

typedef enum bw_kernels {
    BW_KERNELS_BEST, // the fastest that this processor runs
    BW_KERNELS_PLAIN,
    BW_KERNELS_SSE2,
    BW_KERNELS_AVX2,
    BW_KERNELS_WASM, // WebAssembly SIMD
    BW_KERNELS_NEON, // 64-bit ARM
} bw_kernels;

typedef struct bw_world_def {
    uint32_t size;
    uint32_t thread_count; // Counting the caller; 1 by default. It never changes a result.
    const bw_allocator *allocator;
    const bw_jobs *jobs; // Null starts a built-in pool when thread_count is over 1.
    bw_kernels kernels;
    bool deterministic; // The same bits on every processor, for a little more time.
} bw_world_def;
BW_DEFINE_DEFAULT(bw_world_def)

typedef enum bw_stage {
    BW_STAGE_POSE,      // joints, skinning and placing colliders
    BW_STAGE_INTEGRATE, // inertia, gravity, air, maximum distances and tethers
    BW_STAGE_STRETCH,   // edges and shear
    BW_STAGE_BEND,
    BW_STAGE_COLLIDE,
    BW_STAGE_DISPLAY,    // interpolating the result to this frame
    BW_STAGE_SORT,       // putting boids or particles of liquid in the order of their cells
    BW_STAGE_NEIGHBOURS, // finding their neighbours
    BW_STAGE_PRESSURE,   // in liquids
} bw_stage;

// Figures for the last frame. Liquids and flocks have figures of their own.
typedef struct bw_world_stats {
    uint32_t size;
    uint32_t step_count;    // Fixed steps taken.
    uint32_t dropped_steps; // Steps left out because of max_steps.
    uint32_t character_count;
    uint32_t cloth_count;
    uint32_t particle_count;
    size_t memory_bytes;     // Everything that the world holds, without the outfits.
    float frame_seconds;     // From the step's begin to its end.
    bw_kernels kernels;      // The table in use.
    uint32_t sleeping_count; // Cloths that are asleep.
    uint32_t teleport_count; // Characters that teleported, announced or detected.
    uint64_t work;           // Particles times the substeps that they took.
    // The times that self collision or cloth against cloth had no room for something near.
    uint32_t dropped_contacts;
} bw_world_stats;
BW_DEFINE_DEFAULT(bw_world_stats)

BW_API bw_world *bw_world_create(const bw_world_def *def, bw_error *error);
BW_API void bw_world_destroy(bw_world *world);

// Copies out the latest failure, and forgets it. Returns BW_OK when there has been none.
BW_API bw_status bw_world_take_error(bw_world *world, bw_error *error);

BW_API bw_status bw_world_set(bw_world *world, bw_world_parameter parameter, float value);
BW_API float bw_world_get(bw_world *world, bw_world_parameter parameter);
BW_API bw_status bw_world_set_gravity(bw_world *world, bw_vec3 gravity); // (0, -9.81, 0) at first
BW_API bw_status bw_world_set_wind(bw_world *world, bw_vec3 velocity);

// The cameras that level of detail is measured from. With none, as at first, distance is ignored.
BW_API bw_status bw_world_set_viewpoints(bw_world *world, const bw_position *viewpoints,
                                         uint32_t count);

// Forgets the time left over from earlier frames, so that the next frame starts on a step.
BW_API bw_status bw_world_reset_clock(bw_world *world);

// Advances by one frame of `seconds`, in as many fixed steps as fit. It allocates nothing.
BW_API bw_status bw_world_step(bw_world *world, float seconds);

// The same in two halves. Begin never blocks, and other threads carry the work on. Until the end,
// reads give the previous frame's result, and changes are refused as BW_ERROR_BUSY.
BW_API bw_status bw_world_step_begin(bw_world *world, float seconds);
BW_API bw_status bw_world_step_end(bw_world *world);

// Unlike the other reads, it is refused during a step.
BW_API bw_status bw_world_read_stats(bw_world *world, bw_world_stats *stats);

// A stage's time in the last frame, summed over threads. It is 0 unless stage_timings is set.
BW_API float bw_world_stage_seconds(const bw_world *world, bw_stage stage);
BW_API const char *bw_stage_name(bw_stage stage); // Null past the last stage.
BW_API const char *bw_kernels_name(bw_kernels kernels);

// A hash of everything that a snapshot holds, to compare runs and machines.
BW_API bw_status bw_world_hash(bw_world *world, uint64_t *hash);

// Rollback. A snapshot restores into a world with the same characters, outfits, colliders, winds,
// liquids and flocks, in the same release of the library. Neither call allocates.
BW_API size_t bw_world_snapshot_size(bw_world *world);
BW_API bw_status bw_world_snapshot(bw_world *world, void *bytes, size_t capacity);
BW_API bw_status bw_world_restore(bw_world *world, const void *bytes, size_t byte_count);

#endif
