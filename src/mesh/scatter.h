// Points spread evenly over a mesh's area.
#ifndef BILLOW_MESH_SCATTER_H
#define BILLOW_MESH_SCATTER_H

#include "base/maths.h"

typedef struct bwi_spot {
    const uint32_t *corners; // Of its triangle.
    float weights[3];
    bw_vec3 point;
} bwi_spot;

// Barycentric weights that spread evenly over a triangle as the index counts on.
void bwi_spread_weights(uint32_t index, float weights[3]);

// Fills in `count` spots, and returns the mesh's area. A mesh with no area gets none.
float bwi_scatter(const bw_vec3 *positions, const uint32_t *triangles, uint32_t triangle_count,
                  bwi_spot *spots, uint32_t count);

#endif
