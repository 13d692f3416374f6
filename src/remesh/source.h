// The garment as the remesher sees it: welded, each piece wound one way, without its trinkets, and
// scaled so that its bounds have a diagonal of 1.
#ifndef BILLOW_REMESH_SOURCE_H
#define BILLOW_REMESH_SOURCE_H

#include "mesh/closest.h"

#include <billow/proxy.h>

typedef struct bwi_source {
    bw_vec3 center; // In the caller's space, as is the diagonal.
    float diagonal;
    float area;
    uint32_t vertex_count;
    uint32_t triangle_count;
    bool is_cards; // Most of it is narrow strips, as hair is.
    bw_vec3 *positions;
    uint32_t *triangles;
    uint32_t *sources; // For each triangle, the caller's.
    bool *flipped;     // Its last two corners are the other way round in the caller's.
    bwi_triangle_tree tree;
} bwi_source;

// Checks the def's mesh too.
bw_status bwi_source_read(bwi_source *garment, const bw_proxy_def *def, bwi_arena *arena,
                          bw_error *error);

// Points spread evenly over the area of a mesh, and the triangle of each.
typedef struct bwi_sample {
    bw_vec3 point;
    uint32_t triangle;
} bwi_sample;

void bwi_sample_evenly(const bwi_triangle_tree *mesh, bwi_sample *samples, uint32_t count);

// Whether there is cloth within `gap` of a point, or within `reach` above or below it.
bool bwi_source_covers(const bwi_source *garment, bw_vec3 point, bw_vec3 normal, float gap,
                       float reach);

#endif
