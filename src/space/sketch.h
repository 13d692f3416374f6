// Debug drawing from inside some space: points, lines, heat maps and wire shapes.
#ifndef BILLOW_SPACE_SKETCH_H
#define BILLOW_SPACE_SKETCH_H

#include "space/solid.h"

#include <billow/debug.h>

typedef struct bwi_sketch {
    const bw_debug_draw *draw;
    bwi_affine to_world; // Less the drawing's origin.
} bwi_sketch;

void bwi_sketch_point(const bwi_sketch *sketch, bw_vec3 point, uint32_t color);
void bwi_sketch_line(const bwi_sketch *sketch, bw_vec3 start, bw_vec3 end, uint32_t color);

// Each corner's heat is from 0 to 1.
void bwi_sketch_heat(const bwi_sketch *sketch, const bw_vec3 corners[3], const float heats[3]);
void bwi_sketch_heat_line(const bwi_sketch *sketch, bw_vec3 start, bw_vec3 end, float heat);
void bwi_sketch_sphere(const bwi_sketch *sketch, bw_vec3 center, float radius, uint32_t color);
void bwi_sketch_solid(const bwi_sketch *sketch, const bwi_solid *solid, uint32_t color);

#endif
