// Distances along a surface, against those of the plane that it unrolls to.
#include "mesh/geodesic.h"
#include "support/testing.h"

enum { SIDE = 21, VERTICES = SIDE * SIDE, MOST_CORNERS = 6 * (SIDE - 1) * (SIDE - 1) };

typedef struct sheet {
    bw_vec3 flat[VERTICES];
    bw_vec3 positions[VERTICES];
    bool sources[VERTICES];
    uint32_t triangles[MOST_CORNERS];
    uint32_t corner_count;
} sheet;

// A metre square of uneven triangles, rolled around a cylinder of this curvature. The quads of one
// column are left out down to `slit` rows.
static void make_sheet(sheet *it, float curvature, uint32_t slit) {
    uint64_t seed = 7;
    *it = (sheet){0};
    for (uint32_t i = 0; i < VERTICES; i++) {
        uint32_t column = i % SIDE;
        uint32_t row = i / SIDE;
        float x = ((float)column + random_between(&seed, -0.2f, 0.2f)) / (SIDE - 1);
        float y = ((float)row + random_between(&seed, -0.2f, 0.2f)) / (SIDE - 1);
        it->flat[i] = vec3(x, y, 0);
        it->positions[i] =
            vec3(sinf(x * curvature) / curvature, y, (1 - cosf(x * curvature)) / curvature);
        if (column + 1 < SIDE && row + 1 < SIDE && (column != SIDE / 2 || row >= slit)) {
            const uint32_t splits[2][6] = {{0, SIDE, SIDE + 1, 0, SIDE + 1, 1},
                                           {0, SIDE, 1, 1, SIDE, SIDE + 1}};
            const uint32_t *split = splits[random_below(&seed, 2)];
            for (int k = 0; k < 6; k++) {
                it->triangles[it->corner_count++] = i + split[k];
            }
        }
    }
}

static const bwi_geodesic *measure(const sheet *it, bwi_arena *arena) {
    bwi_topology topology;
    bwi_arena_init(arena, NULL, NULL);
    assert_true(
        bwi_topology_build(&topology, it->triangles, it->corner_count / 3, VERTICES, arena));
    return bwi_geodesics(&topology, it->positions, it->sources, arena);
}

// Paths along edges alone would be up to 41% too long.
TEST(paths_on_a_rolled_sheet_are_straight_when_it_is_unrolled) {
    static sheet it;
    for (uint32_t source_count = 1; source_count <= SIDE; source_count += SIDE - 1) {
        make_sheet(&it, 3, 0);
        for (uint32_t i = 0; i < source_count; i++) {
            it.sources[i] = true;
        }
        bwi_arena arena;
        const bwi_geodesic *paths = measure(&it, &arena);
        float excess = 0;
        for (uint32_t i = 0; i < VERTICES; i++) {
            float straight = vec3_distance(it.flat[i], it.flat[paths[i].source]);
            assert_true(it.sources[paths[i].source]);
            assert_between(paths[i].distance, 0.995 * straight, 1.05 * straight);
            excess += paths[i].distance - straight;
        }
        assert_below(excess / VERTICES, 0.003);
        bwi_arena_free(&arena);
    }
}

TEST(a_path_goes_around_a_slit_and_none_crosses_a_cut) {
    static sheet it;
    const uint32_t end_of_slit = 15 * SIDE + SIDE / 2;
    make_sheet(&it, 1e-2f, 15);
    it.sources[0] = true;
    bwi_arena arena;
    float around = vec3_distance(it.flat[0], it.flat[end_of_slit]) +
                   vec3_distance(it.flat[end_of_slit], it.flat[end_of_slit + 1]) +
                   vec3_distance(it.flat[end_of_slit + 1], it.flat[SIDE - 1]);
    assert_between(measure(&it, &arena)[SIDE - 1].distance, 0.99 * around, 1.08 * around);
    bwi_arena_free(&arena);

    make_sheet(&it, 1e-2f, SIDE);
    it.sources[0] = true;
    assert_int_equal(measure(&it, &arena)[SIDE - 1].source, BW_NONE);
    bwi_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_on_a_rolled_sheet_are_straight_when_it_is_unrolled),
        cmocka_unit_test(a_path_goes_around_a_slit_and_none_crosses_a_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
