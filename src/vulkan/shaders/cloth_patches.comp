// A pass over all the colours, for one patch of a large cloth, in shared memory. The patch's halo
// is solved along with it and then thrown away, so seams get exactly what one pass over the whole
// cloth would give them.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "cloth.glsl"

layout(constant_id = 2) const uint CAPACITY = 1024;

shared vec4 points[CAPACITY];

#define PATCH patches[(fabric_at + fabric.patches) / 4 + gl_WorkGroupID.x]

uint slot_in(uint course, uint point) {
    uint own = PATCH.count;
    return point < own ? PATCH.first + point
                       : fabric_words[4 * (fabric_at + PATCH.halos[course]) + point - own];
}

#define slot_of(point) slot_in(QUADS, point)
#define point_at(slot) points[slot].xyz
#define put_point(slot, point) points[slot] = vec4(point, 0)

#include "cloth_obstacles.glsl"
#include "cloth_colliding.glsl"
#include "cloth_layers.glsl"
#include "cloth_particles.glsl"
#include "cloth_constraints.glsl"
#include "cloth_phases.glsl"

void load(uint course, uint array, float pretension) {
    for (uint i = THREAD; i < PATCH.count + PATCH.halo_counts[course]; i += THREADS) {
        uint slot = slot_in(course, i);
        vec3 position = state(array, slot).xyz;
        put_point(i, pretension > 0 ? position + last_tension(slot) * pretension : position);
    }
}

void bend(uint interval) {
    load(HINGES, MOVED, 0);
    bend_together(PATCH.courses[HINGES], bending_for(interval));
    for (uint i = THREAD; i < PATCH.count; i += THREADS) {
        state(BENT, PATCH.first + i) = points[i];
    }
}

void stretch(uint array) {
    Stretching stretching = stretching_for(call.substep, substep_speed());
    load(QUADS, array, stretching.repeated);
    stretch_together(PATCH.courses[QUADS], stretching);
    load_snags();
    for (uint i = THREAD; i < PATCH.count; i += THREADS) {
        uint slot = PATCH.first + i;
        if (slot < moving_slots) {
            end_particle(slot, point_at(i), state(array, slot).xyz);
        } else {
            state(POINTS, slot) = points[i];
        }
    }
    end_substep();
}

void main() {
    if (!find_step() || order.route != BY_PATCHES || call.substep >= order.substeps ||
        gl_WorkGroupID.x >= fabric.patch_count) {
        return;
    }
    uint interval = bend_interval(call.substep, VITALS.bend_passes);
    if (call.phase == DO_STRETCH) {
        stretch(interval > 0 ? BENT : MOVED);
    } else if (interval > 0) {
        bend(interval);
    }
}
