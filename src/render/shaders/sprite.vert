#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(location = 0) in vec4 box;
layout(location = 1) in vec4 uvs;
layout(location = 2) in vec4 color;
layout(location = 0) out vec2 uv;
layout(location = 1) flat out vec4 out_color;

void main() {
    vec2 corner = quad_corner(gl_VertexIndex);
    uv = mix(uvs.xy, uvs.zw, corner);
    out_color = vec4(srgb_to_linear(color.rgb), color.a);
    gl_Position = vec4(2 * mix(box.xy, box.zw, corner) / frame.size - 1, 1, 1);
}
