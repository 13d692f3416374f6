// The buffers of every cloth kernel, and finding the order that a workgroup is to carry out. Each
// row of workgroups, along y, has one cloth.
//
// A kernel in which threads read what others have written defines STATE_ACCESS as `coherent`, and
// one that writes obstacles defines OBSTACLE_ACCESS.
#include "cloth_records.h"
#include "geometry.glsl"

#ifndef STATE_ACCESS
#define STATE_ACCESS
#endif
#ifndef OBSTACLE_ACCESS
#define OBSTACLE_ACCESS readonly
#endif

layout(local_size_x_id = 0) in;

// A lean kernel leaves out maps, guards, volumes, edges and faces, and needs fewer registers.
layout(constant_id = 1) const bool RICH = true;

layout(binding = 0) readonly buffer Fabrics { bwi_device_fabric fabrics[]; };
layout(binding = 0) readonly buffer Patches { bwi_device_patch patches[]; };
layout(binding = 0) readonly buffer Volumes { bwi_device_volume volumes[]; };
layout(binding = 0) readonly buffer FabricVectors { vec4 fabric_vectors[]; };
layout(binding = 0) readonly buffer FabricFours { uvec4 fabric_fours[]; };
layout(binding = 0) readonly buffer FabricPairs { uvec2 fabric_pairs[]; };
layout(binding = 0) readonly buffer FabricWords { uint fabric_words[]; };

layout(binding = 1) coherent buffer Vitals { bwi_vitals vitals[]; };
layout(binding = 1) coherent buffer Common { vec4 common_states[]; };
layout(binding = 1) STATE_ACCESS buffer States { vec4 states[]; };
layout(binding = 1) STATE_ACCESS buffer StateFours { uvec4 state_fours[]; };

layout(binding = 2) readonly buffer Orders { bwi_order orders[]; };
layout(binding = 2) readonly buffer Forces { bwi_forces forces[]; };
layout(binding = 2) readonly buffer Materials { bwi_material materials[]; };
layout(binding = 2) readonly buffer Guardings { bwi_guarding guardings[]; };
layout(binding = 2) readonly buffer Chores { bwi_chore chores[]; };
layout(binding = 2) readonly buffer OrderVectors { vec4 order_vectors[]; };
layout(binding = 2) readonly buffer OrderWords { uint order_words[]; };
layout(binding = 2) OBSTACLE_ACCESS buffer Obstacles { vec4 obstacles[]; };

layout(push_constant) uniform Call { bwi_cloth_call call; };

#define THREAD gl_LocalInvocationID.x
#define THREADS gl_WorkGroupSize.x

// As in cloth/schedule.c.
const float calm_speed = 0.05, lively_speed = 0.4;

// A software driver takes time to compile by the square of the places that read memory, so what is
// used in many is read once.
#ifdef SHARES_RECORDS
shared bwi_order order;
shared bwi_device_fabric fabric;
#else
bwi_order order;
bwi_device_fabric fabric;
#endif
uint order_at, fabric_at, state_at;
uint slot_count, moving_slots, arrays_at;

#define FORCES forces[order_at / 4 + 1]
#define MATERIAL materials[order_at / 4 + 2]
#define CHORE chores[order_at / 4 + 1]
#define GUARDING guardings[order_at + 12]
#define VITALS vitals[state_at / 4]

#define address_of(array, slot) (arrays_at + (array) * slot_count + (slot))
#define state(array, slot) states[address_of(array, slot)]

bool has(uint flag) {
    return (order.flags & flag) != 0;
}

// Returns false unless the order is due in this pass.
bool open_order() {
    if (order_at == 0) {
        return false;
    }
#ifdef SHARES_RECORDS
    if (gl_LocalInvocationID.x == 0) {
        order = orders[order_at / 4];
        fabric = fabrics[order.fabric / 8];
    }
    barrier();
#else
    order = orders[order_at / 4];
    fabric = fabrics[order.fabric / 8];
#endif
    fabric_at = order.fabric;
    state_at = order.state;
    slot_count = fabric.slot_count;
    moving_slots = (fabric.moving_count + 7) / 8 * 8;
    arrays_at = state_at + fabric.arrays;
    return order.first_pass <= call.pass;
}

// Goes to the cloth's first order in this pass, if it has one.
bool find_order() {
    order_at = order_words[call.roster + gl_WorkGroupID.y];
    while (order_at != 0 && orders[order_at / 4].last_pass < call.pass) {
        order_at = orders[order_at / 4].next;
    }
    return open_order();
}

bool find_step() {
    return find_order() && !(has(SETTLES) && VITALS.settled != 0);
}

uvec2 fabric_pair(uint array, uint index) {
    return fabric_pairs[2 * (fabric_at + array) + index];
}

float map_at(uint map, uint slot) {
    if (!RICH || (fabric.map_mask >> map & 1) == 0) {
        return 1;
    }
    uint rank = bitCount(fabric.map_mask & ((1u << map) - 1));
    return uintBitsToFloat(
        fabric_words[4 * (fabric_at + fabric.maps) + rank * moving_slots + slot]);
}

// Spare slots repeat the last moving particle.
uint real_slot(uint slot) {
    return slot < moving_slots ? min(slot, fabric.moving_count - 1) : slot;
}

const uint LAST_POSE = 0, STEP_START_POSE = 1, STEP_END_POSE = 2;

uint pose_at(uint pose) {
    return order.poses + 3 * pose * fabric.pose_count;
}

mat4x3 joint_at(uint joint, float fraction) {
    mat4x3 to = affine_in(order_vectors, pose_at(LAST_POSE) + 3 * joint);
    if (fraction == 1) {
        return to;
    }
    return lerp(to, affine_in(order_vectors, pose_at(STEP_START_POSE) + 3 * joint), 1 - fraction);
}

// For a slot of any fabric, which is at `at`, with its bones at an address among the orders.
mat4x3 blend_bones(bwi_device_fabric of, uint at, uint bones, uint slot) {
    mat4x3 map = mat4x3(0);
    for (uint i = 0; i < of.influence_count; i++) {
        uvec2 influence = fabric_pairs[2 * (at + of.skin) + i * of.slot_count + slot];
        map += affine_in(order_vectors, bones + 3 * influence.x) * uintBitsToFloat(influence.y);
    }
    return map;
}

vec3 skin_by(bwi_device_fabric of, uint at, uint bones, uint slot) {
    return map_point(blend_bones(of, at, bones, slot), fabric_vectors[at + of.rest + slot].xyz);
}

vec3 skin(uint pose, uint slot) {
    return skin_by(fabric, fabric_at, pose_at(pose), slot);
}

// Measured back from the end, so that the last substep lands exactly on the pose.
vec3 skinned_at(uint slot, float fraction) {
    vec3 to = state(TO, slot).xyz;
    return lerp(to, state(FROM, slot).xyz, 1 - fraction);
}

// A device's division need not give exactly 1.
float fraction_after(uint substeps) {
    return substeps == order.substeps ? 1.0 : float(substeps) / float(order.substeps);
}

// Two tangents, which stretch and shear with the cloth.
mat2x3 tangents_at(uint array, uint slot) {
    uvec2 ring = fabric_pair(fabric.rings, slot);
    vec3 center = state(array, slot).xyz;
    mat2x3 tangents = mat2x3(0);
    for (uint i = ring.x; i < ring.x + ring.y; i++) {
        uvec4 spoke = fabric_fours[fabric_at + fabric.spokes + i];
        tangents += outerProduct(state(array, spoke.x).xyz - center, uintBitsToFloat(spoke.yz));
    }
    return tangents;
}

uvec4 corners_of(uvec4 item) {
    return uvec4(item.xyz & SLOT_MASK, item.x >> SLOT_BITS | item.y >> SLOT_BITS << 11);
}

uint colour_start(bwi_course course, uint colour) {
    return fabric_words[4 * (fabric_at + course.starts) + colour];
}

#define item_address(course, array, index)                                                         \
    (fabric_at + course.items + (array)*course.count + (index))

// Waits for the workgroup, and for what it has written to coherent buffers.
void meet_in_memory() {
    groupMemoryBarrier();
    barrier();
}
