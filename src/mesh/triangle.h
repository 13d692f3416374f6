// One triangle of a list, given as a pointer to its three vertex numbers.
#ifndef BILLOW_MESH_TRIANGLE_H
#define BILLOW_MESH_TRIANGLE_H

#include "base/maths.h"

// Along its normal, and as long as twice its area.
static inline bw_vec3 triangle_cross(const bw_vec3 *positions, const uint32_t *corners) {
    return vec3_cross(vec3_sub(positions[corners[1]], positions[corners[0]]),
                      vec3_sub(positions[corners[2]], positions[corners[0]]));
}

static inline float triangle_area(const bw_vec3 *positions, const uint32_t *corners) {
    return vec3_length(triangle_cross(positions, corners)) / 2;
}

static inline bw_vec3 triangle_point(const bw_vec3 *positions, const uint32_t *corners,
                                     const float weights[3]) {
    bw_vec3 first = positions[corners[0]];
    bw_vec3 point = vec3_add_scaled(first, vec3_sub(positions[corners[1]], first), weights[1]);
    return vec3_add_scaled(point, vec3_sub(positions[corners[2]], first), weights[2]);
}

static inline void triangle_flip(uint32_t *corners) {
    uint32_t second = corners[1];
    corners[1] = corners[2];
    corners[2] = second;
}

// Whether the segment from a to b passes through the triangle.
static inline bool segment_crosses(bw_vec3 a, bw_vec3 b, const bw_vec3 *positions,
                                   const uint32_t *corners) {
    bw_vec3 normal = triangle_cross(positions, corners);
    float start = vec3_dot(normal, vec3_sub(a, positions[corners[0]]));
    float end = vec3_dot(normal, vec3_sub(b, positions[corners[0]]));
    bool within = start * end < 0;
    for (int i = 0; within && i < 3; i++) {
        bw_vec3 crossing = vec3_lerp(a, b, start / (start - end));
        bw_vec3 side = vec3_cross(vec3_sub(positions[corners[i]], crossing),
                                  vec3_sub(positions[corners[(i + 1) % 3]], crossing));
        within = vec3_dot(normal, side) >= 0;
    }
    return within;
}

// How far from a to b, from 0 to 1, the segment is closest to the point.
static inline float segment_closest(bw_vec3 a, bw_vec3 b, bw_vec3 point) {
    bw_vec3 along = vec3_sub(b, a);
    float squared = vec3_dot(along, along);
    return squared > 0 ? clamp_float(vec3_dot(vec3_sub(point, a), along) / squared, 0, 1) : 0;
}

#endif
