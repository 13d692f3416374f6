// Stands in for the driver in a build without Vulkan. No device can be made, so nothing else here
// is ever called.
#include "base/error.h"
#include "vulkan/gpu.h"

static bw_status refuse(bw_error *error) {
    return bwi_fail(error, BW_ERROR_UNSUPPORTED,
                    "this build has no Vulkan back end; build with BILLOW_VULKAN on, and with "
                    "Vulkan's headers and glslang installed");
}

bw_vulkan *bw_vulkan_create(const bw_vulkan_def *def, bw_error *error) {
    (void)def, refuse(error);
    return NULL;
}

void bw_vulkan_release(bw_vulkan *vulkan) {
    (void)vulkan;
}

bw_status bw_vulkan_describe(bw_vulkan *vulkan, bw_vulkan_info *info, bw_error *error) {
    (void)vulkan, (void)info;
    return refuse(error);
}

bwi_gpu *bwi_gpu_create(bw_vulkan *vulkan, const bwi_arena *memory, bw_error *error) {
    (void)vulkan, (void)memory, refuse(error);
    return NULL;
}

void bwi_gpu_destroy(bwi_gpu *gpu) {
    (void)gpu;
}

bw_status bwi_gpu_kernel(bwi_gpu *gpu, const char *name, const uint32_t *constants, uint32_t count,
                         bwi_kernel *kernel, bw_error *error) {
    (void)gpu, (void)name, (void)constants, (void)count, (void)kernel;
    return refuse(error);
}

bw_status bwi_gpu_reserve(bwi_gpu *gpu, bwi_buffer *buffer, bwi_residence residence, size_t size,
                          size_t kept, bw_error *error) {
    (void)gpu, (void)buffer, (void)residence, (void)size, (void)kept;
    return refuse(error);
}

void bwi_gpu_release(bwi_gpu *gpu, bwi_buffer *buffer) {
    (void)gpu, (void)buffer;
}

void *bwi_gpu_write(bwi_gpu *gpu, const bwi_buffer *buffer, size_t offset, size_t size,
                    bw_error *error) {
    (void)gpu, (void)buffer, (void)offset, (void)size, refuse(error);
    return NULL;
}

const void *bwi_gpu_read(bwi_gpu *gpu, const bwi_buffer *buffer, size_t offset, size_t size,
                         bw_error *error) {
    return bwi_gpu_write(gpu, buffer, offset, size, error);
}

void bwi_gpu_lock(bwi_gpu *gpu) {
    (void)gpu;
}

void bwi_gpu_unlock(bwi_gpu *gpu) {
    (void)gpu;
}

bw_status bwi_gpu_record(bwi_gpu *gpu, struct VkCommandBuffer_T *commands) {
    (void)commands;
    return refuse(&gpu->failure);
}

bw_status bwi_gpu_wait(bwi_gpu *gpu) {
    return refuse(&gpu->failure);
}

void bwi_gpu_bind(bwi_gpu *gpu, const bwi_range ranges[BWI_BINDINGS]) {
    (void)gpu, (void)ranges;
}

void bwi_gpu_dispatch(bwi_gpu *gpu, bwi_kernel kernel, const void *push, size_t push_bytes,
                      uint32_t groups_x, uint32_t groups_y) {
    (void)gpu, (void)kernel, (void)push, (void)push_bytes, (void)groups_x, (void)groups_y;
}

void bwi_gpu_dispatch_indirect(bwi_gpu *gpu, bwi_kernel kernel, const void *push, size_t push_bytes,
                               bwi_range arguments) {
    (void)gpu, (void)kernel, (void)push, (void)push_bytes, (void)arguments;
}

void bwi_gpu_copy(bwi_gpu *gpu, bwi_range from, uint64_t to, size_t to_offset) {
    (void)gpu, (void)from, (void)to, (void)to_offset;
}

void bwi_gpu_fill(bwi_gpu *gpu, bwi_range range, uint32_t word) {
    (void)gpu, (void)range, (void)word;
}

void bwi_gpu_barrier(bwi_gpu *gpu) {
    (void)gpu;
}
