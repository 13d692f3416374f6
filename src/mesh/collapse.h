// Making a mesh coarser by collapsing its short edges, one end onto the other.
#ifndef BILLOW_MESH_COLLAPSE_H
#define BILLOW_MESH_COLLAPSE_H

#include "base/arena.h"

typedef struct bwi_collapse {
    const bw_vec3 *positions;
    const uint8_t *ranks; // A vertex only goes onto one of its own rank or higher.
    uint32_t vertex_count;
    float distance; // Edges shorter than this collapse.

    uint32_t *triangles; // Rewritten in place. Each has three different vertices.
    uint32_t triangle_count;
    uint32_t *survivors; // Filled with the vertex that each went onto, or itself.
} bwi_collapse;

// The surface keeps its pieces, holes, borders and corners, and no triangle turns over. Vertices
// that share no path of edges never merge. Returns false when memory runs out.
bool bwi_collapse_edges(bwi_collapse *mesh, const bwi_arena *memory);

#endif
