// Seeded random points, the same on every machine.
#ifndef BILLOW_SCENES_SCATTER_H
#define BILLOW_SCENES_SCATTER_H

#include "base/hash.h"
#include "base/maths.h"

static inline uint64_t scatter_seed(uint32_t item, uint32_t stream) {
    return bwi_hash(stream, &item, sizeof item);
}

// From -1 to 1.
static inline float scatter_number(uint64_t *seed) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (float)(*seed >> 40) / (1 << 23) - 1;
}

static inline bw_vec3 scatter_in_cube(uint64_t *seed) {
    float x = scatter_number(seed);
    float y = scatter_number(seed);
    return vec3(x, y, scatter_number(seed));
}

static inline bw_vec3 scatter_in_ball(uint64_t *seed) {
    bw_vec3 point = scatter_in_cube(seed);
    while (vec3_dot(point, point) > 1) {
        point = scatter_in_cube(seed);
    }
    return point;
}

#endif
