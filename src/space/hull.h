// Convex hulls.
#ifndef BILLOW_SPACE_HULL_H
#define BILLOW_SPACE_HULL_H

#include "base/arena.h"
#include "base/maths.h"

enum { BWI_HULL_VERTICES = 64, BWI_HULL_TRIANGLES = 2 * BWI_HULL_VERTICES - 4 };

// A point is outside by its dot product with the normal, less the offset.
typedef struct bwi_plane {
    bw_vec3 normal;
    float offset;
} bwi_plane;

// A hull's surface, which is what a file keeps of it.
typedef struct bwi_polytope {
    uint32_t vertex_count;
    uint32_t triangle_count;
    bw_vec3 vertices[BWI_HULL_VERTICES];
    uint32_t triangles[BWI_HULL_TRIANGLES][3];
} bwi_polytope;

typedef struct bwi_hull {
    uint32_t vertex_count;
    const bw_vec3 *vertices;
    uint32_t triangle_count;
    const uint32_t *triangles;
    uint32_t edge_count;
    const uint32_t (*edges)[2]; // Those between faces that are not in one plane.
    uint32_t plane_count;
    const bwi_plane *planes; // One for each face, and one that blunts each sharp edge.
} bwi_hull;

typedef struct bwi_wrapping {
    uint32_t most_vertices;
    float tolerance; // A point that is no further outside than this is not taken in.
    bool grows;      // To hold the points that were not.
} bwi_wrapping;

// The points are finite, and are overwritten.
bw_status bwi_polytope_wrap(bwi_polytope *polytope, bw_vec3 *points, uint32_t count,
                            bwi_wrapping how, bw_error *error);

// Checks the polytope, which may come from a file.
bw_status bwi_hull_init(bwi_hull *hull, const bwi_polytope *polytope, bwi_arena *arena,
                        bw_error *error);

// To the plane that the point is furthest outside.
float bwi_hull_distance(const bwi_hull *hull, bw_vec3 point, bw_vec3 *normal);

#endif
