// Inside a fit.
#ifndef BILLOW_TRIAL_FIT_H
#define BILLOW_TRIAL_FIT_H

#include "author/proxy.h"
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
