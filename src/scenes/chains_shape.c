#include "scenes/chains_shape.h"

#include "scenes/builder.h"

#include <stdio.h>

#define TOP 1.6f
#define CIRCLE_RADIUS 0.13f
#define SECONDS_AHEAD 0.137f

static bw_vec3 on_circle(float radius, float turns, float height) {
    float angle = 2 * BWI_PI * turns;
    return vec3(radius * bwi_cos(angle), height, radius * bwi_sin(angle));
}

bw_vec3 chains_rest_position(uint32_t chain, uint32_t depth) {
    return on_circle(CIRCLE_RADIUS, (float)chain / CHAINS_COUNT,
                     TOP - CHAINS_BONE_LENGTH * (float)depth);
}

// A head of spheres on a neck of capsules, 1 cm clear of chains at rest.
chains_collider chains_collider_at(uint32_t index) {
    float radius = CIRCLE_RADIUS - CHAINS_HIT_RADIUS - CHAINS_COLLIDER_RADIUS - 0.01f;
    if (index < CHAINS_SPHERES) {
        bw_vec3 center = on_circle(radius, (float)index / CHAINS_SPHERES, TOP - 0.08f);
        return (chains_collider){center, center};
    }
    float turns = (float)(index - CHAINS_SPHERES) / (CHAINS_COLLIDERS - CHAINS_SPHERES);
    return (chains_collider){on_circle(radius, turns, TOP - 0.18f),
                             on_circle(radius, turns, TOP - 0.4f)};
}

bw_transform chains_root(uint32_t instance, uint32_t frame) {
    float time = (float)frame / CHAINS_FRAME_RATE + SECONDS_AHEAD * (float)instance;
    bw_transform root = bw_transform_identity();
    root.translation.x = 0.3f * bwi_sin(3 * time);
    root.rotation = bwi_quat_from_rotation_vector(vec3(0, 0.8f * bwi_sin(2 * time), 0));
    return root;
}

bw_status chains_model_create(bw_model **model, bw_error *error) {
    char names[CHAINS_JOINTS][16];
    builder_joint joints[CHAINS_JOINTS] = {{"Head", BW_NONE, {0, 0, 0}}};
    for (uint32_t chain = 0; chain < CHAINS_COUNT; chain++) {
        for (uint32_t depth = 0; depth <= CHAINS_BONES; depth++) {
            uint32_t joint = chains_joint(chain, depth);
            snprintf(names[joint], sizeof *names, "Chain%u.%u", chain, depth);
            joints[joint] = (builder_joint){names[joint], depth == 0 ? 0 : joint - 1,
                                            chains_rest_position(chain, depth)};
        }
    }
    builder build;
    builder_start(&build, joints, CHAINS_JOINTS, error);
    return builder_finish(&build, model);
}
