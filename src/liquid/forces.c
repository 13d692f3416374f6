// The game's forces and impulses.
#include "liquid/stages.h"

static uint32_t candidate_count(const bwi_liquid *liquid, bwi_selection selection) {
    return selection.group == BW_NONE ? selection.count : liquid->count;
}

// The slot of a candidate that is selected and can move, or BW_NONE.
static uint32_t selected_slot(const bwi_liquid *liquid, bwi_selection selection, uint32_t index) {
    bool is_listed = selection.group == BW_NONE;
    uint32_t slot = is_listed ? bwi_particle_find(liquid, selection.handles[index]) : index;
    bool belongs = is_listed || label_at(liquid, slot)->group == selection.group;
    return belongs && material_at(liquid, slot)[BW_MATERIAL_FIXED] == 0 ? slot : BW_NONE;
}

static void speed_up(bwi_liquid *liquid, uint32_t slot, bw_vec2 change) {
    bw_vec2 velocity = vec2_add(motion_velocity(&liquid->motion, slot), change);
    float most = liquid->state.parameters[BW_LIQUID_MAX_SPEED] / liquid->def.spacing;
    double speed = sqrt((double)velocity.x * velocity.x + (double)velocity.y * velocity.y);
    motion_set_velocity(&liquid->motion, slot,
                        speed > most ? vec2_scale(velocity, (float)(most / speed)) : velocity);
    liquid_expect_speed(liquid, (float)speed);
}

bw_status bwi_forces_share(bwi_liquid *liquid, bwi_selection selection, bw_vec2 amount,
                           bool is_force, bw_error *error) {
    bw_status status = bwi_vec2_check(amount, is_force ? "the force" : "the impulse", error);
    if (status != BW_OK || vec2_is_zero(amount)) {
        return status;
    }
    double mass = 0;
    for (uint32_t i = 0; i < candidate_count(liquid, selection); i++) {
        uint32_t slot = selected_slot(liquid, selection, i);
        mass += slot == BW_NONE ? 0 : mass_at(liquid, slot);
    }
    for (uint32_t i = 0; i < candidate_count(liquid, selection); i++) {
        uint32_t slot = selected_slot(liquid, selection, i);
        if (slot == BW_NONE) {
            continue;
        }
        bw_vec2 change = in_spacings(liquid, vec2_scale(amount, (float)(1 / mass)));
        if (is_force) {
            bwi_life *life = life_at(liquid, slot);
            life->acceleration = vec2_add(life->acceleration, change);
            liquid->state.has_forces = true;
        } else {
            speed_up(liquid, slot, change);
        }
    }
    return BW_OK;
}

void bwi_forces_apply(bwi_liquid *liquid, float seconds) {
    for (uint32_t slot = 0; liquid->state.has_forces && slot < liquid->count; slot++) {
        bwi_life *life = life_at(liquid, slot);
        if (!vec2_is_zero(life->acceleration)) {
            speed_up(liquid, slot, vec2_scale(life->acceleration, seconds));
            life->acceleration = vec2(0, 0);
        }
    }
    liquid->state.has_forces = false;
}

bw_status bwi_forces_push(bwi_liquid *liquid, bw_vec2 center, float radius, bw_vec2 velocity,
                          float outward_speed, bw_error *error) {
    bw_status status = bwi_circle_check(center, radius, error);
    if (status != BW_OK || (status = bwi_vec2_check(velocity, "the velocity", error)) != BW_OK ||
        (status = bwi_number_check(outward_speed, "the outward speed", error)) != BW_OK) {
        return status;
    }
    bwi_place place = place_of(liquid, center);
    for (uint32_t slot = 0; slot < liquid->count; slot++) {
        bw_vec2 offset = solver_from(liquid, motion_position(&liquid->motion, slot), place);
        float share = 1 - vec2_length(offset) / radius;
        if (share > 0 && material_at(liquid, slot)[BW_MATERIAL_FIXED] == 0) {
            bw_vec2 change =
                vec2_add_scaled(velocity, vec2_unit_or(offset, vec2(0, 0)), outward_speed);
            speed_up(liquid, slot, in_spacings(liquid, vec2_scale(change, share)));
        }
    }
    return BW_OK;
}
