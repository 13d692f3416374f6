// The game's colliders, and finding every collider that an outfit's cloths may touch.
#include "world/world.h"

#include "base/sized.h"
#include "space/placement.h"

static bw_status find_owner(bw_world *world, const bw_collider_def *def, bwi_character **owner,
                            bw_error *error) {
    *owner = bwi_handles_find(&world->characters, def->character.id);
    if (!*owner && def->character.id != 0) {
        return bwi_fail(error, BW_ERROR_STALE_HANDLE, "the collider's character was destroyed");
    }
    if (*owner && def->joint >= (*owner)->skeleton.view.joint_count) {
        return bwi_fail(error, BW_ERROR_BAD_INDEX, "there is no joint %u: the character has %u",
                        def->joint, (*owner)->skeleton.view.joint_count);
    }
    return BW_OK;
}

bw_collider bw_collider_create(bw_world *world, const bw_collider_def *given, bw_error *error) {
    bw_collider_def def = bw_collider_def_default();
    bwi_character *owner = NULL;
    if (bwi_world_check_idle(world, error) != BW_OK ||
        bwi_sized_read(&def, given, "bw_collider_def", error) != BW_OK ||
        find_owner(world, &def, &owner, error) != BW_OK) {
        return (bw_collider){0};
    }
    bwi_shape shape = bwi_shape_from_def(&def);
    bwi_capacity needed = {.colliders =
                               world->most_outfit_colliders + world->colliders.live_count + 1};
    if (bwi_shape_check(&shape, error) != BW_OK ||
        bwi_world_reserve(world, needed, error) != BW_OK) {
        return (bw_collider){0};
    }
    bwi_collider *collider = bwi_handles_reserve(&world->colliders, 1, &world->arena)
                                 ? bwi_new(&world->arena, bwi_collider, 1)
                                 : NULL;
    if (!collider) {
        (void)bwi_fail_memory(error);
        return (bw_collider){0};
    }
    *collider = (bwi_collider){.id = bwi_handles_add(&world->colliders, collider),
                               .character = owner,
                               .joint = owner ? def.joint : 0,
                               .shape = shape,
                               .track = track_at_rest(bw_placement_identity())};
    return (bw_collider){collider->id};
}

bw_status bw_collider_destroy(bw_world *world, bw_collider handle) {
    bw_status status;
    bwi_collider *collider = bwi_find_collider(world, handle, &status);
    if (collider) {
        bwi_handles_remove(&world->colliders, collider->id);
        bwi_arena_release(&world->arena, collider);
    }
    return status;
}

bw_status bw_collider_place(bw_world *world, bw_collider handle, const bw_placement *placement) {
    bw_status status;
    bwi_collider *collider = bwi_find_collider(world, handle, &status);
    if (!collider) {
        return status;
    }
    if (collider->character) {
        return bwi_world_fail(world, BW_ERROR_CONFLICT, "a collider on a joint follows that joint");
    }
    bw_error error;
    if (bwi_placement_read(&collider->track.given, placement, &error) != BW_OK) {
        return bwi_world_report(world, &error);
    }
    if (!collider->has_framed) {
        collider->track = track_at_rest(collider->track.given);
    }
    return BW_OK;
}

static bwi_sweep sweep_on_joint(const bwi_shape *shape, uint32_t joint, const bwi_passage *passage,
                                float unit) {
    bwi_affine identity = affine_identity();
    bwi_affine from =
        affine_scale(joint == BW_NONE ? &identity : &passage->joints_from[joint], unit);
    bwi_affine to = affine_scale(joint == BW_NONE ? &identity : &passage->joints_to[joint], unit);
    return bwi_sweep_between(shape, &from, &to);
}

static bwi_sweep sweep_in_world(const bwi_collider *collider, const bwi_passage *passage,
                                float unit) {
    bw_placement start = bwi_track_at(&collider->track, passage->fraction_from);
    bw_placement end = bwi_track_at(&collider->track, passage->fraction_to);
    bwi_affine from = bwi_placement_relative(passage->root_from, &start);
    bwi_affine to = bwi_placement_relative(passage->root_to, &end);
    from = affine_scale(&from, unit);
    to = affine_scale(&to, unit);
    return bwi_sweep_between(&collider->shape, &from, &to);
}

// How far from the root, in the world, an outfit's cloths may get before they are next shown.
static float reach_in_world(const bwi_worn *worn, const bwi_passage *passage) {
    const float growth = 1.5f;
    const float leeway = 1; // in metres
    float reach = 0;
    for (uint32_t i = 0; i < worn->outfit->cloth_count; i++) {
        reach = max_float(reach, worn->cloths[i].state.reach);
    }
    bw_vec3 travel = position_offset(passage->root_from->position, passage->root_to->position);
    return (growth * reach + leeway) / worn->outfit->unit * placement_size(passage->root_to) +
           vec3_length(travel);
}

static bool is_near(const bwi_collider *collider, bw_position root, float reach) {
    const bwi_track *track = &collider->track;
    float size = max_float(placement_size(&track->given), placement_size(&track->stepped));
    float travel = vec3_length(position_offset(track->stepped.position, track->given.position));
    return vec3_length(position_offset(root, track->given.position)) <
           reach + travel + size * bwi_shape_reach(&collider->shape);
}

static uint32_t gather_sweeps(const bw_world *world, const bwi_character *character,
                              const bwi_worn *worn, const bwi_passage *passage, bwi_sweep *sweeps) {
    const bw_outfit *outfit = worn->outfit;
    uint32_t count = 0;
    for (uint32_t i = 0; i < outfit->collider_count; i++) {
        const bwi_outfit_collider *collider = &outfit->colliders[i];
        uint32_t joint = worn_joint(worn, collider->joint);
        sweeps[count] = sweep_on_joint(&collider->shape, joint, passage, outfit->unit);
        sweeps[count++].collider = i;
    }
    float reach = reach_in_world(worn, passage);
    for (uint32_t i = 0; i < world->colliders.slot_count; i++) {
        const bwi_collider *it = world->colliders.slots[i].object;
        if (it && it->character == character) {
            sweeps[count++] = sweep_on_joint(&it->shape, it->joint, passage, outfit->unit);
        } else if (it && !it->character && is_near(it, passage->root_to->position, reach)) {
            sweeps[count++] = sweep_in_world(it, passage, outfit->unit);
        }
    }
    return count;
}

bwi_surroundings bwi_surround(bwi_worker *worker, const bwi_character *character,
                              const bwi_worn *worn, const bwi_passage *passage) {
    const bw_world *world = worker->world;
    return (bwi_surroundings){
        .kernels = world->kernels,
        .scratch = &worker->scratch,
        .stopwatch = &worker->stopwatch,
        .joints_from = character->joints_from,
        .joints_to = character->joints_to,
        .sweeps = worker->sweeps,
        .sweep_count =
            passage ? gather_sweeps(world, character, worn, passage, worker->sweeps) : 0};
}
