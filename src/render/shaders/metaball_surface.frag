#version 450
// Finds the surface in the field, which is sampled with linear filtering.
#extension GL_GOOGLE_include_directive : require
#include "metaballs.glsl"
#include "metaball_shade.glsl"

layout(set = 1, binding = 0) uniform sampler2D field;
layout(location = 0) out vec4 result;

vec4 field_at(vec2 pixel) {
    return textureLod(field, pixel / metaballs.screen_size, 0);
}

void main() {
    vec2 at = gl_FragCoord.xy;
    vec4 here = field_at(at);
    if (here.a == 0) {
        discard;
    }
    vec2 texel = metaballs.texel_size;
    vec2 low = max(at - texel, texel / 2);
    vec2 high = min(at + texel, metaballs.screen_size - texel / 2);
    vec2 rise = vec2(field_at(vec2(high.x, at.y)).a - field_at(vec2(low.x, at.y)).a,
                     field_at(vec2(at.x, high.y)).a - field_at(vec2(at.x, low.y)).a);
    result = shade(here, rise / max(high - low, 1e-3));
}
