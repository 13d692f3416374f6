#include "support/figurine.h"
#include "support/testing.h"

#define GARMENT_WITH(meshes, parameters)                                                           \
    "\"garments\": [{" FIGURINE_GARMENT(meshes) ", \"parameters\": {" parameters "}}]"

static const figurine_options plain = {0};

static const bw_figure *check(figurine *dressed, uint32_t clip, bw_quality quality) {
    assert_ok(bw_trial_check(dressed->trial, clip, NULL));
    return bw_trial_figure(dressed->trial, quality);
}

TEST(gently_swaying_cloth_is_within_every_limit) {
    figurine dressed = figurine_dress(plain, GARMENT_WITH("Cape", "\"max_distance\": 0.08"));
    assert_ok(bw_trial_check(dressed.trial, FIGURINE_SWAY, NULL));
    for (bw_quality quality = 0; bw_quality_name(quality); quality++) {
        const bw_figure *figure = bw_trial_figure(dressed.trial, quality);
        assert_below(figure->value, figure->limit / 2);
        assert_int_equal(figure->offender_count, 0);
    }
    figurine_destroy(&dressed);
}

// The top row of edges is a tenth of them all, and carries the most weight.
TEST(stretch_is_that_of_the_top_of_a_hanging_knit) {
    figurine dressed = figurine_dress(
        plain,
        GARMENT_WITH(
            "Cape", "\"stretch_compliance\": 0.2, \"shear_compliance\": 10, \"tether_slack\": 10"));
    const bw_figure *figure = check(&dressed, FIGURINE_STILL, BW_QUALITY_STRETCH);
    bw_vec3 cape[FIGURINE_SHEET];
    figurine_read(&dressed, FIGURINE_CAPE, cape, NULL);
    float least = INFINITY;
    float most = 0;
    for (int i = 0; i < FIGURINE_COLUMNS; i++) {
        float strain = vec3_distance(cape[i], cape[i + FIGURINE_COLUMNS]) / 0.1f - 1;
        least = min_float(least, strain);
        most = max_float(most, strain);
    }
    assert_between(figure->value, 0.8 * least, most + 0.005);
    assert_above(figure->value, figure->limit);
    assert_above(figure->offender_count, 2 * FIGURINE_COLUMNS);
    assert_below(figure->offenders[figure->offender_count - 1].particle,
                 FIGURINE_SHEET - FIGURINE_COLUMNS - 1);
    figurine_destroy(&dressed);
}

// Fixed at both ends, the apron must stretch as the leg swings back.
TEST(stretch_that_the_skinning_has_too_is_not_counted) {
    enum { HEM = FIGURINE_SHEET - FIGURINE_COLUMNS };
    figurine dressed = figurine_dress(
        plain, "\"garments\": [{\"meshes\": \"Skirt:Apron\", \"fixed\": [{\"above\": 0.95}, "
               "{\"below\": 0.45}], \"parameters\": {\"tether_slack\": 10, \"stretch_compliance\": "
               "0.01, \"shear_compliance\": 0.01}}]");
    float figure = check(&dressed, FIGURINE_SWAY, BW_QUALITY_STRETCH)->value;
    bw_vec3 apron[FIGURINE_SHEET];
    assert_ok(bw_trial_step(dressed.trial, FIGURINE_PERIOD / 4, NULL));
    figurine_read(&dressed, FIGURINE_APRON, apron, NULL);
    float forced_strain = vec3_distance(apron[0], apron[HEM]) / 0.6f - 1;
    assert_above(forced_strain, 0.05);
    assert_below(figure, 0.75 * forced_strain);
    figurine_destroy(&dressed);
}

// The cape hangs 0.1 from the body, and may move 0.16, so it stays in the nearer half.
static void check_depth(figurine_options options, const char *keys) {
    figurine dressed = figurine_dress(options, keys);
    assert_ok(bw_world_set_gravity(bw_trial_world(dressed.trial), vec3(0, 0, 9.81f)));
    const bw_figure *figure = check(&dressed, FIGURINE_STILL, BW_QUALITY_PENETRATION);
    bw_vec3 cape[FIGURINE_SHEET];
    figurine_read(&dressed, FIGURINE_CAPE, cape, NULL);
    float deepest = 0;
    for (int i = 0; i < FIGURINE_SHEET; i++) {
        deepest = max_float(deepest, cape[i].z * bw_outfit_unit(dressed.outfit) + 0.1f);
    }
    assert_between(deepest, 0.04, 0.06);
    assert_near(figure->value, deepest, 0.001);
    assert_above(figure->offender_count, FIGURINE_COLUMNS);
    assert_ok(bw_trial_set(dressed.trial, BW_TRIAL_MAX_PENETRATION, 0.07f, NULL));
    assert_int_equal(check(&dressed, FIGURINE_STILL, BW_QUALITY_PENETRATION)->offender_count, 0);
    figurine_destroy(&dressed);
}

TEST(penetration_is_the_depth_inside_the_body_in_metres) {
    check_depth(plain, GARMENT_WITH("Cape", "\"max_distance\": 0.16"));
    check_depth((figurine_options){.scale = 100, .mirrored = true},
                "\"unit\": 0.01, " GARMENT_WITH("Cape", "\"max_distance\": 0.16"));
}

TEST(cloth_that_the_animation_puts_inside_the_body_is_not_counted) {
    figurine dressed = figurine_dress(plain, GARMENT_WITH("Cape", "\"max_distance\": 0"));
    bw_vec3 cape[FIGURINE_SHEET];
    figurine_play(dressed.model, FIGURINE_BOW, 0.5f, FIGURINE_CAPE, cape, NULL);
    assert_between(cape[FIGURINE_SHEET - 5].z, -0.07, 0.07);
    assert_below(check(&dressed, FIGURINE_BOW, BW_QUALITY_PENETRATION)->value, 0.005);
    figurine_destroy(&dressed);
}

// The body's box is the proxy here, and swings through where its animation leaves it.
TEST(a_proxy_is_no_part_of_the_body) {
    figurine dressed =
        figurine_dress(plain, "\"garments\": [{\"meshes\": \"Skirt\", \"proxy\": "
                              "{\"meshes\": \"Body\", \"fixed\": [{\"vertices\": [2, 3]}]}}]");
    assert_below(check(&dressed, FIGURINE_STILL, BW_QUALITY_PENETRATION)->value, 0);
    figurine_destroy(&dressed);
}

TEST(stepping_to_a_figures_time_shows_its_worst_moment) {
    figurine dressed = figurine_dress(plain, GARMENT_WITH("Cape", "\"max_distance\": 0.16"));
    assert_ok(bw_world_set_gravity(bw_trial_world(dressed.trial), vec3(0, -9.81f, 1)));
    bw_figure figure = *check(&dressed, FIGURINE_SWAY, BW_QUALITY_PENETRATION);
    assert_above(figure.value, 0.01);
    assert_near(figure.frame * FIGURINE_PERIOD / 32, figure.time, 0.04);
    bw_vec3 cape[FIGURINE_SHEET];
    bw_vec3 body[FIGURINE_SHEET];
    assert_ok(bw_trial_start(dressed.trial, FIGURINE_SWAY, NULL));
    assert_ok(bw_trial_step(dressed.trial, figure.time, NULL));
    figurine_read(&dressed, FIGURINE_CAPE, cape, NULL);
    figurine_read(&dressed, FIGURINE_BODY, body, NULL);
    float deepest = 0;
    for (int i = 0; i < FIGURINE_SHEET; i++) {
        float from_side = min_float(cape[i].x - body[0].x, body[1].x - cape[i].x);
        deepest = max_float(deepest, min_float(cape[i].z - body[0].z, from_side));
    }
    assert_near(deepest, figure.value, 1e-3);
    figurine_destroy(&dressed);
}

#define PLATE(normal)                                                                              \
    "{\"shape\": \"plane\", \"joint\": \"Leg\", \"center\": [0, 0, -0.2], \"normal\": " normal "}"

TEST(jitter_is_the_amplitude_of_cloth_shaken_between_two_plates) {
    figurine dressed =
        figurine_dress(plain, GARMENT_WITH("Cape", "\"thickness\": 0") ", \"colliders\": [" PLATE(
                                  "[0, 0, 1]") ", " PLATE("[0, 0, -1]") "]");
    const bw_figure *figure = check(&dressed, FIGURINE_TREMBLE, BW_QUALITY_JITTER);
    assert_near(figure->value, FIGURINE_TREMOR, 0.0005);
    assert_int_equal(figure->offender_count, FIGURINE_SHEET - FIGURINE_COLUMNS);
    figurine_destroy(&dressed);
}

TEST(shaking_that_the_animation_has_too_is_not_counted) {
    figurine dressed = figurine_dress(plain, GARMENT_WITH("Skirt:Apron", "\"max_distance\": 0"));
    assert_below(check(&dressed, FIGURINE_TREMBLE, BW_QUALITY_JITTER)->value, FIGURINE_TREMOR / 10);
    figurine_destroy(&dressed);
}

static const figurine_options tailed = {.tail = true};

// The tail hangs 0.1 behind the body, and this gravity leans its 0.6 m forward by 0.16.
TEST(a_chain_keeps_its_length_and_its_penetration_is_that_of_the_mesh_on_it) {
    figurine dressed =
        figurine_dress(tailed, "\"garments\": [{\"roots\": \"Tail1\", \"tip\": 0.2}]");
    float lean = 0.16f / 0.6f;
    bw_vec3 gravity = vec3(0, -9.81f * sqrtf(1 - lean * lean), 9.81f * lean);
    assert_ok(bw_world_set_gravity(bw_trial_world(dressed.trial), gravity));
    const bw_figure *figure = check(&dressed, FIGURINE_STILL, BW_QUALITY_PENETRATION);
    bw_vec3 tassel[FIGURINE_SHEET];
    figurine_read(&dressed, FIGURINE_TASSEL, tassel, NULL);
    bw_vec3 body[FIGURINE_SHEET];
    figurine_read(&dressed, FIGURINE_BODY, body, NULL);
    float deepest = 0;
    for (int i = 0; i < FIGURINE_SHEET; i++) {
        deepest = max_float(deepest, min_float(0.1f - fabsf(tassel[i].z), tassel[i].y - body[0].y));
    }
    assert_between(figure->value, deepest - 0.001, deepest + 0.01);
    assert_above(deepest, 0.05);
    assert_int_equal(figure->offenders[figure->offender_count - 1].particle, 3);
    assert_below(bw_trial_figure(dressed.trial, BW_QUALITY_STRETCH)->value, 0.01);
    assert_below(bw_trial_figure(dressed.trial, BW_QUALITY_JITTER)->value, 1e-4);
    figurine_destroy(&dressed);
}

TEST(a_chain_shaken_between_two_plates_jitters) {
    figurine dressed = figurine_dress(
        tailed, "\"garments\": [{\"roots\": \"Tail1\", \"parameters\": {\"thickness\": 0}}], "
                "\"colliders\": [" PLATE("[0, 0, 1]") ", " PLATE("[0, 0, -1]") "]");
    assert_near(check(&dressed, FIGURINE_TREMBLE, BW_QUALITY_JITTER)->value, FIGURINE_TREMOR,
                0.001);
    figurine_destroy(&dressed);
}

TEST(a_spring_may_stretch_and_sink_in) {
    figurine dressed = figurine_dress(
        plain, "\"garments\": [{\"kind\": \"mesh_spring\", \"meshes\": \"Cape\", \"region\": "
               "[{\"below\": 1.45}], \"parameters\": {\"shape_frequency\": 1.2}}]");
    assert_ok(bw_world_set_gravity(bw_trial_world(dressed.trial), vec3(0, 0, 9.81f)));
    assert_near(check(&dressed, FIGURINE_STILL, BW_QUALITY_PENETRATION)->value, 0, 0);
    assert_near(bw_trial_figure(dressed.trial, BW_QUALITY_STRETCH)->value, 0, 0);
    bw_vec3 cape[FIGURINE_SHEET];
    figurine_read(&dressed, FIGURINE_CAPE, cape, NULL);
    assert_between(cape[FIGURINE_SHEET - 3].z, -0.09, 0.09);
    figurine_destroy(&dressed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gently_swaying_cloth_is_within_every_limit),
        cmocka_unit_test(stretch_is_that_of_the_top_of_a_hanging_knit),
        cmocka_unit_test(stretch_that_the_skinning_has_too_is_not_counted),
        cmocka_unit_test(penetration_is_the_depth_inside_the_body_in_metres),
        cmocka_unit_test(cloth_that_the_animation_puts_inside_the_body_is_not_counted),
        cmocka_unit_test(a_proxy_is_no_part_of_the_body),
        cmocka_unit_test(stepping_to_a_figures_time_shows_its_worst_moment),
        cmocka_unit_test(jitter_is_the_amplitude_of_cloth_shaken_between_two_plates),
        cmocka_unit_test(shaking_that_the_animation_has_too_is_not_counted),
        cmocka_unit_test(a_chain_keeps_its_length_and_its_penetration_is_that_of_the_mesh_on_it),
        cmocka_unit_test(a_chain_shaken_between_two_plates_jitters),
        cmocka_unit_test(a_spring_may_stretch_and_sink_in),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
