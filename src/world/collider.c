// The game's colliders.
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

// The link that points to this collider, or the null one at the end of its list.
static bwi_collider **link_to(bw_world *world, const bwi_collider *collider) {
    bwi_collider **link = collider->character ? &collider->character->colliders : &world->standing;
    while (*link && *link != collider) {
        link = &(*link)->next;
    }
    return link;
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
    if (bwi_store_hold_volume(world->store, shape.volume, error) != BW_OK) {
        bwi_arena_release(&world->arena, collider);
        return (bw_collider){0};
    }
    *collider = (bwi_collider){.id = bwi_handles_add(&world->colliders, collider),
                               .character = owner,
                               .joint = owner ? def.joint : 0,
                               .shape = shape,
                               .track = track_at_rest(bw_placement_identity())};
    bw_volume_retain(shape.volume);
    *link_to(world, collider) = collider;
    bwi_collider_wake_cloth(world, collider);
    return (bw_collider){collider->id};
}

bw_status bw_collider_destroy(bw_world *world, bw_collider handle) {
    bw_status status;
    bwi_collider *collider = bwi_find_collider(world, handle, &status);
    if (collider) {
        bwi_collider_wake_cloth(world, collider);
        *link_to(world, collider) = collider->next;
        bwi_handles_remove(&world->colliders, collider->id);
        bwi_store_drop_volume(world->store, collider->shape.volume);
        bw_volume_release(collider->shape.volume);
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
        bwi_collider_wake_cloth(world, collider);
    }
    return BW_OK;
}

void bwi_colliders_advance(bw_world *world) {
    const bwi_frame *frame = &world->frame;
    for (bwi_collider *it = world->standing; it && frame->seconds > 0; it = it->next) {
        if (frame->step_count > 0) {
            it->track.stepped =
                bwi_track_at(&it->track, bwi_frame_fraction(frame, frame->step_count - 1));
        }
        it->track.framed = it->track.given;
        it->has_framed = true;
    }
}
