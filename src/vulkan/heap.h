// Runs of one buffer, which grows as they are taken. Addresses and sizes count 16 bytes.
#ifndef BILLOW_VULKAN_HEAP_H
#define BILLOW_VULKAN_HEAP_H

#include "vulkan/gpu.h"

enum { BWI_UNIT = 16 };

typedef struct bwi_lot {
    uint32_t at, size;
} bwi_lot;

// Starts as all zeros, but for its residence. Only one on the device keeps its contents as it
// grows.
typedef struct bwi_heap {
    bwi_residence residence;
    bwi_buffer buffer;
    uint32_t end;
    uint32_t taken_count;
    uint32_t gap_count;
    bwi_lot *gaps; // In order, and with room for one before each run that is taken.
} bwi_heap;

// A run starts at a multiple of 128 bytes.
bw_status bwi_heap_take(bwi_heap *heap, bwi_gpu *gpu, size_t size, bwi_lot *run, bw_error *error);

// Empties the run, which may be empty already.
void bwi_heap_give(bwi_heap *heap, bwi_lot *run);
void bwi_heap_free(bwi_heap *heap, bwi_gpu *gpu);

static inline size_t units_for(size_t bytes) {
    return (bytes + BWI_UNIT - 1) / BWI_UNIT;
}

static inline size_t bytes_in(size_t units) {
    return units * BWI_UNIT;
}

#endif
