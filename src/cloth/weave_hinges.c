// A hinge at each edge between two triangles, after Bergou et al., "A Quadratic Bending Model for
// Inextensible Surfaces" (2006), with a signed rest angle added. kernels/bend.h solves them.
#include "cloth/weave.h"

#include <string.h>

// Past a fold of 120 degrees at rest, a hinge has too little leverage on its own angle to hold it.
static const float sharpest_half_angle_cosine = 0.5f;

// A triangle as its hinge sees it.
typedef struct wing {
    float along;  // Where the far corner is over the edge: 0 at a, and 1 at b.
    float height; // of the far corner from the edge
    bw_vec3 outward;
} wing;

typedef struct hinge {
    float length;
    bw_vec3 direction;
    wing c, d;
} hinge;

static wing wing_of(const hinge *edge, bw_vec3 offset) {
    float along = vec3_dot(offset, edge->direction);
    bw_vec3 across = vec3_add_scaled(offset, edge->direction, -along);
    return (wing){along / edge->length, vec3_length(across), vec3_unit(across)};
}

static hinge hinge_of(const bw_vec3 *positions, const bwi_element *element) {
    const uint32_t *p = element->particles;
    bw_vec3 edge = vec3_sub(positions[p[1]], positions[p[0]]);
    hinge result = {.length = vec3_length(edge), .direction = vec3_unit(edge)};
    result.c = wing_of(&result, vec3_sub(positions[p[2]], positions[p[0]]));
    result.d = wing_of(&result, vec3_sub(positions[p[3]], positions[p[0]]));
    return result;
}

// The wings' normal, with length 2 cos(angle / 2).
static bw_vec3 spread_of(const hinge *h) {
    return vec3_cross(h->direction, vec3_sub(h->c.outward, h->d.outward));
}

static bool can_bend(const hinge *h) {
    float thinnest = max_float(1e-3f * h->length, 1e-6f);
    return h->length > 1e-6f && h->c.height > thinnest && h->d.height > thinnest &&
           vec3_length(spread_of(h)) > 2 * sharpest_half_angle_cosine;
}

static uint32_t list_hinges(const bwi_loom *loom, bwi_element *elements) {
    const uint32_t *triangles = loom->topology.triangles;
    uint32_t count = 0;
    for (uint32_t corner = 0; corner < 3 * loom->topology.triangle_count; corner++) {
        uint32_t twin = loom->topology.twins[corner];
        if (twin == BW_NONE || twin < corner) {
            continue;
        }
        elements[count] =
            (bwi_element){{triangles[corner], triangles[corner_next(corner)],
                           triangles[corner_previous(corner)], triangles[corner_previous(twin)]}};
        hinge h = hinge_of(loom->pattern->info.rest_positions, &elements[count]);
        count += can_bend(&h);
    }
    return count;
}

// A plate of stiffness B gives a hinge the energy B l^2 / A * angle^2 / 2, where A is the area of
// both triangles. That is exact for squares and for equilateral triangles.
static float fill_lane(const bwi_loom *loom, const bwi_element *element, uint32_t lane,
                       bwi_hinges *batch) {
    const uint32_t *p = element->particles;
    hinge h = hinge_of(loom->pattern->info.rest_positions, element);
    float weights[4] = {0, -h.c.along / h.c.height - h.d.along / h.d.height, 1 / h.c.height,
                        1 / h.d.height};
    weights[0] = -weights[1] - weights[2] - weights[3];
    float mobility = 1e-20f;
    for (int i = 0; i < 4; i++) {
        mobility += weights[i] * weights[i] * loom->inverse_masses[p[i]];
    }
    for (int i = 0; i < 4; i++) {
        batch->corners[i].lanes[lane] = point_offset(loom, p[i]);
        batch->shares[i].lanes[lane] = weights[i] * loom->inverse_masses[p[i]] / mobility;
    }
    bw_vec3 spread = spread_of(&h);
    bw_vec3 fold = vec3_add(h.c.outward, h.d.outward);
    float stiffness = 2 * h.length / (h.c.height + h.d.height) *
                      edge_factor(loom->pattern, BW_CLOTH_BEND_STIFFNESS, p[0], p[1]);
    batch->b.lanes[lane] = weights[1];
    batch->c.lanes[lane] = weights[2];
    batch->d.lanes[lane] = weights[3];
    batch->rest_fold.lanes[lane] = vec3_dot(fold, spread) / vec3_dot(spread, spread) / h.length;
    batch->frequency_square.lanes[lane] = min_float(stiffness * mobility, 1e24f);
    return batch->frequency_square.lanes[lane];
}

bool bwi_weave_hinges(bwi_loom *loom) {
    size_t most = 3 * (size_t)loom->topology.triangle_count / 2 + 1;
    bwi_element *elements = bwi_new(&loom->scratch, bwi_element, most);
    bwi_colours *colours = &loom->fabric->hinge_colours;
    const bwi_element *batched =
        elements ? bwi_weave_batches(loom, elements, list_hinges(loom, elements), colours) : NULL;
    if (!batched) {
        return false;
    }
    uint32_t lane_count = colours->batch_count * BWI_LANES;
    bwi_hinges *hinges = bwi_new(loom->arena, bwi_hinges, colours->batch_count);
    float *frequencies = bwi_new(&loom->scratch, float, lane_count);
    if (!hinges || !frequencies) {
        return false;
    }
    uint32_t stiff_count = 0;
    for (uint32_t i = 0; i < lane_count; i++) {
        frequencies[stiff_count] =
            fill_lane(loom, &batched[i], i % BWI_LANES, &hinges[i / BWI_LANES]);
        bool spare = i > 0 && memcmp(&batched[i], &batched[i - 1], sizeof *batched) == 0;
        stiff_count += frequencies[stiff_count] > 0 && !spare;
    }
    loom->fabric->hinges = hinges;
    return bwi_weave_median(loom, frequencies, stiff_count,
                            &loom->fabric->typical_hinge_frequency_square);
}
