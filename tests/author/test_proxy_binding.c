// Garments on proxies: what carries over, how vertices are bound, and the limit of joints.
#include "support/wardrobe.h"

#include "author/proxy.h"

enum { COLUMNS = 40, RINGS = 16, VERTICES = COLUMNS * RINGS };

#define GOWN(keys) "{'garments': [{'meshes': 'Gown', " keys "}]}"
#define PLAIN(keys) "{'automatic': false, 'garments': [{" keys "}]}"

// From the waist at 1 down to 0.55. The lower half of each side follows that thigh.
static bw_model *figure_in_gown(void) {
    bw_model *model = figure_create(1);
    figure_add_body(model, true);
    ring rings[RINGS];
    for (uint32_t i = 0; i < RINGS; i++) {
        rings[i] =
            (ring){1 - 0.03f * (float)i, 0.22f + 0.008f * (float)i, 0.14f + 0.012f * (float)i};
    }
    draft gown = draft_start("Gown", "Silk");
    draft_tube(&gown, COLUMNS, rings, RINGS, 0, HIPS);
    for (uint32_t i = VERTICES / 2; i < VERTICES; i++) {
        gown.joints[i] = gown.positions[i].x > 0 ? LEFT_THIGH : RIGHT_THIGH;
    }
    draft_finish(&gown, model);
    return model;
}

// The mean of the particles that a drawn vertex follows, and its weight on them.
static float weight_on_cloth(const bwi_pattern *pattern, size_t vertex, bw_vec3 *mean) {
    const bwi_influences *bound = &pattern->bindings->influences;
    float total = 0;
    *mean = vec3(0, 0, 0);
    for (size_t i = vertex * bound->count; i < (vertex + 1) * bound->count; i++) {
        if (bound->sources[i] < pattern->info.particle_count) {
            *mean = vec3_add_scaled(*mean, pattern->info.rest_positions[bound->sources[i]],
                                    bound->weights[i]);
            total += bound->weights[i];
        }
    }
    *mean = vec3_scale(*mean, 1 / max_float(total, 1e-9f));
    return total;
}

TEST(skin_and_fixed_regions_carry_over_and_the_proxy_covers_only_what_moves) {
    bw_outfit *outfit =
        cook_once(figure_in_gown(), GOWN("'proxy': {'vertices': 80}, 'fixed': [{'above': 0.9}]"));
    const bwi_pattern *pattern = outfit->patterns;
    assert_between(pattern->info.particle_count, 78, 80);
    assert_above(count_fixed(&pattern->info), 8);
    for (uint32_t i = 0; i < pattern->info.particle_count; i++) {
        bw_vec3 at = pattern->info.rest_positions[i];
        uint32_t joint =
            pattern->bones[pattern->skin.sources[(size_t)i * pattern->skin.count]].joint;
        assert_below(at.y, 0.93);
        assert_true(pattern->info.fixed[i] ? at.y > 0.85f : at.y < 0.9f);
        assert_true(at.y < 0.8f || joint == HIPS);
        assert_true(at.y > 0.75f || fabsf(at.x) < 0.06f ||
                    joint == (at.x > 0 ? LEFT_THIGH : RIGHT_THIGH));
    }
    assert_below(pattern->bindings->influences.count, 4);
    for (size_t vertex = 0; vertex < VERTICES; vertex++) {
        bw_vec3 at = pattern->bindings->positions[vertex];
        bw_vec3 mean;
        float weight = weight_on_cloth(pattern, vertex, &mean);
        assert_true(at.y < 0.9f || weight == 0);
        assert_true(at.y > 0.72f || (weight > 0.999f && vec3_distance(mean, at) < 0.03f));
    }
    bw_outfit_release(outfit);
}

TEST(paint_on_the_drawn_vertices_survives_a_change_of_proxy) {
    bw_model *model = figure_in_gown();
    bw_setup *setup =
        setup_from(GOWN("'proxy': {'vertices': 40}, 'maps': {'damping': {'values': []}}"));
    bw_value garment =
        bw_setup_at(setup, bw_setup_find(setup, bw_setup_root(setup), "garments"), 0);
    bw_value values =
        bw_setup_at(setup, bw_setup_at(setup, bw_setup_find(setup, garment, "maps"), 0), 0);
    const bw_mesh *gown = bw_model_mesh(model, bw_model_mesh_count(model) - 1);
    for (size_t i = 0; i < VERTICES; i++) {
        bw_setup_set_number(setup, values, NULL, 1 + gown->positions.data[3 * i]);
    }
    assert_ok(bw_setup_complete(setup, model, NULL));
    bw_setup_set_number(setup, bw_setup_find(setup, garment, "proxy"), "vertices", 90);
    bw_outfit *outfit = bw_outfit_cook(model, setup, NULL, NULL);
    assert_non_null(outfit);
    const bwi_pattern *pattern = outfit->patterns;
    assert_between(pattern->info.particle_count, 88, 90);
    for (uint32_t i = 0; i < pattern->info.particle_count; i++) {
        assert_near(pattern->maps[BW_CLOTH_DAMPING][i], 1 + pattern->info.rest_positions[i].x,
                    0.02);
    }
    bw_outfit_release(outfit);
    bw_setup_destroy(setup);
    bw_model_destroy(model);
}

// One leg's proxy is so thin that the other's is the nearer to its inner side.
// The mean of how far the lower particles keep from colliders, in a wide skirt with 16 pleats.
static float stand_off_with_pleats(float depth) {
    enum { PLEATED_COLUMNS = 64 };
    const ring rings[] = {
        {1, 0.4f, 0.4f}, {0.85f, 0.4f, 0.4f}, {0.7f, 0.4f, 0.4f}, {0.55f, 0.4f, 0.4f}};
    bw_model *model = figure_create(1);
    figure_add_body(model, true);
    draft gown = draft_start("Gown", "Silk");
    draft_tube(&gown, PLEATED_COLUMNS, rings, 4, 0, HIPS);
    for (uint32_t i = 1; i < 4 * PLEATED_COLUMNS; i += 2) {
        float scale = 1 + (i % 4 == 1 ? depth : -depth) / 0.4f;
        gown.positions[i].x *= scale;
        gown.positions[i].z *= scale;
    }
    draft_finish(&gown, model);
    bw_outfit *outfit = cook_once(model, GOWN("'proxy': {'vertices': 80}"));
    const bwi_pattern *pattern = outfit->patterns;
    const float *map = pattern->maps[BW_CLOTH_THICKNESS];
    float sum = 0;
    for (uint32_t i = 0; i < pattern->info.particle_count; i++) {
        sum += pattern->info.fixed[i] ? 0 : map ? map[i] : 1;
    }
    sum *= pattern->parameters[BW_CLOTH_THICKNESS] /
           (float)(pattern->info.particle_count - count_fixed(&pattern->info));
    bw_outfit_release(outfit);
    return sum;
}

TEST(a_proxy_stands_off_the_body_by_the_depth_of_its_pleats) {
    assert_near(stand_off_with_pleats(0.02f) - stand_off_with_pleats(0), 0.02, 0.008);
}

TEST(nothing_binds_across_the_gap_between_two_legs) {
    bw_model *model = figure_create(1);
    draft legs = draft_start("Legs", "Wool");
    draft proxy = draft_start("Proxy", "");
    for (int side = -1; side <= 1; side += 2) {
        ring rings[9];
        for (int i = 0; i < 9; i++) {
            rings[i] = (ring){0.9f - 0.05f * (float)i, 0.095f, 0.095f};
        }
        float radius = side > 0 ? 0.07f : 0.095f;
        const ring coarse[] = {
            {0.9f, radius, radius}, {0.7f, radius, radius}, {0.5f, radius, radius}};
        draft_tube(&legs, 24, rings, 9, 0.1f * (float)side, HIPS);
        draft_tube(&proxy, 8, coarse, 3, 0.1f * (float)side, HIPS);
    }
    draft_finish(&legs, model);
    draft_finish(&proxy, model);
    bw_outfit *outfit =
        cook_once(model, PLAIN("'meshes': 'Legs', 'proxy': 'Proxy', 'fixed': [{'above': 0.9}]"));
    const bwi_pattern *pattern = outfit->patterns;
    assert_int_equal(count_fixed(&pattern->info), 16);
    for (size_t vertex = 0; vertex < pattern->bindings->info.vertex_count; vertex++) {
        bw_vec3 at = pattern->bindings->positions[vertex];
        bw_vec3 mean;
        float weight = weight_on_cloth(pattern, vertex, &mean);
        assert_true(at.y > 0.89f || (weight > 0 && mean.x * at.x > 0));
    }
    bw_outfit_release(outfit);
}

// Along a line across the shared edge of a rhombus, from one far corner toward the other.
TEST(weights_have_no_crease_at_an_edge_and_keep_their_mean) {
    static const uint32_t triangles[] = {0, 1, 2, 3, 2, 1};
    bwi_arena arena;
    bwi_arena_init(&arena, NULL, NULL);
    bwi_topology rhombus;
    assert_true(bwi_topology_build(&rhombus, triangles, 2, 4, &arena));
    float history[3] = {0};
    for (int step = -25; step <= 25; step++) {
        float far = fabsf((float)step) / 100;
        bwi_footing footing = {step > 0, .weights = {far, (1 - far) / 2, (1 - far) / 2}};
        bwi_blend blend = bwi_footing_blend(&rhombus, &footing);
        float weights[4] = {0};
        for (uint32_t i = 0; i < blend.count; i++) {
            weights[blend.sources[i]] = blend.weights[i];
        }
        assert_near(weights[0] + weights[1] + weights[2] + weights[3], 1, 1e-6);
        assert_near(weights[3] - weights[0], step / 100.0, 1e-6);
        history[(step + 27) % 3] = weights[3];
        float bend = weights[3] - 2 * history[(step + 29) % 3] + history[(step + 28) % 3];
        assert_below(fabsf(bend), 0.001); // Barycentric weights bend by 0.01 here.
    }
    bwi_arena_free(&arena);
}

TEST(a_garment_past_the_limit_of_joints_gets_a_proxy_within_it) {
    bw_model *model = figure_in_gown();
    static const char limited[] = "{'max_joints': 68, 'garments': [{'meshes': 'Gown'}]}";
    bw_outfit *outfit = cook_from(model, limited);
    assert_between(outfit->patterns->info.particle_count, 58, 68 - FIGURE_JOINTS);
    assert_error(bw_outfit_warning(outfit, 0), BW_OK, "Made a proxy of 60 vertices for Gown");
    bw_outfit_release(outfit);
    outfit = cook_from(model, "{'max_joints': 1000, 'garments': [{'meshes': 'Gown'}]}");
    assert_int_equal(outfit->patterns->info.particle_count, VERTICES);
    bw_outfit_release(outfit);
    assert_survives_completing_and_saving(model, limited);
    assert_cook_refuses(model, "{'max_joints': 20, 'garments': [{'meshes': 'Gown'}]}",
                        BW_ERROR_LIMIT, "leave 12 joints");
    bw_model_destroy(model);
}

#define LISTED(triangles)                                                                          \
    PLAIN("'meshes': 'Sheet', 'fixed': [{'above': 1.5}], 'proxy': {'triangles': " triangles ", "   \
          "'positions': [0, 1.5, -0.2, 0.3, 1.5, -0.2, 0, 1.2, -0.2, 0.3, 1.2, -0.2]}")

TEST(a_proxy_can_be_listed_in_the_setup_and_a_bad_one_is_named) {
    bw_model *model = figure_with_sheet(4, 4);
    bw_outfit *outfit = cook_from(model, LISTED("[0, 2, 1, 1, 2, 3]"));
    const bw_cloth_info *info = &outfit->patterns->info;
    assert_true(info->particle_count == 4 && count_fixed(info) == 2 && info->fixed[0] &&
                info->fixed[1]);
    bw_outfit_release(outfit);
    assert_cook_survives_no_memory(model, LISTED("[0, 2, 1, 1, 2, 3]"));
    assert_cook_refuses(model, LISTED("[0, 2, 4]"), BW_ERROR_OUT_OF_RANGE, "proxy.triangles[2]");
    assert_cook_refuses(model, LISTED("[0, 2]"), BW_ERROR_COUNT_MISMATCH, "in threes");
    assert_cook_refuses(model, LISTED("[0, 2, 2]"), BW_ERROR_DEGENERATE, "of the proxy");
    assert_cook_refuses(model, PLAIN("'meshes': 'Sheet', 'proxy': {}"), BW_ERROR_MISSING, "one of");
    assert_cook_refuses(model, PLAIN("'meshes': 'Sheet', 'proxy': {'vertices': 3}"),
                        BW_ERROR_OUT_OF_RANGE, "proxy.vertices");
    bw_model_destroy(model);
}

static bw_outfit *cook_setup(const bw_model *model, const bw_setup *setup, uint32_t warnings) {
    bw_outfit *outfit = bw_outfit_cook(model, setup, NULL, NULL);
    assert_non_null(outfit);
    assert_int_equal(bw_outfit_warning_count(outfit), warnings);
    return outfit;
}

// The two clips have one motion, and differ in how fast they meet the air.
static bw_status carry_forward(void *user, bw_trial *trial, uint32_t clip, bw_error *error) {
    (void)user;
    return bw_trial_set(trial, BW_TRIAL_SPEED, 0.3f * (float)clip, error);
}

TEST(a_fit_beats_geometry_on_a_clip_that_it_did_not_see_and_is_cooked_in) {
    bw_model *model = figure_in_gown();
    assert_ok(bw_model_add_test_clip(model, NULL, "Sway", NULL));
    assert_ok(bw_model_add_test_clip(model, NULL, "Stroll", NULL));
    bw_setup *setup = setup_from(GOWN("'proxy': {'vertices': 40}, 'colliders': []"));
    bw_outfit *geometric = cook_setup(model, setup, 0);
    bw_fit_def def = bw_fit_def_default();
    def.detail = 5;
    def.test_clip = 1;
    def.prepare = carry_forward;
    bw_fit_report report = bw_fit_report_default();
    assert_ok(bw_setup_fit(setup, model, &def, &report, NULL));
    assert_true(report.kept && report.test_clip == 1 && report.clip_count == 1);
    assert_between(report.fitted_error, 1e-4, report.geometric_error);

    bw_outfit *fitted = cook_setup(model, setup, 0);
    float furthest = 0;
    for (size_t vertex = 0; vertex < VERTICES; vertex++) {
        bw_vec3 before;
        bw_vec3 after;
        assert_near(weight_on_cloth(fitted->patterns, vertex, &after),
                    weight_on_cloth(geometric->patterns, vertex, &before), 0.01);
        furthest = max_float(furthest, vec3_distance(before, after));
    }
    assert_above(furthest, 0.005);

    bw_value garment =
        bw_setup_at(setup, bw_setup_find(setup, bw_setup_root(setup), "garments"), 0);
    bw_setup_set_number(setup, bw_setup_find(setup, garment, "proxy"), "vertices", 50);
    bw_outfit *changed = cook_setup(model, setup, 1);
    assert_error(bw_outfit_warning(changed, 0), BW_ERROR_CONFLICT, "fit it again");
    bw_setup_remove(setup, garment, "proxy");
    assert_status(bw_setup_fit(setup, model, NULL, NULL, NULL), BW_ERROR_MISSING);
    bw_outfit_release(changed);
    bw_outfit_release(fitted);
    bw_outfit_release(geometric);
    bw_setup_destroy(setup);
    bw_model_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(skin_and_fixed_regions_carry_over_and_the_proxy_covers_only_what_moves),
        cmocka_unit_test(paint_on_the_drawn_vertices_survives_a_change_of_proxy),
        cmocka_unit_test(a_proxy_stands_off_the_body_by_the_depth_of_its_pleats),
        cmocka_unit_test(nothing_binds_across_the_gap_between_two_legs),
        cmocka_unit_test(weights_have_no_crease_at_an_edge_and_keep_their_mean),
        cmocka_unit_test(a_garment_past_the_limit_of_joints_gets_a_proxy_within_it),
        cmocka_unit_test(a_proxy_can_be_listed_in_the_setup_and_a_bad_one_is_named),
        cmocka_unit_test(a_fit_beats_geometry_on_a_clip_that_it_did_not_see_and_is_cooked_in),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
