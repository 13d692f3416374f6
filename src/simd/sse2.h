// The 8-lane float as two SSE2 registers, which every x86-64 processor has. It is exact. See
// lanes.h.
#ifndef BILLOW_SIMD_SSE2_H
#define BILLOW_SIMD_SSE2_H

#include "simd/block.h"

#include <emmintrin.h>

typedef struct f8 {
    __m128 low, high;
} f8;

typedef f8 m8;

typedef struct v8 {
    f8 x, y, z;
} v8;

#define ON_BOTH_HALVES(name, instruction)                                                          \
    LANES_INLINE f8 name(f8 a, f8 b) {                                                             \
        return (f8){instruction(a.low, b.low), instruction(a.high, b.high)};                       \
    }

ON_BOTH_HALVES(f8_add, _mm_add_ps)
ON_BOTH_HALVES(f8_sub, _mm_sub_ps)
ON_BOTH_HALVES(f8_mul, _mm_mul_ps)
ON_BOTH_HALVES(f8_div, _mm_div_ps)
ON_BOTH_HALVES(f8_min, _mm_min_ps)
ON_BOTH_HALVES(f8_max, _mm_max_ps)
ON_BOTH_HALVES(f8_less, _mm_cmplt_ps)
ON_BOTH_HALVES(bits_and, _mm_and_ps)
ON_BOTH_HALVES(bits_and_not, _mm_andnot_ps)
ON_BOTH_HALVES(bits_or, _mm_or_ps)

#undef ON_BOTH_HALVES

LANES_INLINE f8 f8_splat(float value) {
    return (f8){_mm_set1_ps(value), _mm_set1_ps(value)};
}

LANES_INLINE f8 f8_load(const float *floats) {
    return (f8){_mm_load_ps(floats), _mm_load_ps(floats + 4)};
}

LANES_INLINE f8 f8_load_any(const float *floats) {
    return (f8){_mm_loadu_ps(floats), _mm_loadu_ps(floats + 4)};
}

LANES_INLINE void f8_store(float *floats, f8 a) {
    _mm_store_ps(floats, a.low);
    _mm_store_ps(floats + 4, a.high);
}

LANES_INLINE f8 f8_sqrt(f8 a) {
    return (f8){_mm_sqrt_ps(a.low), _mm_sqrt_ps(a.high)};
}

LANES_INLINE f8 f8_abs(f8 a) {
    return bits_and_not(f8_splat(-0.0f), a);
}

LANES_INLINE f8 f8_select(m8 choice, f8 yes, f8 no) {
    return bits_or(bits_and(choice, yes), bits_and_not(choice, no));
}

LANES_INLINE f8 f8_keep(m8 choice, f8 yes) {
    return bits_and(choice, yes);
}

LANES_INLINE uint32_t m8_bits(m8 truths) {
    return (uint32_t)(_mm_movemask_ps(truths.low) | _mm_movemask_ps(truths.high) << 4);
}

LANES_INLINE void read_four(const float *const *points, __m128 *x, __m128 *y, __m128 *z) {
    __m128 rows[4] = {_mm_loadu_ps(points[0]), _mm_loadu_ps(points[1]), _mm_loadu_ps(points[2]),
                      _mm_loadu_ps(points[3])};
    _MM_TRANSPOSE4_PS(rows[0], rows[1], rows[2], rows[3]);
    *x = rows[0];
    *y = rows[1];
    *z = rows[2];
}

LANES_INLINE v8 v8_from_points(const float *const points[BWI_LANES]) {
    v8 v;
    read_four(points, &v.x.low, &v.y.low, &v.z.low);
    read_four(points + 4, &v.x.high, &v.y.high, &v.z.high);
    return v;
}

LANES_INLINE f8 f8_from_fourths(const float *const points[BWI_LANES]) {
    return (f8){_mm_setr_ps(points[0][3], points[1][3], points[2][3], points[3][3]),
                _mm_setr_ps(points[4][3], points[5][3], points[6][3], points[7][3])};
}

LANES_INLINE void write_fours(float *const *points, __m128 x, __m128 y, __m128 z, __m128 w) {
    _MM_TRANSPOSE4_PS(x, y, z, w);
    _mm_storeu_ps(points[0], x);
    _mm_storeu_ps(points[1], y);
    _mm_storeu_ps(points[2], z);
    _mm_storeu_ps(points[3], w);
}

LANES_INLINE void v8_to_fours(float *const points[BWI_LANES], v8 v, f8 fourths) {
    write_fours(points, v.x.low, v.y.low, v.z.low, fourths.low);
    write_fours(points + 4, v.x.high, v.y.high, v.z.high, fourths.high);
}

LANES_INLINE void write_row(float *address, __m128 row, bool whole) {
    if (whole) {
        _mm_storeu_ps(address, row);
    } else {
        _mm_storeu_si64(address, _mm_castps_si128(row));
        _mm_store_ss(address + 2, _mm_movehl_ps(row, row));
    }
}

LANES_INLINE void write_four(float *const *addresses, __m128 x, __m128 y, __m128 z, bool whole) {
    __m128 front = _mm_unpacklo_ps(x, y);
    __m128 back = _mm_unpackhi_ps(x, y);
    write_row(addresses[0], _mm_shuffle_ps(front, z, _MM_SHUFFLE(0, 0, 1, 0)), whole);
    write_row(addresses[1], _mm_shuffle_ps(front, z, _MM_SHUFFLE(1, 1, 3, 2)), whole);
    write_row(addresses[2], _mm_shuffle_ps(back, z, _MM_SHUFFLE(2, 2, 1, 0)), whole);
    write_row(addresses[3], _mm_shuffle_ps(back, z, _MM_SHUFFLE(3, 3, 3, 2)), whole);
}

LANES_INLINE void v8_to_points(float *const points[BWI_LANES], v8 v) {
    write_four(points, v.x.low, v.y.low, v.z.low, true);
    write_four(points + 4, v.x.high, v.y.high, v.z.high, true);
}

LANES_INLINE void v8_to_triples(float *const triples[BWI_LANES], v8 v) {
    write_four(triples, v.x.low, v.y.low, v.z.low, false);
    write_four(triples + 4, v.x.high, v.y.high, v.z.high, false);
}

#include "simd/exact.h"
#include "simd/lanes.h"

#endif
