// Colours spread between neighbours. Include an instruction set first.
#ifndef BILLOW_LIQUID_KERNELS_MIX_H
#define BILLOW_LIQUID_KERNELS_MIX_H

#include "liquid/kernels/pairs.h"

// A pair trades equal amounts, so the mean colour stays as it was.
static void mix(const bwi_liquid *liquid, uint32_t first, uint32_t end) {
    const bwi_flow *spare = &liquid->spare_motion;
    const float *const channels[4] = {spare->x, spare->y, spare->vx, spare->vy};
    for (uint32_t slot = first; slot < end; slot += BWI_LANES) {
        f8 rate = f8_load(liquid->pressure + slot);
        uint32_t mixing = m8_bits(f8_less(f8_zero(), rate));
        if (!mixing) {
            continue;
        }
        w8 position = w8_load(liquid->motion.x, liquid->motion.y, slot);
        f8 gained[4] = {f8_zero(), f8_zero(), f8_zero(), f8_zero()};
        f8 given = f8_zero();
        FOR_DIAGONALS(start, liquid, slot) {
            f8 share = f8_mul(pair_at(&liquid->motion, start, position).closeness,
                              f8_min(rate, f8_load_any(liquid->pressure + start)));
            given = f8_add(given, share);
            for (int i = 0; i < 4; i++) {
                f8 gap = f8_sub(f8_load_any(channels[i] + start), f8_load(channels[i] + slot));
                gained[i] = f8_madd(gap, share, gained[i]);
            }
        }
        bwi_floats mixed[4];
        for (int i = 0; i < 4; i++) {
            f8 gain = f8_div(gained[i], f8_max(given, f8_splat(1)));
            f8_store(mixed[i].lanes, f8_add(f8_load(channels[i] + slot), gain));
        }
        for (; mixing; mixing &= mixing - 1) {
            uint32_t lane = lowest_lane(mixing);
            const float tint[4] = {mixed[0].lanes[lane], mixed[1].lanes[lane], mixed[2].lanes[lane],
                                   mixed[3].lanes[lane]};
            bwi_particle_set_tint(liquid, slot + lane, tint);
        }
    }
}

#endif
