// Scene files: what they may say, what is refused and how, and how they play.
#include "support/testing.h"

#include "formats/scene_file.h"
#include "formats/setup_file.h"
#include "scenes/show_liquid.h"

#include <stdio.h>
#include <string.h>

#define BALL "{'shape': 'circle', 'radius': 0.1}"

// Single quotes stand for double ones.
static bw_setup *tree_of(const char *text) {
    char json[2048];
    size_t length = strlen(text);
    for (size_t i = 0; i < length; i++) {
        json[i] = (char)(text[i] == '\'' ? '"' : text[i]);
    }
    bw_setup *tree = setup_file_parse((byte_span){(const uint8_t *)json, length}, NULL);
    assert_non_null(tree);
    return tree;
}

static show *start(const char *text) {
    bw_setup *tree = tree_of(text);
    bw_error error = {0};
    show *started = show_create(tree, NULL, &error);
    bw_setup_destroy(tree);
    assert_string_equal(error.message, "");
    return started;
}

typedef struct census {
    uint32_t count;
    bw_vec2 center;
    uint32_t last_color;
    bw_material last_material;
} census;

static census count_particles(const show *playing) {
    enum { MOST = 16384 };
    static bw_vec2 positions[MOST];
    static uint32_t colors[MOST];
    static uint8_t materials[MOST];
    bw_particle_layout layout = {
        sizeof layout, MOST, {&positions->x, 0}, .colors = colors, .materials = materials};
    census all = {0};
    assert_ok(bw_liquid_read_particles(playing->world, ((liquid_show *)playing->state)->liquid,
                                       &layout, &all.count));
    for (uint32_t i = 0; i < all.count; i++) {
        all.center.x += positions[i].x / (float)all.count;
        all.center.y += positions[i].y / (float)all.count;
        all.last_color = colors[i];
        all.last_material = materials[i];
    }
    return all;
}

static census play(show *playing, double seconds) {
    assert_ok(show_play(playing, seconds, NULL));
    return count_particles(playing);
}

TEST(a_fault_is_named_with_its_place) {
    static const struct {
        const char *text;
        bw_status status;
        const char *message;
    } faults[] = {
        {"{}", BW_ERROR_MISSING, "a scene needs the key"},
        {"{'liqid': {}}", BW_ERROR_UNKNOWN_NAME, "the nearest are \"liquid\""},
        {"{'version': 2, 'plasma': {}}", BW_ERROR_NEWER_VERSION, "version: the scene is version 2"},
        {"{'garments': []}", BW_ERROR_WRONG_TYPE, "a model's setup"},
        {"{'liquid': []}", BW_ERROR_WRONG_TYPE, "liquid: expected an object, and found a list"},
        {"{'liquid': {'spacing': 0}}", BW_ERROR_OUT_OF_RANGE, "liquid.spacing: 0 is outside"},
        {"{'liquid': {'capacity': 1.5}}", BW_ERROR_OUT_OF_RANGE,
         "liquid.capacity: 1.5 is not a whole"},
        {"{'liquid': {'dampng': 1}}", BW_ERROR_UNKNOWN_NAME, "the nearest are \"damping\""},
        {"{'liquid': {}, 'backdrop': 'blue'}", BW_ERROR_WRONG_TYPE, "backdrop: expected a colour"},
        {"{'liquid': {}, 'camera': {'size': [1, 0]}}", BW_ERROR_OUT_OF_RANGE, "camera.size: "},
        {"{'liquid': {}, 'world': {'gravity': [0, 1, 2]}}", BW_ERROR_COUNT_MISMATCH,
         "world.gravity: expected 2 numbers"},
        {"{'liquid': {'groups': [" BALL ", {'shape': 'circle', 'radious': 1}]}}",
         BW_ERROR_UNKNOWN_NAME,
         "liquid.groups[1].radious: no key is named \"radious\"; the nearest are \"radius\""},
        {"{'liquid': {'groups': [{'size': [1, 1]}]}}", BW_ERROR_MISSING,
         "groups[0]: the key \"shape\" is missing"},
        {"{'liquid': {'groups': [{'shape': 'cirle'}]}}", BW_ERROR_UNKNOWN_NAME,
         "the nearest are \"circle\""},
        {"{'liquid': {'capacity': 9, 'groups': [" BALL "]}}", BW_ERROR_FULL, "liquid.groups[0]: "},
        {"{'liquid': {'groups': [{'shape': 'circle', 'radius': 0, 'start': 9}]}}",
         BW_ERROR_DEGENERATE, "liquid.groups[0]: "},
        {"{'liquid': {'drains': [{'shape': 'capsule', 'radius': 1, 'points': [[0, 0]]}]}}",
         BW_ERROR_COUNT_MISMATCH, "drains[0].points: a capsule has 2"},
        {"{'liquid': {'colliders': [{'shape': 'chain', 'points': [[0, 0], [1, 'a']]}]}}",
         BW_ERROR_WRONG_TYPE, "colliders[0].points[1][1]: expected a number"},
        {"{'liquid': {'colliders': [{'shape': 'circle', 'radius': 1, 'path': [{'time': 2}, "
         "{'time': 1}]}]}}",
         BW_ERROR_OUT_OF_RANGE, "path[1].time: it must be later than 2 s"},
        {"{'liquid': {'emitters': [{'position': [0, 0]}]}}", BW_ERROR_MISSING,
         "\"velocity\" is missing"},
        {"{'liquid': {'materials': {'watter': {}}}}", BW_ERROR_UNKNOWN_NAME,
         "the nearest are \"water\""},
        {"{'liquid': {'materials': {'lava': {'like': 'oil'}}}}", BW_ERROR_MISSING,
         "lava: the key \"color\""},
        {"{'liquid': {'materials': {'lava': {'like': 'hony'}}}}", BW_ERROR_UNKNOWN_NAME,
         "no earlier entry is named \"hony\""},
        {"{'liquid': {}, 'flock': {}}", BW_ERROR_CONFLICT, "flock: the scene has a liquid already"},
        {"{'liquid': {'materials': {'oil': {'density': -1}}}}", BW_ERROR_OUT_OF_RANGE,
         "liquid.materials.oil.density: "},
    };
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        bw_setup *tree = tree_of(faults[i].text);
        bw_error error = {0};
        assert_null(show_create(tree, NULL, &error));
        assert_error(&error, faults[i].status, faults[i].message);
        bw_setup_destroy(tree);
    }
}

TEST(every_built_in_scene_starts_and_plays) {
    uint32_t liquids = 0;
    for (uint32_t i = 0; scene_file_at(i); i++) {
        bw_error error = {0};
        show *playing = scene_file_open(scene_file_at(i)->name, NULL, &error);
        assert_string_equal(error.message, "");
        assert_string_equal(playing->kind->name, scene_file_at(i)->kind);
        assert_ok(show_play(playing, 0.05, NULL));
        liquids += playing->kind == &show_liquid_kind && count_particles(playing).count > 0;
        show_destroy(playing);
    }
    assert_int_equal(liquids, 5);
}

TEST(a_group_appears_at_its_time_and_falls_under_the_scenes_gravity) {
    show *playing = start("{'world': {'gravity': [4, 0]}, 'liquid': {"
                          "'materials': {'lava': {'like': 'honey', 'color': '#ff5a1f'}},"
                          "'groups': [{'shape': 'box', 'size': [0.2, 0.1], 'position': [1, 2], "
                          "'start': 0.5, 'material': 'lava'}]}}");
    assert_int_equal(play(playing, 0.49).count, 0);
    census later = play(playing, 1.01);
    assert_int_equal(later.count, 10 * 5);
    assert_near(later.center.x, 1 + 4 * 0.5, 0.08);
    assert_near(later.center.y, 2, 0.01);
    assert_int_equal(later.last_color, 0xff5a1fff);
    assert_int_equal(later.last_material, BW_MATERIAL_CUSTOM);
    show_destroy(playing);
}

TEST(an_emitter_pours_between_its_times_and_a_drain_takes_it) {
    show *playing = start("{'world': {'gravity': [0, 0]}, 'liquid': {"
                          "'emitters': [{'position': [0, 0], 'velocity': [1, 0], 'width': 0.08, "
                          "'start': 0.5, 'stop': 1}],"
                          "'drains': [{'shape': 'polygon', 'points': [[0, -2], [1, -2], [1, 2], "
                          "[0, 2]], 'position': [1.5, 0]}]}}");
    assert_int_equal(play(playing, 0.5).count, 0);
    assert_near(play(playing, 1).count, 0.08 * 0.5 / (0.02 * 0.02), 8);
    assert_int_equal(play(playing, 2).count, 0);
    show_destroy(playing);
}

static const char *const CARRIED_CUP =
    "{'liquid': {'groups': [{'shape': 'box', 'size': [0.2, 0.1], 'position': [0, 0.05]}], "
    "'colliders': [{'shape': 'loop',"
    "'points': [[-0.1, 0], [0.1, 0], [0.1, 0.3], [-0.1, 0.3]], 'path': [{'time': 1, 'position': "
    "[1, 0]}]}]}}";

TEST(a_collider_carries_liquid_along_its_path_however_time_is_cut) {
    show *whole = start(CARRIED_CUP);
    show *cut = start(CARRIED_CUP);
    census expected = play(whole, 1.5);
    assert_near(expected.center.x, 1, 0.1);
    for (int i = 0; i < 14; i++) {
        play(cut, 0.1);
    }
    census found = play(cut, 0.1);
    assert_memory_equal(&found, &expected, sizeof found);
    show_destroy(whole);
    show_destroy(cut);
}

TEST(the_pointer_pours_the_chosen_material_and_stirs) {
    show *playing = start("{'world': {'gravity': [0, 0]}, 'liquid': {}}");
    playing->pointer = (show_pointer){0, .position = {3, 0, 0}, .choice = 1};
    census poured = play(playing, 0.1);
    assert_above(poured.count, 20);
    assert_near(poured.center.x, 3, 0.01);
    assert_int_equal(poured.last_material, BW_MATERIAL_OIL);
    assert_string_equal(playing->choice_name, "oil");
    playing->pointer = (show_pointer){1, {3, poured.center.y, 0}, .velocity = {2, 0, 0}};
    census stirred = play(playing, 0.2);
    assert_int_equal(stirred.count, poured.count);
    assert_above(stirred.center.x, 3.05);
    show_destroy(playing);
}

TEST(the_camera_holds_a_scene_that_does_not_place_it) {
    show *playing = start("{'liquid': {'colliders': [{'shape': 'box', 'size': [2, 4], 'position': "
                          "[10, 5], 'angle': 90}]}}");
    assert_vec3_near(playing->view.center, vec3(10, 5, 0), 1e-4);
    assert_between(playing->view.size[0], 4, 5);
    assert_between(playing->view.size[1], 2, 2.5);
    show_destroy(playing);
}

TEST(every_allocation_may_fail) {
    bw_setup *tree = tree_of(CARRIED_CUP);
    show *started = NULL;
    counting_allocator counter;
    for (size_t failing = 1; !started; failing++) {
        counting_allocator_init(&counter, failing);
        bw_world_def def = bw_world_def_default();
        def.allocator = &counter.allocator;
        bw_error error = {0};
        started = show_create(tree, &def, &error);
        assert_status(error.status, started ? BW_OK : BW_ERROR_OUT_OF_MEMORY);
        show_destroy(started);
        assert_int_equal(counter.live_bytes, 0);
    }
    bw_setup_destroy(tree);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fault_is_named_with_its_place),
        cmocka_unit_test(every_built_in_scene_starts_and_plays),
        cmocka_unit_test(a_group_appears_at_its_time_and_falls_under_the_scenes_gravity),
        cmocka_unit_test(an_emitter_pours_between_its_times_and_a_drain_takes_it),
        cmocka_unit_test(a_collider_carries_liquid_along_its_path_however_time_is_cut),
        cmocka_unit_test(the_pointer_pours_the_chosen_material_and_stirs),
        cmocka_unit_test(the_camera_holds_a_scene_that_does_not_place_it),
        cmocka_unit_test(every_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
