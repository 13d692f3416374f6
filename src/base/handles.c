#include "base/handles.h"

bool bwi_handles_reserve(bwi_handles *handles, uint32_t count, bwi_arena *arena) {
    size_t needed = (size_t)handles->live_count + count;
    bwi_handle_slot *slots = bwi_arena_reserve(arena, handles->slots, needed, sizeof *slots);
    if (slots) {
        handles->slots = slots;
    }
    return slots != NULL;
}

uint64_t bwi_handles_add(bwi_handles *handles, void *object) {
    uint32_t number = handles->first_free ? handles->first_free : ++handles->slot_count;
    bwi_handle_slot *slot = &handles->slots[number - 1];
    handles->first_free = slot->next_free;
    handles->live_count++;
    slot->object = object;
    return (uint64_t)slot->generation << 32 | number;
}

void bwi_handles_remove(bwi_handles *handles, uint64_t id) {
    uint32_t number = (uint32_t)id;
    bwi_handle_slot *slot = &handles->slots[number - 1];
    *slot = (bwi_handle_slot){NULL, slot->generation + 1, handles->first_free};
    handles->first_free = number;
    handles->live_count--;
}

void *bwi_handles_find(const bwi_handles *handles, uint64_t id) {
    uint32_t index = (uint32_t)id - 1;
    if (index >= handles->slot_count || handles->slots[index].generation != id >> 32) {
        return NULL;
    }
    return handles->slots[index].object;
}
