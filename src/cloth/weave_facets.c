// Lays out the edges and faces that meet colliders: the quads, and the limbs that are in no quad.
// The quads are also gathered into swatches, for meeting cloth.
#include "cloth/weave.h"

#include <string.h>

// A carried particle goes back to its joint, wherever it is pushed.
static bool can_be_pushed(const bwi_pattern *pattern, uint32_t particle) {
    return !pattern->info.fixed[particle] &&
           !(pattern_has_joints(pattern) && pattern->info.parents[particle] != BW_NONE &&
             pattern->carried[particle]);
}

// A facet takes the least thickness of its corners, so that it never lifts one that is at rest.
static void fill_lane(const bwi_loom *loom, const bwi_element *element, uint32_t lane,
                      bwi_facets *batch) {
    const bwi_pattern *pattern = loom->pattern;
    batch->thickness.lanes[lane] = BWI_MAX_MAP_FACTOR;
    for (int corner = 0; corner < 4; corner++) {
        uint32_t particle = element->particles[corner];
        batch->corners[corner].lanes[lane] = point_offset(loom, particle);
        batch->mobility[corner].lanes[lane] = can_be_pushed(pattern, particle);
        batch->has_fixed |= !can_be_pushed(pattern, particle);
        batch->thickness.lanes[lane] = min_float(batch->thickness.lanes[lane],
                                                 map_factor(pattern, BW_CLOTH_THICKNESS, particle));
        batch->friction.lanes[lane] += map_factor(pattern, BW_CLOTH_FRICTION, particle) / 4;
    }
}

static const bwi_element *batch_strands(bwi_loom *loom) {
    const bw_cloth_info *info = &loom->pattern->info;
    bwi_element *strands = bwi_new(&loom->scratch, bwi_element, info->particle_count);
    bool *is_side = bwi_new(&loom->scratch, bool, info->particle_count);
    if (!strands || !is_side) {
        return NULL;
    }
    for (uint32_t corner = 0; info->parents && corner < 3 * info->triangle_count; corner++) {
        uint32_t particle = info->triangles[corner];
        is_side[particle] |= info->parents[particle] == info->triangles[corner_next(corner)] ||
                             info->parents[particle] == info->triangles[corner_previous(corner)];
    }
    uint32_t count = 0;
    for (uint32_t particle = 0; info->parents && particle < info->particle_count; particle++) {
        uint32_t parent = info->parents[particle];
        if (parent != BW_NONE && !is_side[particle] && can_be_pushed(loom->pattern, particle)) {
            strands[count++] = (bwi_element){{parent, particle, parent, particle}};
        }
    }
    return bwi_weave_batches(loom, strands, count, &loom->fabric->strand_colours);
}

static void fill_swatch_lane(const bwi_loom *loom, const bwi_element *quad, bw_vec3 center,
                             uint32_t lane, bwi_swatch *swatch) {
    vectors_set(&swatch->rest_centers, lane, center);
    for (int corner = 0; corner < 4; corner++) {
        uint32_t particle = quad->particles[corner];
        swatch->corners[corner].lanes[lane] = point_offset(loom, particle);
        swatch->rest_radii.lanes[lane] =
            max_float(swatch->rest_radii.lanes[lane],
                      vec3_distance(loom->pattern->info.rest_positions[particle], center));
    }
}

// Lists each quad once, with its centre.
static uint32_t list_quads(const bwi_loom *loom, bw_vec3 *centers, bwi_keyed *order) {
    const bwi_element *quads = loom->quads;
    uint32_t count = 0;
    for (uint32_t i = 0; i < loom->fabric->quad_colours.batch_count * BWI_LANES; i++) {
        for (int corner = 0; corner < 4; corner++) {
            centers[i] = vec3_add_scaled(
                centers[i], loom->pattern->info.rest_positions[quads[i].particles[corner]], 0.25f);
        }
        if (i == 0 || memcmp(&quads[i], &quads[i - 1], sizeof *quads) != 0) {
            order[count++].item = i;
        }
    }
    return count;
}

static bool weave_swatches(bwi_loom *loom) {
    bwi_fabric *fabric = loom->fabric;
    size_t lane_count = (size_t)fabric->quad_colours.batch_count * BWI_LANES;
    bw_vec3 *centers = bwi_new(&loom->scratch, bw_vec3, lane_count);
    bwi_keyed *order = bwi_new(&loom->scratch, bwi_keyed, 2 * lane_count);
    if (!centers || !order) {
        return false;
    }
    uint32_t count = list_quads(loom, centers, order);
    bwi_sort_into_patches(order, order + count, count, centers);
    fabric->swatch_count = min_u32(blocks_for(count), most_swatches(fabric->block_count));
    bwi_swatch *swatches = bwi_new(loom->arena, bwi_swatch, fabric->swatch_count);
    for (uint32_t i = 0; swatches && i < fabric->swatch_count * BWI_LANES; i++) {
        uint32_t quad = order[min_u32(i, count - 1)].item;
        fill_swatch_lane(loom, &loom->quads[quad], centers[quad], i % BWI_LANES,
                         &swatches[i / BWI_LANES]);
        swatches[i / BWI_LANES].lanes |= (uint32_t)(i < count) << i % BWI_LANES;
        fabric->widest_quad =
            max_float(fabric->widest_quad, swatches[i / BWI_LANES].rest_radii.lanes[i % BWI_LANES]);
    }
    fabric->swatches = swatches;
    return swatches != NULL;
}

bool bwi_weave_facets(bwi_loom *loom) {
    bwi_fabric *fabric = loom->fabric;
    const bwi_element *strands = batch_strands(loom);
    uint32_t quad_lanes = fabric->quad_colours.batch_count * BWI_LANES;
    uint32_t count = fabric->quad_colours.batch_count + fabric->strand_colours.batch_count;
    bwi_facets *facets = bwi_new(loom->arena, bwi_facets, count);
    if (!strands || !facets) {
        return false;
    }
    for (uint32_t i = 0; i < count * BWI_LANES; i++) {
        fill_lane(loom, i < quad_lanes ? &loom->quads[i] : &strands[i - quad_lanes], i % BWI_LANES,
                  &facets[i / BWI_LANES]);
    }
    fabric->facets = facets;
    return weave_swatches(loom);
}
