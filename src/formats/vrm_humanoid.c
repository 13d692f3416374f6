#include "formats/gltf_format.h"
#include "formats/vrm.h"

#include <string.h>

bool vrm_faces_backward(const asset *source) {
    const json_t *root = source->document->json;
    return gltf_extension(root, "VRM") && !gltf_extension(root, "VRMC_vrm");
}

static const json_t *human_bones(const asset *source, const char *extension) {
    const json_t *vrm = gltf_extension(source->document->json, extension);
    return json_object_get(json_object_get(vrm, "humanoid"), "humanBones");
}

// VRM 0.x names a thumb's joints as it does a finger's, so each has the name after 1.0's.
static const char *old_role_name(uint32_t role) {
    switch (role) {
    case BW_ROLE_LEFT_FINGERS:
    case BW_ROLE_RIGHT_FINGERS:
        return bw_role_name(role + 1);
    case BW_ROLE_LEFT_FINGERS + 1:
        return "leftThumbIntermediate";
    case BW_ROLE_RIGHT_FINGERS + 1:
        return "rightThumbIntermediate";
    default:
        return bw_role_name(role);
    }
}

// The table is an object in 1.0, and a list in 0.x.
static uint32_t find_node(const json_t *bones, uint32_t role) {
    for (size_t i = 0; i < json_array_size(bones); i++) {
        const json_t *bone = json_array_get(bones, i);
        if (strcmp(gltf_text(bone, "bone", ""), old_role_name(role)) == 0) {
            return gltf_index(bone, "node");
        }
    }
    return gltf_index(json_object_get(bones, bw_role_name(role)), "node");
}

bw_status asset_find_humanoid(const asset *source, bw_humanoid *humanoid, bw_error *error) {
    static const char *const extensions[] = {"VRMC_vrm", "VRMC_vrm_animation", "VRM"};
    *humanoid = bw_humanoid_default();
    const json_t *bones = NULL;
    for (size_t i = 0; !bones && i < sizeof extensions / sizeof *extensions; i++) {
        bones = human_bones(source, extensions[i]);
    }
    if (find_node(bones, BW_ROLE_HIPS) == BW_NONE) {
        return bw_model_find_humanoid(source->model, humanoid, error);
    }
    uint32_t joint_count = bw_model_skeleton(source->model)->joint_count;
    for (uint32_t role = 0; role < BW_ROLE_COUNT; role++) {
        uint32_t node = find_node(bones, role);
        if (node != BW_NONE && node >= joint_count) {
            return bwi_fail(error, BW_ERROR_BAD_INDEX, "humanBones: %s is node %u, of %u",
                            bw_role_name(role), node, joint_count);
        }
        humanoid->joints[role] = node;
    }
    return BW_OK;
}
