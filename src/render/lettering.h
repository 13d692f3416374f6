// Text and plain boxes, gathered as a frame's sprites. Places are in pixels from the top left.
#ifndef BILLOW_RENDER_LETTERING_H
#define BILLOW_RENDER_LETTERING_H

#include "render/font.h"
#include "render/renderer.h"

typedef struct lettering {
    bwi_arena *arena; // Sprites that it has no room for are left out.
    const font *font;
    const texture *sheet;
    sprite *sprites;
    uint32_t count; // Set it to 0 to start again.
} lettering;

bw_status lettering_create(lettering *self, renderer *target, const font *face, bwi_arena *arena,
                           bw_error *error);

// A veil behind a line of text, which keeps it legible over the model.
void lettering_veil(lettering *self, float left, float top, float width, pixel color);

// Text is UTF-8.
float lettering_measure(const lettering *self, const char *text);

// Writes what fits in `width`, up to a space where it can, and returns the rest of the text.
const char *lettering_line(lettering *self, float left, float top, float width, pixel color,
                           const char *text);

// Writes as many lines as it takes, in white, on a box that stands on `bottom`.
void lettering_notice(lettering *self, float left, float bottom, float width, pixel paper,
                      const char *text);

void lettering_attach(const lettering *self, frame *contents);

#endif
