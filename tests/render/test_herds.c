// Instanced boids, against known geometry. Any message from the validation layer fails.
#include "formats/scene_file.h"
#include "render/artist.h"
#include "render/pixels.h"
#include "render/renderer.h"
#include "support/program.h"

#include <stdlib.h>
#include <string.h>

enum { SIDE = 200 };

typedef struct easel {
    renderer *device;
    bwi_arena arena;
} easel;

static easel set_up(void) {
    setenv("BILLOW_VALIDATE", "1", 1);
    easel made = {.device = renderer_open(NULL, NULL)};
    assert_non_null(made.device);
    bwi_arena_init(&made.arena, NULL, NULL);
    return made;
}

static void put_away(easel *it) {
    assert_ok(renderer_close(it->device, NULL));
    bwi_arena_free(&it->arena);
}

static picture paint(easel *it, const frame *contents) {
    picture image;
    assert_ok(picture_create(&image, contents->width, contents->height, &it->arena, NULL));
    assert_ok(renderer_draw_picture(it->device, contents, &image, NULL));
    return image;
}

// From 100 m, where a pixel is 2 cm.
static picture paint_birds(easel *it, const herd_instance *birds, uint32_t count, uint32_t level) {
    herd group = {creature_mesh(CREATURE_BIRD, level, &it->arena), birds, count, 1,
                  .gait = GAIT_FLAP};
    return paint(it, &(frame){.width = SIDE,
                              .height = SIDE,
                              .camera = {.distance = 100, .field_of_view = 0.04f},
                              .to_light = {0, 0, 1},
                              .radius = 2,
                              .habitat.haze = 1e6f,
                              .herds = &group,
                              .herd_count = 1});
}

TEST(each_instance_has_its_own_place_turn_colour_and_wingbeat_at_every_level) {
    const bw_quat heading_right = {0, sqrtf(0.5f), 0, sqrtf(0.5f)};
    const bw_quat diving = {0.28f, 0, 0, 0.96f}; // From dead ahead, a wing has no area.
    const herd_instance birds[] = {{{-1, 1, 0}, 0.35f, diving, {255, 0, 0, 255}},
                                   {{1, 1, 0}, 0.85f, diving, {0, 255, 0, 255}},
                                   {{0, -1, 0}, 0.35f, heading_right, {0, 0, 255, 255}}};
    easel it = set_up();
    for (uint32_t level = 0; level < CREATURE_LEVELS; level++) {
        picture image = paint_birds(&it, birds, 3, level);
        patch raised = find_pixels(&image, is_red);
        patch lowered = find_pixels(&image, is_green);
        patch turned = find_pixels(&image, is_blue);
        assert_near((raised.left + raised.right) / 2, 50, 4);
        assert_near((lowered.left + lowered.right) / 2, 150, 4);
        assert_below(raised.top, 50 - 9);
        assert_above(lowered.bottom, 50 + 9);
        assert_above(lowered.y - raised.y, 6);
        assert_near(turned.right, 100 + 25, 5);
        assert_between(turned.y, 130, 155);
    }
    put_away(&it);
}

TEST(a_species_is_one_call_for_each_level_and_holds_only_what_is_in_view) {
    const char *text = "{\"camera\": {\"size\": [20, 20]}, \"flock\": {\"setting\": \"sea\","
                       " \"ground\": -50, \"species\": [{\"count\": 2000, \"model\": \"fish\","
                       " \"length\": 0.8, \"start\": {\"center\": [0, 0, 0],"
                       " \"half_size\": [30, 30, 30]}}]}}";
    program_write("school.json", text, strlen(text));
    show *scene = scene_file_open(program_path("school.json"), NULL, NULL);
    assert_non_null(scene);
    easel it = set_up();
    frame contents = {.width = SIDE, .height = SIDE};
    assert_ok(artist_frame(scene, &(viewpoint){.zoom = 1}, &contents, &it.arena, NULL));
    assert_int_equal(contents.herd_count, 1 + CREATURE_LEVELS);
    uint32_t drawn = 0;
    for (const herd *level = &contents.herds[1]; level <= &contents.herds[CREATURE_LEVELS];
         level++) {
        assert_above(level->instance_count, 1);
        assert_true(level == &contents.herds[1] ||
                    level->mesh.vertex_count < level[-1].mesh.vertex_count);
        drawn += level->instance_count;
    }
    assert_between(drawn, 300, 1500);
    picture with_fish = paint(&it, &contents);
    contents.herd_count = 0;
    picture empty_sea = paint(&it, &contents);
    assert_above(find_changes(&with_fish, &empty_sea, 20).area, 500);
    put_away(&it);
    show_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_instance_has_its_own_place_turn_colour_and_wingbeat_at_every_level),
        cmocka_unit_test(a_species_is_one_call_for_each_level_and_holds_only_what_is_in_view),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
