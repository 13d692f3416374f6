// The quality of a solver's skirt, from its vertices alone.
#ifndef BILLOW_SCENES_SKIRT_SCORE_H
#define BILLOW_SCENES_SKIRT_SCORE_H

#include "base/arena.h"
#include "scenes/skirt_race.h"

// Sums over the skirts and frames seen so far.
typedef struct skirt_score {
    skirt_grid grid;
    uint32_t *triangles;
    struct skirt_edge *edges;
    uint32_t edge_count;
    uint64_t *stretch_histogram;
    double stretch, hem;
    uint64_t samples, inside, pierced;
} skirt_score;

// Returns false when memory runs out.
bool skirt_score_start(skirt_score *score, skirt_grid grid, bwi_arena *arena);

// One skirt in one frame. Its vertices are in the hip's space and the grid's order.
void skirt_score_add(skirt_score *score, const bw_vec3 *vertices, const skirt_pose *pose);

skirt_quality skirt_score_quality(const skirt_score *score);

#endif
