// A world's frames in flight. There is one slot more than there are frames, so the host always has
// one to fill.
#include "base/clock.h"
#include "base/cpu.h"
#include "vulkan/driver.h"

// A thread that sleeps on a fence wakes late by as long as a small frame takes, so it first watches
// for this many seconds.
static const double watching_seconds = 0.002;

bool bwi_gpu_check(bwi_gpu *gpu, VkResult result, const char *action) {
    return gpu->failure.status == BW_OK &&
           bwi_vulkan_check(gpu->vulkan, result, action, &gpu->failure) == BW_OK;
}

static VkResult create_flights(bwi_gpu *gpu) {
    const bwi_functions *vk = &gpu->vulkan->vk;
    VkDevice device = gpu->vulkan->def.device;
    bwi_frames *frames = gpu->frames;
    const VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL,
                                          VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                          gpu->vulkan->def.queue_family};
    VkResult result = vk->CreateCommandPool(device, &pool, NULL, &frames->command_pool);
    const VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    const VkCommandBufferAllocateInfo commands = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                  NULL, frames->command_pool,
                                                  VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    for (uint32_t i = 0; result == VK_SUCCESS && i < gpu->slot_count; i++) {
        bwi_flight *flight = &frames->flights[i];
        flight->pools = bwi_arena_reserve(&gpu->arena, NULL, 4, sizeof(VkDescriptorPool));
        result = flight->pools ? vk->CreateFence(device, &fence, NULL, &flight->fence)
                               : VK_ERROR_OUT_OF_HOST_MEMORY;
        if (result == VK_SUCCESS) {
            result = vk->AllocateCommandBuffers(device, &commands, &flight->commands);
        }
    }
    return result;
}

bwi_gpu *bwi_gpu_create(bw_vulkan *vulkan, const bwi_arena *memory, bw_error *error) {
    bwi_arena arena = bwi_arena_sibling(memory);
    bwi_gpu *gpu = bwi_new(&arena, bwi_gpu, 1);
    bwi_frames *frames = bwi_new(&arena, bwi_frames, 1);
    if (!gpu || !frames || !bwi_mutex_init(&frames->mutex)) {
        bwi_arena_free(&arena);
        (void)bwi_fail_memory(error);
        return NULL;
    }
    *gpu = (bwi_gpu){.arena = arena,
                     .vulkan = vulkan,
                     .limits = vulkan->limits,
                     .host_records = vulkan->def.host_records,
                     .slot_count = vulkan->def.frames_in_flight + 1,
                     .serial = 1,
                     .frames = frames};
    atomic_fetch_add(&vulkan->references, 1);
    if (bwi_vulkan_check(vulkan, create_flights(gpu), "make command buffers", error) != BW_OK) {
        bwi_gpu_destroy(gpu);
        return NULL;
    }
    return gpu;
}

void bwi_gpu_destroy(bwi_gpu *gpu) {
    bw_vulkan *vulkan = gpu->vulkan;
    VkDevice device = vulkan->def.device;
    bwi_frames *frames = gpu->frames;
    bwi_mutex_lock(&vulkan->mutex);
    vulkan->vk.QueueWaitIdle(vulkan->def.queue);
    bwi_mutex_unlock(&vulkan->mutex);
    vulkan->vk.DestroyCommandPool(device, frames->command_pool, NULL);
    for (bwi_flight *it = frames->flights; it < frames->flights + gpu->slot_count; it++) {
        vulkan->vk.DestroyFence(device, it->fence, NULL);
        for (uint32_t i = 0; i < it->pool_count; i++) {
            vulkan->vk.DestroyDescriptorPool(device, it->pools[i], NULL);
        }
    }
    bwi_gpu_release(gpu, &frames->staging);
    bwi_gpu_release(gpu, &frames->reading);
    bwi_gpu_free_retired(gpu, UINT64_MAX);
    bwi_mutex_destroy(&frames->mutex);
    bwi_arena_free(&gpu->arena);
    bw_vulkan_release(vulkan);
}

void bwi_gpu_lock(bwi_gpu *gpu) {
    bwi_mutex_lock(&gpu->frames->mutex);
}

void bwi_gpu_unlock(bwi_gpu *gpu) {
    bwi_mutex_unlock(&gpu->frames->mutex);
}

static void wait_for(bwi_gpu *gpu, bwi_flight *flight) {
    const bwi_functions *vk = &gpu->vulkan->vk;
    VkDevice device = gpu->vulkan->def.device;
    if (!flight->submitted || gpu->failure.status != BW_OK) {
        return;
    }
    double until = bwi_seconds() + (gpu->limits.software ? 0 : watching_seconds);
    while (bwi_seconds() < until && vk->GetFenceStatus(device, flight->fence) == VK_NOT_READY) {
        bwi_cpu_relax();
    }
    flight->submitted = false;
    bwi_gpu_check(gpu, vk->WaitForFences(device, 1, &flight->fence, VK_TRUE, UINT64_MAX),
                  "wait for the device");
}

static void begin(bwi_gpu *gpu, VkCommandBuffer hosts) {
    const VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                           .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    bwi_frames *frames = gpu->frames;
    frames->commands = hosts ? hosts : frames->flights[gpu->slot].commands;
    frames->flights[gpu->slot].set_count = 0;
    frames->bound_pipeline = 0;
    if (!hosts && gpu->failure.status == BW_OK) {
        bwi_gpu_check(gpu, gpu->vulkan->vk.BeginCommandBuffer(frames->commands, &info), "record");
    }
    bwi_gpu_barrier(gpu);
    bwi_gpu_record_transfers(gpu);
}

static void record_clients(bwi_gpu *gpu) {
    for (bwi_gpu_client *client = gpu->clients; client; client = client->next) {
        client->record(client, gpu);
    }
    gpu->frames->flights[gpu->slot].serial = gpu->serial++;
    gpu->pending = false;
}

static void submit(bwi_gpu *gpu) {
    bw_vulkan *vulkan = gpu->vulkan;
    bwi_flight *flight = &gpu->frames->flights[gpu->slot];
    const VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                               .commandBufferCount = 1,
                               .pCommandBuffers = &flight->commands};
    if (gpu->failure.status == BW_OK &&
        bwi_gpu_check(gpu, vulkan->vk.EndCommandBuffer(flight->commands), "record") &&
        bwi_gpu_check(gpu, vulkan->vk.ResetFences(vulkan->def.device, 1, &flight->fence),
                      "submit")) {
        bwi_mutex_lock(&vulkan->mutex);
        VkResult result = vulkan->vk.QueueSubmit(vulkan->def.queue, 1, &info, flight->fence);
        bwi_mutex_unlock(&vulkan->mutex);
        flight->submitted = bwi_gpu_check(gpu, result, "submit");
    }
}

static bw_status arrive(bwi_gpu *gpu, uint64_t serial) {
    if (bwi_gpu_check(gpu, VK_SUCCESS, "") && serial > gpu->arrived) {
        gpu->arrived = serial;
        bwi_gpu_free_retired(gpu, serial);
    }
    return gpu->failure.status;
}

bw_status bwi_gpu_record(bwi_gpu *gpu, struct VkCommandBuffer_T *commands) {
    begin(gpu, commands);
    record_clients(gpu);
    bwi_gpu_barrier_for_host(gpu);
    if (commands) {
        gpu->frames->host_has_work = true;
    } else {
        submit(gpu);
    }
    gpu->slot = (uint32_t)(++gpu->frame % gpu->slot_count);
    bwi_flight *oldest = &gpu->frames->flights[gpu->slot];
    wait_for(gpu, oldest);
    return arrive(gpu, oldest->serial);
}

// It uses the present slot and leaves it free again, so the host's count of frames still holds.
// During a step it changes nothing that the clients' threads read.
bw_status bwi_gpu_run_errand(bwi_gpu *gpu, const bwi_transfer *copy) {
    begin(gpu, NULL);
    if (!gpu->stepping) {
        record_clients(gpu);
        bwi_gpu_barrier(gpu);
    }
    if (copy) {
        bwi_gpu_copy(gpu, copy->from, copy->to, copy->to_offset);
    }
    bwi_gpu_barrier_for_host(gpu);
    submit(gpu);
    wait_for(gpu, &gpu->frames->flights[gpu->slot]);
    gpu->frames->host_has_work = false;
    return arrive(gpu, gpu->stepping ? 0 : gpu->serial - 1);
}

bw_status bwi_gpu_wait(bwi_gpu *gpu) {
    if (gpu->pending || gpu->frames->host_has_work) {
        return bwi_gpu_run_errand(gpu, NULL);
    }
    wait_for(gpu, &gpu->frames->flights[(gpu->slot + gpu->slot_count - 1) % gpu->slot_count]);
    return arrive(gpu, gpu->serial - 1);
}
