#include "render/banner.h"

#include "formats/asset.h"
#include "scenes/builder.h"
#include "support/program.h"
#include "support/testing.h"

#include <stdlib.h>

typedef struct panel {
    bwi_affine map;
    float width, top, bottom;
    bw_vec3 color;
} panel;

static builder_vertex panel_vertex(const void *context, float u, float v) {
    const panel *shape = context;
    bw_vec3 position = vec3((u - 0.5f) * shape->width, lerp_float(shape->top, shape->bottom, v), 0);
    return (builder_vertex){affine_point(&shape->map, position), shape->color, skin_rigid(0)};
}

static void sway(float time, bw_transform *pose) {
    pose[0].translation.z = 0.1f * bwi_sin(2 * BWI_PI * time / 0.4f);
}

static void stride(float time, bw_transform *pose) {
    pose[0].translation.z = 1.3f * time / 0.4f;
}

static void dash(float time, bw_transform *pose) {
    pose[0].translation.x = 24 * time * time;
    pose[0].rotation = bwi_quat_from_rotation_vector(vec3(0, time, 0));
}

void banner_write(const char *name, bwi_affine map) {
    const panel cloth = {map, 1, 1.5f, 0.5f, {1, 0, 0}};
    const panel rod = {map, 1.4f, 1.6f, 1.5f, {0, 0, 1}};
    builder build;
    bw_model *model = NULL;
    builder_start(&build, &(builder_joint){"Root", BW_NONE, {0, 0, 0}}, 1, NULL);
    builder_add_surface(&build, &(builder_surface){BUILDER_SHEET, 8, 8, panel_vertex, &cloth});
    builder_end_mesh(&build, "Banner", "Red");
    builder_add_surface(&build, &(builder_surface){BUILDER_SHEET, 2, 2, panel_vertex, &rod});
    builder_end_mesh(&build, "Rod", "Blue");
    builder_add_clip(&build, &(builder_clip){"Sway", 0.4f, sway});
    builder_add_clip(&build, &(builder_clip){"Stride", 0.4f, stride});
    builder_add_clip(&build, &(builder_clip){BANNER_DASH, 0.5f, dash});
    assert_ok(builder_finish(&build, &model));

    // The cloth's material is one-sided, as artists' often are.
    asset_material materials[] = {asset_plain_material(1, 1, 1), asset_plain_material(1, 1, 1)};
    materials[0].double_sided = false;
    asset *built = asset_from_model(model, materials, NULL);
    assert_non_null(built);
    assert_ok(gltf_document_write(built->document, program_path(name), NULL));
    asset_destroy(built);
    bw_model_destroy(model);
}

int banner_prepare(void **state) {
    (void)state;
    banner_write("banner.glb", affine_identity());
    write_text("banner.json", BANNER_SETUP(""));
    return setenv("BILLOW_VALIDATE", "1", 1);
}
