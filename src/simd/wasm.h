// The 8-lane float as two WebAssembly vectors. It is exact. See lanes.h.
#ifndef BILLOW_SIMD_WASM_H
#define BILLOW_SIMD_WASM_H

#include "simd/block.h"

#include <wasm_simd128.h>

typedef struct f8 {
    v128_t low, high;
} f8;

typedef f8 m8;

typedef struct v8 {
    f8 x, y, z;
} v8;

#define ON_BOTH_HALVES(name, instruction)                                                          \
    LANES_INLINE f8 name(f8 a, f8 b) {                                                             \
        return (f8){instruction(a.low, b.low), instruction(a.high, b.high)};                       \
    }

// These keep their first argument when either is NaN, and are one instruction on x86.
#define PSEUDO_MIN(a, b) wasm_f32x4_pmin(b, a)
#define PSEUDO_MAX(a, b) wasm_f32x4_pmax(b, a)

ON_BOTH_HALVES(f8_add, wasm_f32x4_add)
ON_BOTH_HALVES(f8_sub, wasm_f32x4_sub)
ON_BOTH_HALVES(f8_mul, wasm_f32x4_mul)
ON_BOTH_HALVES(f8_div, wasm_f32x4_div)
ON_BOTH_HALVES(f8_min, PSEUDO_MIN)
ON_BOTH_HALVES(f8_max, PSEUDO_MAX)
ON_BOTH_HALVES(f8_less, wasm_f32x4_lt)
ON_BOTH_HALVES(f8_keep, wasm_v128_and)

#undef PSEUDO_MIN
#undef PSEUDO_MAX
#undef ON_BOTH_HALVES

LANES_INLINE f8 f8_splat(float value) {
    return (f8){wasm_f32x4_splat(value), wasm_f32x4_splat(value)};
}

LANES_INLINE f8 f8_load_any(const float *floats) {
    return (f8){wasm_v128_load(floats), wasm_v128_load(floats + 4)};
}

LANES_INLINE f8 f8_load(const float *floats) {
    return f8_load_any(floats);
}

LANES_INLINE void f8_store(float *floats, f8 a) {
    wasm_v128_store(floats, a.low);
    wasm_v128_store(floats + 4, a.high);
}

LANES_INLINE f8 f8_sqrt(f8 a) {
    return (f8){wasm_f32x4_sqrt(a.low), wasm_f32x4_sqrt(a.high)};
}

LANES_INLINE f8 f8_abs(f8 a) {
    return (f8){wasm_f32x4_abs(a.low), wasm_f32x4_abs(a.high)};
}

LANES_INLINE f8 f8_select(m8 choice, f8 yes, f8 no) {
    return (f8){wasm_v128_bitselect(yes.low, no.low, choice.low),
                wasm_v128_bitselect(yes.high, no.high, choice.high)};
}

LANES_INLINE uint32_t m8_bits(m8 truths) {
    return wasm_i32x4_bitmask(truths.low) | wasm_i32x4_bitmask(truths.high) << 4;
}

typedef struct square {
    v128_t rows[4];
} square;

// Each of these shuffles is one instruction on x86 and on ARM.
LANES_INLINE square transpose(v128_t a, v128_t b, v128_t c, v128_t d) {
    v128_t front_ab = wasm_i32x4_shuffle(a, b, 0, 4, 1, 5);
    v128_t front_cd = wasm_i32x4_shuffle(c, d, 0, 4, 1, 5);
    v128_t back_ab = wasm_i32x4_shuffle(a, b, 2, 6, 3, 7);
    v128_t back_cd = wasm_i32x4_shuffle(c, d, 2, 6, 3, 7);
    return (square){
        {wasm_i64x2_shuffle(front_ab, front_cd, 0, 2), wasm_i64x2_shuffle(front_ab, front_cd, 1, 3),
         wasm_i64x2_shuffle(back_ab, back_cd, 0, 2), wasm_i64x2_shuffle(back_ab, back_cd, 1, 3)}};
}

LANES_INLINE square read_four(const float *const *points) {
    return transpose(wasm_v128_load(points[0]), wasm_v128_load(points[1]),
                     wasm_v128_load(points[2]), wasm_v128_load(points[3]));
}

LANES_INLINE v8 v8_from_points(const float *const points[BWI_LANES]) {
    square low = read_four(points);
    square high = read_four(points + 4);
    return (v8){
        {low.rows[0], high.rows[0]}, {low.rows[1], high.rows[1]}, {low.rows[2], high.rows[2]}};
}

LANES_INLINE f8 f8_from_fourths(const float *const points[BWI_LANES]) {
    return (f8){read_four(points).rows[3], read_four(points + 4).rows[3]};
}

LANES_INLINE void write_row(float *address, v128_t row, bool whole) {
    if (whole) {
        wasm_v128_store(address, row);
    } else {
        wasm_v128_store64_lane(address, row, 0);
        wasm_v128_store32_lane(address + 2, row, 2);
    }
}

LANES_INLINE void write_four(float *const *addresses, square four, bool whole) {
    write_row(addresses[0], four.rows[0], whole);
    write_row(addresses[1], four.rows[1], whole);
    write_row(addresses[2], four.rows[2], whole);
    write_row(addresses[3], four.rows[3], whole);
}

LANES_INLINE void write_eight(float *const *addresses, v8 v, f8 fourths, bool whole) {
    write_four(addresses, transpose(v.x.low, v.y.low, v.z.low, fourths.low), whole);
    write_four(addresses + 4, transpose(v.x.high, v.y.high, v.z.high, fourths.high), whole);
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

#include "simd/exact.h"
#include "simd/lanes.h"

// A module is downloaded, so the compiler decides which of the kernels' own functions to inline.
#undef LANES_INLINE
#define LANES_INLINE static inline

#endif
