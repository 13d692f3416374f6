#include "author/hulls.h"

#include "mesh/bounds.h"
#include "mesh/triangle.h"

#include <string.h>

enum { FITTED_VERTICES = 32, YIELDING_ROUNDS = 64 };

// As a share of a part's size. A corner that stands out less than this is not worth two planes.
static const float tolerance = 0.008f;

// Two hulls cost twice as much as one, so together they must be this much smaller.
static const float worthwhile_split = 0.6f;

typedef struct fitting {
    bw_vec3 *spare;
    bw_vec3 core; // Every hull holds it, or the pieces of a surface would make a hollow shell.
} fitting;

static bool wrap(bwi_polytope *shape, const bw_vec3 *points, const fitting *work, uint32_t count) {
    bw_vec3 *spare = work->spare;
    spare[count] = work->core;
    memcpy(spare, points, count * sizeof *points);
    float size = bounds_diagonal(bounds_of(points, count));
    return bwi_polytope_wrap(shape, spare, count + 1, FITTED_VERTICES, tolerance * size, NULL) ==
           BW_OK;
}

float bwi_polytope_volume(const bwi_polytope *shape) {
    float sum = 0;
    for (uint32_t face = 0; face < shape->triangle_count; face++) {
        const uint32_t *corners = shape->triangles[face];
        sum += vec3_dot(triangle_cross(shape->vertices, corners),
                        vec3_sub(shape->vertices[corners[0]], shape->vertices[0]));
    }
    return sum / 6;
}

// Puts the points that are behind the plane first, and returns how many they are.
static uint32_t partition(bw_vec3 *points, uint32_t count, bwi_plane cut) {
    uint32_t behind = 0;
    for (uint32_t i = 0; i < count; i++) {
        bw_vec3 point = points[i];
        if (vec3_dot(point, cut.normal) < cut.offset) {
            points[i] = points[behind];
            points[behind++] = point;
        }
    }
    return behind;
}

// Of the cuts across each axis, the one that leaves least. Its normal is zero if none is worth it.
static bwi_plane best_cut(const bwi_polytope *whole, bw_vec3 *points, const fitting *work,
                          uint32_t count) {
    bwi_bounds bounds = bounds_of(points, count);
    float least = worthwhile_split * bwi_polytope_volume(whole);
    bwi_plane best = {0};
    for (uint32_t i = 0; i < 9; i++) {
        bw_vec3 axis = {i % 3 == 0, i % 3 == 1, i % 3 == 2};
        uint32_t quarters = 1 + i / 3;
        bwi_plane cut = {
            axis, vec3_dot(axis, vec3_lerp(bounds.lower, bounds.upper, (float)quarters / 4))};
        uint32_t behind = partition(points, count, cut);
        bwi_polytope halves[2];
        if (wrap(&halves[0], points, work, behind) &&
            wrap(&halves[1], points + behind, work, count - behind)) {
            float volume = bwi_polytope_volume(&halves[0]) + bwi_polytope_volume(&halves[1]);
            best = volume < least ? cut : best;
            least = min_float(volume, least);
        }
    }
    return best;
}

static void fit(bwi_hulls *hulls, bw_vec3 *points, const fitting *work, uint32_t count,
                uint32_t most) {
    bwi_polytope *whole = &hulls->shapes[hulls->count];
    if (!wrap(whole, points, work, count)) {
        return;
    }
    uint32_t behind = most > 1 ? partition(points, count, best_cut(whole, points, work, count)) : 0;
    if (behind == 0) {
        hulls->count++;
        return;
    }
    fit(hulls, points, work, behind, most / 2);
    fit(hulls, points + behind, work, count - behind, most / 2);
}

void bwi_fit_hulls(bwi_hulls *hulls, bw_vec3 *points, bw_vec3 *spare, uint32_t count) {
    hulls->count = 0;
    fitting work = {.spare = spare};
    for (uint32_t i = 0; i < count; i++) {
        work.core = vec3_add_scaled(work.core, points[i], 1 / (float)count);
    }
    fit(hulls, points, &work, count, BWI_MOST_HULLS);
}

// The plane through the deepest point that is parallel to its nearest face. Returns its height over
// that face, which is infinite when there are no points.
static float deepest_plane(const bwi_polytope *shape, const bw_vec3 *points, uint32_t count,
                           bwi_plane *found) {
    bwi_plane planes[BWI_HULL_TRIANGLES];
    for (uint32_t face = 0; face < shape->triangle_count; face++) {
        bw_vec3 normal = vec3_unit(triangle_cross(shape->vertices, shape->triangles[face]));
        float offset = vec3_dot(normal, shape->vertices[shape->triangles[face][0]]);
        planes[face] = (bwi_plane){normal, vec3_length(normal) > 0 ? offset : INFINITY};
    }
    const bwi_hull hull = {.plane_count = shape->triangle_count, .planes = planes};
    float lowest = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        bw_vec3 normal;
        float height = bwi_hull_distance(&hull, points[i], &normal);
        *found = height < lowest ? (bwi_plane){normal, vec3_dot(normal, points[i])} : *found;
        lowest = min_float(height, lowest);
    }
    return lowest;
}

bool bwi_polytope_yield(bwi_polytope *shape, const bw_vec3 *points, uint32_t count, float gap) {
    for (int round = 0; round < YIELDING_ROUNDS; round++) {
        bwi_plane limit = {0};
        if (deepest_plane(shape, points, count, &limit) > 0.75f * gap) {
            return true;
        }
        bw_vec3 vertices[BWI_HULL_VERTICES];
        for (uint32_t i = 0; i < shape->vertex_count; i++) {
            float excess = vec3_dot(shape->vertices[i], limit.normal) - limit.offset + gap;
            vertices[i] = vec3_add_scaled(shape->vertices[i], limit.normal, -max_float(excess, 0));
        }
        if (bwi_polytope_wrap(shape, vertices, shape->vertex_count, BWI_HULL_VERTICES, 0, NULL) !=
            BW_OK) {
            return false;
        }
    }
    return false;
}
