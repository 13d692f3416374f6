// A model is what an artist's file holds: a skeleton, meshes and clips, as plain arrays. It copies
// and checks everything that it is given. Once built, any number of threads may read it.
#ifndef BILLOW_MODEL_H
#define BILLOW_MODEL_H

#include <billow/skeleton.h>

#define BW_MAX_MESHES 65535
#define BW_MAX_CLIPS 16384
#define BW_MAX_MESH_VERTICES (1 << 24)
#define BW_MAX_MESH_TRIANGLES (1 << 25)
#define BW_MAX_INFLUENCES 8
#define BW_MAX_MORPHS 4096
#define BW_MAX_MORPH_OFFSETS (1 << 26)  // A mesh's morph targets times its vertices.
#define BW_MAX_CHANNEL_VALUES (1 << 26) // A channel's keys times its width.

typedef struct bw_model bw_model;

// Triangles of one material. In a mesh that a model returns, every attribute is tightly packed,
// a skin has inverse binds, morphs have weights, and each vertex's skin weights sum to 1. A vertex
// that was given no weight follows its first influence.
typedef struct bw_mesh {
    uint32_t size;
    uint32_t joint;       // The joint that carries it. A skinned mesh follows its skin alone.
    const char *name;     // Meshes of one object share its name: the NODE of a garment.
    const char *material; // May be null, which reads back as "".

    uint32_t vertex_count;
    uint32_t triangle_count;
    const uint32_t *triangles; // 3 vertices each, counter-clockwise
    bw_input positions;        // 3 floats
    bw_input normals;          // 3 floats, optional
    bw_input tangents;         // 4 floats, optional
    bw_input uvs;              // 2 floats, optional
    bw_input colors;           // 4 floats, linear, optional

    uint32_t skin_joint_count;      // 0 for a rigid mesh
    uint32_t influence_count;       // For each vertex; at most BW_MAX_INFLUENCES.
    const uint32_t *skin_joints;    // Joints of the skeleton.
    const bw_matrix *inverse_binds; // One for each skin joint; null means identity.
    const uint16_t *influences;     // influence_count a vertex, indexing skin_joints
    const float *weights;           // influence_count a vertex

    uint32_t morph_count;
    const float *morph_positions; // Offsets: for each target, 3 floats a vertex.
    const float *morph_normals;   // The same, optional.
    const float *morph_weights;   // Each target's weight when no clip plays; null means 0.
} bw_mesh;
BW_DEFINE_DEFAULT(bw_mesh)

typedef enum bw_channel_target {
    BW_CHANNEL_TRANSLATION,
    BW_CHANNEL_ROTATION,
    BW_CHANNEL_SCALE,
    BW_CHANNEL_MORPH_WEIGHTS, // of the meshes that the joint carries
} bw_channel_target;

typedef enum bw_interpolation {
    BW_INTERPOLATION_LINEAR,
    BW_INTERPOLATION_STEP,
    BW_INTERPOLATION_CUBIC, // Each key is an in-tangent, a value and an out-tangent, as in glTF.
} bw_interpolation;

// One animated property of one joint.
typedef struct bw_channel {
    uint32_t size;
    uint32_t joint;
    bw_channel_target target;
    bw_interpolation interpolation;
    uint32_t key_count;
    uint32_t width;     // Floats in a value: 3, 4, or the number of morph targets.
    const float *times; // Seconds, never decreasing.
    const float *values;
} bw_channel;
BW_DEFINE_DEFAULT(bw_channel)

// Building. Meshes and clips are numbered from 0 in the order that they are added. A mesh needs at
// least one triangle, and a clip a name of its own. A clip lasts until its last key.
BW_API bw_model *bw_model_create(const bw_skeleton *skeleton, const bw_allocator *allocator,
                                 bw_error *error);
BW_API void bw_model_destroy(bw_model *model);
BW_API bw_status bw_model_add_mesh(bw_model *model, const bw_mesh *mesh, bw_error *error);
BW_API bw_status bw_model_add_clip(bw_model *model, const char *name, bw_error *error);
BW_API bw_status bw_model_add_channel(bw_model *model, uint32_t clip, const bw_channel *channel,
                                      bw_error *error);

// Reading. Pointers live as long as the model, and an index out of range gives null or 0.
BW_API const bw_skeleton *bw_model_skeleton(const bw_model *model);
BW_API uint32_t bw_model_mesh_count(const bw_model *model);
BW_API const bw_mesh *bw_model_mesh(const bw_model *model, uint32_t mesh);
BW_API uint32_t bw_model_clip_count(const bw_model *model);
BW_API const char *bw_model_clip_name(const bw_model *model, uint32_t clip);
BW_API float bw_model_clip_duration(const bw_model *model, uint32_t clip);
BW_API uint32_t bw_model_channel_count(const bw_model *model, uint32_t clip);
BW_API const bw_channel *bw_model_channel(const bw_model *model, uint32_t clip, uint32_t channel);

// Returns BW_NONE, and an error with the nearest real names, when there is no such clip.
BW_API uint32_t bw_model_find_clip(const bw_model *model, const char *name, bw_error *error);

// Playing. Time is clamped to the clip, and a clip of BW_NONE gives the rest pose.
BW_API bw_status bw_model_sample_pose(const bw_model *model, uint32_t clip, float time,
                                      bw_transform *pose, uint32_t joint_count);
BW_API bw_status bw_model_sample_morphs(const bw_model *model, uint32_t clip, float time,
                                        uint32_t mesh, float *weights, uint32_t morph_count);

// Turns a pose into each joint's matrix in the model's space.
BW_API bw_status bw_model_pose_joints(const bw_model *model, const bw_transform *pose,
                                      bw_matrix *joints, uint32_t joint_count);

// Morphs and skins a mesh into the model's space, from the matrices of bw_model_pose_joints. Null
// morph weights mean the mesh's own. A mesh with no normals gets them from its triangles; one with
// no tangents leaves that output alone. Every vertex is written, whatever `simulated_only` says.
BW_API bw_status bw_model_pose_mesh(const bw_model *model, uint32_t mesh, const bw_matrix *joints,
                                    const float *morph_weights, const bw_vertex_layout *layout);

#endif
