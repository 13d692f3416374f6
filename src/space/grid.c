#include "space/grid.h"

#include "base/maths.h"
#include "base/sort.h"

#include <string.h>

enum {
    BATCH = 2048,
    SAMPLES = 64,
    FEWEST_CELLS = 256,
    MOST_CELLS = 1 << 28,
    MOST_PARTS = 16,
    MOST_BOX_ROWS = 256,
};

// Cells are this much larger than asked, which covers the rounding in a caller's test of distance.
static const double slack = 1 + 1e-5;

// Multiples of these fractions spread evenly around a circle: the golden ratio's in 2D, and the
// plastic number's in 3D (Roberts, "The unreasonable effectiveness of quasirandom sequences").
static const double golden = 0.6180339887498949;
static const double plastic[2] = {0.7548776662466927, 0.5698402909980532};

typedef struct sorting {
    bwi_grid *grid;
    const bwi_grid_points *points;
    uint32_t busy_cells; // Most points are in the cells below this.
    uint32_t part_count;
} sorting;

static uint32_t table_size(double cells, uint32_t most) {
    uint32_t size = FEWEST_CELLS;
    while (size < cells && size < most) {
        size *= 2;
    }
    return size;
}

bwi_grid bwi_grid_create(uint32_t capacity, uint32_t cells_per_point, bwi_arena *arena) {
    uint32_t most_cells = table_size((double)capacity * cells_per_point, MOST_CELLS);
    return (bwi_grid){.order = bwi_new(arena, uint32_t, capacity),
                      .cells = bwi_new(arena, uint32_t, capacity),
                      .starts = bwi_new(arena, uint32_t, most_cells + 1),
                      .most_cells = most_cells,
                      .batch_cells = bwi_new(arena, bwi_run, chunk_count(capacity, BATCH))};
}

// The nearest whole number, modulo 2^32: the sum has no bits left for a fraction. Floats too large
// for that are so far apart that only equal ones are neighbours.
static uint32_t nearest_whole(double value) {
    double sum = value + 0x1.8p52;
    uint64_t bits;
    memcpy(&bits, &sum, sizeof bits);
    return (uint32_t)bits;
}

typedef struct extent {
    double lower;
    double length;
} extent;

// The cells along one axis that hold the bulk of the points: from the second lowest of a sample to
// the second highest, and a margin. A few strays do not stretch it.
static extent measure_bulk(const bwi_grid_points *points, int axis, double scale) {
    float lowest[2] = {INFINITY, INFINITY};
    float highest[2] = {-INFINITY, -INFINITY};
    for (uint32_t i = 0; i < SAMPLES; i++) {
        size_t point = (size_t)(((uint64_t)(i * 0x9e3779b9u) * points->count) >> 32);
        float value = points->axes[axis][point * points->stride];
        lowest[1] = min_float(max_float(value, lowest[0]), lowest[1]);
        lowest[0] = min_float(value, lowest[0]);
        highest[1] = max_float(min_float(value, highest[0]), highest[1]);
        highest[0] = max_float(value, highest[0]);
    }
    double length = ((double)highest[1] - lowest[1]) * scale;
    double margin = length / 16 + (axis == 0 ? points->slices : 1);
    return (extent){lowest[1] * scale - margin, ceil(length + 2 * margin + 1)};
}

static void list_rows(bwi_grid *grid, bool solid) {
    grid->row_count = solid ? 9 : 3;
    for (uint32_t i = 0; i < grid->row_count; i++) {
        uint32_t offset = (i % 3 - 1) * grid->strides[1] + (i / 3 - 1) * grid->strides[2];
        uint32_t at = i;
        for (; at > 0 && grid->row_offsets[at - 1] > (offset & grid->mask); at--) {
            grid->row_offsets[at] = grid->row_offsets[at - 1];
        }
        grid->row_offsets[at] = offset & grid->mask;
    }
}

// When the bulk fits the table, its rows lie side by side, and neighbours are close in memory.
// Otherwise rows are scattered evenly, so that no cluster of any shape falls on itself.
static void lay_out(sorting *sort) {
    bwi_grid *grid = sort->grid;
    const bwi_grid_points *points = sort->points;
    bool solid = points->axes[2] != NULL;
    extent bulk[3] = {{0, 1}, {0, 1}, {0, 1}};
    for (int axis = 0; axis < (solid ? 3 : 2); axis++) {
        grid->scales[axis] = (axis == 0 ? points->slices : 1) / (points->reach * slack);
        bulk[axis] = measure_bulk(points, axis, grid->scales[axis]);
    }
    double volume = bulk[0].length * bulk[1].length * bulk[2].length;
    uint32_t most = table_size(16.0 * points->count, grid->most_cells);
    bool fits = bulk[0].length >= 1 && bulk[1].length >= 1 && volume >= 1 && volume <= most;
    uint32_t size = fits ? table_size(volume, most) : most;
    double row = fits ? bulk[0].length : size * (solid ? plastic[0] : golden);
    double layer = fits ? row * bulk[1].length : size * plastic[1];
    grid->mask = size - 1;
    grid->strides[0] = 1;
    grid->strides[1] = (uint32_t)row;
    grid->strides[2] = solid ? (uint32_t)layer : 0;
    grid->origin = 0;
    for (int axis = 0; fits && axis < 3; axis++) {
        grid->origin -= nearest_whole(bulk[axis].lower) * grid->strides[axis];
    }
    sort->busy_cells = fits ? (uint32_t)volume : size;
    list_rows(grid, solid);
}

static inline void add_axis(uint32_t *restrict cells, const float *restrict values, size_t stride,
                            uint32_t count, double scale, uint32_t cell_stride) {
    for (size_t i = 0; i < count; i++) {
        cells[i] += nearest_whole(values[i * stride] * scale) * cell_stride;
    }
}

static void number_batch(void *context, bwi_chunk chunk) {
    const sorting *sort = context;
    const bwi_grid *grid = sort->grid;
    uint32_t *cells = &grid->cells[chunk.first];
    uint32_t count = chunk.end - chunk.first;
    size_t stride = sort->points->stride;
    memset(cells, 0, count * sizeof *cells);
    for (int axis = 0; axis < 3 && sort->points->axes[axis]; axis++) {
        const float *values = &sort->points->axes[axis][chunk.first * stride];
        if (stride == 1) { // A constant stride lets the compiler use vectors.
            add_axis(cells, values, 1, count, grid->scales[axis], grid->strides[axis]);
        } else {
            add_axis(cells, values, stride, count, grid->scales[axis], grid->strides[axis]);
        }
    }
    uint32_t origin = grid->origin;
    uint32_t mask = grid->mask;
    bwi_run range = {mask, 0};
    for (uint32_t i = 0; i < count; i++) {
        cells[i] = (cells[i] + origin) & mask;
        range = (bwi_run){min_u32(range.first, cells[i]), max_u32(range.end, cells[i] + 1)};
    }
    grid->batch_cells[chunk.index] = range;
}

// The points of a batch, or none if none of them is in a part of the table.
static bwi_run batch_in_part(const bwi_grid *grid, uint32_t batch, bwi_run part) {
    bwi_run range = grid->batch_cells[batch];
    bool meets = range.first < part.end && range.end > part.first;
    return (bwi_run){batch * BATCH, meets ? min_u32((batch + 1) * BATCH, grid->count) : 0};
}

// Counts the points of each cell in a part of the table. Returns how many are in earlier cells.
static uint32_t count_part(const bwi_grid *grid, bwi_run part, uint32_t *restrict counts) {
    uint32_t earlier = 0;
    memset(&counts[part.first], 0, (part.end - part.first) * sizeof *counts);
    for (uint32_t batch = 0; batch < chunk_count(grid->count, BATCH); batch++) {
        bwi_run points = batch_in_part(grid, batch, part);
        if (grid->batch_cells[batch].end <= part.first) {
            earlier += min_u32(BATCH, grid->count - points.first);
        }
        for (uint32_t i = points.first; i < points.end; i++) {
            uint32_t cell = grid->cells[i];
            if (cell - part.first < part.end - part.first) {
                counts[cell]++;
            } else {
                earlier += cell < part.first;
            }
        }
    }
    return earlier;
}

// A counting sort of one part of the table. Points mostly come in the order of the last sort, so a
// part reads few batches but its own.
static void sort_part(void *context, bwi_chunk chunk) {
    const sorting *sort = context;
    const bwi_grid *grid = sort->grid;
    uint32_t length = sort->busy_cells / sort->part_count;
    bwi_run part = {chunk.first * length,
                    chunk.end == sort->part_count ? grid->mask + 1 : chunk.end * length};
    uint32_t *restrict next_slots = grid->starts + 1; // Each ends as the next cell's start.
    uint32_t slot = count_part(grid, part, next_slots);
    for (uint32_t cell = part.first; cell < part.end; cell++) {
        uint32_t count = next_slots[cell];
        next_slots[cell] = slot;
        slot += count;
    }
    for (uint32_t batch = 0; batch < chunk_count(grid->count, BATCH); batch++) {
        bwi_run points = batch_in_part(grid, batch, part);
        for (uint32_t i = points.first; i < points.end; i++) {
            uint32_t cell = grid->cells[i];
            if (cell - part.first < part.end - part.first) {
                grid->order[next_slots[cell]++] = i;
            }
        }
    }
}

void bwi_grid_sort(bwi_grid *grid, const bwi_grid_points *points, bwi_hand *hand) {
    grid->count = points->count;
    grid->slices = points->slices;
    if (points->count == 0) {
        return;
    }
    uint32_t most_parts = min_u32(chunk_count(points->count, BATCH), MOST_PARTS);
    sorting sort = {grid, points, .part_count = min_u32(bwi_hand_thread_count(hand), most_parts)};
    lay_out(&sort);
    bwi_pass(hand, points->count, BATCH, number_batch, &sort);
    bwi_pass(hand, sort.part_count, 1, sort_part, &sort);
}

// Turns stretches of cells, all of one length and in ascending order, into runs.
typedef struct run_list {
    const bwi_grid *grid;
    uint32_t length;
    bwi_run *runs;
    uint32_t count;
    uint32_t covered; // Slots below this are listed already.
} run_list;

// What the last stretch has past the end of the table comes first.
static inline run_list start_runs(const bwi_grid *grid, uint32_t last_cell, uint32_t length,
                                  bwi_run *runs) {
    uint32_t size = grid->mask + 1;
    uint32_t wrapped = last_cell + length > size ? min_u32(last_cell + length - size, size) : 0;
    runs[0] = (bwi_run){0, grid->starts[wrapped]};
    return (run_list){grid, length, runs, runs[0].end > 0, runs[0].end};
}

static inline void add_run(run_list *list, uint32_t cell) {
    const bwi_grid *grid = list->grid;
    bwi_run run = {max_u32(grid->starts[cell], list->covered),
                   grid->starts[min_u32(cell + list->length, grid->mask + 1)]};
    list->runs[list->count] = run;
    list->count += run.first < run.end;
    list->covered = max_u32(list->covered, run.end);
}

uint32_t bwi_grid_runs(const bwi_grid *grid, uint32_t first, uint32_t end,
                       bwi_run runs[BWI_GRID_MOST_RUNS]) {
    uint32_t first_cell = grid->cells[grid->order[first]];
    uint32_t length = grid->cells[grid->order[end - 1]] - first_cell + 2 * grid->slices + 1;
    uint32_t base = (first_cell - grid->slices) & grid->mask;
    uint32_t unwrapped = 1; // The first offset is 0.
    while (unwrapped < grid->row_count && base + grid->row_offsets[unwrapped] <= grid->mask) {
        unwrapped++;
    }
    run_list list = start_runs(grid, base + grid->row_offsets[unwrapped - 1], length, runs);
    for (uint32_t i = unwrapped; i < grid->row_count; i++) {
        add_run(&list, (base + grid->row_offsets[i]) & grid->mask);
    }
    for (uint32_t i = 0; i < unwrapped; i++) {
        add_run(&list, base + grid->row_offsets[i]);
    }
    return list.count;
}

// The cell of a box's lower corner, and how many it spans on each axis. It fails if that is too
// many to be worth listing.
static bool measure_box(const bwi_grid *grid, bw_vec3 lower, bw_vec3 upper, uint32_t *corner,
                        uint32_t spans[3]) {
    const float ends[3][2] = {{lower.x, upper.x}, {lower.y, upper.y}, {lower.z, upper.z}};
    *corner = grid->origin;
    for (int axis = 0; axis < (grid->row_count == 9 ? 3 : 2); axis++) {
        double from = ends[axis][0] * grid->scales[axis];
        double to = ends[axis][1] * grid->scales[axis];
        if (!(fabs(from) < 0x1p50 && to >= from && to - from < grid->mask)) {
            return false;
        }
        *corner += nearest_whole(from) * grid->strides[axis];
        spans[axis] = nearest_whole(to) - nearest_whole(from) + 1;
    }
    return (uint64_t)spans[1] * spans[2] <= MOST_BOX_ROWS;
}

void bwi_grid_visit_box(const bwi_grid *grid, bw_vec3 lower, bw_vec3 upper,
                        void (*visit)(void *context, bwi_run run), void *context) {
    uint32_t corner;
    uint32_t spans[3] = {1, 1, 1};
    if (grid->count == 0) {
        return;
    }
    if (!measure_box(grid, lower, upper, &corner, spans)) {
        visit(context, (bwi_run){0, grid->count});
        return;
    }
    bwi_keyed rows[MOST_BOX_ROWS] = {{0}};
    bwi_keyed spare[MOST_BOX_ROWS];
    uint32_t row_count = spans[1] * spans[2];
    for (uint32_t i = 0; i < row_count; i++) {
        uint32_t cell = corner + i % spans[1] * grid->strides[1] + i / spans[1] * grid->strides[2];
        rows[i].key = cell & grid->mask;
    }
    bwi_sort(rows, spare, row_count);
    bwi_run runs[MOST_BOX_ROWS + 1];
    run_list list = start_runs(grid, (uint32_t)rows[row_count - 1].key, spans[0], runs);
    for (uint32_t i = 0; i < row_count; i++) {
        add_run(&list, (uint32_t)rows[i].key);
    }
    for (uint32_t i = 0; i < list.count; i++) {
        visit(context, runs[i]);
    }
}
