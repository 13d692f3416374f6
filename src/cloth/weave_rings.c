// Weights that give each particle's two tangents from the offsets to its neighbours: the least
// squares fit of a plane's stretch and turn. Frames for the render mesh, and normals for the air,
// come from those tangents.
#include "cloth/kernels.h"
#include "cloth/weave.h"

// Triangles count with whichever winding agrees with those before them.
static bw_vec3 normal_at(const bwi_loom *loom, uint32_t particle) {
    const bwi_topology *topology = &loom->topology;
    const bw_vec3 *positions = loom->pattern->info.rest_positions;
    bw_vec3 sum = {0};
    for (uint32_t i = topology->first_corner[particle]; i < topology->first_corner[particle + 1];
         i++) {
        bw_vec3 next = positions[topology->triangles[corner_next(topology->corners[i])]];
        bw_vec3 previous = positions[topology->triangles[corner_previous(topology->corners[i])]];
        bw_vec3 normal = vec3_cross(vec3_sub(next, positions[particle]),
                                    vec3_sub(previous, positions[particle]));
        sum = vec3_add_scaled(sum, normal, vec3_dot(sum, normal) < 0 ? -1.0f : 1);
    }
    return vec3_unit_or(sum, vec3(0, 0, 1));
}

static uint32_t valence_of(const bwi_topology *topology, uint32_t particle) {
    return topology->first_neighbour[particle + 1] - topology->first_neighbour[particle];
}

// Each neighbour counts by the inverse of its distance. A lane's spare spokes have no weight.
static void fill_lane(const bwi_loom *loom, uint32_t slot, bwi_spokes *spokes, uint32_t count) {
    uint32_t lane = slot % BWI_LANES;
    uint32_t particle = loom->fabric->particle_in[slot];
    const bw_vec3 *positions = loom->pattern->info.rest_positions;
    const uint32_t *neighbours =
        &loom->topology.neighbours[loom->topology.first_neighbour[particle]];
    uint32_t valence = valence_of(&loom->topology, particle);
    bw_vec3 normal = normal_at(loom, particle);
    bw_vec3 u_axis = vec3_perpendicular(normal);
    bw_vec3 v_axis = vec3_cross(normal, u_axis);
    float uu = 0;
    float uv = 0;
    float vv = 0;
    for (uint32_t i = 0; i < valence; i++) {
        bw_vec3 offset = vec3_sub(positions[neighbours[i]], positions[particle]);
        float u = spokes[i].u.lanes[lane] = vec3_dot(vec3_unit(offset), u_axis);
        float v = spokes[i].v.lanes[lane] = vec3_dot(vec3_unit(offset), v_axis);
        float length = vec3_length(offset);
        uu += u * u * length;
        uv += u * v * length;
        vv += v * v * length;
    }
    float determinant = max_float(uu * vv - uv * uv, 1e-6f * (uu + vv) * (uu + vv) + 1e-24f);
    for (uint32_t i = 0; i < count; i++) {
        float u = spokes[i].u.lanes[lane];
        float v = spokes[i].v.lanes[lane];
        spokes[i].slots.lanes[lane] = i < valence ? loom->fabric->slot_of[neighbours[i]] : slot;
        spokes[i].u.lanes[lane] = (vv * u - uv * v) / determinant;
        spokes[i].v.lanes[lane] = (uu * v - uv * u) / determinant;
    }
}

// The kernel that finds the axes at run time finds them at rest too, so rest is exactly no turn.
static bool weave_rest_axes(bwi_loom *loom) {
    bwi_fabric *fabric = loom->fabric;
    uint32_t slot_count = fabric->block_count * BWI_LANES;
    bw_vec3 *positions = bwi_new(&loom->scratch, bw_vec3, slot_count + 1);
    bwi_vectors(*axes)[3] = bwi_arena_allocate(loom->arena, fabric->block_count, sizeof *axes);
    if (!positions || !axes) {
        return false;
    }
    for (uint32_t slot = 0; slot < slot_count; slot++) {
        positions[slot] = vectors_get(fabric->rest_positions, slot);
    }
    for (uint32_t block = 0; block < fabric->block_count; block++) {
        bwi_cloth_kernels_for(BWI_SURE_KERNELS, true)
            ->find_axes(fabric, positions, block, axes[block]);
    }
    fabric->rest_axes = (const bwi_vectors(*)[3])axes;
    return true;
}

bool bwi_weave_rings(bwi_loom *loom) {
    bwi_fabric *fabric = loom->fabric;
    bwi_span *rings = bwi_new(loom->arena, bwi_span, fabric->block_count);
    if (!rings) {
        return false;
    }
    uint32_t spoke_count = 0;
    for (uint32_t block = 0; block < fabric->block_count; block++) {
        rings[block].first = spoke_count;
        for (uint32_t lane = 0; lane < BWI_LANES; lane++) {
            uint32_t particle = fabric->particle_in[block * BWI_LANES + lane];
            rings[block].count = max_u32(rings[block].count, valence_of(&loom->topology, particle));
        }
        spoke_count += rings[block].count;
    }
    bwi_spokes *spokes = bwi_new(loom->arena, bwi_spokes, spoke_count);
    if (!spokes) {
        return false;
    }
    for (uint32_t slot = 0; slot < fabric->block_count * BWI_LANES; slot++) {
        bwi_span ring = rings[slot / BWI_LANES];
        fill_lane(loom, slot, spokes + ring.first, ring.count);
    }
    fabric->rings = rings;
    fabric->spokes = spokes;
    return weave_rest_axes(loom);
}
