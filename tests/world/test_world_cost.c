// Spending less: culling, sleep and level of detail.
#include "support/worlds.h"

static void sway(const wearer *hero, double time) {
    wearer_place(hero, 0, 0, 0.05 * (1 - cos(2 * BWI_PI * time)));
}

static uint64_t work_in(bw_world *world, float seconds) {
    uint64_t work = 0;
    for (long frame = lroundf(seconds / FRAME); frame > 0; frame--) {
        assert_ok(bw_world_step(world, FRAME));
        work += stats_of(world).work;
    }
    return work;
}

TEST(a_culled_character_takes_no_work_and_goes_on_from_where_it_was) {
    wearer hero = pennant_alone();
    wearer twin = pennant_alone();
    for (wearer *it = &hero; it; it = it == &hero ? &twin : NULL) {
        wearer_lean(it, 0);
        run_for(it->world, FRAME);
        assert_ok(bw_cloth_push(it->world, it->cloth, (bw_position){0}, INFINITY, vec3(0, 0, 1)));
        run_for(it->world, 0.1f);
    }
    wearer_set(&hero, BW_CHARACTER_CULLED, 1);
    bw_transform turned = {
        {0, 0.3f, 0.5f}, bwi_quat_from_rotation_vector(vec3(0, 2, 0)), {1, 1, 1}};
    assert_ok(wearer_pose_joint(&hero, FIXTURE_ROOT, turned));
    wearer_place(&hero, 40, 0, 0);
    assert_int_equal(work_in(hero.world, 1), 0);
    assert_near(wearers_apart(&hero, &twin), 0, 0);
    bw_transform pose[FIXTURE_JOINTS];
    assert_ok(bw_character_read_pose(hero.world, hero.character, pose, FIXTURE_JOINTS));
    assert_memory_equal(&pose[FIXTURE_ROOT], &turned, sizeof turned);

    wearer_set(&hero, BW_CHARACTER_CULLED, 0);
    bwi_affine to_pose = bwi_affine_from_transform(&turned);
    for (int frame = 0; frame < 20; frame++) {
        run_for(hero.world, FRAME);
        run_for(twin.world, FRAME);
        assert_vec3_near(wearer_read(&hero)[PENNANT_HEM],
                         affine_point(&to_pose, wearer_read(&twin)[PENNANT_HEM]), 5e-4);
    }
    wearer_destroy(&hero);
    wearer_destroy(&twin);
}

TEST(a_culled_characters_chains_keep_their_shape_on_the_animated_body) {
    enum { JOINTS = FIXTURE_JOINTS + HAIR_BONES + 1 };
    fixture hair = fixture_of_kind(&kind_hair);
    wearer hero = wearer_alone(&hair);
    for (int frame = 0; frame < 20; frame++) {
        sway(&hero, (float)frame * FRAME);
        run_for(hero.world, FRAME);
    }
    bw_transform swung[JOINTS];
    bw_transform culled[JOINTS];
    assert_ok(bw_character_read_pose(hero.world, hero.character, swung, JOINTS));
    assert_above(fabsf(swung[FIXTURE_JOINTS].rotation.x), 0.005);
    wearer_set(&hero, BW_CHARACTER_CULLED, 1);
    wearer_lean(&hero, 0.5f);
    run_for(hero.world, 0.1f);
    assert_ok(bw_character_read_pose(hero.world, hero.character, culled, JOINTS));
    swung[FIXTURE_ROOT].translation.z = 0.5f;
    assert_memory_equal(culled, swung, sizeof swung);

    wearer_set(&hero, BW_CHARACTER_WEIGHT, 0);
    assert_ok(bw_character_read_pose(hero.world, hero.character, culled, JOINTS));
    assert_near(culled[FIXTURE_JOINTS].rotation.x, 0, 0);
    wearer_set(&hero, BW_CHARACTER_WEIGHT, 1);

    bw_vec3 tip = wearer_read(&hero)[HAIR_BONES];
    wearer_set(&hero, BW_CHARACTER_CULLED, 0);
    run_for(hero.world, FRAME);
    assert_vec3_near(wearer_read(&hero)[HAIR_BONES], vec3_add(tip, vec3(0, 0, 0.5f)), 0.015);
    wearer_destroy(&hero);
}

typedef enum event {
    POSE,
    ROOT,
    TURN,
    WIND,
    ZONE,
    GRAVITY,
    PARAMETER,
    PUSH,
    GRAB,
    NEW_COLLIDER,
    JOINT_COLLIDER,
    MOVED_COLLIDER,
    EVENTS
} event;

static void disturb(const wearer *hero, event what, bw_collider ball) {
    bw_world *world = hero->world;
    bw_wind_def wind = bw_wind_def_default();
    bw_collider_def collider = bw_collider_def_default();
    collider.center = vec3(0, 1.2f, 0.05f);
    collider.character = what == JOINT_COLLIDER ? hero->character : (bw_character){0};
    bw_placement touching = placement_at(0, 1.2, 0.05, 0);
    wearer_lean(hero, what == POSE ? 0.05f : 0);
    wearer_stand(hero, placement_at(0, 0, what == ROOT ? 0.05 : 0, what == TURN ? 0.3f : 0));
    bw_world_set_wind(world, vec3(0, 0, what == WIND ? 3 : 0));
    bw_world_set_gravity(world, vec3(0, -9.81f, what == GRAVITY ? 3 : 0));
    bw_cloth_set(world, hero->cloth, BW_CLOTH_GRAVITY, what == PARAMETER ? -1 : 1);
    if (what == ZONE) {
        bw_wind_create(world, &wind, NULL);
    } else if (what == PUSH) {
        bw_cloth_push(world, hero->cloth, (bw_position){0}, INFINITY, vec3(0, 0, 1));
    } else if (what == GRAB) {
        bw_cloth_grab(world, hero->cloth, PENNANT_HEM, (bw_position){0, 1.2, 0.2});
    } else if (what == NEW_COLLIDER || what == JOINT_COLLIDER) {
        bw_collider_create(world, &collider, NULL);
    } else if (what == MOVED_COLLIDER) {
        bw_collider_place(world, ball, &touching);
    }
    assert_ok(bw_world_take_error(world, NULL));
}

static bw_collider add_ball(bw_world *world, double z) {
    bw_collider_def def = bw_collider_def_default();
    bw_collider ball = bw_collider_create(world, &def, NULL);
    bw_placement place = placement_at(0, 1.2, z, 0);
    assert_ok(bw_collider_place(world, ball, &place));
    return ball;
}

TEST(resting_cloth_sleeps_and_wakes_in_the_frame_that_anything_disturbs_it) {
    for (event what = 0; what <= EVENTS; what++) {
        wearer hero = pennant_alone();
        bw_collider ball = add_ball(hero.world, 0.3);
        wearer_place(&hero, 0, 0, 0);
        run_for(hero.world, 2);
        wearer_read(&hero);
        assert_int_equal(work_in(hero.world, 0.1f), 0);
        assert_int_equal(stats_of(hero.world).sleeping_count, 1);
        assert_near(wearer_movement(&hero), 0, 0);
        disturb(&hero, what, ball);
        assert_int_equal(work_in(hero.world, FRAME) > 0, what != EVENTS);
        assert_int_equal(wearer_movement(&hero) > 1e-5, what != EVENTS);
        wearer_destroy(&hero);
    }
}

TEST(cloth_falls_when_the_collider_that_it_slept_on_goes) {
    wearer hero = pennant_alone();
    bw_collider ball = add_ball(hero.world, 0.03);
    run_for(hero.world, 8);
    assert_int_equal(stats_of(hero.world).sleeping_count, 1);
    assert_below(wearer_read(&hero)[PENNANT_HEM].z, -0.04);
    assert_ok(bw_collider_destroy(hero.world, ball));
    run_for(hero.world, 4);
    assert_near(wearer_read(&hero)[PENNANT_HEM].z, 0, 0.005);
    wearer_destroy(&hero);
}

TEST(a_wind_that_rises_too_slowly_to_notice_in_a_frame_still_lifts_sleeping_cloth) {
    wearer hero = pennant_alone();
    wearer awake = pennant_alone();
    wearer_set_cloth(&awake, BW_CLOTH_SLEEP_SPEED, 0);
    for (int frame = -120; frame < 2000; frame++) {
        bw_vec3 wind = {0, 0, 0.001f * max_float((float)frame, 0)};
        assert_ok(bw_world_set_wind(hero.world, wind));
        assert_ok(bw_world_set_wind(awake.world, wind));
        run_for(hero.world, FRAME);
        assert_true(work_in(awake.world, FRAME) > 0);
        assert_below(wearers_apart(&hero, &awake), 0.001);
    }
    assert_above(hero.particles[PENNANT_HEM].z, 0.1);
    wearer_destroy(&hero);
    wearer_destroy(&awake);
}

static double share_of_work_at(double distance, float scale) {
    wearer hero = pennant_alone();
    wearer_set_cloth(&hero, BW_CLOTH_SLEEP_SPEED, 0);
    wearer_set_cloth(&hero, BW_CLOTH_SUBSTEPS, 4);
    wearer_stand(&hero, (bw_placement){{0, 0, 0}, {0, 0, 0, 1}, {scale, scale, scale}});
    uint64_t full = work_in(hero.world, 1);
    bw_position cameras[] = {{0, 0, 1e4}, {distance, 0, 0}};
    assert_ok(bw_world_set_viewpoints(hero.world, cameras, 2));
    run_for(hero.world, 1);
    double share = (double)work_in(hero.world, 1) / (double)full;
    wearer_destroy(&hero);
    return share;
}

TEST(work_falls_with_distance_from_the_nearest_viewpoint_down_to_a_floor) {
    assert_near(share_of_work_at(9, 1), 1, 0);
    assert_near(share_of_work_at(13.3, 1), 0.75, 0.01);
    assert_near(share_of_work_at(20, 1), 0.5, 0.01);
    assert_near(share_of_work_at(500, 1), 0.5, 0.01);
    assert_near(share_of_work_at(90, 10), 1, 0);
}

TEST(detail_changes_with_no_pop_and_pins_never_trail_at_any_frame_rate) {
    const float rates[] = {60, 144, 45};
    for (size_t i = 0; i < sizeof rates / sizeof *rates; i++) {
        fixture capes[] = {fixture_cape(), fixture_cape()};
        wearer hero = wearer_alone(&capes[0]);
        wearer twin = wearer_alone(&capes[1]);
        for (int frame = 0; frame < (int)(3 * rates[i]); frame++) {
            double time = frame / (double)rates[i];
            float lean = 0.02f * (1 - bwi_cos(4 * (float)time));
            wearer_set(&hero, BW_CHARACTER_DETAIL, time < 0.7 || time > 2.1 ? 1 : 0);
            for (wearer *it = &hero; it; it = it == &hero ? &twin : NULL) {
                sway(it, time);
                wearer_lean(it, lean);
                assert_ok(bw_world_step(it->world, 1 / rates[i]));
            }
            assert_below(wearer_movement(&hero) - wearer_movement(&twin), 0.01);
            // It is two steps late, at up to 1.5 m/s, and stretches a little more.
            assert_below(furthest_apart(hero.particles, twin.particles, CAPE_COLUMNS * CAPE_ROWS),
                         0.08);
            assert_near(hero.particles[0].z, lean, 1e-5);
        }
        wearer_destroy(&hero);
        wearer_destroy(&twin);
    }
}

TEST(a_crowds_low_detail_steps_are_spread_over_the_frames) {
    enum { CROWD = 24 };
    bw_world *world = world_create(NULL);
    bw_outfit *outfit = pennant_outfit();
    for (int i = 0; i < CROWD; i++) {
        wearer extra = wearer_create(world, outfit);
        wearer_set(&extra, BW_CHARACTER_DETAIL, 0);
        wearer_set_cloth(&extra, BW_CLOTH_SLEEP_SPEED, 0);
        wearer_destroy(&extra);
    }
    run_for(world, 1);
    uint64_t in_three_frames = work_in(world, 3 * FRAME);
    for (int frame = 0; frame < 3; frame++) {
        assert_int_equal(3 * work_in(world, FRAME), in_three_frames);
    }
    bw_outfit_release(outfit);
    bw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_culled_character_takes_no_work_and_goes_on_from_where_it_was),
        cmocka_unit_test(a_culled_characters_chains_keep_their_shape_on_the_animated_body),
        cmocka_unit_test(resting_cloth_sleeps_and_wakes_in_the_frame_that_anything_disturbs_it),
        cmocka_unit_test(cloth_falls_when_the_collider_that_it_slept_on_goes),
        cmocka_unit_test(
            a_wind_that_rises_too_slowly_to_notice_in_a_frame_still_lifts_sleeping_cloth),
        cmocka_unit_test(work_falls_with_distance_from_the_nearest_viewpoint_down_to_a_floor),
        cmocka_unit_test(detail_changes_with_no_pop_and_pins_never_trail_at_any_frame_rate),
        cmocka_unit_test(a_crowds_low_detail_steps_are_spread_over_the_frames),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
