// The signed distance from one point to an obstacle. distance_lanes.h measures eight.
#ifndef BILLOW_SPACE_DISTANCE_H
#define BILLOW_SPACE_DISTANCE_H

#include "space/solid.h"

// A shape that stands still. The obstacle has no drift.
void bwi_obstacle_place(bwi_obstacle *obstacle, const bwi_shape *shape, const bwi_affine *map);

// Negative where it is solid. `normal` gets the way out.
float bwi_obstacle_distance(const bwi_obstacle *obstacle, bw_vec3 point, bw_vec3 *normal);

#endif
