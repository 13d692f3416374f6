// From an FBX file's bytes to assimp's scene, and from that to a skeleton.
#include "formats/fbx_scene.h"
#include "formats/gltf_export.h"
#include "formats/text.h"

#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <dlfcn.h>
#include <string.h>

static bool find_function(void *library, const char *name, void *pointer) {
    void *function = library ? dlsym(library, name) : NULL;
    memcpy(pointer, (const void *)&function, sizeof function);
    return function != NULL;
}

// It stays open, since a C++ library is not safe to unload.
static bw_status open_assimp(assimp_api *api, bw_error *error) {
    void *library = dlopen(BILLOW_ASSIMP_LIBRARY, RTLD_NOW | RTLD_LOCAL);
    bool whole = find_function(library, "aiCreatePropertyStore", &api->create_properties) &&
                 find_function(library, "aiSetImportPropertyInteger", &api->set_property) &&
                 find_function(library, "aiReleasePropertyStore", &api->release_properties) &&
                 find_function(library, "aiImportFileFromMemoryWithProperties", &api->import) &&
                 find_function(library, "aiReleaseImport", &api->release) &&
                 find_function(library, "aiGetErrorString", &api->error_text) &&
                 find_function(library, "aiGetMaterialString", &api->material_text) &&
                 find_function(library, "aiGetMaterialFloatArray", &api->material_numbers);
    return whole ? BW_OK
                 : bwi_fail(error, BW_ERROR_UNSUPPORTED,
                            "it is FBX, which needs " BILLOW_ASSIMP_LIBRARY
                            "; install assimp (libassimp-dev), or export the model as glTF");
}

const char *fbx_name(const fbx_scene *file, const struct aiString *name) {
    bwi_arena *scratch = &file->reader->scratch;
    byte_span text = {(const uint8_t *)name->data, strnlen(name->data, sizeof name->data)};
    if (text.size == 0 || text_decode(text, scratch, &text, NULL, NULL) != BW_OK) {
        return NULL;
    }
    byte_buffer copy = {.arena = scratch};
    bytes_append(&copy, text.data, text.size);
    return (const char *)copy.data;
}

static double setting(const struct aiScene *scene, const char *key, double fallback) {
    const struct aiMetadata *settings = scene->mMetaData;
    for (uint32_t i = 0; settings && i < settings->mNumProperties; i++) {
        const struct aiMetadataEntry *entry = &settings->mValues[i];
        if (strcmp(settings->mKeys[i].data, key) != 0) {
            continue;
        }
        switch (entry->mType) {
        case AI_INT32:
            return *(const int32_t *)entry->mData;
        case AI_FLOAT:
            return *(const float *)entry->mData;
        case AI_DOUBLE:
            return *(const double *)entry->mData;
        default:
            break;
        }
    }
    return fallback;
}

static bw_vec3 axis_setting(const struct aiScene *scene, const char *key, const char *sign_key,
                            double fallback) {
    double axis = setting(scene, key, fallback);
    return vec3_scale(vec3((float)(axis == 0), (float)(axis == 1), (float)(axis == 2)),
                      setting(scene, sign_key, 1) < 0 ? -1 : 1);
}

// From the file's axes and its unit, which is in centimetres, to glTF's.
static bw_transform root_transform(const struct aiScene *scene) {
    bwi_affine axes = {.x = axis_setting(scene, "CoordAxis", "CoordAxisSign", 0),
                       .y = axis_setting(scene, "UpAxis", "UpAxisSign", 1),
                       .z = axis_setting(scene, "FrontAxis", "FrontAxisSign", 2)};
    axes = bwi_affine_inverse(&axes);
    float unit = (float)setting(scene, "UnitScaleFactor", 1);
    axes = affine_scale(&axes, (unit > 0 ? unit : 1) / 100);
    return bwi_affine_to_transform(&axes);
}

static bool is_helper(const struct aiNode *node) {
    return node->mNumMeshes == 0 && strstr(node->mName.data, "_$AssimpFbx$_");
}

uint32_t fbx_list_parts(const struct aiNode *node, const struct aiNode **parts) {
    uint32_t count = 1;
    for (const struct aiNode *at = node;
         count < FBX_MAX_PARTS && at->mParent && is_helper(at->mParent); at = at->mParent) {
        count++;
    }
    for (uint32_t i = count; i-- > 0; node = node->mParent) {
        parts[i] = node;
    }
    return count;
}

static bw_transform folded_transform(const struct aiNode *node) {
    const struct aiNode *parts[FBX_MAX_PARTS];
    uint32_t count = fbx_list_parts(node, parts);
    bwi_affine whole = affine_identity();
    for (uint32_t i = 0; i < count; i++) {
        bwi_affine part = fbx_affine(&parts[i]->mTransformation);
        whole = affine_multiply(&whole, &part);
    }
    return bwi_affine_to_transform(&whole);
}

typedef struct waiting_node {
    const struct aiNode *node;
    uint32_t parent; // A joint.
} waiting_node;

static bw_status list_nodes(fbx_scene *file, uint32_t *parents) {
    bwi_arena *scratch = &file->reader->scratch;
    waiting_node *queue = bwi_new(scratch, waiting_node, 1);
    if (queue) {
        queue[0] = (waiting_node){file->scene->mRootNode, BW_NONE};
    }
    for (size_t at = 0, end = 1; queue && at < end; at++) {
        waiting_node next = queue[at];
        if (at == 0 || !is_helper(next.node)) {
            if (file->node_count == BW_MAX_JOINTS) {
                return bwi_fail(file->reader->error, BW_ERROR_LIMIT, "there are more than %d nodes",
                                BW_MAX_JOINTS);
            }
            parents[file->node_count] = next.parent;
            file->nodes[file->node_count] = next.node;
            next.parent = file->node_count++;
        }
        queue = bwi_arena_reserve(scratch, queue, end + next.node->mNumChildren, sizeof *queue);
        for (uint32_t i = 0; queue && i < next.node->mNumChildren; i++) {
            queue[end++] = (waiting_node){next.node->mChildren[i], next.parent};
        }
    }
    return queue ? BW_OK : bwi_fail_memory(file->reader->error);
}

// Skins and clips know nodes by name alone. Of a mesh and a bone with one name, they mean the bone.
static bw_status index_nodes(fbx_scene *file) {
    for (uint32_t joint = 0; joint < file->node_count; joint++) {
        const char *name = file->nodes[joint]->mName.data;
        uint32_t other = gltf_index(file->joints, name);
        if ((other == BW_NONE || file->nodes[other]->mNumMeshes > 0) &&
            json_object_set_new_nocheck(file->joints, name, json_integer(joint)) != 0) {
            return bwi_fail_memory(file->reader->error);
        }
    }
    return BW_OK;
}

static bw_status read_skeleton(fbx_scene *file) {
    asset_reader *reader = file->reader;
    file->nodes = bwi_new(&reader->scratch, const struct aiNode *, BW_MAX_JOINTS);
    uint32_t *parents = bwi_new(&reader->scratch, uint32_t, BW_MAX_JOINTS);
    bw_status status =
        file->nodes && parents ? list_nodes(file, parents) : bwi_fail_memory(reader->error);
    if (status != BW_OK) {
        return status;
    }
    const char **names = bwi_new(&reader->scratch, const char *, file->node_count);
    bw_transform *rest = bwi_new(&reader->scratch, bw_transform, file->node_count);
    if (!names || !rest) {
        return bwi_fail_memory(reader->error);
    }
    for (uint32_t joint = 0; joint < file->node_count; joint++) {
        names[joint] = fbx_name(file, &file->nodes[joint]->mName);
        rest[joint] =
            joint == 0 ? root_transform(file->scene) : folded_transform(file->nodes[joint]);
    }
    status = asset_make_names_unique(reader, names, file->node_count, "node");
    if (status == BW_OK) {
        const bw_skeleton skeleton = {sizeof skeleton, file->node_count, names, parents, rest};
        status = asset_create_model(reader, &skeleton);
    }
    return status == BW_OK ? index_nodes(file) : status;
}

// assimp can fold its helper nodes away itself, but then loses their animation.
static const struct aiScene *import_scene(const assimp_api *assimp, byte_span bytes) {
    struct aiPropertyStore *properties = assimp->create_properties();
    assimp->set_property(properties, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, 1);
    assimp->set_property(properties, AI_CONFIG_IMPORT_REMOVE_EMPTY_BONES, 0);
    const struct aiScene *scene = assimp->import((const char *)bytes.data, (unsigned)bytes.size,
                                                 aiProcess_Triangulate, "fbx", properties);
    assimp->release_properties(properties);
    return scene;
}

bw_status fbx_read(asset_reader *reader, byte_span file) {
    assimp_api assimp;
    bw_status status = open_assimp(&assimp, reader->error);
    if (status == BW_OK && !bytes_start_with(file, "Kaydara FBX")) {
        status = asset_decode_text(reader, file, &file);
    }
    if (status != BW_OK) {
        return status;
    }
    fbx_scene self = {reader, &assimp, .scene = import_scene(&assimp, file)};
    if (!self.scene || !self.scene->mRootNode) {
        return bwi_fail(reader->error, BW_ERROR_CORRUPT, "assimp cannot read it as FBX: %.300s",
                        assimp.error_text());
    }
    self.joints = json_object();
    status = read_skeleton(&self);
    if (status == BW_OK) {
        status = fbx_read_meshes(&self);
    }
    if (status == BW_OK) {
        status = fbx_read_clips(&self);
    }
    json_decref(self.joints);
    assimp.release(self.scene);
    return status == BW_OK ? gltf_export(reader->result, reader->error) : status;
}
