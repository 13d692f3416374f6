// Inside a world, and the objects that it owns.
#ifndef BILLOW_WORLD_WORLD_H
#define BILLOW_WORLD_WORLD_H

#include "base/error.h"
#include "base/handles.h"
#include "base/pool.h"
#include "cloth/cloth.h"
#include "cloth/outfit.h"
#include "world/timeline.h"

#include <billow/character.h>

enum { BWI_STAGES = BW_STAGE_DISPLAY + 1 };

// Something that the host moves from frame to frame, and that steps follow.
typedef struct bwi_track {
    bw_placement given;   // For the end of the coming frame.
    bw_placement framed;  // At the end of the last frame.
    bw_placement stepped; // At the end of the last step.
} bwi_track;

typedef struct bwi_collider {
    uint64_t id;
    struct bwi_character *character; // or null
    uint32_t joint;
    uint32_t has_framed; // Until then, it jumps to where it is placed.
    bwi_shape shape;
    bwi_track track;
} bwi_collider;

// An outfit on a character.
typedef struct bwi_worn {
    bwi_arena arena; // Holds this too.
    struct bwi_worn *next;
    bw_outfit *outfit;
    uint32_t *joints; // The character's joint for each that the outfit uses.
    bwi_cloth *cloths;
    uint64_t *cloth_ids;
} bwi_worn;

// The numbers that a snapshot keeps, beside the poses.
typedef struct bwi_character_state {
    bwi_track root;
    bw_vec3 velocity; // Through the last step, in the world's axes and the model's units.
    bw_vec3 spin;
    uint32_t has_pose;
    uint32_t must_restart;
    uint32_t quiet_steps; // Steps still to take before a change of velocity counts as a force.
} bwi_character_state;

typedef struct bwi_character {
    bwi_arena arena; // Holds this too.
    uint64_t id;
    bwi_skeleton skeleton;
    bwi_worn *worn;
    bwi_character_state state;
    bw_transform *given_pose;
    bw_transform *framed_pose;
    bw_transform *shown_poses[2];
    bwi_affine *joints_from; // Through the last step.
    bwi_affine *joints_to;
} bwi_character;

// The most that any one character needs.
typedef struct bwi_capacity {
    uint32_t blocks;
    uint32_t bones;
    uint32_t joints;
    uint32_t colliders;
} bwi_capacity;

// One thread's share of a frame.
typedef struct bwi_worker {
    _Alignas(64) struct bw_world *world;
    void *job;
    bwi_cloth_scratch scratch;
    bw_transform *pose;
    bwi_affine *joints;
    bwi_sweep *sweeps;
    double stage_seconds[BWI_STAGES];
    bwi_stopwatch stopwatch;
} bwi_worker;

// The numbers that a snapshot keeps.
typedef struct bwi_world_state {
    bwi_timeline timeline;
    bw_vec3 gravity;
    bw_vec3 wind;
    float parameters[BWI_WORLD_PARAMETERS];
} bwi_world_state;

struct bw_world {
    bwi_arena arena; // Holds this too.
    bw_kernels kernel_set;
    bool deterministic;
    const bwi_cloth_kernels *kernels;
    bwi_world_state state;

    bwi_handles characters;
    bwi_handles cloths;
    bwi_handles colliders;

    bwi_pool *pool; // or null
    bw_jobs jobs;
    uint32_t worker_count;
    bwi_arena scratch;   // Holds the workers, and is replaced whenever their capacity grows.
    bwi_worker *workers; // The first is the caller's.
    bwi_capacity capacity;
    uint32_t most_outfit_colliders; // in any outfit worn so far

    bool busy;
    uint32_t shown; // Which of each pair of results is read.
    bwi_frame frame;
    uint32_t job_count;
    atomic_uint next_character;
    double begun_at;
    float frame_seconds;
    float stage_seconds[BWI_STAGES];

    atomic_flag error_lock;
    bw_error error;
};

// Leaves a failure in the world, from any thread. Returns its status.
bw_status bwi_world_report(bw_world *world, const bw_error *error);
bw_status bwi_world_fail(bw_world *world, bw_status status, const char *format, ...)
    BWI_PRINTF(3, 4);

// Fails when the world is null, or when a change must wait for the step's end.
bw_status bwi_world_check_idle(const bw_world *world, bw_error *error);

// The same for calls that leave their failure in the world.
bw_status bwi_world_require_idle(bw_world *world);

typedef enum bwi_access { BWI_READ, BWI_CHANGE } bwi_access;

// The object behind a handle. On failure it is null, and `status` says why.
bwi_character *bwi_find_character(bw_world *world, bw_character handle, bwi_access access,
                                  bw_status *status);
bwi_cloth *bwi_find_cloth(bw_world *world, bw_cloth handle, bwi_access access, bw_status *status);
bwi_collider *bwi_find_collider(bw_world *world, bw_collider handle, bw_status *status);

// Grows each worker's scratch memory to hold this much.
bw_status bwi_world_reserve(bw_world *world, bwi_capacity needed, bw_error *error);

// Frees a character, its outfits and its colliders.
void bwi_character_free(bw_world *world, bwi_character *character);
void bwi_worn_free(bw_world *world, bwi_worn *worn);

// Takes a character through the world's present frame, and writes the results that are not shown.
void bwi_character_advance(bwi_character *character, bwi_worker *worker);

// Between frames: makes the given pose the character's whole past, and restarts its cloths there.
void bwi_character_restart(bw_world *world, bwi_character *character);

// Between frames: starts an outfit's cloths at the character's pose.
void bwi_worn_start(bw_world *world, bwi_character *character, bwi_worn *worn);

// A stretch of time, as a character and the world's colliders pass through it.
typedef struct bwi_passage {
    const bwi_affine *joints_from;
    const bwi_affine *joints_to;
    const bw_placement *root_from;
    const bw_placement *root_to;
    // Fractions of the frame. One below 0 stands for the end of the last step before the frame.
    double fraction_from;
    double fraction_to;
} bwi_passage;

// What is around an outfit's cloths through a passage. With a null one, there are no colliders.
bwi_surroundings bwi_surround(bwi_worker *worker, const bwi_character *character,
                              const bwi_worn *worn, const bwi_passage *passage);

bw_placement bwi_track_at(const bwi_track *track, double fraction);

// Moves a track on to the end of a frame.
void bwi_track_advance(bwi_track *track, const bwi_frame *frame);

// The character's joint for one of the outfit's. BW_NONE, the character's own space, stays so.
static inline uint32_t worn_joint(const bwi_worn *worn, uint32_t joint) {
    return joint == BW_NONE ? BW_NONE : worn->joints[joint];
}

static inline bwi_track track_at_rest(bw_placement placement) {
    return (bwi_track){placement, placement, placement};
}

#endif
