// A liquid's frame, its steps and their substeps.
#include "liquid/kernels.h"
#include "liquid/stages.h"

// In spacings: how far the fastest particle goes before contacts are found again. Neighbours move
// much less than that from each other.
static const float search_travel = 1.5f;

static void press_chunk(void *context, bwi_chunk chunk) {
    const bwi_liquid *liquid = context;
    bwi_gauge gauge = {0};
    for (uint32_t first = chunk.first; first < chunk.end; first += BWI_PATCH) {
        liquid->kernels->press(liquid, first, min_u32(first + BWI_PATCH, chunk.end), &gauge);
    }
    if (liquid->mixture.most_bond_stiffness > 0) {
        bwi_bonds_pull(liquid, chunk.first, chunk.end);
    }
    liquid->gauges[chunk.index] = gauge;
}

static void move_chunk(void *context, bwi_chunk chunk) {
    const bwi_liquid *liquid = context;
    bwi_gauge gauge = liquid->gauges[chunk.index];
    for (uint32_t first = chunk.first; first < chunk.end; first += BWI_PATCH) {
        liquid->kernels->move(liquid, first, min_u32(first + BWI_PATCH, chunk.end), &gauge);
    }
    liquid->gauges[chunk.index] = gauge;
}

static bwi_gauge read_gauges(const bwi_liquid *liquid) {
    bwi_gauge total = {0};
    for (uint32_t i = 0; i < chunk_count(liquid->count, BWI_LIQUID_GRAIN); i++) {
        const bwi_gauge *gauge = &liquid->gauges[i];
        total.strain += gauge->strain;
        total.speed_squares += gauge->speed_squares;
        total.fastest = max_float(gauge->fastest, total.fastest);
        total.fastest_crowded = max_float(gauge->fastest_crowded, total.fastest_crowded);
        total.squeezed |= gauge->squeezed;
    }
    return total;
}

static void search(bwi_liquid *liquid, const bwi_liquid_time *time) {
    bwi_contacts_find(liquid, time);
    if (liquid->rigid_count > 0 || liquid->mixture.most_bond_stiffness > 0) {
        bwi_slots_update(liquid);
    }
    liquid->reports[1].stats.search_count++;
    stopwatch_lap(time->stopwatch, BW_STAGE_NEIGHBOURS);
}

static bwi_gauge substep(bwi_liquid *liquid, const bwi_liquid_time *time, bool is_last) {
    bwi_rigid_hold(liquid);
    bwi_pass(time->hand, liquid->count, BWI_LIQUID_GRAIN, press_chunk, liquid);
    stopwatch_lap(time->stopwatch, BW_STAGE_PRESSURE);
    bwi_movers_advance(liquid, is_last);
    bwi_pass(time->hand, liquid->count, BWI_LIQUID_GRAIN, move_chunk, liquid);
    liquid_swap_motion(liquid);
    liquid->tempo.absorbs = false;
    stopwatch_lap(time->stopwatch, BW_STAGE_INTEGRATE);
    return read_gauges(liquid);
}

// Returns the last substep's gauge.
static bwi_gauge run_substeps(bwi_liquid *liquid, const bwi_liquid_time *time) {
    const bwi_tempo *tempo = &liquid->tempo;
    bwi_gauge gauge = {0};
    float travel = INFINITY;
    float strain = 0;
    for (uint32_t i = 0; i < tempo->substeps; i++) {
        if (travel > search_travel) {
            search(liquid, time);
            travel = 0;
        }
        gauge = substep(liquid, time, i + 1 == tempo->substeps);
        travel += sqrtf(max_float(gauge.fastest_crowded, gauge.fastest / 4)) * tempo->seconds;
        strain += gauge.strain;
        liquid->state.has_squeezed |= gauge.squeezed;
    }
    liquid->state.compression = strain / ((float)tempo->substeps * (float)liquid->count);
    liquid->state.crowded_speed = sqrtf(gauge.fastest_crowded);
    liquid->reports[1].stats.substep_count += tempo->substeps;
    return gauge;
}

void bwi_liquid_judge_calm(bwi_liquid *liquid, bwi_gauge gauge, float seconds) {
    const float fastest_over_typical = 12;
    float limit = liquid->state.parameters[BW_LIQUID_SLEEP_SPEED];
    liquid->state.typical_speed = sqrtf(gauge.speed_squares / (float)liquid->count);
    bool calm =
        liquid->state.typical_speed < limit && sqrtf(gauge.fastest) < fastest_over_typical * limit;
    liquid->state.calm_seconds = calm ? liquid->state.calm_seconds + seconds : 0;
}

static void free_squeezed(bwi_liquid *liquid) {
    liquid->state.has_squeezed = false;
    for (uint32_t slot = 0; slot < liquid->count; slot++) {
        bwi_life *life = life_at(liquid, slot);
        life->squeezed = life->squeezed && !bwi_fixtures_expel(liquid, slot);
        liquid->state.has_squeezed |= life->squeezed;
    }
}

static void note_positions(const bwi_liquid *liquid) {
    for (uint32_t slot = 0; slot < liquid->count; slot++) {
        liquid->before[liquid->memory.ids[slot]] = motion_position(&liquid->motion, slot);
    }
}

static void prepare(bwi_liquid *liquid, const bwi_liquid_time *time, float collider_speed) {
    if (liquid->state.has_squeezed) {
        free_squeezed(liquid);
    }
    bwi_liquid_follow_particles(liquid);
    bwi_liquid_park_spare_lanes(liquid);
    bwi_mixture_update(liquid, time->step_seconds);
    bwi_rigid_list(liquid);
    bwi_tempo_choose(liquid, time, collider_speed);
    note_positions(liquid);
}

uint64_t bwi_liquid_step(bwi_liquid *liquid, const bwi_liquid_time *time, double fraction) {
    uint64_t work = 0;
    bwi_sources_pour(liquid, time->step_seconds);
    float collider_speed = bwi_movers_begin_step(liquid, time, fraction);
    if (liquid->count == 0 || liquid_sleeps(liquid)) {
        bwi_movers_skip_step(liquid, time->step_seconds);
    } else {
        prepare(liquid, time, collider_speed);
        bwi_liquid_judge_calm(liquid, run_substeps(liquid, time), time->step_seconds);
        bwi_slots_update(liquid);
        bwi_movers_end_step(liquid);
        bwi_touches_report(liquid);
        if (liquid->mixture.mixing) {
            bwi_colors_mix(liquid, time);
        }
        liquid->stale = true;
        work = (uint64_t)liquid->count * liquid->tempo.substeps;
    }
    liquid->state.time += time->step_seconds;
    bwi_sources_remove(liquid);
    return work;
}

void bwi_liquid_tend(bwi_liquid *liquid, const bwi_liquid_time *time) {
    bwi_forces_apply(liquid, time->frame_seconds);
    bwi_movers_make_way(liquid);
    free_squeezed(liquid);
    bwi_liquid_follow_particles(liquid);
}

void bwi_liquid_begin_frame(bwi_liquid *liquid, const bwi_liquid_time *time) {
    liquid->reports[1].stats = (bw_liquid_stats){0};
    if (!vec2_is_zero(vec2_sub(time->gravity, liquid->state.gravity))) {
        liquid->state.gravity = time->gravity;
        liquid_wake(liquid);
    }
    bwi_forces_apply(liquid, time->frame_seconds);
    bwi_movers_begin_frame(liquid, time);
}

void bwi_liquid_end_frame(bwi_liquid *liquid, const bwi_liquid_time *time) {
    bwi_movers_end_frame(liquid, time);
    float lag = liquid_sleeps(liquid) ? 0 : time->lag;
    liquid->stale |= lag != liquid->state.lag;
    liquid->state.lag = lag;
    if (liquid->stale) {
        bwi_liquid_show(liquid, &liquid->shown[1], time->hand);
    }
    stopwatch_lap(time->stopwatch, BW_STAGE_DISPLAY);
}

void bwi_liquid_publish(bwi_liquid *liquid) {
    if (liquid->stale) {
        bwi_shown shown = liquid->shown[0];
        liquid->shown[0] = liquid->shown[1];
        liquid->shown[1] = shown;
    }
    bwi_report report = liquid->reports[0];
    liquid->reports[0] = liquid->reports[1];
    liquid->reports[1] = report;
    for (uint32_t i = 0; i < liquid->fixtures.count; i++) {
        fixture_at(liquid, i)->mover.impulse = fixture_at(liquid, i)->impulse;
    }
    liquid->stale = false;
    bwi_liquid_refresh(liquid);
}
