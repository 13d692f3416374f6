// The body that cloth should stay out of: the model's skinned triangles that are neither cloth
// nor on a chain.
// Rigid meshes count only in a model that has no others, because a character's rigid meshes are
// props, and files often hold every alternative weapon at once.
#ifndef BILLOW_TRIAL_BODY_H
#define BILLOW_TRIAL_BODY_H

#include "mesh/closest.h"
#include "trial/trial.h"

typedef struct bwi_body {
    uint32_t *first_vertex; // For each mesh of the model, or BW_NONE if it is no part of the body.
    uint32_t *chains;       // For each joint, the bone cloth that it is in or below, or BW_NONE.
    bw_vec3 *positions;
    bwi_triangle_tree tree;
} bwi_body;

// Both take the trial's present pose. The first returns false when memory runs out.
bool bwi_body_build(bwi_body *body, bw_trial *trial, bwi_arena *arena);
void bwi_body_pose(bwi_body *body, bw_trial *trial);

// How far a point is behind the nearest surface, in the model's units; 0 outside.
float bwi_body_depth(const bwi_body *body, bw_vec3 point);

#endif
