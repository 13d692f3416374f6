#version 450
#extension GL_GOOGLE_include_directive : require
#include "herd.glsl"

void main() {
    gl_Position = frame.to_shadow * vec4(place_vertex(), 1);
}
