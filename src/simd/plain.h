// The 8-lane float in plain C, for any processor. It is exact. See lanes.h.
#ifndef BILLOW_SIMD_PLAIN_H
#define BILLOW_SIMD_PLAIN_H

#include "simd/block.h"

#include <string.h>

// Forcing these loops inline would multiply the build time, for a table that is a fallback.
#undef LANES_HOT
#define LANES_HOT static inline

typedef struct f8 {
    float lanes[BWI_LANES];
} f8;

typedef uint32_t m8;

typedef struct v8 {
    f8 x, y, z;
} v8;

#define LANEWISE(name, parameters, lane_value)                                                     \
    LANES_INLINE f8 name parameters {                                                              \
        f8 result;                                                                                 \
        for (int i = 0; i < BWI_LANES; i++) {                                                      \
            result.lanes[i] = (lane_value);                                                        \
        }                                                                                          \
        return result;                                                                             \
    }

LANEWISE(f8_splat, (float value), value)
LANEWISE(f8_load, (const float *floats), floats[i])
LANEWISE(f8_load_any, (const float *floats), floats[i])
LANEWISE(f8_add, (f8 a, f8 b), a.lanes[i] + b.lanes[i])
LANEWISE(f8_sub, (f8 a, f8 b), a.lanes[i] - b.lanes[i])
LANEWISE(f8_mul, (f8 a, f8 b), a.lanes[i] * b.lanes[i])
LANEWISE(f8_div, (f8 a, f8 b), a.lanes[i] / b.lanes[i])
LANEWISE(f8_min, (f8 a, f8 b), min_float(a.lanes[i], b.lanes[i]))
LANEWISE(f8_max, (f8 a, f8 b), max_float(a.lanes[i], b.lanes[i]))
LANEWISE(f8_sqrt, (f8 a), sqrtf(a.lanes[i]))
LANEWISE(f8_abs, (f8 a), fabsf(a.lanes[i]))
LANEWISE(f8_select, (m8 choice, f8 yes, f8 no), choice >> i & 1 ? yes.lanes[i] : no.lanes[i])
LANEWISE(f8_keep, (m8 choice, f8 yes), choice >> i & 1 ? yes.lanes[i] : 0)

#undef LANEWISE

LANES_INLINE void f8_store(float *floats, f8 a) {
    memcpy(floats, a.lanes, sizeof a.lanes);
}

LANES_INLINE m8 f8_less(f8 a, f8 b) {
    m8 bits = 0;
    for (int i = 0; i < BWI_LANES; i++) {
        bits |= (m8)(a.lanes[i] < b.lanes[i]) << i;
    }
    return bits;
}

LANES_INLINE uint32_t m8_bits(m8 truths) {
    return truths;
}

LANES_INLINE v8 v8_from_points(const float *const points[BWI_LANES]) {
    v8 v;
    for (int i = 0; i < BWI_LANES; i++) {
        v.x.lanes[i] = points[i][0];
        v.y.lanes[i] = points[i][1];
        v.z.lanes[i] = points[i][2];
    }
    return v;
}

LANES_INLINE void v8_to_triples(float *const triples[BWI_LANES], v8 v) {
    for (int i = 0; i < BWI_LANES; i++) {
        vec3_store(triples[i], vec3(v.x.lanes[i], v.y.lanes[i], v.z.lanes[i]));
    }
}

LANES_INLINE f8 f8_from_fourths(const float *const points[BWI_LANES]) {
    f8 fourths;
    for (int i = 0; i < BWI_LANES; i++) {
        fourths.lanes[i] = points[i][3];
    }
    return fourths;
}

LANES_INLINE void v8_to_fours(float *const points[BWI_LANES], v8 v, f8 fourths) {
    v8_to_triples(points, v);
    for (int i = 0; i < BWI_LANES; i++) {
        points[i][3] = fourths.lanes[i];
    }
}

LANES_INLINE void v8_to_points(float *const points[BWI_LANES], v8 v) {
    v8_to_fours(points, v, v.z);
}

#include "simd/exact.h"
#include "simd/lanes.h"

#endif
