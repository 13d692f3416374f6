// What an artist paints on a garment: vertex colours, or a texture.
#ifndef BILLOW_AUTHOR_PAINT_H
#define BILLOW_AUTHOR_PAINT_H

#include "author/cook.h"

// Reads the "color" or the "texture" of a rule or a map, as a value from 0 to 1 for each drawn
// vertex, in scratch memory. With neither key, `values` is null.
bool bwi_read_paint(bwi_cook *cook, const bwi_garment *garment, bw_value object, float **values);

#endif
