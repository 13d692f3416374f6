// What cooking chooses when it is given only a garment's name.
#include "support/wardrobe.h"

#include "author/colliders.h"

static const char skirt_setup[] = "{'garments': [{'meshes': 'Skirt'}]}";
static const char sheet_setup[] = "{'garments': [{'meshes': 'Sheet'}]}";

static bw_outfit *cook_skirt(float scale, bool with_thighs) {
    bw_model *model = figure_create(scale);
    figure_add_body(model, with_thighs);
    figure_add_skirt(model);
    return cook_once(model, skirt_setup);
}

static void assert_fixed_above(const bw_outfit *outfit, float height) {
    const bw_cloth_info *cloth = bw_outfit_cloth(outfit, 0);
    for (uint32_t i = 0; i < cloth->particle_count; i++) {
        assert_int_equal(cloth->fixed[i], cloth->rest_positions[i].y > height);
    }
}

// In metres. No joint of the figure is turned. BW_NONE takes every joint's colliders.
static float distance_to_colliders(const bw_outfit *outfit, uint32_t joint, bw_vec3 point) {
    bwi_affine joints[FIGURE_JOINTS];
    bwi_skeleton_pose(&outfit->skeleton, outfit->skeleton.view.rest, joints);
    float nearest = INFINITY;
    for (uint32_t i = 0; i < outfit->collider_count; i++) {
        const bwi_outfit_collider *collider = &outfit->colliders[i];
        bw_vec3 local =
            vec3_sub(vec3_scale(point, 1 / outfit->unit), joints[collider->joint].origin);
        if (joint == BW_NONE || collider->joint == joint) {
            bwi_affine identity = affine_identity();
            bwi_obstacle obstacle;
            bw_vec3 normal;
            bwi_obstacle_place(&obstacle, &collider->shape, &identity);
            nearest =
                min_float(nearest, bwi_obstacle_distance(&obstacle, local, &normal) * outfit->unit);
        }
    }
    return nearest;
}

static void assert_clear_at_rest(const bw_outfit *outfit) {
    const bwi_pattern *pattern = outfit->patterns;
    const float *map = pattern->maps[BW_CLOTH_THICKNESS];
    for (uint32_t i = 0; i < pattern->info.particle_count; i++) {
        float gap = distance_to_colliders(outfit, BW_NONE, pattern->info.rest_positions[i]);
        float thickness = pattern->parameters[BW_CLOTH_THICKNESS] * (map ? map[i] : 1);
        assert_true(pattern->info.fixed[i] || gap >= thickness - 1e-4f);
    }
}

TEST(a_skirt_hangs_from_its_waistband_and_is_freer_toward_the_hem) {
    bw_outfit *outfit = cook_skirt(1, true);
    const float *freedom = outfit->patterns->maps[BW_CLOTH_MAX_DISTANCE];
    assert_fixed_above(outfit, 0.99f);
    assert_near(freedom[0], 0, 0);
    for (uint32_t i = 16; i < 80; i++) {
        assert_above(freedom[i], freedom[i - 16] + 0.01);
    }
    assert_between(outfit->patterns->parameters[BW_CLOTH_MAX_DISTANCE], 0.1, 1);
    assert_clear_at_rest(outfit);
    bw_outfit_release(outfit);
}

TEST(capsules_follow_the_legs_and_skip_the_head_that_a_skirt_cannot_reach) {
    bw_outfit *outfit = cook_skirt(1, true);
    for (int i = 0; i < 8; i++) {
        float angle = (float)i * BWI_PI / 4;
        bw_vec3 skin = {0.1f + LEG_RADIUS * bwi_cos(angle), 0.55f + 0.04f * (float)i,
                        LEG_RADIUS * bwi_sin(angle)};
        assert_near(distance_to_colliders(outfit, LEFT_THIGH, skin), 0, 0.006);
    }
    assert_near(distance_to_colliders(outfit, RIGHT_SHIN, vec3(-0.1f, 0.125f, 0.045f)), 0, 0.006);
    assert_true(isinf(distance_to_colliders(outfit, HEAD, vec3(0, 0, 0))));
    bw_outfit_release(outfit);
}

TEST(a_wide_torso_is_covered_from_side_to_side_without_growing_deeper) {
    bw_model *model = figure_with_sheet(3, 8);
    figure_add_body(model, true);
    bw_outfit *outfit = cook_once(model, sheet_setup);
    for (int i = 0; i < 16; i++) {
        float angle = (float)i * BWI_PI / 8;
        bw_vec3 skin = {0.2f * bwi_cos(angle), 1.25f, 0.1f * bwi_sin(angle)};
        assert_near(distance_to_colliders(outfit, CHEST, skin), 0, 0.025);
    }
    bw_outfit_release(outfit);
}

static float thickness_for_edge(const bw_outfit *outfit) {
    const bw_cloth_info *info = &outfit->patterns->info;
    float length = 0;
    for (uint32_t i = 0; i < 3 * info->triangle_count; i++) {
        length += vec3_distance(info->rest_positions[info->triangles[i]],
                                info->rest_positions[info->triangles[i - i % 3 + (i + 1) % 3]]);
    }
    return outfit->patterns->parameters[BW_CLOTH_THICKNESS] * 3 * (float)info->triangle_count /
           length;
}

TEST(a_flat_cape_stands_further_off_the_body_than_a_skirt_that_goes_round_it) {
    bw_model *model = figure_with_sheet(3, 8);
    figure_add_body(model, true);
    bw_outfit *cape = cook_once(model, sheet_setup);
    bw_outfit *skirt = cook_skirt(1, true);
    assert_near(thickness_for_edge(cape), 0.12, 0.002);
    assert_near(thickness_for_edge(skirt), 0.07, 0.002);
    bw_outfit_release(cape);
    bw_outfit_release(skirt);
}

TEST(thighs_that_were_deleted_under_a_skirt_still_collide) {
    bw_outfit *outfit = cook_skirt(1, false);
    for (uint32_t side = 0; side < 2; side++) {
        bw_vec3 skin = {side ? -0.1f : 0.1f, 0.7f, LEG_RADIUS};
        assert_near(distance_to_colliders(outfit, side ? RIGHT_THIGH : LEFT_THIGH, skin), 0, 0.03);
    }
    assert_true(isinf(distance_to_colliders(outfit, ROOT, vec3(0, 0, 0))));
    assert_clear_at_rest(outfit);
    bw_outfit_release(outfit);
}

TEST(a_hem_that_hides_deleted_thighs_has_less_freedom) {
    bw_outfit *whole = cook_skirt(1, true);
    bw_outfit *hollow = cook_skirt(1, false);
    assert_below(hollow->patterns->parameters[BW_CLOTH_MAX_DISTANCE],
                 0.7 * whole->patterns->parameters[BW_CLOTH_MAX_DISTANCE]);
    bw_outfit_release(whole);
    bw_outfit_release(hollow);
}

TEST(a_skirt_modelled_through_the_legs_is_neither_shoved_out_nor_pinned_to_them) {
    const ring rings[] = {
        {1, 0.21f, 0.12f}, {0.85f, 0.2f, 0.12f}, {0.7f, 0.16f, 0.1f}, {0.55f, 0.155f, 0.1f}};
    bw_model *model = figure_create(1);
    figure_add_body(model, true);
    draft skirt = draft_start("Skirt", "Wool");
    draft_tube(&skirt, 16, rings, 4, 0, HIPS);
    draft_finish(&skirt, model);
    bw_outfit *outfit = cook_once(model, skirt_setup);
    assert_fixed_above(outfit, 0.99f);
    assert_clear_at_rest(outfit);
    assert_below(distance_to_colliders(outfit, LEFT_THIGH, vec3(0.1f, 0.7f, 0)), -0.03);
    bw_outfit_release(outfit);
}

TEST(a_centimetre_file_gives_the_same_cloth_as_one_in_metres) {
    bw_outfit *metres = cook_skirt(1, true);
    bw_outfit *centimetres = cook_skirt(100, true);
    const bwi_pattern *a = metres->patterns;
    const bwi_pattern *b = centimetres->patterns;
    assert_near(bw_outfit_unit(metres), 1, 0);
    assert_near(bw_outfit_unit(centimetres), 0.01, 1e-9);
    assert_int_equal(a->info.particle_count, b->info.particle_count);
    assert_int_equal(metres->collider_count, centimetres->collider_count);
    for (uint32_t i = 0; i < BWI_CLOTH_PARAMETERS; i++) {
        assert_near(b->parameters[i], a->parameters[i], 2e-4);
    }
    for (uint32_t i = 0; i < a->info.particle_count; i++) {
        bw_vec3 position = a->info.rest_positions[i];
        assert_vec3_near(b->info.rest_positions[i], position, 1e-6);
        assert_int_equal(b->info.fixed[i], a->info.fixed[i]);
        assert_near(distance_to_colliders(centimetres, BW_NONE, position),
                    distance_to_colliders(metres, BW_NONE, position), 1e-3);
    }
    bw_outfit_release(metres);
    bw_outfit_release(centimetres);
}

TEST(a_dress_swings_below_its_waist_and_most_of_its_bodice_is_left_out) {
    const ring rings[] = {{1.5f, 0.2f, 0.12f},  {1.4f, 0.22f, 0.14f}, {1.3f, 0.22f, 0.14f},
                          {1.2f, 0.19f, 0.12f}, {1.1f, 0.15f, 0.1f},  {0.9f, 0.24f, 0.18f},
                          {0.7f, 0.3f, 0.24f},  {0.5f, 0.35f, 0.3f}};
    bw_model *model = figure_create(1);
    draft dress = draft_start("Skirt", "Silk");
    draft_tube(&dress, 12, rings, 8, 0, HIPS);
    draft_finish(&dress, model);
    bw_outfit *outfit = cook_once(model, skirt_setup);
    assert_fixed_above(outfit, 1.05f);
    assert_int_equal(bw_outfit_cloth(outfit, 0)->particle_count, 5 * 12);
    bw_outfit_release(outfit);
}

TEST(a_collar_buried_in_the_body_is_fixed) {
    bw_model *model = figure_create(1);
    figure_add_body(model, true);
    draft cape = draft_start("Sheet", "Wool");
    draft_grid(&cape, 2, 9, vec3(-0.05f, 1.45f, 0), CHEST);
    for (uint32_t i = 0; i < 18; i++) {
        cape.positions[i].z = i < 6 ? -0.05f : -0.2f;
    }
    draft_finish(&cape, model);
    bw_outfit *outfit = cook_once(model, sheet_setup);
    assert_fixed_above(outfit, 1.2f);
    bw_outfit_release(outfit);
}

TEST(a_flag_sewn_to_its_pole_hangs_from_that_seam_alone_even_beside_a_copy_of_itself) {
    bw_model *model = figure_with_sheet(5, 4);
    for (uint32_t i = 0; i < 2; i++) {
        draft other = draft_start(i ? "Copy" : "Pole", "Wood");
        draft_grid(&other, i ? 5 : 2, 4, vec3(i ? 0 : -0.1f, 1.5f, -0.2f), CHEST);
        draft_finish(&other, model);
    }
    bw_outfit *outfit = cook_once(model, sheet_setup);
    for (uint32_t i = 0; i < 20; i++) {
        assert_int_equal(bw_outfit_cloth(outfit, 0)->fixed[i], i % 5 == 0);
    }
    bw_outfit_release(outfit);
}

TEST(each_panel_hangs_from_its_own_top_and_a_button_rides_on_the_cloth) {
    bw_model *model = figure_create(1);
    draft panels = draft_start("Sheet", "Wool");
    draft_grid(&panels, 5, 9, vec3(0, 1.5f, 0), CHEST);
    draft_grid(&panels, 3, 5, vec3(1, 1, 0), HIPS);
    draft_grid(&panels, 2, 2, vec3(0.12f, 0.95f, 0.01f), CHEST);
    draft_finish(&panels, model);
    bw_outfit *outfit = cook_once(model, sheet_setup);
    const bw_cloth_info *cloth = bw_outfit_cloth(outfit, 0);
    const bwi_influences *bound = &outfit->patterns->bindings->influences;
    assert_int_equal(cloth->particle_count, 60);
    for (uint32_t i = 0; i < 60; i++) {
        assert_int_equal(cloth->fixed[i], i < 5 || (i >= 45 && i < 48));
    }
    for (uint32_t i = 60 * bound->count; i < 64 * bound->count; i++) {
        assert_between(bound->sources[i], 25, 39);
    }
    bw_outfit_release(outfit);
}

TEST(a_skirt_in_the_bodys_own_mesh_collides_with_what_is_left_out) {
    const ring skirt[] = {{1, 0.21f, 0.12f}, {0.75f, 0.27f, 0.2f}, {0.5f, 0.33f, 0.28f}};
    const ring thigh[] = {{0.9f, LEG_RADIUS, LEG_RADIUS}, {0.5f, LEG_RADIUS, LEG_RADIUS}};
    bw_model *model = figure_create(1);
    draft whole = draft_start("Character", "Atlas");
    draft_tube(&whole, 16, thigh, 2, 0.1f, LEFT_THIGH);
    draft_tube(&whole, 12, skirt, 3, 0, HIPS);
    draft_finish(&whole, model);
    bw_outfit *outfit =
        cook_once(model, "{'garments': [{'meshes': 'Character', 'left_out': "
                         "[{'vertices': [50], 'connected': true, 'invert': true}]}]}");
    assert_int_equal(bw_outfit_cloth(outfit, 0)->particle_count, 36);
    assert_fixed_above(outfit, 0.99f);
    assert_near(distance_to_colliders(outfit, LEFT_THIGH, vec3(0.1f, 0.7f, LEG_RADIUS)), 0, 0.006);
    bw_outfit_release(outfit);
}

TEST(a_body_that_is_left_out_neither_pins_nor_carries_the_hair_in_its_mesh) {
    const ring body[] = {{1.8f, 0.3f, 0.2f}, {1.2f, 0.3f, 0.2f}, {0, 0.3f, 0.2f}};
    bw_model *model = figure_create(1);
    draft whole = draft_start("Character", "Atlas");
    draft_grid(&whole, 2, 4, vec3(0, 1.8f, -0.22f), HEAD);
    draft_tube(&whole, 12, body, 3, 0, HIPS);
    draft_finish(&whole, model);
    bw_outfit *outfit =
        cook_once(model, "{'garments': [{'meshes': 'Character', 'left_out': "
                         "[{'vertices': [0], 'connected': true, 'invert': true}]}]}");
    assert_int_equal(bw_outfit_cloth(outfit, 0)->particle_count, 8);
    assert_fixed_above(outfit, 1.75f);
    bw_outfit_release(outfit);
}

TEST(over_a_skirt_a_jacket_is_still_and_a_flounce_rides) {
    enum { SKIRT = 16 * 5, BAND = 16 * 3 };
    const ring skirt[] = {{1, 0.2f, 0.2f},
                          {0.85f, 0.25f, 0.25f},
                          {0.7f, 0.3f, 0.3f},
                          {0.55f, 0.35f, 0.35f},
                          {0.4f, 0.4f, 0.4f}};
    const ring flounce[] = {{0.6f, 0.35f, 0.35f}, {0.5f, 0.39f, 0.39f}, {0.4f, 0.43f, 0.43f}};
    const ring jacket[] = {{1.35f, 0.22f, 0.22f}, {1.15f, 0.23f, 0.23f}, {0.95f, 0.24f, 0.24f}};
    bw_model *model = figure_create(1);
    draft dress = draft_start("Skirt", "Silk");
    draft_tube(&dress, 16, skirt, 5, 0, HIPS);
    draft_tube(&dress, 16, flounce, 3, 0, HIPS);
    draft_tube(&dress, 16, jacket, 3, 0, CHEST);
    draft_finish(&dress, model);
    bw_outfit *outfit = cook_once(model, skirt_setup);
    const bwi_influences *bound = &outfit->patterns->bindings->influences;
    assert_int_equal(bw_outfit_cloth(outfit, 0)->particle_count, SKIRT);
    assert_fixed_above(outfit, 0.99f);
    for (size_t vertex = SKIRT; vertex < SKIRT + 2 * BAND; vertex++) {
        bool follows_cloth = bound->sources[vertex * bound->count] < SKIRT;
        assert_int_equal(follows_cloth, vertex < SKIRT + BAND);
    }
    bw_outfit_release(outfit);
}

TEST(a_sleeve_lies_on_its_limb_and_hangs_below_it) {
    // Up is +Z, so the thigh is level. The sleeve widens, so only its cuff is near its top.
    const ring rings[] = {{0.88f, 0.08f, 0.08f}, {0.7f, 0.1f, 0.1f}, {0.52f, 0.14f, 0.14f}};
    bw_model *model = figure_create(1);
    draft sleeve = draft_start("Sheet", "Wool");
    draft_tube(&sleeve, 6, rings, 3, 0.1f, LEFT_THIGH);
    draft_finish(&sleeve, model);
    bw_outfit *outfit = cook_once(model, "{'up': [0, 0, 1], 'garments': [{'meshes': 'Sheet'}]}");
    for (uint32_t first = 0; first < 18; first += 6) {
        assert_true(bw_outfit_cloth(outfit, 0)->fixed[first]);
        assert_false(bw_outfit_cloth(outfit, 0)->fixed[first + 3]);
    }
    bw_outfit_release(outfit);
}

TEST(a_level_ruff_is_held_at_its_inner_edge) {
    const ring rings[] = {{1.6f, 0.06f, 0.06f}, {1.6f, 0.12f, 0.12f}, {1.6f, 0.18f, 0.18f}};
    bw_model *model = figure_create(1);
    draft ruff = draft_start("Sheet", "Lace");
    draft_tube(&ruff, 12, rings, 3, 0, HEAD);
    draft_finish(&ruff, model);
    bw_outfit *outfit = cook_once(model, sheet_setup);
    for (uint32_t i = 0; i < 36; i++) {
        assert_int_equal(bw_outfit_cloth(outfit, 0)->fixed[i], i < 12);
    }
    bw_outfit_release(outfit);
}

TEST(the_setups_up_decides_which_edge_is_the_top) {
    bw_outfit *outfit =
        cook_once(figure_with_sheet(4, 3), "{'up': [2, 0, 0], 'garments': [{'meshes': 'Sheet'}]}");
    assert_vec3_near(bw_outfit_up(outfit), vec3(1, 0, 0), 0);
    for (uint32_t i = 0; i < 12; i++) {
        assert_int_equal(bw_outfit_cloth(outfit, 0)->fixed[i], i % 4 == 3);
    }
    bw_outfit_release(outfit);
}

TEST(a_choice_that_the_setup_makes_is_not_second_guessed) {
    bw_model *model = figure_create(1);
    figure_add_body(model, true);
    figure_add_skirt(model);
    bw_outfit *outfit =
        cook_once(model, "{'colliders': [], 'garments': [{'meshes': 'Skirt', "
                         "'fixed': [{'vertices': [40]}], 'parameters': {'max_distance': 1000}}]}");
    assert_int_equal(outfit->collider_count, 0);
    assert_int_equal(count_fixed(&outfit->patterns->info), 1);
    assert_near(outfit->patterns->parameters[BW_CLOTH_MAX_DISTANCE], 1000, 0);
    assert_null(outfit->patterns->maps[BW_CLOTH_MAX_DISTANCE]);
    bw_outfit_release(outfit);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_skirt_hangs_from_its_waistband_and_is_freer_toward_the_hem),
        cmocka_unit_test(capsules_follow_the_legs_and_skip_the_head_that_a_skirt_cannot_reach),
        cmocka_unit_test(a_wide_torso_is_covered_from_side_to_side_without_growing_deeper),
        cmocka_unit_test(a_flat_cape_stands_further_off_the_body_than_a_skirt_that_goes_round_it),
        cmocka_unit_test(thighs_that_were_deleted_under_a_skirt_still_collide),
        cmocka_unit_test(a_hem_that_hides_deleted_thighs_has_less_freedom),
        cmocka_unit_test(
            a_skirt_modelled_through_the_legs_is_neither_shoved_out_nor_pinned_to_them),
        cmocka_unit_test(a_centimetre_file_gives_the_same_cloth_as_one_in_metres),
        cmocka_unit_test(a_dress_swings_below_its_waist_and_most_of_its_bodice_is_left_out),
        cmocka_unit_test(a_collar_buried_in_the_body_is_fixed),
        cmocka_unit_test(
            a_flag_sewn_to_its_pole_hangs_from_that_seam_alone_even_beside_a_copy_of_itself),
        cmocka_unit_test(each_panel_hangs_from_its_own_top_and_a_button_rides_on_the_cloth),
        cmocka_unit_test(a_skirt_in_the_bodys_own_mesh_collides_with_what_is_left_out),
        cmocka_unit_test(a_body_that_is_left_out_neither_pins_nor_carries_the_hair_in_its_mesh),
        cmocka_unit_test(over_a_skirt_a_jacket_is_still_and_a_flounce_rides),
        cmocka_unit_test(a_sleeve_lies_on_its_limb_and_hangs_below_it),
        cmocka_unit_test(a_level_ruff_is_held_at_its_inner_edge),
        cmocka_unit_test(the_setups_up_decides_which_edge_is_the_top),
        cmocka_unit_test(a_choice_that_the_setup_makes_is_not_second_guessed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
