#version 450
// Adds one particle to the field.
#extension GL_GOOGLE_include_directive : require
#include "metaballs.glsl"

layout(location = 0) flat in vec2 center;
layout(location = 1) flat in vec3 color;
layout(location = 0) out vec4 field;

void main() {
    field = splat(gl_FragCoord.xy * metaballs.texel_size - center, color);
}
