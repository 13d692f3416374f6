// Takes the springs that were baked out of a VRM, whose player would swing those joints again.
// Nothing in VRM refers to a spring by its index. Colliders stay, since other springs may use them.
#include "formats/gltf_bake.h"

#include "mesh/skeleton.h"

static json_t *extension_of(const gltf_bake *bake, const char *name) {
    return json_object_get(json_object_get(bake->document->json, "extensions"), name);
}

// Whether this node has keys from the bake, or with `below`, any node under it.
static bool is_baked(const gltf_bake *bake, const json_t *node, bool below) {
    const bw_skeleton *skeleton = bw_model_skeleton(bake->source->model);
    double index = json_number_value(node);
    if (!json_is_number(node) || index < 0 || index >= skeleton->joint_count) {
        return false;
    }
    for (uint32_t i = bake->new_joints; i < bw_trial_baked_joint_count(bake->trial); i++) {
        uint32_t joint = bw_trial_baked_joint(bake->trial, i)->joint;
        if (below ? bwi_skeleton_is_within(skeleton, joint, (uint32_t)index) : joint == index) {
            return true;
        }
    }
    return false;
}

// In VRM 0.x a group lists roots, each of which stands for its whole subtree.
static void remove_roots(gltf_bake *bake) {
    json_t *groups = json_object_get(
        json_object_get(extension_of(bake, "VRM"), "secondaryAnimation"), "boneGroups");
    for (size_t group = json_array_size(groups); group-- > 0;) {
        json_t *roots = json_object_get(json_array_get(groups, group), "bones");
        size_t had = json_array_size(roots);
        for (size_t i = had; i-- > 0;) {
            if (is_baked(bake, json_array_get(roots, i), true)) {
                json_array_remove(roots, i);
                bake->removed_springs++;
            }
        }
        if (had > 0 && json_array_size(roots) == 0) {
            json_array_remove(groups, group);
        }
    }
}

// In VRM 1.0 a spring's last joint only marks its end, and may be the first of another.
static bool swings_baked_joint(const gltf_bake *bake, const json_t *spring) {
    const json_t *joints = json_object_get(spring, "joints");
    for (size_t i = 0; i < json_array_size(joints); i++) {
        bool is_end = i > 0 && i + 1 == json_array_size(joints);
        if (!is_end && is_baked(bake, json_object_get(json_array_get(joints, i), "node"), false)) {
            return true;
        }
    }
    return false;
}

static void remove_chains(gltf_bake *bake) {
    json_t *extension = extension_of(bake, "VRMC_springBone");
    json_t *springs = json_object_get(extension, "springs");
    for (size_t i = json_array_size(springs); i-- > 0;) {
        if (swings_baked_joint(bake, json_array_get(springs, i))) {
            json_array_remove(springs, i);
            bake->removed_springs++;
        }
    }
    // The schema allows no empty list.
    if (springs && json_array_size(springs) == 0) {
        json_object_del(extension, "springs");
    }
}

void gltf_bake_remove_springs(gltf_bake *bake) {
    remove_roots(bake);
    remove_chains(bake);
}
