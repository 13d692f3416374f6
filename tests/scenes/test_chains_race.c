// The chains benchmark's scoring, on solvers whose tips geometry gives.
#include "scenes/chains_race.h"
#include "support/testing.h"

// Each chain is a rigid rod. The first of every character is turned about x by this angle.
static bw_status step(void *self, const bw_transform *roots, bw_quat *rotations, double *seconds,
                      bw_error *error) {
    (void)roots;
    (void)error;
    for (uint32_t i = 0; i < CHAINS_TURNING_JOINTS; i++) {
        rotations[i] = quat_identity();
    }
    rotations[0] = bwi_quat_from_rotation_vector(vec3(*(const float *)self, 0, 0));
    *seconds = 120e-6;
    return BW_OK;
}

static chains_result score_against_hanging(float angle) {
    float hanging = 0;
    const chains_solver solvers[] = {{&hanging, step, NULL}, {&angle, step, NULL}};
    chains_result results[2];
    assert_ok(chains_race(&(chains_course){1, 75}, solvers, results, 2, NULL));
    assert_near(results[0].swing, 0, 1e-5);
    assert_near(results[0].depth, 0, 0);
    return results[1];
}

TEST(a_gap_is_the_chord_between_two_tips) {
    chains_result result = score_against_hanging(0.09f);
    double chord = 2 * sin(0.09 / 2);
    assert_near(result.gap_worst, chord, 1e-5);
    assert_near(result.gap_p99, chord, 1e-3);
    assert_near(result.gap_mean, chord / CHAINS_COUNT, 1e-5);
    assert_near(result.swing, result.gap_mean, 1e-5);
    assert_near(result.ns_per_joint, 1000, 0.1);
    assert_true(chains_quality_holds(&result));
}

TEST(one_chain_in_twenty_that_strays_loses_the_quality) {
    chains_result strayed = score_against_hanging(0.11f);
    assert_false(chains_quality_holds(&strayed));
    chains_result broken = score_against_hanging(NAN);
    assert_false(chains_quality_holds(&broken));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gap_is_the_chord_between_two_tips),
        cmocka_unit_test(one_chain_in_twenty_that_strays_loses_the_quality),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
