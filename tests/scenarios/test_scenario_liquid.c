// The faults that users of other liquid solvers report: leaks, explosions, sagging and far origins.
#include "scenes/dam.h"
#include "support/tanks.h"

static void assert_within(const tank *it, bwi_box2 box) {
    bwi_box2 bounds = tank_survey(it, BW_MATERIAL_COUNT).bounds;
    assert_true(box2_holds(box, bounds.lower) && box2_holds(box, bounds.upper));
}

TEST(nothing_leaves_a_thin_cup_that_is_shaken_and_spun) {
    tank it = tank_of(2000);
    const bwi_box2 cup = {{-0.5f, -0.6f}, {0.5f, 0.6f}};
    bw_liquid_collider walls = tank_add_walls(&it, cup.lower, cup.upper, 0.6f);
    tank_fill_box(&it, BW_MATERIAL_WATER, cup.lower, vec2(0.5f, 0.2f));
    for (int frame = 1; frame <= 60 * 60; frame++) {
        float time = (float)frame / 60;
        bw_pose2 pose = {{0.2f * sinf(6 * BWI_PI * time), 0}, BWI_PI * time};
        bw_liquid_collider_place(it.world, it.liquid, walls, pose);
        tank_run(&it, 1);
        bw_vec2 turn = vec2(cosf(pose.angle), sinf(pose.angle));
        uint32_t inside = 0;
        for (uint32_t i = 0; i < it.count; i++) {
            inside += box2_holds(cup, vec2_unturn(turn, vec2_sub(it.positions[i], pose.position)));
        }
        assert_int_equal(inside, 2000);
    }
    assert_below(tank_survey(&it, BW_MATERIAL_COUNT).mean_speed, 8);
    tank_finish(&it);
}

TEST(a_fast_jet_does_not_pierce_a_square_or_a_sharp_corner) {
    const float half_widths[] = {1, 0.15f};
    for (int i = 0; i < 2; i++) {
        float half = half_widths[i];
        tank it = tank_of(300);
        const bw_vec2 wedge[] = {{0, 0}, {half, 1}, {-half, 1}};
        tank_add_collider(&it, bw_shape2_points(BW_SHAPE2_LOOP, wedge, 3), 0.6f);
        tank_pour(&it, BW_MATERIAL_WATER, vec2(0, 0.9f), vec2(0, -20), 0.06f);
        for (int frame = 0; frame < 40; frame++) {
            tank_run(&it, 1);
            for (uint32_t j = 0; j < it.count; j++) {
                assert_between(it.positions[j].y, fabsf(it.positions[j].x) / half, 1);
            }
        }
        assert_int_equal(it.count, 300);
        tank_finish(&it);
    }
}

static float top_speed_through(tank *it, int frames) {
    float top = 0;
    for (int frame = 0; frame < frames; frame++) {
        tank_run(it, 1);
        top = max_float(tank_survey(it, BW_MATERIAL_COUNT).top_speed, top);
    }
    return top;
}

TEST(overlap_opens_out_gently) {
    const bw_material materials[] = {BW_MATERIAL_WATER, BW_MATERIAL_SAND, BW_MATERIAL_HONEY};
    const float pitches[] = {SPACING / 2, 0};
    for (int run = 0; run < 6; run++) {
        tank it = weightless_tank_of(400);
        bw_particle_def def = bw_particle_def_default();
        def.material = materials[run / 2];
        int side = run % 2 ? 10 : 20;
        for (int i = 0; i < side * side; i++) {
            int row = i / side;
            tank_drop(&it, &def, vec2_scale(vec2((float)(i % side), (float)row), pitches[run % 2]));
        }
        assert_below(top_speed_through(&it, run / 2 == 2 ? 30 : 150), 2);
        bwi_box2 bounds = tank_survey(&it, BW_MATERIAL_COUNT).bounds;
        if (def.material == BW_MATERIAL_WATER) {
            assert_above(bounds.upper.x - bounds.lower.x, 0.85 * side * SPACING);
            assert_above(bounds.upper.y - bounds.lower.y, 0.85 * side * SPACING);
        }
        tank_finish(&it);
    }
}

TEST(viscosity_can_be_swept_from_end_to_end) {
    tank it = tank_of(200);
    const bwi_box2 room = {{0, 0}, {1, 1}};
    tank_add_walls(&it, room.lower, room.upper, 0.6f);
    tank_fill_box(&it, BW_MATERIAL_WATER, vec2(0, 0), vec2(0.2f, 0.4f));
    float most = bw_parameter_at(BW_PARAMETERS_MATERIAL, BW_MATERIAL_VISCOSITY)->maximum;
    for (int frame = 0; frame <= 80; frame++) {
        float share = 1 - fabsf((float)frame / 40 - 1);
        bw_liquid_set_material(it.world, it.liquid, BW_MATERIAL_WATER, BW_MATERIAL_VISCOSITY,
                               most * share * share * share);
        assert_below(top_speed_through(&it, 1), 4);
    }
    assert_within(&it, room);
    tank_finish(&it);
}

TEST(deep_and_shallow_pools_keep_their_height_and_come_to_rest) {
    const float depths[] = {1, 4 * SPACING};
    const float tolerances[] = {0.03f, 0.1f};
    for (int i = 0; i < 2; i++) {
        tank it = tank_of(1000);
        tank_add_walls(&it, vec2(0, 0), vec2(0.4f, 2), 0.6f);
        tank_fill_box(&it, BW_MATERIAL_WATER, vec2(0, 0), vec2(0.4f, depths[i]));
        tank_run(&it, 20 * 60);
        survey pool = tank_survey(&it, BW_MATERIAL_WATER);
        assert_near(2 * pool.center.y / depths[i], 1, tolerances[i]);
        assert_near((pool.bounds.upper.y + SPACING / 2) / depths[i], 1, tolerances[i]);
        assert_below(pool.mean_speed, 0.01);
        tank_finish(&it);
    }
}

// The mean height of the water between two walls that the crates stay clear of.
static float level_between(const tank *it, float left, float right) {
    float sum = 0;
    uint32_t count = 0;
    for (uint32_t i = 0; i < it->count; i++) {
        bool counts = it->positions[i].x > left && it->positions[i].x < right;
        sum += counts ? it->positions[i].y : 0;
        count += counts;
    }
    return 2 * sum / (float)count;
}

TEST(a_light_box_floats_a_heavy_one_sinks_and_a_masked_one_feels_nothing) {
    tank it = tank_of(2000);
    tank_add_walls(&it, vec2(0, 0), vec2(1.8f, 2), 0.6f);
    bw_liquid_set_material(it.world, it.liquid, BW_MATERIAL_WATER, BW_MATERIAL_COLLIDER_MASK, 1);
    const bw_vec2 half = {0.24f, 0.12f};
    crate crates[] = {crate_create(&it, vec2(0.3f, 0.52f), half, 500, 1),
                      crate_create(&it, vec2(1.5f, 0.52f), half, 2000, 1),
                      crate_create(&it, vec2(0.9f, 0.52f), half, 500, 2)};
    tank_fill_box(&it, BW_MATERIAL_WATER, vec2(0, 0), vec2(1.8f, 0.4f));
    float under = 0;
    for (int frame = 0; frame < 420; frame++) {
        crates_step(&it, crates, 3, 1.0f / 60);
        assert_true(vec2_is_zero(crates[2].impulse.linear) && crates[2].impulse.angular == 0);
        tank_read(&it);
        bw_vec2 at = crates[0].body.pose.position;
        float level = level_between(&it, at.x + 0.3f, at.x + 0.6f);
        under += frame >= 300 ? (level - at.y + half.y) / (2 * half.y) / 120 : 0;
    }
    assert_near(under, 0.5, 0.05);
    assert_below(crates[1].body.pose.position.y, half.y + 2 * SPACING);
    assert_within(&it, (bwi_box2){{0, 0}, {1.8f, 2}});
    tank_finish(&it);
}

static tank small_dam_at(bw_vec2 corner, double origin) {
    bw_world_def world = bw_world_def_default();
    bw_liquid_def def = bw_liquid_def_default();
    def.capacity = 150;
    def.origin = (bw_position){origin, -origin, 0};
    tank it = tank_open(&world, &def);
    tank_choose_backend(&it);
    tank_add_walls(&it, corner, vec2_add(corner, vec2(0.5f, 0.5f)), 0);
    tank_fill_box(&it, BW_MATERIAL_WATER, corner, vec2_add(corner, vec2(0.2f, 0.3f)));
    return it;
}

// A cell is under two spacings. Once the wave breaks, the last bit of a position changes the
// splash.
TEST(a_far_tank_flows_as_a_near_one_does) {
    for (int run = 0; run < 14; run++) {
        float distance = ldexpf(run % 2 ? -2 * SPACING : 2 * SPACING, 8 + run / 2);
        bw_vec2 corner = vec2(distance, distance);
        tank near = small_dam_at(vec2(0, 0), 0);
        tank far = small_dam_at(corner, 1e5);
        for (int frame = 0; frame < 40; frame++) {
            tank_run(&near, 1);
            tank_run(&far, 1);
            survey here = tank_survey(&near, BW_MATERIAL_WATER);
            survey there = tank_survey(&far, BW_MATERIAL_WATER);
            assert_within(&far, (bwi_box2){corner, vec2_add(corner, vec2(0.5f, 0.5f))});
            assert_below(vec2_length(vec2_sub(here.velocity, there.velocity)),
                         frame < 15 ? 0.03 : 0.1);
        }
        tank_finish(&near);
        tank_finish(&far);
    }
}

TEST(a_shift_of_origin_in_mid_flow_changes_only_the_numbers_that_are_read) {
    const bw_vec2 shift = {512, -256};
    tank still = small_dam_at(vec2(0, 0), 1e5);
    tank shifted = small_dam_at(vec2(0, 0), 1e5);
    tank_run(&still, 15);
    tank_run(&still, 25);
    tank_run(&shifted, 15);
    assert_ok(bw_liquid_shift_origin(shifted.world, shifted.liquid, shift));
    tank_run(&shifted, 25);
    assert_memory_equal(still.velocities, shifted.velocities, still.count * sizeof(bw_vec2));
    for (uint32_t i = 0; i < still.count; i++) {
        bw_vec2 back = vec2_add(shifted.positions[i], shift);
        assert_below(vec2_length(vec2_sub(back, still.positions[i])), 1e-4);
    }
    bw_position origin;
    assert_ok(bw_liquid_read_origin(shifted.world, shifted.liquid, &origin));
    assert_true(origin.x == 1e5 + 512 && origin.y == -1e5 - 256);
    tank_finish(&still);
    tank_finish(&shifted);
}

static bw_vec2 random_point(uint64_t *seed) {
    float x = random_between(seed, -0.2f, 1.2f);
    return vec2(x, random_between(seed, -0.2f, 0.8f));
}

static double first_entry(const tank *it, bw_vec2 start, bw_vec2 end, uint32_t mask) {
    double first = 1;
    bw_vec2 path = vec2_sub(end, start);
    for (uint32_t i = 0; i < it->count; i++) {
        bw_vec2 offset = vec2_sub(start, it->positions[i]);
        double a = (double)path.x * path.x + (double)path.y * path.y;
        double b = (double)offset.x * path.x + (double)offset.y * path.y;
        double c =
            (double)offset.x * offset.x + (double)offset.y * offset.y - SPACING * SPACING / 4;
        double t = (-b - sqrt(b * b - a * c)) / a;
        first = t >= 0 && t < first && mask >> it->materials[i] & 1 ? t : first;
    }
    return first;
}

TEST(queries_equal_brute_force) {
    tank it = tank_of(600);
    tank_add_walls(&it, vec2(0, 0), vec2(1, 1), 0);
    tank_fill_box(&it, BW_MATERIAL_WATER, vec2(0, 0), vec2(0.4f, 0.3f));
    tank_fill_box(&it, BW_MATERIAL_OIL, vec2(0, 0.3f), vec2(0.4f, 0.6f));
    const uint32_t masks[] = {BW_ALL_MATERIALS, 1 << BW_MATERIAL_WATER, 1 << BW_MATERIAL_OIL};
    uint64_t seed = 7;
    for (int trial = 0; trial < 300; trial++) {
        bw_world_step(it.world, 0.003f);
        tank_read(&it);
        bw_vec2 a = random_point(&seed);
        bw_vec2 b = random_point(&seed);
        bwi_box2 box = box2_add((bwi_box2){a, a}, b);
        float radius = random_between(&seed, 0.01f, 0.4f);
        uint32_t mask = masks[trial % 3];
        uint32_t in_box = 0;
        uint32_t in_circle = 0;
        for (uint32_t i = 0; i < it.count; i++) {
            bw_vec2 offset = vec2_sub(it.positions[i], a);
            bool counts = mask >> it.materials[i] & 1;
            in_box += counts && box2_holds(box, it.positions[i]);
            in_circle += counts && vec2_dot(offset, offset) <= radius * radius;
        }
        bw_particle one = {0};
        assert_int_equal(
            bw_liquid_find_in_box(it.world, it.liquid, box.lower, box.upper, mask, NULL, 0),
            in_box);
        assert_int_equal(bw_liquid_find_in_circle(it.world, it.liquid, a, radius, mask, &one, 1),
                         in_circle);
        if (in_circle > 0) {
            assert_below(vec2_length(vec2_sub(tank_particle(&it, one).position, a)), radius + 0.1);
        }
        bw_liquid_hit hit;
        assert_ok(bw_liquid_cast_ray(it.world, it.liquid, a, b, mask, &hit));
        float length = vec2_length(vec2_sub(b, a));
        assert_near(hit.distance / length, first_entry(&it, a, b, mask), 1e-4);
        assert_int_equal(hit.particle.id != 0, hit.distance < length);
    }
    tank_finish(&it);
}

TEST(the_surge_front_follows_martin_and_moyce) {
    troupe_settings settings = troupe_settings_of_size(SURGE_SIZE);
    surge_result result;
    assert_ok(surge_run(&settings, &result, NULL));
    assert_below(result.front_rms, SURGE_LIMIT);
}

TEST(the_dam_keeps_its_volume_and_its_particles) {
    troupe_settings settings = troupe_settings_of_size(1024);
    dam_bench bench;
    dam_result result;
    assert_ok(dam_bench_open(&bench, &settings, 32, NULL));
    dam_solver solver = dam_bench_solver(&bench);
    assert_ok(dam_race(32, DAM_FRAMES, &solver, &result, 1, NULL));
    assert_int_equal(result.leaked, 0);
    assert_near(result.volume_error, 0, DAM_VOLUME_LIMIT);
    tank_finish(&bench.tank);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_leaves_a_thin_cup_that_is_shaken_and_spun),
        cmocka_unit_test(a_fast_jet_does_not_pierce_a_square_or_a_sharp_corner),
        cmocka_unit_test(overlap_opens_out_gently),
        cmocka_unit_test(viscosity_can_be_swept_from_end_to_end),
        cmocka_unit_test(deep_and_shallow_pools_keep_their_height_and_come_to_rest),
        cmocka_unit_test(a_light_box_floats_a_heavy_one_sinks_and_a_masked_one_feels_nothing),
        cmocka_unit_test(a_far_tank_flows_as_a_near_one_does),
        cmocka_unit_test(a_shift_of_origin_in_mid_flow_changes_only_the_numbers_that_are_read),
        cmocka_unit_test(queries_equal_brute_force),
        cmocka_unit_test(the_surge_front_follows_martin_and_moyce),
        cmocka_unit_test(the_dam_keeps_its_volume_and_its_particles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
