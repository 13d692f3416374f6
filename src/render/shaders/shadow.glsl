layout(set = 0, binding = 0) uniform sampler2DShadow shadow_map;

const float GOLDEN_ANGLE = 2.39996323;

// The share of a disc that the light reaches, where `softness` is the disc's radius as a share of
// the frame's. The taps are the same at every pixel: noise would shimmer, and swell a GIF.
float lit_share(vec3 position, float softness, int taps) {
    vec3 seen = (frame.to_shadow * vec4(position, 1)).xyz;
    if (max(abs(seen.x), abs(seen.y)) > 1 + softness) {
        return 1;
    }
    float lit = 0;
    for (int i = 0; i < taps; i++) {
        float angle = GOLDEN_ANGLE * i;
        vec2 tap = seen.xy + softness * sqrt((i + 0.5) / taps) * vec2(cos(angle), sin(angle));
        lit += textureLod(shadow_map, vec3(0.5 + 0.5 * tap, max(seen.z, 0)), 0);
    }
    return lit / taps;
}
