// The demo character from the neck down, as tables of cross-sections. Limbs are the left ones.
#include "scenes/runner.h"
#include "scenes/solids.h"

#define SECTIONS(table) table, sizeof(table) / sizeof *(table)

static const solid_section torso[] = {
    {{0, 1.215f, -0.005f}, 0.105f, 0.058f}, {{0, 1.17f, 0}, 0.132f, 0.08f},
    {{0, 1.1f, 0.01f}, 0.124f, 0.096f},     {{0, 1.02f, 0.004f}, 0.104f, 0.082f},
    {{0, 0.95f, 0}, 0.1f, 0.078f},
};
static const solid_section pelvis[] = {
    {{0, 0.94f, 0}, 0.097f, 0.075f},
    {{0, 0.88f, 0}, 0.118f, 0.085f},
    {{0, 0.82f, 0}, 0.128f, 0.088f},
};
static const solid_section belt[] = {{{0, 0.968f, 0}, 0.114f, 0.093f},
                                     {{0, 0.936f, 0}, 0.123f, 0.101f}};
static const solid_section neck[] = {{{0, 1.33f, 0}, 0.04f, 0.04f},
                                     {{0, 1.22f, 0}, 0.043f, 0.043f}};
static const solid_section scarf[] = {{{0, 1.265f, -0.003f}, 0.098f, 0.088f},
                                      {{0, 1.238f, 0.002f}, 0.124f, 0.106f}};

static const solid_section arm[] = {
    {{0.16f, 1.16f, 0}, 0.038f, 0.038f},   {{0.195f, 1.07f, 0}, 0.036f, 0.037f},
    {{0.225f, 0.99f, 0}, 0.031f, 0.032f},  {{0.25f, 0.925f, 0}, 0.033f, 0.034f},
    {{0.291f, 0.815f, 0}, 0.024f, 0.025f},
};
static const solid_section sleeve[] = {
    {{0.148f, 1.185f, 0}, 0.05f, 0.054f},
    {{0.168f, 1.138f, 0}, 0.057f, 0.059f},
    {{0.185f, 1.095f, 0}, 0.045f, 0.047f},
};
static const solid_section cuff[] = {{{0.263f, 0.89f, 0}, 0.041f, 0.042f},
                                     {{0.288f, 0.823f, 0}, 0.031f, 0.032f}};
static const solid_section palm[] = {
    {{0.294f, 0.805f, 0}, 0.023f, 0.027f},
    {{0.305f, 0.775f, 0}, 0.026f, 0.038f},
    {{0.308f, 0.75f, 0}, 0.024f, 0.04f},
};

static const solid_section leg[] = {
    {{0.066f, 0.82f, 0}, 0.064f, 0.072f},     {{0.07f, 0.7f, 0.004f}, 0.064f, 0.069f},
    {{0.07f, 0.56f, 0.004f}, 0.052f, 0.055f}, {{0.07f, 0.455f, 0.004f}, 0.045f, 0.047f},
    {{0.07f, 0.35f, -0.004f}, 0.046f, 0.05f}, {{0.07f, 0.29f, -0.004f}, 0.042f, 0.045f},
};
static const solid_section boot_shaft[] = {
    {{0.07f, 0.33f, -0.004f}, 0.053f, 0.057f},
    {{0.07f, 0.24f, -0.004f}, 0.049f, 0.053f},
    {{0.07f, 0.14f, 0}, 0.041f, 0.045f},
    {{0.07f, 0.06f, 0}, 0.044f, 0.052f},
};
static const solid_section boot_cuff[] = {{{0.07f, 0.36f, -0.004f}, 0.064f, 0.068f},
                                          {{0.07f, 0.315f, -0.004f}, 0.06f, 0.064f}};
static const solid_section boot_foot[] = {
    {{0.07f, 0.052f, -0.012f}, 0.044f, 0.048f},
    {{0.07f, 0.054f, 0.035f}, 0.047f, 0.048f},
    {{0.07f, 0.043f, 0.105f}, 0.05f, 0.038f},
};
static const solid_section sole[] = {
    {{0.07f, 0.021f, -0.016f}, 0.05f, 0.021f},
    {{0.07f, 0.021f, 0.04f}, 0.053f, 0.021f},
    {{0.07f, 0.021f, 0.102f}, 0.056f, 0.021f},
};

// Blends from a joint to the next as the position passes the next one's height.
static builder_skin blend_across(uint16_t joint, bw_vec3 position, float reach) {
    float height = runner_joints[joint + 1].position.y;
    float upward = height > runner_joints[joint].position.y ? reach : -reach;
    return (builder_skin){joint, (uint16_t)(joint + 1),
                          smooth_step(height - upward, height + upward, position.y)};
}

static builder_skin skin_limb(uint16_t joint, bw_vec3 position) {
    return blend_across(joint, position, 0.055f);
}

static builder_skin skin_torso(uint16_t hips, bw_vec3 position) {
    const float between = 1.025f;
    return blend_across(position.y < between ? hips : RUNNER_SPINE, position, 0.055f);
}

static const solid_loft trunk[] = {
    {SECTIONS(torso), 0.5f, RUNNER_CREAM, RUNNER_HIPS, .skin = skin_torso},
    {SECTIONS(pelvis), 0.8f, RUNNER_NAVY, .joint = RUNNER_HIPS},
    {SECTIONS(belt), 0.12f, RUNNER_LEATHER, .joint = RUNNER_HIPS},
    {SECTIONS(neck), 0.5f, RUNNER_SKIN, .joint = RUNNER_CHEST},
    {SECTIONS(scarf), 0.3f, RUNNER_RED, .joint = RUNNER_CHEST},
};

static const solid_loft limbs[] = {
    {SECTIONS(arm), 1, RUNNER_SKIN, RUNNER_UPPER_ARM, .skin = skin_limb},
    {SECTIONS(sleeve), 0.85f, RUNNER_CREAM, .joint = RUNNER_UPPER_ARM},
    {SECTIONS(cuff), 0.25f, RUNNER_LEATHER, .joint = RUNNER_FOREARM},
    {SECTIONS(palm), 0.9f, RUNNER_SKIN, .joint = RUNNER_HAND},
    {SECTIONS(leg), 0.8f, RUNNER_NAVY, RUNNER_THIGH, .skin = skin_limb},
    {SECTIONS(boot_shaft), 0.4f, RUNNER_LEATHER, RUNNER_SHIN, .skin = skin_limb},
    {SECTIONS(boot_cuff), 0.25f, RUNNER_CREAM, .joint = RUNNER_SHIN},
    {SECTIONS(boot_foot), 1.1f, RUNNER_LEATHER, .joint = RUNNER_FOOT},
    {SECTIONS(sole), 2.4f, RUNNER_DARK_LEATHER, .joint = RUNNER_FOOT},
};

static const solid_ellipsoid trinkets[] = {
    {{0, 0.952f, 0.097f}, {0.028f, 0.025f, 0.011f}, .color = RUNNER_GOLD, RUNNER_HIPS},
    {{0, 1.24f, 0.106f}, {0.022f, 0.022f, 0.012f}, .color = RUNNER_GOLD, RUNNER_CHEST},
    {{0, 1.15f, 0.091f}, {0.009f, 0.009f, 0.006f}, .color = RUNNER_TEAL, RUNNER_CHEST},
    {{0, 1.105f, 0.105f}, {0.009f, 0.009f, 0.006f}, .color = RUNNER_TEAL, RUNNER_CHEST},
};

// A loose fist: four fingers curled toward the body, and a thumb in front.
static void add_fingers(builder *build, runner_side side) {
    float x = runner_mirror(side);
    solid_ellipsoid finger = {.radii = {0.027f, 0.019f, 0.0125f},
                              .turn = {0, 0, 0.35f * x},
                              .color = RUNNER_SKIN,
                              .joint = runner_limb(RUNNER_HAND, side)};
    for (int i = 0; i < 4; i++) {
        finger.center = vec3(0.298f * x, 0.734f, 0.019f * ((float)i - 1.5f));
        solid_add_ellipsoid(build, &finger);
    }
    finger.center = vec3(0.288f * x, 0.765f, 0.036f);
    finger.radii = vec3(0.013f, 0.028f, 0.013f);
    finger.turn = vec3(-0.3f, 0, -0.3f * x);
    solid_add_ellipsoid(build, &finger);
}

void runner_add_body(builder *build) {
    for (size_t i = 0; i < sizeof trunk / sizeof *trunk; i++) {
        solid_add_loft(build, &trunk[i]);
    }
    for (size_t i = 0; i < sizeof trinkets / sizeof *trinkets; i++) {
        solid_add_ellipsoid(build, &trinkets[i]);
    }
    for (runner_side side = RUNNER_LEFT; side <= RUNNER_RIGHT; side++) {
        for (size_t i = 0; i < sizeof limbs / sizeof *limbs; i++) {
            solid_loft part = limbs[i];
            part.joint = runner_limb(part.joint, side);
            part.mirrored = side == RUNNER_RIGHT;
            solid_add_loft(build, &part);
        }
        add_fingers(build, side);
    }
    builder_end_mesh(build, "Body", "Body");
}
