// Which triangles and vertices of a mesh are neighbours. Any triangle list is allowed: an edge may
// have one triangle, two or many, and their windings need not agree.
#ifndef BILLOW_MESH_TOPOLOGY_H
#define BILLOW_MESH_TOPOLOGY_H

#include "base/arena.h"

// Corner c is entry c of the triangle list. Its edge runs to the next corner of its triangle.
typedef struct bwi_topology {
    uint32_t vertex_count;
    uint32_t triangle_count;
    const uint32_t *triangles;
    // For each corner, the corner of another triangle that has the same edge, or BW_NONE at a
    // border. Twins are mutual. Where three or more triangles meet, they pair off in order.
    uint32_t *twins;
    // Vertex v is at corners[first_corner[v]] up to corners[first_corner[v + 1]].
    uint32_t *first_corner;
    uint32_t *corners;
    // Its neighbours are listed likewise, each once, in rising order.
    uint32_t *first_neighbour;
    uint32_t *neighbours;
} bwi_topology;

static inline uint32_t corner_next(uint32_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

static inline uint32_t corner_previous(uint32_t corner) {
    return corner % 3 == 0 ? corner + 2 : corner - 1;
}

// Each triangle has three different vertices, and the list outlives the topology. Returns false
// when memory runs out.
bool bwi_topology_build(bwi_topology *topology, const uint32_t *triangles, uint32_t triangle_count,
                        uint32_t vertex_count, bwi_arena *arena);

#endif
