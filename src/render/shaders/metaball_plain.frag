#version 450
// The plain method, which is the reference for the others: every pixel sums every particle.
#extension GL_GOOGLE_include_directive : require
#include "metaballs.glsl"
#include "metaball_shade.glsl"

struct Particle {
    float unused[2];
    float x, y;
    uint color;
};

layout(set = 0, binding = 2, std430) readonly buffer Particles {
    Particle particles[];
};
layout(location = 0) out vec4 result;

void main() {
    vec4 field = vec4(0);
    vec2 slope = vec2(0);
    for (uint i = metaballs.first; i < metaballs.first + metaballs.count; i++) {
        vec2 offset = gl_FragCoord.xy - vec2(particles[i].x, particles[i].y);
        field += splat(offset, unpackUnorm4x8(particles[i].color).rgb);
        slope += nearness(offset) * nearness(offset) * offset;
    }
    result = shade(field, -6 * slope / (metaballs.reach * metaballs.reach));
}
