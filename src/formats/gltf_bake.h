// Writes baked cloth into a copy of an asset's glTF, as ordinary joints, skins and channels. Items
// that have an index are only ever appended, so every index, even in an unknown extension, holds.
#ifndef BILLOW_FORMATS_GLTF_BAKE_H
#define BILLOW_FORMATS_GLTF_BAKE_H

#include "formats/asset.h"

#include <billow/trial.h>

#define GLTF_BAKE_MARK "billow_cloth" // In the extras of a new joint, and of a chain's channel.

enum { GLTF_BAKE_PORTABLE_JOINTS = 256 }; // The largest skin that every engine plays.

typedef struct gltf_bake {
    const asset *source;
    bw_trial *trial;
    gltf_document *document;
    uint32_t largest_skin; // Joints in it.
    uint32_t new_joints;
    uint32_t removed_springs; // VRM's, which would otherwise swing what is baked again.
    uint32_t *nodes; // For each joint of the baked skeleton, the node that skins use for it.
    bwi_arena arena;
} gltf_bake;

// Adds the new joints, skins the garments to them, and removes the springs that are baked. The
// trial is of the asset's model, and both outlive the bake. End the bake even when this fails.
bw_status gltf_bake_start(gltf_bake *bake, const asset *source, bw_trial *trial, bw_error *error);
void gltf_bake_end(gltf_bake *bake);

// Call this once for every clip. In one that is not simulated the garments move as they did, and
// only a joint that its parent alone cannot carry gets keys.
bw_status gltf_bake_clip(gltf_bake *bake, uint32_t clip, bool simulated, bw_error *error);

// Whether a baked joint is one of the model's, and not a new one.
static inline bool gltf_bake_is_own(const gltf_bake *bake, const bw_baked_joint *joint) {
    return joint->joint < bw_model_skeleton(bake->source->model)->joint_count;
}

// The parts of gltf_bake_start.
bw_status gltf_bake_add_joints(gltf_bake *bake, bw_error *error);
bw_status gltf_bake_add_skins(gltf_bake *bake, bw_error *error);
void gltf_bake_remove_springs(gltf_bake *bake);

#endif
