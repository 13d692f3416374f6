#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(location = 0) out vec3 position;
layout(location = 1) out vec2 from_center; // 1 where the ground has faded out

const float REACH = 2.4; // of the frame's radius

void main() {
    from_center = 2 * quad_corner(gl_VertexIndex) - 1;
    vec2 level = frame.center.xz + REACH * frame.radius * from_center;
    position = vec3(level.x, frame.ground_height, level.y);
    gl_Position = frame.to_clip * vec4(position, 1);
    // At the farthest depth it is behind everything, so what sinks below it stays in sight.
    gl_Position.z = 0;
}
