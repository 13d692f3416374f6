#include "mesh/pieces.h"

static void add_piece(bwi_pieces *pieces, const bwi_topology *topology, uint32_t seed) {
    uint32_t start = pieces->first_vertex[pieces->count];
    uint32_t end = start;
    pieces->vertices[end++] = seed;
    pieces->of_vertex[seed] = pieces->count;
    for (uint32_t i = start; i < end; i++) {
        const uint32_t *first = topology->first_neighbour + pieces->vertices[i];
        for (uint32_t n = first[0]; n < first[1]; n++) {
            if (pieces->of_vertex[topology->neighbours[n]] == BW_NONE) {
                pieces->of_vertex[topology->neighbours[n]] = pieces->count;
                pieces->vertices[end++] = topology->neighbours[n];
            }
        }
    }
    pieces->first_vertex[++pieces->count] = end;
}

bool bwi_pieces_find(bwi_pieces *pieces, const bwi_topology *topology, bwi_arena *arena) {
    uint32_t count = topology->vertex_count;
    *pieces = (bwi_pieces){.first_vertex = bwi_new(arena, uint32_t, count / 3 + 1)};
    pieces->vertices = bwi_new(arena, uint32_t, count);
    pieces->of_vertex = bwi_new(arena, uint32_t, count);
    if (arena->failed) {
        return false;
    }
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        pieces->of_vertex[vertex] = BW_NONE;
    }
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        if (pieces->of_vertex[vertex] == BW_NONE &&
            topology->first_corner[vertex] < topology->first_corner[vertex + 1]) {
            add_piece(pieces, topology, vertex);
        }
    }
    return true;
}
