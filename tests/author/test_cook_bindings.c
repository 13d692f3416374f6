// Mesh springs, merging, and what each drawn vertex follows.
#include "support/wardrobe.h"

#include "mesh/pieces.h"
#include "mesh/triangle.h"

#include <stdio.h>

#define PLAIN "{'automatic': false, 'garments': "
#define HUNG "'meshes': 'Sheet', 'fixed': [{'above': 1.5}]"

// How much a vertex of the first mesh follows one cloth's particles.
static float share_of(const bw_outfit *outfit, uint32_t cloth, uint32_t vertex) {
    const bwi_binding *binding = outfit->patterns->bindings;
    const bwi_influences *influences = &binding->influences;
    float share = 0;
    for (uint32_t i = vertex * influences->count; i < (vertex + 1) * influences->count; i++) {
        if ((binding->cloths ? binding->cloths[i] : 0) == cloth &&
            influences->sources[i] < outfit->patterns[cloth].info.particle_count) {
            share += influences->weights[i];
        }
    }
    return share;
}

// The weighted mean of the particles that a vertex follows, or itself if it follows the skin.
static bw_vec3 point_followed(const bwi_pattern *pattern, uint32_t vertex) {
    const bwi_influences *influences = &pattern->bindings->influences;
    bw_vec3 point = {0};
    for (uint32_t i = vertex * influences->count; i < (vertex + 1) * influences->count; i++) {
        uint32_t source = influences->sources[i];
        point = vec3_add_scaled(point,
                                source < pattern->info.particle_count
                                    ? pattern->info.rest_positions[source]
                                    : pattern->bindings->positions[vertex],
                                influences->weights[i]);
    }
    return point;
}

static float area_of(const bw_cloth_info *info) {
    float area = 0;
    for (size_t i = 0; i < info->triangle_count; i++) {
        area += triangle_area(info->rest_positions, info->triangles + 3 * i);
    }
    return area;
}

TEST(a_mesh_springs_weight_rises_smoothly_from_the_edge_of_its_region) {
    bw_outfit *outfit = cook_once(
        figure_with_sheet(3, 9),
        "{'garments': [{'meshes': 'Sheet', 'region': [{'below': 1.2}], 'falloff': 0.4}]}");
    const bwi_pattern *pattern = outfit->patterns;
    const float smooth_step[] = {0, 0.15625f, 0.5f, 0.84375f, 1, 1, 1};
    assert_int_equal(pattern->info.kind, BW_KIND_MESH_SPRING);
    assert_int_equal(pattern->info.particle_count, 3 * 7);
    for (uint32_t i = 0; i < 3 * 7; i++) {
        assert_int_equal(pattern->info.fixed[i], i < 3);
        assert_near(pattern->maps[BW_CLOTH_WEIGHT][i], smooth_step[i / 3], 1e-3);
    }
    assert_above(pattern->parameters[BW_CLOTH_SHAPE_FREQUENCY], 1);
    assert_int_equal(pattern->anchor, CHEST);
    bw_outfit_release(outfit);
}

TEST(a_painted_weight_is_a_mesh_springs_region) {
    bw_outfit *outfit = cook_once(
        figure_with_sheet(2, 4), "{'garments': [{'meshes': 'Sheet', 'preset': 'soft_spring', "
                                 "'maps': {'weight': {'values': [0, 0, 0, 0, 0.3, 0.3, 1, 1]}}}]}");
    assert_int_equal(bw_outfit_cloth(outfit, 0)->particle_count, 6);
    assert_int_equal(count_fixed(bw_outfit_cloth(outfit, 0)), 2);
    assert_near(outfit->patterns->maps[BW_CLOTH_WEIGHT][2], 0.3f, 0);
    bw_outfit_release(outfit);
}

TEST(a_spring_on_the_body_leaves_a_skirts_colliders_as_they_were) {
    bw_model *model = figure_create(1);
    figure_add_body(model, true);
    figure_add_skirt(model);
    bw_outfit *alone = cook_from(model, "{'garments': [{'meshes': 'Skirt'}]}");
    bw_outfit *both = cook_once(model, "{'garments': [{'meshes': 'Skirt'}, "
                                       "{'meshes': 'Body', 'region': [{'joint': 'thigh.L'}]}]}");
    assert_int_equal(both->collider_count, alone->collider_count);
    for (uint32_t i = 0; i < alone->collider_count; i++) {
        assert_near(both->colliders[i].shape.radius, alone->colliders[i].shape.radius, 0);
        assert_false(both->patterns[1].touches[i]);
    }
    bw_outfit_release(alone);
    bw_outfit_release(both);
}

TEST(merging_keeps_a_sheets_outline_its_fixed_edge_and_each_vertexs_place) {
    bw_outfit *outfit =
        cook_once(figure_with_sheet(21, 21), PLAIN "[{" HUNG ", 'merge_distance': 0.25}]}");
    const bwi_pattern *pattern = outfit->patterns;
    assert_between(pattern->info.particle_count, 30, 90);
    assert_near(area_of(&pattern->info), 4, 1e-4);
    for (uint32_t i = 0; i < pattern->info.particle_count; i++) {
        assert_int_equal(pattern->info.fixed[i], pattern->info.rest_positions[i].y > 1.45f);
    }
    for (uint32_t vertex = 0; vertex < 21 * 21; vertex++) {
        assert_vec3_near(point_followed(pattern, vertex), pattern->bindings->positions[vertex],
                         1e-4);
        assert_near(share_of(outfit, 0, vertex), vertex >= 21, 1e-5);
    }
    bw_outfit_release(outfit);
}

// Two legs 1 cm apart, either side of x = 0.
static bw_model *trousers(void) {
    ring rings[16];
    for (int i = 0; i < 16; i++) {
        rings[i] = (ring){1.5f - 0.03f * (float)i, 0.1f, 0.1f};
    }
    bw_model *model = figure_create(1);
    draft legs = draft_start("Sheet", "");
    draft_tube(&legs, 24, rings, 16, 0.105f, HIPS);
    draft_tube(&legs, 24, rings, 16, -0.105f, HIPS);
    draft_finish(&legs, model);
    return model;
}

TEST(merged_trouser_legs_a_centimetre_apart_stay_two_tubes) {
    const float distances[] = {0.04f, 0.08f, 0.15f};
    uint32_t last_count = 2 * 24 * 16;
    for (size_t d = 0; d < sizeof distances / sizeof *distances; d++) {
        char json[256];
        (void)snprintf(json, sizeof json, PLAIN "[{" HUNG ", 'merge_distance': %g}]}",
                       distances[d]);
        bw_outfit *outfit = cook_once(trousers(), json);
        const bwi_pattern *pattern = outfit->patterns;
        const bw_cloth_info *info = &pattern->info;
        bwi_topology topology;
        bwi_pieces pieces;
        assert_true(bwi_topology_build(&topology, info->triangles, info->triangle_count,
                                       info->particle_count, &outfit->arena));
        assert_true(bwi_pieces_find(&pieces, &topology, &outfit->arena));
        assert_int_equal(pieces.count, 2);
        // Euler's characteristic of a tube is 0.
        assert_int_equal(info->particle_count + info->triangle_count,
                         topology.first_neighbour[info->particle_count] / 2);
        assert_true(info->particle_count < last_count && count_fixed(info) < info->particle_count);
        for (uint32_t vertex = 0; vertex < 2 * 24 * 16; vertex++) {
            assert_true((point_followed(pattern, vertex).x > 0) == (vertex < 24 * 16));
        }
        last_count = info->particle_count;
        bw_outfit_release(outfit);
    }
}

TEST(merging_makes_one_sheet_of_a_cape_and_its_lining_and_leaves_a_distant_one_alone) {
    bw_model *model = figure_with_sheet(5, 5);
    draft others = draft_start("Others", "");
    draft_grid(&others, 4, 4, vec3(0.05f, 1.45f, -0.19f), CHEST);
    draft_grid(&others, 3, 3, vec3(0, 1.5f, 0.2f), CHEST);
    draft_finish(&others, model);
    bw_outfit *outfit = cook_once(
        model, PLAIN
        "[{'meshes': ['Others', 'Sheet'], 'fixed': [{'above': 1.5}], 'merge_distance': 0.02}]}");
    assert_int_equal(bw_outfit_cloth(outfit, 0)->particle_count, 25 + 9);
    for (uint32_t vertex = 0; vertex < 16; vertex++) {
        bw_vec3 behind =
            vec3_add(outfit->patterns->bindings->positions[vertex], vec3(0, 0, -0.01f));
        assert_vec3_near(point_followed(outfit->patterns, vertex), behind, 1e-5);
    }
    bw_outfit_release(outfit);
}

TEST(influence_blends_a_vertex_with_its_skinning) {
    bw_outfit *outfit = cook_once(figure_with_sheet(2, 5), PLAIN
                                  "[{" HUNG ", 'influence': {'curve': [[0, 0], [1, 0.8]]}}]}");
    for (uint32_t row = 0; row < 5; row++) {
        assert_near(share_of(outfit, 0, 2 * row), 0.2 * row, 1e-4);
    }
    bw_outfit_release(outfit);
}

#define SHARED(keys)                                                                               \
    PLAIN "[{" HUNG keys ", 'influence': {'values': [0, 0, 0.3, 0.1, 1, 1]}}, "                    \
          "{'name': 'Second', " HUNG ", 'influence': {'values': [0, 0, 0.5, 0.1, 1, 0]}}]}"

TEST(two_garments_share_a_mesh_by_their_influence) {
    bw_outfit *outfit = cook_once(figure_with_sheet(2, 3), SHARED(""));
    const float shares[6][2] = {{0, 0}, {0, 0}, {0.3f, 0.5f}, {0.1f, 0.1f}, {0.5f, 0.5f}, {1, 0}};
    for (uint32_t i = 0; i < 12; i++) {
        assert_near(share_of(outfit, i % 2, i / 2), shares[i / 2][i % 2], 1e-5);
    }
    assert_int_equal(bw_outfit_cloth(outfit, 1)->mesh_count, 0);
    bw_outfit_release(outfit);
}

TEST(a_vertex_that_follows_its_strongest_has_one_source) {
    bw_outfit *outfit = cook_once(figure_with_sheet(2, 3), SHARED(", 'binding': 'strongest'"));
    assert_int_equal(outfit->patterns->bindings->influences.count, 1);
    assert_near(share_of(outfit, 1, 2), 1, 0);
    assert_near(share_of(outfit, 0, 3) + share_of(outfit, 1, 3), 0, 0);
    assert_near(share_of(outfit, 0, 5), 1, 0);
    bw_outfit_release(outfit);
}

TEST(a_bad_spring_or_binding_is_refused) {
    bw_model *model = figure_with_sheet(2, 2);
    assert_cook_refuses(model, PLAIN "[{'meshes': 'Sheet', 'region': [{'above': 9}]}]}",
                        BW_ERROR_MISSING, "region has no vertex");
    assert_cook_refuses(model, PLAIN "[{" HUNG ", 'kind': 'mesh_spring'}]}", BW_ERROR_CONFLICT,
                        "fixed");
    assert_cook_refuses(model, PLAIN "[{" HUNG ", 'merge_distance': -1}]}", BW_ERROR_OUT_OF_RANGE,
                        "merge_distance");
    assert_cook_refuses(model, PLAIN "[{" HUNG ", 'binding': 'strong'}]}", BW_ERROR_UNKNOWN_NAME,
                        "strongest");
    assert_cook_refuses(model, PLAIN "[{" HUNG ", 'influence': {'values': [0, 0, 2, 1]}}]}",
                        BW_ERROR_OUT_OF_RANGE, "vertex 2");
    bw_model_destroy(model);
}

TEST(every_preset_cooks_on_a_mesh_and_on_a_chain_and_survives_completing) {
    bw_model *model = figure_with_sheet(3, 3);
    for (uint32_t i = 0; i < bw_preset_count(); i++) {
        char json[256];
        (void)snprintf(json, sizeof json,
                       "{'garments': [{'meshes': 'Sheet', 'preset': '%s'}, {'roots': 'thigh.L', "
                       "'preset': '%s'}]}",
                       bw_preset_at(i)->name, bw_preset_at(i)->name);
        assert_survives_completing_and_saving(model, json);
    }
    assert_null(bw_preset_at(bw_preset_count()));
    bw_model_destroy(model);
}

TEST(merged_and_shared_meshes_survive_saving_and_the_failure_of_each_allocation) {
    const char *json =
        "{'garments': [{" HUNG ", 'merge_distance': 0.12, 'influence': {'curve': [[0, 0.5]]}}, "
        "{'name': 'Wobble', 'meshes': 'Sheet', 'region': [{'below': 1.3}]}]}";
    bw_model *model = figure_with_sheet(4, 4);
    assert_survives_completing_and_saving(model, json);
    assert_cook_survives_no_memory(model, json);
    bw_model_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mesh_springs_weight_rises_smoothly_from_the_edge_of_its_region),
        cmocka_unit_test(a_painted_weight_is_a_mesh_springs_region),
        cmocka_unit_test(a_spring_on_the_body_leaves_a_skirts_colliders_as_they_were),
        cmocka_unit_test(merging_keeps_a_sheets_outline_its_fixed_edge_and_each_vertexs_place),
        cmocka_unit_test(merged_trouser_legs_a_centimetre_apart_stay_two_tubes),
        cmocka_unit_test(
            merging_makes_one_sheet_of_a_cape_and_its_lining_and_leaves_a_distant_one_alone),
        cmocka_unit_test(influence_blends_a_vertex_with_its_skinning),
        cmocka_unit_test(two_garments_share_a_mesh_by_their_influence),
        cmocka_unit_test(a_vertex_that_follows_its_strongest_has_one_source),
        cmocka_unit_test(a_bad_spring_or_binding_is_refused),
        cmocka_unit_test(every_preset_cooks_on_a_mesh_and_on_a_chain_and_survives_completing),
        cmocka_unit_test(
            merged_and_shared_meshes_survive_saving_and_the_failure_of_each_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
