// A flag on a pole: the smallest scene, with one joint and no animation to speak of.
#include "scenes/makers.h"
#include "scenes/setup_edit.h"
#include "scenes/solids.h"

#define POLE_HEIGHT 2.2f
#define POLE_RADIUS 0.018f
#define FLAG_TOP 2.12f
#define FLAG_WIDTH 1.35f
#define FLAG_HEIGHT 0.85f

static const scene_material materials[] = {
    {"Cloth", {1, 1, 1, 1}, 0.9f},
    {"Pole", {1, 1, 1, 1}, 0.4f},
};

static builder_vertex flag_vertex(const void *context, float u, float v) {
    (void)context;
    // A perfectly flat sheet along the wind would never start to flutter.
    float ripple = 0.02f * u * bwi_sin(7 * u + 2 * v);
    bw_vec3 color = vec3_lerp(color_from_srgb(0xdc3f3a), color_from_srgb(0xf6bd45), u * u);
    return (builder_vertex){vec3(ripple, FLAG_TOP - FLAG_HEIGHT * v, -POLE_RADIUS - FLAG_WIDTH * u),
                            color, skin_rigid(0)};
}

static void add_pole(builder *build) {
    solid_add_capsule(build, vec3(0, POLE_HEIGHT, 0), vec3(0, POLE_RADIUS, 0), POLE_RADIUS,
                      0xd9dde2, 0);
    solid_add_ellipsoid(build, &(solid_ellipsoid){.center = {0, POLE_HEIGHT + 0.03f, 0},
                                                  .radii = {0.04f, 0.04f, 0.04f},
                                                  .color = 0xf0b840});
    solid_add_ellipsoid(build, &(solid_ellipsoid){.center = {0, 0.04f, 0},
                                                  .radii = {0.17f, 0.04f, 0.17f},
                                                  .color = 0x59616d});
    builder_end_mesh(build, "Pole", "Pole");
}

static void sway(float time, bw_transform *pose) {
    pose[0].rotation = bwi_quat_from_rotation_vector(vec3(0.008f * bwi_sin(BWI_PI * time), 0, 0));
}

bw_status scene_make_flag(scene *made, uint32_t size, bw_error *error) {
    (void)size;
    made->materials = materials;
    made->material_count = sizeof materials / sizeof *materials;
    made->wind = vec3(0.5f, 0, -4.2f);

    setup_make_manual(made->setup);
    bw_value flag = bw_setup_add_garment(made->setup, "Flag");
    bw_value hoist =
        bw_setup_set_object(made->setup, setup_add_fixed_rule(made->setup, flag), "inside");
    bw_setup_set_text(made->setup, hoist, "shape", "plane");
    setup_set_vector(made->setup, hoist, "center", vec3(0, 0, -POLE_RADIUS - 0.01f));
    setup_set_vector(made->setup, hoist, "normal", vec3(0, 0, -1));
    setup_set_parameter(made->setup, flag, BW_CLOTH_DENSITY, 0.12f);
    setup_set_parameter(made->setup, flag, BW_CLOTH_BEND_STIFFNESS, 3e-4f);
    setup_set_parameter(made->setup, flag, BW_CLOTH_DAMPING, 0.3f);

    builder build;
    builder_start(&build, &(builder_joint){"Pole", BW_NONE, {0, 0, 0}}, 1, error);
    builder_add_surface(&build, &(builder_surface){BUILDER_SHEET, 19, 13, flag_vertex, NULL});
    builder_end_mesh(&build, "Flag", "Cloth");
    add_pole(&build);
    builder_add_clip(&build, &(builder_clip){"Fly", 4, sway});
    return builder_finish(&build, &made->model);
}
