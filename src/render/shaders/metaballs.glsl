// Metaballs: a liquid's surface is where the summed density of its particles passes a threshold.
// These shaders use nothing else of the renderer's, and every length in them is in pixels.
//
// 1. Draw every particle into a floating-point texture that is cleared to 0, with additive blending:
//    metaball_quad.vert or metaball_point.vert, and metaball_splat.frag.
// 2. Draw the texture over the scene with alpha blending: metaball_screen.vert and
//    metaball_surface.frag.
layout(push_constant) uniform Metaballs {
    vec2 screen_size;
    vec2 texel_size; // Of the texture. Over 1, it has a lower resolution than the screen.
    float reach;     // A particle's density ends at this distance.
    float threshold;
    float opacity;
    float gloss; // 0 gives flat colour.
    uint first;  // These two are for the plain method only.
    uint count;
} metaballs;

float nearness(vec2 from_center) {
    return max(1 - dot(from_center, from_center) / (metaballs.reach * metaballs.reach), 0);
}

// One particle's part of the field: its density in alpha, and its colour times that.
vec4 splat(vec2 from_center, vec3 color) {
    float near = nearness(from_center);
    return near * near * near * vec4(color, 1);
}

vec4 to_clip(vec2 pixel) {
    return vec4(2 * pixel / metaballs.screen_size - 1, 0, 1);
}
