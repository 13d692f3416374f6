// Collider planes. A limb meets them again as it swings, since it keeps its length.
#ifndef BILLOW_CLOTH_KERNELS_PLANES_H
#define BILLOW_CLOTH_KERNELS_PLANES_H

#include "cloth/kernels/maps.h"

typedef struct plane_lanes {
    v8 normal;
    f8 depth; // Of the point that was asked about. It is far below 0 for a lane that has no plane.
} plane_lanes;

LANES_INLINE plane_lanes planes_at(const bwi_fabric *fabric, const bwi_contact *contact,
                                   const bwi_fences *fences, v8 point) {
    bwi_affine map = moment_joint(&contact->moment, fences->joint);
    v8 normal = v8_unit(v8_map_vector(&map, v8_read(&fences->normals)));
    f8 depth = v8_dot_plus(v8_sub(v8_map_point(&map, v8_read(&fences->points)), point), normal,
                           mapped(fabric, BW_CLOTH_THICKNESS, fences->block, contact->thickness));
    m8 paired = f8_less(f8_zero(), f8_read(&fences->paired));
    return (plane_lanes){normal, f8_select(paired, depth, f8_splat(-1e9f))};
}

static void keep_to_planes(const bwi_fabric *fabric, const bwi_contact *contact,
                           bwi_point *points) {
    const bwi_guards *guards = fabric->guards;
    for (uint32_t i = 0; i < guards->fence_count; i++) {
        bwi_point *block = points + guards->fences[i].block * BWI_LANES;
        v8 position = v8_load_points(block);
        plane_lanes planes = planes_at(fabric, contact, &guards->fences[i], position);
        if (m8_bits(f8_less(f8_zero(), planes.depth)) != 0) {
            v8_store_points(
                block, v8_add_scaled(position, planes.normal, f8_max(planes.depth, f8_zero())));
        }
    }
}

#endif
