// A window's images. A finished frame is copied to one, so windows and pictures are drawn alike.
#ifndef BILLOW_RENDER_SWAPCHAIN_H
#define BILLOW_RENDER_SWAPCHAIN_H

#include "render/gpu.h"

enum { MAX_SWAPCHAIN_IMAGES = 16 };

typedef struct swapchain {
    VkSwapchainKHR handle;
    VkExtent2D extent;
    VkExtent2D asked; // The size that it was made for.
    bool stale;
    uint32_t image_count;
    uint32_t current;
    VkImage images[MAX_SWAPCHAIN_IMAGES];
    VkSemaphore drawn[MAX_SWAPCHAIN_IMAGES];
    VkSemaphore acquired;
} swapchain;

// False with no failure in the device means that the window cannot be drawn in just now.
bool swapchain_acquire(swapchain *self, gpu *device, uint32_t width, uint32_t height);

// Ends the device's commands with a copy of the source, and shows it.
bool swapchain_present(swapchain *self, gpu *device, gpu_level source);

// The device must be idle.
void swapchain_destroy(swapchain *self, gpu *device);

#endif
