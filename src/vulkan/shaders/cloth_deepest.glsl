// Where an edge or a triangle goes deepest into an obstacle, as in space/deepest_lanes.h.
struct Spot {
    vec3 weights;
    Surface near;
};

struct Tangent {
    float place, slope;
    Surface near;
};

Spot edge_spot(float place, Surface near) {
    return Spot(vec3(1 - place, place, 0), near);
}

Spot lowest_between(Tangent low, Tangent high) {
    if (!(low.slope < 0)) {
        return edge_spot(low.place, low.near);
    }
    if (!(high.slope > 0)) {
        return edge_spot(high.place, high.near);
    }
    float span = high.place - low.place;
    float bend = max(high.slope - low.slope, 1e-12);
    float way =
        clamp((high.slope * span + (low.near.distance - high.near.distance)) / bend, 0, span);
    vec3 normal = lerp(high.near.normal, low.near.normal, share_of(high.slope, bend));
    return edge_spot(low.place + way, Surface(low.slope * way + low.near.distance, unit(normal)));
}

// The first two tangents are at the ends, and more cut between them. A field is searched by halves.
Spot search_edge(Obstacle it, vec3 start, vec3 edge, float clear) {
    Tangent low, high;
    Spot lowest = edge_spot(0, Surface(0, vec3(0)));
    bool convex = it.kind != FIELD_SWEEP;
    ROLLED for (int i = 0;
                i < (convex ? 2 : 4) || (i < (convex ? 6 : 10) && lowest.near.distance < clear);
                i++) {
        float place = i < 2 ? float(i) : convex ? lowest.weights.y : (low.place + high.place) / 2;
        Surface near = outer_surface(it, start + edge * place);
        Tangent found = Tangent(place, dot(near.normal, edge), near);
        if (i == 0 || (i > 1 && found.slope < 0)) {
            low = found;
        }
        if (i < 2 || !(found.slope < 0)) {
            high = found;
        }
        lowest = lowest_between(low, high);
    }
    return lowest;
}

// A hull's or a box's corner that is furthest along a direction.
vec3 extreme(Obstacle it, vec3 direction) {
    if (it.kind == BOX_SWEEP) {
        mat3 axes = mat3(it.shape);
        return axes * (offsets_of(it) + signs_of(direction * axes) * it.shape[3].xyz);
    }
    mat4x3 map = affine_in(obstacles, it.at + 11);
    uvec2 counts = fabric_fours[it.volume + 3].xy;
    vec3 local = direction * mat3(map);
    vec4 top = vec4(-1e30);
    for (uint i = 0; i < counts.y; i++) {
        vec3 vertex = fabric_vectors[it.volume + 4 + counts.x + i].xyz;
        top = dot(vertex, local) > top.w ? vec4(vertex, dot(vertex, local)) : top;
    }
    return map_point(map, top.xyz);
}

// The place where a field's tangent planes at the corners agree.
vec3 where_planes_meet(Obstacle it, mat3 corners) {
    vec3 heights[3];
    ROLLED for (int i = 0; i < 3; i++) {
        Surface near = volume_surface(it, false, corners[i]);
        heights[i] =
            near.normal * (corners - mat3(corners[i], corners[i], corners[i])) + near.distance;
    }
    vec3 weights = cross(heights[0] - heights[1], heights[0] - heights[2]);
    weights = max(weights * sign_of(weights.x + weights.y + weights.z), 1e-10);
    return corners * (weights / (weights.x + weights.y + weights.z));
}

// The corner with which a box or a hull meets the triangle's plane, traced back to where it went
// through, and the triangle's own normal.
vec3 find_corner(Obstacle it, Spine spine, mat3 corners, out Surface under) {
    vec3 middle = spine.start + spine.direction * spine.span / 2;
    vec3 normal = unit(cross(corners[1] - corners[0], corners[2] - corners[0]));
    normal *= sign_of(dot(normal, corners[0] - middle));
    vec3 tip = extreme(it, normal);
    under = Surface(dot(normal, corners[0] - tip), normal);
    return lerp(tip, middle, share_of(-under.distance, dot(normal, tip - middle) + 1e-12));
}

// For a shape with no corners, the better of two guesses.
Spot deepest_on_face(Obstacle it, Spine spine, mat3 corners) {
    bool has_corners = it.kind == HULL_SWEEP || it.kind == BOX_SWEEP;
    Surface under;
    vec3 target = spine.start;
    if (has_corners) {
        target = find_corner(it, spine, corners, under);
    } else if (it.kind == FIELD_SWEEP) {
        target = where_planes_meet(it, corners);
    }
    Spot deepest;
    ROLLED for (int i = 0; i < (has_corners ? 1 : 2); i++) {
        vec3 weights = triangle_closest(corners, target);
        Surface near = outer_surface(it, corners * weights);
        if (i == 0 || near.distance < deepest.near.distance) {
            deepest = Spot(weights, near);
        }
        target += it.kind == ROUND_SWEEP ? spine.direction * spine.span
                                         : -near.normal * (abs(near.distance) + spine.radius);
    }
    if (has_corners && least(deepest.weights) > 1e-4) {
        deepest.near = under;
    }
    return deepest;
}

// An edge is the first two corners. The answer may be too near where it is at least `clear`.
Spot find_spot(Obstacle it, Spine spine, mat3 corners, bool face, float clear) {
    vec3 edge = corners[1] - corners[0];
    if (face) {
        return deepest_on_face(it, spine, corners);
    }
    if (it.kind != ROUND_SWEEP) {
        return search_edge(it, corners[0], edge, clear);
    }
    float place =
        edge_closest_to_segment(corners[0] - spine.start, edge, spine.direction, spine.span);
    return edge_spot(place, round_surface(it, corners[0] + edge * place));
}
