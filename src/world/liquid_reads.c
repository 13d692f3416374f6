// The calls that read a liquid's result, which work during a step too.
#include "world/liquid.h"

#include "base/sized.h"

// The error lives as long as the block that this is in.
#define ENTER(world, liquid) bwi_liquid_enter(world, liquid, BWI_READ, &(bw_error){0})
#define VISIT(world, liquid) bwi_liquid_visit(world, liquid, BWI_READ, &(bw_error){0})

bw_status bw_liquid_read_origin(bw_world *world, bw_liquid liquid, bw_position *origin) {
    bwi_liquid_call call = VISIT(world, liquid);
    if (call_requires(&call, origin, "the place for the origin")) {
        *origin = call.liquid->def.origin;
        origin->x += call.liquid->state.shift.x;
        origin->y += call.liquid->state.shift.y;
    }
    return call_leave(&call);
}

bw_status bw_liquid_collider_read_impulse(bw_world *world, bw_liquid liquid,
                                          bw_liquid_collider collider, bw_liquid_impulse *impulse) {
    bwi_liquid_call call = VISIT(world, liquid);
    const bwi_fixture *found = bwi_find_fixture(&call, collider);
    if (found && call_requires(&call, impulse, "the place for the impulse")) {
        *impulse = (bw_liquid_impulse){found->mover.impulse.linear, found->mover.impulse.angular};
    }
    return call_leave(&call);
}

bw_status bw_liquid_read_particles(bw_world *world, bw_liquid liquid,
                                   const bw_particle_layout *layout, uint32_t *count) {
    bwi_liquid_call call = ENTER(world, liquid);
    uint32_t unwanted;
    if (call.liquid) {
        call.status =
            bwi_liquid_read_particles(call.liquid, layout, count ? count : &unwanted, call.error);
    }
    return call_leave(&call);
}

bw_status bw_liquid_read_vertices(bw_world *world, bw_liquid liquid, bw_liquid_drawing drawing,
                                  const bw_liquid_vertex_layout *layout, uint32_t *count) {
    bwi_liquid_call call = ENTER(world, liquid);
    uint32_t unwanted;
    if (call.liquid) {
        call.status = bwi_liquid_read_vertices(call.liquid, drawing, layout,
                                               count ? count : &unwanted, call.error);
    }
    return call_leave(&call);
}

bw_status bw_liquid_read_stats(bw_world *world, bw_liquid liquid, bw_liquid_stats *stats) {
    bwi_liquid_call call = VISIT(world, liquid);
    if (call.liquid) {
        call.status =
            bwi_sized_write(stats, &call.liquid->reports[0].stats, "bw_liquid_stats", call.error);
    }
    return call_leave(&call);
}

const bw_liquid_event *bw_liquid_read_event(bw_world *world, bw_liquid liquid, uint32_t index) {
    bwi_liquid_call call = VISIT(world, liquid);
    call_leave(&call);
    const bwi_report *report = call.liquid ? &call.liquid->reports[0] : NULL;
    return report && index < report->stats.event_count ? &report->events[index] : NULL;
}

static uint32_t find(bwi_liquid_call *call, bwi_region region, bw_particle *found,
                     uint32_t capacity) {
    bool may_write = capacity == 0 || call_requires(call, found, "the place for the particles");
    call_leave(call);
    return call->liquid && may_write ? bwi_liquid_find(call->liquid, region, found, capacity) : 0;
}

static bool has_points(bwi_liquid_call *call, bw_vec2 first, bw_vec2 second, const char *name) {
    return call->liquid && call_goes_on(call, bwi_vec2_check(first, name, call->error)) &&
           call_goes_on(call, bwi_vec2_check(second, name, call->error));
}

uint32_t bw_liquid_find_in_box(bw_world *world, bw_liquid liquid, bw_vec2 lowest, bw_vec2 highest,
                               uint32_t material_mask, bw_particle *found, uint32_t capacity) {
    bwi_liquid_call call = ENTER(world, liquid);
    if (has_points(&call, lowest, highest, "a corner of the box") &&
        (lowest.x > highest.x || lowest.y > highest.y)) {
        call_goes_on(&call, bwi_fail(call.error, BW_ERROR_OUT_OF_RANGE,
                                     "the box's lowest corner is past its highest"));
    }
    return find(&call, (bwi_region){.box = {lowest, highest}, .material_mask = material_mask},
                found, capacity);
}

uint32_t bw_liquid_find_in_circle(bw_world *world, bw_liquid liquid, bw_vec2 center, float radius,
                                  uint32_t material_mask, bw_particle *found, uint32_t capacity) {
    bwi_liquid_call call = ENTER(world, liquid);
    if (call.liquid) {
        call_goes_on(&call, bwi_circle_check(center, radius, call.error));
    }
    bwi_box2 box = box2_grow((bwi_box2){center, center}, 1.01f * radius);
    return find(&call, (bwi_region){box, center, radius, material_mask}, found, capacity);
}

bw_status bw_liquid_cast_ray(bw_world *world, bw_liquid liquid, bw_vec2 start, bw_vec2 end,
                             uint32_t material_mask, bw_liquid_hit *hit) {
    bwi_liquid_call call = ENTER(world, liquid);
    if (has_points(&call, start, end, "an end of the ray") &&
        vec2_length(vec2_sub(end, start)) < 1e-9f) {
        call_goes_on(&call, bwi_fail(call.error, BW_ERROR_DEGENERATE, "the ray has no length"));
    }
    if (call_requires(&call, hit, "the place for the hit")) {
        *hit = bwi_liquid_cast(call.liquid, start, end, material_mask);
    }
    return call_leave(&call);
}
