// One world's work on a device, with none of Vulkan's types. Files named driver_*.c implement it,
// and absent.c stands in for them in a build without Vulkan.
//
// Whatever runs on the device is a client. While the world steps, a client only notes what is to be
// done, and writes what it uploads into its share of the present slot. Afterwards, on the caller's
// thread, it is asked to record.
#ifndef BILLOW_VULKAN_GPU_H
#define BILLOW_VULKAN_GPU_H

#include "base/arena.h"

#include <billow/vulkan.h>

// Every shader has these storage buffers, as set 0, and up to this many bytes of push constants.
enum { BWI_BINDINGS = 4, BWI_PUSH_BYTES = 128 };

enum { BWI_MOST_SLOTS = BW_MAX_FRAMES_IN_FLIGHT + 1 };
enum { BWI_MOST_CONSTANTS = 8 };

// A bound range starts at a multiple of this.
enum { BWI_BINDING_ALIGNMENT = 256 };

typedef struct bwi_gpu_limits {
    uint32_t shared_bytes;
    uint32_t invocations; // A power of two, all of which may lie along x.
    uint32_t groups;      // Along any axis of a dispatch.
    size_t buffer_bytes;
    bool software;
    uint32_t row_groups; // Along x alone.
} bwi_gpu_limits;

typedef enum bwi_residence { BWI_ON_DEVICE, BWI_TO_DEVICE, BWI_FROM_DEVICE } bwi_residence;

// Starts as all zeros. It serves for storage, copies, vertices and indirect commands.
typedef struct bwi_buffer {
    uint64_t handle;
    uint64_t memory;
    size_t size;
    size_t taken;   // From Vulkan, which may be more.
    uint8_t *bytes; // Null on the device. Memory that goes to the device is slow to read.
} bwi_buffer;

typedef struct bwi_range {
    uint64_t buffer;
    size_t offset;
    size_t size;
} bwi_range;

typedef struct bwi_kernel {
    uint64_t pipeline;
} bwi_kernel;

typedef struct bwi_gpu bwi_gpu;

typedef struct bwi_gpu_client {
    struct bwi_gpu_client *next;
    // Records what has been asked of it since the last time, which may be nothing. Barriers come
    // before and after. Clients share no barrier between them, so none may read another's buffers.
    void (*record)(struct bwi_gpu_client *client, bwi_gpu *gpu);
    // Goes back to the CPU, releases its buffers and removes itself. If the device has failed,
    // reads give null.
    void (*leave)(struct bwi_gpu_client *client, bwi_gpu *gpu);
} bwi_gpu_client;

struct bwi_gpu {
    bwi_arena arena; // Holds this too.
    bw_vulkan *vulkan;
    bwi_gpu_limits limits;
    bool host_records;
    bwi_gpu_client *clients;

    // The device has finished with `slot`, so the host may use that share of any mapped buffer.
    uint32_t slot_count;
    uint32_t slot;
    uint64_t serial;  // Of the recording to come, from 1.
    uint64_t frame;   // Counts the turns to a new slot, which no wait and no read changes.
    uint64_t arrived; // Recordings up to this one have finished.

    bool stepping;    // Clients are being stepped, and cannot record.
    bool pending;     // A client has work to record. One that gets any between steps sets this.
    bw_error failure; // The device is lost to this world, and nothing more is recorded.
    struct bwi_frames *frames;
};

bwi_gpu *bwi_gpu_create(bw_vulkan *vulkan, const bwi_arena *memory, bw_error *error);

// Waits. Every client has left.
void bwi_gpu_destroy(bwi_gpu *gpu);

void bwi_gpu_add_client(bwi_gpu *gpu, bwi_gpu_client *client);
void bwi_gpu_remove_client(bwi_gpu *gpu, bwi_gpu_client *client);

// Compiles shaders/NAME.comp with these specialization constants, from id 0, once for each device.
bw_status bwi_gpu_kernel(bwi_gpu *gpu, const char *name, const uint32_t *constants, uint32_t count,
                         bwi_kernel *kernel, bw_error *error);

// Makes a buffer at least this large, and keeps its first `kept` bytes: on the device, by a copy at
// the start of the next recording. It never waits, and a failure changes nothing.
bw_status bwi_gpu_reserve(bwi_gpu *gpu, bwi_buffer *buffer, bwi_residence residence, size_t size,
                          size_t kept, bw_error *error);

// Empties it now, and frees it once the frames in flight have finished.
void bwi_gpu_release(bwi_gpu *gpu, bwi_buffer *buffer);

// Memory for the caller to fill, which is copied to a buffer at the start of the next recording. It
// never waits. For use between steps: what each frame uploads goes through a slot.
void *bwi_gpu_write(bwi_gpu *gpu, const bwi_buffer *buffer, size_t offset, size_t size,
                    bw_error *error);

// Waits for all work so far, and gives a copy of part of a buffer, until the next read. During a
// step that is the work of earlier steps. Calls that may come from several threads hold the lock.
const void *bwi_gpu_read(bwi_gpu *gpu, const bwi_buffer *buffer, size_t offset, size_t size,
                         bw_error *error);
void bwi_gpu_lock(bwi_gpu *gpu);
void bwi_gpu_unlock(bwi_gpu *gpu);

// Each of these has the clients record: into the host's commands, or into billow's own if they are
// null, which it submits. They return the status of `failure`.
bw_status bwi_gpu_record(bwi_gpu *gpu, struct VkCommandBuffer_T *commands);
bw_status bwi_gpu_wait(bwi_gpu *gpu);

// The commands that a client records. A barrier orders all of them, indirect arguments included.
void bwi_gpu_bind(bwi_gpu *gpu, const bwi_range ranges[BWI_BINDINGS]);
void bwi_gpu_dispatch(bwi_gpu *gpu, bwi_kernel kernel, const void *push, size_t push_bytes,
                      uint32_t groups_x, uint32_t groups_y);
void bwi_gpu_dispatch_indirect(bwi_gpu *gpu, bwi_kernel kernel, const void *push, size_t push_bytes,
                               bwi_range arguments);
void bwi_gpu_copy(bwi_gpu *gpu, bwi_range from, uint64_t to, size_t to_offset);
void bwi_gpu_fill(bwi_gpu *gpu, bwi_range range, uint32_t word);
void bwi_gpu_barrier(bwi_gpu *gpu);

// Replaces a stride of 0 with the packed one, and checks that `count` items of `width` floats fit
// within the limits. An output with no buffer passes.
bw_status bwi_gpu_check_output(const bwi_gpu *gpu, bw_vulkan_output *output, uint32_t width,
                               uint32_t count, const char *name, bw_error *error);

static inline bwi_range range_of(const bwi_buffer *buffer) {
    return (bwi_range){buffer->handle, 0, buffer->size};
}

static inline size_t round_up(size_t size, size_t multiple) {
    return (size + multiple - 1) / multiple * multiple;
}

#endif
