#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 color;
layout(location = 0) out vec3 out_color;

void main() {
    out_color = color.rgb;
    gl_Position = clip_in_front(position, 0.02);
}
