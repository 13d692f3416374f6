// All of the library's memory comes from arenas: groups of allocations that are freed together.
// An arena remembers a failure, so a run of allocations needs one check at its end.
#ifndef BILLOW_BASE_ARENA_H
#define BILLOW_BASE_ARENA_H

#include <billow/status.h>

typedef struct bwi_arena {
    bw_allocator allocator;
    struct bwi_allocation *newest;
    size_t bytes; // Held now, headers included.
    bool failed;
} bwi_arena;

// Starts an empty arena on a caller's allocator, or on the C library's when that is null.
bw_status bwi_arena_init(bwi_arena *arena, const bw_allocator *allocator, bw_error *error);

// An empty arena on the same allocator, for scratch memory or for a child object.
bwi_arena bwi_arena_sibling(const bwi_arena *arena);

// Frees everything, and leaves the arena empty. The arena may live in its own memory.
void bwi_arena_free(bwi_arena *arena);

// Zeroed, and aligned to a cache line. A count of 0 still gives a pointer; null means failure.
void *bwi_arena_allocate(bwi_arena *arena, size_t count, size_t item_size);
void *bwi_arena_copy(bwi_arena *arena, const void *items, size_t count, size_t item_size);
char *bwi_arena_copy_text(bwi_arena *arena, const char *text);

// Frees one allocation early. Null is allowed.
void bwi_arena_release(bwi_arena *arena, void *memory);

// Returns an array with room for `count` items and the contents of `items`, which may be null. It
// at least doubles when it must grow. On failure it returns null, and `items` stays valid.
void *bwi_arena_reserve(bwi_arena *arena, void *items, size_t count, size_t item_size);

#define bwi_new(arena, type, count) ((type *)bwi_arena_allocate(arena, count, sizeof(type)))

#endif
