// Where the ground is drawn.
#include "render/stage.h"
#include "scenes/builder.h"
#include "support/testing.h"

static builder_vertex on_board(const void *bottom, float u, float v) {
    return (builder_vertex){vec3(u, *(const float *)bottom + v, 0), vec3(1, 1, 1), skin_rigid(0)};
}

static void sink(float time, bw_transform *pose) {
    pose[0].translation.y = -0.8f * time;
}

// Under a board 1 m high, in a clip that sinks it by 0.8 m.
static float ground_height(float bottom) {
    builder build;
    bw_model *model = NULL;
    builder_start(&build, &(builder_joint){"Root", BW_NONE, {0, 0, 0}}, 1, NULL);
    builder_add_surface(&build, &(builder_surface){BUILDER_SHEET, 2, 2, on_board, &bottom});
    builder_end_mesh(&build, "Board", "Plain");
    builder_add_clip(&build, &(builder_clip){"Sink", 1, sink});
    assert_ok(builder_finish(&build, &model));
    asset_material material = asset_plain_material(1, 1, 1);
    asset *built = asset_from_model(model, &material, NULL);

    bwi_arena arena;
    bwi_arena_init(&arena, NULL, NULL);
    bw_error error;
    figure board;
    assert_ok(figure_from_asset(&board, built, &arena, &error));
    figure_dress(&board, NULL);
    bw_trial *trial = bw_trial_create(model, NULL, NULL, &error);
    assert_ok(bw_trial_set(trial, BW_TRIAL_FIND_LOOPS, 0, &error));
    assert_ok(bw_trial_start(trial, 0, &error));
    stage set;
    assert_ok(stage_survey(&set, vec3(0, 1, 0), &board, trial, 1, &error));
    bw_trial_destroy(trial);
    bwi_arena_free(&arena);
    asset_destroy(built);
    bw_model_destroy(model);
    return set.ground.height;
}

TEST(what_stands_on_zero_at_rest_keeps_that_ground_and_the_rest_lies_on_its_lowest_point) {
    assert_near(ground_height(0), 0, 0);
    assert_near(ground_height(5), 4.2, 1e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            what_stands_on_zero_at_rest_keeps_that_ground_and_the_rest_lies_on_its_lowest_point),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
