// Flocks in scene files, and the flock benchmark.
#include "formats/scene_file.h"
#include "scenes/show_flock.h"
#include "support/program.h"
#include "support/testing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Single quotes stand for double ones.
static show *open_flock(const char *keys, bw_error *error) {
    char text[2048];
    int length = snprintf(text, sizeof text, "{'flock': {%s}}", keys);
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    program_write("flock.json", text, (size_t)length);
    return scene_file_open(program_path("flock.json"), NULL, error);
}

static show *must_open(const char *keys) {
    bw_error error;
    show *opened = open_flock(keys, &error);
    if (!opened) {
        fail_msg("%s", error.message);
    }
    return opened;
}

static bw_flock flock_of(const show *scene) {
    return ((const flock_show *)scene->state)->flock;
}

static bw_boid_state boid_at(const show *scene, uint32_t row) {
    bw_boid_state state = bw_boid_state_default();
    assert_ok(bw_flock_get_boid(scene->world, flock_of(scene),
                                bw_flock_boid(scene->world, flock_of(scene), row), &state));
    return state;
}

TEST(a_scene_sets_every_parameter_of_a_species_by_its_name) {
    for (uint32_t i = 0; i < BW_SPECIES_COLOR; i++) {
        const bw_parameter *row = bw_parameter_at(BW_PARAMETERS_SPECIES, i);
        float value = row->default_value == row->minimum ? row->maximum : row->minimum;
        const char *flag = value > 0 ? "true" : "false";
        char number[32];
        snprintf(number, sizeof number, "%.9g", value);
        char keys[256];
        snprintf(keys, sizeof keys, "'planar': true, 'species': [{'count': 2, '%s': %s}]",
                 row->name, row->type == BW_PARAMETER_BOOLEAN ? flag : number);
        show *scene = must_open(keys);
        assert_near(bw_flock_get_species(scene->world, flock_of(scene), 0, i), value, 0);
        assert_near(bw_flock_get(scene->world, flock_of(scene), BW_FLOCK_PLANAR), 1, 0);
        show_destroy(scene);
    }
}

TEST(a_scenes_boids_follow_its_guides_and_stay_out_of_its_obstacles) {
    show *scene =
        must_open("'setting': 'sea', 'ground': -3, 'species': [{'name': 'cod', 'count': 30,"
                  "  'color': '#102030', 'start': {'center': [-15, 0, 0]}}],"
                  "'obstacles': [{'half_size': [3, 3, 3]},"
                  "  {'shape': 'sphere', 'center': [10, 0, 0], 'radius': 2}],"
                  "'guides': [{'species': ['cod'], 'position': [30, -5, 0]}]");
    for (int frame = 0; frame < 120; frame++) {
        assert_ok(show_play(scene, 0.1, NULL));
        for (uint32_t row = 0; row < 30; row++) {
            bw_vec3 at = boid_at(scene, row).position;
            assert_above(at.y, -3);
            assert_above(vec3_length(at), 0.7 * 3);
            assert_above(vec3_distance(at, vec3(10, 0, 0)), 2);
        }
    }
    assert_near(boid_at(scene, 0).position.x, 30, 12);
    assert_int_equal(boid_at(scene, 0).color, 0x102030);
    show_destroy(scene);
}

TEST(a_reload_keeps_the_boids_flying_under_the_new_rules) {
    show *before = must_open("'species': [{'count': 20}, {'count': 5}]");
    show *after = must_open("'species': [{'count': 10, 'max_speed': 3}, {'count': 8}]");
    assert_ok(show_play(before, 1, NULL));
    after->kind->inherit(after, before);
    assert_vec3_near(boid_at(after, 9).position, boid_at(before, 9).position, 0);
    assert_vec3_near(boid_at(after, 14).velocity, boid_at(before, 24).velocity, 0);
    assert_ok(show_play(after, 0.05, NULL));
    assert_near(vec3_length(boid_at(after, 9).velocity), 3, 1e-3);
    show_destroy(before);
    show_destroy(after);
}

TEST(the_pointer_scares_boids_away) {
    show *scene = must_open("'species': [{'count': 1, 'start': {'half_size': [0, 0, 0],"
                            "  'velocity': [0, 0, 2]}}]");
    scene->pointer = (show_pointer){.tool = 1, .position = {1, 0, 0}};
    assert_ok(show_play(scene, 0.5, NULL));
    assert_below(boid_at(scene, 0).position.x, -0.5);
    show_destroy(scene);
}

TEST(a_faulty_scene_is_refused_with_its_place_and_its_cause) {
    static const struct {
        const char *keys;
        bw_status status;
        const char *part;
    } faults[] = {
        {"", BW_ERROR_MISSING, "species"},
        {"'species': [{'radius': 0}]", BW_ERROR_OUT_OF_RANGE, "species[0].radius"},
        {"'species': [{'cohesian': 1}]", BW_ERROR_UNKNOWN_NAME, "\"cohesion\""},
        {"'species': [{'name': 'hawk'}, {'flees': ['hawks']}]", BW_ERROR_UNKNOWN_NAME, "\"hawk\""},
        {"'species': [{'flees': [1]}]", BW_ERROR_WRONG_TYPE, "flees"},
        {"'species': [{'name': 'a'}, {'name': 'a'}]", BW_ERROR_DUPLICATE_NAME, "species[1].name"},
        {"'species': [{'name': 'a', 'flees': ['a'], 'chases': ['a']}]", BW_ERROR_CONFLICT, "flees"},
        {"'species': [{'count': 2000000}, {}]", BW_ERROR_LIMIT, "2001000 boids"},
        {"'species': [{'count': 50000}], 'warm_up': 120", BW_ERROR_LIMIT, "warm_up"},
        {"'species': [], 'bounds': {'half_size': [1, 0, 1]}", BW_ERROR_DEGENERATE, "half_size"},
        {"'species': [], 'guides': [{'kind': 'path'}]", BW_ERROR_MISSING, "points"},
        {"'species': [], 'obstacles': [{'half_size': [1, -1, 1]}]", BW_ERROR_OUT_OF_RANGE, "0.001"},
    };
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        bw_error error;
        assert_null(open_flock(faults[i].keys, &error));
        assert_error(&error, faults[i].status, faults[i].part);
    }
}

static double figure(const char *json, const char *key) {
    assert_contains(json, key);
    return strtod(strchr(strstr(json, key), ':') + 1, NULL);
}

// A sphere of radius 5 holds 10.47 boids at this density, less 11% at the faces of a cube of
// side 50.
TEST(the_benchmark_finds_every_neighbour_within_its_memory) {
    program_run run = run_billow("bench", "flock", "--size", "2500", "--frames", "3", "--json");
    assert_int_equal(run.exit_code, 0);
    assert_near(figure(run.out, "\"neighbours\""), 10.47 * 0.89, 0.3);
    assert_contains(run.out, "\"equals_brute_force\": true");
    run = run_billow("bench", "flock", "--size", "70000", "--frames", "1", "--json");
    assert_below(figure(run.out, "\"bytes_per_boid\""), 128);
    assert_int_equal(run_billow("bench", "flock", "--instances", "2").exit_code, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scene_sets_every_parameter_of_a_species_by_its_name),
        cmocka_unit_test(a_scenes_boids_follow_its_guides_and_stay_out_of_its_obstacles),
        cmocka_unit_test(a_reload_keeps_the_boids_flying_under_the_new_rules),
        cmocka_unit_test(the_pointer_scares_boids_away),
        cmocka_unit_test(a_faulty_scene_is_refused_with_its_place_and_its_cause),
        cmocka_unit_test(the_benchmark_finds_every_neighbour_within_its_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
