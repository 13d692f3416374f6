#include "render/bindings.h"

static const VkShaderStageFlags BOTH_STAGES =
    VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;

bool bindings_create_set_layout(gpu *device, const VkDescriptorSetLayoutBinding *entries,
                                uint32_t count, VkDescriptorSetLayout *layout) {
    const VkDescriptorSetLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = count,
        .pBindings = entries};
    return gpu_check(device, vkCreateDescriptorSetLayout(device->device, &info, NULL, layout),
                     "lay out descriptors");
}

// Both sets have an image at binding 0. The frame's has its uniforms and a buffer too.
static bool create_layouts(bindings *self, gpu *device) {
    const VkDescriptorSetLayoutBinding entries[] = {
        {0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_FRAGMENT_BIT, NULL},
        {1, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, BOTH_STAGES, NULL},
        {2, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_FRAGMENT_BIT, NULL}};
    if (!bindings_create_set_layout(device, entries, 3, &self->frame_layout) ||
        !bindings_create_set_layout(device, entries, 1, &self->texture_layout)) {
        return false;
    }
    const VkDescriptorSetLayout sets[] = {self->frame_layout, self->texture_layout};
    const VkPushConstantRange constants = {BOTH_STAGES, 0, sizeof(draw_constants)};
    const VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                             .setLayoutCount = 2,
                                             .pSetLayouts = sets,
                                             .pushConstantRangeCount = 1,
                                             .pPushConstantRanges = &constants};
    return gpu_check(device, vkCreatePipelineLayout(device->device, &info, NULL, &self->layout),
                     "lay out descriptors");
}

// A pool for each set puts no limit on the number of textures.
bool bindings_create_descriptor(gpu *device, VkDescriptorSetLayout layout, descriptor *target) {
    const char *action = "create a descriptor";
    const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1},
                                          {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1},
                                          {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 2}};
    const VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = 1,
                                             .poolSizeCount = 3,
                                             .pPoolSizes = sizes};
    if (!gpu_check(device, vkCreateDescriptorPool(device->device, &pool, NULL, &target->pool),
                   action)) {
        return false;
    }
    const VkDescriptorSetAllocateInfo info = {.sType =
                                                  VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                              .descriptorPool = target->pool,
                                              .descriptorSetCount = 1,
                                              .pSetLayouts = &layout};
    return gpu_check(device, vkAllocateDescriptorSets(device->device, &info, &target->set), action);
}

static void write_image(gpu *device, VkDescriptorSet set, VkImageView view, VkSampler sampler) {
    const VkDescriptorImageInfo image = {sampler, view, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                        .dstSet = set,
                                        .descriptorCount = 1,
                                        .descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                        .pImageInfo = &image};
    vkUpdateDescriptorSets(device->device, 1, &write, 0, NULL);
}

static void write_buffer(gpu *device, VkDescriptorSet set, uint32_t binding, VkDescriptorType type,
                         VkBuffer handle) {
    const VkDescriptorBufferInfo buffer = {handle, 0, VK_WHOLE_SIZE};
    const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                        .dstSet = set,
                                        .dstBinding = binding,
                                        .descriptorCount = 1,
                                        .descriptorType = type,
                                        .pBufferInfo = &buffer};
    vkUpdateDescriptorSets(device->device, 1, &write, 0, NULL);
}

// The black border has the farthest depth, so all is lit outside the map.
static bool create_shadow_sampler(bindings *self, gpu *device) {
    const VkSamplerCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                      .magFilter = VK_FILTER_LINEAR,
                                      .minFilter = VK_FILTER_LINEAR,
                                      .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER,
                                      .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER,
                                      .compareEnable = VK_TRUE,
                                      .compareOp = VK_COMPARE_OP_GREATER_OR_EQUAL,
                                      .borderColor = VK_BORDER_COLOR_FLOAT_OPAQUE_BLACK};
    return gpu_check(device, vkCreateSampler(device->device, &info, NULL, &self->shadow_sampler),
                     "create a sampler");
}

bool bindings_create(bindings *self, gpu *device, VkImageView shadow_map) {
    if (!create_layouts(self, device) || !create_shadow_sampler(self, device) ||
        !bindings_create_descriptor(device, self->frame_layout, &self->frame) ||
        !gpu_reserve_buffer(device, &self->uniforms, sizeof(frame_uniforms),
                            VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT)) {
        return false;
    }
    write_image(device, self->frame.set, shadow_map, self->shadow_sampler);
    write_buffer(device, self->frame.set, 1, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
                 self->uniforms.buffer);
    return true;
}

void bindings_destroy(bindings *self, gpu *device) {
    gpu_destroy_buffer(device, &self->uniforms);
    vkDestroyDescriptorPool(device->device, self->frame.pool, NULL);
    vkDestroySampler(device->device, self->shadow_sampler, NULL);
    vkDestroyPipelineLayout(device->device, self->layout, NULL);
    vkDestroyDescriptorSetLayout(device->device, self->frame_layout, NULL);
    vkDestroyDescriptorSetLayout(device->device, self->texture_layout, NULL);
}

void bindings_set_storage(const bindings *self, gpu *device, VkBuffer buffer) {
    write_buffer(device, self->frame.set, 2, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, buffer);
}

bool bindings_describe_texture(const bindings *self, gpu *device, texture *target) {
    if (!bindings_create_descriptor(device, self->texture_layout, &target->descriptor)) {
        return false;
    }
    write_image(device, target->descriptor.set, target->image.view, target->sampler);
    return true;
}
