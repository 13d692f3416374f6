// Vulkan itself: its functions, a device, and the frames that a world has in flight on it.
#ifndef BILLOW_VULKAN_DRIVER_H
#define BILLOW_VULKAN_DRIVER_H

#include "base/error.h"
#include "base/maths.h"
#include "base/thread.h"
#include "vulkan/gpu.h"

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include <stdatomic.h>

// clang-format off
#define INSTANCE_FUNCTIONS(X)                                                                      \
    X(DestroyInstance) X(EnumeratePhysicalDevices) X(GetPhysicalDeviceProperties)                  \
    X(GetPhysicalDeviceMemoryProperties) X(GetPhysicalDeviceQueueFamilyProperties)                 \
    X(CreateDevice) X(GetDeviceProcAddr) X(CreateDebugUtilsMessengerEXT)                           \
    X(DestroyDebugUtilsMessengerEXT)

#define DEVICE_FUNCTIONS(X)                                                                        \
    X(DestroyDevice) X(GetDeviceQueue) X(QueueSubmit) X(QueueWaitIdle) X(CreateFence)              \
    X(DestroyFence) X(ResetFences) X(GetFenceStatus) X(WaitForFences) X(CreateBuffer)              \
    X(DestroyBuffer) X(GetBufferMemoryRequirements) X(AllocateMemory) X(FreeMemory)                \
    X(BindBufferMemory) X(MapMemory) X(CreateShaderModule) X(DestroyShaderModule)                  \
    X(CreateComputePipelines) X(DestroyPipeline) X(CreatePipelineLayout) X(DestroyPipelineLayout)  \
    X(CreateDescriptorSetLayout) X(DestroyDescriptorSetLayout) X(CreateDescriptorPool)             \
    X(DestroyDescriptorPool) X(ResetDescriptorPool) X(AllocateDescriptorSets)                      \
    X(UpdateDescriptorSets) X(CreateCommandPool) X(DestroyCommandPool) X(AllocateCommandBuffers)   \
    X(BeginCommandBuffer) X(EndCommandBuffer) X(CmdBindPipeline) X(CmdBindDescriptorSets)          \
    X(CmdPushConstants) X(CmdDispatch) X(CmdDispatchIndirect) X(CmdCopyBuffer) X(CmdFillBuffer)    \
    X(CmdPipelineBarrier)
// clang-format on

#define DECLARE_FUNCTION(name) PFN_vk##name name;
typedef struct bwi_functions {
    PFN_vkGetInstanceProcAddr GetInstanceProcAddr;
    INSTANCE_FUNCTIONS(DECLARE_FUNCTION)
    DEVICE_FUNCTIONS(DECLARE_FUNCTION)
} bwi_functions;
#undef DECLARE_FUNCTION

// Most handles are pointers on one machine and integers on another.
#if VK_USE_64_BIT_PTR_DEFINES
#define HANDLE_AS(type, number) ((type)(uintptr_t)(number)) // NOLINT(performance-no-int-to-ptr)
#else
#define HANDLE_AS(type, number) (number)
#endif

struct bw_vulkan {
    bwi_arena arena; // Holds this too.
    atomic_uint references;
    bw_vulkan_def def; // With the handles that billow made, if it did.
    bool owns_device;
    void *library;
    bwi_functions vk;
    VkDebugUtilsMessengerEXT messenger;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceMemoryProperties memory;
    bwi_gpu_limits limits;
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;

    bwi_mutex mutex; // For the queue, the arena, the pipelines and the count of bytes.
    struct bwi_pipeline *pipelines;
    uint64_t memory_bytes;

    atomic_flag failing;
    atomic_bool failed; // Set once `failure` is written.
    bw_error failure;
};

// One recording's resources.
typedef struct bwi_flight {
    VkCommandBuffer commands;
    VkFence fence;
    bool submitted; // The fence has yet to be waited for.
    uint64_t serial;
    VkDescriptorPool *pools;
    uint32_t pool_count;
    uint32_t set_count; // In use.
} bwi_flight;

typedef struct bwi_transfer {
    bwi_range from;
    uint64_t to;
    size_t to_offset;
} bwi_transfer;

typedef struct bwi_retired {
    bwi_buffer buffer;
    uint64_t serial; // The last recording that may use it.
} bwi_retired;

typedef struct bwi_frames {
    bwi_mutex mutex;
    VkCommandPool command_pool;
    bwi_flight flights[BWI_MOST_SLOTS];
    bool host_has_work; // It has recorded since the last wait.

    VkCommandBuffer commands; // Being recorded.
    uint64_t bound_pipeline;

    bwi_transfer *transfers;
    uint32_t transfer_count;
    bwi_buffer staging;
    size_t staged_bytes;
    bwi_buffer reading;
    bwi_retired *retired; // With room for every buffer, so that releasing one cannot fail.
    uint32_t retired_count;
    uint32_t buffer_count;
} bwi_frames;

// driver_instance.c. Finds the functions, and makes an instance and a device unless they are given.
bw_status bwi_vulkan_open(bw_vulkan *vulkan, bw_error *error);
void bwi_vulkan_close(bw_vulkan *vulkan);

// driver_device.c. `action` completes "could not ...".
bw_status bwi_vulkan_check(bw_vulkan *vulkan, VkResult result, const char *action, bw_error *error);
void bwi_vulkan_lose(bw_vulkan *vulkan, const bw_error *cause);

// driver_kernels.c
bw_status bwi_vulkan_create_layouts(bw_vulkan *vulkan, bw_error *error);
void bwi_vulkan_destroy_kernels(bw_vulkan *vulkan);

// driver_buffers.c
void bwi_gpu_record_transfers(bwi_gpu *gpu);
void bwi_gpu_free_retired(bwi_gpu *gpu, uint64_t up_to_serial);

// driver_frames.c. Any failure here is the world's last on this device.
bool bwi_gpu_check(bwi_gpu *gpu, VkResult result, const char *action);

// Does all work so far and then a copy, which may be null, and waits.
bw_status bwi_gpu_run_errand(bwi_gpu *gpu, const bwi_transfer *copy);

// driver_commands.c
void bwi_gpu_barrier_for_host(bwi_gpu *gpu);

#endif
