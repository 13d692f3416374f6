// Files from other exporters, against three.js and the Khronos validator.
#include "formats/file.h"
#include "support/oracles.h"
#include "support/program.h"
#include "support/sample_files.h"
#include "support/testing.h"

#include <ftw.h>
#include <stdio.h>
#include <string.h>

enum { MOST_FILES = 128, LONGEST_PATH = 1024 };

typedef struct path_list {
    char texts[MOST_FILES][LONGEST_PATH];
    const char *paths[MOST_FILES];
    size_t count;
} path_list;

static path_list found;

static const char *add_path(path_list *list, const char *path) {
    assert_true(list->count < MOST_FILES);
    (void)snprintf(list->texts[list->count], LONGEST_PATH, "%s", path);
    list->paths[list->count] = list->texts[list->count];
    return list->paths[list->count++];
}

static int note_gltf(const char *path, const struct stat *file, int kind, struct FTW *place) {
    (void)file;
    (void)kind;
    (void)place;
    bool readable = !strstr(path, "-Draco/");
#ifndef BILLOW_HAS_MESHOPT
    readable = readable && !strstr(file_name(path), "meshopt");
#endif
    if (readable && (file_has_extension(path, ".gltf") || file_has_extension(path, ".glb"))) {
        add_path(&found, path);
    }
    return 0;
}

static void find_gltf_files(void) {
    found.count = 0;
    assert_int_equal(nftw(asset_path("conformance"), note_gltf, 8, 0), 0);
    add_path(&found, asset_path("vrm/Farmgurl.vrm"));
}

TEST(every_gltf_is_posed_as_three_js_poses_it) {
    find_gltf_files();
    add_path(&found, asset_path("characters/Formal.gltf"));
    json_t *expected = play_in_three(found.paths, found.count);
    for (size_t i = 0; i < found.count; i++) {
        const asset *source = must_read(found.paths[i]);
        assert_int_equal(source->warning_count, 0);
        assert_matches_three(source, json_array_get(expected, i), found.paths[i]);
    }
    json_decref(expected);
}

TEST(every_gltf_is_written_as_one_valid_file_that_plays_the_same) {
    static path_list written;
    static path_list valid;
    find_gltf_files();
    for (size_t i = 0; i < found.count; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "%zu.%s", i, i % 4 ? "glb" : "gltf");
        const char *path = add_path(&written, program_path(name));
        assert_ok(gltf_document_write(must_read(found.paths[i])->document, path, NULL));
        // This source is not valid itself: the joints of its skin have no common root.
        if (strcmp(file_name(found.paths[i]), "Animation_Skin_06.gltf") != 0) {
            add_path(&valid, path);
        }
    }
    assert_all_valid_gltf(valid.paths, valid.count);
    json_t *expected = play_in_three(written.paths, written.count);
    for (size_t i = 0; i < found.count; i++) {
        assert_matches_three(must_read(found.paths[i]), json_array_get(expected, i),
                             found.paths[i]);
    }
    json_decref(expected);
}

TEST(draco_is_refused_by_name) {
    assert_unreadable(asset_path("conformance/khronos/RiggedSimple-Draco/RiggedSimple.gltf"),
                      BW_ERROR_UNSUPPORTED, "Draco");
}

// A face of n corners makes n - 2 triangles.
TEST(every_obj_has_its_faces_and_converts_to_valid_gltf) {
    static const struct {
        const char *name;
        uint32_t triangles;
    } files[] = {
        {"conformance/obj/cornell_box.obj", 2 * 18},
        {"conformance/obj/cube-vertexcol.obj", 2 * 6},
        {"conformance/obj/leading-decimal-dot-issue-201.obj", 1},
        {"conformance/obj/cube_mtllib_after_g.obj", 12},
        {"conformance/obj/concave_polygon.obj", 66 - 2},
        {"conformance/obj/box_without_lineending.obj", 2 * 6},
        {"garments/mh_F_Dress_04.obj", 2 * 1610},
    };
    static path_list written;
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        const asset *source = must_read(asset_path(files[i].name));
        uint32_t triangles = 0;
        for (uint32_t mesh = 0; mesh < bw_model_mesh_count(source->model); mesh++) {
            triangles += bw_model_mesh(source->model, mesh)->triangle_count;
        }
        assert_int_equal(triangles, files[i].triangles);
        const char *path = add_path(&written, program_path(file_name(files[i].name)));
        assert_ok(gltf_document_write(source->document, path, NULL));
    }
    assert_all_valid_gltf(written.paths, written.count);
}

// The face is a ring with a slit, so a wrong cut leaves a triangle facing backwards.
TEST(a_real_concave_face_is_cut_with_no_overlap) {
    const asset *source = must_read(asset_path("conformance/obj/concave_polygon.obj"));
    const bw_mesh *mesh = bw_model_mesh(source->model, 0);
    const bw_vec3 *at = posed_vertices(source->model, 0, BW_NONE, 0);
    bw_vec3 sum = {0};
    float area = 0;
    for (const uint32_t *t = mesh->triangles; t < mesh->triangles + 3 * mesh->triangle_count;
         t += 3) {
        bw_vec3 normal = vec3_cross(vec3_sub(at[t[1]], at[t[0]]), vec3_sub(at[t[2]], at[t[0]]));
        sum = vec3_add(sum, normal);
        area += vec3_length(normal);
    }
    assert_near(area / vec3_length(sum), 1, 1e-4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_gltf_is_posed_as_three_js_poses_it),
        cmocka_unit_test(every_gltf_is_written_as_one_valid_file_that_plays_the_same),
        cmocka_unit_test(draco_is_refused_by_name),
        cmocka_unit_test(every_obj_has_its_faces_and_converts_to_valid_gltf),
        cmocka_unit_test(a_real_concave_face_is_cut_with_no_overlap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
