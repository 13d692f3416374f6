#include "scenes/show_liquid.h"

#include "base/maths.h"

#include <stdio.h>

enum { TOOL_POUR, TOOL_STIR };

// In spacings, and spacings a second.
static const float HOSE_WIDTH = 4;
static const float HOSE_SPEED = 80;
static const float FASTEST_HAND = 400;
static const float SPOON_RADIUS = 10;

static const float SPOON_GRIP = 15; // How fast the liquid gains the spoon's velocity, in 1/s.

bw_vec2 pose2_point(bw_pose2 pose, bw_vec2 point) {
    bw_vec3 turned = quat_rotate(bwi_quat_from_rotation_vector(vec3(0, 0, pose.angle)),
                                 vec3(point.x, point.y, 0));
    return (bw_vec2){pose.position.x + turned.x, pose.position.y + turned.y};
}

material_state show_liquid_state_of(const show *self, bw_material material) {
    static const bw_material_parameter solid[] = {BW_MATERIAL_STIFFNESS, BW_MATERIAL_RIGID,
                                                  BW_MATERIAL_FIXED};
    bw_liquid liquid = ((const liquid_show *)self->state)->liquid;
    for (size_t i = 0; i < sizeof solid / sizeof *solid; i++) {
        if (bw_liquid_get_material(self->world, liquid, material, solid[i]) > 0) {
            return STATE_SOLID;
        }
    }
    return bw_liquid_get_material(self->world, liquid, material, BW_MATERIAL_POWDER) > 0
               ? STATE_POWDER
               : STATE_LIQUID;
}

// It eases from each key to the next.
static bw_pose2 pose_at(const liquid_prop *prop, double time) {
    const prop_key *last = &prop->keys[prop->key_count - 1];
    double along = prop->repeats && last->time > 0 ? fmod(time, last->time) : time;
    const prop_key *from = prop->keys;
    while (from < last && from[1].time <= along) {
        from++;
    }
    bw_pose2 pose = from->pose;
    if (from < last) {
        const bw_pose2 *to = &from[1].pose;
        float share = (float)(along - from->time) / (from[1].time - from->time);
        share = share * share * (3 - 2 * share);
        pose = (bw_pose2){{lerp_float(pose.position.x, to->position.x, share),
                           lerp_float(pose.position.y, to->position.y, share)},
                          lerp_float(pose.angle, to->angle, share)};
    }
    pose.angle += (float)fmod(prop->spin * time, 2 * (double)BWI_PI);
    return pose;
}

static bw_status move_props(const show *self, liquid_show *state) {
    bw_status status = BW_OK;
    for (uint32_t i = 0; i < state->prop_count && status == BW_OK; i++) {
        liquid_prop *prop = &state->props[i];
        if (prop->key_count > 1 || prop->spin != 0) {
            prop->pose = pose_at(prop, self->time);
            status =
                bw_liquid_collider_place(self->world, state->liquid, prop->collider, prop->pose);
        }
    }
    return status;
}

// A group was tried when the scene loaded, so now it fails only for want of room, and is left out.
static void make_drops(const show *self, liquid_show *state) {
    for (uint32_t i = 0; i < state->drop_count; i++) {
        liquid_drop *drop = &state->drops[i];
        if (!drop->made && self->time > drop->time) {
            drop->made = true;
            bw_liquid_group_create(self->world, state->liquid, &drop->def, NULL);
        }
    }
}

static bw_status turn_taps(const show *self, const liquid_show *state) {
    bw_status status = BW_OK;
    for (uint32_t i = 0; i < state->tap_count && status == BW_OK; i++) {
        const liquid_tap *tap = &state->taps[i];
        bool open = self->time > tap->start && self->time <= tap->stop;
        status = bw_liquid_emitter_aim(self->world, state->liquid, tap->emitter, tap->position,
                                       open ? tap->velocity : (bw_vec2){0});
    }
    return status;
}

// The pointer's choice among the materials that can be poured.
static bw_material chosen_material(const show *self, const liquid_show *state) {
    bw_material pourable[BW_MATERIAL_COUNT] = {BW_MATERIAL_WATER};
    uint32_t count = 0;
    for (uint32_t i = 0; state->material_names[i]; i++) {
        if (show_liquid_state_of(self, (bw_material)i) != STATE_SOLID) {
            pourable[count++] = (bw_material)i;
        }
    }
    return pourable[self->pointer.choice % max_u32(count, 1)];
}

static bw_vec2 hand_velocity(const show *self, const liquid_show *state, float share) {
    bw_vec3 velocity = self->pointer.velocity;
    share *= min_float(FASTEST_HAND * state->spacing / max_float(vec3_length(velocity), 1e-9f), 1);
    return (bw_vec2){velocity.x * share, velocity.y * share};
}

static bw_status pour(show *self, liquid_show *state) {
    bw_material material = chosen_material(self, state);
    bool pours = self->pointer.tool == TOOL_POUR;
    (void)snprintf(self->choice_name, sizeof self->choice_name, "%s",
                   state->material_names[material]);
    if (state->hose.id && (!pours || material != state->hose_material)) {
        bw_liquid_emitter_destroy(self->world, state->liquid, state->hose);
        state->hose.id = 0;
    }
    bw_particle_def particle = bw_particle_def_default();
    particle.material = state->hose_material = material;
    particle.color = state->colors[material];
    state->material_mask |= (uint32_t)pours << material;
    particle.velocity = hand_velocity(self, state, 0.5f);
    particle.velocity.y -= HOSE_SPEED * state->spacing;
    bw_liquid_emitter_def def = bw_liquid_emitter_def_default();
    def.particle = &particle;
    def.position = (bw_vec2){self->pointer.position.x, self->pointer.position.y};
    def.width = HOSE_WIDTH * state->spacing;
    if (pours && !state->hose.id) {
        state->hose = bw_liquid_emitter_create(self->world, state->liquid, &def, NULL);
    }
    return state->hose.id ? bw_liquid_emitter_aim(self->world, state->liquid, state->hose,
                                                  def.position, particle.velocity)
                          : BW_OK;
}

static bw_status stir(const show *self, const liquid_show *state, float seconds) {
    if (self->pointer.tool != TOOL_STIR) {
        return BW_OK;
    }
    bw_vec2 center = {self->pointer.position.x, self->pointer.position.y};
    return bw_liquid_push(self->world, state->liquid, center, SPOON_RADIUS * state->spacing,
                          hand_velocity(self, state, min_float(SPOON_GRIP * seconds, 1)), 0);
}

static bw_status advance(show *self, float seconds) {
    liquid_show *state = self->state;
    make_drops(self, state);
    bw_status status = move_props(self, state);
    status = status == BW_OK ? turn_taps(self, state) : status;
    status = status == BW_OK ? pour(self, state) : status;
    return status == BW_OK ? stir(self, state, seconds) : status;
}

static bw_status move(show *self) {
    return bw_liquid_set_backend(self->world, ((liquid_show *)self->state)->liquid,
                                 BW_BACKEND_VULKAN);
}

const show_kind show_liquid_kind = {
    "liquid",
    true,
    {"pour", "stir"},
    show_liquid_read,
    advance,
    .overlays = BW_OVERLAY_PARTICLES | BW_OVERLAY_CONSTRAINTS | BW_OVERLAY_COLLIDERS,
    .move = move,
};
