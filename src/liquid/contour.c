// The outline and the mesh, by marching squares (Lorensen and Cline, "Marching cubes").
//
// The plane is cut into tiles, and only those that particles reach are visited, one at a time on
// the stack. Neighbouring tiles sum the same particles in the same order at the nodes that they
// share, so the outline always closes.
#include "liquid/drawing.h"

#include <string.h>

enum { CELLS = 32, NODES = CELLS + 1 };

typedef struct tile {
    bwi_pen *pen;
    double cell;  // In metres.
    float radius; // In cells.
    float threshold;
    bool is_outline;
    double column, row; // Whole numbers of tiles.
    double next_column;
    float densities[NODES][NODES];
    float colors[NODES][NODES][4]; // Times the density.
} tile;

static int first_node(double at) {
    return at > 0 ? (int)at + 1 : 0;
}

static void splat(tile *it, double x, double y, uint32_t color) {
    float channels[4];
    for (int i = 0; i < 4; i++) {
        channels[i] = (float)(color >> (24 - 8 * i) & 0xff);
    }
    float scale = 1 / it->radius;
    bool has_colors = it->pen->layout.colors != NULL;
    for (int j = first_node(y - it->radius); j < NODES && j < y + it->radius; j++) {
        float dy = (float)(j - y) * scale;
        for (int i = first_node(x - it->radius); i < NODES && i < x + it->radius; i++) {
            float dx = (float)(i - x) * scale;
            float t = max_float(1 - dx * dx - dy * dy, 0);
            float density = t * t * t;
            it->densities[j][i] += density;
            for (int k = 0; has_colors && k < 4; k++) {
                it->colors[j][i][k] += density * channels[k];
            }
        }
    }
}

// In cells, on a grid so fine that subtracting a tile's corner is exact.
static double in_cells(const tile *it, float metres) {
    return floor(metres / it->cell * 4096) / 4096;
}

// The first tile after `after` that something from `lower` to `upper` reaches, or infinity.
static double next_tile(const tile *it, float lower, float upper, double after) {
    double first = floor((lower / it->cell - it->radius - 1) / CELLS);
    double last = floor((upper / it->cell + it->radius + 1) / CELLS);
    return last > after ? fmax(first, after + 1) : INFINITY;
}

static bwi_box2 box_around_tile(const tile *it) {
    double margin = it->radius + 1;
    return (bwi_box2){{(float)((it->column * CELLS - margin) * it->cell),
                       (float)((it->row * CELLS - margin) * it->cell)},
                      {(float)((it->column * CELLS + CELLS + margin) * it->cell),
                       (float)((it->row * CELLS + CELLS + margin) * it->cell)}};
}

// Sums the tile's densities, and finds the next tile of its row. Returns whether it has any.
static bool fill_tile(tile *it) {
    const bwi_liquid *liquid = it->pen->liquid;
    const bwi_shown *shown = &liquid->shown[0];
    bwi_box2 box = box_around_tile(it);
    bwi_box2 rest_of_row = {box.lower, {INFINITY, box.upper.y}};
    double margin = it->radius + 1;
    float nearest_beyond = INFINITY;
    bool is_empty = true;
    for (bwi_run run = {0, 0}; shown_next_batch(liquid, rest_of_row, &run);) {
        float left = shown->boxes[run.first / BWI_SHOWN_BATCH].lower.x;
        nearest_beyond = left > box.upper.x ? min_float(left, nearest_beyond) : nearest_beyond;
        for (uint32_t slot = run.first; left <= box.upper.x && slot < run.end; slot++) {
            bw_vec2 at = shown->positions[slot];
            if (!box2_holds(rest_of_row, at) || !pen_draws(it->pen, &shown->labels[slot])) {
                continue;
            }
            if (at.x > box.upper.x) {
                nearest_beyond = min_float(at.x, nearest_beyond);
                continue;
            }
            // Far from the origin one float spans many tiles, so the box alone cannot tell.
            double x = in_cells(it, at.x) - it->column * CELLS;
            double y = in_cells(it, at.y) - it->row * CELLS;
            if (x > CELLS + margin) {
                nearest_beyond = min_float(at.x, nearest_beyond);
            }
            if (fmax(fabs(x - CELLS / 2.0), fabs(y - CELLS / 2.0)) > CELLS / 2.0 + margin) {
                continue;
            }
            if (is_empty) {
                memset(it->densities, 0, sizeof it->densities);
                memset(it->colors, 0, sizeof it->colors);
                is_empty = false;
            }
            splat(it, x, y, shown->labels[slot].color);
        }
    }
    it->next_column =
        is_empty ? next_tile(it, nearest_beyond, nearest_beyond, it->column) : it->column + 1;
    return !is_empty;
}

static uint32_t color_at(const tile *it, int i, int j) {
    float scale = 1 / it->densities[j][i];
    uint32_t color = 0;
    for (int k = 0; it->pen->layout.colors && k < 4; k++) {
        color = color << 8 | (uint32_t)min_float(it->colors[j][i][k] * scale + 0.5f, 255);
    }
    return color;
}

typedef struct corner {
    bw_vec2 position;
    uint32_t color;
    bool on_surface;
} corner;

static corner corner_at(const tile *it, double x, double y, uint32_t color, bool on_surface) {
    return (corner){
        {(float)((it->column * CELLS + x) * it->cell), (float)((it->row * CELLS + y) * it->cell)},
        color,
        on_surface};
}

static bool is_wet(const tile *it, int i, int j) {
    return it->densities[j][i] > it->threshold;
}

// From the wet node to the dry one, so that both of an edge's cells get the same point.
static corner crossing(const tile *it, int wet_i, int wet_j, int dry_i, int dry_j) {
    float wet = it->densities[wet_j][wet_i];
    double t = (wet - it->threshold) / (wet - it->densities[dry_j][dry_i]);
    return corner_at(it, wet_i + t * (dry_i - wet_i), wet_j + t * (dry_j - wet_j),
                     color_at(it, wet_i, wet_j), true);
}

static void write_corner(bwi_pen *pen, corner it) {
    pen_write(pen, it.position, it.position, it.color);
}

// A convex polygon, anticlockwise.
static void write_polygon(const tile *it, const corner *corners, int count) {
    for (int i = 0; it->is_outline && i < count; i++) {
        if (corners[i].on_surface && corners[(i + 1) % count].on_surface) {
            write_corner(it->pen, corners[i]);
            write_corner(it->pen, corners[(i + 1) % count]);
        }
    }
    for (int i = 1; !it->is_outline && i + 1 < count; i++) {
        write_corner(it->pen, corners[0]);
        write_corner(it->pen, corners[i]);
        write_corner(it->pen, corners[i + 1]);
    }
}

// The wet part of a cell. Where opposite corners are wet, the liquid joins them.
static void march_cell(const tile *it, int i, int j) {
    const int is[5] = {i, i + 1, i + 1, i, i};
    const int js[5] = {j, j, j + 1, j + 1, j};
    corner corners[6];
    int count = 0;
    for (int k = 0; k < 4; k++) {
        bool wet = is_wet(it, is[k], js[k]);
        if (wet) {
            corners[count++] = corner_at(it, is[k], js[k], color_at(it, is[k], js[k]), false);
        }
        if (wet != is_wet(it, is[k + 1], js[k + 1])) {
            corners[count++] = crossing(it, is[k + !wet], js[k + !wet], is[k + wet], js[k + wet]);
        }
    }
    write_polygon(it, corners, count);
}

static bool is_wet_side(const tile *it, int i, int j, uint32_t color) {
    return is_wet(it, i, j) && is_wet(it, i, j + 1) && color_at(it, i, j) == color &&
           color_at(it, i, j + 1) == color;
}

// Wet cells of one colour in a row make one rectangle.
static void march_row(const tile *it, int j) {
    for (int i = 0; i < CELLS; i++) {
        int wet_count = is_wet(it, i, j) + is_wet(it, i + 1, j) + is_wet(it, i, j + 1) +
                        is_wet(it, i + 1, j + 1);
        if (wet_count == 0 || (wet_count == 4 && it->is_outline)) {
            continue;
        }
        uint32_t color = wet_count == 4 ? color_at(it, i, j) : 0;
        int end = i;
        while (wet_count == 4 && end < NODES && is_wet_side(it, end, j, color)) {
            end++;
        }
        if (--end <= i) {
            march_cell(it, i, j);
            continue;
        }
        const corner corners[4] = {
            corner_at(it, i, j, color, false), corner_at(it, end, j, color, false),
            corner_at(it, end, j + 1, color, false), corner_at(it, i, j + 1, color, false)};
        write_polygon(it, corners, 4);
        i = end - 1;
    }
}

static double find_next_row(const tile *it) {
    const bwi_liquid *liquid = it->pen->liquid;
    const bwi_shown *shown = &liquid->shown[0];
    double next = INFINITY;
    for (uint32_t first = 0; first < shown_count(liquid); first += BWI_SHOWN_BATCH) {
        bwi_box2 box = shown->boxes[first / BWI_SHOWN_BATCH];
        uint32_t end = min_u32(first + BWI_SHOWN_BATCH, shown_count(liquid));
        bool may_be_nearer = next_tile(it, box.lower.y, box.upper.y, it->row) < next;
        for (uint32_t slot = first; may_be_nearer && slot < end; slot++) {
            float y = shown->positions[slot].y;
            next = fmin(next_tile(it, y, y, it->row), next);
        }
    }
    return next;
}

void bwi_contour_draw(bwi_pen *pen, bool is_outline) {
    const float *parameters = pen->liquid->state.parameters;
    const double before_all = -1e15;
    tile it = {.pen = pen,
               .cell = (double)parameters[BW_LIQUID_DRAW_CELL] * pen->liquid->def.spacing,
               .radius = parameters[BW_LIQUID_DRAW_RADIUS] / parameters[BW_LIQUID_DRAW_CELL],
               .threshold = parameters[BW_LIQUID_DRAW_THRESHOLD],
               .is_outline = is_outline,
               .row = before_all};
    while ((it.row = find_next_row(&it)) < -before_all) {
        it.column = before_all;
        while (it.column < -before_all) {
            bool has_any = fill_tile(&it);
            for (int j = 0; has_any && j < CELLS; j++) {
                march_row(&it, j);
            }
            it.column = it.next_column;
        }
    }
}
