// A table from handles to objects. A handle is a generation above a slot's number, so one whose
// object is gone finds nothing, even after the slot is used again.
#ifndef BILLOW_BASE_HANDLES_H
#define BILLOW_BASE_HANDLES_H

#include "base/arena.h"

typedef struct bwi_handle_slot {
    void *object; // Null while the slot is free.
    uint32_t generation;
    uint32_t next_free; // A slot's index plus 1, or 0.
} bwi_handle_slot;

// Starts as all zeros.
typedef struct bwi_handles {
    bwi_handle_slot *slots;
    uint32_t slot_count;
    uint32_t live_count;
    uint32_t first_free;
} bwi_handles;

// Makes room, so that the next `count` additions cannot fail.
bool bwi_handles_reserve(bwi_handles *handles, uint32_t count, bwi_arena *arena);
uint64_t bwi_handles_add(bwi_handles *handles, void *object);
void bwi_handles_remove(bwi_handles *handles, uint64_t id);
void *bwi_handles_find(const bwi_handles *handles, uint64_t id);

#endif
