// A step is four passes: sort, gather, sense and move. Each writes only its own boids.
//
// The rules are those of Reynolds, "Flocks, herds, and schools" (1987) and "Steering behaviors for
// autonomous characters" (1999).
#include "flock/kernels.h"

enum { SLICES = 4, GATHER_CHUNK = 16 * BWI_FLOCK_CHUNK, RADIUS_SAMPLES = 64 };

_Static_assert(sizeof(bwi_urges) == BWI_LANES * sizeof(bwi_point), "urges take the points' room");

uint32_t bwi_flock_chunk_count(uint32_t boid_count) {
    return chunk_count(boid_count, BWI_FLOCK_CHUNK);
}

// The species that are fled from, if they have few enough boids to list.
static uint32_t choose_listed_species(const bwi_flock *flock, uint32_t present) {
    uint32_t feared = 0;
    for (uint32_t set = present; set; set &= set - 1) {
        feared |= flock->state.species[lowest_lane(set)].flees & present;
    }
    uint32_t listed = 0;
    uint32_t room = BWI_MOST_THREATS;
    for (; feared; feared &= feared - 1) {
        uint32_t species = lowest_lane(feared);
        if (flock->populations[species] <= room) {
            room -= flock->populations[species];
            listed |= 1U << species;
        }
    }
    return listed;
}

// Cells suit all but the few boids that see furthest, which search on their own. So a hawk does not
// make every starling look through the boids within a hawk's sight.
float bwi_flock_choose_reach(const bwi_flock_step_plan *plan, const bwi_point *places) {
    const bwi_flock *flock = plan->flock;
    float largest = 0;
    float second = 0;
    for (uint32_t i = 0; i < RADIUS_SAMPLES; i++) {
        const bwi_point *place = &places[(uint64_t)i * flock->count / RADIUS_SAMPLES];
        float radius = search_radius(plan, place_species(place)) *
                       (flock->traits ? flock->traits[place_row(place)].radius : 1);
        second = max_float(second, min_float(radius, largest));
        largest = max_float(largest, radius);
    }
    return largest < 1.25f * second ? largest : second;
}

static float find_longest_travel(const bwi_flock_step_plan *plan) {
    const bwi_flock *flock = plan->flock;
    const bwi_habitat *habitat = plan->habitat;
    float speed = species_maximum(flock, plan->present, BW_SPECIES_MAX_SPEED) * flock->swiftest;
    float wind = species_maximum(flock, plan->present, BW_SPECIES_WIND) * habitat->strongest_wind;
    return (speed + wind) * habitat->seconds;
}

static void sort(bwi_flock *flock, const bwi_flock_step_plan *plan, const bwi_point *places,
                 bwi_hand *hand) {
    flock->reach = bwi_flock_choose_reach(plan, places);
    flock->drift = max_float(flock->reach / 4, 1.1f * plan->longest_travel);
    bwi_grid_points points = {{&places->at.x, &places->at.y, &places->at.z},
                              sizeof *places / sizeof(float),
                              flock->count,
                              flock->reach,
                              SLICES};
    bwi_grid_sort(&flock->grid, &points, hand);
}

typedef struct gathering {
    const bwi_grid *grid;
    const bwi_point *from[2]; // The second may be null.
    bwi_point *to[2];
} gathering;

static void gather_chunk(void *context, bwi_chunk chunk) {
    const gathering *job = context;
    const uint32_t *order = job->grid->order;
    for (int array = 0; array < 2 && job->from[array]; array++) {
        const bwi_point *restrict from = job->from[array];
        bwi_point *restrict to = job->to[array];
        for (uint32_t i = chunk.first; i < chunk.end; i++) {
            to[i] = from[order[i]];
        }
        for (uint32_t i = chunk.end; i % BWI_LANES != 0; i++) {
            to[i] = to[i - 1];
        }
    }
}

static void gather_through_spare(bwi_flock *flock, bwi_point **array, bwi_hand *hand) {
    bwi_point *unsorted = *array;
    gathering job = {&flock->grid, {unsorted}, {flock->spare}};
    bwi_pass(hand, flock->count, GATHER_CHUNK, gather_chunk, &job);
    *array = flock->spare;
    flock->spare = unsorted;
}

// Puts the next boids in the grid's order.
static void gather(bwi_flock *flock, bool first, bwi_hand *hand) {
    if (first) {
        gathering job = {&flock->grid,
                         {flock->shown.places, flock->shown.motions},
                         {flock->next.places, flock->next.motions}};
        bwi_pass(hand, flock->count, GATHER_CHUNK, gather_chunk, &job);
    } else {
        gather_through_spare(flock, &flock->next.places, hand);
        gather_through_spare(flock, &flock->next.motions, hand);
    }
}

static void list_threats(bwi_flock_step_plan *plan) {
    const bwi_flock *flock = plan->flock;
    for (uint32_t i = 0; plan->listed_species && i < flock->count; i++) {
        if (plan->listed_species >> place_species(&flock->next.places[i]) & 1) {
            plan->threats[plan->threat_count++] = i;
        }
    }
}

static void sense_chunk(void *context, bwi_chunk chunk) {
    const bwi_flock_step_plan *plan = context;
    plan->flock->chunk_tallies[chunk.index] = plan->flock->kernels->sense(plan, chunk);
}

static void move_chunk(void *context, bwi_chunk chunk) {
    const bwi_flock_step_plan *plan = context;
    plan->flock->kernels->move(plan, chunk);
}

static bwi_flock_tally sum_tallies(const bwi_flock *flock) {
    bwi_flock_tally sum = {0};
    for (uint32_t i = 0; i < bwi_flock_chunk_count(flock->count); i++) {
        sum.steered += flock->chunk_tallies[i].steered;
        sum.neighbours += flock->chunk_tallies[i].neighbours;
        sum.work += flock->chunk_tallies[i].work;
    }
    return sum;
}

bwi_flock_step_plan bwi_flock_plan(bwi_flock *flock, const bwi_habitat *habitat) {
    bwi_flock_step_plan plan = {
        .flock = flock,
        .habitat = habitat,
        .number = flock->state.step_number++,
        .present = present_species(flock),
        .windy = habitat->strongest_wind > 0,
    };
    plan.longest_travel = find_longest_travel(&plan);
    plan.listed_species = choose_listed_species(flock, plan.present);
    return plan;
}

void bwi_flock_step(bwi_flock *flock, const bwi_habitat *habitat, bool first, bwi_hand *hand,
                    bwi_stopwatch *stopwatch) {
    bwi_flock_step_plan plan = bwi_flock_plan(flock, habitat);
    if (flock->count > 0) {
        sort(flock, &plan, first ? flock->shown.places : flock->next.places, hand);
        gather(flock, first, hand);
        list_threats(&plan);
        stopwatch_lap(stopwatch, BW_STAGE_SORT);
        plan.urges = (bwi_urges *)(void *)flock->spare;
        bwi_pass(hand, flock->count, BWI_FLOCK_CHUNK, sense_chunk, &plan);
        stopwatch_lap(stopwatch, BW_STAGE_NEIGHBOURS);
        bwi_pass(hand, flock->count, BWI_FLOCK_CHUNK, move_chunk, &plan);
        stopwatch_lap(stopwatch, BW_STAGE_INTEGRATE);
    }
    flock->next_tally = sum_tallies(flock);
}

void bwi_flock_publish(bwi_flock *flock) {
    bwi_boids old = flock->shown;
    flock->shown = flock->next;
    flock->next = old;
    flock->seats_know = false;
    flock->tally = flock->next_tally;
}
