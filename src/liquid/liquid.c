// Making a liquid, its origin and its anchor, and its lists of objects.
#include "liquid/kernels.h"
#include "liquid/stages.h"

#include "base/sized.h"
#include "space/placement.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_EVENTS = 1 << 24, SAMPLES = 16, CELLS_PER_PARTICLE = 2 };

// In spacings. Within this distance of the anchor, a float resolves 1/8000 of a spacing.
static const float anchor_leash = 1024;

void bw_liquid_def_init(bw_liquid_def *def, uint32_t size) {
    const bw_liquid_def defaults = {
        .spacing = 0.02f, .capacity = 16384, .group_capacity = 256, .event_capacity = 256};
    bwi_sized_init(def, size, &defaults, sizeof defaults);
}

static bw_status check_capacity(uint32_t value, uint32_t lowest, uint32_t highest, const char *name,
                                bw_error *error) {
    if (value >= lowest && value <= highest) {
        return BW_OK;
    }
    return bwi_fail(error, value > highest ? BW_ERROR_LIMIT : BW_ERROR_OUT_OF_RANGE,
                    "%s is %u, outside its range of %u to %u", name, value, lowest, highest);
}

static bw_status check_def(const bw_liquid_def *def, bw_error *error) {
    const float finest = 1e-4f;
    const float coarsest = 100;
    if (!isfinite(def->spacing)) {
        return bwi_fail(error, BW_ERROR_NOT_FINITE, "spacing is not finite");
    }
    if (def->spacing < finest || def->spacing > coarsest) {
        return bwi_fail(error, def->spacing == 0 ? BW_ERROR_DEGENERATE : BW_ERROR_OUT_OF_RANGE,
                        "spacing is %g m, outside its range of %g to %g", def->spacing, finest,
                        coarsest);
    }
    bw_status status = check_capacity(def->capacity, 1, BW_MAX_LIQUID_PARTICLES, "capacity", error);
    if (status == BW_OK) {
        status =
            check_capacity(def->group_capacity, 0, BW_MAX_LIQUID_GROUPS, "group_capacity", error);
    }
    if (status == BW_OK) {
        status = check_capacity(def->event_capacity, 0, MOST_EVENTS, "event_capacity", error);
    }
    return status == BW_OK ? bwi_position_check(def->origin, error) : status;
}

static float *new_lanes(bwi_liquid *liquid) {
    uint32_t blocks = blocks_for(liquid->def.capacity) + 3;
    float *lanes = bwi_new(&liquid->arena, float, (size_t)blocks *BWI_LANES);
    return lanes ? lanes + BWI_LANES : NULL;
}

static bwi_flow new_motion(bwi_liquid *liquid) {
    bwi_flow motion;
    motion.x = new_lanes(liquid);
    motion.y = new_lanes(liquid);
    motion.vx = new_lanes(liquid);
    motion.vy = new_lanes(liquid);
    return motion;
}

static bwi_memory new_memory(bwi_liquid *liquid) {
    bwi_memory memory;
    memory.strain = new_lanes(liquid);
    memory.eased = new_lanes(liquid);
    memory.allowance = new_lanes(liquid);
    memory.shift_x = new_lanes(liquid);
    memory.shift_y = new_lanes(liquid);
    memory.ids = bwi_new(&liquid->arena, uint32_t, liquid->def.capacity);
    return memory;
}

static void allocate_slots(bwi_liquid *liquid) {
    bwi_arena *arena = &liquid->arena;
    uint32_t capacity = liquid->def.capacity;
    liquid->motion = new_motion(liquid);
    liquid->spare_motion = new_motion(liquid);
    liquid->memory = new_memory(liquid);
    liquid->spare_memory = new_memory(liquid);
    liquid->pressure = new_lanes(liquid);
    liquid->kick_x = new_lanes(liquid);
    liquid->kick_y = new_lanes(liquid);
    for (int trait = 0; trait < BWI_TRAITS; trait++) {
        liquid->traits[trait] = new_lanes(liquid);
    }
    for (int turn = 0; liquid->kernels->meets_once && turn < BWI_OWED_TURNS; turn++) {
        liquid->owed_x[turn] = new_lanes(liquid);
        liquid->owed_y[turn] = new_lanes(liquid);
    }
    liquid->grid = bwi_grid_create(capacity, CELLS_PER_PARTICLE, arena);
    liquid->contacts = bwi_new(arena, bwi_contacts, blocks_for(capacity));
    liquid->gauges = bwi_new(arena, bwi_gauge, chunk_count(capacity, BWI_LIQUID_GRAIN));
    for (int i = 0; i < 2; i++) {
        bwi_shown *shown = &liquid->shown[i];
        shown->positions = bwi_new(arena, bw_vec2, capacity);
        shown->velocities = bwi_new(arena, bw_vec2, capacity);
        shown->labels = bwi_new(arena, bwi_label, capacity);
        shown->boxes = bwi_new(arena, bwi_box2, chunk_count(capacity, BWI_SHOWN_BATCH));
        liquid->reports[i].events = bwi_new(arena, bw_liquid_event, liquid->def.event_capacity);
    }
}

static void allocate_ids(bwi_liquid *liquid) {
    bwi_arena *arena = &liquid->arena;
    uint32_t capacity = liquid->def.capacity;
    liquid->slots = bwi_new(arena, uint32_t, capacity);
    liquid->labels = bwi_new(arena, bwi_label, capacity);
    liquid->lives = bwi_new(arena, bwi_life, capacity);
    liquid->bonds = bwi_new(arena, bwi_bond_list, capacity);
    liquid->before = bwi_new(arena, bw_vec2, capacity);
    liquid->fitted_ids = bwi_new(arena, uint32_t, capacity);
    liquid->groups = bwi_new(arena, bwi_group, liquid->def.group_capacity);
    liquid->fits = bwi_new(arena, bwi_fit, liquid->def.group_capacity);
}

bw_status bwi_liquid_init(bwi_liquid *liquid, const bw_liquid_def *def, bw_error *error) {
    liquid->def = bw_liquid_def_default();
    bw_status status = bwi_sized_read(&liquid->def, def, "bw_liquid_def", error);
    if (status != BW_OK || (status = check_def(&liquid->def, error)) != BW_OK) {
        return status;
    }
    allocate_slots(liquid);
    allocate_ids(liquid);
    bwi_parameter_defaults(BW_PARAMETERS_LIQUID, liquid->state.parameters);
    bwi_materials_init(liquid);
    return liquid->arena.failed ? bwi_fail_memory(error) : BW_OK;
}

bw_status bwi_liquid_shift(bwi_liquid *liquid, bw_vec2 shift, bw_error *error) {
    bw_status status = bwi_vec2_check(shift, "the shift", error);
    if (status != BW_OK) {
        return status;
    }
    liquid->state.shift = place_of(liquid, shift);
    liquid->stale = true;
    // The next report may already hold events that a device has sent.
    for (bwi_report *report = liquid->reports; report < liquid->reports + 2; report++) {
        for (uint32_t i = 0; i < report->stats.event_count; i++) {
            report->events[i].position = vec2_sub(report->events[i].position, shift);
        }
    }
    return BW_OK;
}

// It follows the slowest of a few, since what has spilt may fall for ever.
void bwi_liquid_follow_particles(bwi_liquid *liquid) {
    bw_vec2 home = vec2(0, 0);
    float slowest = INFINITY;
    for (uint64_t i = 0; liquid->count > 0 && i < SAMPLES; i++) {
        uint32_t slot = (uint32_t)(i * liquid->count / SAMPLES);
        bw_vec2 velocity = motion_velocity(&liquid->motion, slot);
        bw_vec2 position = motion_position(&liquid->motion, slot);
        bool is_near = max_float(fabsf(position.x), fabsf(position.y)) < anchor_leash;
        float speed = vec2_length(velocity) + (is_near ? 0.0f : anchor_leash / 8);
        if (speed < slowest) {
            slowest = speed;
            home = is_near ? vec2(0, 0) : vec2(floorf(position.x), floorf(position.y));
        }
    }
    if (vec2_is_zero(home)) {
        return;
    }
    for (uint32_t slot = 0; slot < liquid->count; slot++) {
        motion_set_position(&liquid->motion, slot,
                            vec2_sub(motion_position(&liquid->motion, slot), home));
    }
    liquid->state.anchor.x += (double)home.x * liquid->def.spacing;
    liquid->state.anchor.y += (double)home.y * liquid->def.spacing;
    bwi_fixtures_lay(liquid);
}

static void park(const bwi_liquid *liquid, ptrdiff_t first, ptrdiff_t end) {
    const bwi_flow *motions[2] = {&liquid->motion, &liquid->spare_motion};
    const bwi_memory *memories[2] = {&liquid->memory, &liquid->spare_memory};
    for (ptrdiff_t slot = first; slot < end; slot++) {
        for (int i = 0; i < 2; i++) {
            motions[i]->x[slot] = motions[i]->y[slot] = BWI_PARKED;
            motions[i]->vx[slot] = motions[i]->vy[slot] = 0;
            memories[i]->strain[slot] = memories[i]->eased[slot] = memories[i]->allowance[slot] = 0;
            memories[i]->shift_x[slot] = memories[i]->shift_y[slot] = 0;
        }
        liquid->pressure[slot] = 0;
    }
}

void bwi_liquid_park_spare_lanes(bwi_liquid *liquid) {
    park(liquid, -BWI_LANES, 0);
    park(liquid, liquid->count, (ptrdiff_t)(blocks_for(liquid->count) + 2) * BWI_LANES);
}

void *bwi_roster_add(bwi_liquid *liquid, bwi_roster *roster, size_t item_size) {
    char *items = bwi_arena_reserve(&liquid->arena, roster->items, roster->count + 1, item_size);
    if (!items) {
        return NULL;
    }
    roster->items = items;
    char *item = items + item_size * roster->count++;
    uint64_t id = ++liquid->last_object_id;
    memset(item, 0, item_size);
    memcpy(item, &id, sizeof id);
    return item;
}

static int compare_ids(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a;
    uint64_t second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

void *bwi_roster_find(const bwi_roster *roster, size_t item_size, uint64_t id) {
    return roster->count ? bsearch(&id, roster->items, roster->count, item_size, compare_ids)
                         : NULL;
}

void bwi_roster_remove(bwi_roster *roster, size_t item_size, void *item) {
    char *last = (char *)roster->items + item_size * --roster->count;
    memmove(item, (char *)item + item_size, (size_t)(last - (char *)item));
}
