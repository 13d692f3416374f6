// Skins each garment's node to the baked joints. Its skin keeps the joints that it had, in their
// places, so the node's other primitives stay as they are. Only JOINTS and WEIGHTS are replaced.
#include "formats/gltf_bake.h"

#include "base/maths.h"

#include <billow/model.h>

#include <stdio.h>
#include <string.h>

enum { SET_WIDTH = 4, MATRIX_WIDTH = 16 };

// The skin of one node, while it grows.
typedef struct node_skin {
    gltf_bake *bake;
    bwi_arena arena;
    json_t *node;
    json_t *skin;
    json_t *primitives;
    uint32_t *slots; // For each node of the document, its place in the skin, or BW_NONE.
    byte_buffer inverse_binds;
} node_skin;

static bw_status read_own_joints(node_skin *skin, bw_error *error) {
    const gltf_document *document = skin->bake->document;
    uint32_t node_count = gltf_count(document, "nodes");
    skin->slots = bwi_new(&skin->arena, uint32_t, node_count);
    if (!skin->slots) {
        return bwi_fail_memory(error);
    }
    memset(skin->slots, 0xff, node_count * sizeof *skin->slots);
    gltf_floats matrices = {0};
    uint32_t accessor = gltf_index(skin->skin, "inverseBindMatrices");
    bw_status status = accessor == BW_NONE
                           ? BW_OK
                           : gltf_read_floats(document, accessor, &skin->arena, &matrices, error);
    const bwi_affine unmoved = affine_identity();
    const bw_matrix identity = bwi_affine_to_matrix(&unmoved);
    const json_t *joints = json_object_get(skin->skin, "joints");
    for (uint32_t slot = 0; status == BW_OK && slot < json_array_size(joints); slot++) {
        skin->slots[(uint32_t)json_number_value(json_array_get(joints, slot))] = slot;
        bytes_append(&skin->inverse_binds,
                     slot < matrices.count ? &matrices.values[MATRIX_WIDTH * slot] : identity.m,
                     sizeof identity);
    }
    return status;
}

static void add_mesh_joints(node_skin *skin, const bw_mesh *mesh) {
    for (uint32_t i = 0; i < mesh->skin_joint_count; i++) {
        uint32_t node = skin->bake->nodes[mesh->skin_joints[i]];
        if (skin->slots[node] == BW_NONE) {
            skin->slots[node] =
                gltf_append(skin->bake->document, skin->skin, "joints", json_integer(node));
            bytes_append(&skin->inverse_binds, &mesh->inverse_binds[i], sizeof(bw_matrix));
        }
    }
}

// Null joints remove the set. Returns whether the primitive had it.
static bool replace_set(gltf_document *document, json_t *primitive, uint32_t set,
                        const uint32_t *joints, const float *weights, uint32_t vertex_count) {
    json_t *attributes = json_object_get(primitive, "attributes");
    char joints_key[24];
    char weights_key[24];
    snprintf(joints_key, sizeof joints_key, "JOINTS_%u", set);
    snprintf(weights_key, sizeof weights_key, "WEIGHTS_%u", set);
    json_object_del(attributes, weights_key);
    bool had = json_object_del(attributes, joints_key) == 0;
    if (joints) {
        gltf_set(document, attributes, joints_key,
                 json_integer(gltf_append_integers(document, joints, vertex_count, SET_WIDTH,
                                                   GLTF_USE_ATTRIBUTE)));
        gltf_set(document, attributes, weights_key,
                 json_integer(gltf_append_floats(document, weights, vertex_count, SET_WIDTH,
                                                 GLTF_USE_ATTRIBUTE)));
    }
    return had;
}

// Fills in four influences for each vertex. Returns whether any of them has weight.
static bool gather_set(const node_skin *skin, const bw_mesh *mesh, uint32_t set, uint32_t *joints,
                       float *weights) {
    bool weighted = false;
    for (size_t i = 0; i < (size_t)mesh->vertex_count * SET_WIDTH; i++) {
        size_t influence = set * SET_WIDTH + i % SET_WIDTH;
        size_t at = i / SET_WIDTH * mesh->influence_count + influence;
        weights[i] = influence < mesh->influence_count ? mesh->weights[at] : 0;
        joints[i] = 0;
        if (weights[i] > 0) {
            joints[i] = skin->slots[skin->bake->nodes[mesh->skin_joints[mesh->influences[at]]]];
            weighted = true;
        }
    }
    return weighted;
}

static void weigh_garment(node_skin *skin, json_t *primitive, const bw_mesh *mesh) {
    gltf_document *document = skin->bake->document;
    uint32_t *joints = bwi_new(&skin->arena, uint32_t, (size_t)mesh->vertex_count * SET_WIDTH);
    float *weights = bwi_new(&skin->arena, float, (size_t)mesh->vertex_count *SET_WIDTH);
    if (!joints || !weights) {
        return;
    }
    uint32_t set = 0;
    for (; gather_set(skin, mesh, set, joints, weights); set++) {
        replace_set(document, primitive, set, joints, weights, mesh->vertex_count);
    }
    while (replace_set(document, primitive, set, NULL, NULL, 0)) {
        set++;
    }
}

// Binds a primitive of a node that had no skin to the new skin's first joint, which carried it.
static void weigh_rigid(node_skin *skin, json_t *primitive) {
    gltf_document *document = skin->bake->document;
    const char *key;
    json_t *accessor;
    uint32_t vertex_count = 0;
    json_object_foreach(json_object_get(primitive, "attributes"), key, accessor) {
        uint32_t index = (uint32_t)json_number_value(accessor);
        vertex_count = gltf_index(gltf_item(document, "accessors", index), "count");
    }
    if (vertex_count == 0 || vertex_count == BW_NONE) {
        return;
    }
    uint32_t *joints = bwi_new(&skin->arena, uint32_t, (size_t)vertex_count * SET_WIDTH);
    float *weights = bwi_new(&skin->arena, float, (size_t)vertex_count *SET_WIDTH);
    if (!joints || !weights) {
        return;
    }
    for (size_t vertex = 0; vertex < vertex_count; vertex++) {
        weights[vertex * SET_WIDTH] = 1;
    }
    replace_set(document, primitive, 0, joints, weights, vertex_count);
    for (uint32_t set = 1; replace_set(document, primitive, set, NULL, NULL, 0);) {
        set++;
    }
}

// The baked mesh of one of a node's primitives, or null when that is not cloth.
static const bw_mesh *baked_primitive(const gltf_bake *bake, uint32_t node, uint32_t primitive) {
    for (uint32_t mesh = 0; mesh < bw_model_mesh_count(bake->source->model); mesh++) {
        const asset_mesh *place = &bake->source->meshes[mesh];
        if (place->node == node && place->primitive == primitive) {
            return bw_trial_baked_mesh(bake->trial, mesh);
        }
    }
    return NULL;
}

static void weigh_primitives(node_skin *skin, uint32_t node, bool was_rigid) {
    for (uint32_t i = 0; i < json_array_size(skin->primitives); i++) {
        json_t *primitive = json_array_get(skin->primitives, i);
        const bw_mesh *mesh = baked_primitive(skin->bake, node, i);
        if (mesh) {
            add_mesh_joints(skin, mesh);
            weigh_garment(skin, primitive, mesh);
        } else if (was_rigid) {
            weigh_rigid(skin, primitive);
        }
    }
}

static bw_status skin_node(gltf_bake *bake, uint32_t node, bw_error *error) {
    gltf_document *document = bake->document;
    node_skin skin = {.bake = bake,
                      .arena = bwi_arena_sibling(&bake->arena),
                      .node = gltf_item(document, "nodes", node)};
    bool was_rigid = gltf_index(skin.node, "skin") == BW_NONE;
    skin.inverse_binds.arena = &skin.arena;
    skin.skin = gltf_own_item(document, skin.node, "skin", "skins");
    skin.primitives =
        json_object_get(gltf_own_item(document, skin.node, "mesh", "meshes"), "primitives");
    bw_status status = read_own_joints(&skin, error);
    if (status == BW_OK) {
        weigh_primitives(&skin, node, was_rigid);
        status = skin.arena.failed || document->arena.failed ? bwi_fail_memory(error) : BW_OK;
    }
    if (status == BW_OK) {
        uint32_t count = (uint32_t)(skin.inverse_binds.size / sizeof(bw_matrix));
        const float *matrices = (const void *)skin.inverse_binds.data;
        gltf_set(document, skin.skin, "inverseBindMatrices",
                 json_integer(
                     gltf_append_floats(document, matrices, count, MATRIX_WIDTH, GLTF_USE_DATA)));
        bake->largest_skin = max_u32(bake->largest_skin, count);
    }
    bwi_arena_free(&skin.arena);
    return status;
}

bw_status gltf_bake_add_skins(gltf_bake *bake, bw_error *error) {
    bool *skinned = bwi_new(&bake->arena, bool, gltf_count(bake->document, "nodes"));
    if (!skinned) {
        return bwi_fail_memory(error);
    }
    bw_status status = BW_OK;
    uint32_t mesh_count = bw_model_mesh_count(bake->source->model);
    for (uint32_t mesh = 0; status == BW_OK && mesh < mesh_count; mesh++) {
        uint32_t node = bake->source->meshes[mesh].node;
        if (bw_trial_baked_mesh(bake->trial, mesh) && !skinned[node]) {
            skinned[node] = true;
            status = skin_node(bake, node, error);
        }
    }
    return status;
}
