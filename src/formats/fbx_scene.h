// What the parts of the FBX reader share: assimp's functions, and the scene that it has read.
#ifndef BILLOW_FORMATS_FBX_SCENE_H
#define BILLOW_FORMATS_FBX_SCENE_H

#include "base/maths.h"
#include "formats/fbx.h"

#include <assimp/cimport.h>
#include <assimp/scene.h>

typedef struct assimp_api {
    __typeof__(aiCreatePropertyStore) *create_properties;
    __typeof__(aiSetImportPropertyInteger) *set_property;
    __typeof__(aiReleasePropertyStore) *release_properties;
    __typeof__(aiImportFileFromMemoryWithProperties) *import;
    __typeof__(aiReleaseImport) *release;
    __typeof__(aiGetErrorString) *error_text;
    __typeof__(aiGetMaterialString) *material_text;
    __typeof__(aiGetMaterialFloatArray) *material_numbers;
} assimp_api;

typedef struct fbx_scene {
    asset_reader *reader;
    const assimp_api *assimp;
    const struct aiScene *scene;
    const struct aiNode **nodes; // Node i is joint i.
    uint32_t node_count;
    json_t *joints; // By the names that assimp has.
} fbx_scene;

// In UTF-8, and in the reader's scratch memory. Null when it is empty, or memory has run out.
const char *fbx_name(const fbx_scene *file, const struct aiString *name);

// assimp splits a node with pivots or a pre-rotation into a run of helper nodes, which are no
// joints. This lists those above a node and then the node, and returns their number.
enum { FBX_MAX_PARTS = 24 };
uint32_t fbx_list_parts(const struct aiNode *node, const struct aiNode **parts);

static inline bw_vec3 fbx_vector(struct aiVector3D v) {
    return vec3(v.x, v.y, v.z);
}

static inline bwi_affine fbx_affine(const struct aiMatrix4x4 *m) {
    return (bwi_affine){
        {m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}, {m->a4, m->b4, m->c4}};
}

bw_status fbx_read_meshes(const fbx_scene *file);
bw_status fbx_read_clips(const fbx_scene *file);

#endif
