// The skirt benchmark's speed counts only at NvCloth's quality, and in 80 bytes a particle.
#include "scenes/skirt_bench.h"
#include "support/testing.h"

static skirt_quality assert_quality(uint32_t size, double stretch_limit) {
    troupe_settings settings = troupe_settings_of_size(size);
    skirt_result result;
    troupe_report report;
    assert_ok(skirt_bench_run(&settings, SKIRT_FRAMES, &result, &report, NULL));
    assert_below(result.quality.stretch_mean, stretch_limit);
    assert_near(result.quality.inside, 0, 0);
    assert_near(result.quality.pierced, 0, 0);
    assert_between(result.quality.hem, 0.43, 0.51);
    assert_between(report.bytes_per_particle, sizeof(bw_vec3), 80);
    return result.quality;
}

TEST(a_skirt_of_300_holds_its_quality) {
    assert_quality(300, 0.0060);
}

TEST(a_skirt_of_1000_holds_its_quality) {
    assert_below(assert_quality(1000, 0.0110).stretch_p99, 0.11);
}

TEST(a_skirt_of_3000_holds_its_quality) {
    assert_quality(3000, 0.0203);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_skirt_of_300_holds_its_quality),
        cmocka_unit_test(a_skirt_of_1000_holds_its_quality),
        cmocka_unit_test(a_skirt_of_3000_holds_its_quality),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
