// An unrigged garment on its way onto a body. Everything is in the rest space, in metres.
#ifndef BILLOW_AUTHOR_WEAR_H
#define BILLOW_AUTHOR_WEAR_H

#include "author/body.h"
#include "author/study.h"

// An arm, from its shoulder to its wrist.
typedef struct bwi_arm {
    uint32_t joints[2]; // Upper and lower. BW_NONE on a body that is no humanoid.
    bw_vec3 points[3];  // As it is turned.
    float sleeve;       // How far along it there is cloth all round it.
} bwi_arm;

typedef struct bwi_wearing {
    bwi_cook *cook;
    bwi_body body; // With its arms turned as the garment was modelled.
    float height;
    bwi_arm arms[2];
    bwi_affine *turns; // For each joint, from the bind pose to that pose.
    bool is_turned;    // Some of those move their joints.

    uint32_t vertex_count; // Of all the garment's meshes.
    bw_vec3 *positions;
    bwi_triangle_tree cloth;
    bwi_blend *skins; // Their sources are joints.
} bwi_wearing;

// wear_arms.c. Turns the body's arms into the garment's sleeves, if it has any.
void bwi_wear_turn_arms(bwi_wearing *work, const bw_humanoid *humanoid);

// wear_ease.c. Moves the cloth out of the body.
bool bwi_wear_ease(bwi_wearing *work, float clearance);

// wear_weights.c. Fills in the skins.
bool bwi_wear_weigh(bwi_wearing *work);

static inline bwi_affine wearing_turn(const bwi_wearing *work, const bwi_blend *skin) {
    bwi_affine map = {0};
    for (uint32_t i = 0; i < skin->count; i++) {
        map = affine_add_scaled(&map, &work->turns[skin->sources[i]], skin->weights[i]);
    }
    return map;
}

#endif
