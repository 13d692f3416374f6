// Turns a frame into commands, which leave it in the colour image of the passes.
#ifndef BILLOW_RENDER_PAINTER_H
#define BILLOW_RENDER_PAINTER_H

#include "render/bindings.h"
#include "render/pipelines.h"

typedef struct painter {
    gpu *gpu;
    passes passes;
    bindings bindings;
    VkPipeline pipelines[PIPELINE_COUNT]; // Each is made when it is first needed.
    gpu_buffer stream;                    // The frame's vertices and indices.
    const texture *white;                 // For a surface that has none. The owner sets it.
} painter;

bool painter_create(painter *self, gpu *device);
void painter_destroy(painter *self);

// Begins the device's commands, and leaves them open.
bool painter_record(painter *self, const frame *contents);

#endif
