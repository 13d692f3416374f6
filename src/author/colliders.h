// Shapes as a setup writes them: in metres, along a joint's axes.
#ifndef BILLOW_AUTHOR_COLLIDERS_H
#define BILLOW_AUTHOR_COLLIDERS_H

#include "author/cook.h"

// The collider's name is the setup's own text.
bool bwi_read_collider(bwi_cook *cook, bw_value object, bwi_outfit_collider *collider);

// From the space of a collider on this joint, which may be BW_NONE, to the rest space.
bwi_affine bwi_collider_to_rest(const bwi_cook *cook, uint32_t joint);

// In metres, from a point in the rest space to one of the outfit's colliders; negative where
// it is solid.
float bwi_collider_distance(const bwi_cook *cook, const bwi_outfit_collider *collider,
                            bw_vec3 point);

// How far from a tapered capsule's first end to its second, from 0 to 1, lies the centre of the
// sphere of it that is nearest to the point.
float bwi_capsule_nearest(const bwi_shape *capsule, bw_vec3 point);

// Negative inside.
float bwi_shape_distance(const bwi_shape *shape, bw_vec3 point);

#endif
