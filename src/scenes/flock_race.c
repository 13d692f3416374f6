#include "scenes/flock_race.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/maths.h"
#include "scenes/scatter.h"
#include "scenes/timings.h"

float flock_side(uint32_t size) {
    return 100 * cbrtf((float)size / FLOCK_SIZE);
}

void flock_start(uint32_t size, uint32_t boid, bw_vec3 *position, bw_vec3 *velocity) {
    uint64_t seed = scatter_seed(boid, 0);
    float half = flock_side(size) / 2;
    *position = vec3_add_scaled(vec3(half, half, half), scatter_in_cube(&seed), half);
    *velocity = vec3_scale(vec3_unit(scatter_in_ball(&seed)), FLOCK_START_SPEED);
}

typedef struct race {
    const flock_solver *solvers;
    flock_result *results;
    uint32_t frames;
    timings times[FLOCK_MOST_SOLVERS];
    bw_vec3 *last_positions[FLOCK_MOST_SOLVERS]; // Before the last frame, or null.
    uint64_t last_neighbours[FLOCK_MOST_SOLVERS];
} race;

static void run_frame(race *r, uint32_t index, uint32_t frame) {
    const flock_solver *solver = &r->solvers[index];
    if (frame + 1 == r->frames && r->last_positions[index]) {
        solver->read(solver->self, r->last_positions[index]);
    }
    double start = bwi_seconds();
    r->last_neighbours[index] = solver->step(solver->self);
    timings_add(&r->times[index], bwi_seconds() - start);
    r->results[index].neighbours += (double)r->last_neighbours[index] / solver->size / r->frames;
}

// A pair that is within rounding of the radius may count or not.
static bool matches_every_pair(const bw_vec3 *positions, uint32_t count, uint64_t neighbours) {
    const float square = FLOCK_RADIUS * FLOCK_RADIUS;
    uint64_t fewest = 0;
    uint64_t most = 0;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; j < i; j++) {
            bw_vec3 offset = vec3_sub(positions[i], positions[j]);
            fewest += vec3_dot(offset, offset) < square * (1 - 3e-7f);
            most += vec3_dot(offset, offset) < square * (1 + 3e-7f);
        }
    }
    return neighbours >= 2 * fewest && neighbours <= 2 * most;
}

bw_status flock_race(const flock_solver *solvers, flock_result *results, uint32_t solver_count,
                     uint32_t frames, bw_error *error) {
    bwi_arena arena;
    bwi_arena_init(&arena, NULL, NULL);
    race r = {.solvers = solvers, .results = results, .frames = frames};
    for (uint32_t i = 0; i < solver_count; i++) {
        results[i] = (flock_result){0};
        r.times[i] = timings_start(frames, &arena);
        if (solvers[i].size <= FLOCK_MOST_CHECKED) {
            r.last_positions[i] = bwi_new(&arena, bw_vec3, solvers[i].size);
        }
    }
    if (arena.failed) {
        bwi_arena_free(&arena);
        return bwi_fail_memory(error);
    }
    for (uint32_t first = 0; first < frames; first += TIMINGS_FRAMES_A_TURN) {
        uint32_t turn = min_u32(TIMINGS_FRAMES_A_TURN, frames - first);
        for (uint32_t i = 0; i < solver_count * turn; i++) {
            run_frame(&r, i / turn, first + i % turn);
        }
    }
    for (uint32_t i = 0; i < solver_count; i++) {
        results[i].ms = timings_median_ms(&r.times[i]);
        results[i].exact =
            r.last_positions[i] &&
            matches_every_pair(r.last_positions[i], solvers[i].size, r.last_neighbours[i]);
    }
    bwi_arena_free(&arena);
    return BW_OK;
}

static void populate(const flock_bench *bench) {
    static const struct {
        bw_species_parameter parameter;
        float value;
    } rules[] = {{BW_SPECIES_RADIUS, FLOCK_RADIUS},
                 {BW_SPECIES_SEPARATION_RADIUS, FLOCK_SEPARATION_RADIUS},
                 {BW_SPECIES_SEPARATION, FLOCK_SEPARATION},
                 {BW_SPECIES_ALIGNMENT, 1},
                 {BW_SPECIES_RELATIVE_ALIGNMENT, 0},
                 {BW_SPECIES_COHESION, 1},
                 {BW_SPECIES_GRADED, 0},
                 {BW_SPECIES_MIN_SPEED, 0},
                 {BW_SPECIES_CRUISE, 0},
                 {BW_SPECIES_MAX_SPEED, FLOCK_MAX_SPEED},
                 {BW_SPECIES_MAX_ACCELERATION, FLOCK_MAX_ACCELERATION}};
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++) {
        bw_flock_set_species(bench->world, bench->flock, 0, rules[i].parameter, rules[i].value);
    }
    float side = flock_side(bench->size);
    bw_flock_set_bounds(bench->world, bench->flock, BW_BOUNDS_WRAP, vec3(0, 0, 0),
                        vec3(side, side, side));
    bw_boid_state state = bw_boid_state_default();
    for (uint32_t i = 0; i < bench->size; i++) {
        flock_start(bench->size, i, &state.position, &state.velocity);
        bw_flock_add_boid(bench->world, bench->flock, &state, NULL);
    }
}

bw_status flock_bench_create(flock_bench *bench, const troupe_settings *settings, bw_error *error) {
    if (settings->instances != 1 || settings->substeps != 0) {
        return bwi_fail(error, BW_ERROR_CONFLICT,
                        "flock is one flock, with no substeps; --size makes it larger");
    }
    bw_error failure = {0};
    bw_flock_def def = bw_flock_def_default();
    def.capacity = settings->size;
    *bench = (flock_bench){bw_world_create(&settings->world, &failure), .size = settings->size};
    if (bench->world) {
        bench->flock = bw_flock_create(bench->world, &def, &failure);
    }
    if (bench->flock.id == 0) {
        bw_world_destroy(bench->world);
        return bwi_fail(error, failure.status, "%s", failure.message);
    }
    bw_world_set(bench->world, BW_WORLD_STAGE_TIMINGS, settings->time_stages);
    populate(bench);
    if (settings->vulkan && bw_world_use_vulkan(bench->world, settings->vulkan) == BW_OK) {
        bw_flock_set_backend(bench->world, bench->flock, BW_BACKEND_VULKAN);
    }
    return BW_OK;
}

static uint64_t step(void *self) {
    flock_bench *bench = self;
    bw_flock_stats stats = bw_flock_stats_default();
    bw_world_step(bench->world, 1.0f / FLOCK_FRAME_RATE);
    bw_world_wait(bench->world);
    bw_flock_read_stats(bench->world, bench->flock, &stats);
    for (int stage = 0; stage < TROUPE_MAX_STAGES; stage++) {
        bench->stage_ms[stage] += 1e3 * bw_world_stage_seconds(bench->world, (bw_stage)stage);
    }
    bench->frames++;
    return stats.neighbour_count;
}

static void read_positions(void *self, bw_vec3 *positions) {
    const flock_bench *bench = self;
    bw_flock_read_boids(bench->world, bench->flock, (bw_output){&positions->x, 0}, (bw_output){0},
                        bench->size);
}

static void destroy(void *self) {
    bw_world_destroy(((flock_bench *)self)->world);
}

flock_solver flock_bench_solver(flock_bench *bench) {
    return (flock_solver){bench, bench->size, step, read_positions, destroy};
}

bw_status flock_bench_report(const flock_bench *bench, troupe_report *report, bw_error *error) {
    bw_world_stats stats = bw_world_stats_default();
    bw_world_read_stats(bench->world, &stats);
    *report = (troupe_report){.kernels = stats.kernels,
                              .substeps = 1,
                              .bytes_per_particle = (double)stats.memory_bytes / bench->size};
    for (int stage = 0; stage < TROUPE_MAX_STAGES; stage++) {
        report->stage_ms[stage] = bench->stage_ms[stage] / max_u32(bench->frames, 1);
    }
    return bw_world_take_error(bench->world, error);
}

typedef struct instance {
    float position[3], phase, rotation[4];
    uint8_t color[4];
} instance;

bw_status flock_bench_time_instances(const flock_bench *bench, double *ms, bw_error *error) {
    bwi_arena arena;
    bwi_arena_init(&arena, NULL, NULL);
    instance *instances = bwi_new(&arena, instance, bench->size);
    timings times = timings_start(TIMINGS_FRAMES_A_TURN, &arena);
    if (arena.failed) {
        bwi_arena_free(&arena);
        return bwi_fail_memory(error);
    }
    bw_flock_view view = bw_flock_view_default();
    bw_instance_layout layout = bw_instance_layout_default();
    layout.capacity = bench->size;
    layout.positions = (bw_output){instances->position, sizeof *instances};
    layout.rotations = (bw_output){instances->rotation, sizeof *instances};
    layout.phases = (bw_output){&instances->phase, sizeof *instances};
    layout.colors = instances->color;
    layout.color_stride = sizeof *instances;
    for (int i = 0; i < TIMINGS_FRAMES_A_TURN; i++) {
        bw_instance_range level;
        double start = bwi_seconds();
        bw_flock_read_instances(bench->world, bench->flock, &view, &layout, &level);
        timings_add(&times, bwi_seconds() - start);
    }
    *ms = timings_median_ms(&times);
    bwi_arena_free(&arena);
    return bw_world_take_error(bench->world, error);
}
