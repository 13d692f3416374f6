// Fitting tapered capsules to points on a surface.
#ifndef BILLOW_AUTHOR_CAPSULES_H
#define BILLOW_AUTHOR_CAPSULES_H

#include "space/shape.h"

enum { BWI_MOST_CAPSULES = 4 };

typedef struct bwi_capsules {
    uint32_t count;
    bwi_shape shapes[BWI_MOST_CAPSULES];
} bwi_capsules;

// As few as follow the points well: one for a limb, and several side by side for a wide torso.
// Each capsule costs time in every substep, so it has to lessen the mean miss by `price`.
bwi_capsules bwi_fit_capsules(const bw_vec3 *points, uint32_t count, float price);

// Negative inside.
float bwi_capsule_distance(const bwi_shape *capsule, bw_vec3 point);

// Draws the capsule's near side back until the point is `gap` outside it, or the capsule has no
// radius left. What was outside stays outside.
void bwi_capsule_yield(bwi_shape *capsule, bw_vec3 point, float gap);

#endif
