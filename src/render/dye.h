// Colours a liquid that the host never sees, by depth, foam and grain, as artist_liquid.c does one
// that it has read.
#ifndef BILLOW_RENDER_DYE_H
#define BILLOW_RENDER_DYE_H

#include "render/bindings.h"

// It starts as all zeros, and makes these when they are first needed.
typedef struct dyer {
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkPipeline pipeline;
    descriptor buffers;
    gpu_buffer depths;
} dyer;

// Records the colouring of the frame's layers that are in the canvas, outside any render pass.
bool dyer_record(dyer *self, gpu *device, VkBuffer canvas_buffer, const frame *contents);

void dyer_destroy(dyer *self, gpu *device);

#endif
