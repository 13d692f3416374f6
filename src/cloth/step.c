// One fixed step of one cloth.
#include "cloth/cloth.h"

#include <string.h>

enum { MOST_CHOSEN_SUBSTEPS = 32 };

// Damping acts as if the cloth were faster by this, in m/s. Like the friction between real threads,
// it brings cloth to a stop, where damping alone only ever halves a swing.
static const float dry_speed = 0.015f;

// Three economies make a step's substeps unlike each other: pretension, the closing share and rare
// bending. That rhythm can keep resting cloth trembling against a collider, so they fade in between
// these speeds, in m/s. Slow cloth has little stretch for them to mend.
static const float calm_speed = 0.05f;
static const float lively_speed = 0.4f;

// Tension changes little from one substep to the next, so each repeats a share of what the edges
// did in the last, which nearly doubles their stiffness. The share feeds slow waves from a half up,
// and sooner in a long run, so a step has a total to spread over its substeps.
static const float largest_pretension = 0.45f;
static const float pretension_in_a_step = 2.25f;

// A pass leaves all its error in the edges that went first. In a step's last pass, the later edges
// correct only down to this share of theirs, which spreads the error evenly for the display.
static const float closing_share = 0.5f;

// A hinge's phase is the square of its frequency times the time between its passes. Solved at every
// substep, it has its true stiffness up to a phase of 2. Solved less often it acts as an explicit
// force, and its overlapping neighbours make that unstable from about 0.5.
static const float largest_phase = 1.5f;
static const float largest_explicit_phase = 0.4f;

// In m/s. A grab that is far away pulls steadily, and does not snatch.
static const float grab_speed = 6;

static float liveliness(const bwi_cloth *cloth) {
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
    float stretch_rate = 140 + 1.2f * wave_speed / max_float(fabric->typical_edge, 1e-6f);
    float bend_rate = sqrtf(hinge_frequency_square(cloth) / largest_phase);
    float wanted = ceilf(step_seconds * max_float(stretch_rate, bend_rate));
    return (uint32_t)clamp_float(wanted, 1, MOST_CHOSEN_SUBSTEPS);
}

// Soft cloth needs its hinges far less often than its edges.
bwi_schedule bwi_cloth_schedule(const bwi_cloth *cloth, float step_seconds, float detail) {
    uint32_t substeps = (uint32_t)cloth->state.parameters[BW_CLOTH_SUBSTEPS];
    substeps = substeps > 0 ? substeps : choose_substeps(cloth, step_seconds);
    substeps = max_u32((uint32_t)((float)substeps * detail + 0.5f), 1);
    float frequency_square = hinge_frequency_square(cloth);
    if (frequency_square == 0) {
        return (bwi_schedule){substeps, 0};
    }
    if (liveliness(cloth) == 0) {
        return (bwi_schedule){substeps, substeps};
    }
    float longest_wait = sqrtf(largest_explicit_phase / frequency_square);
    uint32_t interval =
        (uint32_t)clamp_float(longest_wait / step_seconds * (float)substeps, 1, (float)substeps);
    return (bwi_schedule){substeps, (substeps + interval - 1) / interval};
}

static bwi_affine cross_product_map(bw_vec3 v) {
    return (bwi_affine){.x = {0, v.z, -v.y}, .y = {-v.z, 0, v.x}, .z = {v.y, -v.x, 0}};
}

// Seen from a frame that turns by R in each substep, a free particle at x with velocity v next has
// the velocity R^-2 v - (I - R^-1)^2 x. These are the Coriolis and centrifugal terms, with no error
// at any rate of spin.
static void add_turning(bwi_motion *motion, const bwi_ride *ride, float h) {
    bw_transform back = bw_transform_identity();
    back.rotation = bwi_quat_from_rotation_vector(vec3_scale(ride->spin, -h));
    bwi_affine unturn = bwi_affine_from_transform(&back);
    bwi_affine identity = affine_identity();
    bwi_affine lag = affine_add_scaled(&identity, &unturn, -1);
    bwi_affine centripetal = affine_multiply(&lag, &lag);
    bwi_affine spin_rate = cross_product_map(ride->spin_rate);
    bwi_affine spin = cross_product_map(ride->spin);
    motion->turning = true;
    motion->carry = affine_multiply(&unturn, &unturn);
    motion->field = affine_add_scaled(&motion->field, &centripetal, -1);
    motion->field = affine_add_scaled(&motion->field, &spin_rate, -h * h);
    motion->air = affine_add_scaled(&motion->air, &spin, -h);
}

static bwi_motion motion_of(const bwi_cloth *cloth, const bwi_cloth_scratch *scratch,
                            const bwi_ride *ride, float h) {
    const float *parameters = cloth->state.parameters;
    float damping = parameters[BW_CLOTH_DAMPING] * h;
    float air = ride->air_density / 2 / parameters[BW_CLOTH_DENSITY];
    bwi_motion motion = {.gravity = vec3_scale(ride->gravity, parameters[BW_CLOTH_GRAVITY] * h * h),
                         .damping = damping / (1 + damping / 2),
                         .dry_damping = damping * dry_speed * h,
                         .field.origin = vec3_scale(ride->acceleration, -h * h),
                         .air.origin = vec3_scale(ride->air, h),
                         .drag = air * parameters[BW_CLOTH_DRAG],
                         .lift = air * parameters[BW_CLOTH_LIFT],
                         .skinned_from = scratch->skinned_from,
                         .skinned_to = scratch->skinned_to,
                         .limited = cloth_is_limited(cloth),
                         .max_distance = parameters[BW_CLOTH_MAX_DISTANCE],
                         .tether_slack = parameters[BW_CLOTH_TETHER_SLACK]};
    motion.normals = motion.drag + motion.lift > 0 ? scratch->normals : NULL;
    if (vec3_dot(ride->spin, ride->spin) + vec3_dot(ride->spin_rate, ride->spin_rate) > 0) {
        add_turning(&motion, ride, h);
    }
    return motion;
}

static void stretch(bwi_cloth *cloth, const bwi_surroundings *around, uint32_t substep,
                    uint32_t substeps) {
    const float *parameters = cloth->state.parameters;
    float h = cloth->state.substep_seconds;
    bool last = substep + 1 == substeps;
    float economy = substep > 0 ? liveliness(cloth) : 0;
    float repeated =
        economy * min_float(largest_pretension, pretension_in_a_step / (float)substeps);
    // A spring's own correction is only what the repeated one leaves to do.
    float scale = parameters[BW_CLOTH_DENSITY] / (h * h * (1 - repeated));
    bwi_stretch edges = {1, last ? lerp_float(1, closing_share, economy) : 1,
                         parameters[BW_CLOTH_STRETCH_COMPLIANCE] * scale,
                         parameters[BW_CLOTH_SHEAR_COMPLIANCE] * scale};
    around->kernels->pretension(cloth->fabric, repeated, cloth->points, around->scratch->points);
    around->kernels->stretch(cloth->fabric, &edges, cloth->points);
    if (!last) {
        around->kernels->measure_tension(cloth->fabric, cloth->points, around->scratch->points);
    }
}

// The substep in which a pass over the hinges runs.
static uint32_t bend_substep(bwi_schedule schedule, uint32_t pass) {
    return pass < schedule.bend_passes ? pass * schedule.substeps / schedule.bend_passes
                                       : schedule.substeps;
}

// A pass gives, in one substep, the impulse of all those until the next.
static void bend(bwi_cloth *cloth, const bwi_surroundings *around, uint32_t interval) {
    const float *parameters = cloth->state.parameters;
    float h = cloth->state.substep_seconds;
    float stiffness = parameters[BW_CLOTH_BEND_STIFFNESS] / parameters[BW_CLOTH_DENSITY];
    bwi_bend hinges = {stiffness * h * h * (float)interval,
                       interval > 1 ? largest_explicit_phase / (float)interval : 1};
    around->kernels->bend(cloth->fabric, &hinges, cloth->points);
}

// Velocities are kept as movements in one substep, so they change when its length does.
static void set_substep_seconds(bwi_cloth *cloth, float seconds) {
    float old = cloth->state.substep_seconds;
    cloth->state.substep_seconds = seconds;
    for (uint32_t slot = 0; old != seconds && slot < cloth->fabric->moving_count; slot++) {
        bw_vec3 previous = vectors_get(cloth->previous, slot);
        vectors_set(cloth->previous, slot,
                    vec3_lerp(cloth->points[slot].at, previous, seconds / old));
    }
}

// Returns false if a joint that holds the cloth is squashed flat, as animators do to hide things.
static bool skin(const bwi_cloth *cloth, const bwi_surroundings *around, const bwi_affine *joints,
                 bwi_vectors *skinned) {
    const float flat_volume = 1e-4f;
    const bwi_fabric *fabric = cloth->fabric;
    bwi_affine *bones = around->scratch->bones;
    bwi_cloth_pose_bones(cloth, joints, bones);
    for (uint32_t bone = 0; bone < fabric->pattern->bone_count; bone++) {
        if (fabric->holds_pins[bone] && fabsf(affine_determinant(&bones[bone])) < flat_volume) {
            return false;
        }
    }
    uint32_t first = cloth_is_limited(cloth) ? 0 : fabric->moving_blocks;
    around->kernels->skin(fabric, bones, first, fabric->block_count, skinned);
    return true;
}

// Sets the held particle's velocity, so that its limits and edges still have their say.
static void pull_grabbed(bwi_cloth *cloth, bw_vec3 target, float h) {
    uint32_t slot = cloth->state.grabbed_slot;
    if (slot == BW_NONE) {
        return;
    }
    bw_vec3 position = cloth->points[slot].at;
    bw_vec3 way = vec3_sub(target, position);
    float share = min_float(1, grab_speed * h / max_float(vec3_length(way), 1e-9f));
    vectors_set(cloth->previous, slot, vec3_add_scaled(position, way, -share));
}

static void collide(bwi_cloth *cloth, const bwi_surroundings *around, float fraction, float share) {
    bwi_contact contact = bwi_cloth_contact(cloth, around, fraction);
    contact.friction = cloth->state.parameters[BW_CLOTH_FRICTION];
    contact.drift_share = share;
    contact.previous = cloth->previous;
    around->kernels->collide(cloth->fabric, &contact, cloth->points);
}

// Spare lanes have no edges, and would otherwise wander off and stretch their block's bounds.
static void refill_spare_lanes(bwi_cloth *cloth) {
    const bwi_fabric *fabric = cloth->fabric;
    uint32_t last = fabric->moving_count - 1;
    for (uint32_t slot = fabric->moving_count; slot < fabric->moving_blocks * BWI_LANES; slot++) {
        cloth->points[slot] = cloth->points[last];
        vectors_set(cloth->previous, slot, vectors_get(cloth->previous, last));
    }
}

bw_status bwi_cloth_step(bwi_cloth *cloth, const bwi_surroundings *around, const bwi_ride *ride,
                         bool keep_before) {
    if (!skin(cloth, around, around->joints_from, around->scratch->skinned_from) ||
        !skin(cloth, around, around->joints_to, around->scratch->skinned_to)) {
        bwi_cloth_restart(cloth, around);
        return BW_ERROR_DEGENERATE;
    }
    const bwi_fabric *fabric = cloth->fabric;
    const bwi_cloth_kernels *kernels = around->kernels;
    bwi_schedule schedule = bwi_cloth_schedule(cloth, ride->seconds, ride->detail);
    float share = 1 / (float)schedule.substeps;
    float h = ride->seconds * share;
    bwi_motion motion = motion_of(cloth, around->scratch, ride, h);

    set_substep_seconds(cloth, h);
    stopwatch_lap(around->stopwatch, BW_STAGE_POSE);
    if (motion.normals) {
        kernels->find_normals(fabric, cloth->points, around->scratch->normals);
    }
    for (uint32_t substep = 0, pass = 0; substep < schedule.substeps; substep++) {
        motion.fraction = (float)(substep + 1) / (float)schedule.substeps;
        pull_grabbed(cloth, ride->grab_target, h);
        cloth->state.speed =
            kernels->integrate(fabric, &motion, cloth->points, cloth->previous) / h;
        if (substep == 0 && keep_before) {
            memcpy(cloth->before, cloth->previous, fabric->moving_blocks * sizeof *cloth->before);
        }
        stopwatch_lap(around->stopwatch, BW_STAGE_INTEGRATE);
        if (substep == bend_substep(schedule, pass)) {
            bend(cloth, around, bend_substep(schedule, ++pass) - substep);
            stopwatch_lap(around->stopwatch, BW_STAGE_BEND);
        }
        stretch(cloth, around, substep, schedule.substeps);
        stopwatch_lap(around->stopwatch, BW_STAGE_STRETCH);
        collide(cloth, around, motion.fraction, share);
        stopwatch_lap(around->stopwatch, BW_STAGE_COLLIDE);
    }
    refill_spare_lanes(cloth);
    return BW_OK;
}
