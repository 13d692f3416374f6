// Snapshots and the state hash. Both are a walk over the world's state.
#include "world/system.h"

#include "base/hash.h"

#include <string.h>

typedef struct header {
    uint64_t contents;
    uint64_t byte_count;
    uint64_t checksum;
} header;

static void note_shape(bwi_walk *w, const bwi_shape *shape) {
    uint64_t hash = bwi_shape_hash(shape);
    bwi_walk_note(w, &hash, sizeof hash);
}

static void visit_placement(bwi_walk *w, bw_placement *placement) {
    bwi_walk_visit(w, BWI_FIELDS(placement, position, scale));
}

static void visit_track(bwi_walk *w, bwi_track *track) {
    visit_placement(w, &track->given);
    visit_placement(w, &track->framed);
    visit_placement(w, &track->stepped);
}

static void visit_cloth(bwi_walk *w, bwi_cloth *cloth, uint32_t shown) {
    const bwi_fabric *fabric = cloth->fabric;
    const bwi_pattern *pattern = fabric->pattern;
    size_t slot_count = (size_t)fabric->block_count * BWI_LANES;
    uint32_t counts[] = {pattern->info.particle_count, pattern->info.triangle_count,
                         fabric->moving_count, pattern->bone_count};
    bwi_walk_note(w, pattern->info.name, strlen(pattern->info.name));
    bwi_walk_note(w, counts, sizeof counts);
    bwi_walk_visit(w, BWI_FIELDS(&cloth->state, grab_target, parameters));
    bwi_walk_visit(w, cloth->points, slot_count * sizeof *cloth->points);
    bwi_walk_visit(w, cloth->previous, fabric->moving_blocks * sizeof *cloth->previous);
    bwi_walk_visit(w, cloth->before, fabric->moving_blocks * sizeof *cloth->before);
    if (cloth->recoils) {
        bwi_walk_visit(w, cloth->recoils, slot_count * sizeof *cloth->recoils);
        bwi_walk_visit(w, cloth->turns, slot_count * sizeof *cloth->turns);
    }
    bwi_cloth_result *result = &cloth->results[shown];
    bwi_walk_visit(w, result->drape.positions, slot_count * sizeof(bw_vec3));
    bwi_walk_visit(w, result->drape.bones, pattern->bone_count * sizeof(bwi_affine));
    bwi_walk_visit(w, &result->status, sizeof result->status);
    if (w->action == BWI_RESTORE) {
        bwi_walk_keep_in_range(w, BW_PARAMETERS_CLOTH, cloth->state.parameters);
        if (cloth->state.grabbed_slot >= fabric->moving_count) {
            cloth->state.grabbed_slot = BW_NONE;
        }
    }
}

// Restoring needs room for two poses, which then share it again if they are the same.
static void visit_inputs(bwi_walk *w, bwi_character *character) {
    if (w->action == BWI_RESTORE) {
        character->given_pose = character->inputs[0];
        character->framed_pose = character->inputs[1];
    }
    void *given = character->given_pose;
    void *framed = character->framed_pose;
    bwi_walk_visit(w, given, pose_bytes(character));
    bwi_walk_visit(w, framed, pose_bytes(character));
    if (w->action == BWI_RESTORE && memcmp(given, framed, pose_bytes(character)) == 0) {
        character->given_pose = character->framed_pose;
    }
}

static void finish_restoring(const bwi_walk *w, bwi_character *character) {
    bwi_character_state *state = &character->state;
    float longest = bw_parameter_at(BW_PARAMETERS_CHARACTER, BW_CHARACTER_MAX_STRIDE)->maximum;
    bwi_walk_keep_in_range(w, BW_PARAMETERS_CHARACTER, state->parameters);
    state->substep_share = clamp_float(state->substep_share, 0, 1);
    state->delay = clamp_float(state->delay, 0, longest);
    state->waited_steps = min_u32(state->waited_steps, (uint32_t)longest);
    bwi_character_publish(character);
}

static void visit_character(bwi_walk *w, bwi_character *character) {
    const bw_skeleton *skeleton = &character->skeleton.view;
    bwi_root *root = &character->state.root;
    bwi_walk_note(w, skeleton->parents, skeleton->joint_count * sizeof(uint32_t));
    visit_placement(w, &root->placed);
    visit_track(w, &root->track);
    visit_track(w, &root->reference);
    bwi_walk_visit(w, BWI_FIELDS(root, pace, quiet_steps));
    bwi_walk_visit(w, BWI_FIELDS(&character->state, cut, parameters));
    visit_inputs(w, character);
    bwi_walk_visit(w, character->shown_poses[character->shown], pose_bytes(character));
    bwi_walk_visit(w, character->joints_from, joint_bytes(character));
    bwi_walk_visit(w, character->joints_to, joint_bytes(character));
    for (bwi_worn *worn = character->worn; worn; worn = worn->next) {
        bwi_walk_visit(w, &worn->must_settle, sizeof worn->must_settle);
        for (uint32_t i = 0; i < worn->outfit->cloth_count; i++) {
            visit_cloth(w, &worn->cloths[i], character->shown);
            bwi_walk_visit(w, &worn->pieces[i].calm, sizeof(bwi_calm));
        }
    }
    for (const bwi_collider *it = character->colliders; it; it = it->next) {
        bwi_walk_note(w, &it->joint, sizeof it->joint);
        note_shape(w, &it->shape);
    }
    if (w->action == BWI_RESTORE) {
        finish_restoring(w, character);
    }
}

static void visit_wind(bwi_walk *w, bwi_wind *wind) {
    bwi_walk_note(w, &wind->zone, sizeof wind->zone);
    visit_placement(w, &wind->placement);
    bwi_walk_visit(w, BWI_FIELDS(wind, phase, parameters));
    bwi_walk_keep_in_range(w, BW_PARAMETERS_WIND, wind->parameters);
}

static bwi_walk visit_world(bw_world *world, bwi_walk w) {
    bwi_world_state *state = &world->state;
    bwi_walk_note(&w, bw_version(), strlen(bw_version()));
    bwi_walk_visit(&w, BWI_FIELDS(state, timeline, parameters));
    if (w.action == BWI_RESTORE) {
        bwi_walk_keep_in_range(&w, BW_PARAMETERS_WORLD, state->parameters);
        state->viewpoint_count = min_u32(state->viewpoint_count, BW_MAX_VIEWPOINTS);
        state->timeline.remainder = fmax(state->timeline.remainder, 0);
    }
    for (uint32_t i = 0; i < world->characters.slot_count; i++) {
        if (world->characters.slots[i].object) {
            visit_character(&w, world->characters.slots[i].object);
        }
    }
    for (bwi_collider *it = world->standing; it; it = it->next) {
        note_shape(&w, &it->shape);
        bwi_walk_visit(&w, &it->has_framed, sizeof it->has_framed);
        visit_track(&w, &it->track);
    }
    for (uint32_t i = 0; i < world->winds.slot_count; i++) {
        if (world->winds.slots[i].object) {
            visit_wind(&w, world->winds.slots[i].object);
        }
    }
    uint32_t slot = 0;
    for (bwi_system *system; (system = bwi_next_system(world, &slot));) {
        bwi_walk_note(&w, system->kind->name, strlen(system->kind->name));
        bwi_system_fetch(world, system, w.action == BWI_RESTORE ? BWI_CHANGE : BWI_READ, NULL);
        system->kind->walk(system, &w);
    }
    return w;
}

static bw_status check_call(bw_world *world, const void *pointer, const char *name) {
    return pointer ? bwi_world_require_idle(world)
                   : bwi_world_fail(world, BW_ERROR_NULL_ARGUMENT, "%s is null", name);
}

bw_status bw_world_hash(bw_world *world, uint64_t *hash) {
    bw_status status = check_call(world, hash, "the place for the hash");
    status = status == BW_OK ? bwi_world_fetch_cloths(world) : status;
    if (world && hash && status == BW_OK) {
        *hash = visit_world(world, (bwi_walk){.action = BWI_HASH}).hash;
    }
    return status;
}

size_t bw_world_snapshot_size(bw_world *world) {
    if (!world || bwi_world_require_idle(world) != BW_OK) {
        return 0;
    }
    return sizeof(header) + visit_world(world, (bwi_walk){.action = BWI_MEASURE}).byte_count;
}

bw_status bw_world_snapshot(bw_world *world, void *bytes, size_t capacity) {
    bw_status status = check_call(world, bytes, "the snapshot's buffer");
    if (!world || !bytes || status != BW_OK) {
        return status;
    }
    size_t size = bw_world_snapshot_size(world);
    if (capacity < size) {
        return bwi_world_fail(world, BW_ERROR_BUFFER_SIZE,
                              "the snapshot takes %zu bytes, and the buffer has %zu", size,
                              capacity);
    }
    status = bwi_world_fetch_cloths(world);
    if (status != BW_OK) {
        return status;
    }
    char *body = (char *)bytes + sizeof(header);
    bwi_walk saved = visit_world(world, (bwi_walk){.action = BWI_SAVE, .to = body});
    header head = {saved.contents, saved.byte_count, bwi_hash(0, body, saved.byte_count)};
    memcpy(bytes, &head, sizeof head);
    return BW_OK;
}

bw_status bw_world_restore(bw_world *world, const void *bytes, size_t byte_count) {
    bw_status status = check_call(world, bytes, "the snapshot");
    if (!world || !bytes || status != BW_OK) {
        return status;
    }
    header head = {0};
    if (byte_count >= sizeof head) {
        memcpy(&head, bytes, sizeof head);
    }
    if (byte_count < sizeof head || byte_count - sizeof head < head.byte_count) {
        return bwi_world_fail(world, BW_ERROR_TRUNCATED, "the snapshot ends early, at %zu bytes",
                              byte_count);
    }
    const char *body = (const char *)bytes + sizeof head;
    if (bwi_hash(0, body, (size_t)head.byte_count) != head.checksum) {
        return bwi_world_fail(world, BW_ERROR_CORRUPT, "the snapshot does not match its checksum");
    }
    bwi_walk checked = visit_world(
        world,
        (bwi_walk){.action = BWI_CHECK, .from = body, .from_count = (size_t)head.byte_count});
    if (checked.misfit || checked.contents != head.contents ||
        checked.byte_count != head.byte_count) {
        return bwi_world_fail(
            world, BW_ERROR_OTHER_WORLD,
            "the snapshot is of other characters, outfits, colliders, winds, liquids or flocks, "
            "or is from another release");
    }
    // Orders that have yet to run must not reach what is restored.
    bw_world_wait(world);
    visit_world(world, (bwi_walk){.action = BWI_RESTORE, .from = body});
    bwi_world_send_cloths(world);
    return BW_OK;
}
