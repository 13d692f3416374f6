// Boxes along the axes.
#ifndef BILLOW_MESH_BOUNDS_H
#define BILLOW_MESH_BOUNDS_H

#include "base/maths.h"

typedef struct bwi_bounds {
    bw_vec3 lower, upper;
} bwi_bounds;

static inline bwi_bounds bounds_empty(void) {
    return (bwi_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

static inline bwi_bounds bounds_with(bwi_bounds bounds, bw_vec3 point) {
    return (bwi_bounds){vec3_min(bounds.lower, point), vec3_max(bounds.upper, point)};
}

// The distance between two boxes, which is 0 if they overlap.
static inline float bounds_gap(bwi_bounds a, bwi_bounds b) {
    bw_vec3 apart = vec3_max(vec3_sub(a.lower, b.upper), vec3_sub(b.lower, a.upper));
    return vec3_length(vec3_max(apart, vec3(0, 0, 0)));
}

static inline bwi_bounds bounds_of(const bw_vec3 *points, uint32_t count) {
    bwi_bounds bounds = bounds_empty();
    for (uint32_t i = 0; i < count; i++) {
        bounds = bounds_with(bounds, points[i]);
    }
    return bounds;
}

static inline bwi_bounds bounds_grown(bwi_bounds bounds, float margin) {
    bw_vec3 reach = {margin, margin, margin};
    return (bwi_bounds){vec3_sub(bounds.lower, reach), vec3_add(bounds.upper, reach)};
}

// Bits 0, 1 and 2 of `corner` choose the upper side on x, y and z.
static inline bw_vec3 bounds_corner(bwi_bounds bounds, uint32_t corner) {
    return vec3(corner & 1 ? bounds.upper.x : bounds.lower.x,
                corner & 2 ? bounds.upper.y : bounds.lower.y,
                corner & 4 ? bounds.upper.z : bounds.lower.z);
}

// 0 for an empty box.
static inline bw_vec3 bounds_size(bwi_bounds bounds) {
    return vec3_max(vec3_sub(bounds.upper, bounds.lower), vec3(0, 0, 0));
}

static inline float bounds_diagonal(bwi_bounds bounds) {
    return vec3_length(bounds_size(bounds));
}

// 0 inside.
static inline float bounds_distance(bwi_bounds bounds, bw_vec3 point) {
    return vec3_distance(point, vec3_min(vec3_max(point, bounds.lower), bounds.upper));
}

#endif
