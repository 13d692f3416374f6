// Budgets here are far beyond or far short of any machine's time, or applied to made-up times.
#include "cli/commands.h"
#include "cli/profile_choices.h"
#include "support/figurine.h"
#include "support/program.h"
#include "support/testing.h"

#include <string.h>

#define PROFILE(...) run_billow("profile", "hero.glb", "--settle", "0.5", __VA_ARGS__)

static const figurine_options tailed = {.tail = true};

static const json_t *find_row(const json_t *report, const char *choice, const char *value) {
    const json_t *rows = json_object_get(report, "moving");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        if (strcmp(json_string_value(json_object_get(row, "choice")), choice) == 0 &&
            (!value || strcmp(json_string_value(json_object_get(row, "value")), value) == 0)) {
            return row;
        }
    }
    return NULL;
}

static double figure(const json_t *report, const char *choice, const char *value, const char *key) {
    const json_t *number = json_object_get(find_row(report, choice, value), key);
    assert_true(json_is_number(number));
    return json_number_value(number);
}

TEST(each_choice_is_measured_on_the_liveliest_clips) {
    figurine_write(tailed, program_path("hero.glb"));
    program_run run = PROFILE("--garment", "Cape", "--json");
    assert_int_equal(run.exit_code, 0);
    json_t *report = json_loads(run.out, 0, NULL);
    const json_t *clips = json_object_get(report, "clips");
    assert_int_equal(json_array_size(clips), 3);
    assert_string_equal(json_string_value(json_array_get(clips, 0)), "Stride");
    assert_int_equal(figure(report, "setup", NULL, "particles"), FIGURINE_SHEET);
    assert_below(figure(report, "merge_distance", NULL, "particles"), FIGURINE_SHEET - 1);
    assert_near(figure(report, "normals", "none", "moves"), 0, 0);
    static const char *const moving[] = {"noise", "merge_distance", "substeps", "step_rate",
                                         "detail"};
    for (size_t i = 0; i < sizeof moving / sizeof *moving; i++) {
        assert_between(figure(report, moving[i], NULL, "moves"), 1e-7, 0.3);
    }
    assert_below(figure(report, "delayed", "with prediction", "moves"),
                 figure(report, "delayed", "no prediction", "moves"));
    assert_non_null(find_row(report, "binding", "strongest"));
    assert_non_null(find_row(report, "culled", NULL));
    assert_int_equal(json_array_size(json_object_get(report, "standing")), 2);
    json_decref(report);
}

TEST(an_outfit_of_chains_has_no_rows_for_meshes) {
    figurine_write(tailed, program_path("hero.glb"));
    const char setup[] = "{\"garments\": [{\"roots\": \"Tail1\"}]}";
    program_write("tail.json", setup, strlen(setup));
    program_run run = PROFILE("--setup", "tail.json", "--clip", "Bow");
    assert_int_equal(run.exit_code, 0);
    assert_contains(run.out, "in Bow:");
    assert_contains(run.out, "with prediction");
    assert_null(strstr(run.out, "merge_distance"));
    assert_null(strstr(run.out, "normals"));
}

TEST(a_setup_that_fits_its_budget_is_written_unchanged) {
    figurine_write(tailed, program_path("hero.glb"));
    program_run run =
        PROFILE("--garment", "Cape", "--clip", "Bow", "--budget", "1000", "-o", "a.json");
    assert_int_equal(run.exit_code, 0);
    assert_contains(run.out, "In the setup: no change");
    assert_contains(run.out, "At run time: no change");
    run_billow("setup", "hero.glb", "--garment", "Cape", "-o", "b.json");
    json_t *fitted = json_load_file(program_path("a.json"), 0, NULL);
    json_t *given = json_load_file(program_path("b.json"), 0, NULL);
    assert_true(json_equal(fitted, given));
    json_decref(fitted);
    json_decref(given);
}

TEST(a_budget_that_nothing_fits_fails_and_leaves_earlier_output) {
    figurine_write(tailed, program_path("hero.glb"));
    program_write("earlier.json", "earlier", 7);
    program_run run =
        PROFILE("--garment", "Cape", "--clip", "Bow", "--budget", "1e-6", "-o", "earlier.json");
    assert_int_equal(run.exit_code, 1);
    assert_contains(run.err, "nothing fits in 1e-06 ms: the fastest choices take");
    assert_string_equal(program_read("earlier.json", NULL), "earlier");
    assert_int_equal(PROFILE("--garment", "Cape", "-o", "earlier.json").exit_code, 2);
}

static void add_measured(profile_table *table, const char *choice, profile_choices choices,
                         float seconds, float harm) {
    profile_row *row = profile_add_row(table, choice, choices, "made up");
    row->measured = true;
    row->cost = (bw_cost){.seconds = seconds, .distance = harm};
}

TEST(the_mix_that_changes_least_is_tried_first_and_the_fastest_last) {
    profile_table singles = {.count = 0};
    add_measured(&singles, "setup", (profile_choices){0}, 8, 0);
    add_measured(&singles, "merge_distance", (profile_choices){.merge_distance = 0.1f}, 2, 9);
    add_measured(&singles, "substeps", (profile_choices){.substep_share = 0.5f}, 4, 1);
    add_measured(&singles, "step_rate", (profile_choices){.step_rate = 30}, 4, 2);
    add_measured(&singles, "culled", (profile_choices){.culled = true}, 0.1f, 0);
    profile_table ladder = {.count = 0};
    profile_build_ladder(&singles, 2, &ladder);
    const profile_choices *first = &ladder.rows[1].choices;
    assert_true(first->substep_share > 0 && first->step_rate > 0 && first->merge_distance == 0);
    const profile_choices *last = &ladder.rows[ladder.count - 1].choices;
    assert_true(last->substep_share > 0 && last->step_rate > 0 && last->merge_distance > 0);
    assert_false(last->culled);
}

TEST(the_best_fit_changes_least_and_gives_up_normals_last) {
    profile_table ladder = {.count = 0};
    add_measured(&ladder, "budget", (profile_choices){0}, 8, 0);
    add_measured(&ladder, "budget", (profile_choices){0}, 5, 3);
    add_measured(&ladder, "budget", (profile_choices){0}, 4, 2);
    add_measured(&ladder, "budget", (profile_choices){0}, 2, 7);
    add_measured(&ladder, "budget", (profile_choices){.normals = NORMALS_NONE}, 1, 6);
    assert_ptr_equal(profile_best_rung(&ladder, 6), &ladder.rows[2]);
    assert_ptr_equal(profile_best_rung(&ladder, 3), &ladder.rows[3]);
    assert_ptr_equal(profile_best_rung(&ladder, 1.5), &ladder.rows[4]);
    assert_ptr_equal(profile_best_rung(&ladder, 0.5), &ladder.rows[4]);
}

TEST(a_machine_that_speeds_up_between_runs_does_not_make_a_slow_setup_fit) {
    profile_table singles = {.count = 0};
    add_measured(&singles, "setup", (profile_choices){0}, 8, 0);
    profile_table ladder = {.count = 0};
    add_measured(&ladder, "budget", (profile_choices){0}, 4, 0);
    add_measured(&ladder, "budget", (profile_choices){.substep_share = 0.5f}, 2.5f, 1);
    profile_match_times(&ladder, &singles);
    assert_ptr_equal(profile_best_rung(&ladder, 6), &ladder.rows[1]);
    assert_near(ladder.rows[1].cost.seconds, 5, 1e-6);
}

TEST(half_the_substeps_are_written_as_half_at_any_step_rate) {
    char *const words[] = {"flag", "--set", "substeps=8"};
    bwi_arena arena;
    bwi_arena_init(&arena, NULL, NULL);
    cli_arguments arguments;
    cli_subject subject;
    bw_error error;
    assert_ok(cli_parse(&arguments, &cli_profile_command, words, 3, &arena, &error));
    assert_ok(cli_subject_open(&subject, &arguments, &error));
    assert_ok(cli_subject_dress(&subject, &error));
    profiler measurer = {.subject = &subject};
    for (int rate = 20; rate <= 60; rate += 10) {
        profile_choices half = {.substep_share = 0.5f, .step_rate = (float)rate};
        bw_setup *setup = profile_make_setup(&measurer, &half, &error);
        bw_value flag =
            bw_setup_at(setup, bw_setup_find(setup, bw_setup_root(setup), "garments"), 0);
        bw_value parameters = bw_setup_find(setup, flag, "parameters");
        assert_near(bw_setup_number(setup, bw_setup_find(setup, parameters, "substeps")), 4, 0);
        bw_setup_destroy(setup);
    }
    profiler_end(&measurer);
    cli_subject_close(&subject);
    bwi_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_choice_is_measured_on_the_liveliest_clips),
        cmocka_unit_test(an_outfit_of_chains_has_no_rows_for_meshes),
        cmocka_unit_test(a_setup_that_fits_its_budget_is_written_unchanged),
        cmocka_unit_test(a_budget_that_nothing_fits_fails_and_leaves_earlier_output),
        cmocka_unit_test(the_mix_that_changes_least_is_tried_first_and_the_fastest_last),
        cmocka_unit_test(the_best_fit_changes_least_and_gives_up_normals_last),
        cmocka_unit_test(a_machine_that_speeds_up_between_runs_does_not_make_a_slow_setup_fit),
        cmocka_unit_test(half_the_substeps_are_written_as_half_at_any_step_rate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
