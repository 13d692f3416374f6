// The glyphs of one size of type, on a sprite sheet: Latin, Greek and Cyrillic.
#ifndef BILLOW_RENDER_FONT_H
#define BILLOW_RENDER_FONT_H

#include "render/picture.h"

enum { FONT_FIRST = ' ', FONT_END = 0x460 };

typedef struct glyph {
    uint16_t left, top, width, height; // On the sheet.
    float offset[2];                   // Of its top left corner, from the pen on the baseline.
    float advance;                     // 0 when the font lacks it.
} glyph;

typedef struct font {
    picture sheet; // White, with the shapes in its alpha. The top left texel is solid.
    float line_height;
    float ascent;
    glyph glyphs[FONT_END - FONT_FIRST];
} font;

// The path of a common sans-serif TrueType font, or null when none is installed.
const char *font_find(void);

// With no path, or no readable font there, it is a plain built-in face that has only ASCII.
font *font_create(const char *path, float line_height, bwi_arena *arena, bw_error *error);

// A character that the font lacks is a question mark.
const glyph *font_glyph(const font *face, uint32_t character);

#endif
