// What every shader can read. The two blocks mirror bindings.h.
layout(set = 0, binding = 1) uniform Frame {
    mat4 to_clip;
    mat4 to_shadow;
    vec3 eye;
    float ground_height;
    vec3 to_light;
    float ground_cell;
    vec3 center;
    float radius;
    vec2 size;
    vec2 ground_scroll;
} frame;

#ifndef OWN_CONSTANTS
layout(push_constant) uniform Draw {
    mat4 placement;
    vec4 color;
    float cutoff;
    bool blended;
    bool unlit;
} draw;
#endif

vec3 srgb_to_linear(vec3 encoded) {
    vec3 curve = pow((encoded + 0.055) / 1.055, vec3(2.4));
    return mix(encoded / 12.92, curve, step(0.04045, encoded));
}

// The corners of a strip of 4 vertices: (0, 0), (0, 1), (1, 0) and (1, 1).
vec2 quad_corner(int vertex) {
    return vec2(vertex >> 1, vertex & 1);
}

// Slides a point along its line of sight, so that it wins against a surface that it lies on.
vec4 clip_in_front(vec3 position, float share_of_radius) {
    vec3 to_eye = frame.eye - position;
    float slide = min(share_of_radius * frame.radius / length(to_eye), 0.5);
    return frame.to_clip * vec4(position + slide * to_eye, 1);
}
