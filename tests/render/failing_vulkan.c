// Passes everything to the real Vulkan loader, but loses the device after the number of submissions
// in SUBMISSIONS_BEFORE_LOSS.
#define VK_NO_PROTOTYPES
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

__attribute__((visibility("default"))) PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance,
                                                                                const char *name);

static PFN_vkQueueSubmit real_submit;
static PFN_vkGetDeviceProcAddr real_find_on_device;

static VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo *infos, VkFence fence) {
    static long submissions;
    const char *limit = getenv("SUBMISSIONS_BEFORE_LOSS");
    if (limit && submissions++ >= strtol(limit, NULL, 10)) {
        return VK_ERROR_DEVICE_LOST;
    }
    return real_submit(queue, count, infos, fence);
}

static PFN_vkVoidFunction find_on_device(VkDevice device, const char *name) {
    if (strcmp(name, "vkQueueSubmit") != 0) {
        return real_find_on_device(device, name);
    }
    real_submit = (PFN_vkQueueSubmit)real_find_on_device(device, name);
    return (PFN_vkVoidFunction)submit;
}

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *name) {
    static PFN_vkGetInstanceProcAddr real_find;
    if (!real_find) {
        void *symbol = dlsym(dlopen(REAL_LOADER, RTLD_NOW), "vkGetInstanceProcAddr");
        memcpy(&real_find, &symbol, sizeof symbol);
    }
    if (strcmp(name, "vkGetDeviceProcAddr") == 0) {
        real_find_on_device = (PFN_vkGetDeviceProcAddr)real_find(instance, name);
        return (PFN_vkVoidFunction)find_on_device;
    }
    if (strcmp(name, "vkQueueSubmit") != 0) {
        return real_find(instance, name);
    }
    real_submit = (PFN_vkQueueSubmit)real_find(instance, name);
    return (PFN_vkVoidFunction)submit;
}
