#version 450
// Finds the surface in the field, which is sampled with linear filtering.
#extension GL_GOOGLE_include_directive : require
#include "metaballs.glsl"
#include "metaball_shade.glsl"

layout(set = 1, binding = 0) uniform sampler2D field;
layout(location = 0) out vec4 result;

void main() {
    result = shade(textureLod(field, gl_FragCoord.xy / metaballs.screen_size, 0));
}
