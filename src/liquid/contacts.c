// Sorting the particles into the grid's order, and finding the diagonals that hold their contacts.
#include "liquid/kernels.h"
#include "liquid/stages.h"

#include <string.h>

enum { ROWS = 3, SLICES = 4 };

// Keeps bands in ascending order, and joins those that overlap, so that no pair is met twice.
static uint32_t add_band(bwi_band *bands, uint32_t count, bwi_band band) {
    if (band.first >= band.end) {
        return count;
    }
    if (count > 0 && band.first <= bands[count - 1].end) {
        bands[count - 1].end = band.end > bands[count - 1].end ? band.end : bands[count - 1].end;
        return count;
    }
    bands[count] = band;
    return count + 1;
}

// For a block whose rows run off the end of the grid's table.
static bwi_contacts bands_from_runs(const bwi_grid *grid, uint32_t first, uint32_t end) {
    bwi_run runs[BWI_GRID_MOST_RUNS];
    uint32_t run_count = bwi_grid_runs(grid, first, end, runs);
    bwi_contacts contacts = {0};
    for (uint32_t i = 0, count = 0; i < run_count; i++) {
        bwi_band band = {(int32_t)runs[i].first - (BWI_LANES - 1), (int32_t)runs[i].end};
        count = add_band(contacts.bands, count, band);
    }
    return contacts;
}

// The diagonals on which each lane meets the cells within reach of its own, in one row.
static inline bwi_band band_in_row(const uint32_t *starts, const uint32_t *cells, int32_t lanes,
                                   uint32_t width) {
    bwi_band band = {INT32_MAX, INT32_MIN};
    for (int32_t lane = 0; lane < lanes; lane++) {
        int32_t first = (int32_t)starts[cells[lane]] - lane;
        int32_t end = (int32_t)starts[cells[lane] + width] - lane;
        band.first = first < band.first ? first : band.first;
        band.end = end > band.end ? end : band.end;
    }
    return band;
}

static void order_bands(bwi_band *a, bwi_band *b) {
    if (b->first < a->first) {
        bwi_band earlier = *b;
        *b = *a;
        *a = earlier;
    }
}

static inline bwi_contacts find_bands(const bwi_grid *grid, uint32_t first, uint32_t lanes) {
    uint32_t first_cell = grid->cells[grid->order[first]];
    uint32_t cells[BWI_LANES] = {0};
    for (uint32_t lane = 0; lane < lanes; lane++) {
        cells[lane] = grid->cells[grid->order[first + lane]] - first_cell;
    }
    uint32_t width = 2 * grid->slices + 1;
    bwi_band rows[ROWS];
    for (uint32_t row = 0; row < ROWS; row++) {
        uint32_t offset = grid->row_offsets[(row + ROWS - 1) % ROWS];
        uint32_t corner = (first_cell + offset - grid->slices) & grid->mask;
        if (corner + cells[lanes - 1] + width > grid->mask + 1) {
            return bands_from_runs(grid, first, first + lanes);
        }
        rows[row] = band_in_row(grid->starts + corner, cells, (int32_t)lanes, width);
    }
    order_bands(&rows[0], &rows[1]);
    order_bands(&rows[1], &rows[2]);
    order_bands(&rows[0], &rows[1]);
    bwi_contacts contacts = {0};
    for (uint32_t row = 0, count = 0; row < ROWS; row++) {
        count = add_band(contacts.bands, count, rows[row]);
    }
    return contacts;
}

static void reorder(void *context, bwi_chunk chunk) {
    const bwi_liquid *liquid = context;
    const bwi_flow from = liquid->motion;
    const bwi_flow to = liquid->spare_motion;
    const bwi_memory old = liquid->memory;
    const bwi_memory new = liquid->spare_memory;
    const uint32_t *order = liquid->grid.order;
    for (uint32_t slot = chunk.first; slot < chunk.end; slot++) {
        uint32_t source = order[slot];
        to.x[slot] = from.x[source];
        to.y[slot] = from.y[source];
        to.vx[slot] = from.vx[source];
        to.vy[slot] = from.vy[source];
    }
    for (uint32_t slot = chunk.first; slot < chunk.end; slot++) {
        uint32_t source = order[slot];
        new.strain[slot] = old.strain[source];
        new.eased[slot] = old.eased[source];
        new.allowance[slot] = old.allowance[source];
        new.ids[slot] = old.ids[source];
    }
    if (liquid->mixture.most[BWI_FIRMNESS] == 0) {
        memset(&new.shift_x[chunk.first], 0, (chunk.end - chunk.first) * sizeof(float));
        memset(&new.shift_y[chunk.first], 0, (chunk.end - chunk.first) * sizeof(float));
        return;
    }
    for (uint32_t slot = chunk.first; slot < chunk.end; slot++) {
        new.shift_x[slot] = old.shift_x[order[slot]];
        new.shift_y[slot] = old.shift_y[order[slot]];
    }
}

static void spread_traits(const bwi_liquid *liquid, bwi_chunk chunk) {
    for (uint32_t slot = chunk.first; slot < chunk.end; slot++) {
        const float *traits = liquid->mixture.traits[label_at(liquid, slot)->material];
        for (int trait = 0; trait < BWI_TRAITS; trait++) {
            liquid->traits[trait][slot] = traits[trait];
        }
        bool is_elastic = life_at(liquid, slot)->bond_count > 0;
        liquid->traits[BWI_BODY][slot] =
            is_elastic ? -1.0f - (float)label_at(liquid, slot)->group : (float)slot;
    }
}

static void link_blocks(void *context, bwi_chunk chunk) {
    const bwi_liquid *liquid = context;
    uint32_t slot = chunk.first;
    for (; slot + BWI_LANES <= chunk.end; slot += BWI_LANES) {
        liquid->contacts[slot / BWI_LANES] = find_bands(&liquid->grid, slot, BWI_LANES);
    }
    if (slot < chunk.end) {
        liquid->contacts[slot / BWI_LANES] = find_bands(&liquid->grid, slot, chunk.end - slot);
    }
    liquid->kernels->trim(liquid, chunk.first, chunk.end);
    if (!liquid->mixture.plain) {
        spread_traits(liquid, chunk);
    }
}

void bwi_contacts_find(bwi_liquid *liquid, const bwi_liquid_time *time) {
    bwi_hand *hand = time->hand;
    bwi_grid_points points = {{liquid->motion.x, liquid->motion.y, NULL},
                              1,
                              liquid->count,
                              liquid->mixture.reach,
                              SLICES};
    bwi_grid_sort(&liquid->grid, &points, hand);
    bwi_pass(hand, liquid->count, BWI_LIQUID_GRAIN, reorder, liquid);
    liquid_swap_motion(liquid);
    bwi_memory memory = liquid->memory;
    liquid->memory = liquid->spare_memory;
    liquid->spare_memory = memory;
    stopwatch_lap(time->stopwatch, BW_STAGE_SORT);
    bwi_pass(hand, liquid->count, BWI_LIQUID_GRAIN, link_blocks, liquid);
}

void bwi_slots_update(bwi_liquid *liquid) {
    for (uint32_t slot = 0; slot < liquid->count; slot++) {
        liquid->slots[liquid->memory.ids[slot]] = slot;
    }
}
