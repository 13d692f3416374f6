// Crowding and pressure with each pair met once, by the earlier of its slots, which leaves the
// later one its share. That is half the arithmetic, but the patches must come in order on one
// thread, and the sums round differently. Include an instruction set first.
//
// Neighbouring diagonals overlap, and a load that straddles a recent store has to wait for it. So
// they take turns among BWI_OWED_TURNS arrays. Taking a share clears it, so all are 0 between
// passes.
#ifndef BILLOW_LIQUID_KERNELS_ONCE_H
#define BILLOW_LIQUID_KERNELS_ONCE_H

#include "liquid/kernels/pairs.h"

// Runs a statement with `start` at each diagonal of a block that lies after its own.
#define FOR_LATER_DIAGONALS(start, liquid, slot)                                                   \
    for (const bwi_band *band = (liquid)->contacts[(slot) / BWI_LANES].bands,                      \
                        *last_band = band + BWI_MOST_BANDS;                                        \
         band < last_band; band++)                                                                 \
        for (ptrdiff_t start = band->first > (int32_t)(slot) ? band->first : (int32_t)(slot) + 1,  \
                       band_end = band->end;                                                       \
             (start) < band_end; (start)++)

LANES_HOT bool meets_once(const bwi_liquid *liquid) {
    return BWI_WASM && liquid->owed_x[0];
}

LANES_HOT f8 closeness_at(f8 distance) {
    return f8_max(f8_sub(f8_splat(BWI_RANGE), distance), f8_zero());
}

LANES_HOT void owe(float *owed, f8 share) {
    f8_store(owed, f8_add(f8_load_any(owed), share));
}

LANES_HOT f8 take_owed(float *const turns[BWI_OWED_TURNS], uint32_t slot) {
    f8 sum = f8_add(f8_add(f8_load(turns[0] + slot), f8_load(turns[1] + slot)),
                    f8_add(f8_load(turns[2] + slot), f8_load(turns[3] + slot)));
    f8_store(turns[0] + slot, f8_zero());
    f8_store(turns[1] + slot, f8_zero());
    f8_store(turns[2] + slot, f8_zero());
    f8_store(turns[3] + slot, f8_zero());
    return sum;
}

// The last block's diagonals reach into the spare one after it, which nothing else takes from.
static void forgive_spare(const bwi_liquid *liquid) {
    uint32_t slot = blocks_for(liquid->count) * BWI_LANES;
    take_owed(liquid->owed_x, slot);
    take_owed(liquid->owed_y, slot);
}

static void share_crowding(const bwi_liquid *liquid, uint32_t first, uint32_t end) {
    const bwi_flow motion = liquid->motion;
    for (uint32_t slot = first; slot < end; slot += BWI_LANES) {
        w8 position = w8_load(motion.x, motion.y, slot);
        f8 crowding = f8_splat(BWI_RANGE * BWI_RANGE); // A particle crowds itself.
        FOR_LATER_DIAGONALS(start, liquid, slot) {
            w8 offset = w8_sub(position, w8_load(motion.x, motion.y, start));
            f8 closeness = closeness_at(f8_sqrt(w8_dot(offset, offset)));
            f8 share = f8_mul(closeness, closeness);
            crowding = f8_add(crowding, share);
            owe(liquid->owed_x[(size_t)start % BWI_OWED_TURNS] + start, share);
        }
        owe(liquid->owed_x[0] + slot, crowding);
    }
    forgive_spare(liquid);
}

// What is owed is the opposite of the impulse. The formula is move.h's, arranged so that the
// division does not wait for the square root.
static void share_impulses(const bwi_liquid *liquid, uint32_t first, uint32_t end) {
    const bwi_flow motion = liquid->motion;
    const float *pressures = liquid->pressure;
    f8 parting_damping = f8_splat(BWI_PAIR_DAMPING * liquid->tempo.courant);
    f8 closing_damping = f8_splat((BWI_PAIR_DAMPING + BWI_IMPACT_DAMPING) * liquid->tempo.courant);
    for (uint32_t slot = first; slot < end; slot += BWI_LANES) {
        w8 position = w8_load(motion.x, motion.y, slot);
        w8 velocity = w8_load(motion.vx, motion.vy, slot);
        f8 pressure = f8_load(pressures + slot);
        w8 sum = {f8_zero(), f8_zero()};
        FOR_LATER_DIAGONALS(start, liquid, slot) {
            w8 offset = w8_sub(position, w8_load(motion.x, motion.y, start));
            f8 square = w8_square(offset);
            f8 distance = f8_sqrt(square);
            f8 parting = w8_dot(w8_sub(velocity, w8_load(motion.vx, motion.vy, start)), offset);
            f8 damping = f8_min(f8_mul(parting, parting_damping), f8_mul(parting, closing_damping));
            f8 both = f8_add(pressure, f8_load_any(pressures + start));
            f8 push = f8_mul(f8_sub(f8_mul(both, distance), damping), closeness_at(distance));
            w8 share = w8_scale(w8_scale(offset, f8_div(f8_splat(1), square)), push);
            sum = w8_sub(sum, share);
            owe(liquid->owed_x[(size_t)start % BWI_OWED_TURNS] + start, share.x);
            owe(liquid->owed_y[(size_t)start % BWI_OWED_TURNS] + start, share.y);
        }
        owe(liquid->owed_x[0] + slot, sum.x);
        owe(liquid->owed_y[0] + slot, sum.y);
    }
    forgive_spare(liquid);
}

#endif
