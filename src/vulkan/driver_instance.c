// Finding Vulkan at run time, and choosing a device.
#include "base/suggest.h"
#include "vulkan/driver.h"

#include <string.h>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN // Sockets would take common words, such as listen.
#include <windows.h>
#define LOADER_NAMES "vulkan-1.dll"
#define open_library(name) LoadLibraryA(name)
#define find_symbol(library, name) ((void *)(uintptr_t)GetProcAddress(library, name))
#define close_library(library) FreeLibrary(library)
#else
#include <dlfcn.h>
#define LOADER_NAMES "libvulkan.so.1", "libvulkan.so", "libvulkan.1.dylib", "libMoltenVK.dylib"
#define open_library(name) dlopen(name, RTLD_NOW | RTLD_LOCAL)
#define find_symbol(library, name) dlsym(library, name)
#define close_library(library) dlclose(library)
#endif

enum { MOST_DEVICES = 16, MOST_QUEUE_FAMILIES = 16 };

static bw_status find_loader(bw_vulkan *vulkan, bw_error *error) {
    static const char *const names[] = {LOADER_NAMES};
    PFN_vkGetInstanceProcAddr *loader = &vulkan->vk.GetInstanceProcAddr;
    *loader = (PFN_vkGetInstanceProcAddr)vulkan->def.loader;
    for (size_t i = 0; !*loader && !vulkan->library && i < sizeof names / sizeof *names; i++) {
        vulkan->library = open_library(names[i]);
    }
    if (vulkan->library) {
        void *symbol = find_symbol(vulkan->library, "vkGetInstanceProcAddr");
        memcpy((void *)loader, &symbol, sizeof *loader);
    }
    return *loader ? BW_OK : bwi_fail(error, BW_ERROR_DEVICE, "no Vulkan loader is installed");
}

static bw_status fail_without_driver(bw_error *error) {
    return bwi_fail(error, BW_ERROR_DEVICE, "no graphics driver here offers Vulkan 1.1");
}

static VKAPI_ATTR VkBool32 VKAPI_CALL hear(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                           VkDebugUtilsMessageTypeFlagsEXT types,
                                           const VkDebugUtilsMessengerCallbackDataEXT *data,
                                           void *vulkan) {
    (void)severity, (void)types;
    bw_error cause;
    bwi_error_set(&cause, BW_ERROR_DEVICE, "Vulkan validation: %s", data->pMessage);
    bwi_vulkan_lose(vulkan, &cause);
    return VK_FALSE;
}

static bw_status listen(bw_vulkan *vulkan, bw_error *error) {
    const VkDebugUtilsMessengerCreateInfoEXT info = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                           VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                       VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = hear,
        .pUserData = vulkan};
    VkResult result = vulkan->vk.CreateDebugUtilsMessengerEXT(vulkan->def.instance, &info, NULL,
                                                              &vulkan->messenger);
    return bwi_vulkan_check(vulkan, result, "listen to the validation layer", error);
}

static void find_instance_functions(bwi_functions *vk, VkInstance instance) {
#define FIND(name) vk->name = (PFN_vk##name)vk->GetInstanceProcAddr(instance, "vk" #name);
    INSTANCE_FUNCTIONS(FIND)
#undef FIND
}

static void find_device_functions(bwi_functions *vk, VkDevice device) {
#define FIND(name) vk->name = (PFN_vk##name)vk->GetDeviceProcAddr(device, "vk" #name);
    DEVICE_FUNCTIONS(FIND)
#undef FIND
}

static bw_status create_instance(bw_vulkan *vulkan, bw_error *error) {
    static const char *const layer = "VK_LAYER_KHRONOS_validation";
    static const char *const extensions[] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME,
                                             VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
    const VkValidationFeatureEnableEXT synchronisation =
        VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    const VkValidationFeaturesEXT features = {.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                              .enabledValidationFeatureCount = 1,
                                              .pEnabledValidationFeatures = &synchronisation};
    const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .pEngineName = "billow",
                                           .apiVersion = VK_API_VERSION_1_1};
    bool validate = vulkan->def.validate;
    const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                       .pNext = validate ? &features : NULL,
                                       .pApplicationInfo = &application,
                                       .enabledLayerCount = validate ? 1 : 0,
                                       .ppEnabledLayerNames = &layer,
                                       .enabledExtensionCount = validate ? 2 : 0,
                                       .ppEnabledExtensionNames = extensions};
    PFN_vkCreateInstance create =
        (PFN_vkCreateInstance)vulkan->vk.GetInstanceProcAddr(NULL, "vkCreateInstance");
    VkInstance instance = NULL;
    VkResult result = create ? create(&info, NULL, &instance) : VK_ERROR_INCOMPATIBLE_DRIVER;
    if (result == VK_ERROR_LAYER_NOT_PRESENT) {
        return bwi_fail(error, BW_ERROR_DEVICE, "Vulkan's validation layer is not installed");
    }
    if (result != VK_SUCCESS) {
        return result == VK_ERROR_INCOMPATIBLE_DRIVER
                   ? fail_without_driver(error)
                   : bwi_vulkan_check(vulkan, result, "start Vulkan", error);
    }
    vulkan->def.instance = instance;
    find_instance_functions(&vulkan->vk, instance);
    return validate ? listen(vulkan, error) : BW_OK;
}

// A family of queues that computes, or BW_NONE.
static uint32_t find_queue_family(const bw_vulkan *vulkan, VkPhysicalDevice device) {
    VkQueueFamilyProperties families[MOST_QUEUE_FAMILIES];
    uint32_t count = 0;
    vulkan->vk.GetPhysicalDeviceQueueFamilyProperties(device, &count, NULL);
    count = min_u32(count, MOST_QUEUE_FAMILIES);
    vulkan->vk.GetPhysicalDeviceQueueFamilyProperties(device, &count, families);
    for (uint32_t i = 0; i < count; i++) {
        if (families[i].queueFlags & VK_QUEUE_COMPUTE_BIT) {
            return i;
        }
    }
    return BW_NONE;
}

static int rank(VkPhysicalDeviceType type) {
    return type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU ? 3
           : type == VK_PHYSICAL_DEVICE_TYPE_CPU        ? 1
                                                        : 2;
}

static bw_status choose_device(bw_vulkan *vulkan, bw_error *error) {
    bw_vulkan_def *def = &vulkan->def;
    VkPhysicalDevice devices[MOST_DEVICES];
    VkPhysicalDeviceProperties properties[MOST_DEVICES];
    uint32_t count = MOST_DEVICES;
    if (vulkan->vk.EnumeratePhysicalDevices(def->instance, &count, devices) < 0) {
        count = 0;
    }
    bwi_suggester others = bwi_suggest_start(def->device_name ? def->device_name : "");
    int best = 0;
    for (uint32_t i = 0; i < count; i++) {
        vulkan->vk.GetPhysicalDeviceProperties(devices[i], &properties[i]);
        uint32_t family = find_queue_family(vulkan, devices[i]);
        if (family == BW_NONE || properties[i].apiVersion < VK_API_VERSION_1_1) {
            continue;
        }
        bwi_suggest_offer(&others, properties[i].deviceName);
        if (rank(properties[i].deviceType) > best &&
            strstr(properties[i].deviceName, others.wanted)) {
            best = rank(properties[i].deviceType);
            def->physical_device = devices[i];
            def->queue_family = family;
        }
    }
    if (best == 0 && others.count > 0) {
        bwi_suggest_fail(&others, "graphics device", error);
        return BW_ERROR_UNKNOWN_NAME;
    }
    return best > 0 ? BW_OK : fail_without_driver(error);
}

static bw_status create_device(bw_vulkan *vulkan, bw_error *error) {
    bw_vulkan_def *def = &vulkan->def;
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueFamilyIndex = def->queue_family,
                                           .queueCount = 1,
                                           .pQueuePriorities = &priority};
    const VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                     .queueCreateInfoCount = 1,
                                     .pQueueCreateInfos = &queue};
    VkDevice device = NULL;
    VkResult result = vulkan->vk.CreateDevice(def->physical_device, &info, NULL, &device);
    if (result != VK_SUCCESS) {
        return bwi_vulkan_check(vulkan, result, "open the graphics device", error);
    }
    def->device = device;
    find_device_functions(&vulkan->vk, device);
    vulkan->vk.GetDeviceQueue(device, def->queue_family, 0, &def->queue);
    return BW_OK;
}

bw_status bwi_vulkan_open(bw_vulkan *vulkan, bw_error *error) {
    bw_status status = find_loader(vulkan, error);
    if (status == BW_OK && !vulkan->owns_device) {
        find_instance_functions(&vulkan->vk, vulkan->def.instance);
        find_device_functions(&vulkan->vk, vulkan->def.device);
        return BW_OK;
    }
    status = status == BW_OK ? create_instance(vulkan, error) : status;
    status = status == BW_OK ? choose_device(vulkan, error) : status;
    return status == BW_OK ? create_device(vulkan, error) : status;
}

void bwi_vulkan_close(bw_vulkan *vulkan) {
    if (vulkan->owns_device && vulkan->def.device) {
        vulkan->vk.DestroyDevice(vulkan->def.device, NULL);
    }
    if (vulkan->messenger) {
        vulkan->vk.DestroyDebugUtilsMessengerEXT(vulkan->def.instance, vulkan->messenger, NULL);
    }
    if (vulkan->owns_device && vulkan->def.instance) {
        vulkan->vk.DestroyInstance(vulkan->def.instance, NULL);
    }
    if (vulkan->library) {
        close_library(vulkan->library);
    }
}
