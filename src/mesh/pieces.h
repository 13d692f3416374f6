// The connected pieces of a mesh.
#ifndef BILLOW_MESH_PIECES_H
#define BILLOW_MESH_PIECES_H

#include "mesh/topology.h"

// Piece p has vertices[first_vertex[p]] up to vertices[first_vertex[p + 1]].
typedef struct bwi_pieces {
    uint32_t count;
    uint32_t *first_vertex;
    uint32_t *vertices;
    uint32_t *of_vertex; // BW_NONE for a vertex with no triangle.
} bwi_pieces;

// Returns false when memory runs out.
bool bwi_pieces_find(bwi_pieces *pieces, const bwi_topology *topology, bwi_arena *arena);

#endif
