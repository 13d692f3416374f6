#include "scenes/skirt_race.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/maths.h"
#include "scenes/skirt_score.h"
#include "scenes/timings.h"

// A turn is short enough that all solvers meet the same load on the machine, and long enough that
// the median frame does not start with another solver's data in the caches.
enum { FRAMES_A_TURN = 10 };

typedef struct racer {
    const skirt_solver *solver;
    skirt_score score;
    timings times;
} racer;

typedef struct race {
    const skirt_course *course;
    skirt_pose *poses;
    bw_vec3 *vertices;
} race;

static bw_status run_frame(const race *state, racer *runner, uint32_t frame, bw_error *error) {
    const skirt_solver *solver = runner->solver;
    for (uint32_t i = 0; i < state->course->instances; i++) {
        state->poses[i] = skirt_pose_of(i, frame + 1);
    }
    double start = bwi_seconds();
    bw_status status = solver->step(solver->self, state->poses, error);
    double seconds = bwi_seconds() - start;
    if (status != BW_OK || frame < SKIRT_UNSCORED_FRAMES) {
        return status;
    }
    timings_add(&runner->times, seconds);
    for (uint32_t i = 0; i < state->course->instances; i++) {
        solver->read(solver->self, i, &state->poses[i], state->vertices);
        skirt_score_add(&runner->score, state->vertices, &state->poses[i]);
    }
    return BW_OK;
}

static bw_status run_turns(const race *state, racer *racers, uint32_t count, bw_error *error) {
    bw_status status = BW_OK;
    for (uint32_t first = 0; first < state->course->frames; first += FRAMES_A_TURN) {
        uint32_t end = min_u32(first + FRAMES_A_TURN, state->course->frames);
        for (uint32_t i = 0; i < count; i++) {
            for (uint32_t frame = first; status == BW_OK && frame < end; frame++) {
                status = run_frame(state, &racers[i], frame, error);
            }
        }
    }
    return status;
}

bw_status skirt_race(const skirt_course *course, const skirt_solver *solvers, skirt_result *results,
                     uint32_t solver_count, bw_error *error) {
    if (course->frames <= SKIRT_UNSCORED_FRAMES) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE,
                        "%u frames are too few: the skirt is scored after its first %d",
                        course->frames, SKIRT_UNSCORED_FRAMES);
    }
    bwi_arena arena;
    bwi_arena_init(&arena, NULL, NULL);
    race state = {course, bwi_new(&arena, skirt_pose, course->instances),
                  bwi_new(&arena, bw_vec3, skirt_vertex_count(course->grid))};
    racer *racers = bwi_new(&arena, racer, solver_count);
    for (uint32_t i = 0; !arena.failed && i < solver_count; i++) {
        racers[i].solver = &solvers[i];
        racers[i].times = timings_start(course->frames, &arena);
        skirt_score_start(&racers[i].score, course->grid, &arena);
    }
    bw_status status =
        arena.failed ? bwi_fail_memory(error) : run_turns(&state, racers, solver_count, error);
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
