// The demo's character: her skeleton, her two garments and their setup.
#include "scenes/runner.h"

#include "scenes/makers.h"
#include "scenes/setup_edit.h"

const builder_joint runner_joints[RUNNER_JOINTS] = {
    {"Root", BW_NONE, {0, 0, 0}},
    {"Hips", RUNNER_ROOT, {0, 0.86f, 0}},
    {"Spine", RUNNER_HIPS, {0, 0.97f, 0}},
    {"Chest", RUNNER_SPINE, {0, 1.08f, 0}},
    {"Head", RUNNER_CHEST, {0, 1.29f, 0}},
    {"UpperArm.L", RUNNER_CHEST, {0.15f, 1.185f, 0}},
    {"Forearm.L", RUNNER_UPPER_ARM, {0.225f, 0.99f, 0}},
    {"Hand.L", RUNNER_FOREARM, {0.293f, 0.81f, 0}},
    {"Thigh.L", RUNNER_HIPS, {0.07f, 0.82f, 0}},
    {"Shin.L", RUNNER_THIGH, {0.07f, 0.455f, 0}},
    {"Foot.L", RUNNER_SHIN, {0.07f, 0.09f, 0}},
    {"UpperArm.R", RUNNER_CHEST, {-0.15f, 1.185f, 0}},
    {"Forearm.R", RUNNER_UPPER_ARM + RUNNER_LIMB_JOINTS, {-0.225f, 0.99f, 0}},
    {"Hand.R", RUNNER_FOREARM + RUNNER_LIMB_JOINTS, {-0.293f, 0.81f, 0}},
    {"Thigh.R", RUNNER_HIPS, {-0.07f, 0.82f, 0}},
    {"Shin.R", RUNNER_THIGH + RUNNER_LIMB_JOINTS, {-0.07f, 0.455f, 0}},
    {"Foot.R", RUNNER_SHIN + RUNNER_LIMB_JOINTS, {-0.07f, 0.09f, 0}},
    {"Ponytail1", RUNNER_HEAD, {0, 1.555f, -0.14f}},
    {"Ponytail2", RUNNER_PONYTAIL, {0, 1.59f, -0.205f}},
    {"Ponytail3", RUNNER_PONYTAIL + 1, {0, 1.555f, -0.278f}},
    {"Ponytail4", RUNNER_PONYTAIL + 2, {0, 1.47f, -0.312f}},
    {"Ponytail5", RUNNER_PONYTAIL + 3, {0, 1.38f, -0.315f}},
    {"Ponytail6", RUNNER_PONYTAIL + 4, {0, 1.295f, -0.345f}},
    {"Lock1.L", RUNNER_HEAD, {0.138f, 1.475f, 0.06f}},
    {"Lock2.L", RUNNER_LEFT_LOCK, {0.153f, 1.405f, 0.068f}},
    {"Lock3.L", RUNNER_LEFT_LOCK + 1, {0.148f, 1.34f, 0.076f}},
    {"Lock4.L", RUNNER_LEFT_LOCK + 2, {0.126f, 1.285f, 0.092f}},
    {"Lock1.R", RUNNER_HEAD, {-0.138f, 1.475f, 0.06f}},
    {"Lock2.R", RUNNER_RIGHT_LOCK, {-0.153f, 1.405f, 0.068f}},
    {"Lock3.R", RUNNER_RIGHT_LOCK + 1, {-0.148f, 1.34f, 0.076f}},
    {"Lock4.R", RUNNER_RIGHT_LOCK + 2, {-0.126f, 1.285f, 0.092f}},
    {"Bang1.L", RUNNER_HEAD, {0.045f, 1.558f, 0.086f}},
    {"Bang2.L", RUNNER_LEFT_BANG, {0.087f, 1.53f, 0.116f}},
    {"Bang3.L", RUNNER_LEFT_BANG + 1, {0.114f, 1.466f, 0.122f}},
    {"Bang1", RUNNER_HEAD, {0.02f, 1.558f, 0.094f}},
    {"Bang2", RUNNER_MIDDLE_BANG, {-0.012f, 1.53f, 0.145f}},
    {"Bang3", RUNNER_MIDDLE_BANG + 1, {-0.04f, 1.468f, 0.158f}},
    {"Bang1.R", RUNNER_HEAD, {-0.015f, 1.563f, 0.086f}},
    {"Bang2.R", RUNNER_RIGHT_BANG, {-0.073f, 1.533f, 0.121f}},
    {"Bang3.R", RUNNER_RIGHT_BANG + 1, {-0.112f, 1.463f, 0.122f}},
    {"Cowlick1", RUNNER_HEAD, {0.01f, 1.585f, 0.03f}},
    {"Cowlick2", RUNNER_COWLICK, {0.01f, 1.635f, 0.04f}},
    {"Cowlick3", RUNNER_COWLICK + 1, {0.01f, 1.665f, 0.08f}},
    {"Cowlick4", RUNNER_COWLICK + 2, {0.01f, 1.655f, 0.125f}},
    {"Pompom.L", RUNNER_HEAD, {0.052f, 1.598f, -0.128f}},
    {"Pompom.R", RUNNER_HEAD, {-0.052f, 1.598f, -0.128f}},
};

static const scene_material materials[] = {
    {"Cloth", {1, 1, 1, 1}, 0.9f},
    {"Body", {1, 1, 1, 1}, 0.7f},
    {"Hair", {1, 1, 1, 1}, 0.5f},
};

// A garment is a grid whose last row of quads is a band of trim, narrower than the others.
typedef struct garment {
    const char *name;
    builder_form form;
    uint32_t columns, rows;
    bw_vec3 (*position)(float across, float down);
    uint16_t joint;
    uint32_t color, trim_color;
} garment;

typedef struct band {
    const garment *whole;
    uint32_t first_row, last_row;
    uint32_t color;
} band;

static builder_vertex band_vertex(const void *context, float u, float v) {
    const band *part = context;
    float row = roundf(lerp_float((float)part->first_row, (float)part->last_row, v));
    float down = min_float(row / ((float)part->whole->rows - 1.3f), 1);
    return (builder_vertex){part->whole->position(u, down), color_from_srgb(part->color),
                            skin_rigid(part->whole->joint)};
}

// The two bands have their own vertices, for a crisp edge. Cooking sews them together.
static void add_garment(builder *build, const garment *whole) {
    const band bands[] = {{whole, 0, whole->rows - 2, whole->color},
                          {whole, whole->rows - 2, whole->rows - 1, whole->trim_color}};
    for (uint32_t i = 0; i < 2; i++) {
        uint32_t rows = bands[i].last_row - bands[i].first_row + 1;
        builder_add_surface(
            build, &(builder_surface){whole->form, whole->columns, rows, band_vertex, &bands[i]});
    }
    builder_end_mesh(build, whole->name, "Cloth");
}

// A bell, fluted toward the hem so that it has cloth to spare for a stride.
static bw_vec3 skirt_position(float across, float down) {
    float angle = 2 * BWI_PI * across;
    float flare = 0.19f * down + 0.035f * (1 - (1 - down) * (1 - down) * (1 - down));
    flare += 0.016f * down * bwi_cos(7 * angle);
    return vec3((0.112f + flare) * bwi_sin(angle), 0.945f - 0.38f * down * (0.8f + 0.2f * down),
                (0.09f + flare) * bwi_cos(angle));
}

// Part of a cone behind the shoulders, with soft folds and rounded corners.
static bw_vec3 cape_position(float across, float down) {
    float side = 1 - 2 * across;
    float angle = side * lerp_float(1.2f, 1, down);
    float spread = 1 - (1 - down) * (1 - down);
    float fold = 0.018f * down * bwi_cos(3 * BWI_PI * side);
    float half_width = 0.125f + 0.24f * spread + 0.22f * down + fold;
    float depth = 0.098f + 0.12f * spread + 0.18f * down + fold;
    float length = 0.86f - 0.06f * side * side;
    return vec3(half_width * bwi_sin(angle), 1.245f - length * down, -depth * bwi_cos(angle));
}

// Baked, each has under 256 joints, which is the most that some engines allow a skin.
static const garment garments[] = {
    {"Skirt", BUILDER_TUBE, 28, 9, skirt_position, RUNNER_HIPS, RUNNER_TEAL, RUNNER_CREAM},
    {"Cape", BUILDER_SHEET, 15, 16, cape_position, RUNNER_CHEST, RUNNER_RED, RUNNER_GOLD},
};

// The setup gives two materials, a full skirt and a light cape, and leaves the rest to billow.
// Cloths do not touch each other, so a capsule in the skirt's shape, which only the cape feels,
// keeps them apart.
static bw_status write_setup(bw_setup *setup, const bw_model *model, bw_error *error) {
    enum { BODY_GROUP = 1, SKIRT_GROUP = 2 };
    bw_value skirt = bw_setup_add_garment(setup, "Skirt");
    setup_set_parameter(setup, skirt, BW_CLOTH_DENSITY, 0.5f);
    setup_set_parameter(setup, skirt, BW_CLOTH_BEND_STIFFNESS, 7e-4f);
    setup_set_parameter(setup, skirt, BW_CLOTH_DAMPING, 4);
    setup_set_parameter(setup, skirt, BW_CLOTH_DRAG, 0.5f);
    setup_set_parameter(setup, skirt, BW_CLOTH_LIFT, 0.1f);
    setup_set_parameter(setup, skirt, BW_CLOTH_COLLIDER_MASK, BODY_GROUP);
    bw_value cape = bw_setup_add_garment(setup, "Cape");
    setup_set_parameter(setup, cape, BW_CLOTH_DENSITY, 0.28f);
    setup_set_parameter(setup, cape, BW_CLOTH_BEND_STIFFNESS, 2e-4f);
    setup_set_parameter(setup, cape, BW_CLOTH_DAMPING, 1);
    runner_set_up_hair(setup);

    bw_status status = bw_setup_complete(setup, model, error);
    bw_value stand_in =
        setup_add_capsule(setup, "Hips", vec3(0, 0, 0), 0.135f, vec3(0, -0.21f, -0.03f), 0.275f);
    bw_setup_set_text(setup, stand_in, "name", "skirt");
    bw_setup_set_number(setup, stand_in, "groups", SKIRT_GROUP);
    return status;
}

bw_status scene_make_runner(scene *made, uint32_t size, bw_error *error) {
    (void)size;
    made->materials = materials;
    made->material_count = sizeof materials / sizeof *materials;
    made->clip_speeds = runner_clip_speeds;

    builder build;
    builder_start(&build, runner_joints, RUNNER_JOINTS, error);
    runner_add_body(&build);
    runner_add_head(&build);
    for (size_t i = 0; i < sizeof garments / sizeof *garments; i++) {
        add_garment(&build, &garments[i]);
    }
    runner_add_clips(&build);
    bw_status status = builder_finish(&build, &made->model);
    return status == BW_OK ? write_setup(made->setup, made->model, error) : status;
}
