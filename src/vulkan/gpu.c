// What the back end has in every build, with Vulkan or without.
#include "vulkan/gpu.h"

#include "base/error.h"
#include "base/sized.h"

void bw_vulkan_def_init(bw_vulkan_def *def, uint32_t size) {
    const bw_vulkan_def defaults = {.frames_in_flight = 2, .memory_limit = UINT64_MAX};
    bwi_sized_init(def, size, &defaults, sizeof defaults);
}

void bw_vulkan_info_init(bw_vulkan_info *info, uint32_t size) {
    const bw_vulkan_info defaults = {0};
    bwi_sized_init(info, size, &defaults, sizeof defaults);
}

void bw_vulkan_vertex_layout_init(bw_vulkan_vertex_layout *layout, uint32_t size) {
    const bw_vulkan_vertex_layout defaults = {0};
    bwi_sized_init(layout, size, &defaults, sizeof defaults);
}

const char *bw_backend_name(bw_backend backend) {
    static const char *const names[] = {"cpu", "vulkan"};
    return (size_t)backend < sizeof names / sizeof *names ? names[backend] : NULL;
}

void bwi_gpu_add_client(bwi_gpu *gpu, bwi_gpu_client *client) {
    client->next = gpu->clients;
    gpu->clients = client;
}

void bwi_gpu_remove_client(bwi_gpu *gpu, bwi_gpu_client *client) {
    bwi_gpu_client **link = &gpu->clients;
    while (*link != client) {
        link = &(*link)->next;
    }
    *link = client->next;
}

bw_status bwi_gpu_check_output(const bwi_gpu *gpu, bw_vulkan_output *output, uint32_t width,
                               uint32_t count, const char *name, bw_error *error) {
    uint32_t packed = width * (uint32_t)sizeof(float);
    output->stride = output->stride == 0 ? packed : output->stride;
    if (!output->buffer) {
        return BW_OK;
    }
    if (output->stride < packed || output->stride % 4 != 0 || output->offset % 4 != 0) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE,
                        "the %s need an offset and a stride that are multiples of 4, and a stride "
                        "of at least %u bytes",
                        name, packed);
    }
    uint64_t room = gpu->limits.buffer_bytes;
    if (output->offset > room || (uint64_t)output->stride * count > room - output->offset) {
        return bwi_fail(error, BW_ERROR_LIMIT,
                        "the %s end beyond the %zu bytes of a buffer that this device can bind",
                        name, gpu->limits.buffer_bytes);
    }
    return BW_OK;
}
