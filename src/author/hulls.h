// Fitting convex hulls to points on a surface.
#ifndef BILLOW_AUTHOR_HULLS_H
#define BILLOW_AUTHOR_HULLS_H

#include "author/clearance.h"

enum { BWI_MOST_HULLS = 4 };

typedef struct bwi_hulls {
    uint32_t count; // 0 if the points are flat.
    bwi_polytope shapes[BWI_MOST_HULLS];
} bwi_hulls;

// Hulls that hold every point: one, or several for a part with a deep hollow. `spare` has room for
// one point more, and the points are left in no order.
void bwi_fit_hulls(bwi_hulls *hulls, bw_vec3 *points, bw_vec3 *spare, uint32_t count);

float bwi_polytope_volume(const bwi_polytope *shape);

// Cuts the hull back until the cloth has its room. Returns false if that leaves nothing.
bool bwi_polytope_yield(bwi_polytope *shape, const bwi_clearance *room);

#endif
