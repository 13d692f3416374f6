// What a test does to a world's device in a host's place.
#ifndef BILLOW_TESTS_HOST_BUFFERS_H
#define BILLOW_TESTS_HOST_BUFFERS_H

#include "support/testing.h"
#include "vulkan/gpu.h"
#include "world/world.h"

// Its bytes can be read after a wait.
typedef struct host_buffer {
    bwi_gpu *gpu;
    bwi_buffer buffer;
} host_buffer;

static inline host_buffer host_buffer_create(bw_world *world, size_t size) {
    host_buffer made = {.gpu = world->gpu};
    assert_ok(bwi_gpu_reserve(made.gpu, &made.buffer, BWI_FROM_DEVICE, size, 0, NULL));
    return made;
}

static inline void host_buffer_destroy(host_buffer *it) {
    bwi_gpu_release(it->gpu, &it->buffer);
}

static inline void lose_device(bw_world *world) {
    bwi_gpu_wait(world->gpu);
    bwi_error_set(&world->gpu->failure, BW_ERROR_DEVICE, "the device was lost");
}

#endif
