// A liquid's particles, and their contacts. The model is that of liquid/model.h.
#include "swarm.glsl"

#include "../../liquid/model.h"

// The rich variant of a pass knows of materials other than plain liquid.
#define RICH (VARIANT != 0)

#define MEMORY(slot) vectors[JOB.points + JOB.span + (slot)]
#define TAG(slot) words[4 * (JOB.points + JOB.span + (slot)) + 3]
#define SHIFT(slot) halves[2 * (JOB.points + 2 * JOB.span + (slot))]

// Once a particle's pressure is found, its sorted memory is free for these.
#define KICK halves[2 * (JOB.sorted + JOB.span + INDEX)]
#define MIXED_TINT pairs[2 * (JOB.sorted + JOB.span + INDEX)]

uint id_of(uint tag) {
    return tag & ((1u << TAG_ID_BITS) - 1);
}

uint material_of(uint tag) {
    return tag >> TAG_ID_BITS & 15;
}

vec4 tint_of(uvec2 packed) {
    return vec4(packed.x & 0xffff, packed.x >> 16, packed.y & 0xffff, packed.y >> 16);
}

float cross2(vec2 a, vec2 b) {
    return a.x * b.y - a.y * b.x;
}

vec2 left_of(vec2 v) {
    return vec2(-v.y, v.x);
}

vec2 turn(vec2 by, vec2 v) {
    return v * by.x + left_of(v) * by.y;
}

vec2 unturn(vec2 by, vec2 v) {
    return vec2(dot(by, v), cross2(by, v));
}

bool boxes_meet(vec4 a, vec4 b) {
    return all(lessThanEqual(vec4(a.xy, b.xy), vec4(b.zw, a.zw)));
}

// The cells around the one that a particle was last sorted into.
Box contacts_around(Grid grid, ivec2 cell) {
    const ivec2 reach = ivec2(LIQUID_SLICES, 1);
    return box_of(grid, ivec3(cell - reach, 0), ivec3(cell + reach, 0));
}
