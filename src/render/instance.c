// Finding Vulkan at run time, and listening to its validation layer.
#include "base/error.h"
#include "render/gpu.h"
#include "render/window_surface.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_EXTENSIONS = 16 };

static const char *const VALIDATION_LAYER = "VK_LAYER_KHRONOS_validation";

static bool fail_for_want_of(gpu *self, const char *missing, const char *packages) {
    bwi_error_set(&self->error, BW_ERROR_DEVICE,
                  "%s; on Debian or Ubuntu, run: sudo apt install %s", missing, packages);
    return false;
}

static VKAPI_ATTR VkBool32 VKAPI_CALL hear(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                           VkDebugUtilsMessageTypeFlagsEXT types,
                                           const VkDebugUtilsMessengerCallbackDataEXT *data,
                                           void *user) {
    (void)severity;
    (void)types;
    gpu *self = user;
    fprintf(stderr, "%s\n", data->pMessage);
    if (self->error.status == BW_OK) {
        bwi_error_set(&self->error, BW_ERROR_DEVICE, "Vulkan validation: %s", data->pMessage);
    }
    return VK_FALSE;
}

// General messages are left out: they are the loader's remarks on drivers for other hardware.
static VkDebugUtilsMessengerCreateInfoEXT describe_messenger(gpu *self) {
    return (VkDebugUtilsMessengerCreateInfoEXT){
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                           VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                       VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = hear,
        .pUserData = self};
}

static bool create(gpu *self, const VkInstanceCreateInfo *info) {
    VkResult result = vkCreateInstance(info, NULL, &self->instance);
    if (result == VK_SUCCESS) {
        volkLoadInstance(self->instance);
        return true;
    }
    self->instance = VK_NULL_HANDLE;
    if (result == VK_ERROR_LAYER_NOT_PRESENT) {
        return fail_for_want_of(self, "BILLOW_VALIDATE needs the validation layer",
                                "vulkan-validationlayers");
    }
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER) {
        return gpu_fail_without_driver(self);
    }
    return gpu_check(self, result, "start Vulkan");
}

static bool create_validated(gpu *self, VkInstanceCreateInfo info, const char **extensions) {
    const VkValidationFeatureEnableEXT synchronisation =
        VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    const VkDebugUtilsMessengerCreateInfoEXT messenger = describe_messenger(self);
    const VkValidationFeaturesEXT features = {.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                              .pNext = &messenger,
                                              .enabledValidationFeatureCount = 1,
                                              .pEnabledValidationFeatures = &synchronisation};
    extensions[info.enabledExtensionCount++] = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    extensions[info.enabledExtensionCount++] = VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME;
    info.pNext = &features;
    info.enabledLayerCount = 1;
    info.ppEnabledLayerNames = &VALIDATION_LAYER;
    if (!create(self, &info)) {
        return false;
    }
    VkResult result =
        vkCreateDebugUtilsMessengerEXT(self->instance, &messenger, NULL, &self->messenger);
    return gpu_check(self, result, "listen to the validation layer");
}

static bool wants_validation(void) {
    const char *setting = getenv("BILLOW_VALIDATE");
    return setting && setting[0] != '\0' && strcmp(setting, "0") != 0;
}

bool gpu_fail_without_driver(gpu *self) {
    return fail_for_want_of(self, "no graphics driver here offers Vulkan 1.1",
                            "mesa-vulkan-drivers");
}

bool gpu_create_instance(gpu *self, window *target) {
    if (volkInitialize() != VK_SUCCESS) {
        return fail_for_want_of(self, "drawing needs the Vulkan loader, which is not installed",
                                "libvulkan1 mesa-vulkan-drivers");
    }
    const char *extensions[MAX_EXTENSIONS + 2];
    uint32_t count = target ? window_list_extensions(target, extensions, MAX_EXTENSIONS) : 0;
    if (target && count == 0) {
        return gpu_fail_without_driver(self);
    }
    const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .pApplicationName = "billow",
                                           .apiVersion = VK_API_VERSION_1_1};
    const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                       .pApplicationInfo = &application,
                                       .enabledExtensionCount = count,
                                       .ppEnabledExtensionNames = extensions};
    if (!(wants_validation() ? create_validated(self, info, extensions) : create(self, &info))) {
        return false;
    }
    return !target || gpu_check(self, window_create_surface(target, self->instance, &self->surface),
                                "draw in the window");
}

void gpu_destroy_instance(gpu *self) {
    if (self->surface) {
        vkDestroySurfaceKHR(self->instance, self->surface, NULL);
    }
    if (self->messenger) {
        vkDestroyDebugUtilsMessengerEXT(self->instance, self->messenger, NULL);
    }
    if (self->instance) {
        vkDestroyInstance(self->instance, NULL);
    }
}
