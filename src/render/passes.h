// The render passes and their images: metaballs' fields, depth from the light, and then the
// multisampled scene.
#ifndef BILLOW_RENDER_PASSES_H
#define BILLOW_RENDER_PASSES_H

#include "render/gpu.h"

#define COLOR_FORMAT VK_FORMAT_R8G8B8A8_SRGB

typedef struct pass {
    VkRenderPass handle;
    VkFramebuffer framebuffer;
    VkSampleCountFlagBits samples;
    uint32_t width, height;
} pass;

typedef struct passes {
    pass field; // It has no image of its own.
    pass shadow;
    pass scene;
    VkFormat depth_format;
    gpu_image shadow_map; // After its pass, ready to sample.
    gpu_image color_samples;
    gpu_image depth_samples;
    gpu_image color; // After its pass, ready to copy from.
} passes;

bool passes_create(passes *self, gpu *device);
void passes_destroy(passes *self, gpu *device);

// The device must be idle.
bool passes_resize(passes *self, gpu *device, uint32_t width, uint32_t height);

// An image for the field's pass, which is ready to sample after it, and a framebuffer.
bool passes_create_field(const passes *self, gpu *device, uint32_t width, uint32_t height,
                         pass *target, gpu_image *image);

// For a pass with one image, which starts as zeros.
void passes_begin_cleared(const pass *target, VkCommandBuffer commands);
void passes_begin_scene(const passes *self, VkCommandBuffer commands, pixel backdrop);

#endif
