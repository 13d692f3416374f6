// The benchmark's scoring, on skirts whose figures follow from geometry.
#include "scenes/skirt_score.h"
#include "support/testing.h"

enum { COLUMNS = 50, RINGS = 20, VERTICES = COLUMNS * RINGS, EDGES = 3 * COLUMNS * (RINGS - 1) };
static const skirt_grid grid = {COLUMNS, RINGS};

static void shape_skirt(bw_vec3 *vertices, float scale, bw_vec3 shift) {
    for (uint32_t i = 0; i < VERTICES; i++) {
        vertices[i] = vec3_add_scaled(shift, skirt_rest_position(grid, i), scale);
    }
}

static skirt_quality quality_of(const bw_vec3 *vertices, const skirt_pose *pose) {
    bwi_arena arena;
    assert_ok(bwi_arena_init(&arena, NULL, NULL));
    skirt_score score;
    assert_true(skirt_score_start(&score, grid, &arena));
    assert_int_equal(score.edge_count, EDGES);
    skirt_score_add(&score, vertices, pose);
    skirt_quality quality = skirt_score_quality(&score);
    bwi_arena_free(&arena);
    return quality;
}

TEST(a_skirt_at_rest_is_faultless) {
    bw_vec3 vertices[VERTICES];
    shape_skirt(vertices, 1, vec3(0, 0, 0));
    skirt_pose pose = skirt_pose_at(0.125);
    skirt_quality quality = quality_of(vertices, &pose);
    assert_near(quality.stretch_mean, 0, 0);
    assert_near(quality.inside, 0, 0);
    assert_near(quality.pierced, 0, 0);
    assert_near(quality.hem, 0.45 + 0.03, 1e-5);
    assert_true(skirt_quality_holds(grid, &quality));
}

TEST(growth_is_stretch_and_shrinking_is_not) {
    bw_vec3 vertices[VERTICES];
    skirt_pose pose = skirt_pose_at(0);
    shape_skirt(vertices, 1.04f, vec3(0, 0, 0));
    skirt_quality quality = quality_of(vertices, &pose);
    assert_near(quality.stretch_mean, 0.04, 1e-5);
    assert_near(quality.stretch_p99, 0.04, 2e-4);
    assert_false(skirt_quality_holds(grid, &quality));
    shape_skirt(vertices, 0.9f, vec3(0, 0.1f, 0));
    assert_near(quality_of(vertices, &pose).stretch_mean, 0, 0);
}

TEST(only_vertices_over_5_mm_deep_are_inside) {
    bw_vec3 vertices[VERTICES];
    shape_skirt(vertices, 1, vec3(0, 0, 0));
    vertices[500] = vec3(0.075f, 0.6f, 0.064f);
    vertices[501] = vec3(0.075f, 0.6f, 0.066f);
    vertices[502] = vec3(-0.075f, 0.12f - 0.064f, 0);
    vertices[503] = vec3(-0.075f, 0.12f - 0.066f, 0);
    skirt_pose pose = skirt_pose_at(0);
    assert_near(quality_of(vertices, &pose).inside, 2, 0);
}

TEST(a_leg_pierces_the_skirt_only_within_its_length) {
    bw_vec3 vertices[VERTICES];
    skirt_pose pose = skirt_pose_at(0);
    shape_skirt(vertices, 1, vec3(0, 0, 0.3f));
    assert_near(quality_of(vertices, &pose).pierced, 1, 0);
    shape_skirt(vertices, 1, vec3(0, -0.7f, 0.3f));
    assert_near(quality_of(vertices, &pose).pierced, 0, 0);
    shape_skirt(vertices, 1, vec3(0, 0.4f, 0.3f));
    assert_near(quality_of(vertices, &pose).pierced, 0, 0);
}

TEST(a_nan_never_passes) {
    bw_vec3 vertices[VERTICES];
    shape_skirt(vertices, 1, vec3(0, 0, 0));
    vertices[500].x = NAN;
    skirt_pose pose = skirt_pose_at(0);
    skirt_quality quality = quality_of(vertices, &pose);
    assert_false(skirt_quality_holds(grid, &quality));
}

TEST(the_motion_follows_its_formulas) {
    const double pi = BWI_PI;
    const double time = 100 / 60.0 + 0.137 * 7;
    skirt_pose pose = skirt_pose_of(7, 100);
    assert_near(pose.hip.translation.x, 0.25 * sin(1.4 * pi * time), 1e-5);
    assert_near(pose.hip.translation.y, 0.03 * sin(4 * pi * time), 1e-5);
    assert_near(bwi_quat_to_rotation_vector(pose.hip.rotation).y, 0.8 * sin(pi * time), 1e-5);
    double swing = 35 * pi / 180 * sin(2 * pi * time);
    assert_near(bwi_quat_to_rotation_vector(pose.legs[0].rotation).x, swing, 1e-5);
    assert_near(bwi_quat_to_rotation_vector(pose.legs[1].rotation).x, -swing, 1e-5);
}

TEST(every_vertex_is_found_from_its_position) {
    for (uint32_t i = 0; i < VERTICES; i++) {
        assert_int_equal(skirt_vertex_at(grid, skirt_rest_position(grid, i)), i);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_skirt_at_rest_is_faultless),
        cmocka_unit_test(growth_is_stretch_and_shrinking_is_not),
        cmocka_unit_test(only_vertices_over_5_mm_deep_are_inside),
        cmocka_unit_test(a_leg_pierces_the_skirt_only_within_its_length),
        cmocka_unit_test(a_nan_never_passes),
        cmocka_unit_test(the_motion_follows_its_formulas),
        cmocka_unit_test(every_vertex_is_found_from_its_position),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
