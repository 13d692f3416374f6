// Shapes as a setup writes them: in metres, along a joint's axes.
#ifndef BILLOW_AUTHOR_COLLIDERS_H
#define BILLOW_AUTHOR_COLLIDERS_H

#include "author/cook.h"
#include "space/distance.h"

// The collider's name is the setup's own text, and any volume is in the arena.
bool bwi_read_collider(bwi_cook *cook, bw_value object, bwi_arena *arena,
                       bwi_outfit_collider *collider);

// From the space of a collider on this joint, which may be BW_NONE, to the rest space.
bwi_affine bwi_collider_to_rest(const bwi_cook *cook, uint32_t joint);

// The same from the joint's own units, which cooked colliders are in.
bwi_affine bwi_joint_to_rest(const bwi_cook *cook, uint32_t joint);

// One of the outfit's colliders, in the rest space.
void bwi_collider_at_rest(const bwi_cook *cook, const bwi_outfit_collider *collider,
                          bwi_obstacle *obstacle);

// In metres, from a point in the rest space to one of the outfit's colliders; negative where
// it is solid.
float bwi_collider_distance(const bwi_cook *cook, const bwi_outfit_collider *collider,
                            bw_vec3 point);

#endif
