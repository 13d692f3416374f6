// A liquid scene's colliders, as flat shapes.
#ifndef BILLOW_RENDER_ARTIST_PROPS_H
#define BILLOW_RENDER_ARTIST_PROPS_H

#include "render/frame.h"
#include "scenes/show_liquid.h"

surface artist_draw_prop(const liquid_prop *prop, float spacing, bwi_arena *arena);

#endif
