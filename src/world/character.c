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
                                 .state = {.root.placed = bw_placement_identity(),
                                           .root.reference.given = bw_placement_identity(),
                                           .last_stride = 1,
                                           .substep_share = 1},
                                 .given_pose = memcpy(poses, copy.view.rest, count * sizeof *poses),
                                 .inputs = {poses, poses + count},
                                 .shown_poses = {poses + 2 * count, poses + 3 * count},
                                 .joints_from = joints,
                                 .joints_to = joints + count};
    bwi_parameter_defaults(BW_PARAMETERS_CHARACTER, character->state.parameters);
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
    character->state.beat = (uint32_t)character->id;
    bwi_character_restart_now(world, character);
    return (bw_character){character->id};
}

void bwi_character_free(bw_world *world, bwi_character *character) {
    while (character->worn) {
        bwi_worn *worn = character->worn;
        character->worn = worn->next;
        bwi_worn_free(world, worn);
    }
    while (character->colliders) {
        bw_collider_destroy(world, (bw_collider){character->colliders->id});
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

// Adding 1 to an exponent of all ones carries into the sign. With no branch, this loop runs as
// SIMD.
static bool pose_is_finite(const bw_transform *pose, uint32_t joint_count) {
    const char *bytes = (const char *)pose;
    uint32_t carries = 0;
    for (size_t i = 0; i < joint_count * sizeof *pose; i += sizeof carries) {
        uint32_t bits;
        memcpy(&bits, bytes + i, sizeof bits);
        carries |= (bits & 0x7f800000U) + 0x00800000U;
    }
    return carries >> 31 == 0;
}

static bw_status check_pose(bw_world *world, const bwi_character *character,
                            const bw_transform *pose, uint32_t joint_count) {
    if (pose_is_finite(pose, joint_count)) {
        return BW_OK;
    }
    uint32_t joint = 0;
    while (pose_is_finite(&pose[joint], 1)) {
        joint++;
    }
    return bwi_world_fail(world, BW_ERROR_NOT_FINITE,
                          "the pose of joint \"%s\" has a NaN or an infinity",
                          character->skeleton.view.names[joint]);
}

static bool same_pose(const bwi_character *character, const void *a, const void *b) {
    return memcmp(a, b, pose_bytes(character)) == 0;
}

// The pose differs from the given one.
static void take_pose(bwi_character *character, const bw_transform *pose) {
    bw_transform *framed = character->framed_pose;
    if (character->given_pose != framed && same_pose(character, pose, framed)) {
        character->given_pose = framed;
    } else {
        bw_transform *spare = character->inputs[framed == character->inputs[0]];
        character->given_pose = memcpy(spare, pose, pose_bytes(character));
    }
    character->state.must_show = true;
}

bw_status bw_character_set_pose(bw_world *world, bw_character handle, const bw_placement *root,
                                const bw_transform *pose, uint32_t joint_count) {
    bw_status status;
    bwi_character *character = bwi_find_character(world, handle, BWI_CHANGE, &status);
    if (character && pose) {
        status = check_joint_count(world, character, joint_count);
    }
    if (!character || status != BW_OK) {
        return status;
    }
    bool differs = pose && !same_pose(character, pose, character->given_pose);
    status = differs ? check_pose(world, character, pose, joint_count) : BW_OK;
    if (status != BW_OK) {
        return status;
    }
    bw_error error;
    if (root && bwi_placement_read(&character->state.root.placed, root, &error) != BW_OK) {
        bwi_error_prefix(&error, "the character's root");
        return bwi_world_report(world, &error);
    }
    if (differs) {
        take_pose(character, pose);
    }
    character->state.cut = character->state.has_pose ? character->state.cut : BWI_FIRST_POSE;
    character->state.has_pose = true;
    return BW_OK;
}

bw_status bw_character_set_reference(bw_world *world, bw_character handle,
                                     const bw_placement *reference) {
    bw_status status;
    bwi_character *character = bwi_find_character(world, handle, BWI_CHANGE, &status);
    if (!character) {
        return status;
    }
    bwi_root *root = &character->state.root;
    bw_error error;
    if (reference && bwi_placement_read(&root->reference.given, reference, &error) != BW_OK) {
        bwi_error_prefix(&error, "the reference frame");
        return bwi_world_report(world, &error);
    }
    root->will_ride = reference != NULL;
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
        bwi_character_copy_pose(character, pose);
    }
    return status;
}

bw_status bw_character_reset(bw_world *world, bw_character handle) {
    bw_status status;
    bwi_character *character = bwi_find_character(world, handle, BWI_CHANGE, &status);
    if (character) {
        bwi_character_restart_now(world, character);
    }
    return status;
}

bw_status bw_character_teleport(bw_world *world, bw_character handle, bw_teleport mode) {
    bw_status status;
    bwi_character *character = bwi_find_character(world, handle, BWI_CHANGE, &status);
    if (!character) {
        return status;
    }
    if ((uint32_t)mode > BW_TELEPORT_RESET) {
        return bwi_world_fail(world, BW_ERROR_OUT_OF_RANGE, "there is no teleport %u",
                              (uint32_t)mode);
    }
    bwi_cut cut = mode == BW_TELEPORT_RESET ? BWI_RESET : BWI_KEEP;
    character->state.cut = cut > character->state.cut ? cut : character->state.cut;
    return BW_OK;
}

bw_status bw_character_set(bw_world *world, bw_character handle, bw_character_parameter parameter,
                           float value) {
    bw_status status;
    bwi_character *character = bwi_find_character(world, handle, BWI_CHANGE, &status);
    return character ? bwi_set_parameter(world, BW_PARAMETERS_CHARACTER,
                                         character->state.parameters, parameter, value)
                     : status;
}

float bw_character_get(bw_world *world, bw_character handle, bw_character_parameter parameter) {
    bw_status status;
    const bwi_character *character = bwi_find_character(world, handle, BWI_READ, &status);
    return character ? bwi_get_parameter(world, BW_PARAMETERS_CHARACTER,
                                         character->state.parameters, parameter)
                     : 0;
}
