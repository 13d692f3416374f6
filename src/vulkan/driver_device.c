// A device: its life, its limits and its failures.
#include "base/sized.h"
#include "vulkan/driver.h"

#include <string.h>

// What Vulkan guarantees.
static const bwi_gpu_limits least_limits = {16384, 128, 65535, (size_t)1 << 27, false, 65535};

void bwi_vulkan_lose(bw_vulkan *vulkan, const bw_error *cause) {
    if (!atomic_flag_test_and_set(&vulkan->failing)) {
        vulkan->failure = *cause;
        atomic_store(&vulkan->failed, true);
    }
}

bw_status bwi_vulkan_check(bw_vulkan *vulkan, VkResult result, const char *action,
                           bw_error *error) {
    if (result == VK_ERROR_DEVICE_LOST) {
        bw_error cause;
        bwi_error_set(&cause, BW_ERROR_DEVICE, "the graphics device \"%s\" was lost",
                      vulkan->properties.deviceName);
        bwi_vulkan_lose(vulkan, &cause);
    }
    if (result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY) {
        return bwi_fail(error, BW_ERROR_OUT_OF_MEMORY, "could not %s: out of graphics memory",
                        action);
    }
    if (atomic_load(&vulkan->failed)) {
        return bwi_fail(error, BW_ERROR_DEVICE, "%s", vulkan->failure.message);
    }
    if (result < 0) {
        return bwi_fail(error, BW_ERROR_DEVICE, "could not %s: Vulkan error %d", action, result);
    }
    return BW_OK;
}

static bw_status check_def(const bw_vulkan_def *def, bw_error *error) {
    if (def->frames_in_flight < 1 || def->frames_in_flight > BW_MAX_FRAMES_IN_FLIGHT) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE,
                        "frames_in_flight is %u, outside its range of 1 to %d",
                        def->frames_in_flight, BW_MAX_FRAMES_IN_FLIGHT);
    }
    int given = !!def->instance + !!def->physical_device + !!def->device + !!def->queue;
    if (given != 4 && (given != 0 || def->host_records || def->pipeline_cache)) {
        return bwi_fail(error, BW_ERROR_NULL_ARGUMENT,
                        "the host's device needs its instance, physical device, device and queue");
    }
    if (given == 4 && (def->validate || def->device_name)) {
        return bwi_fail(error, BW_ERROR_CONFLICT,
                        "validate and device_name are for a device of billow's own");
    }
    return BW_OK;
}

// Shaders index by 32 bits, so a buffer stays under 2 GiB.
static bw_status read_limits(bw_vulkan *vulkan, bw_error *error) {
    vulkan->vk.GetPhysicalDeviceProperties(vulkan->def.physical_device, &vulkan->properties);
    vulkan->vk.GetPhysicalDeviceMemoryProperties(vulkan->def.physical_device, &vulkan->memory);
    if (vulkan->properties.apiVersion < VK_API_VERSION_1_1) {
        return bwi_fail(error, BW_ERROR_DEVICE, "\"%s\" does not offer Vulkan 1.1",
                        vulkan->properties.deviceName);
    }
    const VkPhysicalDeviceLimits *offered = &vulkan->properties.limits;
    bwi_gpu_limits *limits = &vulkan->limits;
    *limits = least_limits;
    limits->software = vulkan->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    if (vulkan->def.minimum_limits) {
        return BW_OK;
    }
    limits->shared_bytes = offered->maxComputeSharedMemorySize;
    limits->row_groups = offered->maxComputeWorkGroupCount[0];
    limits->buffer_bytes = min_u32(offered->maxStorageBufferRange, INT32_MAX) & ~0xffU;
    while (2 * limits->invocations <=
           min_u32(offered->maxComputeWorkGroupInvocations, offered->maxComputeWorkGroupSize[0])) {
        limits->invocations *= 2;
    }
    return BW_OK;
}

bw_vulkan *bw_vulkan_create(const bw_vulkan_def *given, bw_error *error) {
    bw_vulkan_def def = bw_vulkan_def_default();
    bwi_arena arena;
    if (bwi_sized_read(&def, given, "bw_vulkan_def", error) != BW_OK ||
        check_def(&def, error) != BW_OK || bwi_arena_init(&arena, def.allocator, error) != BW_OK) {
        return NULL;
    }
    bw_vulkan *vulkan = bwi_new(&arena, bw_vulkan, 1);
    if (!vulkan || !bwi_mutex_init(&vulkan->mutex)) {
        bwi_arena_free(&arena);
        (void)bwi_fail_memory(error);
        return NULL;
    }
    vulkan->arena = arena;
    vulkan->def = def;
    vulkan->owns_device = !def.device;
    atomic_init(&vulkan->references, 1);
    atomic_flag_clear(&vulkan->failing);
    if (bwi_vulkan_open(vulkan, error) != BW_OK || read_limits(vulkan, error) != BW_OK ||
        bwi_vulkan_create_layouts(vulkan, error) != BW_OK) {
        bw_vulkan_release(vulkan);
        return NULL;
    }
    return vulkan;
}

void bw_vulkan_release(bw_vulkan *vulkan) {
    if (vulkan && atomic_fetch_sub(&vulkan->references, 1) == 1) {
        bwi_vulkan_destroy_kernels(vulkan);
        bwi_vulkan_close(vulkan);
        bwi_mutex_destroy(&vulkan->mutex);
        bwi_arena_free(&vulkan->arena);
    }
}

bw_status bw_vulkan_describe(bw_vulkan *vulkan, bw_vulkan_info *info, bw_error *error) {
    if (!vulkan) {
        return bwi_fail(error, BW_ERROR_NULL_ARGUMENT, "the device is null");
    }
    bw_vulkan_info ours = {.size = sizeof ours,
                           .software = vulkan->limits.software,
                           .shared_bytes = vulkan->limits.shared_bytes,
                           .invocations = vulkan->limits.invocations,
                           .buffer_bytes = vulkan->limits.buffer_bytes};
    memcpy(ours.name, vulkan->properties.deviceName, sizeof ours.name);
    bwi_mutex_lock(&vulkan->mutex);
    ours.memory_bytes = vulkan->memory_bytes;
    bwi_mutex_unlock(&vulkan->mutex);
    bw_status status = bwi_vulkan_check(vulkan, VK_SUCCESS, "", error);
    return status == BW_OK ? bwi_sized_write(info, &ours, "bw_vulkan_info", error) : status;
}
