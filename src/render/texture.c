// Textures are sRGB, so filtering and mipmaps average light rather than its encoding.
#include "render/bindings.h"

#include <string.h>

static uint32_t count_levels(const picture *image) {
    uint32_t levels = 1;
    while (max_u32(image->width, image->height) >> levels) {
        levels++;
    }
    return levels;
}

static gpu_level level_of(const texture *self, const picture *image, uint32_t level) {
    return (gpu_level){self->image.image, level, max_u32(image->width >> level, 1),
                       max_u32(image->height >> level, 1)};
}

static void record_upload(const texture *self, gpu *device, const picture *image, VkBuffer pixels) {
    VkImage target = self->image.image;
    const VkBufferImageCopy copy = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                    .imageExtent = {image->width, image->height, 1}};
    uint32_t levels = count_levels(image);
    for (uint32_t level = 0; level < levels; level++) {
        gpu_change_use(device, target, level, USE_NONE, USE_COPY_TO);
        if (level == 0) {
            vkCmdCopyBufferToImage(device->commands, pixels, target,
                                   VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &copy);
        } else {
            gpu_stretch(device, level_of(self, image, level - 1), level_of(self, image, level));
        }
        gpu_change_use(device, target, level, USE_COPY_TO, USE_COPY_FROM);
    }
    for (uint32_t level = 0; level < levels; level++) {
        gpu_change_use(device, target, level, USE_COPY_FROM, USE_SAMPLE);
    }
}

static bool upload(const texture *self, gpu *device, const picture *image) {
    size_t size = (size_t)image->width * image->height * sizeof(pixel);
    gpu_buffer staging = {0};
    bool done = gpu_reserve_buffer(device, &staging, size, VK_BUFFER_USAGE_TRANSFER_SRC_BIT) &&
                gpu_begin(device);
    if (done) {
        memcpy(staging.bytes, image->pixels, size);
        record_upload(self, device, image, staging.buffer);
        done = gpu_submit(device, VK_NULL_HANDLE, VK_NULL_HANDLE) && gpu_wait(device);
    }
    gpu_destroy_buffer(device, &staging);
    return done;
}

static bool create_sampler(texture *self, gpu *device, sampling how) {
    static const VkSamplerAddressMode modes[] = {
        [WRAP_REPEAT] = VK_SAMPLER_ADDRESS_MODE_REPEAT,
        [WRAP_CLAMP] = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        [WRAP_MIRROR] = VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT};
    const VkSamplerCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = how.blocky ? VK_FILTER_NEAREST : VK_FILTER_LINEAR,
        .minFilter = VK_FILTER_LINEAR,
        .mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR,
        .addressModeU = modes[how.across],
        .addressModeV = modes[how.down],
        .anisotropyEnable = device->anisotropic && !how.blocky,
        .maxAnisotropy = min_float(8, device->properties.limits.maxSamplerAnisotropy),
        .maxLod = VK_LOD_CLAMP_NONE};
    return gpu_check(device, vkCreateSampler(device->device, &info, NULL, &self->sampler),
                     "create a sampler");
}

bool texture_create(texture *self, gpu *device, const picture *image, sampling how) {
    const gpu_image_def def = {.format = VK_FORMAT_R8G8B8A8_SRGB,
                               .width = image->width,
                               .height = image->height,
                               .levels = count_levels(image),
                               .samples = VK_SAMPLE_COUNT_1_BIT,
                               .usage = VK_IMAGE_USAGE_SAMPLED_BIT |
                                        VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                        VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    return gpu_create_image(device, &self->image, &def) && upload(self, device, image) &&
           create_sampler(self, device, how);
}

void texture_destroy(texture *self, gpu *device) {
    vkDestroyDescriptorPool(device->device, self->descriptor.pool, NULL);
    vkDestroySampler(device->device, self->sampler, NULL);
    gpu_destroy_image(device, &self->image);
}
