#version 450
// What lies behind a flock: open water, and a sandy bed.
#extension GL_GOOGLE_include_directive : require
#include "habitat.glsl"
#include "shadow.glsl"

layout(location = 0) in vec3 unscaled_sight;
layout(location = 0) out vec4 result;

vec3 sand(vec3 position) {
    vec2 at = position.xz * 40 / herd.haze;
    float ripples = sin(9 * (at.y + 0.4 * at.x) + 9 * layered_noise(0.7 * at));
    vec3 albedo = vec3(0.62, 0.58, 0.42) * (0.8 + 0.06 * ripples + 0.3 * value_noise(0.35 * at));
    float sun = lit_share(position, 0.008, 4) * (0.5 + 0.75 * caustics(position));
    return albedo * (vec3(0.08, 0.24, 0.33) + vec3(0.8, 0.98, 0.9) * sun);
}

void main() {
    vec3 sight = normalize(unscaled_sight);
    vec3 color = distance_color(sight);
    float range = (frame.ground_height - frame.eye.y) / sight.y;
    if (sight.y < 0 && range > 0 && range < 3 * herd.haze) {
        color = through_haze(sand(frame.eye + range * sight), sight, range);
    }
    // Shafts of light lie along the sun's direction, so they fan out from it.
    vec2 around = normalize((sight - frame.to_light * dot(sight, frame.to_light)).xz + 1e-6);
    float shafts = value_noise(13 * around) * value_noise(31 * around + 5);
    result = vec4(color + vec3(0.1, 0.26, 0.26) * shafts * smoothstep(-0.2, 0.4, sight.y), 1);
}
