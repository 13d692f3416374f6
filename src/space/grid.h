// The sorted cell grid: which points, in 2D or 3D, may lie within a reach of which.
//
// Cells are one reach high and deep, and a slice of a reach long, so that a row of them is finely
// sorted along x. A cell's number is x + y * row_stride + z * layer_stride, modulo the size of a
// table that grows with the points and not with their extent. Points are sorted by that number, and
// a point's place in that order is its slot. So the candidates near any stretch of slots are three
// runs of slots in 2D, and nine in 3D. Far points may share a number: callers test the distance.
#ifndef BILLOW_SPACE_GRID_H
#define BILLOW_SPACE_GRID_H

#include "base/crew.h"

// One more than the rows around a point, since one of them may cross the end of the table.
enum { BWI_GRID_MOST_RUNS = 10 };

// Slots first to end - 1.
typedef struct bwi_run {
    uint32_t first;
    uint32_t end;
} bwi_run;

typedef struct bwi_grid_points {
    const float *axes[3]; // The first point's x, y and z. A null z makes the grid 2D.
    uint32_t stride;      // In floats: 1 for component arrays.
    uint32_t count;       // At most the grid's capacity.
    float reach;          // Above 0. It may differ from one sort to the next.
    uint32_t slices;      // Cells in a reach along x, from 1 to 16. More give tighter runs.
} bwi_grid_points;

typedef struct bwi_grid {
    uint32_t *order;  // The point in each slot. Points of one cell keep their order.
    uint32_t *cells;  // The cell of each point.
    uint32_t *starts; // The first slot of each cell, and then the count.
    uint32_t count;
    uint32_t mask; // The table's size, less 1.
    uint32_t slices;
    uint32_t row_count;
    uint32_t row_offsets[9]; // From a cell to the same place in each row around it, ascending.
    double scales[3];        // Cells in a unit of length.
    uint32_t strides[3];
    uint32_t origin; // Added to every cell's number.
    uint32_t most_cells;
    bwi_run *batch_cells; // The range of the cells in each batch of points.
} bwi_grid;

// Takes 8 bytes a point, and 4 a cell. The table has `cells_per_point` for each point, rounded up
// to a power of two: 4 suits most uses. The caller checks the arena for failure.
bwi_grid bwi_grid_create(uint32_t capacity, uint32_t cells_per_point, bwi_arena *arena);

// The result depends only on the points, their order and the grid's size. Any float is allowed as a
// coordinate. The grid keeps no pointer to them.
void bwi_grid_sort(bwi_grid *grid, const bwi_grid_points *points, bwi_hand *hand);

// Runs that hold every point within the reach, on each axis, of a point in slots first to end - 1,
// those included. They ascend, are not empty, and do not overlap. Returns their number.
uint32_t bwi_grid_runs(const bwi_grid *grid, uint32_t first, uint32_t end,
                       bwi_run runs[BWI_GRID_MOST_RUNS]);

// Calls `visit` for runs of the same kind that hold every point that was in a box when sorted.
void bwi_grid_visit_box(const bwi_grid *grid, bw_vec3 lower, bw_vec3 upper,
                        void (*visit)(void *context, bwi_run run), void *context);

#endif
