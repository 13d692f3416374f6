// Work other than cooking that needs a model's bind pose and a setup's header.
#ifndef BILLOW_AUTHOR_STUDY_H
#define BILLOW_AUTHOR_STUDY_H

#include "author/surface.h"

#include <billow/humanoid.h>

typedef bool bwi_study(bwi_cook *cook, void *user);

// cook.c. Calls `study` with a cook that has its stance, and a copy of the setup that has the same
// handles. A null setup is an empty one.
bw_status bwi_cook_study(const bw_model *model, const bw_setup *setup, bwi_study *study, void *user,
                         bw_error *error);

// cook.c. The study that cooks, for another to call before it looks at the garments.
bool bwi_run_stages(bwi_cook *cook, void *user);

// Gathers the skinned meshes, or if there are none and `or_rigid`, all the others.
bool bwi_gather_skinned(bwi_cook *cook, bool or_rigid, bwi_surface *surface);

// Checks the humanoid that is given, or else finds one. With none to find, no role has a joint.
bool bwi_study_humanoid(bwi_cook *cook, const bw_humanoid *given, bw_humanoid *humanoid);

// The lowest and the highest of some points, along a direction.
typedef struct bwi_extent {
    float low, high;
} bwi_extent;

bwi_extent bwi_extent_of(const bw_vec3 *points, const uint32_t *triangles, uint32_t triangle_count,
                         bw_vec3 direction);

#endif
