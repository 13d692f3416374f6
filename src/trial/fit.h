// Inside a fit.
#ifndef BILLOW_TRIAL_FIT_H
#define BILLOW_TRIAL_FIT_H

#include "author/fitted.h"
#include "base/error.h"
#include "trial/trial.h"

#include <billow/fit.h>

enum { BWI_FIT_SOURCES = BWI_PROXY_INFLUENCES, BWI_MOST_FIT_CLIPS = 8 };

// Frames are split three ways. Each half of the lessons checks what the other has learnt.
typedef enum bwi_fold { BWI_FIRST_HALF, BWI_SECOND_HALF, BWI_TEST, BWI_FOLDS } bwi_fold;

// Sums over frames, for one vertex. Where r is what it misses the reference by, and d[i] leads from
// it to where source i alone would have it, a change c of the weights leaves |r - c.d|^2.
typedef struct bwi_moments {
    float dd[BWI_FIT_SOURCES][BWI_FIT_SOURCES];
    float dr[BWI_FIT_SOURCES];
    float rr;
} bwi_moments;

typedef struct bwi_fit_vertex {
    uint32_t count; // Its particles. What it has on bones stays as it is.
    uint32_t particles[BWI_FIT_SOURCES];
    float weights[BWI_FIT_SOURCES];
    float changes[BWI_FIT_SOURCES];
    bwi_moments folds[BWI_FOLDS];
} bwi_fit_vertex;

// A garment that is being fitted. Its vertices are numbered on through its meshes, and everything
// is in metres.
typedef struct bwi_fit_cloth {
    uint32_t index; // In the outfit.
    uint32_t vertex_count;
    const bwi_pattern *pattern; // Of the proxy.
    const struct bwi_fabric *fabric;
    bwi_fit_vertex *vertices;
    bw_vec3 *rest;
    bw_vec3 *shown;     // By the reference, now.
    uint32_t *guides;   // For each particle, the nearest vertex, or BW_NONE if it is fixed.
    bw_vec3 *positions; // For each slot.
    bwi_affine *frames; // Likewise.
    bwi_affine *bones;
} bwi_fit_cloth;

// fit_observe.c. `vertices` has room for the cloth's. Returns false when memory runs out.
uint32_t bwi_fit_count_vertices(const bwi_pattern *pattern);
bool bwi_fit_start_cloth(bwi_fit_cloth *cloth, const bw_outfit *outfit, uint32_t index,
                         bwi_fit_vertex *vertices, bwi_arena *arena);

// Adds the reference's present frame to a fold.
void bwi_fit_observe(const bwi_fit_cloth *cloth, bw_trial *reference, bwi_fold fold);

// fit_solve.c. Fills in each vertex's changes, from the two halves.
void bwi_fit_solve(bwi_fit_vertex *vertices, size_t count);

// The sum of squares that the changes leave in a fold.
double bwi_fit_error(const bwi_fit_vertex *vertices, size_t count, bwi_fold fold);

typedef struct bwi_fit_clips {
    uint32_t count;
    uint32_t lessons[BWI_MOST_FIT_CLIPS]; // BW_NONE is the rest pose in wind.
    uint32_t test;
} bwi_fit_clips;

// fit_clips.c.
bw_status bwi_fit_choose_clips(bw_trial *trial, const bw_fit_def *def, bwi_fit_clips *clips,
                               bw_error *error);

#endif
