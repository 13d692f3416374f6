#include "formats/file.h"
#include "formats/polygon.h"
#include "support/oracles.h"
#include "support/program.h"
#include "support/sample_files.h"
#include "support/testing.h"

#include <string.h>

#define SQUARE "v 0 0 0\nv 1.5 0 0\nv 1.5 1 0\nv 0 1 0\n"

static const asset *read_obj(const char *text) {
    return must_read(write_text("Sample Dress.OBJ", text));
}

static void check_is_the_square(const asset *source) {
    static const bw_vec3 corners[] = {{0, 0, 0}, {1.5f, 0, 0}, {1.5f, 1, 0}, {0, 1, 0}};
    static const uint32_t triangles[] = {0, 1, 2, 0, 2, 3};
    const bw_mesh *mesh = bw_model_mesh(source->model, 0);
    assert_int_equal(mesh->vertex_count, 4);
    assert_int_equal(mesh->triangle_count, 2);
    assert_memory_equal(mesh->triangles, triangles, sizeof triangles);
    for (int i = 0; i < 4; i++) {
        assert_vec3_near(vec3_load(mesh->positions.data + 3 * i), corners[i], 0);
    }
    assert_string_equal(mesh->name, "Sample Dress");
    assert_int_equal(source->warning_count, 0);
}

TEST(each_way_of_writing_a_face_gives_the_same_mesh) {
    static const char *const spellings[] = {
        SQUARE "f 1 2 3 4",
        SQUARE "f -4 -3 -2 -1\nv 9 9 9\n",
        "f 1 2 3 4\n" SQUARE,
        SQUARE "vt 0\nvn 0 0 2\ns off\nl 1 2\nf 1/1/1 2/1/1 3//1 4/\n",
        SQUARE "# from C:\\art\\\nf 1 2\\\n 3 \\ \r\n4 # a quad\n",
        "\xef\xbb\xbfv 0 0 0\r\nv 1,5 0 0\r\nv 1,5 1,0 0\r\nv 0 1 0\r\n\r\nf 1 2 3 4\r\n\x1a",
        "V .0 -0 0. 1\r\tv\t+15E-1 0 0 \rv 1.50\xc2\xa0"
        "1 0\rv 0 1 0\rg default\rF 1 2 3 4\r",
    };
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++) {
        check_is_the_square(read_obj(spellings[i]));
    }
}

TEST(each_material_of_each_object_or_group_is_a_mesh) {
    const asset *source = read_obj(SQUARE "o Empty\no Robe à traîne\nusemtl Material #25\nf 1 2 3\n"
                                          "usemtl Trim\nf 1 3 4\ng Hood\nf 1 2 4\n"
                                          "g\nusemtl Material #25\nf 2 3 4\n");
    static const struct {
        const char *name, *material;
        uint32_t triangles;
    } meshes[] = {
        {"Robe à traîne", "Material #25", 2}, {"Robe à traîne", "Trim", 1}, {"Hood", "Trim", 1}};
    assert_int_equal(bw_model_mesh_count(source->model), 3);
    for (uint32_t i = 0; i < 3; i++) {
        const bw_mesh *mesh = bw_model_mesh(source->model, i);
        assert_string_equal(mesh->name, meshes[i].name);
        assert_string_equal(mesh->material, meshes[i].material);
        assert_int_equal(mesh->triangle_count, meshes[i].triangles);
        assert_int_equal(source->meshes[i].node, mesh->joint);
    }
}

// sRGB 188 of 255 is about half as bright as white.
TEST(seams_split_vertices_and_colours_become_linear) {
    const asset *source = read_obj("v 0 0 0 255 188 0\nv 1 0 0\nv 0 1 0\nvt 0.25 0.125\nvt 1 1\n"
                                   "f 1/1 2/1 3/1\nf 1/2 3/1 2/1\n");
    const bw_mesh *mesh = bw_model_mesh(source->model, 0);
    assert_int_equal(mesh->vertex_count, 4);
    assert_vec3_near(vec3_load(mesh->uvs.data), vec3(0.25f, 0.875f, 1), 0);
    assert_vec3_near(vec3_load(mesh->colors.data), vec3(1, 0.5f, 0), 0.005);
    assert_vec3_near(vec3_load(mesh->colors.data + 8), vec3(1, 1, 1), 1e-6);
    assert_null(mesh->normals.data);
}

static const asset *read_with_materials(void) {
    assert_ok(file_make_folders(program_path("looks"), NULL));
    write_bytes("looks/silk 1.png", sample_png().data, sample_png().size);
    write_text("looks/my cloth.mtl",
               "newmtl Unused\nmap_Kd unused.png\n"
               "newmtl Veil\r\nKd 0.5 0.25 1\r\nd 0.75\r\nTr 0.9\r\n"
               "newmtl Silk\nKd 0 0 0\nmap_Kd -s 1 1 1 -clamp on C:\\Art\\Silk 1.png\n"
               "newmtl Lace\nKd 0.125\nmap_Kd lost.png\n");
    return read_obj(SQUARE "vt 0 0\nusemtl Veil\nf 1 2 3\nusemtl Silk\nf 1/1 3/1 4/1\n"
                           "usemtl Lace\nf 1 2 4\nmtllib looks\\my cloth.mtl\n");
}

static void check_materials(const asset *source) {
    const asset_material *veil = &source->meshes[0].material;
    const asset_material *silk = &source->meshes[1].material;
    assert_vec3_near(vec3_load(veil->color), vec3(0.5f, 0.25f, 1), 0);
    assert_true(veil->alpha == ASSET_BLEND && veil->color[3] == 0.75f);
    assert_vec3_near(vec3_load(silk->color), vec3(1, 1, 1), 0);
    assert_memory_equal(source->images[silk->image].bytes.data, sample_png().data,
                        sample_png().size);
    assert_near(source->meshes[2].material.color[2], 0.125, 0);
}

TEST(materials_are_found_as_exporters_refer_to_them) {
    const asset *source = read_with_materials();
    check_materials(source);
    assert_int_equal(source->meshes[1].material.wrap[0], ASSET_CLAMP);
    assert_int_equal(source->warning_count, 1);
    assert_contains(source->warnings[0], "looks/lost.png\" is missing");
}

TEST(one_line_may_list_several_libraries) {
    write_text("first.mtl", "newmtl Red\nKd 1 0 0\n");
    write_text("second.mtl", "newmtl Red\nTr 0.25\nKd spectral red.rfl\n");
    const asset *source = read_obj(SQUARE "mtllib first.mtl second.mtl\nusemtl Red\nf 1 2 3\n");
    assert_vec3_near(vec3_load(source->meshes[0].material.color), vec3(1, 0, 0), 0);
    assert_near(source->meshes[0].material.color[3], 0.75, 0);
    assert_contains(source->warnings[0], "second.mtl, line 3");
}

TEST(materials_survive_a_trip_through_obj_and_through_gltf) {
    const asset *source = read_with_materials();
    assert_ok(asset_write_obj(source, program_path("copy.obj"), NULL));
    source = must_read(program_path("copy.obj"));
    check_materials(source);
    assert_ok(gltf_document_write(source->document, program_path("copy.glb"), NULL));
    check_materials(must_read(program_path("copy.glb")));
    assert_valid_gltf(program_path("copy.glb"));
}

TEST(a_written_obj_has_the_rest_pose_exactly) {
    bw_model *model = sample_model(NULL, NULL);
    asset *built = asset_from_model(model, NULL, NULL);
    assert_ok(asset_write_obj(built, program_path("rest.obj"), NULL));
    const bw_model *copy = must_read(program_path("rest.obj"))->model;
    for (uint32_t i = 0; i < bw_model_mesh_count(model); i++) {
        const bw_mesh *mesh = bw_model_mesh(copy, i);
        assert_string_equal(mesh->material, bw_model_mesh(model, i)->material);
        assert_memory_equal(mesh->triangles, bw_model_mesh(model, i)->triangles,
                            6 * sizeof(uint32_t));
        for (uint32_t vertex = 0; vertex < 4; vertex++) {
            assert_vec3_near(vec3_load(mesh->positions.data + 3 * vertex),
                             posed_vertices(model, i, BW_NONE, 0)[vertex], 0);
        }
    }
    asset_destroy(built);
    bw_model_destroy(model);
}

TEST(a_written_name_cannot_become_a_statement) {
    const asset *source =
        must_read(write_gltf("'nodes': [{'mesh': 0, 'name': 'a\\nv 9 9 9\\\\'}]", NULL, 0));
    assert_ok(asset_write_obj(source, program_path("named.obj"), NULL));
    assert_string_equal(program_read("named.obj", NULL),
                        "o a_v 9 9 9_\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
}

TEST(a_fault_is_named_with_its_line) {
    static const struct {
        const char *text;
        bw_status status;
        const char *message;
    } faults[] = {
        {SQUARE "f 1 2 5\n", BW_ERROR_BAD_INDEX,
         "line 5: the face uses vertex 5, and the file has 4"},
        {SQUARE "f 1 2 \\\n3\r\nf 0 1 2\n", BW_ERROR_BAD_INDEX, "line 7"},
        {SQUARE "f 1 2 -5\n", BW_ERROR_BAD_INDEX, "line 5"},
        {SQUARE "f 1 2 99999999999999999999\n", BW_ERROR_BAD_INDEX, "line 5"},
        {SQUARE "f 1/1 2/1 3/1\n", BW_ERROR_BAD_INDEX, "texture vertex 1"},
        {SQUARE "f 1, 2, 3\n", BW_ERROR_CORRUPT, "\"1,\""},
        {SQUARE "f 1 2", BW_ERROR_COUNT_MISMATCH, "2 corners"},
        {"v 0 0\n", BW_ERROR_COUNT_MISMATCH, "line 1: \"v\" has 2 numbers"},
        {"\nv 0 nan 0\n", BW_ERROR_CORRUPT, "line 2: \"nan\" is not a finite number"},
        {"v 0 1e39 0\n", BW_ERROR_NOT_FINITE, "1e39"},
        {"v 1,234.5 0 0\n", BW_ERROR_CORRUPT, "1,234.5"},
        {SQUARE, BW_ERROR_MISSING, "no faces"},
    };
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        assert_unreadable(write_text("bad.obj", faults[i].text), faults[i].status,
                          faults[i].message);
    }
    assert_contains(read_obj(SQUARE "f 1 2 3\ncstype bezier\n")->warnings[0], "line 6");
}

TEST(a_file_cut_short_is_refused_until_its_face_is_whole) {
    static const char text[] = "o é\n" SQUARE "vn 0 0 1\nusemtl a\nf 1//1 \\\n2//1 3";
    for (size_t length = 0; length < sizeof text; length++) {
        asset *source = asset_read(write_bytes("cut.obj", text, length), NULL, NULL);
        assert_int_equal(source != NULL, length == strlen(text));
        asset_destroy(source);
    }
}

// A star with spokes of random length, tilted at random. Its area is that of its wedges.
static float make_star(uint64_t *seed, bw_vec3 *corners, uint32_t count) {
    bw_quat tilt = bwi_quat_from_rotation_vector(
        vec3(random_between(seed, -3, 3), random_between(seed, -3, 3), 0));
    for (uint32_t i = 0; i < count; i++) {
        float angle = 2 * BWI_PI * (float)i / (float)count;
        corners[i] = vec3_scale(quat_rotate(tilt, vec3(cosf(angle), sinf(angle), 0)),
                                random_between(seed, 0.1f, 1));
    }
    float area = 0;
    for (uint32_t i = 0; i < count; i++) {
        area += vec3_length(vec3_cross(corners[i], corners[(i + 1) % count])) / 2;
    }
    return area;
}

TEST(a_concave_face_is_covered_once) {
    enum { MOST = 40 };
    bwi_arena arena = {.allocator = bw_allocator_default()};
    bw_vec3 at[MOST];
    uint32_t triangles[3 * MOST];
    for (uint64_t trial = 0; trial < 500; trial++) {
        uint64_t seed = trial;
        uint32_t count = 4 + random_below(&seed, MOST - 3);
        float area = make_star(&seed, at, count);
        assert_ok(polygon_triangulate(at, count, triangles, &(int64_t){1000000}, &arena));
        for (const uint32_t *t = triangles; t < triangles + 3 * (count - 2); t += 3) {
            area -= vec3_length(
                        vec3_cross(vec3_sub(at[t[1]], at[t[0]]), vec3_sub(at[t[2]], at[t[0]]))) /
                    2;
        }
        assert_near(area, 0, 1e-5);
    }
    make_star(&(uint64_t){0}, at, MOST);
    assert_status(polygon_triangulate(at, MOST, triangles, &(int64_t){MOST}, &arena),
                  BW_ERROR_LIMIT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_way_of_writing_a_face_gives_the_same_mesh),
        cmocka_unit_test(each_material_of_each_object_or_group_is_a_mesh),
        cmocka_unit_test(seams_split_vertices_and_colours_become_linear),
        cmocka_unit_test(materials_are_found_as_exporters_refer_to_them),
        cmocka_unit_test(one_line_may_list_several_libraries),
        cmocka_unit_test(materials_survive_a_trip_through_obj_and_through_gltf),
        cmocka_unit_test(a_written_obj_has_the_rest_pose_exactly),
        cmocka_unit_test(a_written_name_cannot_become_a_statement),
        cmocka_unit_test(a_fault_is_named_with_its_line),
        cmocka_unit_test(a_file_cut_short_is_refused_until_its_face_is_whole),
        cmocka_unit_test(a_concave_face_is_covered_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
