#include "scenes/skirt_race.h"

#include "base/clock.h"
#include "base/error.h"
#include "scenes/skirt_score.h"
#include "scenes/timings.h"

typedef struct racer {
    const skirt_solver *solver;
    skirt_score score;
    timings times;
} racer;

typedef struct race {
    const skirt_course *course;
    skirt_pose *poses;
    bw_vec3 *vertices;
    racer *racers;
} race;

static bw_status run_frame(void *context, uint32_t index, uint32_t frame, bw_error *error) {
    const race *state = context;
    racer *runner = &state->racers[index];
    const skirt_solver *solver = runner->solver;
    for (uint32_t i = 0; i < state->course->instances; i++) {
        state->poses[i] = skirt_pose_of(i, frame + 1);
    }
    double start = bwi_seconds();
    bw_status status = solver->step(solver->self, state->poses, error);
    double seconds = bwi_seconds() - start;
    if (status != BW_OK || frame < TIMINGS_WARM_UP_FRAMES) {
        return status;
    }
    timings_add(&runner->times, seconds);
    for (uint32_t i = 0; i < state->course->instances; i++) {
        solver->read(solver->self, i, &state->poses[i], state->vertices);
        skirt_score_add(&runner->score, state->vertices, &state->poses[i]);
    }
    return BW_OK;
}

bw_status skirt_race(const skirt_course *course, const skirt_solver *solvers, skirt_result *results,
                     uint32_t solver_count, bw_error *error) {
    bwi_arena arena;
    bwi_arena_init(&arena, NULL, NULL);
    racer *racers = bwi_new(&arena, racer, solver_count);
    race state = {course, bwi_new(&arena, skirt_pose, course->instances),
                  bwi_new(&arena, bw_vec3, skirt_vertex_count(course->grid)), racers};
    for (uint32_t i = 0; !arena.failed && i < solver_count; i++) {
        racers[i].solver = &solvers[i];
        racers[i].times = timings_start(course->frames, &arena);
        skirt_score_start(&racers[i].score, course->grid, &arena);
    }
    bw_status status =
        arena.failed ? bwi_fail_memory(error)
                     : timings_take_turns(solver_count, course->frames, run_frame, &state, error);
    for (uint32_t i = 0; status == BW_OK && i < solver_count; i++) {
        results[i].ms = timings_median_ms(&racers[i].times);
        results[i].quality = skirt_score_quality(&racers[i].score);
    }
    bwi_arena_free(&arena);
    return status;
}

// NvCloth 1.1.6 at 5 substeps.
static double stretch_limit(skirt_grid grid) {
    switch (skirt_vertex_count(grid)) {
    case 300:
        return 0.0060;
    case 1000:
        return 0.0110;
    case 3000:
        return 0.0203;
    default:
        return 0.03;
    }
}

bool skirt_quality_holds(skirt_grid grid, const skirt_quality *quality) {
    return quality->stretch_mean <= stretch_limit(grid) &&
           (skirt_vertex_count(grid) != 1000 || quality->stretch_p99 <= 0.11) &&
           quality->inside == 0 && quality->pierced == 0 && quality->hem >= 0.43 &&
           quality->hem <= 0.51;
}
