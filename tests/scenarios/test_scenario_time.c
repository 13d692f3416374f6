// Frame rate, lag and distance from the origin change nothing that a player can see.
#include "support/fixtures.h"

enum { TIP = CAPE_COLUMNS * CAPE_ROWS - CAPE_COLUMNS / 2 };

static double sway_at(double time) {
    return 0.1 * sin(2 * BWI_PI * time);
}

static wearer lightly_damped_cape(void) {
    fixture cape = fixture_cape();
    fixture_set(&cape, BW_CLOTH_DAMPING, 0.5f);
    return wearer_alone(&cape);
}

// Over the second half of a sway of 10 s, with frames of any length in the range.
static float tip_amplitude(float shortest_frame, float longest_frame) {
    wearer hero = lightly_damped_cape();
    wearer_place(&hero, 0, 0, 0);
    uint64_t seed = 1;
    float lowest = INFINITY;
    float highest = -INFINITY;
    double time = 0;
    while (time < 10) {
        float seconds = random_between(&seed, shortest_frame, longest_frame);
        time += seconds;
        wearer_place(&hero, 0, 0, sway_at(time));
        assert_ok(bw_world_step(hero.world, seconds));
        if (time > 5) {
            float tip = wearer_read(&hero)[TIP].z;
            lowest = min_float(lowest, tip);
            highest = max_float(highest, tip);
        }
    }
    wearer_destroy(&hero);
    return (highest - lowest) / 2;
}

TEST(a_cape_swings_as_far_at_any_frame_rate) {
    const float amplitudes[] = {
        tip_amplitude(1.0f / 30, 1.0f / 30),   tip_amplitude(1.0f / 60, 1.0f / 60),
        tip_amplitude(1.0f / 144, 1.0f / 144), tip_amplitude(1.0f / 240, 1.0f / 240),
        tip_amplitude(0.004f, 0.05f),
    };
    for (size_t i = 0; i < sizeof amplitudes / sizeof *amplitudes; i++) {
        assert_above(amplitudes[i], 0.03);
        for (size_t k = 0; k < i; k++) {
            assert_between(amplitudes[i] / amplitudes[k], 1 / 1.03, 1.03);
        }
    }
}

static void sway_frame(const wearer *hero, int frame, double distance) {
    wearer_place(hero, distance, 0, distance + sway_at(frame / 60.0));
    assert_ok(bw_world_step(hero->world, FRAME));
}

TEST(a_step_of_no_time_changes_nothing) {
    wearer paused = lightly_damped_cape();
    wearer unpaused = lightly_damped_cape();
    for (int frame = 0; frame < 60; frame++) {
        sway_frame(&paused, frame, 0);
        sway_frame(&unpaused, frame, 0);
        wearer_read(&paused);
        assert_ok(bw_world_step(paused.world, 0));
        assert_near(wearer_movement(&paused), 0, 0);
    }
    assert_memory_equal(wearer_read(&paused), wearer_read(&unpaused),
                        paused.info->particle_count * sizeof(bw_vec3));
    wearer_destroy(&paused);
    wearer_destroy(&unpaused);
}

TEST(a_frame_of_two_seconds_takes_no_more_steps_than_the_cap) {
    wearer hero = lightly_damped_cape();
    sway_frame(&hero, 0, 0);
    wearer_place(&hero, 0, 0, 0.1);
    assert_ok(bw_world_step(hero.world, 2));
    bw_world_stats stats = bw_world_stats_default();
    assert_ok(bw_world_read_stats(hero.world, &stats));
    assert_between(stats.step_count, 1, bw_world_get(hero.world, BW_WORLD_MAX_STEPS));
    assert_near(stats.step_count + stats.dropped_steps, 120, 1);
    wearer_read(&hero);
    assert_below(wearer_stretch(&hero, 0.99f), 0.05);

    // The time that was dropped is not owed to later frames.
    assert_ok(bw_world_step(hero.world, FRAME));
    assert_ok(bw_world_read_stats(hero.world, &stats));
    assert_below(stats.step_count, 2);
    wearer_destroy(&hero);
}

static void assert_pins_follow(wearer *hero, const bw_transform *joint) {
    bwi_affine map = bwi_affine_from_transform(joint);
    for (uint32_t i = 0; i < CAPE_COLUMNS; i++) {
        assert_vec3_near(hero->particles[i], affine_point(&map, hero->info->rest_positions[i]),
                         0.01e-3);
    }
}

TEST(a_cape_at_a_steady_speed_is_still_at_144_frames_a_second) {
    fixture cape = fixture_cape();
    wearer hero = wearer_alone(&cape);
    assert_ok(bw_world_set(hero.world, BW_WORLD_AIR_DENSITY, 0));
    const bw_transform at_rest = bw_transform_identity();
    for (int frame = 0; frame < 10 * 144; frame++) {
        wearer_place(&hero, 0, 0, 6.0 * frame / 144);
        assert_ok(bw_world_step(hero.world, 1.0f / 144));
        float movement = wearer_movement(&hero);
        assert_pins_follow(&hero, &at_rest);
        if (frame > 8 * 144) {
            assert_below(movement, 0.2e-3);
        }
    }
    wearer_destroy(&hero);
}

TEST(pins_lie_on_this_frames_pose_between_steps) {
    fixture cape = fixture_cape();
    wearer hero = wearer_alone(&cape);
    for (int frame = 0; frame < 2 * 144; frame++) {
        float swing = (float)sway_at(frame / 144.0);
        bw_transform joint = bw_transform_identity();
        joint.translation.z = 3 * swing;
        joint.rotation = bwi_quat_from_rotation_vector(vec3(swing, 5 * swing, 0));
        wearer_place(&hero, 0, 0, 6.0 * frame / 144);
        assert_ok(wearer_pose_joint(&hero, FIXTURE_ROOT, joint));
        assert_ok(bw_world_step(hero.world, 1.0f / 144));
        wearer_read(&hero);
        assert_pins_follow(&hero, &joint);
    }
    wearer_destroy(&hero);
}

TEST(a_cape_moves_alike_far_from_the_origin) {
    const double distances[] = {0, 10e3, 100e3};
    wearer heroes[3];
    for (int i = 0; i < 3; i++) {
        fixture cape = fixture_cape();
        heroes[i] = wearer_alone(&cape);
    }
    float widest_swing = 0;
    for (int frame = 0; frame < 5 * 60; frame++) {
        for (int i = 0; i < 3; i++) {
            sway_frame(&heroes[i], frame, distances[i]);
            wearer_read(&heroes[i]);
            assert_below(furthest_apart(heroes[i].particles, heroes[0].particles,
                                        heroes[0].info->particle_count),
                         0.1e-3);
        }
        widest_swing = max_float(widest_swing, fabsf(heroes[0].particles[TIP].z));
    }
    assert_above(widest_swing, 0.03);
    for (int i = 0; i < 3; i++) {
        wearer_destroy(&heroes[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cape_swings_as_far_at_any_frame_rate),
        cmocka_unit_test(a_step_of_no_time_changes_nothing),
        cmocka_unit_test(a_frame_of_two_seconds_takes_no_more_steps_than_the_cap),
        cmocka_unit_test(a_cape_at_a_steady_speed_is_still_at_144_frames_a_second),
        cmocka_unit_test(pins_lie_on_this_frames_pose_between_steps),
        cmocka_unit_test(a_cape_moves_alike_far_from_the_origin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
