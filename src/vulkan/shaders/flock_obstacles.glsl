// Looking ahead for obstacles and never entering one, as in flock/kernels/obstacles.h. An obstacle
// starts with its kind, its groups, its volume and whether it is hollow. Its shape follows.
const uint LOOKS = 5;
const uint MOST_PACES = 16;
const float EXTENT = 1e9;

const uint OBSTACLE_BOX = 3;
const uint OBSTACLE_PLANE = 4;
const uint OBSTACLE_HULL = 5;

// Bit i stands for every obstacle whose index is i, modulo 32.
uint shortlist;

// A surface is a normal, and a distance that is negative inside.
vec4 ball_surface(vec3 offset, float radius) {
    return vec4(unit(offset), length_of(offset) - radius);
}

vec4 round_surface(vec4 start, vec4 axis, vec2 taper, vec3 point) {
    vec3 offset = point - start.xyz;
    float along = dot(offset, axis.xyz) + length_of(across(offset, axis.xyz)) * taper.y;
    along = clamp(along, 0, axis.w);
    return ball_surface(offset - axis.xyz * along, start.w + along * taper.x);
}

vec4 box_surface(mat3 axes, vec3 local, vec3 half_size) {
    vec3 excess = abs(local) - half_size;
    vec3 inside = mix(vec3(1e-9), vec3(0), lessThan(excess, vec3(most(excess))));
    return ball_surface(axes * (max(excess, inside) * signs_of(local)), -min(most(excess), 0));
}

// A volume has its sizes, then a field's origin and cell, and then planes or distances.
vec4 hull_surface(uint volume, vec3 point) {
    vec4 furthest = vec4(0, 0, 0, -1e30);
    for (uint i = 0, count = fours[volume].x; i < count; i++) {
        vec4 plane = vectors[volume + 2 + i];
        float height = dot(plane.xyz, point) - plane.w;
        furthest = height > furthest.w ? vec4(plane.xyz, height) : furthest;
    }
    return furthest;
}

vec4 field_surface(uint volume, vec3 point) {
    uvec3 sizes = fours[volume].xyz;
    vec4 frame = vectors[volume + 1];
    vec3 place = (point - frame.xyz) / frame.w;
    vec3 within = clamp(place, vec3(0), vec3(sizes - 1));
    uvec3 cell = min(uvec3(within), sizes - 2);
    vec3 t = within - vec3(cell);
    uvec4 at = 4 * (volume + 2) + cell.x + sizes.x * (cell.y + sizes.y * cell.z) +
               sizes.x * uvec4(0, 1, sizes.y, sizes.y + 1);
    vec4 left = vec4(floats[at.x], floats[at.y], floats[at.z], floats[at.w]);
    vec4 right = vec4(floats[at.x + 1], floats[at.y + 1], floats[at.z + 1], floats[at.w + 1]);
    vec4 weights = vec2(1 - t.y, t.y).xyxy * vec2(1 - t.z, t.z).xxyy;
    vec4 values = lerp(left, right, t.x);
    vec3 slope = vec3(dot(right - left, weights),
                      dot(values.yw - values.xz, vec2(1 - t.z, t.z)) + 1e-6 * frame.w,
                      dot(values.zw - values.xy, vec2(1 - t.y, t.y)));
    float inner = dot(values, weights);
    vec3 beyond = (place - within) * frame.w;
    return vec4(unit(beyond + unit(slope) * max(inner, 1e-3 * frame.w)),
                length(vec4(beyond, max(inner, 0))) + min(inner, 0));
}

vec4 surface_of(uint index, vec3 point) {
    uint at = TASK.obstacles + index * FLOCK_OBSTACLE_UNITS;
    uvec4 head = order_four(at);
    mat3x4 rows = mat3x4(order_vector(at + 1), order_vector(at + 2), order_vector(at + 3));
    vec3 local = vec4(point, -1) * rows;
    vec4 found;
    if (head.x < OBSTACLE_BOX) {
        found = round_surface(rows[0], rows[1], rows[2].xy, point);
    } else if (head.x == OBSTACLE_BOX) {
        found = box_surface(mat3(rows), local, order_vector(at + 4).xyz);
    } else if (head.x == OBSTACLE_PLANE) {
        found = vec4(rows[0].xyz, local.x);
    } else {
        found = head.x == OBSTACLE_HULL ? hull_surface(head.z, local) : field_surface(head.z, local);
        found.xyz = mat3(rows) * found.xyz;
        found *= inversesqrt(square(found.xyz));
    }
    return head.w != 0 ? -found : found;
}

// The nearest that the species avoids. It drops from the shortlist what is further than `range`.
vec4 find_nearest(vec3 point, float range) {
    vec4 nearest = vec4(0, 0, 0, EXTENT);
    uint kept = 0;
    ROLLED for (uint i = 0; i < TASK.obstacle_count; i++) {
        if (has(shortlist, i % 32) && (order_four(TASK.obstacles + i * FLOCK_OBSTACLE_UNITS).y &
                                       uint(KIND.collider_mask)) != 0) {
            vec4 found = surface_of(i, point);
            kept |= uint(found.w < range) << i % 32;
            nearest = found.w < nearest.w ? found : nearest;
        }
    }
    shortlist = kept;
    return nearest;
}

// Those that the look-ahead or the step can reach.
void list_obstacles() {
    shortlist = ~0u;
    find_nearest(boid.position, length_of(boid.velocity) * (KIND.look_ahead + TASK.seconds) +
                                    2 * KIND.size + KIND.clearance + TASK.longest_travel);
}

vec3 way_around(vec3 normal, vec3 heading) {
    vec3 side = vec3(TASK.side[0], TASK.side[1], TASK.side[2]);
    vec3 bias = (cross(TASK.up, heading) + side * 0.01) * abs(dot(normal, heading));
    return unit(unit(across(normal, heading) + bias * 0.01) + normal * 0.5);
}

// Its length is the urgency.
vec3 avoid_obstacles() {
    vec3 heading = unit(boid.velocity);
    float margin = KIND.size + KIND.clearance;
    float range = length_of(boid.velocity) * KIND.look_ahead + 1e-6;
    float along = 0;
    float urgency = 0;
    vec3 normal = vec3(0);
    ROLLED for (uint look = 0; look < LOOKS && along < range; look++) {
        vec4 found = find_nearest(boid.position + heading * along, 1e38);
        float closing = -dot(found.xyz, heading);
        float gap = found.w - margin;
        float soon = (1 - (along + max(gap, 0) / max(closing, 1e-6)) / range) *
                     clamp(2 * closing + 0.2, 0, 1);
        if (gap < (look == LOOKS - 1 ? range : margin) && soon > urgency) {
            normal = found.xyz;
            urgency = soon;
        }
        along += max(gap, margin);
    }
    return way_around(normal, heading) * urgency;
}

// In paces that are each shorter than the distance to the nearest surface.
void travel_among_obstacles() {
    float size = KIND.size;
    float time_left = TASK.seconds;
    ROLLED for (uint pace = 0; pace < MOST_PACES && time_left > 0; pace++) {
        vec4 found = find_nearest(boid.position, 1e38);
        bool buried = found.w < size * 0.01;
        if (found.w < size) {
            boid.velocity -= found.xyz * min(dot(boid.velocity, found.xyz), 0);
        }
        float depth = max(size - found.w, 0);
        float safe = max(found.w - size / 2, found.w / 2);
        float time = buried ? 0 : min(safe / length_of(boid.velocity), time_left);
        boid.position += found.xyz * (buried ? depth : min(depth, found.w * 0.4));
        boid.position += boid.velocity * time;
        time_left -= time;
    }
    boid.position = clamp(boid.position, -EXTENT, EXTENT);
}
