// The surfaces of shapes, as in space/distance_lanes.h. The kernel says where hulls and fields are
// kept, by defining volume_vector and volume_float.
struct Surface {
    float distance; // Negative inside.
    vec3 normal;
};

Surface ball_surface(vec3 offset, float radius) {
    float inverse = inversesqrt(square(offset));
    return Surface(square(offset) * inverse - radius, offset * inverse);
}

// It is given by its start and radius, its direction and length, and its widening and lean.
Surface round_surface(vec4 start, vec4 axis, vec2 taper, vec3 point) {
    vec3 offset = point - start.xyz;
    float along = dot(offset, axis.xyz);
    if (taper.x != 0) {
        along += sqrt(square(offset - axis.xyz * along)) * taper.y;
    }
    along = clamp(along, 0, axis.w);
    return ball_surface(offset - axis.xyz * along, start.w + along * taper.x);
}

// `local` is the point along the box's axes, from its centre.
Surface box_surface(mat3 axes, vec3 half_size, vec3 local) {
    vec3 excess = abs(local) - half_size;
    float largest = most(excess);
    vec3 inside = mix(vec3(1e-9), vec3(0), lessThan(excess, vec3(largest)));
    return ball_surface(axes * (max(excess, inside) * signs_of(local)), -min(largest, 0));
}

Surface hull_surface(uint planes, uint count, vec3 point) {
    Surface furthest = Surface(-1e30, vec3(0));
    for (uint i = 0; i < count; i++) {
        vec4 plane = volume_vector(planes + i);
        float height = dot(plane.xyz, point) - plane.w;
        if (height > furthest.distance) {
            furthest = Surface(height, plane.xyz);
        }
    }
    return furthest;
}

// The grid is its origin and its cell. The kernel's EACH_CORNER may keep the loop rolled.
Surface field_surface(uint distances, uvec3 sizes, vec4 grid, vec3 point) {
    vec3 place = (point - grid.xyz) / grid.w;
    vec3 within = clamp(place, vec3(0), vec3(sizes - 1));
    uvec3 cell = min(uvec3(within), sizes - 2);
    float inner = 0;
    vec3 slope = vec3(0, 1e-6 * grid.w, 0);
    EACH_CORNER for (uint i = 0; i < 8; i++) {
        uvec3 corner = uvec3(i, i >> 1, i >> 2) & 1;
        uvec3 node = cell + corner;
        float value = volume_float(4 * distances + node.x + sizes.x * (node.y + sizes.y * node.z));
        vec3 weights = 1 - abs(within - vec3(node));
        inner += value * weights.x * weights.y * weights.z;
        slope += value * (2 * vec3(corner) - 1) * weights.yzx * weights.zxy;
    }
    vec3 beyond = (place - within) * grid.w;
    float clear = max(inner, 0);
    return Surface(sqrt(dot(beyond, beyond) + clear * clear) + min(inner, 0),
                   unit(beyond + unit(slope) * max(clear, 1e-3 * grid.w)));
}

// From a volume's space, which the axes take a point into. The distance is divided by its slope
// outside that space, which undoes any scale.
Surface out_of_volume(Surface near, mat3 axes) {
    vec3 slope = axes * near.normal;
    float scale = inversesqrt(square(slope));
    return Surface(near.distance * scale, slope * scale);
}
