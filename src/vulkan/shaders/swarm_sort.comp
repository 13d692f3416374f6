// A counting sort by cell, for flocks and liquids. The variant is the phase.
#version 450
#extension GL_GOOGLE_include_directive : require
#define JOB_TYPE bwi_flock_job // All jobs are of one size, and start alike.
#include "swarm.glsl"

const uint FOURS_EACH = SCAN_CELLS / SWARM_THREADS / 4;

// Points keep their order in a cell of up to this many, so that a run can be repeated exactly.
const uint MOST_ORDERED = 64;

shared uint partial[SWARM_THREADS];
shared uint earlier;

// The cell after the table's last holds the points that are gone.
void count_point() {
    vec4 point = vectors[JOB.points + INDEX];
    uint cell = is_gone(point) ? cell_count() : cell_number(the_grid(), cell_at(point.xyz));
    pairs[2 * JOB.keys + INDEX] = uvec2(cell, atomicAdd(words[4 * JOB.counts + cell], 1));
}

uint sum_of(uvec4 four) {
    return four.x + four.y + four.z + four.w;
}

void add_to_earlier(uint sum) {
    if (LANE == 0) {
        earlier = 0;
    }
    barrier();
    if (sum != 0) {
        atomicAdd(earlier, sum);
    }
    barrier();
}

void sum_share() {
    uint sum = 0;
    uint first = JOB.counts + gl_WorkGroupID.x * (SCAN_CELLS / 4) + LANE;
    for (uint i = 0; i < FOURS_EACH; i++) {
        sum += sum_of(fours[first + i * SWARM_THREADS]);
    }
    add_to_earlier(sum);
    if (LANE == 0) {
        words[4 * JOB.sums + gl_WorkGroupID.x] = earlier;
    }
}

// Leaves the counts at zero for the next sort.
void scan_share() {
    uint before = 0;
    for (uint i = LANE; i < gl_WorkGroupID.x; i += SWARM_THREADS) {
        before += words[4 * JOB.sums + i];
    }
    uint first = INDEX * FOURS_EACH;
    uvec4 counts[FOURS_EACH];
    uint own = 0;
    [[unroll]] for (uint i = 0; i < FOURS_EACH; i++) {
        counts[i] = fours[JOB.counts + first + i];
        own += sum_of(counts[i]);
    }
    partial[LANE] = own;
    add_to_earlier(before);
    uint start = earlier;
    for (uint i = 0; i < LANE; i++) {
        start += partial[i];
    }
    [[unroll]] for (uint i = 0; i < FOURS_EACH; i++) {
        uvec4 n = counts[i];
        fours[JOB.starts + first + i] = start + uvec4(0, n.x, n.x + n.y, n.x + n.y + n.z);
        start += sum_of(n);
        if (sum_of(n) != 0) {
            fours[JOB.counts + first + i] = uvec4(0);
        }
    }
    if ((INDEX + 1) * FOURS_EACH * 4 == cell_count()) {
        words[4 * JOB.starts + cell_count()] = start;
        words[4 * JOB.counts + cell_count()] = 0;
    }
}

void place_point() {
    uvec2 key = pairs[2 * JOB.keys + INDEX];
    words[4 * JOB.order + words[4 * JOB.starts + key.x] + key.y] = INDEX;
}

void gather_point() {
    uvec2 key = pairs[2 * JOB.keys + INDEX];
    uint first = words[4 * JOB.starts + key.x];
    uint count = key.x < cell_count() ? words[4 * JOB.starts + key.x + 1] - first : 0;
    uint slot = first + key.y;
    if (count > 1 && count <= MOST_ORDERED) {
        slot = first;
        for (uint i = first; i < first + count; i++) {
            slot += uint(words[4 * JOB.order + i] < INDEX);
        }
    }
    for (uint i = 0; i < JOB.arrays; i++) {
        fours[JOB.sorted + i * JOB.span + slot] = fours[JOB.points + i * JOB.span + INDEX];
    }
}

void main() {
    if (!sorts_now()) {
        return;
    }
    if (VARIANT == SORT_SUM || VARIANT == SORT_SCAN) {
        if (gl_WorkGroupID.x * SCAN_CELLS < cell_count()) {
            VARIANT == SORT_SUM ? sum_share() : scan_share();
        }
    } else if (INDEX < (call.substep == 0 ? JOB.unsorted : JOB.count)) {
        VARIANT == SORT_COUNT ? count_point() : VARIANT == SORT_PLACE ? place_point() : gather_point();
    }
}
