// Writes baked cloth as morph targets on the garment's own mesh, which keeps its skin. Each clip
// has targets of its own, after any that the mesh came with.
#include "formats/gltf_bake.h"

#include "formats/gltf_format.h"

// Whether this is the first baked mesh of its node.
static bool leads_node(const gltf_bake *bake, uint32_t mesh) {
    for (uint32_t i = 0; i < mesh; i++) {
        if (bw_trial_baked_mesh(bake->trial, i) &&
            bake->source->meshes[i].node == bake->source->meshes[mesh].node) {
            return false;
        }
    }
    return bw_trial_baked_mesh(bake->trial, mesh) != NULL;
}

static json_t *mesh_of(gltf_bake *bake, uint32_t mesh) {
    json_t *node = gltf_item(bake->document, "nodes", bake->source->meshes[mesh].node);
    return gltf_own_item(bake->document, node, "mesh", "meshes");
}

static json_t *offsets_of(gltf_document *document, const bw_vec3 *offsets, uint32_t count,
                          gltf_use use) {
    return json_integer(gltf_append_floats(document, &offsets->x, count, 3, use));
}

static bw_status add_targets(gltf_bake *bake, const bw_morphs *morphs, uint32_t index, size_t first,
                             bw_error *error) {
    const bw_mesh *mesh = bw_model_mesh(bake->source->model, index);
    uint64_t total = (uint64_t)mesh->morph_count + bake->morph_count + morphs->target_count;
    if (total > BW_MAX_MORPHS || total * mesh->vertex_count > BW_MAX_MORPH_OFFSETS) {
        return bwi_fail(error, BW_ERROR_LIMIT,
                        "\"%.100s\" would have %u morph targets, which is too many; bake fewer "
                        "clips, or allow more error",
                        mesh->name, (uint32_t)total);
    }
    gltf_document *document = bake->document;
    json_t *primitive = json_array_get(json_object_get(mesh_of(bake, index), "primitives"),
                                       bake->source->meshes[index].primitive);
    for (uint32_t i = 0; i < morphs->target_count; i++) {
        json_t *target = json_pack("{so}", "POSITION",
                                   offsets_of(document, morphs->positions[i] + first,
                                              mesh->vertex_count, GLTF_USE_POSITIONS));
        if (json_object_get(json_object_get(primitive, "attributes"), "NORMAL")) {
            gltf_set(document, target, "NORMAL",
                     offsets_of(document, morphs->normals[i] + first, mesh->vertex_count,
                                GLTF_USE_ATTRIBUTE));
        }
        gltf_append(document, primitive, "targets", target);
    }
    return BW_OK;
}

bw_status gltf_bake_keep_morphs(gltf_bake *bake, uint32_t clip, const bw_tracks *tracks,
                                const bw_morphs *morphs, bw_error *error) {
    const bw_model *model = bake->source->model;
    if (!bake->morph_clips) {
        bake->morph_clips = bwi_new(&bake->arena, gltf_morph_clip, bw_model_clip_count(model));
    }
    if (!bake->morph_clips) {
        return bwi_fail_memory(error);
    }
    gltf_morph_clip *kept = &bake->morph_clips[clip];
    *kept = (gltf_morph_clip){bake->morph_count, .key_count = tracks->key_count};
    kept->times = bwi_arena_copy(&bake->arena, tracks->times, tracks->key_count, sizeof(float));
    bw_status status = BW_OK;
    if (morphs && morphs->target_count > 0) {
        kept->target_count = morphs->target_count;
        kept->weights =
            bwi_arena_copy(&bake->arena, morphs->weights,
                           (size_t)tracks->key_count * kept->target_count, sizeof(float));
        size_t first = 0;
        for (uint32_t mesh = 0; status == BW_OK && mesh < bw_model_mesh_count(model); mesh++) {
            if (bw_trial_baked_mesh(bake->trial, mesh)) {
                status = add_targets(bake, morphs, mesh, first, error);
                first += bw_model_mesh(model, mesh)->vertex_count;
            }
        }
        bake->morph_count += morphs->target_count;
    }
    return bake->arena.failed ? bwi_fail_memory(error) : status;
}

// Every primitive of a mesh needs as many targets. An accessor with no view is all zeros.
static void pad_primitive(gltf_document *document, json_t *primitive, uint32_t total) {
    uint32_t positions = gltf_index(json_object_get(primitive, "attributes"), "POSITION");
    if (json_array_size(json_object_get(primitive, "targets")) == total || positions == BW_NONE) {
        return;
    }
    uint32_t zeros =
        gltf_append(document, document->json, "accessors",
                    json_pack("{sisisss[iii]s[iii]}", "componentType", GLTF_FLOAT, "count",
                              gltf_index(gltf_item(document, "accessors", positions), "count"),
                              "type", "VEC3", "min", 0, 0, 0, "max", 0, 0, 0));
    for (size_t i = json_array_size(json_object_get(primitive, "targets")); i < total; i++) {
        gltf_append(document, primitive, "targets", json_pack("{si}", "POSITION", zeros));
    }
}

static void pad_mesh(gltf_bake *bake, uint32_t index, uint32_t total) {
    gltf_document *document = bake->document;
    json_t *mesh = mesh_of(bake, index);
    json_t *node = gltf_item(document, "nodes", bake->source->meshes[index].node);
    json_t *primitives = json_object_get(mesh, "primitives");
    for (size_t i = 0; i < json_array_size(primitives); i++) {
        pad_primitive(document, json_array_get(primitives, i), total);
    }
    json_t *extras = json_object_get(mesh, "extras");
    for (uint32_t i = 0; i < bake->morph_count; i++) {
        if (json_object_get(mesh, "weights")) {
            gltf_append(document, mesh, "weights", json_integer(0));
        }
        if (json_object_get(node, "weights")) {
            gltf_append(document, node, "weights", json_integer(0));
        }
        if (json_is_array(json_object_get(extras, "targetNames"))) {
            gltf_append(document, extras, "targetNames", json_sprintf("cloth_%03u", i));
        }
    }
}

// The mesh's own weights are sampled at the same keys, since a node has one channel for them all.
static bw_status key_weights(gltf_bake *bake, uint32_t index, uint32_t clip, bw_error *error) {
    const bw_model *model = bake->source->model;
    const gltf_morph_clip *kept = &bake->morph_clips[clip];
    uint32_t own = bw_model_mesh(model, index)->morph_count;
    size_t width = own + bake->morph_count;
    uint32_t key_count = own || kept->target_count ? kept->key_count : 1;
    float *values = bwi_new(&bake->arena, float, width *key_count);
    if (!values) {
        return bwi_fail_memory(error);
    }
    for (size_t key = 0; key < key_count; key++) {
        bw_model_sample_morphs(model, clip, kept->times[key], index, values + key * width, own);
        for (size_t i = 0; i < kept->target_count; i++) {
            values[key * width + own + kept->first_target + i] = kept->weights[i * key_count + key];
        }
    }
    gltf_document *document = bake->document;
    uint32_t input = gltf_append_floats(document, kept->times, key_count, 1, GLTF_USE_TIMES);
    uint32_t output =
        gltf_append_floats(document, values, (uint32_t)(width * key_count), 1, GLTF_USE_DATA);
    bwi_arena_release(&bake->arena, values);
    uint32_t sampler = gltf_append(document, gltf_item(document, "animations", clip), "samplers",
                                   json_pack("{sisi}", "input", input, "output", output));
    return gltf_bake_set_weights(bake, clip, bake->source->meshes[index].node, sampler)
               ? BW_OK
               : bwi_fail(error, BW_ERROR_CONFLICT,
                          "\"%.100s\" is baked already, and would swing twice over; bake it from "
                          "the original file",
                          bw_model_mesh(model, index)->name);
}

bw_status gltf_bake_finish(gltf_bake *bake, bw_error *error) {
    const bw_model *model = bake->source->model;
    bw_status status = BW_OK;
    for (uint32_t mesh = 0; bake->morph_count > 0 && mesh < bw_model_mesh_count(model); mesh++) {
        if (!leads_node(bake, mesh)) {
            continue;
        }
        pad_mesh(bake, mesh, bw_model_mesh(model, mesh)->morph_count + bake->morph_count);
        for (uint32_t clip = 0; status == BW_OK && clip < bw_model_clip_count(model); clip++) {
            status = key_weights(bake, mesh, clip, error);
        }
    }
    return bake->document->arena.failed ? bwi_fail_memory(error) : status;
}
