// The skirt benchmark as a model and a setup.
#include "base/error.h"
#include "base/hash.h"
#include "scenes/makers.h"
#include "scenes/setup_edit.h"
#include "scenes/skirt_settings.h"
#include "scenes/skirt_shape.h"
#include "scenes/solids.h"

static const scene_material materials[] = {
    {"Cloth", {1, 1, 1, 1}, 0.9f},
    {"Legs", {1, 1, 1, 1}, 0.6f},
};

static const char *const leg_names[2] = {"Leg.L", "Leg.R"};

static uint32_t *shuffled(uint32_t count, bwi_arena *arena) {
    uint32_t *order = bwi_new(arena, uint32_t, count);
    for (uint32_t i = 0; order && i < count; i++) {
        uint32_t other = (uint32_t)(bwi_hash(count, &i, sizeof i) % (i + 1));
        order[i] = order[other];
        order[other] = i;
    }
    return order;
}

// The vertices and the triangles are shuffled, so that nothing can lean on the grid.
static void add_skirt(builder *build, skirt_grid grid) {
    uint32_t vertex_count = skirt_vertex_count(grid);
    const uint32_t *vertex_order = shuffled(vertex_count, &build->arena);
    const uint32_t *triangle_order = shuffled(skirt_triangle_count(grid), &build->arena);
    uint32_t *places = bwi_new(&build->arena, uint32_t, vertex_count);
    if (!vertex_order || !triangle_order || !places) {
        return;
    }
    for (uint32_t i = 0; i < vertex_count; i++) {
        bw_vec3 position = skirt_rest_position(grid, vertex_order[i]);
        bool is_striped = position.y > 0.49f && position.y < 0.56f;
        bw_vec3 color = color_from_srgb(is_striped ? 0xf4e9d2 : 0x2f8f9d);
        builder_add_vertex(build, (builder_vertex){position, color, skin_rigid(0)});
        places[vertex_order[i]] = i;
    }
    for (uint32_t i = 0; i < skirt_triangle_count(grid); i++) {
        uint32_t corners[3];
        skirt_triangle(grid, triangle_order[i], corners);
        builder_add_triangle(build, places[corners[0]], places[corners[1]], places[corners[2]]);
    }
    builder_end_mesh(build, "Skirt", "Cloth");
}

static void animate(float time, bw_transform *pose) {
    skirt_pose now = skirt_pose_at(time);
    pose[0] = now.hip;
    pose[1] = now.legs[0];
    pose[2] = now.legs[1];
}

static bw_status build_model(bw_model **model, skirt_grid grid, bw_error *error) {
    skirt_pose rest = skirt_pose_at(0);
    const builder_joint joints[] = {{"Hip", BW_NONE, {0, 0, 0}},
                                    {leg_names[0], 0, rest.legs[0].translation},
                                    {leg_names[1], 0, rest.legs[1].translation}};
    builder build;
    builder_start(&build, joints, 3, error);
    add_skirt(&build, grid);
    for (uint16_t joint = 1; joint <= 2; joint++) {
        bw_vec3 hinge = joints[joint].position;
        solid_add_capsule(&build, hinge, vec3_add(hinge, vec3(0, -SKIRT_LEG_LENGTH, 0)),
                          SKIRT_LEG_RADIUS, 0xe8b796, joint);
    }
    builder_end_mesh(&build, "Legs", "Legs");
    builder_add_clip(&build, &(builder_clip){"Swing", SKIRT_PERIOD, animate});
    return builder_finish(&build, model);
}

static void write_setup(bw_setup *setup, skirt_grid grid, const skirt_settings *settings) {
    setup_make_manual(setup);
    bw_value skirt = bw_setup_add_garment(setup, "Skirt");
    float under_first_ring =
        (skirt_rest_position(grid, 0).y + skirt_rest_position(grid, grid.columns).y) / 2;
    bw_setup_set_number(setup, setup_add_fixed_rule(setup, skirt), "above", under_first_ring);
    setup_set_parameter(setup, skirt, BW_CLOTH_FRICTION, SKIRT_FRICTION);
    setup_set_parameter(setup, skirt, BW_CLOTH_DAMPING, SKIRT_DAMPING);
    setup_set_parameter(setup, skirt, BW_CLOTH_SURFACE_COLLISION, 0);
    setup_set_parameter(setup, skirt, BW_CLOTH_DRAG, 0);
    setup_set_parameter(setup, skirt, BW_CLOTH_LIFT, 0);
    setup_set_parameter(setup, skirt, BW_CLOTH_SUBSTEPS, (float)settings->substeps);
    setup_set_parameter(setup, skirt, BW_CLOTH_BEND_STIFFNESS, settings->bend_stiffness);
    setup_set_parameter(setup, skirt, BW_CLOTH_THICKNESS, settings->thickness);
    for (uint32_t leg = 0; leg < 2; leg++) {
        setup_add_capsule(setup, leg_names[leg], vec3(0, 0, 0), SKIRT_LEG_RADIUS,
                          vec3(0, -SKIRT_LEG_LENGTH, 0), SKIRT_LEG_RADIUS);
    }
}

bw_status scene_make_skirt(scene *made, uint32_t size, bw_error *error) {
    skirt_grid grid;
    bw_status status = skirt_grid_of_size(&grid, size, error);
    if (status != BW_OK) {
        return status;
    }
    for (size_t i = 0; i < sizeof skirt_settings_by_size / sizeof *skirt_settings_by_size; i++) {
        if (skirt_settings_by_size[i].size == size) {
            write_setup(made->setup, grid, &skirt_settings_by_size[i]);
        }
    }
    made->materials = materials;
    made->material_count = sizeof materials / sizeof *materials;
    return build_model(&made->model, grid, error);
}
