// The GPU back end. This header needs none of Vulkan's: a VkBuffer is passed as a uint64_t, and the
// other handles as what they are. docs/gpu.md gives the barriers, and says which calls wait.
#ifndef BILLOW_VULKAN_H
#define BILLOW_VULKAN_H

#include <billow/world.h>

#define BW_MAX_FRAMES_IN_FLIGHT 4
#define BW_MAX_DRAWINGS 16 // Of one flock or liquid in a frame.

struct VkInstance_T;
struct VkPhysicalDevice_T;
struct VkDevice_T;
struct VkQueue_T;
struct VkCommandBuffer_T;

// A device and its compiled shaders, which any number of worlds share.
typedef struct bw_vulkan bw_vulkan;

// Stands for a PFN_vkGetInstanceProcAddr.
typedef void (*bw_vulkan_loader)(void);

typedef enum bw_backend { BW_BACKEND_CPU, BW_BACKEND_VULKAN } bw_backend;

typedef struct bw_vulkan_def {
    uint32_t size;
    const bw_allocator *allocator;
    bw_vulkan_loader loader; // Null finds the system's.

    // The host's device, of Vulkan 1.1 or later, which needs no feature or extension. With a null
    // `device`, billow makes its own.
    struct VkInstance_T *instance;
    struct VkPhysicalDevice_T *physical_device;
    struct VkDevice_T *device;
    struct VkQueue_T *queue; // It computes. No other thread may use it while billow submits.
    uint32_t queue_family;
    uint64_t pipeline_cache; // A VkPipelineCache, or 0.
    bool host_records;       // A step submits nothing, and is followed by bw_world_record.

    // For a device of billow's own.
    const char *device_name; // Part of its name. Null takes a discrete GPU before any other.
    bool validate;           // Any message of the validation layer then counts as a lost device.

    uint32_t frames_in_flight; // 2 by default. Each costs a copy of what a frame uploads.
    uint64_t memory_limit;     // The most bytes to take from Vulkan. There is none by default.
    bool minimum_limits;       // Uses only what every device has, whatever this one offers.
} bw_vulkan_def;
BW_DEFINE_DEFAULT(bw_vulkan_def)

typedef struct bw_vulkan_info {
    uint32_t size;
    char name[256];
    bool software;         // It runs on the CPU.
    uint32_t shared_bytes; // The limits in use, for a workgroup,
    uint32_t invocations;
    uint64_t buffer_bytes; // and for a buffer.
    uint64_t memory_bytes; // Held now, by all worlds.
} bw_vulkan_info;
BW_DEFINE_DEFAULT(bw_vulkan_info)

// An attribute that the device writes. The buffer has VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, and 0
// skips the attribute. Offset and stride are multiples of 4 bytes, and a stride of 0 is packed.
typedef struct bw_vulkan_output {
    uint64_t buffer;
    uint64_t offset;
    uint32_t stride;
} bw_vulkan_output;

// As bw_vertex_layout, on the device.
typedef struct bw_vulkan_vertex_layout {
    uint32_t size;
    uint32_t capacity;          // Vertices that the buffers have room for.
    bw_vulkan_output positions; // 3 floats
    bw_vulkan_output normals;   // 3 floats
    bw_vulkan_output tangents;  // 4 floats
} bw_vulkan_vertex_layout;
BW_DEFINE_DEFAULT(bw_vulkan_vertex_layout)

// Fails with BW_ERROR_DEVICE where there is no loader or no device, and with BW_ERROR_UNSUPPORTED
// in a build without Vulkan.
BW_API bw_vulkan *bw_vulkan_create(const bw_vulkan_def *def, bw_error *error);

// Each world that uses the device holds a reference of its own.
BW_API void bw_vulkan_release(bw_vulkan *vulkan);

// Also fails, with the cause, once the device is lost.
BW_API bw_status bw_vulkan_describe(bw_vulkan *vulkan, bw_vulkan_info *info, bw_error *error);

// Lets the world's objects move to a device. Null waits, and brings them all back to the CPU.
BW_API bw_status bw_world_use_vulkan(bw_world *world, bw_vulkan *vulkan);

// Records the last step's work, outside a render pass. The commands that this call recorded
// `frames_in_flight` calls ago must have finished.
BW_API bw_status bw_world_record(bw_world *world, struct VkCommandBuffer_T *commands);

// Returns when the device has done all of the world's work. Before this, or any other call that
// waits, submit whatever bw_world_record has recorded.
BW_API bw_status bw_world_wait(bw_world *world);

BW_API const char *bw_backend_name(bw_backend backend); // Null past the last.

#endif
