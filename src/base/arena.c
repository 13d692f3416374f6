#include "base/arena.h"

#include "base/error.h"
#include "base/sized.h"

#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 64 };

// The header before each allocation. It takes ALIGNMENT bytes.
typedef struct bwi_allocation {
    struct bwi_allocation *older;
    struct bwi_allocation *newer;
    size_t bytes;
} bwi_allocation;

// aligned_alloc is missing on Windows, so the address to free is kept just before the memory.
static void *system_allocate(void *user, size_t bytes, size_t alignment) {
    (void)user;
    char *start = malloc(bytes + alignment + sizeof start);
    if (!start) {
        return NULL;
    }
    char *memory = start + sizeof start;
    memory += (alignment - (uintptr_t)memory % alignment) % alignment;
    memcpy(memory - sizeof start, &start, sizeof start);
    return memory;
}

static void system_release(void *user, void *memory, size_t bytes) {
    (void)user;
    (void)bytes;
    void *start;
    memcpy(&start, (char *)memory - sizeof start, sizeof start);
    free(start);
}

void bw_allocator_init(bw_allocator *allocator, uint32_t size) {
    const bw_allocator defaults = {.allocate = system_allocate, .release = system_release};
    bwi_sized_init(allocator, size, &defaults, sizeof defaults);
}

bw_status bwi_arena_init(bwi_arena *arena, const bw_allocator *allocator, bw_error *error) {
    *arena = (bwi_arena){.allocator = bw_allocator_default()};
    if (!allocator) {
        return BW_OK;
    }
    bw_status status = bwi_sized_read(&arena->allocator, allocator, "bw_allocator", error);
    if (status == BW_OK && (!arena->allocator.allocate || !arena->allocator.release)) {
        return bwi_fail(error, BW_ERROR_NULL_ARGUMENT, "an allocator needs both its functions");
    }
    return status;
}

bwi_arena bwi_arena_sibling(const bwi_arena *arena) {
    return (bwi_arena){.allocator = arena->allocator};
}

void bwi_arena_free(bwi_arena *arena) {
    bwi_arena freed = *arena;
    *arena = bwi_arena_sibling(&freed);
    while (freed.newest) {
        bwi_allocation *allocation = freed.newest;
        freed.newest = allocation->older;
        freed.allocator.release(freed.allocator.user, allocation, allocation->bytes);
    }
}

void *bwi_arena_allocate(bwi_arena *arena, size_t count, size_t item_size) {
    bool fits = item_size == 0 || count <= SIZE_MAX / 4 / item_size;
    size_t bytes = ALIGNMENT + count * item_size;
    bwi_allocation *allocation =
        fits ? arena->allocator.allocate(arena->allocator.user, bytes, ALIGNMENT) : NULL;
    if (!allocation) {
        arena->failed = true;
        return NULL;
    }
    memset(allocation, 0, bytes);
    allocation->bytes = bytes;
    allocation->older = arena->newest;
    if (arena->newest) {
        arena->newest->newer = allocation;
    }
    arena->newest = allocation;
    arena->bytes += bytes;
    return (char *)allocation + ALIGNMENT;
}

void *bwi_arena_copy(bwi_arena *arena, const void *items, size_t count, size_t item_size) {
    void *copy = bwi_arena_allocate(arena, count, item_size);
    if (copy && count > 0) {
        memcpy(copy, items, count * item_size);
    }
    return copy;
}

char *bwi_arena_copy_text(bwi_arena *arena, const char *text) {
    return bwi_arena_copy(arena, text, strlen(text) + 1, 1);
}

static bwi_allocation *header_of(void *memory) {
    return (void *)((char *)memory - ALIGNMENT);
}

void bwi_arena_release(bwi_arena *arena, void *memory) {
    if (!memory) {
        return;
    }
    bwi_allocation *allocation = header_of(memory);
    if (allocation->older) {
        allocation->older->newer = allocation->newer;
    }
    if (allocation->newer) {
        allocation->newer->older = allocation->older;
    } else {
        arena->newest = allocation->older;
    }
    arena->bytes -= allocation->bytes;
    arena->allocator.release(arena->allocator.user, allocation, allocation->bytes);
}

void *bwi_arena_reserve(bwi_arena *arena, void *items, size_t count, size_t item_size) {
    size_t capacity = items ? (header_of(items)->bytes - ALIGNMENT) / item_size : 0;
    if (items && count <= capacity) {
        return items;
    }
    void *grown = bwi_arena_allocate(arena, count > 2 * capacity ? count : 2 * capacity, item_size);
    if (grown && items) {
        memcpy(grown, items, capacity * item_size);
        bwi_arena_release(arena, items);
    }
    return grown;
}
