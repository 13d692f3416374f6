// Inside a world, and the objects that it owns.
#ifndef BILLOW_WORLD_WORLD_H
#define BILLOW_WORLD_WORLD_H

#include "base/crew.h"
#include "base/error.h"
#include "base/handles.h"
#include "base/pool.h"
#include "cloth/cloth.h"
#include "cloth/outfit.h"
#include "space/wind.h"
#include "vulkan/cloth.h"
#include "world/root.h"

#include <billow/character.h>

enum { BWI_STAGES = BW_STAGE_PRESSURE + 1 };

typedef struct bwi_collider {
    uint64_t id;
    struct bwi_collider *next;       // On the same character, or in the world.
    struct bwi_character *character; // or null
    uint32_t joint;
    uint32_t has_framed; // Until then, it jumps to where it is placed.
    bwi_shape shape;
    bwi_track track;
} bwi_collider;

// A few sums of a cloth's points, with scattered signs. Whatever way the points move, the sums move
// about as far as their root mean square does, so this stands in for a copy of them all.
typedef struct bwi_imprint {
    bw_vec3 sums[4];
} bwi_imprint;

// How long a cloth has been still and undisturbed, and where it lay and what it felt at first.
typedef struct bwi_calm {
    float seconds;
    bw_vec3 weight;
    bw_vec3 air;
    bwi_imprint imprint;
} bwi_calm;

// What a cloth's handle stands for.
typedef struct bwi_piece {
    uint64_t id;
    bwi_cloth *cloth;
    struct bwi_character *character;
    bwi_calm calm;
} bwi_piece;

// An outfit on a character.
typedef struct bwi_worn {
    bwi_arena arena; // Holds this too.
    struct bwi_worn *next;
    bw_outfit *outfit;
    uint32_t *joints; // The character's joint for each that the outfit uses.
    bwi_cloth *cloths;
    bwi_piece *pieces;
    uint32_t must_settle;
} bwi_worn;

// What the coming frame starts with. From BWI_RESET on, it is a restart.
typedef enum bwi_cut { BWI_NO_CUT, BWI_KEEP, BWI_RESET, BWI_FIRST_POSE } bwi_cut;

// After this many steps in one pose, the joints at both ends of a step are that pose's.
enum { BWI_STILL = 2 };

// The numbers that a snapshot keeps, beside the poses.
typedef struct bwi_character_state {
    bwi_root root;
    bwi_cut cut;
    uint32_t has_pose;
    uint32_t still_steps;  // Up to BWI_STILL.
    uint32_t held;         // The last frame was culled or paused.
    uint32_t culled;       // in the last frame
    uint32_t must_show;    // The results are out of date.
    uint32_t has_before;   // The cloths know where they were at the start of their last step.
    uint32_t waited_steps; // The world's steps since the character's last.
    uint32_t last_stride;
    uint32_t beat; // Counts the world's steps, from a start of the character's own.
    float delay;   // The world's steps by which low detail holds the display back.
    float substep_share;
    float lag;    // As last shown.
    float weight; // On its way to the parameter.
    float parameters[BWI_CHARACTER_PARAMETERS];
} bwi_character_state;

typedef struct bwi_character {
    bwi_arena arena; // Holds this too.
    uint64_t id;
    bwi_skeleton skeleton;
    bwi_worn *worn;
    bwi_collider *colliders;
    bwi_character_state state;
    // Each is one of the two inputs, and they are the same one unless their contents differ.
    bw_transform *given_pose;
    bw_transform *framed_pose;
    bw_transform *inputs[2];
    bwi_affine *joints_from; // Through the last step.
    bwi_affine *joints_to;
    bool has_new_result;

    // What reads go by, which a step leaves alone until its end.
    uint32_t shown; // Which of each pair of results is read.
    bw_transform *shown_poses[2];
    const bw_transform *culled_pose; // The animation, or null if the character was in view.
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
    bwi_hand *hand;
    bwi_cloth_scratch scratch;
    bw_transform *pose;
    bwi_affine *joints;
    bwi_sweep *sweeps;
    double stage_seconds[BWI_STAGES];
    bwi_stopwatch stopwatch;
    uint64_t work;
    uint32_t teleport_count;
    _Alignas(64) atomic_uint next_character; // Its share of their slots.
    uint32_t end_character;
} bwi_worker;

// The numbers that a snapshot keeps.
typedef struct bwi_world_state {
    bwi_timeline timeline;
    bw_position viewpoints[BW_MAX_VIEWPOINTS];
    uint32_t viewpoint_count;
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
    bwi_handles winds;
    bwi_handles systems;
    bwi_collider *standing; // The colliders that are on no character.

    bwi_pool *pool; // or null
    bw_jobs jobs;
    bwi_crew *crew;
    uint32_t worker_count;
    bwi_arena scratch;   // Holds the workers, and is replaced whenever their capacity grows.
    bwi_worker *workers; // The first is the caller's.
    bwi_capacity capacity;
    uint32_t most_outfit_colliders; // in any outfit worn so far

    bwi_gpu *gpu;     // or null
    bwi_store *store; // Null until a cloth goes to the device.
    bool has_unrecorded_step;
    bool host_may_submit; // Its commands name the buffers, so a failure must not free them yet.

    bool busy;
    bwi_frame frame;
    uint32_t job_count;
    bool may_be_read; // The step is in two halves, so results change only at its end.
    double begun_at;
    float frame_seconds;
    float stage_seconds[BWI_STAGES];
    uint64_t work;
    uint32_t dropped_contacts;
    uint32_t teleport_count;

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
void *bwi_find_object(bw_world *world, const bwi_handles *handles, uint64_t id, const char *kind,
                      bwi_access access, bw_status *status);
bwi_character *bwi_find_character(bw_world *world, bw_character handle, bwi_access access,
                                  bw_status *status);
bwi_piece *bwi_find_piece(bw_world *world, bw_cloth handle, bwi_access access, bw_status *status);
bwi_collider *bwi_find_collider(bw_world *world, bw_collider handle, bw_status *status);
bwi_wind *bwi_find_wind(bw_world *world, bw_wind handle, bwi_access access, bw_status *status);

// One of an object's values for a table of parameters. A failure is left in the world.
bw_status bwi_set_parameter(bw_world *world, bw_parameter_table table, float *values,
                            uint32_t index, float value);
float bwi_get_parameter(bw_world *world, bw_parameter_table table, const float *values,
                        uint32_t index);

bw_status bwi_world_check_vector(bw_world *world, bw_vec3 vector, const char *name);

// All the wind at a point, `seconds` after the end of the last frame.
bw_vec3 bwi_world_wind(const bw_world *world, bw_position point, double seconds);

// Grows each worker's scratch memory to hold this much.
bw_status bwi_world_reserve(bw_world *world, bwi_capacity needed, bw_error *error);

// backend.c. If the device has failed, the first brings everything back to the CPU, and leaves the
// cause in the world. The second also fails when the world is busy, or has no device.
bw_status bwi_world_check_device(bw_world *world);
bw_status bwi_world_require_device(bw_world *world);
void bwi_world_begin_on_device(bw_world *world, float seconds);
void bwi_world_end_on_device(bw_world *world);

// cloth_backend.c. Fetching brings the host's copy up to date, of what is read of one cloth or of
// the state of all, and sending does the opposite.
bw_status bwi_piece_fetch(bw_world *world, const bwi_piece *piece);
bw_status bwi_world_fetch_cloths(bw_world *world);
void bwi_world_send_cloths(bw_world *world);
void bwi_world_prepare_cloths(bw_world *world, float seconds);

// Frees a character, its outfits and its colliders.
void bwi_character_free(bw_world *world, bwi_character *character);
void bwi_worn_free(bw_world *world, bwi_worn *worn);

// A stretch of time, as a character and the world's colliders pass through it.
typedef struct bwi_passage {
    const bwi_affine *joints_from;
    const bwi_affine *joints_to;
    const bw_placement *root_from;
    const bw_placement *root_to;
    // Fractions of the frame. One below 0 stands for the end of the last step before the frame.
    double fraction_from;
    double fraction_to;
    uint32_t earlier_steps; // It starts this many steps before fraction_from.
} bwi_passage;

// What is around an outfit's cloths through a passage. With a null one, there are no colliders.
bwi_surroundings bwi_surround(bwi_worker *worker, const bwi_character *character,
                              const bwi_worn *worn, const bwi_passage *passage);

// Whether the frame moves any of the world's colliders that are near an outfit, as seen from it.
bool bwi_colliders_pass_by(const bw_world *world, const bwi_character *character,
                           const bwi_worn *worn);

// Wakes the cloth that a collider may touch, as it comes or goes.
void bwi_collider_wake_cloth(bw_world *world, const bwi_collider *collider);

// Moves the world's colliders on to the end of the frame.
void bwi_colliders_advance(bw_world *world);

// One step of a character, which is a stride of the world's.
typedef struct bwi_step {
    bwi_root_step root;
    bwi_passage passage;
    float seconds; // Simulated,
    float span;    // and stood for, which is more if steps are dropped.
    double time;   // Of its middle, from the frame's start.
    uint32_t stride;
    float substep_share;
    bool keep_before;
} bwi_step;

// advance.c. A character goes through the world's present frame, and writes the results that are
// not shown. Publishing, at the step's end, makes them the ones that are read.
void bwi_character_advance(bwi_character *character, bwi_worker *worker);
void bwi_character_publish(bwi_character *character);

// The pose a fraction of the way through the frame, or beyond its end.
void bwi_character_blend_pose(const bwi_character *character, float fraction, bw_transform *pose);

// Makes joints_to the start of a step that ends in this pose.
void bwi_character_pose_joints(bwi_character *character, const bw_transform *pose);

// cuts.c. Restarting makes the given root and pose the character's whole past, and puts its cloths
// there. Carrying takes them to the given pose as they are.
void bwi_character_restart(bwi_worker *worker, bwi_character *character);
void bwi_character_carry(bwi_worker *worker, bwi_character *character);
void bwi_character_follow_jumps(bwi_worker *worker, bwi_character *character);

// These two are for use between frames, and their results can be read at once.
void bwi_character_restart_now(bw_world *world, bwi_character *character);
void bwi_worn_start(bw_world *world, bwi_character *character, bwi_worn *worn);

// ride.c
void bwi_worn_step(bwi_worker *worker, bwi_character *character, bwi_worn *worn,
                   const bwi_step *step);
void bwi_worn_settle(bwi_worker *worker, bwi_character *character, bwi_worn *worn);
void bwi_worn_wake(bwi_worn *worn);
void bwi_character_wake(bwi_character *character);

// display.c. The first writes the frame's results, and the next two the ones that are being read.
void bwi_character_show(bwi_worker *worker, bwi_character *character);
void bwi_character_show_restarted(bwi_worker *worker, bwi_character *character);
void bwi_worn_show_new(bwi_worker *worker, bwi_character *character, bwi_worn *worn);
void bwi_character_copy_pose(const bwi_character *character, bw_transform *pose);

// The character's joint for one of the outfit's. BW_NONE, the character's own space, stays so.
static inline uint32_t worn_joint(const bwi_worn *worn, uint32_t joint) {
    return joint == BW_NONE ? BW_NONE : worn->joints[joint];
}

// The moment at the end of the frame.
static inline bwi_passage passage_at_end(const bw_placement *root, const bwi_affine *joints) {
    return (bwi_passage){joints, joints, root, root, 1, 1, 0};
}

// In seconds. Calm must outlast the stillness at the end of a swing.
#define BWI_CALM_TO_SLEEP 0.5f

static inline bool piece_sleeps(const bwi_piece *piece) {
    return piece->calm.seconds >= BWI_CALM_TO_SLEEP;
}

// Metres in one of the model's units, which only an outfit knows.
static inline float character_unit(const bwi_character *character) {
    return character->worn ? character->worn->outfit->unit : 1;
}

static inline size_t pose_bytes(const bwi_character *character) {
    return character->skeleton.view.joint_count * sizeof(bw_transform);
}

static inline size_t joint_bytes(const bwi_character *character) {
    return character->skeleton.view.joint_count * sizeof(bwi_affine);
}

// In a pose that stands still both ends of a step are alike. One address for both lets cloth and
// colliders do half the work.
static inline const bwi_affine *joints_at_start(const bwi_character *character) {
    return character->state.still_steps == BWI_STILL ? character->joints_to
                                                     : character->joints_from;
}

#endif
