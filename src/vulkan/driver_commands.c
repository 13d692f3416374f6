// The commands that clients record. After a failure, each does nothing.
#include "vulkan/driver.h"

enum { SETS_IN_POOL = 64 };

static const VkPipelineStageFlags working_stages = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT |
                                                   VK_PIPELINE_STAGE_TRANSFER_BIT |
                                                   VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT;

static bool works(const bwi_gpu *gpu) {
    return gpu->failure.status == BW_OK;
}

static VkResult add_pool(bwi_gpu *gpu, bwi_flight *flight) {
    VkDescriptorPool *pools = bwi_arena_reserve(&gpu->arena, flight->pools, flight->pool_count + 1,
                                                sizeof(VkDescriptorPool));
    if (!pools) {
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    flight->pools = pools;
    const VkDescriptorPoolSize size = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                       SETS_IN_POOL * BWI_BINDINGS};
    const VkDescriptorPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = SETS_IN_POOL,
                                             .poolSizeCount = 1,
                                             .pPoolSizes = &size};
    VkResult result = gpu->vulkan->vk.CreateDescriptorPool(gpu->vulkan->def.device, &info, NULL,
                                                           &pools[flight->pool_count]);
    flight->pool_count += result == VK_SUCCESS;
    return result;
}

// Each pool is emptied as its first set is taken.
static VkResult take_set(bwi_gpu *gpu, VkDescriptorSet *set) {
    const bw_vulkan *vulkan = gpu->vulkan;
    bwi_flight *flight = &gpu->frames->flights[gpu->slot];
    uint32_t pool = flight->set_count / SETS_IN_POOL;
    VkResult result = pool < flight->pool_count ? VK_SUCCESS : add_pool(gpu, flight);
    if (result != VK_SUCCESS) {
        return result;
    }
    if (flight->set_count++ % SETS_IN_POOL == 0) {
        vulkan->vk.ResetDescriptorPool(vulkan->def.device, flight->pools[pool], 0);
    }
    const VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL,
                                              flight->pools[pool], 1, &vulkan->set_layout};
    return vulkan->vk.AllocateDescriptorSets(vulkan->def.device, &info, set);
}

// A binding with no buffer is left out, and no shader may then use it.
void bwi_gpu_bind(bwi_gpu *gpu, const bwi_range ranges[BWI_BINDINGS]) {
    const bw_vulkan *vulkan = gpu->vulkan;
    VkDescriptorSet set = VK_NULL_HANDLE;
    if (!works(gpu) || !bwi_gpu_check(gpu, take_set(gpu, &set), "bind buffers")) {
        return;
    }
    VkDescriptorBufferInfo buffers[BWI_BINDINGS];
    VkWriteDescriptorSet writes[BWI_BINDINGS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < BWI_BINDINGS; i++) {
        buffers[i] = (VkDescriptorBufferInfo){HANDLE_AS(VkBuffer, ranges[i].buffer),
                                              ranges[i].offset, ranges[i].size};
        writes[count] = (VkWriteDescriptorSet){.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                               .dstSet = set,
                                               .dstBinding = i,
                                               .descriptorCount = 1,
                                               .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                               .pBufferInfo = &buffers[i]};
        count += ranges[i].buffer != 0;
    }
    vulkan->vk.UpdateDescriptorSets(vulkan->def.device, count, writes, 0, NULL);
    vulkan->vk.CmdBindDescriptorSets(gpu->frames->commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                                     vulkan->layout, 0, 1, &set, 0, NULL);
}

static void use_kernel(bwi_gpu *gpu, bwi_kernel kernel, const void *push, size_t push_bytes) {
    const bw_vulkan *vulkan = gpu->vulkan;
    bwi_frames *frames = gpu->frames;
    if (frames->bound_pipeline != kernel.pipeline) {
        frames->bound_pipeline = kernel.pipeline;
        vulkan->vk.CmdBindPipeline(frames->commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                                   HANDLE_AS(VkPipeline, kernel.pipeline));
    }
    if (push_bytes > 0) {
        vulkan->vk.CmdPushConstants(frames->commands, vulkan->layout, VK_SHADER_STAGE_COMPUTE_BIT,
                                    0, (uint32_t)push_bytes, push);
    }
}

void bwi_gpu_dispatch(bwi_gpu *gpu, bwi_kernel kernel, const void *push, size_t push_bytes,
                      uint32_t groups_x, uint32_t groups_y) {
    if (works(gpu) && groups_x > 0 && groups_y > 0) {
        use_kernel(gpu, kernel, push, push_bytes);
        gpu->vulkan->vk.CmdDispatch(gpu->frames->commands, groups_x, groups_y, 1);
    }
}

void bwi_gpu_dispatch_indirect(bwi_gpu *gpu, bwi_kernel kernel, const void *push, size_t push_bytes,
                               bwi_range arguments) {
    if (works(gpu)) {
        use_kernel(gpu, kernel, push, push_bytes);
        gpu->vulkan->vk.CmdDispatchIndirect(
            gpu->frames->commands, HANDLE_AS(VkBuffer, arguments.buffer), arguments.offset);
    }
}

void bwi_gpu_copy(bwi_gpu *gpu, bwi_range from, uint64_t to, size_t to_offset) {
    const VkBufferCopy region = {from.offset, to_offset, from.size};
    if (works(gpu) && from.size > 0) {
        gpu->vulkan->vk.CmdCopyBuffer(gpu->frames->commands, HANDLE_AS(VkBuffer, from.buffer),
                                      HANDLE_AS(VkBuffer, to), 1, &region);
    }
}

void bwi_gpu_fill(bwi_gpu *gpu, bwi_range range, uint32_t word) {
    if (works(gpu) && range.size > 0) {
        gpu->vulkan->vk.CmdFillBuffer(gpu->frames->commands, HANDLE_AS(VkBuffer, range.buffer),
                                      range.offset, range.size, word);
    }
}

static void put_barrier(bwi_gpu *gpu, VkPipelineStageFlags stages, VkAccessFlags access) {
    const VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL,
                                     VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT,
                                     access};
    if (works(gpu)) {
        gpu->vulkan->vk.CmdPipelineBarrier(gpu->frames->commands, working_stages, stages, 0, 1,
                                           &barrier, 0, NULL, 0, NULL);
    }
}

void bwi_gpu_barrier(bwi_gpu *gpu) {
    put_barrier(gpu, working_stages,
                VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT |
                    VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT |
                    VK_ACCESS_INDIRECT_COMMAND_READ_BIT);
}

void bwi_gpu_barrier_for_host(bwi_gpu *gpu) {
    put_barrier(gpu, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
}
