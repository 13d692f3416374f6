// A checked copy of a skeleton, which models, outfits and characters each keep.
#ifndef BILLOW_MESH_SKELETON_H
#define BILLOW_MESH_SKELETON_H

#include "base/arena.h"
#include "base/maths.h"

#include <billow/skeleton.h>

typedef struct bwi_skeleton {
    bw_skeleton view;
    const uint32_t *order; // Every joint, parents before their children.
} bwi_skeleton;

// Refuses bad parents, cycles, repeated names and numbers that are not finite.
bw_status bwi_skeleton_copy(bwi_skeleton *copy, const bw_skeleton *skeleton, bwi_arena *arena,
                            bw_error *error);

// As bw_skeleton_find, with an error that suggests the nearest names.
uint32_t bwi_skeleton_require(const bw_skeleton *skeleton, const char *name, bw_error *error);

// Whether a joint is `top`, or below it. The skeleton has no cycle.
bool bwi_skeleton_is_within(const bw_skeleton *skeleton, uint32_t joint, uint32_t top);

// Turns a pose into each joint's map to the model's space.
void bwi_skeleton_pose(const bwi_skeleton *skeleton, const bw_transform *pose, bwi_affine *joints);

#endif
