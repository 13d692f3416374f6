// A flock's life in its world: creation, the steps of a frame, and what surrounds it in each.
#include "world/flock.h"

#include "base/sized.h"
#include "flock/kernels.h"
#include "space/placement.h"
#include "vulkan/flock.h"

// Fewer boids than this are not worth waking a thread for.
enum { BOIDS_A_THREAD = 1024 };

typedef struct flock_system {
    bwi_system system;
    bwi_arena arena; // Holds this too.
    bwi_flock flock;
} flock_system;

typedef struct weather {
    const bw_world *world;
    bw_position origin;
    double time; // From the frame's start.
} weather;

void bw_flock_stats_init(bw_flock_stats *stats, uint32_t size) {
    const bw_flock_stats defaults = {0};
    bwi_sized_init(stats, size, &defaults, sizeof defaults);
}

static bwi_flock *flock_of(bwi_system *system) {
    return &((flock_system *)system)->flock;
}

bwi_system *bwi_flock_system(bwi_flock *flock) {
    return (void *)((char *)flock - offsetof(flock_system, flock));
}

static bw_vec3 limit_wind(const bw_world *world, bw_vec3 wind) {
    float limit = world->state.parameters[BW_WORLD_MAX_AIR_SPEED];
    float speed = vec3_length(wind);
    return speed > limit ? vec3_scale(wind, limit / speed) : wind;
}

static bw_vec3 wind_at(const void *context, bw_vec3 point) {
    const weather *sky = context;
    return limit_wind(sky->world,
                      bwi_world_wind(sky->world, position_moved(sky->origin, point), sky->time));
}

// The world's colliders, where they are at a fraction of the frame. Returns their number.
static uint32_t place_obstacles(bwi_worker *worker, const bwi_flock *flock, double fraction) {
    bw_placement space = bw_placement_identity();
    space.position = flock->origin;
    uint32_t count = 0;
    for (const bwi_collider *it = worker->world->standing; it; it = it->next, count++) {
        bw_placement placement = bwi_track_at(&it->track, fraction);
        bwi_affine map = bwi_placement_relative(&space, &placement);
        bwi_carriage carriage = carriage_at_rest(&map);
        bwi_sweep_along(&worker->sweeps[count], &it->shape, &carriage);
        bwi_sweep_obstacle(&worker->sweeps[count], 1, &worker->scratch.obstacles[count]);
    }
    return count;
}

static const bw_volume *next_volume(void *cursor) {
    const bwi_collider **next = cursor;
    const bw_volume *volume = NULL;
    for (; *next && !volume; *next = (*next)->next) {
        volume = shape_has_volume((*next)->shape.kind) ? (*next)->shape.volume : NULL;
    }
    return volume;
}

static bw_status prepare_orders(bwi_system *system, bw_world *world, const bwi_frame *frame,
                                bw_error *error) {
    const bwi_collider *cursors[2] = {world->standing, world->standing};
    size_t units = bwi_flock_order_units(flock_of(system), world->colliders.live_count,
                                         world->winds.live_count);
    bwi_tenant_open_mail(system->tenant);
    bw_status status =
        bwi_tenant_prepare(system->tenant, frame->step_count, frame->step_count * units, error);
    return status == BW_OK
               ? bwi_flock_furnish(system->tenant, next_volume, &cursors[0], &cursors[1], error)
               : status;
}

static void order_step(bwi_tenant *tenant, const bwi_habitat *habitat, const weather *sky) {
    const bw_world *world = sky->world;
    bwi_flock_order_step(tenant, habitat, world->state.wind,
                         world->state.parameters[BW_WORLD_MAX_AIR_SPEED]);
    for (uint32_t i = 0; i < world->winds.slot_count; i++) {
        if (world->winds.slots[i].object) {
            bwi_flock_order_wind(tenant, world->winds.slots[i].object, sky->time);
        }
    }
}

static uint32_t prepare(bwi_system *system, bw_world *world) {
    return world->frame.step_count > 0 && !system->tenant
               ? flock_of(system)->count / BOIDS_A_THREAD + 1
               : 1;
}

static void run(bwi_system *system, bwi_worker *worker) {
    bwi_flock *flock = flock_of(system);
    const bw_world *world = worker->world;
    const bwi_frame *frame = &world->frame;
    weather sky = {world, flock->origin, 0};
    bwi_habitat habitat = {.seconds = (float)frame->step_seconds,
                           .obstacles = worker->scratch.obstacles,
                           .sweeps = worker->sweeps,
                           .viewpoint_count = world->state.viewpoint_count,
                           .steady_wind = limit_wind(world, world->state.wind),
                           .wind_at = world->winds.live_count > 0 ? wind_at : NULL,
                           .wind_context = &sky};
    habitat.strongest_wind = habitat.wind_at ? world->state.parameters[BW_WORLD_MAX_AIR_SPEED]
                                             : vec3_length(habitat.steady_wind);
    for (uint32_t i = 0; i < habitat.viewpoint_count; i++) {
        habitat.viewpoints[i] = position_offset(flock->origin, world->state.viewpoints[i]);
    }
    for (uint32_t step = 0; step < frame->step_count; step++) {
        sky.time = frame->start + (step + 0.5) * frame->span;
        habitat.obstacle_count = place_obstacles(worker, flock, bwi_frame_fraction(frame, step));
        if (system->tenant && flock->count > 0) {
            order_step(system->tenant, &habitat, &sky);
        } else {
            bwi_flock_step(flock, &habitat, step == 0, worker->hand, &worker->stopwatch);
        }
        worker->work += flock->count;
    }
}

static void publish(bwi_system *system, bw_world *world) {
    const double longest_prediction = 0.05;
    bwi_flock *flock = flock_of(system);
    const bwi_frame *frame = &world->frame;
    if (frame->step_count > 0 && !(system->tenant && flock->count > 0)) {
        bwi_flock_publish(flock);
    }
    if (frame->seconds > 0) {
        bool predicts = world->state.parameters[BW_WORLD_PREDICTION] != 0;
        double lead = predicts ? fmin(frame->seconds, longest_prediction) : 0;
        flock->state.shown_time = (float)(lead - frame->lag * frame->step_seconds);
    }
}

static void walk_flock(bwi_system *system, bwi_walk *walk) {
    bwi_flock_walk(flock_of(system), walk);
}

static void count(const bwi_system *system, bw_world_stats *stats) {
    stats->memory_bytes += ((const flock_system *)system)->arena.bytes;
}

static void draw_flock(const bwi_system *system, const bw_debug_draw *draw) {
    const bwi_flock *flock = &((const flock_system *)system)->flock;
    bwi_sketch sketch = {draw, affine_identity()};
    sketch.to_world.origin = position_offset(draw->origin, flock->origin);
    bwi_flock_sketch(flock, &sketch);
}

static void destroy(bwi_system *system) {
    bwi_arena_free(&((flock_system *)system)->arena);
}

static const bwi_system_kind flock_kind = {.name = "flock",
                                           .prepare_orders = prepare_orders,
                                           .prepare = prepare,
                                           .run = run,
                                           .publish = publish,
                                           .walk = walk_flock,
                                           .count = count,
                                           .draw = draw_flock,
                                           .destroy = destroy};

bwi_flock *bwi_find_flock(bw_world *world, bw_flock handle, bwi_access access, bw_status *status) {
    bwi_system *system = bwi_find_system(world, handle.id, &flock_kind, access, status);
    return system ? flock_of(system) : NULL;
}

bw_flock bw_flock_create(bw_world *world, const bw_flock_def *given, bw_error *error) {
    bw_flock_def def = bw_flock_def_default();
    if (bwi_world_check_idle(world, error) != BW_OK ||
        bwi_sized_read(&def, given, "bw_flock_def", error) != BW_OK) {
        return (bw_flock){0};
    }
    bwi_arena arena = bwi_arena_sibling(&world->arena);
    flock_system *made = bwi_new(&arena, flock_system, 1);
    if (!made) {
        (void)bwi_fail_memory(error);
        return (bw_flock){0};
    }
    if (bwi_flock_init(&made->flock, &def, &arena, error) != BW_OK ||
        bwi_system_add(world, &made->system, &flock_kind, error) != BW_OK) {
        bwi_arena_free(&arena);
        return (bw_flock){0};
    }
    made->arena = arena;
    made->flock.kernels = bwi_flock_kernels_for(world->kernel_set, world->deterministic);
    return (bw_flock){made->system.id};
}

bw_status bw_flock_destroy(bw_world *world, bw_flock handle) {
    bw_status status;
    bwi_system *system = bwi_find_system(world, handle.id, &flock_kind, BWI_CHANGE, &status);
    if (system) {
        bwi_system_remove(world, system);
    }
    return status;
}

bw_status bw_flock_read_stats(bw_world *world, bw_flock handle, bw_flock_stats *stats) {
    bw_status status;
    const flock_system *owner = bwi_find_system(world, handle.id, &flock_kind, BWI_READ, &status);
    if (!owner) {
        return status;
    }
    if (owner->system.tenant && !world->busy) {
        bwi_tenant_open_mail(owner->system.tenant);
    }
    const bwi_flock *flock = &owner->flock;
    bw_flock_stats ours = {.size = sizeof ours,
                           .boid_count = flock->count,
                           .capacity = flock->capacity,
                           .steered_count = (uint32_t)flock->tally.steered,
                           .neighbour_count = flock->tally.neighbours,
                           .work = flock->tally.work,
                           .memory_bytes = owner->arena.bytes};
    bw_error error;
    return bwi_sized_write(stats, &ours, "bw_flock_stats", &error) == BW_OK
               ? BW_OK
               : bwi_world_report(world, &error);
}
