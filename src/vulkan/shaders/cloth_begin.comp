// What a step finds once, whatever its schedule: the obstacles of each substep, and for each slot
// its skinned positions, its normal and its guards.
#version 450
#extension GL_GOOGLE_include_directive : require
#define OBSTACLE_ACCESS
#include "cloth.glsl"
#include "cloth_obstacles.glsl"
#include "cloth_placing.glsl"
#include "cloth_layers.glsl"

void begin_moving(uint slot) {
    if (has(KEEPS_BEFORE)) {
        state(BEFORE, slot) = state(POINTS, real_slot(slot));
    }
    if (has(FEELS_AIR)) {
        mat2x3 tangents = tangents_at(POINTS, real_slot(slot));
        state(NORMALS, slot) = vec4(unit(cross(tangents[0], tangents[1])), 0);
    }
    if (RICH && has(BACKSTOPS)) {
        vec3 outward = fabric_vectors[fabric_at + fabric.outwards + slot].xyz;
        state(OUTWARDS, slot) =
            vec4(unit(mat3(blend_bones(fabric, fabric_at, pose_at(LAST_POSE), slot)) * outward), 0);
    }
    Seat seat;
    if (RICH && has(HAS_SPHERES) && find_seat(slot, seat)) {
        ROLLED for (uint end = 0; end < 2; end++) {
            state(CENTERS + end, slot) =
                vec4(sphere_center(seat, end == 0 ? STEP_START_POSE : LAST_POSE), 0);
        }
    }
}

void main() {
    if (!find_step()) {
        return;
    }
    uint first = gl_GlobalInvocationID.x;
    uint stride = gl_NumWorkGroups.x * THREADS;
    if (first == 0) {
        bool calm = MATERIAL.bend_passes > 0 && !(VITALS.speed > calm_speed);
        VITALS.bend_passes = calm ? order.substeps : MATERIAL.bend_passes;
        VITALS.speed_sums[0] = 0;
        if (!has(MEETS)) {
            VITALS.snag_seconds = 0;
        }
    }
    // Spare slots have no edges, and would otherwise wander off.
    uint spare = fabric.moving_count + first;
    if (spare < moving_slots) {
        state(POINTS, spare) = state(POINTS, real_slot(spare));
        state(PREVIOUS, spare) = state(PREVIOUS, real_slot(spare));
    }
    // These start from the last thread, so as to run beside the fixed slots.
    uint count = order.sweep_count;
    for (uint i = stride - 1 - first; i < (order.substeps + 1) * count; i += stride) {
        place_obstacle(i / count, i % count);
    }
    bool all_slots = has(FOLLOWS_POSE | KEEPS_BEFORE | KEEPS_START | FEELS_AIR | HAS_SPHERES);
    for (uint slot = first + (all_slots ? 0 : moving_slots); slot < slot_count; slot += stride) {
        if (slot >= moving_slots || has(FOLLOWS_POSE)) {
            state(FROM, slot) = vec4(skin(STEP_START_POSE, slot), 0);
            state(TO, slot) = vec4(skin(LAST_POSE, slot), 0);
        }
        if (has(KEEPS_START)) {
            state(STEP_START, slot) = state(POINTS, real_slot(slot));
        }
        if (slot < moving_slots) {
            begin_moving(slot);
        }
    }
}
