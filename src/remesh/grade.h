// How good a finished proxy is, so that the best of several attempts can be kept.
#ifndef BILLOW_REMESH_GRADE_H
#define BILLOW_REMESH_GRADE_H

#include "remesh/net.h"
#include "remesh/source.h"

typedef struct bwi_grade {
    uint32_t piece_count;
    uint32_t border_count;
    uint32_t crossing_count; // Edges that pass through a triangle.
    float smallest_angle;    // In radians, as is the next.
    float mean_smallest_angle;
    float distance; // The 95th percentile between proxy and garment, whichever way is further.
    float area_share;
    bool inside_out; // Most of the garment is wound the other way.
} bwi_grade;

// The proxy has no gaps. Returns false when memory runs out.
bool bwi_grade_proxy(bwi_grade *grade, const bwi_net *proxy, const bwi_source *garment);

// How far the grade falls short of what is wanted, or 0.
float bwi_grade_shortfall(const bwi_grade *grade, float wanted_distance);

#endif
