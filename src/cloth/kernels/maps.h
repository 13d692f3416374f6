// Reading parameters that may vary by vertex.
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

#endif
