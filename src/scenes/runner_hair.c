// The parts of the demo character's hair that move: strands on chains of joints, and two pompoms on
// springs.
#include "scenes/runner.h"
#include "scenes/setup_edit.h"
#include "scenes/solids.h"

enum { LONGEST_STRAND = 6 };

// A loft through the joints of a chain, with these radii at each.
typedef struct strand {
    uint16_t first;
    float widths[LONGEST_STRAND];
    float flatness; // Its depth over its width.
} strand;

static const strand strands[] = {
    {RUNNER_PONYTAIL, {0.022f, 0.047f, 0.062f, 0.056f, 0.034f, 0.005f}, 0.9f},
    {RUNNER_LEFT_LOCK, {0.012f, 0.017f, 0.014f, 0.002f}, 1.5f},
    {RUNNER_RIGHT_LOCK, {0.012f, 0.017f, 0.014f, 0.002f}, 1.5f},
    {RUNNER_LEFT_BANG, {0.012f, 0.028f, 0.003f}, 0.45f},
    {RUNNER_MIDDLE_BANG, {0.014f, 0.034f, 0.003f}, 0.36f},
    {RUNNER_RIGHT_BANG, {0.012f, 0.03f, 0.003f}, 0.45f},
    {RUNNER_COWLICK, {0.009f, 0.014f, 0.012f, 0.002f}, 0.7f},
};

static uint16_t last_joint_from(uint16_t joint) {
    while (runner_joints[joint + 1].parent == joint) {
        joint++;
    }
    return joint;
}

// How far along a joint's bone a position is: 0 at the joint, and 1 at the next.
static float place_along(uint16_t joint, bw_vec3 position) {
    bw_vec3 bone = vec3_sub(runner_joints[joint + 1].position, runner_joints[joint].position);
    return vec3_dot(vec3_sub(position, runner_joints[joint].position), bone) / vec3_dot(bone, bone);
}

// Blends across the nearest joint, from the middle of the bone before it to that of its own.
static builder_skin skin_strand(uint16_t first, bw_vec3 position) {
    uint16_t nearest = first;
    for (uint16_t joint = first + 1; joint < last_joint_from(first); joint++) {
        if (vec3_distance(position, runner_joints[joint].position) <
            vec3_distance(position, runner_joints[nearest].position)) {
            nearest = joint;
        }
    }
    float past = place_along(nearest, position);
    if (nearest > first) {
        past = (past + place_along(nearest - 1, position) - 1) / 2;
    }
    return (builder_skin){(uint16_t)runner_joints[nearest].parent, nearest,
                          clamp_float(past + 0.5f, 0, 1)};
}

static void add_strand(builder *build, const strand *hair) {
    solid_section sections[LONGEST_STRAND];
    uint32_t count = last_joint_from(hair->first) + 1U - hair->first;
    for (uint32_t i = 0; i < count; i++) {
        sections[i] = (solid_section){runner_joints[hair->first + i].position, hair->widths[i],
                                      hair->flatness * hair->widths[i]};
    }
    solid_add_loft(
        build, &(solid_loft){sections, count, 1, RUNNER_HAIR, hair->first, .skin = skin_strand});
}

void runner_add_strands(builder *build) {
    for (size_t i = 0; i < sizeof strands / sizeof *strands; i++) {
        add_strand(build, &strands[i]);
    }
    for (uint32_t joint = RUNNER_LEFT_POMPOM; joint <= RUNNER_RIGHT_POMPOM; joint++) {
        solid_add_ellipsoid(build, &(solid_ellipsoid){.center = runner_joints[joint].position,
                                                      .radii = {0.036f, 0.036f, 0.036f},
                                                      .color = RUNNER_TEAL,
                                                      .joint = (uint16_t)joint});
    }
}

// Light enough to stream behind her, and too well damped to whip at each stride.
static void let_stream(bw_setup *setup, bw_value ponytail) {
    setup_set_parameter(setup, ponytail, BW_CLOTH_ANGLE_FREQUENCY, 2.5f);
    setup_map_ramp(setup, ponytail, BW_CLOTH_ANGLE_FREQUENCY, 1, 0.6f);
    setup_set_parameter(setup, ponytail, BW_CLOTH_DAMPING, 8);
    setup_set_parameter(setup, ponytail, BW_CLOTH_WIND_DRAG, 3);
    setup_set_parameter(setup, ponytail, BW_CLOTH_POSE_INERTIA, 0.6f);
}

void runner_set_up_hair(bw_setup *setup) {
    static const struct {
        const char *name, *preset;
        runner_joint first, end;
    } styles[] = {
        {"Ponytail", "ponytail", RUNNER_PONYTAIL, RUNNER_LEFT_LOCK},
        {"Locks", "bangs", RUNNER_LEFT_LOCK, RUNNER_LEFT_BANG},
        {"Bangs", "bangs", RUNNER_LEFT_BANG, RUNNER_COWLICK},
        {"Cowlick", "bangs", RUNNER_COWLICK, RUNNER_LEFT_POMPOM},
        {"Pompoms", "firm_spring", RUNNER_LEFT_POMPOM, RUNNER_JOINTS},
    };
    for (size_t i = 0; i < sizeof styles / sizeof *styles; i++) {
        bw_value garment = setup_add_chains(setup, styles[i].name);
        bw_setup_set_text(setup, garment, "preset", styles[i].preset);
        bw_setup_set_boolean(setup, garment, "tip", false);
        if (styles[i].first == RUNNER_PONYTAIL) {
            let_stream(setup, garment);
        }
        for (uint32_t joint = styles[i].first; joint < styles[i].end; joint++) {
            if (runner_joints[joint].parent == RUNNER_HEAD) {
                setup_add_root(setup, garment, runner_joints[joint].name);
            }
        }
    }
}
