// The calls that change what is in a liquid.
#include "world/liquid.h"

#include "base/sized.h"

// The error lives as long as the block that this is in.
#define ENTER(world, liquid) bwi_liquid_enter(world, liquid, BWI_CHANGE, &(bw_error){0})
#define VISIT(world, liquid) bwi_liquid_visit(world, liquid, BWI_CHANGE, &(bw_error){0})

static void fail_stale(bwi_liquid_call *call, const char *kind, uint64_t id) {
    call_goes_on(call, bwi_fail(call->error, BW_ERROR_STALE_HANDLE, "the %s %s", kind,
                                id == 0 ? "is null" : "is gone, or is another liquid's"));
}

static bool has_particles(bwi_liquid_call *call, const bw_particle *handles, uint32_t count) {
    return call->liquid &&
           call_goes_on(call, bwi_particles_check(call->liquid, handles, count, call->error));
}

static uint32_t find_group(bwi_liquid_call *call, bw_liquid_group handle) {
    uint32_t group = call->liquid ? bwi_group_find(call->liquid, handle) : BW_NONE;
    if (call->liquid && group == BW_NONE) {
        fail_stale(call, "group", handle.id);
    }
    return group;
}

static void *find_object(bwi_liquid_call *call, const bwi_roster *roster, size_t item_size,
                         uint64_t id, const char *kind) {
    void *object = bwi_roster_find(roster, item_size, id);
    if (!object) {
        fail_stale(call, kind, id);
    }
    return object;
}

static bwi_emitter *find_emitter(bwi_liquid_call *call, bw_liquid_emitter handle) {
    return call->liquid ? find_object(call, &call->liquid->emitters, sizeof(bwi_emitter), handle.id,
                                      "emitter")
                        : NULL;
}

bwi_fixture *bwi_find_fixture(bwi_liquid_call *call, bw_liquid_collider handle) {
    return call->liquid ? find_object(call, &call->liquid->fixtures, sizeof(bwi_fixture), handle.id,
                                      "collider")
                        : NULL;
}

bw_status bw_liquid_add_particles(bw_world *world, bw_liquid liquid, const bw_particle_def *def,
                                  const bw_vec2 *positions, uint32_t count, bw_particle *handles) {
    bwi_liquid_call call = ENTER(world, liquid);
    if (call.liquid) {
        call.status = bwi_particles_add(call.liquid, def, positions, count, handles, call.error);
    }
    return call_leave(&call);
}

bw_status bw_liquid_remove_particles(bw_world *world, bw_liquid liquid, const bw_particle *handles,
                                     uint32_t count) {
    bwi_liquid_call call = ENTER(world, liquid);
    count = has_particles(&call, handles, count) ? count : 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t slot = bwi_particle_find(call.liquid, handles[i]);
        if (slot != BW_NONE) { // It may be listed twice.
            bwi_particle_remove(call.liquid, slot);
        }
    }
    return call_leave(&call);
}

bw_status bw_liquid_get_particle(bw_world *world, bw_liquid liquid, bw_particle particle,
                                 bw_particle_state *state) {
    bwi_liquid_call call = ENTER(world, liquid);
    if (has_particles(&call, &particle, 1)) {
        bw_particle_state ours =
            bwi_particle_get(call.liquid, bwi_particle_find(call.liquid, particle));
        call.status = bwi_sized_write(state, &ours, "bw_particle_state", call.error);
    }
    return call_leave(&call);
}

bw_status bw_liquid_set_particle(bw_world *world, bw_liquid liquid, bw_particle particle,
                                 const bw_particle_state *state) {
    bwi_liquid_call call = ENTER(world, liquid);
    if (has_particles(&call, &particle, 1)) {
        uint32_t slot = bwi_particle_find(call.liquid, particle);
        call.status = bwi_particle_set(call.liquid, slot, state, call.error);
    }
    return call_leave(&call);
}

bw_liquid_group bw_liquid_group_create(bw_world *world, bw_liquid liquid,
                                       const bw_liquid_group_def *def, bw_error *error) {
    bwi_liquid_call call = bwi_liquid_enter(world, liquid, BWI_CHANGE, error);
    bw_liquid_group group = {0};
    if (call.liquid) {
        bwi_group_create(call.liquid, def, &group.id, error);
    }
    return group;
}

bw_status bw_liquid_group_destroy(bw_world *world, bw_liquid liquid, bw_liquid_group group) {
    bwi_liquid_call call = ENTER(world, liquid);
    uint32_t index = find_group(&call, group);
    if (call.liquid) {
        bwi_group_destroy(call.liquid, index);
    }
    return call_leave(&call);
}

bw_status bw_liquid_get_group(bw_world *world, bw_liquid liquid, bw_liquid_group group,
                              bw_liquid_group_state *state) {
    bwi_liquid_call call = ENTER(world, liquid);
    uint32_t index = find_group(&call, group);
    if (call.liquid) {
        bw_liquid_group_state ours = bwi_group_get(call.liquid, index);
        call.status = bwi_sized_write(state, &ours, "bw_liquid_group_state", call.error);
    }
    return call_leave(&call);
}

static bw_status share_among(bw_world *world, bw_liquid liquid, const bw_particle *handles,
                             uint32_t count, bw_vec2 amount, bool is_force) {
    bwi_liquid_call call = ENTER(world, liquid);
    if (has_particles(&call, handles, count)) {
        bwi_selection listed = {handles, count, BW_NONE};
        call.status = bwi_forces_share(call.liquid, listed, amount, is_force, call.error);
    }
    return call_leave(&call);
}

static bw_status share_in_group(bw_world *world, bw_liquid liquid, bw_liquid_group group,
                                bw_vec2 amount, bool is_force) {
    bwi_liquid_call call = ENTER(world, liquid);
    bwi_selection members = {.group = find_group(&call, group)};
    if (call.liquid) {
        call.status = bwi_forces_share(call.liquid, members, amount, is_force, call.error);
    }
    return call_leave(&call);
}

bw_status bw_liquid_apply_impulse(bw_world *world, bw_liquid liquid, const bw_particle *handles,
                                  uint32_t count, bw_vec2 impulse) {
    return share_among(world, liquid, handles, count, impulse, false);
}

bw_status bw_liquid_apply_force(bw_world *world, bw_liquid liquid, const bw_particle *handles,
                                uint32_t count, bw_vec2 force) {
    return share_among(world, liquid, handles, count, force, true);
}

bw_status bw_liquid_group_apply_impulse(bw_world *world, bw_liquid liquid, bw_liquid_group group,
                                        bw_vec2 impulse) {
    return share_in_group(world, liquid, group, impulse, false);
}

bw_status bw_liquid_group_apply_force(bw_world *world, bw_liquid liquid, bw_liquid_group group,
                                      bw_vec2 force) {
    return share_in_group(world, liquid, group, force, true);
}

bw_status bw_liquid_push(bw_world *world, bw_liquid liquid, bw_vec2 center, float radius,
                         bw_vec2 velocity, float outward_speed) {
    bwi_liquid_call call = ENTER(world, liquid);
    if (call.liquid) {
        call.status =
            bwi_forces_push(call.liquid, center, radius, velocity, outward_speed, call.error);
    }
    return call_leave(&call);
}

bw_liquid_emitter bw_liquid_emitter_create(bw_world *world, bw_liquid liquid,
                                           const bw_liquid_emitter_def *def, bw_error *error) {
    bwi_liquid_call call = bwi_liquid_enter(world, liquid, BWI_CHANGE, error);
    bw_liquid_emitter emitter = {0};
    if (call.liquid) {
        bwi_emitter_create(call.liquid, def, &emitter.id, error);
    }
    return emitter;
}

bw_status bw_liquid_emitter_destroy(bw_world *world, bw_liquid liquid, bw_liquid_emitter emitter) {
    bwi_liquid_call call = ENTER(world, liquid);
    bwi_emitter *found = find_emitter(&call, emitter);
    if (found) {
        bwi_roster_remove(&call.liquid->emitters, sizeof *found, found);
    }
    return call_leave(&call);
}

bw_status bw_liquid_emitter_aim(bw_world *world, bw_liquid liquid, bw_liquid_emitter emitter,
                                bw_vec2 position, bw_vec2 velocity) {
    bwi_liquid_call call = VISIT(world, liquid);
    bwi_emitter *found = find_emitter(&call, emitter);
    if (found) {
        call.status = bwi_emitter_aim(call.liquid, found, position, velocity, call.error);
    }
    return call_leave(&call);
}

bw_liquid_drain bw_liquid_drain_create(bw_world *world, bw_liquid liquid, const bw_shape2 *shape,
                                       bw_error *error) {
    bwi_liquid_call call = bwi_liquid_enter(world, liquid, BWI_CHANGE, error);
    bw_liquid_drain drain = {0};
    if (call.liquid) {
        bwi_drain_create(call.liquid, shape, &drain.id, error);
    }
    return drain;
}

bw_status bw_liquid_drain_destroy(bw_world *world, bw_liquid liquid, bw_liquid_drain drain) {
    bwi_liquid_call call = ENTER(world, liquid);
    bwi_drain *found =
        call.liquid ? find_object(&call, &call.liquid->drains, sizeof *found, drain.id, "drain")
                    : NULL;
    if (found) {
        bwi_arena_release(&call.liquid->arena, found->shape.points);
        bwi_roster_remove(&call.liquid->drains, sizeof *found, found);
    }
    return call_leave(&call);
}

bw_liquid_collider bw_liquid_collider_create(bw_world *world, bw_liquid liquid,
                                             const bw_liquid_collider_def *def, bw_error *error) {
    bwi_liquid_call call = bwi_liquid_enter(world, liquid, BWI_CHANGE, error);
    bw_liquid_collider collider = {0};
    if (call.liquid) {
        bwi_fixture_create(call.liquid, def, &collider.id, error);
    }
    return collider;
}

bw_status bw_liquid_collider_destroy(bw_world *world, bw_liquid liquid,
                                     bw_liquid_collider collider) {
    bwi_liquid_call call = ENTER(world, liquid);
    bwi_fixture *found = bwi_find_fixture(&call, collider);
    if (found) {
        bwi_fixture_destroy(call.liquid, found);
    }
    return call_leave(&call);
}

bw_status bw_liquid_collider_place(bw_world *world, bw_liquid liquid, bw_liquid_collider collider,
                                   bw_pose2 pose) {
    bwi_liquid_call call = VISIT(world, liquid);
    bwi_fixture *found = bwi_find_fixture(&call, collider);
    if (found) {
        call.status = bwi_mover_place(call.liquid, found, pose, call.error);
    }
    return call_leave(&call);
}

bw_status bw_liquid_collider_set_body(bw_world *world, bw_liquid liquid,
                                      bw_liquid_collider collider, const bw_liquid_body *body) {
    bwi_liquid_call call = VISIT(world, liquid);
    bwi_fixture *found = bwi_find_fixture(&call, collider);
    if (found) {
        call.status = bwi_mover_set_body(call.liquid, found, body, call.error);
    }
    return call_leave(&call);
}
