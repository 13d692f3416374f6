#include "render/marks.h"

static const float PARTICLE_SIZE = 4;
static const float FAINT = 0.1f;

const char *overlay_name(uint32_t index) {
    static const char *const names[] = {"particles",    "constraints", "colliders", "tethers",
                                        "max-distance", "mask",        "stretch",   "normals",
                                        "contacts",     "backstop",    "planes",    "layers",
                                        "proxy",        "boids",       "guides"};
    return index < sizeof names / sizeof *names ? names[index] : NULL;
}

void marks_clear(marks *self, float line_width) {
    self->line_width = line_width;
    self->line_count = self->dot_count = self->tint_count = 0;
}

static void append(marks *self, stroke **strokes, uint32_t *count, stroke added) {
    stroke *grown = bwi_arena_reserve(self->arena, *strokes, *count + 1, sizeof added);
    if (grown) {
        *strokes = grown;
        grown[(*count)++] = added;
    }
}

void marks_add_line(marks *self, bw_vec3 start, bw_vec3 end, pixel color) {
    append(self, &self->lines, &self->line_count,
           (stroke){start, end, color, self->line_width, FAINT});
}

static void add_dot(marks *self, bw_vec3 position, float size, pixel color, float x_ray) {
    append(self, &self->dots, &self->dot_count,
           (stroke){position, position, color, size * self->line_width, x_ray});
}

void marks_add_pin(marks *self, bw_vec3 position, pixel color) {
    add_dot(self, position, 10, pixel_from_hex(0xffffff), FAINT);
    add_dot(self, position, 7, color, 1);
}

static void on_point(void *user, bw_vec3 position, uint32_t color) {
    marks *self = user;
    add_dot(self, quat_rotate(self->upright, position), PARTICLE_SIZE, pixel_from_hex(color),
            FAINT);
}

static void on_line(void *user, bw_vec3 start, bw_vec3 end, uint32_t color) {
    marks *self = user;
    marks_add_line(self, quat_rotate(self->upright, start), quat_rotate(self->upright, end),
                   pixel_from_hex(color));
}

static void on_triangle(void *user, const bw_vec3 corners[3], const uint32_t colors[3]) {
    marks *self = user;
    tint *grown = bwi_arena_reserve(self->arena, self->tints, self->tint_count + 3, sizeof(tint));
    for (int i = 0; grown && i < 3; i++) {
        self->tints = grown;
        grown[self->tint_count++] =
            (tint){quat_rotate(self->upright, corners[i]), pixel_from_hex(colors[i])};
    }
}

bw_status marks_add_overlays(marks *self, bw_world *world, overlays choice, const space *view,
                             bw_error *error) {
    bw_debug_draw draw = bw_debug_draw_default();
    draw.overlays = choice.shown;
    draw.parameter = choice.mask;
    draw.origin = view->origin;
    draw.point = on_point;
    draw.line = on_line;
    draw.triangle = on_triangle;
    draw.user = self;
    self->upright = view->upright;
    return bw_world_debug_draw(world, &draw) == BW_OK ? BW_OK : bw_world_take_error(world, error);
}

void marks_attach(marks *self, frame *contents) {
    for (uint32_t i = 0; i < self->dot_count; i++) {
        append(self, &self->lines, &self->line_count, self->dots[i]);
    }
    contents->strokes = self->lines;
    contents->stroke_count = self->line_count;
    contents->tints = self->tints;
    contents->tint_count = self->tint_count;
}
