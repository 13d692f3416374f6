// Render meshes, skinned to the frames of particles and bones, into one of the host's buffers. Each
// row of workgroups has one mesh. A mesh is its positions, its normals, its tangents, and then its
// influences: a link of the state above a frame's number, and a weight.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "cloth_records.h"
#include "geometry.glsl"

layout(local_size_x_id = 0) in;

layout(binding = 0) readonly buffer FabricVectors { vec4 fabric_vectors[]; };
layout(binding = 0) readonly buffer FabricPairs { uvec2 fabric_pairs[]; };
layout(binding = 1) readonly buffer Vitals { bwi_vitals vitals[]; };
layout(binding = 1) readonly buffer States { vec4 states[]; };
layout(binding = 1) readonly buffer StateWords { uint state_words[]; };
layout(binding = 2) readonly buffer Jobs { bwi_deforming jobs[]; };
layout(binding = 3) writeonly buffer Output { float floats[]; };

layout(push_constant) uniform Call { bwi_cloth_call call; };

#define JOB jobs[call.roster + gl_WorkGroupID.y]

void write(uint attribute_index, uint vertex, vec4 value, int width) {
    uint stride = JOB.strides[attribute_index];
    for (int i = 0; i < width; i++) {
        if (stride != 0) {
            floats[JOB.offsets[attribute_index] + vertex * stride + i] = value[i];
        }
    }
}

void deform(uint vertex) {
    uint count = JOB.vertex_count;
    mat4x3 map = mat4x3(0);
    for (uint i = 0; i < JOB.influence_count; i++) {
        uvec2 influence = fabric_pairs[2 * (JOB.vertices + 3 * count) + i * count + vertex];
        if (influence.y != 0) {
            uint frames = state_words[4 * JOB.links + (influence.x >> SLOT_BITS)];
            map += affine_in(states, frames + 3 * (influence.x & SLOT_MASK)) *
                   uintBitsToFloat(influence.y);
        }
    }
    uint at = JOB.vertices + vertex;
    vec4 tangent = fabric_vectors[at + 2 * count];
    write(0, vertex, vec4(map_point(map, fabric_vectors[at].xyz) * JOB.scale, 0), 3);
    write(1, vertex, vec4(unit(mat3(map) * fabric_vectors[at + count].xyz), 0), 3);
    write(2, vertex, vec4(unit(mat3(map) * tangent.xyz), tangent.w), 4);
}

void main() {
    uint count = vitals[JOB.state / 4].framed == call.recording ? JOB.vertex_count : 0;
    for (uint vertex = gl_GlobalInvocationID.x; vertex < count;
         vertex += gl_NumWorkGroups.x * gl_WorkGroupSize.x) {
        deform(vertex);
    }
}
