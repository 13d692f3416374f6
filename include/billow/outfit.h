// An outfit is a model and a setup, cooked. It never changes, and any number of characters, in any
// number of worlds and threads, can share it.
#ifndef BILLOW_OUTFIT_H
#define BILLOW_OUTFIT_H

#include <billow/setup.h>

typedef struct bw_outfit bw_outfit;

typedef enum bw_cloth_kind {
    BW_KIND_MESH_CLOTH,  // A sheet, which gives vertices.
    BW_KIND_MESH_SPRING, // Vertices that jiggle about their skinned positions.
    BW_KIND_BONE_CLOTH,  // Chains and trees of joints, which give a pose.
    BW_KIND_BONE_SPRING, // Joints that jiggle about their animated positions.
} bw_cloth_kind;

// One cloth of an outfit. Its particles are the vertices that are simulated, after welding, or its
// joints and the tips beyond them.
typedef struct bw_cloth_info {
    uint32_t size;
    uint32_t mesh_count; // Render meshes that it drives.
    const char *name;
    uint32_t particle_count;
    uint32_t triangle_count;
    const bw_vec3 *rest_positions; // For each particle, in metres.
    const bool *fixed;             // For each particle: it follows the pose.
    const uint32_t *triangles;     // 3 particles each
    bw_cloth_kind kind;
    // For each particle of the two bone kinds, and otherwise null.
    const uint32_t *joints;  // In the outfit's skeleton. A tip has the joint that it is the end of.
    const uint32_t *parents; // An earlier particle, or BW_NONE for a root.
} bw_cloth_info;

// One render mesh of a cloth.
typedef struct bw_cloth_mesh_info {
    uint32_t size;
    uint32_t model_mesh; // Its index in the model that was cooked.
    const char *name;
    const char *material;
    uint32_t vertex_count;
} bw_cloth_mesh_info;

// Both return an outfit with one reference, or null. Cooking makes the choices that the setup
// leaves open, and the same input always gives the same bytes.
BW_API bw_outfit *bw_outfit_cook(const bw_model *model, const bw_setup *setup,
                                 const bw_allocator *allocator, bw_error *error);
BW_API bw_outfit *bw_outfit_load(const void *bytes, size_t byte_count,
                                 const bw_allocator *allocator, bw_error *error);

// Writes the contents of a .billow file.
BW_API size_t bw_outfit_save_size(const bw_outfit *outfit);
BW_API bw_status bw_outfit_save(const bw_outfit *outfit, void *bytes, size_t capacity,
                                bw_error *error);

// A character holds a reference to each outfit that it wears. The last release frees it.
BW_API void bw_outfit_retain(bw_outfit *outfit);
BW_API void bw_outfit_release(bw_outfit *outfit);

// Pointers live as long as the outfit, and an index out of range gives null.
BW_API const bw_skeleton *bw_outfit_skeleton(const bw_outfit *outfit); // the one it was cooked for
BW_API uint32_t bw_outfit_cloth_count(const bw_outfit *outfit);
BW_API const bw_cloth_info *bw_outfit_cloth(const bw_outfit *outfit, uint32_t cloth);
BW_API const bw_cloth_mesh_info *bw_outfit_cloth_mesh(const bw_outfit *outfit, uint32_t cloth,
                                                      uint32_t mesh);
BW_API float bw_outfit_unit(const bw_outfit *outfit); // Metres in one unit of the model.
BW_API bw_vec3 bw_outfit_up(const bw_outfit *outfit); // In the model's space.
BW_API size_t bw_outfit_memory(const bw_outfit *outfit);

// What cooking worked around, such as a triangle of no area. One with the status BW_OK is no fault,
// and tells of a proxy that was made. A loaded outfit has none.
BW_API uint32_t bw_outfit_warning_count(const bw_outfit *outfit);
BW_API const bw_error *bw_outfit_warning(const bw_outfit *outfit, uint32_t index);

#endif
