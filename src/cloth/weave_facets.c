// Lays out the edges and faces that meet colliders: the quads, and the limbs that are in no quad.
#include "cloth/weave.h"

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
    return true;
}
