// A liquid scene as metaballs, with its colliders as flat shapes in front.
#ifndef BILLOW_RENDER_ARTIST_LIQUID_H
#define BILLOW_RENDER_ARTIST_LIQUID_H

#include "render/artist.h"

#include <billow/liquid.h>

artist artist_draw_liquid;

// Fills a layer, which has its method, with all of a show's particles.
bw_status artist_fill_layer(const show *subject, const frame *contents, metaball_layer *layer,
                            bwi_arena *arena);

// The bytes that it draws into, which are 0 on the CPU.
size_t artist_liquid_canvas(const show *subject);

#endif
