// A whole step of a cloth in one workgroup, with its points in shared memory throughout. Each
// thread keeps the rest of what it needs for its own slots to itself.
#include "cloth.glsl"

layout(constant_id = 2) const uint CAPACITY = 1024;
layout(constant_id = 3) const uint SLOTS_EACH = 4;

shared vec4 points[CAPACITY];
shared uint speed_sums[2];

#define slot_of(point) (point)
#define point_at(slot) points[slot].xyz
#define put_point(slot, point) points[slot] = vec4(point, 0)
#define meet_over_points meet_in_memory

#include "cloth_obstacles.glsl"
#include "cloth_colliding.glsl"
#include "cloth_layers.glsl"
#include "cloth_particles.glsl"
#include "cloth_constraints.glsl"
#include "cloth_group.glsl"
#include "cloth_deepest.glsl"
#include "cloth_surface.glsl"
#include "cloth_snags.glsl"

vec3 previous[SLOTS_EACH];
vec3 tensions[SLOTS_EACH]; // While the quads run, where each point was before them.

#define FOR_OWN_SLOTS(end) for (uint own = 0, slot = THREAD; slot < (end); own++, slot += THREADS)

void load() {
    FOR_OWN_SLOTS(slot_count) {
        vec3 position = state(POINTS, slot).xyz;
        put_point(slot, position);
        previous[own] = first_previous(slot, position);
        tensions[own] = vec3(0);
    }
    if (THREAD < 2) {
        speed_sums[THREAD] = 0;
    }
    barrier();
}

// Returns the speed that the cloth had.
float integrate_all(uint substep) {
    float squares = 0;
    FOR_OWN_SLOTS(slot_count) {
        vec3 position = point_at(slot);
        squares += integrate(slot, position, previous[own], substep);
        put_point(slot, position);
    }
    atomicAdd(speed_sums[substep % 2], speed_part(squares, 1));
    barrier();
    if (THREAD == 0) {
        speed_sums[1 - substep % 2] = 0;
    }
    return speed_from(speed_sums[substep % 2]);
}

void pretension(float share) {
    FOR_OWN_SLOTS(moving_slots) {
        vec3 position = point_at(slot);
        put_point(slot, position + tensions[own] * share);
        tensions[own] = position;
    }
}

void confine_all(uint substep) {
    FOR_OWN_SLOTS(moving_slots) {
        vec3 position = point_at(slot);
        tensions[own] = position - tensions[own];
        put_point(slot, confine(slot, position, previous[own], substep));
    }
}

void meet_surface(uint substep, float speed) {
    starts_array = STARTS;
    draw_off_snags(substep + 1);
    meet_obstacles(substep + 1, order.friction, speed);
    FOR_OWN_SLOTS(restrained ? moving_slots : 0) {
        previous[own] = restrain(point_at(slot), previous[own]);
    }
}

void store() {
    FOR_OWN_SLOTS(slot_count) {
        state(POINTS, slot) = points[slot];
        state(PREVIOUS, slot) = vec4(previous[own], 0);
    }
}

void main() {
    if (!find_step() || order.route != call.route) {
        return;
    }
    uint bend_passes = VITALS.bend_passes;
    load();
    if (RICH && has(MEETS)) {
        find_snags();
    }
    float speed = 0;
    for (uint substep = 0; substep < order.substeps; substep++) {
        speed = integrate_all(substep);
        uint interval = bend_interval(substep, bend_passes);
        if (interval > 0) {
            bend_together(fabric.courses[HINGES], bending_for(interval));
        }
        Stretching stretching = stretching_for(substep, speed);
        pretension(stretching.repeated);
        stretch_together(fabric.courses[QUADS], stretching);
        confine_all(substep);
        if (RICH && has(MEETS)) {
            meet_surface(substep, speed);
        }
    }
    store();
    if (THREAD == 0) {
        VITALS.speed = speed;
    }
}
