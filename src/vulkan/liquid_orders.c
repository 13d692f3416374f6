// A liquid's frame on the host, while the device has its particles: all that liquid/step.c does but
// the substeps, and what they need as orders.
#include "vulkan/liquid.h"

#include <string.h>

enum { TRAIT_UNITS = 2 * BW_MATERIAL_COUNT, RAREST_SORTS = 8 };

// In spacings. It is less than the CPU allows, since the speeds that it goes by come late.
static const float search_travel = 1.2f;

static size_t most_births(const bwi_liquid *liquid, float step_seconds) {
    double rows =
        liquid->state.parameters[BW_LIQUID_MAX_SPEED] * step_seconds / liquid->def.spacing;
    double births = 0;
    for (uint32_t i = 0; i < liquid->emitters.count; i++) {
        births += (fmax(rows, emitter_at(liquid, i)->due) + 2) * emitter_at(liquid, i)->row_length;
    }
    return (size_t)fmin(births, liquid->def.capacity);
}

static size_t step_units(const bwi_liquid *liquid, float step_seconds) {
    size_t units = TRAIT_UNITS + FIXTURE_UNITS + (size_t)3 * liquid->edges.count +
                   (size_t)FIXTURE_UNITS * liquid->fixtures.count +
                   BIRTH_UNITS * most_births(liquid, step_seconds) + liquid->def.capacity / 4 + 1;
    for (uint32_t i = 0; i < liquid->drains.count; i++) {
        units += DRAIN_UNITS + drain_at(liquid, i)->shape.point_count;
    }
    return units;
}

// These change particles in ways that only the host knows.
static bool needs_particles(const bwi_liquid_tenant *own, const bwi_liquid *liquid) {
    bool needs = own->needs_care || liquid->state.has_forces;
    for (uint32_t i = 0; i < liquid->fixtures.count; i++) {
        needs |= !fixture_at(liquid, i)->mover.has_framed;
    }
    return needs;
}

bw_status bwi_liquid_prepare_orders(bwi_tenant *tenant, const bwi_liquid_time *time,
                                    bw_error *error) {
    bwi_liquid_tenant *own = (bwi_liquid_tenant *)tenant;
    bwi_liquid *liquid = tenant->object;
    if (own->has_bodies) {
        bwi_gpu_wait(tenant->swarm->gpu);
        own->has_bodies = false;
    }
    bwi_tenant_open_mail(tenant);
    bw_status status = bwi_liquid_check_for_device(liquid, error);
    if (status == BW_OK && needs_particles(own, liquid) &&
        (status = bwi_tenant_fetch(tenant, error)) == BW_OK) {
        bwi_liquid_tend(liquid, time);
        own->needs_care = false;
        tenant->edited = true;
    }
    size_t units = time->step_count * step_units(liquid, time->step_seconds);
    return status == BW_OK ? bwi_tenant_prepare(tenant, time->step_count, units, error) : status;
}

void bwi_liquid_order_begin(bwi_tenant *tenant, const bwi_liquid_time *time) {
    bwi_liquid_tenant *own = (bwi_liquid_tenant *)tenant;
    bwi_liquid *liquid = tenant->object;
    bwi_liquid_begin_frame(liquid, time);
    liquid->reports[1].stats.event_count = own->event_count;
    own->event_count = 0;
}

// Compares the roster with what the device knows of it.
static void pack_roster(bwi_liquid_tenant *own, bwi_liquid_job *job) {
    bwi_tenant *tenant = &own->tenant;
    const bwi_liquid *liquid = tenant->object;
    if (own->known_births == liquid->state.births && own->known_count == liquid->count) {
        return;
    }
    uint32_t *deaths = bwi_tenant_pack(tenant, 0, &job->deaths);
    for (uint32_t id = 0; id < liquid->id_count; id++) {
        if (own->known[id] &&
            (liquid->slots[id] == BW_NONE || own->known[id] != liquid->labels[id].handle)) {
            deaths[job->death_count++] = id;
            own->known[id] = 0;
        }
    }
    tenant->parcel_units += (uint32_t)units_for(job->death_count * sizeof *deaths);
    job->births = tenant->parcel_units;
    for (uint32_t slot = 0; slot < liquid->count; slot++) {
        uint32_t id = liquid->memory.ids[slot];
        if (!own->known[id]) {
            uint32_t units[4][4];
            bwi_liquid_pack_particle(liquid, slot, units);
            memcpy(units[2], units[3], BWI_UNIT);
            memcpy(bwi_tenant_pack(tenant, BIRTH_UNITS, &(uint32_t){0}), units,
                   bytes_in(BIRTH_UNITS));
            own->known[id] = liquid->labels[id].handle;
            job->birth_count++;
        }
    }
    own->known_births = liquid->state.births;
    own->known_count = liquid->count;
    job->job.unsorted += job->birth_count;
    tenant->job.count = job->job.count = liquid->count;
}

static void pack_traits(bwi_tenant *tenant, bwi_liquid_job *job) {
    const bwi_liquid *liquid = tenant->object;
    job->traits = tenant->parcel_units;
    for (int i = 0; i < BW_MATERIAL_COUNT; i++) {
        const float *traits = liquid->mixture.traits[i];
        float mixing = liquid->state.materials[i][BW_MATERIAL_MIXING] * job->step_seconds;
        bwi_tenant_pack_floats(tenant, traits[BWI_INVERSE_MASS], traits[BWI_LOOSE_MASS],
                               traits[BWI_VISCOSITY], traits[BWI_TENSION]);
        bwi_tenant_pack_floats(tenant, traits[BWI_FRICTION], traits[BWI_FIRMNESS],
                               traits[BWI_PACKING], mixing / BWI_REST_CLOSENESS);
    }
}

static void pack_box(bwi_tenant *tenant, bwi_box2 box) {
    bwi_tenant_pack_floats(tenant, box.lower.x, box.lower.y, box.upper.x, box.upper.y);
}

static bwi_box2 box_of_edges(const bwi_edge *edges, uint32_t count) {
    bwi_box2 box = box2_empty();
    for (const bwi_edge *it = edges; it < edges + count; it++) {
        box = box2_add(box2_add(box, it->start),
                       vec2_add_scaled(it->start, it->direction, it->length));
    }
    return box2_grow(box, edges->radius + BWI_WALL_RANGE);
}

static bw_vec3 twist_in_spacings(const bwi_liquid *liquid, bwi_twist twist) {
    bw_vec2 linear = in_spacings(liquid, twist.linear);
    return vec3(linear.x, linear.y, twist.angular);
}

static bwi_device_fixture pack_fixture(bwi_tenant *tenant, const bwi_fixture *fixture) {
    const bwi_liquid *liquid = tenant->object;
    const bwi_edge *edges = &liquid->edges.items[fixture->first_edge];
    const bwi_mover *mover = &fixture->mover;
    uint32_t count = fixture->shape.edge_count;
    float unit = liquid->mixture.unit_mass;
    bwi_box2 box = box_of_edges(edges, count);
    bwi_device_fixture packed = {
        .box = {box.lower.x, box.lower.y, box.upper.x, box.upper.y},
        .pivot = {fixture->pivot.x, fixture->pivot.y},
        .friction = fixture->friction,
        .flags = (fixture->moves ? FIXTURE_MOVES : 0) | (mover->is_body ? FIXTURE_IS_BODY : 0) |
                 (fixture->shape.filled || fixture->shape.radius > 0 ? FIXTURE_IS_SOLID : 0),
        .velocity = twist_in_spacings(liquid, fixture->velocity),
        .mass = mover->mass / unit,
        .drift = twist_in_spacings(liquid, fixture->drift),
        .inertia = mover->inertia / (unit * liquid->def.spacing * liquid->def.spacing),
        .outside = twist_in_spacings(liquid, mover->outside),
        .materials = fixture->materials,
        .boxes = tenant->parcel_units,
        .edge_count = count,
        .radius = edges->radius};
    for (uint32_t i = 0; i < count; i += BUNDLE_EDGES) {
        pack_box(tenant, box_of_edges(edges + i, min_u32(count - i, BUNDLE_EDGES)));
    }
    packed.edges = tenant->parcel_units;
    for (const bwi_edge *it = edges; it < edges + count; it++) {
        pack_box(tenant, (bwi_box2){it->start, it->direction});
        bwi_tenant_pack_floats(tenant, it->length, 0, 0, 0);
    }
    return packed;
}

static void pack_fixtures(bwi_liquid_tenant *own, bwi_liquid_job *job) {
    bwi_tenant *tenant = &own->tenant;
    const bwi_liquid *liquid = tenant->object;
    tenant->parcel_units = (uint32_t)round_up(tenant->parcel_units, FIXTURE_UNITS);
    bwi_device_fixture *fixtures =
        bwi_tenant_pack(tenant, (size_t)FIXTURE_UNITS * job->fixture_count, &job->fixtures);
    for (uint32_t i = 0; i < job->fixture_count; i++) {
        fixtures[i] = pack_fixture(tenant, fixture_at(liquid, i));
        job->moves |= fixture_at(liquid, i)->moves;
        own->has_bodies |= fixture_at(liquid, i)->mover.is_body != 0;
    }
}

static bw_vec2 drain_to_solver(const bwi_liquid *liquid, const bwi_drain *drain, bw_vec2 point) {
    return place_to_solver(liquid,
                           (bwi_place){drain->origin.x + point.x, drain->origin.y + point.y});
}

static void pack_drains(bwi_tenant *tenant, bwi_liquid_job *job) {
    const bwi_liquid *liquid = tenant->object;
    job->drains = tenant->parcel_units;
    for (uint32_t i = 0, points = job->drains + DRAIN_UNITS * job->drain_count;
         i < job->drain_count; i++) {
        const bwi_drain *it = drain_at(liquid, i);
        float radius = it->shape.radius / liquid->def.spacing;
        uint32_t radius_bits;
        memcpy(&radius_bits, &radius, sizeof radius);
        pack_box(tenant, (bwi_box2){drain_to_solver(liquid, it, it->shape.bounds.lower),
                                    drain_to_solver(liquid, it, it->shape.bounds.upper)});
        bwi_tenant_pack_words(tenant, points, it->shape.point_count, radius_bits, it->shape.filled);
        points += it->shape.point_count;
    }
    for (uint32_t i = 0; i < job->drain_count; i++) {
        const bwi_drain *it = drain_at(liquid, i);
        for (uint32_t k = 0; k < it->shape.point_count; k++) {
            pack_box(tenant, (bwi_box2){.lower = drain_to_solver(liquid, it, it->shape.points[k])});
        }
    }
}

static uint32_t choose_sort_mask(const bwi_liquid_tenant *own, float collider_speed) {
    const bwi_liquid *liquid = own->tenant.object;
    float speed =
        max_float(max_float(liquid->state.crowded_speed, own->fastest / 2), collider_speed);
    uint32_t interval = 1;
    while (interval < RAREST_SORTS &&
           2 * (float)interval * speed * liquid->tempo.seconds < search_travel) {
        interval *= 2;
    }
    return liquid->tempo.absorbs ? min_u32(interval - 1, 1) : interval - 1;
}

static void order_substeps(bwi_liquid_tenant *own, float step_seconds, float collider_speed) {
    bwi_tenant *tenant = &own->tenant;
    bwi_liquid *liquid = tenant->object;
    const bwi_tempo *tempo = &liquid->tempo;
    const bwi_mixture *mixture = &liquid->mixture;
    bwi_liquid_job *job = &bwi_tenant_order(tenant)->liquid;
    *job = (bwi_liquid_job){.job = job->job,
                            .seconds = tempo->seconds,
                            .stiffness = tempo->stiffness,
                            .firmness = tempo->firmness,
                            .courant = tempo->courant,
                            .trait_scale = tempo->trait_scale,
                            .ease = tempo->ease,
                            .relief = tempo->relief,
                            .relief_limit = tempo->relief_limit,
                            .fall = {tempo->fall.x, tempo->fall.y},
                            .keep = tempo->keep,
                            .max_speed = tempo->max_speed,
                            .usual_strain = tempo->usual_strain,
                            .step_seconds = step_seconds,
                            .overturning = tempo->overturning,
                            .absorbs = tempo->absorbs,
                            .unit_mass = mixture->unit_mass,
                            .firm = mixture->most[BWI_FIRMNESS] > 0,
                            .rich = !mixture->plain,
                            .mixes = mixture->mixing != 0,
                            .pressures = own->pressures,
                            .labels = own->labels,
                            .before = own->before,
                            .fixture_count = liquid->fixtures.count,
                            .drain_count = liquid->drains.count};
    job->job.scales = vec3(LIQUID_SLICES / mixture->reach, 1 / mixture->reach, 0);
    job->job.arrays = job->firm ? LIQUID_ARRAYS : LIQUID_ARRAYS - 1;
    job->job.substeps = tempo->substeps;
    job->job.sort_mask = choose_sort_mask(own, collider_speed);
    pack_roster(own, job);
    pack_traits(tenant, job);
    pack_fixtures(own, job);
    pack_drains(tenant, job);
    liquid->reports[1].stats.substep_count += tempo->substeps;
    liquid->reports[1].stats.search_count += (tempo->substeps - 1) / (job->job.sort_mask + 1) + 1;
}

uint64_t bwi_liquid_order_step(bwi_tenant *tenant, const bwi_liquid_time *time, double fraction) {
    bwi_liquid *liquid = tenant->object;
    uint64_t work = 0;
    bwi_sources_pour(liquid, time->step_seconds);
    float collider_speed = bwi_movers_begin_step(liquid, time, fraction);
    if (liquid->count == 0 || liquid_sleeps(liquid)) {
        bwi_movers_skip_step(liquid, time->step_seconds);
    } else {
        bwi_mixture_update(liquid, time->step_seconds);
        bwi_tempo_choose(liquid, time, collider_speed);
        order_substeps((bwi_liquid_tenant *)tenant, time->step_seconds, collider_speed);
        bwi_movers_pass_step(liquid);
        work = (uint64_t)liquid->count * liquid->tempo.substeps;
    }
    liquid->state.time += time->step_seconds;
    bwi_sources_expire(liquid);
    return work;
}

void bwi_liquid_order_end(bwi_tenant *tenant, const bwi_liquid_time *time) {
    bwi_liquid_tenant *own = (bwi_liquid_tenant *)tenant;
    bwi_liquid *liquid = tenant->object;
    bwi_movers_end_frame(liquid, time);
    float lag = liquid_sleeps(liquid) ? 0 : time->lag;
    tenant->ahead |= liquid->stale || lag != liquid->state.lag;
    liquid->state.lag = lag;
    liquid->stale = false;
    if (liquid->count == 0 && tenant->task_count == 0) {
        tenant->job.count = own->known_count = 0;
    }
}
