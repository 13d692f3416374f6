// Chains, springs and mixed outfits are baked, read back as any glTF is, and played.
#include "formats/gltf_bake.h"
#include "support/figurine.h"
#include "support/oracles.h"
#include "support/program.h"
#include "support/testing.h"

#define TAIL "{\"roots\": \"Tail1\", \"tip\": 0.2}"
#define SPRING(joint)                                                                              \
    "{\"kind\": \"bone_spring\", \"roots\": \"" joint                                              \
    "\", \"parameters\": {\"shape_frequency\": 2}}"
#define JELLY(more)                                                                                \
    "{\"kind\": \"mesh_spring\", \"meshes\": \"Skirt:Apron\", \"region\": [{\"below\": 0.85}], "   \
    "\"parameters\": {\"shape_frequency\": 2}" more "}"
#define GARMENTS(list) "\"garments\": [" list "]"

static const figurine_options tailed = {.tail = true};

// The simulation must take `moved` well away from its animation, and the bake must follow it.
static void assert_plays_the_simulation(figurine_options options, const char *keys, uint32_t clip,
                                        uint32_t moved) {
    figurine dressed = figurine_dress(options, keys);
    assert_ok(bw_trial_set(dressed.trial, BW_TRIAL_FIND_LOOPS, 0, NULL));
    asset *baked = figurine_bake(&dressed, clip);
    float size = options.scale > 0 ? options.scale : 1;
    float duration = bw_model_clip_duration(dressed.model, clip);
    float frame_seconds = duration / roundf(30 * duration);
    float furthest = 0;
    assert_ok(bw_trial_start(dressed.trial, clip, NULL));
    for (int frame = 0; frame <= 30; frame++) {
        float time = (float)frame * frame_seconds;
        for (uint32_t mesh = 0; mesh <= FIGURINE_TASSEL; mesh++) {
            bw_vec3 simulated[FIGURINE_SHEET];
            bw_vec3 played[FIGURINE_SHEET];
            figurine_read(&dressed, mesh, simulated, NULL);
            figurine_play(baked->model, clip, time, mesh, played, NULL);
            assert_below(furthest_apart(simulated, played, FIGURINE_SHEET), 2e-4 * size);
        }
        furthest =
            max_float(furthest, figurine_moved_by_baking(&dressed, baked, clip, time, moved));
        assert_ok(bw_trial_step(dressed.trial, frame_seconds, NULL));
    }
    assert_above(furthest, 0.01 * size);
    asset_destroy(baked);
    figurine_destroy(&dressed);
}

TEST(a_chain_bakes_over_the_clips_own_keys_for_it) {
    assert_plays_the_simulation(tailed, GARMENTS(TAIL), FIGURINE_BOW, FIGURINE_TASSEL);
    assert_plays_the_simulation((figurine_options){.tail = true, .scale = 100, .mirrored = true},
                                "\"unit\": 0.01, " GARMENTS(TAIL), FIGURINE_SWAY, FIGURINE_TASSEL);
}

TEST(a_bone_spring_bakes_as_a_joint_that_slides) {
    assert_plays_the_simulation(tailed, GARMENTS(SPRING("Chest")), FIGURINE_SWAY, FIGURINE_CAPE);
}

TEST(a_mesh_spring_bakes_as_joints) {
    assert_plays_the_simulation(tailed, GARMENTS(JELLY("")), FIGURINE_SWAY, FIGURINE_APRON);
}

TEST(a_mesh_that_blends_two_cloths_bakes) {
    assert_plays_the_simulation(
        tailed, GARMENTS("{" FIGURINE_GARMENT("Skirt:Apron") "}, " JELLY(", \"name\": \"jelly\"")),
        FIGURINE_SWAY, FIGURINE_APRON);
}

TEST(an_outfit_may_mix_every_kind) {
    assert_plays_the_simulation(
        tailed,
        GARMENTS(TAIL ", {" FIGURINE_GARMENT("Skirt:Belt") "}, " SPRING("Chest") ", " JELLY("")),
        FIGURINE_SWAY, FIGURINE_BELT);
}

TEST(cloth_may_hang_from_a_chain) {
    assert_plays_the_simulation(tailed, GARMENTS(TAIL ", {" FIGURINE_GARMENT("Tail3") "}"),
                                FIGURINE_SWAY, FIGURINE_TASSEL);
}

TEST(a_chain_adds_only_rotations_and_only_to_the_clips_that_are_baked) {
    figurine dressed = figurine_dress(tailed, GARMENTS(TAIL));
    asset *baked = figurine_bake(&dressed, FIGURINE_SWAY);
    assert_int_equal(gltf_count(baked->document, "nodes"),
                     gltf_count(dressed.asset->document, "nodes"));
    assert_true(json_equal(json_object_get(baked->document->json, "meshes"),
                           json_object_get(dressed.asset->document->json, "meshes")));
    for (uint32_t clip = 0; clip < FIGURINE_CLIPS; clip++) {
        assert_int_equal(bw_model_channel_count(baked->model, clip),
                         bw_model_channel_count(dressed.model, clip) +
                             (clip == FIGURINE_SWAY ? 3 : 0));
    }
    assert_below(figurine_moved_by_baking(&dressed, baked, BW_NONE, 0, FIGURINE_TASSEL), 1e-6);
    asset_destroy(baked);
    figurine_destroy(&dressed);
    assert_valid_gltf(program_path("baked.glb"));
}

TEST(a_chain_and_a_spring_close_their_loop_and_keep_its_travel) {
    figurine dressed = figurine_dress(tailed, GARMENTS(TAIL ", " SPRING("Chest")));
    assert_ok(bw_trial_set(dressed.trial, BW_TRIAL_SETTLE_TIME, 0, NULL));
    asset *baked = figurine_bake(&dressed, FIGURINE_STRIDE);
    static const uint32_t meshes[] = {FIGURINE_CAPE, FIGURINE_TASSEL};
    for (int i = 0; i < 2; i++) {
        bw_vec3 first[FIGURINE_SHEET];
        bw_vec3 last[FIGURINE_SHEET];
        figurine_play(baked->model, FIGURINE_STRIDE, 0, meshes[i], first, NULL);
        figurine_play(baked->model, FIGURINE_STRIDE, FIGURINE_PERIOD, meshes[i], last, NULL);
        assert_vec3_near(vec3_sub(last[0], first[0]), vec3(0, 0, FIGURINE_SPEED * FIGURINE_PERIOD),
                         1e-4);
        assert_above(figurine_moved_by_baking(&dressed, baked, FIGURINE_STRIDE, 0.3f, meshes[i]),
                     0.005);
    }
    asset_destroy(baked);
    figurine_destroy(&dressed);
}

TEST(a_chain_is_not_baked_twice_in_one_clip) {
    figurine first = figurine_dress(tailed, GARMENTS(TAIL));
    asset_destroy(figurine_bake(&first, FIGURINE_SWAY));
    figurine again = figurine_dress_file(program_path("baked.glb"), GARMENTS(TAIL));
    gltf_bake baking;
    bw_error error;
    assert_ok(gltf_bake_start(&baking, again.asset, again.trial, &error));
    assert_ok(gltf_bake_clip(&baking, FIGURINE_BOW, true, &error));
    gltf_bake_clip(&baking, FIGURINE_SWAY, true, &error);
    assert_error(&error, BW_ERROR_CONFLICT, "\"Tail1\" is baked already");
    gltf_bake_end(&baking);
    figurine_destroy(&first);
    figurine_destroy(&again);
}

// The tail is nodes 8 to 10, under node 1, and nodes 2 and 3 are another branch.
static void assert_springs_become(const char *before, const char *after, uint32_t removed) {
    figurine dressed = figurine_dress(tailed, GARMENTS(TAIL));
    gltf_document *source = dressed.asset->document;
    gltf_set(source, source->json, "extensions", json_loads(before, 0, NULL));
    gltf_bake baking;
    assert_ok(gltf_bake_start(&baking, dressed.asset, dressed.trial, NULL));
    json_t *expected = json_loads(after, 0, NULL);
    assert_true(json_equal(json_object_get(baking.document->json, "extensions"), expected));
    assert_int_equal(baking.removed_springs, removed);
    json_decref(expected);
    gltf_bake_end(&baking);
    figurine_destroy(&dressed);
}

#define OLD_VRM(groups) "{\"VRM\": {\"secondaryAnimation\": {\"boneGroups\": [" groups "]}}}"
#define NEW_VRM(keys) "{\"VRMC_springBone\": {\"specVersion\": \"1.0\"" keys "}}"
#define CHAIN(a, b) "{\"joints\": [{\"node\": " #a "}, {\"node\": " #b "}]}"

TEST(only_the_vrm_springs_that_were_baked_are_removed) {
    assert_springs_become(OLD_VRM("{\"bones\": [8, 2]}, {\"bones\": [1]}"),
                          OLD_VRM("{\"bones\": [2]}"), 2);
    assert_springs_become(NEW_VRM(", \"springs\": [" CHAIN(8, 9) ", " CHAIN(2, 3) "]"),
                          NEW_VRM(", \"springs\": [" CHAIN(2, 3) "]"), 1);
    assert_springs_become(NEW_VRM(", \"springs\": [" CHAIN(8, 10) "]"), NEW_VRM(""), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_chain_bakes_over_the_clips_own_keys_for_it),
        cmocka_unit_test(a_bone_spring_bakes_as_a_joint_that_slides),
        cmocka_unit_test(a_mesh_spring_bakes_as_joints),
        cmocka_unit_test(a_mesh_that_blends_two_cloths_bakes),
        cmocka_unit_test(an_outfit_may_mix_every_kind),
        cmocka_unit_test(cloth_may_hang_from_a_chain),
        cmocka_unit_test(a_chain_adds_only_rotations_and_only_to_the_clips_that_are_baked),
        cmocka_unit_test(a_chain_and_a_spring_close_their_loop_and_keep_its_travel),
        cmocka_unit_test(a_chain_is_not_baked_twice_in_one_clip),
        cmocka_unit_test(only_the_vrm_springs_that_were_baked_are_removed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
