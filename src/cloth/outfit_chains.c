// The rules that the particles of the bone kinds keep.
#include "cloth/outfit.h"

#include "base/error.h"

typedef struct joint_use {
    bool is_taken;
    bool is_turned;
} joint_use;

// Returns what is wrong with a particle whose indices are in range, or null.
static const char *find_fault(const bw_skeleton *skeleton, const bwi_pattern *pattern,
                              uint32_t particle, joint_use *uses) {
    const bw_cloth_info *info = &pattern->info;
    uint32_t joint = info->joints[particle];
    uint32_t parent = info->parents[particle];
    bool is_tip = parent != BW_NONE && info->joints[parent] == joint;
    if (!is_tip && uses[joint].is_taken) {
        return "shares its joint with another";
    }
    uses[joint].is_taken = true;
    if (is_tip != (vec3_length(pattern->tips[particle]) > 0)) {
        return is_tip ? "is a tip with no offset" : "has an offset, and is no tip";
    }
    if (parent == BW_NONE) {
        return pattern->carried[particle] ? "is carried, and has no parent" : NULL;
    }
    if (info->fixed[particle]) {
        return "is fixed, and is no root";
    }
    if (vec3_length(pattern->tips[parent]) > 0) {
        return "is the child of a tip";
    }
    if (!bwi_skeleton_is_within(skeleton, joint, info->joints[parent])) {
        return "is not below its parent";
    }
    joint_use *above = &uses[info->joints[parent]];
    bool swings = !pattern->carried[particle];
    if (swings && above->is_turned) {
        return "is the second child to turn its parent";
    }
    above->is_turned |= swings;
    return NULL;
}

static bw_status check_chains(const bw_skeleton *skeleton, const bwi_pattern *pattern,
                              joint_use *uses, bw_error *error) {
    const bw_cloth_info *info = &pattern->info;
    for (uint32_t i = 0; i < info->particle_count; i++) {
        if (info->joints[i] >= skeleton->joint_count) {
            return bwi_fail(error, BW_ERROR_BAD_INDEX,
                            "cloth \"%.100s\": particle %u has joint %u, of %u", info->name, i,
                            info->joints[i], skeleton->joint_count);
        }
        bool is_ordered = info->parents[i] == BW_NONE || info->parents[i] < i;
        const char *fault =
            is_ordered ? find_fault(skeleton, pattern, i, uses) : "comes before its parent";
        if (fault) {
            return bwi_fail(error, is_ordered ? BW_ERROR_CONFLICT : BW_ERROR_CYCLE,
                            "cloth \"%.100s\": particle %u, on joint \"%.100s\", %s", info->name, i,
                            skeleton->names[info->joints[i]], fault);
        }
    }
    return BW_OK;
}

bw_status bwi_outfit_check_chains(const bw_outfit *outfit, bw_error *error) {
    bwi_arena scratch = bwi_arena_sibling(&outfit->arena);
    joint_use *uses = bwi_new(&scratch, joint_use, outfit->skeleton.view.joint_count);
    if (!uses) {
        return bwi_fail_memory(error);
    }
    bw_status status = BW_OK;
    for (uint32_t i = 0; status == BW_OK && i < outfit->cloth_count; i++) {
        if (pattern_has_joints(&outfit->patterns[i])) {
            status = check_chains(&outfit->skeleton.view, &outfit->patterns[i], uses, error);
        }
    }
    bwi_arena_free(&scratch);
    return status;
}
