// Reading what varies by vertex: parameters, and the animated positions.
#ifndef BILLOW_CLOTH_KERNELS_MAPS_H
#define BILLOW_CLOTH_KERNELS_MAPS_H

#include "cloth/kernels.h"

LANES_INLINE f8 map_at(const bwi_fabric *fabric, bw_cloth_parameter parameter, uint32_t block) {
    const bwi_map *map = &fabric->maps[parameter];
    return f8_read(&map->blocks[block & map->block_mask]);
}

LANES_INLINE f8 mapped(const bwi_fabric *fabric, bw_cloth_parameter parameter, uint32_t block,
                       float value) {
    return f8_mul(f8_splat(value), map_at(fabric, parameter, block));
}

// Measured back from the end, so that the last substep lands exactly on the pose.
LANES_INLINE v8 skinned_at(const bwi_target *target, uint32_t block, float fraction) {
    return v8_lerp(v8_read(&target->to[block]), v8_read(&target->from[block]),
                   f8_splat(1 - fraction));
}

// How far particles may be from their skinned positions.
LANES_INLINE f8 leash_at(const bwi_fabric *fabric, const bwi_target *target, uint32_t block) {
    f8 radius = mapped(fabric, BW_CLOTH_MAX_DISTANCE, block, target->max_distance);
    if (!target->starts) {
        return radius;
    }
    v8 offset = v8_sub(v8_load_points(target->starts + block * BWI_LANES),
                       skinned_at(target, block, target->start_fraction));
    return f8_max(f8_sub(f8_sqrt(v8_square(offset)), f8_splat(target->yield)), radius);
}

#endif
