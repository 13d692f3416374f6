// From pressures to new velocities and positions. Include an instruction set first.
#ifndef BILLOW_LIQUID_KERNELS_MOVE_H
#define BILLOW_LIQUID_KERNELS_MOVE_H

#include "liquid/kernels/edges.h"
#include "liquid/kernels/materials.h"
#include "liquid/kernels/once.h"

// The momentum that pressure and damping give a block in a substep.
LANES_INLINE w8 pressure_impulse(const bwi_liquid *liquid, uint32_t slot, w8 position,
                                 w8 velocity) {
    if (meets_once(liquid)) {
        return w8_sub((w8){f8_zero(), f8_zero()},
                      (w8){take_owed(liquid->owed_x, slot), take_owed(liquid->owed_y, slot)});
    }
    const bwi_flow motion = liquid->motion;
    const float *pressures = liquid->pressure;
    f8 pressure = f8_load(pressures + slot);
    f8 parting_damping = f8_splat(BWI_PAIR_DAMPING * liquid->tempo.courant);
    f8 closing_damping = f8_splat((BWI_PAIR_DAMPING + BWI_IMPACT_DAMPING) * liquid->tempo.courant);
    w8 sum = {f8_zero(), f8_zero()};
    FOR_DIAGONALS(start, liquid, slot) {
        pair8 pair = pair_at(&motion, start, position);
        w8 relative = w8_sub(velocity, w8_load(motion.vx, motion.vy, start));
        f8 parting = f8_mul(w8_dot(relative, pair.offset), pair.inverse);
        f8 both = f8_add(pressure, f8_load_any(pressures + start));
        f8 push = f8_max(f8_nmadd(parting, parting_damping, both),
                         f8_nmadd(parting, closing_damping, both));
        sum = w8_add_scaled(sum, pair.offset, f8_mul(push, f8_mul(pair.closeness, pair.inverse)));
    }
    return sum;
}

// A particle that is hard pressed is stiffer than a substep can bear, so it acts as if heavier.
LANES_INLINE f8 mobility_at(const bwi_tempo *tempo, f8 strain) {
    f8 excess = f8_max(f8_sub(strain, f8_splat(tempo->usual_strain)), f8_zero());
    return f8_div(f8_splat(1), f8_madd(excess, f8_splat(4), f8_splat(1)));
}

// Particles on one point have no direction to part in, so those in a heap are jogged.
static w8 jog(const bwi_liquid *liquid, uint32_t slot, w8 position) {
    bwi_floats x, y;
    for (uint32_t lane = 0; lane < BWI_LANES; lane++) {
        bool heaped = slot + lane < liquid->count && liquid->memory.allowance[slot + lane] > 0.01f;
        uint32_t id = heaped ? liquid->memory.ids[slot + lane] : 0;
        x.lanes[lane] = (float)(int32_t)(id * 0xc13fa9a9u) * 0x1p-39f;
        y.lanes[lane] = (float)(int32_t)(id * 0x91e10da5u) * 0x1p-39f;
    }
    return w8_add(position, (w8){f8_read(&x), f8_read(&y)});
}

LANES_INLINE void move_block(const bwi_liquid *liquid, uint32_t slot) {
    const bwi_flow *motion = &liquid->motion;
    const bwi_tempo *tempo = &liquid->tempo;
    w8 position = w8_load(motion->x, motion->y, slot);
    w8 velocity = w8_load(motion->vx, motion->vy, slot);
    w8 impulse = pressure_impulse(liquid, slot, position, velocity);
    f8 strain = f8_load(liquid->memory.strain + slot);
    f8 mobility = mobility_at(tempo, strain);
    m8 moves = is_live(position);
    if (!liquid->mixture.plain) {
        f8 inverse_mass = trait_at(liquid, BWI_INVERSE_MASS, slot);
        impulse = w8_add(impulse, material_impulse(liquid, slot, position, velocity));
        mobility = f8_mul(mobility, inverse_mass);
        moves = f8_less(f8_zero(), f8_select(moves, inverse_mass, f8_zero()));
    }
    impulse = w8_add(impulse, w8_load(liquid->kick_x, liquid->kick_y, slot));
    velocity = w8_add_scaled(w8_add(velocity, w8_splat(tempo->fall)), impulse, mobility);
    f8 square = f8_select(moves, w8_square(velocity), f8_zero());
    f8 keep = f8_splat(tempo->keep);
    if (m8_bits(f8_less(f8_splat(tempo->max_speed * tempo->max_speed), square))) {
        keep = f8_min(f8_div(f8_splat(tempo->max_speed), f8_sqrt(w8_square(velocity))), keep);
    }
    velocity = w8_select(moves, w8_scale(velocity, keep), (w8){f8_zero(), f8_zero()});
    w8 moved = w8_add_scaled(position, velocity, f8_splat(tempo->seconds));
    moved = tempo->absorbs ? w8_select(moves, jog(liquid, slot, moved), moved) : moved;
    w8_store(liquid->spare_motion.x, liquid->spare_motion.y, slot, moved);
    w8_store(liquid->spare_motion.vx, liquid->spare_motion.vy, slot, velocity);
}

// A bit for each lane whose path may have met an edge.
LANES_INLINE uint32_t may_meet(const bwi_liquid *liquid, const bwi_edge *edge, uint32_t slot,
                               float reach) {
    w8 from = along_edge(w8_load(liquid->motion.x, liquid->motion.y, slot), edge->old_start,
                         edge->old_direction);
    w8 to = along_edge(w8_load(liquid->spare_motion.x, liquid->spare_motion.y, slot), edge->start,
                       edge->direction);
    w8 path = w8_sub(to, from);
    f8 travel = w8_dot(path, path);
    f8 limit = f8_splat(reach * reach);
    limit = f8_select(f8_less(limit, travel), f8_mul(travel, f8_splat(4)), limit);
    uint32_t live = liquid->count - slot < BWI_LANES ? (1u << (liquid->count - slot)) - 1 : 0xff;
    return m8_bits(f8_less(edge_square(edge, to), limit)) & live;
}

// Takes a bit for each block to look at, and returns one for each that it changed.
static uint32_t collide_round(bwi_tally *tally, uint32_t first, uint32_t blocks, bwi_round round,
                              bwi_box2 *box) {
    const bwi_liquid *liquid = tally->liquid;
    edge_search search = {.edges = &liquid->edges, .box = *box};
    uint32_t changed = 0;
    for (uint32_t index; (index = next_edge(&search)) != BW_NONE;) {
        const bwi_edge *edge = &liquid->edges.items[index];
        float reach = edge->radius + (round == BWI_ROUND_TOUCH ? BWI_RADIUS : BWI_LEAST_GAP);
        for (uint32_t left = blocks; left; left &= left - 1) {
            uint32_t block = lowest_lane(left);
            uint32_t start = first + block * BWI_LANES;
            for (uint32_t bits = may_meet(liquid, edge, start, reach); bits; bits &= bits - 1) {
                uint32_t slot = start + lowest_lane(bits);
                if (bwi_edge_collide(tally, edge, slot, round)) {
                    changed |= 1u << block;
                    *box = box2_add(*box, motion_position(&liquid->spare_motion, slot));
                }
            }
        }
    }
    return changed;
}

// Returns whether any particle was caught between colliders.
static bool collide(const bwi_liquid *liquid, uint32_t first, uint32_t end) {
    bwi_box2 box = box2_join(box_around(&liquid->motion, first, end),
                             box_around(&liquid->spare_motion, first, end));
    bwi_tally tally = {.liquid = liquid};
    uint32_t blocks = (1u << blocks_for(end - first)) - 1;
    int round = BWI_ROUND_TOUCH;
    for (; blocks && round < BWI_ROUNDS; round++) {
        blocks = collide_round(&tally, first, blocks, (bwi_round)round, &box);
    }
    bwi_tally_flush(&tally);
    return round > BWI_ROUND_WALLS;
}

static void measure_speeds(const bwi_liquid *liquid, uint32_t first, uint32_t end,
                           bwi_gauge *gauge) {
    f8 sum = f8_zero();
    f8 fastest = f8_zero();
    f8 fastest_crowded = f8_zero();
    for (uint32_t slot = first; slot < end; slot += BWI_LANES) {
        w8 velocity = w8_load(liquid->spare_motion.vx, liquid->spare_motion.vy, slot);
        f8 square = w8_dot(velocity, velocity);
        m8 crowded = f8_less(f8_splat(BWI_LONE_STRAIN), f8_load(liquid->memory.strain + slot));
        sum = f8_add(sum, square);
        fastest = f8_max(square, fastest);
        fastest_crowded = f8_max(f8_select(crowded, square, f8_zero()), fastest_crowded);
    }
    gauge->speed_squares += f8_sum(sum);
    gauge->fastest = max_float(f8_highest(fastest), gauge->fastest);
    gauge->fastest_crowded = max_float(f8_highest(fastest_crowded), gauge->fastest_crowded);
}

static void move(const bwi_liquid *liquid, uint32_t first, uint32_t end, bwi_gauge *gauge) {
    if (meets_once(liquid)) {
        share_impulses(liquid, first, end);
    }
    for (uint32_t slot = first; slot < end; slot += BWI_LANES) {
        move_block(liquid, slot);
    }
    gauge->squeezed |= collide(liquid, first, end);
    measure_speeds(liquid, first, end, gauge);
}

#endif
