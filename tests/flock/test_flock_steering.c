// What flocks do over time: order, limits, species, guides, wind and bounds.
#include "support/flocks.h"

#include <string.h>

static float angle_between(bw_vec3 a, bw_vec3 b) {
    return atan2f(vec3_length(vec3_cross(a, b)), vec3_dot(a, b));
}

// Vicsek's order parameter: the length of the mean heading.
static float polarisation(const aviary *birds) {
    bw_vec3 sum = {0};
    for (uint32_t i = 0; i < birds->count; i++) {
        sum = vec3_add(sum, vec3_unit(birds->velocities[i]));
    }
    return vec3_length(sum) / (float)birds->count;
}

static void set_cube(const aviary *birds, bw_bounds_kind bounds, float half) {
    assert_ok(bw_flock_set_bounds(birds->world, birds->flock, bounds, vec3(-half, -half, -half),
                                  vec3(half, half, half)));
}

static float order_after_a_random_start(bool planar, bool relative, float alignment) {
    uint64_t seed = 1;
    aviary birds = aviary_for(500);
    assert_ok(bw_flock_set(birds.world, birds.flock, BW_FLOCK_PLANAR, planar));
    aviary_set(&birds, 0, BW_SPECIES_RELATIVE_ALIGNMENT, relative);
    aviary_set(&birds, 0, BW_SPECIES_ALIGNMENT, alignment);
    set_cube(&birds, BW_BOUNDS_WRAP, planar ? 18 : 10);
    aviary_scatter(&birds, &seed, 0, 500, planar ? 18 : 10, 6);
    aviary_read(&birds);
    assert_below(polarisation(&birds), 0.1);
    aviary_run(&birds, 1200);
    float order = polarisation(&birds);
    aviary_destroy(&birds);
    return order;
}

TEST(order_emerges_from_a_random_start_and_needs_alignment) {
    float usual = bw_parameter_at(BW_PARAMETERS_SPECIES, BW_SPECIES_ALIGNMENT)->default_value;
    assert_above(order_after_a_random_start(false, true, usual), 0.9);
    assert_above(order_after_a_random_start(true, true, usual), 0.9);
    assert_above(order_after_a_random_start(false, false, usual), 0.9);
    assert_below(order_after_a_random_start(false, true, 0), 0.3);
}

TEST(a_default_flock_around_a_goal_keeps_its_boids_apart) {
    uint64_t seed = 2;
    aviary birds = aviary_for(1000);
    aviary_scatter(&birds, &seed, 0, 1000, 8, 6);
    aviary_set_goal(&birds, vec3(0, 0, 0), 5, 5);
    aviary_run(&birds, 600);
    assert_below((double)aviary_count_pairs(&birds, 0.3f) / 1000, 0.02);
    aviary_destroy(&birds);
}

static void assert_limits_hold(bw_species_parameter limit, float value) {
    enum { COUNT = 100 };
    uint64_t seed = 3;
    aviary birds = aviary_for(COUNT);
    aviary_set(&birds, 0, BW_SPECIES_WANDER, 30);
    aviary_set(&birds, 0, limit, value);
    aviary_scatter(&birds, &seed, 0, COUNT, 3, 6);
    float most = 0;
    aviary_run(&birds, 1);
    for (int step = 0; step < 120; step++) {
        bw_vec3 before[COUNT];
        memcpy(before, birds.velocities, sizeof before);
        aviary_run(&birds, 1);
        for (uint32_t i = 0; i < COUNT; i++) {
            bw_vec3 now = birds.velocities[i];
            float measures[BW_SPECIES_COLOR] = {
                [BW_SPECIES_MIN_SPEED] = value * value / vec3_length(now),
                [BW_SPECIES_MAX_SPEED] = vec3_length(now),
                [BW_SPECIES_MAX_ACCELERATION] = vec3_distance(now, before[i]) / AVIARY_STEP,
                [BW_SPECIES_MAX_TURN_RATE] = angle_between(now, before[i]) / AVIARY_STEP};
            most = fmaxf(most, measures[limit]);
        }
    }
    assert_near(most, value, 0.002 * value);
    aviary_destroy(&birds);
}

TEST(speed_acceleration_and_turning_reach_their_limits_and_no_further) {
    assert_limits_hold(BW_SPECIES_MIN_SPEED, 5);
    assert_limits_hold(BW_SPECIES_MAX_SPEED, 7);
    assert_limits_hold(BW_SPECIES_MAX_ACCELERATION, 4);
    assert_limits_hold(BW_SPECIES_MAX_TURN_RATE, 1.5f);
}

TEST(each_boid_of_a_varied_flock_cruises_at_its_own_speed) {
    bw_flock_def def = bw_flock_def_default();
    def.capacity = 20;
    def.varied = true;
    aviary birds = aviary_create(NULL, &def);
    bw_boid_state boid = bw_boid_state_default();
    for (uint32_t i = 0; i < def.capacity; i++) {
        boid.position = vec3(0, 10 * (float)i, 0);
        boid.velocity = vec3(1, 0, 0);
        boid.speed_factor = 0.2f * (float)(i + 1);
        assert_ok(bw_flock_add_boid(birds.world, birds.flock, &boid, NULL));
    }
    aviary_run(&birds, 600);
    for (uint32_t i = 0; i < def.capacity; i++) {
        assert_near(birds.velocities[i].x, 6 * 0.2 * (i + 1), 0.01);
    }
    aviary_destroy(&birds);
}

TEST(levelling_makes_a_climb_die_away_at_its_rate) {
    aviary birds = aviary_for(1);
    aviary_quieten(&birds, 0);
    aviary_set(&birds, 0, BW_SPECIES_LEVELLING, 1);
    aviary_add(&birds, 0, vec3(0, 0, 0), vec3(3, 4, 0));
    aviary_run(&birds, 60);
    assert_vec3_near(birds.velocities[0], vec3(3, 4 * expf(-1), 0), 0.02);
    aviary_destroy(&birds);
}

TEST(a_planar_flock_stays_on_the_plane_across_any_up) {
    uint64_t seed = 4;
    bw_flock_def def = bw_flock_def_default();
    def.up = vec3(1, 2, -2);
    aviary birds = aviary_create(NULL, &def);
    assert_ok(bw_flock_set(birds.world, birds.flock, BW_FLOCK_PLANAR, 1));
    assert_ok(bw_world_set_wind(birds.world, vec3(0, 3, 0)));
    aviary_set(&birds, 0, BW_SPECIES_WANDER, 5);
    aviary_set_goal(&birds, vec3(5, 40, 0), 5, 5);
    aviary_scatter(&birds, &seed, 0, 100, 5, 6);
    aviary_run(&birds, 60);
    for (uint32_t i = 0; i < birds.count; i++) {
        assert_near(vec3_dot(birds.positions[i], def.up), 0, 1e-4);
        assert_near(vec3_dot(birds.velocities[i], def.up), 0, 1e-4);
    }
    aviary_destroy(&birds);
}

// The nearest that a hunter gets to a boid that starts beside it.
static float nearest_approach(bw_relation of_prey, bw_relation of_hunter) {
    aviary birds = aviary_for(2);
    aviary_set(&birds, 1, BW_SPECIES_RADIUS, 40);
    aviary_set(&birds, 1, BW_SPECIES_CRUISE_SPEED, 8);
    assert_ok(bw_flock_set_relation(birds.world, birds.flock, 0, 1, of_prey));
    assert_ok(bw_flock_set_relation(birds.world, birds.flock, 1, 0, of_hunter));
    aviary_add(&birds, 0, vec3(0, 0, 0), vec3(6, 0, 0));
    aviary_add(&birds, 1, vec3(0, 0, 15), vec3(6, 0, 0));
    float nearest = INFINITY;
    for (int step = 0; step < 600; step++) {
        aviary_run(&birds, 1);
        nearest = fminf(nearest, vec3_distance(birds.positions[0], birds.positions[1]));
    }
    aviary_destroy(&birds);
    return nearest;
}

TEST(a_hunter_catches_what_ignores_it_and_not_what_flees) {
    assert_near(nearest_approach(BW_RELATION_IGNORE, BW_RELATION_IGNORE), 15, 0.01);
    assert_below(nearest_approach(BW_RELATION_IGNORE, BW_RELATION_CHASE), 1);
    assert_above(nearest_approach(BW_RELATION_FLEE, BW_RELATION_CHASE), 3);
}

TEST(a_goal_gathers_its_own_species_and_no_other) {
    uint64_t seed = 5;
    aviary birds = aviary_for(100);
    aviary_scatter(&birds, &seed, 0, 50, 10, 6);
    aviary_scatter(&birds, &seed, 1, 50, 10, 6);
    bw_guide_def goal = bw_guide_def_default();
    goal.position = vec3(60, 20, 0);
    goal.species_mask = 1 << 1;
    assert_ok(bw_flock_set_guide(birds.world, birds.flock, BW_MAX_GUIDES - 1, &goal));
    aviary_run(&birds, 1500);
    for (uint32_t i = 0; i < 100; i++) {
        assert_int_equal(vec3_distance(birds.positions[i], goal.position) < 12, i >= 50);
    }
    assert_ok(bw_flock_set_guide(birds.world, birds.flock, BW_MAX_GUIDES - 1, NULL));
    aviary_run(&birds, 600);
    assert_above(vec3_distance(birds.positions[99], goal.position), 30);
    aviary_destroy(&birds);
}

TEST(an_attractor_pulls_or_pushes_and_fades_to_nothing_at_its_radius) {
    for (int sign = -1; sign <= 1; sign += 2) {
        aviary birds = aviary_for(2);
        aviary_quieten(&birds, 0);
        aviary_add(&birds, 0, vec3(2, 0, 0), vec3(0, 0, 0));
        aviary_add(&birds, 0, vec3(0, 9, 0), vec3(0, 0, 0));
        bw_guide_def pull = bw_guide_def_default();
        pull.kind = BW_GUIDE_ATTRACTOR;
        pull.radius = 8;
        pull.strength = 60 * (float)sign;
        assert_ok(bw_flock_set_guide(birds.world, birds.flock, 0, &pull));
        aviary_run(&birds, 1);
        assert_vec3_near(birds.velocities[0], vec3(-0.75f * (float)sign, 0, 0), 1e-3);
        assert_vec3_near(birds.velocities[1], vec3(0, 0, 0), 0);
        aviary_destroy(&birds);
    }
}

TEST(a_flock_laps_a_closed_path_in_its_direction) {
    const bw_vec3 square[] = {{30, 0, 30}, {-30, 0, 30}, {-30, 0, -30}, {30, 0, -30}};
    uint64_t seed = 6;
    aviary birds = aviary_for(40);
    aviary_scatter(&birds, &seed, 0, 40, 5, 6);
    bw_guide_def path = bw_guide_def_default();
    path.kind = BW_GUIDE_PATH;
    path.points = square;
    path.point_count = 4;
    path.closed = true;
    assert_ok(bw_flock_set_guide(birds.world, birds.flock, 0, &path));
    aviary_run(&birds, 900);
    float turned = 0;
    for (int second = 0; second < 45; second++) {
        bw_vec3 before = birds.positions[0];
        aviary_run(&birds, 60);
        turned -=
            atan2f(vec3_cross(before, birds.positions[0]).y, vec3_dot(before, birds.positions[0]));
        for (uint32_t i = 0; i < birds.count; i++) {
            bw_vec3 at = birds.positions[i];
            assert_below(hypotf(fmaxf(fabsf(at.x), fabsf(at.z)) - 30, at.y), 2 * path.radius);
        }
    }
    assert_near(turned / (2 * BWI_PI), 45 * 6 / 240.0, 0.2);
    aviary_destroy(&birds);
}

TEST(wind_adds_to_the_speed_through_the_air_and_a_zone_only_within_it) {
    aviary birds = aviary_for(3);
    aviary_set(&birds, 1, BW_SPECIES_WIND, 0);
    aviary_add(&birds, 0, vec3(0, 0, 0), vec3(6, 0, 0));
    aviary_add(&birds, 1, vec3(0, 50, 0), vec3(6, 0, 0));
    aviary_add(&birds, 0, vec3(0, 5000, 0), vec3(6, 0, 0));
    assert_ok(bw_world_set_wind(birds.world, vec3(3, 0, 0)));
    bw_wind_def def = bw_wind_def_default();
    def.zone = BW_ZONE_SPHERE;
    def.radius = 1000;
    bw_wind zone = bw_wind_create(birds.world, &def, NULL);
    assert_ok(bw_wind_set(birds.world, zone, BW_WIND_GUSTS, 0));
    assert_ok(bw_wind_set(birds.world, zone, BW_WIND_TURBULENCE, 0));
    assert_ok(bw_wind_set(birds.world, zone, BW_WIND_SPEED, -7));
    aviary_run(&birds, 600);
    assert_vec3_near(birds.velocities[0], vec3(6 + 3 - 7, 0, 0), 0.01);
    assert_vec3_near(birds.velocities[1], vec3(6, 0, 0), 0.01);
    assert_vec3_near(birds.velocities[2], vec3(6 + 3, 0, 0), 0.01);
    aviary_destroy(&birds);
}

TEST(bounds_that_wrap_bring_a_boid_in_opposite_from_any_distance) {
    aviary birds = aviary_for(2);
    set_cube(&birds, BW_BOUNDS_WRAP, 10);
    aviary_add(&birds, 0, vec3(9.95f, 1, 2), vec3(6, 0, 0));
    aviary_add(&birds, 0, vec3(0, -1003, 0), vec3(0, 0, 6));
    aviary_run(&birds, 1);
    assert_vec3_near(birds.positions[0], vec3(-9.95f, 1, 2), 1e-3);
    assert_vec3_near(birds.positions[1], vec3(0, -3, 0.1f), 1e-3);
    aviary_destroy(&birds);
}

TEST(bounds_that_steer_turn_a_flock_back_and_fetch_a_boid_from_outside) {
    uint64_t seed = 7;
    aviary birds = aviary_for(202);
    set_cube(&birds, BW_BOUNDS_STEER, 15);
    aviary_scatter(&birds, &seed, 0, 200, 10, 6);
    aviary_add(&birds, 1, vec3(0, 0, 0), vec3(0, 6, 0));
    aviary_add(&birds, 2, vec3(40, 0, 0), vec3(6, 0, 0));
    for (int step = 0; step < 900; step += 5) {
        aviary_run(&birds, 5);
        for (uint32_t i = 0; i < (step < 600 ? 201U : 202U); i++) {
            bw_vec3 at = birds.positions[i];
            assert_below(fmaxf(fabsf(at.x), fmaxf(fabsf(at.y), fabsf(at.z))), 15.5);
        }
    }
    aviary_destroy(&birds);
}

TEST(distant_boids_steer_less_often_and_get_as_far) {
    enum { COUNT = 4000 };
    uint64_t seed = 8;
    aviary birds = aviary_for(COUNT);
    aviary_quieten(&birds, 0);
    aviary_scatter(&birds, &seed, 0, COUNT, 20, 0);
    bw_guide_def pull = bw_guide_def_default();
    pull.kind = BW_GUIDE_ATTRACTOR;
    pull.position = vec3(1e5f, 0, 0);
    pull.radius = 1e9f;
    assert_ok(bw_flock_set_guide(birds.world, birds.flock, 0, &pull));
    static const double distances[] = {0, 225, 1e4};
    static const double shares[] = {1, 0.5, 0.25};
    for (int i = 0; i < 3; i++) {
        assert_ok(bw_world_set_viewpoints(birds.world, &(bw_position){0, distances[i], 0}, 1));
        aviary_run(&birds, 24);
        assert_near((double)aviary_stats(&birds).steered_count / COUNT, shares[i], 0.03);
    }
    double error = 0;
    for (uint32_t i = 0; i < COUNT; i++) {
        error += fabsf(birds.velocities[i].x - 72 * AVIARY_STEP * pull.strength) / COUNT;
    }
    assert_below(error, 0.05 * 72 * AVIARY_STEP * pull.strength);
    aviary_destroy(&birds);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(order_emerges_from_a_random_start_and_needs_alignment),
        cmocka_unit_test(a_default_flock_around_a_goal_keeps_its_boids_apart),
        cmocka_unit_test(speed_acceleration_and_turning_reach_their_limits_and_no_further),
        cmocka_unit_test(each_boid_of_a_varied_flock_cruises_at_its_own_speed),
        cmocka_unit_test(levelling_makes_a_climb_die_away_at_its_rate),
        cmocka_unit_test(a_planar_flock_stays_on_the_plane_across_any_up),
        cmocka_unit_test(a_hunter_catches_what_ignores_it_and_not_what_flees),
        cmocka_unit_test(a_goal_gathers_its_own_species_and_no_other),
        cmocka_unit_test(an_attractor_pulls_or_pushes_and_fades_to_nothing_at_its_radius),
        cmocka_unit_test(a_flock_laps_a_closed_path_in_its_direction),
        cmocka_unit_test(wind_adds_to_the_speed_through_the_air_and_a_zone_only_within_it),
        cmocka_unit_test(bounds_that_wrap_bring_a_boid_in_opposite_from_any_distance),
        cmocka_unit_test(bounds_that_steer_turn_a_flock_back_and_fetch_a_boid_from_outside),
        cmocka_unit_test(distant_boids_steer_less_often_and_get_as_far),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
