#include "scenes/chains_race.h"

#include "base/error.h"
#include "base/maths.h"
#include "scenes/timings.h"

#include <math.h>

#define CHAIN_LENGTH (CHAINS_BONES * CHAINS_BONE_LENGTH)

enum { GAP_BINS = 1000 }; // Over the length of a chain.

typedef struct racer {
    const chains_solver *solver;
    bool is_first;
    timings times;
    chains_result sums;
    uint64_t gap_counts[GAP_BINS];
} racer;

typedef struct race {
    const chains_course *course;
    chains_collider colliders[CHAINS_COLLIDERS];
    bw_transform *roots;
    bw_quat *rotations;
    bw_vec3 *first_tips; // The first solver's, at each frame of this turn.
    racer *racers;
} race;

static double larger_or_nan(double worst, double value) {
    return isnan(worst) || value <= worst ? worst : value;
}

static float depth_in(const chains_collider *collider, bw_vec3 point) {
    // Every collider is upright.
    bw_vec3 nearest = collider->start;
    nearest.y = clamp_float(point.y, collider->end.y, collider->start.y);
    return CHAINS_COLLIDER_RADIUS + CHAINS_HIT_RADIUS - vec3_distance(point, nearest);
}

// Gives the tip, in the character's space, and raises `depth` to that of the deepest joint.
static bw_vec3 follow_chain(const race *state, bw_vec3 point, const bw_quat *rotations,
                            double *depth) {
    bw_quat turn = quat_identity();
    for (uint32_t bone = 0; bone < CHAINS_BONES; bone++) {
        turn = quat_multiply(turn, rotations[bone]);
        point = vec3_add(point, quat_rotate(turn, vec3(0, -CHAINS_BONE_LENGTH, 0)));
        for (uint32_t i = 0; i < CHAINS_COLLIDERS; i++) {
            *depth = larger_or_nan(*depth, depth_in(&state->colliders[i], point));
        }
    }
    return point;
}

static void score_frame(const race *state, racer *runner, uint32_t frame) {
    size_t count = (size_t)state->course->instances * CHAINS_COUNT;
    bw_vec3 *first_tips = &state->first_tips[frame % TIMINGS_FRAMES_A_TURN * count];
    chains_result *sums = &runner->sums;
    for (size_t i = 0; i < count; i++) {
        bw_vec3 root = chains_rest_position(i % CHAINS_COUNT, 0);
        bw_vec3 tip = follow_chain(state, root, &state->rotations[i * CHAINS_BONES], &sums->depth);
        if (runner->is_first) {
            first_tips[i] = tip;
        }
        double gap = vec3_distance(tip, first_tips[i]) / CHAIN_LENGTH;
        runner->gap_counts[gap < 1 ? (uint32_t)(gap * GAP_BINS) : GAP_BINS - 1]++;
        sums->gap_mean += gap;
        sums->gap_worst = larger_or_nan(sums->gap_worst, gap);
        sums->swing += vec3_distance(tip, vec3_sub(root, vec3(0, CHAIN_LENGTH, 0))) / CHAIN_LENGTH;
    }
}

static bw_status run_frame(void *context, uint32_t index, uint32_t frame, bw_error *error) {
    const race *state = context;
    racer *runner = &state->racers[index];
    for (uint32_t i = 0; i < state->course->instances; i++) {
        state->roots[i] = chains_root(i, frame + 1);
    }
    double seconds;
    bw_status status =
        runner->solver->step(runner->solver->self, state->roots, state->rotations, &seconds, error);
    if (status == BW_OK && frame >= TIMINGS_WARM_UP_FRAMES) {
        timings_add(&runner->times, seconds);
        score_frame(state, runner, frame);
    }
    return status;
}

// The least gap, to the next whole bin, that so many tips do not exceed.
static double gap_holding(const racer *runner, double tips) {
    uint32_t bin = 0;
    for (uint64_t held = 0; bin < GAP_BINS && (double)held < tips; bin++) {
        held += runner->gap_counts[bin];
    }
    return fmin((double)bin / GAP_BINS, runner->sums.gap_worst);
}

static chains_result result_of(racer *runner, uint32_t instances) {
    chains_result result = runner->sums;
    double tips = (double)runner->times.count * instances * CHAINS_COUNT;
    result.swing /= tips;
    result.gap_mean /= tips;
    result.gap_p99 = gap_holding(runner, 0.99 * tips);
    result.ms = timings_median_ms(&runner->times);
    result.ns_per_joint = 1e6 * result.ms / instances / CHAINS_TURNING_JOINTS;
    return result;
}

bw_status chains_race(const chains_course *course, const chains_solver *solvers,
                      chains_result *results, uint32_t solver_count, bw_error *error) {
    bwi_arena arena;
    bwi_arena_init(&arena, NULL, NULL);
    size_t chains = (size_t)course->instances * CHAINS_COUNT;
    race state = {.course = course,
                  .roots = bwi_new(&arena, bw_transform, course->instances),
                  .rotations = bwi_new(&arena, bw_quat, chains * CHAINS_BONES),
                  .first_tips = bwi_new(&arena, bw_vec3, chains * TIMINGS_FRAMES_A_TURN),
                  .racers = bwi_new(&arena, racer, solver_count)};
    for (uint32_t i = 0; i < CHAINS_COLLIDERS; i++) {
        state.colliders[i] = chains_collider_at(i);
    }
    for (uint32_t i = 0; !arena.failed && i < solver_count; i++) {
        state.racers[i] =
            (racer){&solvers[i], i == 0, .times = timings_start(course->frames, &arena)};
    }
    bw_status status =
        arena.failed ? bwi_fail_memory(error)
                     : timings_take_turns(solver_count, course->frames, run_frame, &state, error);
    for (uint32_t i = 0; status == BW_OK && i < solver_count; i++) {
        results[i] = result_of(&state.racers[i], course->instances);
    }
    bwi_arena_free(&arena);
    return status;
}

bool chains_quality_holds(const chains_result *result) {
    return result->gap_mean <= 0.02 && result->gap_p99 <= 0.1;
}
