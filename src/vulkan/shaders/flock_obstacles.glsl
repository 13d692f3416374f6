// Looking ahead for obstacles and never entering one, as in flock/kernels/obstacles.h. An obstacle
// starts with its kind, its groups, its volume and whether it is hollow. Its shape follows.
// A volume has its sizes, then a field's origin and cell, and then planes or distances.
#define volume_vector(at) vectors[at]
#define volume_float(word) floats[word]
#define EACH_CORNER
#include "shapes.glsl"

const uint LOOKS = 5;
const uint MOST_PACES = 16;
const float EXTENT = 1e9;

const uint OBSTACLE_BOX = 3;
const uint OBSTACLE_PLANE = 4;
const uint OBSTACLE_HULL = 5;

// Bit i stands for every obstacle whose index is i, modulo 32.
uint shortlist;

Surface surface_of(uint index, vec3 point) {
    uint at = TASK.obstacles + index * FLOCK_OBSTACLE_UNITS;
    uvec4 head = order_four(at);
    mat3x4 rows = mat3x4(order_vector(at + 1), order_vector(at + 2), order_vector(at + 3));
    vec3 local = vec4(point, -1) * rows;
    Surface found;
    if (head.x < OBSTACLE_BOX) {
        found = round_surface(rows[0], rows[1], rows[2].xy, point);
    } else if (head.x == OBSTACLE_BOX) {
        found = box_surface(mat3(rows), order_vector(at + 4).xyz, local);
    } else if (head.x == OBSTACLE_PLANE) {
        found = Surface(local.x, rows[0].xyz);
    } else {
        uvec3 sizes = fours[head.z].xyz;
        found = head.x == OBSTACLE_HULL
                    ? hull_surface(head.z + 2, sizes.x, local)
                    : field_surface(head.z + 2, sizes, vectors[head.z + 1], local);
        found = out_of_volume(found, mat3(rows));
    }
    return head.w != 0 ? Surface(-found.distance, -found.normal) : found;
}

// The nearest that the species avoids. It drops from the shortlist what is further than `range`.
Surface find_nearest(vec3 point, float range) {
    Surface nearest = Surface(EXTENT, vec3(0));
    uint kept = 0;
    ROLLED for (uint i = 0; i < TASK.obstacle_count; i++) {
        if (has(shortlist, i % 32) && (order_four(TASK.obstacles + i * FLOCK_OBSTACLE_UNITS).y &
                                       uint(KIND.collider_mask)) != 0) {
            Surface found = surface_of(i, point);
            kept |= uint(found.distance < range) << i % 32;
            nearest = found.distance < nearest.distance ? found : nearest;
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
        Surface found = find_nearest(boid.position + heading * along, 1e38);
        float closing = -dot(found.normal, heading);
        float gap = found.distance - margin;
        float soon = (1 - (along + max(gap, 0) / max(closing, 1e-6)) / range) *
                     clamp(2 * closing + 0.2, 0, 1);
        if (gap < (look == LOOKS - 1 ? range : margin) && soon > urgency) {
            normal = found.normal;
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
        Surface found = find_nearest(boid.position, 1e38);
        bool buried = found.distance < size * 0.01;
        if (found.distance < size) {
            boid.velocity -= found.normal * min(dot(boid.velocity, found.normal), 0);
        }
        float depth = max(size - found.distance, 0);
        float safe = max(found.distance - size / 2, found.distance / 2);
        float time = buried ? 0 : min(safe / length_of(boid.velocity), time_left);
        boid.position += found.normal * (buried ? depth : min(depth, found.distance * 0.4));
        boid.position += boid.velocity * time;
        time_left -= time;
    }
    boid.position = clamp(boid.position, -EXTENT, EXTENT);
}
