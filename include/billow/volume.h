// Collider shapes that are made from a mesh: convex hulls and distance fields. A volume never
// changes, and any number of colliders, in any worlds, can share it.
#ifndef BILLOW_VOLUME_H
#define BILLOW_VOLUME_H

#include <billow/status.h>

typedef enum bw_shape {
    BW_SHAPE_SPHERE,
    BW_SHAPE_CAPSULE, // Tapered when its two radii differ.
    BW_SHAPE_BOX,
    BW_SHAPE_PLANE, // Solid behind its normal.
    BW_SHAPE_HULL,  // A volume: the convex hull of some points.
    BW_SHAPE_FIELD, // A volume: the distances to any mesh, on a grid.
} bw_shape;

typedef struct bw_volume bw_volume;

// A hull keeps up to 64 corners. One that needs more grows a little, so as to hold every point.
typedef struct bw_volume_def {
    uint32_t size;
    bw_shape shape; // BW_SHAPE_HULL, the default, or BW_SHAPE_FIELD.
    uint32_t vertex_count;
    bw_input positions; // 3 floats

    // The rest are a field's. The mesh may have holes, and parts that overlap.
    uint32_t triangle_count;
    const uint32_t *triangles; // Counter-clockwise, seen from outside.
    float cell_size; // Halving it takes 8 times the memory. 0 chooses about 130,000 cells.
    // With 0, what is behind the faces is solid. Otherwise the mesh is a sheet, which is solid to
    // this distance on both sides. A wall thinner than a cell is lost, so make it at least that.
    float shell;
} bw_volume_def;
BW_DEFINE_DEFAULT(bw_volume_def)

// The volume has one reference. Each collider that uses it holds another.
BW_API bw_volume *bw_volume_create(const bw_volume_def *def, const bw_allocator *allocator,
                                   bw_error *error);
BW_API void bw_volume_retain(bw_volume *volume);
BW_API void bw_volume_release(bw_volume *volume);

// Negative inside, and infinite for a null volume. Beyond a hull's edges, and beyond a field's
// grid, it may be less than the true distance. `normal`, which may be null, gets the way out.
BW_API float bw_volume_distance(const bw_volume *volume, bw_vec3 point, bw_vec3 *normal);

#endif
