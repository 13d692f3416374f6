// The drawings with a point or a quad for each particle.
#include "liquid/drawing.h"

#include "base/sized.h"

void bw_liquid_vertex_layout_init(bw_liquid_vertex_layout *layout, uint32_t size) {
    const bw_liquid_vertex_layout defaults = {.material_mask = BW_ALL_MATERIALS, .scale = {1, 1}};
    bwi_sized_init(layout, size, &defaults, sizeof defaults);
}

static void draw_particles(bwi_pen *pen, bool as_quads) {
    static const bw_vec2 corners[4] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    const bwi_liquid *liquid = pen->liquid;
    const bwi_shown *shown = &liquid->shown[0];
    float radius =
        as_quads ? liquid->state.parameters[BW_LIQUID_DRAW_RADIUS] * liquid->def.spacing : 0;
    bwi_pen local = *pen; // No store into the caller's buffers can change a copy.
    for (uint32_t slot = 0, count = shown_count(liquid); slot < count; slot++) {
        bw_vec2 center = shown->positions[slot];
        bwi_label label = shown->labels[slot];
        for (int i = 0; pen_draws(&local, &label) && i < (as_quads ? 4 : 1); i++) {
            pen_write(&local, vec2_add_scaled(center, corners[i], radius), center, label.color);
        }
    }
    *pen = local;
}

static bw_status read_layout(bw_liquid_vertex_layout *layout, const bw_liquid_vertex_layout *given,
                             bw_error *error) {
    *layout = bw_liquid_vertex_layout_default();
    bw_status status = bwi_sized_read(layout, given, "bw_liquid_vertex_layout", error);
    if (status != BW_OK ||
        (status = bwi_output_check(&layout->positions, 2, "positions", error)) != BW_OK ||
        (status = bwi_output_check(&layout->centers, 2, "centers", error)) != BW_OK) {
        return status;
    }
    if (!isfinite(layout->offset.x) || !isfinite(layout->offset.y)) {
        return bwi_fail(error, BW_ERROR_NOT_FINITE, "the layout's offset is not finite");
    }
    layout->color_stride = layout->color_stride ? layout->color_stride : 4;
    if (layout->color_stride < 4) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE, "the stride of colors is under 4 bytes");
    }
    return bwi_vec2_check(layout->scale, "the layout's scale", error);
}

bw_status bwi_liquid_read_vertices(const bwi_liquid *liquid, bw_liquid_drawing drawing,
                                   const bw_liquid_vertex_layout *layout, uint32_t *count,
                                   bw_error *error) {
    if ((uint32_t)drawing > BW_DRAWING_MESH) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE, "there is no drawing %u", (uint32_t)drawing);
    }
    bwi_pen pen = {.liquid = liquid};
    bw_status status = read_layout(&pen.layout, layout, error);
    if (status != BW_OK) {
        return status;
    }
    if (drawing <= BW_DRAWING_QUADS) {
        draw_particles(&pen, drawing == BW_DRAWING_QUADS);
    } else {
        bwi_contour_draw(&pen, drawing == BW_DRAWING_OUTLINE);
    }
    *count = pen.count < UINT32_MAX ? (uint32_t)pen.count : UINT32_MAX;
    bool has_buffers = pen.layout.positions.data || pen.layout.centers.data || pen.layout.colors;
    if (has_buffers && pen.count > pen.layout.capacity) {
        return bwi_fail(error, BW_ERROR_BUFFER_SIZE,
                        "the layout's capacity is %u, and the drawing has %u vertices",
                        pen.layout.capacity, *count);
    }
    return BW_OK;
}
