#version 450
// A particle as a point, as BW_DRAWING_POINTS gives it.
#extension GL_GOOGLE_include_directive : require
#include "metaballs.glsl"

layout(location = 1) in vec2 center;
layout(location = 2) in vec4 color;
layout(location = 0) flat out vec2 out_center;
layout(location = 1) flat out vec3 out_color;

void main() {
    out_center = center;
    out_color = color.rgb;
    // A device may drop a point whose centre is off the screen. One that reaches onto it is moved to
    // the edge, where it still covers all that can be seen of the particle.
    vec2 inside = clamp(center, vec2(0.01), metaballs.screen_size - 0.01);
    gl_Position = to_clip(distance(inside, center) < metaballs.reach ? inside : center);
    gl_PointSize = 2 * metaballs.reach / min(metaballs.texel_size.x, metaballs.texel_size.y);
}
