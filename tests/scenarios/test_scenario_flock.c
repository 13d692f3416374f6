// The faults that users of other flocking tools report: wall, heap and growth.
#include "support/flocks.h"

#include <string.h>

#define WALL_HALF_THICKNESS 0.1f
#define GAP_HALF_WIDTH 3.0f

// Whether a move from one point to another meets the wall, which lies across x with a gap along y.
static bool meets_wall(bw_vec3 from, bw_vec3 to) {
    bool crosses = (from.x < 0) != (to.x < 0);
    float z = crosses ? lerp_float(from.z, to.z, from.x / (from.x - to.x)) : to.z;
    return (fabsf(to.x) < WALL_HALF_THICKNESS && fabsf(to.z) > GAP_HALF_WIDTH) ||
           (crosses && fabsf(z) > GAP_HALF_WIDTH);
}

// Returns the share of the boids that got through the gap.
static double rush_at_wall(float speed, float look_ahead, float agility, uint32_t steps) {
    enum { COUNT = 5000 };
    uint64_t seed = 1;
    aviary birds = aviary_for(COUNT);
    aviary_set(&birds, 0, BW_SPECIES_MIN_SPEED, speed);
    aviary_set(&birds, 0, BW_SPECIES_CRUISE_SPEED, speed);
    aviary_set(&birds, 0, BW_SPECIES_MAX_SPEED, speed);
    aviary_set(&birds, 0, BW_SPECIES_LOOK_AHEAD, look_ahead);
    aviary_set(&birds, 0, BW_SPECIES_MAX_ACCELERATION, 25 * agility);
    for (int side = -1; side <= 1; side += 2) {
        aviary_add_box(&birds, vec3(0, 0, (float)side * (500 + GAP_HALF_WIDTH)),
                       vec3(WALL_HALF_THICKNESS, 500, 500));
    }
    aviary_set_goal(&birds, vec3(60, 0, 0), 10 * agility, 5);
    for (uint32_t i = 0; i < COUNT; i++) {
        bw_vec3 at = random_in_cube(&seed, 1);
        aviary_add(&birds, 0, vec3(-5 + 4.5f * at.x, 40 * at.y, 15 * at.z), vec3(speed, 0, 0));
    }
    bw_vec3 *before = test_malloc(COUNT * sizeof *before);
    aviary_read(&birds);
    uint32_t through = 0;
    for (uint32_t step = 0; step < steps; step++) {
        memcpy(before, birds.positions, COUNT * sizeof *before);
        aviary_run(&birds, 1);
        uint32_t faults = 0;
        through = 0;
        for (uint32_t i = 0; i < COUNT; i++) {
            faults += meets_wall(before[i], birds.positions[i]);
            through += birds.positions[i].x > 0;
        }
        assert_int_equal(faults, 0);
    }
    test_free(before);
    aviary_destroy(&birds);
    return (double)through / COUNT;
}

// A fifth of the boids start in line with the gap. At 20 m/s the default acceleration turns them
// in a circle five times as wide as the gap, so only a nimbler flock can turn into it.
TEST(wall_no_boid_is_ever_inside_it_and_the_flock_finds_the_gap) {
    assert_above(rush_at_wall(2, 1, 1, 480), 0.4);
    assert_above(rush_at_wall(20, 1, 1, 120), 0.15);
    assert_above(rush_at_wall(20, 0.2f, 10, 180), 0.4);
}

TEST(wall_holds_against_boids_that_do_not_look) {
    assert_above(rush_at_wall(20, 0, 1, 60), 0.15);
}

TEST(heap_of_boids_on_one_point_disperses_and_a_cap_bounds_the_work) {
    enum { COUNT = 10000, CAP = 16 };
    for (int hovers = 0; hovers < 2; hovers++) {
        aviary birds = aviary_for(COUNT);
        aviary_set(&birds, 0, BW_SPECIES_MAX_NEIGHBOURS, CAP);
        if (hovers) {
            aviary_set(&birds, 0, BW_SPECIES_MIN_SPEED, 0);
        }
        for (uint32_t i = 0; i < COUNT; i++) {
            aviary_add(&birds, 0, vec3(3, 4, 5), vec3(0, 0, 0));
        }
        for (int step = 0; step < 150; step++) {
            aviary_run(&birds, 1);
            bw_flock_stats stats = aviary_stats(&birds);
            assert_below((double)stats.neighbour_count, CAP * COUNT);
            assert_below((double)stats.work / COUNT, COUNT / 10.0);
        }
        assert_true(bwi_floats_are_finite(&birds.positions->x, 3 * (size_t)COUNT));
        assert_below((double)aviary_count_pairs(&birds, 0.3f) / COUNT, 0.5);
        aviary_destroy(&birds);
    }
}

// Steps once, and compares the neighbours that it found with those of brute force. Rounding may
// decide a pair that is just a radius apart.
static bw_flock_stats step_and_compare(aviary *birds, float radius) {
    aviary_set(birds, 0, BW_SPECIES_RADIUS, radius);
    aviary_read(birds);
    double fewest = (double)aviary_count_pairs(birds, radius * (1 - 2e-7f));
    double most = (double)aviary_count_pairs(birds, radius * (1 + 2e-7f));
    aviary_run(birds, 1);
    bw_flock_stats stats = aviary_stats(birds);
    assert_between((double)stats.neighbour_count, fewest, most);
    return stats;
}

TEST(growth_of_the_radius_or_the_extent_keeps_neighbours_exact_and_memory_the_same) {
    enum { COUNT = 4000 };
    uint64_t seed = 2;
    aviary birds = aviary_for(COUNT);
    aviary_scatter(&birds, &seed, 0, COUNT, 25, 6);
    aviary_run(&birds, 10);
    bw_flock_stats start = step_and_compare(&birds, 3);
    assert_above((double)step_and_compare(&birds, 30).neighbour_count,
                 200.0 * start.neighbour_count);
    bw_boid_state boid = bw_boid_state_default();
    boid.position = vec3(6e4f, 6e4f, -6e4f);
    assert_ok(bw_flock_set_boid(birds.world, birds.flock,
                                bw_flock_boid(birds.world, birds.flock, 0), &boid));
    bw_flock_stats end = step_and_compare(&birds, 3);
    assert_below((double)end.work, 1.5 * (double)start.work);
    assert_int_equal(end.memory_bytes, start.memory_bytes);
    assert_below((double)end.memory_bytes / COUNT, 128);
    aviary_destroy(&birds);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wall_no_boid_is_ever_inside_it_and_the_flock_finds_the_gap),
        cmocka_unit_test(wall_holds_against_boids_that_do_not_look),
        cmocka_unit_test(heap_of_boids_on_one_point_disperses_and_a_cap_bounds_the_work),
        cmocka_unit_test(
            growth_of_the_radius_or_the_extent_keeps_neighbours_exact_and_memory_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
