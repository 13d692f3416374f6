// Cooking the two bone kinds.
#include "support/wardrobe.h"

#include "mesh/triangle.h"

#include <stdio.h>

static const bw_vec3 down = {0, -0.1f, 0};

// a0 > a1 > a2 > a3 hang behind the head, with the twig b0 > b1 on a1.
enum { A0 = FIGURE_JOINTS, A1, A2, A3, B0, B1 };

static bw_model *branching_hair(float scale) {
    frame joints = frame_start();
    frame_chain(&joints, "a", HEAD, vec3(0, 0.1f, -0.15f), down, 4);
    frame_chain(&joints, "b", A1, vec3(0.1f, -0.1f, 0), down, 2);
    return frame_finish(&joints, scale);
}

static bw_outfit *cook_garment(bw_model *model, const char *keys) {
    char json[512];
    (void)snprintf(json, sizeof json, "{'garments': [{%s}]}", keys);
    assert_survives_completing_and_saving(model, json);
    return cook_once(model, json);
}

// Each particle is its joint's name, or ' for a tip, after ! if it is fixed or + if it is carried.
static void assert_particles(const char *keys, const char *expected) {
    bw_outfit *outfit = cook_garment(branching_hair(1), keys);
    const bwi_pattern *pattern = outfit->patterns;
    char text[256] = "";
    size_t length = 0;
    for (uint32_t i = 0; i < pattern->info.particle_count; i++) {
        const char *name = outfit->skeleton.view.names[pattern->info.joints[i]];
        length += (size_t)snprintf(
            text + length, sizeof text - length, " %s%s%s", pattern->info.fixed[i] ? "!" : "",
            pattern->carried[i] ? "+" : "", vec3_length(pattern->tips[i]) > 0 ? "'" : name);
    }
    assert_string_equal(text + 1, expected);
    bw_outfit_release(outfit);
}

TEST(the_keys_say_which_joints_swing_and_what_turns_a_branch) {
    assert_particles("'roots': 'a0'", "!a0 a1 ' +a2 a3 ' +b0 b1 '");
    assert_particles("'roots': 'a0', 'branch': 'first', 'tip': false", "!a0 a1 a2 a3 +b0 b1");
    assert_particles("'roots': 'a1'", "!a2 a3 ' !b0 b1 '");
    assert_particles("'roots': 'a1', 'branch': 'first'", "!a1 a2 a3 ' +b0 b1 '");
    assert_particles("'roots': ['b0', 'a2']", "!b0 b1 ' !a2 a3 '");
    assert_particles("'roots': 'a0', 'exclude': ['b0', 'a3']", "!a0 a1 a2 '");
    assert_particles("'joints': ['a0', 'a2', 'a3'], 'tip': false", "!a0 a2 a3");
    assert_particles("'joints': [['b1'], ['a0', 'a1']], 'tip': 0.07", "!a0 a1 ' +b1 '");
    assert_particles("'roots': 'a3', 'tip': true", "!a3 '");
}

TEST(a_bone_spring_moves_its_root_and_may_bring_what_is_below) {
    assert_particles("'roots': 'a2', 'kind': 'bone_spring'", "a2");
    assert_particles("'roots': 'a2', 'preset': 'firm_spring', 'tip': 0.1", "a2 '");
    assert_particles("'roots': 'a2', 'kind': 'bone_spring', 'subtree': true", "a2 a3 '");
}

TEST(a_tip_is_given_in_metres_and_kept_in_the_models_units) {
    const struct {
        const char *keys;
        bw_vec3 offset;
    } cases[] = {{"'joints': ['a1', 'b0']", {0.1f, -0.1f, 0}},
                 {"'joints': ['a0', 'a1'], 'tip': 0.07", {0, -0.07f, 0}},
                 {"'joints': ['a0', 'a1'], 'tip': [0, 0, 0.2]", {0, 0, 0.2f}},
                 {"'roots': 'a0'", {0.05f, -0.1f, 0}}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        bw_model *model = branching_hair(100);
        figure_add_body(model, true);
        bw_outfit *outfit = cook_garment(model, cases[i].keys);
        const bw_vec3 *positions = bw_outfit_cloth(outfit, 0)->rest_positions;
        assert_vec3_near(vec3_sub(positions[2], positions[1]), cases[i].offset, 1e-5);
        assert_vec3_near(outfit->patterns->tips[2], vec3_scale(cases[i].offset, 100), 1e-3);
        bw_outfit_release(outfit);
    }
}

// A tube of hair, skinned to a2, from y = 1.5 to 1.35.
static bw_model *skinned_hair(void) {
    bw_model *model = branching_hair(1);
    figure_add_body(model, true);
    draft hair = draft_start("Hair", "");
    draft_tube(&hair, 8, (ring[]){{1.5f, 0.4f, 0.4f}, {1.35f, 0.4f, 0.4f}}, 2, 0, A2);
    draft_finish(&hair, model);
    return model;
}

TEST(a_chosen_tip_spans_what_its_joint_moves_and_an_end_marker_needs_none) {
    bw_outfit *outfit = cook_garment(skinned_hair(), "'joints': ['a1', 'a2']");
    assert_near(bw_outfit_cloth(outfit, 0)->rest_positions[2].y, 1.35, 1e-4);
    bw_outfit_release(outfit);
    outfit = cook_garment(skinned_hair(), "'joints': ['a2', 'a3']");
    assert_int_equal(bw_outfit_cloth(outfit, 0)->particle_count, 2);
    bw_outfit_release(outfit);
}

TEST(colliders_are_fitted_to_the_body_near_a_chain_and_not_to_the_chain) {
    bw_outfit *outfit = cook_garment(skinned_hair(), "'roots': 'a0'");
    bool found[MOST_FIGURE_JOINTS] = {0};
    for (uint32_t i = 0; i < outfit->collider_count; i++) {
        assert_true(outfit->colliders[i].joint < FIGURE_JOINTS);
        assert_below(outfit->colliders[i].shape.radius, 0.15);
        found[outfit->colliders[i].joint] = true;
    }
    assert_true(found[HEAD] && found[CHEST]);
    assert_int_equal(outfit->patterns->anchor, HEAD);
    bw_outfit_release(outfit);
}

TEST(a_curve_runs_along_each_chain_and_a_joints_value_goes_to_the_bone_that_it_turns) {
    bw_outfit *outfit = cook_garment(
        branching_hair(1),
        "'joints': [['b0', 'b1'], ['a2', 'a3']], 'tip': 0.3, 'parameters': {'damping': 1}, 'maps': "
        "{'gravity': {'curve': [[0, 0], [1, 8]]}, 'damping': {'joints': {'b0': 5, 'a3': 7}}}");
    const float gravity[] = {0, 2, 8, 0, 2, 8};
    const float damping[] = {5, 5, 1, 1, 1, 7};
    for (int i = 0; i < 6; i++) {
        assert_near(outfit->patterns->maps[BW_CLOTH_GRAVITY][i], gravity[i], 1e-4);
        assert_near(outfit->patterns->maps[BW_CLOTH_DAMPING][i], damping[i], 0);
    }
    bw_outfit_release(outfit);
}

TEST(with_nothing_automatic_a_chain_has_only_what_the_setup_says) {
    bw_outfit *outfit = cook_once(
        branching_hair(1),
        "{'automatic': false, 'garments': [{'roots': 'b0'}, {'roots': 'a2', 'anchor': 'hips', "
        "'gravity_direction': [0, 0, 2], 'colliders': ['cage']}], 'colliders': ["
        "{'name': 'skull', 'shape': 'sphere', 'radius': 1}, "
        "{'name': 'cage', 'shape': 'sphere', 'radius': 3, 'inside': true}]}");
    const bwi_pattern *plain = &outfit->patterns[0];
    const bwi_pattern *told = &outfit->patterns[1];
    for (uint32_t i = 0; i < BWI_CLOTH_PARAMETERS; i++) {
        assert_near(plain->parameters[i], bw_parameter_at(BW_PARAMETERS_CLOTH, i)->default_value,
                    0);
        assert_null(plain->maps[i]);
    }
    assert_true(plain->anchor == BW_NONE && !plain->touches && told->anchor == HIPS);
    assert_vec3_near(told->gravity_direction, vec3(0, 0, 1), 0);
    assert_true(!told->touches[0] && told->touches[1]);
    assert_true(!outfit->colliders[0].shape.inside && outfit->colliders[1].shape.inside);
    bw_outfit_release(outfit);
}

TEST(up_is_kept_in_the_anchors_own_space) {
    const char *const names[] = {"head", "hair", "end"};
    const uint32_t parents[] = {BW_NONE, 0, 1};
    bw_transform rest[3] = {bw_transform_identity(), bw_transform_identity(),
                            bw_transform_identity()};
    rest[0].rotation = bwi_quat_from_rotation_vector(vec3(0, 0, BWI_PI / 2));
    rest[2].translation = down;
    bw_skeleton skeleton = {sizeof skeleton, 3, names, parents, rest};
    bw_outfit *outfit = cook_garment(bw_model_create(&skeleton, NULL, NULL), "'roots': 'hair'");
    assert_vec3_near(outfit->patterns->anchor_up, vec3(1, 0, 0), 1e-5);
    bw_outfit_release(outfit);
}

// Chains of 3 joints on the hips, at these eighths of a turn. The last has `last_count`.
static bw_model *chained_skirt(const char *eighths, uint32_t last_count) {
    frame joints = frame_start();
    uint32_t waist = frame_chain(&joints, "waist", HIPS, down, down, 1);
    for (const char *eighth = eighths; *eighth; eighth++) {
        float angle = (float)(*eighth - '0') * BWI_PI / 4;
        frame_chain(&joints, (char[]){'s', *eighth, 0}, waist,
                    vec3(0.2f * bwi_sin(angle), 0, 0.2f * bwi_cos(angle)), down,
                    eighth[1] ? 3 : last_count);
    }
    return frame_finish(&joints, 1);
}

// All its triangles face one way, out or in, and together they cover this many 0.1 m panels.
static void assert_panels(bw_model *model, const char *links, float panels) {
    char keys[64];
    (void)snprintf(keys, sizeof keys, "'roots': 'waist0', 'links': '%s'", links);
    bw_outfit *outfit = cook_garment(model, keys);
    const bw_cloth_info *info = bw_outfit_cloth(outfit, 0);
    float outward = 0;
    for (size_t i = 0; i < info->triangle_count; i++) {
        const uint32_t *corners = info->triangles + 3 * i;
        outward += copysignf(triangle_area(info->rest_positions, corners),
                             vec3_dot(triangle_cross(info->rest_positions, corners),
                                      info->rest_positions[corners[0]]));
    }
    assert_near(fabsf(outward) / (0.1f * 0.4f * bwi_sin(BWI_PI / 8)), panels, 1e-3);
    assert_int_equal(info->triangle_count, 2 * panels);
    bw_outfit_release(outfit);
}

TEST(links_join_chains_in_order_in_a_loop_or_by_distance) {
    assert_panels(chained_skirt("01234567", 3), "none", 0);
    assert_panels(chained_skirt("01234567", 3), "order", 7 * 3);
    assert_panels(chained_skirt("01234567", 3), "loop", 8 * 3);
    assert_panels(chained_skirt("40627153", 3), "automatic", 8 * 3);
}

TEST(links_leave_an_open_front_open_and_stop_where_a_short_chain_does) {
    assert_panels(chained_skirt("4627153", 3), "automatic", 6 * 3);
    assert_panels(chained_skirt("012", 2), "order", 3 + 2);
    assert_panels(chained_skirt("0145", 3), "automatic", 2 * 3);
}

TEST(a_bone_of_no_length_stays_rigid_with_a_warning) {
    frame joints = frame_start();
    frame_chain(&joints, "a", HEAD, down, down, 4);
    joints.offsets[A2] = vec3(0, 0, 0);
    bw_outfit *outfit = cook_garment(frame_finish(&joints, 1), "'roots': 'a0'");
    assert_true(outfit->patterns->carried[2] && !outfit->patterns->carried[3]);
    assert_error(bw_outfit_warning(outfit, 0), BW_ERROR_DEGENERATE, "from \"a1\" to \"a2\"");
    bw_outfit_release(outfit);
}

TEST(a_bad_chain_is_refused_by_name) {
    const struct {
        const char *keys;
        bw_status status;
        const char *message;
    } faults[] = {
        {"'roots': 'haed'", BW_ERROR_UNKNOWN_NAME, "\"head\""},
        {"'roots': 'a0', 'exclude': 'nape'", BW_ERROR_UNKNOWN_NAME, "nape"},
        {"'roots': 'a0', 'exclude': 'a0'", BW_ERROR_CONFLICT, "\"a0\" is also excluded"},
        {"'roots': []", BW_ERROR_MISSING, "no joint"},
        {"'roots': 'a3'", BW_ERROR_DEGENERATE, "\"a3\" has one joint"},
        {"'joints': ['a1'], 'tip': false", BW_ERROR_DEGENERATE, "\"a1\" has one joint"},
        {"'joints': ['a0', 'a1', 'a0']", BW_ERROR_CYCLE, "joints[2]: the chain makes a cycle"},
        {"'joints': ['a2', 'b1']", BW_ERROR_CONFLICT, "\"b1\" is not below \"a2\""},
        {"'joints': [['a0', 'a1'], ['a1', 'a2']]", BW_ERROR_CONFLICT, "\"a1\" is listed twice"},
        {"'joints': [['a0', 'a2'], ['a1', 'b0']]", BW_ERROR_CONFLICT, "\"a1\" is in one chain"},
        {"'joints': ['a0', 'a1'], 'roots': 'b0'", BW_ERROR_CONFLICT, "\"roots\" cannot go"},
        {"'roots': 'a0'}, {'roots': 'b0'", BW_ERROR_CONFLICT, "\"b0\" is already in the garment"},
        {"'roots': 'a0', 'tip': 'long'", BW_ERROR_WRONG_TYPE, "tip"},
        {"'roots': 'a0', 'fixed': []", BW_ERROR_CONFLICT, "fixed: a bone_cloth has no such key"},
        {"'roots': 'a0', 'links': 'lop'", BW_ERROR_UNKNOWN_NAME, "\"loop\""},
        {"'roots': 'a0', 'preset': 'ponytale'", BW_ERROR_UNKNOWN_NAME, "\"ponytail\""},
        {"'roots': 'a0', 'kind': 'bone_spring', 'preset': 'silk'", BW_ERROR_CONFLICT, "silk"},
        {"'roots': 'a0', 'colliders': ['skull']", BW_ERROR_UNKNOWN_NAME, "skull"},
        {"'roots': 'a0', 'gravity_direction': [0, 0, 0]", BW_ERROR_DEGENERATE, "gravity"},
        {"'roots': 'b0', 'maps': {'damping': {'joints': {'a0': 1}}}", BW_ERROR_CONFLICT, "a0"},
    };
    bw_model *model = branching_hair(1);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        char json[256];
        (void)snprintf(json, sizeof json, "{'garments': [{%s}]}", faults[i].keys);
        assert_cook_refuses(model, json, faults[i].status, faults[i].message);
    }
    bw_model_destroy(model);
}

TEST(a_chain_added_with_no_choices_gets_a_preset_for_its_shape) {
    frame joints = frame_start();
    frame_chain(&joints, "fringe", HEAD, down, vec3(0, -0.04f, 0), 3);
    frame_chain(&joints, "lock", HEAD, down, down, 5);
    frame_chain(&joints, "tail", HIPS, down, vec3(0, 0, -0.1f), 5);
    const char *const cases[][2] = {
        {"fringe0", "short_hair"}, {"lock0", "long_hair"}, {"tail0", "tail"}};
    bw_model *model = frame_finish(&joints, 1);
    bw_setup *setup = bw_setup_create(NULL, NULL);
    for (size_t i = 0; i < 3; i++) {
        bw_value garment = bw_setup_add_chain(setup, cases[i][0]);
        assert_ok(bw_setup_complete(setup, model, NULL));
        assert_string_equal(bw_setup_text(setup, bw_setup_find(setup, garment, "preset")),
                            cases[i][1]);
    }
    bw_setup_destroy(setup);
    bw_model_destroy(model);
}

TEST(a_setups_own_parameter_or_map_overrides_its_preset) {
    bw_outfit *outfit =
        cook_garment(branching_hair(1),
                     "'roots': 'b0', 'preset': 'ponytail', 'parameters': {'angle_frequency': 9}, "
                     "'maps': {'angle_limit': {'values': [1, 2, 3]}}");
    const bwi_pattern *pattern = outfit->patterns;
    assert_near(pattern->parameters[BW_CLOTH_ANGLE_FREQUENCY], 9, 0);
    assert_null(pattern->maps[BW_CLOTH_ANGLE_FREQUENCY]);
    assert_below(pattern->parameters[BW_CLOTH_ANGLE_LIMIT], 2);
    assert_near(pattern->maps[BW_CLOTH_ANGLE_LIMIT][2], 3, 0);
    bw_outfit_release(outfit);
}

TEST(changing_only_the_preset_of_a_completed_setup_gets_a_warning) {
    bw_model *model = branching_hair(1);
    bw_setup *setup = setup_from("{'garments': [{'roots': 'b0', 'preset': 'tail'}]}");
    assert_ok(bw_setup_complete(setup, model, NULL));
    bw_value garments = bw_setup_find(setup, bw_setup_root(setup), "garments");
    bw_setup_set_text(setup, bw_setup_at(setup, garments, 0), "preset", "bangs");
    bw_outfit *outfit = bw_outfit_cook(model, setup, NULL, NULL);
    assert_error(bw_outfit_warning(outfit, 0), BW_ERROR_CONFLICT, "those of \"tail\"");
    bw_outfit_release(outfit);
    bw_setup_destroy(setup);
    bw_model_destroy(model);
}

TEST(cooking_chains_survives_the_failure_of_each_allocation) {
    bw_model *model = chained_skirt("012", 3);
    assert_cook_survives_no_memory(
        model, "{'garments': [{'roots': 'waist0', 'preset': 'skirt', 'colliders': 'leg', 'maps': "
               "{'gravity': {'joints': {'s00': 2}}}}], "
               "'colliders': [{'name': 'leg', 'shape': 'sphere', 'radius': 1}]}");
    bw_model_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_keys_say_which_joints_swing_and_what_turns_a_branch),
        cmocka_unit_test(a_bone_spring_moves_its_root_and_may_bring_what_is_below),
        cmocka_unit_test(a_tip_is_given_in_metres_and_kept_in_the_models_units),
        cmocka_unit_test(a_chosen_tip_spans_what_its_joint_moves_and_an_end_marker_needs_none),
        cmocka_unit_test(colliders_are_fitted_to_the_body_near_a_chain_and_not_to_the_chain),
        cmocka_unit_test(
            a_curve_runs_along_each_chain_and_a_joints_value_goes_to_the_bone_that_it_turns),
        cmocka_unit_test(with_nothing_automatic_a_chain_has_only_what_the_setup_says),
        cmocka_unit_test(up_is_kept_in_the_anchors_own_space),
        cmocka_unit_test(links_join_chains_in_order_in_a_loop_or_by_distance),
        cmocka_unit_test(links_leave_an_open_front_open_and_stop_where_a_short_chain_does),
        cmocka_unit_test(a_bone_of_no_length_stays_rigid_with_a_warning),
        cmocka_unit_test(a_bad_chain_is_refused_by_name),
        cmocka_unit_test(a_chain_added_with_no_choices_gets_a_preset_for_its_shape),
        cmocka_unit_test(a_setups_own_parameter_or_map_overrides_its_preset),
        cmocka_unit_test(changing_only_the_preset_of_a_completed_setup_gets_a_warning),
        cmocka_unit_test(cooking_chains_survives_the_failure_of_each_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
