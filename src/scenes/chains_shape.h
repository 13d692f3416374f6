// The chains benchmark's skeleton, colliders and motion, which every solver is given.
#ifndef BILLOW_SCENES_CHAINS_SHAPE_H
#define BILLOW_SCENES_CHAINS_SHAPE_H

#include <billow/model.h>

enum {
    CHAINS_FRAME_RATE = 60,
    CHAINS_COUNT = 20,
    CHAINS_BONES = 6, // In each chain. A last joint beyond them marks its tip, and does not turn.
    CHAINS_TURNING_JOINTS = CHAINS_COUNT * CHAINS_BONES,
    CHAINS_JOINTS = 1 + CHAINS_COUNT * (CHAINS_BONES + 1), // The first carries all the rest.
    CHAINS_SPHERES = 8,
    CHAINS_COLLIDERS = CHAINS_SPHERES + 4,
};

#define CHAINS_BONE_LENGTH 0.06f
#define CHAINS_COLLIDER_RADIUS 0.05f

// As VRM defines them.
#define CHAINS_STIFFNESS 1.0f
#define CHAINS_DRAG_FORCE 0.4f
#define CHAINS_GRAVITY_POWER 0.2f
#define CHAINS_HIT_RADIUS 0.02f

// In the character's space. A sphere ends where it starts.
typedef struct chains_collider {
    bw_vec3 start, end;
} chains_collider;

static inline uint32_t chains_joint(uint32_t chain, uint32_t depth) {
    return 1 + chain * (CHAINS_BONES + 1) + depth;
}

// In the character's space. The chains hang straight down.
bw_vec3 chains_rest_position(uint32_t chain, uint32_t depth);

chains_collider chains_collider_at(uint32_t index);

// Where an instance's root is at a frame.
bw_transform chains_root(uint32_t instance, uint32_t frame);

// A skeleton, with no mesh. The model is null after a failure.
bw_status chains_model_create(bw_model **model, bw_error *error);

#endif
