// A material means the same on a coarse mesh and on a fine one.
#include "support/fixtures.h"

// Of the longest column of a square of 1 m.
static float pin_to_hem_stretch(wearer *hero, uint32_t side) {
    const bw_vec3 *particles = wearer_read(hero);
    float longest = 0;
    for (uint32_t column = 0; column < side; column++) {
        longest = max_float(
            longest, vec3_distance(particles[column], particles[(side - 1) * side + column]));
    }
    return longest - 1;
}

static void hang_and_yank(uint32_t side) {
    fixture square = fixture_square(side);
    wearer hero = wearer_alone(&square);
    wearer_place(&hero, 0, 0, 0);
    run_for(hero.world, 1.5f);
    assert_between(pin_to_hem_stretch(&hero, side), -0.02, 0.02);
    assert_below(wearer_stretch(&hero, 0.99f), 0.05);

    // At 10 m/s from a standstill, partly along the cloth and partly across it.
    for (int frame = 1; frame <= 30; frame++) {
        wearer_place(&hero, 0, 8.0 * frame / 60, 6.0 * frame / 60);
        assert_ok(bw_world_step(hero.world, FRAME));
        assert_below(pin_to_hem_stretch(&hero, side), 0.05);
    }
    wearer_destroy(&hero);
}

TEST(a_square_of_10_keeps_its_length_hanging_and_yanked) {
    hang_and_yank(10);
}

TEST(a_square_of_25_keeps_its_length_hanging_and_yanked) {
    hang_and_yank(25);
}

TEST(a_square_of_50_keeps_its_length_hanging_and_yanked) {
    hang_and_yank(50);
}

TEST(a_square_of_100_keeps_its_length_hanging_and_yanked) {
    hang_and_yank(100);
}

static builder_vertex level_vertex(const void *context, float u, float v) {
    (void)context;
    return (builder_vertex){.position = {u, 1, v}};
}

// A level square of 1 m, fixed but for the rows nearest to its last 20 cm. The droop is a fraction
// of their length.
static float overhang_droop(uint32_t side) {
    uint32_t free_rows = (uint32_t)lroundf(0.2f * (float)(side - 1));
    builder_surface table = {BUILDER_SHEET, side, side, level_vertex, NULL};
    fixture square = fixture_of_surface(&table, side - free_rows);
    // A cantilever of weight w for each area droops by about half its length L when its bending
    // stiffness is w L^3 / 5.
    float weight = bw_parameter_at(BW_PARAMETERS_CLOTH, BW_CLOTH_DENSITY)->default_value * 9.81f;
    fixture_set(&square, BW_CLOTH_BEND_STIFFNESS, weight * 0.2f * 0.2f * 0.2f / 5);
    wearer hero = wearer_alone(&square);
    run_for(hero.world, 4);
    float droop = 1 - wearer_read(&hero)[side * side - side / 2].y;
    wearer_destroy(&hero);
    return droop / ((float)free_rows / (float)(side - 1));
}

TEST(an_overhang_droops_alike_on_a_coarse_and_a_fine_mesh) {
    float coarse = overhang_droop(25);
    float fine = overhang_droop(50);
    assert_between(coarse, 0.3, 0.7);
    assert_between(fine, 0.3, 0.7);
    assert_between(fine / coarse, 1 / 1.15, 1.15);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_square_of_10_keeps_its_length_hanging_and_yanked),
        cmocka_unit_test(a_square_of_25_keeps_its_length_hanging_and_yanked),
        cmocka_unit_test(a_square_of_50_keeps_its_length_hanging_and_yanked),
        cmocka_unit_test(a_square_of_100_keeps_its_length_hanging_and_yanked),
        cmocka_unit_test(an_overhang_droops_alike_on_a_coarse_and_a_fine_mesh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
