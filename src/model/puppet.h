// A humanoid measured against one standard body, through which any two can share a pose. That body
// stands in a T with its palms down, along y, facing z, with its left hand toward x.
#ifndef BILLOW_MODEL_PUPPET_H
#define BILLOW_MODEL_PUPPET_H

#include "model/model.h"
#include "model/roles.h"

// A pose of the standard body.
typedef struct bwi_posture {
    bw_quat turns[BW_ROLE_COUNT]; // From the T, in the body's space and not the parent's.
    bw_vec3 pelvis; // Between the legs, in leg lengths. It stands at (0, 1, 0), with ankles at 0.
} bwi_posture;

typedef struct bwi_puppet {
    const bw_model *model;
    uint32_t joints[BW_ROLE_COUNT];
    bw_quat stage;              // From the standard body's space to the model's.
    bw_quat tee[BW_ROLE_COUNT]; // Each joint's rotation in the T, in the standard body's space.
    bw_vec3 ground;             // Under the pelvis at rest, level with the ankles.
    bw_vec3 pelvis;             // In the hips' space.
    float leg_length;           // In the model's units.
    uint32_t hangs_on[BW_ROLE_COUNT]; // The joint of the nearest role above, or BW_NONE.
    bw_vec3 sockets[BW_ROLE_COUNT];   // Where it sits on that joint, in that joint's space.

    bw_transform *pose; // Room for one pose, and for its joints in the model's space.
    bwi_affine *placed;
} bwi_puppet;

bw_status bwi_puppet_measure(bwi_puppet *puppet, const bw_model *model, const bw_humanoid *humanoid,
                             bwi_arena *arena, bw_error *error);

// Fills `pose` and `placed`.
void bwi_puppet_play(bwi_puppet *puppet, uint32_t clip, float time);

static inline bw_vec3 puppet_place(const bwi_puppet *puppet, uint32_t role) {
    return puppet->placed[puppet->joints[role]].origin;
}

static inline bw_quat placed_rotation(const bwi_affine *placed) {
    return bwi_affine_to_transform(placed).rotation;
}

// Gives the posture at a time.
typedef void bwi_posture_source(void *user, float time, bwi_posture *posture);

// Adds a clip to the puppet's own model, with evenly spaced keys.
bw_status bwi_puppet_record(bwi_puppet *puppet, bw_model *model, const char *name, float duration,
                            uint32_t key_count, bwi_posture_source *source, void *user,
                            bw_error *error);

#endif
