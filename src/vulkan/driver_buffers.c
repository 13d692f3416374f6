// Buffers, and copies to and from them. Nothing is freed while a frame in flight may use it.
#include "vulkan/driver.h"

#include <string.h>

enum { LEAST_STAGING_BYTES = 1 << 18 };

// Lists start with room for these, so that the buffers which first frames make allocate nothing.
enum { USUAL_BUFFERS = 64 };

// Of the types that have what is needed, the first that has what is liked and nothing more, or else
// has what is liked, or else any.
static uint32_t choose_type(const bw_vulkan *vulkan, uint32_t allowed, bwi_residence residence) {
    const VkMemoryPropertyFlags mapped =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    const VkMemoryPropertyFlags likes[] = {[BWI_ON_DEVICE] = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
                                           [BWI_TO_DEVICE] = mapped,
                                           [BWI_FROM_DEVICE] =
                                               mapped | VK_MEMORY_PROPERTY_HOST_CACHED_BIT};
    VkMemoryPropertyFlags needed = residence == BWI_ON_DEVICE ? 0 : mapped;
    VkMemoryPropertyFlags liked = likes[residence];
    uint32_t chosen = 0;
    int best = 0;
    for (uint32_t i = 0; i < vulkan->memory.memoryTypeCount; i++) {
        VkMemoryPropertyFlags has = vulkan->memory.memoryTypes[i].propertyFlags;
        int score = 1 + ((has & liked) == liked) + (has == liked);
        if (allowed >> i & 1 && (has & needed) == needed && score > best) {
            chosen = i;
            best = score;
        }
    }
    return chosen;
}

static bool take_bytes(bw_vulkan *vulkan, uint64_t bytes) {
    bwi_mutex_lock(&vulkan->mutex);
    bool fits = bytes <= vulkan->def.memory_limit - vulkan->memory_bytes;
    vulkan->memory_bytes += fits ? bytes : 0;
    bwi_mutex_unlock(&vulkan->mutex);
    return fits;
}

static void destroy(bw_vulkan *vulkan, const bwi_buffer *buffer) {
    vulkan->vk.DestroyBuffer(vulkan->def.device, HANDLE_AS(VkBuffer, buffer->handle), NULL);
    vulkan->vk.FreeMemory(vulkan->def.device, HANDLE_AS(VkDeviceMemory, buffer->memory), NULL);
    bwi_mutex_lock(&vulkan->mutex);
    vulkan->memory_bytes -= buffer->taken;
    bwi_mutex_unlock(&vulkan->mutex);
}

static VkResult give_memory(bw_vulkan *vulkan, bwi_buffer *buffer, bwi_residence residence) {
    VkDevice device = vulkan->def.device;
    VkBuffer handle = HANDLE_AS(VkBuffer, buffer->handle);
    VkMemoryRequirements needs;
    vulkan->vk.GetBufferMemoryRequirements(device, handle, &needs);
    if (!take_bytes(vulkan, needs.size)) {
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    }
    buffer->taken = (size_t)needs.size;
    const VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size,
                                       choose_type(vulkan, needs.memoryTypeBits, residence)};
    VkDeviceMemory memory;
    VkResult result = vulkan->vk.AllocateMemory(device, &info, NULL, &memory);
    if (result != VK_SUCCESS) {
        return result;
    }
    buffer->memory = (uint64_t)memory;
    result = vulkan->vk.BindBufferMemory(device, handle, memory, 0);
    if (result != VK_SUCCESS || residence == BWI_ON_DEVICE) {
        return result;
    }
    return vulkan->vk.MapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, (void **)&buffer->bytes);
}

static VkResult create(bw_vulkan *vulkan, bwi_buffer *buffer, bwi_residence residence,
                       size_t size) {
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = size,
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                 VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                 VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT};
    VkBuffer handle;
    VkResult result = vulkan->vk.CreateBuffer(vulkan->def.device, &info, NULL, &handle);
    if (result != VK_SUCCESS) {
        return result;
    }
    *buffer = (bwi_buffer){.handle = (uint64_t)handle, .size = size};
    result = give_memory(vulkan, buffer, residence);
    if (result != VK_SUCCESS) {
        destroy(vulkan, buffer);
    }
    return result;
}

// For one more buffer, and one more transfer.
static bool make_room(bwi_gpu *gpu) {
    bwi_frames *frames = gpu->frames;
    bwi_retired *retired =
        bwi_arena_reserve(&gpu->arena, frames->retired,
                          max_u32(frames->buffer_count + 1, USUAL_BUFFERS), sizeof *retired);
    frames->retired = retired ? retired : frames->retired;
    bwi_transfer *transfers =
        bwi_arena_reserve(&gpu->arena, frames->transfers,
                          max_u32(frames->transfer_count + 1, USUAL_BUFFERS), sizeof *transfers);
    frames->transfers = transfers ? transfers : frames->transfers;
    return retired && transfers;
}

bw_status bwi_gpu_reserve(bwi_gpu *gpu, bwi_buffer *buffer, bwi_residence residence, size_t size,
                          size_t kept, bw_error *error) {
    size_t most = gpu->limits.buffer_bytes;
    if (buffer->handle && size <= buffer->size) {
        return BW_OK;
    }
    if (size > most) {
        return bwi_fail(error, BW_ERROR_LIMIT,
                        "it takes a buffer of %zu bytes, and this device's limit is %zu", size,
                        most);
    }
    if (!make_room(gpu)) {
        return bwi_fail_memory(error);
    }
    size = round_up(size + (size == 0), BWI_BINDING_ALIGNMENT);
    size_t roomy = round_up(buffer->size + buffer->size / 2, BWI_BINDING_ALIGNMENT);
    roomy = roomy < most ? roomy : most;
    bwi_buffer made;
    if (roomy <= size || create(gpu->vulkan, &made, residence, roomy) != VK_SUCCESS) {
        VkResult result = create(gpu->vulkan, &made, residence, size);
        if (result != VK_SUCCESS) {
            return bwi_vulkan_check(gpu->vulkan, result, "make a buffer", error);
        }
    }
    bwi_frames *frames = gpu->frames;
    frames->buffer_count++;
    if (kept > 0 && made.bytes) {
        memcpy(made.bytes, buffer->bytes, kept);
    } else if (kept > 0) {
        frames->transfers[frames->transfer_count++] =
            (bwi_transfer){{buffer->handle, 0, kept}, made.handle, 0};
    }
    bwi_gpu_release(gpu, buffer);
    *buffer = made;
    return BW_OK;
}

void bwi_gpu_release(bwi_gpu *gpu, bwi_buffer *buffer) {
    if (buffer->handle) {
        gpu->frames->retired[gpu->frames->retired_count++] = (bwi_retired){*buffer, gpu->serial};
    }
    *buffer = (bwi_buffer){0};
}

void bwi_gpu_free_retired(bwi_gpu *gpu, uint64_t up_to_serial) {
    bwi_frames *frames = gpu->frames;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < frames->retired_count; i++) {
        if (frames->retired[i].serial <= up_to_serial) {
            destroy(gpu->vulkan, &frames->retired[i].buffer);
            frames->buffer_count--;
        } else {
            frames->retired[kept++] = frames->retired[i];
        }
    }
    frames->retired_count = kept;
}

// A staging buffer that is full is retired as it stands, since its transfers name it.
void *bwi_gpu_write(bwi_gpu *gpu, const bwi_buffer *buffer, size_t offset, size_t size,
                    bw_error *error) {
    bwi_frames *frames = gpu->frames;
    if (frames->staged_bytes + size > frames->staging.size) {
        size_t wanted = size > LEAST_STAGING_BYTES ? size : LEAST_STAGING_BYTES;
        wanted = wanted > frames->staging.size ? wanted : frames->staging.size;
        bwi_buffer full = frames->staging;
        frames->staging = (bwi_buffer){.size = full.size};
        if (bwi_gpu_reserve(gpu, &frames->staging, BWI_TO_DEVICE, wanted, 0, error) != BW_OK) {
            frames->staging = full;
            return NULL;
        }
        bwi_gpu_release(gpu, &full);
        frames->staged_bytes = 0;
    }
    if (!make_room(gpu)) {
        (void)bwi_fail_memory(error);
        return NULL;
    }
    size_t start = frames->staged_bytes;
    frames->transfers[frames->transfer_count++] =
        (bwi_transfer){{frames->staging.handle, start, size}, buffer->handle, offset};
    frames->staged_bytes += round_up(size, 16);
    gpu->pending = true;
    return frames->staging.bytes + start;
}

// A run of copies that fill one buffer in order needs no barrier within it.
void bwi_gpu_record_transfers(bwi_gpu *gpu) {
    bwi_frames *frames = gpu->frames;
    for (uint32_t i = 0; i < frames->transfer_count; i++) {
        const bwi_transfer *it = &frames->transfers[i];
        bwi_gpu_copy(gpu, it->from, it->to, it->to_offset);
        if (i + 1 == frames->transfer_count || it[1].to != it->to ||
            it[1].to_offset < it->to_offset + it->from.size) {
            bwi_gpu_barrier(gpu);
        }
    }
    frames->transfer_count = 0;
    frames->staged_bytes = 0;
    bwi_gpu_release(gpu, &frames->staging);
}

const void *bwi_gpu_read(bwi_gpu *gpu, const bwi_buffer *buffer, size_t offset, size_t size,
                         bw_error *error) {
    bwi_buffer *reading = &gpu->frames->reading;
    if (gpu->failure.status == BW_OK &&
        bwi_gpu_reserve(gpu, reading, BWI_FROM_DEVICE, size, 0, error) != BW_OK) {
        return NULL;
    }
    const bwi_transfer copy = {{buffer->handle, offset, size}, reading->handle, 0};
    if (bwi_gpu_run_errand(gpu, &copy) != BW_OK) {
        bwi_error_set(error, gpu->failure.status, "%s", gpu->failure.message);
        return NULL;
    }
    return reading->bytes;
}
