// How much liquid the light from above has come through, at each place in a frame. It spreads
// sideways as it goes down, so that spray casts no streaks.
#ifndef BILLOW_RENDER_MURK_H
#define BILLOW_RENDER_MURK_H

#include "render/frame.h"

typedef struct murk {
    float *depths; // In particles, at the corners of square cells. Null when memory ran out.
    uint32_t columns, rows;
    float cell; // pixels
} murk;

// `spacing` is that of the particles, in pixels. The first gives the grid alone, with no depths.
murk murk_lay_out(const frame *contents, float spacing);
murk murk_measure(const metaball_layer *layer, const frame *contents, float spacing,
                  bwi_arena *arena);
float murk_at(const murk *self, const float place[2]);

#endif
