// The steps that turn a pattern into a fabric. Each returns false when memory runs out.
#ifndef BILLOW_CLOTH_WEAVE_H
#define BILLOW_CLOTH_WEAVE_H

#include "base/sort.h"
#include "cloth/fabric.h"
#include "mesh/topology.h"
#include "mesh/triangle.h"

typedef struct bwi_loom {
    bwi_fabric *fabric;
    const bwi_pattern *pattern;
    bwi_arena *arena; // The outfit's.
    bwi_arena scratch;
    bwi_topology topology;
    float *inverse_masses;           // Of each particle, at a density of 1; 0 if it is fixed.
    const struct bwi_element *quads; // Eight for each batch.
} bwi_loom;

bool bwi_weave_slots(bwi_loom *loom);
bool bwi_weave_quads(bwi_loom *loom);
bool bwi_weave_facets(bwi_loom *loom);
bool bwi_weave_hinges(bwi_loom *loom);
bool bwi_weave_rings(bwi_loom *loom);
bool bwi_weave_skin(bwi_loom *loom);
bool bwi_weave_limbs(bwi_loom *loom);

// Counts the moving slots of chains. Returns the particle in each, in scratch memory, or null.
uint32_t *bwi_weave_levels(bwi_loom *loom);

// Comes last, once every fabric of the outfit has its slots.
bool bwi_weave_covers(bwi_fabric *fabrics, uint32_t count, bwi_arena *arena);

// Takes eight points for each batch. Returns the skin's frames, which are still the influences'
// sources, or null.
uint32_t *bwi_weave_influences(bwi_skin *skin, const bwi_influences *influences,
                               const uint32_t *points, uint32_t batch_count, bwi_arena *arena);

// A constraint on four particles.
typedef struct bwi_element {
    uint32_t particles[4];
} bwi_element;

// Returns eight elements for each batch, in the loom's scratch memory, or null. Elements with no
// moving particle are dropped.
const bwi_element *bwi_weave_batches(bwi_loom *loom, const bwi_element *elements, uint32_t count,
                                     bwi_colours *colours);

// Orders items, which index the positions, so that each eight are near each other.
void bwi_sort_into_patches(bwi_keyed *particles, bwi_keyed *spare, uint32_t count,
                           const bw_vec3 *positions);

// The middle one of some numbers, or 0 of none.
bool bwi_weave_median(bwi_loom *loom, const float *values, uint32_t count, float *median);

static inline uint32_t point_offset(const bwi_loom *loom, uint32_t particle) {
    return loom->fabric->slot_of[particle] * (uint32_t)sizeof(bwi_point);
}

// A constraint on an edge takes the mean of its ends.
static inline float edge_factor(const bwi_pattern *pattern, bw_cloth_parameter parameter,
                                uint32_t a, uint32_t b) {
    return (map_factor(pattern, parameter, a) + map_factor(pattern, parameter, b)) / 2;
}

#endif
