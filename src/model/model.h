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

#endif
