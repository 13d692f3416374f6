// Small geometry, which rounds as its namesakes in simd/lanes.h and mesh/closest_lanes.h do.
#extension GL_EXT_control_flow_attributes : require

// For a short loop around much code. A driver that unrolled these would compile for minutes.
#define ROLLED [[dont_unroll]]

const uint NONE = 0xffffffffu;

// Never 0, so that it can divide.
float square(vec3 v) {
    return dot(v, v) + 1e-24;
}

vec3 unit(vec3 v) {
    return v * inversesqrt(square(v));
}

vec3 unit_or_zero(vec3 v) {
    return dot(v, v) > 1e-36 ? normalize(v) : vec3(0);
}

// Exactly `a` at 0, which mix does not promise.
#define lerp(a, b, t) ((a) + ((b) - (a)) * (t))

// 1 or -1, and never 0.
float sign_of(float value) {
    return value < 0 ? -1.0 : 1.0;
}

vec3 signs_of(vec3 v) {
    return mix(vec3(1), vec3(-1), lessThan(v, vec3(0)));
}

float least(vec3 v) {
    return min(min(v.x, v.y), v.z);
}

float most(vec3 v) {
    return max(max(v.x, v.y), v.z);
}

float share_of(float part, float whole) {
    return clamp(part / whole, 0, 1);
}

// A bwi_affine, from the three vec4 that hold it.
mat4x3 affine(vec4 a, vec4 b, vec4 c) {
    return mat4x3(a.xyz, vec3(a.w, b.xy), vec3(b.zw, c.x), c.yzw);
}

#define affine_in(array, at) affine(array[at], array[(at) + 1], array[(at) + 2])

#define put_affine(array, at, map)                                                                 \
    array[at] = vec4(map[0], map[1].x), array[(at) + 1] = vec4(map[1].yz, map[2].xy),              \
    array[(at) + 2] = vec4(map[2].z, map[3])

vec3 map_point(mat4x3 map, vec3 point) {
    return map * vec4(point, 1);
}

// Applies b, then a.
mat4x3 compose(mat4x3 a, mat4x3 b) {
    mat4x3 map = mat3(a) * b;
    map[3] += a[3];
    return map;
}

// A map that flattens space gives the identity.
mat4x3 invert(mat4x3 map) {
    float volume = dot(map[0], cross(map[1], map[2]));
    if (!(abs(volume) > 1e-30)) {
        return mat4x3(1);
    }
    mat3 back =
        transpose(mat3(cross(map[1], map[2]), cross(map[2], map[0]), cross(map[0], map[1])));
    back *= 1 / volume;
    return mat4x3(back[0], back[1], back[2], -(back * map[3]));
}

// Only pulls.
vec3 keep_within(vec3 position, vec3 center, float radius) {
    vec3 offset = position - center;
    return position - offset * max(1 - radius * inversesqrt(square(offset)), 0);
}

// Coulomb's law on positions: the slip along the surface shrinks by the friction times the depth.
vec3 rub(vec3 position, vec3 slip, vec3 normal, float grip) {
    slip -= normal * dot(slip, normal);
    return position - slip * min(grip * inversesqrt(square(slip)), 1);
}

// How far along an edge it is closest to a segment that starts at the origin.
float edge_closest_to_segment(vec3 start, vec3 edge, vec3 direction, float span) {
    float edge_square = square(edge);
    float edge_along = dot(edge, direction);
    float start_along = dot(start, direction);
    float start_on_edge = dot(start, edge);
    float across_square = edge_square * 1.00001 - edge_along * edge_along;
    float on_line = share_of(start_along * edge_along - start_on_edge, across_square);
    float along = clamp(on_line * edge_along + start_along, 0, span);
    return share_of(along * edge_along - start_on_edge, edge_square);
}

// The weights of the corners, at the triangle's closest place to a point.
vec3 triangle_closest(mat3 corners, vec3 point) {
    vec3 ab = corners[1] - corners[0];
    vec3 ac = corners[2] - corners[0];
    float bb = square(ab);
    float cc = square(ac);
    float bc = dot(ab, ac);
    float pb = dot(point - corners[0], ab);
    float pc = dot(point - corners[0], ac);
    vec2 weights = vec2(cc * pb - bc * pc, bb * pc - bc * pb) / max(bb * cc - bc * bc, 1e-24);
    if (!(least(vec3(weights, 1 - (weights.x + weights.y))) > 0)) {
        vec3 squares = vec3(bb, cc, max(bb + cc - 2 * bc, 1e-24));
        vec3 dots = vec3(pb, pc, (pc - pb) + (bb - bc));
        vec3 on = clamp(dots / squares, 0, 1);
        vec3 gains = on * (2 * dots - on * squares) + vec3(0, 0, 2 * pb - bb);
        weights = max(gains.x, gains.y) < gains.z ? vec2(1 - on.z, on.z)
                  : gains.x < gains.y             ? vec2(0, on.y)
                                                  : vec2(on.x, 0);
    }
    return vec3(1 - (weights.x + weights.y), weights);
}
