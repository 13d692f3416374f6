#include "author/hulls.h"

#include "mesh/bounds.h"
#include "mesh/triangle.h"

#include <string.h>

enum { FITTED_VERTICES = 32, CLIPPED_VERTICES = 40, YIELDING_ROUNDS = 64 };

// As a share of a part's size. A corner that stands out less than this is not worth two planes.
static const float tolerance = 0.008f;

static const float near_enough = 5e-4f; // metres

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
    return bwi_polytope_wrap(shape, spare, count + 1,
                             (bwi_wrapping){FITTED_VERTICES, tolerance * size, true},
                             NULL) == BW_OK;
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
        bw_vec3 axis = {(float)(i % 3 == 0), (float)(i % 3 == 1), (float)(i % 3 == 2)};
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

// Returns the point that lacks most of its gap, or BW_NONE if none lacks much.
static uint32_t find_deepest(const bwi_hull *hull, const bwi_clearance *room) {
    uint32_t deepest = BW_NONE;
    float lowest = -near_enough;
    uint32_t at = 0;
    for (uint32_t i = 0; i < room->count; i++) {
        // The same plane tends to clear the next point too, so the search starts from the last.
        float height = -INFINITY;
        for (uint32_t tried = 0; tried < hull->plane_count; tried++) {
            const bwi_plane *plane = &hull->planes[at];
            float over = vec3_dot(plane->normal, room->points[i]) - plane->offset;
            height = max_float(over - room->gaps[i], height);
            if (height >= lowest) {
                break;
            }
            at = at + 1 < hull->plane_count ? at + 1 : 0;
        }
        deepest = height < lowest ? i : deepest;
        lowest = min_float(height, lowest);
    }
    return deepest;
}

// About how much of the hull is in front of a plane: the part of each face, times its mean height.
static float loss_to(const bwi_polytope *shape, bwi_plane cut) {
    float loss = 0;
    for (uint32_t face = 0; face < shape->triangle_count; face++) {
        float over = 0;
        float under = 1e-12f;
        for (int corner = 0; corner < 3; corner++) {
            float height =
                vec3_dot(shape->vertices[shape->triangles[face][corner]], cut.normal) - cut.offset;
            over += max_float(height, 0);
            under += max_float(-height, 0);
        }
        loss +=
            triangle_area(shape->vertices, shape->triangles[face]) * over * over / (over + under);
    }
    return loss;
}

// Of the planes that clear a point, the one that cuts least: along a face, or between two.
static bwi_plane gentlest_cut(const bwi_polytope *shape, const bwi_hull *hull, bw_vec3 point,
                              float gap) {
    bw_vec3 nearest;
    bwi_hull_distance(hull, point, &nearest);
    bwi_plane best = {0};
    float least = INFINITY;
    for (uint32_t i = 0; i < 2 * hull->plane_count; i++) {
        bw_vec3 normal = vec3_add_scaled(hull->planes[i / 2].normal, nearest, (float)(i % 2));
        normal = vec3_unit_or(normal, nearest);
        bwi_plane cut = {normal, vec3_dot(normal, point) - gap};
        float loss = loss_to(shape, cut);
        best = loss < 0.99f * least ? cut : best;
        least = loss < 0.99f * least ? loss : least;
    }
    return best;
}

static bool clip(bwi_polytope *shape, bwi_plane cut) {
    bw_vec3 points[BWI_HULL_VERTICES + 3 * BWI_HULL_TRIANGLES];
    float heights[BWI_HULL_VERTICES];
    uint32_t count = 0;
    for (uint32_t i = 0; i < shape->vertex_count; i++) {
        heights[i] = vec3_dot(shape->vertices[i], cut.normal) - cut.offset;
        points[count] = shape->vertices[i];
        count += heights[i] <= 0;
    }
    for (uint32_t i = 0; i < 3 * shape->triangle_count; i++) {
        uint32_t a = shape->triangles[i / 3][i % 3];
        uint32_t b = shape->triangles[i / 3][(i + 1) % 3];
        if (heights[a] < 0 && heights[b] > 0) {
            points[count++] = vec3_lerp(shape->vertices[a], shape->vertices[b],
                                        heights[a] / (heights[a] - heights[b]));
        }
    }
    bwi_wrapping inside = {.most_vertices = CLIPPED_VERTICES, .tolerance = near_enough};
    return bwi_polytope_wrap(shape, points, count, inside, NULL) == BW_OK;
}

bool bwi_polytope_yield(bwi_polytope *shape, const bwi_clearance *room) {
    for (int round = 0; round < YIELDING_ROUNDS; round++) {
        bwi_plane planes[BWI_HULL_TRIANGLES];
        bwi_hull hull = {.planes = planes};
        for (uint32_t face = 0; face < shape->triangle_count; face++) {
            bw_vec3 normal = vec3_unit(triangle_cross(shape->vertices, shape->triangles[face]));
            planes[hull.plane_count] =
                (bwi_plane){normal, vec3_dot(normal, shape->vertices[shape->triangles[face][0]])};
            hull.plane_count += vec3_length(normal) > 0;
        }
        uint32_t deepest = hull.plane_count > 0 ? find_deepest(&hull, room) : BW_NONE;
        if (deepest == BW_NONE) {
            return true;
        }
        if (!clip(shape, gentlest_cut(shape, &hull, room->points[deepest], room->gaps[deepest]))) {
            return false;
        }
    }
    return true;
}
