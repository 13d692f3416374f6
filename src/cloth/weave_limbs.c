// Lays out the chains of the bone kinds. Moving particles get their slots level by level, so that a
// block's parents are all in earlier blocks, and a block of chains is solved with no shuffling.
#include "base/sort.h"
#include "cloth/weave.h"

// A carried particle takes the turn of its swinging sibling, so it comes just after it.
static uint32_t list_by_level(const bwi_pattern *pattern, uint32_t *depths, bwi_keyed *order) {
    const bw_cloth_info *info = &pattern->info;
    uint32_t count = 0;
    for (uint32_t particle = 0; particle < info->particle_count; particle++) {
        uint32_t parent = info->parents[particle];
        depths[particle] = parent == BW_NONE ? 0 : depths[parent] + 1;
        bool carried = parent != BW_NONE && pattern->carried[particle];
        if (!info->fixed[particle]) {
            order[count++] = (bwi_keyed){2 * depths[particle] + carried, particle};
        }
    }
    bwi_sort(order, order + count, count);
    return count;
}

uint32_t *bwi_weave_levels(bwi_loom *loom) {
    bwi_fabric *fabric = loom->fabric;
    size_t particle_count = loom->pattern->info.particle_count;
    uint32_t *depths = bwi_new(&loom->scratch, uint32_t, particle_count);
    bwi_keyed *order = bwi_new(&loom->scratch, bwi_keyed, 2 * particle_count);
    uint32_t *slots = bwi_new(&loom->scratch, uint32_t, BWI_LANES * particle_count);
    if (!depths || !order || !slots) {
        return NULL;
    }
    uint32_t count = list_by_level(loom->pattern, depths, order);
    uint32_t slot = 0;
    for (uint32_t i = 0; i < count; i++) {
        slots[slot++] = order[i].item;
        fabric->moving_count = slot;
        bool ends_level = i + 1 == count || order[i + 1].key != order[i].key;
        while (ends_level && slot % BWI_LANES != 0) {
            slots[slot++] = order[i].item;
        }
        fabric->loose_blocks = order[i].key == 0 ? blocks_for(slot) : fabric->loose_blocks;
    }
    fabric->moving_blocks = blocks_for(slot);
    return slots;
}

static void fill_lane(const bwi_loom *loom, const uint32_t *swingers, const bool *carries,
                      uint32_t slot, bwi_limbs *block) {
    const bwi_fabric *fabric = loom->fabric;
    const bw_cloth_info *info = &loom->pattern->info;
    uint32_t particle = fabric->particle_in[slot];
    uint32_t parent = info->parents[particle];
    uint32_t lane = slot % BWI_LANES;
    block->carried = loom->pattern->carried[particle];
    uint32_t leader = block->carried && swingers[parent] != BW_NONE ? swingers[parent] : parent;
    uint32_t turn = info->parents[leader] == BW_NONE ? fabric->block_count * BWI_LANES
                                                     : fabric->slot_of[leader];
    // Lanes may not write different values to one place, so a spare lane's recoil goes to itself.
    uint32_t recoil = fabric->slot_of[particle] == slot ? fabric->slot_of[parent] : slot;
    block->parents.lanes[lane] = point_offset(loom, parent);
    block->turns.lanes[lane] = turn * (uint32_t)sizeof(bw_quat);
    block->recoils.lanes[lane] = recoil * (uint32_t)sizeof(bwi_point);
    block->joints.lanes[lane] = info->joints[parent];
    block->may_roll.lanes[lane] = carries[parent] || carries[particle] ? 0.0f : 1.0f;
}

bool bwi_weave_limbs(bwi_loom *loom) {
    bwi_fabric *fabric = loom->fabric;
    const bwi_pattern *pattern = loom->pattern;
    const bw_cloth_info *info = &pattern->info;
    uint32_t *swingers = bwi_new(&loom->scratch, uint32_t, info->particle_count);
    bool *carries = bwi_new(&loom->scratch, bool, info->particle_count);
    bwi_limbs *limbs = bwi_new(loom->arena, bwi_limbs, fabric->moving_blocks);
    bwi_knots *knots = bwi_new(loom->arena, bwi_knots, fabric->block_count);
    if (!swingers || !carries || !limbs || !knots) {
        return false;
    }
    for (uint32_t particle = 0; particle < info->particle_count; particle++) {
        swingers[particle] = BW_NONE;
        if (info->parents[particle] != BW_NONE && !pattern->carried[particle]) {
            swingers[info->parents[particle]] = particle;
        } else if (info->parents[particle] != BW_NONE) {
            carries[info->parents[particle]] = true;
        }
    }
    for (uint32_t slot = 0; slot < fabric->block_count * BWI_LANES; slot++) {
        uint32_t particle = fabric->particle_in[slot];
        bw_vec3 tip = pattern->tips[particle];
        bwi_knots *block = &knots[slot / BWI_LANES];
        vectors_set(&block->tips, slot % BWI_LANES, tip);
        block->joints.lanes[slot % BWI_LANES] = info->joints[particle];
        block->has_tips |= vec3_dot(tip, tip) > 0;
        if (slot >= fabric->loose_blocks * BWI_LANES && slot < fabric->moving_blocks * BWI_LANES) {
            fill_lane(loom, swingers, carries, slot, &limbs[slot / BWI_LANES]);
        }
    }
    fabric->limbs = limbs;
    fabric->knots = knots;
    return true;
}
