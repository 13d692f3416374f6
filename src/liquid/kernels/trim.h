// Narrowing the bands that the grid gives. Include an instruction set first.
#ifndef BILLOW_LIQUID_KERNELS_TRIM_H
#define BILLOW_LIQUID_KERNELS_TRIM_H

#include "liquid/kernels/once.h"

LANES_INLINE int32_t is_idle(const bwi_flow *motion, ptrdiff_t start, w8 position, f8 limit) {
    w8 offset = w8_sub(position, w8_load(motion->x, motion->y, start));
    return m8_bits(f8_less(w8_dot(offset, offset), limit)) == 0;
}

// It looks at a fixed number at each end, because a branch on each would be mispredicted. A plain
// liquid that meets each pair once has no use for the bands before a block.
static void trim(const bwi_liquid *liquid, uint32_t first, uint32_t end) {
    enum { DEPTH = 3 };
    const bwi_flow motion = liquid->motion;
    f8 limit = f8_splat(liquid->mixture.reach * liquid->mixture.reach);
    bool skips_earlier = meets_once(liquid) && liquid->mixture.plain;
    for (uint32_t slot = first; slot < end; slot += BWI_LANES) {
        w8 position = w8_load(motion.x, motion.y, slot);
        bwi_band *bands = liquid->contacts[slot / BWI_LANES].bands;
        for (bwi_band *band = bands; band < bands + BWI_MOST_BANDS; band++) {
            if (band->end - band->first < DEPTH || (skips_earlier && band->end <= (int32_t)slot)) {
                continue;
            }
            bwi_band whole = *band;
            int32_t front = 1;
            int32_t back = 1;
            for (int32_t i = 0; i < DEPTH; i++) {
                front &= is_idle(&motion, whole.first + i, position, limit);
                back &= is_idle(&motion, whole.end - 1 - i, position, limit);
                band->first += front;
                band->end -= back;
            }
        }
    }
}

#endif
