// How data lies in memory for the 8-lane kernels, whatever the instruction set.
#ifndef BILLOW_SIMD_BLOCK_H
#define BILLOW_SIMD_BLOCK_H

#include "base/maths.h"

enum { BWI_LANES = 8 };

// Kernels pass vectors by value, which is free only when the call disappears. An instruction set
// may relax LANES_INLINE to save space, and LANES_HOT marks the innermost loops, where it must not.
#if defined(__GNUC__) && defined(__OPTIMIZE__)
#define LANES_HOT static inline __attribute__((always_inline))
#else
#define LANES_HOT static inline
#endif
#define LANES_INLINE LANES_HOT

typedef struct bwi_floats {
    _Alignas(32) float lanes[BWI_LANES];
} bwi_floats;

typedef struct bwi_indices {
    uint32_t lanes[BWI_LANES];
} bwi_indices;

typedef struct bwi_vectors {
    bwi_floats x, y, z;
} bwi_vectors;

// A position that one 16-byte load or store moves, for data that kernels reach by index.
typedef struct bwi_point {
    _Alignas(16) bw_vec3 at;
    float spare;
} bwi_point;

static inline uint32_t blocks_for(uint32_t count) {
    return (count + BWI_LANES - 1) / BWI_LANES;
}

// The number of the lowest bit that is set. There is one.
static inline uint32_t lowest_lane(uint32_t bits) {
#ifdef __GNUC__
    return (uint32_t)__builtin_ctz(bits);
#else
    uint32_t lane = 0;
    while (!(bits >> lane & 1)) {
        lane++;
    }
    return lane;
#endif
}

static inline bw_vec3 vectors_get(const bwi_vectors *blocks, uint32_t index) {
    const bwi_vectors *block = &blocks[index / BWI_LANES];
    uint32_t lane = index % BWI_LANES;
    return vec3(block->x.lanes[lane], block->y.lanes[lane], block->z.lanes[lane]);
}

static inline void vectors_set(bwi_vectors *blocks, uint32_t index, bw_vec3 v) {
    bwi_vectors *block = &blocks[index / BWI_LANES];
    uint32_t lane = index % BWI_LANES;
    block->x.lanes[lane] = v.x;
    block->y.lanes[lane] = v.y;
    block->z.lanes[lane] = v.z;
}

#endif
