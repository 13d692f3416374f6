// One step of random flocks, against a model that tests every pair. A boid's change of velocity is
// a sum over its neighbours' random velocities and places, so one wrong neighbour shows in it.
#include "support/flocks.h"

enum { MOST = 700, SPECIES = 3, TRIALS = 150 };

typedef struct trial {
    aviary birds;
    uint32_t count;
    bw_boid_state boids[MOST];
    bw_relation relations[SPECIES][SPECIES];
} trial;

static float rule(const trial *t, uint32_t boid, bw_species_parameter parameter) {
    return bw_flock_get_species(t->birds.world, t->birds.flock, t->boids[boid].species, parameter);
}

// Positions and radii are in eighths, so squares are exact and many pairs are exactly a radius
// apart.
static float eighths(float value) {
    return roundf(8 * value) / 8;
}

static bw_vec3 random_position(uint64_t *seed, uint32_t spread, float extent) {
    bw_vec3 at = random_in_cube(seed, extent);
    if (spread == 1) { // a sheet
        at.y = 0;
    } else if (spread == 2) { // a line
        at = vec3(0, at.y / 16, 8 * at.z);
    } else if (spread == 3) { // clusters far apart
        at = vec3_add_scaled(vec3_scale(at, 0.4f), vec3(640, -320, 160),
                             (float)random_below(seed, 4));
    }
    return vec3(eighths(at.x), eighths(at.y), eighths(at.z));
}

static void choose_rules(trial *t, uint64_t *seed, uint32_t species, bool plain) {
    const aviary *birds = &t->birds;
    aviary_quieten(birds, species);
    aviary_set(birds, species, BW_SPECIES_RADIUS,
               eighths(random_between(seed, 1, species == SPECIES - 1 ? 20 : 4)));
    aviary_set(birds, species, BW_SPECIES_SEPARATION_RADIUS, eighths(random_between(seed, 0, 2)));
    aviary_set(birds, species, BW_SPECIES_FLEE_RADIUS, random_between(seed, 1, 9));
    aviary_set(birds, species, BW_SPECIES_RELATIVE_ALIGNMENT, (float)random_below(seed, 2));
    aviary_set(birds, species, BW_SPECIES_GRADED, (float)random_below(seed, 2));
    aviary_set(birds, species, BW_SPECIES_SEPARATION, 2);
    aviary_set(birds, species, BW_SPECIES_ALIGNMENT, 6);
    aviary_set(birds, species, BW_SPECIES_COHESION, 3);
    aviary_set(birds, species, BW_SPECIES_FLEE, 4);
    aviary_set(birds, species, BW_SPECIES_CHASE, 5);
    if (!plain && random_below(seed, 2)) {
        aviary_set(birds, species, BW_SPECIES_FIELD_OF_VIEW, random_between(seed, 1, 6));
    }
    if (!plain && random_below(seed, 4) == 0) {
        aviary_set(birds, species, BW_SPECIES_MAX_NEIGHBOURS, MOST);
    }
    for (uint32_t other = 0; other < SPECIES; other++) {
        bw_relation relation =
            plain || other == species ? BW_RELATION_FLOCK : (bw_relation)random_below(seed, 4);
        t->relations[species][other] = relation;
        assert_ok(bw_flock_set_relation(birds->world, birds->flock, species, other, relation));
    }
}

static void start_trial(trial *t, uint64_t seed) {
    bw_world_def world = bw_world_def_default();
    world.deterministic = random_below(&seed, 2);
    bw_flock_def def = bw_flock_def_default();
    def.capacity = MOST;
    def.varied = random_below(&seed, 2);
    t->birds = aviary_create(&world, &def);
    t->count = 1 + random_below(&seed, random_below(&seed, 4) ? MOST : 20);
    bool plain = random_below(&seed, 3) == 0;
    for (uint32_t species = 0; species < SPECIES; species++) {
        choose_rules(t, &seed, species, plain);
    }
    uint32_t spread = random_below(&seed, 4);
    uint32_t mixture = random_below(&seed, 3);
    float extent = random_between(&seed, 3, 20);
    for (uint32_t i = 0; i < t->count; i++) {
        bw_boid_state *boid = &t->boids[i];
        *boid = bw_boid_state_default();
        boid->species = mixture == 0 ? 0 : random_below(&seed, 2);
        boid->species = mixture == 2 && i % 150 == 7 ? SPECIES - 1 : boid->species;
        boid->position = random_position(&seed, spread, extent);
        boid->velocity = random_in_cube(&seed, 4);
        if (def.varied) {
            boid->radius_factor = i % 97 == 5 ? 4 : 0.5f * (float)(1 + random_below(&seed, 3));
            boid->acceleration_factor = random_between(&seed, 0.5f, 2);
        }
        assert_ok(bw_flock_add_boid(t->birds.world, t->birds.flock, boid, NULL));
    }
}

typedef struct view {
    uint32_t count;
    bw_vec3 offsets, velocities, push, fright, prey;
    float prey_distance;
    bool is_unsure; // The outcome is a matter of chance, or of rounding.
    bool prey_is_tied;
} view;

static void meet(view *seen, const trial *t, uint32_t self, uint32_t other) {
    const bw_boid_state *me = &t->boids[self];
    bw_vec3 offset = vec3_sub(t->boids[other].position, me->position);
    float square = vec3_dot(offset, offset);
    if (square > 80 * 80) {
        return;
    }
    float distance = sqrtf(square);
    float radius = rule(t, self, BW_SPECIES_RADIUS) * me->radius_factor;
    float half_view = rule(t, self, BW_SPECIES_FIELD_OF_VIEW) / 2;
    bool sees = square < radius * radius &&
                (square == 0 || half_view > 3.14f ||
                 vec3_dot(offset, vec3_unit(me->velocity)) > distance * cosf(half_view));
    bw_relation relation = t->relations[me->species][t->boids[other].species];
    if (relation == BW_RELATION_FLOCK) {
        float room = fminf(rule(t, self, BW_SPECIES_SEPARATION_RADIUS) * me->radius_factor, radius);
        seen->count += sees;
        seen->offsets = vec3_add_scaled(seen->offsets, offset, sees);
        seen->velocities = vec3_add_scaled(seen->velocities, t->boids[other].velocity, sees);
        seen->is_unsure |= square == 0;
        if (square > 0 && square < room * room) {
            float push = 1 / square - rule(t, self, BW_SPECIES_GRADED) / (room * room);
            seen->push = vec3_add_scaled(seen->push, offset, -push * room / 2);
        }
    } else if (relation == BW_RELATION_FLEE) {
        float alarm = rule(t, self, BW_SPECIES_FLEE_RADIUS) * me->radius_factor;
        float fade = fmaxf(1 - square / (alarm * alarm), 0);
        seen->fright = vec3_add_scaled(seen->fright, vec3_unit(offset), -fade);
    } else if (relation == BW_RELATION_CHASE && sees && distance <= seen->prey_distance) {
        seen->prey_is_tied = distance == seen->prey_distance;
        seen->prey = offset;
        seen->prey_distance = distance;
    }
}

// The vector over its length, or over a floor if that is more.
static bw_vec3 over_at_least(bw_vec3 v, float floor) {
    return vec3_scale(v, 1 / fmaxf(vec3_length(v), fmaxf(floor, 1e-12f)));
}

static bw_vec3 expected_acceleration(const trial *t, uint32_t self, view *seen) {
    const bw_boid_state *me = &t->boids[self];
    float count = (float)seen->count;
    float relative = rule(t, self, BW_SPECIES_RELATIVE_ALIGNMENT);
    float graded = rule(t, self, BW_SPECIES_GRADED);
    float radius = rule(t, self, BW_SPECIES_RADIUS) * me->radius_factor;
    bw_vec3 flow = vec3_add_scaled(seen->velocities, me->velocity, -relative * count);
    // Pushes that nearly cancel leave a direction that rounding decides.
    seen->is_unsure |= graded == 0 && vec3_length(seen->push) > 0 && vec3_length(seen->push) < 0.2f;
    bw_vec3 sum = vec3_scale(over_at_least(flow, relative * count * 0.6f), 6);
    sum = vec3_add_scaled(sum, over_at_least(seen->offsets, graded * count * radius / 2), 3);
    sum = vec3_add_scaled(sum, over_at_least(seen->push, graded * 3), graded > 0 ? 6 : 2);
    sum = vec3_add_scaled(sum, over_at_least(seen->fright, 1), 4);
    sum = vec3_add_scaled(sum, vec3_unit(seen->prey), 5);
    return vec3_scale(sum, me->acceleration_factor);
}

TEST(every_boid_steers_by_exactly_the_neighbours_that_brute_force_finds) {
    trial *t = test_malloc(sizeof *t);
    uint64_t checked = 0;
    uint64_t boids = 0;
    for (uint64_t seed = 1; seed <= TRIALS; seed++) {
        start_trial(t, seed * 7919);
        aviary_run(&t->birds, 1);
        uint64_t neighbours = 0;
        for (uint32_t i = 0; i < t->count; i++) {
            view seen = {.prey_distance = INFINITY};
            for (uint32_t other = 0; other < t->count; other++) {
                if (other != i) {
                    meet(&seen, t, i, other);
                }
            }
            neighbours += seen.count;
            bw_vec3 expected = expected_acceleration(t, i, &seen);
            bw_vec3 change = vec3_sub(t->birds.velocities[i], t->boids[i].velocity);
            if (!seen.is_unsure && !seen.prey_is_tied) {
                assert_vec3_near(vec3_scale(change, 1 / AVIARY_STEP), expected, 0.03);
                checked++;
            }
        }
        boids += t->count;
        assert_int_equal(aviary_stats(&t->birds).neighbour_count, neighbours);
        aviary_destroy(&t->birds);
    }
    assert_above((double)checked / (double)boids, 0.8);
    test_free(t);
}

TEST(a_cap_keeps_that_many_neighbours_and_all_of_fewer) {
    enum { COUNT = 1500, CAP = 9 };
    uint64_t seed = 3;
    aviary birds = aviary_for(COUNT);
    aviary_set(&birds, 0, BW_SPECIES_MAX_NEIGHBOURS, CAP);
    aviary_scatter(&birds, &seed, 0, COUNT / 2, 2, 5);
    aviary_scatter(&birds, &seed, 0, COUNT / 2, 12, 5);
    aviary_read(&birds);
    uint64_t expected = 0;
    for (uint32_t i = 0; i < COUNT; i++) {
        uint32_t near = 0;
        for (uint32_t j = 0; j < COUNT; j++) {
            near += j != i && vec3_distance(birds.positions[i], birds.positions[j]) < 3;
        }
        expected += min_u32(near, CAP);
    }
    aviary_run(&birds, 1);
    assert_int_equal(aviary_stats(&birds).neighbour_count, expected);
    aviary_destroy(&birds);
}

// Taking the first in the grid's order would pull every boid most of the way toward one corner.
TEST(a_cap_favours_no_direction) {
    enum { COUNT = 6000 };
    for (int sparse = 0; sparse < 2; sparse++) {
        uint64_t seed = 4;
        aviary birds = aviary_for(COUNT);
        aviary_quieten(&birds, 0);
        aviary_set(&birds, 0, BW_SPECIES_COHESION, 1 / AVIARY_STEP);
        aviary_set(&birds, 0, BW_SPECIES_GRADED, 0);
        aviary_set(&birds, 0, BW_SPECIES_MAX_NEIGHBOURS, 8);
        aviary_scatter(&birds, &seed, 0, COUNT, sparse ? 12 : 4, 0);
        bw_vec3 mean = {0};
        aviary_run(&birds, 1);
        for (uint32_t i = 0; i < COUNT; i++) {
            mean = vec3_add_scaled(mean, birds.velocities[i], 1.0f / COUNT);
        }
        assert_below(vec3_length(mean), 0.05);
        aviary_destroy(&birds);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_boid_steers_by_exactly_the_neighbours_that_brute_force_finds),
        cmocka_unit_test(a_cap_keeps_that_many_neighbours_and_all_of_fewer),
        cmocka_unit_test(a_cap_favours_no_direction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
