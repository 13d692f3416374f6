// The wide loops of a liquid's substep, as a table for each instruction set. Each takes a patch of
// slots, reads their neighbours, and writes only those slots.
#ifndef BILLOW_LIQUID_KERNELS_H
#define BILLOW_LIQUID_KERNELS_H

#include "base/cpu.h"
#include "liquid/liquid.h"

enum { BWI_PATCH_BLOCKS = BWI_PATCH / BWI_LANES };

typedef struct bwi_liquid_kernels {
    // Finds pressures, and the kicks that colliders give in return.
    void (*press)(const bwi_liquid *liquid, uint32_t first, uint32_t end, bwi_gauge *gauge);

    // Writes the spare motion: new velocities, and new positions that are clear of colliders.
    void (*move)(const bwi_liquid *liquid, uint32_t first, uint32_t end, bwi_gauge *gauge);

    // Mixes the colours that the spare motion holds, at the rates that the pressures hold.
    void (*mix)(const bwi_liquid *liquid, uint32_t first, uint32_t end);

    // Drops the diagonals at each end of a band that have no pair within reach.
    void (*trim)(const bwi_liquid *liquid, uint32_t first, uint32_t end);

    bool meets_once; // Not exact, and for one thread alone. See kernels/once.h.
} bwi_liquid_kernels;

extern const bwi_liquid_kernels bwi_liquid_kernels_plain;
extern const bwi_liquid_kernels bwi_liquid_kernels_wasm;
extern const bwi_liquid_kernels bwi_liquid_kernels_wasm_exact;
extern const bwi_liquid_kernels bwi_liquid_kernels_neon;
extern const bwi_liquid_kernels bwi_liquid_kernels_neon_exact;
#if BWI_X86
extern const bwi_liquid_kernels bwi_liquid_kernels_sse2;
extern const bwi_liquid_kernels bwi_liquid_kernels_avx2;
extern const bwi_liquid_kernels bwi_liquid_kernels_avx2_exact;
#endif

// For a set that the processor runs.
const bwi_liquid_kernels *bwi_liquid_kernels_for(bw_kernels set, bool exact);

// What a patch has done to one collider. Few particles touch one, so collide.c takes them singly.
typedef struct bwi_tally {
    const bwi_liquid *liquid;
    bwi_fixture *fixture; // or null
    float load[BWI_LOAD_PARTS];
} bwi_tally;

void bwi_tally_flush(bwi_tally *tally);

// Gives a particle its kick from the nearest edge: pressure, and the drag of viscosity.
void bwi_edge_kick(bwi_tally *tally, const bwi_edge *edge, uint32_t slot);

// Getting clear of one edge may take a particle through another, so edges are met in rounds, each
// blunter than the last, until one changes nothing.
typedef enum bwi_round {
    BWI_ROUND_TOUCH, // Pushes it out to its radius.
    BWI_ROUND_AGAIN, // The same, only if it has crossed the edge or nearly so.
    BWI_ROUND_CARRY, // Puts it where it was in the collider's own space.
    BWI_ROUND_WALLS, // The same, without the solids that move,
    BWI_ROUND_STILL, // and then without anything that moves.
    BWI_ROUNDS,
} bwi_round;

// How near a particle may be pressed to an edge, which keeps its side beyond doubt.
#define BWI_LEAST_GAP 0.1f

// Corrects a particle's spare motion, and returns whether it had to.
bool bwi_edge_collide(bwi_tally *tally, const bwi_edge *edge, uint32_t slot, bwi_round round);

void bwi_particle_set_tint(const bwi_liquid *liquid, uint32_t slot, const float tint[4]);

#endif
