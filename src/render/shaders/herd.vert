#version 450
#extension GL_GOOGLE_include_directive : require
#include "herd.glsl"

layout(location = 0) out vec3 position;
layout(location = 1) out vec3 normal;
layout(location = 2) out vec3 albedo;

void main() {
    position = place_vertex();
    normal = rotate(model_normal);
    albedo = srgb_to_linear(model_color.bgr * mix(vec3(1), boid_color.rgb, model_color.a));
    gl_Position = frame.to_clip * vec4(position, 1);
}
