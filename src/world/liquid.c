// A liquid's place in a world: its making, its frame and its parameters.
#include "world/liquid.h"

#include "liquid/kernels.h"
#include "vulkan/liquid.h"

typedef struct liquid_system {
    bwi_system system;
    bwi_liquid liquid;
} liquid_system;

static bwi_liquid *liquid_of(const bwi_system *system) {
    return &((liquid_system *)system)->liquid;
}

static bwi_liquid_time time_of(const bw_world *world, const bwi_frame *frame) {
    return (bwi_liquid_time){.gravity = {world->state.gravity.x, world->state.gravity.y},
                             .step_seconds = (float)frame->step_seconds,
                             .step_count = frame->step_count,
                             .frame_seconds = (float)frame->seconds,
                             .start = (float)frame->start,
                             .lag = frame->lag};
}

static bw_status prepare_orders(bwi_system *system, bw_world *world, const bwi_frame *frame,
                                bw_error *error) {
    bwi_liquid_time time = time_of(world, frame);
    return bwi_liquid_prepare_orders(system->tenant, &time, error);
}

static uint32_t prepare(bwi_system *system, bw_world *world) {
    (void)world;
    bwi_liquid *liquid = liquid_of(system);
    bwi_liquid_refresh(liquid);
    return liquid_sleeps(liquid) || system->tenant
               ? 1
               : max_u32(liquid->count / (2 * BWI_LIQUID_GRAIN), 1);
}

static void run(bwi_system *system, bwi_worker *worker) {
    bwi_liquid *liquid = liquid_of(system);
    bwi_tenant *tenant = system->tenant;
    const bwi_frame *frame = &worker->world->frame;
    bwi_liquid_time time = time_of(worker->world, frame);
    time.hand = worker->hand;
    time.stopwatch = &worker->stopwatch;
    tenant ? bwi_liquid_order_begin(tenant, &time) : bwi_liquid_begin_frame(liquid, &time);
    for (uint32_t step = 0; step < frame->step_count; step++) {
        double fraction = bwi_frame_fraction(frame, step);
        worker->work += tenant ? bwi_liquid_order_step(tenant, &time, fraction)
                               : bwi_liquid_step(liquid, &time, fraction);
    }
    tenant ? bwi_liquid_order_end(tenant, &time) : bwi_liquid_end_frame(liquid, &time);
}

static void publish(bwi_system *system, bw_world *world) {
    (void)world;
    bwi_liquid_publish(liquid_of(system));
}

static void walk(bwi_system *system, bwi_walk *walk) {
    bwi_liquid_walk(liquid_of(system), walk);
}

static void count(const bwi_system *system, bw_world_stats *stats) {
    stats->memory_bytes += liquid_of(system)->arena.bytes;
    stats->particle_count += liquid_of(system)->count;
}

static void draw(const bwi_system *system, const bw_debug_draw *debug) {
    bwi_liquid_refresh(liquid_of(system));
    bwi_liquid_sketch(liquid_of(system), debug);
}

static void destroy(bwi_system *system) {
    bwi_arena_free(&liquid_of(system)->arena);
}

static const bwi_system_kind kind = {.name = "liquid",
                                     .prepare_orders = prepare_orders,
                                     .prepare = prepare,
                                     .run = run,
                                     .publish = publish,
                                     .walk = walk,
                                     .count = count,
                                     .draw = draw,
                                     .destroy = destroy};

bw_liquid bw_liquid_create(bw_world *world, const bw_liquid_def *def, bw_error *error) {
    if (bwi_world_check_idle(world, error) != BW_OK) {
        return (bw_liquid){0};
    }
    bwi_arena arena = bwi_arena_sibling(&world->arena);
    liquid_system *made = bwi_new(&arena, liquid_system, 1);
    if (!made) {
        (void)bwi_fail_memory(error);
        return (bw_liquid){0};
    }
    made->liquid.arena = arena;
    made->liquid.kernels = bwi_liquid_kernels_for(world->kernel_set, world->deterministic);
    if (bwi_liquid_init(&made->liquid, def, error) != BW_OK ||
        bwi_system_add(world, &made->system, &kind, error) != BW_OK) {
        destroy(&made->system);
        return (bw_liquid){0};
    }
    return (bw_liquid){made->system.id};
}

bw_status bw_liquid_destroy(bw_world *world, bw_liquid handle) {
    bw_status status;
    bwi_system *system = bwi_find_system(world, handle.id, &kind, BWI_CHANGE, &status);
    if (system) {
        bwi_system_remove(world, system);
    }
    return status;
}

bwi_liquid_call bwi_liquid_visit(bw_world *world, bw_liquid handle, bwi_access access,
                                 bw_error *error) {
    bwi_liquid_call call = {.world = world, .error = error};
    call.status = !world || access == BWI_CHANGE ? bwi_world_check_idle(world, error) : BW_OK;
    if (!world || call.status != BW_OK) {
        return call;
    }
    bwi_system *system = bwi_handles_find(&world->systems, handle.id);
    if (!system || system->kind != &kind) {
        call.status = bwi_fail(error, BW_ERROR_STALE_HANDLE, "the liquid %s",
                               handle.id == 0 ? "is null" : "was destroyed, or is another world's");
        return call;
    }
    call.system = system;
    call.liquid = liquid_of(system);
    if (access == BWI_READ && !world->busy) {
        bwi_liquid_refresh(call.liquid);
    }
    return call;
}

bwi_liquid_call bwi_liquid_enter(bw_world *world, bw_liquid handle, bwi_access access,
                                 bw_error *error) {
    bwi_liquid_call call = bwi_liquid_visit(world, handle, access, error);
    if (call.liquid && call.system->tenant &&
        call_goes_on(&call, bwi_system_fetch(world, call.system, access, error)) &&
        access == BWI_READ) {
        bwi_liquid_refresh(call.liquid);
    }
    return call;
}

// Returns whether it changed.
static bool set_value(bwi_liquid_call *call, bw_parameter_table table, float *values,
                      uint32_t index, float value) {
    bool changes = call_goes_on(call, bwi_parameter_check(table, index, value, call->error)) &&
                   values[index] != value;
    if (changes) {
        values[index] = value;
        liquid_wake(call->liquid);
    }
    return changes;
}

bw_status bw_liquid_set(bw_world *world, bw_liquid handle, bw_liquid_parameter parameter,
                        float value) {
    bwi_liquid_call call = bwi_liquid_visit(world, handle, BWI_CHANGE, &(bw_error){0});
    if (call.liquid) {
        set_value(&call, BW_PARAMETERS_LIQUID, call.liquid->state.parameters, parameter, value);
    }
    return call_leave(&call);
}

float bw_liquid_get(bw_world *world, bw_liquid handle, bw_liquid_parameter parameter) {
    bw_status status;
    const bwi_system *system = bwi_find_system(world, handle.id, &kind, BWI_READ, &status);
    return system ? bwi_get_parameter(world, BW_PARAMETERS_LIQUID,
                                      liquid_of(system)->state.parameters, parameter)
                  : 0;
}

bw_status bw_liquid_set_material(bw_world *world, bw_liquid handle, bw_material material,
                                 bw_material_parameter parameter, float value) {
    bool reshapes = parameter == BW_MATERIAL_STIFFNESS || parameter == BW_MATERIAL_RIGID ||
                    parameter == BW_MATERIAL_FIXED;
    bwi_liquid_call call =
        (reshapes ? bwi_liquid_enter : bwi_liquid_visit)(world, handle, BWI_CHANGE, &(bw_error){0});
    if (call.liquid && call_goes_on(&call, bwi_material_check(material, call.error)) &&
        set_value(&call, BW_PARAMETERS_MATERIAL, call.liquid->state.materials[material], parameter,
                  value)) {
        bwi_solids_follow_material(call.liquid, material, parameter);
    }
    return call_leave(&call);
}

float bw_liquid_get_material(bw_world *world, bw_liquid handle, bw_material material,
                             bw_material_parameter parameter) {
    bw_status status;
    bw_error error;
    const bwi_system *system = bwi_find_system(world, handle.id, &kind, BWI_READ, &status);
    if (system && bwi_material_check(material, &error) != BW_OK) {
        bwi_world_report(world, &error);
        return 0;
    }
    return system ? bwi_get_parameter(world, BW_PARAMETERS_MATERIAL,
                                      liquid_of(system)->state.materials[material], parameter)
                  : 0;
}

bw_status bw_liquid_shift_origin(bw_world *world, bw_liquid handle, bw_vec2 shift) {
    bwi_liquid_call call = bwi_liquid_visit(world, handle, BWI_CHANGE, &(bw_error){0});
    if (call.liquid) {
        call.status = bwi_liquid_shift(call.liquid, shift, call.error);
    }
    return call_leave(&call);
}
