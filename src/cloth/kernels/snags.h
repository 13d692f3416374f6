// Finding where an obstacle's spine pierces the cloth, and drawing the cloth off it.
#ifndef BILLOW_CLOTH_KERNELS_SNAGS_H
#define BILLOW_CLOTH_KERNELS_SNAGS_H

#include "cloth/kernels/facets.h"
#include "cloth/kernels/integrate.h"

// Seen along the spine, a triangle holds it when the three areas between it and the sides have one
// sign. Those areas are the weights of the crossing.
LANES_INLINE void cross_triangle(v8 a, v8 b, v8 c, uint32_t batch, bwi_barrier *barrier) {
    v8 areas = v8_cross((v8){a.x, b.x, c.x}, (v8){a.y, b.y, c.y});
    f8 lowest = f8_min(f8_min(areas.x, areas.y), areas.z);
    f8 highest = f8_max(f8_max(areas.x, areas.y), areas.z);
    uint32_t lanes = ~(m8_bits(f8_less(lowest, f8_zero())) & m8_bits(f8_less(f8_zero(), highest))) &
                     m8_bits(f8_less(f8_splat(1e-9f), f8_sub(f8_max(highest, f8_zero()),
                                                             f8_min(lowest, f8_zero()))));
    if (lanes == 0) {
        return;
    }
    bwi_floats along;
    f8_store(along.lanes,
             f8_div(v8_dot(areas, (v8){a.z, b.z, c.z}), f8_add(f8_add(areas.x, areas.y), areas.z)));
    for (; lanes != 0; lanes &= lanes - 1) {
        uint32_t lane = lowest_lane(lanes);
        if (along.lanes[lane] > 0 && along.lanes[lane] < barrier->crossing.along) {
            barrier->crossing = (bwi_crossing){batch * BWI_LANES + lane, along.lanes[lane]};
        }
    }
}

static void find_crossings(const bwi_fabric *fabric, const bwi_point *points, bwi_barrier *barriers,
                           uint32_t count) {
    for (uint32_t batch = 0; batch < fabric->quad_colours.batch_count; batch++) {
        const bwi_indices *corners = fabric->facets[batch].corners;
        v8 a = v8_gather(points, 1, &corners[0]);
        v8 b = v8_gather(points, 1, &corners[1]);
        v8 c = v8_gather(points, 1, &corners[2]);
        v8 d = v8_gather(points, 1, &corners[3]);
        for (bwi_barrier *barrier = barriers; barrier < barriers + count; barrier++) {
            const bwi_affine *view = &barrier->to_spine;
            v8 first = v8_map_point(view, a);
            v8 third = v8_map_point(view, c);
            cross_triangle(first, v8_map_point(view, b), third, batch, barrier);
            cross_triangle(first, third, v8_map_point(view, d), batch, barrier);
        }
    }
}

static void draw_off(const bwi_fabric *fabric, const bwi_snag *snag, float stride,
                     const bwi_point *starts, bwi_point *points) {
    v8 way = v8_splat(snag->way);
    for (uint32_t block = 0; block < fabric->moving_blocks; block++) {
        v8 position = v8_load_points(points + block * BWI_LANES);
        f8 gone = v8_dot(v8_sub(position, v8_load_points(starts + block * BWI_LANES)), way);
        f8 height = v8_dot(v8_sub(position, v8_splat(snag->center)), v8_splat(snag->up));
        f8 lift = f8_min(f8_sub(f8_splat(stride), gone), f8_sub(f8_splat(snag->clearance), height));
        lift = f8_select(is_near_snag(snag, position), f8_max(lift, f8_zero()), f8_zero());
        v8_store_points(points + block * BWI_LANES, v8_add_scaled(position, way, lift));
    }
}

static void restrain(const bwi_fabric *fabric, float stride, const bwi_point *points,
                     bwi_vectors *previous) {
    for (uint32_t block = 0; block < fabric->moving_blocks; block++) {
        v8_write(&previous[block],
                 keep_within(v8_read(&previous[block]), v8_load_points(points + block * BWI_LANES),
                             f8_splat(stride)));
    }
}

#endif
