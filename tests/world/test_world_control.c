// Steering cloth at run time: inertia, vehicles, teleports, settling, fades, impulses and outfits.
#include "support/worlds.h"

typedef struct pair {
    wearer hero, twin;
} pair;

static pair pair_create(void) {
    return (pair){pennant_alone(), pennant_alone()};
}

// Returns how far apart their cloths then are.
static float pair_step(pair *both, float seconds) {
    assert_ok(bw_world_step(both->hero.world, seconds));
    assert_ok(bw_world_step(both->twin.world, seconds));
    return wearers_apart(&both->hero, &both->twin);
}

static void pair_destroy(pair *both) {
    wearer_destroy(&both->hero);
    wearer_destroy(&both->twin);
}

static float swing_of(wearer *hero) {
    return furthest_apart(wearer_read(hero), hero->info->rest_positions,
                          hero->info->particle_count);
}

static float wave(int frame) {
    return 1 - bwi_cos(2 * BWI_PI * FRAME * (float)frame);
}

TEST(a_share_of_inertia_feels_like_that_share_of_the_motion) {
    for (int turning = 0; turning < 2; turning++) {
        pair both = pair_create();
        wearer_set_cloth(&both.hero, turning ? BW_CLOTH_TURN_INERTIA : BW_CLOTH_MOVE_INERTIA,
                         0.25f);
        float swing = 0;
        for (int frame = 0; frame < 60; frame++) {
            float travel = turning ? 0 : 0.1f * wave(frame);
            float yaw = turning ? 0.3f * wave(frame) : 0;
            wearer_stand(&both.hero, placement_at(0, 0, 4 * travel, 4 * yaw));
            wearer_stand(&both.twin, placement_at(0, 0, travel, yaw));
            assert_below(pair_step(&both, FRAME), 5e-4);
            swing = max_float(swing, swing_of(&both.twin));
        }
        assert_above(swing, 0.03);
        pair_destroy(&both);
    }
}

TEST(motion_past_a_speed_cap_feels_like_motion_at_the_cap) {
    for (int turning = 0; turning < 2; turning++) {
        pair both = pair_create();
        wearer_set_cloth(&both.hero, turning ? BW_CLOTH_MAX_TURN_SPEED : BW_CLOTH_MAX_MOVE_SPEED,
                         2);
        double fast = 0;
        double capped = 0;
        for (int frame = 0; frame < 30; frame++) {
            fast += 0.5 * frame * FRAME;
            capped += fmin(0.5 * frame, 2) * FRAME;
            wearer_stand(&both.hero,
                         placement_at(0, 0, fast * !turning, (float)fast * (float)turning));
            wearer_stand(&both.twin,
                         placement_at(0, 0, capped * !turning, (float)capped * (float)turning));
            assert_below(pair_step(&both, FRAME), 5e-4);
        }
        assert_above(swing_of(&both.hero), 0.02);
        pair_destroy(&both);
    }
}

TEST(a_passenger_feels_only_its_own_motion_within_a_vehicle) {
    pair both = pair_create();
    uint64_t seed = 3;
    double time = 0;
    for (int frame = 0; frame < 120; frame++) {
        float seconds = random_between(&seed, 0.004f, 0.04f);
        time += frame > 0 ? seconds : 0;
        double own = 0.1 * (1 - cos(6 * time));
        bw_placement train =
            placement_at(1e5 + 10 * time * time, 2.5 * time * time, 0, (float)time);
        bw_placement root = train;
        root.position.x += (2 + own) * sin(time);
        root.position.z += (2 + own) * cos(time);
        wearer_stand(&both.hero, root);
        assert_ok(bw_character_set_reference(both.hero.world, both.hero.character, &train));
        wearer_place(&both.twin, 0, 0, own);
        assert_below(pair_step(&both, seconds), 1e-3);
    }
    assert_above(swing_of(&both.hero), 0.01);
    pair_destroy(&both);
}

TEST(stepping_on_and_off_a_moving_vehicle_gives_no_jolt) {
    wearer hero = pennant_alone();
    assert_ok(bw_world_set(hero.world, BW_WORLD_AIR_DENSITY, 0));
    for (int frame = 0; frame < 90; frame++) {
        bw_placement train = placement_at(50, 0, 10.0 * frame * FRAME, 1);
        wearer_place(&hero, 0, 0, train.position.z);
        assert_ok(bw_character_set_reference(hero.world, hero.character,
                                             frame / 30 == 1 ? &train : NULL));
        assert_ok(bw_world_step(hero.world, FRAME));
        assert_int_equal(stats_of(hero.world).teleport_count, 0);
        assert_below(swing_of(&hero), 0.005);
    }
    wearer_destroy(&hero);
}

TEST(a_teleport_that_keeps_the_motion_goes_unfelt_at_any_frame_rate_announced_or_not) {
    const float rates[] = {60, 30, 144};
    for (int i = 0; i < 6; i++) {
        pair both = pair_create();
        int cut = (int)(0.8f * rates[i / 2]);
        double jump = i % 2 ? 0.5 : 100;
        float yaw = i % 2 ? 0 : BWI_PI;
        for (int frame = 0; frame < 2 * cut; frame++) {
            double time = frame / (double)rates[i / 2];
            double z = 2 * time + 0.03 * (1 - cos(6 * time));
            wearer_place(&both.twin, 0, 0, z);
            wearer_stand(&both.hero, frame < cut ? placement_at(0, 0, z, 0)
                                                 : placement_at(jump, 0, z * bwi_cos(yaw), yaw));
            if (frame == cut && i % 2) {
                assert_ok(
                    bw_character_teleport(both.hero.world, both.hero.character, BW_TELEPORT_KEEP));
            }
            assert_below(pair_step(&both, 1 / rates[i / 2]), 1e-3);
            assert_int_equal(stats_of(both.hero.world).teleport_count, frame == cut);
        }
        pair_destroy(&both);
    }
}

TEST(a_dash_a_hitch_and_a_jet_are_not_teleports) {
    const struct {
        double speed;
        float seconds;
        uint32_t most_teleports;
    } runs[] = {{20, 1.0f / 15, 0}, {6, 2, 0}, {300, FRAME, 1}};
    for (size_t i = 0; i < sizeof runs / sizeof *runs; i++) {
        wearer hero = pennant_alone();
        uint32_t teleports = 0;
        for (int frame = 0; frame < 20; frame++) {
            wearer_place(&hero, 0, 0, runs[i].speed * runs[i].seconds * fmax(frame - 5, 0));
            assert_ok(bw_world_step(hero.world, runs[i].seconds));
            teleports += stats_of(hero.world).teleport_count;
        }
        assert_int_equal(teleports, runs[i].most_teleports);
        assert_below(wearer_read(&hero)[PENNANT_HEM].z, -0.1);
        wearer_destroy(&hero);
    }
}

TEST(a_clip_that_loops_back_to_its_start_takes_the_cloth_with_it) {
    wearer hero = pennant_alone();
    wearer_lean(&hero, 5);
    run_for(hero.world, 0.2f);
    wearer_lean(&hero, 0);
    assert_ok(bw_world_step(hero.world, FRAME));
    assert_int_equal(stats_of(hero.world).teleport_count, 1);
    run_for(hero.world, 0.1f);
    assert_below(swing_of(&hero), 0.005);
    wearer_destroy(&hero);
}

// Gravity across the sheet takes it from where it was modelled to a line at 45 degrees.
static void assert_hangs_settled_at_once(wearer *hero) {
    assert_ok(bw_world_step(hero->world, FRAME));
    bw_vec3 hem = wearer_read(hero)[PENNANT_HEM];
    assert_near(fabsf(hem.z), 0.4 * sqrt(0.5), 0.01);
    run_for(hero->world, 1);
    assert_below(wearer_movement(hero), 0.002);
}

TEST(cloth_is_settled_in_the_first_frame_after_wearing_a_reset_or_a_resetting_teleport) {
    bw_world *world = world_create(NULL);
    bw_outfit *outfit = pennant_outfit();
    wearer hero = wearer_create(world, outfit);
    wearer_set(&hero, BW_CHARACTER_SETTLE_TIME,
               bw_parameter_at(BW_PARAMETERS_CHARACTER, BW_CHARACTER_SETTLE_TIME)->default_value);
    assert_ok(bw_world_set_gravity(world, vec3(0, -7, 7)));
    wearer_place(&hero, 7, 0, 0);
    assert_hangs_settled_at_once(&hero);

    assert_ok(bw_character_reset(world, hero.character));
    assert_below(swing_of(&hero), 1e-6);
    assert_hangs_settled_at_once(&hero);

    assert_ok(bw_character_teleport(world, hero.character, BW_TELEPORT_RESET));
    wearer_stand(&hero, placement_at(100, 0, 0, BWI_PI));
    assert_hangs_settled_at_once(&hero);

    wearer_set(&hero, BW_CHARACTER_TELEPORT_RESETS, 1);
    wearer_place(&hero, 0, 0, 0);
    assert_hangs_settled_at_once(&hero);

    assert_ok(bw_character_take_off(world, hero.character, outfit));
    assert_ok(bw_character_wear(world, hero.character, outfit, NULL));
    hero.cloth = bw_character_cloth(world, hero.character, 0);
    assert_hangs_settled_at_once(&hero);
    bw_outfit_release(outfit);
    wearer_destroy(&hero);
    bw_world_destroy(world);
}

TEST(a_scaled_or_mirrored_character_moves_alike) {
    const bw_vec3 scales[] = {{0.1f, 0.1f, 0.1f}, {10, 10, 10}, {-1, 1, 1}};
    for (size_t i = 0; i < sizeof scales / sizeof *scales; i++) {
        pair both = pair_create();
        bw_vec3 scale = scales[i];
        for (int frame = 0; frame < 60; frame++) {
            double travel = 0.05 * wave(frame);
            float yaw = 0.2f * wave(frame);
            bw_placement root =
                placement_at(travel * scale.x, 0, travel * scale.z, copysignf(yaw, scale.x));
            root.scale = scale;
            wearer_stand(&both.hero, root);
            wearer_stand(&both.twin, placement_at(travel, 0, travel, yaw));
            assert_below(pair_step(&both, FRAME), 5e-4);
        }
        assert_above(swing_of(&both.hero), 0.02);
        pair_destroy(&both);
    }
}

TEST(the_weight_fades_evenly_to_the_animation_and_back_to_an_undisturbed_simulation) {
    pair both = pair_create();
    assert_ok(bw_world_set_gravity(both.hero.world, vec3(0, -7, 7)));
    assert_ok(bw_world_set_gravity(both.twin.world, vec3(0, -7, 7)));
    pair_step(&both, 3 * FRAME);
    wearer_set(&both.hero, BW_CHARACTER_FADE_TIME, 0.5f);
    for (int frame = 1; frame <= 80; frame++) {
        wearer_set(&both.hero, BW_CHARACTER_WEIGHT, frame > 40 ? 1 : 0);
        pair_step(&both, FRAME);
        float weight = clamp_float((float)(frame > 40 ? frame - 40 : 30 - frame) / 30, 0, 1);
        assert_near(both.hero.particles[PENNANT_HEM].z, weight * both.twin.particles[PENNANT_HEM].z,
                    1e-5);
    }
    assert_near(wearers_apart(&both.hero, &both.twin), 0, 0);
    pair_destroy(&both);
}

TEST(an_impulse_gives_its_velocity_in_the_worlds_axes_and_only_within_its_radius) {
    fixture sheet = fixture_square(11);
    wearer hero = wearer_alone(&sheet);
    wearer_set_cloth(&hero, BW_CLOTH_DAMPING, 0);
    assert_ok(bw_world_set(hero.world, BW_WORLD_AIR_DENSITY, 0));
    assert_ok(bw_world_set_gravity(hero.world, vec3(0, 0, 0)));
    wearer_stand(&hero, placement_at(1000, 0, 0, BWI_PI / 2));
    run_for(hero.world, 1);
    assert_ok(
        bw_cloth_push(hero.world, hero.cloth, (bw_position){1000, 0.5, 0}, 0.4f, vec3(0.1f, 0, 0)));
    assert_ok(bw_world_step(hero.world, FRAME));
    assert_near(wearer_read(&hero)[10 * 11 + 5].z, 0.1 * FRAME, 0.01 * FRAME);
    assert_near(hero.particles[8 * 11 + 5].z, 0.05 * FRAME, 0.01 * FRAME);
    assert_near(hero.particles[4 * 11 + 5].z, 0, 0.001 * FRAME);
    wearer_destroy(&hero);
}

TEST(an_outfit_goes_on_and_off_with_no_effect_on_the_others) {
    pair both = pair_create();
    fixture skirt = fixture_skirt();
    bw_outfit *outfit = fixture_cook(&skirt);
    wearer_set(&both.hero, BW_CHARACTER_SETTLE_TIME, 0.2f);
    wearer_set(&both.twin, BW_CHARACTER_SETTLE_TIME, 0.2f);
    for (int frame = 0; frame < 100; frame++) {
        wearer_lean(&both.hero, 0.1f * wave(frame));
        wearer_lean(&both.twin, 0.1f * wave(frame));
        if (frame % 20 == 0) {
            assert_ok(bw_character_wear(both.hero.world, both.hero.character, outfit, NULL));
        } else if (frame % 20 == 13) {
            assert_ok(bw_character_take_off(both.hero.world, both.hero.character, outfit));
        }
        assert_near(pair_step(&both, 0.011f), 0, 0);
    }
    bw_outfit_release(outfit);
    pair_destroy(&both);
}

TEST(setting_every_parameter_to_its_own_value_changes_no_bit) {
    bustle scene = bustle_create(NULL);
    bw_world *w = scene.world;
    bustle_run(&scene, 0, 90);
    assert_int_equal(stats_of(w).sleeping_count, 1);
    uint64_t before = hash_of(w);
    for (uint32_t p = 0; p < bw_parameter_count(BW_PARAMETERS_WORLD); p++) {
        assert_ok(bw_world_set(w, p, bw_world_get(w, p)));
    }
    for (uint32_t p = 0; p < bw_parameter_count(BW_PARAMETERS_WIND); p++) {
        assert_ok(bw_wind_set(w, scene.gusts, p, bw_wind_get(w, scene.gusts, p)));
    }
    for (const wearer *it = scene.people; it < scene.people + BUSTLE_CHARACTERS; it++) {
        for (uint32_t p = 0; p < bw_parameter_count(BW_PARAMETERS_CHARACTER); p++) {
            wearer_set(it, p, bw_character_get(w, it->character, p));
        }
        for (uint32_t p = 0; p < bw_parameter_count(BW_PARAMETERS_CLOTH); p++) {
            wearer_set_cloth(it, p, bw_cloth_get(w, it->cloth, p));
        }
    }
    assert_int_equal(hash_of(w), before);
    bustle_destroy(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_share_of_inertia_feels_like_that_share_of_the_motion),
        cmocka_unit_test(motion_past_a_speed_cap_feels_like_motion_at_the_cap),
        cmocka_unit_test(a_passenger_feels_only_its_own_motion_within_a_vehicle),
        cmocka_unit_test(stepping_on_and_off_a_moving_vehicle_gives_no_jolt),
        cmocka_unit_test(
            a_teleport_that_keeps_the_motion_goes_unfelt_at_any_frame_rate_announced_or_not),
        cmocka_unit_test(a_dash_a_hitch_and_a_jet_are_not_teleports),
        cmocka_unit_test(a_clip_that_loops_back_to_its_start_takes_the_cloth_with_it),
        cmocka_unit_test(
            cloth_is_settled_in_the_first_frame_after_wearing_a_reset_or_a_resetting_teleport),
        cmocka_unit_test(a_scaled_or_mirrored_character_moves_alike),
        cmocka_unit_test(
            the_weight_fades_evenly_to_the_animation_and_back_to_an_undisturbed_simulation),
        cmocka_unit_test(
            an_impulse_gives_its_velocity_in_the_worlds_axes_and_only_within_its_radius),
        cmocka_unit_test(an_outfit_goes_on_and_off_with_no_effect_on_the_others),
        cmocka_unit_test(setting_every_parameter_to_its_own_value_changes_no_bit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
