// How the surface lies at each particle.
#ifndef BILLOW_CLOTH_KERNELS_FRAMES_H
#define BILLOW_CLOTH_KERNELS_FRAMES_H

#include "cloth/kernels.h"

typedef struct axes {
    v8 u, v, normal;
} axes;

// The tangents stretch and shear with the cloth, and the normal is their cross product.
LANES_INLINE axes tangents_at(const bwi_fabric *fabric, const void *positions, size_t stride,
                              uint32_t block) {
    v8 center = v8_load_row((const char *)positions + block * BWI_LANES * stride, stride);
    bwi_span ring = fabric->rings[block];

    v8 u = v8_splat(vec3(0, 0, 0));
    v8 v = u;
    for (uint32_t i = ring.first; i < ring.first + ring.count; i++) {
        const bwi_spokes *spokes = &fabric->spokes[i];
        v8 offset = v8_sub(v8_gather(positions, stride, &spokes->slots), center);
        u = v8_add_scaled(u, offset, f8_read(&spokes->u));
        v = v8_add_scaled(v, offset, f8_read(&spokes->v));
    }
    return (axes){u, v, v8_cross(u, v)};
}

static void find_normals(const bwi_fabric *fabric, const bwi_point *points, bwi_vectors *normals) {
    for (uint32_t block = 0; block < fabric->moving_blocks; block++) {
        v8 normal = tangents_at(fabric, points, sizeof *points, block).normal;
        v8_write(&normals[block], v8_scale(normal, f8_rough_rsqrt(v8_square(normal))));
    }
}

// The nearest rotation to the tangents. A patch that is crushed to a line gets the world's axes.
LANES_INLINE axes axes_at(const bwi_fabric *fabric, const bw_vec3 *positions, uint32_t block) {
    axes tangents = tangents_at(fabric, positions, sizeof *positions, block);
    m8 has_area = f8_less(f8_splat(1e-12f), v8_square(tangents.normal));
    v8 normal = v8_unit(tangents.normal);
    v8 u = v8_unit(v8_add(tangents.u, v8_cross(tangents.v, normal)));
    normal = v8_select(has_area, normal, v8_splat(vec3(0, 0, 1)));
    u = v8_select(has_area, u, v8_splat(vec3(1, 0, 0)));
    return (axes){u, v8_cross(normal, u), normal};
}

static void find_axes(const bwi_fabric *fabric, const bw_vec3 *positions, uint32_t block,
                      bwi_vectors result[3]) {
    axes now = axes_at(fabric, positions, block);
    v8_write(&result[0], now.u);
    v8_write(&result[1], now.v);
    v8_write(&result[2], now.normal);
}

static void find_frames(const bwi_fabric *fabric, const bw_vec3 *positions, uint32_t block,
                        bwi_affine *frames) {
    axes now = axes_at(fabric, positions, block);
    const bwi_vectors *rest = fabric->rest_axes[block];
    axes was = {v8_read(&rest[0]), v8_read(&rest[1]), v8_read(&rest[2])};
    v8 x = v8_combine(now.u, now.v, now.normal, (v8){was.u.x, was.v.x, was.normal.x});
    v8 y = v8_combine(now.u, now.v, now.normal, (v8){was.u.y, was.v.y, was.normal.y});
    v8 z = v8_combine(now.u, now.v, now.normal, (v8){was.u.z, was.v.z, was.normal.z});
    v8 origin = v8_sub(v8_load_row(positions + block * BWI_LANES, sizeof *positions),
                       v8_combine(x, y, z, v8_read(&fabric->rest_positions[block])));
    v8_store_triples(&frames->x, sizeof *frames, x);
    v8_store_triples(&frames->y, sizeof *frames, y);
    v8_store_triples(&frames->z, sizeof *frames, z);
    v8_store_triples(&frames->origin, sizeof *frames, origin);
}

#endif
