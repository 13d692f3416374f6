#include "scenes/deform_bench.h"

#include "base/clock.h"
#include "base/error.h"
#include "scenes/timings.h"

#include <math.h>
#include <string.h>

#define FRAME_SECONDS (1.0f / 60)

typedef struct game_vertex {
    bw_vec3 position, normal;
} game_vertex;

typedef struct deform_bench {
    troupe group;
    uint32_t vertex_count; // Of one instance.
    game_vertex *vertices, *copies;
    timings frames, reads, copying;
} deform_bench;

static void read_all(const deform_bench *bench) {
    bw_vertex_layout layout = bw_vertex_layout_default();
    layout.capacity = bench->vertex_count;
    for (uint32_t i = 0; i < bench->group.count; i++) {
        game_vertex *vertices = &bench->vertices[(size_t)i * bench->vertex_count];
        layout.positions = (bw_output){&vertices->position.x, sizeof *vertices};
        layout.normals = (bw_output){&vertices->normal.x, sizeof *vertices};
        bw_cloth_read_vertices(bench->group.world, bench->group.cloths[i], 0, &layout);
    }
}

static bw_status run_frame(deform_bench *bench, uint32_t frame, bw_error *error) {
    troupe *group = &bench->group;
    const bw_model *model = group->source.model;
    bw_transform pose;
    float time = fmodf((float)frame * FRAME_SECONDS, bw_model_clip_duration(model, 0));
    bw_model_sample_pose(model, 0, time, &pose, 1);

    double start = bwi_seconds();
    for (uint32_t i = 0; i < group->count; i++) {
        bw_character_set_pose(group->world, group->characters[i], NULL, &pose, 1);
    }
    troupe_step(group, FRAME_SECONDS);
    double stepped = bwi_seconds();
    read_all(bench);
    double deformed = bwi_seconds();
    memcpy(bench->copies, bench->vertices,
           sizeof(game_vertex) * bench->vertex_count * group->count);
    double copied = bwi_seconds();

    timings_add(&bench->frames, deformed - start);
    timings_add(&bench->reads, deformed - stepped);
    timings_add(&bench->copying, copied - deformed);
    return bw_world_take_error(group->world, error);
}

static bw_status run_frames(deform_bench *bench, uint32_t frames, bw_error *error) {
    bwi_arena *arena = &bench->group.arena;
    size_t vertex_count = (size_t)bench->vertex_count * bench->group.count;
    bench->vertices = bwi_new(arena, game_vertex, vertex_count);
    bench->copies = bwi_new(arena, game_vertex, vertex_count);
    bench->frames = timings_start(frames, arena);
    bench->reads = timings_start(frames, arena);
    bench->copying = timings_start(frames, arena);
    bw_status status = arena->failed ? bwi_fail_memory(error) : BW_OK;
    for (uint32_t frame = 0; status == BW_OK && frame < frames; frame++) {
        status = run_frame(bench, frame, error);
    }
    return status;
}

bw_status deform_bench_run(const troupe_settings *settings, uint32_t frames, deform_result *result,
                           troupe_report *report, bw_error *error) {
    deform_bench bench = {.vertex_count = settings->size};
    bw_status status = troupe_create(&bench.group, scene_make_deform, settings, error);
    if (status == BW_OK) {
        status = run_frames(&bench, frames, error);
    }
    if (status == BW_OK) {
        result->ms = timings_median_ms(&bench.frames);
        result->read_ms = timings_median_ms(&bench.reads);
        result->copy_ms = timings_median_ms(&bench.copying);
        status = troupe_read_report(&bench.group, report, error);
    }
    troupe_destroy(&bench.group);
    return status;
}
