// Where each drawn point stands on the proxy.
//
// The closest triangle will not do: between two legs it may be of the other one. So the search
// starts from the proxy's point that is nearest along the drawn cloth, and walks over the proxy,
// and neither step can cross a gap. A piece that has no point of the proxy near it, such as a
// button or a lining, starts where the drawn cloth that it lies on stands.
#include "author/proxy.h"

#include "mesh/closest.h"
#include "mesh/triangle.h"

#include <string.h>

enum { LONGEST_WALK = 64, PROJECTIONS = 4 };

typedef struct finder {
    const bwi_garment *garment;
    const bwi_garment *detail;
    const bwi_topology *proxy;
    bwi_footing *footings;
    float edge;                  // The proxy's mean.
    bw_vec3 *normals;            // For each point of the proxy.
    uint32_t *homes;             // For each drawn point that is an origin, a triangle of the proxy.
    const bwi_geodesic *to_home; // For each drawn point.
    const bwi_geodesic *to_held;
    bwi_triangle_tree hosts; // The drawn triangles that have a home near them, or are held.
    bwi_triangle_tree sheet; // The proxy.
} finder;

static const uint32_t *corners_of(const bwi_topology *topology, uint32_t triangle) {
    return topology->triangles + 3 * (size_t)triangle;
}

static float smooth_step(float t) {
    t = clamp_float(t, 0, 1);
    return t * t * (3 - 2 * t);
}

// Goes downhill to the point, a ring of triangles at a time.
static bwi_closest walk(const finder *work, uint32_t triangle, bw_vec3 point) {
    const bwi_topology *proxy = work->proxy;
    const bw_vec3 *points = work->garment->points;
    bwi_closest best = bwi_closest_on_triangle(points, proxy->triangles, triangle, point);
    for (int step = 0; step < LONGEST_WALK; step++) {
        if (min_float(best.weights[0], min_float(best.weights[1], best.weights[2])) > 1e-4f) {
            break;
        }
        triangle = best.triangle;
        const uint32_t *first =
            proxy->first_corner + heaviest_of_three(corners_of(proxy, triangle), best.weights);
        for (uint32_t i = first[0]; i < first[1]; i++) {
            bwi_closest other =
                bwi_closest_on_triangle(points, proxy->triangles, proxy->corners[i] / 3, point);
            best = other.distance < best.distance ? other : best;
        }
        if (best.triangle == triangle) {
            break;
        }
    }
    return best;
}

// Closest points bunch up outside a fold and jump inside one. Projecting along the smooth normal
// does neither, so the ridge of a pleat moves as evenly as its root.
static bwi_closest project(const finder *work, uint32_t triangle, bw_vec3 point) {
    bwi_closest foot = walk(work, triangle, point);
    for (int i = 0; i < PROJECTIONS && foot.distance > work->edge / 1000; i++) {
        const uint32_t *corners = corners_of(work->proxy, foot.triangle);
        bw_vec3 normal = vec3_unit(triangle_point(work->normals, corners, foot.weights));
        float height = vec3_dot(vec3_sub(point, foot.point), normal);
        height = clamp_float(height, -work->edge, work->edge);
        foot = walk(work, foot.triangle, vec3_add_scaled(point, normal, -height));
    }
    foot.distance = vec3_distance(point, foot.point);
    return foot;
}

static bool is_near_home(const finder *work, uint32_t point) {
    return work->to_home[point].distance < 3 * work->edge;
}

// It rises from the fixed edge, so that the cloth has no step there.
static float freedom_of(const finder *work, uint32_t point) {
    return smooth_step(2 * work->to_held[point].distance / work->edge);
}

static bwi_footing footing_at(const bwi_closest *foot, float freedom, bool holds) {
    return (bwi_footing){
        foot->triangle, {foot->weights[0], foot->weights[1], foot->weights[2]}, freedom, holds};
}

static bwi_footing stand_from_home(const finder *work, uint32_t point) {
    bwi_closest foot =
        project(work, work->homes[work->to_home[point].source], work->detail->points[point]);
    return footing_at(&foot, freedom_of(work, point), point_is_held(work->detail, point));
}

// It is as free as its host. Cloth that hangs by itself, far from any host, stays skinned.
static bwi_footing stand_on_host(const finder *work, uint32_t point, bw_vec3 position) {
    bwi_closest host = bwi_closest_point(&work->hosts, position);
    if (host.triangle == BW_NONE) {
        host = bwi_closest_point(&work->sheet, position);
        return footing_at(&host, freedom_of(work, point), point_is_held(work->detail, point));
    }
    const uint32_t *corners = work->hosts.triangles + 3 * (size_t)host.triangle;
    uint32_t nearest = heaviest_of_three(corners, host.weights);
    uint32_t start = is_near_home(work, nearest)
                         ? work->footings[nearest].triangle
                         : bwi_closest_point(&work->sheet, position).triangle;
    bwi_closest foot = project(work, start, position);
    float freedom = 0;
    for (int i = 0; i < 3; i++) {
        freedom += host.weights[i] * freedom_of(work, corners[i]);
    }
    if (work->to_held[point].source != BW_NONE) {
        freedom *= smooth_step(2 - host.distance / work->edge);
    }
    bool holds = point_is_held(work->detail, point) && foot.distance < work->edge / 4;
    return footing_at(&foot, min_float(freedom, freedom_of(work, point)), holds);
}

// A piece as small as a button stands on one place, and so keeps its shape.
static void stand_piece(const finder *work, uint32_t piece) {
    const bwi_garment *detail = work->detail;
    const uint32_t *points = detail->pieces.vertices + detail->pieces.first_vertex[piece];
    uint32_t count = detail->pieces.first_vertex[piece + 1] - detail->pieces.first_vertex[piece];
    bwi_bounds bounds = bounds_empty();
    bool is_loose = true;
    for (uint32_t i = 0; i < count; i++) {
        bounds = bounds_with(bounds, detail->points[points[i]]);
        is_loose &= !is_near_home(work, points[i]) && !point_is_held(detail, points[i]);
    }
    if (is_loose && bounds_diagonal(bounds) < work->edge / 2) {
        bwi_footing footing =
            stand_on_host(work, points[0], vec3_lerp(bounds.lower, bounds.upper, 0.5f));
        for (uint32_t i = 0; i < count; i++) {
            work->footings[points[i]] = footing;
        }
    }
}

static void measure_proxy(finder *work) {
    const bw_vec3 *points = work->garment->points;
    const uint32_t *triangles = work->proxy->triangles;
    double total = 0;
    for (uint32_t corner = 0; corner < 3 * work->proxy->triangle_count; corner++) {
        bw_vec3 *normal = &work->normals[triangles[corner]];
        *normal = vec3_add(*normal, triangle_cross(points, corners_of(work->proxy, corner / 3)));
        total += vec3_distance(points[triangles[corner]], points[triangles[corner_next(corner)]]);
    }
    for (uint32_t point = 0; point < work->proxy->vertex_count; point++) {
        work->normals[point] = vec3_unit(work->normals[point]);
    }
    work->edge = (float)(total / (3 * work->proxy->triangle_count));
}

static bool measure_paths(finder *work, bwi_arena *arena) {
    const bwi_garment *detail = work->detail;
    bool *is_home = bwi_new(arena, bool, detail->topology.vertex_count);
    bool *is_held = bwi_new(arena, bool, detail->topology.vertex_count);
    if (!is_home || !is_held) {
        return false;
    }
    for (uint32_t point = 0; point < work->proxy->vertex_count; point++) {
        const bwi_origin *origin = &work->garment->proxy->origins[point];
        const uint32_t *first = work->proxy->first_corner + point;
        if (first[0] < first[1]) {
            uint32_t home = heaviest_of_three(origin->points, origin->weights);
            is_home[home] = true;
            work->homes[home] = work->proxy->corners[first[0]] / 3;
        }
    }
    for (uint32_t point = 0; point < detail->topology.vertex_count; point++) {
        is_held[point] = point_is_held(detail, point);
    }
    work->to_home = bwi_geodesics(&work->garment->proxy->loose, detail->points, is_home, arena);
    work->to_held = bwi_geodesics(&detail->topology, detail->points, is_held, arena);
    return work->to_home && work->to_held;
}

static bool find_hosts(finder *work, bwi_arena *arena) {
    const bwi_topology *drawn = &work->detail->topology;
    uint32_t *triangles = bwi_new(arena, uint32_t, 3 * (size_t)drawn->triangle_count);
    uint32_t count = 0;
    for (uint32_t triangle = 0; triangles && triangle < drawn->triangle_count; triangle++) {
        const uint32_t *corners = corners_of(drawn, triangle);
        int near = 0;
        int held = 0;
        for (int i = 0; i < 3; i++) {
            near += is_near_home(work, corners[i]);
            held += point_is_held(work->detail, corners[i]);
        }
        if (near == 3 || held == 3) {
            memcpy(triangles + 3 * (size_t)count++, corners, 3 * sizeof *corners);
        }
    }
    return triangles &&
           bwi_triangle_tree_build(&work->hosts, work->detail->points, triangles, count, arena) &&
           bwi_triangle_tree_build(&work->sheet, work->garment->points, work->proxy->triangles,
                                   work->proxy->triangle_count, arena);
}

static void stand_points(const finder *work) {
    uint32_t count = work->detail->topology.vertex_count;
    for (uint32_t point = 0; point < count; point++) {
        if (is_near_home(work, point)) {
            work->footings[point] = stand_from_home(work, point);
        }
    }
    for (uint32_t point = 0; point < count; point++) {
        if (!is_near_home(work, point)) {
            work->footings[point] = stand_on_host(work, point, work->detail->points[point]);
        }
    }
    for (uint32_t piece = 0; piece < work->detail->pieces.count; piece++) {
        stand_piece(work, piece);
    }
}

bool bwi_find_footings(bwi_cook *cook, bwi_garment *garment) {
    bwi_arena arena = bwi_arena_sibling(&cook->scratch);
    finder work = {garment, &garment->proxy->detail, .proxy = &garment->topology};
    uint32_t count = work.detail->topology.vertex_count;
    work.footings = garment->proxy->footings = bwi_new(&cook->scratch, bwi_footing, count);
    work.normals = bwi_new(&arena, bw_vec3, work.proxy->vertex_count);
    work.homes = bwi_new(&arena, uint32_t, count);
    bool ok = work.footings && work.normals && work.homes;
    if (ok) {
        measure_proxy(&work);
        ok = measure_paths(&work, &arena) && find_hosts(&work, &arena);
    }
    if (ok) {
        stand_points(&work);
    }
    bwi_arena_free(&arena);
    return ok;
}

// Barycentric weights turn a corner at each edge. This rounds it off with a parabola, in a band
// that narrows to nothing at the edge's ends, so that no two bands overlap. The weight that the two
// opposite points gain is taken from those ends, which keeps the weighted mean where it was.
bwi_blend bwi_footing_blend(const bwi_topology *proxy, const bwi_footing *footing) {
    const float *given = footing->weights;
    uint32_t least = given[1] < given[0];
    least = given[2] < given[least] ? 2 : least;
    uint32_t twin = proxy->twins[3 * footing->triangle + corner_next(least)];
    float along = given[corner_next(least)] + given[least] / 2;
    float band = 2 * along * (1 - along) / 3;
    float depth = band - given[least];
    float moved = twin != BW_NONE && depth > 0 ? depth * depth / (4 * band) : 0;

    bwi_blend blend = {0};
    for (uint32_t i = 0; i < 3; i++) {
        bwi_blend_add(&blend, corners_of(proxy, footing->triangle)[i],
                      given[i] + (i == least ? moved : -moved));
    }
    if (moved > 0) {
        bwi_blend_add(&blend, proxy->triangles[corner_previous(twin)], moved);
    }
    return blend;
}
