// The garment as a cloud of small flakes, which can be moved and merged whatever its connectivity.
#ifndef BILLOW_REMESH_CLOUD_H
#define BILLOW_REMESH_CLOUD_H

#include "base/arena.h"
#include "base/maths.h"

typedef struct bwi_flake {
    bw_vec3 position;
    bw_vec3 origin; // A point of the garment within the flake.
    bw_vec3 normal; // Shorter than 1 where the flake is crumpled.
    bw_vec3 facing; // The unit normal of its own layer with the pleats smoothed out.
    float area;
    float bulge; // Its mean height above `position`, along its own normals.
} bwi_flake;

typedef struct bwi_cloud {
    uint32_t count;
    float spacing; // The usual distance between neighbours.
    bwi_flake *flakes;
} bwi_cloud;

// Finds the flakes near a point. A flake does not move while it is in a grid.
typedef struct bwi_flake_grid {
    const bwi_flake *flakes;
    float radius;
    uint32_t mask;
    uint32_t *heads; // Chains of flakes by the hash of their cell, each link a flake plus 1.
    uint32_t *links;
    uint32_t *found; // The last search's result.
} bwi_flake_grid;

// Both return false when memory runs out. A grid starts empty, or is built with every flake.
bool bwi_flake_grid_start(bwi_flake_grid *grid, const bwi_cloud *cloud, float radius,
                          bwi_arena *arena);
bool bwi_flake_grid_build(bwi_flake_grid *grid, const bwi_cloud *cloud, float radius,
                          bwi_arena *arena);
void bwi_flake_grid_add(bwi_flake_grid *grid, uint32_t flake);

// Returns how many flakes are within the grid's radius, and lists them in `found`.
uint32_t bwi_flake_grid_search(bwi_flake_grid *grid, bw_vec3 point);

// Falls smoothly from 1 where two points meet to 0 at `radius`.
static inline float cloud_falloff(bw_vec3 offset, float radius) {
    float rest = max_float(1 - vec3_dot(offset, offset) / (radius * radius), 0);
    return rest * rest;
}

// Heights count for this much between pressed flakes, so that what is left of a pleat or a second
// layer is a bump in the sheet.
#define BWI_HEIGHT_SHARE 0.4f

static inline bw_vec3 cloud_squash(bw_vec3 offset, bw_vec3 normal, float share) {
    return vec3_add_scaled(offset, normal, (share - 1) * vec3_dot(offset, normal));
}

// The functions below return false when memory runs out.

bool bwi_cloud_copy(bwi_cloud *copy, const bwi_cloud *cloud, bwi_arena *arena);

// Keeps pressed flakes that are `spacing` apart, or less where they face different ways, and none
// that stand out of a sheet as a bow or a stray card does.
bool bwi_cloud_thin(bwi_cloud *cloud, float spacing, bwi_arena *arena);

// A thinned copy, each flake of which has the middle, the area and the normal of those near it.
bool bwi_cloud_summarise(bwi_cloud *summary, const bwi_cloud *cloud, float spacing,
                         bwi_arena *arena);

// Draws pleats, linings and other layers that face one way, and lie within `reach` of each other,
// into one layer between them. Each flake then faces along that layer's normal.
bool bwi_cloud_press(bwi_cloud *cloud, float reach, bwi_arena *arena);

// Drops each pressed flake that has another layer less than `depth` in front of it. So where two
// layers part, the outer one stays whole.
bool bwi_cloud_peel(bwi_cloud *cloud, float depth, bwi_arena *arena);

#endif
