// From what boids want to where they are: steering, its limits, and travel.
#ifndef BILLOW_FLOCK_KERNELS_MOVE_H
#define BILLOW_FLOCK_KERNELS_MOVE_H

#include "flock/kernels/guides.h"
#include "flock/kernels/obstacles.h"

#define STANDARD_GRAVITY 9.81f
#define LEANING_RATE 6.0f // 1/s
#define WANDERING_TIME 0.5f

typedef struct flight {
    const bwi_flock_step_plan *plan;
    const bwi_flock *flock;
    const bwi_point *places; // The block's.
    uint32_t guides;         // A bit for each that is present.
    bool planar;
    bool turns_slowly; // Some lane has a limit on turning.
    breed kind;
    v8 position;
    v8 velocity;
    v8 wind;
    bearing look;
    shortlist around; // The chunk.
    shortlist near;   // The block.
} flight;

LANES_INLINE v8 flatten(const flight *f, v8 v) {
    return f->planar ? v8_across(v, v8_splat(f->flock->up)) : v;
}

LANES_INLINE v8 v8_shorten(v8 v, f8 longest) {
    return v8_scale(v, f8_min(f8_div(longest, v8_length(v)), f8_one()));
}

// Boids within a radius of one that has asked share its answer.
LANES_APART void feel_wind(flight *f) {
    const bwi_habitat *habitat = f->plan->habitat;
    v8 wind = v8_splat(habitat->steady_wind);
    if (habitat->wind_at && breed_uses(&f->kind, BW_SPECIES_WIND)) {
        bwi_vectors winds;
        for (uint32_t lane = 0, asked = 0; lane < BWI_LANES; lane++) {
            bw_vec3 at = f->places[lane].at;
            bool asks = lane == 0 || vec3_distance(at, f->places[asked].at) > f->flock->reach;
            asked = asks ? lane : asked;
            vectors_set(&winds, lane,
                        asks ? habitat->wind_at(habitat->wind_context, at)
                             : vectors_get(&winds, asked));
        }
        wind = v8_read(&winds);
    }
    f->wind = flatten(f, v8_scale(wind, f->kind.of[BW_SPECIES_WIND]));
}

LANES_INLINE v8 add_own_urges(const flight *f, v8 urge, v8 air, f8 speed) {
    const f8 *of = f->kind.of;
    if (f->guides) {
        urge =
            v8_add(urge, follow_guides(f->flock, f->guides, &f->kind, &f->position, &f->velocity));
    }
    if (breed_uses(&f->kind, BW_SPECIES_WANDER)) {
        uint32_t period = (uint32_t)(WANDERING_TIME / f->plan->habitat->seconds) + 1;
        v8 whim = random_directions(f->plan, f->places, period);
        urge = v8_add_scaled(urge, whim, of[BW_SPECIES_WANDER]);
    }
    if (breed_uses(&f->kind, BW_SPECIES_LEVELLING)) {
        v8 up = v8_splat(f->flock->up);
        urge = v8_sub_scaled(urge, up, f8_mul(v8_dot(air, up), of[BW_SPECIES_LEVELLING]));
    }
    if (breed_uses(&f->kind, BW_SPECIES_CRUISE)) {
        f8 lack = f8_sub(f8_mul(of[BW_SPECIES_CRUISE_SPEED], f->kind.factors.y), speed);
        urge = v8_add(urge, v8_toward(air, f8_mul(lack, of[BW_SPECIES_CRUISE])));
    }
    return urge;
}

// Its length is the share of the look-ahead that is outside the box.
LANES_INLINE v8 avoid_bounds(const flight *f) {
    const bwi_flock_state *state = &f->flock->state;
    v8 way = v8_scale(f->velocity, f->kind.of[BW_SPECIES_LOOK_AHEAD]);
    v8 ahead = v8_add(f->position, way);
    v8 back =
        v8_sub(v8_min(v8_max(ahead, v8_splat(state->lowest)), v8_splat(state->highest)), ahead);
    f8 square = v8_dot(back, back);
    if (!any_lane(f8_less(f8_zero(), square))) {
        return v8_zero();
    }
    v8 normal = v8_toward(back, f8_one());
    v8 heading = v8_toward(f->velocity, f8_one());
    m8 returns = f8_less(f8_zero(), v8_dot(normal, heading));
    f8 urgency = f8_min(f8_sqrt(f8_div(square, v8_square(way))), f8_one());
    return v8_scale(v8_select(returns, normal, way_around(normal, heading, f->flock->up)), urgency);
}

// As the need to avoid grows, it takes the place of all other steering.
LANES_APART v8 put_safety_first(const flight *f, const v8 *urge) {
    v8 escape = f->flock->state.bounds == BW_BOUNDS_STEER ? avoid_bounds(f) : v8_zero();
    if (f->near.count > 0) {
        escape = v8_add(escape,
                        avoid_obstacles(&f->near, f->flock, &f->kind, &f->position, &f->velocity));
    }
    escape = v8_scale(flatten(f, escape), f->kind.of[BW_SPECIES_AVOIDANCE]);
    f8 share = f8_min(v8_length(escape), f8_one());
    v8 utmost = v8_scale(v8_unit(escape), f->kind.of[BW_SPECIES_MAX_ACCELERATION]);
    return v8_lerp(*urge, utmost, share);
}

// A boid at rest may set off in any direction.
LANES_APART v8 limit_turn(const flight *f, const v8 *from, const v8 *to, float seconds) {
    f8 angle = f8_mul(f->kind.of[BW_SPECIES_MAX_TURN_RATE], f8_splat(seconds));
    angle = f8_min(angle, f8_splat(BWI_PI));
    f8 cosine = f8_cos(angle);
    f8 sine = f8_cos(f8_abs(f8_sub(angle, f8_splat(BWI_PI / 2))));
    v8 heading = v8_unit(*from);
    f8 speed = f8_keep(f8_less(f8_splat(1e-12f), v8_square(*from)), v8_length(*to));
    v8 aside = v8_across(*to, heading);
    f8 ahead = v8_dot(*to, heading);
    f8 sideways = v8_length(aside);
    // The sine of the angle that is turned, less the one that is allowed, times the speed.
    f8 excess = f8_nmadd(ahead, sine, f8_mul(sideways, cosine));
    m8 too_sharp = f8_less(f8_zero(), f8_mul(excess, speed));
    v8 turned = v8_add_scaled(v8_scale(heading, cosine), aside, f8_div(sine, sideways));
    return v8_select(too_sharp, v8_scale(turned, speed), *to);
}

LANES_INLINE v8 limit_speed(const flight *f, v8 air) {
    f8 slowest = f8_mul(f->kind.of[BW_SPECIES_MIN_SPEED], f->kind.factors.y);
    f8 fastest = f8_mul(f->kind.of[BW_SPECIES_MAX_SPEED], f->kind.factors.y);
    m8 stalled = f8_less(v8_square(air), f8_keep(f8_less(f8_zero(), slowest), f8_splat(1e-12f)));
    if (any_lane(stalled)) {
        air = v8_select(stalled, v8_scale(random_directions(f->plan, f->places, 1), slowest), air);
    }
    f8 speed = v8_length(air);
    return v8_scale(air, f8_div(f8_clamp(speed, slowest, fastest), speed));
}

LANES_INLINE void lean_into_turn(flight *f, v8 air, v8 change, float seconds) {
    v8 left = v8_cross(v8_splat(f->flock->up), air);
    f8 lean = f8_mul(v8_dot(change, left), f8_rough_rsqrt(v8_square(air)));
    lean = f8_mul(
        lean, f8_mul(f->kind.of[BW_SPECIES_BANKING], f8_splat(1 / (STANDARD_GRAVITY * seconds))));
    lean = f8_clamp(lean, f8_splat(-MOST_LEAN), f8_splat(MOST_LEAN));
    f8 share = f8_splat(min_float(LEANING_RATE * seconds, 1));
    f->look.lean = f8_madd(f8_sub(lean, f->look.lean), share, f->look.lean);
}

// Speeds and turns are through the air, and the velocity that is kept is over the ground.
LANES_INLINE void steer(flight *f, v8 urge, float seconds) {
    if (f->plan->windy) {
        feel_wind(f);
    }
    v8 air = flatten(f, v8_sub(f->velocity, f->wind));
    urge = flatten(f, add_own_urges(f, urge, air, v8_length(air)));
    urge = v8_shorten(urge, f->kind.of[BW_SPECIES_MAX_ACCELERATION]);
    if (f->near.count > 0 || f->flock->state.bounds == BW_BOUNDS_STEER) {
        v8 wanted = urge;
        urge = put_safety_first(f, &wanted);
    }
    v8 next = v8_add_scaled(air, urge, f8_mul(f->kind.factors.z, f8_splat(seconds)));
    if (f->turns_slowly) {
        v8 ends[2] = {air, next};
        next = limit_turn(f, &ends[0], &ends[1], seconds);
    }
    next = limit_speed(f, next);
    lean_into_turn(f, air, v8_sub(next, air), seconds);
    f->velocity = v8_add(next, f->wind);
}

// Those that the look-ahead or the step can reach.
LANES_APART void list_for_block(flight *f) {
    const f8 *of = f->kind.of;
    f8 margin = f8_add(of[BW_SPECIES_SIZE], of[BW_SPECIES_CLEARANCE]);
    f8 time = f8_add(of[BW_SPECIES_LOOK_AHEAD], f8_splat(f->plan->habitat->seconds));
    f8 distance = f8_madd(v8_length(f->velocity), time, f8_add(margin, of[BW_SPECIES_SIZE]));
    distance = f8_add(distance, f8_splat(f->plan->longest_travel));
    narrow_list(&f->near, &f->around, &f->position, &distance);
}

static inline float wrap_coordinate(float value, float lowest, float highest) {
    if (value >= lowest && value <= highest) {
        return value;
    }
    float size = highest - lowest;
    return clamp_float(value - size * floorf((value - lowest) / size), lowest, highest);
}

LANES_APART void wrap_lanes(flight *f, uint32_t lanes) {
    bw_vec3 lowest = f->flock->state.lowest;
    bw_vec3 highest = f->flock->state.highest;
    bwi_vectors positions;
    v8_write(&positions, f->position);
    for (; lanes; lanes &= lanes - 1) {
        bw_vec3 at = vectors_get(&positions, lowest_lane(lanes));
        vectors_set(&positions, lowest_lane(lanes),
                    vec3(wrap_coordinate(at.x, lowest.x, highest.x),
                         wrap_coordinate(at.y, lowest.y, highest.y),
                         wrap_coordinate(at.z, lowest.z, highest.z)));
    }
    f->position = v8_read(&positions);
}

LANES_INLINE void wrap(flight *f) {
    v8 outside = v8_max(v8_sub(v8_splat(f->flock->state.lowest), f->position),
                        v8_sub(f->position, v8_splat(f->flock->state.highest)));
    uint32_t lanes = m8_bits(f8_less(f8_zero(), f8_max(outside.x, f8_max(outside.y, outside.z))));
    if (lanes) {
        wrap_lanes(f, lanes);
    }
}

LANES_INLINE void travel(flight *f) {
    f8 seconds = f8_splat(f->plan->habitat->seconds);
    if (f->near.count > 0) {
        travel_among(&f->near, f->flock, &f->kind, &f->position, &f->velocity);
        f->velocity = flatten(f, f->velocity);
    } else {
        f->position = v8_add_scaled(f->position, f->velocity, seconds);
    }
    f->position = flatten(f, f->position);
    if (f->flock->state.bounds == BW_BOUNDS_WRAP) {
        wrap(f);
    }
    f->look.phase = f8_madd(flap_rate(&f->kind, v8_length(f->velocity)), seconds, f->look.phase);
}

LANES_INLINE void start_flight(flight *f, const bwi_flock_step_plan *plan, bwi_chunk chunk) {
    f->plan = plan;
    f->flock = plan->flock;
    f->planar = plan->flock->state.parameters[BW_FLOCK_PLANAR] != 0;
    f->turns_slowly = false;
    f->guides = 0;
    for (uint32_t i = 0; i < BW_MAX_GUIDES; i++) {
        f->guides |= (uint32_t)(plan->flock->guides[i].species != 0) << i;
    }
    breed_start(&f->kind);
    f->wind = v8_zero();
    f->around.count = 0;
    f->near.count = 0;
    if (plan->habitat->obstacle_count > 0) {
        list_for_chunk(&f->around, plan, chunk);
    }
}

static void move_chunk(const bwi_flock_step_plan *plan, bwi_chunk chunk) {
    const bwi_flock *flock = plan->flock;
    float free_turn_rate =
        bw_parameter_at(BW_PARAMETERS_SPECIES, BW_SPECIES_MAX_TURN_RATE)->maximum;
    flight f;
    start_flight(&f, plan, chunk);
    for (uint32_t first = chunk.first; first < chunk.end; first += BWI_LANES) {
        const bwi_urges *urges = &plan->urges[first / BWI_LANES];
        q8 places = load_fours(&flock->next.places[first]);
        q8 motions = load_fours(&flock->next.motions[first]);
        f.places = &flock->next.places[first];
        f.position = places.v;
        f.velocity = motions.v;
        f.look = unpack_bearing(motions.w);
        if (breed_update(&f.kind, flock, plan->present, f.places)) {
            f.turns_slowly =
                any_lane(f8_less(f.kind.of[BW_SPECIES_MAX_TURN_RATE], f8_splat(free_turn_rate)));
        }
        if (f.around.count > 0) {
            list_for_block(&f);
        }
        if (urges->stride > 0) {
            steer(&f, v8_read(&urges->acceleration), (float)urges->stride * plan->habitat->seconds);
        }
        travel(&f);
        f8 moved = v8_square(v8_sub(f.position, places.v));
        flock->strays[first / BWI_LANES] =
            (uint8_t)m8_bits(f8_less(f8_splat(flock->drift * flock->drift), moved));
        store_fours(&flock->next.places[first], f.position, places.w);
        store_fours(&flock->next.motions[first], f.velocity, pack_bearing(f.look));
    }
}

#endif
