#version 450
// Studio lighting: a warm key that casts the shadow, a sky, a fill from the other side and a cool rim.
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
#include "shadow.glsl"

layout(set = 1, binding = 0) uniform sampler2D image;
layout(location = 0) in vec3 position;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec4 color;
layout(location = 3) in vec3 normal;
layout(location = 0) out vec4 result;

const vec3 KEY = vec3(1.0, 0.93, 0.83);
const vec3 SKY = vec3(0.29, 0.33, 0.42);
const vec3 BOUNCE = vec3(0.13, 0.12, 0.13);
const vec3 FILL = vec3(0.26, 0.25, 0.27);
const vec3 RIM = vec3(0.42, 0.52, 0.70);
const float SOFTNESS = 0.011;

// Leaves colours under the knee as the artist made them, and rolls brighter ones off toward white.
vec3 tone_map(vec3 light) {
    const float knee = 0.5;
    float peak = max(max(light.r, light.g), max(light.b, knee));
    float mapped = 1 - (1 - knee) * exp((knee - peak) / (1 - knee));
    return mix(light * mapped / peak, vec3(mapped), 0.2 * (peak - mapped) / peak);
}

vec3 shade(vec3 albedo, vec3 facing, vec3 to_eye, float lit) {
    float toward_light = dot(facing, frame.to_light);
    float toward_eye = clamp(dot(facing, to_eye), 0, 1);
    float key = lit * max(toward_light, 0);
    // The fill comes from the camera's right, so that folds show where the key cannot reach.
    vec3 to_fill = normalize(to_eye + 0.8 * cross(vec3(0, 1, 0), to_eye));
    vec3 diffuse = KEY * key + mix(BOUNCE, SKY, 0.5 + 0.5 * facing.y) +
                   FILL * max(dot(facing, to_fill), 0);
    float highlight = pow(max(dot(facing, normalize(frame.to_light + to_eye)), 0), 28);
    float rim = pow(1 - toward_eye, 3) * (0.6 + 0.4 * facing.y) * (1 - 0.6 * key);
    return tone_map(albedo * diffuse + 0.07 * KEY * highlight * key + RIM * rim * (0.08 + albedo));
}

void main() {
    vec4 albedo = color * texture(image, uv);
    vec3 flat_normal = normalize(cross(dFdy(position), dFdx(position)));
    if (albedo.a < draw.cutoff && draw.cutoff > 0) {
        discard;
    }
    vec3 facing = flat_normal;
    if (dot(normal, normal) > 1e-8) {
        facing = normalize(gl_FrontFacing ? normal : -normal);
    }
    // Looking up the shadow a little off the surface keeps it from shading itself.
    float lit = lit_share(position + 1.3 * SOFTNESS * frame.radius * facing, SOFTNESS, 8);
    vec3 shaded = shade(albedo.rgb, facing, normalize(frame.eye - position), lit);
    result = vec4(draw.unlit ? albedo.rgb : shaded, draw.blended ? albedo.a : 1);
}
