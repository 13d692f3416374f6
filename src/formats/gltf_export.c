// A model's nodes, skins and materials as glTF.
#include "formats/gltf_export.h"

#include "base/maths.h"

#include <string.h>

// What is written once and then shared.
typedef struct shared_parts {
    json_t *scene;
    json_t *materials;  // The last one written under each name.
    uint32_t *textures; // For each image: its texture plus 1, or 0 before it has one.
    uint32_t skin;      // The last one written.
    const bw_mesh *skin_owner;
} shared_parts;

static uint32_t add_item(gltf_exporter *exporter, const char *list, json_t *item) {
    return gltf_append(exporter->document, exporter->document->json, list, item);
}

static void add_child(gltf_exporter *exporter, uint32_t parent, uint32_t child) {
    gltf_append(exporter->document, gltf_item(exporter->document, "nodes", parent), "children",
                json_integer(child));
}

static void set_unless_default(gltf_document *document, json_t *node, const char *key,
                               const float *numbers, const float *defaults, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (numbers[i] != defaults[i]) {
            gltf_set(document, node, key, gltf_number_list(numbers, count));
            return;
        }
    }
}

void gltf_export_transform(gltf_document *document, json_t *node, const bw_transform *rest) {
    bw_vec3 t = rest->translation;
    bw_quat r = quat_unit(rest->rotation);
    bw_vec3 s = rest->scale;
    set_unless_default(document, node, "translation", (float[]){t.x, t.y, t.z}, (float[]){0, 0, 0},
                       3);
    set_unless_default(document, node, "rotation", (float[]){r.x, r.y, r.z, r.w},
                       (float[]){0, 0, 0, 1}, 4);
    set_unless_default(document, node, "scale", (float[]){s.x, s.y, s.z}, (float[]){1, 1, 1}, 3);
}

// glTF asks that a skin's joints have a root in common.
static bool needs_common_root(const bw_model *model) {
    const bw_skeleton *skeleton = bw_model_skeleton(model);
    uint32_t roots = 0;
    for (uint32_t joint = 0; joint < skeleton->joint_count; joint++) {
        roots += skeleton->parents[joint] == BW_NONE;
    }
    for (uint32_t mesh = 0; roots > 1 && mesh < bw_model_mesh_count(model); mesh++) {
        if (bw_model_mesh(model, mesh)->skin_joint_count > 0) {
            return true;
        }
    }
    return false;
}

static void export_skeleton(gltf_exporter *exporter, json_t *scene) {
    gltf_document *document = exporter->document;
    const bw_skeleton *skeleton = bw_model_skeleton(exporter->source->model);
    for (uint32_t joint = 0; joint < skeleton->joint_count; joint++) {
        json_t *node = json_pack("{s:s}", "name", skeleton->names[joint]);
        gltf_export_transform(document, node, &skeleton->rest[joint]);
        add_item(exporter, "nodes", node);
    }
    uint32_t root = BW_NONE;
    if (needs_common_root(exporter->source->model)) {
        root = add_item(exporter, "nodes", json_object());
        gltf_append(document, scene, "nodes", json_integer(root));
    }
    for (uint32_t joint = 0; joint < skeleton->joint_count; joint++) {
        uint32_t parent = skeleton->parents[joint] == BW_NONE ? root : skeleton->parents[joint];
        if (parent == BW_NONE) {
            gltf_append(document, scene, "nodes", json_integer(joint));
        } else {
            add_child(exporter, parent, joint);
        }
    }
}

// A glTF skin lists a node once, so a joint's later uses each get a child that stands in for it.
static uint32_t export_skin(gltf_exporter *exporter, const bw_mesh *mesh) {
    uint32_t count = mesh->skin_joint_count;
    bwi_arena *scratch = &exporter->scratch;
    bool *listed = bwi_new(scratch, bool, bw_model_skeleton(exporter->source->model)->joint_count);
    bw_matrix *binds = bwi_new(scratch, bw_matrix, count);
    if (!listed || !binds) {
        return BW_NONE;
    }
    json_t *skin = json_object();
    for (uint32_t i = 0; i < count; i++) {
        uint32_t joint = mesh->skin_joints[i];
        uint32_t node = joint;
        if (listed[joint]) {
            node = add_item(exporter, "nodes", json_object());
            add_child(exporter, joint, node);
        }
        listed[joint] = true;
        gltf_append(exporter->document, skin, "joints", json_integer(node));
        bwi_affine bind = bwi_affine_from_matrix(&mesh->inverse_binds[i]);
        binds[i] = bwi_affine_to_matrix(&bind);
    }
    uint32_t accessor = gltf_append_floats(exporter->document, binds->m, count, 16, GLTF_USE_DATA);
    gltf_set(exporter->document, skin, "inverseBindMatrices", json_integer(accessor));
    bwi_arena_release(scratch, listed);
    return add_item(exporter, "skins", skin);
}

// Gives BW_NONE for an image that is missing, or in a format that glTF does not allow.
static uint32_t export_texture(gltf_exporter *exporter, shared_parts *shared,
                               const asset_material *material) {
    static const int wraps[] = {GLTF_REPEAT, GLTF_CLAMP_TO_EDGE, GLTF_MIRRORED_REPEAT};
    const asset_image *image = &exporter->source->images[material->image];
    const char *type = gltf_core_image_type(image->bytes);
    if (!type) {
        return BW_NONE;
    }
    uint32_t *texture = &shared->textures[material->image];
    if (*texture == 0) {
        json_int_t view = gltf_append_view(exporter->document, image->bytes);
        json_int_t source = add_item(exporter, "images",
                                     json_pack("{s:s, s:s, s:I}", "name", image->name, "mimeType",
                                               type, "bufferView", view));
        json_int_t sampler = add_item(exporter, "samplers",
                                      json_pack("{s:i, s:i}", "wrapS", wraps[material->wrap[0]],
                                                "wrapT", wraps[material->wrap[1]]));
        *texture = 1 + add_item(exporter, "textures",
                                json_pack("{s:I, s:I}", "source", source, "sampler", sampler));
    }
    return *texture - 1;
}

// A model says only what colour a thing is, so everything is matt.
static json_t *describe_material(gltf_exporter *exporter, shared_parts *shared, const bw_mesh *mesh,
                                 const asset_material *material) {
    gltf_document *document = exporter->document;
    float color[4];
    for (int i = 0; i < 4; i++) {
        color[i] = clamp_float(material->color[i], 0, 1);
    }
    json_t *surface = json_pack("{s:o, s:f, s:f}", "baseColorFactor", gltf_number_list(color, 4),
                                "metallicFactor", 0.0, "roughnessFactor", 0.8);
    uint32_t texture = material->image != BW_NONE && mesh->uvs.data
                           ? export_texture(exporter, shared, material)
                           : BW_NONE;
    if (texture != BW_NONE) {
        gltf_set(document, surface, "baseColorTexture",
                 json_pack("{s:I}", "index", (json_int_t)texture));
    }
    json_t *json =
        json_pack("{s:s*, s:o, s:s, s:b}", "name", mesh->material[0] ? mesh->material : NULL,
                  "pbrMetallicRoughness", surface, "alphaMode", gltf_alpha_modes[material->alpha],
                  "doubleSided", material->double_sided);
    if (material->alpha == ASSET_MASK) {
        gltf_set(document, json, "alphaCutoff", json_real(max_float(material->alpha_cutoff, 0)));
    }
    return json;
}

static uint32_t export_material(gltf_exporter *exporter, shared_parts *shared, const bw_mesh *mesh,
                                const asset_material *material) {
    json_t *json = describe_material(exporter, shared, mesh, material);
    uint32_t index = gltf_index(shared->materials, mesh->material);
    if (json_equal(json, gltf_item(exporter->document, "materials", index))) {
        json_decref(json);
        return index;
    }
    index = add_item(exporter, "materials", json);
    gltf_set(exporter->document, shared->materials, mesh->material, json_integer(index));
    return index;
}

static bool same_items(const void *a, const void *b, uint32_t count, size_t item_size) {
    return count == 0 || memcmp(a, b, count * item_size) == 0;
}

static bool share_a_skin(const bw_mesh *a, const bw_mesh *b) {
    uint32_t count = a->skin_joint_count;
    return count == b->skin_joint_count &&
           same_items(a->skin_joints, b->skin_joints, count, sizeof *a->skin_joints) &&
           same_items(a->inverse_binds, b->inverse_binds, count, sizeof *a->inverse_binds);
}

static bool share_a_node(const bw_mesh *a, const bw_mesh *b) {
    return a->joint == b->joint && strcmp(a->name, b->name) == 0 && share_a_skin(a, b) &&
           a->morph_count == b->morph_count &&
           same_items(a->morph_weights, b->morph_weights, a->morph_count, sizeof(float));
}

// A mesh goes on its joint's own node when they share a name, since the node gives a mesh its name.
static uint32_t choose_node(gltf_exporter *exporter, json_t *scene, const bw_mesh *mesh) {
    const json_t *joint = gltf_item(exporter->document, "nodes", mesh->joint);
    if (strcmp(gltf_text(joint, "name", ""), mesh->name) == 0 && !json_object_get(joint, "mesh")) {
        return mesh->joint;
    }
    uint32_t node = add_item(exporter, "nodes", json_pack("{s:s}", "name", mesh->name));
    if (mesh->skin_joint_count == 0) {
        add_child(exporter, mesh->joint, node);
    } else if (scene) {
        gltf_append(exporter->document, scene, "nodes", json_integer(node));
    }
    return node;
}

static uint32_t start_node(gltf_exporter *exporter, shared_parts *shared, const bw_mesh *mesh) {
    gltf_document *document = exporter->document;
    uint32_t index = choose_node(exporter, shared->scene, mesh);
    json_t *node = gltf_item(document, "nodes", index);
    json_t *json = json_pack("{s:s}", "name", mesh->name);
    if (mesh->morph_count > 0) {
        gltf_set(document, json, "weights",
                 gltf_number_list(mesh->morph_weights, mesh->morph_count));
    }
    gltf_set(document, node, "mesh", json_integer(add_item(exporter, "meshes", json)));
    if (mesh->skin_joint_count > 0) {
        if (!shared->skin_owner || !share_a_skin(shared->skin_owner, mesh)) {
            shared->skin = export_skin(exporter, mesh);
            shared->skin_owner = mesh;
        }
        gltf_set(document, node, "skin", json_integer(shared->skin));
    }
    return index;
}

static void export_mesh(gltf_exporter *exporter, shared_parts *shared, uint32_t index) {
    gltf_document *document = exporter->document;
    const bw_mesh *mesh = bw_model_mesh(exporter->source->model, index);
    asset_mesh *place = &exporter->source->meshes[index];
    bool joins = index > 0 && share_a_node(bw_model_mesh(exporter->source->model, index - 1), mesh);
    place->node = joins ? place[-1].node : start_node(exporter, shared, mesh);
    json_t *primitive = gltf_export_primitive(exporter, mesh);
    gltf_set(document, primitive, "material",
             json_integer(export_material(exporter, shared, mesh, &place->material)));
    uint32_t owner = gltf_index(gltf_item(document, "nodes", place->node), "mesh");
    place->primitive =
        gltf_append(document, gltf_item(document, "meshes", owner), "primitives", primitive);
}

bw_status gltf_export(asset *source, bw_error *error) {
    gltf_document *document = source->document;
    gltf_exporter exporter = {.source = source, .document = document};
    json_t *scene = gltf_item(document, "scenes", add_item(&exporter, "scenes", json_object()));
    gltf_set(document, document->json, "scene", json_integer(0));
    export_skeleton(&exporter, scene);
    bw_status status = gltf_export_meshes_from(source, 0, error);
    return status == BW_OK ? asset_export_new_clips(source, error) : status;
}

bw_status gltf_export_meshes_from(asset *source, uint32_t first, bw_error *error) {
    gltf_document *document = source->document;
    gltf_exporter exporter = {source, document, bwi_arena_sibling(&source->arena)};
    shared_parts shared = {
        .scene = gltf_item(document, "scenes", gltf_whole(document->json, "scene", 0)),
        .materials = json_object(),
        .textures = bwi_new(&exporter.scratch, uint32_t, source->image_count),
    };
    for (uint32_t mesh = first; shared.textures && mesh < bw_model_mesh_count(source->model);
         mesh++) {
        export_mesh(&exporter, &shared, mesh);
    }
    bool failed = exporter.scratch.failed || document->arena.failed;
    json_decref(shared.materials);
    bwi_arena_free(&exporter.scratch);
    return failed ? bwi_fail(error, BW_ERROR_OUT_OF_MEMORY,
                             "memory ran out, or a name in the model is not UTF-8")
                  : BW_OK;
}
