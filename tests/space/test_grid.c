// The cell grid against brute force.
#include "support/testing.h"

#include "space/grid.h"

#include <string.h>

enum { MOST = 5000 };

typedef enum spread { DENSE, SPARSE, HEAP, STRAYS, CLUSTERS, FAR, WILD, SPREADS } spread;

static bw_vec3 points[MOST];
static uint32_t marks[MOST];

static float coordinate(spread how, uint32_t i, uint64_t *seed) {
    static const float wild[] = {NAN, INFINITY, -INFINITY, 3e38f, -1e20f, 0, 1, 2};
    float near = random_between(seed, -8, 8);
    switch (how) {
    case SPARSE:
        return near * 40;
    case HEAP:
        return i % 2 ? 3 : roundf(near);
    case STRAYS:
        return i % 97 == 0 ? near * 1e5f : near;
    case CLUSTERS:
        return near / 2 + (float)(i % 4) * 4096;
    case FAR:
        return near + 4e6f;
    case WILD:
        return i % 3 == 0 ? wild[random_below(seed, 8)] : near;
    default:
        return near;
    }
}

static bwi_grid sorted_grid(spread how, bool solid, uint32_t count, uint32_t slices,
                            bwi_arena *arena) {
    uint64_t seed = 1 + how + count;
    for (uint32_t i = 0; i < count; i++) {
        points[i].x = coordinate(how, i, &seed);
        points[i].y = coordinate(how, i, &seed);
        points[i].z = solid ? coordinate(how, i, &seed) : 0;
    }
    assert_ok(bwi_arena_init(arena, NULL, NULL));
    bwi_grid grid = bwi_grid_create(count, 4, arena);
    bwi_grid_points input = {
        {&points->x, &points->y, solid ? &points->z : NULL}, 3, count, 1, slices};
    bwi_grid_sort(&grid, &input, NULL);
    return grid;
}

static void mark_run(void *context, bwi_run run) {
    const bwi_grid *grid = context;
    assert_true(run.first < run.end && run.end <= grid->count);
    for (uint32_t slot = run.first; slot < run.end; slot++) {
        assert_true(marks[grid->order[slot]]++ == 0);
    }
}

static void assert_marked_around(bw_vec3 centre, float reach, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        bw_vec3 d = vec3_sub(points[i], centre);
        if (!marks[i] && fabsf(d.x) <= reach && fabsf(d.y) <= reach && fabsf(d.z) <= reach) {
            fail_msg("point %u is missed", i);
        }
    }
}

static void check_runs(bwi_grid *grid, uint32_t first, uint32_t end) {
    bwi_run runs[BWI_GRID_MOST_RUNS];
    uint32_t run_count = bwi_grid_runs(grid, first, end, runs);
    memset(marks, 0, grid->count * sizeof *marks);
    for (uint32_t i = 0; i < run_count; i++) {
        assert_true(i == 0 || runs[i].first >= runs[i - 1].end);
        mark_run(grid, runs[i]);
    }
    for (uint32_t slot = first; slot < end; slot++) {
        assert_marked_around(points[grid->order[slot]], 1, grid->count);
    }
}

TEST(runs_hold_every_neighbour_once) {
    static const uint32_t counts[] = {1, 2, 30, 600};
    for (uint32_t trial = 0; trial < SPREADS * 8; trial++) {
        bwi_arena arena;
        uint32_t count = counts[trial % 4];
        bwi_grid grid = sorted_grid(trial / 8, trial & 4, count, 1 + trial % 5, &arena);
        for (uint32_t slot = 0; slot < count; slot++) {
            check_runs(&grid, slot, min_u32(slot + (slot % 8 == 0 ? 8 : 1), count));
        }
        bwi_arena_free(&arena);
    }
}

TEST(a_box_holds_every_point_in_it_once) {
    for (uint32_t trial = 0; trial < SPREADS * 2; trial++) {
        bwi_arena arena;
        bwi_grid grid = sorted_grid(trial / 2, trial & 1, MOST, 2, &arena);
        for (uint32_t i = 0; i < 40; i++) {
            float half = (float)(i * i) / 32;
            bw_vec3 corner = vec3(half, half, half);
            memset(marks, 0, sizeof marks);
            bwi_grid_visit_box(&grid, vec3_sub(points[i], corner), vec3_add(points[i], corner),
                               mark_run, &grid);
            assert_marked_around(points[i], half * 0.999f, MOST);
        }
        bwi_arena_free(&arena);
    }
}

static double mean_candidates(spread how, bool solid) {
    bwi_arena arena;
    bwi_grid grid = sorted_grid(how, solid, MOST, 2, &arena);
    double total = 0;
    for (uint32_t slot = 0; slot < MOST; slot++) {
        bwi_run runs[BWI_GRID_MOST_RUNS];
        for (uint32_t i = bwi_grid_runs(&grid, slot, slot + 1, runs); i-- > 0;) {
            total += runs[i].end - runs[i].first;
        }
    }
    assert_below((double)arena.bytes / MOST, 8 + 4 * 8);
    bwi_arena_free(&arena);
    return total / MOST;
}

// A point's cells are 2.5 reaches long, and 3 high and deep.
TEST(strays_and_far_clusters_add_few_candidates) {
    double flat = MOST * 7.5 / (16 * 16);
    double solid = MOST * 22.5 / (16 * 16 * 16);
    assert_below(mean_candidates(DENSE, false), flat * 1.1);
    assert_below(mean_candidates(STRAYS, false), flat * 1.1);
    assert_below(mean_candidates(STRAYS, true), solid * 1.3);
    assert_below(mean_candidates(CLUSTERS, false), flat * 1.5);
    assert_below(mean_candidates(CLUSTERS, true), solid * 2 * 1.5);
    assert_below(mean_candidates(SPARSE, true), 1 + 45.0 / 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_hold_every_neighbour_once),
        cmocka_unit_test(a_box_holds_every_point_in_it_once),
        cmocka_unit_test(strays_and_far_clusters_add_few_candidates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
