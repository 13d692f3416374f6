// How much work a step of a cloth needs.
#include "cloth/cloth.h"

enum { MOST_CHOSEN_SUBSTEPS = 32, MOST_SUBSTEPS = 256 };

// Three economies make a step's substeps unlike each other: pretension, the closing share and rare
// bending. That rhythm can keep resting cloth trembling against a collider, so they fade in between
// these speeds, in m/s. Slow cloth has little stretch for them to mend.
static const float calm_speed = 0.05f;
static const float lively_speed = 0.4f;

// Solved at every substep, a hinge has its true stiffness up to a phase of 2.
static const float largest_phase = 1.5f;

// The fewest substeps a second that follow a fast limb.
static const float slowest_rate = 140;

float bwi_cloth_liveliness(const bwi_cloth *cloth) {
    return clamp_float((cloth->state.speed - calm_speed) / (lively_speed - calm_speed), 0, 1);
}

static float hinge_frequency_square(const bwi_cloth *cloth) {
    const float *parameters = cloth->state.parameters;
    return cloth->fabric->typical_hinge_frequency_square * parameters[BW_CLOTH_BEND_STIFFNESS] /
           parameters[BW_CLOTH_DENSITY];
}

// Tension crosses about one edge in a substep, and must keep up with a wave on a hanging sheet,
// whose speed is sqrt(g L).
static uint32_t choose_substeps(const bwi_cloth *cloth, float step_seconds) {
    const bwi_fabric *fabric = cloth->fabric;
    float wave_speed = sqrtf(9.81f * fabric->longest_tether);
    float stretch_rate = slowest_rate + 1.2f * wave_speed / max_float(fabric->typical_edge, 1e-6f);
    float bend_rate = sqrtf(hinge_frequency_square(cloth) / largest_phase);
    float shape_rate = 2 * BWI_PI * cloth->state.parameters[BW_CLOTH_SHAPE_FREQUENCY] *
                       fabric->maps[BW_CLOTH_SHAPE_FREQUENCY].highest;
    float wanted = ceilf(step_seconds * max_float(stretch_rate, max_float(bend_rate, shape_rate)));
    return (uint32_t)clamp_float(wanted, 1, MOST_CHOSEN_SUBSTEPS);
}

// Soft cloth needs its hinges far less often than its edges.
bwi_schedule bwi_cloth_schedule(const bwi_cloth *cloth, float step_seconds, float detail) {
    float given = cloth->state.parameters[BW_CLOTH_SUBSTEPS] * step_seconds * 60;
    float wanted = given > 0 ? given : (float)choose_substeps(cloth, step_seconds);
    uint32_t substeps = (uint32_t)clamp_float(wanted * detail + 0.5f, 1, MOST_SUBSTEPS);
    float frequency_square = hinge_frequency_square(cloth);
    if (frequency_square == 0) {
        return (bwi_schedule){substeps, 0};
    }
    if (bwi_cloth_liveliness(cloth) == 0) {
        return (bwi_schedule){substeps, substeps};
    }
    float longest_wait = sqrtf(BWI_LARGEST_EXPLICIT_PHASE / frequency_square);
    uint32_t interval =
        (uint32_t)clamp_float(longest_wait / step_seconds * (float)substeps, 1, (float)substeps);
    return (bwi_schedule){substeps, (substeps + interval - 1) / interval};
}
