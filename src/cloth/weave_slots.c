// Gives each particle a slot, so that a block of eight is a small patch of the cloth. Blocks then
// have tight bounds for collision, share their bones, and are near their neighbours in memory.
#include "base/sort.h"
#include "cloth/weave.h"

static bw_vec3 longest_axis(const bwi_keyed *particles, uint32_t count, const bw_vec3 *positions) {
    bwi_bounds bounds = bounds_empty();
    for (uint32_t i = 0; i < count; i++) {
        bounds = bounds_with(bounds, positions[particles[i].item]);
    }
    bw_vec3 size = bounds_size(bounds);
    if (size.x >= size.y && size.x >= size.z) {
        return vec3(1, 0, 0);
    }
    return size.y >= size.z ? vec3(0, 1, 0) : vec3(0, 0, 1);
}

// Halves the items across their longest axis, at a multiple of eight, down to single blocks.
void bwi_sort_into_patches(bwi_keyed *particles, bwi_keyed *spare, uint32_t count,
                           const bw_vec3 *positions) {
    if (count <= BWI_LANES) {
        return;
    }
    bw_vec3 axis = longest_axis(particles, count, positions);
    for (uint32_t i = 0; i < count; i++) {
        particles[i].key = bwi_float_key(vec3_dot(positions[particles[i].item], axis));
    }
    bwi_sort(particles, spare, count);
    uint32_t half = blocks_for(count) / 2 * BWI_LANES;
    bwi_sort_into_patches(particles, spare, half, positions);
    bwi_sort_into_patches(particles + half, spare, count - half, positions);
}

// Returns whole blocks of the fixed particles, or of the moving ones, in scratch memory, or null.
static uint32_t *list_patches(bwi_loom *loom, bool fixed, uint32_t *listed) {
    const bw_cloth_info *info = &loom->pattern->info;
    bwi_keyed *sorted = bwi_new(&loom->scratch, bwi_keyed, 2 * (size_t)info->particle_count);
    uint32_t *slots = bwi_new(&loom->scratch, uint32_t, info->particle_count + BWI_LANES);
    if (!sorted || !slots) {
        return NULL;
    }
    uint32_t count = 0;
    for (uint32_t particle = 0; particle < info->particle_count; particle++) {
        if (info->fixed[particle] == fixed) {
            sorted[count++].item = particle;
        }
    }
    bwi_sort_into_patches(sorted, sorted + count, count, info->rest_positions);
    for (uint32_t slot = 0; slot < blocks_for(count) * BWI_LANES; slot++) {
        slots[slot] = sorted[min_u32(slot, count - 1)].item;
    }
    *listed = count;
    return slots;
}

static uint32_t *list_moving(bwi_loom *loom) {
    if (pattern_has_joints(loom->pattern)) {
        return bwi_weave_levels(loom);
    }
    bwi_fabric *fabric = loom->fabric;
    uint32_t *slots = list_patches(loom, false, &fabric->moving_count);
    fabric->moving_blocks = blocks_for(fabric->moving_count);
    fabric->loose_blocks = fabric->moving_blocks;
    return slots;
}

bool bwi_weave_slots(bwi_loom *loom) {
    bwi_fabric *fabric = loom->fabric;
    const bw_cloth_info *info = &loom->pattern->info;
    uint32_t fixed_count = 0;
    const uint32_t *moving = list_moving(loom);
    const uint32_t *fixed = list_patches(loom, true, &fixed_count);
    if (!moving || !fixed) {
        return false;
    }
    fabric->block_count = fabric->moving_blocks + blocks_for(fixed_count);
    uint32_t moving_slots = fabric->moving_blocks * BWI_LANES;
    uint32_t slot_count = fabric->block_count * BWI_LANES;
    uint32_t *slot_of = bwi_new(loom->arena, uint32_t, info->particle_count);
    uint32_t *particle_in = bwi_new(loom->arena, uint32_t, slot_count);
    uint32_t *spare_slots =
        bwi_new(loom->arena, uint32_t, moving_slots + fixed_count - info->particle_count);
    bwi_vectors *rest_positions = bwi_new(loom->arena, bwi_vectors, fabric->block_count);
    if (!slot_of || !particle_in || !spare_slots || !rest_positions) {
        return false;
    }
    for (uint32_t slot = 0; slot < slot_count; slot++) {
        uint32_t particle = slot < moving_slots ? moving[slot] : fixed[slot - moving_slots];
        particle_in[slot] = particle;
        vectors_set(rest_positions, slot, info->rest_positions[particle]);
        if (slot == 0 || particle_in[slot - 1] != particle) {
            slot_of[particle] = slot;
        } else if (slot < moving_slots) {
            spare_slots[fabric->spare_count++] = slot;
        }
    }
    fabric->slot_of = slot_of;
    fabric->particle_in = particle_in;
    fabric->spare_slots = spare_slots;
    fabric->rest_positions = rest_positions;
    return true;
}
