// Where particles come from and go: emitters, drains and lifetimes, and the events that tell of it.
#include "liquid/stages.h"

#include "base/sized.h"

void bw_liquid_emitter_def_init(bw_liquid_emitter_def *def, uint32_t size) {
    const bw_liquid_emitter_def defaults = {0};
    bwi_sized_init(def, size, &defaults, sizeof defaults);
}

bw_status bwi_emitter_aim(const bwi_liquid *liquid, bwi_emitter *emitter, bw_vec2 position,
                          bw_vec2 velocity, bw_error *error) {
    bw_status status = bwi_vec2_check(position, "the emitter's position", error);
    if (status == BW_OK && (status = bwi_vec2_check(velocity, "the velocity", error)) == BW_OK) {
        emitter->place = place_of(liquid, position);
        emitter->velocity = velocity;
    }
    return status;
}

bw_status bwi_emitter_create(bwi_liquid *liquid, const bw_liquid_emitter_def *given, uint64_t *id,
                             bw_error *error) {
    bw_liquid_emitter_def def = bw_liquid_emitter_def_default();
    bwi_emitter made = {0};
    bw_status status = bwi_sized_read(&def, given, "bw_liquid_emitter_def", error);
    if (status != BW_OK ||
        (status = bwi_particle_def_read(&made.particle, def.particle, error)) != BW_OK ||
        (status = bwi_number_check(def.width, "the emitter's width", error)) != BW_OK ||
        (status = bwi_emitter_aim(liquid, &made, def.position, made.particle.velocity, error)) !=
            BW_OK) {
        return status;
    }
    float row_length = max_float(floorf(def.width / liquid->def.spacing + 0.5f), 1);
    if (def.width < 0 || row_length > (float)liquid->def.capacity) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE,
                        "the emitter's width is %g m, outside its range of 0 to %g", def.width,
                        liquid->def.spacing * (float)liquid->def.capacity);
    }
    bwi_emitter *emitter = bwi_roster_add(liquid, &liquid->emitters, sizeof *emitter);
    if (!emitter) {
        return bwi_fail_memory(error);
    }
    made.row_length = (uint32_t)row_length;
    *id = made.id = emitter->id;
    *emitter = made;
    return BW_OK;
}

bw_status bwi_drain_create(bwi_liquid *liquid, const bw_shape2 *given, uint64_t *id,
                           bw_error *error) {
    bwi_shape2 shape;
    bw_status status = bwi_shape2_read(&shape, given, true, &liquid->arena, error);
    if (status != BW_OK) {
        return status;
    }
    bwi_drain *drain = bwi_roster_add(liquid, &liquid->drains, sizeof *drain);
    if (!drain) {
        bwi_arena_release(&liquid->arena, shape.points);
        return bwi_fail_memory(error);
    }
    drain->shape = shape;
    drain->origin = liquid->state.shift;
    *id = drain->id;
    return BW_OK;
}

bw_liquid_event *bwi_event_add(bwi_liquid *liquid, bw_liquid_event_kind kind, uint32_t slot) {
    bwi_report *report = &liquid->reports[1];
    if (report->stats.event_count == liquid->def.event_capacity) {
        report->stats.dropped_events++;
        return NULL;
    }
    const bwi_label *label = label_at(liquid, slot);
    bw_liquid_event *event = &report->events[report->stats.event_count++];
    *event = (bw_liquid_event){
        .kind = kind,
        .material = (bw_material)label->material,
        .particle = {label->handle},
        .particle_user = label->user,
        .position = solver_to_caller(liquid, motion_position(&liquid->motion, slot))};
    return event;
}

// Rows wait behind the nozzle's mouth only in thought: each appears where it would have got to.
static void emit(bwi_liquid *liquid, bwi_emitter *emitter, float seconds) {
    float given_speed = vec2_length(emitter->velocity);
    float speed = min_float(given_speed, liquid->state.parameters[BW_LIQUID_MAX_SPEED]);
    if (speed == 0) {
        return;
    }
    float lead = emitter->due;
    uint32_t rows = lead >= 0 ? (uint32_t)min_float(lead, (float)liquid->def.capacity) + 1 : 0;
    uint64_t wanted = (uint64_t)rows * emitter->row_length;
    uint32_t room = bwi_particles_room(liquid);
    uint32_t count = wanted < room ? (uint32_t)wanted : room;
    emitter->due += speed * seconds / liquid->def.spacing - (float)rows;
    liquid->reports[1].stats.dropped_particles += (uint32_t)(wanted - count);
    if (count == 0) {
        return;
    }
    bw_vec2 forward = vec2_scale(emitter->velocity, 1 / given_speed);
    bw_particle_def particle = emitter->particle;
    particle.velocity = vec2_scale(forward, speed);
    bwi_particles_make_room(liquid, count, emitter->place, true);
    uint32_t first = liquid->count;
    bw_vec2 mouth = place_to_solver(liquid, emitter->place);
    bool is_open = !bwi_fixtures_cover(liquid, emitter->place, particle.material, 0);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = i / emitter->row_length;
        // In perfect rows, a falling stream would pull apart into a ladder.
        float scatter = (float)((uint32_t)liquid->state.births * 0x9e3779b9u >> 16) / 65536 - 0.5f;
        float across = (float)(i % emitter->row_length) - (float)(emitter->row_length - 1) / 2;
        float stagger = i % emitter->row_length % 2 ? 0.65f : 0.15f;
        bw_vec2 offset =
            vec2(lead - (float)row + stagger + 0.3f * scatter, across + 0.1f * scatter);
        bw_vec2 position = vec2_add(mouth, vec2_turn(forward, offset));
        bw_vec2 start = vec2_add(mouth, vec2_turn(forward, vec2(0, offset.y)));
        if (is_open && bwi_fixtures_block(liquid, mouth, start, particle.material, NULL)) {
            continue; // This part of the nozzle is beyond a wall.
        }
        bool blocked = bwi_fixtures_block(liquid, start, position, particle.material, NULL);
        bwi_particle_add(liquid, &particle, blocked ? start : position);
    }
    if (liquid->count > first) {
        bwi_particles_welcome(liquid, first);
    }
}

static void drain(bwi_liquid *liquid, const bwi_drain *sink) {
    bwi_place origin = sink->origin;
    bwi_box2 bounds = sink->shape.bounds;
    bwi_box2 box = {
        place_to_solver(liquid, (bwi_place){origin.x + bounds.lower.x, origin.y + bounds.lower.y}),
        place_to_solver(liquid, (bwi_place){origin.x + bounds.upper.x, origin.y + bounds.upper.y})};
    for (uint32_t slot = liquid->count; slot-- > 0;) {
        bw_vec2 position = motion_position(&liquid->motion, slot);
        bw_vec2 before = liquid->before[liquid->memory.ids[slot]];
        if (box2_meets(box, box2_add((bwi_box2){before, before}, position)) &&
            bwi_shape2_meets(&sink->shape, solver_from(liquid, before, origin),
                             solver_from(liquid, position, origin))) {
            bw_liquid_event *event = bwi_event_add(liquid, BW_EVENT_DRAINED, slot);
            if (event) {
                event->drain.id = sink->id;
            }
            bwi_particle_remove(liquid, slot);
        }
    }
}

static void expire(bwi_liquid *liquid) {
    liquid->state.has_lifetimes = false;
    for (uint32_t slot = liquid->count; slot-- > 0;) {
        double death = life_at(liquid, slot)->death;
        liquid->state.has_lifetimes |= death < INFINITY;
        if (death <= liquid->state.time) {
            bwi_event_add(liquid, BW_EVENT_EXPIRED, slot);
            bwi_particle_remove(liquid, slot);
        }
    }
}

void bwi_sources_pour(bwi_liquid *liquid, float seconds) {
    for (uint32_t i = 0; i < liquid->emitters.count; i++) {
        emit(liquid, emitter_at(liquid, i), seconds);
    }
}

void bwi_sources_expire(bwi_liquid *liquid) {
    if (liquid->state.has_lifetimes) {
        expire(liquid);
    }
}

void bwi_sources_remove(bwi_liquid *liquid) {
    for (uint32_t i = 0; i < liquid->drains.count; i++) {
        drain(liquid, drain_at(liquid, i));
    }
    bwi_sources_expire(liquid);
}

static void report_touch(bwi_liquid *liquid, bw_liquid_event_kind kind, uint32_t slot,
                         uint32_t collider) {
    const bwi_fixture *fixture = bwi_roster_find(&liquid->fixtures, sizeof *fixture, collider);
    bw_liquid_event *event = fixture ? bwi_event_add(liquid, kind, slot) : NULL;
    if (!event) {
        return;
    }
    event->collider.id = collider;
    event->collider_user = fixture->user;
    if (kind == BW_EVENT_TOUCHED) {
        event->normal = life_at(liquid, slot)->touch_normal;
        event->speed = life_at(liquid, slot)->touch_speed * liquid->def.spacing;
    }
}

void bwi_touches_report(bwi_liquid *liquid) {
    bool any_reports = false;
    for (uint32_t i = 0; i < liquid->fixtures.count; i++) {
        any_reports |= fixture_at(liquid, i)->reports_contacts;
    }
    for (uint32_t slot = 0; any_reports && slot < liquid->count; slot++) {
        bwi_life *life = life_at(liquid, slot);
        if (life->touching != life->touched) {
            report_touch(liquid, BW_EVENT_RELEASED, slot, life->touched);
            report_touch(liquid, BW_EVENT_TOUCHED, slot, life->touching);
        }
        life->touched = life->touching;
        life->touching = 0;
    }
}
