#include "scenes/skirt_on_device.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/maths.h"
#include "scenes/skirt_score.h"
#include "scenes/timings.h"

enum { WHOLE_FRAME, POSING, STEPPING, PARTS };

typedef struct crowd {
    skirt_bench bench;
    uint32_t frame;
    skirt_pose *poses;
    bw_vec3 *vertices;
    skirt_score score;
    timings times[PARTS];
} crowd;

static void animate(void *context, uint32_t instance) {
    const crowd *all = context;
    all->poses[instance] = skirt_pose_of(instance, all->frame + 1);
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
    shares_run(&all->bench.threads, animate, all, group->count);
    double start = bwi_seconds();
    skirt_bench_set_poses(&all->bench, all->poses);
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

static bw_status run_frames(crowd *all, uint32_t frames, bw_error *error) {
    troupe *group = &all->bench.group;
    all->poses = bwi_new(&group->arena, skirt_pose, group->count);
    all->vertices = bwi_new(&group->arena, bw_vec3, skirt_vertex_count(all->bench.grid));
    skirt_score_start(&all->score, all->bench.grid, &group->arena);
    for (int part = 0; part < PARTS; part++) {
        all->times[part] = timings_start(frames, &group->arena);
    }
    return group->arena.failed ? bwi_fail_memory(error)
                               : timings_take_turns(1, frames, run_frame, all, error);
}

bw_status skirt_run_on_device(const troupe_settings *settings, uint32_t frames,
                              skirt_on_device *figures, troupe_report *report, bw_error *error) {
    crowd all = {0};
    bw_status status = skirt_bench_create(&all.bench, settings, error);
    troupe *group = &all.bench.group;
    bw_vulkan_info info = bw_vulkan_info_default();
    status = status == BW_OK ? run_frames(&all, frames, error) : status;
    status = status == BW_OK ? bw_vulkan_describe(settings->vulkan, &info, error) : status;
    if (status == BW_OK) {
        *figures = (skirt_on_device){
            {timings_median_ms(&all.times[WHOLE_FRAME]), skirt_score_quality(&all.score)},
            timings_median_ms(&all.times[POSING]),
            timings_median_ms(&all.times[STEPPING]),
            bw_cloth_schedule(group->world, group->cloths[0]),
            (double)info.memory_bytes / settings->size / group->count};
        status = troupe_read_report(group, report, error);
    }
    skirt_bench_destroy(&all.bench);
    return status;
}
