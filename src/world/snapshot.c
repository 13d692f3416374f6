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

static void visit_track(walk *w, bwi_track *track) {
    visit(w, FIELDS(&track->given, position, scale));
    visit(w, FIELDS(&track->framed, position, scale));
    visit(w, FIELDS(&track->stepped, position, scale));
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

static void visit_character(walk *w, bwi_character *character, uint32_t shown) {
    uint32_t count = character->skeleton.view.joint_count;
    note(w, character->skeleton.view.parents, count * sizeof(uint32_t));
    visit_track(w, &character->state.root);
    visit(w, FIELDS(&character->state, velocity, quiet_steps));
    visit(w, character->given_pose, count * sizeof(bw_transform));
    visit(w, character->framed_pose, count * sizeof(bw_transform));
    visit(w, character->shown_poses[shown], count * sizeof(bw_transform));
    visit(w, character->joints_from, count * sizeof(bwi_affine));
    visit(w, character->joints_to, count * sizeof(bwi_affine));
    for (bwi_worn *worn = character->worn; worn; worn = worn->next) {
        for (uint32_t i = 0; i < worn->outfit->cloth_count; i++) {
            visit_cloth(w, &worn->cloths[i], shown);
        }
    }
}

static walk visit_world(bw_world *world, walk w) {
    note(&w, bw_version(), strlen(bw_version()));
    visit(&w, FIELDS(&world->state, timeline, parameters));
    if (w.action == RESTORE) {
        keep_in_range(BW_PARAMETERS_WORLD, world->state.parameters);
    }
    for (uint32_t i = 0; i < world->characters.slot_count; i++) {
        if (world->characters.slots[i].object) {
            visit_character(&w, world->characters.slots[i].object, world->shown);
        }
    }
    for (uint32_t i = 0; i < world->colliders.slot_count; i++) {
        bwi_collider *collider = world->colliders.slots[i].object;
        if (collider) {
            note(&w, &collider->shape, sizeof collider->shape);
            visit(&w, &collider->has_framed, sizeof collider->has_framed);
            visit_track(&w, &collider->track);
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
        return bwi_world_fail(world, BW_ERROR_OTHER_WORLD,
                              "the snapshot is of other characters, outfits or colliders, or is "
                              "from another release");
    }
    visit_world(world, (walk){.action = RESTORE, .from = body});
    return BW_OK;
}
