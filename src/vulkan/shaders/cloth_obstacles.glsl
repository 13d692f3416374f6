// Obstacles, as in space/solid.c, space/spine.c and space/distance_lanes.h. One takes these vec4:
//
//   0        its kind, 1 or -1 for the side that is solid, and a round one's widening and lean
//   1 to 4   its shape. A round one has its start and radius, and its direction and length. A
//            box has its axes with their offsets, and its half size. A volume
//            has the map into its space.
//   5 to 7   its spine: start and radius, direction and length, reach and whether it is convex
//   8 to 10  the map that carries its material through the substep
//   11 to 13 the map from a volume's space
struct Obstacle {
    uint at;
    uint sweep;
    uint kind;
    float side;
    vec2 taper;
    mat4 shape;
    uint volume;
};

struct Surface {
    float distance; // Negative inside.
    vec3 normal;
};

struct Spine {
    vec3 start, direction;
    float span, radius, reach;
    bool convex;
};

uint obstacle_address(uint moment, uint index) {
    return call.scratch + order.obstacles + (moment * order.sweep_count + index) * OBSTACLE_SIZE;
}

uint volume_of(uint sweep) {
    return order_words[4 * sweep + 2];
}

Obstacle obstacle_at(uint moment, uint index) {
    uint at = obstacle_address(moment, index);
    uint sweep = order.sweeps + index * order.sweep_size;
    vec4 head = obstacles[at];
    Obstacle it = Obstacle(at, sweep, uint(head.x), head.y, head.zw,
                           mat4(obstacles[at + 1], obstacles[at + 2], vec4(0), vec4(0)), 0);
    if (it.kind != ROUND_SWEEP) {
        it.shape[2] = obstacles[at + 3];
        it.shape[3] = obstacles[at + 4];
        it.volume = volume_of(sweep);
    }
    return it;
}

mat4x3 drift_of(Obstacle it) {
    return affine_in(order_vectors, it.sweep + 1);
}

Spine spine_of(Obstacle it) {
    vec4 start = obstacles[it.at + 5];
    vec4 direction = obstacles[it.at + 6];
    vec4 reach = obstacles[it.at + 7];
    return Spine(start.xyz, direction.xyz, direction.w, start.w, reach.x, reach.y != 0);
}

Surface ball_surface(vec3 offset, float radius) {
    float inverse = inversesqrt(square(offset));
    return Surface(square(offset) * inverse - radius, offset * inverse);
}

// The capsule that holds all of the obstacle.
Surface spine_surface(Spine spine, vec3 point) {
    vec3 offset = point - spine.start;
    return ball_surface(
        offset - spine.direction * clamp(dot(offset, spine.direction), 0, spine.span), spine.reach);
}

Surface round_surface(Obstacle it, vec3 point) {
    vec4 start = it.shape[0];
    vec4 axis = it.shape[1];
    vec3 offset = point - start.xyz;
    float along = dot(offset, axis.xyz);
    if (it.taper.x != 0) {
        along += sqrt(square(offset - axis.xyz * along)) * it.taper.y;
    }
    along = clamp(along, 0, axis.w);
    return ball_surface(offset - axis.xyz * along, start.w + along * it.taper.x);
}

vec3 offsets_of(Obstacle box) {
    return transpose(box.shape)[3].xyz;
}

Surface box_surface(Obstacle it, vec3 point) {
    vec3 local = point * mat3(it.shape) - offsets_of(it);
    vec3 excess = abs(local) - it.shape[3].xyz;
    float largest = most(excess);
    vec3 inside = mix(vec3(1e-9), vec3(0), lessThan(excess, vec3(largest)));
    return ball_surface(mat3(it.shape) * (max(excess, inside) * signs_of(local)), -min(largest, 0));
}

Surface hull_surface(uint volume, vec3 point) {
    Surface furthest = Surface(-1e30, vec3(0));
    for (uint i = 0; i < volumes[volume / 4].sizes[0]; i++) {
        vec4 plane = fabric_vectors[volume + 4 + i];
        float height = dot(plane.xyz, point) - plane.w;
        if (height > furthest.distance) {
            furthest = Surface(height, plane.xyz);
        }
    }
    return furthest;
}

Surface field_surface(uint volume, vec3 point) {
    vec4 grid = fabric_vectors[volume + 2];
    uvec3 sizes = fabric_fours[volume + 3].xyz;
    vec3 place = (point - grid.xyz) / grid.w;
    vec3 within = clamp(place, vec3(0), vec3(sizes - 1));
    uvec3 cell = min(uvec3(within), sizes - 2);
    float inner = 0;
    vec3 slope = vec3(0, 1e-6 * grid.w, 0);
    ROLLED for (uint i = 0; i < 8; i++) {
        uvec3 corner = uvec3(i, i >> 1, i >> 2) & 1;
        uvec3 node = cell + corner;
        float value = uintBitsToFloat(
            fabric_words[4 * (volume + 4) + node.x + sizes.x * (node.y + sizes.y * node.z)]);
        vec3 weights = 1 - abs(within - vec3(node));
        inner += value * weights.x * weights.y * weights.z;
        slope += value * (2 * vec3(corner) - 1) * weights.yzx * weights.zxy;
    }
    vec3 beyond = (place - within) * grid.w;
    float clear = max(inner, 0);
    return Surface(sqrt(dot(beyond, beyond) + clear * clear) + min(inner, 0),
                   unit(beyond + unit(slope) * max(clear, 1e-3 * grid.w)));
}

// The distance is divided by its slope in the obstacle's space, which undoes any scale.
Surface volume_surface(Obstacle it, bool hull, vec3 point) {
    mat4x3 map = affine(it.shape[0], it.shape[1], it.shape[2]);
    Surface near;
    if (hull) {
        near = hull_surface(it.volume, map_point(map, point));
    } else {
        near = field_surface(it.volume, map_point(map, point));
    }
    vec3 slope = near.normal * mat3(map);
    float scale = inversesqrt(square(slope));
    return Surface(near.distance * scale, slope * scale);
}

Surface outer_surface(Obstacle it, vec3 point) {
    if (it.kind == ROUND_SWEEP) {
        return round_surface(it, point);
    }
    if (it.kind == PLANE_SWEEP) {
        vec4 plane = it.shape[0];
        return Surface(dot(plane.xyz, point) - plane.w, plane.xyz);
    }
    if (!RICH || it.kind == BOX_SWEEP) {
        return box_surface(it, point);
    }
    return volume_surface(it, it.kind == HULL_SWEEP, point);
}
