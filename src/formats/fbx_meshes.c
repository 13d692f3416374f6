// An FBX's meshes and materials. assimp gives a vertex for each corner of each face, and its own
// step that joins them miscounts skin weights, so they are joined here.
#include "base/hash.h"
#include "base/sort.h"
#include "formats/fbx_scene.h"

#include <string.h>

typedef struct corner {
    float position[3];
    float normal[3];
    float uv[2];
    float color[4];
    float weights[BW_MAX_INFLUENCES]; // Heaviest first.
    uint16_t influences[BW_MAX_INFLUENCES];
} corner;

typedef struct mesh_builder {
    const fbx_scene *file;
    const struct aiMesh *source;
    bwi_arena arena;
    bw_mesh mesh;
    corner *corners;
    uint32_t *vertices; // For each corner.
    uint32_t *firsts;   // For each vertex, its first corner.
} mesh_builder;

static void read_corners(mesh_builder *self) {
    const struct aiMesh *source = self->source;
    for (uint32_t i = 0; i < source->mNumVertices; i++) {
        corner *at = &self->corners[i];
        vec3_store(at->position, fbx_vector(source->mVertices[i]));
        if (source->mNormals) {
            vec3_store(at->normal, fbx_vector(source->mNormals[i]));
        }
        if (source->mTextureCoords[0]) {
            at->uv[0] = source->mTextureCoords[0][i].x;
            at->uv[1] = 1 - source->mTextureCoords[0][i].y;
        }
        if (source->mColors[0]) {
            const struct aiColor4D *color = &source->mColors[0][i];
            memcpy(at->color, (float[]){color->r, color->g, color->b, color->a}, sizeof at->color);
        }
    }
}

static void add_influence(mesh_builder *self, corner *at, uint32_t bone, float weight) {
    uint32_t slot = BW_MAX_INFLUENCES;
    for (; slot > 0 && at->weights[slot - 1] < weight; slot--) {
        if (slot < BW_MAX_INFLUENCES) {
            at->weights[slot] = at->weights[slot - 1];
            at->influences[slot] = at->influences[slot - 1];
        }
    }
    if (slot < BW_MAX_INFLUENCES) {
        at->weights[slot] = weight;
        at->influences[slot] = (uint16_t)bone;
    }
    while (self->mesh.influence_count < BW_MAX_INFLUENCES &&
           at->weights[self->mesh.influence_count] > 0) {
        self->mesh.influence_count++;
    }
}

// A vertex that no bone moves stays with its node, which is then the skin's last joint.
static bw_status read_skin(mesh_builder *self) {
    const struct aiMesh *source = self->source;
    uint32_t count = source->mNumBones;
    uint32_t *joints = bwi_new(&self->arena, uint32_t, count + 1);
    bw_matrix *binds = bwi_new(&self->arena, bw_matrix, count + 1);
    if (!joints || !binds) {
        return bwi_fail_memory(self->file->reader->error);
    }
    for (uint32_t i = 0; i <= count; i++) {
        const struct aiBone *bone = i < count ? source->mBones[i] : NULL;
        bwi_affine bind = bone ? fbx_affine(&bone->mOffsetMatrix) : affine_identity();
        binds[i] = bwi_affine_to_matrix(&bind);
        joints[i] = bone ? gltf_index(self->file->joints, bone->mName.data) : self->mesh.joint;
        for (uint32_t k = 0; bone && k < bone->mNumWeights; k++) {
            if (bone->mWeights[k].mVertexId < source->mNumVertices) {
                add_influence(self, &self->corners[bone->mWeights[k].mVertexId], i,
                              bone->mWeights[k].mWeight);
            }
        }
    }
    self->mesh.skin_joint_count = count;
    for (uint32_t i = 0; i < source->mNumVertices; i++) {
        if (self->corners[i].weights[0] == 0) {
            add_influence(self, &self->corners[i], count, 1);
            self->mesh.skin_joint_count = count + 1;
        }
    }
    self->mesh.skin_joints = joints;
    self->mesh.inverse_binds = binds;
    return BW_OK;
}

static bw_vec3 morph_offset(const struct aiMesh *source, uint32_t target, uint32_t at) {
    const struct aiAnimMesh *shape = source->mAnimMeshes[target];
    return shape->mVertices && at < shape->mNumVertices
               ? vec3_sub(fbx_vector(shape->mVertices[at]), fbx_vector(source->mVertices[at]))
               : vec3(0, 0, 0);
}

static bool same_corner(const mesh_builder *self, uint32_t a, uint32_t b) {
    bool same = memcmp((const void *)&self->corners[a], (const void *)&self->corners[b],
                       sizeof(corner)) == 0;
    for (uint32_t target = 0; same && target < self->source->mNumAnimMeshes; target++) {
        same = vec3_distance(morph_offset(self->source, target, a),
                             morph_offset(self->source, target, b)) == 0;
    }
    return same;
}

// Vertices keep the order of their first corners. `order` has room for twice the corners.
static void join_corners(mesh_builder *self, bwi_keyed *order) {
    uint32_t count = self->source->mNumVertices;
    for (uint32_t i = 0; i < count; i++) {
        order[i] = (bwi_keyed){bwi_hash(0, &self->corners[i], sizeof(corner)), i};
    }
    bwi_sort(order, order + count, count);
    for (uint32_t i = 0; i < count; i++) {
        bool repeats = i > 0 && same_corner(self, order[i - 1].item, order[i].item);
        self->vertices[order[i].item] = repeats ? self->vertices[order[i - 1].item] : order[i].item;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (self->vertices[i] == i) {
            self->firsts[self->mesh.vertex_count] = i;
            self->corners[self->mesh.vertex_count] = self->corners[i];
            self->vertices[i] = self->mesh.vertex_count++;
        } else {
            self->vertices[i] = self->vertices[self->vertices[i]];
        }
    }
}

// Points and lines are skipped.
static void read_triangles(mesh_builder *self) {
    const struct aiMesh *source = self->source;
    uint32_t *triangles = bwi_new(&self->arena, uint32_t, 3 * (size_t)source->mNumFaces);
    for (uint32_t face = 0; triangles && face < source->mNumFaces; face++) {
        if (source->mFaces[face].mNumIndices == 3) {
            for (uint32_t i = 0; i < 3; i++) {
                uint32_t at = source->mFaces[face].mIndices[i];
                triangles[3 * self->mesh.triangle_count + i] =
                    at < source->mNumVertices ? self->vertices[at] : BW_NONE;
            }
            self->mesh.triangle_count++;
        }
    }
    self->mesh.triangles = triangles;
}

static void pack_vertices(mesh_builder *self) {
    const struct aiMesh *source = self->source;
    bw_mesh *mesh = &self->mesh;
    const corner *first = self->corners;
    mesh->positions = (bw_input){first->position, sizeof *first};
    mesh->normals = (bw_input){source->mNormals ? first->normal : NULL, sizeof *first};
    mesh->uvs = (bw_input){source->mTextureCoords[0] ? first->uv : NULL, sizeof *first};
    mesh->colors = (bw_input){source->mColors[0] ? first->color : NULL, sizeof *first};
    size_t width = mesh->influence_count;
    uint16_t *influences = bwi_new(&self->arena, uint16_t, width * mesh->vertex_count);
    float *weights = bwi_new(&self->arena, float, width * mesh->vertex_count);
    for (size_t i = 0; influences && weights && i < mesh->vertex_count; i++) {
        memcpy(influences + width * i, first[i].influences, width * sizeof *influences);
        memcpy(weights + width * i, first[i].weights, width * sizeof *weights);
    }
    mesh->influences = influences;
    mesh->weights = weights;
    size_t count = (size_t)source->mNumAnimMeshes * mesh->vertex_count;
    float *offsets = bwi_new(&self->arena, float, 3 * count);
    for (size_t i = 0; offsets && i < count; i++) {
        vec3_store(offsets + 3 * i, morph_offset(source, (uint32_t)(i / mesh->vertex_count),
                                                 self->firsts[i % mesh->vertex_count]));
    }
    mesh->morph_count = source->mNumAnimMeshes;
    mesh->morph_positions = offsets;
}

static bw_status add_mesh(mesh_builder *self, const asset_material *material) {
    asset_reader *reader = self->file->reader;
    uint32_t count = self->source->mNumVertices;
    self->corners = bwi_new(&self->arena, corner, count);
    self->vertices = bwi_new(&self->arena, uint32_t, count);
    self->firsts = bwi_new(&self->arena, uint32_t, count);
    bwi_keyed *order = bwi_new(&self->arena, bwi_keyed, 2 * (size_t)count);
    if (!self->corners || !self->vertices || !self->firsts || !order) {
        return bwi_fail_memory(reader->error);
    }
    read_corners(self);
    if (self->source->mNumBones > 0 && read_skin(self) != BW_OK) {
        return reader->error->status;
    }
    join_corners(self, order);
    read_triangles(self);
    pack_vertices(self);
    if (self->arena.failed) {
        return bwi_fail_memory(reader->error);
    }
    const asset_mesh beside = {.material = *material};
    return self->mesh.triangle_count > 0 ? asset_add_mesh(reader, &self->mesh, &beside) : BW_OK;
}

static const char *material_text(const fbx_scene *file, uint32_t material, const char *key,
                                 unsigned type, unsigned index) {
    struct aiString text = {0};
    file->assimp->material_text(file->scene->mMaterials[material], key, type, index, &text);
    return fbx_name(file, &text);
}

// A texture may be inside the file, under the path that it had on the artist's machine.
static bw_status load_texture(const fbx_scene *file, const char *path, uint32_t *image) {
    byte_span inside = {0};
    for (uint32_t i = 0; i < file->scene->mNumTextures; i++) {
        const struct aiTexture *texture = file->scene->mTextures[i];
        const char *name = fbx_name(file, &texture->mFilename);
        if (name && strcmp(name, path) == 0 && texture->mHeight == 0) {
            inside = (byte_span){(const uint8_t *)texture->pcData, texture->mWidth};
        }
    }
    return asset_load_image(file->reader, "", path, inside, image);
}

// As in OBJ, a texture replaces the colour.
static bw_status read_material(const fbx_scene *file, uint32_t index, asset_material *material) {
    *material = asset_plain_material(0.8f, 0.8f, 0.8f);
    unsigned count = 3;
    file->assimp->material_numbers(file->scene->mMaterials[index], AI_MATKEY_COLOR_DIFFUSE,
                                   material->color, &count);
    const char *path = material_text(file, index, AI_MATKEY_TEXTURE_DIFFUSE(0));
    bw_status status = path ? load_texture(file, path, &material->image) : BW_OK;
    if (material->image != BW_NONE && file->reader->result->images[material->image].bytes.data) {
        vec3_store(material->color, vec3(1, 1, 1));
    }
    return status;
}

bw_status fbx_read_meshes(const fbx_scene *file) {
    const struct aiScene *scene = file->scene;
    asset_reader *reader = file->reader;
    asset_material *materials = bwi_new(&reader->scratch, asset_material, scene->mNumMaterials);
    bw_status status = materials ? BW_OK : bwi_fail_memory(reader->error);
    for (uint32_t i = 0; status == BW_OK && i < scene->mNumMaterials; i++) {
        status = read_material(file, i, &materials[i]);
    }
    for (uint32_t joint = 0; joint < file->node_count; joint++) {
        for (uint32_t i = 0; status == BW_OK && i < file->nodes[joint]->mNumMeshes; i++) {
            mesh_builder builder = {file, scene->mMeshes[file->nodes[joint]->mMeshes[i]],
                                    bwi_arena_sibling(&reader->scratch), .mesh = bw_mesh_default()};
            uint32_t material = builder.source->mMaterialIndex;
            builder.mesh.joint = joint;
            builder.mesh.name = bw_model_skeleton(reader->result->model)->names[joint];
            builder.mesh.material = material_text(file, material, AI_MATKEY_NAME);
            status = add_mesh(&builder, &materials[material]);
            bwi_arena_free(&builder.arena);
        }
    }
    return status;
}
