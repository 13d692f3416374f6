// Writes baked cloth into a copy of an asset's glTF, as ordinary joints, skins and channels. Items
// are only ever appended, so every index in the file, even in an unknown extension, still holds.
#ifndef BILLOW_FORMATS_GLTF_BAKE_H
#define BILLOW_FORMATS_GLTF_BAKE_H

#include "formats/asset.h"

#include <billow/trial.h>

enum { GLTF_BAKE_PORTABLE_JOINTS = 256 }; // The largest skin that every engine plays.

typedef struct gltf_bake {
    const asset *source;
    bw_trial *trial;
    gltf_document *document;
    uint32_t largest_skin; // Joints in it.
    uint32_t *nodes;       // For each joint of the baked skeleton, the node that skins use for it.
    bwi_arena arena;
} gltf_bake;

// Adds the baked joints and skins the garments to them. The trial is of the asset's model, and both
// outlive the bake. End the bake even when this fails.
bw_status gltf_bake_start(gltf_bake *bake, const asset *source, bw_trial *trial, bw_error *error);
void gltf_bake_end(gltf_bake *bake);

// Call this once for every clip. In one that is not simulated the garments move as they did, and
// only a joint that its parent alone cannot carry gets keys.
bw_status gltf_bake_clip(gltf_bake *bake, uint32_t clip, bool simulated, bw_error *error);

// The parts of gltf_bake_start.
bw_status gltf_bake_add_joints(gltf_bake *bake, bw_error *error);
bw_status gltf_bake_add_skins(gltf_bake *bake, bw_error *error);

#endif
