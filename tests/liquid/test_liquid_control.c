// Adding, removing and pushing particles; colliders and bodies; events and sleep.
#include "support/tanks.h"

static uint32_t count_events(tank *it, bw_liquid_event_kind kind, bw_liquid_event *last) {
    uint32_t count = 0;
    const bw_liquid_event *event;
    for (uint32_t i = 0; (event = bw_liquid_read_event(it->world, it->liquid, i)); i++) {
        if (event->kind == kind) {
            *last = *event;
            count++;
        }
    }
    return count;
}

static bool is_gone(tank *it, bw_particle particle) {
    bw_particle_state state = bw_particle_state_default();
    bw_liquid_get_particle(it->world, it->liquid, particle, &state);
    return bw_world_take_error(it->world, NULL) == BW_ERROR_STALE_HANDLE;
}

TEST(handles_and_user_data_follow_their_particles) {
    enum { COUNT = 100 };
    tank it = tank_of(COUNT);
    tank_add_walls(&it, vec2(0, 0), vec2(0.3f, 1), 0);
    bw_particle handles[COUNT];
    bw_particle_def def = bw_particle_def_default();
    uint64_t seed = 3;
    for (def.user = 0; def.user < COUNT; def.user++) {
        float x = random_between(&seed, 0.02f, 0.28f);
        handles[def.user] = tank_drop(&it, &def, vec2(x, random_between(&seed, 0.1f, 0.9f)));
    }
    tank_run(&it, 20);
    assert_ok(bw_liquid_remove_particles(it.world, it.liquid, handles, 10));
    bw_particle newcomer = tank_drop(&it, NULL, vec2(0.1f, 0.9f));
    tank_run(&it, 20);
    for (uint32_t i = 0; i < COUNT; i++) {
        assert_true(i < 10 ? is_gone(&it, handles[i]) : tank_particle(&it, handles[i]).user == i);
    }
    bw_particle_state changed = tank_particle(&it, newcomer);
    changed.position = vec2(0.2f, 0.95f);
    changed.material = BW_MATERIAL_OIL;
    assert_ok(bw_liquid_set_particle(it.world, it.liquid, newcomer, &changed));
    tank_read(&it);
    assert_near(tank_survey(&it, BW_MATERIAL_OIL).center.y, 0.95, 1e-5);
    tank_finish(&it);
}

TEST(a_group_fills_its_shapes_area_but_for_colliders) {
    const bw_vec2 ell[] = {{0, 0},       {0, 0.6f}, {0.2f, 0.6f}, {0.2f, 0.2f},
                           {0.6f, 0.2f}, {0.6f, 0}, {0, 0}};
    const bw_shape2 shapes[] = {
        bw_shape2_circle(vec2(0, 0), 0.3f), bw_shape2_capsule(vec2(0, 0), vec2(0.3f, 0.4f), 0.1f),
        bw_shape2_points(BW_SHAPE2_POLYGON, ell, 7), bw_shape2_box(vec2(5, 0), vec2(0.3f, 0.3f))};
    const float areas[] = {0.09f * BWI_PI, 0.1f + 0.01f * BWI_PI, 0.2f, 0.36f - 0.04f};
    tank it = tank_of(1000);
    tank_add_collider(&it, bw_shape2_box(vec2(5, 0), vec2(0.1f, 0.1f)), 0);
    for (int i = 0; i < 4; i++) {
        bw_liquid_group group = tank_fill(&it, BW_MATERIAL_WATER, shapes[i]);
        assert_near(tank_group(&it, group).mass / (1000 * areas[i]), 1, 0.03);
        assert_ok(bw_liquid_group_destroy(it.world, it.liquid, group));
        assert_int_equal(tank_stats(&it).particle_count, 0);
        assert_refused(it.world, bw_liquid_group_destroy(it.world, it.liquid, group),
                       BW_ERROR_STALE_HANDLE, "group");
    }
    tank_finish(&it);
}

TEST(liquid_fills_around_solid_particles) {
    tank it = tank_of(500);
    tank_fill_box(&it, BW_MATERIAL_WOOD, vec2(0.1f, 0.1f), vec2(0.3f, 0.2f));
    bw_liquid_group pool = tank_fill_box(&it, BW_MATERIAL_WATER, vec2(0, 0), vec2(0.4f, 0.4f));
    assert_int_equal(tank_group(&it, pool).particle_count, 20 * 20 - 10 * 5);
    tank_finish(&it);
}

TEST(an_emitter_pours_its_width_times_its_speed_and_a_thin_drain_takes_it_all) {
    tank it = weightless_tank_of(1000);
    bw_liquid_emitter tap = tank_pour(&it, BW_MATERIAL_WATER, vec2(0, 0), vec2(4, 0), 0.06f);
    bw_shape2 slit = bw_shape2_box(vec2(2.5f, 0), vec2(0.001f, 2));
    bw_liquid_drain drain = bw_liquid_drain_create(it.world, it.liquid, &slit, NULL);
    tank_run(&it, 30);
    uint32_t poured = it.count;
    assert_near(poured * SPACING * SPACING, 0.06 * 4 * 0.5, 0.005);
    bw_liquid_emitter_aim(it.world, it.liquid, tap, vec2(0, 0), vec2(0, 0));
    bw_liquid_event last = {0};
    for (int frame = 0; frame < 60; frame++) {
        tank_run(&it, 1);
        poured -= count_events(&it, BW_EVENT_DRAINED, &last);
    }
    assert_true(it.count == 0 && poured == 0 && last.drain.id == drain.id);
    assert_ok(bw_liquid_emitter_destroy(it.world, it.liquid, tap));
    assert_ok(bw_liquid_drain_destroy(it.world, it.liquid, drain));
    tank_finish(&it);
}

TEST(a_nozzle_beside_a_thin_wall_pours_nothing_beyond_it) {
    tank it = tank_of(300);
    tank_add_walls(&it, vec2(0, 0), vec2(1, 1), 0);
    tank_pour(&it, BW_MATERIAL_WATER, vec2(0.015f, 0.8f), vec2(0, -2), 0.1f);
    tank_run(&it, 20);
    assert_above(it.count, 80);
    assert_above(tank_survey(&it, BW_MATERIAL_WATER).bounds.lower.x, 0);
    tank_finish(&it);
}

TEST(particles_expire_on_time) {
    tank it = weightless_tank_of(2);
    bw_particle_def def = bw_particle_def_default();
    def.lifetime = 0.505f;
    def.user = 9;
    bw_particle brief = tank_drop(&it, &def, vec2(0, 0));
    tank_drop(&it, NULL, vec2(1, 0));
    tank_run(&it, 30);
    assert_near(tank_particle(&it, brief).lifetime, 0.005, 1e-5);
    tank_run(&it, 1);
    bw_liquid_event event = {0};
    assert_int_equal(count_events(&it, BW_EVENT_EXPIRED, &event), 1);
    assert_true(it.count == 1 && event.particle.id == brief.id && event.particle_user == 9);
    tank_finish(&it);
}

TEST(a_full_liquid_retires_its_oldest_but_not_its_walls) {
    tank it = weightless_tank_of(8);
    bw_liquid_set(it.world, it.liquid, BW_LIQUID_RETIRE_OLDEST, 1);
    bw_particle_def def = bw_particle_def_default();
    bw_particle all[10];
    for (int i = 0; i < 10; i++) {
        def.material = i == 0 ? BW_MATERIAL_WALL : BW_MATERIAL_WATER;
        all[i] = tank_drop(&it, &def, vec2((float)i, 0));
    }
    bw_liquid_remove_particles(it.world, it.liquid, &all[4], 1);
    const bw_vec2 more[] = {{0, 1}, {0, 2}, {0, 3}};
    assert_ok(bw_liquid_add_particles(it.world, it.liquid, NULL, more, 3, NULL));
    for (int i = 0; i < 10; i++) {
        assert_int_equal(is_gone(&it, all[i]), i >= 1 && i <= 5);
    }
    tank_finish(&it);
}

TEST(forces_and_impulses_give_newtons_momentum) {
    tank it = weightless_tank_of(100);
    bw_liquid_group blob = tank_fill_box(&it, BW_MATERIAL_WATER, vec2(0, 0), vec2(0.2f, 0.2f));
    bw_particle some[100];
    uint32_t count = bw_liquid_find_in_circle(it.world, it.liquid, vec2(0.1f, 0.1f), 0.08f,
                                              BW_ALL_MATERIALS, some, 100);
    bw_liquid_group_apply_impulse(it.world, it.liquid, blob, vec2(8, 0));
    bw_liquid_apply_impulse(it.world, it.liquid, some, count, vec2(0, 2));
    for (int frame = 0; frame < 50; frame++) {
        bw_liquid_group_apply_force(it.world, it.liquid, blob, vec2(4, 0));
        bw_liquid_apply_force(it.world, it.liquid, some, count, vec2(0, 4));
        bw_world_step(it.world, 0.01f);
    }
    bw_liquid_group_state now = tank_group(&it, blob);
    assert_near(now.mass * now.velocity.x, 10, 0.01);
    assert_near(now.mass * now.velocity.y, 4, 0.01);
    bw_liquid_push(it.world, it.liquid, now.center, 1, vec2(0, 0), 3);
    tank_read(&it);
    assert_between(tank_survey(&it, BW_MATERIAL_WATER).mean_speed, 2.5, 3);
    tank_finish(&it);
}

TEST(no_kind_of_collider_is_tunnelled_at_any_speed) {
    const bw_vec2 line[] = {{1, -1}, {1, 0}, {1, 1}};
    const bw_shape2 shapes[] = {
        bw_shape2_circle(vec2(1, 0), 0.005f), bw_shape2_capsule(line[0], line[2], 0.001f),
        bw_shape2_box(vec2(1, 0), vec2(0.001f, 1)), bw_shape2_points(BW_SHAPE2_CHAIN, line, 3)};
    for (int run = 0; run < 8; run++) {
        tank it = weightless_tank_of(1);
        bw_liquid_set(it.world, it.liquid, BW_LIQUID_MAX_SUBSTEPS, 1);
        bw_liquid_collider wall = tank_add_collider(&it, shapes[run / 2], 0);
        bw_particle_def def = bw_particle_def_default();
        def.velocity.x = run % 2 ? 0 : 47;
        tank_drop(&it, &def, vec2(0, 0));
        float shift = run % 2 ? -3.0f : 0;
        tank_run(&it, 1);
        bw_liquid_collider_place(it.world, it.liquid, wall, (bw_pose2){{shift, 0}, 0});
        tank_run(&it, 2);
        assert_below(it.positions[0].x, 1 + shift);
        tank_finish(&it);
    }
}

TEST(a_solid_that_appears_in_liquid_or_crushes_it_puts_it_aside) {
    tank it = tank_of(400);
    tank_add_walls(&it, vec2(0, 0), vec2(0.8f, 1), 0);
    tank_fill_box(&it, BW_MATERIAL_WATER, vec2(0, 0), vec2(0.8f, 0.2f));
    tank_run(&it, 5);
    bw_liquid_collider press =
        tank_add_collider(&it, bw_shape2_box(vec2(0.4f, 0.2f), vec2(0.15f, 0.1f)), 0);
    for (int frame = 0; frame < 40; frame++) {
        float drop = min_float(0.004f * (float)frame, 0.105f);
        bw_liquid_collider_place(it.world, it.liquid, press, (bw_pose2){{0, -drop}, 0});
        tank_run(&it, 1);
        assert_above(tank_survey(&it, BW_MATERIAL_WATER).bounds.lower.y, 0);
    }
    assert_int_equal(bw_liquid_find_in_box(it.world, it.liquid, vec2(0.25f, 0), vec2(0.55f, 0.195f),
                                           BW_ALL_MATERIALS, NULL, 0),
                     0);
    tank_finish(&it);
}

TEST(a_ball_that_appears_on_the_floor_of_a_pool_puts_the_water_aside_gently) {
    tank it = weightless_tank_of(400);
    tank_add_walls(&it, vec2(0, 0), vec2(0.8f, 1), 0);
    tank_fill_box(&it, BW_MATERIAL_WATER, vec2(0, 0), vec2(0.8f, 0.2f));
    tank_run(&it, 1);
    const bw_vec2 center = {0.4f, 0.1f};
    tank_add_collider(&it, bw_shape2_circle(center, 0.15f), 0);
    for (int frame = 0; frame < 30; frame++) {
        tank_run(&it, 1);
        survey pool = tank_survey(&it, BW_MATERIAL_WATER);
        assert_below(pool.top_speed, 2);
        assert_above(pool.bounds.lower.y, 0);
    }
    assert_int_equal(
        bw_liquid_find_in_circle(it.world, it.liquid, center, 0.15f, BW_ALL_MATERIALS, NULL, 0), 0);
    tank_finish(&it);
}

TEST(a_body_of_several_colliders_that_share_its_mass_floats_as_one) {
    enum { PARTS = 4 };
    const float mass = 500 * 0.32f * 0.08f;
    const float inertia = mass * (0.32f * 0.32f + 0.08f * 0.08f) / 12;
    tank it = tank_of(300);
    tank_add_walls(&it, vec2(0, 0), vec2(0.6f, 1), 0);
    tank_fill_box(&it, BW_MATERIAL_WATER, vec2(0, 0), vec2(0.6f, 0.2f));
    bw_liquid_collider parts[PARTS];
    for (int i = 0; i < PARTS; i++) {
        parts[i] = tank_add_collider(
            &it, bw_shape2_box(vec2(0.08f * (float)i - 0.12f, 0), vec2(0.04f, 0.04f)), 0.6f);
    }
    bw_liquid_body raft = bw_liquid_body_default();
    raft.pose = (bw_pose2){{0.3f, 0.32f}, 0.3f};
    raft.mass = mass / PARTS;
    raft.inertia = inertia / PARTS;
    for (int frame = 0; frame < 300; frame++) {
        for (int i = 0; i < PARTS; i++) {
            bw_liquid_collider_set_body(it.world, it.liquid, parts[i], &raft);
        }
        tank_run(&it, 1);
        for (int i = 0; i < PARTS; i++) {
            bw_liquid_impulse impulse;
            assert_ok(bw_liquid_collider_read_impulse(it.world, it.liquid, parts[i], &impulse));
            raft.velocity = vec2_add_scaled(raft.velocity, impulse.linear, 1 / mass);
            raft.angular_velocity += impulse.angular / inertia;
        }
        raft.velocity.y -= GRAVITY / 60;
        raft.pose.position = vec2_add_scaled(raft.pose.position, raft.velocity, 1.0f / 60);
        raft.pose.angle += raft.angular_velocity / 60;
    }
    assert_near(raft.pose.position.y, 0.2 + 0.32 * 0.04 / 0.6, 0.01);
    assert_near(raft.pose.angle, 0, 0.1);
    assert_below(vec2_length(raft.velocity), 0.05);
    tank_finish(&it);
}

TEST(a_very_light_crate_floats_calmly_at_any_frame_rate) {
    const float rates[] = {30, 144};
    for (int i = 0; i < 2; i++) {
        tank it = tank_of(300);
        tank_add_walls(&it, vec2(0, 0), vec2(0.6f, 1), 0);
        tank_fill_box(&it, BW_MATERIAL_WATER, vec2(0, 0), vec2(0.6f, 0.2f));
        crate foam = crate_create(&it, vec2(0.3f, 0.3f), vec2(0.1f, 0.04f), 30, 1);
        for (int frame = 0; frame < 3 * (int)rates[i]; frame++) {
            crates_step(&it, &foam, 1, 1 / rates[i]);
        }
        assert_near(foam.body.pose.position.y, 0.24, 0.012);
        assert_below(vec2_length(foam.body.velocity), 0.15);
        tank_finish(&it);
    }
}

TEST(a_touch_and_a_release_are_each_reported_once) {
    tank it = weightless_tank_of(1);
    bw_liquid_collider_def def = bw_liquid_collider_def_default();
    def.shape = bw_shape2_box(vec2(0, -1), vec2(0.5f, 1));
    def.reports_contacts = true;
    def.user = 5;
    bw_liquid_collider_create(it.world, it.liquid, &def, NULL);
    bw_particle_def drop = bw_particle_def_default();
    drop.velocity = vec2(1, -2);
    tank_drop(&it, &drop, vec2(0, 0.5f));
    bw_liquid_event touch = {0};
    bw_liquid_event release = {0};
    uint32_t count = 0;
    for (int frame = 0; frame < 60; frame++) {
        tank_run(&it, 1);
        count += count_events(&it, BW_EVENT_TOUCHED, &touch) +
                 count_events(&it, BW_EVENT_RELEASED, &release);
    }
    assert_true(count == 2 && touch.collider_user == 5 && touch.normal.y == 1);
    assert_near(touch.speed, 2, 1e-3);
    assert_near(touch.position.x, 0.25, 0.03);
    assert_near(release.position.x, 0.52, 0.03);
    tank_finish(&it);
}

static void run_until_asleep(tank *it, crate *floater) {
    for (int frame = 0; frame < 1800 && !tank_stats(it).asleep; frame++) {
        crates_step(it, floater, 1, 1.0f / 60);
    }
    crates_step(it, floater, 1, 1.0f / 60);
    assert_true(tank_stats(it).asleep && tank_stats(it).substep_count == 0);
}

TEST(still_liquid_sleeps_under_a_floating_crate_and_wakes_when_disturbed) {
    tank it = tank_of(200);
    bw_liquid_set(it.world, it.liquid, BW_LIQUID_SLEEP_SPEED,
                  bw_parameter_at(BW_PARAMETERS_LIQUID, BW_LIQUID_SLEEP_SPEED)->default_value);
    bw_liquid_collider walls = tank_add_walls(&it, vec2(0, 0), vec2(0.4f, 1), 0);
    bw_liquid_collider far = tank_add_collider(&it, bw_shape2_circle(vec2(0, 0), 0.1f), 0);
    bw_liquid_collider_place(it.world, it.liquid, far, (bw_pose2){{5, 0}, 0});
    tank_run(&it, 1);
    crate floater = crate_create(&it, vec2(0.2f, 0.2f), vec2(0.1f, 0.04f), 500, 1);
    tank_fill_box(&it, BW_MATERIAL_WATER, vec2(0, 0), vec2(0.4f, 0.2f));
    run_until_asleep(&it, &floater);
    assert_near(60 * floater.impulse.linear.y / (floater.body.mass * GRAVITY), 1, 0.02);
    bw_liquid_collider_place(it.world, it.liquid, far, (bw_pose2){{5.1f, 0}, 0});
    bw_liquid_set(it.world, it.liquid, BW_LIQUID_GRAVITY, 1);
    crates_step(&it, &floater, 1, 1.0f / 60);
    assert_true(tank_stats(&it).asleep);
    bw_liquid_collider_place(it.world, it.liquid, walls, (bw_pose2){{0.001f, 0}, 0});
    crates_step(&it, &floater, 1, 1.0f / 60);
    assert_false(tank_stats(&it).asleep);
    run_until_asleep(&it, &floater);
    bw_liquid_collider_destroy(it.world, it.liquid, walls);
    tank_run(&it, 30);
    assert_below(tank_survey(&it, BW_MATERIAL_WATER).center.y, -0.5);
    tank_finish(&it);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(handles_and_user_data_follow_their_particles),
        cmocka_unit_test(a_group_fills_its_shapes_area_but_for_colliders),
        cmocka_unit_test(liquid_fills_around_solid_particles),
        cmocka_unit_test(an_emitter_pours_its_width_times_its_speed_and_a_thin_drain_takes_it_all),
        cmocka_unit_test(a_nozzle_beside_a_thin_wall_pours_nothing_beyond_it),
        cmocka_unit_test(particles_expire_on_time),
        cmocka_unit_test(a_full_liquid_retires_its_oldest_but_not_its_walls),
        cmocka_unit_test(forces_and_impulses_give_newtons_momentum),
        cmocka_unit_test(no_kind_of_collider_is_tunnelled_at_any_speed),
        cmocka_unit_test(a_solid_that_appears_in_liquid_or_crushes_it_puts_it_aside),
        cmocka_unit_test(a_ball_that_appears_on_the_floor_of_a_pool_puts_the_water_aside_gently),
        cmocka_unit_test(a_body_of_several_colliders_that_share_its_mass_floats_as_one),
        cmocka_unit_test(a_very_light_crate_floats_calmly_at_any_frame_rate),
        cmocka_unit_test(a_touch_and_a_release_are_each_reported_once),
        cmocka_unit_test(still_liquid_sleeps_under_a_floating_crate_and_wakes_when_disturbed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
