// Closest points and rays on a triangle mesh, through a tree of boxes.
#ifndef BILLOW_MESH_CLOSEST_H
#define BILLOW_MESH_CLOSEST_H

#include "base/arena.h"
#include "mesh/bounds.h"

typedef struct bwi_triangle_tree {
    const bw_vec3 *positions;
    const uint32_t *triangles;
    uint32_t triangle_count;
    uint32_t *order;   // The triangles. Each node has a run of them, which its children halve.
    bwi_bounds *boxes; // The root is node 1, and the children of node n are 2n and 2n + 1.
    // For each vertex, or null. Closest points leave out a triangle whose first corner is hidden.
    const bool *hidden;
} bwi_triangle_tree;

typedef struct bwi_closest {
    uint32_t triangle; // BW_NONE when there are no triangles.
    float distance;    // Infinite then.
    float weights[3];  // Of the triangle's corners.
    bw_vec3 point;
} bwi_closest;

typedef struct bwi_hit {
    float distance; // Infinite for a miss.
    bool from_behind;
} bwi_hit;

// The arrays outlive the tree, and triangles may have no area. Returns false when memory runs out.
bool bwi_triangle_tree_build(bwi_triangle_tree *tree, const bw_vec3 *positions,
                             const uint32_t *triangles, uint32_t triangle_count, bwi_arena *arena);

// Call this after the positions have moved. Queries stay exact, and slow as the mesh strays.
void bwi_triangle_tree_refit(bwi_triangle_tree *tree);

// Call this after hiding or showing the triangle at one place of the order.
void bwi_triangle_tree_refit_place(bwi_triangle_tree *tree, uint32_t place);

bwi_closest bwi_closest_on_triangle(const bw_vec3 *positions, const uint32_t *triangles,
                                    uint32_t triangle, bw_vec3 point);
bwi_closest bwi_closest_point(const bwi_triangle_tree *tree, bw_vec3 point);

// The vertex with the most weight in a closest point that was found.
uint32_t bwi_closest_corner(const bwi_triangle_tree *tree, const bwi_closest *closest);

// The first triangle along a unit direction, from either side.
bwi_hit bwi_cast_ray(const bwi_triangle_tree *tree, bw_vec3 origin, bw_vec3 direction);

// The same, and much faster, for a ray that ends after `length`.
bwi_hit bwi_cast_segment(const bwi_triangle_tree *tree, bw_vec3 origin, bw_vec3 direction,
                         float length);

#endif
