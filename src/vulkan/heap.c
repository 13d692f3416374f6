#include "vulkan/heap.h"

#include "base/error.h"

#include <string.h>

enum { GRAIN = 8 };

static void remove_gap(bwi_heap *heap, bwi_lot *gap) {
    memmove(gap, gap + 1, (size_t)(heap->gaps + --heap->gap_count - gap) * sizeof *gap);
}

bw_status bwi_heap_take(bwi_heap *heap, bwi_gpu *gpu, size_t size, bwi_lot *run, bw_error *error) {
    size = round_up(size, GRAIN);
    bwi_lot *gaps = bwi_arena_reserve(&gpu->arena, heap->gaps, heap->taken_count + 2, sizeof *gaps);
    if (!gaps) {
        return bwi_fail_memory(error);
    }
    heap->gaps = gaps;
    for (bwi_lot *gap = gaps; gap < gaps + heap->gap_count; gap++) {
        if (gap->size >= size) {
            *run = (bwi_lot){gap->at, (uint32_t)size};
            *gap = (bwi_lot){gap->at + run->size, gap->size - run->size};
            if (gap->size == 0) {
                remove_gap(heap, gap);
            }
            heap->taken_count++;
            return BW_OK;
        }
    }
    size_t kept = heap->residence == BWI_ON_DEVICE ? bytes_in(heap->end) : 0;
    bw_status status = bwi_gpu_reserve(gpu, &heap->buffer, heap->residence,
                                       bytes_in(heap->end + size), kept, error);
    if (status == BW_OK) {
        *run = (bwi_lot){heap->end, (uint32_t)size};
        heap->end += run->size;
        heap->taken_count++;
    }
    return status;
}

void bwi_heap_give(bwi_heap *heap, bwi_lot *run) {
    if (run->size == 0) {
        return;
    }
    bwi_lot freed = *run;
    bwi_lot *after = heap->gaps + heap->gap_count;
    while (after > heap->gaps && after[-1].at > freed.at) {
        after--;
    }
    if (after < heap->gaps + heap->gap_count && after->at == freed.at + freed.size) {
        freed.size += after->size;
        remove_gap(heap, after);
    }
    if (after > heap->gaps && after[-1].at + after[-1].size == freed.at) {
        freed = (bwi_lot){after[-1].at, after[-1].size + freed.size};
        remove_gap(heap, --after);
    }
    if (freed.at + freed.size == heap->end) {
        heap->end = freed.at;
    } else {
        memmove(after + 1, after, (size_t)(heap->gaps + heap->gap_count++ - after) * sizeof *after);
        *after = freed;
    }
    heap->taken_count--;
    *run = (bwi_lot){0};
}

void bwi_heap_free(bwi_heap *heap, bwi_gpu *gpu) {
    bwi_gpu_release(gpu, &heap->buffer);
    bwi_arena_release(&gpu->arena, heap->gaps);
}
