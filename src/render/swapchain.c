#include "render/swapchain.h"

#include "base/error.h"

enum { MAX_SURFACE_FORMATS = 256 };

static const char *const ACTION = "draw in the window";

void swapchain_destroy(swapchain *self, gpu *device) {
    if (!self->handle) {
        return;
    }
    for (uint32_t i = 0; i < self->image_count; i++) {
        vkDestroySemaphore(device->device, self->drawn[i], NULL);
    }
    vkDestroySemaphore(device->device, self->acquired, NULL);
    vkDestroySwapchainKHR(device->device, self->handle, NULL);
    *self = (swapchain){0};
}

static bool choose_format(gpu *device, VkSurfaceFormatKHR *chosen) {
    VkSurfaceFormatKHR formats[MAX_SURFACE_FORMATS];
    uint32_t count = MAX_SURFACE_FORMATS;
    VkResult result =
        vkGetPhysicalDeviceSurfaceFormatsKHR(device->physical, device->surface, &count, formats);
    if (!gpu_check(device, result, ACTION)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        VkFormat format = formats[i].format;
        if (format == VK_FORMAT_B8G8R8A8_SRGB || format == VK_FORMAT_R8G8B8A8_SRGB) {
            *chosen = formats[i];
            return true;
        }
    }
    bwi_error_set(&device->error, BW_ERROR_DEVICE, "the display offers no 24-bit sRGB colour");
    return false;
}

// Where the window has no size of its own, as on Wayland, the swapchain gives it one.
static VkExtent2D choose_extent(const VkSurfaceCapabilitiesKHR *offer, VkExtent2D asked) {
    if (offer->currentExtent.width != UINT32_MAX) {
        return offer->currentExtent;
    }
    VkExtent2D least = offer->minImageExtent;
    VkExtent2D most = offer->maxImageExtent;
    return (VkExtent2D){min_u32(max_u32(asked.width, least.width), most.width),
                        min_u32(max_u32(asked.height, least.height), most.height)};
}

static bool create_semaphore(gpu *device, VkSemaphore *semaphore) {
    const VkSemaphoreCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    return gpu_check(device, vkCreateSemaphore(device->device, &info, NULL, semaphore), ACTION);
}

static bool take_images(swapchain *self, gpu *device) {
    uint32_t count = 0;
    gpu_check(device, vkGetSwapchainImagesKHR(device->device, self->handle, &count, NULL), ACTION);
    VkResult result = VK_ERROR_TOO_MANY_OBJECTS;
    if (count <= MAX_SWAPCHAIN_IMAGES) {
        self->image_count = count;
        result = vkGetSwapchainImagesKHR(device->device, self->handle, &count, self->images);
    }
    bool taken = gpu_check(device, result, ACTION) && create_semaphore(device, &self->acquired);
    for (uint32_t i = 0; taken && i < count; i++) {
        taken = create_semaphore(device, &self->drawn[i]);
    }
    return taken;
}

static bool create(swapchain *self, gpu *device, VkExtent2D asked) {
    VkSurfaceCapabilitiesKHR offer;
    VkSurfaceFormatKHR format;
    if (!choose_format(device, &format) ||
        !gpu_check(
            device,
            vkGetPhysicalDeviceSurfaceCapabilitiesKHR(device->physical, device->surface, &offer),
            ACTION)) {
        return false;
    }
    self->asked = asked;
    self->extent = choose_extent(&offer, asked);
    if (self->extent.width == 0 || self->extent.height == 0) {
        return false;
    }
    VkCompositeAlphaFlagsKHR alphas = offer.supportedCompositeAlpha;
    const VkSwapchainCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = device->surface,
        .minImageCount = offer.minImageCount,
        .imageFormat = format.format,
        .imageColorSpace = format.colorSpace,
        .imageExtent = self->extent,
        .imageArrayLayers = 1,
        .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
        .preTransform = offer.currentTransform,
        .compositeAlpha = alphas & (~alphas + 1), // The lowest bit is "opaque".
        .presentMode = VK_PRESENT_MODE_FIFO_KHR,
        .clipped = VK_TRUE};
    return gpu_check(device, vkCreateSwapchainKHR(device->device, &info, NULL, &self->handle),
                     ACTION) &&
           take_images(self, device);
}

// A window that changes size spoils its swapchain, which is no failure.
static bool check_window(swapchain *self, gpu *device, VkResult result) {
    self->stale |= result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_SUBOPTIMAL_KHR;
    return result != VK_ERROR_OUT_OF_DATE_KHR && gpu_check(device, result, ACTION);
}

bool swapchain_acquire(swapchain *self, gpu *device, uint32_t width, uint32_t height) {
    if (!gpu_wait(device)) {
        return false;
    }
    if (self->stale || self->asked.width != width || self->asked.height != height) {
        if (!gpu_check(device, vkDeviceWaitIdle(device->device), ACTION)) {
            return false;
        }
        swapchain_destroy(self, device);
    }
    if (!self->handle && !create(self, device, (VkExtent2D){width, height})) {
        return false;
    }
    return check_window(self, device,
                        vkAcquireNextImageKHR(device->device, self->handle, UINT64_MAX,
                                              self->acquired, VK_NULL_HANDLE, &self->current));
}

bool swapchain_present(swapchain *self, gpu *device, gpu_level source) {
    VkImage image = self->images[self->current];
    gpu_change_use(device, image, 0, USE_NONE, USE_COPY_TO);
    gpu_stretch(device, source, (gpu_level){image, 0, self->extent.width, self->extent.height});
    gpu_change_use(device, image, 0, USE_COPY_TO, USE_PRESENT);
    const VkPresentInfoKHR info = {.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                   .waitSemaphoreCount = 1,
                                   .pWaitSemaphores = &self->drawn[self->current],
                                   .swapchainCount = 1,
                                   .pSwapchains = &self->handle,
                                   .pImageIndices = &self->current};
    return gpu_submit(device, self->acquired, self->drawn[self->current]) &&
           check_window(self, device, vkQueuePresentKHR(device->queue, &info));
}
