// The clock, time scales, prediction and rollback.
#include "support/worlds.h"

static void sway(const wearer *hero, double time) {
    wearer_lean(hero, 0.1f * (1 - bwi_cos(2 * BWI_PI * (float)time)));
    wearer_place(hero, 0.1 * (1 - cos(5 * time)), 0, 0);
}

TEST(frames_of_any_length_add_up_to_the_steps_that_fit) {
    bw_world *world = world_create(NULL);
    uint64_t seed = 1;
    double time = 0;
    uint32_t steps = 0;
    for (int frame = 0; frame < 2000; frame++) {
        float seconds = random_between(&seed, 0.001f, 0.05f);
        assert_ok(bw_world_step(world, seconds));
        time += seconds;
        steps += stats_of(world).step_count;
        assert_between(time * 60 - steps, -0.001, 1.001);
    }
    assert_ok(bw_world_reset_clock(world));
    for (int frame = 0; frame < 100000; frame++) {
        assert_ok(bw_world_step(world, FRAME));
        assert_int_equal(stats_of(world).step_count, 1);
    }
    bw_world_destroy(world);
}

TEST(a_long_frame_costs_no_more_than_the_cap_and_leaves_no_debt) {
    wearer hero = pennant_alone();
    assert_ok(bw_world_set(hero.world, BW_WORLD_MAX_STEPS, 3));
    assert_ok(bw_world_step(hero.world, 2));
    assert_int_equal(stats_of(hero.world).step_count, 3);
    assert_int_equal(stats_of(hero.world).dropped_steps, 117);
    assert_ok(bw_world_step(hero.world, 1e30f));
    assert_int_equal(stats_of(hero.world).step_count, 3);
    assert_ok(bw_world_step(hero.world, FRAME));
    assert_int_equal(stats_of(hero.world).step_count, 1);
    assert_ok(bw_cloth_status(hero.world, hero.cloth));
    wearer_destroy(&hero);
}

TEST(a_frame_of_no_length_changes_nothing_whatever_is_going_on) {
    bustle scene = bustle_create(NULL);
    for (uint32_t frame = 0; frame < 80; frame++) {
        bustle_run(&scene, frame, frame + 1);
        uint64_t before = hash_of(scene.world);
        assert_ok(bw_world_step(scene.world, 0));
        assert_int_equal(hash_of(scene.world), before);
    }
    bustle_destroy(&scene);
}

TEST(a_paused_world_still_shows_a_new_pose) {
    wearer hero = pennant_alone();
    sway(&hero, 0);
    run_for(hero.world, 0.1f);
    assert_ok(bw_world_set(hero.world, BW_WORLD_TIME_SCALE, 0));
    for (int frame = 0; frame < 2; frame++) {
        float lean = frame == 0 ? 0.3f : 0;
        wearer_lean(&hero, lean);
        assert_ok(bw_world_step(hero.world, FRAME));
        assert_int_equal(stats_of(hero.world).step_count, 0);
        assert_near(wearer_read(&hero)[0].z, lean, 1e-6);
        assert_near(hero.particles[PENNANT_HEM].z, lean, 1e-5);
    }
    wearer_destroy(&hero);
}

TEST(changing_the_step_rate_in_mid_swing_keeps_the_motion) {
    wearer steady = pennant_alone();
    wearer changing = pennant_alone();
    const float rates[] = {60, 240, 90, 120};
    for (int frame = 0; frame < 120; frame++) {
        assert_ok(bw_world_set(changing.world, BW_WORLD_STEP_RATE, rates[frame / 10 % 4]));
        wearer_lean(&steady, 0.02f * (1 - bwi_cos(0.1f * (float)frame)));
        wearer_lean(&changing, 0.02f * (1 - bwi_cos(0.1f * (float)frame)));
        assert_ok(bw_world_step(steady.world, FRAME));
        assert_ok(bw_world_step(changing.world, FRAME));
        assert_below(wearers_apart(&steady, &changing), 0.008);
    }
    wearer_destroy(&steady);
    wearer_destroy(&changing);
}

TEST(half_speed_is_the_same_motion_in_twice_the_frames) {
    wearer usual = pennant_alone();
    wearer slow_world = pennant_alone();
    wearer slow_hero = pennant_alone();
    assert_ok(bw_world_set(slow_world.world, BW_WORLD_TIME_SCALE, 0.5f));
    wearer_set(&slow_hero, BW_CHARACTER_TIME_SCALE, 0.5f);
    float swing = 0;
    for (int frame = 0; frame < 90; frame++) {
        sway(&usual, (float)frame * FRAME);
        assert_ok(bw_world_step(usual.world, FRAME));
        for (int half = 1; half >= 0; half--) {
            sway(&slow_world, fmax(frame - half / 2.0, 0) * FRAME);
            sway(&slow_hero, fmax(frame - half / 2.0, 0) * FRAME);
            assert_ok(bw_world_step(slow_world.world, FRAME));
            assert_ok(bw_world_step(slow_hero.world, FRAME));
        }
        // The slow world shows moments between its steps, so it runs half a step behind.
        assert_below(wearers_apart(&usual, &slow_world), 0.015);
        assert_below(wearers_apart(&usual, &slow_hero), 0.015);
        swing = max_float(swing, fabsf(usual.particles[PENNANT_HEM].z - usual.particles[0].z));
    }
    assert_above(swing, 0.08);
    wearer_destroy(&usual);
    wearer_destroy(&slow_world);
    wearer_destroy(&slow_hero);
}

TEST(a_paused_character_keeps_its_shape_on_a_moving_body_and_then_swings_on) {
    wearer hero = pennant_alone();
    wearer_lean(&hero, 0);
    run_for(hero.world, FRAME);
    assert_ok(bw_cloth_push(hero.world, hero.cloth, (bw_position){0}, INFINITY, vec3(0, 0, 1)));
    run_for(hero.world, 0.1f);
    float swung = wearer_read(&hero)[PENNANT_HEM].z;
    assert_above(swung, 0.05);
    wearer_set(&hero, BW_CHARACTER_TIME_SCALE, 0);
    for (int frame = 1; frame <= 30; frame++) {
        wearer_lean(&hero, 0.01f * (float)frame);
        assert_ok(bw_world_step(hero.world, FRAME));
        assert_int_equal(stats_of(hero.world).work, 0);
        assert_near(wearer_read(&hero)[PENNANT_HEM].z, swung + 0.01 * frame, 1e-5);
    }
    wearer_set(&hero, BW_CHARACTER_TIME_SCALE, 1);
    assert_ok(bw_world_step(hero.world, FRAME));
    assert_between(wearer_movement(&hero), 0.002, 0.02);
    wearer_destroy(&hero);
}

TEST(prediction_hides_most_of_a_frame_of_delay_and_leaves_the_simulation_alone) {
    wearer truth = pennant_alone();
    wearer ahead = pennant_alone();
    assert_ok(bw_world_set(ahead.world, BW_WORLD_PREDICTION, 1));
    float late_error = 0;
    float predicted_error = 0;
    for (int frame = 0; frame < 120; frame++) {
        sway(&truth, (float)frame * FRAME);
        sway(&ahead, (float)frame * FRAME);
        assert_ok(bw_world_step(truth.world, FRAME));
        assert_ok(bw_world_step_begin(ahead.world, FRAME));
        predicted_error += wearers_apart(&truth, &ahead);
        late_error += furthest_apart(truth.particles, truth.earlier, PENNANT_PARTICLES);
        assert_ok(bw_world_step_end(ahead.world));
    }
    assert_below(predicted_error, late_error / 4);
    assert_ok(bw_world_set(ahead.world, BW_WORLD_PREDICTION, 0));
    run_for(truth.world, FRAME);
    run_for(ahead.world, FRAME);
    assert_near(wearers_apart(&truth, &ahead), 0, 0);
    wearer_destroy(&truth);
    wearer_destroy(&ahead);
}

TEST(a_snapshot_from_any_frame_replays_bit_for_bit_in_another_world) {
    enum { FRAMES = 100, REPLAYED = 4 };
    bustle scene = bustle_create(NULL);
    bustle twin = bustle_create(NULL);
    size_t size = bw_world_snapshot_size(scene.world);
    char *snapshot = test_malloc(size + 1);
    for (uint32_t frame = 0; frame < FRAMES; frame += REPLAYED) {
        // Input that has been given and not yet stepped is state too. The bytes need no alignment.
        float seconds = bustle_direct(&scene, frame);
        assert_ok(bw_world_snapshot(scene.world, snapshot + 1, size));
        bustle_run(&twin, 7 * frame, 7 * frame + 1 + frame % 3);
        assert_ok(bw_world_restore(twin.world, snapshot + 1, size));
        assert_int_equal(hash_of(twin.world), hash_of(scene.world));
        assert_near(wearers_apart(&scene.people[frame % 6], &twin.people[frame % 6]), 0, 0);
        assert_ok(bw_world_step(scene.world, seconds));
        assert_ok(bw_world_step(twin.world, seconds));
        bustle_run(&scene, frame + 1, frame + REPLAYED);
        bustle_run(&twin, frame + 1, frame + REPLAYED);
        assert_int_equal(hash_of(twin.world), hash_of(scene.world));
    }
    assert_int_equal(stats_of(twin.world).sleeping_count, 1);
    test_free(snapshot);
    bustle_destroy(&scene);
    bustle_destroy(&twin);
}

TEST(a_damaged_or_foreign_snapshot_is_refused_and_changes_nothing) {
    wearer hero = pennant_alone();
    bw_world *world = hero.world;
    size_t size = bw_world_snapshot_size(world);
    char *snapshot = test_malloc(size);
    assert_ok(bw_world_snapshot(world, snapshot, size));
    sway(&hero, 0.3);
    run_for(world, 0.1f);
    uint64_t before = hash_of(world);
    for (size_t i = 0; i < size; i++) {
        assert_status(bw_world_restore(world, snapshot, i), BW_ERROR_TRUNCATED);
        snapshot[i] ^= 4;
        assert_int_not_equal(bw_world_restore(world, snapshot, size), BW_OK);
        snapshot[i] ^= 4;
    }
    snapshot[size / 2] ^= 1;
    assert_refused(world, bw_world_restore(world, snapshot, size), BW_ERROR_CORRUPT, "checksum");
    snapshot[size / 2] ^= 1;
    bw_wind_def def = bw_wind_def_default();
    bw_wind wind = bw_wind_create(world, &def, NULL);
    assert_refused(world, bw_world_restore(world, snapshot, size), BW_ERROR_OTHER_WORLD, "winds");
    assert_ok(bw_wind_destroy(world, wind));
    assert_int_equal(hash_of(world), before);
    assert_ok(bw_world_restore(world, snapshot, size));
    test_free(snapshot);
    wearer_destroy(&hero);
}

TEST(stage_timings_are_kept_only_when_asked_for_and_change_no_result) {
    fixture skirts[] = {fixture_skirt(), fixture_skirt()};
    wearer timed = wearer_alone(&skirts[0]);
    wearer untimed = wearer_alone(&skirts[1]);
    assert_ok(bw_world_set(timed.world, BW_WORLD_STAGE_TIMINGS, 1));
    run_for(timed.world, 0.1f);
    run_for(untimed.world, 0.1f);
    for (bw_stage stage = 0; stage <= BW_STAGE_DISPLAY; stage++) {
        assert_true(bw_world_stage_seconds(timed.world, stage) > 0);
        assert_true(bw_world_stage_seconds(untimed.world, stage) == 0);
    }
    assert_near(wearers_apart(&timed, &untimed), 0, 0);
    wearer_destroy(&timed);
    wearer_destroy(&untimed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_of_any_length_add_up_to_the_steps_that_fit),
        cmocka_unit_test(a_long_frame_costs_no_more_than_the_cap_and_leaves_no_debt),
        cmocka_unit_test(a_frame_of_no_length_changes_nothing_whatever_is_going_on),
        cmocka_unit_test(a_paused_world_still_shows_a_new_pose),
        cmocka_unit_test(changing_the_step_rate_in_mid_swing_keeps_the_motion),
        cmocka_unit_test(half_speed_is_the_same_motion_in_twice_the_frames),
        cmocka_unit_test(a_paused_character_keeps_its_shape_on_a_moving_body_and_then_swings_on),
        cmocka_unit_test(prediction_hides_most_of_a_frame_of_delay_and_leaves_the_simulation_alone),
        cmocka_unit_test(a_snapshot_from_any_frame_replays_bit_for_bit_in_another_world),
        cmocka_unit_test(a_damaged_or_foreign_snapshot_is_refused_and_changes_nothing),
        cmocka_unit_test(stage_timings_are_kept_only_when_asked_for_and_change_no_result),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
