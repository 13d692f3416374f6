#include "support/figurine.h"
#include "support/testing.h"

#define CAPE "\"garments\": [{" FIGURINE_GARMENT("Cape") "}]"

enum { HEM = FIGURINE_SHEET - 3 };

static const figurine_options plain = {0};

static void play(figurine *dressed, uint32_t clip, float seconds, bw_vec3 *cape) {
    assert_ok(bw_trial_start(dressed->trial, clip, NULL));
    assert_ok(bw_trial_step(dressed->trial, seconds, NULL));
    figurine_read(dressed, FIGURINE_CAPE, cape, NULL);
}

TEST(a_clip_loops_when_it_ends_as_it_starts) {
    static const bool loops[FIGURINE_CLIPS] = {[FIGURINE_SWAY] = true,
                                               [FIGURINE_STRIDE] = true,
                                               [FIGURINE_CLIPPED] = true,
                                               [FIGURINE_STILL] = true,
                                               [FIGURINE_TREMBLE] = true};
    figurine dressed = figurine_dress(plain, CAPE);
    for (uint32_t clip = 0; clip < FIGURINE_CLIPS; clip++) {
        assert_ok(bw_trial_start(dressed.trial, clip, NULL));
        assert_int_equal(bw_trial_describe(dressed.trial)->loops, loops[clip]);
    }
    assert_ok(bw_trial_set(dressed.trial, BW_TRIAL_FIND_LOOPS, 0, NULL));
    assert_ok(bw_trial_start(dressed.trial, FIGURINE_SWAY, NULL));
    assert_false(bw_trial_describe(dressed.trial)->loops);
    figurine_destroy(&dressed);
}

TEST(a_loop_goes_round_and_any_other_clip_holds_its_end) {
    figurine dressed = figurine_dress(plain, CAPE);
    bw_vec3 cape[FIGURINE_SHEET];
    play(&dressed, FIGURINE_SWAY, 2.5f, cape);
    assert_near(bw_trial_describe(dressed.trial)->time, 2.5 - 2 * FIGURINE_PERIOD, 1e-4);
    play(&dressed, FIGURINE_BOW, 2.5f, cape);
    assert_near(bw_trial_describe(dressed.trial)->time, 1, 0);
    figurine_destroy(&dressed);
}

TEST(cloth_is_settled_before_the_first_frame) {
    figurine dressed = figurine_dress(plain, CAPE);
    bw_vec3 first[FIGURINE_SHEET];
    bw_vec3 later[FIGURINE_SHEET];
    assert_ok(bw_world_set_gravity(bw_trial_world(dressed.trial), vec3(0, -8, -6)));
    play(&dressed, FIGURINE_POSE, 0, first);
    play(&dressed, FIGURINE_POSE, 0.5f, later);
    assert_below(furthest_apart(first, later, FIGURINE_SHEET), 0.005);
    assert_vec3_near(vec3_unit(vec3_sub(first[HEM], first[2])), vec3(0, -0.8f, -0.6f), 0.05);
    figurine_destroy(&dressed);
}

TEST(a_loop_starts_in_its_stride) {
    figurine dressed = figurine_dress(plain, CAPE);
    bw_vec3 first[FIGURINE_SHEET];
    bw_vec3 next[FIGURINE_SHEET];
    bw_vec3 stiff[FIGURINE_SHEET];
    play(&dressed, FIGURINE_SWAY, 0, first);
    play(&dressed, FIGURINE_SWAY, FIGURINE_PERIOD, next);
    figurine_play(dressed.model, FIGURINE_SWAY, 0, FIGURINE_CAPE, stiff, NULL);
    assert_below(furthest_apart(first, next, FIGURINE_SHEET),
                 0.25 * furthest_apart(first, stiff, FIGURINE_SHEET));
    figurine_destroy(&dressed);
}

TEST(speed_and_travel_and_a_headwind_are_the_same_to_the_cloth) {
    figurine dressed =
        figurine_dress(plain, "\"garments\": [{" FIGURINE_GARMENT(
                                  "Cape") ", \"parameters\": {\"lift\": 0, \"damping\": 6}}]");
    bw_vec3 travelling[FIGURINE_SHEET];
    bw_vec3 carried[FIGURINE_SHEET];
    bw_vec3 blown[FIGURINE_SHEET];
    play(&dressed, FIGURINE_STRIDE, 1.5f, travelling);
    assert_ok(bw_trial_set(dressed.trial, BW_TRIAL_SPEED, FIGURINE_SPEED, NULL));
    play(&dressed, FIGURINE_SWAY, 1.5f, carried);
    assert_ok(bw_trial_set(dressed.trial, BW_TRIAL_SPEED, 0, NULL));
    assert_ok(bw_world_set_wind(bw_trial_world(dressed.trial), vec3(0, 0, -FIGURINE_SPEED)));
    play(&dressed, FIGURINE_SWAY, 1.5f, blown);
    assert_below(carried[HEM].z, carried[2].z - 0.2);
    assert_below(furthest_apart(carried, travelling, FIGURINE_SHEET), 0.01);
    assert_below(furthest_apart(carried, blown, FIGURINE_SHEET), 0.01);
    figurine_destroy(&dressed);
}

TEST(a_model_moves_alike_in_any_unit_and_with_any_up) {
    figurine metres = figurine_dress(plain, CAPE);
    figurine other = figurine_dress((figurine_options){.scale = 100, .z_up = true},
                                    "\"unit\": 0.01, \"up\": [0, 0, 1], " CAPE);
    bw_vec3 expected[FIGURINE_SHEET];
    bw_vec3 found[FIGURINE_SHEET];
    assert_ok(bw_trial_set(metres.trial, BW_TRIAL_SPEED, 2, NULL));
    assert_ok(bw_trial_set(other.trial, BW_TRIAL_SPEED, 2, NULL));
    play(&metres, FIGURINE_BOW, 0.7f, expected);
    play(&other, FIGURINE_BOW, 0.7f, found);
    for (int i = 0; i < FIGURINE_SHEET; i++) {
        assert_vec3_near(vec3_scale(vec3(found[i].x, found[i].z, -found[i].y), 0.01f), expected[i],
                         0.01);
    }
    figurine_destroy(&metres);
    figurine_destroy(&other);
}

TEST(a_clip_plays_the_same_whatever_came_before) {
    figurine dressed = figurine_dress(plain, CAPE);
    bw_vec3 first[FIGURINE_SHEET];
    bw_vec3 again[FIGURINE_SHEET];
    play(&dressed, FIGURINE_BOW, 0.5f, first);
    play(&dressed, FIGURINE_STRIDE, 0.123f, again);
    play(&dressed, FIGURINE_BOW, 0.5f, again);
    assert_memory_equal(first, again, sizeof first);
    figurine_destroy(&dressed);
}

TEST(without_an_outfit_a_trial_plays_the_animation) {
    figurine dressed = figurine_dress(plain, CAPE);
    bw_trial_destroy(dressed.trial);
    dressed.trial = bw_trial_create(dressed.model, NULL, NULL, NULL);
    bw_vec3 found[FIGURINE_SHEET];
    bw_vec3 expected[FIGURINE_SHEET];
    play(&dressed, FIGURINE_BOW, 0.5f, found);
    figurine_play(dressed.model, FIGURINE_BOW, 0.5f, FIGURINE_CAPE, expected, NULL);
    assert_below(furthest_apart(found, expected, FIGURINE_SHEET), 1e-5);
    figurine_destroy(&dressed);
}

static void note_progress(void *user, float done) {
    float *latest = user;
    assert_between(done, *latest, *latest + 0.01);
    *latest = done;
}

TEST(progress_rises_evenly_to_1) {
    figurine dressed = figurine_dress(plain, CAPE);
    float latest = 0;
    bw_trial_watch(dressed.trial, note_progress, &latest);
    assert_non_null(bw_trial_bake(dressed.trial, FIGURINE_SWAY, true, NULL));
    assert_near(latest, 1, 0);
    figurine_destroy(&dressed);
}

TEST(bad_arguments_are_named) {
    figurine dressed = figurine_dress(plain, CAPE);
    bw_error error;
    assert_status(bw_trial_start(dressed.trial, FIGURINE_CLIPS, &error), BW_ERROR_BAD_INDEX);
    assert_status(bw_trial_step(dressed.trial, NAN, &error), BW_ERROR_OUT_OF_RANGE);
    assert_status(bw_trial_step(NULL, 1, &error), BW_ERROR_NULL_ARGUMENT);
    assert_status(bw_trial_check(NULL, 0, &error), BW_ERROR_NULL_ARGUMENT);
    bw_trial_set(dressed.trial, BW_TRIAL_FPS, 0, &error);
    assert_error(&error, BW_ERROR_OUT_OF_RANGE, "fps");
    assert_null(bw_trial_figure(dressed.trial, BW_QUALITY_STRETCH));

    bw_skeleton skeleton = *bw_model_skeleton(dressed.model);
    skeleton.joint_count = 1;
    bw_model *stranger = bw_model_create(&skeleton, NULL, NULL);
    assert_null(bw_trial_create(stranger, dressed.outfit, NULL, &error));
    assert_error(&error, BW_ERROR_CONFLICT, "another model");
    bw_model_destroy(stranger);
    figurine_destroy(&dressed);
}

static bw_status check_and_bake(const figurine *dressed, const bw_allocator *allocator) {
    bw_world_def def = bw_world_def_default();
    def.allocator = allocator;
    bw_error error = {0};
    bw_trial *trial = bw_trial_create(dressed->model, dressed->outfit, &def, &error);
    if (trial && bw_trial_set(trial, BW_TRIAL_SETTLE_TIME, 0, &error) == BW_OK &&
        bw_trial_check(trial, FIGURINE_SWAY, &error) == BW_OK) {
        bw_trial_bake(trial, FIGURINE_SWAY, true, &error);
    }
    bw_trial_destroy(trial);
    return error.status;
}

TEST(any_allocation_may_fail_without_a_leak) {
    figurine dressed = figurine_dress(plain, CAPE);
    counting_allocator counter;
    counting_allocator_init(&counter, 0);
    assert_ok(check_and_bake(&dressed, &counter.allocator));
    for (size_t request = counter.requests; request > 0; request--) {
        counting_allocator_init(&counter, request);
        assert_status(check_and_bake(&dressed, &counter.allocator), BW_ERROR_OUT_OF_MEMORY);
        assert_int_equal(counter.live_bytes, 0);
    }
    figurine_destroy(&dressed);
}

TEST(a_mesh_on_a_chain_hangs_with_it_from_the_first_frame) {
    figurine dressed = figurine_dress((figurine_options){.tail = true},
                                      "\"garments\": [{\"roots\": \"Tail1\", \"tip\": 0.2}]");
    assert_ok(bw_world_set_gravity(bw_trial_world(dressed.trial), vec3(6, -8, 0)));
    assert_ok(bw_trial_start(dressed.trial, FIGURINE_SWAY, NULL));
    assert_ok(bw_trial_start(dressed.trial, FIGURINE_STILL, NULL));
    bw_vec3 tassel[FIGURINE_SHEET];
    figurine_read(&dressed, FIGURINE_TASSEL, tassel, NULL);
    const bw_trial_state *now = bw_trial_describe(dressed.trial);
    assert_vec3_near(tassel[2], vec3(0.6f * 0.4f, 1 - 0.8f * 0.4f, -0.2f), 0.005);
    assert_vec3_near(vec3_load(&now->simulated_joints[FIGURINE_TAIL + 2].m[12]), tassel[2], 1e-5);
    assert_vec3_near(vec3_load(&now->joints[FIGURINE_TAIL + 2].m[12]), vec3(0, 0.6f, -0.2f), 1e-5);
    figurine_destroy(&dressed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clip_loops_when_it_ends_as_it_starts),
        cmocka_unit_test(a_loop_goes_round_and_any_other_clip_holds_its_end),
        cmocka_unit_test(cloth_is_settled_before_the_first_frame),
        cmocka_unit_test(a_loop_starts_in_its_stride),
        cmocka_unit_test(speed_and_travel_and_a_headwind_are_the_same_to_the_cloth),
        cmocka_unit_test(a_model_moves_alike_in_any_unit_and_with_any_up),
        cmocka_unit_test(a_clip_plays_the_same_whatever_came_before),
        cmocka_unit_test(without_an_outfit_a_trial_plays_the_animation),
        cmocka_unit_test(progress_rises_evenly_to_1),
        cmocka_unit_test(bad_arguments_are_named),
        cmocka_unit_test(any_allocation_may_fail_without_a_leak),
        cmocka_unit_test(a_mesh_on_a_chain_hangs_with_it_from_the_first_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
