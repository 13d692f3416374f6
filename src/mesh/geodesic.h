// Distances along a mesh's surface from a set of its vertices.
#ifndef BILLOW_MESH_GEODESIC_H
#define BILLOW_MESH_GEODESIC_H

#include "mesh/topology.h"

typedef struct bwi_geodesic {
    uint32_t source; // The nearest source, or BW_NONE where no path leads to one.
    float distance;  // To that source; infinite where there is none.
} bwi_geodesic;

// Returns an entry for each vertex, or null when memory runs out. Paths cross triangles, so on a
// flat mesh they are straight, and none is shorter than the straight line.
bwi_geodesic *bwi_geodesics(const bwi_topology *topology, const bw_vec3 *positions,
                            const bool *is_source, bwi_arena *arena);

#endif
