// Each feature of glTF, in files made here, with values from its specification.
#include "support/program.h"
#include "support/sample_files.h"
#include "support/testing.h"

#include <stdio.h>

#define PRIMITIVE(members) "'meshes': [{'primitives': [{" members "}]}]"

static const bw_mesh *first_mesh(const char *path) {
    const bw_mesh *mesh = bw_model_mesh(must_read(path)->model, 0);
    assert_non_null(mesh);
    return mesh;
}

static void check_floats(const float *values, const float *expected, size_t count) {
    for (size_t i = 0; i < count; i++) {
        assert_near(values[i], expected[i], 1e-6);
    }
}

static void check_accessor(const char *changes, const void *data, size_t size,
                           const float *expected, uint32_t count) {
    const asset *source = must_read(write_gltf(changes, data, size));
    bwi_arena arena = bwi_arena_sibling(&source->arena);
    gltf_floats floats;
    assert_ok(gltf_read_floats(source->document, 1, &arena, &floats, NULL));
    assert_int_equal(floats.count * floats.width, count);
    check_floats(floats.values, expected, count);
    bwi_arena_free(&arena);
}

#define FOUR(type, normalised)                                                                     \
    "'accessors': [{'bufferView': 1, 'type': 'VEC4', 'count': 1, 'componentType': " type           \
    ", 'normalized': " normalised "}]"

TEST(quantised_numbers_mean_what_the_specification_says) {
    const int8_t bytes[] = {-128, -127, 127, 0};
    const int16_t shorts[] = {-32768, -1, 32767, 0};
    check_accessor(FOUR("5120", "true"), bytes, 4, (float[]){-1, -1, 1, 0}, 4);
    check_accessor(FOUR("5120", "false"), bytes, 4, (float[]){-128, -127, 127, 0}, 4);
    check_accessor(FOUR("5121", "true"), (uint8_t[]){255, 51, 0, 0}, 4, (float[]){1, 0.2f, 0, 0},
                   4);
    check_accessor(FOUR("5122", "true"), shorts, 8, (float[]){-1, -1 / 32767.0f, 1, 0}, 4);
    check_accessor(FOUR("5123", "false"), shorts, 8, (float[]){32768, 65535, 32767, 0}, 4);
}

TEST(interleaved_elements_and_padded_matrices_skip_their_gaps) {
    const uint8_t data[] = {9, 9, 1, 2, 9, 9, 3, 4};
    check_accessor(
        "'bufferViews': [{'buffer': 0, 'byteOffset': 36, 'byteLength': 8, 'byteStride': 4}],"
        "'accessors': [{'bufferView': 2, 'byteOffset': 2, 'type': 'VEC2', 'count': 2.0,"
        "  'componentType': 5121}]",
        data, sizeof data, (float[]){1, 2, 3, 4}, 4);
    check_accessor(
        "'accessors': [{'bufferView': 1, 'type': 'MAT2', 'count': 1, 'componentType': 5121}]",
        (uint8_t[]){1, 2, 9, 9, 3, 4, 9, 9}, 8, (float[]){1, 2, 3, 4}, 4);
}

#define SPARSE(base)                                                                               \
    "'accessors': [{" base "'type': 'SCALAR', 'count': 4, 'componentType': 5121, 'sparse': {"      \
    "'count': 2, 'indices': {'bufferView': 1, 'byteOffset': 4, 'componentType': 5121},"            \
    "'values': {'bufferView': 1, 'byteOffset': 6}}}]"

TEST(a_sparse_accessor_replaces_elements_of_a_view_or_of_zeros) {
    const uint8_t data[] = {5, 6, 7, 8, 1, 3, 20, 40};
    check_accessor(SPARSE("'bufferView': 1,"), data, sizeof data, (float[]){5, 20, 7, 40}, 4);
    check_accessor(SPARSE(""), data, sizeof data, (float[]){0, 20, 0, 40}, 4);
}

#define WITH_MODE(mode)                                                                            \
    PRIMITIVE("'attributes': {'POSITION': 1}, 'indices': 2, 'mode': " mode)                        \
    ", 'accessors': [{'type': 'VEC3', 'count': 5, 'componentType': 5126},"                         \
    "  {'bufferView': 1, 'type': 'SCALAR', 'count': 6, 'componentType': 5121}]"

TEST(strips_and_fans_become_triangles_that_face_one_way) {
    const uint8_t indices[] = {0, 1, 2, 3, 4, 4};
    const uint32_t strip[] = {0, 1, 2, 1, 3, 2, 2, 3, 4};
    const uint32_t fan[] = {1, 2, 0, 2, 3, 0, 3, 4, 0};
    const bw_mesh *mesh = first_mesh(write_gltf(WITH_MODE("5"), indices, sizeof indices));
    assert_int_equal(mesh->triangle_count, 3);
    assert_memory_equal(mesh->triangles, strip, sizeof strip);
    mesh = first_mesh(write_gltf(WITH_MODE("6"), indices, sizeof indices));
    assert_int_equal(mesh->triangle_count, 3);
    assert_memory_equal(mesh->triangles, fan, sizeof fan);
}

TEST(only_triangles_of_the_default_scene_are_meshes) {
    const asset *source = must_read(write_gltf(
        "'scene': 1, 'scenes': [{'nodes': [0]}, {'nodes': [1]}],"
        "'nodes': [{'mesh': 0}, {'children': [2]}, {'mesh': 0}],"
        "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'mode': 0},"
        "  {'attributes': {'POSITION': 0}, 'mode': 3}, {'attributes': {'POSITION': 0}}]}]",
        NULL, 0));
    assert_int_equal(bw_model_skeleton(source->model)->joint_count, 3);
    assert_int_equal(bw_model_mesh_count(source->model), 1);
    assert_int_equal(source->meshes[0].node, 2);
    assert_int_equal(source->meshes[0].primitive, 2);
}

TEST(a_node_matrix_may_turn_mirror_and_scale) {
    const asset *source = must_read(write_gltf(
        "'nodes': [{'mesh': 0, 'matrix': [0,2,0,0, 3,0,0,0, 0,0,1,0, 5,6,7,1]}]", NULL, 0));
    const bw_vec3 *posed = posed_vertices(source->model, 0, BW_NONE, 0);
    assert_vec3_near(posed[1], vec3(5, 8, 7), 1e-5);
    assert_vec3_near(posed[2], vec3(8, 6, 7), 1e-5);
}

TEST(made_up_names_never_displace_the_files_own) {
    const asset *source = must_read(write_gltf(
        "'nodes': [{}, {'name': 'Cape'}, {'name': 'Cape', 'mesh': 0}, {'name': 'Cape_2'},"
        "  {'name': '裙 ♥'}], 'animations': [{'name': 'Run'}, {'name': 'Run'}, {}]",
        NULL, 0));
    const char *const joints[] = {"node_0", "Cape", "Cape_2_", "Cape_2", "裙 ♥"};
    const char *const clips[] = {"Run", "Run_1", "animation_2"};
    for (uint32_t i = 0; i < 5; i++) {
        assert_string_equal(bw_model_skeleton(source->model)->names[i], joints[i]);
        assert_string_equal(bw_model_clip_name(source->model, i % 3), clips[i % 3]);
    }
    assert_string_equal(bw_model_mesh(source->model, 0)->name, "Cape");
}

TEST(an_unnamed_nodes_mesh_takes_the_nearest_name_that_is_its_alone) {
    const asset *source =
        must_read(write_gltf("'nodes': [{'name': 'Cape', 'children': [1]}, {'mesh': 0},"
                             "  {'name': 'Root', 'children': [3, 4]}, {'mesh': 0}, {'mesh': 1}],"
                             "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]},"
                             "  {'name': 'Hat', 'primitives': [{'attributes': {'POSITION': 0}}]}]",
                             NULL, 0));
    assert_string_equal(bw_model_mesh(source->model, 0)->name, "Cape");
    assert_string_equal(bw_model_mesh(source->model, 1)->name, "node_3");
    assert_string_equal(bw_model_mesh(source->model, 2)->name, "Hat");
}

// Every vertex has the twelve weights 1 to 12, on the joints 0 to 11 in turn.
TEST(the_heaviest_eight_of_many_influences_are_kept) {
    uint8_t data[3][24];
    for (size_t i = 0; i < sizeof data; i++) {
        data[i / 24][i % 24] = (uint8_t)(i % 12 + i % 24 / 12);
    }
    byte_buffer json = {.arena = &(bwi_arena){.allocator = bw_allocator_default()}};
    bytes_append_text(
        &json,
        PRIMITIVE(
            "'attributes': {'POSITION': 0, 'JOINTS_0': 1, 'JOINTS_1': 2, 'JOINTS_2': 3,"
            "  'WEIGHTS_0': 4, 'WEIGHTS_1': 5, 'WEIGHTS_2': 6}") ", 'nodes': [{'mesh': 0, 'skin': "
                                                                 "0}, {}, {}, {}, {}, {}, {}, {}, "
                                                                 "{}, {}, {}, {}],"
                                                                 "'skins': [{'joints': [0, 1, 2, "
                                                                 "3, 4, 5, 6, 7, 8, 9, 10, 11]}],"
                                                                 "'bufferViews': [{'buffer': 0, "
                                                                 "'byteOffset': 36, 'byteLength': "
                                                                 "72, 'byteStride': 24}],"
                                                                 "'accessors': [");
    for (int i = 0; i < 6; i++) {
        bytes_print(&json,
                    "{'bufferView': 2, 'byteOffset': %d, 'type': 'VEC4', 'count': 3,"
                    "'componentType': 5121}%c",
                    4 * i, i < 5 ? ',' : ']');
    }
    const bw_mesh *mesh = first_mesh(write_gltf((char *)json.data, data, sizeof data));
    assert_int_equal(mesh->influence_count, 8);
    uint32_t joints = 0;
    for (int i = 16; i < 24; i++) {
        joints |= 1U << mesh->influences[i];
        assert_near(mesh->weights[i], (mesh->influences[i] + 1) / 68.0, 1e-7);
    }
    assert_int_equal(joints, 0xff0);
    bwi_arena_free(json.arena);
}

TEST(a_nodes_morph_weights_override_its_meshes) {
    const asset *source = must_read(write_gltf(
        "'nodes': [{'mesh': 0}, {'mesh': 0, 'weights': [1, 2]}], 'meshes': [{'weights': [1, 0.5],"
        "  'primitives': [{'attributes': {'POSITION': 0}, 'targets': [{}, {'POSITION': 0}]}]}]",
        NULL, 0));
    assert_vec3_near(posed_vertices(source->model, 0, BW_NONE, 0)[1], vec3(1.5f, 0, 0), 0);
    assert_vec3_near(posed_vertices(source->model, 1, BW_NONE, 0)[1], vec3(3, 0, 0), 0);
}

// The transform is the extension's own example: the image's lower left quarter, turned.
TEST(a_material_brings_its_colour_image_and_uvs) {
    write_bytes("Wool Coat.PNG", sample_png().data, sample_png().size);
    const asset *source = must_read(write_gltf(
        PRIMITIVE("'attributes': {'POSITION': 0, 'TEXCOORD_1': 1, 'COLOR_0': 0}, 'material': "
                  "0") ", 'accessors': [{'bufferView': 1, 'type': 'VEC2', 'count': 3, "
                       "'componentType': 5121}],"
                       "'materials': [{'name': 'Wool', 'alphaMode': 'MASK', 'alphaCutoff': "
                       "0.25,"
                       "  'pbrMetallicRoughness': {'baseColorFactor': [0.5, 0, 1, 1], "
                       "'baseColorTexture': {"
                       "    'index': 0, 'extensions': {'KHR_texture_transform': {'texCoord': "
                       "1, 'offset': [0, 1],"
                       "      'rotation': 1.57079632679, 'scale': [0.5, 0.5]}}}}}],"
                       "'textures': [{'source': 1, 'sampler': 0}], 'samplers': [{'wrapT': "
                       "33071, 'magFilter': 9728}],"
                       "'images': [{'uri': 'lost.png'}, {'uri': 'wool%20coat.png'}]",
        (uint8_t[]){0, 0, 1, 0, 0, 1}, 6));
    const asset_material *wool = &source->meshes[0].material;
    const bw_mesh *mesh = bw_model_mesh(source->model, 0);
    check_floats(mesh->uvs.data, (float[]){0, 1, 0, 0.5f, 0.5f, 1}, 6);
    check_floats(mesh->colors.data + 4, (float[]){1, 0, 0, 1}, 4);
    check_floats(wool->color, (float[]){0.5f, 0, 1, 1}, 4);
    assert_string_equal(mesh->material, "Wool");
    assert_true(wool->alpha == ASSET_MASK && wool->alpha_cutoff == 0.25f && !wool->double_sided);
    assert_true(wool->wrap[0] == ASSET_REPEAT && wool->wrap[1] == ASSET_CLAMP && wool->nearest);
    assert_memory_equal(source->images[wool->image].bytes.data, sample_png().data,
                        sample_png().size);
    assert_null(source->images[0].bytes.data);
    assert_int_equal(source->warning_count, 1);
    assert_contains(source->warnings[0], "\"lost.png\" is missing");
}

// The data is the triangle (0, 0, 0), (1, 0, 0), (0, 1, 0), and four more bytes.
TEST(a_buffer_may_be_a_data_uri) {
    const bw_mesh *mesh = first_mesh(
        write_gltf("'buffers': [{'byteLength': 40, 'uri': 'data:application/gltf-buffer;base64,"
                   "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAAAAAA%3D%3D'}]",
                   NULL, 0));
    check_floats(mesh->positions.data, (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0}, 9);
}

TEST(the_content_tells_the_format_whatever_the_name) {
    const asset *source = must_read(write_gltf("", NULL, 0));
    assert_int_equal(source->format, ASSET_GLTF);
    assert_ok(gltf_document_write(source->document, program_path("Avatar.VRM"), NULL));
    assert_int_equal(must_read(program_path("Avatar.VRM"))->format, ASSET_GLB);
    assert_int_equal(rename(program_path("Avatar.VRM"), program_path("misnamed.gltf")), 0);
    assert_int_equal(first_mesh(program_path("misnamed.gltf"))->vertex_count, 3);
}

TEST(json_from_windows_and_from_javascript_is_read) {
    const char *path = write_json(
        "windows.GLTF", "\xef\xbb\xbf{'asset': {'version': '2.0'},\r\n"
                        "'nodes': [{'children': [1], 'extras': 100000000000000000000}, {}]}\r\n");
    const asset *source = must_read(path);
    assert_int_equal(bw_model_skeleton(source->model)->parents[1], 0);
    const json_t *children = json_object_get(gltf_item(source->document, "nodes", 0), "children");
    assert_true(json_is_integer(json_array_get(children, 0)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quantised_numbers_mean_what_the_specification_says),
        cmocka_unit_test(interleaved_elements_and_padded_matrices_skip_their_gaps),
        cmocka_unit_test(a_sparse_accessor_replaces_elements_of_a_view_or_of_zeros),
        cmocka_unit_test(strips_and_fans_become_triangles_that_face_one_way),
        cmocka_unit_test(only_triangles_of_the_default_scene_are_meshes),
        cmocka_unit_test(a_node_matrix_may_turn_mirror_and_scale),
        cmocka_unit_test(made_up_names_never_displace_the_files_own),
        cmocka_unit_test(an_unnamed_nodes_mesh_takes_the_nearest_name_that_is_its_alone),
        cmocka_unit_test(the_heaviest_eight_of_many_influences_are_kept),
        cmocka_unit_test(a_nodes_morph_weights_override_its_meshes),
        cmocka_unit_test(a_material_brings_its_colour_image_and_uvs),
        cmocka_unit_test(a_buffer_may_be_a_data_uri),
        cmocka_unit_test(the_content_tells_the_format_whatever_the_name),
        cmocka_unit_test(json_from_windows_and_from_javascript_is_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
