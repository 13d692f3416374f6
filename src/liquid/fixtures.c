// Colliders as geometry: their edges in the solver's space, and what is inside them.
#include "liquid/stages.h"

#include "base/sized.h"

#include <billow/collider.h>

// An edge's index must fit a float.
enum { MOST_EDGES = 1 << 20 };

void bw_liquid_collider_def_init(bw_liquid_collider_def *def, uint32_t size) {
    const bw_liquid_collider_def defaults = {.groups = 1, .friction = 0.6f};
    bwi_sized_init(def, size, &defaults, sizeof defaults);
}

static bw_status check_def(const bw_liquid_collider_def *def, bw_error *error) {
    bw_status status = bwi_number_check(def->friction, "friction", error);
    if (status == BW_OK && def->friction < 0) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE, "friction is %g", def->friction);
    }
    if (status == BW_OK && def->groups > BW_ALL_GROUPS) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE, "groups is 0x%x, and has only 16 bits",
                        def->groups);
    }
    return status == BW_OK ? bwi_pose2_check(def->pose, error) : status;
}

static bw_status reserve_edges(bwi_liquid *liquid, uint32_t count, bw_error *error) {
    if (count > MOST_EDGES) {
        return bwi_fail(error, BW_ERROR_LIMIT, "a liquid's colliders may have %d edges in all",
                        MOST_EDGES);
    }
    bwi_arena *arena = &liquid->arena;
    bwi_edges *edges = &liquid->edges;
    uint32_t blocks = blocks_for(count);
    bwi_edge *items = bwi_arena_reserve(arena, edges->items, count, sizeof *items);
    bwi_boxes *boxes = bwi_arena_reserve(arena, edges->boxes, blocks, sizeof *boxes);
    bwi_boxes *bundles =
        bwi_arena_reserve(arena, edges->bundles, blocks_for(blocks), sizeof *boxes);
    edges->items = items ? items : edges->items;
    edges->boxes = boxes ? boxes : edges->boxes;
    edges->bundles = bundles ? bundles : edges->bundles;
    return items && boxes && bundles ? BW_OK : bwi_fail_memory(error);
}

bw_status bwi_fixture_create(bwi_liquid *liquid, const bw_liquid_collider_def *given, uint64_t *id,
                             bw_error *error) {
    bw_liquid_collider_def def = bw_liquid_collider_def_default();
    bwi_shape2 shape;
    bw_status status = bwi_sized_read(&def, given, "bw_liquid_collider_def", error);
    if (status != BW_OK || (status = check_def(&def, error)) != BW_OK ||
        (status = bwi_shape2_read(&shape, &def.shape, false, &liquid->arena, error)) != BW_OK) {
        return status;
    }
    status = reserve_edges(liquid, liquid->edges.count + shape.edge_count, error);
    bwi_fixture *fixture =
        status == BW_OK ? bwi_roster_add(liquid, &liquid->fixtures, sizeof *fixture) : NULL;
    if (!fixture) {
        bwi_arena_release(&liquid->arena, shape.points);
        return status == BW_OK ? bwi_fail_memory(error) : status;
    }
    fixture->shape = shape;
    fixture->user = def.user;
    fixture->groups = def.groups;
    fixture->friction = def.friction;
    fixture->reports_contacts = def.reports_contacts;
    liquid->edges.count += shape.edge_count;
    liquid->edges.are_laid = false;
    *id = fixture->id;
    bwi_mover_give_pose(liquid, fixture, def.pose, true);
    return BW_OK;
}

void bwi_fixture_destroy(bwi_liquid *liquid, bwi_fixture *fixture) {
    liquid->edges.count -= fixture->shape.edge_count;
    liquid->edges.are_laid = false;
    bwi_arena_release(&liquid->arena, fixture->shape.points);
    bwi_roster_remove(&liquid->fixtures, sizeof *fixture, fixture);
    liquid_wake(liquid);
}

static void set_box(bwi_boxes *blocks, uint32_t index, bwi_box2 box) {
    bwi_boxes *block = &blocks[index / BWI_LANES];
    uint32_t lane = index % BWI_LANES;
    block->lower_x.lanes[lane] = box.lower.x;
    block->lower_y.lanes[lane] = box.lower.y;
    block->upper_x.lanes[lane] = box.upper.x;
    block->upper_y.lanes[lane] = box.upper.y;
}

static void bundle_blocks(const bwi_edges *edges, uint32_t first, uint32_t end) {
    for (uint32_t index = first; index < end; index++) {
        const bwi_boxes *block = &edges->boxes[index];
        bwi_box2 box = box2_empty();
        for (int lane = 0; lane < BWI_LANES; lane++) {
            box = box2_join(box,
                            (bwi_box2){{block->lower_x.lanes[lane], block->lower_y.lanes[lane]},
                                       {block->upper_x.lanes[lane], block->upper_y.lanes[lane]}});
        }
        set_box(edges->bundles, index, box);
    }
}

static bwi_box2 box_of_sweep(const bwi_edge *edge) {
    bwi_box2 box = box2_add((bwi_box2){edge->start, edge->start}, edge->old_start);
    box = box2_add(box, vec2_add_scaled(edge->start, edge->direction, edge->length));
    box = box2_add(box, vec2_add_scaled(edge->old_start, edge->old_direction, edge->length));
    return box2_grow(box, edge->radius + BWI_WALL_RANGE);
}

// In double precision, since a shape's points may be far from its own origin.
static bw_vec2 fixture_to_solver(const bwi_liquid *liquid, const bwi_fixture *fixture,
                                 bw_vec2 point) {
    bwi_place place = fixture->mover.now.place;
    double cosine = fixture->turn.x;
    double sine = fixture->turn.y;
    return place_to_solver(liquid, (bwi_place){place.x + cosine * point.x - sine * point.y,
                                               place.y + sine * point.x + cosine * point.y});
}

static bw_vec2 solver_to_fixture(const bwi_liquid *liquid, const bwi_fixture *fixture,
                                 bw_vec2 point) {
    return vec2_unturn(fixture->turn, solver_from(liquid, point, fixture->mover.now.place));
}

void bwi_fixture_lay(bwi_liquid *liquid, bwi_fixture *fixture, bool sweeps) {
    const bwi_shape2 *shape = &fixture->shape;
    bwi_edges *edges = &liquid->edges;
    fixture->pivot = fixture_to_solver(liquid, fixture, fixture->mover.center);
    for (uint32_t i = 0; i < shape->edge_count; i++) {
        bwi_edge *edge = &edges->items[fixture->first_edge + i];
        bw_vec2 line = vec2_sub(shape2_edge_end(shape, i), shape->points[i]);
        bw_vec2 start = fixture_to_solver(liquid, fixture, shape->points[i]);
        bw_vec2 direction = vec2_turn(fixture->turn, vec2_unit_or(line, vec2(1, 0)));
        *edge = (bwi_edge){.old_start = sweeps ? edge->start : start,
                           .old_direction = sweeps ? edge->direction : direction,
                           .start = start,
                           .direction = direction,
                           .length = vec2_length(line) / liquid->def.spacing,
                           .radius = shape->radius / liquid->def.spacing,
                           .fixture = (uint32_t)(fixture - fixture_at(liquid, 0))};
        set_box(edges->boxes, fixture->first_edge + i, box_of_sweep(edge));
    }
    bundle_blocks(edges, fixture->first_edge / BWI_LANES,
                  blocks_for(fixture->first_edge + shape->edge_count));
}

void bwi_fixtures_lay(bwi_liquid *liquid) {
    bwi_edges *edges = &liquid->edges;
    uint32_t blocks = blocks_for(edges->count);
    for (uint32_t i = edges->count; i < blocks * BWI_LANES; i++) {
        set_box(edges->boxes, i, box2_empty());
    }
    for (uint32_t i = blocks; i < blocks_for(blocks) * BWI_LANES; i++) {
        set_box(edges->bundles, i, box2_empty());
    }
    for (uint32_t i = 0, first_edge = 0; i < liquid->fixtures.count; i++) {
        bwi_fixture *fixture = fixture_at(liquid, i);
        fixture->first_edge = first_edge;
        first_edge += fixture->shape.edge_count;
        bwi_fixture_lay(liquid, fixture, false);
    }
    edges->are_laid = true;
}

static bool touches(const bwi_liquid *liquid, const bwi_fixture *fixture, uint32_t material) {
    return material_touches(liquid->state.materials[material], fixture->groups);
}

bool bwi_fixtures_cover(const bwi_liquid *liquid, bwi_place place, bw_material material,
                        float margin) {
    for (uint32_t i = 0; i < liquid->fixtures.count; i++) {
        const bwi_fixture *fixture = fixture_at(liquid, i);
        bwi_place origin = fixture->mover.now.place;
        bw_vec2 offset = vec2((float)(place.x - origin.x), (float)(place.y - origin.y));
        if (touches(liquid, fixture, material) &&
            bwi_shape2_covers(&fixture->shape, vec2_unturn(fixture->turn, offset),
                              margin * liquid->def.spacing)) {
            return true;
        }
    }
    return false;
}

bool bwi_fixtures_block(const bwi_liquid *liquid, bw_vec2 from, bw_vec2 to, bw_material material,
                        const bwi_fixture *ignored) {
    for (uint32_t i = 0; i < liquid->fixtures.count; i++) {
        const bwi_fixture *fixture = fixture_at(liquid, i);
        if (fixture != ignored && touches(liquid, fixture, material) &&
            bwi_shape2_meets(&fixture->shape, solver_to_fixture(liquid, fixture, from),
                             solver_to_fixture(liquid, fixture, to))) {
            return true;
        }
    }
    return false;
}

// By the shortest way that has no other collider across it. From a round part, that may be up to a
// right angle aside, so never through a thick wall.
static bool leave(bwi_liquid *liquid, uint32_t slot, const bwi_fixture *fixture, bw_vec2 local) {
    static const bw_vec2 turns[] = {{1, 0}, {0.8f, 0.6f}, {0.8f, -0.6f}, {0, 1}, {0, -1}};
    const bwi_shape2 *shape = &fixture->shape;
    bw_material material = (bw_material)label_at(liquid, slot)->material;
    bw_vec2 from = motion_position(&liquid->motion, slot);
    bool enclosed = bwi_shape2_encloses(shape, local);
    float clearance = shape->radius + BWI_RADIUS * liquid->def.spacing;
    float least = INFINITY;
    for (uint32_t i = 0; i < shape->edge_count; i++) {
        bw_vec2 nearest = nearest_on_segment(shape->points[i], shape2_edge_end(shape, i), local);
        bw_vec2 way = enclosed ? vec2_sub(nearest, local) : vec2_sub(local, nearest);
        for (size_t turn = 0; turn < (enclosed ? 1 : sizeof turns / sizeof *turns); turn++) {
            bw_vec2 exit = vec2_add_scaled(
                nearest, vec2_turn(turns[turn], vec2_unit_or(way, vec2(0, 1))), clearance);
            bw_vec2 to = fixture_to_solver(liquid, fixture, exit);
            float distance = vec2_length(vec2_sub(exit, local));
            if (distance < least && !bwi_shape2_covers(shape, exit, 0) &&
                !bwi_fixtures_block(liquid, from, to, material, fixture)) {
                least = distance;
                bwi_particle_put(liquid, slot, to);
            }
        }
    }
    return least < INFINITY;
}

bool bwi_fixture_expel(bwi_liquid *liquid, const bwi_fixture *fixture, uint32_t slot) {
    bw_vec2 local = solver_to_fixture(liquid, fixture, motion_position(&liquid->motion, slot));
    return !bwi_shape2_covers(&fixture->shape, local, 0) ||
           !touches(liquid, fixture, label_at(liquid, slot)->material) ||
           leave(liquid, slot, fixture, local);
}

bool bwi_fixtures_expel(bwi_liquid *liquid, uint32_t slot) {
    bool is_free = true;
    for (uint32_t i = 0; i < liquid->fixtures.count; i++) {
        is_free &= bwi_fixture_expel(liquid, fixture_at(liquid, i), slot);
    }
    return is_free;
}
