// A spine is a segment deep inside an obstacle. Whatever has not crossed it is still on the side
// that it came from, and a sheet that it pierces is caught on the obstacle.
#ifndef BILLOW_SPACE_SPINE_H
#define BILLOW_SPACE_SPINE_H

#include "space/hull.h"

struct bwi_obstacle;

typedef struct bwi_spine {
    bw_vec3 start;     // The end at a limb's joint.
    bw_vec3 direction; // Toward the limb's tip. Unit, or 0 with no length.
    float length;
    float radius; // Everything this near the segment is inside,
    float reach;  // and nothing further than this is.
    bool convex;
} bwi_spine;

// In the hull's own space, whose origin is taken for the joint.
bwi_spine bwi_hull_spine(const bwi_hull *hull);

// For any obstacle but a plane.
bwi_spine bwi_obstacle_spine(const struct bwi_obstacle *obstacle);

// From where the obstacle's material is at one fraction of its sweep, to where it is at another.
bwi_affine bwi_obstacle_carry(const struct bwi_obstacle *obstacle, float from, float to);

static inline bw_vec3 spine_point(const bwi_spine *spine, float along) {
    return vec3_add_scaled(spine->start, spine->direction, along);
}

#endif
