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
    float way = clamp((high.slope * span + (low.near.distance - high.near.distance)) / bend, 0, span);
    vec3 normal = lerp(high.near.normal, low.near.normal, share_of(high.slope, bend));
    return edge_spot(low.place + way, Surface(low.slope * way + low.near.distance, unit(normal)));
}

// The first two tangents are at the ends, and up to four more cut between them.
Spot search_edge(Obstacle it, vec3 start, vec3 edge, float clear) {
    Tangent low, high;
    Spot lowest = edge_spot(0, Surface(0, vec3(0)));
    ROLLED for (int i = 0; i < 6 && (i < 2 || lowest.near.distance < clear); i++) {
        float place = i < 2 ? float(i) : lowest.weights.y;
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

mat2x3 hull_extremes(Obstacle it, vec3 direction) {
    mat4x3 map = affine_in(obstacles, it.at + 11);
    uint volume = it.volume;
    uint first = volume + 4 + volumes[volume / 4].sizes[0];
    vec3 local = direction * mat3(map);
    vec4 top = vec4(-1e30);
    vec4 bottom = vec4(1e30);
    for (uint i = 0; i < volumes[volume / 4].sizes[1]; i++) {
        vec3 vertex = fabric_vectors[first + i].xyz;
        float height = dot(vertex, local);
        top = height > top.w ? vec4(vertex, height) : top;
        bottom = height < bottom.w ? vec4(vertex, height) : bottom;
    }
    return mat2x3(map_point(map, top.xyz), map_point(map, bottom.xyz));
}

// The place where the tangent planes at the corners agree, and one below it.
mat2x3 field_prongs(Obstacle it, Spine spine, mat3 corners) {
    vec3 points[4] = vec3[4](corners[0], corners[1], corners[2], vec3(0));
    vec3 heights[4];
    Surface near;
    ROLLED for (int i = 0; i < 4; i++) {
        if (i == 3) {
            vec3 weights = cross(heights[0] - heights[1], heights[0] - heights[2]);
            weights = max(weights * sign_of(weights.x + weights.y + weights.z), 1e-10);
            points[3] = corners * (weights / (weights.x + weights.y + weights.z));
        }
        near = volume_surface(it, false, points[i]);
        heights[i] = near.normal * (corners - mat3(points[i], points[i], points[i])) + near.distance;
    }
    return mat2x3(points[3], points[3] - near.normal * (abs(near.distance) + spine.radius));
}

// Two points with which the obstacle may meet the inside of a triangle.
mat2x3 find_prongs(Obstacle it, Spine spine, mat3 corners, vec3 normal) {
    if (it.kind == ROUND_SWEEP) {
        return mat2x3(spine.start, spine.start + spine.direction * spine.span);
    }
    if (it.kind == HULL_SWEEP) {
        return hull_extremes(it, normal);
    }
    if (it.kind == BOX_SWEEP) {
        vec3 half_size = signs_of(normal * mat3(it.shape)) * it.shape[3].xyz;
        return mat3(it.shape) * mat2x3(offsets_of(it) + half_size, offsets_of(it) - half_size);
    }
    return field_prongs(it, spine, corners);
}

Spot deepest_on_face(Obstacle it, Spine spine, mat3 corners) {
    vec3 normal = unit(cross(corners[1] - corners[0], corners[2] - corners[0]));
    mat2x3 prongs = find_prongs(it, spine, corners, normal);
    Spot deepest;
    ROLLED for (int i = 0; i < 2; i++) {
        vec3 weights = triangle_closest(corners, i == 0 ? prongs[0] : prongs[1]);
        Surface near = outer_surface(it, corners * weights);
        if (i == 0 || near.distance < deepest.near.distance) {
            deepest = Spot(weights, near);
        }
    }
    if ((it.kind == HULL_SWEEP || it.kind == BOX_SWEEP) && least(deepest.weights) > 1e-4) {
        deepest.near.normal = normal * sign_of(dot(normal, deepest.near.normal));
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
    float place = edge_closest_to_segment(corners[0] - spine.start, edge, spine.direction, spine.span);
    return edge_spot(place, round_surface(it, corners[0] + edge * place));
}
