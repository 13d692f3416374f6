// The room that a fitted collider leaves for the garments at rest.
#ifndef BILLOW_AUTHOR_CLEARANCE_H
#define BILLOW_AUTHOR_CLEARANCE_H

#include "author/flesh.h"

// In metres. It is more than writing a collider rounds.
#define BWI_LEAST_CLEARANCE 0.002f

// Points on the cloth, each with the gap that it needs.
typedef struct bwi_clearance {
    uint32_t count;
    bw_vec3 *points;
    float *gaps;
} bwi_clearance;

// For a collider on this joint, within these bounds. The arrays are used again by the next call.
bool bwi_find_clearance(bwi_cook *cook, const bwi_flesh *flesh, uint32_t joint, bwi_bounds bounds,
                        bwi_clearance *clearance);

// A garment with an empty list of colliders meets none.
bool bwi_meets_fitted(const bwi_cook *cook, const bwi_garment *garment);

// From 0 for a garment that goes round the body, as a skirt does, to 1 for one that hangs flat.
float bwi_openness(const bwi_cook *cook, const bwi_garment *garment);

#endif
