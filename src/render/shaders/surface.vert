#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec4 color;
layout(location = 3) in vec3 normal;
layout(location = 0) out vec3 out_position;
layout(location = 1) out vec2 out_uv;
layout(location = 2) out vec4 out_color;
layout(location = 3) out vec3 out_normal;

void main() {
    out_position = (draw.placement * vec4(position, 1)).xyz;
    out_uv = uv;
    out_color = color * draw.color;
    out_normal = mat3(draw.placement) * normal / length(draw.placement[0].xyz);
    gl_Position = frame.to_clip * vec4(out_position, 1);
}
