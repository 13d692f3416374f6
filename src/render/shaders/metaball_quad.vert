#version 450
// A corner of a particle's quad, as BW_DRAWING_QUADS gives it.
#extension GL_GOOGLE_include_directive : require
#include "metaballs.glsl"

layout(location = 0) in vec2 position;
layout(location = 1) in vec2 center;
layout(location = 2) in vec4 color;
layout(location = 0) flat out vec2 out_center;
layout(location = 1) flat out vec3 out_color;

void main() {
    out_center = center;
    out_color = color.rgb;
    gl_Position = to_clip(position);
}
