// Inside a trial.
#ifndef BILLOW_TRIAL_INTERNAL_H
#define BILLOW_TRIAL_INTERNAL_H

#include "cloth/outfit.h"

#include <billow/character.h>
#include <billow/trial.h>

enum { BWI_QUALITIES = BW_QUALITY_JITTER + 1 };

// A clip is cut into equal frames, and each frame into equal steps of the world, so that every
// frame, and the end of a loop, falls on a step.
typedef struct bwi_timing {
    uint32_t frame_count; // 0 for a clip that is one pose.
    uint32_t steps_per_frame;
    float step_seconds;
} bwi_timing;

typedef struct bwi_rig {
    uint32_t joint_count;
    bw_baked_joint *joints;
    uint32_t new_count;     // The first of them, which stand for vertices.
    uint32_t *bones;        // For each new joint, its parent as a bone of its pattern.
    uint32_t **of_particle; // For each cloth and particle, its new joint or BW_NONE.
    bw_mesh **meshes; // For each mesh of the model. The list is null until the trial is rigged.
} bwi_rig;

struct bw_trial {
    bwi_arena arena; // Holds the trial itself.
    const bw_model *model;
    bw_outfit *outfit;
    const bwi_pattern *patterns;
    uint32_t cloth_count;
    uint32_t joint_count;
    float unit;
    bw_vec3 up;
    float parameters[BWI_TRIAL_PARAMETERS];
    bw_world *world;
    bw_character character;

    bw_trial_state state;
    bwi_timing timing;
    double steps;   // How far into the clip.
    bw_vec3 travel; // How far one round of a loop goes, in the model's units.
    bw_transform *pose;
    bw_matrix *joints;
    bw_transform *simulated_pose; // These two are the two above, in an outfit with no bone kinds.
    bw_matrix *simulated_joints;
    float *morph_weights; // Room for any mesh's.
    float *dampings;      // Each cloth's own, while it settles.

    bw_progress_function *progress;
    void *progress_user;
    double seconds_done; // Simulated since the clip was started.
    double seconds_planned;

    bwi_arena check_arena;
    bool checked;
    bw_figure figures[BWI_QUALITIES];

    bwi_arena rig_arena;
    bwi_rig rig;
    bwi_arena bake_arena;
    bw_tracks tracks;
};

// Whether the clip ends as it starts, and how far on. It overwrites the trial's pose and joints.
bw_status bwi_trial_find_loop(bw_trial *trial, uint32_t clip, bool *loops, bw_vec3 *travel,
                              bw_error *error);

// Makes a clip the present one, without simulating.
bw_status bwi_trial_choose(bw_trial *trial, uint32_t clip, bw_error *error);

// Poses the trial's joints this many steps into the present clip, without simulating.
void bwi_trial_pose(bw_trial *trial, double steps);

// Moves the pose and the root on by at most one step, without simulating.
void bwi_trial_move(bw_trial *trial, double steps);

// What comes before and after a step of the trial's world.
bw_status bwi_trial_send_pose(bw_trial *trial);
void bwi_trial_note_trouble(bw_trial *trial);

// Simulates a number of steps, which may be a fraction.
bw_status bwi_trial_advance(bw_trial *trial, double steps, bw_error *error);

// Passes on a status that a call on the trial's world returned, with the world's text for it.
bw_status bwi_trial_world_status(bw_trial *trial, bw_status status, bw_error *error);

// From the cloth's rest space to where the animation alone has a bone, or a particle.
bwi_affine bwi_trial_bone(const bw_trial *trial, const bwi_bone *bone);
bwi_affine bwi_trial_skin(const bw_trial *trial, const bwi_pattern *pattern, uint32_t particle);

// Where the animation alone has a particle of any kind.
bw_vec3 bwi_trial_animate_particle(const bw_trial *trial, const bwi_pattern *pattern,
                                   uint32_t particle);

static inline bool trial_simulates_joints(const bw_trial *trial) {
    return trial->simulated_pose != trial->pose;
}

static inline bw_cloth trial_cloth(const bw_trial *trial, uint32_t index) {
    return bw_character_cloth(trial->world, trial->character, index);
}

// The cloth that drives a mesh of the model, and the mesh's number in it. False if none does.
bool bwi_trial_find_cloth(const bw_trial *trial, uint32_t mesh, uint32_t *cloth, uint32_t *binding);

// A bit for each bw_cloth_kind whose particles a vertex of one of a cloth's meshes follows.
uint32_t bwi_trial_vertex_kinds(const bw_trial *trial, uint32_t cloth, uint32_t mesh,
                                uint32_t vertex);

// A mesh of the model, morphed and skinned to the simulated joints.
bw_status bwi_trial_skin_mesh(bw_trial *trial, uint32_t mesh, const bw_vertex_layout *layout);

// A new joint under `bone`, among these joints. `frame` has its origin on the particle, and its
// axes are those of the cloth's rest space.
bw_transform bwi_rig_localise(const bw_matrix *joints, const bwi_bone *bone,
                              const bwi_affine *frame);

// The same for where the animation alone has the joint's particle.
bw_transform bwi_rig_follow(const bw_trial *trial, const bw_baked_joint *joint, uint32_t bone);

#endif
