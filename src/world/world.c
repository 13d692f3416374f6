// Creating a world, its handles, its errors and its figures.
#include "world/world.h"

#include "base/sized.h"
#include "world/system.h"

void bw_jobs_init(bw_jobs *jobs, uint32_t size) {
    const bw_jobs defaults = {0};
    bwi_sized_init(jobs, size, &defaults, sizeof defaults);
}

void bw_world_def_init(bw_world_def *def, uint32_t size) {
    const bw_world_def defaults = {.thread_count = 1};
    bwi_sized_init(def, size, &defaults, sizeof defaults);
}

void bw_world_stats_init(bw_world_stats *stats, uint32_t size) {
    const bw_world_stats defaults = {0};
    bwi_sized_init(stats, size, &defaults, sizeof defaults);
}

const char *bw_kernels_name(bw_kernels kernels) {
    static const char *const names[] = {"best", "plain", "sse2", "avx2", "wasm", "neon"};
    return (size_t)kernels < sizeof names / sizeof *names ? names[kernels] : NULL;
}

const char *bw_stage_name(bw_stage stage) {
    static const char *const names[BWI_STAGES] = {"pose", "integrate",  "stretch",
                                                  "bend", "collide",    "display",
                                                  "sort", "neighbours", "pressure"};
    return (size_t)stage < BWI_STAGES ? names[stage] : NULL;
}

static bw_status choose_kernels(bw_world *world, const bw_world_def *def, bw_error *error) {
    static const bw_kernels fastest_first[] = {BW_KERNELS_AVX2, BW_KERNELS_SSE2, BW_KERNELS_NEON,
                                               BWI_SURE_KERNELS};
    if (!bw_kernels_name(def->kernels)) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE, "there are no kernels %u",
                        (uint32_t)def->kernels);
    }
    world->deterministic = def->deterministic;
    for (size_t i = 0; i < sizeof fastest_first / sizeof *fastest_first; i++) {
        world->kernel_set = def->kernels == BW_KERNELS_BEST ? fastest_first[i] : def->kernels;
        world->kernels = bwi_cloth_kernels_for(world->kernel_set, def->deterministic);
        if (world->kernels) {
            return BW_OK;
        }
    }
    return bwi_fail(error, BW_ERROR_UNSUPPORTED, "this processor cannot run the %s kernels",
                    bw_kernels_name(def->kernels));
}

static bw_status read_jobs(bw_world *world, const bw_jobs *jobs, bw_error *error) {
    world->jobs = bw_jobs_default();
    bw_status status = bwi_sized_read(&world->jobs, jobs, "bw_jobs", error);
    if (status == BW_OK && (!world->jobs.start || !world->jobs.finish)) {
        return bwi_fail(error, BW_ERROR_NULL_ARGUMENT, "a job system needs both its functions");
    }
    return status;
}

static bw_status hire_workers(bw_world *world, const bw_world_def *def, bw_error *error) {
    if (def->thread_count < 1 || def->thread_count > BW_MAX_THREADS) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE,
                        "thread_count is %u, outside its range of 1 to %d", def->thread_count,
                        BW_MAX_THREADS);
    }
    world->worker_count = def->thread_count;
    world->crew = bwi_crew_create(def->thread_count, &world->arena);
    if (!world->crew) {
        return bwi_fail_memory(error);
    }
    bw_status status = bwi_world_reserve(world, (bwi_capacity){.joints = 1}, error);
    if (status != BW_OK) {
        return status;
    }
    if (def->jobs) {
        return read_jobs(world, def->jobs, error);
    }
    if (def->thread_count > 1) {
        world->pool = bwi_pool_create(def->thread_count - 1, &world->arena, error);
        world->jobs = bwi_pool_jobs(world->pool);
        return world->pool ? BW_OK : BW_ERROR_SYSTEM;
    }
    return BW_OK;
}

bw_world *bw_world_create(const bw_world_def *given, bw_error *error) {
    bw_world_def def = bw_world_def_default();
    bwi_arena arena;
    if (bwi_sized_read(&def, given, "bw_world_def", error) != BW_OK ||
        bwi_arena_init(&arena, def.allocator, error) != BW_OK) {
        return NULL;
    }
    bw_world *world = bwi_new(&arena, bw_world, 1);
    if (!world) {
        (void)bwi_fail_memory(error);
        return NULL;
    }
    world->arena = arena;
    world->scratch = bwi_arena_sibling(&arena);
    world->state.gravity = vec3(0, -9.81f, 0);
    bwi_parameter_defaults(BW_PARAMETERS_WORLD, world->state.parameters);
    atomic_flag_clear(&world->error_lock);
    if (choose_kernels(world, &def, error) != BW_OK || hire_workers(world, &def, error) != BW_OK) {
        bw_world_destroy(world);
        return NULL;
    }
    return world;
}

void bw_world_destroy(bw_world *world) {
    if (!world) {
        return;
    }
    if (world->busy) {
        bw_world_step_end(world);
    }
    bwi_pool_stop(world->pool);
    for (uint32_t i = 0; i < world->characters.slot_count; i++) {
        if (world->characters.slots[i].object) {
            bwi_character_free(world, world->characters.slots[i].object);
        }
    }
    uint32_t slot = 0;
    for (bwi_system *system; (system = bwi_next_system(world, &slot));) {
        bwi_system_destroy(system);
    }
    for (const bwi_collider *it = world->standing; it; it = it->next) {
        bw_volume_release(it->shape.volume);
    }
    bw_world_use_vulkan(world, NULL);
    bwi_arena_free(&world->scratch);
    bwi_arena_free(&world->arena);
}

static void lock_error(bw_world *world) {
    while (atomic_flag_test_and_set(&world->error_lock)) {
        bwi_cpu_relax();
    }
}

bw_status bwi_world_report(bw_world *world, const bw_error *error) {
    if (world) {
        lock_error(world);
        world->error = *error;
        atomic_flag_clear(&world->error_lock);
    }
    return error->status;
}

bw_status bwi_world_fail(bw_world *world, bw_status status, const char *format, ...) {
    bw_error error;
    va_list arguments;
    va_start(arguments, format);
    bwi_error_set_list(&error, status, format, arguments);
    va_end(arguments);
    return bwi_world_report(world, &error);
}

bw_status bw_world_take_error(bw_world *world, bw_error *error) {
    if (!world) {
        return bwi_fail(error, BW_ERROR_NULL_ARGUMENT, "the world is null");
    }
    lock_error(world);
    bw_status status = world->error.status;
    if (error && status != BW_OK) {
        *error = world->error;
    }
    world->error.status = BW_OK;
    atomic_flag_clear(&world->error_lock);
    return status;
}

bw_status bwi_world_check_idle(const bw_world *world, bw_error *error) {
    if (!world) {
        return bwi_fail(error, BW_ERROR_NULL_ARGUMENT, "the world is null");
    }
    if (world->busy) {
        return bwi_fail(error, BW_ERROR_BUSY, "a step has begun: call bw_world_step_end first");
    }
    return BW_OK;
}

bw_status bwi_world_require_idle(bw_world *world) {
    bw_error error;
    return bwi_world_check_idle(world, &error) == BW_OK ? BW_OK : bwi_world_report(world, &error);
}

void *bwi_find_object(bw_world *world, const bwi_handles *handles, uint64_t id, const char *kind,
                      bwi_access access, bw_status *status) {
    *status = !world || access == BWI_CHANGE ? bwi_world_require_idle(world) : BW_OK;
    void *object = *status == BW_OK ? bwi_handles_find(handles, id) : NULL;
    if (*status == BW_OK && !object) {
        *status = bwi_world_fail(world, BW_ERROR_STALE_HANDLE, "the %s %s", kind,
                                 id == 0 ? "is null" : "was destroyed, or is another world's");
    }
    return object;
}

bwi_character *bwi_find_character(bw_world *world, bw_character handle, bwi_access access,
                                  bw_status *status) {
    return bwi_find_object(world, world ? &world->characters : NULL, handle.id, "character", access,
                           status);
}

bwi_piece *bwi_find_piece(bw_world *world, bw_cloth handle, bwi_access access, bw_status *status) {
    return bwi_find_object(world, world ? &world->cloths : NULL, handle.id, "cloth", access,
                           status);
}

bwi_collider *bwi_find_collider(bw_world *world, bw_collider handle, bw_status *status) {
    return bwi_find_object(world, world ? &world->colliders : NULL, handle.id, "collider",
                           BWI_CHANGE, status);
}

bwi_wind *bwi_find_wind(bw_world *world, bw_wind handle, bwi_access access, bw_status *status) {
    return bwi_find_object(world, world ? &world->winds : NULL, handle.id, "wind", access, status);
}

static void count_character(const bwi_character *character, bw_world_stats *stats) {
    stats->memory_bytes += character->arena.bytes;
    for (const bwi_worn *worn = character->worn; worn; worn = worn->next) {
        stats->memory_bytes += worn->arena.bytes;
        for (uint32_t i = 0; i < worn->outfit->cloth_count; i++) {
            stats->particle_count += worn->outfit->patterns[i].info.particle_count;
            stats->sleeping_count += piece_sleeps(&worn->pieces[i]);
        }
    }
}

bw_status bw_world_read_stats(bw_world *world, bw_world_stats *stats) {
    bw_error error;
    if (bwi_world_check_idle(world, &error) != BW_OK) {
        return bwi_world_report(world, &error);
    }
    bw_world_stats ours = {.size = sizeof ours,
                           .step_count = world->frame.step_count,
                           .dropped_steps = world->frame.dropped_steps,
                           .character_count = world->characters.live_count,
                           .cloth_count = world->cloths.live_count,
                           .memory_bytes = world->arena.bytes + world->scratch.bytes,
                           .frame_seconds = world->frame_seconds,
                           .kernels = world->kernel_set,
                           .teleport_count = world->teleport_count,
                           .work = world->work,
                           .dropped_contacts = world->dropped_contacts};
    for (uint32_t i = 0; i < world->characters.slot_count; i++) {
        if (world->characters.slots[i].object) {
            count_character(world->characters.slots[i].object, &ours);
        }
    }
    uint32_t slot = 0;
    for (const bwi_system *system; (system = bwi_next_system(world, &slot));) {
        system->kind->count(system, &ours);
    }
    if (bwi_sized_write(stats, &ours, "bw_world_stats", &error) != BW_OK) {
        return bwi_world_report(world, &error);
    }
    return BW_OK;
}

float bw_world_stage_seconds(const bw_world *world, bw_stage stage) {
    return world && (uint32_t)stage < BWI_STAGES ? world->stage_seconds[stage] : 0;
}
