// Debug overlays, gathered from the library's callbacks as a frame's strokes and tints.
#ifndef BILLOW_RENDER_MARKS_H
#define BILLOW_RENDER_MARKS_H

#include "render/frame.h"
#include "render/space.h"

#include <billow/debug.h>

typedef struct overlays {
    uint32_t shown; // bw_overlay bits
    bw_cloth_parameter mask;
} overlays;

typedef struct marks {
    bwi_arena *arena; // Marks that it has no room for are left out.
    bw_quat upright;
    float line_width; // pixels
    stroke *lines;
    stroke *dots;
    tint *tints;
    uint32_t line_count;
    uint32_t dot_count;
    uint32_t tint_count;
} marks;

// The key for each bit of bw_overlay: the keyboard's top row.
#define OVERLAY_KEYS "1234567890-=\\bg"

// The name of bit `index` of bw_overlay, or null past the last.
const char *overlay_name(uint32_t index);

void marks_clear(marks *self, float line_width);
bw_status marks_add_overlays(marks *self, bw_world *world, overlays choice, const space *view,
                             bw_error *error);

// In the renderer's space. A pin is a dot that nothing hides, ringed where it is in the open.
void marks_add_line(marks *self, bw_vec3 start, bw_vec3 end, pixel color);
void marks_add_pin(marks *self, bw_vec3 position, pixel color);

// Call it once, after adding. Dots go over lines.
void marks_attach(marks *self, frame *contents);

#endif
