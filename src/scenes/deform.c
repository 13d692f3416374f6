// The deform benchmark's model: a pleated curtain of many vertices over a flat proxy of 256.
#include "base/error.h"
#include "scenes/builder.h"
#include "scenes/makers.h"
#include "scenes/setup_edit.h"

enum { PROXY_SIDE = 16, COLUMNS = 200, MAX_ROWS = 5000 };
#define TOP 1.5f
#define SIDE 1.2f

static const scene_material materials[] = {{"Cloth", {1, 1, 1, 1}, 0.9f}};

static builder_vertex curtain_vertex(const void *context, float u, float v) {
    float pleat_depth = *(const float *)context;
    bw_vec3 position =
        vec3(SIDE * (u - 0.5f), TOP - SIDE * v, pleat_depth * bwi_sin(2 * BWI_PI * 20 * u));
    return (builder_vertex){position, color_from_srgb(0xb8403f), skin_rigid(0)};
}

static void add_curtain(builder *build, const char *name, uint32_t columns, uint32_t rows,
                        float pleat_depth) {
    builder_surface sheet = {BUILDER_SHEET, columns, rows, curtain_vertex, &pleat_depth};
    builder_add_surface(build, &sheet);
    builder_end_mesh(build, name, "Cloth");
}

static void swing(float time, bw_transform *pose) {
    pose[0].translation.z = 0.2f * bwi_sin(BWI_PI * time);
    pose[0].rotation = bwi_quat_from_rotation_vector(vec3(0, 0.6f * bwi_sin(BWI_PI / 2 * time), 0));
}

bw_status scene_make_deform(scene *made, uint32_t size, bw_error *error) {
    uint32_t rows = size / COLUMNS;
    if (size % COLUMNS != 0 || rows < 2 || rows > MAX_ROWS) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE,
                        "deform has no size %u; its sizes are multiples of %d from %d to %d", size,
                        COLUMNS, 2 * COLUMNS, MAX_ROWS * COLUMNS);
    }
    made->materials = materials;
    made->material_count = 1;

    setup_make_manual(made->setup);
    bw_value curtain = bw_setup_add_garment(made->setup, "Curtain");
    bw_setup_set_text(made->setup, curtain, "proxy", "Proxy");
    bw_setup_set_number(made->setup, setup_add_fixed_rule(made->setup, curtain), "above",
                        TOP - 0.001f);

    builder build;
    builder_start(&build, &(builder_joint){"Rail", BW_NONE, {0, 0, 0}}, 1, error);
    add_curtain(&build, "Curtain", COLUMNS, rows, 0.01f);
    add_curtain(&build, "Proxy", PROXY_SIDE, PROXY_SIDE, 0);
    builder_add_clip(&build, &(builder_clip){"Swing", 4, swing});
    return builder_finish(&build, &made->model);
}
