// Bakes are written, read back as any glTF is, and played.
#include "formats/gltf_bake.h"
#include "support/figurine.h"
#include "support/oracles.h"
#include "support/program.h"
#include "support/testing.h"

#include <stdio.h>

#define CAPE "{" FIGURINE_GARMENT("Cape") "}"
#define APRON "{" FIGURINE_GARMENT("Skirt:Apron") "}"
#define BELT "{" FIGURINE_GARMENT("Skirt:Belt") "}"
#define BOTH "\"garments\": [" CAPE ", " APRON "]"

enum { MOVING = FIGURINE_SHEET - FIGURINE_COLUMNS, MESHES = FIGURINE_BROOCH + 1 };

static const figurine_options plain = {0};

static void assert_plays_the_simulation(figurine_options options, const char *keys) {
    figurine dressed = figurine_dress(options, keys);
    asset *baked = figurine_bake(&dressed, FIGURINE_BOW);
    float size = options.scale > 0 ? options.scale : 1;
    assert_above(figurine_moved_by_baking(&dressed, baked, FIGURINE_BOW, 1, FIGURINE_CAPE),
                 0.1 * size);
    assert_ok(bw_trial_start(dressed.trial, FIGURINE_BOW, NULL));
    for (int frame = 0; frame <= 30; frame++) {
        for (uint32_t mesh = 0; mesh < MESHES; mesh++) {
            bw_vec3 simulated[2][FIGURINE_SHEET] = {0};
            bw_vec3 played[2][FIGURINE_SHEET] = {0};
            figurine_read(&dressed, mesh, simulated[0], simulated[1]);
            figurine_play(baked->model, FIGURINE_BOW, (float)frame / 30, mesh, played[0],
                          played[1]);
            assert_below(furthest_apart(simulated[0], played[0], FIGURINE_SHEET), 1e-4 * size);
            assert_below(furthest_apart(simulated[1], played[1], FIGURINE_SHEET), 0.02);
        }
        assert_ok(bw_trial_step(dressed.trial, 1.0f / 30, NULL));
    }
    asset_destroy(baked);
    figurine_destroy(&dressed);
}

TEST(a_bake_plays_the_simulation_on_rigid_and_skinned_garments) {
    assert_plays_the_simulation(plain, BOTH);
}

TEST(a_bake_plays_the_simulation_on_a_scaled_or_mirrored_armature) {
    assert_plays_the_simulation((figurine_options){.scale = 100}, "\"unit\": 0.01, " BOTH);
    assert_plays_the_simulation((figurine_options){.scale = 2, .mirrored = true}, BOTH);
}

TEST(a_bake_plays_the_simulation_on_quantised_vertices) {
    assert_plays_the_simulation((figurine_options){.quantised = true}, BOTH);
}

TEST(two_garments_can_share_a_node_and_two_nodes_a_garment) {
    assert_plays_the_simulation(plain, "\"garments\": [" CAPE ", " APRON ", " BELT "]");
    assert_plays_the_simulation(plain, "\"garments\": [{\"meshes\": [\"Cape\", \"Skirt:Apron\"], "
                                       "\"fixed\": [{\"vertices\": [0, 4, 35, 39]}]}]");
}

TEST(a_mesh_that_follows_a_proxy_bakes_too) {
    assert_plays_the_simulation(
        plain, "\"garments\": [" CAPE
               ", {\"meshes\": \"Skirt:Belt\", \"proxy\": {" FIGURINE_GARMENT("Skirt:Apron") "}}]");
}

TEST(the_rest_pose_and_clips_that_are_not_baked_stay_as_they_were) {
    figurine dressed = figurine_dress(plain, BOTH);
    asset *baked = figurine_bake(&dressed, FIGURINE_SWAY);
    for (uint32_t mesh = 0; mesh < MESHES; mesh++) {
        assert_below(figurine_moved_by_baking(&dressed, baked, BW_NONE, 0, mesh), 1e-5);
        assert_below(figurine_moved_by_baking(&dressed, baked, FIGURINE_POSE, 0, mesh), 1e-5);
        assert_below(figurine_moved_by_baking(&dressed, baked, FIGURINE_BOW, 0.55f, mesh), 1e-3);
        assert_below(figurine_moved_by_baking(&dressed, baked, FIGURINE_STRIDE, 0.3f, mesh), 1e-3);
    }
    assert_int_equal(bw_model_channel_count(baked->model, FIGURINE_STILL), 1);
    asset_destroy(baked);
    figurine_destroy(&dressed);
}

TEST(other_meshes_and_fixed_vertices_follow_the_body_between_keys_too) {
    figurine dressed = figurine_dress(plain, BOTH);
    asset *baked = figurine_bake(&dressed, BW_NONE);
    for (uint32_t clip = 0; clip < FIGURINE_CLIPS; clip++) {
        assert_near(bw_model_clip_duration(baked->model, clip),
                    bw_model_clip_duration(dressed.model, clip), 0);
        for (uint32_t mesh = 0; mesh < MESHES; mesh++) {
            bw_vec3 before[FIGURINE_SHEET];
            bw_vec3 after[FIGURINE_SHEET];
            figurine_play(dressed.model, clip, 0.417f, mesh, before, NULL);
            figurine_play(baked->model, clip, 0.417f, mesh, after, NULL);
            bool is_cloth = mesh == FIGURINE_CAPE || mesh == FIGURINE_APRON;
            assert_below(
                furthest_apart(before, after, is_cloth ? FIGURINE_COLUMNS : FIGURINE_SHEET), 1e-6);
        }
    }
    asset_destroy(baked);
    figurine_destroy(&dressed);
}

static const json_t *primitive_of(const asset *source, uint32_t node, uint32_t primitive) {
    uint32_t mesh = gltf_index(gltf_item(source->document, "nodes", node), "mesh");
    return json_array_get(
        json_object_get(gltf_item(source->document, "meshes", mesh), "primitives"), primitive);
}

static void assert_same(const json_t *before, const json_t *after, const char *key) {
    const json_t *old = json_object_get(before, key);
    assert_true(old ? json_equal(old, json_object_get(after, key)) : !json_object_get(after, key));
}

TEST(everything_else_in_the_file_survives) {
    figurine dressed = figurine_dress(plain, BOTH);
    asset *baked = figurine_bake(&dressed, BW_NONE);
    const asset *source = dressed.asset;
    assert_same(source->document->json, baked->document->json, "materials");
    assert_same(source->document->json, baked->document->json, "extensionsUsed");
    assert_same(source->document->json, baked->document->json, "scenes");
    uint32_t node_count = gltf_count(source->document, "nodes");
    assert_int_equal(gltf_count(baked->document, "nodes"), node_count + 1 + 2 * MOVING);
    for (uint32_t node = 0; node < node_count; node++) {
        const json_t *before = gltf_item(source->document, "nodes", node);
        assert_same(before, gltf_item(baked->document, "nodes", node), "name");
        assert_same(before, gltf_item(baked->document, "nodes", node), "extensions");
        assert_int_equal(bw_model_skeleton(baked->model)->parents[node],
                         bw_model_skeleton(source->model)->parents[node]);
    }
    for (uint32_t mesh = 0; mesh < MESHES; mesh++) {
        const asset_mesh *place = &source->meshes[mesh];
        const json_t *before = primitive_of(source, place->node, place->primitive);
        const json_t *after = primitive_of(baked, place->node, place->primitive);
        assert_same(before, after, "indices");
        assert_same(before, after, "targets");
        assert_same(json_object_get(before, "attributes"), json_object_get(after, "attributes"),
                    "POSITION");
        assert_int_equal(json_equal(before, after),
                         mesh != FIGURINE_CAPE && mesh != FIGURINE_APRON);
    }
    // glTF has every primitive of a skinned node skinned, lines too.
    const json_t *line = primitive_of(baked, source->meshes[FIGURINE_CAPE].node, 0);
    assert_non_null(json_object_get(json_object_get(line, "attributes"), "JOINTS_0"));
    assert_int_equal(bw_model_mesh(baked->model, FIGURINE_BODY)->skin_joint_count, 3);
    asset_destroy(baked);
    figurine_destroy(&dressed);
}

// The largest change of velocity at one key of a loop, in a frame's movement.
static float kink_at(const bw_tracks *tracks, uint32_t key) {
    uint32_t frames = tracks->key_count - 1;
    float largest = 0;
    for (size_t joint = 0; joint < MOVING; joint++) {
        const bw_vec3 *keys = &tracks->translations[joint * tracks->key_count];
        bw_vec3 arriving = vec3_sub(keys[key ? key : frames], keys[(key ? key : frames) - 1]);
        largest = max_float(largest, vec3_distance(arriving, vec3_sub(keys[key + 1], keys[key])));
    }
    return largest;
}

TEST(a_loop_closes_in_position_and_in_velocity) {
    // With no run-in and little damping, one round is far from the next.
    figurine dressed = figurine_dress(plain, "\"garments\": [{" FIGURINE_GARMENT(
                                                 "Cape") ", \"parameters\": {\"damping\": 0.2}}]");
    assert_ok(bw_trial_set(dressed.trial, BW_TRIAL_SETTLE_TIME, 0, NULL));
    const bw_tracks *tracks = bw_trial_bake(dressed.trial, FIGURINE_SWAY, true, NULL);
    uint32_t last = tracks->key_count - 1;
    assert_near(tracks->times[last], bw_model_clip_duration(dressed.model, FIGURINE_SWAY), 0);
    for (size_t joint = 0; joint < MOVING; joint++) {
        size_t first = joint * tracks->key_count;
        assert_vec3_near(tracks->translations[first], tracks->translations[first + last], 0);
        assert_above(fabsf(quat_dot(tracks->rotations[first], tracks->rotations[first + last])),
                     0.999999);
    }
    float elsewhere = 0;
    for (uint32_t key = 2; key < last - 1; key++) {
        elsewhere = max_float(elsewhere, kink_at(tracks, key));
    }
    assert_below(kink_at(tracks, 0), elsewhere);
    figurine_destroy(&dressed);
}

TEST(fps_sets_the_number_of_keys) {
    figurine dressed = figurine_dress(plain, BOTH);
    static const uint32_t rates[] = {1, 24, 30, 60, 240};
    for (size_t i = 0; i < sizeof rates / sizeof *rates; i++) {
        assert_ok(bw_trial_set(dressed.trial, BW_TRIAL_FPS, (float)rates[i], NULL));
        assert_int_equal(bw_trial_bake(dressed.trial, FIGURINE_BOW, true, NULL)->key_count,
                         rates[i] + 1);
        assert_int_equal(bw_trial_bake(dressed.trial, FIGURINE_POSE, true, NULL)->key_count, 1);
    }
    figurine_destroy(&dressed);
}

TEST(bakes_are_valid_gltf_and_play_alike_in_three_js) {
    enum { CASES = 3 };
    static const figurine_options cases[CASES] = {
        {.scale = 1}, {.scale = 2, .mirrored = true}, {.quantised = true}};
    static const char *const names[CASES] = {"plain.glb", "mirrored.glb", "quantised.glb"};
    char kept[CASES][1024];
    for (int i = 0; i < CASES; i++) {
        figurine dressed = figurine_dress(cases[i], BOTH);
        asset_destroy(figurine_bake(&dressed, FIGURINE_SWAY));
        figurine_destroy(&dressed);
        snprintf(kept[i], sizeof kept[i], "%s", program_path(names[i]));
        assert_int_equal(rename(program_path("baked.glb"), kept[i]), 0);
    }
    const char *paths[CASES] = {kept[0], kept[1], kept[2]};
    assert_all_valid_gltf(paths, CASES);
    json_t *played = play_in_three(paths, CASES);
    for (int i = 0; i < CASES; i++) {
        asset *baked = asset_read(paths[i], NULL, NULL);
        assert_matches_three(baked, json_array_get(played, (size_t)i), names[i]);
        asset_destroy(baked);
    }
    json_decref(played);
}

TEST(a_baked_file_takes_another_garment_but_not_the_same_one) {
    figurine first = figurine_dress(plain, "\"garments\": [" APRON "]");
    asset *once = figurine_bake(&first, BW_NONE);
    figurine same = figurine_dress_file(program_path("baked.glb"), "\"garments\": [" APRON "]");
    gltf_bake baking;
    bw_error error;
    gltf_bake_start(&baking, same.asset, same.trial, &error);
    gltf_bake_end(&baking);
    assert_error(&error, BW_ERROR_CONFLICT, "baked already");

    figurine other = figurine_dress_file(program_path("baked.glb"), "\"garments\": [" BELT "]");
    asset *twice = figurine_bake(&other, BW_NONE);
    assert_below(figurine_moved_by_baking(&other, twice, FIGURINE_SWAY, 0.3f, FIGURINE_APRON),
                 1e-6);
    assert_above(figurine_moved_by_baking(&other, twice, FIGURINE_SWAY, 0.3f, FIGURINE_BELT), 0.01);
    asset_destroy(once);
    asset_destroy(twice);
    figurine_destroy(&first);
    figurine_destroy(&same);
    figurine_destroy(&other);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bake_plays_the_simulation_on_rigid_and_skinned_garments),
        cmocka_unit_test(a_bake_plays_the_simulation_on_a_scaled_or_mirrored_armature),
        cmocka_unit_test(a_bake_plays_the_simulation_on_quantised_vertices),
        cmocka_unit_test(two_garments_can_share_a_node_and_two_nodes_a_garment),
        cmocka_unit_test(a_mesh_that_follows_a_proxy_bakes_too),
        cmocka_unit_test(the_rest_pose_and_clips_that_are_not_baked_stay_as_they_were),
        cmocka_unit_test(other_meshes_and_fixed_vertices_follow_the_body_between_keys_too),
        cmocka_unit_test(everything_else_in_the_file_survives),
        cmocka_unit_test(a_loop_closes_in_position_and_in_velocity),
        cmocka_unit_test(fps_sets_the_number_of_keys),
        cmocka_unit_test(bakes_are_valid_gltf_and_play_alike_in_three_js),
        cmocka_unit_test(a_baked_file_takes_another_garment_but_not_the_same_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
