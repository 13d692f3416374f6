// Choosing the liquid's stiffness, and the substeps that it needs.
//
// The speed of sound rises until the measured compression is within the parameter, so the liquid
// keeps its volume under any depth, gravity or shaking. It also stays above the speed of the flow.
// It falls slowly, and never jumps with the count of substeps, so a still pool is not jolted.
#include "liquid/stages.h"

// In spacings a second.
static const float slowest_sound = 120;

// In seconds: how soon stiffness answers too much compression, and too little.
static const float stiffening_time = 3.0f;
static const float softening_time = 0.7f;

// A disc's spring, over the square of the speed of sound.
static const float disc_stiffness = 0.5f;

// An oscillator of frequency w and damping rate d is stable while (w dt)^2 + 2 d dt is under 4. The
// rest is kept for the damping of pairs, and for the stiffening of liquid that is struck.
static const float budget = 2.4f;

// The share of overlap that is taken back in a second.
static const float relief_rate = 1.5f;

static float follow_compression(const bwi_liquid *liquid, float seconds) {
    const float slack = 0.8f;
    float ratio = liquid->state.compression / liquid->state.parameters[BW_LIQUID_COMPRESSION];
    float rate = ratio > 1 ? (min_float(ratio, 4) - 1) / stiffening_time
                           : min_float(ratio - slack, 0) / softening_time;
    return liquid->state.sound_speed * (1 + rate * seconds / 2);
}

// Sound is that of the lightest material. When that comes or goes, the rest stay as stiff as
// before.
static void follow_unit_mass(bwi_liquid_state *state, float unit_mass) {
    state->sound_speed *= sqrtf(state->unit_mass / unit_mass);
    state->unit_mass = unit_mass;
}

// The damping rate of the highest mode.
static float viscous_rate(const bwi_mixture *mixture) {
    return 5 * mixture->most[BWI_VISCOSITY];
}

// The fastest water must only stay stable, and solids must not sink into each other. But a body of
// liquid that lands faster than its sound is squashed, and bounces like rubber. Honey cannot splash
// aside, and its short substeps afford it more.
static float sound_for_flow(const bwi_mixture *mixture, float fastest, float typical) {
    float stable = (mixture->most[BWI_FIRMNESS] > 0 ? 2 : 0.8f) * fastest;
    float landing = 2.5f * min_float(typical, fastest);
    return max_float(max_float(stable, landing), min_float(5 * fastest, viscous_rate(mixture)));
}

static float choose_sound_speed(const bwi_liquid *liquid, float seconds, float gravity,
                                float collider_speed) {
    const bwi_liquid_state *state = &liquid->state;
    float most = state->parameters[BW_LIQUID_MAX_SPEED] / liquid->def.spacing;
    float flow = min_float(max_float(state->crowded_speed, collider_speed), most);
    const float pressure_of_pull = 10.6f; // Inside a drop.
    float pressure = gravity * state->new_load / state->unit_mass / 2 +
                     pressure_of_pull * liquid->mixture.most[BWI_TENSION] / 2;
    float standing = sqrtf(pressure / state->parameters[BW_LIQUID_COMPRESSION]);
    return max_float(
        max_float(follow_compression(liquid, seconds), slowest_sound),
        max_float(sound_for_flow(&liquid->mixture, flow, state->typical_speed), standing));
}

// The longest stable substep. Each term is the highest mode of a lattice of such particles.
static float longest_substep(const bwi_mixture *mixture, float sound_speed) {
    float square = sound_speed * sound_speed;
    float frequency_square =
        square * (1 + BWI_SUDDEN_SHARE +
                  6 * disc_stiffness * min_float(mixture->most[BWI_FIRMNESS], 1)) +
        8 * mixture->most[BWI_TENSION] + 8 * mixture->most_bond_stiffness;
    float damping = viscous_rate(mixture);
    return budget / (damping + sqrtf(damping * damping + budget * frequency_square));
}

// Flow loosens the packing and lets buoyancy do the work, and more help would make a mixture boil.
// A share over 1 would pull a pair together. The help ends some time after the last disturbance,
// since a particle that is wedged in a corner would turn it into motion for ever.
static float choose_overturning(bwi_liquid_state *state, float gravity, float seconds) {
    const float halving_fall = 0.03f; // In spacings: the speed of such a fall halves it,
    const float mixing_fall = 0.25f;  // and that of this one is a disturbance.
    const float lasting_seconds = 16;
    const float fading_seconds = 2;
    float fall =
        gravity > 0 ? state->typical_speed * state->typical_speed / (2 * gravity) : INFINITY;
    state->settling_seconds = fall > mixing_fall ? 0 : state->settling_seconds + seconds;
    float left = clamp_float((lasting_seconds - state->settling_seconds) / fading_seconds, 0, 1);
    return left * halving_fall / (halving_fall + fall);
}

void bwi_tempo_choose(bwi_liquid *liquid, const bwi_liquid_time *time, float collider_speed) {
    bwi_liquid_state *state = &liquid->state;
    const float *parameters = state->parameters;
    bw_vec2 gravity = in_spacings(liquid, vec2_scale(time->gravity, parameters[BW_LIQUID_GRAVITY]));
    float step = time->step_seconds;
    follow_unit_mass(state, liquid->mixture.unit_mass);
    float most_substeps = parameters[BW_LIQUID_MAX_SUBSTEPS];
    float fastest_sound = most_substeps / step * sqrtf(budget / (1 + BWI_SUDDEN_SHARE));
    float sound = min_float(choose_sound_speed(liquid, step, vec2_length(gravity), collider_speed),
                            fastest_sound);
    float longest = longest_substep(&liquid->mixture, sound);
    float substeps = clamp_float(ceilf(step / longest), 1, most_substeps);
    float seconds = step / substeps;
    float afforded = min_float(longest / seconds, 1);
    float scale = seconds * afforded * afforded;
    float overturning = choose_overturning(state, vec2_length(gravity), step);
    state->sound_speed = sound;
    state->new_load = 0;
    liquid->tempo = (bwi_tempo){.substeps = (uint32_t)substeps,
                                .seconds = seconds,
                                .stiffness = 2 * sound * sound * scale / BWI_CROWDING_SLOPE,
                                .firmness = disc_stiffness * sound * sound * scale,
                                .courant = sound * seconds * afforded,
                                .trait_scale = scale,
                                .ease = min_float(seconds / BWI_EASE_TIME, 0.5f),
                                .relief = relief_rate * seconds,
                                .relief_limit = 3 * parameters[BW_LIQUID_COMPRESSION],
                                .usual_strain = 2 * parameters[BW_LIQUID_COMPRESSION],
                                .overturning = overturning,
                                .absorbs = state->edited,
                                .fall = vec2_scale(gravity, seconds),
                                .keep = 1 / (1 + parameters[BW_LIQUID_DAMPING] * seconds),
                                .max_speed = parameters[BW_LIQUID_MAX_SPEED] / liquid->def.spacing};
    state->edited = false;
}
