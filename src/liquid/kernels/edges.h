// Finding the edges near a patch, and the particles near an edge. Include an instruction set first.
#ifndef BILLOW_LIQUID_KERNELS_EDGES_H
#define BILLOW_LIQUID_KERNELS_EDGES_H

#include "liquid/kernels/pairs.h"

LANES_INLINE bwi_box2 box_around(const bwi_flow *motion, uint32_t first, uint32_t end) {
    w8 far = w8_splat(vec2(-BWI_PARKED, -BWI_PARKED));
    w8 highest = far;
    w8 lowest = w8_splat(vec2(BWI_PARKED, BWI_PARKED));
    for (uint32_t slot = first; slot < end; slot += BWI_LANES) {
        w8 position = w8_load(motion->x, motion->y, slot);
        lowest = (w8){f8_min(lowest.x, position.x), f8_min(lowest.y, position.y)};
        position = slot + BWI_LANES > end ? w8_select(is_live(position), position, far) : position;
        highest = (w8){f8_max(highest.x, position.x), f8_max(highest.y, position.y)};
    }
    return (bwi_box2){
        {-f8_highest(f8_sub(f8_zero(), lowest.x)), -f8_highest(f8_sub(f8_zero(), lowest.y))},
        {f8_highest(highest.x), f8_highest(highest.y)}};
}

// A bit for each of eight boxes that meets one.
LANES_INLINE uint32_t boxes_meet(const bwi_boxes *boxes, bwi_box2 box) {
    f8 across = f8_max(f8_sub(f8_read(&boxes->lower_x), f8_splat(box.upper.x)),
                       f8_sub(f8_splat(box.lower.x), f8_read(&boxes->upper_x)));
    f8 down = f8_max(f8_sub(f8_read(&boxes->lower_y), f8_splat(box.upper.y)),
                     f8_sub(f8_splat(box.lower.y), f8_read(&boxes->upper_y)));
    return m8_bits(f8_less(f8_max(across, down), f8_zero()));
}

// Starts with its first two fields set, and the rest zero.
typedef struct edge_search {
    const bwi_edges *edges;
    bwi_box2 box;
    uint32_t next_bundle, bundle_bits;
    uint32_t block, block_bits;
} edge_search;

// The next edge whose box meets the search's, or BW_NONE.
LANES_INLINE uint32_t next_edge(edge_search *search) {
    const bwi_edges *edges = search->edges;
    while (search->block_bits == 0) {
        while (search->bundle_bits == 0) {
            if (search->next_bundle >= blocks_for(blocks_for(edges->count))) {
                return BW_NONE;
            }
            search->bundle_bits = boxes_meet(&edges->bundles[search->next_bundle++], search->box);
        }
        search->block = (search->next_bundle - 1) * BWI_LANES + lowest_lane(search->bundle_bits);
        search->bundle_bits &= search->bundle_bits - 1;
        search->block_bits = boxes_meet(&edges->boxes[search->block], search->box);
    }
    uint32_t edge = search->block * BWI_LANES + lowest_lane(search->block_bits);
    search->block_bits &= search->block_bits - 1;
    return edge;
}

// Points as distances along an edge and to its left.
LANES_INLINE w8 along_edge(w8 position, bw_vec2 start, bw_vec2 direction) {
    w8 offset = w8_sub(position, w8_splat(start));
    return (w8){w8_dot(offset, w8_splat(direction)),
                w8_dot(offset, w8_splat(vec2_left(direction)))};
}

// The square of the distance to the edge's line segment.
LANES_INLINE f8 edge_square(const bwi_edge *edge, w8 local) {
    local.x = f8_sub(local.x, f8_clamp(local.x, f8_zero(), f8_splat(edge->length)));
    return w8_dot(local, local);
}

#endif
