// Boids as instances, as in flock/kernels/instances.h. Variant 0 culls them and gives each a place
// in its level of detail, and variant 1 writes them into one of the host's buffers.
#version 450
#extension GL_GOOGLE_include_directive : require
#define JOB_TYPE bwi_flock_drawing
#include "flock.glsl"

#define FOUR(array, at) vec4(array[at], array[at + 1], array[at + 2], array[at + 3])

shared uint counts[4];

uint choose_level() {
    vec3 position = boid.position + boid.velocity * TASK.shown_time;
    bool drawn = has(TASK.species, boid.species);
    for (uint i = 0; i < TASK.plane_count; i++) {
        drawn = drawn && dot(FOUR(TASK.planes, 4 * i), vec4(position, 1)) + KIND.size + TASK.margin > 0;
    }
    for (uint level = 0; drawn && level < TASK.level_count; level++) {
        if (square(position - TASK.eye) < TASK.level_squares[level]) {
            return level;
        }
    }
    return NONE;
}

void cull() {
    if (LANE < 4) {
        counts[LANE] = 0;
    }
    barrier();
    uvec2 key = uvec2(NONE, 0);
    if (INDEX < JOB.count) {
        load_boid(JOB.points);
        key.x = choose_level();
        key.y = key.x != NONE ? atomicAdd(counts[key.x], 1) : 0;
    }
    barrier();
    if (LANE < 4) {
        counts[LANE] = atomicAdd(words[4 * TASK.tallies + LANE], counts[LANE]);
    }
    barrier();
    if (INDEX < JOB.count) {
        pairs[2 * JOB.keys + INDEX] = uvec2(key.x, key.y + counts[key.x & 3]);
    }
}

vec4 multiply(vec4 a, vec4 b) {
    return vec4(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
}

// Yaw, then pitch, then roll, in a frame whose y is the flock's up.
vec4 orient() {
    vec4 upright = FOUR(TASK.upright, 0);
    vec4 turned = multiply(multiply(vec4(-upright.xyz, upright.w), vec4(boid.velocity, 0)), upright);
    vec3 heading = unit(turned.xyz) + vec3(0, 0, 1e-6);
    float level = sqrt(dot(heading.xz, heading.xz) + 1e-16);
    float longer = level + abs(heading.z);
    vec4 yaw = heading.z < 0 ? vec4(0, longer, 0, heading.x) : vec4(0, heading.x, 0, longer);
    vec4 pitch = vec4(-heading.y, 0, 0, 1 + level);
    vec4 roll = vec4(0, 0, -boid.lean, 1 + sqrt(boid.lean * boid.lean + 1));
    return normalize(multiply(upright, multiply(multiply(yaw, pitch), roll)));
}

uint first_of(uint level) {
    uint first = 0;
    for (uint i = 0; i < level; i++) {
        first += TASK.level_stride > 0 ? TASK.level_stride : words[4 * TASK.tallies + i];
    }
    return first;
}

void write_instance(uint index) {
    load_boid(JOB.points);
    vec3 position = boid.position + boid.velocity * TASK.shown_time + TASK.shift;
    float phase = boid.phase + flap_rate() * TASK.shown_time;
    uint color = TASK.traits != 0 ? fours[TASK.traits + boid.row].w : NONE;
    color = packUnorm4x8(vec4(unpackUnorm4x8(color == NONE ? uint(KIND.color) : color).zyx, 1));
    put(TASK.outlets, BOID_POSITIONS, index, floatBitsToUint(position.xyzz), 3);
    put(TASK.outlets, BOID_ROTATIONS, index, floatBitsToUint(orient()), 4);
    put(TASK.outlets, BOID_PHASES, index, uvec4(floatBitsToUint(phase - roundEven(phase) + 0.5)), 1);
    put(TASK.outlets, BOID_COLORS, index, uvec4(color), 1);
    put(TASK.outlets, BOID_SPECIES, index, uvec4(boid.species), 1);
    put(TASK.outlets, BOID_ROWS, index, uvec4(boid.row), 1);
}

void main() {
    if (VARIANT == 0) {
        cull();
        return;
    }
    if (INDEX < TASK.level_count) {
        put(TASK.outlets, BOID_COUNTS, INDEX, uvec4(words[4 * TASK.tallies + INDEX]), 1);
        put(TASK.outlets, BOID_FIRSTS, INDEX, uvec4(first_of(INDEX)), 1);
    }
    uvec2 key = INDEX < JOB.count ? pairs[2 * JOB.keys + INDEX] : uvec2(NONE);
    if (key.x != NONE) {
        write_instance(first_of(key.x) + key.y);
    }
}
