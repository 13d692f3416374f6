#include "render/murk.h"

static const float CELL_SPACINGS = 4;
static const float SMALLEST_CELL = 4; // pixels

// The four corners around a place, and its weight on each. One outside has those of the border.
typedef struct corners {
    size_t indices[4];
    float weights[4];
    bool inside;
} corners;

static corners corners_at(const murk *self, const float place[2]) {
    float x = clamp_float(place[0] / self->cell, 0, (float)self->columns - 1.01f);
    float y = clamp_float(place[1] / self->cell, 0, (float)self->rows - 1.01f);
    size_t first = (size_t)y * self->columns + (size_t)x;
    float right = x - floorf(x);
    float down = y - floorf(y);
    return (corners){
        {first, first + 1, first + self->columns, first + self->columns + 1},
        {(1 - right) * (1 - down), right * (1 - down), (1 - right) * down, right * down},
        x == place[0] / self->cell && y == place[1] / self->cell};
}

static void shine_down(murk *self) {
    for (size_t row = 1; row < self->rows; row++) {
        float *depths = &self->depths[row * self->columns];
        const float *above = depths - self->columns;
        for (uint32_t i = 0; i < self->columns; i++) {
            depths[i] += (above[i - (i > 0)] + above[i] + above[i + (i + 1 < self->columns)]) / 3;
        }
    }
}

murk murk_lay_out(const frame *contents, float spacing) {
    murk self = {.cell = max_float(CELL_SPACINGS * spacing, SMALLEST_CELL)};
    self.columns = (uint32_t)((float)contents->width / self.cell) + 3;
    self.rows = (uint32_t)((float)contents->height / self.cell) + 3;
    return self;
}

murk murk_measure(const metaball_layer *layer, const frame *contents, float spacing,
                  bwi_arena *arena) {
    murk self = murk_lay_out(contents, spacing);
    self.depths = bwi_new(arena, float, (size_t)self.columns *self.rows);
    if (!self.depths) {
        return self;
    }
    size_t stride = metaballs_use_quads(layer->method) ? 4 : 1;
    for (size_t i = 0; i < layer->particle_count; i++) {
        corners around = corners_at(&self, layer->vertices[stride * i].center);
        for (int j = 0; around.inside && j < 4; j++) {
            self.depths[around.indices[j]] += around.weights[j] * spacing / self.cell;
        }
    }
    shine_down(&self);
    return self;
}

float murk_at(const murk *self, const float place[2]) {
    corners around = corners_at(self, place);
    float depth = 0;
    for (int j = 0; self->depths && j < 4; j++) {
        depth += around.weights[j] * self->depths[around.indices[j]];
    }
    return depth;
}
