// What materials add to pressure. Each gives the momentum that a block gains in a substep. Include
// an instruction set first.
#ifndef BILLOW_LIQUID_KERNELS_MATERIALS_H
#define BILLOW_LIQUID_KERNELS_MATERIALS_H

#include "liquid/kernels/pairs.h"

static w8 viscous_impulse(const bwi_liquid *liquid, uint32_t slot, w8 position, w8 velocity) {
    const bwi_flow motion = liquid->motion;
    f8 viscosity = trait_at(liquid, BWI_VISCOSITY, slot);
    w8 sum = {f8_zero(), f8_zero()};
    FOR_DIAGONALS(start, liquid, slot) {
        f8 both = f8_add(viscosity, trait_at(liquid, BWI_VISCOSITY, start));
        sum = w8_add_scaled(sum, w8_sub(w8_load(motion.vx, motion.vy, start), velocity),
                            f8_mul(both, pair_at(&motion, start, position).closeness));
    }
    return w8_scale(sum, f8_splat(liquid->tempo.trait_scale / 2));
}

// A weak pull of long range, r (1 - r^2 / R^2), which cancels everywhere but near the surface. One
// of short range would freeze the particles into a crystal.
static w8 tension_impulse(const bwi_liquid *liquid, uint32_t slot, w8 position) {
    const bwi_flow motion = liquid->motion;
    const float range_square = BWI_TENSION_RANGE * BWI_TENSION_RANGE;
    f8 tension = trait_at(liquid, BWI_TENSION, slot);
    w8 sum = {f8_zero(), f8_zero()};
    FOR_DIAGONALS(start, liquid, slot) {
        w8 offset = w8_sub(w8_load(motion.x, motion.y, start), position);
        f8 fade = f8_max(f8_sub(f8_splat(range_square), w8_dot(offset, offset)), f8_zero());
        sum = w8_add_scaled(sum, offset,
                            f8_mul(fade, f8_min(tension, trait_at(liquid, BWI_TENSION, start))));
    }
    return w8_scale(sum, f8_splat(liquid->tempo.trait_scale / range_square));
}

// Packed particles hold a stray one more firmly than its buoyancy can overcome. So neighbours of
// unequal mass also push each other up and down. The hold grows with pressure, and so does the push
// on a pair whose heavier one is on top, so a mixture separates at any depth.
static w8 settling_impulse(const bwi_liquid *liquid, uint32_t slot, w8 position) {
    const bwi_flow motion = liquid->motion;
    w8 down = w8_splat(vec2_unit_or(liquid->tempo.fall, vec2(0, 0)));
    f8 weight = f8_splat(BWI_SETTLING * vec2_length(liquid->tempo.fall));
    f8 mass = trait_at(liquid, BWI_LOOSE_MASS, slot);
    f8 overturning = f8_splat(liquid->tempo.overturning);
    f8 pressure = f8_load(liquid->pressure + slot);
    f8 sum = f8_zero();
    FOR_DIAGONALS(start, liquid, slot) {
        pair8 pair = pair_at(&motion, start, position);
        f8 other = trait_at(liquid, BWI_LOOSE_MASS, start);
        f8 lighter = f8_min(mass, other);
        f8 excess = f8_clamp(f8_sub(mass, other), f8_sub(f8_zero(), lighter), lighter);
        f8 contrast =
            f8_clamp(f8_mul(excess, f8_splat(1 / BWI_FULL_CONTRAST)), f8_splat(-1), f8_splat(1));
        f8 depth = f8_mul(w8_dot(pair.offset, down), pair.inverse); // under the other
        f8 inversion =
            f8_mul(f8_abs(contrast), f8_keep(f8_less(f8_mul(contrast, depth), f8_zero()), depth));
        f8 both = f8_add(pressure, f8_load_any(liquid->pressure + start));
        f8 push = f8_nmadd(inversion, f8_mul(both, overturning), f8_mul(excess, weight));
        sum = f8_madd(push, pair.closeness, sum);
    }
    return w8_scale(down, sum);
}

// Grains and solids touch as discs. Friction is a spring between their recent displacements, which
// lets a heap stand still, and a drag, together no more than Coulomb's limit.
static w8 disc_impulse(const bwi_liquid *liquid, uint32_t slot, w8 position, w8 velocity) {
    const bwi_flow motion = liquid->motion;
    const bwi_memory memory = liquid->memory;
    f8 spring = f8_splat(liquid->tempo.firmness);
    f8 friction = trait_at(liquid, BWI_FRICTION, slot);
    f8 firmness = trait_at(liquid, BWI_FIRMNESS, slot);
    f8 body = trait_at(liquid, BWI_BODY, slot);
    f8 allowance = f8_load(memory.allowance + slot);
    w8 shift = w8_load(memory.shift_x, memory.shift_y, slot);
    w8 sum = {f8_zero(), f8_zero()};
    FOR_DIAGONALS(start, liquid, slot) {
        pair8 pair = pair_at(&motion, start, position);
        w8 normal = w8_scale(pair.offset, pair.inverse);
        w8 tangent = {f8_sub(f8_zero(), normal.y), normal.x};
        w8 relative = w8_sub(w8_load(motion.vx, motion.vy, start), velocity);
        f8 excused = f8_max(allowance, f8_load_any(memory.allowance + start));
        f8 overlap = f8_sub(f8_min(f8_nmadd(excused, f8_splat(2), f8_splat(1.3f)), f8_splat(1)),
                            pair.distance);
        // Bonds alone give an elastic group its stiffness, until it is crushed.
        m8 is_own =
            f8_less(f8_abs(f8_sub(body, trait_at(liquid, BWI_BODY, start))), f8_splat(0.5f));
        overlap = f8_sub(overlap, f8_keep(is_own, f8_splat(0.25f)));
        f8 damping = f8_mul(w8_dot(relative, normal), f8_splat(BWI_DISC_DAMPING));
        f8 touch = f8_max(f8_madd(overlap, spring, damping), f8_zero());
        touch = f8_keep(f8_less(f8_zero(), overlap),
                        f8_mul(touch, f8_max(firmness, trait_at(liquid, BWI_FIRMNESS, start))));
        f8 most = f8_mul(touch, f8_min(friction, trait_at(liquid, BWI_FRICTION, start)));
        w8 held = w8_add_scaled(w8_scale(relative, f8_splat(BWI_DISC_DAMPING)),
                                w8_sub(w8_load(memory.shift_x, memory.shift_y, start), shift),
                                f8_mul(spring, f8_splat(BWI_GRIP_STIFFNESS)));
        f8 grip = f8_clamp(w8_dot(held, tangent), f8_sub(f8_zero(), most), most);
        sum = w8_add_scaled(w8_add_scaled(sum, normal, touch), tangent, grip);
    }
    return sum;
}

LANES_INLINE w8 material_impulse(const bwi_liquid *liquid, uint32_t slot, w8 position,
                                 w8 velocity) {
    const bwi_mixture *mixture = &liquid->mixture;
    w8 sum = {f8_zero(), f8_zero()};
    if (mixture->most[BWI_VISCOSITY] > 0) {
        sum = viscous_impulse(liquid, slot, position, velocity);
    }
    if (m8_bits(f8_less(f8_zero(), trait_at(liquid, BWI_TENSION, slot)))) {
        sum = w8_add(sum, tension_impulse(liquid, slot, position));
    }
    if (mixture->separates) {
        sum = w8_add(sum, settling_impulse(liquid, slot, position));
    }
    if (mixture->most[BWI_FIRMNESS] > 0) {
        sum = w8_add(sum, disc_impulse(liquid, slot, position, velocity));
    }
    return sum;
}

#endif
