// One phase of a substep, over many workgroups, with the points in the cloth's state. Cloth in
// patches comes here to be integrated.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "cloth.glsl"

#define slot_of(point) (point)
#define point_at(slot) state(POINTS, slot).xyz
#define put_point(slot, point) state(POINTS, slot) = vec4(point, 0)

#include "cloth_obstacles.glsl"
#include "cloth_colliding.glsl"
#include "cloth_layers.glsl"
#include "cloth_particles.glsl"
#include "cloth_constraints.glsl"
#include "cloth_phases.glsl"

shared uint speed_sum;

#define FOR_SHARE_OF(index, first, end)                                                            \
    for (uint index = (first) + gl_GlobalInvocationID.x; index < (end);                            \
         index += gl_NumWorkGroups.x * THREADS)

// The groups that count are those that have slots, so that other cloths change no bit of the sum.
void integrate_all(uint substep) {
    if (THREAD == 0) {
        speed_sum = 0;
    }
    barrier();
    uint groups = min((slot_count + THREADS - 1) / THREADS, gl_NumWorkGroups.x);
    float squares = 0;
    FOR_SHARE_OF(slot, 0, slot_count) {
        vec3 position = point_at(slot);
        vec3 previous = substep == 0 ? first_previous(slot, position) : state(PREVIOUS, slot).xyz;
        squares += integrate(slot, position, previous, substep);
        state(order.route == BY_PATCHES ? MOVED : POINTS, slot) = vec4(position, 0);
        state(PREVIOUS, slot) = vec4(previous, 0);
    }
    atomicAdd(speed_sum, speed_part(squares, groups));
    barrier();
    if (THREAD == 0) {
        atomicAdd(VITALS.speed_sums[substep % 2], (speed_sum + groups / 2) / groups);
    }
}

void solve_colour(uint substep) {
    bwi_course course = fabric.courses[call.phase == DO_BEND ? HINGES : QUADS];
    uint interval = bend_interval(substep, VITALS.bend_passes);
    if (call.colour >= course.colour_count || (call.phase == DO_BEND && interval == 0)) {
        return;
    }
    FOR_SHARE_OF(i, colour_start(course, call.colour), colour_start(course, call.colour + 1)) {
        if (call.phase == DO_BEND) {
            solve_hinge(hinge_at(course, i), bending_for(interval));
        } else {
            solve_quad(course, quad_at(course, i), stretching_for(substep, substep_speed()));
        }
    }
}

void pretension(uint substep) {
    float share = stretching_for(substep, substep_speed()).repeated;
    FOR_SHARE_OF(slot, 0, moving_slots) {
        vec3 position = point_at(slot);
        put_point(slot, position + last_tension(slot) * share);
        state(TENSIONS + substep % 2, slot) = vec4(position, 0);
    }
}

void confine_all(uint substep) {
    load_snags();
    FOR_SHARE_OF(slot, 0, moving_slots) {
        end_particle(slot, point_at(slot), state(TENSIONS + substep % 2, slot).xyz);
    }
    end_substep();
}

void main() {
    if (!find_step() || call.substep >= order.substeps) {
        return;
    }
    if (call.phase == DO_INTEGRATE) {
        integrate_all(call.substep);
    } else if (order.route != BY_COLOURS) {
        return;
    } else if (call.phase == DO_PRETENSION) {
        pretension(call.substep);
    } else if (call.phase == DO_CONFINE) {
        confine_all(call.substep);
    } else {
        solve_colour(call.substep);
    }
}
