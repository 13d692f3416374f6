// The 8-lane float as one AVX2 register. It is exact unless BWI_LANES_FAST is defined. See lanes.h.
#ifndef BILLOW_SIMD_AVX2_H
#define BILLOW_SIMD_AVX2_H

#include "simd/block.h"

#include <immintrin.h>

typedef __m256 f8;
typedef __m256 m8;

typedef struct v8 {
    f8 x, y, z;
} v8;

#define f8_splat _mm256_set1_ps
#define f8_load _mm256_load_ps
#define f8_load_any _mm256_loadu_ps
#define f8_store _mm256_store_ps
#define f8_add _mm256_add_ps
#define f8_sub _mm256_sub_ps
#define f8_mul _mm256_mul_ps
#define f8_div _mm256_div_ps
#define f8_min _mm256_min_ps
#define f8_max _mm256_max_ps
#define f8_sqrt _mm256_sqrt_ps

#ifdef BWI_LANES_FAST
#define f8_madd _mm256_fmadd_ps
#define f8_nmadd _mm256_fnmadd_ps
#define f8_rough_reciprocal _mm256_rcp_ps
#define f8_rough_rsqrt _mm256_rsqrt_ps
#else
#include "simd/exact.h"
#endif

LANES_INLINE f8 f8_abs(f8 a) {
    return _mm256_andnot_ps(f8_splat(-0.0f), a);
}

LANES_INLINE m8 f8_less(f8 a, f8 b) {
    return _mm256_cmp_ps(a, b, _CMP_LT_OQ);
}

LANES_INLINE f8 f8_select(m8 choice, f8 yes, f8 no) {
    return _mm256_blendv_ps(no, yes, choice);
}

LANES_INLINE f8 f8_keep(m8 choice, f8 yes) {
    return _mm256_and_ps(choice, yes);
}

LANES_INLINE uint32_t m8_bits(m8 truths) {
    return (uint32_t)_mm256_movemask_ps(truths);
}

// Whole points and a transpose are several times faster than the gather instruction. This is the
// transpose's first half: x and y of two pairs of points, or else their z and w.
LANES_INLINE f8 read_pairs(const float *const *points, bool second_half) {
    f8 first = _mm256_loadu2_m128(points[4], points[0]);
    f8 second = _mm256_loadu2_m128(points[5], points[1]);
    return second_half ? _mm256_shuffle_ps(first, second, _MM_SHUFFLE(3, 2, 3, 2))
                       : _mm256_shuffle_ps(first, second, _MM_SHUFFLE(1, 0, 1, 0));
}

LANES_INLINE v8 v8_from_points(const float *const points[BWI_LANES]) {
    f8 front = read_pairs(points, false);
    f8 back = read_pairs(points + 2, false);
    return (v8){_mm256_shuffle_ps(front, back, _MM_SHUFFLE(2, 0, 2, 0)),
                _mm256_shuffle_ps(front, back, _MM_SHUFFLE(3, 1, 3, 1)),
                _mm256_shuffle_ps(read_pairs(points, true), read_pairs(points + 2, true),
                                  _MM_SHUFFLE(2, 0, 2, 0))};
}

LANES_INLINE f8 f8_from_fourths(const float *const points[BWI_LANES]) {
    return _mm256_shuffle_ps(read_pairs(points, true), read_pairs(points + 2, true),
                             _MM_SHUFFLE(3, 1, 3, 1));
}

LANES_INLINE void write_pairs(float *const *points, f8 xy, f8 zw) {
    _mm256_storeu2_m128(points[4], points[0], _mm256_shuffle_ps(xy, zw, _MM_SHUFFLE(1, 0, 1, 0)));
    _mm256_storeu2_m128(points[5], points[1], _mm256_shuffle_ps(xy, zw, _MM_SHUFFLE(3, 2, 3, 2)));
}

LANES_INLINE void v8_to_fours(float *const points[BWI_LANES], v8 v, f8 fourths) {
    write_pairs(points, _mm256_unpacklo_ps(v.x, v.y), _mm256_unpacklo_ps(v.z, fourths));
    write_pairs(points + 2, _mm256_unpackhi_ps(v.x, v.y), _mm256_unpackhi_ps(v.z, fourths));
}

LANES_INLINE void v8_to_points(float *const points[BWI_LANES], v8 v) {
    f8 front = _mm256_unpacklo_ps(v.x, v.y);
    f8 back = _mm256_unpackhi_ps(v.x, v.y);
    _mm256_storeu2_m128(points[4], points[0],
                        _mm256_shuffle_ps(front, v.z, _MM_SHUFFLE(0, 0, 1, 0)));
    _mm256_storeu2_m128(points[5], points[1],
                        _mm256_shuffle_ps(front, v.z, _MM_SHUFFLE(1, 1, 3, 2)));
    _mm256_storeu2_m128(points[6], points[2],
                        _mm256_shuffle_ps(back, v.z, _MM_SHUFFLE(2, 2, 1, 0)));
    _mm256_storeu2_m128(points[7], points[3],
                        _mm256_shuffle_ps(back, v.z, _MM_SHUFFLE(3, 3, 3, 2)));
}

LANES_INLINE void write_two_triples(float *first, float *second, __m128 pairs, const float *z) {
    _mm_storeu_si64(first, _mm_castps_si128(pairs));
    first[2] = z[0];
    _mm_storeh_pi((__m64 *)(void *)second, pairs);
    second[2] = z[1];
}

LANES_INLINE void v8_to_triples(float *const triples[BWI_LANES], v8 v) {
    f8 front = _mm256_unpacklo_ps(v.x, v.y);
    f8 back = _mm256_unpackhi_ps(v.x, v.y);
    bwi_floats z;
    f8_store(z.lanes, v.z);
    write_two_triples(triples[0], triples[1], _mm256_castps256_ps128(front), z.lanes);
    write_two_triples(triples[2], triples[3], _mm256_castps256_ps128(back), z.lanes + 2);
    write_two_triples(triples[4], triples[5], _mm256_extractf128_ps(front, 1), z.lanes + 4);
    write_two_triples(triples[6], triples[7], _mm256_extractf128_ps(back, 1), z.lanes + 6);
}

#include "simd/lanes.h"

#endif
