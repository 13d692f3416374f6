#include "support/oracles.h"
#include "support/program.h"
#include "support/sample_files.h"
#include "support/testing.h"

#include <stdio.h>
#include <string.h>

static const char *write_model(const bw_model *model, const char *name) {
    asset *built = asset_from_model(model, NULL, NULL);
    assert_ok(gltf_document_write(built->document, program_path(name), NULL));
    asset_destroy(built);
    return program_path(name);
}

// Meshes are read in the order of their nodes, so they are paired by name and material.
static uint32_t find_twin(const bw_model *model, const bw_mesh *mesh) {
    for (uint32_t i = 0; i < bw_model_mesh_count(model); i++) {
        const bw_mesh *other = bw_model_mesh(model, i);
        if (strcmp(other->name, mesh->name) == 0 && strcmp(other->material, mesh->material) == 0) {
            return i;
        }
    }
    fail_msg("%s:%s is lost", mesh->name, mesh->material);
    return 0;
}

static void check_plays_alike(const bw_model *model, const bw_model *copy) {
    assert_int_equal(bw_model_mesh_count(copy), bw_model_mesh_count(model));
    for (uint32_t clip = 0; clip < bw_model_clip_count(model); clip++) {
        assert_string_equal(bw_model_clip_name(copy, clip), bw_model_clip_name(model, clip));
        for (uint32_t moment = 0; moment < 12 * bw_model_mesh_count(model); moment++) {
            uint32_t mesh = moment / 12;
            float time = 0.3f * (float)(moment % 12);
            uint32_t twin = find_twin(copy, bw_model_mesh(model, mesh));
            bw_vec3 expected = posed_vertices(model, mesh, clip, time)[2];
            assert_vec3_near(posed_vertices(copy, twin, clip, time)[2], expected, 1e-5);
        }
    }
}

TEST(a_model_comes_back_from_either_container) {
    bw_model *model = sample_model(NULL, NULL);
    check_plays_alike(model, must_read(write_model(model, "sample.glb"))->model);
    check_plays_alike(model, must_read(write_model(model, "sample.GLTF"))->model);
    assert_int_equal(must_read(program_path("sample.GLTF"))->format, ASSET_GLTF);
    bw_model_destroy(model);
}

TEST(three_js_plays_a_written_model_as_billow_plays_the_model) {
    static bw_model *model;
    static asset *built;
    model = sample_model(NULL, NULL);
    built = asset_from_model(model, NULL, NULL);
    const char *path = write_model(model, "sample.glb");
    assert_valid_gltf(path);
    json_t *expected = play_in_three(&path, 1);
    assert_matches_three(built, json_array_get(expected, 0), "the sample model");
    json_decref(expected);
    asset_destroy(built);
    bw_model_destroy(model);
}

// It has two roots, a joint twice in its skin, five influences, and rotations that are not unit.
static bw_model *create_loose_model(void) {
    static const char *const names[] = {"Left", "Right"};
    static const bw_transform rest[] = {{{1, 0, 0}, {0, 0, 3, 4}, {1, 1, 1}},
                                        {{0, 2, 0}, {0, 0, 0, 1}, {1, 1, 1}}};
    static const float corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    const bw_skeleton skeleton = {sizeof skeleton, 2, names, (uint32_t[]){BW_NONE, BW_NONE}, rest};
    const bw_mesh mesh = {sizeof mesh,
                          .name = "Right",
                          .joint = 1,
                          .vertex_count = 3,
                          .triangle_count = 1,
                          .triangles = (uint32_t[]){0, 1, 2},
                          .positions.data = corners,
                          .normals.data = corners,
                          .skin_joint_count = 5,
                          .influence_count = 5,
                          .skin_joints = (uint32_t[]){0, 1, 0, 1, 1},
                          .influences = (uint16_t[15]){[10] = 0, 1, 2, 3, 4},
                          .weights = (float[15]){1, 1, [10] = 1, 2, 3, 4, 5},
                          .morph_count = 2,
                          .morph_positions = (float[18]){[8] = 1, [16] = 1},
                          .morph_weights = (float[]){0, 0.5f}};
    bw_model *model = bw_model_create(&skeleton, NULL, NULL);
    assert_ok(bw_model_add_mesh(model, &mesh, NULL));
    return model;
}

// Keys share a time, a spline has one key, a property has two channels, a channel has too few
// weights, and a clip is empty.
static void add_loose_clips(bw_model *model) {
    static const float times[] = {0, 1, 1};
    static const float values[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 1, 2, 3};
    const bw_channel channels[] = {
        {sizeof(bw_channel), 0, BW_CHANNEL_ROTATION, BW_INTERPOLATION_LINEAR, 3, 4, times, values},
        {sizeof(bw_channel), 1, BW_CHANNEL_SCALE, BW_INTERPOLATION_STEP, 2, 3, times, values},
        {sizeof(bw_channel), 1, BW_CHANNEL_SCALE, BW_INTERPOLATION_CUBIC, 1, 3, times, values},
        {sizeof(bw_channel), 1, BW_CHANNEL_MORPH_WEIGHTS, BW_INTERPOLATION_CUBIC, 2, 1, times,
         values},
    };
    assert_ok(bw_model_add_clip(model, "Loose", NULL));
    assert_ok(bw_model_add_clip(model, "Empty", NULL));
    for (size_t i = 0; i < sizeof channels / sizeof *channels; i++) {
        assert_ok(bw_model_add_channel(model, 0, &channels[i], NULL));
    }
}

TEST(a_model_looser_than_gltf_allows_is_written_valid) {
    bw_model *model = create_loose_model();
    add_loose_clips(model);
    const char *path = write_model(model, "loose.glb");
    check_plays_alike(model, must_read(path)->model);
    bw_model_destroy(model);
    assert_valid_gltf(path);
}

TEST(what_billow_does_not_know_survives_in_one_file) {
    write_bytes("skin.png", sample_png().data, sample_png().size);
    const asset *source = must_read(write_gltf(
        "'extensionsUsed': ['ACME_hats'], 'extensions': {'ACME_hats': {'view': 1, 'brim': 0.5}},"
        "'nodes': [{'mesh': 0, 'extras': {'note': '\\u0000</script>', 'id': 9007199254740993}}],"
        "'images': [{'uri': 'skin.png', 'extras': [1.0]}]",
        "hats", 4));
    json_t *before = json_deep_copy(source->document->json);
    assert_ok(gltf_document_write(source->document, program_path("out.glb"), NULL));
    assert_int_equal(remove(program_path("skin.png")) + remove(program_path("sample.bin")), 0);

    source = must_read(program_path("out.glb"));
    assert_true(json_equal(source->document->json, before));
    json_decref(before);
    assert_non_null(
        json_object_get(json_object_get(source->document->json, "extensions"), "ACME_hats"));
    assert_memory_equal(gltf_view_bytes(source->document, 1).data, "hats", 4);
    assert_memory_equal(source->images[0].bytes.data, sample_png().data, sample_png().size);
    assert_valid_gltf(program_path("out.glb"));
}

TEST(every_float_in_the_json_comes_back_exactly) {
    enum { COUNT = 2000 };
    float numbers[COUNT];
    uint64_t seed = 3;
    for (int i = 0; i < COUNT; i++) {
        numbers[i] = ldexpf(random_between(&seed, -1, 1), (int)random_below(&seed, 200) - 100);
    }
    gltf_document *document = gltf_document_copy(must_read(write_gltf("", NULL, 0))->document);
    gltf_set(document, document->json, "extras", gltf_number_list(numbers, COUNT));
    assert_ok(gltf_document_write(document, program_path("out.gltf"), NULL));
    gltf_document_destroy(document);
    const json_t *list =
        json_object_get(must_read(program_path("out.gltf"))->document->json, "extras");
    for (size_t i = 0; i < COUNT; i++) {
        assert_near((float)json_number_value(json_array_get(list, i)), numbers[i], 0);
    }
}

TEST(appended_integers_widen_when_they_must_and_leave_the_original_alone) {
    const asset *source = must_read(write_gltf("", NULL, 0));
    gltf_document *copy = gltf_document_copy(source->document);
    for (uint32_t largest = UINT16_MAX - 1; largest <= UINT16_MAX; largest++) {
        uint32_t accessor =
            gltf_append_integers(copy, (uint32_t[]){0, 1, largest}, 3, 1, GLTF_USE_INDICES);
        gltf_integers integers;
        assert_ok(gltf_read_integers(copy, accessor, &copy->arena, &integers, NULL));
        assert_int_equal(integers.values[2], largest);
        assert_int_equal(gltf_index(gltf_item(copy, "accessors", accessor), "componentType"),
                         largest < UINT16_MAX ? 5123 : 5125);
    }
    assert_int_equal(gltf_count(source->document, "accessors"), 1);
    gltf_document_destroy(copy);
}

TEST(a_failed_edit_leaves_the_earlier_file) {
    gltf_document *document = gltf_document_create();
    gltf_set(document, document->json, "extras", json_real(NAN));
    assert_true(gltf_document_write(document, write_text("kept.glb", "earlier"), NULL) != BW_OK);
    assert_string_equal(program_read("kept.glb", NULL), "earlier");
    gltf_document_destroy(document);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_model_comes_back_from_either_container),
        cmocka_unit_test(three_js_plays_a_written_model_as_billow_plays_the_model),
        cmocka_unit_test(a_model_looser_than_gltf_allows_is_written_valid),
        cmocka_unit_test(what_billow_does_not_know_survives_in_one_file),
        cmocka_unit_test(every_float_in_the_json_comes_back_exactly),
        cmocka_unit_test(appended_integers_widen_when_they_must_and_leave_the_original_alone),
        cmocka_unit_test(a_failed_edit_leaves_the_earlier_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
