// Writing a drawing's vertices into the caller's buffers.
#ifndef BILLOW_LIQUID_DRAWING_H
#define BILLOW_LIQUID_DRAWING_H

#include "base/vertex_layout.h"
#include "liquid/stages.h"

// It counts every vertex, and writes those that fit.
typedef struct bwi_pen {
    const bwi_liquid *liquid;
    bw_liquid_vertex_layout layout;
    uint64_t count;
} bwi_pen;

static inline void write_point(const bw_liquid_vertex_layout *layout, bw_output output,
                               size_t index, bw_vec2 point) {
    if (output.data) {
        float *floats = output_at(output, index);
        floats[0] = point.x * layout->scale.x + layout->offset.x;
        floats[1] = point.y * layout->scale.y + layout->offset.y;
    }
}

static inline void pen_write(bwi_pen *pen, bw_vec2 position, bw_vec2 center, uint32_t color) {
    const bw_liquid_vertex_layout *layout = &pen->layout;
    size_t index = (size_t)pen->count;
    if (pen->count++ >= layout->capacity) {
        return;
    }
    write_point(layout, layout->positions, index, position);
    write_point(layout, layout->centers, index, center);
    for (int i = 0; layout->colors && i < 4; i++) {
        layout->colors[index * layout->color_stride + i] = (uint8_t)(color >> (24 - 8 * i));
    }
}

static inline bool pen_draws(const bwi_pen *pen, const bwi_label *label) {
    return pen->layout.material_mask >> label->material & 1;
}

// The outline, or else the mesh.
void bwi_contour_draw(bwi_pen *pen, bool is_outline);

#endif
