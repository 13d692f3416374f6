// The air or the water around a flock, and the constants of its draws, which mirror herds.c.
#define OWN_CONSTANTS
#include "common.glsl"

layout(push_constant) uniform Herd {
    uint setting;
    float time;
    float haze; // The distance over which it takes most of a colour.
    float scale;
    uint gait;
    float backdrop[3];
} herd;

const uint PLAIN = 0, DUSK = 1, SEA = 2;
const uint STILL = 0, FLAP = 1, SWIM = 2;
const float TURN = 6.2831853;

float hash(vec2 cell) {
    uvec2 bits = uvec2(ivec2(cell)) * uvec2(0x9e3779b1u, 0x85ebca6bu);
    uint mixed = bits.x ^ bits.y;
    mixed = (mixed ^ mixed >> 15) * 0x2c1b3c6du;
    return float(mixed >> 8) / 16777216;
}

// From 0 to 1, and smooth.
float value_noise(vec2 at) {
    vec2 cell = floor(at);
    vec2 t = smoothstep(0, 1, at - cell);
    return mix(mix(hash(cell), hash(cell + vec2(1, 0)), t.x),
               mix(hash(cell + vec2(0, 1)), hash(cell + 1), t.x), t.y);
}

float layered_noise(vec2 at) {
    return 0.55 * value_noise(at) + 0.3 * value_noise(2.3 * at + 7) +
           0.15 * value_noise(5.1 * at + 3);
}

// The colour of a line of sight that meets nothing.
vec3 distance_color(vec3 sight) {
    if (herd.setting == SEA) {
        vec3 deep = mix(vec3(0.003, 0.045, 0.11), vec3(0.008, 0.17, 0.29),
                        smoothstep(-0.35, 0.1, sight.y));
        return mix(deep, vec3(0.13, 0.56, 0.68), pow(smoothstep(-0.05, 0.65, sight.y), 1.4));
    }
    if (herd.setting == DUSK) {
        float height = abs(sight.y);
        float sunward = max(dot(sight, frame.to_light), 0);
        vec3 color = mix(vec3(0.92, 0.33, 0.13), vec3(0.9, 0.56, 0.36), smoothstep(0, 0.12, height));
        color = mix(color, vec3(0.52, 0.43, 0.52), smoothstep(0.06, 0.36, height));
        color = mix(color, vec3(0.13, 0.19, 0.42), smoothstep(0.2, 0.8, height));
        return color * (0.8 + 0.2 * sunward) + vec3(0.3, 0.2, 0.06) * pow(sunward, 14) +
               vec3(0.4, 0.3, 0.12) * pow(sunward, 260);
    }
    return vec3(herd.backdrop[0], herd.backdrop[1], herd.backdrop[2]);
}

// Water takes red first.
vec3 through_haze(vec3 color, vec3 sight, float range) {
    float depth = range / herd.haze;
    vec3 left = exp(-depth * depth * (herd.setting == SEA ? vec3(1.5, 1.0, 0.95) : vec3(1)));
    return mix(distance_color(sight), color, left);
}

// The net of light that waves throw on what lies below them: bright where two drifting noises agree.
float caustics(vec3 position) {
    vec2 at = (position.xz - position.y * frame.to_light.xz) * 26 / herd.haze;
    at += 0.35 * sin(1.7 * at.yx + 0.9 * herd.time);
    float a = value_noise(at + 0.25 * herd.time);
    float b = value_noise(mat2(0.8, 0.6, -0.6, 0.8) * at * 1.3 - 0.2 * herd.time + 11);
    return pow(1 - abs(a - b), 14);
}
