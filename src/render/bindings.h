// What shaders read besides vertices. Set 0 is the frame's, and set 1 is a texture.
// The two structs mirror shaders/common.glsl.
#ifndef BILLOW_RENDER_BINDINGS_H
#define BILLOW_RENDER_BINDINGS_H

#include "render/gpu.h"

typedef struct frame_uniforms {
    bw_matrix to_clip;
    bw_matrix to_shadow;
    bw_vec3 eye;
    float ground_height;
    bw_vec3 to_light;
    float ground_cell;
    bw_vec3 center;
    float radius;
    float size[2];
    float ground_scroll[2];
} frame_uniforms;

// Push constants.
typedef struct draw_constants {
    bw_matrix placement;
    float color[4];
    float cutoff;
    uint32_t blended;
    uint32_t unlit;
} draw_constants;

typedef struct descriptor {
    VkDescriptorPool pool;
    VkDescriptorSet set;
} descriptor;

struct texture {
    gpu_image image;
    VkSampler sampler;
    descriptor descriptor;
    texture *older;
};

typedef struct bindings {
    VkDescriptorSetLayout frame_layout;
    VkDescriptorSetLayout texture_layout;
    VkPipelineLayout layout;
    gpu_buffer uniforms;
    VkSampler shadow_sampler;
    descriptor frame;
} bindings;

bool bindings_create(bindings *self, gpu *device, VkImageView shadow_map);
void bindings_destroy(bindings *self, gpu *device);

// For any pipeline. A set has room for an image, uniforms and two storage buffers.
bool bindings_create_set_layout(gpu *device, const VkDescriptorSetLayoutBinding *entries,
                                uint32_t count, VkDescriptorSetLayout *layout);
bool bindings_create_descriptor(gpu *device, VkDescriptorSetLayout layout, descriptor *target);

// Gives shaders a buffer to read. The frame's set must not be bound yet.
void bindings_set_storage(const bindings *self, gpu *device, VkBuffer buffer);

// Makes the descriptor of a texture that has its image and its sampler.
bool bindings_describe_texture(const bindings *self, gpu *device, texture *target);

// texture.c. Creating uploads the picture and its mipmaps, and waits for them.
bool texture_create(texture *self, gpu *device, const picture *image, sampling how);
void texture_destroy(texture *self, gpu *device);

#endif
