// Holding vertices apart from the quads that they are paired with.
#ifndef BILLOW_CLOTH_KERNELS_PART_H
#define BILLOW_CLOTH_KERNELS_PART_H

#include "cloth/kernels/collide.h"
#include "mesh/closest_lanes.h"
#include "simd/quaternions.h"

#include <string.h>

// The nearest place on each quad abcd to a point, as its corners' weights. Returns the way from
// there to the point.
LANES_INLINE v8 quad_closest(const v8 corners[4], v8 point, f8 weights[4]) {
    v8 first = triangle_closest(corners[0], corners[1], corners[2], point);
    v8 second = triangle_closest(corners[0], corners[3], corners[2], point);
    v8 from_first = v8_sub(point, v8_combine(corners[0], corners[1], corners[2], first));
    v8 from_second = v8_sub(point, v8_combine(corners[0], corners[3], corners[2], second));
    m8 in_second = f8_less(v8_square(from_second), v8_square(from_first));
    weights[0] = f8_select(in_second, second.x, first.x);
    weights[1] = f8_select(in_second, f8_zero(), first.y);
    weights[2] = f8_select(in_second, second.z, first.z);
    weights[3] = f8_select(in_second, second.y, f8_zero());
    return v8_select(in_second, from_second, from_first);
}

// Each push counts toward the average by its size, so one that barely touches does not dilute the
// others.
LANES_INLINE void add_pushes(bwi_point *sums, const bwi_indices *offsets, v8 push, f8 weight,
                             uint32_t lanes) {
    _Alignas(32) bw_quat pushes[BWI_LANES];
    q8_store(pushes, (q8){v8_scale(push, weight), weight});
    for (; lanes != 0; lanes &= lanes - 1) {
        const bw_quat *added = &pushes[lowest_lane(lanes)];
        bwi_point *sum = &sums[slot_at(offsets, lowest_lane(lanes))];
        *sum = (bwi_point){vec3_add(sum->at, vec3(added->x, added->y, added->z)),
                           sum->spare + added->w};
    }
}

// Returns the lanes that are pushed.
LANES_INLINE uint32_t part_batch(const bwi_parting *parting, const bwi_pairs *pairs,
                                 uint32_t lanes) {
    v8 corners[4];
    f8 weights[4];
    for (int i = 0; i < 4; i++) {
        corners[i] = v8_gather(parting->quads.starts, 1, &pairs->corners[i]);
    }
    v8 was =
        quad_closest(corners, v8_gather(parting->vertices.starts, 1, &pairs->vertices), weights);
    v8 is = v8_gather(parting->vertices.points, 1, &pairs->vertices);
    f8 mobility = f8_splat(1);
    for (int i = 0; i < 4; i++) {
        is = v8_sub_scaled(is, v8_gather(parting->quads.points, 1, &pairs->corners[i]), weights[i]);
        mobility = f8_madd(weights[i], weights[i], mobility);
    }
    v8 normal = v8_unit(was);
    f8 depth = f8_sub(f8_splat(parting->distance), v8_dot(is, normal));
    lanes &= m8_bits(f8_less(f8_zero(), depth));
    if (lanes == 0) {
        return 0;
    }
    if (parting->is_last) {
        depth = f8_add(depth, f8_max(f8_sub(depth, f8_splat(parting->distance)), f8_zero()));
    }
    v8 push = rub(v8_scale(normal, depth), v8_sub(is, was), normal,
                  f8_mul(f8_splat(parting->friction), depth));
    push = v8_scale(push, f8_div(f8_splat(1), mobility));
    if (parting->vertices.pushes) {
        add_pushes(parting->vertices.pushes, &pairs->vertices, push, depth, lanes);
    }
    for (int i = 0; parting->quads.pushes && i < 4; i++) {
        add_pushes(parting->quads.pushes, &pairs->corners[i],
                   v8_scale(push, f8_sub(f8_zero(), weights[i])), f8_mul(depth, weights[i]), lanes);
    }
    return lanes;
}

static bool part_pairs(const bwi_parting *parting, const bwi_pair_list *list) {
    uint32_t pushed = 0;
    for (uint32_t first = 0; first < list->count; first += BWI_LANES) {
        uint32_t lanes = (1U << min_u32(list->count - first, BWI_LANES)) - 1;
        pushed |= part_batch(parting, &list->batches[first / BWI_LANES], lanes);
    }
    return pushed != 0;
}

static void apply_pushes(const bwi_fabric *fabric, bwi_point *pushes, bwi_point *points) {
    for (uint32_t block = 0; block < fabric->moving_blocks; block++) {
        q8 sum = q8_load((const void *)(pushes + block * BWI_LANES));
        if (m8_bits(f8_less(f8_zero(), sum.w)) != 0) {
            v8_store_points(points + block * BWI_LANES,
                            v8_add_scaled(v8_load_points(points + block * BWI_LANES), sum.v,
                                          f8_div(f8_splat(1), f8_max(sum.w, f8_splat(1e-12f)))));
        }
    }
    memset(pushes, 0, sizeof *pushes * fabric->block_count * BWI_LANES);
}

#endif
