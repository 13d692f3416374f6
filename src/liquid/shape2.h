// Every kind of 2D shape as one: a run of points, thickened by a radius, and perhaps filled.
#ifndef BILLOW_LIQUID_SHAPE2_H
#define BILLOW_LIQUID_SHAPE2_H

#include "base/arena.h"
#include "liquid/plane.h"

// In metres, and in metres or radians a second: far past anything real, and small enough to square.
#define BWI_LIQUID_LIMIT 1e6f

typedef struct bwi_shape2 {
    bw_vec2 *points;
    uint32_t point_count;
    uint32_t edge_count; // Edge i runs from point i to the next. A circle's has no length.
    float radius;
    bool filled;
    bwi_box2 bounds;
} bwi_shape2;

// These fail for a number that is not finite or is past the limit.
bw_status bwi_number_check(float value, const char *name, bw_error *error);
bw_status bwi_vec2_check(bw_vec2 value, const char *name, bw_error *error);
bw_status bwi_circle_check(bw_vec2 center, float radius, bw_error *error);
bw_status bwi_pose2_check(bw_pose2 pose, bw_error *error);

// The points are one allocation in the arena. A region must have an inside.
bw_status bwi_shape2_read(bwi_shape2 *shape, const bw_shape2 *given, bool is_region,
                          bwi_arena *arena, bw_error *error);

// Whether a point is within the polygon of a filled shape's points.
bool bwi_shape2_encloses(const bwi_shape2 *shape, bw_vec2 point);

// Whether a point is in the shape, or within `margin` of it.
bool bwi_shape2_covers(const bwi_shape2 *shape, bw_vec2 point, float margin);

// Whether any of a segment is in the shape.
bool bwi_shape2_meets(const bwi_shape2 *shape, bw_vec2 start, bw_vec2 end);

static inline bw_vec2 shape2_edge_end(const bwi_shape2 *shape, uint32_t edge) {
    return shape->points[edge + 1 < shape->point_count ? edge + 1 : 0];
}

#endif
