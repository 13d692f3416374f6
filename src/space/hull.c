// The hull grows a point at a time, furthest first, as in Barber, Dobkin and Huhdanpaa, "The
// Quickhull Algorithm for Convex Hulls" (1996). Stopping early then leaves a good coarse hull.
#include "space/hull.h"

#include "base/error.h"
#include "mesh/bounds.h"
#include "mesh/triangle.h"

#include <string.h>

// As shares of the points' size. Nearer than this, a point is in a face's plane; and thinner than
// the second, a cloud is flat.
static const double coplanar = 1e-9;
static const float flat = 1e-5f;

// A point displaces an earlier one only if it is this many times as far, so that rounding does not
// decide between the equal corners of a symmetric shape.
static const float tie = 1.002f;

// Cosines between two faces' normals. Past a sharp edge, their planes alone would measure far too
// short a distance.
static const float parallel = 0.999999f;
static const float sharp = -0.1f;

// In doubles, so that faces agree on which side of them a point is.
typedef struct facet {
    double x, y, z;
    bw_vec3 corner;
} facet;

typedef struct wrapping {
    bwi_polytope *shape;
    facet facets[BWI_HULL_TRIANGLES];
    float size;
} wrapping;

static double height_over(const facet *face, bw_vec3 point) {
    return face->x * ((double)point.x - face->corner.x) +
           face->y * ((double)point.y - face->corner.y) +
           face->z * ((double)point.z - face->corner.z);
}

static facet facet_through(bw_vec3 a, bw_vec3 b, bw_vec3 c) {
    double u[3] = {(double)b.x - a.x, (double)b.y - a.y, (double)b.z - a.z};
    double v[3] = {(double)c.x - a.x, (double)c.y - a.y, (double)c.z - a.z};
    double x = u[1] * v[2] - u[2] * v[1];
    double y = u[2] * v[0] - u[0] * v[2];
    double z = u[0] * v[1] - u[1] * v[0];
    double length = sqrt(x * x + y * y + z * z + 1e-200);
    return (facet){x / length, y / length, z / length, a};
}

static void add_face(wrapping *work, uint32_t a, uint32_t b, uint32_t c) {
    bwi_polytope *shape = work->shape;
    if (shape->triangle_count < BWI_HULL_TRIANGLES) {
        work->facets[shape->triangle_count] =
            facet_through(shape->vertices[a], shape->vertices[b], shape->vertices[c]);
        memcpy(shape->triangles[shape->triangle_count++], (uint32_t[]){a, b, c},
               sizeof *shape->triangles);
    }
}

// The point furthest from the line or plane through `from` along two unit axes, which may be zero.
static bw_vec3 furthest_from(const bw_vec3 *points, uint32_t count, bw_vec3 from,
                             const bw_vec3 axes[2], bw_vec3 *offset) {
    bw_vec3 furthest = from;
    *offset = vec3(0, 0, 0);
    for (uint32_t i = 0; i < count; i++) {
        bw_vec3 way = vec3_sub(points[i], from);
        way = vec3_add_scaled(way, axes[0], -vec3_dot(way, axes[0]));
        way = vec3_add_scaled(way, axes[1], -vec3_dot(way, axes[1]));
        if (vec3_length(way) > tie * vec3_length(*offset)) {
            *offset = way;
            furthest = points[i];
        }
    }
    return furthest;
}

// Returns false if the points are flat.
static bool start_tetrahedron(wrapping *work, const bw_vec3 *points, uint32_t count) {
    bw_vec3 *corners = work->shape->vertices;
    bw_vec3 axes[3] = {0};
    bw_vec3 offset;
    corners[0] = furthest_from(points, count, points[0], axes, &offset);
    for (int i = 0; i < 3; i++) {
        corners[i + 1] = furthest_from(points, count, corners[0], axes, &offset);
        if (!(vec3_length(offset) > flat * work->size)) {
            return false;
        }
        axes[i] = vec3_unit(offset);
    }
    bool upright = vec3_dot(vec3_cross(axes[0], axes[1]), axes[2]) > 0;
    uint32_t b = upright ? 1 : 2;
    uint32_t c = upright ? 2 : 1;
    work->shape->vertex_count = 4;
    add_face(work, 0, c, b);
    add_face(work, 0, b, 3);
    add_face(work, b, c, 3);
    add_face(work, c, 0, 3);
    return true;
}

// Drops the points that are inside, and finds the furthest of the others. Returns its height.
static double keep_outside(const wrapping *work, bw_vec3 *points, uint32_t *count,
                           bw_vec3 *furthest) {
    double highest = 0;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < *count; i++) {
        bw_vec3 point = points[i];
        double height = 0;
        for (uint32_t face = 0; face < work->shape->triangle_count; face++) {
            double over = height_over(&work->facets[face], point);
            height = over > height ? over : height;
        }
        if (height > coplanar * work->size) {
            points[kept++] = point;
        }
        if (height > tie * highest) {
            *furthest = point;
            highest = height;
        }
    }
    *count = kept;
    return highest;
}

// The faces that the point sees give way to a fan from it to their outline.
static void take_in(wrapping *work, bw_vec3 point) {
    bwi_polytope *shape = work->shape;
    uint64_t seen_edges[BWI_HULL_VERTICES] = {0};
    uint32_t kept = 0;
    for (uint32_t face = 0; face < shape->triangle_count; face++) {
        const uint32_t *corners = shape->triangles[face];
        if (height_over(&work->facets[face], point) > coplanar * work->size) {
            for (int side = 0; side < 3; side++) {
                seen_edges[corners[side]] |= (uint64_t)1 << corners[(side + 1) % 3];
            }
        } else {
            work->facets[kept] = work->facets[face];
            memmove(shape->triangles[kept++], corners, sizeof *shape->triangles);
        }
    }
    shape->triangle_count = kept;
    uint32_t apex = shape->vertex_count++;
    shape->vertices[apex] = point;
    for (uint32_t a = 0; a < apex; a++) {
        for (uint32_t b = 0; b < apex; b++) {
            if (seen_edges[a] >> b & ~(seen_edges[b] >> a) & 1) {
                add_face(work, a, b, apex);
            }
        }
    }
}

static void drop_buried_vertices(bwi_polytope *shape) {
    bw_vec3 vertices[BWI_HULL_VERTICES];
    uint32_t numbers[BWI_HULL_VERTICES] = {0}; // Each is one more than the new number.
    memcpy(vertices, shape->vertices, sizeof vertices);
    shape->vertex_count = 0;
    for (uint32_t i = 0; i < 3 * shape->triangle_count; i++) {
        uint32_t *corner = &shape->triangles[i / 3][i % 3];
        if (numbers[*corner] == 0) {
            shape->vertices[shape->vertex_count++] = vertices[*corner];
            numbers[*corner] = shape->vertex_count;
        }
        *corner = numbers[*corner] - 1;
    }
}

static void grow_to_hold(wrapping *work, const bw_vec3 *points, uint32_t count) {
    bwi_polytope *shape = work->shape;
    bw_vec3 middle = {0};
    for (uint32_t i = 0; i < shape->vertex_count; i++) {
        middle = vec3_add_scaled(middle, shape->vertices[i], 1 / (float)shape->vertex_count);
    }
    float growth = 0;
    for (uint32_t face = 0; face < shape->triangle_count; face++) {
        float depth = max_float((float)-height_over(&work->facets[face], middle), 1e-18f);
        for (uint32_t i = 0; i < count; i++) {
            growth = max_float(growth, (float)height_over(&work->facets[face], points[i]) / depth);
        }
    }
    for (uint32_t i = 0; i < shape->vertex_count; i++) {
        shape->vertices[i] = vec3_lerp(shape->vertices[i], middle, -growth);
    }
}

bw_status bwi_polytope_wrap(bwi_polytope *polytope, bw_vec3 *points, uint32_t count,
                            bwi_wrapping how, bw_error *error) {
    *polytope = (bwi_polytope){0};
    wrapping work = {polytope, .size = bounds_diagonal(bounds_of(points, count))};
    if (count < 4 || !start_tetrahedron(&work, points, count)) {
        return bwi_fail(error, BW_ERROR_DEGENERATE,
                        "a hull needs four points that are not in one plane");
    }
    bw_vec3 furthest = points[0];
    while (keep_outside(&work, points, &count, &furthest) >
               max_float(how.tolerance, flat * work.size / 10) &&
           polytope->vertex_count < how.most_vertices) {
        take_in(&work, furthest);
        drop_buried_vertices(polytope);
    }
    grow_to_hold(&work, points, how.grows ? count : 0);
    return BW_OK;
}

static bw_status check_polytope(const bwi_polytope *shape, bw_error *error) {
    if (!bwi_floats_are_finite(&shape->vertices->x, 3 * (size_t)shape->vertex_count)) {
        return bwi_fail(error, BW_ERROR_NOT_FINITE, "the hull has a NaN or an infinity");
    }
    for (uint32_t i = 0; i < 3 * shape->triangle_count; i++) {
        if (shape->triangles[i / 3][i % 3] >= shape->vertex_count) {
            return bwi_fail(error, BW_ERROR_BAD_INDEX, "the hull has no vertex %u",
                            shape->triangles[i / 3][i % 3]);
        }
    }
    return BW_OK;
}

typedef struct outline {
    const bwi_polytope *shape;
    bw_vec3 normals[BWI_HULL_TRIANGLES];
    bwi_plane planes[4 * BWI_HULL_TRIANGLES];
    uint32_t plane_count;
    uint32_t edges[3 * BWI_HULL_TRIANGLES][2];
    uint32_t edge_count;
} outline;

// Every plane touches the hull and cuts nothing off, however rounding has turned its normal.
static void add_plane(outline *found, bw_vec3 normal) {
    bool is_new = vec3_dot(normal, normal) > 0.5f;
    for (uint32_t i = 0; is_new && i < found->plane_count; i++) {
        is_new = vec3_dot(found->planes[i].normal, normal) < parallel;
    }
    float offset = -INFINITY;
    for (uint32_t i = 0; i < found->shape->vertex_count; i++) {
        offset = max_float(offset, vec3_dot(found->shape->vertices[i], normal));
    }
    if (is_new) {
        found->planes[found->plane_count++] = (bwi_plane){normal, offset};
    }
}

// Each edge is found from the earlier of its two faces.
static void add_edge(outline *found, uint32_t face, uint32_t a, uint32_t b) {
    const bwi_polytope *shape = found->shape;
    for (uint32_t i = 3 * face + 3; i < 3 * shape->triangle_count; i++) {
        const uint32_t *corners = shape->triangles[i / 3];
        if (corners[i % 3] != b || corners[(i + 1) % 3] != a) {
            continue;
        }
        float cosine = vec3_dot(found->normals[face], found->normals[i / 3]);
        if (cosine < parallel) {
            found->edges[found->edge_count][0] = a;
            found->edges[found->edge_count++][1] = b;
        }
        if (cosine < sharp) {
            add_plane(found, vec3_unit(vec3_add(found->normals[face], found->normals[i / 3])));
        }
        return;
    }
}

bw_status bwi_hull_init(bwi_hull *hull, const bwi_polytope *polytope, bwi_arena *arena,
                        bw_error *error) {
    bw_status status = check_polytope(polytope, error);
    if (status != BW_OK) {
        return status;
    }
    outline found = {.shape = polytope};
    for (uint32_t face = 0; face < polytope->triangle_count; face++) {
        found.normals[face] =
            vec3_unit(triangle_cross(polytope->vertices, polytope->triangles[face]));
        add_plane(&found, found.normals[face]);
    }
    for (uint32_t i = 0; i < 3 * polytope->triangle_count; i++) {
        const uint32_t *corners = polytope->triangles[i / 3];
        add_edge(&found, i / 3, corners[i % 3], corners[(i + 1) % 3]);
    }
    if (found.plane_count < 4) {
        return bwi_fail(error, BW_ERROR_DEGENERATE, "the hull has fewer than four faces");
    }
    *hull = (bwi_hull){
        polytope->vertex_count,
        bwi_arena_copy(arena, polytope->vertices, polytope->vertex_count, sizeof(bw_vec3)),
        polytope->triangle_count,
        bwi_arena_copy(arena, polytope->triangles, polytope->triangle_count, sizeof(uint32_t[3])),
        found.edge_count,
        bwi_arena_copy(arena, found.edges, found.edge_count, sizeof *found.edges),
        found.plane_count,
        bwi_arena_copy(arena, found.planes, found.plane_count, sizeof *found.planes)};
    return arena->failed ? bwi_fail_memory(error) : BW_OK;
}

float bwi_hull_distance(const bwi_hull *hull, bw_vec3 point, bw_vec3 *normal) {
    const bwi_plane *furthest = hull->planes;
    float distance = -INFINITY;
    for (const bwi_plane *it = hull->planes; it < hull->planes + hull->plane_count; it++) {
        float height = vec3_dot(it->normal, point) - it->offset;
        furthest = height > distance ? it : furthest;
        distance = max_float(height, distance);
    }
    *normal = furthest->normal;
    return distance;
}
