// Pairs triangles into quads. Moving particles between memory and lanes costs more than solving an
// edge, and a quad solves five edges for four particles moved, where lone edges would move ten.
#include "base/sort.h"
#include "cloth/weave.h"

// A pair is a rectangle, and its shared edge resists shear, when the cosines of the two angles
// that face the edge sum to less than this. They sum to 0 in a rectangle and 1 in a rhombus of
// equilateral triangles.
static const float rectangle_cosines = 0.5f;

static float cosine_at(const bw_vec3 *positions, uint32_t apex, uint32_t a, uint32_t b) {
    return vec3_dot(vec3_unit(vec3_sub(positions[a], positions[apex])),
                    vec3_unit(vec3_sub(positions[b], positions[apex])));
}

static float facing_cosines(const bw_vec3 *positions, const bwi_element *quad) {
    const uint32_t *p = quad->particles;
    return cosine_at(positions, p[1], p[0], p[2]) + cosine_at(positions, p[3], p[0], p[2]);
}

// The quad whose diagonal is this corner's edge.
static bwi_element quad_across(const bwi_topology *topology, uint32_t corner) {
    const uint32_t *triangles = topology->triangles;
    return (bwi_element){{triangles[corner_next(corner)], triangles[corner_previous(corner)],
                          triangles[corner], triangles[corner_previous(topology->twins[corner])]}};
}

static bool can_pair(const bwi_topology *topology, uint32_t corner) {
    if (topology->twins[corner] == BW_NONE) {
        return false;
    }
    bwi_element quad = quad_across(topology, corner);
    return quad.particles[1] != quad.particles[3];
}

// `diagonals` has, for each triangle, the corner whose edge it shares with its partner, or BW_NONE.
static void pair(const bwi_topology *topology, uint32_t *diagonals, uint32_t corner) {
    diagonals[corner / 3] = corner;
    diagonals[topology->twins[corner] / 3] = topology->twins[corner];
}

// The most rectangular pairs go first, which finds an artist's quads again.
static bool pair_greedily(bwi_loom *loom, uint32_t *diagonals) {
    const bwi_topology *topology = &loom->topology;
    uint32_t corner_count = 3 * topology->triangle_count;
    bwi_keyed *edges = bwi_new(&loom->scratch, bwi_keyed, corner_count);
    if (!edges) {
        return false;
    }
    uint32_t edge_count = 0;
    for (uint32_t corner = 0; corner < corner_count; corner++) {
        diagonals[corner / 3] = BW_NONE;
        if (corner < topology->twins[corner] && can_pair(topology, corner)) {
            bwi_element quad = quad_across(topology, corner);
            float cosines = facing_cosines(loom->pattern->info.rest_positions, &quad);
            edges[edge_count++] = (bwi_keyed){bwi_float_key(cosines), corner};
        }
    }
    bwi_sort(edges, edges + edge_count, edge_count);
    for (uint32_t i = 0; i < edge_count; i++) {
        uint32_t corner = edges[i].item;
        if (diagonals[corner / 3] == BW_NONE && diagonals[topology->twins[corner] / 3] == BW_NONE) {
            pair(topology, diagonals, corner);
        }
    }
    return true;
}

static uint32_t list_quads(const bwi_topology *topology, const uint32_t *diagonals,
                           bwi_element *quads) {
    uint32_t count = 0;
    for (uint32_t triangle = 0; triangle < topology->triangle_count; triangle++) {
        const uint32_t *corners = &topology->triangles[3 * triangle];
        uint32_t diagonal = diagonals[triangle];
        if (diagonal == BW_NONE) {
            quads[count++] = (bwi_element){{corners[0], corners[1], corners[2], corners[0]}};
        } else if (diagonal < topology->twins[diagonal]) {
            quads[count++] = quad_across(topology, diagonal);
        }
    }
    return count;
}

// A membrane of modulus Y gives an edge a spring of Y A / l^2 for each triangle of area A beside
// it. That is exact for squares and for equilateral triangles.
static void fill_lane(const bwi_loom *loom, const bwi_element *quad, uint32_t lane,
                      bwi_quads *batch, bwi_quad_softness *softness) {
    const bw_vec3 *positions = loom->pattern->info.rest_positions;
    const uint32_t *p = quad->particles;
    bool lone = p[3] == p[0];
    float first_area = triangle_area(positions, p);
    float second_area = triangle_area(positions, (uint32_t[]){p[0], p[2], p[3]});
    float areas[BWI_QUAD_LINKS] = {first_area + second_area, first_area, second_area, first_area,
                                   second_area};
    bool rectangle = !lone && facing_cosines(positions, quad) < rectangle_cosines;

    for (int corner = 0; corner < 4; corner++) {
        batch->corners[corner].lanes[lane] = point_offset(loom, p[corner]);
    }
    for (int link = 0; link < BWI_QUAD_LINKS; link++) {
        uint32_t start = p[link_corner(link, 0)];
        uint32_t end = p[link_corner(link, 1)];
        bw_vec3 edge = vec3_sub(positions[end], positions[start]);
        float square = max_float(vec3_dot(edge, edge), 1e-20f);
        float mobility = loom->inverse_masses[start] + loom->inverse_masses[end];
        batch->links[link].rest_square.lanes[lane] = square;
        if (!(mobility * areas[link] > 0)) {
            continue;
        }
        batch->links[link].start_share.lanes[lane] = loom->inverse_masses[start] / mobility;
        batch->links[link].end_share.lanes[lane] = loom->inverse_masses[end] / mobility;
        bool shears = link == BWI_QUAD_DIAGONAL && rectangle;
        float factor = edge_factor(loom->pattern,
                                   shears ? BW_CLOTH_SHEAR_COMPLIANCE : BW_CLOTH_STRETCH_COMPLIANCE,
                                   start, end);
        bwi_floats *give = shears ? &softness->shear : &softness->stretch[link];
        give->lanes[lane] = min_float(factor * square / (areas[link] * mobility), 1e12f);
    }
}

bool bwi_weave_quads(bwi_loom *loom) {
    uint32_t triangle_count = loom->topology.triangle_count;
    uint32_t *diagonals = bwi_new(&loom->scratch, uint32_t, triangle_count);
    bwi_element *elements = bwi_new(&loom->scratch, bwi_element, triangle_count);
    if (!diagonals || !elements || !pair_greedily(loom, diagonals)) {
        return false;
    }
    bwi_colours *colours = &loom->fabric->quad_colours;
    const bwi_element *batched = bwi_weave_batches(
        loom, elements, list_quads(&loom->topology, diagonals, elements), colours);
    bwi_quads *quads = bwi_new(loom->arena, bwi_quads, colours->batch_count);
    bwi_quad_softness *softness = bwi_new(loom->arena, bwi_quad_softness, colours->batch_count);
    if (!batched || !quads || !softness) {
        return false;
    }
    for (uint32_t i = 0; i < colours->batch_count * BWI_LANES; i++) {
        uint32_t batch = i / BWI_LANES;
        fill_lane(loom, &batched[i], i % BWI_LANES, &quads[batch], &softness[batch]);
    }
    loom->quads = batched;
    loom->fabric->quads = quads;
    loom->fabric->quad_softness = softness;
    return true;
}
