#version 450
// What lies behind a flock: a lake at dusk.
#extension GL_GOOGLE_include_directive : require
#include "habitat.glsl"

layout(location = 0) in vec3 unscaled_sight;
layout(location = 0) out vec4 result;

// 1 below a skyline, with an edge that is a pixel wide.
float below(float skyline, float height) {
    return clamp(0.5 + (skyline - height) * frame.size.y * 1.3, 0, 1);
}

vec3 dusk_sky(vec3 sight) {
    vec3 color = distance_color(sight);
    float sunward = dot(sight, frame.to_light);
    color = mix(color, vec3(1.6, 1.3, 0.8), smoothstep(0.99984, 0.99990, sunward));
    vec2 overhead = sight.xz / (sight.y + 0.09);
    float cloud = smoothstep(0.5, 0.85, layered_noise(overhead * vec2(0.55, 1.5) + 4));
    vec3 lit = mix(vec3(1.0, 0.5, 0.3), vec3(0.78, 0.45, 0.48), smoothstep(0.05, 0.45, sight.y));
    color = mix(color, lit, 0.55 * cloud * smoothstep(0.02, 0.1, sight.y));
    vec2 around = normalize(sight.xz + 1e-6);
    float hills = 0.004 + 0.034 * layered_noise(4 * around + 2);
    float trees = 0.016 * value_noise(9 * around) * (0.45 + 0.7 * layered_noise(110 * around));
    color = mix(color, mix(color, vec3(0.2, 0.09, 0.14), 0.7), below(hills, sight.y));
    return mix(color, vec3(0.035, 0.02, 0.04), below(0.002 + trees, sight.y));
}

void main() {
    vec3 sight = normalize(unscaled_sight);
    float ripple = layered_noise(sight.xz / (0.03 + abs(sight.y)) * vec2(3, 14)) - 0.5;
    vec3 mirrored = normalize(vec3(sight.x, -sight.y * (1 + 0.7 * ripple), sight.z));
    float murk = sight.y < 0 ? 0.3 + 0.55 * smoothstep(0, 0.3, -sight.y) : 0;
    result = vec4(mix(dusk_sky(sight.y < 0 ? mirrored : sight), vec3(0.05, 0.04, 0.1), murk), 1);
}
