// The nodes that a bake adds: a joint for each moving particle, and anchors for rigid garments.
#include "formats/gltf_bake.h"

#include <billow/character.h>
#include <billow/cloth.h>

#include <string.h>

enum { LONGEST_STEM = 40 }; // Bytes. Blender cuts a bone's name at 63.

// Whether some node's name starts with the stem.
static bool stem_is_taken(const gltf_document *document, const char *stem) {
    for (uint32_t node = 0; node < gltf_count(document, "nodes"); node++) {
        const char *name =
            json_string_value(json_object_get(gltf_item(document, "nodes", node), "name"));
        if (name && strncmp(name, stem, strlen(stem)) == 0) {
            return true;
        }
    }
    return false;
}

// A start for new names, such as "Cape_cloth_", that no name in the file has.
static const char *fresh_stem(gltf_bake *bake, const char *name, const char *role) {
    size_t length = strlen(name);
    while (length > LONGEST_STEM || ((unsigned char)name[length] & 0xc0U) == 0x80U) {
        length--;
    }
    byte_buffer stem = {.arena = &bake->arena};
    bytes_print(&stem, "%.*s_%s_", (int)length, name, role);
    for (int attempt = 2; stem.data && stem_is_taken(bake->document, (char *)stem.data);
         attempt++) {
        stem.size = 0;
        bytes_print(&stem, "%.*s_%s%d_", (int)length, name, role, attempt);
    }
    return stem.data ? (char *)stem.data : "";
}

static bool lists_index(const json_t *list, uint32_t index) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        if (json_number_value(json_array_get(list, i)) == index) {
            return true;
        }
    }
    return false;
}

// Puts `added` under whichever node or scenes have `node`.
static void add_sibling(gltf_document *document, const char *owners, const char *list,
                        uint32_t node, uint32_t added) {
    for (uint32_t i = 0; i < gltf_count(document, owners); i++) {
        json_t *owner = gltf_item(document, owners, i);
        if (lists_index(json_object_get(owner, list), node)) {
            gltf_append(document, owner, list, json_integer(added));
        }
    }
}

static void copy_channels(gltf_document *document, json_t *animation, uint32_t from, uint32_t to) {
    const json_t *channels = json_object_get(animation, "channels");
    size_t count = json_array_size(channels);
    for (size_t i = 0; i < count; i++) {
        const json_t *target = json_object_get(json_array_get(channels, i), "target");
        const char *path = json_string_value(json_object_get(target, "path"));
        if (gltf_index(target, "node") == from && path && strcmp(path, "weights") != 0) {
            json_t *copy = json_deep_copy(json_array_get(channels, i));
            gltf_set(document, json_object_get(copy, "target"), "node", json_integer(to));
            gltf_append(document, animation, "channels", copy);
        }
    }
}

// Importers stumble on a mesh that is a joint of its own skin, so a rigid garment is skinned to a
// twin of its node, which has the same parent, transform and animation.
static uint32_t add_anchor(gltf_bake *bake, uint32_t node, const char *name) {
    static const char *const kept[] = {"translation", "rotation", "scale", "matrix"};
    gltf_document *document = bake->document;
    json_t *anchor =
        json_pack("{so}", "name", json_sprintf("%s%u", fresh_stem(bake, name, "anchor"), node));
    for (size_t i = 0; i < sizeof kept / sizeof *kept; i++) {
        const json_t *value = json_object_get(gltf_item(document, "nodes", node), kept[i]);
        if (value) {
            gltf_set(document, anchor, kept[i], json_deep_copy(value));
        }
    }
    uint32_t index = gltf_append(document, document->json, "nodes", anchor);
    add_sibling(document, "nodes", "children", node, index);
    add_sibling(document, "scenes", "nodes", node, index);
    for (uint32_t clip = 0; clip < gltf_count(document, "animations"); clip++) {
        copy_channels(document, gltf_item(document, "animations", clip), node, index);
    }
    return index;
}

static void add_anchors(gltf_bake *bake) {
    const bw_model *model = bake->source->model;
    for (uint32_t joint = 0; joint < bw_model_skeleton(model)->joint_count; joint++) {
        bake->nodes[joint] = joint;
    }
    for (uint32_t index = 0; index < bw_model_mesh_count(model); index++) {
        const bw_mesh *mesh = bw_model_mesh(model, index);
        if (bake->morph_error == 0 && bw_trial_baked_mesh(bake->trial, index) &&
            mesh->skin_joint_count == 0 &&
            bake->source->meshes[index].node == bake->nodes[mesh->joint]) {
            bake->nodes[mesh->joint] = add_anchor(bake, mesh->joint, mesh->name);
        }
    }
}

static bool was_baked(const gltf_bake *bake, uint32_t joint) {
    const json_t *extras = json_object_get(gltf_item(bake->document, "nodes", joint), "extras");
    return json_object_get(extras, GLTF_BAKE_MARK) != NULL;
}

static void place_node(gltf_document *document, json_t *node, const bw_transform *rest) {
    const float translation[] = {rest->translation.x, rest->translation.y, rest->translation.z};
    const float rotation[] = {rest->rotation.x, rest->rotation.y, rest->rotation.z,
                              rest->rotation.w};
    gltf_set(document, node, "translation", gltf_number_list(translation, 3));
    gltf_set(document, node, "rotation", gltf_number_list(rotation, 4));
}

// glTF animates no node that has a matrix.
static void split_matrices(gltf_bake *bake) {
    for (uint32_t i = 0; i < bw_trial_baked_joint_count(bake->trial); i++) {
        const bw_baked_joint *joint = bw_trial_baked_joint(bake->trial, i);
        json_t *node = gltf_item(bake->document, "nodes", joint->joint);
        if (gltf_bake_is_own(bake, joint) && json_object_del(node, "matrix") == 0) {
            const float scale[] = {joint->rest.scale.x, joint->rest.scale.y, joint->rest.scale.z};
            place_node(bake->document, node, &joint->rest);
            gltf_set(bake->document, node, "scale", gltf_number_list(scale, 3));
        }
    }
}

static uint32_t add_joint(gltf_bake *bake, const bw_baked_joint *joint, json_t *name) {
    gltf_document *document = bake->document;
    uint32_t node = gltf_append(document, document->json, "nodes",
                                json_pack("{sos{sb}}", "name", name, "extras", GLTF_BAKE_MARK, 1));
    place_node(document, gltf_item(document, "nodes", node), &joint->rest);
    gltf_append(document, gltf_item(document, "nodes", bake->nodes[joint->parent]), "children",
                json_integer(node));
    return node;
}

// The name of the first mesh that the cloth drives, or its own if it only lends its particles.
static const char *garment_name(const gltf_bake *bake, uint32_t index) {
    bw_world *world = bw_trial_world(bake->trial);
    bw_cloth cloth = bw_character_cloth(world, bw_trial_character(bake->trial), index);
    const bw_cloth_mesh_info *mesh = bw_cloth_describe_mesh(world, cloth, 0);
    return mesh ? mesh->name : bw_cloth_describe(world, cloth)->name;
}

bw_status gltf_bake_add_joints(gltf_bake *bake, bw_error *error) {
    split_matrices(bake);
    add_anchors(bake);
    const char *stem = "";
    uint32_t cloth = BW_NONE;
    for (uint32_t i = 0; i < bw_trial_baked_joint_count(bake->trial); i++) {
        const bw_baked_joint *joint = bw_trial_baked_joint(bake->trial, i);
        if (gltf_bake_is_own(bake, joint)) {
            break;
        }
        if (was_baked(bake, joint->parent)) {
            return bwi_fail(error, BW_ERROR_CONFLICT,
                            "\"%.100s\" is baked already, and would swing twice over; bake it "
                            "from the original file",
                            garment_name(bake, joint->cloth));
        }
        if (bake->morph_error > 0) {
            continue;
        }
        if (joint->cloth != cloth) {
            cloth = joint->cloth;
            stem = fresh_stem(bake, garment_name(bake, cloth), "cloth");
        }
        bake->nodes[joint->joint] = add_joint(bake, joint, json_sprintf("%s%03u", stem, i));
        bake->new_joints++;
    }
    return bake->arena.failed || bake->document->arena.failed ? bwi_fail_memory(error) : BW_OK;
}
