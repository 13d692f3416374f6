#version 450
// Lets light through the holes of a masked surface, and through the clearer parts of a blended one.
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(set = 1, binding = 0) uniform sampler2D image;
layout(location = 0) in vec3 uv_and_alpha;

void main() {
    if (texture(image, uv_and_alpha.xy).a * uv_and_alpha.z < (draw.blended ? 0.5 : draw.cutoff)) {
        discard;
    }
}
