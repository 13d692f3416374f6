// Groups that hold their shape. Elastic ones have springs between neighbours. Rigid ones are
// steered to the pose that fits them best (Mueller et al., "Meshless deformations based on shape
// matching"). Both change only velocities, so colliders still have the last word.
#include "liquid/stages.h"

// In spacings: the sides and the diagonals of the lattice.
static const float bond_reach = 1.5f;

// The share of a bond's rate of stretch that a substep removes, for a stiffness that fills it.
static const float bond_damping = 0.15f;

typedef struct member {
    bwi_fit *fit;
    uint32_t slot;
    float mass;
    bw_vec2 position, velocity, rest;
} member;

static inline member member_at(const bwi_liquid *liquid, uint32_t index) {
    uint32_t id = liquid->fitted_ids[index];
    uint32_t slot = liquid->slots[id];
    return (member){&liquid->fits[liquid->labels[id].group],
                    slot,
                    mass_at(liquid, slot),
                    motion_position(&liquid->motion, slot),
                    motion_velocity(&liquid->motion, slot),
                    liquid->lives[id].rest};
}

static bw_vec2 mean_of(const double sum[2], double mass) {
    return vec2((float)(sum[0] / mass), (float)(sum[1] / mass));
}

static void add_to(double sum[2], bw_vec2 value, double mass) {
    sum[0] += mass * value.x;
    sum[1] += mass * value.y;
}

static void finish_fit(bwi_fit *fit) {
    fit->center = mean_of(fit->positions, fit->mass);
    fit->rest_center = mean_of(fit->rests, fit->mass);
    fit->velocity = mean_of(fit->velocities, fit->mass);
    double x = fit->positions[0] / fit->mass;
    double y = fit->positions[1] / fit->mass;
    double cosine = fit->dots - (fit->rests[0] * x + fit->rests[1] * y);
    double sine = fit->crosses - (fit->rests[0] * y - fit->rests[1] * x);
    double inertia = fit->squares - (fit->positions[0] * x + fit->positions[1] * y);
    double momentum = fit->moments - (x * fit->velocities[1] - y * fit->velocities[0]);
    bool has_size = inertia > 1e-3 * fit->mass;
    bw_vec2 turn = vec2((float)(cosine / fit->mass), (float)(sine / fit->mass));
    fit->turn = has_size ? vec2_unit_or(turn, vec2(1, 0)) : vec2(1, 0);
    fit->spin = has_size ? (float)(momentum / inertia) : 0;
}

void bwi_groups_fit(bwi_liquid *liquid, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        bwi_fit *fit = &liquid->fits[liquid->labels[liquid->fitted_ids[i]].group];
        if (fit->mass != 0) {
            *fit = (bwi_fit){0};
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        member it = member_at(liquid, i);
        double x = it.position.x;
        double y = it.position.y;
        it.fit->mass += it.mass;
        add_to(it.fit->positions, it.position, it.mass);
        add_to(it.fit->rests, it.rest, it.mass);
        add_to(it.fit->velocities, it.velocity, it.mass);
        it.fit->dots += it.mass * (it.rest.x * x + it.rest.y * y);
        it.fit->crosses += it.mass * (it.rest.x * y - it.rest.y * x);
        it.fit->squares += it.mass * (x * x + y * y);
        it.fit->moments += it.mass * (x * it.velocity.y - y * it.velocity.x);
    }
    for (uint32_t i = 0; i < count; i++) {
        bwi_fit *fit = &liquid->fits[liquid->labels[liquid->fitted_ids[i]].group];
        if (vec2_is_zero(fit->turn)) {
            finish_fit(fit);
        }
    }
}

void bwi_rigid_reshape(bwi_liquid *liquid, uint32_t slot) {
    uint32_t group = label_at(liquid, slot)->group;
    if (group != BWI_NO_GROUP) {
        liquid->groups[group].reshaped = true;
    }
}

// What has flowed must not snap back to the shape that it was made in.
void bwi_solids_follow_material(bwi_liquid *liquid, bw_material material,
                                bw_material_parameter changed) {
    bool freezes = changed == BW_MATERIAL_RIGID;
    bool melts =
        changed == BW_MATERIAL_STIFFNESS && liquid->state.materials[material][changed] == 0;
    for (uint32_t slot = 0; (freezes || melts) && slot < liquid->count; slot++) {
        if (label_at(liquid, slot)->material != material) {
            continue;
        }
        if (freezes) {
            bwi_rigid_reshape(liquid, slot);
        } else {
            bwi_bonds_cut(liquid, liquid->memory.ids[slot]);
        }
    }
}

static void keep_new_shapes(bwi_liquid *liquid) {
    bwi_groups_fit(liquid, liquid->rigid_count);
    for (uint32_t i = 0; i < liquid->rigid_count; i++) {
        member it = member_at(liquid, i);
        if (liquid->groups[label_at(liquid, it.slot)->group].reshaped) {
            bw_vec2 arm = vec2_unturn(it.fit->turn, vec2_sub(it.position, it.fit->center));
            life_at(liquid, it.slot)->rest = vec2_add(it.fit->rest_center, arm);
        }
    }
    for (uint32_t group = 0; group < liquid->def.group_capacity; group++) {
        liquid->groups[group].reshaped = false;
    }
}

void bwi_rigid_list(bwi_liquid *liquid) {
    bool any_reshaped = false;
    liquid->rigid_count = 0;
    for (uint32_t id = 0; liquid->mixture.rigid && id < liquid->id_count; id++) {
        const bwi_label *label = &liquid->labels[id];
        if (liquid->slots[id] != BW_NONE && label->group != BWI_NO_GROUP &&
            liquid->mixture.rigid >> label->material & 1) {
            liquid->fitted_ids[liquid->rigid_count++] = id;
            any_reshaped |= liquid->groups[label->group].reshaped;
        }
    }
    if (any_reshaped) {
        keep_new_shapes(liquid);
    }
}

void bwi_rigid_hold(bwi_liquid *liquid) {
    bwi_groups_fit(liquid, liquid->rigid_count);
    const float share_mended = 0.5f;
    float rate = share_mended / liquid->tempo.seconds;
    for (uint32_t i = 0; i < liquid->rigid_count; i++) {
        member it = member_at(liquid, i);
        bw_vec2 arm = vec2_sub(it.position, it.fit->center);
        bw_vec2 goal = vec2_turn(it.fit->turn, vec2_sub(it.rest, it.fit->rest_center));
        bw_vec2 velocity = vec2_add_scaled(it.fit->velocity, vec2_left(arm), it.fit->spin);
        motion_set_velocity(&liquid->motion, it.slot,
                            vec2_add_scaled(velocity, vec2_sub(goal, arm), rate));
    }
}

static void tie(bwi_liquid *liquid, uint32_t a, uint32_t b) {
    bwi_life *first = &liquid->lives[a];
    bwi_life *second = &liquid->lives[b];
    bw_vec2 offset = vec2_sub(first->rest, second->rest);
    if (vec2_dot(offset, offset) < bond_reach * bond_reach && first->bond_count < BWI_MOST_BONDS &&
        second->bond_count < BWI_MOST_BONDS) {
        liquid->bonds[a].ids[first->bond_count++] = b;
        liquid->bonds[b].ids[second->bond_count++] = a;
    }
}

void bwi_bonds_tie(bwi_liquid *liquid, uint32_t first, uint32_t span) {
    for (uint32_t slot = first; slot < liquid->count; slot++) {
        for (uint32_t other = slot + 1; other <= slot + span && other < liquid->count; other++) {
            tie(liquid, liquid->memory.ids[slot], liquid->memory.ids[other]);
        }
    }
}

void bwi_bonds_cut(bwi_liquid *liquid, uint32_t id) {
    for (uint32_t i = 0; i < liquid->lives[id].bond_count; i++) {
        uint32_t other = liquid->bonds[id].ids[i];
        uint32_t *ids = liquid->bonds[other].ids;
        uint16_t *count = &liquid->lives[other].bond_count;
        for (uint32_t j = 0; j < *count; j++) {
            ids[j] = ids[j] == id ? ids[--*count] : ids[j];
        }
    }
    liquid->lives[id].bond_count = 0;
}

void bwi_bonds_pull(const bwi_liquid *liquid, uint32_t first, uint32_t end) {
    const bwi_flow *motion = &liquid->motion;
    for (uint32_t slot = first; slot < end; slot++) {
        uint32_t id = liquid->memory.ids[slot];
        const bwi_life *life = &liquid->lives[id];
        float stiffness =
            liquid->mixture.bond_stiffness[liquid->labels[id].material] * liquid->tempo.trait_scale;
        float damping = bond_damping * sqrtf(stiffness * liquid->tempo.seconds);
        for (uint32_t i = 0; i < life->bond_count; i++) {
            uint32_t other_id = liquid->bonds[id].ids[i];
            uint32_t other = liquid->slots[other_id];
            bw_vec2 offset =
                vec2_sub(motion_position(motion, other), motion_position(motion, slot));
            bw_vec2 relative =
                vec2_sub(motion_velocity(motion, other), motion_velocity(motion, slot));
            float length = vec2_length(offset) + 1e-6f;
            float rest = vec2_length(vec2_sub(liquid->lives[other_id].rest, life->rest));
            bw_vec2 direction = vec2_scale(offset, 1 / length);
            float pull = stiffness * (length - rest) + damping * vec2_dot(relative, direction);
            liquid->kick_x[slot] += pull * direction.x;
            liquid->kick_y[slot] += pull * direction.y;
        }
    }
}
