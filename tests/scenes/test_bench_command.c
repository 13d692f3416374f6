// billow bench, as a script would run it.
#include "support/program.h"
#include "support/testing.h"

#include <jansson.h>

#define bench_json(...) parse(run_billow("bench", "--json", "--frames", "90", __VA_ARGS__))

static json_t *parse(program_run run) {
    assert_int_equal(run.exit_code, 0);
    json_t *figures = json_loads(run.out, 0, NULL);
    assert_non_null(figures);
    return figures;
}

static double figure(const json_t *figures, const char *key) {
    const json_t *value = json_object_get(figures, key);
    if (!json_is_number(value)) {
        fail_msg("there is no number \"%s\"", key);
    }
    return json_number_value(value);
}

TEST(the_skirts_quality_is_the_same_on_any_number_of_threads) {
    json_t *one = bench_json("skirt", "--size", "300", "--instances", "3");
    json_t *two = bench_json("skirt", "--size", "300", "--instances", "3", "--threads", "2");
    assert_near(figure(two, "threads"), 2, 0);
    assert_true(isfinite(figure(one, "ms")));
    const char *keys[] = {"stretch_mean", "stretch_p99", "inside",
                          "pierced",      "hem",         "bytes_per_particle"};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        assert_near(figure(two, keys[i]), figure(one, keys[i]), 0);
    }
    json_decref(one);
    json_decref(two);
}

TEST(fewer_substeps_stretch_more_and_lose_the_quality) {
    json_t *few = bench_json("skirt", "--substeps", "1");
    json_t *many = bench_json("skirt", "--substeps", "8");
    assert_near(figure(few, "substeps"), 1, 0);
    assert_above(figure(few, "stretch_mean"), 2 * figure(many, "stretch_mean"));
    assert_true(json_is_false(json_object_get(few, "quality_holds")));
    json_decref(few);
    json_decref(many);
}

TEST(deterministic_kernels_give_the_same_figures) {
    json_t *plain = bench_json("skirt", "--size", "300", "--deterministic", "--kernels", "plain");
    json_t *best = bench_json("skirt", "--size", "300", "--deterministic", "--backend", "cpu");
    assert_string_equal(json_string_value(json_object_get(plain, "kernels")), "plain");
    assert_near(figure(plain, "stretch_mean"), figure(best, "stretch_mean"), 0);
    json_decref(plain);
    json_decref(best);
}

TEST(deform_reports_a_copys_time_and_the_stages) {
    json_t *figures = bench_json("deform", "--size", "2000", "--stages");
    assert_true(isfinite(figure(figures, "ms") + figure(figures, "copy_ms")));
    assert_true(isfinite(figure(figures, "stretch_ms")));
    json_decref(figures);
    assert_contains(run_billow("bench", "deform", "--frames", "1").out, "20000\n");
}

TEST(chains_swing_clear_of_their_colliders_and_are_timed_by_the_joint) {
    json_t *figures = bench_json("chains", "--instances", "3");
    assert_near(figure(figures, "ns_per_joint") * 3 * 120 / 1e6, figure(figures, "ms"),
                1e-4 * figure(figures, "ms"));
    assert_true(isfinite(figure(figures, "animated_ns_per_joint")));
    assert_between(figure(figures, "swing"), 0.2, 0.8);
    assert_below(figure(figures, "depth"), 0.005);
    json_decref(figures);
}

static void assert_refused(program_run run, int exit_code, const char *part) {
    assert_int_equal(run.exit_code, exit_code);
    assert_string_equal(run.out, "");
    assert_contains(run.err, part);
}

TEST(bad_choices_are_refused_with_the_good_ones) {
    assert_refused(run_billow("bench", "skrit"), 1, "\"skirt\"");
    assert_refused(run_billow("bench", "skirt", "--size", "500"), 1, "300, 1000, 3000");
    assert_refused(run_billow("bench", "deform", "--size", "20001"), 1, "multiples of 200");
    assert_refused(run_billow("bench", "chains", "--size", "500"), 1, "--instances");
    assert_refused(run_billow("bench", "skirt", "--frames", "60"), 1, "first 60");
    assert_refused(run_billow("bench", "chains", "--backend", "vulkan"), 1, "--backend cpu");
    assert_refused(run_billow("bench", "skirt", "--kernels", "avx"), 2, "\"avx2\"");
    assert_refused(run_billow("bench", "skirt", "--instances", "99999"), 2, "limit");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_skirts_quality_is_the_same_on_any_number_of_threads),
        cmocka_unit_test(fewer_substeps_stretch_more_and_lose_the_quality),
        cmocka_unit_test(deterministic_kernels_give_the_same_figures),
        cmocka_unit_test(deform_reports_a_copys_time_and_the_stages),
        cmocka_unit_test(chains_swing_clear_of_their_colliders_and_are_timed_by_the_joint),
        cmocka_unit_test(bad_choices_are_refused_with_the_good_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
