#version 450
// One triangle that covers the screen, from three vertices with no attributes.

void main() {
    gl_Position = vec4(4 * vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) - 1, 0, 1);
}
