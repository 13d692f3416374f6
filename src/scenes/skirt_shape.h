// The mesh and the motion of the skirt benchmark, which every solver is given alike.
// docs/benchmarks.md describes them. C++ includes this too.
#ifndef BILLOW_SCENES_SKIRT_SHAPE_H
#define BILLOW_SCENES_SKIRT_SHAPE_H

#include <billow/status.h>

#define SKIRT_FRAME_RATE 60
#define SKIRT_PERIOD 10.0f // Seconds after which the motion repeats.
#define SKIRT_LEG_RADIUS 0.07f
#define SKIRT_LEG_LENGTH 0.8f
#define SKIRT_FRICTION 0.3f
#define SKIRT_DAMPING 0.5f
#define SKIRT_SELF_COLLISION 0.015f // In skirt-self.

// Vertex r * columns + c is in column c of ring r. Ring 0 is pinned to the hip.
typedef struct skirt_grid {
    uint32_t columns, rings;
} skirt_grid;

// The hip is in the world. The legs are in the hip's space, and each hangs along its own -y.
typedef struct skirt_pose {
    bw_transform hip;
    bw_transform legs[2];
} skirt_pose;

// Fails for a size that the benchmark does not define.
BW_LINKAGE bw_status skirt_grid_of_size(skirt_grid *grid, uint32_t size, bw_error *error);

static inline uint32_t skirt_vertex_count(skirt_grid grid) {
    return grid.columns * grid.rings;
}

static inline uint32_t skirt_triangle_count(skirt_grid grid) {
    return 2 * grid.columns * (grid.rings - 1);
}

// In the hip's space.
BW_LINKAGE bw_vec3 skirt_rest_position(skirt_grid grid, uint32_t vertex);
BW_LINKAGE uint32_t skirt_vertex_at(skirt_grid grid, bw_vec3 rest_position);
BW_LINKAGE void skirt_triangle(skirt_grid grid, uint32_t triangle, uint32_t corners[3]);

BW_LINKAGE skirt_pose skirt_pose_at(double time);

// Frame 0 is the start, before any step.
BW_LINKAGE skirt_pose skirt_pose_of(uint32_t instance, uint32_t frame);

// Where an instance's world has its origin, clear of the others.
BW_LINKAGE bw_vec3 skirt_origin(uint32_t instance);

#endif
