// Hulls and fields, collider planes, layers and painted masks, as a setup gives them.
#include "support/wardrobe.h"

#include "space/volume.h"

enum { COLUMNS = 5, ROWS = 6, VERTICES = COLUMNS * ROWS };

#define SHEET(keys, rest)                                                                          \
    "{'automatic': false, 'garments': [{'meshes': 'Sheet', 'fixed': [{'above': 1.45}], " keys      \
    "}]" rest "}"
#define BALL                                                                                       \
    ", 'colliders': [{'name': 'knee', 'shape': 'sphere', 'joint': 'thigh.L', 'radius': 0.1}]"

static void add_cone(bw_model *model, const char *name, float outset) {
    const ring rings[] = {{1, 0.2f + outset, 0.15f + outset},
                          {0.8f, 0.25f + outset, 0.2f + outset},
                          {0.6f, 0.3f + outset, 0.25f + outset}};
    draft cone = draft_start(name, "");
    draft_tube(&cone, 12, rings, 3, 0, HIPS);
    draft_finish(&cone, model);
}

static bw_model *figure_in_layers(void) {
    bw_model *model = figure_create(1);
    add_cone(model, "Coat", 0.04f);
    add_cone(model, "Slip", 0);
    add_cone(model, "Skirt", 0.02f);
    return model;
}

#define LAYERS(coat, slip)                                                                         \
    "{'colliders': [], 'garments': [{'meshes': 'Coat'" coat "}, {'meshes': 'Slip'" slip            \
    "}, {'meshes': 'Skirt'}]}"

TEST(layers_are_found_in_any_order_and_each_sits_on_the_nearest) {
    bw_model *model = figure_in_layers();
    bw_outfit *outfit = cook_from(model, LAYERS("", ""));
    assert_memory_equal(outfit->order, ((uint32_t[]){1, 2, 0}), 3 * sizeof(uint32_t));
    assert_null(outfit->patterns[1].seats);
    assert_int_equal(outfit->patterns[0].seats[30].cloth, 2);
    assert_int_equal(outfit->patterns[2].seats[30].cloth, 1);
    bw_outfit_release(outfit);
    assert_survives_completing_and_saving(model, LAYERS("", ""));
    assert_cook_survives_no_memory(model, LAYERS("", ""));
    bw_model_destroy(model);
}

TEST(an_order_can_be_overridden_by_a_mask_but_not_go_in_a_circle) {
    bw_model *model = figure_in_layers();
    bw_outfit *outfit =
        cook_from(model, LAYERS("", ", 'over': {'garment': 'Coat', 'where': [{'below': 0.7}]}"));
    assert_above(outfit->patterns[1].layer, outfit->patterns[0].layer + 1);
    assert_int_equal(outfit->patterns[1].seats[30].cloth, 0);
    assert_int_equal(outfit->patterns[1].seats[15].cloth, BW_NONE);
    bw_outfit_release(outfit);
    assert_cook_refuses(model, LAYERS(", 'over': 'Slip'", ", 'over': ['Coat']"), BW_ERROR_CYCLE,
                        "circle: \"Coat\" under \"Slip\" under \"Coat\"");
    assert_cook_refuses(model, LAYERS(", 'over': 'Skrit'", ""), BW_ERROR_UNKNOWN_NAME, "\"Skirt\"");
    bw_model_destroy(model);
}

// The skirt is free to fall through the slip, which is held where it is modelled.
TEST(a_check_sees_a_layer_come_through) {
    bw_model *model = figure_create(1);
    add_cone(model, "Slip", 0);
    add_cone(model, "Skirt", 0.02f);
    bw_outfit *outfit =
        cook_from(model, "{'garments': [{'meshes': 'Slip', 'parameters': {'max_distance': 0, "
                         "'shear_compliance': 10}},"
                         " {'meshes': 'Skirt', 'parameters': {'shear_compliance': 10}}]}");
    bw_trial *trial = bw_trial_create(model, outfit, NULL, NULL);
    bw_world *world = bw_trial_world(trial);
    assert_ok(bw_world_set_gravity(world, vec3(0, -9, 5)));
    assert_ok(bw_trial_check(trial, BW_NONE, NULL));
    assert_below(bw_trial_figure(trial, BW_QUALITY_PENETRATION)->value, 0.01);
    // The slip is shown on its animation, and the skirt rides on where it has really swung to.
    bw_cloth slip = bw_character_cloth(world, bw_trial_character(trial), 0);
    assert_ok(bw_cloth_set(world, slip, BW_CLOTH_MAX_DISTANCE, 1000));
    assert_ok(bw_cloth_set(world, slip, BW_CLOTH_WEIGHT, 0));
    assert_ok(bw_trial_check(trial, BW_NONE, NULL));
    assert_above(bw_trial_figure(trial, BW_QUALITY_PENETRATION)->value, 0.03);
    bw_trial_destroy(trial);
    bw_outfit_release(outfit);
    bw_model_destroy(model);
}

TEST(only_masked_pairs_get_planes_and_a_mask_names_what_is_missing) {
    bw_model *model = figure_with_sheet(COLUMNS, ROWS);
    const char *json =
        SHEET("'planes': {'colliders': 'knee', 'where': [{'vertices': [0, 26, 27]}]}", BALL);
    bw_outfit *outfit = cook_from(model, json);
    assert_int_equal(outfit->patterns->plane_count, 2);
    const bwi_collider_plane *plane = outfit->patterns->planes;
    assert_int_equal(plane->particle, 26);
    assert_vec3_near(plane->normal, vec3_unit(vec3(0, 0.1f, -0.2f)), 1e-5);
    assert_vec3_near(plane->point, vec3_scale(plane->normal, 0.1f), 1e-5);
    bw_outfit_release(outfit);
    assert_survives_completing_and_saving(model, json);
    outfit = cook_from(model, SHEET("'planes': {'within': 0.15}", BALL));
    assert_int_equal(outfit->patterns->plane_count, 3);
    assert_int_equal(bw_outfit_warning_count(outfit), 0);
    bw_outfit_release(outfit);
    outfit = cook_from(model, SHEET("'planes': {'within': 0.001}", BALL));
    assert_error(bw_outfit_warning(outfit, 0), BW_ERROR_MISSING, "pair no moving vertex");
    bw_outfit_release(outfit);
    assert_cook_refuses(model, SHEET("'planes': {'colliders': 'kneee'}", BALL),
                        BW_ERROR_UNKNOWN_NAME, "planes.colliders: no collider is named \"kneee\"");
    assert_cook_refuses(model, SHEET("'planes': {'where': [{'vertices': [99]}]}", BALL),
                        BW_ERROR_BAD_INDEX, "there is no vertex 99, of 30");
    bw_model_destroy(model);
}

TEST(vertex_colours_and_textures_paint_masks_and_maps) {
    float colors[VERTICES][4] = {{0, 1, 0, 1}};
    float uvs[VERTICES][2] = {0};
    for (int i = COLUMNS * ROWS / 2; i < VERTICES; i++) {
        colors[i][0] = 0.25f;
        uvs[i][1] = 1;
    }
    bw_model *model = figure_create(1);
    draft sheet = draft_start("Sheet", "");
    draft_grid(&sheet, COLUMNS, ROWS, vec3(0, 1.5f, -0.2f), CHEST);
    sheet.mesh.colors.data = *colors;
    sheet.mesh.uvs.data = *uvs;
    draft_finish(&sheet, model);
    bw_setup *setup = setup_from(
        "{'automatic': false, 'garments': [{'meshes': 'Sheet', 'fixed': [{'color': 'green'}],"
        " 'maps': {'damping': {'color': 'red', 'range': [1, 5]},"
        " 'backstop': {'texture': {'file': 'mask', 'channel': 'blue'}},"
        " 'drag': {'rules': [{'texture': 'mask'}]}}}]}");
    bw_error error;
    assert_null(bw_outfit_cook(model, setup, NULL, &error));
    assert_error(&error, BW_ERROR_UNKNOWN_NAME, "no texture named \"mask\"");
    assert_ok(
        bw_setup_add_texture(setup, "mask", 1, 2, (uint8_t[]){255, 0, 0, 0, 0, 0, 51, 0}, NULL));
    bw_outfit *outfit = bw_outfit_cook(model, setup, NULL, &error);
    const bwi_pattern *pattern = outfit->patterns;
    assert_int_equal(count_fixed(&pattern->info), 1);
    assert_near(pattern->maps[BW_CLOTH_DAMPING][3], 1, 0);
    assert_near(pattern->maps[BW_CLOTH_DAMPING][20], 2, 0);
    assert_near(pattern->maps[BW_CLOTH_BACKSTOP][20], 0.2, 1e-6);
    assert_near(pattern->maps[BW_CLOTH_DRAG][3] - pattern->maps[BW_CLOTH_DRAG][20], 1, 0);
    bw_outfit_release(outfit);
    bw_setup_destroy(setup);
    bw_model_destroy(model);
    model = figure_with_sheet(COLUMNS, ROWS);
    assert_cook_refuses(model, SHEET("'maps': {'drag': {'color': 'red'}}", ""), BW_ERROR_MISSING,
                        "has no vertex colours");
    bw_model_destroy(model);
}

TEST(hulls_and_fields_are_made_from_meshes_in_any_unit_and_survive_saving) {
    bw_model *model = figure_create(100);
    figure_add_skirt(model);
    add_cone(model, "Barrel", 0);
    const char *json =
        "{'garments': [{'meshes': 'Skirt'}], 'colliders': [{'shape': 'hull', 'meshes': 'Barrel'},"
        " {'shape': 'field', 'meshes': 'Barrel', 'cell_size': 0.04}]}";
    bw_outfit *outfit = cook_from(model, json);
    for (int i = 0; i < 2; i++) {
        const bw_volume *volume = outfit->colliders[i].shape.volume;
        assert_between(bw_volume_distance(volume, vec3(0, 80, 15), NULL), -5.5, -4);
    }
    bw_outfit_release(outfit);
    assert_survives_completing_and_saving(model, json);
    assert_cook_refuses(model,
                        "{'garments': [{'meshes': 'Skirt'}], 'colliders': [{'shape': 'hull'}]}",
                        BW_ERROR_MISSING, "either \"points\" or \"meshes\"");
    bw_model_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(layers_are_found_in_any_order_and_each_sits_on_the_nearest),
        cmocka_unit_test(an_order_can_be_overridden_by_a_mask_but_not_go_in_a_circle),
        cmocka_unit_test(a_check_sees_a_layer_come_through),
        cmocka_unit_test(only_masked_pairs_get_planes_and_a_mask_names_what_is_missing),
        cmocka_unit_test(vertex_colours_and_textures_paint_masks_and_maps),
        cmocka_unit_test(hulls_and_fields_are_made_from_meshes_in_any_unit_and_survive_saving),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
