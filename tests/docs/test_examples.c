// The programs in examples/ run, and their cloth does what they say.
#include "support/fixtures.h"
#include "support/program.h"

#include <stdlib.h>
#include <string.h>

#define run_example(name, ...)                                                                     \
    run_executable(BILLOW_EXAMPLES "/" name, NULL, (const char *const[]){__VA_ARGS__})

static double number_after(const char *text, const char *label) {
    assert_contains(text, label);
    return strtod(strstr(text, label) + strlen(label), NULL);
}

static void save_cape(const char *name, size_t bytes_lost) {
    fixture cape = fixture_cape();
    bw_outfit *outfit = fixture_cook(&cape);
    size_t size = bw_outfit_save_size(outfit);
    void *bytes = test_malloc(size);
    assert_ok(bw_outfit_save(outfit, bytes, size, NULL));
    program_write(name, bytes, size - bytes_lost);
    test_free(bytes);
    bw_outfit_release(outfit);
}

TEST(the_integration_trails_a_cape_behind_a_runner) {
    save_cape("cape.billow", 0);
    program_run run = run_example("integration", "cape.billow", NULL);
    assert_int_equal(run.exit_code, 0);
    assert_near(number_after(run.out, "frame   0: the cloth trails by"), 0, 0.001);
    assert_between(number_after(run.out, "frame 120: the cloth trails by"), 0.3, 1.25);
}

TEST(the_integration_reports_a_file_that_it_cannot_use) {
    save_cape("cut.billow", 100);
    program_run run = run_example("integration", "cut.billow", NULL);
    assert_int_equal(run.exit_code, 1);
    assert_contains(run.err, "cut.billow: ");
    assert_int_equal(run_example("integration", "absent.billow", NULL).exit_code, 1);
}

TEST(hair_on_a_games_own_skeleton_trails_behind_a_runner) {
    program_run run = run_example("hair", NULL);
    assert_int_equal(run.exit_code, 0);
    assert_near(number_after(run.out, "frame   0: the hair's end trails by"), 0, 0.1);
    assert_between(number_after(run.out, "frame 120: the hair's end trails by"), 5, 90);
}

// The flag is 1.15 m long, and 0.8 of the wind is along x.
TEST(the_flags_fly_downwind_on_the_games_own_jobs) {
    program_run run = run_example("flags", NULL);
    assert_int_equal(run.exit_code, 0);
    assert_near(number_after(run.out, "wind 9 m/s: the tip is at"), 0.8 * 1.15, 0.25);
}

TEST(a_games_entities_stay_in_step_with_a_flock_as_they_spawn_and_die) {
    program_run run = run_example("entities", NULL);
    assert_int_equal(run.exit_code, 0);
    double living = number_after(run.out, "spawned:") - number_after(run.out, "caught:");
    assert_above(number_after(run.out, "caught:"), 1);
    assert_near(number_after(run.out, "boids:"), living, 0);
    assert_near(number_after(run.out, "entities in step:"), living, 0);
}

// The pool is 0.6 m deep, and the crates raise it by 0.045. A crate of half water's density floats
// with its middle at the surface. The stream falls to the right of the axle.
TEST(box2d_crates_float_or_sink_and_its_wheel_turns) {
#ifdef BILLOW_HAS_BOX2D
    program_run run = run_example("water_wheel", NULL);
    assert_int_equal(run.exit_code, 0);
    assert_contains(run.out, "8 s:");
    const char *last = strstr(run.out, "8 s:");
    assert_near(number_after(last, "the light crate is at"), 0.63, 0.08);
    assert_between(number_after(last, "the heavy one at"), 0.1, 0.3);
    assert_below(number_after(last, "the wheel has turned"), -2 * BWI_PI);
#else
    skip();
#endif
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_integration_trails_a_cape_behind_a_runner),
        cmocka_unit_test(the_integration_reports_a_file_that_it_cannot_use),
        cmocka_unit_test(hair_on_a_games_own_skeleton_trails_behind_a_runner),
        cmocka_unit_test(the_flags_fly_downwind_on_the_games_own_jobs),
        cmocka_unit_test(a_games_entities_stay_in_step_with_a_flock_as_they_spawn_and_die),
        cmocka_unit_test(box2d_crates_float_or_sink_and_its_wheel_turns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
