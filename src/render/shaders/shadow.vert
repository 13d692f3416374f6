#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec4 color;
layout(location = 0) out vec3 uv_and_alpha;

void main() {
    uv_and_alpha = vec3(uv, color.a * draw.color.a);
    gl_Position = frame.to_shadow * draw.placement * vec4(position, 1);
}
