// A liquid's particles on their way to a device and back, its mail, and its passes there.
#include "vulkan/liquid.h"

#include "base/sized.h"
#include "liquid/kernels.h"

#include <string.h>

_Static_assert(TAG_ID_BITS == BWI_ID_BITS, "a tag holds an id");
_Static_assert(sizeof(bwi_liquid_job) == sizeof(bwi_task) &&
                   sizeof(bwi_liquid_drawing) == sizeof(bwi_task),
               "jobs are of one size");

typedef struct unit {
    uint32_t words[4];
} unit;

enum { ID_MASK = (1 << BWI_ID_BITS) - 1 };

void bw_vulkan_liquid_vertex_layout_init(bw_vulkan_liquid_vertex_layout *layout, uint32_t size) {
    const bw_vulkan_liquid_vertex_layout defaults = {.material_mask = BW_ALL_MATERIALS,
                                                     .scale = {1, 1}};
    bwi_sized_init(layout, size, &defaults, sizeof defaults);
}

bw_status bwi_liquid_check_for_device(const bwi_liquid *liquid, bw_error *error) {
    const char *reason = liquid->drains.count > BWI_MOST_DEVICE_DRAINS ? "over 1024 drains" : NULL;
    for (int i = 0; i < BW_MATERIAL_COUNT; i++) {
        const float *material = liquid->state.materials[i];
        if (liquid->material_counts[i] > 0 && material_is_solid(material) &&
            material[BW_MATERIAL_FIXED] == 0) {
            reason = "elastic or rigid particles";
        }
    }
    for (uint32_t i = 0; i < liquid->fixtures.count; i++) {
        reason =
            fixture_at(liquid, i)->reports_contacts ? "a collider that reports contacts" : reason;
    }
    return reason
               ? bwi_fail(error, BW_ERROR_UNSUPPORTED, "a liquid with %s stays on the CPU", reason)
               : BW_OK;
}

void bwi_liquid_pack_particle(const bwi_liquid *liquid, uint32_t slot, uint32_t units[4][4]) {
    const bwi_flow *motion = &liquid->motion;
    const bwi_memory *memory = &liquid->memory;
    const bwi_label *label = label_at(liquid, slot);
    const bwi_life *life = life_at(liquid, slot);
    const float floats[LIQUID_ARRAYS][4] = {
        {motion->x[slot], motion->y[slot], motion->vx[slot], motion->vy[slot]},
        {memory->strain[slot], memory->eased[slot], memory->allowance[slot]},
        {memory->shift_x[slot], memory->shift_y[slot]}};
    memcpy(units, floats, sizeof floats);
    units[1][3] = memory->ids[slot] | (uint32_t)label->material << TAG_ID_BITS |
                  (life->squeezed ? TAG_SQUEEZED : 0);
    units[3][0] = life->tint[0] | (uint32_t)life->tint[1] << 16;
    units[3][1] = life->tint[2] | (uint32_t)life->tint[3] << 16;
    units[3][2] = (uint32_t)(label->handle >> BWI_ID_BITS);
    units[3][3] = 0;
}

static void unpack_particle(bwi_liquid *liquid, uint32_t slot, const unit *units, size_t span) {
    float floats[LIQUID_ARRAYS][4];
    for (size_t i = 0; i < LIQUID_ARRAYS; i++) {
        memcpy(floats[i], &units[i * span], BWI_UNIT);
    }
    const bwi_memory *memory = &liquid->memory;
    motion_set_position(&liquid->motion, slot, vec2(floats[0][0], floats[0][1]));
    motion_set_velocity(&liquid->motion, slot, vec2(floats[0][2], floats[0][3]));
    memory->strain[slot] = floats[1][0];
    memory->eased[slot] = floats[1][1];
    memory->allowance[slot] = floats[1][2];
    memory->shift_x[slot] = floats[2][0];
    memory->shift_y[slot] = floats[2][1];
    memory->ids[slot] = units[span].words[3] & ID_MASK;
    life_at(liquid, slot)->squeezed = (units[span].words[3] & TAG_SQUEEZED) != 0;
    liquid->state.has_squeezed |= life_at(liquid, slot)->squeezed;
}

// An emitter may replace every particle in a step, and the new ones need slots of their own.
static bw_status house(bwi_liquid_tenant *own, bw_error *error) {
    bwi_tenant *tenant = &own->tenant;
    const bwi_liquid *liquid = tenant->object;
    uint32_t ids =
        (uint32_t)round_up(liquid->emitters.count ? liquid->def.capacity : liquid->id_count, 8);
    uint32_t span = liquid->emitters.count ? 2 * liquid->def.capacity : liquid->count;
    const bwi_housing housing = {.count = liquid->count,
                                 .span = span,
                                 .arrays = LIQUID_ARRAYS,
                                 .shape = {3 * LIQUID_SLICES, 1, 0},
                                 .gauge_words =
                                     LIQUID_GAUGES + 4 * MOVER_UNITS * liquid->fixtures.count,
                                 .extra_units = (size_t)ids + ids / 2 + span / 4 + 1};
    bwi_arena *arena = &tenant->arena;
    own->known = own->known ? own->known : bwi_new(arena, uint64_t, liquid->def.capacity);
    bw_status status =
        own->known ? bwi_tenant_house(tenant, &housing, error) : bwi_fail_memory(error);
    own->labels = tenant->extra;
    own->before = own->labels + ids;
    own->pressures = own->before + ids / 2;
    tenant->mail_units = housing.gauge_words / 4 + (liquid->drains.count ? span : 0);
    return status;
}

static bw_status send(bwi_tenant *tenant, bw_error *error) {
    bwi_liquid_tenant *own = (bwi_liquid_tenant *)tenant;
    bwi_liquid *liquid = tenant->object;
    bw_status status = bwi_liquid_check_for_device(liquid, error);
    if (status != BW_OK || (status = house(own, error)) != BW_OK) {
        return status;
    }
    const bwi_job *job = &tenant->job;
    uint32_t(*units)[4] =
        bwi_tenant_write(tenant, job->points, own->pressures - job->points, error);
    if (!units) {
        return error->status;
    }
    memset(own->known, 0, liquid->def.capacity * sizeof *own->known);
    for (uint32_t slot = 0; slot < liquid->count; slot++) {
        uint32_t id = liquid->memory.ids[slot];
        uint32_t packed[4][4];
        bwi_liquid_pack_particle(liquid, slot, packed);
        for (size_t i = 0; i < LIQUID_ARRAYS; i++) {
            memcpy(units[i * job->span + slot], packed[i], BWI_UNIT);
        }
        memcpy(units[own->labels - job->points + id], packed[3], BWI_UNIT);
        own->known[id] = liquid->labels[id].handle;
    }
    memcpy(units[own->before - job->points], liquid->before, liquid->id_count * sizeof(bw_vec2));
    own->known_count = liquid->count;
    own->known_births = own->read_births = liquid->state.births;
    liquid->is_away = true;
    return BW_OK;
}

// With no read-back, the host has all that was poured since the last in one heap at the nozzle.
static void forget_unread_births(bwi_liquid_tenant *own) {
    bwi_liquid *liquid = own->tenant.object;
    for (uint32_t slot = liquid->count; own->read_births < own->known_births && slot-- > 0;) {
        uint64_t birth = label_at(liquid, slot)->handle >> BWI_ID_BITS;
        if (birth > own->read_births && birth <= own->known_births) {
            bwi_particle_remove(liquid, slot);
        }
    }
    own->read_births = own->known_births;
}

// The particles take the device's order. Each step's births are sent with it, and its drained have
// been removed, so the device has all that the host does.
static bw_status fetch(bwi_tenant *tenant, bw_error *error) {
    bwi_liquid_tenant *own = (bwi_liquid_tenant *)tenant;
    bwi_liquid *liquid = tenant->object;
    const bwi_job *job = &tenant->job;
    const unit *units = bwi_tenant_read(tenant, job->points, own->pressures - job->points, error);
    if (!units) {
        if (tenant->swarm->gpu->failure.status != BW_OK) {
            forget_unread_births(own);
        }
        return error->status;
    }
    uint32_t slot = 0;
    for (uint32_t i = 0; i < job->count && slot < liquid->count; i++) {
        uint32_t id = units[job->span + i].words[3] & ID_MASK;
        float x;
        memcpy(&x, &units[i], sizeof x);
        if (x > GONE / 2 || id >= liquid->id_count || liquid->slots[id] == BW_NONE) {
            continue;
        }
        unpack_particle(liquid, slot, &units[i], job->span);
        const uint32_t *label = units[own->labels - job->points + id].words;
        const float tint[4] = {(float)(label[0] & 0xffff), (float)(label[0] >> 16),
                               (float)(label[1] & 0xffff), (float)(label[1] >> 16)};
        bwi_particle_set_tint(liquid, slot++, tint);
    }
    memcpy(liquid->before, &units[own->before - job->points], liquid->id_count * sizeof(bw_vec2));
    bwi_slots_update(liquid);
    own->read_births = own->known_births;
    liquid->stale = true;
    return BW_OK;
}

static void part(bwi_tenant *tenant) {
    bwi_liquid *liquid = tenant->object;
    forget_unread_births((bwi_liquid_tenant *)tenant);
    liquid->is_away = false;
    liquid->stale = true;
    liquid->state.edited |= tenant->ahead;
}

static void take_gauges(bwi_liquid_tenant *own, const bwi_letter *letter, const uint32_t *mail) {
    bwi_liquid *liquid = own->tenant.object;
    const bwi_liquid_job *job = &letter->last.liquid;
    float speeds[2];
    memcpy(speeds, &mail[LIQUID_FASTEST], sizeof speeds);
    const bwi_gauge gauge = {.speed_squares = (float)wide_at(mail, LIQUID_SPEEDS) / SPEED_SCALE,
                             .fastest = speeds[0]};
    liquid->state.compression = (float)wide_at(mail, LIQUID_STRAIN) / STRAIN_SCALE /
                                ((float)job->job.substeps * (float)job->job.count);
    liquid->state.crowded_speed = sqrtf(speeds[1]);
    own->fastest = sqrtf(speeds[0]);
    own->needs_care = mail[LIQUID_SQUEEZED] || !mail[LIQUID_NEAR];
    if (liquid->count > 0) {
        bwi_liquid_judge_calm(liquid, gauge, job->step_seconds * (float)letter->task_count);
    }
}

static void take_movers(bwi_liquid_tenant *own, const bwi_liquid_job *job, const uint32_t *mail) {
    bwi_liquid *liquid = own->tenant.object;
    float spacing = liquid->def.spacing;
    for (uint32_t i = 0; i < job->fixture_count; i++) {
        float mover[MOVER_LOADS][4];
        memcpy(mover, &mail[LIQUID_GAUGES + 4 * MOVER_UNITS * i], sizeof mover);
        const float *impulse = mover[MOVER_IMPULSE];
        const float *pose = mover[MOVER_POSE];
        float scale = job->unit_mass * spacing;
        bwi_fixture *fixture = fixture_at(liquid, i);
        fixture->late.linear =
            vec2_add_scaled(fixture->late.linear, vec2(impulse[0], impulse[1]), scale);
        fixture->late.angular += impulse[2] * scale * spacing;
        bwi_twist travel = {vec2(pose[0] * spacing, pose[1] * spacing),
                            atan2f(pose[3], pose[2] + 1)};
        if (!vec2_is_zero(travel.linear) || travel.angular != 0) {
            bwi_mover_catch_up(liquid, fixture, travel);
        }
    }
}

// Their events wait for the next frame's report.
static void take_drained(bwi_liquid_tenant *own, const uint32_t *notes, uint32_t count) {
    bwi_liquid *liquid = own->tenant.object;
    liquid->reports[1].stats.event_count = own->event_count;
    for (const uint32_t *note = notes; note < notes + (size_t)4 * count; note += 4) {
        uint32_t id = note[0] & ID_MASK;
        uint32_t slot = liquid->slots[id];
        if (slot == BW_NONE || (uint32_t)(liquid->labels[id].handle >> BWI_ID_BITS) != note[1]) {
            continue;
        }
        bw_vec2 position;
        memcpy(&position, &note[2], sizeof position);
        motion_set_position(&liquid->motion, slot, position);
        bw_liquid_event *event = bwi_event_add(liquid, BW_EVENT_DRAINED, slot);
        if (event) {
            event->drain.id = drain_at(liquid, note[0] >> BWI_ID_BITS)->id;
        }
        bwi_particle_remove(liquid, slot);
    }
    own->event_count = liquid->reports[1].stats.event_count;
}

// Colliders and drains are those that the letter knew, since any change to them opens all mail
// first.
static void open_letter(bwi_tenant *tenant, const bwi_letter *letter, const uint32_t *mail) {
    bwi_liquid_tenant *own = (bwi_liquid_tenant *)tenant;
    bwi_liquid *liquid = tenant->object;
    bool was_stale = liquid->stale;
    take_gauges(own, letter, mail);
    take_movers(own, &letter->last.liquid, mail);
    take_drained(own, mail + letter->last.job.gauge_words, mail[LIQUID_DRAINED]);
    liquid->stale = was_stale;
}

static uint32_t needs(const bwi_task *task) {
    const bwi_liquid_job *job = &task->liquid;
    return (job->rich ? BWI_NEEDS_RICH : 0) |
           (job->birth_count || job->death_count ? BWI_NEEDS_FIRST : 0) |
           (job->moves ? BWI_NEEDS_MOVERS : 0) | (job->mixes ? BWI_NEEDS_MIXING : 0);
}

static void record_step(bwi_swarm *swarm, bwi_batch *batch) {
    uint32_t rich = batch->needs & BWI_NEEDS_RICH;
    if (batch->needs & BWI_NEEDS_FIRST) {
        bwi_swarm_pass(swarm, batch, BWI_LIQUID_CHORES, CHORE_BEGIN, batch->points);
    }
    for (; batch->call.substep < batch->substeps; batch->call.substep++) {
        if ((batch->call.substep & batch->sort_mask) == 0) {
            bwi_swarm_sort(swarm, batch);
        }
        bwi_swarm_pass(swarm, batch, BWI_LIQUID_PRESS, rich, batch->points);
        if (batch->needs & BWI_NEEDS_MOVERS) {
            bwi_swarm_pass(swarm, batch, BWI_LIQUID_CHORES, CHORE_MOVERS, 1);
        }
        bwi_swarm_pass(swarm, batch, BWI_LIQUID_MOVE, rich, batch->points);
    }
    if (batch->needs & BWI_NEEDS_MIXING) {
        bwi_swarm_pass(swarm, batch, BWI_LIQUID_CHORES, CHORE_MIX, batch->points);
    }
    bwi_swarm_pass(swarm, batch, BWI_LIQUID_CHORES, CHORE_END, batch->points);
}

bw_status bwi_liquid_aim(bwi_tenant *tenant, uint32_t index, bw_liquid_drawing drawing,
                         const bw_vulkan_liquid_vertex_layout *given, bw_error *error) {
    bwi_liquid_tenant *own = (bwi_liquid_tenant *)tenant;
    if (!given) {
        return bwi_tenant_aim(tenant, index, NULL, 0, error);
    }
    if ((uint32_t)drawing > BW_DRAWING_MESH) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE, "there is no drawing %u", (uint32_t)drawing);
    }
    bw_vulkan_liquid_vertex_layout layout = bw_vulkan_liquid_vertex_layout_default();
    bw_status status = bwi_sized_read(&layout, given, "bw_vulkan_liquid_vertex_layout", error);
    if (status != BW_OK ||
        (status = bwi_vec2_check(layout.scale, "the layout's scale", error)) != BW_OK) {
        return status;
    }
    if (!isfinite(layout.offset.x) || !isfinite(layout.offset.y)) {
        return bwi_fail(error, BW_ERROR_NOT_FINITE, "the layout's offset is not finite");
    }
    if (drawing > BW_DRAWING_QUADS && (layout.velocities.buffer || layout.ids.buffer)) {
        return bwi_fail(error, BW_ERROR_CONFLICT, "only points and quads have velocities and ids");
    }
    const bwi_wanted_output wanted[] = {{"positions", layout.positions, 2, layout.capacity},
                                        {"centers", layout.centers, 2, layout.capacity},
                                        {"colors", layout.colors, 1, layout.capacity},
                                        {"count", layout.count, 1, 1},
                                        {"needed", layout.needed, 1, 1},
                                        {"velocities", layout.velocities, 2, layout.capacity},
                                        {"ids", layout.ids, 1, layout.capacity}};
    status = bwi_tenant_aim(tenant, index, wanted, sizeof wanted / sizeof *wanted, error);
    if (status == BW_OK) {
        own->kinds[index] = drawing;
        own->layouts[index] = layout;
    }
    return status;
}

// Shown particles go into the first sorted array, and are sorted from there into the second.
static uint32_t *order_drawing(bwi_tenant *tenant, uint32_t index, bwi_task *task) {
    static const uint32_t corners[] = {1, 4, 2, 3};
    const bwi_liquid_tenant *own = (const bwi_liquid_tenant *)tenant;
    const bwi_liquid *liquid = tenant->object;
    const bwi_liquid_state *state = &liquid->state;
    const bw_vulkan_liquid_vertex_layout *layout = &own->layouts[index];
    float spacing = liquid->def.spacing;
    double cell = (double)state->parameters[BW_LIQUID_DRAW_CELL] * spacing;
    bwi_place anchor = {state->anchor.x - state->shift.x, state->anchor.y - state->shift.y};
    bwi_place corner = {floor(anchor.x / cell) * cell, floor(anchor.y / cell) * cell};
    task->vertices = (bwi_liquid_drawing){
        .job = task->job,
        .scale = {layout->scale.x * spacing, layout->scale.y * spacing},
        .offset = {(float)(corner.x * layout->scale.x + layout->offset.x),
                   (float)(corner.y * layout->scale.y + layout->offset.y)},
        .phase = {(float)((anchor.x - corner.x) / spacing),
                  (float)((anchor.y - corner.y) / spacing)},
        .lag = state->lag,
        .radius = state->parameters[BW_LIQUID_DRAW_RADIUS],
        .cell = state->parameters[BW_LIQUID_DRAW_CELL],
        .threshold = state->parameters[BW_LIQUID_DRAW_THRESHOLD],
        .kind = own->kinds[index],
        .materials = layout->material_mask,
        .motion = task->job.points,
        .labels = own->labels,
        .before = own->before,
        .tallies = tenant->tallies,
        .spacing = spacing,
        .capacity = layout->capacity - layout->capacity % corners[own->kinds[index]]};
    bwi_job *job = &task->job;
    job->scales = vec3(1 / BWI_RANGE, 1 / BWI_RANGE, 0);
    job->points = job->sorted;
    job->sorted += job->span;
    job->arrays = 1;
    job->substeps = own->kinds[index] >= BW_DRAWING_OUTLINE;
    return &task->vertices.outlets;
}

static bwi_kernel record_drawing(bwi_swarm *swarm, bwi_batch *batch) {
    bwi_swarm_pass(swarm, batch, BWI_LIQUID_DRAW, DRAW_SHOW, batch->points);
    if (batch->substeps > 0) {
        bwi_swarm_sort(swarm, batch);
    }
    bwi_swarm_pass(swarm, batch, BWI_LIQUID_DRAW, DRAW_COUNT, batch->points);
    return bwi_swarm_kernel(swarm, BWI_LIQUID_DRAW, DRAW_WRITE);
}

const bwi_tenant_kind bwi_liquid_tenant_kind = {.name = "liquid",
                                                .size = sizeof(bwi_liquid_tenant),
                                                .send = send,
                                                .fetch = fetch,
                                                .open = open_letter,
                                                .part = part,
                                                .needs = needs,
                                                .record_step = record_step,
                                                .order_drawing = order_drawing,
                                                .record_drawing = record_drawing};
