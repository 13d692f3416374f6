#version 450
// Makes a rectangle on the screen around a line, with a pixel to spare for its soft edge.
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(location = 0) in vec3 start;
layout(location = 1) in vec3 end;
layout(location = 2) in vec4 color;
layout(location = 3) in vec2 width_and_x_ray;
layout(location = 0) out vec2 place; // In pixels, along the line from its start, and across it.
layout(location = 1) flat out vec2 extent; // Its length and its half width.
layout(location = 2) flat out vec4 out_color;

// Cuts off what is behind the near plane, where z is w.
vec4 cut(vec4 point, vec4 other) {
    float behind = point.z - point.w;
    return behind > 0 ? mix(point, other, behind / (behind - (other.z - other.w))) : point;
}

void main() {
    vec4 from = clip_in_front(start, 0.025);
    vec4 to = clip_in_front(end, 0.025);
    bool unseen = from.z > from.w && to.z > to.w;
    from = cut(from, to);
    to = cut(to, from);
    vec2 span = (to.xy / to.w - from.xy / from.w) * frame.size / 2;
    extent = vec2(length(span), width_and_x_ray.x / 2);
    vec2 along = extent.x > 1e-3 ? span / extent.x : vec2(1, 0);

    vec2 corner = quad_corner(gl_VertexIndex);
    vec2 margin = (2 * corner - 1) * (extent.y + 1);
    vec2 offset = margin.x * along + margin.y * vec2(-along.y, along.x);
    vec4 tip = corner.x > 0 ? to : from;
    place = vec2(corner.x * extent.x, 0) + margin;
    out_color = vec4(srgb_to_linear(color.rgb), color.a * (draw.blended ? width_and_x_ray.y : 1));
    gl_Position = vec4(tip.xy / tip.w + 2 * offset / frame.size, min(tip.z / tip.w, 1), 1);
    if (unseen) {
        gl_Position = vec4(0, 0, -1, 1);
    }
}
