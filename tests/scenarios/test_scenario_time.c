// Frame rate and lag change nothing that a player can see.
#include "support/kinds.h"

static actor lightly_damped(const cloth_kind *kind) {
    actor hero = actor_of(kind);
    actor_set_cloth(&hero, BW_CLOTH_DAMPING, 0.5f);
    return hero;
}

static void sway_to(actor *hero, double time, float seconds) {
    bw_placement root = swaying_root(time);
    actor_place(hero, &root);
    actor_step(hero, seconds);
}

// Over the second half of a sway of 10 s, with frames of any length in the range.
static float tip_amplitude(const cloth_kind *kind, float shortest_frame, float longest_frame) {
    actor hero = lightly_damped(kind);
    uint32_t tip = actor_drawn_point(&hero, kind->tip);
    sway_to(&hero, 0, FRAME);
    uint64_t seed = 1;
    float lowest = INFINITY;
    float highest = -INFINITY;
    double time = 0;
    while (time < 10) {
        float seconds = random_between(&seed, shortest_frame, longest_frame);
        time += seconds;
        sway_to(&hero, time, seconds);
        if (time > 5) {
            lowest = min_float(lowest, hero.points[tip].z);
            highest = max_float(highest, hero.points[tip].z);
        }
    }
    actor_destroy(&hero);
    return (highest - lowest) / 2;
}

KIND_TEST(cloth_swings_as_far_at_any_frame_rate) {
    const float rates[] = {30, 60, 144, 240};
    float least = INFINITY;
    float most = 0;
    for (size_t i = 0; i < sizeof rates / sizeof *rates; i++) {
        float amplitude = tip_amplitude(kind, 1 / rates[i], 1 / rates[i]);
        least = min_float(least, amplitude);
        most = max_float(most, amplitude);
    }
    assert_above(least, kind->give / 3);
    assert_below(most / least, 1.03);

    // A frame of 50 ms itself cuts a t^2 / 8 = 1.2 mm off the sway, which is more than 3% of the
    // swing of a spring.
    double tolerance = fmax(0.03 * least, 1.2e-3);
    assert_between(tip_amplitude(kind, 0.004f, 0.05f), most - tolerance, least + tolerance);
}

KIND_TEST(a_step_of_no_time_changes_nothing) {
    actor paused = lightly_damped(kind);
    actor unpaused = lightly_damped(kind);
    for (int frame = 0; frame < 60; frame++) {
        sway_to(&paused, frame / 60.0, FRAME);
        sway_to(&unpaused, frame / 60.0, FRAME);
        assert_near(actor_step(&paused, 0), 0, 0);
        assert_near(actor_gap(&paused, &unpaused), 0, 0);
    }
    actor_destroy(&paused);
    actor_destroy(&unpaused);
}

KIND_TEST(a_frame_of_two_seconds_costs_no_more_than_the_step_cap) {
    actor hero = lightly_damped(kind);
    sway_to(&hero, 0, FRAME);
    sway_to(&hero, FRAME, FRAME);
    double work_of_a_step = (double)stats_of(hero.world).work;
    double cap = bw_world_get(hero.world, BW_WORLD_MAX_STEPS);
    sway_to(&hero, 2.25, 2);
    bw_world_stats stats = stats_of(hero.world);
    assert_between(stats.step_count, 1, cap);
    assert_between((double)stats.work, 1, cap * work_of_a_step);
    assert_near(stats.step_count + stats.dropped_steps, 120, 1);
    assert_below(wearer_stretch(&hero.body, 0.99f), kind->most_stretch);

    // The time that was dropped is not owed to later frames.
    actor_step(&hero, FRAME);
    assert_below(stats_of(hero.world).step_count, 2);
    actor_destroy(&hero);
}

static void assert_pins_follow(const actor *hero, const bw_transform *joint) {
    bwi_affine map = bwi_affine_from_transform(joint);
    const bw_cloth_info *info = hero->body.info;
    for (uint32_t i = 0; i < info->particle_count; i++) {
        if (info->fixed[i]) {
            bw_vec3 posed = affine_point(&map, info->rest_positions[i]);
            uint32_t drawn = actor_drawn_point(hero, info->rest_positions[i]);
            assert_vec3_near(hero->points[i], posed, 0.01e-3);
            assert_vec3_near(hero->points[drawn], posed, 0.01e-3);
        }
    }
}

KIND_TEST(cloth_at_a_steady_speed_is_still_at_144_frames_a_second) {
    actor hero = actor_of(kind);
    assert_ok(bw_world_set(hero.world, BW_WORLD_AIR_DENSITY, 0));
    const bw_transform at_rest = bw_transform_identity();
    for (int frame = 0; frame < 10 * 144; frame++) {
        wearer_place(&hero.body, 0, 0, 6.0 * frame / 144);
        float movement = actor_step(&hero, 1.0f / 144);
        if (frame > 8 * 144) {
            assert_pins_follow(&hero, &at_rest);
            assert_below(movement, 0.2e-3);
        }
    }
    actor_destroy(&hero);
}

KIND_TEST(pins_lie_on_this_frames_pose_between_steps) {
    actor hero = actor_of(kind);
    for (int frame = 0; frame < 144; frame++) {
        float swing = (float)sway_at(frame / 144.0);
        bw_transform joint = bw_transform_identity();
        joint.translation.z = 3 * swing;
        joint.rotation = bwi_quat_from_rotation_vector(vec3(swing, 5 * swing, 0));
        wearer_place(&hero.body, 0, 0, 6.0 * frame / 144);
        assert_ok(wearer_pose_joint(&hero.body, FIXTURE_ROOT, joint));
        actor_step(&hero, 1.0f / 144);
        assert_pins_follow(&hero, &joint);
    }
    actor_destroy(&hero);
}

// A spring has nothing pinned to lag behind, but for its own animated position.
KIND_TEST(a_spring_on_a_joint_at_a_steady_speed_is_still_at_144_frames_a_second) {
    actor hero = actor_of(kind);
    uint32_t tip = actor_drawn_point(&hero, kind->tip);
    assert_ok(bw_world_set(hero.world, BW_WORLD_AIR_DENSITY, 0));
    bw_transform joint = bw_transform_identity();
    for (int frame = 0; frame < 5 * 144; frame++) {
        joint.translation.z = 2.0f * (float)frame / 144;
        assert_ok(wearer_pose_joint(&hero.body, FIXTURE_ROOT, joint));
        actor_step(&hero, 1.0f / 144);
        if (frame > 4 * 144) {
            assert_near(hero.points[tip].z - hero.earlier[tip].z, 2.0 / 144, 0.2e-3);
        }
    }
    actor_destroy(&hero);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOR_EVERY_KIND(cloth_swings_as_far_at_any_frame_rate),
        FOR_EVERY_KIND(a_step_of_no_time_changes_nothing),
        FOR_EVERY_KIND(a_frame_of_two_seconds_costs_no_more_than_the_step_cap),
        FOR_EVERY_KIND(cloth_at_a_steady_speed_is_still_at_144_frames_a_second),
        FOR_KIND(pins_lie_on_this_frames_pose_between_steps, cape),
        FOR_CHAINS(pins_lie_on_this_frames_pose_between_steps),
        FOR_SPRINGS(a_spring_on_a_joint_at_a_steady_speed_is_still_at_144_frames_a_second),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
