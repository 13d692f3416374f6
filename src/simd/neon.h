// The 8-lane float as two NEON registers, which every 64-bit ARM processor has. It is exact unless
// BWI_LANES_FAST is defined. See lanes.h.
#ifndef BILLOW_SIMD_NEON_H
#define BILLOW_SIMD_NEON_H

#include "simd/block.h"

#include <arm_neon.h>

typedef struct f8 {
    float32x4_t low, high;
} f8;

typedef struct m8 {
    uint32x4_t low, high;
} m8;

typedef struct v8 {
    f8 x, y, z;
} v8;

#define ON_BOTH_HALVES(type, name, instruction)                                                    \
    LANES_INLINE type name(f8 a, f8 b) {                                                           \
        return (type){instruction(a.low, b.low), instruction(a.high, b.high)};                     \
    }

ON_BOTH_HALVES(f8, f8_add, vaddq_f32)
ON_BOTH_HALVES(f8, f8_sub, vsubq_f32)
ON_BOTH_HALVES(f8, f8_mul, vmulq_f32)
ON_BOTH_HALVES(f8, f8_div, vdivq_f32)
ON_BOTH_HALVES(m8, f8_less, vcltq_f32)

#undef ON_BOTH_HALVES

LANES_INLINE f8 f8_splat(float value) {
    return (f8){vdupq_n_f32(value), vdupq_n_f32(value)};
}

LANES_INLINE f8 f8_load_any(const float *floats) {
    return (f8){vld1q_f32(floats), vld1q_f32(floats + 4)};
}

LANES_INLINE f8 f8_load(const float *floats) {
    return f8_load_any(floats);
}

LANES_INLINE void f8_store(float *floats, f8 a) {
    vst1q_f32(floats, a.low);
    vst1q_f32(floats + 4, a.high);
}

LANES_INLINE f8 f8_sqrt(f8 a) {
    return (f8){vsqrtq_f32(a.low), vsqrtq_f32(a.high)};
}

LANES_INLINE f8 f8_abs(f8 a) {
    return (f8){vabsq_f32(a.low), vabsq_f32(a.high)};
}

LANES_INLINE f8 f8_select(m8 choice, f8 yes, f8 no) {
    return (f8){vbslq_f32(choice.low, yes.low, no.low), vbslq_f32(choice.high, yes.high, no.high)};
}

LANES_INLINE f8 f8_keep(m8 choice, f8 yes) {
    return (f8){vreinterpretq_f32_u32(vandq_u32(choice.low, vreinterpretq_u32_f32(yes.low))),
                vreinterpretq_f32_u32(vandq_u32(choice.high, vreinterpretq_u32_f32(yes.high)))};
}

// NEON's own minimum and maximum treat NaN, and the sign of zero, otherwise than lanes.h asks.
LANES_INLINE f8 f8_min(f8 a, f8 b) {
    return f8_select(f8_less(a, b), a, b);
}

LANES_INLINE f8 f8_max(f8 a, f8 b) {
    return f8_select(f8_less(b, a), a, b);
}

LANES_INLINE uint32_t m8_bits(m8 truths) {
    static const uint16_t bits[BWI_LANES] = {1, 2, 4, 8, 16, 32, 64, 128};
    uint16x8_t narrow =
        vuzp1q_u16(vreinterpretq_u16_u32(truths.low), vreinterpretq_u16_u32(truths.high));
    return vaddvq_u16(vandq_u16(narrow, vld1q_u16(bits)));
}

#ifdef BWI_LANES_FAST
LANES_INLINE f8 f8_madd(f8 a, f8 b, f8 c) {
    return (f8){vfmaq_f32(c.low, a.low, b.low), vfmaq_f32(c.high, a.high, b.high)};
}

LANES_INLINE f8 f8_nmadd(f8 a, f8 b, f8 c) {
    return (f8){vfmsq_f32(c.low, a.low, b.low), vfmsq_f32(c.high, a.high, b.high)};
}

// An estimate has 8 bits, and one step of Newton's method doubles them.
LANES_INLINE float32x4_t reciprocal_of_four(float32x4_t a) {
    float32x4_t estimate = vrecpeq_f32(a);
    return vmulq_f32(estimate, vrecpsq_f32(a, estimate));
}

// The estimate is squared first, since only the step's own product of 0 and infinity is not NaN.
LANES_INLINE float32x4_t rsqrt_of_four(float32x4_t a) {
    float32x4_t estimate = vrsqrteq_f32(a);
    return vmulq_f32(estimate, vrsqrtsq_f32(a, vmulq_f32(estimate, estimate)));
}

LANES_INLINE f8 f8_rough_reciprocal(f8 a) {
    return (f8){reciprocal_of_four(a.low), reciprocal_of_four(a.high)};
}

LANES_INLINE f8 f8_rough_rsqrt(f8 a) {
    return (f8){rsqrt_of_four(a.low), rsqrt_of_four(a.high)};
}
#else
#include "simd/exact.h"
#endif

typedef struct four_rows {
    float32x4_t a, b, c, d;
} four_rows;

LANES_INLINE four_rows transpose_four(float32x4_t a, float32x4_t b, float32x4_t c, float32x4_t d) {
    float32x4_t front_ac = vzip1q_f32(a, c);
    float32x4_t front_bd = vzip1q_f32(b, d);
    float32x4_t back_ac = vzip2q_f32(a, c);
    float32x4_t back_bd = vzip2q_f32(b, d);
    return (four_rows){vzip1q_f32(front_ac, front_bd), vzip2q_f32(front_ac, front_bd),
                       vzip1q_f32(back_ac, back_bd), vzip2q_f32(back_ac, back_bd)};
}

LANES_INLINE four_rows read_four(const float *const *points) {
    return transpose_four(vld1q_f32(points[0]), vld1q_f32(points[1]), vld1q_f32(points[2]),
                          vld1q_f32(points[3]));
}

LANES_INLINE v8 v8_from_points(const float *const points[BWI_LANES]) {
    four_rows low = read_four(points);
    four_rows high = read_four(points + 4);
    return (v8){{low.a, high.a}, {low.b, high.b}, {low.c, high.c}};
}

LANES_INLINE f8 f8_from_fourths(const float *const points[BWI_LANES]) {
    return (f8){read_four(points).d, read_four(points + 4).d};
}

LANES_INLINE void write_row(float *address, float32x4_t row, bool whole) {
    if (whole) {
        vst1q_f32(address, row);
    } else {
        vst1_f32(address, vget_low_f32(row));
        vst1q_lane_f32(address + 2, row, 2);
    }
}

LANES_INLINE void write_four(float *const *addresses, four_rows rows, bool whole) {
    write_row(addresses[0], rows.a, whole);
    write_row(addresses[1], rows.b, whole);
    write_row(addresses[2], rows.c, whole);
    write_row(addresses[3], rows.d, whole);
}

LANES_INLINE void write_eight(float *const *addresses, v8 v, f8 fourths, bool whole) {
    write_four(addresses, transpose_four(v.x.low, v.y.low, v.z.low, fourths.low), whole);
    write_four(addresses + 4, transpose_four(v.x.high, v.y.high, v.z.high, fourths.high), whole);
}

LANES_INLINE void v8_to_fours(float *const points[BWI_LANES], v8 v, f8 fourths) {
    write_eight(points, v, fourths, true);
}

LANES_INLINE void v8_to_points(float *const points[BWI_LANES], v8 v) {
    write_eight(points, v, v.z, true);
}

LANES_INLINE void v8_to_triples(float *const triples[BWI_LANES], v8 v) {
    write_eight(triples, v, v.z, false);
}

#include "simd/lanes.h"

#endif
