// The model's meshes as cooking sees them: morphed by their default weights, in the bind pose.
#ifndef BILLOW_AUTHOR_SURFACE_H
#define BILLOW_AUTHOR_SURFACE_H

#include "author/cook.h"

// A vertex's influences that have weight, heaviest first.
typedef struct bwi_blend {
    uint32_t count;
    uint32_t sources[BW_MAX_INFLUENCES];
    float weights[BW_MAX_INFLUENCES];
} bwi_blend;

// Adds weight to a source, and keeps the order. When there is no room, the lightest is lost.
void bwi_blend_add(bwi_blend *blend, uint32_t source, float weight);

// Adds a share of another blend.
void bwi_blend_mix(bwi_blend *blend, const bwi_blend *other, float share);

// Makes the weights sum to 1.
void bwi_blend_normalise(bwi_blend *blend);

// A slot is an entry in a mesh's skin. A rigid mesh has one, for the joint that carries it.
static inline uint32_t mesh_slot_count(const bw_mesh *mesh) {
    return max_u32(mesh->skin_joint_count, 1);
}

static inline uint32_t mesh_slot_joint(const bw_mesh *mesh, uint32_t slot) {
    return mesh->skin_joint_count ? mesh->skin_joints[slot] : mesh->joint;
}

bwi_affine bwi_mesh_inverse_bind(const bw_mesh *mesh, uint32_t slot);

// Its sources are slots.
bwi_blend bwi_mesh_skin(const bw_mesh *mesh, uint32_t vertex);

// In the space of the mesh's vertices. A mesh with no normals gives zero.
bw_vec3 bwi_mesh_position(const bw_mesh *mesh, uint32_t vertex);
bw_vec3 bwi_mesh_normal(const bw_mesh *mesh, uint32_t vertex);

// The list of meshes outlives the surface. A failure is placed at `place`.
bool bwi_surface_gather(bwi_cook *cook, bw_value place, const uint32_t *meshes, uint32_t count,
                        bwi_surface *surface);

// Which of the surface's meshes has this vertex.
uint32_t bwi_surface_part(const bwi_surface *surface, uint32_t vertex);

// Its sources are joints.
bwi_blend bwi_surface_skin(const bwi_cook *cook, const bwi_surface *surface, uint32_t vertex);

// Where one of the model's meshes is among the surface's, or BW_NONE.
uint32_t bwi_surface_find(const bwi_surface *surface, uint32_t mesh);

#endif
