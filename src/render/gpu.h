// A Vulkan 1.1 device, with one queue and one command buffer. Like an arena, it remembers its first
// failure: functions here return false, and `error` has the cause.
#ifndef BILLOW_RENDER_GPU_H
#define BILLOW_RENDER_GPU_H

#include "render/renderer.h"

#include <volk.h>

typedef struct gpu {
    VkInstance instance;
    VkDebugUtilsMessengerEXT messenger;
    VkSurfaceKHR surface; // Null without a window.
    VkPhysicalDevice physical;
    VkPhysicalDeviceProperties properties;
    bool anisotropic;
    bool large_points;
    uint32_t queue_family;
    VkDevice device;
    VkQueue queue;
    VkCommandPool command_pool;
    VkCommandBuffer commands;
    VkFence fence;
    bool working; // The fence has yet to be waited for.
    bw_error error;
} gpu;

// Memory that the host can write and read.
typedef struct gpu_buffer {
    VkBuffer buffer;
    VkDeviceMemory memory;
    VkDeviceSize size;
    uint8_t *bytes;
} gpu_buffer;

typedef struct gpu_image_def {
    VkFormat format;
    uint32_t width, height;
    uint32_t levels;
    VkSampleCountFlagBits samples;
    VkImageUsageFlags usage;
} gpu_image_def;

typedef struct gpu_image {
    VkImage image;
    VkDeviceMemory memory;
    VkImageView view;
} gpu_image;

// What an image is being used for, which gives its layout and what must wait for what.
typedef enum image_use { USE_NONE, USE_COPY_FROM, USE_COPY_TO, USE_SAMPLE, USE_PRESENT } image_use;

// instance.c
bool gpu_create_instance(gpu *self, window *target);
void gpu_destroy_instance(gpu *self);
bool gpu_fail_without_driver(gpu *self);

// device.c. Closing is safe after any failure.
bool gpu_open(gpu *self, window *target);
void gpu_close(gpu *self);

// `action` completes "could not ...".
bool gpu_check(gpu *self, VkResult result, const char *action);

// Beginning waits for the commands submitted before. Either semaphore may be null.
bool gpu_begin(gpu *self);
bool gpu_submit(gpu *self, VkSemaphore before_copying, VkSemaphore when_done);
bool gpu_wait(gpu *self);

// memory.c. Reserving loses the buffer's contents when it must grow. The host cannot see a local
// one.
bool gpu_reserve_buffer(gpu *self, gpu_buffer *buffer, VkDeviceSize size, VkBufferUsageFlags usage);
bool gpu_reserve_local_buffer(gpu *self, gpu_buffer *buffer, VkDeviceSize size,
                              VkBufferUsageFlags usage);
void gpu_destroy_buffer(gpu *self, gpu_buffer *buffer);
bool gpu_create_image(gpu *self, gpu_image *image, const gpu_image_def *def);
void gpu_destroy_image(gpu *self, gpu_image *image);
void gpu_change_use(gpu *self, VkImage image, uint32_t level, image_use before, image_use after);

// Records a filtered copy between whole levels of colour images.
typedef struct gpu_level {
    VkImage image;
    uint32_t level;
    uint32_t width, height;
} gpu_level;

void gpu_stretch(gpu *self, gpu_level from, gpu_level to);

#endif
