// The two render passes and their images: depth from the light, then the multisampled scene.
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

void passes_begin_shadow(const passes *self, VkCommandBuffer commands);
void passes_begin_scene(const passes *self, VkCommandBuffer commands, pixel backdrop);

#endif
