// The buffers of flocks and liquids, and their sorted cells. Define JOB_TYPE first.
#include "geometry.glsl"
#include "swarm_records.h"

layout(local_size_x = SWARM_THREADS) in;
layout(constant_id = 0) const uint VARIANT = 0;
layout(push_constant) uniform Call { bwi_swarm_call call; };

layout(binding = 0) buffer Words { uint words[]; };
layout(binding = 0) buffer Pairs { uvec2 pairs[]; };
layout(binding = 0) buffer Fours { uvec4 fours[]; };
layout(binding = 0) buffer Floats { float floats[]; };
layout(binding = 0) buffer Halves { vec2 halves[]; };
layout(binding = 0) buffer Vectors { vec4 vectors[]; };
layout(binding = 1) readonly buffer Jobs { JOB_TYPE jobs[]; };
layout(binding = 1) readonly buffer OrderFours { uvec4 order_fours[]; };
layout(binding = 1) readonly buffer OrderWords { uint order_words[]; };
layout(binding = 1) readonly buffer OrderVectors { vec4 order_vectors[]; };
layout(binding = 2) writeonly buffer Mail { uint mail[]; };
layout(binding = 3) writeonly buffer Hosts { uint hosts[]; };

#define TASK jobs[call.first_job + gl_WorkGroupID.y]
#define JOB TASK.job
#define INDEX gl_GlobalInvocationID.x
#define LANE gl_LocalInvocationID.x

// The whole workgroup has nothing to do among this many.
bool is_past(uint count) {
    return gl_WorkGroupID.x * SWARM_THREADS >= count;
}

vec4 order_vector(uint at) {
    return order_vectors[JOB.parcel + at];
}

uvec4 order_four(uint at) {
    return order_fours[JOB.parcel + at];
}

// To a signed number of two words, so that invocations may add in any order.
void add_wide(uint word, uint low, uint high) {
    high += uint(low != 0 && atomicAdd(words[word], low) > ~low);
    if (high != 0) {
        atomicAdd(words[word + 1], high);
    }
}

void add_fixed(uint word, float value) {
    float size = min(abs(value), 1e15);
    uint high = uint(size / 4294967296.0);
    uint low = uint(size - float(high) * 4294967296.0);
    add_wide(word, value < 0 ? -low : low, value < 0 ? ~high + uint(low == 0) : high);
}

float take_fixed(uint word) {
    uint low = words[word];
    int high = int(words[word + 1] + (low >> 31));
    words[word] = 0;
    words[word + 1] = 0;
    return float(high) * 4294967296.0 + float(int(low));
}

// Vulkan's own sine may be 0.0005 out, which is much of a step's turn.
vec2 cosine_and_sine(float angle) {
    float x = angle / 8;
    float xx = x * x;
    vec2 turn = vec2(1 - xx / 2 * (1 - xx / 12 * (1 - xx / 30)), x * (1 - xx / 6 * (1 - xx / 20)));
    for (int i = 0; i < 3; i++) {
        turn = vec2(turn.x * turn.x - turn.y * turn.y, 2 * turn.x * turn.y);
    }
    return normalize(turn);
}

bool has(uint set, uint member) {
    return (set >> member & 1) != 0;
}

bool sorts_now() {
    return call.substep < JOB.substeps && (call.substep & JOB.sort_mask) == 0;
}

bool is_gone(vec4 point) {
    return point.x > GONE / 2;
}

struct Grid {
    uvec3 masks;
    uvec3 shifts;
    uint starts;
};

Grid the_grid() {
    uvec3 bits = uvec3(JOB.bits[0], JOB.bits[1], JOB.bits[2]);
    return Grid((uvec3(1) << bits) - 1, uvec3(0, bits.x, bits.x + bits.y), 4 * JOB.starts);
}

uint cell_count() {
    return 1u << (JOB.bits[0] + JOB.bits[1] + JOB.bits[2]);
}

ivec3 cell_at(vec3 point) {
    return ivec3(floor(clamp(point * JOB.scales, -1e9, 1e9)));
}

uint cell_number(Grid grid, ivec3 cell) {
    uvec3 parts = (uvec3(cell) & grid.masks) << grid.shifts;
    return parts.x | parts.y | parts.z;
}

// Cells from `lowest` on, none of them twice. A row that wraps around is two runs of slots.
struct Box {
    ivec3 lowest;
    uvec3 size;
    uint pieces;
};

Box box_of(Grid grid, ivec3 lowest, ivec3 highest) {
    uvec3 size = min(uvec3(highest - lowest), grid.masks) + 1;
    return Box(lowest, size, (uint(lowest.x) & grid.masks.x) + size.x > grid.masks.x + 1 ? 2 : 1);
}

Box box_around(Grid grid, vec3 center, float radius) {
    return box_of(grid, cell_at(center - radius * 1.0001), cell_at(center + radius * 1.0001));
}

// `at` is a piece, a row and a layer.
uvec2 run_of(Grid grid, Box box, uvec3 at) {
    uint row = grid.starts + cell_number(grid, ivec3(0, box.lowest.yz + ivec2(at.yz)));
    uint first = uint(box.lowest.x) & grid.masks.x;
    uint end = first + box.size.x;
    uint width = grid.masks.x + 1;
    uvec2 ends = at.x == 0 ? uvec2(first, min(end, width)) : uvec2(0, end - width);
    return uvec2(words[row + ends.x], words[row + ends.y]);
}

uvec3 next_run(Box box, uvec3 at) {
    return at.x + 1 < box.pieces   ? uvec3(1, at.yz)
           : at.y + 1 < box.size.y ? uvec3(0, at.y + 1, at.z)
                                   : uvec3(0, 0, at.z + 1);
}

#define FOR_RUNS(at, box) ROLLED for (uvec3 at = uvec3(0); at.z < box.size.z; at = next_run(box, at))

// Runs a statement with OTHER at the slot of each point in a box.
#define OTHER run_.x
#define FOR_SLOTS(grid, box)                                                                       \
    FOR_RUNS(at_, box)                                                                             \
    for (uvec2 run_ = run_of(grid, box, at_); run_.x < run_.y; run_.x++)

// The word of the host's buffer where an item of an output starts.
uint outlet_at(uint outlets, uint which, uint index) {
    uint outlet = 4 * (JOB.parcel + outlets) + 2 * which;
    return order_words[outlet] + order_words[outlet + 1] * index;
}

void put(uint outlets, uint which, uint index, uvec4 values, uint width) {
    if (has(call.outputs, which)) {
        uint at = outlet_at(outlets, which, index);
        for (uint i = 0; i < width; i++) {
            hosts[at + i] = values[i];
        }
    }
}
