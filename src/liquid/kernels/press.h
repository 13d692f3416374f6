// From positions to pressures. Include an instruction set first.
#ifndef BILLOW_LIQUID_KERNELS_PRESS_H
#define BILLOW_LIQUID_KERNELS_PRESS_H

#include "liquid/kernels/edges.h"
#include "liquid/kernels/once.h"

#include <string.h>

// The nearest edge within range of each particle of a patch. A block's arrays are set only once it
// has a bit. Counting one edge alone keeps the joints between edges from being bumps.
typedef struct nearest_edges {
    uint8_t bits[BWI_PATCH_BLOCKS];
    bwi_floats gaps[BWI_PATCH_BLOCKS];
    bwi_floats edges[BWI_PATCH_BLOCKS];
} nearest_edges;

LANES_INLINE f8 hide_masked(const bwi_liquid *liquid, uint32_t materials, uint32_t slot, f8 gap) {
    bwi_floats gaps;
    f8_store(gaps.lanes, gap);
    for (uint32_t lane = 0; lane < BWI_LANES && slot + lane < liquid->count; lane++) {
        if (!(materials >> label_at(liquid, slot + lane)->material & 1)) {
            gaps.lanes[lane] = BWI_WALL_RANGE;
        }
    }
    return f8_read(&gaps);
}

static void find_nearest_edges(const bwi_liquid *liquid, uint32_t first, uint32_t end,
                               nearest_edges *nearest) {
    const bwi_flow *motion = &liquid->motion;
    edge_search search = {.edges = &liquid->edges, .box = box_around(motion, first, end)};
    for (uint32_t index; (index = next_edge(&search)) != BW_NONE;) {
        const bwi_edge *edge = &liquid->edges.items[index];
        uint32_t materials = fixture_at(liquid, edge->fixture)->materials;
        float reach = edge->radius + BWI_WALL_RANGE;
        for (uint32_t slot = first, block = 0; slot < end; slot += BWI_LANES, block++) {
            w8 position = w8_load(motion->x, motion->y, slot);
            f8 square = edge_square(edge, along_edge(position, edge->start, edge->direction));
            if (!m8_bits(f8_less(square, f8_splat(reach * reach)))) {
                continue;
            }
            f8 gap = f8_max(f8_sub(f8_sqrt(square), f8_splat(edge->radius)), f8_zero());
            if (liquid->mixture.present & ~materials) {
                gap = hide_masked(liquid, materials, slot, gap);
            }
            bool is_set = nearest->bits[block] != 0;
            f8 least = is_set ? f8_read(&nearest->gaps[block]) : f8_splat(BWI_WALL_RANGE);
            f8 others = is_set ? f8_read(&nearest->edges[block]) : f8_zero();
            m8 nearer = f8_less(gap, least);
            f8_store(nearest->gaps[block].lanes, f8_min(gap, least));
            f8_store(nearest->edges[block].lanes,
                     f8_select(nearer, f8_splat((float)index), others));
            nearest->bits[block] |= (uint8_t)m8_bits(nearer);
        }
    }
}

LANES_INLINE f8 crowding_at(const bwi_liquid *liquid, uint32_t slot) {
    const bwi_flow motion = liquid->motion;
    w8 position = w8_load(motion.x, motion.y, slot);
    if (meets_once(liquid)) {
        return f8_keep(is_live(position), take_owed(liquid->owed_x, slot));
    }
    f8 crowding = f8_zero();
    FOR_DIAGONALS(start, liquid, slot) {
        f8 closeness = pair_at(&motion, start, position).closeness;
        crowding = f8_add(crowding, f8_mul(closeness, closeness));
    }
    return f8_select(is_live(position), crowding, f8_zero());
}

// Overlap that an edit made is excused at once, and then taken back slowly, so that it opens out at
// a walk. The allowance never exceeds the strain, so none outlasts the overlap.
LANES_INLINE f8 update_allowance(const bwi_liquid *liquid, uint32_t slot, f8 strain) {
    const bwi_tempo *tempo = &liquid->tempo;
    const bwi_memory *memory = &liquid->memory;
    f8 allowance = f8_load(memory->allowance + slot);
    if (tempo->absorbs) {
        f8 last = f8_load(memory->strain + slot);
        f8 jump = f8_max(f8_sub(strain, f8_max(last, f8_zero())), f8_zero());
        m8 is_edit = f8_less(f8_splat(0.1f), f8_sub(strain, last));
        allowance = f8_add(allowance, f8_select(is_edit, jump, f8_zero()));
    }
    f8 relieved = f8_nmadd(f8_add(allowance, f8_splat(0.2f)), f8_splat(tempo->relief), allowance);
    m8 has_room = f8_less(f8_sub(strain, allowance), f8_splat(tempo->relief_limit));
    allowance = f8_max(f8_min(f8_select(has_room, relieved, allowance), strain), f8_zero());
    f8_store(memory->allowance + slot, allowance);
    f8_store(memory->strain + slot, strain);
    return allowance;
}

// Returns the strain that bears a load.
LANES_INLINE f8 find_pressure(const bwi_liquid *liquid, uint32_t slot, f8 crowding) {
    const bwi_tempo *tempo = &liquid->tempo;
    bool plain = liquid->mixture.plain;
    f8 strain =
        f8_mul(f8_sub(crowding, f8_splat(BWI_REST_CROWDING)), f8_splat(1 / BWI_CROWDING_SLOPE));
    strain = plain ? strain : f8_sub(strain, trait_at(liquid, BWI_PACKING, slot));
    f8 load = f8_max(f8_sub(strain, update_allowance(liquid, slot, strain)), f8_zero());
    f8 eased = f8_load(liquid->memory.eased + slot);
    f8 sudden = f8_sub(load, eased);
    f8_store(liquid->memory.eased + slot, f8_madd(sudden, f8_splat(tempo->ease), eased));
    f8 felt = f8_madd(sudden, f8_splat(BWI_SUDDEN_SHARE), load);
    f8 pressure =
        f8_mul(f8_clamp(felt, f8_zero(), f8_splat(BWI_MOST_STRAIN)), f8_splat(tempo->stiffness));
    if (!plain) {
        // Grains bear their load as discs, which have friction. Pressure has none.
        m8 is_grain = f8_less(f8_zero(), trait_at(liquid, BWI_PACKING, slot));
        pressure = f8_mul(pressure, f8_select(is_grain, f8_splat(BWI_GRAIN_PRESSURE), f8_splat(1)));
    }
    f8_store(liquid->pressure + slot, pressure);
    return load;
}

// A displacement fades over the distance that a disc slides, so it is remembered only at rest.
LANES_INLINE void update_shift(const bwi_liquid *liquid, uint32_t slot) {
    const bwi_memory *memory = &liquid->memory;
    w8 travel = w8_scale(w8_load(liquid->motion.vx, liquid->motion.vy, slot),
                         f8_splat(liquid->tempo.seconds));
    f8 fading = f8_madd(f8_sqrt(w8_square(travel)), f8_splat(1 / BWI_GRIP_DISTANCE), f8_splat(1));
    w8 shift = w8_add(w8_load(memory->shift_x, memory->shift_y, slot), travel);
    w8_store(memory->shift_x, memory->shift_y, slot, w8_scale(shift, f8_div(f8_splat(1), fading)));
}

static void press(const bwi_liquid *liquid, uint32_t first, uint32_t end, bwi_gauge *gauge) {
    nearest_edges nearest;
    memset(nearest.bits, 0, sizeof nearest.bits);
    find_nearest_edges(liquid, first, end, &nearest);
    if (meets_once(liquid)) {
        share_crowding(liquid, first, end);
    }
    bwi_tally tally = {.liquid = liquid};
    f8 loads = f8_zero();
    for (uint32_t slot = first, block = 0; slot < end; slot += BWI_LANES, block++) {
        f8 crowding = crowding_at(liquid, slot);
        if (nearest.bits[block]) {
            f8 closeness = f8_sub(f8_splat(BWI_WALL_RANGE), f8_read(&nearest.gaps[block]));
            crowding = f8_madd(f8_mul(closeness, closeness), f8_splat(BWI_WALL_WEIGHT), crowding);
        }
        loads = f8_add(loads, find_pressure(liquid, slot, crowding));
        if (liquid->mixture.most[BWI_FIRMNESS] > 0) {
            update_shift(liquid, slot);
        }
        w8_store(liquid->kick_x, liquid->kick_y, slot, (w8){f8_zero(), f8_zero()});
    }
    for (uint32_t block = 0; block < BWI_PATCH_BLOCKS; block++) {
        for (uint32_t bits = nearest.bits[block]; bits; bits &= bits - 1) {
            uint32_t lane = lowest_lane(bits);
            const bwi_edge *edge = &liquid->edges.items[(uint32_t)nearest.edges[block].lanes[lane]];
            bwi_edge_kick(&tally, edge, first + block * BWI_LANES + lane);
        }
    }
    bwi_tally_flush(&tally);
    gauge->strain += f8_sum(loads);
}

#endif
