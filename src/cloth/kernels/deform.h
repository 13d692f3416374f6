// Linear blend skinning: of particles by bones, and of render meshes by particles and bones.
#ifndef BILLOW_CLOTH_KERNELS_DEFORM_H
#define BILLOW_CLOTH_KERNELS_DEFORM_H

#include "base/vertex_layout.h"
#include "cloth/kernels/frames.h"

typedef struct blended_map {
    v8 x, y, z, origin;
} blended_map;

LANES_INLINE blended_map blend_frames(const bwi_skin *skin, uint32_t batch,
                                      const bwi_affine *frames) {
    bwi_span span = skin->batches[batch];
    const bwi_affine *frame = &frames[skin->frames[span.first]];
    f8 weight = f8_read(&skin->weights[span.first]);
    blended_map map = {v8_scale(v8_splat(frame->x), weight), v8_scale(v8_splat(frame->y), weight),
                       v8_scale(v8_splat(frame->z), weight),
                       v8_scale(v8_splat(frame->origin), weight)};
    for (uint32_t i = span.first + 1; i < span.first + span.count; i++) {
        frame = &frames[skin->frames[i]];
        weight = f8_read(&skin->weights[i]);
        map.x = v8_add_scaled(map.x, v8_splat(frame->x), weight);
        map.y = v8_add_scaled(map.y, v8_splat(frame->y), weight);
        map.z = v8_add_scaled(map.z, v8_splat(frame->z), weight);
        map.origin = v8_add_scaled(map.origin, v8_splat(frame->origin), weight);
    }
    return map;
}

LANES_INLINE v8 blended_point(const blended_map *map, const bwi_vectors *rest) {
    v8 point = v8_add_scaled(map->origin, map->x, f8_read(&rest->x));
    point = v8_add_scaled(point, map->y, f8_read(&rest->y));
    return v8_add_scaled(point, map->z, f8_read(&rest->z));
}

LANES_INLINE v8 blended_direction(const blended_map *map, const bwi_vectors *rest) {
    return v8_unit(v8_combine(map->x, map->y, map->z, v8_read(rest)));
}

// The fast kernels leave its length within 0.04% of 1, which no shading shows.
LANES_INLINE v8 drawn_direction(const blended_map *map, const bwi_vectors *rest) {
    v8 direction = v8_combine(map->x, map->y, map->z, v8_read(rest));
    return v8_scale(direction, f8_rough_rsqrt(v8_square(direction)));
}

static void skin_particles(const bwi_fabric *fabric, const bwi_affine *bones, uint32_t first,
                           uint32_t end, bwi_vectors *skinned) {
    for (uint32_t block = first; block < end; block++) {
        blended_map map = blend_frames(&fabric->skin, block, bones);
        v8_write(&skinned[block], blended_point(&map, &fabric->rest_positions[block]));
    }
}

LANES_INLINE void write_tangents(const bwi_render_tangents *tangents, const blended_map *map,
                                 const bwi_indices *vertices, bw_output output) {
    v8_scatter_triples(output.data, output.stride, vertices,
                       drawn_direction(map, &tangents->directions));
    for (int lane = 0; lane < BWI_LANES; lane++) {
        output_at(output, vertices->lanes[lane])[3] = tangents->signs.lanes[lane];
    }
}

static void deform(const bwi_cover *given_cover, bwi_span batches, const bwi_affine *frames,
                   const bw_vertex_layout *given_layout) {
    // Copies, which no store to the caller's buffer can alias.
    const bwi_cover cover = *given_cover;
    const bw_vertex_layout layout = *given_layout;
    for (uint32_t batch = batches.first; batch < batches.first + batches.count; batch++) {
        const bwi_render_vertices *rest = &cover.vertices[batch];
        blended_map map = blend_frames(&cover.skin, batch, frames);
        if (layout.positions.data) {
            v8_scatter_triples(layout.positions.data, layout.positions.stride, &rest->vertices,
                               blended_point(&map, &rest->positions));
        }
        if (layout.normals.data) {
            v8_scatter_triples(layout.normals.data, layout.normals.stride, &rest->vertices,
                               drawn_direction(&map, &rest->normals));
        }
        if (layout.tangents.data) {
            write_tangents(&cover.tangents[batch], &map, &rest->vertices, layout.tangents);
        }
    }
}

#endif
