// What boids make of their neighbours. Eight boids are in the lanes, and each candidate that passes
// the sieve is broadcast to them, tested exactly, and summed.
#ifndef BILLOW_FLOCK_KERNELS_SENSE_H
#define BILLOW_FLOCK_KERNELS_SENSE_H

#include "flock/kernels/sift.h"

enum {
    MOST_RUNS = 272,  // A box with more is searched as the whole flock.
    TURN_BLOCKS = 16, // Distant blocks take turns in groups of this many.
};

// Boids nearer than the root of this are on one point.
#define SAME_POINT 1e-12f

// What the lanes' species do about others. Each is 1 or 0.
typedef struct temper {
    f8 flocks[BW_MAX_SPECIES], flees[BW_MAX_SPECIES], chases[BW_MAX_SPECIES];
    f8 search_radius;
    f8 cone;      // The cosine of half the field of view, times its own size.
    f8 cap;       // Infinite for none.
    uint32_t met; // The species that any lane chases, or flees from and must search for.
    bool capped;
    bool simple; // Every lane flocks with every boid near it, and does no more.
} temper;

typedef struct sums {
    v8 offsets;
    v8 velocities;
    f8 count;
    v8 push;
    f8 coincident;
    v8 fright;
    v8 prey;        // The offset to the nearest,
    f8 prey_square; // and the square of its length.
} sums;

typedef struct senses {
    f8 sight, room, alarm; // Squares of the three radii. They are 0 in a lane that is not looking.
    v8 position;
    v8 velocity;
    sieve mesh;
    f8 others[BWI_LANES + 1]; // 0 in one lane, and 1 in the rest. The last has no 0.
    sums sum;
    breed kind;
    temper mood;
    const bwi_flock_step_plan *plan;
    const bwi_point *places;
    const bwi_point *motions;
    uint64_t work; // In groups.
    uint32_t first;
    groups batch;
    candidates seen;
    candidates close; // Those within some lane's separation radius.
} senses;

LANES_APART void find_temper(senses *s) {
    const bwi_flock_step_plan *plan = s->plan;
    temper *mood = &s->mood;
    const bwi_species *own[BWI_LANES];
    bwi_floats radii;
    uint32_t shunned = 0;
    mood->met = 0;
    for (uint32_t lane = 0; lane < BWI_LANES; lane++) {
        own[lane] = &plan->flock->state.species[s->kind.species[lane]];
        radii.lanes[lane] = search_radius(plan, s->kind.species[lane]);
        shunned |= plan->present & ~own[lane]->flocks;
        mood->met |=
            plan->present & (own[lane]->chases | (own[lane]->flees & ~plan->listed_species));
    }
    for (uint32_t set = plan->present; set; set &= set - 1) {
        uint32_t other = lowest_lane(set);
        bwi_vectors truths;
        for (uint32_t lane = 0; lane < BWI_LANES; lane++) {
            truths.x.lanes[lane] = (float)(own[lane]->flocks >> other & 1);
            truths.y.lanes[lane] = (float)(own[lane]->flees >> other & 1);
            truths.z.lanes[lane] = (float)(own[lane]->chases >> other & 1);
        }
        mood->flocks[other] = f8_read(&truths.x);
        mood->flees[other] = f8_read(&truths.y);
        mood->chases[other] = f8_read(&truths.z);
    }
    f8 view = s->kind.of[BW_SPECIES_FIELD_OF_VIEW];
    f8 cap = s->kind.of[BW_SPECIES_MAX_NEIGHBOURS];
    f8 cosine = f8_cos(f8_mul(view, f8_splat(0.5f)));
    m8 narrow = f8_less(view, f8_splat(2 * BWI_PI - 1e-4f));
    mood->search_radius = f8_read(&radii);
    mood->cone = f8_select(narrow, f8_mul(cosine, f8_abs(cosine)), f8_splat(-2));
    mood->cap = f8_select(f8_less(f8_zero(), cap), cap, f8_splat(INFINITY));
    mood->capped = breed_uses(&s->kind, BW_SPECIES_MAX_NEIGHBOURS);
    mood->simple = !shunned && !mood->capped && !any_lane(narrow);
}

// Each boid counts itself here, and is taken out at the end.
LANES_INLINE void sum_simply(senses *s) {
    const bwi_point *places = s->places;
    const bwi_point *motions = s->motions;
    v8 position = s->position;
    v8 offsets = s->sum.offsets;
    v8 velocities = s->sum.velocities;
    f8 count = s->sum.count;
    size_t close_count = 0;
    for (size_t k = 0, end = s->seen.count; k < end; k++) {
        uint32_t index = s->seen.indices[k];
        v8 offset = v8_sub(v8_splat(places[index].at), position);
        f8 square = v8_dot(offset, offset);
        f8 weight = f8_keep(f8_less(square, s->sight), f8_one());
        offsets = v8_add_scaled(offsets, offset, weight);
        velocities = v8_add_scaled(velocities, v8_splat(motions[index].at), weight);
        count = f8_add(count, weight);
        s->close.indices[close_count] = index;
        close_count += any_lane(f8_less(square, s->room));
    }
    s->sum.offsets = offsets;
    s->sum.velocities = velocities;
    s->sum.count = count;
    s->close.count = (uint32_t)close_count;
}

// 1 in every lane but the candidate's own.
LANES_INLINE f8 others_of(const senses *s, uint32_t index) {
    return s->others[min_u32(index - s->first, BWI_LANES)];
}

// With v the velocity and d the offset, compares (v . d) |v . d| with cone |v|^2 |d|^2, which needs
// no root. A boid at rest sees all around.
LANES_INLINE m8 in_view(v8 velocity, f8 scaled_cone, v8 offset, f8 square) {
    f8 along = v8_dot(velocity, offset);
    return f8_less(f8_madd(scaled_cone, square, f8_splat(-1e-30f)), f8_mul(along, f8_abs(along)));
}

LANES_INLINE f8 scaled_cone_of(const senses *s) {
    return f8_mul(s->mood.cone, v8_dot(s->velocity, s->velocity));
}

// A step that visits each of `count` places once, and spreads any number of its first visits
// evenly.
static inline uint32_t spreading_step(uint32_t count) {
    for (uint32_t step = count * 618 / 1000 + 1;; step++) {
        uint32_t a = count;
        uint32_t b = step;
        while (b > 1) {
            uint32_t rest = a % b;
            a = b;
            b = rest;
        }
        if (b == 1) {
            return step;
        }
    }
}

// A cap keeps the flockmates that come first. In the grid's order those would all lie on one side,
// and the flock would drift that way.
LANES_INLINE void sum_choosily(senses *s, bool capped) {
    const bwi_point *places = s->places;
    const bwi_point *motions = s->motions;
    uint32_t end = s->seen.count;
    bool shuffles = capped && end > 2;
    uint32_t step = shuffles ? spreading_step(end) : 1;
    uint32_t k = shuffles ? scramble(s->first, s->plan->number) % end : 0;
    f8 cone = scaled_cone_of(s);
    v8 offsets = s->sum.offsets;
    v8 velocities = s->sum.velocities;
    f8 count = s->sum.count;
    size_t close_count = 0;
    for (uint32_t visit = 0; visit < end; visit++) {
        uint32_t index = s->seen.indices[capped ? k : visit];
        v8 offset = v8_sub(v8_splat(places[index].at), s->position);
        f8 square = v8_dot(offset, offset);
        f8 weight = f8_mul(s->mood.flocks[place_species(&places[index])], others_of(s, index));
        weight = f8_keep(f8_less(square, s->sight), weight);
        weight = f8_keep(in_view(s->velocity, cone, offset, square), weight);
        f8 before = count;
        count = f8_add(count, weight);
        if (capped) {
            weight = f8_keep(f8_less(before, s->mood.cap), weight);
            k = min_u32(k + step, k + step - end);
        }
        offsets = v8_add_scaled(offsets, offset, weight);
        velocities = v8_add_scaled(velocities, v8_splat(motions[index].at), weight);
        s->close.indices[close_count] = index;
        close_count += any_lane(f8_less(square, s->room));
    }
    s->sum.offsets = offsets;
    s->sum.velocities = velocities;
    s->sum.count = f8_min(count, s->mood.cap);
    s->close.count = (uint32_t)close_count;
}

// Each pushes by 1 / distance. A graded push is less distance / radius^2, and so fades to nothing.
LANES_INLINE void sum_pushes(senses *s, bool simple) {
    v8 push = s->sum.push;
    f8 coincident = s->sum.coincident;
    f8 fading = f8_mul(s->kind.of[BW_SPECIES_GRADED],
                       f8_rough_reciprocal(f8_max(s->room, f8_splat(SAME_POINT))));
    for (uint32_t i = 0; i < s->close.count; i++) {
        uint32_t index = s->close.indices[i];
        v8 away = v8_sub(s->position, v8_splat(s->places[index].at));
        f8 square = v8_dot(away, away);
        f8 weight = f8_keep(f8_less(square, s->room), others_of(s, index));
        if (!simple) {
            weight = f8_mul(weight, s->mood.flocks[place_species(&s->places[index])]);
        }
        coincident = f8_add(coincident, f8_keep(f8_less(square, f8_splat(SAME_POINT)), weight));
        weight = f8_mul(weight,
                        f8_sub(f8_rough_reciprocal(f8_max(square, f8_splat(SAME_POINT))), fading));
        push = v8_add_scaled(push, away, weight);
    }
    s->sum.push = push;
    s->sum.coincident = coincident;
}

// Adds a unit vector away from the threat, which fades to nothing at the flee radius.
LANES_INLINE void take_fright(senses *s, uint32_t index) {
    v8 away = v8_sub(s->position, v8_splat(s->places[index].at));
    f8 square = v8_square(away);
    if (any_lane(f8_less(square, s->alarm))) {
        f8 fade = f8_max(f8_sub(f8_one(), f8_div(square, s->alarm)), f8_zero());
        fade = f8_mul(fade, s->mood.flees[place_species(&s->places[index])]);
        s->sum.fright = v8_add(s->sum.fright, v8_toward(away, fade));
    }
}

LANES_INLINE void mark_prey(senses *s, uint32_t index) {
    v8 offset = v8_sub(v8_splat(s->places[index].at), s->position);
    f8 square = v8_dot(offset, offset);
    f8 wanted = f8_mul(s->mood.chases[place_species(&s->places[index])], others_of(s, index));
    wanted = f8_keep(in_view(s->velocity, scaled_cone_of(s), offset, square), wanted);
    m8 nearer = f8_less(square, f8_mul(wanted, f8_min(s->sum.prey_square, s->sight)));
    s->sum.prey = v8_select(nearer, offset, s->sum.prey);
    s->sum.prey_square = f8_select(nearer, square, s->sum.prey_square);
}

LANES_APART void meet_strangers(senses *s) {
    for (uint32_t k = 0; k < s->seen.count; k++) {
        uint32_t index = s->seen.indices[k];
        uint32_t species = place_species(&s->places[index]);
        if (s->mood.met >> species & 1) {
            mark_prey(s, index);
            if (!(s->plan->listed_species >> species & 1)) {
                take_fright(s, index);
            }
        }
    }
}

LANES_INLINE bool has_seen_enough(const senses *s) {
    f8 wanted = f8_keep(f8_less(f8_zero(), s->sight), s->mood.cap);
    return s->mood.capped && !s->mood.met && !any_lane(f8_less(s->sum.count, wanted));
}

// Groups that are too many for one round are dealt into several, each an even sample of them.
LANES_APART void search_in_rounds(senses *s, const bwi_run *runs, uint32_t run_count,
                                  uint32_t group_count) {
    uint32_t round_count = chunk_count(group_count, ROUND_GROUPS);
    uint32_t start = s->mood.capped ? scramble(s->plan->number, s->first) >> 1 : 0;
    for (uint32_t round = 0; round < round_count && !has_seen_enough(s); round++) {
        list_some_groups(&s->batch, runs, run_count, (start + round) % round_count, round_count);
        sift(&s->seen, &s->mesh, &s->batch, s->places);
        if (s->mood.simple) {
            sum_simply(s);
        } else if (s->mood.capped) {
            sum_choosily(s, true);
        } else {
            sum_choosily(s, false);
        }
        sum_pushes(s, false);
        if (s->mood.met) {
            meet_strangers(s);
        }
        s->work += s->batch.count;
    }
}

LANES_INLINE void search_runs(senses *s, const bwi_run *runs, uint32_t run_count) {
    uint32_t group_count = 0;
    for (uint32_t r = 0; r < run_count; r++) {
        group_count += group_count_of(runs[r]);
    }
    if (s->mood.simple && group_count <= ROUND_GROUPS) {
        list_all_groups(&s->batch, runs, run_count);
        sift(&s->seen, &s->mesh, &s->batch, s->places);
        sum_simply(s);
        sum_pushes(s, true);
        s->work += group_count;
    } else {
        search_in_rounds(s, runs, run_count, group_count);
    }
}

// Only the lanes that are 1 look, from here on.
LANES_INLINE void open_eyes(senses *s, f8 looking) {
    f8 factor = f8_mul(s->kind.factors.x, looking);
    f8 sight = f8_mul(s->kind.of[BW_SPECIES_RADIUS], factor);
    f8 room = f8_min(f8_mul(s->kind.of[BW_SPECIES_SEPARATION_RADIUS], factor), sight);
    f8 alarm = f8_mul(s->kind.of[BW_SPECIES_FLEE_RADIUS], factor);
    s->sight = f8_mul(sight, sight);
    s->room = f8_mul(room, room);
    s->alarm = f8_mul(alarm, alarm);
    sieve_set(&s->mesh, s->places[s->first].at, s->position,
              s->mood.met ? f8_max(s->sight, s->alarm) : s->sight);
}

typedef struct run_list {
    bwi_run runs[MOST_RUNS];
    uint32_t count;
} run_list;

static void list_run(void *context, bwi_run run) {
    run_list *list = context;
    list->runs[min_u32(list->count++, MOST_RUNS - 1)] = run;
}

// Boids that see beyond the cells around them search a box each, and the rest search together.
LANES_APART void search_widely(senses *s, uint32_t wide, const bwi_run *runs, uint32_t run_count) {
    const bwi_flock *flock = s->plan->flock;
    bwi_floats radii;
    f8_store(radii.lanes, f8_mul(s->mood.search_radius, s->kind.factors.x));
    open_eyes(s, lanes_of(~wide));
    search_runs(s, runs, run_count);
    for (wide &= live_lanes(flock, s->first); wide; wide &= wide - 1) {
        uint32_t lane = lowest_lane(wide);
        bw_vec3 at = s->places[s->first + lane].at;
        bw_vec3 half = vec3_scale(vec3(1.0001f, 1.0001f, 1.0001f), radii.lanes[lane]);
        run_list list;
        list.count = 0;
        bwi_grid_visit_box(&flock->grid, vec3_sub(at, half), vec3_add(at, half), list_run, &list);
        if (list.count > MOST_RUNS) {
            list.runs[0] = (bwi_run){0, flock->count};
            list.count = 1;
        }
        open_eyes(s, lanes_of(1U << lane));
        search_runs(s, list.runs, list.count);
    }
    open_eyes(s, f8_one());
}

LANES_INLINE void search(senses *s) {
    const bwi_flock *flock = s->plan->flock;
    bwi_run runs[BWI_GRID_MOST_RUNS];
    uint32_t run_count =
        bwi_grid_runs(&flock->grid, s->first, min_u32(s->first + BWI_LANES, flock->count), runs);
    f8 radius = f8_mul(s->mood.search_radius, s->kind.factors.x);
    uint32_t wide = m8_bits(f8_less(f8_splat(flock->reach), radius));
    s->sum = (sums){v8_zero(), v8_zero(), f8_zero(), v8_zero(),
                    f8_zero(), v8_zero(), v8_zero(), f8_splat(INFINITY)};
    if (wide) {
        search_widely(s, wide, runs, run_count);
    } else {
        open_eyes(s, f8_one());
        search_runs(s, runs, run_count);
    }
    if (s->mood.simple) {
        s->sum.velocities = v8_sub(s->sum.velocities, s->velocity);
        s->sum.count = f8_max(f8_sub(s->sum.count, f8_one()), f8_zero());
    }
}

// A difference in velocity is closed in no less than this many seconds, so that it is not overshot.
#define ALIGNING_TIME 0.1f

LANES_INLINE v8 align(const senses *s) {
    f8 weight = s->kind.of[BW_SPECIES_ALIGNMENT];
    if (!breed_uses(&s->kind, BW_SPECIES_RELATIVE_ALIGNMENT)) {
        return v8_toward(s->sum.velocities, weight);
    }
    f8 share = f8_mul(s->sum.count, s->kind.of[BW_SPECIES_RELATIVE_ALIGNMENT]);
    v8 difference = v8_sub_scaled(s->sum.velocities, s->velocity, share);
    f8 gentlest = f8_mul(f8_mul(share, weight), f8_splat(ALIGNING_TIME));
    f8 square = f8_max(v8_square(difference), f8_mul(gentlest, gentlest));
    return v8_scale(difference, f8_mul(weight, f8_rough_rsqrt(square)));
}

LANES_APART v8 flee_and_chase(senses *s) {
    for (uint32_t i = 0; i < s->plan->threat_count; i++) {
        take_fright(s, s->plan->threats[i]);
    }
    f8 fear = f8_mul(s->kind.of[BW_SPECIES_FLEE],
                     f8_rough_rsqrt(f8_max(v8_square(s->sum.fright), f8_one())));
    return v8_add_scaled(v8_toward(s->sum.prey, s->kind.of[BW_SPECIES_CHASE]), s->sum.fright, fear);
}

// One flockmate at 0.4 of the radius gives the whole weight, and a crowd up to this many times it.
// With a fixed length, separation could not resist a flock that is pressed together.
#define MOST_CROWDING 3.0f

LANES_INLINE v8 separate(const senses *s) {
    v8 push = s->sum.push;
    m8 stacked = f8_less(f8_zero(), s->sum.coincident);
    if (any_lane(stacked)) {
        v8 apart = v8_scale(random_directions(s->plan, &s->places[s->first], 1), f8_splat(1e6f));
        push = v8_select(stacked, apart, push);
    }
    f8 scale = f8_rough_rsqrt(v8_square(push));
    if (breed_uses(&s->kind, BW_SPECIES_GRADED)) {
        f8 graded = f8_min(f8_mul(f8_sqrt(s->room), f8_splat(0.5f)),
                           f8_mul(scale, f8_splat(MOST_CROWDING)));
        scale = f8_select(f8_less(f8_zero(), s->kind.of[BW_SPECIES_GRADED]), graded, scale);
    }
    return v8_scale(push, f8_mul(scale, s->kind.of[BW_SPECIES_SEPARATION]));
}

// Graded, it has its whole weight when the centre is half a radius away.
LANES_INLINE v8 cohere(const senses *s) {
    v8 inward = s->sum.offsets;
    f8 half = f8_mul(f8_mul(s->sum.count, s->kind.of[BW_SPECIES_GRADED]), f8_splat(0.5f));
    f8 square = f8_max(v8_square(inward), f8_mul(f8_mul(half, half), s->sight));
    return v8_scale(inward, f8_mul(s->kind.of[BW_SPECIES_COHESION], f8_rough_rsqrt(square)));
}

LANES_INLINE v8 weigh_urges(senses *s) {
    v8 urge = v8_add(v8_add(separate(s), align(s)), cohere(s));
    return s->mood.met || s->plan->threat_count ? v8_add(urge, flee_and_chase(s)) : urge;
}

// The steps that this one's steering stands for, or 0 if it is not the block's turn. The nearest
// boid decides for all eight.
LANES_INLINE uint32_t choose_stride(const senses *s) {
    const bwi_habitat *habitat = s->plan->habitat;
    const float *parameters = s->plan->flock->state.parameters;
    if (habitat->viewpoint_count == 0) {
        return 1;
    }
    f8 nearest = f8_splat(INFINITY);
    for (uint32_t i = 0; i < habitat->viewpoint_count; i++) {
        nearest = f8_min(v8_square(v8_sub(s->position, v8_splat(habitat->viewpoints[i]))), nearest);
    }
    uint32_t stride = 1;
    for (; (float)stride < parameters[BW_FLOCK_MAX_STRIDE]; stride++) {
        float distance = (float)stride * parameters[BW_FLOCK_DETAIL_DISTANCE];
        if (any_lane(f8_less(nearest, f8_splat(distance * distance)))) {
            break;
        }
    }
    return (s->first / (TURN_BLOCKS * BWI_LANES) + s->plan->number) % stride == 0 ? stride : 0;
}

static bwi_flock_tally sense_chunk(const bwi_flock_step_plan *plan, bwi_chunk chunk) {
    const bwi_flock *flock = plan->flock;
    senses s;
    s.plan = plan;
    s.places = flock->next.places;
    s.motions = flock->next.motions;
    s.work = 0;
    breed_start(&s.kind);
    for (uint32_t lane = 0; lane <= BWI_LANES; lane++) {
        s.others[lane] = lanes_of(~(1U << lane));
    }
    bwi_flock_tally tally = {0};
    for (s.first = chunk.first; s.first < chunk.end; s.first += BWI_LANES) {
        bwi_urges *urges = &plan->urges[s.first / BWI_LANES];
        s.position = v8_load_points(&s.places[s.first]);
        urges->stride = choose_stride(&s);
        if (urges->stride == 0) {
            continue;
        }
        s.velocity = v8_load_points(&s.motions[s.first]);
        if (breed_update(&s.kind, flock, plan->present, &s.places[s.first])) {
            find_temper(&s);
        }
        search(&s);
        v8_write(&urges->acceleration, weigh_urges(&s));
        uint32_t live = live_lanes(flock, s.first);
        f8 counts = live == ALL_LANES ? s.sum.count : f8_mul(s.sum.count, lanes_of(live));
        tally.neighbours += (uint32_t)f8_sum(counts);
        tally.steered += lane_count(live);
    }
    tally.work = s.work * BWI_LANES * BWI_LANES;
    return tally;
}

#endif
