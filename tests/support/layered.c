#include "support/fixtures.h"

static const builder_joint body[] = {
    {"Root", BW_NONE, {0, 0, 0}},
    {"Leg.L", 0, {0.075f, 0.92f, 0}},
    {"Leg.R", 0, {-0.075f, 0.92f, 0}},
};

static builder_vertex cone_vertex(const void *outset, float u, float v) {
    float radius = lerp_float(0.15f, 0.3f, v) + *(const float *)outset;
    float angle = 2 * BWI_PI * u;
    return (builder_vertex){
        .position = {radius * bwi_sin(angle), 1 - 0.45f * v, radius * bwi_cos(angle)}};
}

// The coat is listed first, and has another mesh and a heavier cloth, so the two swing apart.
fixture fixture_coat_and_skirt(void) {
    const float outsets[] = {0.01f, 0};
    fixture clothes = {.setup = bw_setup_create(NULL, NULL)};
    builder build;
    builder_start(&build, body, 3, NULL);
    builder_add_surface(
        &build, &(builder_surface){BUILDER_TUBE, COAT_COLUMNS, COAT_ROWS, cone_vertex, outsets});
    builder_end_mesh(&build, "Coat", NULL);
    builder_add_surface(&build, &(builder_surface){BUILDER_TUBE, SKIRT_COLUMNS, SKIRT_ROWS,
                                                   cone_vertex, outsets + 1});
    builder_end_mesh(&build, "Skirt", NULL);
    assert_ok(builder_finish(&build, &clothes.model));
    clothes.garment = bw_setup_add_garment(clothes.setup, "Coat");
    fixture_set(&clothes, BW_CLOTH_DENSITY, 0.6f);
    bw_setup_add_garment(clothes.setup, "Skirt");
    for (uint32_t leg = 1; leg < 3; leg++) {
        setup_add_capsule(clothes.setup, body[leg].name, vec3(0, 0, 0), 0.07f, vec3(0, -0.8f, 0),
                          0.07f);
    }
    return clothes;
}
