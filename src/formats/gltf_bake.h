// Writes baked cloth into a copy of an asset's glTF, as ordinary joints, skins and channels. Items
// that have an index are only ever appended, so every index, even in an unknown extension, holds.
#ifndef BILLOW_FORMATS_GLTF_BAKE_H
#define BILLOW_FORMATS_GLTF_BAKE_H

#include "formats/asset.h"

#include <billow/trial.h>

#define GLTF_BAKE_MARK "billow_cloth" // In the extras of a new joint, and of a chain's channel.

enum { GLTF_BAKE_PORTABLE_JOINTS = 256 }; // The largest skin that every engine plays.

// A clip's morph targets, until all clips are baked and their channels can be written.
typedef struct gltf_morph_clip {
    uint32_t first_target;
    uint32_t target_count;
    uint32_t key_count;
    const float *times;
    const float *weights;
} gltf_morph_clip;

typedef struct gltf_bake {
    const asset *source;
    bw_trial *trial;
    gltf_document *document;
    uint32_t largest_skin; // Joints in it.
    uint32_t new_joints;
    uint32_t removed_springs; // VRM's, which would otherwise swing what is baked again.
    uint32_t *nodes;   // For each joint of the baked skeleton, the node that skins use for it.
    float morph_error; // Above 0, cloth is written as morph targets that are this near, in metres.
    uint32_t morph_count;
    gltf_morph_clip *morph_clips;
    bwi_arena arena;
} gltf_bake;

// Adds the new joints, skins the garments to them, and removes the springs that are baked. The
// trial is of the asset's model, and both outlive the bake. End the bake even when this fails.
bw_status gltf_bake_start(gltf_bake *bake, const asset *source, bw_trial *trial, bw_error *error);

// The same, but the garments keep their skins, and will get morph targets.
bw_status gltf_bake_start_morphs(gltf_bake *bake, const asset *source, bw_trial *trial,
                                 float morph_error, bw_error *error);

// Call this after the last clip of those.
bw_status gltf_bake_finish(gltf_bake *bake, bw_error *error);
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

// Of gltf_bake_clip and gltf_bake_finish. The morphs are null for a clip that is not simulated, and
// setting the weights fails if an earlier bake did.
bw_status gltf_bake_keep_morphs(gltf_bake *bake, uint32_t clip, const bw_tracks *tracks,
                                const bw_morphs *morphs, bw_error *error);
bool gltf_bake_set_weights(gltf_bake *bake, uint32_t clip, uint32_t node, uint32_t sampler);

#endif
