#include "scenes/dam.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/maths.h"
#include "scenes/timings.h"

enum { MOST_SOLVERS = 4, COLUMNS = 32, FRONT_RANK = 5 };

// Martin and Moyce (1952), "An experimental study of the collapse of liquid columns on a rigid
// horizontal plane": the time over sqrt(width / 2g), and the front's distance over the width.
static const double surge_table[][2] = {{0.41, 1.11}, {0.84, 1.22}, {1.19, 1.44}, {1.43, 1.67},
                                        {1.63, 1.89}, {1.83, 2.11}, {1.98, 2.33}, {2.20, 2.56},
                                        {2.32, 2.78}, {2.51, 3.00}, {2.65, 3.22}, {2.83, 3.44},
                                        {2.98, 3.67}, {3.11, 3.89}, {3.33, 4.11}};

// Water in the left corner of a frictionless tank, all measured in particles. Each instance is a
// liquid of its own, and the last is the one that is read.
static tank open_column(const troupe_settings *settings, uint32_t columns, uint32_t rows,
                        bw_vec2 room) {
    bw_liquid_def def = bw_liquid_def_default();
    def.spacing = DAM_SPACING;
    def.capacity = columns * rows;
    def.group_capacity = 1;
    def.event_capacity = 0;
    tank it = tank_open(&settings->world, &def);
    bw_world_set_gravity(it.world, vec3(0, -DAM_GRAVITY, 0));
    bw_world_set(it.world, BW_WORLD_STAGE_TIMINGS, settings->time_stages);
    bw_world_use_vulkan(it.world, settings->vulkan);
    for (uint32_t i = 0; i < settings->instances && it.error.status == BW_OK; i++) {
        const bw_vec2 corner = {0, 0};
        it.liquid = i == 0 ? it.liquid : bw_liquid_create(it.world, &def, &it.error);
        bw_liquid_set(it.world, it.liquid, BW_LIQUID_SLEEP_SPEED, 0);
        tank_add_walls(&it, corner, (bw_vec2){room.x * DAM_SPACING, room.y * DAM_SPACING}, 0);
        tank_fill_box(&it, BW_MATERIAL_WATER, corner,
                      (bw_vec2){(float)columns * DAM_SPACING, (float)rows * DAM_SPACING});
        bw_liquid_set_backend(it.world, it.liquid,
                              settings->vulkan ? BW_BACKEND_VULKAN : BW_BACKEND_CPU);
    }
    return it;
}

static double timed_frame(dam_bench *bench) {
    tank *it = &bench->tank;
    double start = bwi_seconds();
    bw_world_step(it->world, 1.0f / 60);
    bw_world_wait(it->world);
    double seconds = bwi_seconds() - start;
    tank_read(it);
    bw_liquid_stats stats = tank_stats(it);
    bench->frames++;
    bench->substeps += stats.substep_count;
    bench->searches += stats.search_count;
    for (int stage = 0; stage < TROUPE_MAX_STAGES; stage++) {
        bench->stage_seconds[stage] += bw_world_stage_seconds(it->world, (bw_stage)stage);
    }
    return seconds;
}

troupe_report dam_bench_report(dam_bench *bench) {
    bw_world_stats stats = bw_world_stats_default();
    bw_world_read_stats(bench->tank.world, &stats);
    uint32_t frames = max_u32(bench->frames, 1);
    troupe_report report = {.kernels = stats.kernels,
                            .substeps = (uint32_t)((bench->substeps + frames / 2) / frames),
                            .bytes_per_particle =
                                (double)stats.memory_bytes / max_u32(stats.particle_count, 1)};
    for (int stage = 0; stage < TROUPE_MAX_STAGES; stage++) {
        report.stage_ms[stage] = 1000 * bench->stage_seconds[stage] / frames;
    }
    return report;
}

bw_status dam_side(uint32_t size, uint32_t *side, bw_error *error) {
    *side = (uint32_t)sqrt(size);
    if (*side * *side != size) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE,
                        "the dam's size is %u, and must be a square, such as %u or %u", size,
                        *side * *side, (*side + 1) * (*side + 1));
    }
    return BW_OK;
}

bw_status dam_bench_open(dam_bench *bench, const troupe_settings *settings, uint32_t side,
                         bw_error *error) {
    *bench = (dam_bench){.tank = open_column(settings, side, side,
                                             (bw_vec2){4.0f * (float)side, 3.0f * (float)side})};
    return tank_status(&bench->tank, error);
}

static bw_status step_bench(void *self, const bw_vec2 **positions, double *seconds,
                            bw_error *error) {
    dam_bench *bench = self;
    *seconds = timed_frame(bench);
    *positions = bench->tank.positions;
    return tank_status(&bench->tank, error);
}

dam_solver dam_bench_solver(dam_bench *bench) {
    return (dam_solver){bench, step_bench};
}

typedef struct race {
    uint32_t side, frames;
    const dam_solver *solvers;
    dam_result *results;
    timings early[MOST_SOLVERS], late[MOST_SOLVERS];
    bwi_keyed *sorted, *spare;
} race;

// Twice the interquartile height of each column, times its width. That ignores sloshing and spray.
static double measure_area(const race *it, const bw_vec2 *positions) {
    uint32_t count = it->side * it->side;
    uint32_t columns = min_u32(COLUMNS, it->side);
    double width = 4.0 * it->side * DAM_SPACING / columns;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t column = (uint64_t)fmin(fmax(positions[i].x / width, 0), columns - 1);
        it->sorted[i] = (bwi_keyed){column << 32 | bwi_float_key(positions[i].y), i};
    }
    bwi_sort(it->sorted, it->spare, count);
    double area = 0;
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && it->sorted[end].key >> 32 == it->sorted[first].key >> 32) {
            end++;
        }
        uint32_t lower = it->sorted[first + (end - first) / 4].item;
        uint32_t upper = it->sorted[first + 3 * (end - first) / 4].item;
        area += 2 * (positions[upper].y - positions[lower].y) * width;
    }
    return area;
}

static uint32_t count_leaked(uint32_t side, const bw_vec2 *positions) {
    float block = (float)side * DAM_SPACING;
    uint32_t leaked = 0;
    for (uint32_t i = 0; i < side * side; i++) {
        bw_vec2 at = positions[i];
        leaked += !(at.x >= 0 && at.x <= 4 * block && at.y >= 0 && at.y <= 3 * block);
    }
    return leaked;
}

static bw_status run_frame(void *context, uint32_t solver, uint32_t frame, bw_error *error) {
    race *it = context;
    const bw_vec2 *positions;
    double seconds;
    bw_status status =
        it->solvers[solver].step(it->solvers[solver].self, &positions, &seconds, error);
    if (status != BW_OK) {
        return status;
    }
    dam_result *result = &it->results[solver];
    result->leaked = max_u32(count_leaked(it->side, positions), result->leaked);
    if (frame < DAM_WINDOW) {
        timings_add(&it->early[solver], seconds);
    }
    if (frame + DAM_WINDOW >= it->frames) {
        double block = it->side * (double)DAM_SPACING;
        timings_add(&it->late[solver], seconds);
        result->volume_error +=
            (measure_area(it, positions) / (block * block) - 1) / min_u32(DAM_WINDOW, it->frames);
    }
    return BW_OK;
}

bw_status dam_race(uint32_t side, uint32_t frames, const dam_solver *solvers, dam_result *results,
                   uint32_t count, bw_error *error) {
    bwi_arena arena;
    bwi_arena_init(&arena, NULL, NULL);
    race it = {.side = side, .frames = frames, .solvers = solvers, .results = results};
    it.sorted = bwi_new(&arena, bwi_keyed, side * side);
    it.spare = bwi_new(&arena, bwi_keyed, side * side);
    count = min_u32(count, MOST_SOLVERS);
    for (uint32_t i = 0; i < count; i++) {
        results[i] = (dam_result){0};
        it.early[i] = timings_start(DAM_WINDOW, &arena);
        it.late[i] = timings_start(DAM_WINDOW, &arena);
    }
    bw_status status = arena.failed ? bwi_fail_memory(error)
                                    : timings_take_turns(count, frames, run_frame, &it, error);
    for (uint32_t i = 0; status == BW_OK && i < count; i++) {
        results[i].ms = timings_median_ms(&it.early[i]);
        results[i].settled_ms = timings_median_ms(&it.late[i]);
    }
    bwi_arena_free(&arena);
    return status;
}

bool dam_quality_holds(const dam_result *result) {
    return result->leaked == 0 && fabs(result->volume_error) <= DAM_VOLUME_LIMIT;
}

// In widths: the fifth-furthest particle within a quarter of a width of the floor, and its radius.
static double find_front(const tank *it, float width) {
    float furthest[FRONT_RANK] = {0};
    for (uint32_t i = 0; i < it->count; i++) {
        float x = it->positions[i].y < width / 4 ? it->positions[i].x : 0;
        for (int rank = 0; rank < FRONT_RANK; rank++) {
            float nearer = min_float(x, furthest[rank]);
            furthest[rank] = max_float(x, furthest[rank]);
            x = nearer;
        }
    }
    return (furthest[FRONT_RANK - 1] + DAM_SPACING / 2) / width;
}

static void follow_front(dam_bench *bench, float width, timings *times, surge_result *result) {
    enum { TIMES = sizeof surge_table / sizeof *surge_table };
    double frame_time = sqrt(2.0 * DAM_GRAVITY / width) / 60;
    double before = 1;
    double front = 1;
    for (int i = 0; i < TIMES; i++) {
        for (; result->frames * frame_time < surge_table[i][0]; result->frames++) {
            timings_add(times, timed_frame(bench));
            before = front;
            front = find_front(&bench->tank, width);
            result->peak_compression =
                fmax(tank_stats(&bench->tank).compression, result->peak_compression);
        }
        double lag = result->frames - surge_table[i][0] / frame_time;
        double miss = (front + (before - front) * lag) / surge_table[i][1] - 1;
        result->front_rms += miss * miss / TIMES;
        result->front_worst = fabs(miss) > fabs(result->front_worst) ? miss : result->front_worst;
    }
    result->front_rms = sqrt(result->front_rms);
    result->ms = timings_median_ms(times);
    result->report = dam_bench_report(bench);
}

bw_status surge_run(const troupe_settings *settings, surge_result *result, bw_error *error) {
    uint32_t size = settings->size;
    uint32_t columns = (uint32_t)sqrt(size / 2.0);
    if (columns < FRONT_RANK || 2 * columns * columns != size) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE,
                        "the surge's size is %u, and must be twice a square from 50 up, such as %d",
                        size, SURGE_SIZE);
    }
    dam_bench bench = {.tank =
                           open_column(settings, columns, 2 * columns,
                                       (bw_vec2){8.0f * (float)columns, 3.0f * (float)columns})};
    timings times = timings_start(DAM_FRAMES + columns, &bench.tank.arena);
    bw_status status =
        bench.tank.arena.failed ? bwi_fail_memory(error) : tank_status(&bench.tank, error);
    *result = (surge_result){0};
    if (status == BW_OK) {
        follow_front(&bench, (float)columns * DAM_SPACING, &times, result);
    }
    tank_close(&bench.tank);
    return status;
}
