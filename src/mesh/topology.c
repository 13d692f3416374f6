#include "mesh/topology.h"

#include "base/maths.h"
#include "base/sort.h"

#include <string.h>

// Turns counts, each stored one place to the right, into the start of each run.
static void accumulate(uint32_t *first, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        first[i + 1] += first[i];
    }
}

static void list_corners(bwi_topology *topology, uint32_t *cursors) {
    uint32_t corner_count = 3 * topology->triangle_count;
    for (uint32_t corner = 0; corner < corner_count; corner++) {
        topology->first_corner[topology->triangles[corner] + 1]++;
    }
    accumulate(topology->first_corner, topology->vertex_count);
    memcpy(cursors, topology->first_corner, topology->vertex_count * sizeof *cursors);
    for (uint32_t corner = 0; corner < corner_count; corner++) {
        topology->corners[cursors[topology->triangles[corner]]++] = corner;
    }
}

// Pairs the twins, and leaves each distinct edge once at the front of `edges`.
static uint32_t pair_twins(bwi_topology *topology, bwi_keyed *edges) {
    uint32_t corner_count = 3 * topology->triangle_count;
    for (uint32_t corner = 0; corner < corner_count; corner++) {
        uint32_t a = topology->triangles[corner];
        uint32_t b = topology->triangles[corner_next(corner)];
        edges[corner] = (bwi_keyed){(uint64_t)min_u32(a, b) << 32 | max_u32(a, b), corner};
        topology->twins[corner] = BW_NONE;
    }
    bwi_sort(edges, edges + corner_count, corner_count);
    for (uint32_t i = 0; i + 1 < corner_count; i++) {
        if (edges[i].key == edges[i + 1].key && topology->twins[edges[i].item] == BW_NONE) {
            topology->twins[edges[i].item] = edges[i + 1].item;
            topology->twins[edges[i + 1].item] = edges[i].item;
        }
    }
    uint32_t edge_count = 0;
    for (uint32_t i = 0; i < corner_count; i++) {
        if (edge_count == 0 || edges[i].key != edges[edge_count - 1].key) {
            edges[edge_count++] = edges[i];
        }
    }
    return edge_count;
}

static void list_neighbours(bwi_topology *topology, const bwi_keyed *edges, uint32_t edge_count,
                            uint32_t *cursors) {
    for (uint32_t i = 0; i < edge_count; i++) {
        topology->first_neighbour[(edges[i].key >> 32) + 1]++;
        topology->first_neighbour[(uint32_t)edges[i].key + 1]++;
    }
    accumulate(topology->first_neighbour, topology->vertex_count);
    memcpy(cursors, topology->first_neighbour, topology->vertex_count * sizeof *cursors);
    for (uint32_t i = 0; i < edge_count; i++) {
        uint32_t a = (uint32_t)(edges[i].key >> 32);
        uint32_t b = (uint32_t)edges[i].key;
        topology->neighbours[cursors[a]++] = b;
        topology->neighbours[cursors[b]++] = a;
    }
}

bool bwi_topology_build(bwi_topology *topology, const uint32_t *triangles, uint32_t triangle_count,
                        uint32_t vertex_count, bwi_arena *arena) {
    size_t corner_count = 3 * (size_t)triangle_count;
    *topology = (bwi_topology){vertex_count, triangle_count, .triangles = triangles};
    topology->twins = bwi_new(arena, uint32_t, corner_count);
    topology->first_corner = bwi_new(arena, uint32_t, (size_t)vertex_count + 1);
    topology->corners = bwi_new(arena, uint32_t, corner_count);
    topology->first_neighbour = bwi_new(arena, uint32_t, (size_t)vertex_count + 1);
    topology->neighbours = bwi_new(arena, uint32_t, 2 * corner_count);
    bwi_keyed *edges = bwi_new(arena, bwi_keyed, 2 * corner_count);
    uint32_t *cursors = bwi_new(arena, uint32_t, vertex_count);
    if (!arena->failed) {
        list_corners(topology, cursors);
        list_neighbours(topology, edges, pair_twins(topology, edges), cursors);
    }
    bwi_arena_release(arena, edges);
    bwi_arena_release(arena, cursors);
    return !arena->failed;
}
