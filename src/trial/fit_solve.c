// Least squares for each vertex's weights, which stay positive and keep their sum.
//
// A change c of a geometric weight w costs penalty * c^2 / w. So a weight that fades out across the
// mesh still does, and the surface gains no crease where a vertex's particles change.
#include "trial/fit.h"

enum { SWEEPS = 12, PENALTIES = 6 };

static float squares_left(const bwi_fit_vertex *vertex, const bwi_moments *sums) {
    float left = sums->rr;
    for (uint32_t i = 0; i < vertex->count; i++) {
        left -= 2 * vertex->changes[i] * sums->dr[i];
        for (uint32_t k = 0; k < vertex->count; k++) {
            left += vertex->changes[i] * vertex->changes[k] * sums->dd[i][k];
        }
    }
    return left;
}

double bwi_fit_error(const bwi_fit_vertex *vertices, size_t count, bwi_fold fold) {
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        total += squares_left(&vertices[i], &vertices[i].folds[fold]);
    }
    return total;
}

// The moments of some folds, with the penalty.
static bwi_moments problem_of(const bwi_fit_vertex *vertex, bwi_fold first, bwi_fold last,
                              float penalty) {
    bwi_moments sums = {0};
    for (uint32_t fold = first; fold <= last; fold++) {
        for (uint32_t i = 0; i < vertex->count; i++) {
            sums.dr[i] += vertex->folds[fold].dr[i];
            sums.dd[i][i] += penalty / vertex->weights[i];
            for (uint32_t k = 0; k < vertex->count; k++) {
                sums.dd[i][k] += vertex->folds[fold].dd[i][k];
            }
        }
    }
    return sums;
}

// Moves the best amount of weight from source b to source a.
static void trade(bwi_fit_vertex *vertex, const bwi_moments *sums, uint32_t a, uint32_t b) {
    float *changes = vertex->changes;
    float slope = sums->dr[a] - sums->dr[b];
    for (uint32_t k = 0; k < vertex->count; k++) {
        slope -= (sums->dd[a][k] - sums->dd[b][k]) * changes[k];
    }
    float curvature = sums->dd[a][a] + sums->dd[b][b] - 2 * sums->dd[a][b];
    float moved = clamp_float(slope / max_float(curvature, 1e-30f),
                              -vertex->weights[a] - changes[a], vertex->weights[b] + changes[b]);
    changes[a] += moved;
    changes[b] -= moved;
}

static void solve_all(bwi_fit_vertex *vertices, size_t count, bwi_fold first, bwi_fold last,
                      float penalty) {
    for (bwi_fit_vertex *vertex = vertices; vertex < vertices + count; vertex++) {
        bwi_moments sums = problem_of(vertex, first, last, penalty);
        for (uint32_t i = 0; i < vertex->count; i++) {
            vertex->changes[i] = 0;
        }
        for (int sweep = 0; sweep < SWEEPS; sweep++) {
            for (uint32_t a = 1; a < vertex->count; a++) {
                for (uint32_t b = 0; b < a; b++) {
                    trade(vertex, &sums, a, b);
                }
            }
        }
    }
}

// The mean, over vertices, of how far apart their particles would put them.
static float typical_spread(const bwi_fit_vertex *vertices, size_t count) {
    double total = 0;
    size_t moving = 0;
    for (const bwi_fit_vertex *vertex = vertices; vertex < vertices + count; vertex++) {
        bwi_moments sums = problem_of(vertex, BWI_FIRST_HALF, BWI_SECOND_HALF, 0);
        for (uint32_t i = 0; i < vertex->count; i++) {
            total += vertex->weights[i] * sums.dd[i][i];
        }
        moving += vertex->count > 0;
    }
    return moving ? (float)(total / (double)moving) : 0;
}

// The penalty is judged by how well each half predicts the other. Other clips will be less alike
// than the halves are, so the heaviest one that keeps most of the gain is taken.
void bwi_fit_solve(bwi_fit_vertex *vertices, size_t count) {
    double before = bwi_fit_error(vertices, count, BWI_FIRST_HALF) +
                    bwi_fit_error(vertices, count, BWI_SECOND_HALF);
    float penalty = typical_spread(vertices, count) / 16;
    float chosen = penalty;
    double best_gain = -INFINITY;
    for (int i = 0; i < PENALTIES; i++) {
        solve_all(vertices, count, BWI_FIRST_HALF, BWI_FIRST_HALF, penalty);
        double gain = before - bwi_fit_error(vertices, count, BWI_SECOND_HALF);
        solve_all(vertices, count, BWI_SECOND_HALF, BWI_SECOND_HALF, penalty);
        gain -= bwi_fit_error(vertices, count, BWI_FIRST_HALF);
        best_gain = fmax(gain, best_gain);
        chosen = gain >= best_gain - 0.15 * fabs(best_gain) ? penalty : chosen;
        penalty *= 2.5f;
    }
    solve_all(vertices, count, BWI_FIRST_HALF, BWI_SECOND_HALF, chosen);
}
