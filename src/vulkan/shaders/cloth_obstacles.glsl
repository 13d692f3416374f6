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
    return call.scratch + ORDER.obstacles + (moment * ORDER.sweep_count + index) * OBSTACLE_SIZE;
}

Obstacle obstacle_at(uint moment, uint index) {
    uint at = obstacle_address(moment, index);
    return Obstacle(at, ORDER.sweeps + index * ORDER.sweep_size, uint(obstacles[at].x));
}

float side_of(Obstacle it) {
    return obstacles[it.at].y;
}

mat4x3 drift_of(Obstacle it) {
    return affine_in(order_vectors, it.sweep + 1);
}

uint volume_of(uint sweep) {
    return order_words[4 * sweep + 2];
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
    return ball_surface(offset - spine.direction * clamp(dot(offset, spine.direction), 0, spine.span),
                        spine.reach);
}

Surface round_surface(uint at, vec3 point) {
    vec4 start = obstacles[at + 1];
    vec4 axis = obstacles[at + 2];
    vec2 taper = obstacles[at].zw;
    vec3 offset = point - start.xyz;
    float along = dot(offset, axis.xyz);
    if (taper.x != 0) {
        along += sqrt(square(offset - axis.xyz * along)) * taper.y;
    }
    along = clamp(along, 0, axis.w);
    return ball_surface(offset - axis.xyz * along, start.w + along * taper.x);
}

mat3 axes_of(uint at) {
    return mat3(obstacles[at + 1].xyz, obstacles[at + 2].xyz, obstacles[at + 3].xyz);
}

vec3 offsets_of(uint at) {
    return vec3(obstacles[at + 1].w, obstacles[at + 2].w, obstacles[at + 3].w);
}

Surface box_surface(uint at, vec3 point) {
    vec3 local = point * axes_of(at) - offsets_of(at);
    vec3 excess = abs(local) - obstacles[at + 4].xyz;
    float largest = most(excess);
    vec3 inside = mix(vec3(1e-9), vec3(0), lessThan(excess, vec3(largest)));
    return ball_surface(axes_of(at) * (max(excess, inside) * signs_of(local)), -min(largest, 0));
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

vec4 nodes_across(uint first, uint row, uint sheet) {
    return uintBitsToFloat(uvec4(fabric_words[first], fabric_words[first + row],
                                 fabric_words[first + sheet], fabric_words[first + row + sheet]));
}

Surface field_surface(uint volume, vec3 point) {
    bwi_device_volume field = volumes[volume / 4];
    uvec3 sizes = uvec3(field.sizes[0], field.sizes[1], field.sizes[2]);
    vec3 place = (point - field.origin) / field.cell;
    vec3 within = clamp(place, vec3(0), vec3(sizes - 1));
    uvec3 cell = min(uvec3(within), sizes - 2);
    vec3 t = within - vec3(cell);
    uint first = 4 * (volume + 4) + cell.x + sizes.x * (cell.y + sizes.y * cell.z);
    vec4 values = nodes_across(first, sizes.x, sizes.x * sizes.y);
    vec4 slopes = nodes_across(first + 1, sizes.x, sizes.x * sizes.y) - values;
    values += slopes * t.x;
    vec2 sheets = lerp(values.xz, values.yw, t.y);
    vec2 along_x = lerp(slopes.xz, slopes.yw, t.y);
    vec2 along_y = values.yw - values.xz;
    vec3 slope = vec3(lerp(along_x.x, along_x.y, t.z),
                      lerp(along_y.x, along_y.y, t.z) + 1e-6 * field.cell, sheets.y - sheets.x);
    float inner = lerp(sheets.x, sheets.y, t.z);
    vec3 beyond = (place - within) * field.cell;
    float clear = max(inner, 0);
    return Surface(sqrt(dot(beyond, beyond) + clear * clear) + min(inner, 0),
                   unit(beyond + unit(slope) * max(clear, 1e-3 * field.cell)));
}

// The distance is divided by its slope in the obstacle's space, which undoes any scale.
Surface volume_surface(Obstacle it, bool hull, vec3 point) {
    mat4x3 map = affine_in(obstacles, it.at + 1);
    Surface near;
    if (hull) {
        near = hull_surface(volume_of(it.sweep), map_point(map, point));
    } else {
        near = field_surface(volume_of(it.sweep), map_point(map, point));
    }
    vec3 slope = near.normal * mat3(map);
    float scale = inversesqrt(square(slope));
    return Surface(near.distance * scale, slope * scale);
}

Surface outer_surface(Obstacle it, vec3 point) {
    if (it.kind == ROUND_SWEEP) {
        return round_surface(it.at, point);
    }
    if (it.kind == PLANE_SWEEP) {
        vec4 plane = obstacles[it.at + 1];
        return Surface(dot(plane.xyz, point) - plane.w, plane.xyz);
    }
    if (!RICH || it.kind == BOX_SWEEP) {
        return box_surface(it.at, point);
    }
    return volume_surface(it, it.kind == HULL_SWEEP, point);
}
