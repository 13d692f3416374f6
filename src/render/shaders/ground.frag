#version 450
// A pool of light with a faint grid.
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
#include "shadow.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec2 from_center;
layout(location = 0) out vec4 result;

const vec3 LIT = vec3(0.185, 0.205, 0.255);
const vec3 SHADED = vec3(0.052, 0.062, 0.092);

// Lines about a pixel wide, which fade where they would crowd into a pattern.
float grid(vec2 cells) {
    vec2 per_pixel = fwidth(cells);
    vec2 lines = 1 - min(abs(fract(cells + 0.5) - 0.5) / per_pixel, 1);
    lines *= 1 - smoothstep(0.05, 0.25, per_pixel);
    return max(lines.x, lines.y);
}

void main() {
    float line = grid((position.xz + frame.ground_scroll) / frame.ground_cell);
    float pool = 1 - smoothstep(0, 1, length(from_center));
    vec3 color = mix(SHADED, LIT, lit_share(position, 0.026, 28));
    result = vec4(color * (1 + 0.3 * line), pool * pool);
}
