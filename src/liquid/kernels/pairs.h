// Eight 2D vectors, and eight pairs of particles on a diagonal. Include an instruction set first.
#ifndef BILLOW_LIQUID_KERNELS_PAIRS_H
#define BILLOW_LIQUID_KERNELS_PAIRS_H

#include "liquid/kernels.h"

typedef struct w8 {
    f8 x, y;
} w8;

LANES_INLINE w8 w8_splat(bw_vec2 v) {
    return (w8){f8_splat(v.x), f8_splat(v.y)};
}

LANES_INLINE w8 w8_load(const float *x, const float *y, ptrdiff_t slot) {
    return (w8){f8_load_any(x + slot), f8_load_any(y + slot)};
}

LANES_INLINE void w8_store(float *x, float *y, uint32_t slot, w8 v) {
    f8_store(x + slot, v.x);
    f8_store(y + slot, v.y);
}

LANES_INLINE w8 w8_add(w8 a, w8 b) {
    return (w8){f8_add(a.x, b.x), f8_add(a.y, b.y)};
}

LANES_INLINE w8 w8_sub(w8 a, w8 b) {
    return (w8){f8_sub(a.x, b.x), f8_sub(a.y, b.y)};
}

LANES_INLINE w8 w8_scale(w8 v, f8 factor) {
    return (w8){f8_mul(v.x, factor), f8_mul(v.y, factor)};
}

LANES_INLINE w8 w8_add_scaled(w8 a, w8 b, f8 factor) {
    return (w8){f8_madd(b.x, factor, a.x), f8_madd(b.y, factor, a.y)};
}

LANES_INLINE w8 w8_select(m8 choice, w8 yes, w8 no) {
    return (w8){f8_select(choice, yes.x, no.x), f8_select(choice, yes.y, no.y)};
}

LANES_INLINE f8 w8_dot(w8 a, w8 b) {
    return f8_madd(a.y, b.y, f8_mul(a.x, b.x));
}

// The square of the length, kept above zero so that it can be divided by.
LANES_INLINE f8 w8_square(w8 v) {
    return f8_madd(v.y, v.y, f8_madd(v.x, v.x, f8_splat(1e-12f)));
}

LANES_INLINE m8 is_live(w8 position) {
    return f8_less(position.x, f8_splat(BWI_PARKED / 2));
}

// A particle is on one of its own diagonals, where its offset of zero gives no force.
typedef struct pair8 {
    w8 offset;  // from the other
    f8 inverse; // of the distance
    f8 distance;
    f8 closeness; // The range less the distance, or 0.
} pair8;

LANES_INLINE pair8 pair_at(const bwi_flow *motion, ptrdiff_t start, w8 position) {
    pair8 pair;
    pair.offset = w8_sub(position, w8_load(motion->x, motion->y, start));
    f8 square = w8_square(pair.offset);
    pair.inverse = f8_rough_rsqrt(square);
    pair.distance = f8_mul(square, pair.inverse);
    pair.closeness = f8_max(f8_nmadd(square, pair.inverse, f8_splat(BWI_RANGE)), f8_zero());
    return pair;
}

// Runs a statement with `start` at each diagonal of the block that begins at `slot`.
#define FOR_DIAGONALS(start, liquid, slot)                                                         \
    for (const bwi_band *band = (liquid)->contacts[(slot) / BWI_LANES].bands,                      \
                        *last_band = band + BWI_MOST_BANDS;                                        \
         band < last_band; band++)                                                                 \
        for (ptrdiff_t start = band->first, band_end = band->end; (start) < band_end; (start)++)

LANES_INLINE f8 trait_at(const bwi_liquid *liquid, bwi_trait trait, ptrdiff_t slot) {
    return f8_load_any(liquid->traits[trait] + slot);
}

#endif
