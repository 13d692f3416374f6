// The meshes of a glTF's default scene, with their skins and materials.
#include "formats/gltf_read.h"

// Returns, for each node, whether the default scene shows it. With no scene, all are shown.
static bool *find_shown_nodes(const gltf_document *document, bwi_arena *arena) {
    uint32_t count = gltf_count(document, "nodes");
    const json_t *scene = gltf_item(document, "scenes", gltf_whole(document->json, "scene", 0));
    bool *shown = bwi_new(arena, bool, count);
    const json_t **lists = bwi_new(arena, const json_t *, count + 1);
    if (!shown || !lists) {
        return NULL;
    }
    for (uint32_t node = 0; node < count; node++) {
        shown[node] = !scene;
    }
    lists[0] = json_object_get(scene, "nodes");
    for (uint32_t waiting = 1; waiting > 0;) {
        const json_t *list = lists[--waiting];
        for (size_t i = 0; i < json_array_size(list); i++) {
            uint32_t node = gltf_index_at(list, i);
            if (!shown[node]) {
                shown[node] = true;
                lists[waiting++] = json_object_get(gltf_item(document, "nodes", node), "children");
            }
        }
    }
    return shown;
}

static bw_status read_inverse_binds(const gltf_document *document, uint32_t accessor,
                                    bwi_arena *arena, bw_mesh *mesh, bw_error *error) {
    gltf_floats binds;
    bw_status status = gltf_read_floats(document, accessor, arena, &binds, error);
    if (status == BW_OK && (binds.width != 16 || binds.count < mesh->skin_joint_count)) {
        return bwi_fail(error, BW_ERROR_COUNT_MISMATCH, "it needs a MAT4 for each of %u joints",
                        mesh->skin_joint_count);
    }
    mesh->inverse_binds = (const bw_matrix *)binds.values;
    return status;
}

static bw_status read_skin(const gltf_document *document, uint32_t index, bwi_arena *arena,
                           bw_mesh *mesh, bw_error *error) {
    const json_t *skin = gltf_item(document, "skins", index);
    const json_t *list = json_object_get(skin, "joints");
    mesh->skin_joint_count = (uint32_t)json_array_size(list);
    uint32_t *joints = bwi_new(arena, uint32_t, mesh->skin_joint_count);
    if (!joints) {
        return bwi_fail_memory(error);
    }
    for (uint32_t i = 0; i < mesh->skin_joint_count; i++) {
        joints[i] = gltf_index_at(list, i);
    }
    mesh->skin_joints = joints;
    uint32_t binds = gltf_index(skin, "inverseBindMatrices");
    bw_status status =
        binds == BW_NONE ? BW_OK : read_inverse_binds(document, binds, arena, mesh, error);
    if (status != BW_OK) {
        bwi_error_prefix(error, "skins[%u].inverseBindMatrices", index);
    }
    return status;
}

// A node's own weights override those of its mesh.
static const float *read_morph_weights(const gltf_document *document, const json_t *node,
                                       uint32_t count, bwi_arena *arena) {
    float *weights = bwi_new(arena, float, count);
    if (weights) {
        gltf_numbers(gltf_item(document, "meshes", gltf_index(node, "mesh")), "weights", weights,
                     count);
        gltf_numbers(node, "weights", weights, count);
    }
    return weights;
}

// `common` has what the primitives of a node share: the joint, the name and the skin.
static bw_status add_primitive(asset_reader *reader, const bw_mesh *common, const json_t *json,
                               uint32_t index) {
    const gltf_document *document = reader->result->document;
    bwi_arena arena = bwi_arena_sibling(&reader->scratch);
    gltf_primitive primitive = {document, json, &arena, reader->error, *common};
    const json_t *material = gltf_item(document, "materials", gltf_index(json, "material"));
    gltf_uv_map uv_map;
    asset_mesh beside = {gltf_read_material(document, material, &uv_map), common->joint, index};
    bw_status status = gltf_read_primitive(&primitive, &uv_map);
    bw_mesh *mesh = &primitive.mesh;
    if (status == BW_OK && mesh->triangle_count > 0) {
        mesh->material = gltf_text(material, "name", "");
        mesh->morph_weights = read_morph_weights(
            document, gltf_item(document, "nodes", mesh->joint), mesh->morph_count, &arena);
        status = mesh->morph_weights ? asset_add_mesh(reader, mesh, &beside)
                                     : bwi_fail_memory(reader->error);
    }
    bwi_arena_free(&arena);
    return status;
}

static bool is_unnamed_mesh(const json_t *node) {
    return json_object_get(node, "mesh") && !gltf_text(node, "name", NULL);
}

// Optimisers move a mesh to an unnamed child of its node, so a node with no mesh, and just one such
// child, lends that child its name. Returns the lent name for each node, or null for no memory.
static const char **find_lent_names(const gltf_document *document, bwi_arena *arena) {
    const char **names = bwi_new(arena, const char *, gltf_count(document, "nodes"));
    for (uint32_t index = 0; names && index < gltf_count(document, "nodes"); index++) {
        const json_t *node = gltf_item(document, "nodes", index);
        const json_t *children = json_object_get(node, "children");
        uint32_t borrower = 0;
        uint32_t count = 0;
        for (size_t i = 0; i < json_array_size(children); i++) {
            uint32_t child = gltf_index_at(children, i);
            if (is_unnamed_mesh(gltf_item(document, "nodes", child))) {
                borrower = child;
                count++;
            }
        }
        if (count == 1 && !json_object_get(node, "mesh")) {
            names[borrower] = gltf_text(node, "name", NULL);
        }
    }
    return names;
}

static const char *choose_name(const asset *source, uint32_t index, const char *lent) {
    const json_t *node = gltf_item(source->document, "nodes", index);
    const json_t *mesh = gltf_item(source->document, "meshes", gltf_index(node, "mesh"));
    const char *made_up = bw_model_skeleton(source->model)->names[index];
    return gltf_text(node, "name", gltf_text(mesh, "name", lent ? lent : made_up));
}

static bw_status add_node(asset_reader *reader, uint32_t index, const char *name) {
    const gltf_document *document = reader->result->document;
    const json_t *node = gltf_item(document, "nodes", index);
    uint32_t mesh = gltf_index(node, "mesh");
    const json_t *primitives = json_object_get(gltf_item(document, "meshes", mesh), "primitives");
    bw_mesh common = bw_mesh_default();
    common.joint = index;
    common.name = name;
    if (gltf_extension(node, "EXT_mesh_gpu_instancing")) {
        asset_warn(reader->result, "nodes[%u]: one of its instances is read, at the node", index);
    }
    bwi_arena arena = bwi_arena_sibling(&reader->scratch);
    bw_status status =
        read_skin(document, gltf_index(node, "skin"), &arena, &common, reader->error);
    for (uint32_t i = 0; i < json_array_size(primitives) && status == BW_OK; i++) {
        status = add_primitive(reader, &common, json_array_get(primitives, i), i);
        if (status != BW_OK) {
            bwi_error_prefix(reader->error, "meshes[%u].primitives[%u]", mesh, i);
        }
    }
    bwi_arena_free(&arena);
    return status;
}

bw_status gltf_read_meshes(asset_reader *reader) {
    const gltf_document *document = reader->result->document;
    const bool *shown = find_shown_nodes(document, &reader->scratch);
    const char **lent_names = find_lent_names(document, &reader->scratch);
    if (!shown || !lent_names) {
        return bwi_fail_memory(reader->error);
    }
    bw_status status = BW_OK;
    for (uint32_t node = 0; node < gltf_count(document, "nodes") && status == BW_OK; node++) {
        if (shown[node] && json_object_get(gltf_item(document, "nodes", node), "mesh")) {
            status = add_node(reader, node, choose_name(reader->result, node, lent_names[node]));
        }
    }
    return status;
}
