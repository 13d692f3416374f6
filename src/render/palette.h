// Choosing a few colours for many pictures.
#ifndef BILLOW_RENDER_PALETTE_H
#define BILLOW_RENDER_PALETTE_H

#include "render/picture.h"

// One short of a byte's range, which leaves an index for "transparent".
enum { PALETTE_CAPACITY = 255 };

typedef struct palette_memo {
    uint32_t color; // With a bit set above it, so that 0 is an empty entry.
    uint8_t index;
} palette_memo;

typedef struct palette {
    uint32_t count;
    pixel colors[PALETTE_CAPACITY];
    palette_memo memos[1 << 16];
} palette;

// The pictures have one size. Returns null when memory runs out.
palette *palette_choose(const picture *pictures, uint32_t picture_count, bwi_arena *arena);

uint8_t palette_nearest(palette *self, pixel color);

#endif
