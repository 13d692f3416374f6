// Characters and their poses.
#include "world/world.h"

#include "space/placement.h"

#include <string.h>

static bwi_character *allocate(bwi_arena *arena, const bw_skeleton *skeleton, bw_error *error) {
    bwi_skeleton copy;
    if (bwi_skeleton_copy(&copy, skeleton, arena, error) != BW_OK) {
        return NULL;
    }
    size_t count = copy.view.joint_count;
    bwi_character *character = bwi_new(arena, bwi_character, 1);
    bw_transform *poses = bwi_new(arena, bw_transform, 4 * count);
    bwi_affine *joints = bwi_new(arena, bwi_affine, 2 * count);
    if (!character || !poses || !joints) {
        (void)bwi_fail_memory(error);
        return NULL;
    }
    *character = (bwi_character){.skeleton = copy,
                                 .state.root = track_at_rest(bw_placement_identity()),
                                 .given_pose = memcpy(poses, copy.view.rest, count * sizeof *poses),
                                 .framed_pose = poses + count,
                                 .shown_poses = {poses + 2 * count, poses + 3 * count},
                                 .joints_from = joints,
                                 .joints_to = joints + count};
    return character;
}

static bw_status make_room(bw_world *world, uint32_t joint_count, bw_error *error) {
    if (!bwi_handles_reserve(&world->characters, 1, &world->arena)) {
        return bwi_fail_memory(error);
    }
    return bwi_world_reserve(world, (bwi_capacity){.joints = joint_count}, error);
}

bw_character bw_character_create(bw_world *world, const bw_skeleton *skeleton, bw_error *error) {
    if (bwi_world_check_idle(world, error) != BW_OK) {
        return (bw_character){0};
    }
    bwi_arena arena = bwi_arena_sibling(&world->arena);
    bwi_character *character = allocate(&arena, skeleton, error);
    if (!character || make_room(world, character->skeleton.view.joint_count, error) != BW_OK) {
        bwi_arena_free(&arena);
        return (bw_character){0};
    }
    character->arena = arena;
    character->id = bwi_handles_add(&world->characters, character);
    bwi_character_restart(world, character);
    return (bw_character){character->id};
}

void bwi_character_free(bw_world *world, bwi_character *character) {
    while (character->worn) {
        bwi_worn *worn = character->worn;
        character->worn = worn->next;
        bwi_worn_free(world, worn);
    }
    for (uint32_t i = 0; i < world->colliders.slot_count; i++) {
        const bwi_collider *collider = world->colliders.slots[i].object;
        if (collider && collider->character == character) {
            bw_collider_destroy(world, (bw_collider){collider->id});
        }
    }
    bwi_handles_remove(&world->characters, character->id);
    bwi_arena_free(&character->arena);
}

bw_status bw_character_destroy(bw_world *world, bw_character handle) {
    bw_status status;
    bwi_character *character = bwi_find_character(world, handle, BWI_CHANGE, &status);
    if (character) {
        bwi_character_free(world, character);
    }
    return status;
}

static bw_status check_joint_count(bw_world *world, const bwi_character *character,
                                   uint32_t joint_count) {
    if (joint_count != character->skeleton.view.joint_count) {
        return bwi_world_fail(world, BW_ERROR_COUNT_MISMATCH,
                              "the pose has %u joints, and the character has %u", joint_count,
                              character->skeleton.view.joint_count);
    }
    return BW_OK;
}

static bw_status check_pose(bw_world *world, const bwi_character *character,
                            const bw_transform *pose, uint32_t joint_count) {
    bw_status status = check_joint_count(world, character, joint_count);
    for (uint32_t joint = 0; status == BW_OK && joint < joint_count; joint++) {
        if (!bwi_transform_is_finite(&pose[joint])) {
            status = bwi_world_fail(world, BW_ERROR_NOT_FINITE,
                                    "the pose of joint \"%s\" has a NaN or an infinity",
                                    character->skeleton.view.names[joint]);
        }
    }
    return status;
}

bw_status bw_character_set_pose(bw_world *world, bw_character handle, const bw_placement *root,
                                const bw_transform *pose, uint32_t joint_count) {
    bw_status status;
    bwi_character *character = bwi_find_character(world, handle, BWI_CHANGE, &status);
    if (character && pose) {
        status = check_pose(world, character, pose, joint_count);
    }
    if (!character || status != BW_OK) {
        return status;
    }
    bw_error error;
    if (root && bwi_placement_read(&character->state.root.given, root, &error) != BW_OK) {
        bwi_error_prefix(&error, "the character's root");
        return bwi_world_report(world, &error);
    }
    if (pose) {
        memcpy(character->given_pose, pose, joint_count * sizeof *pose);
    }
    character->state.must_restart |= !character->state.has_pose;
    character->state.has_pose = true;
    return BW_OK;
}

bw_status bw_character_read_pose(bw_world *world, bw_character handle, bw_transform *pose,
                                 uint32_t joint_count) {
    bw_status status;
    const bwi_character *character = bwi_find_character(world, handle, BWI_READ, &status);
    if (!character) {
        return status;
    }
    if (!pose) {
        return bwi_world_fail(world, BW_ERROR_NULL_ARGUMENT, "the pose is null");
    }
    status = check_joint_count(world, character, joint_count);
    if (status == BW_OK) {
        memcpy(pose, character->shown_poses[world->shown], joint_count * sizeof *pose);
    }
    return status;
}

bw_status bw_character_reset(bw_world *world, bw_character handle) {
    bw_status status;
    bwi_character *character = bwi_find_character(world, handle, BWI_CHANGE, &status);
    if (character) {
        bwi_character_restart(world, character);
    }
    return status;
}
