// A trial runs a model's character through its clips, in a world of its own: frame by frame to
// show it, or a clip at a time to measure its quality or to bake it.
#ifndef BILLOW_TRIAL_H
#define BILLOW_TRIAL_H

#include <billow/outfit.h>
#include <billow/world.h>

#define BW_MAX_TRIAL_SECONDS 3600 // The longest clip, or step, that a trial plays.

typedef struct bw_trial bw_trial;

// Where a trial has got to. The trial owns it, and keeps it up to date.
typedef struct bw_trial_state {
    uint32_t size;
    uint32_t clip; // BW_NONE for the rest pose.
    float time;
    float duration;
    bool loops;              // The clip ends in the pose that it starts in, perhaps further on.
    bw_placement root;       // From the character's space to the world, which has the model's axes.
    const bw_matrix *joints; // As animated, in the character's space. A loop stays on the spot.
    bw_status trouble; // What any cloth has had to work around since the start, as bw_cloth_status.
    const bw_matrix *simulated_joints; // The same joints, with chains and springs at work.
} bw_trial_state;

// Each figure counts only what the simulation adds to the animation alone.
typedef enum bw_quality {
    BW_QUALITY_STRETCH,     // Of a frame's edges, the 95th percentile, as a fraction.
    BW_QUALITY_PENETRATION, // Of drawn triangles in the body or a lower layer, in metres.
    BW_QUALITY_JITTER,      // Amplitude of lasting shaking from step to step, in metres.
} bw_quality;

typedef struct bw_offender {
    uint32_t cloth;
    uint32_t particle;
} bw_offender;

// One quality of a clip, at its worst. To see that moment, start the clip and step by `time`.
typedef struct bw_figure {
    uint32_t size;
    float value;
    float limit;
    float time;
    uint32_t frame;          // The nearest, at the trial's fps.
    uint32_t offender_count; // Particles past the limit at that moment.
    const bw_offender *offenders;
} bw_figure;

// A joint that a bake gives keys to: a new one for a moving vertex, or one of the model's own that
// is in a chain or on a spring.
typedef struct bw_baked_joint {
    uint32_t size;
    uint32_t cloth;
    uint32_t particle;
    uint32_t parent;   // In the model. For a new joint, the one that its vertex follows most.
    bw_transform rest; // Local to the parent. A new joint's scale is 1, in every clip too.
    uint32_t joint;    // In the baked skeleton: the model's joints, then the new ones.
} bw_baked_joint;

// The baked joints' keys for one clip, to be played with linear interpolation.
typedef struct bw_tracks {
    uint32_t size;
    uint32_t key_count;
    const float *times;          // From 0 to exactly the clip's duration.
    const bw_vec3 *translations; // key_count for the first joint, then for the next
    const bw_quat *rotations;    // likewise
    // For each joint, whether those keys are needed. Where not, the clip as it was has them right.
    const bool *slides;
    const bool *turns;
} bw_tracks;

// The model outlives the trial, and the outfit was cooked from it. With a null outfit the trial
// plays the animation alone. The world's def may be null. It begins unsettled in the rest pose.
BW_API bw_trial *bw_trial_create(const bw_model *model, bw_outfit *outfit,
                                 const bw_world_def *world, bw_error *error);
BW_API void bw_trial_destroy(bw_trial *trial);

BW_API bw_status bw_trial_set(bw_trial *trial, bw_trial_parameter parameter, float value,
                              bw_error *error);

// Has `progress` called after each step, with how much of the settling and one play of the clip is
// done, from 0 to 1. Null stops it.
typedef void bw_progress_function(void *user, float done);
BW_API void bw_trial_watch(bw_trial *trial, bw_progress_function *progress, void *user);

// For the wind, live parameters, grabbing and debug drawing. The trial poses and steps them.
BW_API bw_world *bw_trial_world(bw_trial *trial);
BW_API bw_character bw_trial_character(const bw_trial *trial);
BW_API const bw_trial_state *bw_trial_describe(const bw_trial *trial);

// Goes to the start of a clip with the cloth settled, and in its stride if the clip loops.
BW_API bw_status bw_trial_start(bw_trial *trial, uint32_t clip, bw_error *error);

// Plays on. A loop goes round, and any other clip holds its last pose. A step of 0 takes up the
// world's result, for a caller that has stepped the world itself.
BW_API bw_status bw_trial_step(bw_trial *trial, float seconds, bw_error *error);

// Any mesh of the model as it is now, in the character's space, with all that is simulated.
BW_API bw_status bw_trial_read_mesh(bw_trial *trial, uint32_t mesh, const bw_vertex_layout *layout,
                                    bw_error *error);

// Plays a clip once. Its figures last until the next check, and are null before the first.
BW_API bw_status bw_trial_check(bw_trial *trial, uint32_t clip, bw_error *error);
BW_API const bw_figure *bw_trial_figure(const bw_trial *trial, bw_quality quality);
BW_API const char *bw_quality_name(bw_quality quality); // Null past the last quality.

// Makes the baked skeleton, which adds a joint for each moving vertex. Until then, and for an
// index out of range, the three functions after this give 0 or null. New joints are listed first.
BW_API bw_status bw_trial_rig(bw_trial *trial, bw_error *error);
BW_API uint32_t bw_trial_baked_joint_count(const bw_trial *trial);
BW_API const bw_baked_joint *bw_trial_baked_joint(const bw_trial *trial, uint32_t index);

// A mesh of the model, skinned to the baked skeleton. Its skin starts with the model mesh's own, or
// with the joint that carries it, and its other attributes are unchanged. Null for a mesh that
// needs no new joints.
BW_API const bw_mesh *bw_trial_baked_mesh(const bw_trial *trial, uint32_t mesh);

// Rigs the trial if need be. The tracks last until the next bake, and those of a loop close on
// themselves. Unless `simulated`, they keep the cloth where the animation alone has it.
BW_API const bw_tracks *bw_trial_bake(bw_trial *trial, uint32_t clip, bool simulated,
                                      bw_error *error);

// A clip's cloth as morph targets, in place of the new joints. The meshes keep their own skins.
typedef struct bw_morphs {
    uint32_t size;
    uint32_t target_count;
    const bw_tracks *tracks; // For the times, and for the keys of the model's own joints.
    // For each target, an offset for each vertex of the baked meshes, in the model's order.
    const bw_vec3 *const *positions;
    const bw_vec3 *const *normals;
    const float *weights; // From -1 to 1: key_count for the first target, then for the next.
    float error; // The furthest that a vertex is from where joints would have it, in metres.
} bw_morphs;

// Bakes a clip, with as few targets as keep the error within `tolerance`. They last until the next
// bake.
BW_API const bw_morphs *bw_trial_bake_morphs(bw_trial *trial, uint32_t clip, float tolerance,
                                             bw_error *error);

#endif
