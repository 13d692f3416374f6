// A frame of the whole world: sharing systems and characters among threads, and the memory that
// they work in.
#include "world/system.h"

#include "vulkan/swarm.h"

static void allocate_scratch(bwi_worker *worker, const bwi_capacity *capacity, bwi_arena *arena) {
    worker->scratch =
        bwi_cloth_scratch_create(capacity->blocks, capacity->bones, capacity->colliders, arena);
    worker->pose = bwi_new(arena, bw_transform, capacity->joints);
    worker->joints = bwi_new(arena, bwi_affine, capacity->joints);
    worker->sweeps = bwi_new(arena, bwi_sweep, capacity->colliders);
}

// Growing by half again keeps a long run of additions from costing the square of its length.
static uint32_t grown(uint32_t capacity, uint32_t needed, bool *grows) {
    *grows |= needed > capacity;
    return needed > capacity ? max_u32(needed, capacity + capacity / 2) : capacity;
}

bw_status bwi_world_reserve(bw_world *world, bwi_capacity needed, bw_error *error) {
    bool grows = false;
    bwi_capacity capacity = {grown(world->capacity.blocks, needed.blocks, &grows),
                             grown(world->capacity.bones, needed.bones, &grows),
                             grown(world->capacity.joints, needed.joints, &grows),
                             grown(world->capacity.colliders, needed.colliders, &grows)};
    if (!grows) {
        return BW_OK;
    }
    bwi_arena scratch = bwi_arena_sibling(&world->arena);
    bwi_worker *workers = bwi_new(&scratch, bwi_worker, world->worker_count);
    for (uint32_t i = 0; workers && i < world->worker_count; i++) {
        workers[i].world = world;
        workers[i].hand = bwi_crew_hand(world->crew, i);
        allocate_scratch(&workers[i], &capacity, &scratch);
    }
    if (scratch.failed) {
        bwi_arena_free(&scratch);
        return bwi_fail_memory(error);
    }
    bwi_arena_free(&world->scratch);
    world->scratch = scratch;
    world->workers = workers;
    world->capacity = capacity;
    return BW_OK;
}

static void lead_systems(bwi_worker *worker) {
    for (uint32_t slot; (slot = bwi_hand_take_task(worker->hand)) != BW_NONE;) {
        bwi_system *system = worker->world->systems.slots[slot].object;
        if (system) {
            system->kind->run(system, worker);
        }
        bwi_hand_finish_task(worker->hand);
    }
}

// Each thread starts on the same characters in every frame, so they stay in its cache, and then
// helps with the others' shares.
static void advance_share(bwi_worker *worker, bwi_worker *owner) {
    const bw_world *world = worker->world;
    while (atomic_load_explicit(&owner->next_character, memory_order_relaxed) <
           owner->end_character) {
        uint32_t slot = atomic_fetch_add(&owner->next_character, 1);
        bwi_character *character =
            slot < owner->end_character ? world->characters.slots[slot].object : NULL;
        if (character) {
            bwi_character_advance(character, worker);
        }
        if (character && !world->may_be_read) {
            bwi_character_publish(character);
        }
    }
}

static void deal_characters(bw_world *world) {
    uint64_t count = world->characters.slot_count;
    uint32_t shares = world->job_count + 1;
    for (uint32_t i = 0; i < shares; i++) {
        atomic_store_explicit(&world->workers[i].next_character, (uint32_t)(count * i / shares),
                              memory_order_relaxed);
        world->workers[i].end_character = (uint32_t)(count * (i + 1) / shares);
    }
}

// Systems and characters share nothing that changes, so it never matters which thread takes which.
// Systems start first, since threads that run out of characters can still help with them.
static void work(void *context) {
    bwi_worker *worker = context;
    bw_world *world = worker->world;
    uint32_t mode = bwi_float_mode_enter(!world->deterministic);
    worker->work = 0;
    worker->teleport_count = 0;
    worker->scratch.mingling->dropped = 0;
    worker->stopwatch = (bwi_stopwatch){0};
    if (world->state.parameters[BW_WORLD_STAGE_TIMINGS] != 0) {
        worker->stopwatch = (bwi_stopwatch){worker->stage_seconds, bwi_seconds()};
    }
    lead_systems(worker);
    uint32_t own = (uint32_t)(worker - world->workers);
    for (uint32_t i = 0; i <= world->job_count; i++) {
        advance_share(worker, &world->workers[(own + i) % (world->job_count + 1)]);
    }
    bwi_hand_help(worker->hand);
    bwi_float_mode_leave(mode);
}

// Returns how many threads they can keep busy.
static uint32_t prepare_systems(bw_world *world) {
    uint32_t mode = bwi_float_mode_enter(!world->deterministic);
    uint32_t thread_count = 0;
    uint32_t slot = 0;
    for (bwi_system *system; (system = bwi_next_system(world, &slot));) {
        thread_count += min_u32(system->kind->prepare(system, world), BW_MAX_THREADS);
    }
    bwi_float_mode_leave(mode);
    return thread_count;
}

bwi_frame bwi_world_next_frame(const bw_world *world, bwi_timeline *timeline, float seconds) {
    const float *parameters = world->state.parameters;
    return bwi_timeline_advance(timeline, (double)seconds * parameters[BW_WORLD_TIME_SCALE],
                                1.0 / parameters[BW_WORLD_STEP_RATE],
                                (uint32_t)parameters[BW_WORLD_MAX_STEPS]);
}

// A caller who is about to do the work as well needs one job fewer.
static bw_status begin(bw_world *world, float seconds, bool caller_joins) {
    bw_error error;
    if (bwi_world_check_idle(world, &error) != BW_OK) {
        return bwi_world_report(world, &error);
    }
    if (!isfinite(seconds)) {
        return bwi_world_fail(world, BW_ERROR_NOT_FINITE, "the frame's length is not finite");
    }
    if (seconds < 0) {
        return bwi_world_fail(world, BW_ERROR_OUT_OF_RANGE, "the frame's length is %g s", seconds);
    }
    world->begun_at = bwi_seconds();
    bwi_world_begin_on_device(world, seconds);
    world->busy = true;
    world->frame = bwi_world_next_frame(world, &world->state.timeline, seconds);
    world->may_be_read = !caller_joins;
    uint32_t wanted = world->characters.live_count + prepare_systems(world);
    world->job_count = min_u32(world->worker_count - 1, wanted - (caller_joins && wanted > 0));
    deal_characters(world);
    bwi_crew_muster(world->crew, world->job_count + 1, world->systems.slot_count);
    for (uint32_t i = 1; i <= world->job_count; i++) {
        world->workers[i].job = world->jobs.start(world->jobs.user, work, &world->workers[i]);
    }
    return BW_OK;
}

static void collect_figures(bw_world *world) {
    world->work = 0;
    world->teleport_count = world->dropped_contacts = 0;
    for (uint32_t i = 0; i <= world->job_count; i++) {
        world->work += world->workers[i].work;
        world->teleport_count += world->workers[i].teleport_count;
        world->dropped_contacts += world->workers[i].scratch.mingling->dropped;
    }
    for (int stage = 0; stage < BWI_STAGES; stage++) {
        world->stage_seconds[stage] = 0;
        for (uint32_t i = 0; i <= world->job_count; i++) {
            world->stage_seconds[stage] += (float)world->workers[i].stage_seconds[stage];
            world->workers[i].stage_seconds[stage] = 0;
        }
    }
    world->frame_seconds = (float)(bwi_seconds() - world->begun_at);
}

static void end_frame(bw_world *world) {
    uint32_t slot = 0;
    for (bwi_system *system; (system = bwi_next_system(world, &slot));) {
        system->kind->publish(system, world);
        if (system->tenant) {
            system->tenant->due_drawings = system->tenant->drawings;
        }
    }
    for (uint32_t i = 0; world->may_be_read && i < world->characters.slot_count; i++) {
        if (world->characters.slots[i].object) {
            bwi_character_publish(world->characters.slots[i].object);
        }
    }
    for (uint32_t i = 0; i < world->winds.slot_count; i++) {
        if (world->winds.slots[i].object) {
            bwi_wind_advance(world->winds.slots[i].object, world->frame.seconds);
        }
    }
    bwi_colliders_advance(world);
}

bw_status bw_world_step_begin(bw_world *world, float seconds) {
    return begin(world, seconds, false);
}

bw_status bw_world_step_end(bw_world *world) {
    if (!world) {
        return BW_ERROR_NULL_ARGUMENT;
    }
    if (!world->busy) {
        return bwi_world_fail(world, BW_ERROR_NOT_STEPPING, "call bw_world_step_begin first");
    }
    work(&world->workers[0]);
    for (uint32_t i = 1; i <= world->job_count; i++) {
        world->jobs.finish(world->jobs.user, world->workers[i].job);
    }
    end_frame(world);
    collect_figures(world);
    world->busy = false;
    bwi_world_end_on_device(world);
    return BW_OK;
}

bw_status bw_world_step(bw_world *world, float seconds) {
    bw_status status = begin(world, seconds, true);
    return status == BW_OK ? bw_world_step_end(world) : status;
}

bw_status bw_world_reset_clock(bw_world *world) {
    bw_status status = bwi_world_require_idle(world);
    if (world && status == BW_OK) {
        world->state.timeline = (bwi_timeline){0};
    }
    return status;
}
