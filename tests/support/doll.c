#include "support/doll.h"

#include "formats/setup_file.h"
#include "scenes/builder.h"
#include "support/testing.h"

#include <string.h>

enum { HIPS, SPINE, HEAD, HAIR1, HAIR2, HAIR3, LEFT_LEG, RIGHT_LEG, BELLY, JOINTS };

const char doll_plain_setup[] =
    "{\"automatic\": false, \"garments\": ["
    "{\"meshes\": \"Skirt\", \"fixed\": [{\"above\": 0.99}]}, {\"roots\": \"Hair1\"}],"
    "\"colliders\": [{\"shape\": \"sphere\", \"joint\": \"Leg.L\", \"radius\": 0.07}]}";

// A cone, whose radius runs from the top's to the bottom's.
typedef struct cone {
    float top, bottom, top_radius, bottom_radius;
} cone;

static builder_vertex on_cone(const void *context, float u, float v) {
    const cone *it = context;
    float radius = lerp_float(it->top_radius, it->bottom_radius, v);
    float angle = 2 * BWI_PI * u;
    bw_vec3 at = {radius * bwi_sin(angle), lerp_float(it->top, it->bottom, v),
                  radius * bwi_cos(angle)};
    return (builder_vertex){at, {v, u, 1}, skin_rigid(HIPS)};
}

static builder_vertex on_body(const void *context, float u, float v) {
    float radius = 0.13f * bwi_sin(BWI_PI * v);
    builder_vertex vertex = on_cone(&(cone){1.6f, 0.3f, radius, radius}, u, v);
    (void)context;
    vertex.skin = (builder_skin){HIPS, v < 0.5f ? SPINE : LEFT_LEG, fabsf(2 * v - 1)};
    return vertex;
}

static builder_vertex on_cape(const void *context, float u, float v) {
    (void)context;
    return (builder_vertex){
        {0.2f - 0.4f * u, 1.45f - 0.4f * v, -0.16f}, {v, u, 1}, skin_rigid(SPINE)};
}

static void sway(float time, bw_transform *pose) {
    float wave = bwi_sin(2 * BWI_PI * time);
    pose[HIPS].translation.x = 0.1f * wave;
    pose[LEFT_LEG].rotation = bwi_quat_from_rotation_vector(vec3(0.4f * wave, 0, 0));
}

bw_model *doll_model(uint32_t detail) {
    static const builder_joint joints[JOINTS] = {
        {"Hips", BW_NONE, {0, 1, 0}},       {"Spine", HIPS, {0, 1.25f, 0}},
        {"Head", SPINE, {0, 1.55f, 0}},     {"Hair1", HEAD, {0, 1.65f, -0.1f}},
        {"Hair2", HAIR1, {0, 1.6f, -0.2f}}, {"Hair3", HAIR2, {0, 1.5f, -0.25f}},
        {"Leg.L", HIPS, {0.07f, 0.85f, 0}}, {"Leg.R", HIPS, {-0.07f, 0.85f, 0}},
        {"Belly", HIPS, {0, 1.1f, 0.1f}}};
    static const cone skirt = {1, 0.6f, 0.15f, 0.3f};
    static const cone coat = {1.02f, 0.7f, 0.17f, 0.29f};
    static const char *const names[] = {"Body", "Skirt", "Coat", "Cape", "Cage"};
    const builder_surface surfaces[] = {{BUILDER_SOLID, 6 * detail, 5 * detail, on_body, NULL},
                                        {BUILDER_TUBE, 8 * detail, 4 * detail, on_cone, &skirt},
                                        {BUILDER_TUBE, 7 * detail, 3 * detail, on_cone, &coat},
                                        {BUILDER_SHEET, 5 * detail, 5 * detail, on_cape, NULL},
                                        {BUILDER_SHEET, 3 * detail, 3 * detail, on_cape, NULL}};
    builder build;
    builder_start(&build, joints, JOINTS, NULL);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        builder_add_surface(&build, &surfaces[i]);
        builder_end_mesh(&build, names[i], "Wool");
    }
    builder_add_clip(&build, &(builder_clip){"Sway", 1, sway});
    bw_model *model = NULL;
    assert_ok(builder_finish(&build, &model));
    return model;
}

bw_outfit *doll_outfit(const char *setup) {
    bw_error error = {0};
    bw_model *model = doll_model(1);
    bw_setup *tree = setup_file_parse((byte_span){(const uint8_t *)setup, strlen(setup)}, &error);
    bw_outfit *outfit = tree ? bw_outfit_cook(model, tree, NULL, &error) : NULL;
    assert_string_equal(error.message, "");
    bw_setup_destroy(tree);
    bw_model_destroy(model);
    return outfit;
}
