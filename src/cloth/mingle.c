#include "cloth/cloth.h"

#include <string.h>

// A share of an edge. A search foresees movement only as a straight line.
static const float margin_share = 0.25f;

bwi_mingling *bwi_mingling_create(uint32_t blocks, bwi_arena *arena) {
    enum { CELLS_A_PATCH = 4, BATCHES_A_BLOCK = 2 * BWI_QUADS_A_VERTEX };
    size_t slots = (size_t)blocks * BWI_LANES;
    uint32_t patches = blocks + most_swatches(blocks);
    uint32_t batches = BATCHES_A_BLOCK * blocks + 2 * BWI_MOST_PARTNERS;
    bwi_mingling memory = {.grid = bwi_grid_create(patches, CELLS_A_PATCH, arena)};
    memory.swatches = bwi_new(arena, bwi_swatch_bounds, most_swatches(blocks));
    memory.patches = bwi_new(arena, bwi_patch, patches);
    memory.sorted = bwi_new(arena, bwi_patches, blocks_for(patches));
    memory.room = (bwi_pair_list){bwi_new(arena, bwi_pairs, batches), 0, batches * BWI_LANES, 0};
    memory.pushes = bwi_new(arena, bwi_point, (3 + 2 * BWI_MOST_PARTNERS) * slots);
    if (arena->failed) {
        return NULL;
    }
    memory.own = memory.pushes + slots;
    memory.other = memory.own + slots;
    for (size_t i = 0; i < BWI_MOST_PARTNERS; i++) {
        memory.brushes[i].from = memory.other + (2 * i + 1) * slots;
        memory.brushes[i].to = memory.brushes[i].from + slots;
    }
    return bwi_arena_copy(arena, &memory, 1, sizeof memory);
}

static float distance_between(const bwi_cloth *a, const bwi_cloth *b) {
    return max_float(a->state.parameters[BW_CLOTH_CLOTH_COLLISION],
                     b->state.parameters[BW_CLOTH_CLOTH_COLLISION]);
}

// Takes as much of the room as the pairs need.
static bwi_pair_list find_pairs(const bwi_surroundings *around, bwi_search search) {
    bwi_mingling *memory = around->scratch->mingling;
    bwi_pair_list list = {memory->room.batches + memory->used_batches, 0,
                          memory->room.capacity - memory->used_batches * BWI_LANES, 0};
    uint32_t count = search.of_quads->swatch_count + search.of_vertices->block_count;
    if (search.of_quads->swatch_count == 0) {
        return list;
    }
    search.swatches = memory->swatches;
    search.patches = memory->patches;
    search.sorted = memory->sorted;
    search.margin = margin_share * search.of_quads->typical_edge;
    search.grid = &memory->grid;
    search.reach = around->kernels->bound_patches(&search) + search.distance + search.margin;
    if (!(search.reach < 1e6f)) {
        return list;
    }
    const bw_vec3 *first = &memory->patches->center;
    bwi_grid_sort(&memory->grid,
                  &(bwi_grid_points){{&first->x, &first->y, &first->z},
                                     sizeof(bwi_patch) / sizeof(float),
                                     count,
                                     search.reach,
                                     4},
                  NULL);
    around->kernels->pair_up(&search, &list);
    memory->dropped += list.dropped;
    memory->used_batches += blocks_for(list.count);
    return list;
}

// Puts the fixed particles where a pose has them.
static void place_fixed(const bwi_cloth *cloth, const bwi_surroundings *around,
                        const bwi_affine *joints, bwi_point *points) {
    const bwi_fabric *fabric = cloth->fabric;
    bwi_cloth_skin(cloth, around, joints, false, &around->scratch->now);
    around->kernels->to_points(around->scratch->now.positions, fabric->moving_blocks,
                               fabric->block_count, points);
}

static void trace_partner(const bwi_surroundings *around, float seconds, bwi_brush *brush) {
    const bwi_cloth *other = brush->partner.cloth;
    const bwi_fabric *fabric = other->fabric;
    memcpy(brush->partner.has_stepped ? brush->to : brush->from, other->points,
           sizeof(bwi_point) * fabric->block_count * BWI_LANES);
    if (brush->partner.has_stepped) {
        around->kernels->to_points(other->before, 0, fabric->moving_blocks, brush->from);
        place_fixed(other, around, around->joints_from, brush->from);
    } else {
        around->kernels->coast(fabric, other->points, other->previous,
                               seconds / other->state.substep_seconds, brush->to);
        place_fixed(other, around, around->joints_to, brush->to);
    }
}

static bool are_near(const bwi_extent *a, const bwi_extent *b, float distance) {
    return bounds_gap(a->bounds, b->bounds) < a->travel + b->travel + distance;
}

// Returns whether there are any.
static bool pair_with(const bwi_cloth *cloth, const bwi_surroundings *around, float seconds,
                      const bwi_extent *own_extent, bwi_brush *brush) {
    bwi_mingling *memory = around->scratch->mingling;
    const bwi_cloth *other = brush->partner.cloth;
    float distance = distance_between(cloth, other);
    trace_partner(around, seconds, brush);
    bwi_extent extent = around->kernels->measure_extent(other->fabric, brush->from, brush->to);
    if (!are_near(own_extent, &extent, distance + cloth->fabric->typical_edge)) {
        return false;
    }
    around->kernels->blend_points(other->fabric, brush->from, brush->to, 0.5f, memory->other);
    brush->own_vertices =
        find_pairs(around, (bwi_search){cloth->fabric, other->fabric, memory->own, memory->other,
                                        cloth->points, brush->from, .distance = distance});
    brush->own_quads =
        find_pairs(around, (bwi_search){other->fabric, cloth->fabric, memory->other, memory->own,
                                        brush->from, cloth->points, .distance = distance});
    return brush->own_vertices.count + brush->own_quads.count > 0;
}

void bwi_cloth_find_pairs(const bwi_cloth *cloth, const bwi_surroundings *around, float seconds) {
    const bwi_fabric *fabric = cloth->fabric;
    bwi_mingling *memory = around->scratch->mingling;
    float distance = cloth->state.parameters[BW_CLOTH_SELF_COLLISION];
    memory->used_batches = memory->brush_count = memory->self.count = 0;
    around->kernels->coast(fabric, cloth->points, cloth->previous,
                           seconds / 2 / cloth->state.substep_seconds, memory->own);
    if (distance > 0) {
        memory->self =
            find_pairs(around, (bwi_search){fabric, fabric, memory->own, memory->own, cloth->points,
                                            cloth->points, true, .distance = distance});
    }
    if (around->partner_count == 0) {
        return;
    }
    bwi_extent extent = around->kernels->measure_extent(fabric, cloth->points, memory->own);
    for (uint32_t i = 0; i < around->partner_count; i++) {
        if (memory->brush_count == BWI_MOST_PARTNERS) {
            const bwi_cloth *other = around->partners[i].cloth;
            bwi_extent there =
                around->kernels->measure_extent(other->fabric, other->points, other->points);
            memory->dropped += are_near(&extent, &there, distance_between(cloth, other));
            continue;
        }
        bwi_brush *brush = &memory->brushes[memory->brush_count];
        brush->partner = around->partners[i];
        memory->brush_count += pair_with(cloth, around, seconds, &extent, brush);
    }
}

// Each of two cloths takes half of a push in its own step, and so leaves the other half to be felt.
static bool part_from(const bwi_cloth *cloth, const bwi_surroundings *around,
                      const bwi_target *target, const bwi_brush *brush, const bwi_parting *self) {
    const bwi_mingling *memory = around->scratch->mingling;
    const bwi_cloth *other = brush->partner.cloth;
    around->kernels->blend_points(other->fabric, brush->from, brush->to, target->start_fraction,
                                  memory->own);
    around->kernels->blend_points(other->fabric, brush->from, brush->to, target->fraction,
                                  memory->other);
    bwi_party them = {memory->own, memory->other, NULL};
    float distance = distance_between(cloth, other);
    bool pushed = around->kernels->part(
        &(bwi_parting){self->vertices, them, distance, self->friction, brush->partner.has_stepped},
        &brush->own_vertices);
    return around->kernels->part(&(bwi_parting){them, self->quads, distance, self->friction,
                                                brush->partner.has_stepped},
                                 &brush->own_quads) ||
           pushed;
}

void bwi_cloth_part(bwi_cloth *cloth, const bwi_surroundings *around, const bwi_target *target) {
    const bwi_mingling *memory = around->scratch->mingling;
    const float *parameters = cloth->state.parameters;
    bwi_party own = {around->scratch->starts, cloth->points, memory->pushes};
    bwi_parting self = {own, own, parameters[BW_CLOTH_SELF_COLLISION],
                        parameters[BW_CLOTH_FRICTION], false};
    bool pushed = around->kernels->part(&self, &memory->self);
    for (uint32_t i = 0; i < memory->brush_count; i++) {
        pushed |= part_from(cloth, around, target, &memory->brushes[i], &self);
    }
    if (pushed) {
        around->kernels->apply_pushes(cloth->fabric, memory->pushes, cloth->points);
    }
}
