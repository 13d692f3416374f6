#version 450

layout(set = 1, binding = 0) uniform sampler2D sheet;
layout(location = 0) in vec2 uv;
layout(location = 1) flat in vec4 color;
layout(location = 0) out vec4 result;

void main() {
    result = color * textureLod(sheet, uv, 0);
}
