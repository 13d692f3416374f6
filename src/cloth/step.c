// One fixed step of one cloth.
#include "cloth/surface.h"

#include <string.h>

// Tension changes little from one substep to the next, so each repeats a share of what the edges
// did in the last, which nearly doubles their stiffness. The share feeds slow waves from a half up,
// and sooner in a long run, so a step has a total to spread over its substeps.
static const float largest_pretension = 0.45f;
static const float pretension_in_a_step = 2.25f;

// A pass leaves all its error in the edges that went first. In a step's last pass, the later edges
// correct only down to this share of theirs, which spreads the error evenly for the display.
static const float closing_share = 0.5f;

// In m/s. A grab that is far away pulls steadily, and does not snatch.
static const float grab_speed = 6;

// Cloth that a collider has taken past its limits comes back at these speeds, in m/s and rad/s. At
// full speed it would be snapped through the collider in every substep.
static const float yield_speed = 1;
static const float yield_turn_speed = 1;

static void stretch(bwi_cloth *cloth, const bwi_surroundings *around, const bwi_motion *motion,
                    uint32_t substep, uint32_t substeps) {
    const float *parameters = cloth->state.parameters;
    float h = cloth->state.substep_seconds;
    bool last = substep + 1 == substeps;
    float economy = substep > 0 && !cloth->fabric->limbs ? bwi_cloth_liveliness(cloth) : 0;
    float repeated =
        economy * min_float(largest_pretension, pretension_in_a_step / (float)substeps);
    // A spring's own correction is only what the repeated one leaves to do.
    float scale = parameters[BW_CLOTH_DENSITY] / (h * h * (1 - repeated));
    bwi_stretch edges = {1,
                         last ? lerp_float(1, closing_share, economy) : 1,
                         parameters[BW_CLOTH_STRETCH_COMPLIANCE] * scale,
                         parameters[BW_CLOTH_SHEAR_COMPLIANCE] * scale,
                         cloth->fabric->limbs != NULL,
                         motion->link_pull,
                         motion->skin_stretch ? around->scratch->lower : NULL};
    if (edges.posed) {
        around->kernels->pose_points(cloth->fabric, &motion->target, around->scratch->lower);
    }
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
                       interval > 1 ? BWI_LARGEST_EXPLICIT_PHASE / (float)interval : 1};
    around->kernels->bend(cloth->fabric, &hinges, cloth->points);
}

// Velocities are kept as movements in one substep, so they change when its length does.
static void set_substep_seconds(bwi_cloth *cloth, float seconds) {
    float old = cloth->state.substep_seconds;
    cloth->state.substep_seconds = seconds;
    for (uint32_t slot = 0; old != seconds && slot < cloth->fabric->moving_blocks * BWI_LANES;
         slot++) {
        bw_vec3 previous = vectors_get(cloth->previous, slot);
        vectors_set(cloth->previous, slot,
                    vec3_lerp(cloth->points[slot].at, previous, seconds / old));
    }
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

// The cloth goes along with its anchor, as far as its pose_inertia lets it.
static void follow_anchor(bwi_cloth *cloth, const bwi_surroundings *around,
                          const bwi_motion *motion) {
    uint32_t anchor = cloth->fabric->pattern->anchor;
    if (anchor == BW_NONE || !cloth_departs_from_one(cloth, BW_CLOTH_POSE_INERTIA)) {
        return;
    }
    bwi_affine from = affine_scale(&around->joints_from[cloth->joints[anchor]], cloth->unit);
    bwi_affine to = affine_scale(&around->joints_to[cloth->joints[anchor]], cloth->unit);
    bwi_affine start = affine_lerp(&from, &to, motion->target.fraction - motion->share);
    bwi_affine to_anchor = bwi_affine_inverse(&start);
    bwi_affine change = affine_add_scaled(&to, &from, -1);
    change = affine_scale(&change, motion->share);
    bwi_affine shift = affine_multiply(&change, &to_anchor);
    around->kernels->carry_along(cloth->fabric, &shift,
                                 cloth->state.parameters[BW_CLOTH_POSE_INERTIA], cloth->points,
                                 cloth->previous);
}

static bwi_swing swing_of(const bwi_cloth *cloth, const bwi_surroundings *around,
                          const bwi_motion *motion, const bwi_contact *contact) {
    const float *parameters = cloth->state.parameters;
    const bwi_cloth_scratch *scratch = around->scratch;
    float h = cloth->state.substep_seconds;
    bwi_swing swing = {.limbs_from = scratch->from.limbs,
                       .limbs_to = scratch->to.limbs,
                       .target = motion->target,
                       .contact = *contact,
                       .angle_phase = 2 * BWI_PI * parameters[BW_CLOTH_ANGLE_FREQUENCY] * h *
                                      sqrtf(bwi_cloth_force_gain(cloth, h)),
                       .angle_limit = parameters[BW_CLOTH_ANGLE_LIMIT],
                       .recoil = parameters[BW_CLOTH_RECOIL],
                       .recoils = cloth->recoils,
                       .turns = cloth->turns};
    if (motion->target.starts && swing.angle_limit < BWI_PI && cloth->state.has_turns) {
        around->kernels->yield_turns(cloth->fabric, cloth->turns, yield_turn_speed * h,
                                     scratch->cosines);
        swing.yielded = scratch->cosines;
    }
    return swing;
}

// Limits, then colliders, which outrank them. Returns false if a limb has no length.
static bool confine(bwi_cloth *cloth, const bwi_surroundings *around, const bwi_motion *motion,
                    bwi_snags *snags) {
    const bwi_target *target = &motion->target;
    bwi_contact contact = bwi_cloth_contact(cloth, around, target->fraction);
    contact.friction = cloth->state.parameters[BW_CLOTH_FRICTION];
    contact.drift_share = motion->share;
    contact.previous = cloth->previous;
    if (target->limited) {
        around->kernels->limit(cloth->fabric, target, cloth->points);
    }
    if (cloth_mingles(cloth, around)) {
        bwi_cloth_part(cloth, around, target);
    }
    bwi_cloth_guard(cloth, around, motion);
    bwi_cloth_set_snags_aside(around, snags, &contact);
    around->kernels->collide(cloth->fabric, &contact, cloth->points);
    bwi_swing swing;
    bool whole = true;
    if (cloth->fabric->limbs) {
        swing = swing_of(cloth, around, motion, &contact);
        whole = around->kernels->swing(cloth->fabric, &swing, cloth->points);
        cloth->state.has_turns = true;
    }
    if (target->starts) {
        bwi_approach approach = {&contact,
                                 target->starts,
                                 target->start_fraction,
                                 target->fraction,
                                 snags,
                                 &swing,
                                 cloth_thick_radius(cloth, target->fraction)};
        bwi_cloth_meet(cloth, around, &approach, cloth->points);
        bwi_cloth_restrain(cloth, around, snags);
    }
    return whole;
}

// Sweeps, pairs and yielding limits all go by where the substep starts.
static void start_substep(const bwi_cloth *cloth, const bwi_surroundings *around,
                          bwi_target *target, float fraction) {
    target->start_fraction = target->fraction;
    target->fraction = fraction;
    bool sweeps = around->sweep_count > 0 && cloth_has_surface_collision(cloth);
    if (sweeps || cloth_mingles(cloth, around)) {
        memcpy(around->scratch->starts, cloth->points,
               sizeof(bwi_point) * cloth->fabric->block_count * BWI_LANES);
    }
    if (sweeps) {
        target->starts = around->scratch->starts;
        target->yield = yield_speed * cloth->state.substep_seconds;
    }
}

// Spare lanes have no edges, and would otherwise wander off and stretch their block's bounds.
static void refill_spare_lanes(bwi_cloth *cloth) {
    for (uint32_t i = 0; i < cloth->fabric->spare_count; i++) {
        uint32_t slot = cloth->fabric->spare_slots[i];
        cloth->points[slot] = cloth->points[slot - 1];
        if (cloth->turns) {
            cloth->turns[slot] = cloth->turns[slot - 1];
        }
        vectors_set(cloth->previous, slot, vectors_get(cloth->previous, slot - 1));
    }
}

static bool take_substeps(bwi_cloth *cloth, const bwi_surroundings *around, const bwi_ride *ride,
                          bwi_schedule schedule, bwi_motion *motion) {
    const bwi_fabric *fabric = cloth->fabric;
    float h = cloth->state.substep_seconds;
    bool whole = true;
    bwi_snags snags;
    bwi_cloth_find_snags(cloth, around, ride->seconds, &snags);
    if (cloth_mingles(cloth, around)) {
        bwi_cloth_find_pairs(cloth, around, ride->seconds);
    }
    stopwatch_lap(around->stopwatch, BW_STAGE_COLLIDE);
    for (uint32_t substep = 0, pass = 0; substep < schedule.substeps; substep++) {
        start_substep(cloth, around, &motion->target,
                      (float)(substep + 1) / (float)schedule.substeps);
        follow_anchor(cloth, around, motion);
        pull_grabbed(cloth, ride->grab_target, h);
        cloth->state.speed =
            around->kernels->integrate(fabric, motion, cloth->points, cloth->previous) / h;
        stopwatch_lap(around->stopwatch, BW_STAGE_INTEGRATE);
        if (substep == bend_substep(schedule, pass)) {
            bend(cloth, around, bend_substep(schedule, ++pass) - substep);
            stopwatch_lap(around->stopwatch, BW_STAGE_BEND);
        }
        if (fabric->quad_colours.count > 0) {
            stretch(cloth, around, motion, substep, schedule.substeps);
            stopwatch_lap(around->stopwatch, BW_STAGE_STRETCH);
        }
        whole = confine(cloth, around, motion, &snags);
        stopwatch_lap(around->stopwatch, BW_STAGE_COLLIDE);
    }
    return whole;
}

static bool skin_both_ends(const bwi_cloth *cloth, const bwi_surroundings *around,
                           bool moving_too) {
    const bwi_fabric *fabric = cloth->fabric;
    const bwi_skinned *from = &around->scratch->from;
    const bwi_skinned *to = &around->scratch->to;
    if (!bwi_cloth_skin(cloth, around, around->joints_from, moving_too, from)) {
        return false;
    }
    if (around->joints_from != around->joints_to) {
        return bwi_cloth_skin(cloth, around, around->joints_to, moving_too, to);
    }
    uint32_t first = moving_too ? 0 : fabric->moving_blocks;
    memcpy(to->positions + first, from->positions + first,
           (fabric->block_count - first) * sizeof(bwi_vectors));
    if (fabric->limbs) {
        memcpy(to->limbs, from->limbs, fabric->moving_blocks * sizeof(bwi_vectors));
    }
    return true;
}

bw_status bwi_cloth_step(bwi_cloth *cloth, const bwi_surroundings *around, const bwi_ride *ride,
                         bool keep_before) {
    const bwi_fabric *fabric = cloth->fabric;
    bwi_schedule schedule = bwi_cloth_schedule(cloth, ride->seconds, ride->detail);
    bwi_motion motion = bwi_cloth_motion(cloth, around, ride, schedule.substeps);
    bool follows_pose = motion.target.limited || motion.shape_phase > 0 || motion.skin_stretch ||
                        cloth_has_backstop(cloth);
    if (!skin_both_ends(cloth, around, follows_pose)) {
        bwi_cloth_restart(cloth, around);
        return BW_ERROR_DEGENERATE;
    }
    bwi_cloth_post_guards(cloth, around);
    set_substep_seconds(cloth, ride->seconds / (float)schedule.substeps);
    if (keep_before || cloth_takes_partners(cloth)) {
        around->kernels->to_vectors(cloth->points, 0, fabric->moving_blocks, cloth->before);
    }
    stopwatch_lap(around->stopwatch, BW_STAGE_POSE);
    if (motion.normals) {
        around->kernels->find_normals(fabric, cloth->points, around->scratch->normals);
    }
    bool whole = take_substeps(cloth, around, ride, schedule, &motion);
    refill_spare_lanes(cloth);
    return whole ? BW_OK : BW_ERROR_DEGENERATE;
}
