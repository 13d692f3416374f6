#version 450

layout(location = 0) in vec2 place;
layout(location = 1) flat in vec2 extent;
layout(location = 2) flat in vec4 color;
layout(location = 0) out vec4 result;

void main() {
    float from_line = distance(place, vec2(clamp(place.x, 0, extent.x), 0));
    result = vec4(color.rgb, color.a * clamp(extent.y + 0.5 - from_line, 0, 1));
}
