// All that a cloth does between steps, in one workgroup: restarting, being carried or pushed, and
// being shown. Cloth that is stepped by many workgroups also comes here for its edges and faces.
#version 450
#extension GL_GOOGLE_include_directive : require
#define STATE_ACCESS coherent
#define OBSTACLE_ACCESS coherent
#include "cloth.glsl"

layout(binding = 3) writeonly buffer Mail { uvec4 mail[]; };

uint work_array;

#define point_at(slot) state(work_array, slot).xyz
#define put_point(slot, point) state(work_array, slot) = vec4(point, 0)
#define meet_over_points meet_in_memory
#define FOR_OWN_SLOTS(end) for (uint slot = THREAD; slot < (end); slot += THREADS)

#include "cloth_obstacles.glsl"
#include "cloth_placing.glsl"
#include "cloth_colliding.glsl"
#include "cloth_group.glsl"
#include "cloth_deepest.glsl"
#include "cloth_surface.glsl"
#include "cloth_snags.glsl"
#include "cloth_showing.glsl"

// As in world/ride.c.
const float settled_drift = 1e-4;

void push() {
    FOR_OWN_SLOTS(moving_slots) {
        float share = max(1 - distance(state(POINTS, slot).xyz, CHORE.center) / CHORE.radius, 0);
        state(PREVIOUS, slot).xyz -= CHORE.movement * share;
    }
}

void carry() {
    FOR_OWN_SLOTS(slot_count) {
        mat4x3 change = blend_bones(fabric, fabric_at, pose_at(LAST_POSE), slot);
        ROLLED for (uint array = POINTS; array <= BEFORE; array++) {
            state(array, slot).xyz = map_point(change, state(array, slot).xyz);
        }
    }
}

void watch_settling() {
    vec3 earlier[4];
    for (int i = 0; i < 4; i++) {
        earlier[i] = states[state_at + IMPRINT_AT + i].xyz;
    }
    take_imprint();
    if (THREAD == 0) {
        float drift_square = 0;
        for (int i = 0; i < 4; i++) {
            drift_square += square(sums[i] - earlier[i]);
        }
        bool still = VITALS.settled != 0 || drift_square < settled_drift * settled_drift;
        VITALS.settled = call.pass > order.first_pass && still ? 1 : 0;
    }
}

// Puts the points on the pose, or where the frame shows them, and out of the obstacles.
void place_points(bool restarts) {
    for (uint i = THREAD; i < order.sweep_count; i += THREADS) {
        place_obstacle(1, i);
    }
    meet_in_memory();
    FOR_OWN_SLOTS(slot_count) {
        vec3 position = skin(LAST_POSE, slot);
        if (slot < moving_slots) {
            position += restarts ? vec3(0) : offset_from_pose(real_slot(slot));
            position = collide(slot, position, position, 1, 0);
        }
        put_point(slot, position);
    }
}

void stop() {
    FOR_OWN_SLOTS(moving_slots) {
        state(PREVIOUS, slot) = state(BEFORE, slot) = state(POINTS, slot);
    }
    if (THREAD == 0) {
        VITALS.speed = 0;
        VITALS.snag_seconds = 0;
    }
    meet_in_memory();
}

// A restart, a showing and a substep's surface all meet the obstacles, and do so in this one place,
// because each call would be compiled anew. Returns false if a showing finds the cloth diverged.
bool resolve(bool restarts) {
    bool steps = order.kind == STEP_ORDER;
    bool places = !steps && (restarts || has(INTERPOLATES));
    work_array = places && !restarts ? NORMALS : POINTS;
    starts_array = steps ? STARTS : restarts ? NONE : POINTS;
    uint moment = steps ? call.substep + 1 : 1;
    if (places) {
        place_points(restarts);
    }
    if (RICH && steps) {
        load_snags();
        draw_off_snags(moment);
    }
    if (RICH && has(MEETS) && (steps || places)) {
        meet_obstacles(moment, steps ? order.friction : 0, steps ? VITALS.speed : 0);
    }
    FOR_OWN_SLOTS(RICH && restrained ? moving_slots : 0) {
        state(PREVIOUS, slot).xyz = restrain(point_at(slot), state(PREVIOUS, slot).xyz);
    }
    if (restarts) {
        stop();
    }
    return order.kind != SHOW_ORDER || publish(restarts);
}

void do_order() {
    if (order.kind == PUSH_ORDER) {
        push();
    } else if (order.kind == CARRY_ORDER) {
        carry();
    } else if (order.kind == STEP_ORDER && call.phase == DO_CHORES) {
        if ((call.pass - order.first_pass) % SETTLING_PASSES == 0) {
            watch_settling();
        }
    } else if (RICH && call.phase == DO_SNAGS) {
        work_array = POINTS;
        find_snags();
    } else {
        bool restarts = order.kind == RESTART_ORDER;
        ROLLED while (!resolve(restarts) && !restarts) {
            restarts = true;
        }
        if (order.kind == SHOW_ORDER) {
            report(restarts);
        }
    }
}

void main() {
    bool due = find_order();
    if (due && call.phase != DO_CHORES) {
        due = has(MEETS) && call.substep < order.substeps && !(has(SETTLES) && VITALS.settled != 0);
    }
    while (due) {
        do_order();
        order_at = order.next;
        due = open_order();
        meet_in_memory();
    }
}
