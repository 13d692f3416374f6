#include "render/renderer.h"

#include "base/error.h"
#include "render/painter.h"
#include "render/swapchain.h"

#include <string.h>

struct renderer {
    bwi_arena arena;
    gpu gpu;
    painter painter;
    swapchain swapchain;
    gpu_buffer read_back;
    texture *newest_texture;
    mesh_buffer *newest_mesh;
};

static bw_status report(const gpu *device, bw_error *error) {
    if (device->error.status != BW_OK && error) {
        *error = device->error;
    }
    return device->error.status;
}

renderer *renderer_open(window *target, bw_error *error) {
    bwi_arena arena;
    bwi_arena_init(&arena, NULL, NULL);
    renderer *self = bwi_new(&arena, renderer, 1);
    if (!self) {
        (void)bwi_fail_memory(error);
        return NULL;
    }
    self->arena = arena;
    if (gpu_open(&self->gpu, target) && painter_create(&self->painter, &self->gpu)) {
        const picture white = {1, 1, &(pixel){255, 255, 255, 255}};
        self->painter.white = renderer_add_texture(self, &white, (sampling){.blocky = true}, error);
    }
    if (!self->painter.white) {
        renderer_close(self, error);
        return NULL;
    }
    return self;
}

bw_status renderer_close(renderer *self, bw_error *error) {
    if (!self) {
        return BW_OK;
    }
    if (self->painter.gpu) {
        vkDeviceWaitIdle(self->gpu.device);
        for (texture *each = self->newest_texture; each; each = each->older) {
            texture_destroy(each, &self->gpu);
        }
        for (mesh_buffer *each = self->newest_mesh; each; each = each->older) {
            gpu_destroy_buffer(&self->gpu, &each->vertices);
        }
        gpu_destroy_buffer(&self->gpu, &self->read_back);
        swapchain_destroy(&self->swapchain, &self->gpu);
        painter_destroy(&self->painter);
    }
    gpu_close(&self->gpu);
    bw_status status = report(&self->gpu, error);
    bwi_arena_free(&self->arena);
    return status;
}

const char *renderer_device_name(const renderer *self) {
    return self->gpu.properties.deviceName;
}

static bw_status check_size(const renderer *self, uint32_t width, uint32_t height,
                            bw_error *error) {
    const VkPhysicalDeviceLimits *limits = &self->gpu.properties.limits;
    uint32_t limit = min_u32(limits->maxImageDimension2D,
                             min_u32(limits->maxFramebufferWidth, limits->maxFramebufferHeight));
    bw_status status = picture_check_size(width, height, error);
    if (status == BW_OK && max_u32(width, height) > limit) {
        return bwi_fail(error, BW_ERROR_LIMIT,
                        "a picture of %u x %u is past this device's limit of %u pixels a side",
                        width, height, limit);
    }
    return status;
}

const texture *renderer_add_texture(renderer *self, const picture *image, sampling how,
                                    bw_error *error) {
    if (check_size(self, image->width, image->height, error) != BW_OK) {
        return NULL;
    }
    texture *added = bwi_new(&self->arena, texture, 1);
    if (!added) {
        (void)bwi_fail_memory(error);
        return NULL;
    }
    added->older = self->newest_texture;
    self->newest_texture = added;
    if (texture_create(added, &self->gpu, image, how)) {
        bindings_describe_texture(&self->painter.bindings, &self->gpu, added);
    }
    return report(&self->gpu, error) == BW_OK ? added : NULL;
}

bw_vulkan *renderer_share_device(renderer *self, bw_vulkan_def def, bw_error *error) {
    def.instance = self->gpu.instance;
    def.physical_device = self->gpu.physical;
    def.device = self->gpu.device;
    def.queue = self->gpu.queue;
    def.queue_family = self->gpu.queue_family;
    return bw_vulkan_create(&def, error);
}

const mesh_buffer *renderer_add_mesh_buffer(renderer *self, const surface *part,
                                            bw_vulkan_vertex_layout *layout, bw_error *error) {
    mesh_buffer *added = bwi_new(&self->arena, mesh_buffer, 1);
    if (!added) {
        (void)bwi_fail_memory(error);
        return NULL;
    }
    added->older = self->newest_mesh;
    self->newest_mesh = added;
    painter_fill_mesh_buffer(&self->painter, added, part, layout);
    return report(&self->gpu, error) == BW_OK ? added : NULL;
}

bw_status renderer_take_canvas(renderer *self, size_t bytes, canvas *taken, bw_error *error) {
    gpu_buffer *buffer = &self->painter.canvas;
    if (gpu_wait(&self->gpu) &&
        gpu_reserve_buffer(&self->gpu, buffer, bytes,
                           VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                               VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT)) {
        *taken = (canvas){(uint64_t)buffer->buffer, (uint32_t *)buffer->bytes};
    }
    return report(&self->gpu, error);
}

static bw_status check_frame(const renderer *self, const frame *contents, bw_error *error) {
    bw_status status = check_size(self, contents->width, contents->height, error);
    return status == BW_OK ? metaballs_check(&self->gpu, contents, error) : status;
}

static void record_read_back(renderer *self, const frame *contents) {
    const VkBufferImageCopy copy = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                    .imageExtent = {contents->width, contents->height, 1}};
    const VkMemoryBarrier to_host = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                     .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                     .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
    vkCmdCopyImageToBuffer(self->gpu.commands, self->painter.passes.color.image,
                           VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, self->read_back.buffer, 1, &copy);
    vkCmdPipelineBarrier(self->gpu.commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                         VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0, NULL, 0, NULL);
}

bw_status renderer_draw_picture(renderer *self, const frame *contents, picture *image,
                                bw_error *error) {
    bw_status status = check_frame(self, contents, error);
    if (status != BW_OK) {
        return status;
    }
    gpu *device = &self->gpu;
    size_t size = (size_t)contents->width * contents->height * sizeof(pixel);
    if (painter_record(&self->painter, contents) &&
        gpu_reserve_buffer(device, &self->read_back, size, VK_BUFFER_USAGE_TRANSFER_DST_BIT)) {
        record_read_back(self, contents);
        if (gpu_submit(device, VK_NULL_HANDLE, VK_NULL_HANDLE) && gpu_wait(device)) {
            memcpy(image->pixels, self->read_back.bytes, size);
        }
    }
    return report(device, error);
}

bw_status renderer_draw_window(renderer *self, const frame *contents, bool *shown,
                               bw_error *error) {
    uint32_t width = contents->width;
    uint32_t height = contents->height;
    bw_status status = check_frame(self, contents, error);
    if (status != BW_OK) {
        return status;
    }
    *shown = swapchain_acquire(&self->swapchain, &self->gpu, width, height) &&
             painter_record(&self->painter, contents) &&
             swapchain_present(&self->swapchain, &self->gpu,
                               (gpu_level){self->painter.passes.color.image, 0, width, height});
    return report(&self->gpu, error);
}
