// Sifts the grid's runs for the candidates that any of a block's eight boids may see, which is
// about a third of them. Here the candidates are in the lanes, eight in a row, and nothing branches
// on them.
#ifndef BILLOW_FLOCK_KERNELS_SIFT_H
#define BILLOW_FLOCK_KERNELS_SIFT_H

#include "flock/kernels/block.h"

enum {
    ROUND_GROUPS = 32, // The most groups that are sifted before their candidates are summed.
    USUAL_GROUPS = 3,  // Few runs have more.
};

// Up to eight candidates in a row: those from `first` that are before `end`.
typedef struct groups {
    uint32_t firsts[ROUND_GROUPS + USUAL_GROUPS];
    uint32_t ends[ROUND_GROUPS + USUAL_GROUPS];
    uint8_t passed[ROUND_GROUPS]; // A bit for each candidate.
    uint32_t count;
} groups;

typedef struct candidates {
    uint32_t indices[(ROUND_GROUPS + 1) * BWI_LANES];
    uint32_t count;
} candidates;

// With p a boid and q a candidate, both from `origin`, |q - p|^2 < r^2 is the same as
// |q|^2 - 2 p . q + (|p|^2 - r^2) < 0. That costs half as much for each boid, and its rounding is
// covered by a margin.
typedef struct sieve {
    bw_vec3 origin;
    bwi_vectors slopes; // -2 p
    bwi_floats levels;  // |p|^2 - r^2, less the margin
} sieve;

LANES_INLINE void sieve_set(sieve *mesh, bw_vec3 origin, v8 position, f8 radius_square) {
    v8 local = v8_sub(position, v8_splat(origin));
    f8 level = f8_mul(v8_dot(local, local), f8_splat(1 - 1e-5f));
    mesh->origin = origin;
    v8_write(&mesh->slopes, v8_scale(local, f8_splat(-2)));
    f8_store(mesh->levels.lanes, f8_nmadd(radius_square, f8_splat(1 + 1e-5f), level));
}

LANES_INLINE uint32_t group_count_of(bwi_run run) {
    return blocks_for(run.end - run.first);
}

// The runs have at most ROUND_GROUPS.
LANES_INLINE void list_all_groups(groups *list, const bwi_run *runs, uint32_t run_count) {
    size_t count = 0;
    for (uint32_t r = 0; r < run_count; r++) {
        bwi_run run = runs[r];
        uint32_t needed = group_count_of(run);
        for (uint32_t g = 0; g < USUAL_GROUPS; g++) {
            list->firsts[count + g] = run.first + g * BWI_LANES;
            list->ends[count + g] = run.end;
        }
        for (uint32_t g = USUAL_GROUPS; g < needed; g++) {
            list->firsts[count + g] = run.first + g * BWI_LANES;
            list->ends[count + g] = run.end;
        }
        count += needed;
    }
    list->count = (uint32_t)count;
}

// Every `stride`th group of the runs taken as one, from the one at `skip`.
LANES_INLINE void list_some_groups(groups *list, const bwi_run *runs, uint32_t run_count,
                                   uint32_t skip, uint32_t stride) {
    uint32_t count = 0;
    for (uint32_t r = 0; r < run_count; r++) {
        for (; skip < group_count_of(runs[r]); skip += stride) {
            list->firsts[count] = runs[r].first + skip * BWI_LANES;
            list->ends[count++] = runs[r].end;
        }
        skip -= group_count_of(runs[r]);
    }
    list->count = count;
}

// Writes four indices, and keeps one for each of the four bits that is set.
LANES_INLINE uint32_t *append_four(uint32_t *restrict out, uint32_t first, uint32_t bits) {
    static const uint32_t places[16][4] = {
        {0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
        {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    static const uint8_t counts[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    for (int i = 0; i < 4; i++) {
        out[i] = first + places[bits][i];
    }
    return out + counts[bits];
}

typedef struct group_pair {
    v8 local[2];
    f8 lowest[2];
} group_pair;

// Loading a boid's numbers takes longer than using them, so each load serves two groups.
LANES_INLINE void lower_by_boid(group_pair *pair, const sieve *mesh, uint32_t boid) {
    v8 slope = v8_splat(vectors_get(&mesh->slopes, boid));
    f8 level = f8_splat(mesh->levels.lanes[boid]);
    for (int i = 0; i < 2; i++) {
        f8 height = v8_dot_plus(pair->local[i], slope, level);
        pair->lowest[i] = boid == 0 ? height : f8_min(height, pair->lowest[i]);
    }
}

LANES_INLINE void lower_by_four(group_pair *pair, const sieve *mesh, uint32_t first_boid) {
    lower_by_boid(pair, mesh, first_boid);
    lower_by_boid(pair, mesh, first_boid + 1);
    lower_by_boid(pair, mesh, first_boid + 2);
    lower_by_boid(pair, mesh, first_boid + 3);
}

// A group may read seven points past the last boid.
LANES_INLINE void sift(candidates *kept, const sieve *mesh, groups *list, const bwi_point *places) {
    size_t count = list->count;
    list->firsts[count] = 0;
    for (size_t g = 0; g < count; g += 2) {
        group_pair pair;
        for (size_t i = 0; i < 2; i++) {
            pair.local[i] =
                v8_sub(v8_load_points(&places[list->firsts[g + i]]), v8_splat(mesh->origin));
        }
        lower_by_four(&pair, mesh, 0);
        lower_by_four(&pair, mesh, 4);
        for (size_t i = 0; i < 2; i++) {
            f8 height = v8_dot_plus(pair.local[i], pair.local[i], pair.lowest[i]);
            list->passed[g + i] = (uint8_t)m8_bits(f8_less(height, f8_zero()));
        }
    }
    uint32_t *out = kept->indices;
    for (size_t g = 0; g < count; g++) {
        uint32_t first = list->firsts[g];
        uint32_t bits = list->passed[g] & ((1U << min_u32(list->ends[g] - first, BWI_LANES)) - 1);
        out = append_four(append_four(out, first, bits & 15), first + 4, bits >> 4);
    }
    kept->count = (uint32_t)(out - kept->indices);
}

#endif
