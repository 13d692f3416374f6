#include "mesh/skeleton.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/sized.h"
#include "base/sort.h"
#include "base/suggest.h"

#include <string.h>

void bw_skeleton_init(bw_skeleton *skeleton, uint32_t size) {
    const bw_skeleton defaults = {0};
    bwi_sized_init(skeleton, size, &defaults, sizeof defaults);
}

uint32_t bw_skeleton_find(const bw_skeleton *skeleton, const char *name) {
    if (!skeleton || !skeleton->names || !name) {
        return BW_NONE;
    }
    for (uint32_t joint = 0; joint < skeleton->joint_count; joint++) {
        if (skeleton->names[joint] && strcmp(skeleton->names[joint], name) == 0) {
            return joint;
        }
    }
    return BW_NONE;
}

uint32_t bwi_skeleton_require(const bw_skeleton *skeleton, const char *name, bw_error *error) {
    uint32_t found = bw_skeleton_find(skeleton, name);
    if (found == BW_NONE) {
        bwi_suggester suggester = bwi_suggest_start(name);
        for (uint32_t joint = 0; joint < skeleton->joint_count; joint++) {
            bwi_suggest_offer(&suggester, skeleton->names[joint]);
        }
        bwi_suggest_fail(&suggester, "joint", error);
    }
    return found;
}

static bw_status check_joints(const bw_skeleton *skeleton, bw_error *error) {
    uint32_t count = skeleton->joint_count;
    if (count == 0) {
        return bwi_fail(error, BW_ERROR_MISSING, "the skeleton has no joints");
    }
    if (count > BW_MAX_JOINTS) {
        return bwi_fail(error, BW_ERROR_LIMIT, "the skeleton has %u joints, and the limit is %d",
                        count, BW_MAX_JOINTS);
    }
    if (!skeleton->names || !skeleton->parents || !skeleton->rest) {
        return bwi_fail(error, BW_ERROR_NULL_ARGUMENT, "a skeleton needs names, parents and rest");
    }
    for (uint32_t joint = 0; joint < count; joint++) {
        const char *name = skeleton->names[joint];
        uint32_t parent = skeleton->parents[joint];
        if (!name) {
            return bwi_fail(error, BW_ERROR_NULL_ARGUMENT, "joint %u has no name", joint);
        }
        if (parent != BW_NONE && parent >= count) {
            return bwi_fail(error, BW_ERROR_BAD_INDEX, "joint \"%s\" has parent %u, of %u joints",
                            name, parent, count);
        }
        if (!bwi_transform_is_finite(&skeleton->rest[joint])) {
            return bwi_fail(error, BW_ERROR_NOT_FINITE, "joint \"%s\" has a NaN or an infinity",
                            name);
        }
    }
    return BW_OK;
}

static bw_status check_names(const bw_skeleton *skeleton, bwi_arena *scratch, bw_error *error) {
    uint32_t count = skeleton->joint_count;
    const char *const *names = skeleton->names;
    bwi_keyed *hashes = bwi_new(scratch, bwi_keyed, 2 * (size_t)count);
    if (!hashes) {
        return bwi_fail_memory(error);
    }
    for (uint32_t joint = 0; joint < count; joint++) {
        hashes[joint] = (bwi_keyed){bwi_hash(0, names[joint], strlen(names[joint])), joint};
    }
    bwi_sort(hashes, hashes + count, count);
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = i + 1; j < count && hashes[j].key == hashes[i].key; j++) {
            if (strcmp(names[hashes[i].item], names[hashes[j].item]) == 0) {
                return bwi_fail(error, BW_ERROR_DUPLICATE_NAME,
                                "joints %u and %u are both named \"%s\"", hashes[i].item,
                                hashes[j].item, names[hashes[i].item]);
            }
        }
    }
    return BW_OK;
}

// Climbs from each joint to the first ancestor that is listed, then lists the path top down.
static bw_status order_joints(const bw_skeleton *skeleton, uint32_t *order, bwi_arena *scratch,
                              bw_error *error) {
    uint32_t *reached_from = bwi_new(scratch, uint32_t, skeleton->joint_count);
    if (!reached_from) {
        return bwi_fail_memory(error);
    }
    uint32_t listed = 0;
    for (uint32_t start = 0; start < skeleton->joint_count; start++) {
        uint32_t length = 0;
        uint32_t joint = start;
        for (; joint != BW_NONE && !reached_from[joint]; joint = skeleton->parents[joint]) {
            reached_from[joint] = start + 1;
            length++;
        }
        if (length > 0 && joint != BW_NONE && reached_from[joint] == start + 1) {
            return bwi_fail(error, BW_ERROR_CYCLE, "joint \"%s\" is its own ancestor",
                            skeleton->names[joint]);
        }
        joint = start;
        for (uint32_t i = length; i-- > 0; joint = skeleton->parents[joint]) {
            order[listed + i] = joint;
        }
        listed += length;
    }
    return BW_OK;
}

static const char **copy_names(const bw_skeleton *skeleton, bwi_arena *arena) {
    size_t bytes = 0;
    for (uint32_t joint = 0; joint < skeleton->joint_count; joint++) {
        bytes += strlen(skeleton->names[joint]) + 1;
    }
    const char **names = bwi_new(arena, const char *, skeleton->joint_count);
    char *text = bwi_new(arena, char, bytes);
    if (!names || !text) {
        return NULL;
    }
    for (uint32_t joint = 0; joint < skeleton->joint_count; joint++) {
        size_t length = strlen(skeleton->names[joint]) + 1;
        names[joint] = memcpy(text, skeleton->names[joint], length);
        text += length;
    }
    return names;
}

bw_status bwi_skeleton_copy(bwi_skeleton *copy, const bw_skeleton *skeleton, bwi_arena *arena,
                            bw_error *error) {
    bw_skeleton view = bw_skeleton_default();
    bw_status status = bwi_sized_read(&view, skeleton, "bw_skeleton", error);
    if (status == BW_OK) {
        status = check_joints(&view, error);
    }
    if (status != BW_OK) {
        return status;
    }
    uint32_t *order = bwi_new(arena, uint32_t, view.joint_count);
    view.names = copy_names(&view, arena);
    view.parents = bwi_arena_copy(arena, view.parents, view.joint_count, sizeof *view.parents);
    view.rest = bwi_arena_copy(arena, view.rest, view.joint_count, sizeof *view.rest);
    if (!order || !view.names || !view.parents || !view.rest) {
        return bwi_fail_memory(error);
    }
    bwi_arena scratch = bwi_arena_sibling(arena);
    status = check_names(&view, &scratch, error);
    if (status == BW_OK) {
        status = order_joints(&view, order, &scratch, error);
    }
    bwi_arena_free(&scratch);
    *copy = (bwi_skeleton){view, order};
    return status;
}

bool bwi_skeleton_is_within(const bw_skeleton *skeleton, uint32_t joint, uint32_t top) {
    while (joint != BW_NONE && joint != top) {
        joint = skeleton->parents[joint];
    }
    return joint != BW_NONE;
}

static bool only_moves(const bw_transform *transform) {
    bw_quat turn = transform->rotation;
    bw_vec3 scale = transform->scale;
    return turn.x == 0 && turn.y == 0 && turn.z == 0 && scale.x == 1 && scale.y == 1 &&
           scale.z == 1;
}

// VRM's rigs, and many others, leave every joint unturned until it is animated.
void bwi_skeleton_pose(const bwi_skeleton *skeleton, const bw_transform *pose, bwi_affine *joints) {
    for (uint32_t i = 0; i < skeleton->view.joint_count; i++) {
        uint32_t joint = skeleton->order[i];
        uint32_t parent = skeleton->view.parents[joint];
        if (parent != BW_NONE && only_moves(&pose[joint])) {
            bwi_affine moved = joints[parent];
            moved.origin = affine_point(&moved, pose[joint].translation);
            joints[joint] = moved;
            continue;
        }
        bwi_affine local = bwi_affine_from_transform(&pose[joint]);
        joints[joint] = parent == BW_NONE ? local : affine_multiply(&joints[parent], &local);
    }
}
