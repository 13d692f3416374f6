// Eight boids in the lanes, and the numbers of their species.
#ifndef BILLOW_FLOCK_KERNELS_BLOCK_H
#define BILLOW_FLOCK_KERNELS_BLOCK_H

#include "flock/kernels.h"
#include "simd/quaternions.h"

// For work that few blocks need, which would crowd the common way's registers.
#ifdef __GNUC__
#define LANES_APART static __attribute__((noinline))
#else
#define LANES_APART static
#endif

enum { ALL_LANES = (1 << BWI_LANES) - 1 };

// The parameters of the boids in the lanes. They last from block to block while the species do.
typedef struct breed {
    f8 of[BWI_SPECIES_PARAMETERS];
    uint32_t species[BWI_LANES];
    uint32_t set;  // Of those species. It is empty at first.
    uint32_t used; // A bit for each parameter that is above 0 in any lane.
    v8 factors;    // The boids' own: of radius, speed and acceleration.
} breed;

LANES_INLINE v8 v8_zero(void) {
    return v8_splat(vec3(0, 0, 0));
}

LANES_INLINE f8 f8_one(void) {
    return f8_splat(1);
}

// The nearest whole number, for values under 2^22.
LANES_INLINE f8 f8_whole(f8 value) {
    return f8_sub(f8_add(value, f8_splat(0x1.8p23f)), f8_splat(0x1.8p23f));
}

LANES_INLINE bool any_lane(m8 truths) {
    return m8_bits(truths) != 0;
}

LANES_INLINE f8 v8_length(v8 v) {
    return f8_sqrt(v8_square(v));
}

// A vector of about this length, or of none if it has no direction.
LANES_INLINE v8 v8_toward(v8 direction, f8 length) {
    return v8_scale(direction, f8_mul(length, f8_rough_rsqrt(v8_square(direction))));
}

// The part of a vector that is across a unit one.
LANES_INLINE v8 v8_across(v8 v, v8 axis) {
    return v8_sub_scaled(v, axis, v8_dot(v, axis));
}

LANES_INLINE q8 load_fours(const bwi_point *first) {
    return q8_load((const bw_quat *)(const void *)first);
}

LANES_INLINE void store_fours(bwi_point *first, v8 v, f8 spares) {
    q8_store((bw_quat *)(void *)first, (q8){v, spares});
}

// The lanes of a block that hold boids.
LANES_INLINE uint32_t live_lanes(const bwi_flock *flock, uint32_t first) {
    return (1U << min_u32(flock->count - first, BWI_LANES)) - 1;
}

LANES_INLINE uint32_t lane_count(uint32_t lanes) {
    lanes = (lanes & 0x55) + (lanes >> 1 & 0x55);
    lanes = (lanes & 0x33) + (lanes >> 2 & 0x33);
    return (lanes & 0x0f) + (lanes >> 4);
}

// 1 in each lane whose bit is set, and 0 in the rest.
LANES_APART f8 lanes_of(uint32_t bits) {
    bwi_floats floats;
    for (uint32_t lane = 0; lane < BWI_LANES; lane++) {
        floats.lanes[lane] = (float)(bits >> lane & 1);
    }
    return f8_read(&floats);
}

// 1 in each lane whose species is in the set.
LANES_INLINE f8 lanes_among(const breed *kind, uint32_t species) {
    if ((kind->set & ~species) == 0) {
        return f8_one();
    }
    uint32_t bits = 0;
    for (uint32_t lane = 0; lane < BWI_LANES; lane++) {
        bits |= (species >> kind->species[lane] & 1) << lane;
    }
    return lanes_of(bits);
}

LANES_APART void fill_breed(breed *kind, const bwi_flock *flock) {
    _Static_assert(BWI_SPECIES_PARAMETERS <= 32, "each parameter has a bit");
    kind->set = 0;
    for (uint32_t lane = 0; lane < BWI_LANES; lane++) {
        kind->set |= 1U << kind->species[lane];
    }
    kind->used = 0;
    for (uint32_t i = 0; i < BWI_SPECIES_PARAMETERS; i++) {
        f8 values = f8_splat(flock->state.species[kind->species[0]].parameters[i]);
        if (kind->set & (kind->set - 1)) {
            bwi_floats mixed;
            for (uint32_t lane = 0; lane < BWI_LANES; lane++) {
                mixed.lanes[lane] = flock->state.species[kind->species[lane]].parameters[i];
            }
            values = f8_read(&mixed);
        }
        kind->of[i] = values;
        kind->used |= (uint32_t)any_lane(f8_less(f8_zero(), values)) << i;
    }
}

LANES_INLINE bool breed_uses(const breed *kind, bw_species_parameter parameter) {
    return kind->used >> parameter & 1;
}

LANES_INLINE void breed_start(breed *kind) {
    memset(kind, 0, sizeof *kind);
    kind->factors = v8_splat(vec3(1, 1, 1));
}

// Takes on a block of the flock's boids. Returns whether the parameters changed.
LANES_INLINE bool breed_update(breed *kind, const bwi_flock *flock, uint32_t present,
                               const bwi_point *places) {
    if (flock->traits) {
        bwi_indices rows;
        for (uint32_t lane = 0; lane < BWI_LANES; lane++) {
            rows.lanes[lane] = place_row(&places[lane]);
        }
        kind->factors = v8_gather(flock->traits, sizeof *flock->traits, &rows);
    }
    if (kind->set == present && (present & (present - 1)) == 0) {
        return false;
    }
    uint32_t differences = kind->set == 0;
    for (uint32_t lane = 0; lane < BWI_LANES; lane++) {
        differences |= kind->species[lane] ^ place_species(&places[lane]);
        kind->species[lane] = place_species(&places[lane]);
    }
    if (differences) {
        fill_breed(kind, flock);
    }
    return differences != 0;
}

// A unit vector for each boid, which depends on its id, and changes after each period
// of this many steps. Boids start their periods at different times.
LANES_APART v8 random_directions(const bwi_flock_step_plan *plan, const bwi_point *places,
                                 uint32_t period) {
    bwi_vectors drawn;
    for (uint32_t lane = 0; lane < BWI_LANES; lane++) {
        uint32_t own =
            scramble(plan->flock->row_seats[place_row(&places[lane])], plan->flock->seed);
        uint32_t bits = scramble(own, (plan->number + (own >> 8)) / period);
        drawn.x.lanes[lane] = (float)(bits & 1023) - 511.5f;
        drawn.y.lanes[lane] = (float)(bits >> 10 & 1023) - 511.5f;
        drawn.z.lanes[lane] = (float)(bits >> 20 & 1023) - 511.5f;
    }
    v8 direction = v8_read(&drawn);
    if (plan->flock->state.parameters[BW_FLOCK_PLANAR] != 0) {
        direction = v8_across(direction, v8_splat(plan->flock->up));
    }
    return v8_unit(direction);
}

// How a boid carries itself. Both share one float, the lean as its whole part, and half of the
// phase as the rest.
typedef struct bearing {
    f8 lean;  // The tangent of the bank, toward the model's +x, within MOST_LEAN of 0.
    f8 phase; // From -1/2 to 1/2.
} bearing;

#define MOST_LEAN 2.0f
#define LEAN_STEPS 256.0f

LANES_INLINE bearing unpack_bearing(f8 packed) {
    f8 whole = f8_whole(packed);
    return (bearing){f8_mul(whole, f8_splat(1 / LEAN_STEPS)),
                     f8_mul(f8_sub(packed, whole), f8_splat(2))};
}

LANES_INLINE f8 pack_bearing(bearing b) {
    f8 phase = f8_sub(b.phase, f8_whole(b.phase));
    return f8_madd(phase, f8_splat(0.5f), f8_whole(f8_mul(b.lean, f8_splat(LEAN_STEPS))));
}

// Wingbeats a second.
LANES_INLINE f8 flap_rate(const breed *kind, f8 speed) {
    f8 cruise = f8_max(kind->of[BW_SPECIES_CRUISE_SPEED], f8_splat(1e-6f));
    f8 pace = f8_min(f8_mul(speed, f8_rough_reciprocal(cruise)), f8_splat(3));
    return f8_mul(kind->of[BW_SPECIES_FLAP_RATE], f8_madd(pace, f8_splat(0.5f), f8_splat(0.5f)));
}

#endif
