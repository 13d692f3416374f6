// The garment as the remesher sees it: welded, each piece wound one way, without its trinkets, and
// scaled so that its bounds have a diagonal of 1.
#ifndef BILLOW_REMESH_GARMENT_H
#define BILLOW_REMESH_GARMENT_H

#include "mesh/closest.h"

#include <billow/proxy.h>

typedef struct bwi_garment {
    bw_vec3 center; // In the caller's space, as is the diagonal.
    float diagonal;
    float area;
    uint32_t vertex_count;
    uint32_t triangle_count;
    bw_vec3 *positions;
    uint32_t *triangles;
    uint32_t *sources; // For each triangle, the caller's.
    bool *flipped;     // Its last two corners are the other way round in the caller's.
    bwi_triangle_tree tree;
} bwi_garment;

// Checks the def's mesh too.
bw_status bwi_garment_read(bwi_garment *garment, const bw_proxy_def *def, bwi_arena *arena,
                           bw_error *error);

#endif
