// Particles against obstacles. A sphere around each block is tested first, eight blocks at a time,
// so an obstacle costs little where it is not near the cloth.
#ifndef BILLOW_CLOTH_KERNELS_COLLIDE_H
#define BILLOW_CLOTH_KERNELS_COLLIDE_H

#include "cloth/kernels/planes.h"
#include "space/distance_lanes.h"

typedef struct block_spheres {
    v8 centers;
    f8 radii;
} block_spheres;

// An f8 holds two whole points, so a block's box takes no transpose until eight are in hand.
LANES_INLINE block_spheres bound_blocks(const bwi_point *points, uint32_t count) {
    bwi_floats lower[BWI_LANES];
    bwi_floats upper[BWI_LANES];
    for (uint32_t i = 0; i < BWI_LANES; i++) {
        const float *pairs = (const float *)(points + min_u32(i, count - 1) * BWI_LANES);
        f8 a = f8_load(pairs);
        f8 b = f8_load(pairs + 8);
        f8 c = f8_load(pairs + 16);
        f8 d = f8_load(pairs + 24);
        f8_store(lower[i].lanes, f8_min(f8_min(a, b), f8_min(c, d)));
        f8_store(upper[i].lanes, f8_max(f8_max(a, b), f8_max(c, d)));
    }
    v8 low =
        v8_min(v8_load_row(lower, sizeof *lower), v8_load_row(lower->lanes + 4, sizeof *lower));
    v8 high =
        v8_max(v8_load_row(upper, sizeof *upper), v8_load_row(upper->lanes + 4, sizeof *upper));
    v8 half = v8_scale(v8_sub(high, low), f8_splat(0.5f));
    return (block_spheres){v8_add(low, half), f8_sqrt(v8_square(half))};
}

// Coulomb's law on positions: the slip along the surface shrinks by the friction times the depth.
LANES_INLINE v8 rub(v8 position, v8 slip, v8 normal, f8 grip) {
    slip = v8_sub_scaled(slip, normal, v8_dot(slip, normal));
    f8 share = f8_min(f8_mul(grip, f8_rough_rsqrt(v8_square(slip))), f8_splat(1));
    return v8_sub_scaled(position, slip, share);
}

// Returns whether any of the block's particles was pushed.
LANES_HOT bool touch(const bwi_fabric *fabric, const bwi_contact *contact,
                     const bwi_obstacle *obstacle, bwi_obstacle_kind kind, uint32_t block,
                     v8 *pushed) {
    v8 position = *pushed;
    surface near = surface_of(obstacle, kind, position);
    f8 gap = f8_madd(f8_splat(contact->thickness), map_at(fabric, BW_CLOTH_THICKNESS, block),
                     f8_splat(contact->margin));
    f8 depth = f8_sub(gap, near.distance);
    if (m8_bits(f8_less(f8_zero(), depth)) == 0) {
        return false;
    }
    depth = f8_max(depth, f8_zero());
    if (contact->friction > 0) {
        v8 slip =
            v8_sub_scaled(v8_sub(position, v8_read(&contact->previous[block])),
                          v8_map_point(obstacle->drift, position), f8_splat(contact->drift_share));
        f8 friction = mapped(fabric, BW_CLOTH_FRICTION, block, contact->friction);
        position = rub(position, slip, near.normal, f8_mul(friction, depth));
    }
    *pushed = v8_add_scaled(position, near.normal, depth);
    return true;
}

LANES_INLINE void collide_blocks(const bwi_fabric *fabric, const bwi_contact *contact,
                                 const bwi_obstacle *obstacle, bwi_obstacle_kind kind,
                                 const block_spheres *spheres, uint32_t first, bwi_point *points) {
    f8 distances = surface_of(obstacle, kind, spheres->centers).distance;
    uint32_t count = min_u32(fabric->loose_blocks - first, BWI_LANES);
    uint32_t near = m8_bits(f8_less(distances, spheres->radii)) & ((1U << count) - 1);
    for (; near != 0; near &= near - 1) {
        uint32_t block = first + lowest_lane(near);
        v8 position = v8_load_points(points + block * BWI_LANES);
        if (touch(fabric, contact, obstacle, kind, block, &position)) {
            v8_store_points(points + block * BWI_LANES, position);
        }
    }
}

static void collide(const bwi_fabric *fabric, const bwi_contact *contact, bwi_point *points) {
    if (contact->moment.to) {
        keep_to_planes(fabric, contact, points);
    }
    f8 thickness =
        f8_splat(contact->thickness * fabric->maps[BW_CLOTH_THICKNESS].highest + contact->margin);
    for (uint32_t first = 0; contact->obstacle_count > 0 && first < fabric->loose_blocks;
         first += BWI_LANES) {
        block_spheres spheres =
            bound_blocks(points + first * BWI_LANES, fabric->loose_blocks - first);
        spheres.radii = f8_add(spheres.radii, thickness);
        for (uint32_t i = 0; i < contact->obstacle_count; i++) {
            // The common kinds are given as constants, so that each becomes a loop of its own.
            const bwi_obstacle *it = &contact->obstacles[i];
            if (it->kind == BWI_OBSTACLE_CAPSULE) {
                collide_blocks(fabric, contact, it, BWI_OBSTACLE_CAPSULE, &spheres, first, points);
            } else if (it->kind == BWI_OBSTACLE_TAPER) {
                collide_blocks(fabric, contact, it, BWI_OBSTACLE_TAPER, &spheres, first, points);
            } else {
                collide_blocks(fabric, contact, it, it->kind, &spheres, first, points);
            }
        }
    }
}

#endif
