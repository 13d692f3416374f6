// A liquid's vertices, as in liquid/drawing.c and liquid/contour.c. The particles are put where they
// are shown, then each counts its vertices and takes room for them, and then it writes them.
//
// For an outline or a mesh they are sorted, and a cell is drawn by the particle nearest its middle.
// A node sums the same particles in the same order for each of its cells, so the outline closes.
#version 450
#extension GL_GOOGLE_include_directive : require
#define JOB_TYPE bwi_liquid_drawing
#include "liquid.glsl"

const uint QUADS = 1;
const uint OUTLINE = 2;
const ivec2 CORNERS[4] = {ivec2(0, 0), ivec2(1, 0), ivec2(1, 1), ivec2(0, 1)};

uint cursor;

void show() {
    vec4 motion = vectors[TASK.motion + INDEX];
    uint tag = fours[TASK.motion + JOB.span + INDEX].w;
    uvec4 shown = floatBitsToUint(vec4(GONE, GONE, 0, 0));
    if (!is_gone(motion) && has(TASK.materials, material_of(tag))) {
        vec2 position = lerp(motion.xy, halves[2 * TASK.before + id_of(tag)], TASK.lag);
        shown.xy = floatBitsToUint(position + vec2(TASK.phase[0], TASK.phase[1]));
        shown.w = packUnorm4x8(tint_of(fours[TASK.labels + id_of(tag)].xy) / 65535);
    }
    fours[JOB.points + INDEX] = shown;
}

uvec4 in_game(vec2 point) {
    return floatBitsToUint(point * vec2(TASK.scale[0], TASK.scale[1]) +
                           vec2(TASK.offset[0], TASK.offset[1])).xyxy;
}

// Points and quads are not sorted, so a particle is still in its own slot.
void describe_particle() {
    uint id = id_of(fours[TASK.motion + JOB.span + INDEX].w);
    vec2 velocity = vectors[TASK.motion + INDEX].zw * TASK.spacing;
    put(TASK.outlets, VERTEX_VELOCITIES, cursor, floatBitsToUint(velocity).xyxy, 2);
    put(TASK.outlets, VERTEX_IDS, cursor, uvec4(fours[TASK.labels + id].z << TAG_ID_BITS | id), 1);
}

void emit(vec2 position, vec2 center, uint color) {
    if (VARIANT == DRAW_WRITE && cursor < TASK.capacity) {
        put(TASK.outlets, VERTEX_POSITIONS, cursor, in_game(position), 2);
        put(TASK.outlets, VERTEX_CENTERS, cursor, in_game(center), 2);
        put(TASK.outlets, VERTEX_COLORS, cursor, uvec4(color), 1);
    }
    cursor++;
}

bool owns(Grid grid, vec2 own, vec2 middle) {
    precise float size = dot(own - middle, own - middle);
    Box box = box_around(grid, vec3(middle, 0), sqrt(size));
    FOR_SLOTS(grid, box) {
        vec2 offset = halves[2 * (JOB.sorted + OTHER)] - middle;
        precise float other = dot(offset, offset);
        if (OTHER != INDEX && (other < size || (other == size && OTHER < INDEX))) {
            return false;
        }
    }
    return true;
}

float density_at(Grid grid, vec2 node, out uint color) {
    Box box = box_around(grid, vec3(node, 0), TASK.radius);
    float density = 0;
    vec4 colors = vec4(0);
    FOR_SLOTS(grid, box) {
        uvec4 particle = fours[JOB.sorted + OTHER];
        vec2 offset = (uintBitsToFloat(particle.xy) - node) / TASK.radius;
        float t = max(1 - dot(offset, offset), 0);
        density += t * t * t;
        colors += unpackUnorm4x8(particle.w) * (t * t * t);
    }
    color = packUnorm4x8(colors / max(density, 1e-20));
    return density;
}

// The wet part of a cell. Where opposite corners are wet, the liquid joins them.
void march(Grid grid, ivec2 cell) {
    float densities[4];
    uint colors[4];
    ROLLED for (uint i = 0; i < 4; i++) {
        densities[i] = density_at(grid, vec2(cell + CORNERS[i]) * TASK.cell, colors[i]);
    }
    vec2 points[6];
    uint tints[6];
    uint on_surface = 0;
    uint count = 0;
    ROLLED for (uint i = 0; i < 4; i++) {
        bool is_wet = densities[i] > TASK.threshold;
        uint wet = is_wet ? i : (i + 1) % 4;
        uint dry = is_wet ? (i + 1) % 4 : i;
        if (is_wet) {
            tints[count] = colors[i];
            points[count++] = vec2(cell + CORNERS[i]) * TASK.cell;
        }
        if (densities[wet] > TASK.threshold && densities[dry] <= TASK.threshold) {
            float t = (densities[wet] - TASK.threshold) / (densities[wet] - densities[dry]);
            on_surface |= 1u << count;
            tints[count] = colors[wet];
            points[count++] = (vec2(cell + CORNERS[wet]) + t * vec2(CORNERS[dry] - CORNERS[wet])) * TASK.cell;
        }
    }
    bool outlines = TASK.kind == OUTLINE;
    ROLLED for (uint i = 0; i < count; i++) {
        uvec3 picks = uvec3(i, (i + 1) % count, 0);
        bool drawn = outlines ? has(on_surface, picks.x) && has(on_surface, picks.y) : i > 0 && picks.y > 0;
        ROLLED for (uint k = 0; drawn && k < (outlines ? 2 : 3); k++) {
            emit(points[picks[k]], points[picks[k]], tints[picks[k]]);
        }
    }
}

void draw_cells(vec2 own) {
    Grid grid = the_grid();
    float reach = TASK.radius + 0.71 * TASK.cell;
    ivec2 lowest = ivec2(floor((own - reach) / TASK.cell));
    ivec2 highest = ivec2(floor((own + reach) / TASK.cell));
    ROLLED for (ivec2 cell = lowest; cell.y <= highest.y;
                cell = cell.x < highest.x ? cell + ivec2(1, 0) : ivec2(lowest.x, cell.y + 1)) {
        vec2 middle = (vec2(cell) + 0.5) * TASK.cell;
        if (distance(own, middle) < reach && owns(grid, own, middle)) {
            march(grid, cell);
        }
    }
}

void draw() {
    uvec4 particle = fours[(TASK.kind < OUTLINE ? JOB.points : JOB.sorted) + INDEX];
    vec2 center = uintBitsToFloat(particle.xy);
    if (is_gone(center.xyxy)) {
        return;
    }
    if (TASK.kind >= OUTLINE) {
        draw_cells(center);
        return;
    }
    float radius = TASK.kind == QUADS ? TASK.radius : 0;
    for (uint i = 0; i < (TASK.kind == QUADS ? 4 : 1); i++) {
        if (VARIANT == DRAW_WRITE && cursor < TASK.capacity) {
            describe_particle();
        }
        emit(center + vec2(2 * CORNERS[i] - 1) * radius, center, particle.w);
    }
}

void main() {
    if (VARIANT == DRAW_WRITE && INDEX == 0) {
        uint needed = words[4 * TASK.tallies];
        uint count = min(needed, TASK.capacity);
        put(TASK.outlets, VERTEX_COUNT, 0, uvec4(TASK.kind == QUADS ? count / 4 * 6 : count), 1);
        put(TASK.outlets, VERTEX_NEEDED, 0, uvec4(needed), 1);
    }
    if (INDEX >= JOB.count) {
        return;
    }
    if (VARIANT == DRAW_SHOW) {
        show();
        return;
    }
    cursor = VARIANT == DRAW_WRITE ? words[4 * JOB.order + INDEX] : 0;
    draw();
    if (VARIANT == DRAW_COUNT) {
        words[4 * JOB.order + INDEX] = atomicAdd(words[4 * TASK.tallies], cursor);
    }
}
