// Obstacles, as in space/solid.c and space/spine.c. One takes these vec4:
//
//   0        its kind, 1 or -1 for the side that is solid, and a round one's widening and lean
//   1 to 4   its shape. A round one has its start and radius, and its direction and length. A
//            box has its axes with their offsets, and its half size. A volume
//            has the map into its space.
//   5 to 7   its spine: start and radius, direction and length, reach and whether it is convex
//   8 to 10  the map that carries its material through the substep
//   11 to 13 the map from a volume's space
#define volume_vector(at) fabric_vectors[at]
#define volume_float(word) uintBitsToFloat(fabric_words[word])
#define EACH_CORNER ROLLED
#include "shapes.glsl"

struct Obstacle {
    uint at;
    uint sweep;
    uint kind;
    float side;
    vec2 taper;
    mat4 shape;
    uint volume;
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

// The capsule that holds all of the obstacle.
Surface spine_surface(Spine spine, vec3 point) {
    vec3 offset = point - spine.start;
    return ball_surface(
        offset - spine.direction * clamp(dot(offset, spine.direction), 0, spine.span), spine.reach);
}

Surface round_surface(Obstacle it, vec3 point) {
    return round_surface(it.shape[0], it.shape[1], it.taper, point);
}

vec3 offsets_of(Obstacle box) {
    return transpose(box.shape)[3].xyz;
}

Surface volume_surface(Obstacle it, bool hull, vec3 point) {
    mat4x3 map = affine(it.shape[0], it.shape[1], it.shape[2]);
    uvec3 sizes = fabric_fours[it.volume + 3].xyz;
    vec3 local = map_point(map, point);
    Surface near;
    if (hull) {
        near = hull_surface(it.volume + 4, sizes.x, local);
    } else {
        near = field_surface(it.volume + 4, sizes, fabric_vectors[it.volume + 2], local);
    }
    return out_of_volume(near, transpose(mat3(map)));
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
        mat3 axes = mat3(it.shape);
        return box_surface(axes, it.shape[3].xyz, point * axes - offsets_of(it));
    }
    return volume_surface(it, it.kind == HULL_SWEEP, point);
}
