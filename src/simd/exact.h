// The operations that a fast instruction set may round its own way, as every exact set has them.
#ifndef BILLOW_SIMD_EXACT_H
#define BILLOW_SIMD_EXACT_H

LANES_INLINE f8 f8_madd(f8 a, f8 b, f8 c) {
    return f8_add(c, f8_mul(a, b));
}

LANES_INLINE f8 f8_nmadd(f8 a, f8 b, f8 c) {
    return f8_sub(c, f8_mul(a, b));
}

LANES_INLINE f8 f8_rough_reciprocal(f8 a) {
    return f8_div(f8_splat(1), a);
}

LANES_INLINE f8 f8_rough_rsqrt(f8 a) {
    return f8_div(f8_splat(1), f8_sqrt(a));
}

#endif
