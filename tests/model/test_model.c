#include "support/sample_files.h"
#include "support/testing.h"

static const float corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
static const uint32_t triangle[] = {0, 1, 2};
static const uint32_t both_joints[] = {0, 1};

// The hand comes before its parent, the arm, which is 1 m up. The hand is 2 m along it.
static bw_model *create_arm(void) {
    static const char *const names[] = {"Hand", "Arm"};
    static const uint32_t parents[] = {1, BW_NONE};
    static const bw_transform rest[] = {{{2, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}},
                                        {{0, 1, 0}, {0, 0, 0, 1}, {1, 1, 1}}};
    bw_model *model =
        bw_model_create(&(bw_skeleton){sizeof(bw_skeleton), 2, names, parents, rest}, NULL, NULL);
    assert_ok(bw_model_add_clip(model, "Wave", NULL));
    return model;
}

static bw_mesh plain_mesh(void) {
    return (bw_mesh){sizeof(bw_mesh),     .name = "Flag",        .vertex_count = 3,
                     .triangle_count = 1, .triangles = triangle, .positions.data = corners};
}

static bw_mesh skinned_mesh(const uint16_t *influences, const float *weights) {
    bw_mesh mesh = plain_mesh();
    mesh.skin_joint_count = mesh.influence_count = 2;
    mesh.skin_joints = both_joints;
    mesh.influences = influences;
    mesh.weights = weights;
    return mesh;
}

static bw_channel hand_channel(bw_channel_target target, bw_interpolation interpolation,
                               const float *times, const float *values) {
    uint32_t width = target == BW_CHANNEL_ROTATION ? 4 : 3;
    return (bw_channel){sizeof(bw_channel), 0, target, interpolation, 2, width, times, values};
}

static bw_transform hand_at(bw_channel channel, float time) {
    bw_model *model = create_arm();
    bw_transform pose[2];
    assert_ok(bw_model_add_channel(model, 0, &channel, NULL));
    assert_ok(bw_model_sample_pose(model, 0, time, pose, 2));
    bw_model_destroy(model);
    return pose[0];
}

TEST(linear_keys_blend_and_hold_at_both_ends) {
    bw_channel slide = hand_channel(BW_CHANNEL_TRANSLATION, BW_INTERPOLATION_LINEAR,
                                    (float[]){1, 3}, (float[]){4, 0, 0, 8, 2, 0});
    assert_vec3_near(hand_at(slide, -5).translation, vec3(4, 0, 0), 0);
    assert_vec3_near(hand_at(slide, 1.5f).translation, vec3(5, 0.5f, 0), 1e-6);
    assert_vec3_near(hand_at(slide, 9).translation, vec3(8, 2, 0), 0);
}

TEST(a_step_changes_exactly_at_its_key) {
    bw_channel pop = hand_channel(BW_CHANNEL_SCALE, BW_INTERPOLATION_STEP, (float[]){0, 1},
                                  (float[]){1, 1, 1, 2, 2, 2});
    assert_near(hand_at(pop, nextafterf(1, 0)).scale.x, 1, 0);
    assert_near(hand_at(pop, 1).scale.x, 2, 0);
}

TEST(keys_at_one_time_make_a_jump) {
    bw_channel jump = hand_channel(BW_CHANNEL_SCALE, BW_INTERPOLATION_LINEAR, (float[]){1, 1},
                                   (float[]){1, 1, 1, 2, 2, 2});
    assert_near(hand_at(jump, 0.5f).scale.x, 1, 0);
    assert_near(hand_at(jump, 1).scale.x, 2, 0);
}

// The second key is a turn of 120 degrees, with its sign flipped.
TEST(rotation_turns_at_an_even_rate_the_short_way) {
    bw_channel turn = hand_channel(BW_CHANNEL_ROTATION, BW_INTERPOLATION_LINEAR, (float[]){0, 1},
                                   (float[]){0, 0, 0, 1, 0, 0, -sqrtf(0.75f), -0.5f});
    bw_vec3 turned = quat_rotate(hand_at(turn, 0.25f).rotation, vec3(1, 0, 0));
    assert_vec3_near(turned, vec3(sqrtf(0.75f), 0.5f, 0), 1e-6);
}

// x = t^3 has values 1 and 27, and slopes 3 and 27, at times 1 and 3.
TEST(a_spline_follows_the_cubic_that_its_keys_describe) {
    const float keys[] = {99, 0, 0, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 0, 0, 99, 0, 0};
    bw_channel curve =
        hand_channel(BW_CHANNEL_TRANSLATION, BW_INTERPOLATION_CUBIC, (float[]){1, 3}, keys);
    for (int step = 0; step <= 8; step++) {
        float time = 1 + (float)step / 4;
        assert_near(hand_at(curve, time).translation.x, time * time * time, 1e-5);
    }
}

TEST(skin_weights_are_normalised_and_blend_the_joints) {
    bw_model *model = create_arm();
    bw_mesh mesh = skinned_mesh((uint16_t[]){0, 1, 1, 500, 0, 1}, (float[]){3, 1, 0.2f, 0, 0, 0});
    assert_ok(bw_model_add_mesh(model, &mesh, NULL));
    const bw_vec3 *posed = posed_vertices(model, 0, BW_NONE, 0);
    assert_vec3_near(posed[0], vec3(1.5f, 1, 0), 1e-6);
    assert_vec3_near(posed[1], vec3(1, 1, 0), 1e-6);
    assert_vec3_near(posed[2], vec3(2, 2, 0), 1e-6);
    bw_model_destroy(model);
}

TEST(a_skin_may_have_hundreds_of_joints) {
    enum { COUNT = 700 };
    static uint32_t joints[COUNT];
    joints[COUNT - 1] = 1;
    bw_model *model = create_arm();
    bw_mesh mesh =
        skinned_mesh((uint16_t[]){COUNT - 1, 0, COUNT - 2, 0, 0, 0}, (float[]){1, 0, 1, 0, 1, 0});
    mesh.skin_joints = joints;
    mesh.skin_joint_count = COUNT;
    assert_ok(bw_model_add_mesh(model, &mesh, NULL));
    assert_vec3_near(posed_vertices(model, 0, BW_NONE, 0)[0], vec3(0, 1, 0), 0);
    assert_vec3_near(posed_vertices(model, 0, BW_NONE, 0)[1], vec3(3, 1, 0), 0);
    bw_model_destroy(model);
}

TEST(normals_and_tangents_suit_a_stretched_and_mirrored_surface) {
    typedef struct vertex {
        float position[3], normal[3], tangent[4];
    } vertex;
    const vertex slope[] = {{{0, 0, 0}, {-1, 0, 1}, {1, 0, 1, 1}},
                            {{1, 0, 1}, {-1, 0, 1}, {1, 0, 1, 1}},
                            {{0, 1, 0}, {-1, 0, 1}, {1, 0, 1, 1}}};
    const bw_matrix joints[2] = {{{-2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}}};
    bw_model *model = create_arm();
    for (uint32_t has_normals = 0; has_normals < 2; has_normals++) {
        bw_mesh mesh = plain_mesh();
        mesh.positions = (bw_input){slope->position, sizeof *slope};
        mesh.normals = (bw_input){has_normals ? slope->normal : NULL, sizeof *slope};
        mesh.tangents = (bw_input){slope->tangent, sizeof *slope};
        assert_ok(bw_model_add_mesh(model, &mesh, NULL));
        vertex posed[3] = {0};
        const bw_vertex_layout layout = {sizeof layout, 3,
                                         .normals = {posed->normal, sizeof *posed},
                                         .tangents = {posed->tangent, sizeof *posed}};
        assert_ok(bw_model_pose_mesh(model, has_normals, joints, NULL, &layout));
        assert_vec3_near(vec3_load(posed[2].normal), vec3_unit(vec3(1, 0, 2)), 1e-6);
        assert_vec3_near(vec3_load(posed[2].tangent), vec3_unit(vec3(-2, 0, 1)), 1e-6);
        assert_near(posed[2].tangent[3], -1, 0);
    }
    bw_model_destroy(model);
}

static void check_mesh_refused(bw_mesh mesh, bw_status status, const char *part) {
    counting_allocator counter;
    counting_allocator_init(&counter, 0);
    bw_model *model = sample_model(&counter.allocator, NULL);
    size_t bytes = counter.live_bytes;
    uint32_t count = bw_model_mesh_count(model);
    bw_error error = {0};
    assert_status(bw_model_add_mesh(model, &mesh, &error), status);
    assert_error(&error, status, part);
    assert_int_equal(bw_model_mesh_count(model), count);
    assert_int_equal(counter.live_bytes, bytes);
    bw_model_destroy(model);
}

TEST(a_bad_mesh_is_refused_by_place_and_leaves_nothing) {
    bw_mesh mesh = plain_mesh();
    mesh.triangles = (uint32_t[]){0, 1, 3};
    check_mesh_refused(mesh, BW_ERROR_BAD_INDEX, "mesh \"Flag\": triangle 0 uses vertex 3, of 3");
    mesh = plain_mesh();
    mesh.uvs.data = (float[]){0, 0, 0, 0, 0, NAN};
    check_mesh_refused(mesh, BW_ERROR_NOT_FINITE, "uvs have a NaN or an infinity at vertex 2");
    mesh.positions.stride = 8;
    check_mesh_refused(mesh, BW_ERROR_OUT_OF_RANGE, "stride of its positions");
    mesh.vertex_count = BW_MAX_MESH_VERTICES + 1;
    check_mesh_refused(mesh, BW_ERROR_LIMIT, "16777217 vertices");
    mesh.joint = 3;
    check_mesh_refused(mesh, BW_ERROR_BAD_INDEX, "joint is 3");
    mesh.triangle_count = 0;
    check_mesh_refused(mesh, BW_ERROR_MISSING, "one triangle");
    check_mesh_refused((bw_mesh){0}, BW_ERROR_STRUCT_SIZE, "bw_mesh_default");
    mesh = plain_mesh();
    mesh.morph_count = 1;
    check_mesh_refused(mesh, BW_ERROR_NULL_ARGUMENT, "morph_positions");
    mesh.morph_positions = (float[9]){[8] = INFINITY};
    check_mesh_refused(mesh, BW_ERROR_NOT_FINITE, "morph target 0");
}

TEST(a_bad_skin_is_refused) {
    const uint16_t influences[] = {0, 1, 0, 1, 0, 2};
    check_mesh_refused(skinned_mesh(influences, (float[]){1, 0, 1, 0, 1, 1}), BW_ERROR_BAD_INDEX,
                       "vertex 2: it follows skin joint 2, of 2");
    check_mesh_refused(skinned_mesh(influences, (float[]){1, 0, -1, 0, 1, 0}),
                       BW_ERROR_OUT_OF_RANGE, "vertex 1: a skin weight is negative");
    check_mesh_refused(skinned_mesh(influences, (float[6]){NAN}), BW_ERROR_NOT_FINITE, "vertex 0");
    check_mesh_refused(skinned_mesh(influences, NULL), BW_ERROR_NULL_ARGUMENT, "weights");
    bw_mesh mesh = skinned_mesh(influences, (float[6]){0});
    mesh.skin_joints = (uint32_t[]){0, 9};
    check_mesh_refused(mesh, BW_ERROR_BAD_INDEX, "skin joint 1 is joint 9");
    mesh.influence_count = BW_MAX_INFLUENCES + 1;
    check_mesh_refused(mesh, BW_ERROR_LIMIT, "influences");
}

TEST(a_bad_clip_or_channel_is_refused) {
    bw_model *model = create_arm();
    bw_error error;
    bw_model_add_clip(model, "Wave", &error);
    assert_error(&error, BW_ERROR_DUPLICATE_NAME, "Wave");
    assert_int_equal(bw_model_find_clip(model, "Wvae", &error), BW_NONE);
    assert_error(&error, BW_ERROR_UNKNOWN_NAME, "\"Wave\"");

    bw_channel channel =
        hand_channel(BW_CHANNEL_SCALE, BW_INTERPOLATION_LINEAR, (float[]){2, 1}, corners);
    bw_model_add_channel(model, 0, &channel, &error);
    assert_error(&error, BW_ERROR_OUT_OF_RANGE, "clip \"Wave\", joint \"Hand\": key 1 is earlier");
    channel.times = (float[]){0, NAN};
    assert_status(bw_model_add_channel(model, 0, &channel, NULL), BW_ERROR_NOT_FINITE);
    channel.key_count = UINT32_MAX;
    assert_status(bw_model_add_channel(model, 0, &channel, NULL), BW_ERROR_LIMIT);
    channel.width = 4;
    assert_status(bw_model_add_channel(model, 0, &channel, NULL), BW_ERROR_COUNT_MISMATCH);
    assert_status(bw_model_add_channel(model, 1, &channel, NULL), BW_ERROR_BAD_INDEX);
    assert_int_equal(bw_model_channel_count(model, 0), 0);
    assert_near(bw_model_clip_duration(model, 0), 0, 0);
    bw_model_destroy(model);
}

TEST(playing_checks_its_arguments) {
    bw_model *model = sample_model(NULL, NULL);
    bw_transform pose[3];
    bw_matrix joints[3] = {0};
    float weights[2];
    bw_vertex_layout layout = bw_vertex_layout_default();
    assert_status(bw_model_sample_pose(model, 3, 0, pose, 3), BW_ERROR_BAD_INDEX);
    assert_status(bw_model_sample_pose(model, 0, NAN, pose, 3), BW_ERROR_NOT_FINITE);
    assert_status(bw_model_sample_pose(model, 0, 0, pose, 2), BW_ERROR_COUNT_MISMATCH);
    assert_status(bw_model_sample_pose(NULL, 0, 0, pose, 3), BW_ERROR_NULL_ARGUMENT);
    assert_status(bw_model_sample_morphs(model, 0, 0, 0, weights, 1), BW_ERROR_COUNT_MISMATCH);
    assert_status(bw_model_pose_mesh(model, 0, joints, NULL, &layout), BW_ERROR_BUFFER_SIZE);
    assert_status(bw_model_pose_mesh(model, 3, joints, NULL, &layout), BW_ERROR_BAD_INDEX);
    assert_null(bw_model_mesh(model, 3));
    assert_null(bw_model_channel(model, 0, 4));
    bw_model_destroy(model);
}

TEST(what_a_model_returns_stays_put_as_it_grows) {
    bw_model *model = sample_model(NULL, NULL);
    const bw_mesh *mesh = bw_model_mesh(model, 0);
    const bw_channel *channel = bw_model_channel(model, 0, 0);
    for (int i = 0; i < 40; i++) {
        assert_ok(bw_model_add_mesh(model, mesh, NULL));
        assert_ok(bw_model_add_channel(model, 0, channel, NULL));
    }
    assert_ptr_equal(bw_model_mesh(model, 0), mesh);
    assert_ptr_equal(bw_model_channel(model, 0, 0), channel);
    bw_model_destroy(model);
}

TEST(any_allocation_may_fail_with_no_leak) {
    for (size_t failing = 1;; failing++) {
        counting_allocator counter;
        counting_allocator_init(&counter, failing);
        bw_error error = {0};
        bw_model *model = sample_model(&counter.allocator, &error);
        bool reached = counter.requests >= failing;
        assert_status(error.status, reached ? BW_ERROR_OUT_OF_MEMORY : BW_OK);
        bw_model_destroy(model);
        assert_int_equal(counter.live_bytes, 0);
        if (!reached) {
            assert_above((double)failing, 50);
            return;
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(linear_keys_blend_and_hold_at_both_ends),
        cmocka_unit_test(a_step_changes_exactly_at_its_key),
        cmocka_unit_test(keys_at_one_time_make_a_jump),
        cmocka_unit_test(rotation_turns_at_an_even_rate_the_short_way),
        cmocka_unit_test(a_spline_follows_the_cubic_that_its_keys_describe),
        cmocka_unit_test(skin_weights_are_normalised_and_blend_the_joints),
        cmocka_unit_test(a_skin_may_have_hundreds_of_joints),
        cmocka_unit_test(normals_and_tangents_suit_a_stretched_and_mirrored_surface),
        cmocka_unit_test(a_bad_mesh_is_refused_by_place_and_leaves_nothing),
        cmocka_unit_test(a_bad_skin_is_refused),
        cmocka_unit_test(a_bad_clip_or_channel_is_refused),
        cmocka_unit_test(playing_checks_its_arguments),
        cmocka_unit_test(what_a_model_returns_stays_put_as_it_grows),
        cmocka_unit_test(any_allocation_may_fail_with_no_leak),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
