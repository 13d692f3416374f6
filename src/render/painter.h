// Turns a frame into commands, which leave it in the colour image of the passes.
#ifndef BILLOW_RENDER_PAINTER_H
#define BILLOW_RENDER_PAINTER_H

#include "render/dye.h"
#include "render/metaballs.h"
#include "render/pipelines.h"

struct painter {
    gpu *gpu;
    passes passes;
    bindings bindings;
    VkPipeline pipelines[PIPELINE_COUNT]; // Each is made when it is first needed.
    gpu_buffer stream;                    // The frame's vertices and indices.
    const texture *white;                 // For a surface that has none. The owner sets it.
    metaball_painter metaballs;
    dyer dyer;
    gpu_buffer herd_stream;
    gpu_buffer canvas;
};

struct mesh_buffer {
    gpu_buffer vertices;
    mesh_buffer *older;
};

bool painter_fill_mesh_buffer(painter *self, mesh_buffer *buffer, const surface *part,
                              bw_vulkan_vertex_layout *layout);

bool painter_create(painter *self, gpu *device);
void painter_destroy(painter *self);

// Readies a draw, but for its vertices. The texture may be null. False means that the device
// failed.
bool painter_bind(painter *self, pipeline_kind kind, const texture *image, const void *constants,
                  uint32_t constants_size);

// Begins the device's commands, and leaves them open.
bool painter_record(painter *self, const frame *contents);

#endif
