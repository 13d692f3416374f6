// Where eight edges or triangles come nearest to an obstacle, or go deepest into it. Round shapes
// have closed forms. The others are searched by the tangent planes of their distance, which meet at
// a sharp ridge exactly.
#ifndef BILLOW_SPACE_DEEPEST_LANES_H
#define BILLOW_SPACE_DEEPEST_LANES_H

#include "mesh/closest_lanes.h"
#include "space/distance_lanes.h"
#include "space/spine.h"

// A place on an edge or a triangle, as its corners' weights, and the surface from there.
typedef struct spot {
    v8 weights;
    surface near;
} spot;

static surface surface_of_any(const bwi_obstacle *obstacle, const v8 *point) {
    return outer_surface(obstacle, obstacle->kind, *point);
}

// Only the commonest kind is worth its own copy at each use.
LANES_INLINE surface surface_near(const bwi_obstacle *obstacle, v8 point) {
    if (obstacle->kind == BWI_OBSTACLE_CAPSULE) {
        return outer_surface(obstacle, BWI_OBSTACLE_CAPSULE, point);
    }
    v8 copy = point;
    return surface_of_any(obstacle, &copy);
}

static inline bool obstacle_is_round(const bwi_obstacle *obstacle) {
    return obstacle->kind == BWI_OBSTACLE_SPHERE || obstacle->kind == BWI_OBSTACLE_CAPSULE ||
           obstacle->kind == BWI_OBSTACLE_TAPER;
}

LANES_INLINE surface surface_select(m8 choice, surface yes, surface no) {
    return (surface){f8_select(choice, yes.distance, no.distance),
                     v8_select(choice, yes.normal, no.normal)};
}

LANES_INLINE spot edge_spot(f8 place, surface near) {
    return (spot){{f8_sub(f8_splat(1), place), place, f8_zero()}, near};
}

// The distance's tangent plane at a place on an edge, and its slope along the edge.
typedef struct tangent {
    f8 place, slope;
    surface near;
} tangent;

LANES_INLINE tangent tangent_at(const bwi_obstacle *obstacle, v8 start, v8 edge, f8 place) {
    v8 point = v8_add_scaled(start, edge, place);
    surface near = surface_of_any(obstacle, &point);
    return (tangent){place, v8_dot(near.normal, edge), near};
}

LANES_INLINE tangent tangent_select(m8 choice, tangent yes, tangent no) {
    return (tangent){f8_select(choice, yes.place, no.place), f8_select(choice, yes.slope, no.slope),
                     surface_select(choice, yes.near, no.near)};
}

// Where two tangents cross, with the blend of their normals that is square to the edge. A convex
// shape is nowhere nearer than this. If the distance only rises or only falls, it is an end.
LANES_INLINE spot lowest_between(tangent low, tangent high) {
    f8 span = f8_sub(high.place, low.place);
    f8 bend = f8_max(f8_sub(high.slope, low.slope), f8_splat(1e-12f));
    f8 rise = f8_madd(high.slope, span, f8_sub(low.near.distance, high.near.distance));
    f8 way = f8_clamp(f8_div(rise, bend), f8_zero(), span);
    v8 normal = v8_lerp(high.near.normal, low.near.normal, f8_share(high.slope, bend));
    surface near = {f8_madd(low.slope, way, low.near.distance), v8_unit(normal)};
    m8 falls = f8_less(low.slope, f8_zero());
    m8 rises = f8_less(f8_zero(), high.slope);
    return edge_spot(
        f8_select(falls, f8_select(rises, f8_add(low.place, way), high.place), low.place),
        surface_select(falls, surface_select(rises, near, high.near), low.near));
}

// Only under a convex shape's distance are the tangents a bound. A field's is searched by halves.
static spot search_edge(const bwi_obstacle *obstacle, const v8 ends[2], const f8 *clear) {
    enum { CUTS = 4, HALVINGS = 8 };
    bool convex = obstacle->kind != BWI_OBSTACLE_FIELD;
    v8 edge = v8_sub(ends[1], ends[0]);
    tangent low = tangent_at(obstacle, ends[0], edge, f8_zero());
    tangent high = tangent_at(obstacle, ends[0], edge, f8_splat(1));
    spot lowest = lowest_between(low, high);
    for (int cut = 0; cut < (convex ? CUTS : HALVINGS); cut++) {
        if ((convex || cut > 1) && m8_bits(f8_less(lowest.near.distance, *clear)) == 0) {
            break;
        }
        f8 place =
            convex ? lowest.weights.y : f8_mul(f8_add(low.place, high.place), f8_splat(0.5f));
        tangent middle = tangent_at(obstacle, ends[0], edge, place);
        m8 falls = f8_less(middle.slope, f8_zero());
        low = tangent_select(falls, middle, low);
        high = tangent_select(falls, high, middle);
        lowest = lowest_between(low, high);
    }
    return lowest;
}

// The answer may be too near, but only where it is at least `clear`.
LANES_INLINE spot deepest_on_edge(const bwi_obstacle *obstacle, const bwi_spine *spine, v8 a, v8 b,
                                  f8 clear) {
    if (obstacle_is_round(obstacle)) {
        f8 place = edge_closest_to_segment(v8_sub(a, v8_splat(spine->start)), v8_sub(b, a),
                                           v8_splat(spine->direction), f8_splat(spine->length));
        return edge_spot(place, surface_near(obstacle, v8_lerp(a, b, place)));
    }
    const v8 ends[2] = {a, b};
    return search_edge(obstacle, ends, &clear);
}

// The place where the tangent planes at three corners agree.
static v8 where_planes_meet(const bwi_obstacle *obstacle, const v8 corners[3]) {
    v8 heights[3]; // Each plane's, at the three corners.
    for (int i = 0; i < 3; i++) {
        surface near = surface_of_any(obstacle, &corners[i]);
        heights[i] = (v8){v8_dot_plus(v8_sub(corners[0], corners[i]), near.normal, near.distance),
                          v8_dot_plus(v8_sub(corners[1], corners[i]), near.normal, near.distance),
                          v8_dot_plus(v8_sub(corners[2], corners[i]), near.normal, near.distance)};
    }
    v8 weights = v8_cross(v8_sub(heights[0], heights[1]), v8_sub(heights[0], heights[2]));
    weights = v8_scale(weights, f8_sign(f8_add(f8_add(weights.x, weights.y), weights.z)));
    weights = v8_max(weights, v8_splat(vec3(1e-10f, 1e-10f, 1e-10f)));
    f8 sum = f8_add(f8_add(weights.x, weights.y), weights.z);
    return v8_combine(corners[0], corners[1], corners[2],
                      v8_scale(weights, f8_div(f8_splat(1), sum)));
}

// The dot products with a map's three axes.
LANES_INLINE v8 along_axes(const bwi_affine *map, v8 v) {
    return (v8){v8_dot(v8_splat(map->x), v), v8_dot(v8_splat(map->y), v),
                v8_dot(v8_splat(map->z), v)};
}

// A hull's corner that is furthest along a direction.
LANES_INLINE v8 hull_extreme(const bwi_obstacle *obstacle, v8 direction) {
    const bwi_hull *hull = &obstacle->solid.volume->hull;
    v8 local = along_axes(&obstacle->from_volume, direction);
    v8 top = v8_splat(hull->vertices[0]);
    f8 highest = v8_dot(top, local);
    for (uint32_t i = 1; i < hull->vertex_count; i++) {
        v8 vertex = v8_splat(hull->vertices[i]);
        f8 height = v8_dot(vertex, local);
        top = v8_select(f8_less(highest, height), vertex, top);
        highest = f8_max(highest, height);
    }
    return v8_map_point(&obstacle->from_volume, top);
}

LANES_INLINE v8 box_extreme(const bwi_solid *box, v8 direction) {
    bwi_affine frame = {.x = box->axes[0], .y = box->axes[1], .z = box->axes[2]};
    v8 local = along_axes(&frame, direction);
    v8 half = {f8_mul(f8_sign(local.x), f8_splat(box->half_size.x)),
               f8_mul(f8_sign(local.y), f8_splat(box->half_size.y)),
               f8_mul(f8_sign(local.z), f8_splat(box->half_size.z))};
    return v8_map_vector(&frame, v8_add(v8_splat(box->offsets), half));
}

LANES_INLINE v8 face_normal(const v8 corners[3]) {
    return v8_unit(v8_cross(v8_sub(corners[1], corners[0]), v8_sub(corners[2], corners[0])));
}

static spot spot_nearest(const bwi_obstacle *obstacle, const v8 corners[3], const v8 *target) {
    v8 weights = triangle_closest(corners[0], corners[1], corners[2], *target);
    v8 point = v8_combine(corners[0], corners[1], corners[2], weights);
    return (spot){weights, surface_of_any(obstacle, &point)};
}

// A box or a hull meets the inside of a triangle with a corner, and pushes it along the triangle's
// own normal. A corner that has gone through is traced back toward the middle, to where it did.
static spot corner_on_face(const bwi_obstacle *obstacle, const bwi_spine *spine,
                           const v8 corners[3]) {
    v8 middle = v8_splat(spine_point(spine, spine->length / 2));
    v8 normal = face_normal(corners);
    normal = v8_scale(normal, f8_sign(v8_dot(normal, v8_sub(corners[0], middle))));
    v8 tip = obstacle->kind == BWI_OBSTACLE_HULL ? hull_extreme(obstacle, normal)
                                                 : box_extreme(&obstacle->solid, normal);
    f8 distance = v8_dot(normal, v8_sub(corners[0], tip));
    f8 height = v8_dot_plus(normal, v8_sub(tip, middle), f8_splat(1e-12f));
    tip = v8_lerp(tip, middle, f8_share(f8_sub(f8_zero(), distance), height));
    spot found = spot_nearest(obstacle, corners, &tip);
    f8 least = f8_min(f8_min(found.weights.x, found.weights.y), found.weights.z);
    found.near =
        surface_select(f8_less(f8_splat(1e-4f), least), (surface){distance, normal}, found.near);
    return found;
}

// The better of two guesses. A capsule meets the inside of a triangle only with one of its ends;
// anywhere else on it, one of the triangle's edges is as deep.
static spot deepest_on_face(const bwi_obstacle *obstacle, const bwi_spine *spine,
                            const v8 corners[3]) {
    if (obstacle->kind == BWI_OBSTACLE_HULL || obstacle->kind == BWI_OBSTACLE_BOX) {
        return corner_on_face(obstacle, spine, corners);
    }
    bool is_round = obstacle_is_round(obstacle);
    v8 target = is_round ? v8_splat(spine->start) : where_planes_meet(obstacle, corners);
    spot first = spot_nearest(obstacle, corners, &target);
    target = is_round ? v8_splat(spine_point(spine, spine->length))
                      : v8_sub_scaled(target, first.near.normal,
                                      f8_add(f8_abs(first.near.distance), f8_splat(spine->radius)));
    spot second = spot_nearest(obstacle, corners, &target);
    m8 better = f8_less(second.near.distance, first.near.distance);
    return (spot){v8_select(better, second.weights, first.weights),
                  surface_select(better, second.near, first.near)};
}

#endif
