// Debug drawing of a liquid: its particles, its bonds, and its colliders, drains and emitters.
#include "liquid/stages.h"

#include "space/sketch.h"

enum { COLLIDER_COLOR = 0x00e5ff, DRAIN_COLOR = 0xff5a4a, EMITTER_COLOR = 0x7dff6b, ARC = 24 };

static bwi_sketch sketch_from(const bwi_liquid *liquid, const bw_debug_draw *draw, bwi_place place,
                              bw_vec2 turn) {
    bw_position origin = liquid->def.origin;
    bw_vec3 offset =
        vec3((float)(origin.x - draw->origin.x + place.x),
             (float)(origin.y - draw->origin.y + place.y), (float)(origin.z - draw->origin.z));
    return (bwi_sketch){draw, {{turn.x, turn.y, 0}, {-turn.y, turn.x, 0}, {0, 0, 1}, offset}};
}

static void draw_line(const bwi_sketch *sketch, bw_vec2 start, bw_vec2 end, uint32_t color) {
    bwi_sketch_line(sketch, vec3(start.x, start.y, 0), vec3(end.x, end.y, 0), color);
}

static void draw_circle(const bwi_sketch *sketch, bw_vec2 center, float radius, uint32_t color) {
    bw_vec2 turn = turn_of(2 * BWI_PI / ARC);
    bw_vec2 arm = vec2(radius, 0);
    for (int i = 0; i < ARC; i++) {
        bw_vec2 next = vec2_turn(turn, arm);
        draw_line(sketch, vec2_add(center, arm), vec2_add(center, next), color);
        arm = next;
    }
}

static void draw_shape(const bwi_sketch *sketch, const bwi_shape2 *shape, uint32_t color) {
    for (uint32_t i = 0; shape->radius > 0 && i < shape->point_count; i++) {
        draw_circle(sketch, shape->points[i], shape->radius, color);
    }
    for (uint32_t i = 0; shape->point_count > 1 && i < shape->edge_count; i++) {
        bw_vec2 start = shape->points[i];
        bw_vec2 end = shape2_edge_end(shape, i);
        bw_vec2 left = vec2_left(vec2_unit_or(vec2_sub(end, start), vec2(1, 0)));
        bw_vec2 side = vec2_scale(left, shape->radius);
        draw_line(sketch, vec2_add(start, side), vec2_add(end, side), color);
        if (shape->radius > 0) {
            draw_line(sketch, vec2_sub(start, side), vec2_sub(end, side), color);
        }
    }
}

static void draw_objects(const bwi_liquid *liquid, const bw_debug_draw *draw) {
    for (uint32_t i = 0; i < liquid->fixtures.count; i++) {
        const bwi_fixture *fixture = fixture_at(liquid, i);
        bwi_sketch sketch = sketch_from(liquid, draw, fixture->mover.now.place, fixture->turn);
        draw_shape(&sketch, &fixture->shape, COLLIDER_COLOR);
    }
    for (uint32_t i = 0; i < liquid->drains.count; i++) {
        bwi_sketch sketch = sketch_from(liquid, draw, drain_at(liquid, i)->origin, vec2(1, 0));
        draw_shape(&sketch, &drain_at(liquid, i)->shape, DRAIN_COLOR);
    }
    for (uint32_t i = 0; i < liquid->emitters.count; i++) {
        const bwi_emitter *emitter = emitter_at(liquid, i);
        bwi_sketch sketch =
            sketch_from(liquid, draw, emitter->place, vec2_unit_or(emitter->velocity, vec2(0, -1)));
        float half_width = (float)emitter->row_length * liquid->def.spacing / 2;
        draw_line(&sketch, vec2(0, -half_width), vec2(0, half_width), EMITTER_COLOR);
        draw_line(&sketch, vec2(0, 0), vec2(vec2_length(emitter->velocity) / 10, 0), EMITTER_COLOR);
    }
}

void bwi_liquid_sketch(const bwi_liquid *liquid, const bw_debug_draw *draw) {
    bwi_sketch sketch = sketch_from(liquid, draw, liquid->state.shift, vec2(1, 0));
    const bw_vec2 *positions = liquid->shown[0].positions;
    for (uint32_t slot = 0; slot < liquid->count; slot++) {
        uint32_t id = liquid->memory.ids[slot];
        uint32_t color = liquid->labels[id].color >> 8;
        if (draw->overlays & BW_OVERLAY_PARTICLES) {
            bwi_sketch_point(&sketch, vec3(positions[slot].x, positions[slot].y, 0), color);
        }
        for (uint32_t i = 0;
             draw->overlays & BW_OVERLAY_CONSTRAINTS && i < liquid->lives[id].bond_count; i++) {
            uint32_t other = liquid->slots[liquid->bonds[id].ids[i]];
            if (other > slot) {
                draw_line(&sketch, positions[slot], positions[other], color);
            }
        }
    }
    if (draw->overlays & BW_OVERLAY_COLLIDERS) {
        draw_objects(liquid, draw);
    }
}
