// A flock's kernels, and what they are given. Each is compiled once for each instruction set.
#ifndef BILLOW_FLOCK_KERNELS_H
#define BILLOW_FLOCK_KERNELS_H

#include "base/cpu.h"
#include "flock/flock.h"

enum {
    BWI_FLOCK_CHUNK = 256, // Boids that a thread takes at a time.
    BWI_MOST_THREATS = 32,
};

// What their neighbours make a block of boids want. It takes the room of eight points.
typedef struct bwi_urges {
    bwi_vectors acceleration;
    // The steps that this steering stands for. It is 0 when the block sits the step out, and the
    // acceleration is then not written.
    uint32_t stride;
} bwi_urges;

// One step of the flock's `next` boids, which are sorted.
typedef struct bwi_flock_step_plan {
    const bwi_flock *flock;
    const bwi_habitat *habitat;
    bwi_urges *urges;
    uint32_t number;
    uint32_t present; // The species that have boids.
    bool windy;
    float longest_travel; // The furthest that steering can take a boid in the step.
    // While few boids are fled from, they are listed, and flee_radius does not widen the search.
    uint32_t listed_species;
    uint32_t threat_count;
    uint32_t threats[BWI_MOST_THREATS];
} bwi_flock_step_plan;

// A view, in the flock's space.
typedef struct bwi_flock_lens {
    uint32_t species;
    uint32_t present;
    bw_quat upright; // From +y to the flock's up.
    bw_vec3 shift;   // From the flock's space to the view's.
    bw_vec3 eye;
    uint32_t level_count;
    float level_squares[BW_MAX_DETAIL_LEVELS];
    uint32_t plane_count;
    bwi_point planes[4]; // A unit normal that points into the view, and the origin's height.
    float margin;
} bwi_flock_lens;

typedef struct bwi_flock_kernels {
    // The first writes the chunk's urges, and the second changes only the chunk's boids.
    bwi_flock_tally (*sense)(const bwi_flock_step_plan *plan, bwi_chunk chunk);
    void (*move)(const bwi_flock_step_plan *plan, bwi_chunk chunk);

    // The first adds to each level's count. The second writes each instance at its level's cursor.
    void (*count_instances)(const bwi_flock *flock, const bwi_flock_lens *lens, uint32_t *counts);
    void (*write_instances)(const bwi_flock *flock, const bwi_flock_lens *lens,
                            const bw_instance_layout *layout, uint32_t *cursors);
} bwi_flock_kernels;

extern const bwi_flock_kernels bwi_flock_kernels_plain;
extern const bwi_flock_kernels bwi_flock_kernels_wasm;
extern const bwi_flock_kernels bwi_flock_kernels_neon;
extern const bwi_flock_kernels bwi_flock_kernels_neon_exact;
extern const bwi_flock_kernels bwi_flock_kernels_sse2;
extern const bwi_flock_kernels bwi_flock_kernels_avx2;
extern const bwi_flock_kernels bwi_flock_kernels_avx2_exact;

// step.c. Planning a step counts it. The flock has boids when its reach is chosen.
bwi_flock_step_plan bwi_flock_plan(bwi_flock *flock, const bwi_habitat *habitat);
float bwi_flock_choose_reach(const bwi_flock_step_plan *plan, const bwi_point *places);

// instances.c. It checks the view.
bw_status bwi_flock_grind_lens(bwi_flock_lens *lens, const bwi_flock *flock,
                               const bw_flock_view *given, bw_error *error);

// The processor runs this set.
const bwi_flock_kernels *bwi_flock_kernels_for(bw_kernels set, bool exact);

// How far boids of a species must search the grid, before their own factors.
static inline float search_radius(const bwi_flock_step_plan *plan, uint32_t species) {
    const bwi_species *own = &plan->flock->state.species[species];
    bool flees = (own->flees & plan->present & ~plan->listed_species) != 0;
    return max_float(own->parameters[BW_SPECIES_RADIUS],
                     flees ? own->parameters[BW_SPECIES_FLEE_RADIUS] : 0);
}

#endif
