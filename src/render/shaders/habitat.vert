#version 450
#extension GL_GOOGLE_include_directive : require
#include "habitat.glsl"

layout(location = 0) out vec3 sight;

void main() {
    // At depth 0 a point is infinitely far, and what it unprojects to is a direction.
    gl_Position = vec4(2 * quad_corner(gl_VertexIndex) - 1, 0, 1);
    sight = (inverse(frame.to_clip) * gl_Position).xyz;
}
