#version 450
// Colours blend as they are encoded, which keeps a heat map's steps even to the eye.
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(location = 0) in vec3 color;
layout(location = 0) out vec4 result;

void main() {
    result = vec4(srgb_to_linear(clamp(color, 0, 1)), 1);
}
