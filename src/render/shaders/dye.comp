#version 450
// The colours of one layer's quads, as in murk.c and artist_liquid.c. The particles are summed in a
// coarse grid, the light goes down through it, and each particle is tinted by what is left.
layout(local_size_x = 128) in;

// Addresses count words.
layout(push_constant) uniform Dye {
    uint phase;
    uint command, vertices, sources;
    uint depths, columns, rows;
    float cell, spacing, foam_speed;
    uint grainy;
} dye;

layout(binding = 0) buffer Canvas { uint canvas[]; };
layout(binding = 1) coherent buffer Depths { uint depths[]; };

const uint DEPOSIT = 0, SHINE = 1;
const uint VERTEX_WORDS = 5, SOURCE_WORDS = 4;
const float MURKY_DEPTH = 30;

// Depths are whole numbers, so that they can be summed at once.
const float DEPTH_SCALE = 4096;

vec2 vector_at(uint word) {
    return uintBitsToFloat(uvec2(canvas[word], canvas[word + 1]));
}

// Returns false for a particle outside the grid, which has the corners of the border.
bool find_corners(uint particle, out uvec4 corners, out vec4 weights) {
    vec2 place = vector_at(dye.vertices + 4 * VERTEX_WORDS * particle + 2) / dye.cell;
    vec2 within = clamp(place, vec2(0), vec2(dye.columns, dye.rows) - 1.01);
    vec2 t = fract(within);
    corners = dye.depths + uint(within.y) * dye.columns + uint(within.x) +
              uvec4(0, 1, dye.columns, dye.columns + 1);
    weights = vec2(1 - t.x, t.x).xyxy * vec2(1 - t.y, t.y).xxyy;
    return within == place;
}

void deposit(uint particle) {
    uvec4 corners;
    vec4 weights;
    if (find_corners(particle, corners, weights)) {
        for (int i = 0; i < 4; i++) {
            atomicAdd(depths[corners[i]], uint(weights[i] * dye.spacing / dye.cell * DEPTH_SCALE + 0.5));
        }
    }
}

// One workgroup does this.
void shine_down() {
    for (uint row = 1; row < dye.rows; row++) {
        uint above = dye.depths + (row - 1) * dye.columns;
        for (uint i = gl_LocalInvocationID.x; i < dye.columns; i += gl_WorkGroupSize.x) {
            depths[above + dye.columns + i] += (depths[above + max(i, 1) - 1] + depths[above + i] +
                                                depths[above + min(i + 1, dye.columns - 1)] + 1) / 3;
        }
        memoryBarrierBuffer();
        barrier();
    }
}

float depth_of(uint particle) {
    uvec4 at;
    vec4 weights;
    find_corners(particle, at, weights);
    return dot(weights, vec4(depths[at.x], depths[at.y], depths[at.z], depths[at.w])) / DEPTH_SCALE;
}

float paleness_of(uint source) {
    if (dye.grainy != 0) {
        uint mixed = canvas[source + 2] * 0x9e3779b9u;
        return 0.3 * (float((mixed ^ mixed >> 15) * 0x85ebca6bu >> 24) / 255 - 0.5);
    }
    float share = dye.foam_speed > 0 ? length(vector_at(source)) / dye.foam_speed : 0;
    return 0.7 * min(share * share, 1);
}

void tint(uint particle) {
    uint source = dye.sources + 4 * SOURCE_WORDS * particle;
    vec4 own = unpackUnorm4x8(canvas[source + 3]);
    float depth = dye.grainy != 0 ? 0 : depth_of(particle);
    float paleness = paleness_of(source);
    vec3 deep = mix(own.rgb, 0.75 * own.rgb * own.rgb, 1 - exp(-depth / MURKY_DEPTH));
    uint color = packUnorm4x8(vec4(mix(deep, vec3(paleness > 0), abs(paleness)), own.a));
    for (uint i = 4 * particle; i < 4 * particle + 4; i++) {
        canvas[dye.vertices + VERTEX_WORDS * i + 4] = color;
    }
}

void main() {
    if (dye.phase == SHINE) {
        shine_down();
        return;
    }
    uint count = canvas[dye.command] / 6;
    for (uint i = gl_GlobalInvocationID.x; i < count; i += gl_NumWorkGroups.x * gl_WorkGroupSize.x) {
        if (dye.phase == DEPOSIT) {
            deposit(i);
        } else {
            tint(i);
        }
    }
}
