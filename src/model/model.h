// The inside of a bw_model.
#ifndef BILLOW_MODEL_MODEL_H
#define BILLOW_MODEL_MODEL_H

#include "mesh/skeleton.h"

#include <billow/model.h>

// Each mesh has an arena of its own, which holds this struct too, so that one refused halfway
// through leaves nothing behind.
typedef struct bwi_model_mesh {
    bw_mesh view;
    bwi_arena arena;
    uint32_t halved_count;        // Its last vertices, which refining made.
    uint32_t *halved_ends;        // Two for each of those.
    struct bwi_model_mesh *offer; // What may take its place.
} bwi_model_mesh;

typedef struct bwi_clip {
    const char *name;
    float duration;
    uint32_t channel_count;
    const bw_channel **channels;
} bwi_clip;

struct bw_model {
    bwi_arena arena;
    bwi_skeleton skeleton;
    uint32_t mesh_count;
    uint32_t clip_count;
    bwi_model_mesh **meshes;
    bwi_clip *clips;
};

// Removes the meshes past this count.
void bwi_model_truncate(bw_model *model, uint32_t mesh_count);

// Checks and keeps a finer form of a mesh, with two `ends` for each new vertex. The model reads as
// it did until its offers are settled.
bw_status bwi_model_offer_mesh(bw_model *model, uint32_t index, const bw_mesh *mesh,
                               const uint32_t *ends, bw_error *error);
void bwi_model_settle_offers(bw_model *model, bool accepted);

#endif
