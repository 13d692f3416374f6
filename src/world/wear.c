// Putting outfits on characters, taking them off, and finding their cloths.
#include "world/world.h"

#include "base/suggest.h"

#include <string.h>

static bool match_joint(bwi_worn *worn, const bwi_character *character, uint32_t joint,
                        bw_error *error) {
    if (joint != BW_NONE && worn->joints[joint] == BW_NONE) {
        const char *name = worn->outfit->skeleton.view.names[joint];
        worn->joints[joint] = bwi_skeleton_require(&character->skeleton.view, name, error);
    }
    return joint == BW_NONE || worn->joints[joint] != BW_NONE;
}

// A chain's joints must hang from one another in the character, as they do in the outfit.
static bw_status match_cloth(bwi_worn *worn, const bwi_character *character,
                             const bwi_pattern *pattern, bw_error *error) {
    const bw_skeleton *skeleton = &character->skeleton.view;
    const bw_cloth_info *info = &pattern->info;
    bool matched = match_joint(worn, character, pattern->anchor, error);
    for (uint32_t bone = 0; matched && bone < pattern->bone_count; bone++) {
        matched = match_joint(worn, character, pattern->bones[bone].joint, error);
    }
    for (uint32_t i = 0; matched && info->joints && i < info->particle_count; i++) {
        matched = match_joint(worn, character, info->joints[i], error);
        uint32_t joint = worn->joints[info->joints[i]];
        uint32_t above =
            info->parents[i] == BW_NONE ? joint : worn->joints[info->joints[info->parents[i]]];
        if (matched && !bwi_skeleton_is_within(skeleton, joint, above)) {
            return bwi_fail(error, BW_ERROR_CONFLICT, "joint \"%s\" is not below \"%s\"",
                            skeleton->names[joint], skeleton->names[above]);
        }
    }
    return matched ? BW_OK : BW_ERROR_UNKNOWN_NAME;
}

// Only the joints that the outfit uses need be in the character's skeleton.
static bw_status match_joints(bwi_worn *worn, const bwi_character *character, bw_error *error) {
    const bw_outfit *outfit = worn->outfit;
    for (uint32_t joint = 0; joint < outfit->skeleton.view.joint_count; joint++) {
        worn->joints[joint] = BW_NONE;
    }
    for (uint32_t i = 0; i < outfit->cloth_count; i++) {
        const bwi_pattern *pattern = &outfit->patterns[i];
        bw_status status = match_cloth(worn, character, pattern, error);
        if (status != BW_OK) {
            bwi_error_prefix(error, "cloth \"%s\" does not fit this character", pattern->info.name);
            return status;
        }
    }
    for (uint32_t i = 0; i < outfit->collider_count; i++) {
        if (!match_joint(worn, character, outfit->colliders[i].joint, error)) {
            bwi_error_prefix(error, "collider \"%s\" does not fit this character",
                             outfit->colliders[i].name);
            return BW_ERROR_UNKNOWN_NAME;
        }
    }
    return BW_OK;
}

// Marks the joints that an outfit moves, and returns one that was marked before, or BW_NONE.
static uint32_t claim_joints(const bwi_worn *worn, const bwi_worn **owners) {
    for (uint32_t i = 0; i < worn->outfit->cloth_count; i++) {
        const bw_cloth_info *info = &worn->outfit->patterns[i].info;
        for (uint32_t particle = 0; info->joints && particle < info->particle_count; particle++) {
            uint32_t joint = worn->joints[info->joints[particle]];
            if (owners[joint] && owners[joint] != worn) {
                return joint;
            }
            owners[joint] = worn;
        }
    }
    return BW_NONE;
}

static bw_status check_claims(const bwi_worn *worn, const bwi_character *character,
                              bw_error *error) {
    const bw_skeleton *skeleton = &character->skeleton.view;
    bwi_arena scratch = bwi_arena_sibling(&character->arena);
    const bwi_worn **owners = bwi_new(&scratch, const bwi_worn *, skeleton->joint_count);
    if (!owners) {
        return bwi_fail_memory(error);
    }
    for (const bwi_worn *other = character->worn; other; other = other->next) {
        claim_joints(other, owners);
    }
    uint32_t joint = claim_joints(worn, owners);
    bwi_arena_free(&scratch);
    if (joint != BW_NONE) {
        return bwi_fail(error, BW_ERROR_CONFLICT,
                        "joint \"%s\" is already moved by an outfit that the character wears",
                        skeleton->names[joint]);
    }
    return BW_OK;
}

static bwi_worn *allocate(bw_outfit *outfit, bwi_arena *arena) {
    bwi_worn *worn = bwi_new(arena, bwi_worn, 1);
    if (!worn) {
        return NULL;
    }
    worn->outfit = outfit;
    worn->joints = bwi_new(arena, uint32_t, outfit->skeleton.view.joint_count);
    worn->cloths = bwi_new(arena, bwi_cloth, outfit->cloth_count);
    worn->pieces = bwi_new(arena, bwi_piece, outfit->cloth_count);
    for (uint32_t i = 0; !arena->failed && i < outfit->cloth_count; i++) {
        bwi_cloth_init(&worn->cloths[i], &outfit->fabrics[i], worn->joints, outfit->unit, arena);
    }
    return arena->failed ? NULL : worn;
}

static bw_status make_room(bw_world *world, const bw_outfit *outfit, bw_error *error) {
    if (!bwi_handles_reserve(&world->cloths, outfit->cloth_count, &world->arena)) {
        return bwi_fail_memory(error);
    }
    bwi_capacity needed = {.colliders = outfit->collider_count + world->colliders.live_count};
    for (uint32_t i = 0; i < outfit->cloth_count; i++) {
        needed.blocks = max_u32(needed.blocks, outfit->fabrics[i].block_count);
        needed.bones = max_u32(needed.bones, outfit->patterns[i].bone_count);
    }
    return bwi_world_reserve(world, needed, error);
}

// The link that points to this outfit, or the null one at the end of the list.
static bwi_worn **link_to(bwi_character *character, const bw_outfit *outfit) {
    bwi_worn **link = &character->worn;
    while (*link && (*link)->outfit != outfit) {
        link = &(*link)->next;
    }
    return link;
}

static bw_status put_on(bw_world *world, bwi_character *character, bw_outfit *outfit,
                        bw_error *error) {
    bwi_worn **link = link_to(character, outfit);
    if (*link) {
        return bwi_fail(error, BW_ERROR_CONFLICT, "the character already wears this outfit");
    }
    bwi_arena arena = bwi_arena_sibling(&world->arena);
    bwi_worn *worn = allocate(outfit, &arena);
    bw_status status = worn ? match_joints(worn, character, error) : bwi_fail_memory(error);
    if (status == BW_OK) {
        status = check_claims(worn, character, error);
    }
    if (status == BW_OK) {
        status = make_room(world, outfit, error);
    }
    if (status != BW_OK) {
        bwi_arena_free(&arena);
        return status;
    }
    worn->arena = arena;
    for (uint32_t i = 0; i < outfit->cloth_count; i++) {
        worn->pieces[i] = (bwi_piece){.id = bwi_handles_add(&world->cloths, &worn->pieces[i]),
                                      .cloth = &worn->cloths[i],
                                      .character = character};
    }
    world->most_outfit_colliders = max_u32(world->most_outfit_colliders, outfit->collider_count);
    bw_outfit_retain(outfit);
    *link = worn;
    bwi_worn_start(world, character, worn);
    return BW_OK;
}

bw_status bw_character_wear(bw_world *world, bw_character handle, bw_outfit *outfit,
                            bw_error *error) {
    bw_status status = bwi_world_check_idle(world, error);
    if (status != BW_OK) {
        return status;
    }
    bwi_character *character = bwi_handles_find(&world->characters, handle.id);
    if (!character) {
        return bwi_fail(error, BW_ERROR_STALE_HANDLE, "the character is null, or was destroyed");
    }
    if (!outfit) {
        return bwi_fail(error, BW_ERROR_NULL_ARGUMENT, "the outfit is null");
    }
    return put_on(world, character, outfit, error);
}

void bwi_worn_free(bw_world *world, bwi_worn *worn) {
    for (uint32_t i = 0; i < worn->outfit->cloth_count; i++) {
        bwi_resident_evict(&worn->cloths[i]);
        bwi_handles_remove(&world->cloths, worn->pieces[i].id);
    }
    bw_outfit_release(worn->outfit);
    bwi_arena_free(&worn->arena);
}

bw_status bw_character_take_off(bw_world *world, bw_character handle, const bw_outfit *outfit) {
    bw_status status;
    bwi_character *character = bwi_find_character(world, handle, BWI_CHANGE, &status);
    if (!character) {
        return status;
    }
    bwi_worn **link = link_to(character, outfit);
    bwi_worn *worn = *link;
    if (!worn) {
        return bwi_world_fail(world, BW_ERROR_MISSING, "the character does not wear this outfit");
    }
    *link = worn->next;
    character->state.must_show = true;
    bwi_worn_free(world, worn);
    return BW_OK;
}

uint32_t bw_character_cloth_count(bw_world *world, bw_character handle) {
    bw_status status;
    const bwi_character *character = bwi_find_character(world, handle, BWI_READ, &status);
    uint32_t count = 0;
    for (const bwi_worn *worn = character ? character->worn : NULL; worn; worn = worn->next) {
        count += worn->outfit->cloth_count;
    }
    return count;
}

bw_cloth bw_character_cloth(bw_world *world, bw_character handle, uint32_t index) {
    bw_status status;
    const bwi_character *character = bwi_find_character(world, handle, BWI_READ, &status);
    if (!character) {
        return (bw_cloth){0};
    }
    uint32_t passed = 0;
    for (const bwi_worn *worn = character->worn; worn; worn = worn->next) {
        if (index - passed < worn->outfit->cloth_count) {
            return (bw_cloth){worn->pieces[index - passed].id};
        }
        passed += worn->outfit->cloth_count;
    }
    bwi_world_fail(world, BW_ERROR_BAD_INDEX, "there is no cloth %u: the character has %u", index,
                   passed);
    return (bw_cloth){0};
}

bw_cloth bw_character_find_cloth(bw_world *world, bw_character handle, const char *name) {
    bw_status status;
    const bwi_character *character = bwi_find_character(world, handle, BWI_READ, &status);
    if (!character) {
        return (bw_cloth){0};
    }
    if (!name) {
        bwi_world_fail(world, BW_ERROR_NULL_ARGUMENT, "the cloth's name is null");
        return (bw_cloth){0};
    }
    bwi_suggester suggester = bwi_suggest_start(name);
    for (const bwi_worn *worn = character->worn; worn; worn = worn->next) {
        for (uint32_t i = 0; i < worn->outfit->cloth_count; i++) {
            if (strcmp(worn->outfit->patterns[i].info.name, name) == 0) {
                return (bw_cloth){worn->pieces[i].id};
            }
            bwi_suggest_offer(&suggester, worn->outfit->patterns[i].info.name);
        }
    }
    bw_error error;
    bwi_suggest_fail(&suggester, "cloth", &error);
    bwi_world_report(world, &error);
    return (bw_cloth){0};
}
