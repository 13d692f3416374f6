// Snapshots and the state hash. One walk over a world's state serves measuring, saving, restoring
// and hashing, so that they cannot disagree.
#include "world/world.h"

#include "base/hash.h"

#include <string.h>

// A struct's bytes from one field to the end of another, which leaves out padding at its end.
#define FIELDS(pointer, first, last)                                                               \
    &(pointer)->first, (size_t)((char *)(&(pointer)->last + 1) - (char *)&(pointer)->first)

typedef enum action { MEASURE, HASH, SAVE, RESTORE } action;

typedef struct walk {
    action action;
    size_t byte_count;
    uint64_t contents; // A hash of what the world holds, as opposed to the state that it is in.
    uint64_t hash;
    char *to;
    const char *from;
} walk;

typedef struct header {
    uint64_t contents;
    uint64_t byte_count;
    uint64_t checksum;
} header;

static void visit(walk *w, void *bytes, size_t count) {
    if (w->action == HASH) {
        w->hash = bwi_hash(w->hash, bytes, count);
    } else if (w->action == SAVE) {
        memcpy(w->to + w->byte_count, bytes, count);
    } else if (w->action == RESTORE) {
        memcpy(bytes, w->from + w->byte_count, count);
    }
    w->byte_count += count;
}

static void note(walk *w, const void *bytes, size_t count) {
    w->contents = bwi_hash(w->contents, bytes, count);
}

static void visit_placement(walk *w, bw_placement *placement) {
    visit(w, FIELDS(placement, position, scale));
}

static void visit_track(walk *w, bwi_track *track) {
    visit_placement(w, &track->given);
    visit_placement(w, &track->framed);
    visit_placement(w, &track->stepped);
}

// A checksum catches damage but not forgery, so nothing restored may serve as an index or a count
// unchecked.
static void keep_in_range(bw_parameter_table table, float *values) {
    for (uint32_t i = 0; i < bw_parameter_count(table); i++) {
        if (bwi_parameter_check(table, i, values[i], NULL) != BW_OK) {
            values[i] = bw_parameter_at(table, i)->default_value;
        }
    }
}

static void visit_cloth(walk *w, bwi_cloth *cloth, uint32_t shown) {
    const bwi_fabric *fabric = cloth->fabric;
    const bwi_pattern *pattern = fabric->pattern;
    size_t slot_count = (size_t)fabric->block_count * BWI_LANES;
    uint32_t counts[] = {pattern->info.particle_count, pattern->info.triangle_count,
                         fabric->moving_count, pattern->bone_count};
    note(w, pattern->info.name, strlen(pattern->info.name));
    note(w, counts, sizeof counts);
    visit(w, FIELDS(&cloth->state, grab_target, parameters));
    visit(w, cloth->points, slot_count * sizeof *cloth->points);
    visit(w, cloth->previous, fabric->moving_blocks * sizeof *cloth->previous);
    visit(w, cloth->before, fabric->moving_blocks * sizeof *cloth->before);
    if (cloth->recoils) {
        visit(w, cloth->recoils, slot_count * sizeof *cloth->recoils);
        visit(w, cloth->turns, slot_count * sizeof *cloth->turns);
    }
    bwi_cloth_result *result = &cloth->results[shown];
    visit(w, result->drape.positions, slot_count * sizeof(bw_vec3));
    visit(w, result->drape.bones, pattern->bone_count * sizeof(bwi_affine));
    visit(w, &result->status, sizeof result->status);
    if (w->action == RESTORE) {
        keep_in_range(BW_PARAMETERS_CLOTH, cloth->state.parameters);
        if (cloth->state.grabbed_slot >= fabric->moving_count) {
            cloth->state.grabbed_slot = BW_NONE;
        }
    }
}

// Restoring needs room for two poses, which then share it again if they are the same.
static void visit_inputs(walk *w, bwi_character *character) {
    if (w->action == RESTORE) {
        character->given_pose = character->inputs[0];
        character->framed_pose = character->inputs[1];
    }
    void *given = character->given_pose;
    void *framed = character->framed_pose;
    visit(w, given, pose_bytes(character));
    visit(w, framed, pose_bytes(character));
    if (w->action == RESTORE && memcmp(given, framed, pose_bytes(character)) == 0) {
        character->given_pose = character->framed_pose;
    }
}

static void finish_restoring(bwi_character *character) {
    bwi_character_state *state = &character->state;
    float longest = bw_parameter_at(BW_PARAMETERS_CHARACTER, BW_CHARACTER_MAX_STRIDE)->maximum;
    keep_in_range(BW_PARAMETERS_CHARACTER, state->parameters);
    state->substep_share = clamp_float(state->substep_share, 0, 1);
    state->delay = clamp_float(state->delay, 0, longest);
    state->waited_steps = min_u32(state->waited_steps, (uint32_t)longest);
    bwi_character_publish(character);
}

static void visit_character(walk *w, bwi_character *character) {
    const bw_skeleton *skeleton = &character->skeleton.view;
    bwi_root *root = &character->state.root;
    note(w, skeleton->parents, skeleton->joint_count * sizeof(uint32_t));
    visit_placement(w, &root->placed);
    visit_track(w, &root->track);
    visit_track(w, &root->reference);
    visit(w, FIELDS(root, pace, quiet_steps));
    visit(w, FIELDS(&character->state, cut, parameters));
    visit_inputs(w, character);
    visit(w, character->shown_poses[character->shown], pose_bytes(character));
    visit(w, character->joints_from, joint_bytes(character));
    visit(w, character->joints_to, joint_bytes(character));
    for (bwi_worn *worn = character->worn; worn; worn = worn->next) {
        visit(w, &worn->must_settle, sizeof worn->must_settle);
        for (uint32_t i = 0; i < worn->outfit->cloth_count; i++) {
            visit_cloth(w, &worn->cloths[i], character->shown);
            visit(w, &worn->pieces[i].calm, sizeof(bwi_calm));
        }
    }
    for (const bwi_collider *it = character->colliders; it; it = it->next) {
        note(w, &it->joint, sizeof it->joint);
        note(w, &it->shape, sizeof it->shape);
    }
    if (w->action == RESTORE) {
        finish_restoring(character);
    }
}

static void visit_wind(walk *w, bwi_wind *wind) {
    note(w, &wind->zone, sizeof wind->zone);
    visit_placement(w, &wind->placement);
    visit(w, FIELDS(wind, phase, parameters));
    if (w->action == RESTORE) {
        keep_in_range(BW_PARAMETERS_WIND, wind->parameters);
    }
}

static walk visit_world(bw_world *world, walk w) {
    bwi_world_state *state = &world->state;
    note(&w, bw_version(), strlen(bw_version()));
    visit(&w, FIELDS(state, timeline, parameters));
    if (w.action == RESTORE) {
        keep_in_range(BW_PARAMETERS_WORLD, state->parameters);
        state->viewpoint_count = min_u32(state->viewpoint_count, BW_MAX_VIEWPOINTS);
        state->timeline.remainder = fmax(state->timeline.remainder, 0);
    }
    for (uint32_t i = 0; i < world->characters.slot_count; i++) {
        if (world->characters.slots[i].object) {
            visit_character(&w, world->characters.slots[i].object);
        }
    }
    for (bwi_collider *it = world->standing; it; it = it->next) {
        note(&w, &it->shape, sizeof it->shape);
        visit(&w, &it->has_framed, sizeof it->has_framed);
        visit_track(&w, &it->track);
    }
    for (uint32_t i = 0; i < world->winds.slot_count; i++) {
        if (world->winds.slots[i].object) {
            visit_wind(&w, world->winds.slots[i].object);
        }
    }
    return w;
}

static bw_status check_call(bw_world *world, const void *pointer, const char *name) {
    return pointer ? bwi_world_require_idle(world)
                   : bwi_world_fail(world, BW_ERROR_NULL_ARGUMENT, "%s is null", name);
}

bw_status bw_world_hash(bw_world *world, uint64_t *hash) {
    bw_status status = check_call(world, hash, "the place for the hash");
    if (world && hash && status == BW_OK) {
        *hash = visit_world(world, (walk){.action = HASH}).hash;
    }
    return status;
}

size_t bw_world_snapshot_size(bw_world *world) {
    if (!world || bwi_world_require_idle(world) != BW_OK) {
        return 0;
    }
    return sizeof(header) + visit_world(world, (walk){.action = MEASURE}).byte_count;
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
    char *body = (char *)bytes + sizeof(header);
    walk saved = visit_world(world, (walk){.action = SAVE, .to = body});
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
    walk measured = visit_world(world, (walk){.action = MEASURE});
    if (measured.contents != head.contents || measured.byte_count != head.byte_count) {
        return bwi_world_fail(
            world, BW_ERROR_OTHER_WORLD,
            "the snapshot is of other characters, outfits, colliders or winds, or is "
            "from another release");
    }
    visit_world(world, (walk){.action = RESTORE, .from = body});
    return BW_OK;
}
