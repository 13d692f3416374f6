// Zones of wind: where they blow, how they gust, and what cloth feels of them.
#include "support/worlds.h"

static bw_wind add_wind(bw_world *world, bw_wind_def def, bool steady) {
    bw_wind wind = bw_wind_create(world, &def, NULL);
    if (steady) {
        assert_ok(bw_wind_set(world, wind, BW_WIND_GUSTS, 0));
        assert_ok(bw_wind_set(world, wind, BW_WIND_TURBULENCE, 0));
    }
    return wind;
}

static bw_vec3 wind_at(bw_world *world, double x, double y, double z) {
    bw_vec3 velocity;
    assert_ok(bw_world_read_wind(world, (bw_position){x, y, z}, &velocity));
    return velocity;
}

TEST(a_box_of_wind_goes_with_its_placement_and_fades_at_its_edges) {
    bw_world *world = world_create(NULL);
    bw_wind_def def = bw_wind_def_default();
    def.zone = BW_ZONE_BOX;
    def.half_size = vec3(4, 1, 1);
    bw_placement place = placement_at(1e5, 0, 0, BWI_PI / 2);
    place.scale = vec3(2, 2, 2);
    assert_ok(bw_wind_place(world, add_wind(world, def, true), &place));
    assert_vec3_near(wind_at(world, 1e5 + 1.4, 1.4, 5.9), vec3(0, 0, -5), 1e-5);
    assert_vec3_near(wind_at(world, 1e5, 0, 7), vec3(0, 0, -2.5f), 1e-4);
    assert_vec3_near(wind_at(world, 1e5, 0, 8.01), vec3(0, 0, 0), 0);
    assert_vec3_near(wind_at(world, 1e5 + 2.01, 0, 0), vec3(0, 0, 0), 0);
    bw_world_destroy(world);
}

TEST(a_radial_wind_blows_outward_and_adds_to_the_others) {
    bw_world *world = world_create(NULL);
    bw_wind_def def = bw_wind_def_default();
    def.zone = BW_ZONE_SPHERE;
    def.radial = true;
    bw_wind blast = add_wind(world, def, true);
    assert_vec3_near(wind_at(world, 0, 1.2, -1.6), vec3(0, 3, -4), 1e-5);
    assert_vec3_near(wind_at(world, 3, 3, 3), vec3(0, 0, 0), 0);
    assert_vec3_near(wind_at(world, 0, 0, 0), vec3(0, 0, 0), 0);
    add_wind(world, bw_wind_def_default(), true);
    assert_ok(bw_world_set_wind(world, vec3(1, 0, 0)));
    assert_ok(bw_wind_set(world, blast, BW_WIND_SPEED, -10));
    assert_vec3_near(wind_at(world, 0, 1.2, -1.6), vec3(6, -6, 8), 1e-5);
    bw_world_destroy(world);
}

TEST(gusts_are_smooth_and_keep_to_their_mean_their_range_and_their_frequency) {
    enum { SECONDS = 600 };
    bw_world *world = world_create(NULL);
    add_wind(world, bw_wind_def_default(), false);
    bw_vec3 last = wind_at(world, 0, 0, 0);
    double sum = 0;
    float lowest = INFINITY;
    float widest = 0;
    int rises = 0;
    for (int frame = 0; frame < 60 * SECONDS; frame++) {
        assert_ok(bw_world_step(world, FRAME));
        bw_vec3 now = wind_at(world, 0, 0, 0);
        assert_between(now.x, 2.5, 7.5);
        assert_vec3_near(now, last, 0.25);
        sum += now.x;
        lowest = min_float(lowest, now.x);
        widest = max_float(widest, fabsf(now.z));
        rises += last.x < 5 && now.x >= 5;
        last = now;
    }
    assert_near(sum / (60 * SECONDS), 5, 0.15);
    assert_below(lowest, 3);
    assert_between(widest, 0.8, 1);
    assert_between((double)rises / SECONDS, 0.25, 1);
    bw_world_destroy(world);
}

TEST(gusts_travel_downwind_depend_on_the_seed_and_change_frequency_with_no_jump) {
    bw_world *world = world_create(NULL);
    bw_world *other = world_create(NULL);
    bw_wind_def def = bw_wind_def_default();
    bw_wind wind = add_wind(world, def, false);
    def.seed = 1;
    add_wind(other, def, false);
    bw_vec3 upwind = wind_at(world, 0, 0, 0);
    assert_above(vec3_distance(upwind, wind_at(other, 0, 0, 0)), 0.1);
    assert_ok(bw_world_step(world, 1000));
    bw_vec3 downwind = wind_at(world, 1000 * 0.5 * 10, 0, 0);
    assert_vec3_near(downwind, upwind, 1e-3);
    assert_ok(bw_wind_set(world, wind, BW_WIND_GUST_FREQUENCY, 0.77f));
    assert_vec3_near(wind_at(world, 1000 * 0.5 * 10, 0, 0), downwind, 0);
    bw_world_destroy(world);
    bw_world_destroy(other);
}

TEST(cloth_feels_a_zone_where_it_hangs_as_it_would_that_steady_wind_times_its_own_scale) {
    wearer zoned = pennant_alone();
    wearer steady = pennant_alone();
    bw_wind_def def = bw_wind_def_default();
    def.zone = BW_ZONE_SPHERE;
    def.radius = 1;
    def.direction = vec3(0, 0, 3);
    bw_wind fan = add_wind(zoned.world, def, true);
    bw_placement at_the_cloth = placement_at(30, SHEET_TOP, 0, 0);
    assert_ok(bw_wind_place(zoned.world, fan, &at_the_cloth));
    wearer_set_cloth(&zoned, BW_CLOTH_WIND, 0.5f);
    wearer_place(&zoned, 30, 0, 0);
    assert_ok(bw_world_set_wind(steady.world, vec3(0, 0, 2.5f)));
    run_for(zoned.world, 1);
    run_for(steady.world, 1);
    assert_below(wearers_apart(&zoned, &steady), 1e-4);
    assert_above(zoned.particles[PENNANT_HEM].z, 0.1);
    wearer_place(&zoned, 33, 0, 0);
    run_for(zoned.world, 5);
    assert_near(wearer_read(&zoned)[PENNANT_HEM].z, 0, 0.005);
    wearer_destroy(&zoned);
    wearer_destroy(&steady);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_box_of_wind_goes_with_its_placement_and_fades_at_its_edges),
        cmocka_unit_test(a_radial_wind_blows_outward_and_adds_to_the_others),
        cmocka_unit_test(gusts_are_smooth_and_keep_to_their_mean_their_range_and_their_frequency),
        cmocka_unit_test(
            gusts_travel_downwind_depend_on_the_seed_and_change_frequency_with_no_jump),
        cmocka_unit_test(
            cloth_feels_a_zone_where_it_hangs_as_it_would_that_steady_wind_times_its_own_scale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
