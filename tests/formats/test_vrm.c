// VRM's springs and humanoid tables. Motion is compared with three-vrm's, run in Node.
#include "formats/vrm.h"
#include "support/oracles.h"
#include "support/program.h"
#include "support/sample_files.h"
#include "support/testing.h"

#include <stdio.h>
#include <string.h>

enum { MOST_JOINTS = 128, HANGING_FRAMES = 120 };

#define SOMERSAULT "Roll_RM"

// A chain that droops at 45 degrees with a branch, and a second that hangs. The ball is scaled.
#define NODES                                                                                      \
    "'scenes': [{'nodes': [0]}], 'nodes': [{'name': 'body', 'children': [1, 6, 9]},"               \
    "{'name': 'a1', 'translation': [0, 1.5, 0.1], 'children': [2]},"                               \
    "{'name': 'a2', 'translation': [0, -0.1, 0.1], 'children': [4, 3]},"                           \
    "{'name': 'twig', 'translation': [0.1, -0.1, 0], 'children': [5]},"                            \
    "{'name': 'a3', 'translation': [0, -0.15, 0.15]},"                                             \
    "{'name': 'twig_end', 'translation': [0.1, -0.1, 0]},"                                         \
    "{'name': 'b1', 'translation': [0.3, 1.5, 0], 'children': [7]},"                               \
    "{'name': 'b2', 'translation': [0, -0.2, 0], 'children': [8]},"                                \
    "{'name': 'b3', 'translation': [0, -0.2, 0]},"                                                 \
    "{'name': 'ball', 'translation': [0, 1, 0], 'scale': [0.5, 0.5, 0.5]}]"

static const char *write_vrm(const char *name, const char *extension, const char *content) {
    char json[4096];
    (void)snprintf(json, sizeof json,
                   "{'asset': {'version': '2.0'}, " NODES
                   ", 'extensionsUsed': ['%s'], 'extensions': {'%s': %s}}",
                   extension, extension, content);
    return write_json(name, json);
}

static const char *write_old_vrm(void) {
    return write_vrm(
        "old.gltf", "VRM",
        "{'secondaryAnimation': {'colliderGroups': [{'node': 9, 'colliders': [{'radius': 0.15,"
        "'offset': {'x': 0, 'y': 0.1, 'z': -0.5}}]}], 'boneGroups': ["
        "{'bones': [1, -1], 'center': -1, 'stiffiness': 0.7, 'dragForce': 0.3, 'hitRadius': 0.02,"
        "'gravityPower': 0.5, 'gravityDir': {'x': 0, 'y': -1, 'z': 0}, 'colliderGroups': [0]},"
        "{'bones': [6], 'stiffiness': 2, 'dragForce': 0.6, 'hitRadius': 0.04, 'gravityPower': 0,"
        "'colliderGroups': [0]}, {'bones': []}]}}");
}

static const char *write_new_vrm(const char *name, const char *second_spring) {
    char json[2048];
    (void)snprintf(
        json, sizeof json,
        "{'specVersion': '1.0', 'colliders': [{'node': 9, 'shape': {'capsule': {'radius': 0.1,"
        "'offset': [-0.3, 0.2, 0.3], 'tail': [0.3, 0.2, 0.3]}}}, {'node': 9, 'shape': {'sphere': "
        "{}},"
        "'extensions': {'VRMC_springBone_extended_collider': {'specVersion': '1.0', 'shape':"
        "{'plane': {'offset': [0.45, 0, 0], 'normal': [1, 0, 0]}}}}}, {'node': 9, 'shape':"
        "{'sphere': {}}, 'extensions': {'VRMC_springBone_extended_collider': {'specVersion': '1.0',"
        "'shape': {'capsule': {'radius': 0.4, 'tail': [0, 1, 0], 'inside': true}}}}}],"
        "'colliderGroups': [{'colliders': [0]}, {'colliders': [1, 2]}], 'springs': ["
        "{'colliderGroups': [0], 'joints': [{'node': 1, 'stiffness': 2, 'dragForce': 0.2,"
        "'gravityPower': 0.3, 'hitRadius': 0.01}, {'node': 2, 'stiffness': 0.3, 'dragForce': 0.7,"
        "'gravityPower': 1, 'hitRadius': 0.04}, {'node': 4}]}, %s]}",
        second_spring);
    return write_vrm(name, "VRMC_springBone", json);
}

#define SECOND_JOINTS                                                                              \
    "'joints': [{'node': 6, 'stiffness': 0.5, 'dragForce': 0.3, 'hitRadius': 0.02},"               \
    "{'node': 7, 'stiffness': 0.5, 'dragForce': 0.3, 'hitRadius': 0.02}, {'node': 8}]"

static bw_outfit *cook_springs(const asset *source) {
    bwi_arena arena;
    bwi_arena_init(&arena, NULL, NULL);
    vrm_springs springs;
    bw_error error = {0};
    assert_ok(vrm_read_springs(source, &arena, &springs, NULL));
    bw_setup *setup = vrm_springs_setup(&springs, source->model, &error);
    bw_outfit *outfit = setup ? bw_outfit_cook(source->model, setup, NULL, &error) : NULL;
    assert_string_equal(error.message, "");
    bw_setup_destroy(setup);
    bwi_arena_free(&arena);
    return outfit;
}

static float number_at(const json_t *list, size_t index) {
    return (float)json_number_value(json_array_get(list, index));
}

static bw_vec3 vector_at(const json_t *list, size_t index) {
    return vec3(number_at(list, index), number_at(list, index + 1), number_at(list, index + 2));
}

// The furthest that a tip is from three-vrm's, as a share of its chain's length.
static float gap_in_frame(const bw_model *model, const bw_transform *pose, const json_t *tips,
                          const json_t *frame) {
    bw_matrix joints[MOST_JOINTS];
    assert_ok(bw_model_pose_joints(model, pose, joints, bw_model_skeleton(model)->joint_count));
    bw_quat turn = bwi_quat_from_rotation_vector(vec3(0, number_at(frame, 3), 0));
    float worst = 0;
    for (size_t i = 0; i < json_array_size(tips); i++) {
        const json_t *tip = json_array_get(tips, i);
        bwi_affine joint = bwi_affine_from_matrix(&joints[gltf_index(tip, "node")]);
        bw_vec3 ours = affine_point(&joint, vector_at(json_object_get(tip, "offset"), 0));
        ours = vec3_add(quat_rotate(turn, ours), vector_at(frame, 0));
        float gap = vec3_distance(ours, vector_at(frame, 4 + 3 * i));
        assert_true(isfinite(gap));
        worst = max_float(worst, gap / (float)json_number_value(json_object_get(tip, "length")));
    }
    return worst;
}

typedef struct gaps {
    float simulated;
    float rigid; // With no simulation, which shows that the motion is worth comparing.
} gaps;

// At 30 frames a second, the run must be one that is not carried.
static gaps gaps_in_run(const bw_model *model, bw_outfit *outfit, const json_t *tips,
                        const json_t *run, uint32_t rate) {
    const bw_skeleton *skeleton = bw_model_skeleton(model);
    assert_below(skeleton->joint_count, MOST_JOINTS);
    bw_world_def def = bw_world_def_default();
    bw_world *world = bw_world_create(&def, NULL);
    bw_character avatar = bw_character_create(world, skeleton, NULL);
    assert_ok(bw_character_set(world, avatar, BW_CHARACTER_SETTLE_TIME, 0));
    assert_ok(bw_character_wear(world, avatar, outfit, NULL));
    const json_t *frames = json_object_get(run, "frames");
    gaps worst = {0};
    for (size_t i = 0; i * 60 / rate < json_array_size(frames); i++) {
        const json_t *frame = json_array_get(frames, i * 60 / rate);
        bw_placement root = bw_placement_identity();
        root.position =
            (bw_position){number_at(frame, 0), number_at(frame, 1), number_at(frame, 2)};
        root.rotation = bwi_quat_from_rotation_vector(vec3(0, number_at(frame, 3), 0));
        bw_transform pose[MOST_JOINTS];
        assert_ok(bw_model_sample_pose(model, gltf_index(run, "clip"), (float)i / (float)rate, pose,
                                       skeleton->joint_count));
        worst.rigid = max_float(worst.rigid, gap_in_frame(model, pose, tips, frame));
        assert_ok(bw_character_set_pose(world, avatar, &root, pose, skeleton->joint_count));
        assert_ok(i == 0 ? bw_character_reset(world, avatar) : BW_OK);
        for (int step = 0; step < (i == 0 ? HANGING_FRAMES : 1); step++) {
            assert_ok(bw_world_step(world, 1 / (float)(i == 0 ? 60 : rate)));
        }
        assert_ok(bw_character_read_pose(world, avatar, pose, skeleton->joint_count));
        worst.simulated = max_float(worst.simulated, gap_in_frame(model, pose, tips, frame));
    }
    bw_world_destroy(world);
    return worst;
}

// Only a root that turns makes billow's rule differ from VRM's, so a clip must match far better.
// In the somersault three-vrm's own lengths are so far out that ChurroChurro misses the 10%, as
// docs/formats.md says. There only the held run is a reference.
static void compare_file(const char *name, const json_t *expected) {
    const asset *source = must_read(program_path(name));
    bw_outfit *outfit = cook_springs(source);
    const json_t *tips = json_object_get(expected, "tips");
    const json_t *runs = json_object_get(expected, "runs");
    float rigid = 0;
    for (uint32_t i = 0; i < json_array_size(runs); i++) {
        gaps plain = gaps_in_run(source->model, outfit, tips, json_array_get(runs, i), 60);
        const json_t *held_run = json_array_get(json_object_get(expected, "held"), i);
        gaps held = gaps_in_run(source->model, outfit, tips, held_run, 60);
        const char *clip = bw_model_clip_name(source->model, i);
        print_message("%s, %s: %.2f%% of a chain's length, and %.2f%% with lengths held\n", name,
                      clip ? clip : "carried", 100 * plain.simulated, 100 * held.simulated);
        assert_below(held.simulated, clip ? 0.01 : 0.1);
        if (!clip || strcmp(clip, SOMERSAULT) != 0) {
            assert_below(plain.simulated, 0.1);
        }
        if (clip) {
            assert_below(gaps_in_run(source->model, outfit, tips, held_run, 30).simulated, 0.05);
        }
        rigid = max_float(rigid, plain.rigid);
    }
    assert_above(rigid, 0.2);
    bw_outfit_release(outfit);
}

// There are at most three files, in the program's folder.
static void assert_swing_as_in_three_vrm(const char *const *names, size_t count) {
    char paths[3][512];
    for (size_t i = 0; i < count; i++) {
        (void)snprintf(paths[i], sizeof paths[i], "%s", program_path(names[i]));
    }
    json_t *files = swing_in_three_vrm((const char *[]){paths[0], paths[1], paths[2]}, count);
    for (size_t i = 0; i < count; i++) {
        compare_file(names[i], json_array_get(files, i));
    }
    json_decref(files);
}

static asset *open_asset(const char *path) {
    asset *source = asset_read(path, NULL, NULL);
    assert_non_null(source);
    return source;
}

static void save_and_close(asset *source, const char *name) {
    assert_ok(asset_export_new_clips(source, NULL));
    assert_ok(gltf_document_write(source->document, program_path(name), NULL));
    asset_destroy(source);
}

static void save_with_test_motion(const char *path, const char *name) {
    asset *source = open_asset(path);
    assert_ok(bw_model_add_test_clip(source->owned_model, NULL, "test", NULL));
    save_and_close(source, name);
}

TEST(made_up_springs_swing_as_in_three_vrm) {
    const char *const names[] = {"old.glb", "fenced.glb", "centred.glb"};
    save_with_test_motion(write_old_vrm(), names[0]);
    save_with_test_motion(write_new_vrm("a.gltf", "{'colliderGroups': [1], " SECOND_JOINTS "}"),
                          names[1]);
    save_with_test_motion(write_new_vrm("a.gltf", "{'center': 0, " SECOND_JOINTS "}"), names[2]);
    assert_swing_as_in_three_vrm(names, 3);
}

TEST(the_collider_samples_swing_as_in_three_vrm) {
    const char *const names[] = {"sphere-collider.gltf", "plane-collider.gltf",
                                 "inside-collider.gltf"};
    for (size_t i = 0; i < 3; i++) {
        char path[64];
        (void)snprintf(path, sizeof path, "vrm/three-vrm/%s", names[i]);
        save_and_close(open_asset(asset_path(path)), names[i]);
    }
    assert_swing_as_in_three_vrm(names, 3);
}

static void add_motion(asset *avatar, const asset *motion, const char *name) {
    bw_humanoid ours;
    bw_humanoid theirs;
    assert_ok(asset_find_humanoid(avatar, &ours, NULL));
    assert_ok(asset_find_humanoid(motion, &theirs, NULL));
    assert_ok(bw_model_retarget_clip(avatar->owned_model, &ours, name, motion->model, &theirs,
                                     bw_model_find_clip(motion->model, name, NULL), NULL));
}

TEST(real_avatars_swing_as_in_three_vrm_with_each_kind_of_motion) {
    static const char *const motions[][6] = {{"motions/test.vrma", "animation_0"},
                                             {"motions/cmu_131_03.bvh", "cmu_131_03"},
                                             {"motions/AnimationLibrary_Godot_Standard.gltf",
                                              "Sprint_Loop", SOMERSAULT, "Jump_Land",
                                              "Dance_Loop"}};
    const char *const names[] = {"farm.glb", "churro.glb"};
    asset *avatars[] = {open_asset(asset_path("vrm/Farmgurl.vrm")),
                        open_asset(asset_path("vrm/ChurroChurro.vrm"))};
    for (size_t i = 0; i < 3; i++) {
        const asset *motion = must_read(asset_path(motions[i][0]));
        for (const char *const *clip = &motions[i][1]; *clip; clip++) {
            add_motion(avatars[0], motion, *clip);
            add_motion(avatars[1], motion, *clip);
        }
    }
    save_and_close(avatars[0], names[0]);
    save_and_close(avatars[1], names[1]);
    assert_swing_as_in_three_vrm(names, 2);
}

static uint32_t count_cloths(const char *path) {
    bw_outfit *outfit = cook_springs(must_read(path));
    uint32_t count = bw_outfit_cloth_count(outfit);
    bw_outfit_release(outfit);
    return count;
}

TEST(springs_are_one_cloth_unless_their_colliders_centre_or_gravity_differ) {
    assert_int_equal(count_cloths(write_old_vrm()), 1);
    static const char *const others[] = {"{'colliderGroups': [0], " SECOND_JOINTS "}",
                                         "{" SECOND_JOINTS "}",
                                         "{'colliderGroups': [0], 'center': 0, " SECOND_JOINTS "}",
                                         "{'colliderGroups': [0], 'joints': [{'node': 6, "
                                         "'gravityPower': 1, 'gravityDir': [1, 0, 0]},"
                                         "{'node': 8}]}"};
    for (size_t i = 0; i < 4; i++) {
        assert_int_equal(count_cloths(write_new_vrm("a.gltf", others[i])), i == 0 ? 1 : 2);
    }
}

TEST(a_broken_spring_is_named) {
    static const char *const faults[][2] = {
        {"{'joints': [{'node': 6}, {'node': 99}]}", "springs[1]: there is no node 99, of 10"},
        {"{'joints': [{'node': 7}, {'node': 6}]}", "joints[1]: \"b1\" is not below \"b2\""},
        {"{'colliderGroups': [2], " SECOND_JOINTS "}", "there is no collider group 2, of 2"}};
    for (size_t i = 0; i < 3; i++) {
        write_new_vrm("broken.gltf", faults[i][0]);
        program_run run = run_billow("setup", "broken.gltf", "-o", "never.json");
        assert_int_equal(run.exit_code, 1);
        assert_contains(run.err, faults[i][1]);
    }
}

TEST(an_avatar_needs_no_option_and_a_chain_replaces_the_spring_that_it_takes) {
    write_old_vrm();
    assert_contains(run_billow("info", "old.gltf").out, "a1: 5 joints, 1 collider");
    assert_contains(run_billow("setup", "old.gltf", "-o", "old.json").out, "1 garment and 1 coll");
    program_run run =
        run_billow("setup", "old.gltf", "--chain", "b1", "--preset", "b1=tail", "-o", "mixed.json");
    assert_contains(run.out, "2 garments");
    assert_int_equal(run_billow("cook", "old.gltf", "-o", "direct.billow").exit_code, 0);
    run = run_billow("cook", "old.gltf", "--setup", "mixed.json", "-o", "mixed.billow");
    assert_int_equal(run.exit_code, 0);
    run = run_billow("setup", "old.gltf", "--chain", "b1", "--preset", "b2=tail", "-o", "no.json");
    assert_contains(run.err, "--preset b2=tail");
    assert_contains(run_billow("setup", "old.gltf", "--chain", "b9", "-o", "no.json").err,
                    "\"b9\"");
}

TEST(a_humanoid_table_outranks_names_and_old_thumbs_move_up_one) {
    bw_humanoid found;
    const asset *source =
        must_read(write_vrm("a.gltf", "VRM",
                            "{'humanoid': {'humanBones': [{'bone': 'hips', 'node': 2},"
                            "{'bone': 'leftThumbProximal', 'node': 6}, {'bone': "
                            "'leftThumbIntermediate', 'node': 7}]}}"));
    assert_ok(asset_find_humanoid(source, &found, NULL));
    assert_true(vrm_faces_backward(source));
    assert_int_equal(found.joints[BW_ROLE_HIPS], 2);
    assert_int_equal(found.joints[BW_ROLE_LEFT_FINGERS], 6);
    assert_int_equal(found.joints[BW_ROLE_LEFT_FINGERS + 1], 7);
    source = must_read(write_vrm(
        "a.gltf", "VRMC_vrm",
        "{'humanoid': {'humanBones': {'hips': {'node': 1}, 'leftThumbProximal': {'node': 6}}}}"));
    assert_ok(asset_find_humanoid(source, &found, NULL));
    assert_false(vrm_faces_backward(source));
    assert_int_equal(found.joints[BW_ROLE_LEFT_FINGERS + 1], 6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(made_up_springs_swing_as_in_three_vrm),
        cmocka_unit_test(the_collider_samples_swing_as_in_three_vrm),
        cmocka_unit_test(real_avatars_swing_as_in_three_vrm_with_each_kind_of_motion),
        cmocka_unit_test(springs_are_one_cloth_unless_their_colliders_centre_or_gravity_differ),
        cmocka_unit_test(a_broken_spring_is_named),
        cmocka_unit_test(an_avatar_needs_no_option_and_a_chain_replaces_the_spring_that_it_takes),
        cmocka_unit_test(a_humanoid_table_outranks_names_and_old_thumbs_move_up_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
