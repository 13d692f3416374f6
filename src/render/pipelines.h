// A pipeline for each way of drawing. A new way is a name here, a row in pipelines.c, and shaders.
#ifndef BILLOW_RENDER_PIPELINES_H
#define BILLOW_RENDER_PIPELINES_H

#include "render/passes.h"

typedef enum pipeline_kind {
    PIPELINE_SHADOW,
    PIPELINE_SHADOW_WITH_HOLES,
    PIPELINE_ONE_SIDED,
    PIPELINE_TWO_SIDED,
    PIPELINE_ONE_SIDED_BLENDED,
    PIPELINE_TWO_SIDED_BLENDED,
    PIPELINE_GROUND,
    PIPELINE_TINT,
    PIPELINE_HIDDEN_STROKE,
    PIPELINE_STROKE,
    PIPELINE_SPRITE,
    PIPELINE_METABALL_QUADS,
    PIPELINE_METABALL_POINTS,
    PIPELINE_METABALL_SURFACE,
    PIPELINE_METABALL_PLAIN,
    PIPELINE_DUSK,
    PIPELINE_SEA,
    PIPELINE_HERD,
    PIPELINE_HERD_SHADOW,
    PIPELINE_COUNT
} pipeline_kind;

typedef struct surface_vertex {
    bw_vec3 position;
    bw_vec3 normal;
    float uv[2];
    float color[4];
} surface_vertex;

// Returns null on failure.
VkPipeline pipeline_create(gpu *device, pipeline_kind kind, const passes *targets,
                           VkPipelineLayout layout);

#endif
