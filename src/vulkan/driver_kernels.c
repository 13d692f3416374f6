// The embedded shaders, and the pipelines that a device has made of them.
#include "vulkan/driver.h"

#include <string.h>

typedef struct shader {
    const char *name;
    const uint32_t *code;
    size_t bytes;
} shader;

#include "compute_shaders.h"

typedef struct bwi_pipeline {
    struct bwi_pipeline *next;
    const shader *source;
    uint32_t constants[BWI_MOST_CONSTANTS];
    uint32_t constant_count;
    VkPipeline handle;
} bwi_pipeline;

bw_status bwi_vulkan_create_layouts(bw_vulkan *vulkan, bw_error *error) {
    VkDescriptorSetLayoutBinding bindings[BWI_BINDINGS];
    for (uint32_t i = 0; i < BWI_BINDINGS; i++) {
        bindings[i] = (VkDescriptorSetLayoutBinding){i, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                                     VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    }
    const VkDescriptorSetLayoutCreateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = BWI_BINDINGS,
        .pBindings = bindings};
    const VkPushConstantRange push = {VK_SHADER_STAGE_COMPUTE_BIT, 0, BWI_PUSH_BYTES};
    const VkPipelineLayoutCreateInfo layout = {.sType =
                                                   VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                               .setLayoutCount = 1,
                                               .pSetLayouts = &vulkan->set_layout,
                                               .pushConstantRangeCount = 1,
                                               .pPushConstantRanges = &push};
    VkDevice device = vulkan->def.device;
    VkResult result = vulkan->vk.CreateDescriptorSetLayout(device, &set, NULL, &vulkan->set_layout);
    if (result == VK_SUCCESS) {
        result = vulkan->vk.CreatePipelineLayout(device, &layout, NULL, &vulkan->layout);
    }
    return bwi_vulkan_check(vulkan, result, "lay out the shaders", error);
}

void bwi_vulkan_destroy_kernels(bw_vulkan *vulkan) {
    for (const bwi_pipeline *it = vulkan->pipelines; it; it = it->next) {
        vulkan->vk.DestroyPipeline(vulkan->def.device, it->handle, NULL);
    }
    if (vulkan->set_layout) {
        vulkan->vk.DestroyPipelineLayout(vulkan->def.device, vulkan->layout, NULL);
        vulkan->vk.DestroyDescriptorSetLayout(vulkan->def.device, vulkan->set_layout, NULL);
    }
}

static VkResult compile(const bw_vulkan *vulkan, bwi_pipeline *pipeline) {
    VkSpecializationMapEntry entries[BWI_MOST_CONSTANTS];
    for (uint32_t i = 0; i < pipeline->constant_count; i++) {
        entries[i] = (VkSpecializationMapEntry){i, 4 * i, 4};
    }
    const VkSpecializationInfo constants = {pipeline->constant_count, entries,
                                            sizeof pipeline->constants, pipeline->constants};
    const VkShaderModuleCreateInfo code = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                           .codeSize = pipeline->source->bytes,
                                           .pCode = pipeline->source->code};
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .pName = "main",
                  .pSpecializationInfo = &constants},
        .layout = vulkan->layout};
    VkDevice device = vulkan->def.device;
    VkResult result = vulkan->vk.CreateShaderModule(device, &code, NULL, &info.stage.module);
    if (result == VK_SUCCESS) {
        VkPipelineCache cache = HANDLE_AS(VkPipelineCache, vulkan->def.pipeline_cache);
        result =
            vulkan->vk.CreateComputePipelines(device, cache, 1, &info, NULL, &pipeline->handle);
        vulkan->vk.DestroyShaderModule(device, info.stage.module, NULL);
    }
    return result;
}

static VkResult find_pipeline(bw_vulkan *vulkan, bwi_pipeline *wanted) {
    for (const bwi_pipeline *it = vulkan->pipelines; it; it = it->next) {
        if (it->source == wanted->source && it->constant_count == wanted->constant_count &&
            memcmp(it->constants, wanted->constants, sizeof it->constants) == 0) {
            *wanted = *it;
            return VK_SUCCESS;
        }
    }
    bwi_pipeline *made = bwi_new(&vulkan->arena, bwi_pipeline, 1);
    VkResult result = made ? compile(vulkan, wanted) : VK_ERROR_OUT_OF_HOST_MEMORY;
    if (result != VK_SUCCESS) {
        bwi_arena_release(&vulkan->arena, made);
        return result;
    }
    *made = *wanted;
    made->next = vulkan->pipelines;
    vulkan->pipelines = made;
    return VK_SUCCESS;
}

bw_status bwi_gpu_kernel(bwi_gpu *gpu, const char *name, const uint32_t *constants, uint32_t count,
                         bwi_kernel *kernel, bw_error *error) {
    bwi_pipeline wanted = {.source = shaders, .constant_count = count};
    while (wanted.source->name && strcmp(wanted.source->name, name) != 0) {
        wanted.source++;
    }
    if (!wanted.source->name) {
        return bwi_fail(error, BW_ERROR_MISSING, "there is no shader \"%s\"", name);
    }
    for (uint32_t i = 0; i < count; i++) {
        wanted.constants[i] = constants[i];
    }
    bwi_mutex_lock(&gpu->vulkan->mutex);
    VkResult result = find_pipeline(gpu->vulkan, &wanted);
    bwi_mutex_unlock(&gpu->vulkan->mutex);
    kernel->pipeline = (uint64_t)wanted.handle;
    return bwi_vulkan_check(gpu->vulkan, result, "compile a shader", error);
}
