#version 450
#extension GL_GOOGLE_include_directive : require
#include "habitat.glsl"
#include "shadow.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 albedo;
layout(location = 0) out vec4 result;

// Weed grows on what faces the light.
vec3 weathered(vec3 facing) {
    vec3 at = position * 30 / herd.haze;
    float patches = layered_noise(at.xz + at.y * vec2(0.9, -0.7));
    float weed = smoothstep(0.55, 0.95, 0.55 * facing.y + 0.8 * patches);
    return mix(albedo * (0.65 + 0.7 * patches), vec3(0.16, 0.27, 0.08), 0.75 * weed);
}

vec3 underwater(vec3 facing, vec3 sight) {
    float lit = lit_share(position + 0.012 * frame.radius * facing, 0.008, 4);
    float sun = lit * max(dot(facing, frame.to_light), 0);
    vec3 ambient = mix(vec3(0.14, 0.24, 0.27), vec3(0.3, 0.55, 0.66), 0.5 + 0.5 * facing.y);
    if (herd.gait == STILL) {
        float sheltered = smoothstep(-0.02, 0.05, (position.y - frame.ground_height) / herd.haze);
        return weathered(facing) * (ambient * sheltered + sun * (0.8 + 1.2 * caustics(position)));
    }
    // Scales mirror the bright water above, so a school flashes as it turns.
    float flash = smoothstep(0.15, 0.9, reflect(sight, facing).y) * (0.4 + 0.6 * lit);
    float fill = 0.55 * max(-dot(facing, sight), 0);
    return albedo * (ambient + fill + 0.9 * sun + 0.7 * flash);
}

vec3 in_air(vec3 facing, vec3 sight) {
    vec3 sun = herd.setting == DUSK ? vec3(1.3, 0.7, 0.35) : vec3(0.7);
    float ambient = 0.38 + 0.14 * facing.y - 0.2 * dot(facing, sight);
    return albedo * (ambient + sun * max(dot(facing, frame.to_light), 0));
}

void main() {
    vec3 sight = normalize(position - frame.eye);
    vec3 facet = cross(dFdy(position), dFdx(position));
    facet = faceforward(facet, sight, facet) * inversesqrt(dot(facet, facet) + 1e-30);
    vec3 facing = dot(normal, normal) > 1e-8 ? normalize(normal) : facet;
    vec3 color = herd.setting == SEA ? underwater(facing, sight) : in_air(facing, sight);
    result = vec4(through_haze(color, sight, distance(position, frame.eye)), 1);
}
