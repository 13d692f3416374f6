#include "support/oracles.h"

#include "support/program.h"
#include "support/sample_files.h"
#include "support/testing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define ORACLES BILLOW_SOURCE_DIR "/tests/oracles/"

enum { MOST_FILES = 256 };

// Returns the path of a file with what the script printed.
static const char *run_script(const char *script, const char *const *paths, size_t count) {
    if (access(ORACLES "node_modules/@pixiv/three-vrm", R_OK) != 0) {
        skip();
    }
    assert_in_range(count, 1, MOST_FILES);
    const char *arguments[MOST_FILES + 3] = {"node", script};
    memcpy(arguments + 2, paths, count * sizeof *paths);
    const char *output = program_path(".oracle");
    (void)fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        if (freopen(output, "w", stdout)) {
            execvp(arguments[0], (char *const *)arguments);
        }
        _exit(127);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    if (status != 0) {
        fail_msg("node %s failed", script);
    }
    return output;
}

void assert_all_valid_gltf(const char *const *paths, size_t count) {
    run_script(ORACLES "validate.js", paths, count);
}

void assert_valid_gltf(const char *path) {
    assert_all_valid_gltf(&path, 1);
}

static json_t *ask_script(const char *script, const char *const *paths, size_t count) {
    json_t *files = json_load_file(run_script(script, paths, count), 0, NULL);
    assert_int_equal(json_array_size(files), count);
    return files;
}

json_t *play_in_three(const char *const *paths, size_t count) {
    return ask_script(ORACLES "poses.js", paths, count);
}

json_t *swing_in_three_vrm(const char *const *paths, size_t count) {
    return ask_script(ORACLES "springs.js", paths, count);
}

static double number_at(const json_t *list, size_t index) {
    return json_number_value(json_array_get(list, index));
}

// A triangle may start at any of its corners.
static bool has_triangle(const json_t *indices, uint32_t triangle, const uint32_t *corners) {
    for (uint32_t turn = 0; turn < 3; turn++) {
        uint32_t equal = 0;
        for (uint32_t i = 0; i < 3; i++) {
            equal += number_at(indices, 3 * triangle + i) == corners[(i + turn) % 3];
        }
        if (equal == 3) {
            return true;
        }
    }
    return false;
}

// Returns the asset's mesh at the node and primitive of the one expected.
static uint32_t check_mesh(const asset *source, const json_t *expected) {
    uint32_t index = 0;
    uint32_t count = bw_model_mesh_count(source->model);
    while (index < count &&
           (source->meshes[index].node != gltf_index(expected, "node") ||
            source->meshes[index].primitive != gltf_index(expected, "primitive"))) {
        index++;
    }
    assert_true(index < count);
    const bw_mesh *mesh = bw_model_mesh(source->model, index);
    const json_t *indices = json_object_get(expected, "triangles");
    assert_int_equal(mesh->vertex_count, gltf_index(expected, "vertex_count"));
    assert_int_equal(3 * mesh->triangle_count, json_array_size(indices));
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        assert_true(has_triangle(indices, triangle, mesh->triangles + 3 * triangle));
    }
    return index;
}

static void check_moment(const bw_model *model, const uint32_t *meshes, const json_t *moment,
                         const char *name) {
    uint32_t clip = gltf_index(moment, "clip");
    float time = (float)json_number_value(json_object_get(moment, "time"));
    assert_near(bw_model_clip_duration(model, clip),
                json_number_value(json_object_get(moment, "duration")), 1e-6);
    const json_t *points = json_object_get(moment, "points");
    const bw_vec3 *posed = NULL;
    for (size_t i = 0; i < json_array_size(points); i++) {
        const json_t *point = json_array_get(points, i);
        uint32_t mesh = meshes[(size_t)number_at(point, 0)];
        uint32_t vertex = (uint32_t)number_at(point, 1);
        posed = vertex == 0 || !posed ? posed_vertices(model, mesh, clip, time) : posed;
        bw_vec3 expected = {(float)number_at(point, 2), (float)number_at(point, 3),
                            (float)number_at(point, 4)};
        float gap = vec3_distance(posed[vertex], expected);
        if (!(gap <= 1e-4f * (1 + vec3_length(expected)))) {
            fail_msg("%s, clip %d at %g s: vertex %u of mesh %u is %g from where three.js has it",
                     name, (int)clip, time, vertex, mesh, gap);
        }
    }
}

void assert_matches_three(const asset *source, const json_t *expected, const char *name) {
    const json_t *meshes = json_object_get(expected, "meshes");
    const json_t *moments = json_object_get(expected, "moments");
    assert_int_equal(bw_model_mesh_count(source->model), json_array_size(meshes));
    assert_int_equal(bw_model_clip_count(source->model), gltf_index(expected, "clip_count"));
    uint32_t *ours = test_calloc(json_array_size(meshes) + 1, sizeof *ours);
    for (size_t i = 0; i < json_array_size(meshes); i++) {
        ours[i] = check_mesh(source, json_array_get(meshes, i));
    }
    assert_true(json_array_size(moments) > 0);
    for (size_t i = 0; i < json_array_size(moments); i++) {
        check_moment(source->model, ours, json_array_get(moments, i), name);
    }
    test_free(ours);
}
