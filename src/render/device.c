// Choosing a device, and running commands on it.
#include "base/error.h"
#include "base/suggest.h"
#include "render/gpu.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_DEVICES = 16, MAX_QUEUE_FAMILIES = 16 };

bool gpu_check(gpu *self, VkResult result, const char *action) {
    if (self->error.status != BW_OK) {
        return false;
    }
    if (result == VK_ERROR_DEVICE_LOST) {
        bwi_error_set(&self->error, BW_ERROR_DEVICE,
                      "the graphics device \"%s\" was lost, as when its driver restarts; run the "
                      "command again, or pick another device with BILLOW_DEVICE",
                      self->properties.deviceName);
    } else if (result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY) {
        bwi_error_set(&self->error, BW_ERROR_OUT_OF_MEMORY, "could not %s: out of graphics memory",
                      action);
    } else if (result < 0) {
        bwi_error_set(&self->error, BW_ERROR_DEVICE, "could not %s: Vulkan error %d", action,
                      result);
    }
    return result >= 0;
}

// A family of queues that draws and computes, and presents if there is a window, or BW_NONE.
static uint32_t find_queue_family(const gpu *self, VkPhysicalDevice device) {
    const VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
    uint32_t count = 0;
    vkGetPhysicalDeviceQueueFamilyProperties(device, &count, NULL);
    count = min_u32(count, MAX_QUEUE_FAMILIES);
    vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families);
    for (uint32_t i = 0; i < count; i++) {
        VkBool32 presents = !self->surface;
        if (self->surface) {
            vkGetPhysicalDeviceSurfaceSupportKHR(device, i, self->surface, &presents);
        }
        if (presents && (families[i].queueFlags & needed) == needed) {
            return i;
        }
    }
    return BW_NONE;
}

static int rank(VkPhysicalDeviceType type) {
    switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU:
        return 3;
    case VK_PHYSICAL_DEVICE_TYPE_CPU:
        return 1;
    default:
        return 2;
    }
}

static bool choose_device(gpu *self) {
    VkPhysicalDevice devices[MAX_DEVICES];
    VkPhysicalDeviceProperties properties[MAX_DEVICES];
    uint32_t count = MAX_DEVICES;
    if (vkEnumeratePhysicalDevices(self->instance, &count, devices) < 0) {
        count = 0;
    }
    const char *wanted = getenv("BILLOW_DEVICE");
    bwi_suggester others = bwi_suggest_start(wanted ? wanted : "");
    for (uint32_t i = 0; i < count; i++) {
        vkGetPhysicalDeviceProperties(devices[i], &properties[i]);
        uint32_t family = find_queue_family(self, devices[i]);
        if (family == BW_NONE || properties[i].apiVersion < VK_API_VERSION_1_1) {
            continue;
        }
        bwi_suggest_offer(&others, properties[i].deviceName);
        bool better =
            !self->physical || rank(properties[i].deviceType) > rank(self->properties.deviceType);
        if (better && strstr(properties[i].deviceName, others.wanted)) {
            self->physical = devices[i];
            self->properties = properties[i];
            self->queue_family = family;
        }
    }
    if (!self->physical && others.count > 0) {
        bwi_suggest_fail(&others, "graphics device", &self->error);
        bwi_error_prefix(&self->error, "BILLOW_DEVICE");
        return false;
    }
    return self->physical || gpu_fail_without_driver(self);
}

static bool create_device(gpu *self) {
    VkPhysicalDeviceFeatures offered;
    vkGetPhysicalDeviceFeatures(self->physical, &offered);
    // On a software driver, anisotropic filtering takes longer than the rest of a frame.
    self->anisotropic =
        offered.samplerAnisotropy && self->properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU;
    self->large_points = offered.largePoints;
    const VkPhysicalDeviceFeatures features = {.samplerAnisotropy = self->anisotropic,
                                               .largePoints = self->large_points};
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueFamilyIndex = self->queue_family,
                                           .queueCount = 1,
                                           .pQueuePriorities = &priority};
    const char *swapchain = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
    const VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                     .queueCreateInfoCount = 1,
                                     .pQueueCreateInfos = &queue,
                                     .enabledExtensionCount = self->surface ? 1 : 0,
                                     .ppEnabledExtensionNames = &swapchain,
                                     .pEnabledFeatures = &features};
    if (!gpu_check(self, vkCreateDevice(self->physical, &info, NULL, &self->device),
                   "open the graphics device")) {
        return false;
    }
    vkGetDeviceQueue(self->device, self->queue_family, 0, &self->queue);
    return true;
}

static bool create_commands(gpu *self) {
    const char *action = "create a command buffer";
    const VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                          .queueFamilyIndex = self->queue_family};
    if (!gpu_check(self, vkCreateFence(self->device, &fence, NULL, &self->fence), action) ||
        !gpu_check(self, vkCreateCommandPool(self->device, &pool, NULL, &self->command_pool),
                   action)) {
        return false;
    }
    const VkCommandBufferAllocateInfo info = {.sType =
                                                  VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                              .commandPool = self->command_pool,
                                              .commandBufferCount = 1};
    return gpu_check(self, vkAllocateCommandBuffers(self->device, &info, &self->commands), action);
}

bool gpu_open(gpu *self, window *target) {
    return gpu_create_instance(self, target) && choose_device(self) && create_device(self) &&
           create_commands(self);
}

void gpu_close(gpu *self) {
    if (self->device) {
        vkDestroyCommandPool(self->device, self->command_pool, NULL);
        vkDestroyFence(self->device, self->fence, NULL);
        vkDestroyDevice(self->device, NULL);
    }
    gpu_destroy_instance(self);
}

bool gpu_wait(gpu *self) {
    if (!self->working) {
        return self->error.status == BW_OK;
    }
    self->working = false;
    return gpu_check(self, vkWaitForFences(self->device, 1, &self->fence, VK_TRUE, UINT64_MAX),
                     "finish drawing") &&
           gpu_check(self, vkResetFences(self->device, 1, &self->fence), "finish drawing");
}

bool gpu_begin(gpu *self) {
    const VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                           .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    return gpu_wait(self) &&
           gpu_check(self, vkBeginCommandBuffer(self->commands, &info), "start drawing");
}

bool gpu_submit(gpu *self, VkSemaphore before_copying, VkSemaphore when_done) {
    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_TRANSFER_BIT;
    const VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                               .waitSemaphoreCount = before_copying ? 1 : 0,
                               .pWaitSemaphores = &before_copying,
                               .pWaitDstStageMask = &stage,
                               .commandBufferCount = 1,
                               .pCommandBuffers = &self->commands,
                               .signalSemaphoreCount = when_done ? 1 : 0,
                               .pSignalSemaphores = &when_done};
    self->working = gpu_check(self, vkEndCommandBuffer(self->commands), "draw") &&
                    gpu_check(self, vkQueueSubmit(self->queue, 1, &info, self->fence), "draw");
    return self->working;
}
