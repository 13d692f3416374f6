// Edges and faces against obstacles. Each is pushed out at its deepest place, and its corners share
// the push. One that moves far enough in a substep to cross an obstacle's spine is advanced along
// its path in safe steps, after Mirtich (1996), and held at the tangent plane where it went in.
#ifndef BILLOW_CLOTH_KERNELS_FACETS_H
#define BILLOW_CLOTH_KERNELS_FACETS_H

#include "cloth/kernels/collide.h"
#include "space/deepest_lanes.h"

// A batch of facets in hand, and the obstacle that they are meeting.
typedef struct encounter {
    v8 at[4];
    v8 from[4];   // The start of the substep, carried along with the obstacle.
    f8 relief[4]; // Takes from the gap, beside a fixed corner that is itself inside.
    f8 gap, friction;
    f8 deepest;
    const bwi_facets *facets;
    const bwi_meeting *meeting;
    const bwi_barrier *barrier;
    bool swept;
} encounter;

// An edge has its second corner twice, with no weight the second time.
typedef struct feature {
    int corners[3];
} feature;

LANES_INLINE v8 blend_corners(const v8 *corners, feature part, bool face, v8 weights) {
    v8 a = corners[part.corners[0]];
    v8 b = corners[part.corners[1]];
    return face ? v8_combine(a, b, corners[part.corners[2]], weights) : v8_lerp(a, b, weights.y);
}

LANES_INLINE spot find_spot(const encounter *e, const v8 *corners, feature part, bool face) {
    const bwi_barrier *barrier = e->barrier;
    v8 a = corners[part.corners[0]];
    v8 b = corners[part.corners[1]];
    if (!face) {
        return deepest_on_edge(barrier->obstacle, &barrier->spine, a, b, e->gap);
    }
    const v8 triangle[3] = {a, b, corners[part.corners[2]]};
    return deepest_on_face(barrier->obstacle, &barrier->spine, triangle);
}

// Each advance ends where the fastest corner could be half way from the gap to the spine. The
// result is for the end of the substep, with its distance measured from the last tangent plane.
static spot sweep_to_spot(const encounter *e, feature part, bool face) {
    enum { ADVANCES = 4 };
    f8 floor = f8_mul(f8_sub(e->gap, f8_splat(e->barrier->spine.radius)), f8_splat(0.5f));
    f8 time = f8_zero();
    spot found;
    v8 corners[4];
    for (int advance = 0;; advance++) {
        for (int i = 0; i < 3; i++) {
            int corner = part.corners[i];
            corners[corner] = v8_lerp(e->from[corner], e->at[corner], time);
        }
        found = find_spot(e, corners, part, face);
        if (advance == ADVANCES || m8_bits(f8_less(time, f8_splat(1))) == 0) {
            break;
        }
        f8 approach = f8_splat(1e-9f);
        for (int i = 0; i < 3; i++) {
            v8 back = v8_sub(e->from[part.corners[i]], e->at[part.corners[i]]);
            approach = f8_max(approach, v8_dot(back, found.near.normal));
        }
        f8 wait = f8_share(f8_sub(found.near.distance, floor), approach);
        time = f8_min(f8_add(time, wait), f8_splat(1));
    }
    v8 rest_of_way = v8_sub(blend_corners(e->at, part, face, found.weights),
                            blend_corners(corners, part, face, found.weights));
    found.near.distance = v8_dot_plus(rest_of_way, found.near.normal, found.near.distance);
    return found;
}

// Around a snag the cloth is being drawn through the obstacle.
LANES_INLINE m8 is_near_snag(const bwi_snag *snag, v8 point) {
    return f8_less(v8_square(v8_sub(point, v8_splat(snag->center))),
                   f8_splat(snag->radius * snag->radius));
}

static void report_spots(const bwi_meeting *meeting, const bwi_vectors pair[2], uint32_t lanes) {
    for (; lanes != 0; lanes &= lanes - 1) {
        meeting->report(meeting->listener, vectors_get(&pair[0], lowest_lane(lanes)),
                        vectors_get(&pair[1], lowest_lane(lanes)));
    }
}

LANES_INLINE void push_spot(encounter *e, feature part, bool face, const spot *found, f8 depth) {
    // A push right beside a fixed corner would otherwise fling the free ones.
    const f8 least_mobility = f8_splat(0.3f);
    const f8 weights[3] = {found->weights.x, found->weights.y, found->weights.z};
    v8 push = v8_scale(found->near.normal, depth);
    if (e->meeting->friction > 0) {
        v8 slip = v8_sub(blend_corners(e->at, part, face, found->weights),
                         blend_corners(e->from, part, face, found->weights));
        push = rub(push, slip, found->near.normal, f8_mul(e->friction, depth));
    }
    f8 shares[3];
    f8 mobility = f8_zero();
    for (int i = 0; i < 2 + face; i++) {
        shares[i] = f8_mul(weights[i], f8_read(&e->facets->mobility[part.corners[i]]));
        mobility = f8_madd(shares[i], weights[i], mobility);
    }
    f8 leverage = f8_div(f8_splat(1), f8_max(mobility, least_mobility));
    for (int i = 0; i < 2 + face; i++) {
        v8 *corner = &e->at[part.corners[i]];
        *corner = v8_add_scaled(*corner, push, f8_mul(shares[i], leverage));
    }
    e->deepest = f8_max(e->deepest, f8_mul(depth, f8_mul(mobility, leverage)));
}

// Returns whether it pushed.
LANES_INLINE bool meet_feature(encounter *e, feature part, bool face) {
    spot found = e->swept ? sweep_to_spot(e, part, face) : find_spot(e, e->at, part, face);
    f8 depth = f8_sub(e->gap, found.near.distance);
    for (int i = 0; e->facets->has_fixed && i < 2 + face; i++) {
        depth = f8_sub(depth, e->relief[part.corners[i]]);
    }
    v8 point = blend_corners(e->at, part, face, found.weights);
    if (e->barrier->snag) {
        depth = f8_select(is_near_snag(e->barrier->snag, point), f8_zero(), depth);
    }
    uint32_t touching = m8_bits(f8_less(f8_zero(), depth));
    if (touching == 0) {
        return false;
    }
    if (e->meeting->report) {
        bwi_vectors pair[2];
        v8_write(&pair[0], point);
        v8_write(&pair[1], found.near.normal);
        report_spots(e->meeting, pair, touching);
        return false;
    }
    push_spot(e, part, face, &found, f8_max(depth, f8_zero()));
    return true;
}

// Whether any corner is less than `margin` beyond the tangent plane that is nearest to a point.
LANES_INLINE bool is_behind(const v8 *corners, v8 point, surface near, f8 margin) {
    f8 lowest = f8_min(f8_min(v8_dot(corners[0], near.normal), v8_dot(corners[1], near.normal)),
                       f8_min(v8_dot(corners[2], near.normal), v8_dot(corners[3], near.normal)));
    f8 offset = f8_sub(near.distance, v8_dot(point, near.normal));
    return m8_bits(f8_less(f8_add(lowest, offset), margin)) != 0;
}

LANES_INLINE f8 furthest_square(const v8 *corners, v8 point) {
    return f8_max(
        f8_max(v8_square(v8_sub(corners[0], point)), v8_square(v8_sub(corners[1], point))),
        f8_max(v8_square(v8_sub(corners[2], point)), v8_square(v8_sub(corners[3], point))));
}

LANES_INLINE v8 middle_of(const v8 *corners) {
    return v8_scale(v8_add(v8_add(corners[0], corners[1]), v8_add(corners[2], corners[3])),
                    f8_splat(0.25f));
}

// A convex obstacle lies wholly behind its tangent plane, which therefore clears nearly every facet
// that does not touch. The capsule around the spine is tried first, as the cheapest such shape.
LANES_INLINE bool may_touch(const bwi_barrier *barrier, const v8 *corners, v8 middle, f8 margin) {
    const bwi_spine *spine = &barrier->spine;
    v8 direction = v8_splat(spine->direction);
    v8 offset = v8_sub(middle, v8_splat(spine->start));
    f8 along = f8_clamp(v8_dot(offset, direction), f8_zero(), f8_splat(spine->length));
    surface near = ball_surface(v8_sub_scaled(offset, direction, along), f8_splat(spine->reach));
    if (!is_behind(corners, middle, near, margin)) {
        return false;
    }
    if (spine->reach == spine->radius) {
        return true;
    }
    near = surface_near(barrier->obstacle, middle);
    if (spine->convex) {
        return is_behind(corners, middle, near, margin);
    }
    f8 radius = f8_sqrt(furthest_square(corners, middle));
    return m8_bits(f8_less(near.distance, f8_add(radius, margin))) != 0;
}

// Whether an end of a round obstacle is in reach of any facet.
LANES_INLINE bool may_touch_faces(const encounter *e, f8 margin) {
    const bwi_spine *spine = &e->barrier->spine;
    if (!obstacle_is_round(e->barrier->obstacle)) {
        return true;
    }
    v8 middle = middle_of(e->at);
    f8 reach =
        f8_add(f8_add(f8_sqrt(furthest_square(e->at, middle)), margin), f8_splat(spine->reach));
    f8 nearest = f8_min(v8_square(v8_sub(middle, v8_splat(spine->start))),
                        v8_square(v8_sub(middle, v8_splat(spine_point(spine, spine->length)))));
    return m8_bits(f8_less(nearest, f8_mul(reach, reach))) != 0;
}

// Finds where the corners came from, and whether any came far enough to need sweeping.
LANES_INLINE void retrace(encounter *e) {
    const bwi_barrier *barrier = e->barrier;
    f8 longest = f8_zero();
    for (int i = 0; i < 4; i++) {
        v8 start = v8_gather(e->meeting->starts, 1, &e->facets->corners[i]);
        e->from[i] = v8_map_point(&barrier->carry, start);
        longest = f8_max(longest, v8_square(v8_sub(e->at[i], e->from[i])));
    }
    f8 safe = f8_mul(f8_add(e->gap, f8_splat(barrier->spine.radius)), f8_splat(0.5f));
    e->swept = barrier->travel > 0 && m8_bits(f8_less(f8_mul(safe, safe), longest)) != 0;
}

// No edge can leave an obstacle that its fixed corner is in. It is asked to go no deeper than twice
// as far as that corner does.
LANES_INLINE void find_relief(encounter *e) {
    for (int i = 0; i < 4; i++) {
        f8 depth = f8_sub(e->gap, surface_near(e->barrier->obstacle, e->at[i]).distance);
        f8 held = f8_nmadd(f8_read(&e->facets->mobility[i]), f8_splat(2), f8_splat(2));
        e->relief[i] = f8_mul(f8_max(depth, f8_zero()), held);
    }
}

// A render mesh between two chains may fold along either diagonal, so chains have both.
static bool meet_barrier(encounter *e, int edge_count, bool has_faces) {
    static const feature edges[] = {{{0, 1, 1}}, {{2, 3, 3}}, {{1, 2, 2}},
                                    {{3, 0, 0}}, {{0, 2, 2}}, {{1, 3, 3}}};
    static const feature faces[] = {{{0, 1, 2}}, {{0, 2, 3}}};
    e->swept = false;
    if (e->meeting->starts) {
        retrace(e);
    }
    if (e->facets->has_fixed) {
        find_relief(e);
    }
    bool pushed = false;
    for (int i = 0; i < edge_count; i++) {
        pushed |= meet_feature(e, edges[i], false);
    }
    if (has_faces && may_touch_faces(e, f8_add(e->gap, f8_splat(e->barrier->travel)))) {
        for (int i = 0; i < 2; i++) {
            pushed |= meet_feature(e, faces[i], true);
        }
    }
    return pushed;
}

LANES_INLINE void meet_batch(encounter *e, int edge_count, bwi_point *points) {
    const bwi_meeting *meeting = e->meeting;
    const bwi_indices *corners = e->facets->corners;
    for (int i = 0; i < 4; i++) {
        e->at[i] = v8_gather(points, 1, &corners[i]);
    }
    e->gap =
        f8_madd(f8_splat(meeting->gap), f8_read(&e->facets->thickness), f8_splat(meeting->margin));
    v8 middle = middle_of(e->at);
    bool pushed = false;
    for (uint32_t i = 0; i < meeting->barrier_count; i++) {
        const bwi_barrier *barrier = &meeting->barriers[i];
        if (may_touch(barrier, e->at, middle, f8_add(e->gap, f8_splat(barrier->travel)))) {
            e->barrier = barrier;
            e->friction = f8_mul(f8_splat(meeting->friction), f8_read(&e->facets->friction));
            pushed |= meet_barrier(e, edge_count, edge_count > 1);
        }
    }
    // In a lone triangle or a limb the later corners are stale copies, so they go first.
    for (int i = 3; pushed && i >= 0; i--) {
        v8_scatter_points(points, 1, &corners[i], e->at[i]);
    }
}

static float meet(const bwi_fabric *fabric, const bwi_meeting *meeting, bwi_point *points) {
    encounter e;
    e.meeting = meeting;
    e.deepest = f8_zero();
    uint32_t quad_count = fabric->quad_colours.batch_count;
    int quad_edges = BWI_QUAD_LINKS + (fabric->limbs != NULL);
    for (uint32_t batch = 0; batch < quad_count + fabric->strand_colours.batch_count; batch++) {
        e.facets = &fabric->facets[batch];
        meet_batch(&e, batch < quad_count ? quad_edges : 1, points);
    }
    return f8_highest(e.deepest);
}

// An f8 holds two whole points, so the box around many takes no transposes.
LANES_INLINE bwi_bounds bounds_of_pairs(f8 lower, f8 upper) {
    bwi_floats pairs[2];
    f8_store(pairs[0].lanes, lower);
    f8_store(pairs[1].lanes, upper);
    return (bwi_bounds){vec3_min(vec3_load(pairs[0].lanes), vec3_load(pairs[0].lanes + 4)),
                        vec3_max(vec3_load(pairs[1].lanes), vec3_load(pairs[1].lanes + 4))};
}

static bwi_extent measure_extent(const bwi_fabric *fabric, const bwi_point *starts,
                                 const bwi_point *points) {
    f8 lower = f8_load((const float *)points);
    f8 upper = lower;
    f8 moved = f8_zero();
    for (size_t i = 0; i < (size_t)fabric->block_count * BWI_LANES; i += 4) {
        f8 a = f8_load((const float *)&points[i]);
        f8 b = f8_load((const float *)&points[i + 2]);
        lower = f8_min(lower, f8_min(a, b));
        upper = f8_max(upper, f8_max(a, b));
        moved = f8_max(moved, f8_max(f8_abs(f8_sub(a, f8_load((const float *)&starts[i]))),
                                     f8_abs(f8_sub(b, f8_load((const float *)&starts[i + 2])))));
    }
    return (bwi_extent){bounds_of_pairs(lower, upper),
                        vec3_length(bounds_of_pairs(moved, moved).upper)};
}

#endif
