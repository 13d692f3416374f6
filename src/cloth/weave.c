// Builds fabrics: the order of the steps, and the small ones.
#include "cloth/weave.h"

#include "base/sort.h"
#include "cloth/outfit.h"
#include "mesh/geodesic.h"

// A map may not make a particle weightless, nor may a sliver of a triangle.
static const float lightest_density_factor = 1e-3f;
static const float lightest_mass = 1e-12f;

// Longer than any tether is pulled, and small enough to square.
static const float no_tether = 1e12f;

bool bwi_weave_median(bwi_loom *loom, const float *values, uint32_t count, float *median) {
    bwi_keyed *sorted = bwi_new(&loom->scratch, bwi_keyed, 2 * (size_t)count);
    if (!sorted) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        sorted[i] = (bwi_keyed){bwi_float_key(values[i]), i};
    }
    bwi_sort(sorted, sorted + count, count);
    *median = count > 0 ? values[sorted[count / 2].item] : 0;
    bwi_arena_release(&loom->scratch, sorted);
    return true;
}

// Each particle has a third of the triangles around it.
static bool weave_masses(bwi_loom *loom) {
    const bw_cloth_info *info = &loom->pattern->info;
    float *masses = bwi_new(&loom->scratch, float, info->particle_count);
    float *edges = bwi_new(&loom->scratch, float, info->triangle_count);
    if (!masses || !edges) {
        return false;
    }
    for (uint32_t triangle = 0; triangle < info->triangle_count; triangle++) {
        const uint32_t *corners = &info->triangles[3 * triangle];
        float area = triangle_area(info->rest_positions, corners);
        edges[triangle] = sqrtf(2 * area);
        for (int i = 0; i < 3; i++) {
            masses[corners[i]] += area / 3;
        }
    }
    for (uint32_t particle = 0; particle < info->particle_count; particle++) {
        float factor = map_factor(loom->pattern, BW_CLOTH_DENSITY, particle);
        float mass = masses[particle] * max_float(factor, lightest_density_factor);
        masses[particle] = info->fixed[particle] ? 0 : 1 / max_float(mass, lightest_mass);
    }
    loom->inverse_masses = masses;
    return bwi_weave_median(loom, edges, info->triangle_count, &loom->fabric->typical_edge);
}

static bool weave_tethers(bwi_loom *loom) {
    bwi_fabric *fabric = loom->fabric;
    const bw_cloth_info *info = &loom->pattern->info;
    if (fabric->moving_blocks == fabric->block_count) {
        return true;
    }
    bwi_geodesic *paths =
        bwi_geodesics(&loom->topology, info->rest_positions, info->fixed, &loom->scratch);
    bwi_tethers *tethers = bwi_new(loom->arena, bwi_tethers, fabric->moving_blocks);
    if (!paths || !tethers) {
        return false;
    }
    uint32_t any_anchor = fabric->moving_blocks * BWI_LANES * (uint32_t)sizeof(bwi_point);
    for (uint32_t slot = 0; slot < fabric->moving_blocks * BWI_LANES; slot++) {
        bwi_geodesic path = paths[fabric->particle_in[slot]];
        bool tied = path.source != BW_NONE;
        bwi_tethers *block = &tethers[slot / BWI_LANES];
        block->anchors.lanes[slot % BWI_LANES] =
            tied ? point_offset(loom, path.source) : any_anchor;
        block->lengths.lanes[slot % BWI_LANES] = tied ? path.distance : no_tether;
        fabric->longest_tether = max_float(fabric->longest_tether, tied ? path.distance : 0);
    }
    fabric->tethers = tethers;
    return true;
}

static bool weave_map(bwi_loom *loom, bw_cloth_parameter parameter) {
    static const bwi_floats ones = {{1, 1, 1, 1, 1, 1, 1, 1}};
    bwi_fabric *fabric = loom->fabric;
    const float *factors = loom->pattern->maps[parameter];
    if (!factors) {
        fabric->maps[parameter] = (bwi_map){&ones, 0, 1};
        return true;
    }
    bwi_floats *blocks = bwi_new(loom->arena, bwi_floats, fabric->moving_blocks);
    if (!blocks) {
        return false;
    }
    float lowest = parameter == BW_CLOTH_DENSITY ? lightest_density_factor : 0;
    float highest = 0;
    for (uint32_t slot = 0; slot < fabric->moving_blocks * BWI_LANES; slot++) {
        float factor = max_float(factors[fabric->particle_in[slot]], lowest);
        blocks[slot / BWI_LANES].lanes[slot % BWI_LANES] = factor;
        highest = max_float(highest, factor);
    }
    fabric->maps[parameter] = (bwi_map){blocks, UINT32_MAX, highest};
    return true;
}

static bool weave_maps(bwi_loom *loom) {
    for (uint32_t parameter = 0; parameter < BWI_CLOTH_PARAMETERS; parameter++) {
        if (!weave_map(loom, (bw_cloth_parameter)parameter)) {
            return false;
        }
    }
    return true;
}

// A chain's joints have angles of their own, so the triangles between chains have no hinges.
static bool weave_kind(bwi_loom *loom) {
    switch (loom->pattern->info.kind) {
    case BW_KIND_MESH_CLOTH:
        return weave_tethers(loom) && bwi_weave_quads(loom) && bwi_weave_hinges(loom) &&
               bwi_weave_facets(loom) && bwi_weave_skin(loom);
    case BW_KIND_MESH_SPRING:
        return bwi_weave_skin(loom);
    case BW_KIND_BONE_CLOTH:
        return bwi_weave_quads(loom) && bwi_weave_facets(loom) && bwi_weave_limbs(loom);
    case BW_KIND_BONE_SPRING:
        break;
    }
    return bwi_weave_quads(loom) && bwi_weave_limbs(loom);
}

static bool weave(bwi_fabric *fabric, const bwi_pattern *pattern, bwi_arena *arena) {
    const bw_cloth_info *info = &pattern->info;
    bwi_loom loom = {fabric, pattern, arena, .scratch = bwi_arena_sibling(arena)};
    fabric->pattern = pattern;
    bool woven = bwi_topology_build(&loom.topology, info->triangles, info->triangle_count,
                                    info->particle_count, &loom.scratch) &&
                 bwi_weave_slots(&loom) && weave_masses(&loom) && weave_maps(&loom) &&
                 bwi_weave_rings(&loom) && weave_kind(&loom);
    bwi_arena_free(&loom.scratch);
    return woven;
}

bwi_fabric *bwi_fabrics_build(const bwi_pattern *patterns, uint32_t count, bwi_arena *arena) {
    bwi_fabric *fabrics = bwi_new(arena, bwi_fabric, count);
    for (uint32_t i = 0; fabrics && i < count; i++) {
        fabrics[i].index = i;
        if (!weave(&fabrics[i], &patterns[i], arena)) {
            return NULL;
        }
    }
    return fabrics && bwi_weave_covers(fabrics, count, arena) ? fabrics : NULL;
}
