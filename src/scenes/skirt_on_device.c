// As in a game, one job system animates the characters, hands their poses over and runs the world.
#include "scenes/skirt_on_device.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/maths.h"
#include "base/pool.h"
#include "scenes/skirt_score.h"
#include "scenes/timings.h"

enum { WHOLE_FRAME, POSING, STEPPING, PARTS };

typedef struct share {
    _Alignas(64) const struct crowd *all;
    uint32_t first, end;
    void *job;
} share;

typedef struct crowd {
    skirt_bench bench;
    bw_jobs jobs;
    uint32_t share_count;
    share shares[BW_MAX_THREADS];
    uint32_t frame;
    skirt_pose *poses;
    bw_vec3 *vertices;
    skirt_score score;
    timings times[PARTS];
} crowd;

static void animate(void *context) {
    const share *mine = context;
    for (uint32_t i = mine->first; i < mine->end; i++) {
        mine->all->poses[i] = skirt_pose_of(i, mine->all->frame + 1);
    }
}

static void hand_over(void *context) {
    const share *mine = context;
    for (uint32_t i = mine->first; i < mine->end; i++) {
        skirt_bench_set_pose(&mine->all->bench, i, &mine->all->poses[i]);
    }
}

static void share_out(crowd *all, bw_job_function *function) {
    for (share *it = all->shares + 1; it < all->shares + all->share_count; it++) {
        it->job = all->jobs.start(all->jobs.user, function, it);
    }
    function(all->shares);
    for (share *it = all->shares + 1; it < all->shares + all->share_count; it++) {
        all->jobs.finish(all->jobs.user, it->job);
    }
}

static void score(crowd *all) {
    skirt_bench *bench = &all->bench;
    skirt_solver reader = skirt_bench_solver(bench);
    uint32_t count = min_u32(bench->group.count, SKIRT_MOST_SCORED);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t instance = i * (bench->group.count / count);
        skirt_bench_fetch(bench, instance);
        reader.read(bench, instance, &all->poses[instance], all->vertices);
        skirt_score_add(&all->score, all->vertices, &all->poses[instance]);
    }
}

static bw_status run_frame(void *context, uint32_t solver, uint32_t frame, bw_error *error) {
    (void)solver;
    crowd *all = context;
    troupe *group = &all->bench.group;
    all->frame = frame;
    share_out(all, animate);
    double start = bwi_seconds();
    share_out(all, hand_over);
    double posed = bwi_seconds();
    troupe_step(group, 1.0f / SKIRT_FRAME_RATE);
    double submitted = bwi_seconds();
    bw_world_wait(group->world);
    if (frame >= TIMINGS_WARM_UP_FRAMES) {
        timings_add(&all->times[WHOLE_FRAME], bwi_seconds() - start);
        timings_add(&all->times[POSING], posed - start);
        timings_add(&all->times[STEPPING], submitted - posed);
        score(all);
    }
    return bw_world_take_error(group->world, error);
}

static bw_status run_frames(crowd *all, uint32_t threads, uint32_t frames, bw_error *error) {
    troupe *group = &all->bench.group;
    all->share_count = min_u32(threads, group->count);
    for (uint32_t i = 0; i < all->share_count; i++) {
        all->shares[i] = (share){all, group->count * i / all->share_count,
                                 group->count * (i + 1) / all->share_count, NULL};
    }
    all->poses = bwi_new(&group->arena, skirt_pose, group->count);
    all->vertices = bwi_new(&group->arena, bw_vec3, skirt_vertex_count(all->bench.grid));
    skirt_score_start(&all->score, all->bench.grid, &group->arena);
    for (int part = 0; part < PARTS; part++) {
        all->times[part] = timings_start(frames, &group->arena);
    }
    return group->arena.failed ? bwi_fail_memory(error)
                               : timings_take_turns(1, frames, run_frame, all, error);
}

bw_status skirt_run_on_device(const troupe_settings *given, uint32_t frames,
                              skirt_on_device *figures, troupe_report *report, bw_error *error) {
    troupe_settings settings = *given;
    uint32_t threads = settings.world.thread_count;
    crowd all = {0};
    bwi_arena arena;
    bwi_arena_init(&arena, NULL, NULL);
    bwi_pool *pool = threads > 1 ? bwi_pool_create(threads - 1, &arena, error) : NULL;
    all.jobs = bwi_pool_jobs(pool);
    settings.world.jobs = pool ? &all.jobs : NULL;
    bw_status status =
        pool || threads == 1 ? skirt_bench_create(&all.bench, &settings, error) : BW_ERROR_SYSTEM;
    troupe *group = &all.bench.group;
    bw_vulkan_info info = bw_vulkan_info_default();
    status = status == BW_OK ? run_frames(&all, threads, frames, error) : status;
    status = status == BW_OK ? bw_vulkan_describe(settings.vulkan, &info, error) : status;
    if (status == BW_OK) {
        *figures = (skirt_on_device){
            {timings_median_ms(&all.times[WHOLE_FRAME]), skirt_score_quality(&all.score)},
            timings_median_ms(&all.times[POSING]),
            timings_median_ms(&all.times[STEPPING]),
            bw_cloth_schedule(group->world, group->cloths[0]),
            (double)info.memory_bytes / settings.size / group->count};
        status = troupe_read_report(group, report, error);
    }
    troupe_destroy(group);
    bwi_pool_stop(pool);
    bwi_arena_free(&arena);
    return status;
}
