// A world's device: when its work is submitted, and going on without it.
#include "world/system.h"

#include "vulkan/gpu.h"

// Brings everything back to the CPU.
static void leave_device(bw_world *world) {
    bwi_gpu *gpu = world->gpu;
    while (gpu->clients) {
        gpu->clients->leave(gpu->clients, gpu);
    }
    if (gpu->failure.status != BW_OK) {
        bwi_world_report(world, &gpu->failure);
    }
    bwi_gpu_destroy(gpu);
    world->gpu = NULL;
}

bw_status bwi_world_check_device(bw_world *world) {
    bw_status status = world->gpu ? world->gpu->failure.status : BW_OK;
    if (status != BW_OK && world->host_may_submit) {
        bwi_world_fail(world, status, "%s; the next step takes everything back to the CPU",
                       world->gpu->failure.message);
    } else if (status != BW_OK) {
        bwi_error_append(&world->gpu->failure, "; everything went back to the CPU");
        leave_device(world);
    }
    return status;
}

bw_status bwi_world_require_device(bw_world *world) {
    bw_status status = bwi_world_require_idle(world);
    if (!world || status != BW_OK) {
        return status;
    }
    if (!world->gpu) {
        return bwi_world_fail(world, BW_ERROR_DEVICE,
                              "the world has no device: none was given to bw_world_use_vulkan, or "
                              "it was lost");
    }
    return bwi_world_check_device(world);
}

void bwi_world_begin_on_device(bw_world *world, float seconds) {
    world->host_may_submit = false;
    if (world->gpu && world->has_unrecorded_step) {
        bwi_gpu_wait(world->gpu);
    }
    bwi_world_check_device(world);
    bwi_world_prepare_systems(world, seconds);
    bwi_world_check_device(world);
    bwi_world_prepare_cloths(world, seconds);
    if (world->gpu) {
        world->gpu->stepping = true;
    }
}

void bwi_world_end_on_device(bw_world *world) {
    bwi_gpu *gpu = world->gpu;
    if (!gpu) {
        return;
    }
    gpu->stepping = false;
    gpu->pending = gpu->clients != NULL;
    world->has_unrecorded_step = gpu->pending && gpu->host_records;
    if (gpu->pending && !gpu->host_records) {
        bwi_gpu_record(gpu, NULL);
    }
    bwi_world_check_device(world);
}

bw_status bw_world_use_vulkan(bw_world *world, bw_vulkan *vulkan) {
    bw_status status = bwi_world_require_idle(world);
    if (!world || status != BW_OK || vulkan == (world->gpu ? world->gpu->vulkan : NULL)) {
        return status;
    }
    bw_error error;
    bwi_gpu *gpu = vulkan ? bwi_gpu_create(vulkan, &world->arena, &error) : NULL;
    if (vulkan && !gpu) {
        return bwi_world_report(world, &error);
    }
    if (world->gpu) {
        leave_device(world);
    }
    world->gpu = gpu;
    world->has_unrecorded_step = world->host_may_submit = false;
    return BW_OK;
}

bw_status bw_world_record(bw_world *world, struct VkCommandBuffer_T *commands) {
    bw_status status = bwi_world_require_device(world);
    if (!world || status != BW_OK) {
        return status;
    }
    if (!commands) {
        return bwi_world_fail(world, BW_ERROR_NULL_ARGUMENT, "the command buffer is null");
    }
    if (!world->gpu->host_records) {
        return bwi_world_fail(world, BW_ERROR_CONFLICT,
                              "each step submits itself, since the device was made without "
                              "host_records");
    }
    world->has_unrecorded_step = false;
    world->host_may_submit = true;
    bwi_gpu_record(world->gpu, commands);
    return bwi_world_check_device(world);
}

bw_status bw_world_wait(bw_world *world) {
    bw_status status = bwi_world_require_idle(world);
    if (!world || status != BW_OK || !world->gpu) {
        return status;
    }
    world->host_may_submit = false;
    bwi_gpu_wait(world->gpu);
    return bwi_world_check_device(world);
}
