// Buffers and images, each in memory of its own.
#include "render/gpu.h"

static uint32_t find_memory_type(const gpu *self, uint32_t allowed, VkMemoryPropertyFlags flags) {
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(self->physical, &memory);
    for (uint32_t i = 0; i < memory.memoryTypeCount; i++) {
        if ((allowed >> i & 1) && (memory.memoryTypes[i].propertyFlags & flags) == flags) {
            return i;
        }
    }
    return BW_NONE;
}

// Vulkan guarantees a type with the `required` flags that this file asks for.
static bool allocate(gpu *self, const VkMemoryRequirements *needs, VkMemoryPropertyFlags required,
                     VkMemoryPropertyFlags preferred, VkDeviceMemory *memory) {
    uint32_t type = find_memory_type(self, needs->memoryTypeBits, required | preferred);
    if (type == BW_NONE) {
        type = find_memory_type(self, needs->memoryTypeBits, required);
    }
    const VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                       .allocationSize = needs->size,
                                       .memoryTypeIndex = type};
    return gpu_check(self, vkAllocateMemory(self->device, &info, NULL, memory), "take memory");
}

static bool create_buffer(gpu *self, gpu_buffer *buffer, VkDeviceSize size,
                          VkBufferUsageFlags usage, VkMemoryPropertyFlags required,
                          VkMemoryPropertyFlags preferred) {
    const char *action = "create a buffer";
    const VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                     .size = size + buffer->size / 2 + 1,
                                     .usage = usage};
    gpu_destroy_buffer(self, buffer);
    if (!gpu_check(self, vkCreateBuffer(self->device, &info, NULL, &buffer->buffer), action)) {
        return false;
    }
    buffer->size = info.size;
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(self->device, buffer->buffer, &needs);
    return allocate(self, &needs, required, preferred, &buffer->memory) &&
           gpu_check(self, vkBindBufferMemory(self->device, buffer->buffer, buffer->memory, 0),
                     action);
}

bool gpu_reserve_local_buffer(gpu *self, gpu_buffer *buffer, VkDeviceSize size,
                              VkBufferUsageFlags usage) {
    return (buffer->memory && size <= buffer->size) ||
           create_buffer(self, buffer, size, usage, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
}

bool gpu_reserve_buffer(gpu *self, gpu_buffer *buffer, VkDeviceSize size,
                        VkBufferUsageFlags usage) {
    if (buffer->bytes && size <= buffer->size) {
        return true;
    }
    // The host reads uncached memory very slowly.
    bool read_back = usage & VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    return create_buffer(self, buffer, size, usage,
                         VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
                         read_back ? VK_MEMORY_PROPERTY_HOST_CACHED_BIT : 0) &&
           gpu_check(self,
                     vkMapMemory(self->device, buffer->memory, 0, VK_WHOLE_SIZE, 0,
                                 (void **)&buffer->bytes),
                     "create a buffer");
}

void gpu_destroy_buffer(gpu *self, gpu_buffer *buffer) {
    vkDestroyBuffer(self->device, buffer->buffer, NULL);
    vkFreeMemory(self->device, buffer->memory, NULL);
    *buffer = (gpu_buffer){0};
}

static bool create_view(gpu *self, gpu_image *image, const gpu_image_def *def) {
    bool depth = def->usage & VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    const VkImageViewCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = image->image,
        .viewType = VK_IMAGE_VIEW_TYPE_2D,
        .format = def->format,
        .subresourceRange = {depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT, 0,
                             def->levels, 0, 1}};
    return gpu_check(self, vkCreateImageView(self->device, &info, NULL, &image->view),
                     "create an image");
}

bool gpu_create_image(gpu *self, gpu_image *image, const gpu_image_def *def) {
    const char *action = "create an image";
    const VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                    .imageType = VK_IMAGE_TYPE_2D,
                                    .format = def->format,
                                    .extent = {def->width, def->height, 1},
                                    .mipLevels = def->levels,
                                    .arrayLayers = 1,
                                    .samples = def->samples,
                                    .usage = def->usage};
    if (!gpu_check(self, vkCreateImage(self->device, &info, NULL, &image->image), action)) {
        return false;
    }
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(self->device, image->image, &needs);
    return allocate(self, &needs, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, &image->memory) &&
           gpu_check(self, vkBindImageMemory(self->device, image->image, image->memory, 0),
                     action) &&
           create_view(self, image, def);
}

void gpu_destroy_image(gpu *self, gpu_image *image) {
    vkDestroyImageView(self->device, image->view, NULL);
    vkDestroyImage(self->device, image->image, NULL);
    vkFreeMemory(self->device, image->memory, NULL);
    *image = (gpu_image){0};
}

void gpu_change_use(gpu *self, VkImage image, uint32_t level, image_use before, image_use after) {
    // A window's image is acquired by the transfer stage, so USE_NONE waits for that stage too.
    static const struct {
        VkImageLayout layout;
        VkPipelineStageFlags stage;
        VkAccessFlags access;
    } uses[] = {
        [USE_NONE] = {VK_IMAGE_LAYOUT_UNDEFINED, VK_PIPELINE_STAGE_TRANSFER_BIT, 0},
        [USE_COPY_FROM] = {VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, VK_PIPELINE_STAGE_TRANSFER_BIT,
                           VK_ACCESS_TRANSFER_READ_BIT},
        [USE_COPY_TO] = {VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_PIPELINE_STAGE_TRANSFER_BIT,
                         VK_ACCESS_TRANSFER_WRITE_BIT},
        [USE_SAMPLE] = {VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
                        VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT, VK_ACCESS_SHADER_READ_BIT},
        [USE_PRESENT] = {VK_IMAGE_LAYOUT_PRESENT_SRC_KHR, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, 0},
    };
    const VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = uses[before].access,
        .dstAccessMask = uses[after].access,
        .oldLayout = uses[before].layout,
        .newLayout = uses[after].layout,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, level, 1, 0, 1}};
    vkCmdPipelineBarrier(self->commands, uses[before].stage, uses[after].stage, 0, 0, NULL, 0, NULL,
                         1, &barrier);
}

void gpu_stretch(gpu *self, gpu_level from, gpu_level to) {
    const VkImageBlit blit = {
        .srcSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, from.level, 0, 1},
        .srcOffsets = {{0, 0, 0}, {(int32_t)from.width, (int32_t)from.height, 1}},
        .dstSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, to.level, 0, 1},
        .dstOffsets = {{0, 0, 0}, {(int32_t)to.width, (int32_t)to.height, 1}}};
    bool same_size = from.width == to.width && from.height == to.height;
    vkCmdBlitImage(self->commands, from.image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, to.image,
                   VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &blit,
                   same_size ? VK_FILTER_NEAREST : VK_FILTER_LINEAR);
}
