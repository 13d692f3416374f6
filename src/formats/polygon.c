// Ear clipping, after Meisters, "Polygons have ears" (1975).
#include "formats/polygon.h"

#include "base/maths.h"

typedef struct polygon {
    const bw_vec3 *corners;
    bw_vec3 normal;
    uint32_t *next; // The ring of corners that are left.
    uint32_t *previous;
} polygon;

static bw_vec3 area_normal(const bw_vec3 *corners, uint32_t count) {
    bw_vec3 sum = {0};
    for (uint32_t i = 2; i < count; i++) {
        sum = vec3_add(sum, vec3_cross(vec3_sub(corners[i - 1], corners[0]),
                                       vec3_sub(corners[i], corners[0])));
    }
    return vec3_unit(sum);
}

// Positive when the path through a, b and c turns the way that the polygon does.
static float turn(const polygon *shape, uint32_t a, uint32_t b, uint32_t c) {
    const bw_vec3 *at = shape->corners;
    return vec3_dot(vec3_cross(vec3_sub(at[b], at[a]), vec3_sub(at[c], at[a])), shape->normal);
}

static bool is_convex(const polygon *shape, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (!(turn(shape, i, (i + 1) % count, (i + 2) % count) > 0)) {
            return false;
        }
    }
    return true;
}

static bool coincide(const polygon *shape, uint32_t a, uint32_t b) {
    return vec3_distance(shape->corners[a], shape->corners[b]) == 0;
}

// The two sides of a slit share their points, so a corner on the ear's own does not spoil it.
static bool is_ear(const polygon *shape, uint32_t tip, int64_t *tests_left) {
    uint32_t a = shape->previous[tip];
    uint32_t c = shape->next[tip];
    --*tests_left;
    if (!(turn(shape, a, tip, c) > 0)) {
        return false;
    }
    for (uint32_t other = shape->next[c]; other != a; other = shape->next[other]) {
        --*tests_left;
        if (turn(shape, c, a, other) >= 0 && turn(shape, a, tip, other) >= 0 &&
            turn(shape, tip, c, other) >= 0 && !coincide(shape, other, a) &&
            !coincide(shape, other, tip) && !coincide(shape, other, c)) {
            return false;
        }
    }
    return true;
}

// A polygon that crosses itself, or has no area, may have no ear, and then loses any corner.
static bw_status clip_ears(polygon *shape, uint32_t count, uint32_t *triangles,
                           int64_t *tests_left) {
    for (uint32_t i = 0; i < count; i++) {
        shape->next[i] = (i + 1) % count;
        shape->previous[i] = (i + count - 1) % count;
    }
    uint32_t tip = 1;
    for (uint32_t left = count; left > 2; left--, triangles += 3) {
        for (uint32_t tried = 0; tried < left && !is_ear(shape, tip, tests_left); tried++) {
            if (*tests_left < 0) {
                break;
            }
            tip = shape->next[tip];
        }
        if (*tests_left < 0) {
            return BW_ERROR_LIMIT;
        }
        triangles[0] = shape->previous[tip];
        triangles[1] = tip;
        triangles[2] = shape->next[tip];
        shape->next[triangles[0]] = triangles[2];
        shape->previous[triangles[2]] = triangles[0];
        tip = triangles[2];
    }
    return BW_OK;
}

bw_status polygon_triangulate(const bw_vec3 *corners, uint32_t count, uint32_t *triangles,
                              int64_t *tests_left, bwi_arena *arena) {
    polygon shape = {corners, .normal = area_normal(corners, count)};
    if (count <= 3 || is_convex(&shape, count)) {
        for (uint32_t i = 2; i < count; i++, triangles += 3) {
            triangles[0] = 0;
            triangles[1] = i - 1;
            triangles[2] = i;
        }
        return BW_OK;
    }
    shape.next = bwi_new(arena, uint32_t, 2 * count);
    if (!shape.next) {
        return BW_ERROR_OUT_OF_MEMORY;
    }
    shape.previous = shape.next + count;
    bw_status status = clip_ears(&shape, count, triangles, tests_left);
    bwi_arena_release(arena, shape.next);
    return status;
}
