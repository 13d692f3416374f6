// Each material against its physics.
#include "support/tanks.h"

static tank room_of(uint32_t capacity, float width) {
    tank it = tank_of(capacity);
    tank_add_walls(&it, vec2(0, 0), vec2(width, 2), 0.6f);
    return it;
}

static void set_material(tank *it, bw_material material, bw_material_parameter parameter,
                         float value) {
    assert_ok(bw_liquid_set_material(it->world, it->liquid, material, parameter, value));
}

TEST(a_droplet_falls_freely_and_rests_on_its_radius) {
    tank it = room_of(1, 1);
    tank_drop(&it, NULL, vec2(0.5f, 1.5f));
    tank_run(&it, 30);
    assert_near(it.velocities[0].y, -GRAVITY / 2, 1e-3);
    assert_near(it.positions[0].y, 1.5 - GRAVITY / 8, 0.025);
    tank_run(&it, 30);
    assert_near(it.positions[0].y, SPACING / 2, 1e-4);
    tank_finish(&it);
}

// A liquid stores no energy, so a flat floor can only turn it aside.
TEST(a_dropped_ball_of_water_or_honey_spreads_and_does_not_bounce) {
    const bw_material materials[] = {BW_MATERIAL_WATER, BW_MATERIAL_HONEY};
    for (int i = 0; i < 2; i++) {
        tank it = room_of(800, 12);
        tank_fill(&it, materials[i], bw_shape2_circle(vec2(6, 1), 0.3f));
        float landing_speed = sqrtf(2 * GRAVITY * 0.7f);
        for (int frame = 0; frame < 50; frame++) {
            tank_run(&it, 1);
            assert_below(tank_survey(&it, materials[i]).velocity.y, 0.1 * landing_speed);
        }
        assert_below(tank_survey(&it, materials[i]).center.y, 0.12);
        tank_finish(&it);
    }
}

TEST(water_presses_on_its_tank_with_its_weight) {
    tank it = tank_of(300);
    bw_liquid_collider walls = tank_add_walls(&it, vec2(-0.2f, 0), vec2(0.2f, 1), 0);
    tank_fill_box(&it, BW_MATERIAL_WATER, vec2(-0.2f, 0), vec2(0.2f, 0.3f));
    tank_run(&it, 240);
    bw_liquid_impulse impulse;
    assert_ok(bw_liquid_collider_read_impulse(it.world, it.liquid, walls, &impulse));
    assert_near(-60 * impulse.linear.y / (300 * PARTICLE_MASS * GRAVITY), 1, 0.03);
    tank_finish(&it);
}

TEST(oil_comes_to_float_on_water) {
    tank it = room_of(600, 0.8f);
    tank_fill_box(&it, BW_MATERIAL_OIL, vec2(0, 0), vec2(0.4f, 0.3f));
    tank_fill_box(&it, BW_MATERIAL_WATER, vec2(0.4f, 0), vec2(0.8f, 0.3f));
    tank_run(&it, 300);
    assert_near(tank_survey(&it, BW_MATERIAL_OIL).center.y, 0.225, 0.02);
    assert_near(tank_survey(&it, BW_MATERIAL_WATER).center.y, 0.075, 0.015);
    tank_finish(&it);
}

// Flat layers are in balance, if an unstable one, and their particles are packed hard together.
TEST(a_lighter_layer_rises_from_under_deep_water_and_all_comes_to_rest) {
    const float densities[] = {600, 900};
    for (int i = 0; i < 2; i++) {
        tank it = room_of(600, 0.3f);
        set_material(&it, BW_MATERIAL_OIL, BW_MATERIAL_DENSITY, densities[i]);
        tank_fill_box(&it, BW_MATERIAL_OIL, vec2(0, 0), vec2(0.3f, 0.2f));
        tank_fill_box(&it, BW_MATERIAL_WATER, vec2(0, 0.2f), vec2(0.3f, 0.8f));
        tank_run(&it, 1200);
        assert_near(tank_survey(&it, BW_MATERIAL_OIL).center.y, 0.7, 0.04);
        assert_below(tank_survey(&it, BW_MATERIAL_COUNT).mean_speed, 0.02);
        tank_finish(&it);
    }
}

TEST(honey_sinks_through_water_to_the_floor) {
    tank it = room_of(400, 0.5f);
    tank_fill_box(&it, BW_MATERIAL_WATER, vec2(0, 0), vec2(0.5f, 0.24f));
    tank_fill_box(&it, BW_MATERIAL_HONEY, vec2(0.15f, 0.24f), vec2(0.35f, 0.44f));
    tank_run(&it, 360);
    assert_near(tank_survey(&it, BW_MATERIAL_HONEY).center.y, 0.04, 0.015);
    tank_finish(&it);
}

TEST(a_pool_keeps_its_height_when_a_much_lighter_material_comes_and_goes) {
    tank it = room_of(301, 0.2f);
    set_material(&it, BW_MATERIAL_OIL, BW_MATERIAL_DENSITY, 30);
    tank_fill_box(&it, BW_MATERIAL_WATER, vec2(0, 0), vec2(0.2f, 0.6f));
    tank_run(&it, 120);
    bw_particle_def foam = bw_particle_def_default();
    foam.material = BW_MATERIAL_OIL;
    foam.lifetime = 0.5f;
    tank_drop(&it, &foam, vec2(0.1f, 1.9f));
    for (int frame = 0; frame < 60; frame++) {
        tank_run(&it, 1);
        assert_near(tank_survey(&it, BW_MATERIAL_WATER).center.y, 0.3, 0.012);
    }
    tank_finish(&it);
}

// Between walls w apart, the mean speed is g w^2 / 12 nu.
TEST(honey_runs_down_a_channel_at_poiseuilles_speed) {
    const float width = 0.24f;
    for (int i = 1; i <= 2; i++) {
        float viscosity = 0.08f * (float)i;
        tank it = room_of(600, width);
        set_material(&it, BW_MATERIAL_HONEY, BW_MATERIAL_VISCOSITY, viscosity);
        tank_fill_box(&it, BW_MATERIAL_HONEY, vec2(0, 1), vec2(width, 2));
        tank_run(&it, 15);
        float speed = -tank_survey(&it, BW_MATERIAL_HONEY).velocity.y;
        assert_near(speed / (GRAVITY * width * width / (12 * viscosity)), 1, 0.2);
        tank_finish(&it);
    }
}

TEST(surface_tension_rounds_a_drop_without_moving_it) {
    tank it = weightless_tank_of(80);
    tank_fill_box(&it, BW_MATERIAL_SLIME, vec2(-0.16f, -0.05f), vec2(0.16f, 0.05f));
    tank_run(&it, 120);
    survey drop = tank_survey(&it, BW_MATERIAL_SLIME);
    float radius = SPACING * sqrtf(80 / BWI_PI);
    for (uint32_t i = 0; i < it.count; i++) {
        assert_below(vec2_length(vec2_sub(it.positions[i], drop.center)), 1.15 * radius);
    }
    assert_below(vec2_length(drop.center), SPACING);
    tank_finish(&it);
}

// A liquid that does not wet stands 2 sqrt(tension / (density g)) deep.
TEST(surface_tension_holds_a_puddle_at_its_capillary_depth) {
    const float tension = 35;
    tank it = room_of(250, 3);
    set_material(&it, BW_MATERIAL_SLIME, BW_MATERIAL_TENSION, tension);
    tank_fill_box(&it, BW_MATERIAL_SLIME, vec2(1.25f, 0), vec2(1.75f, 0.2f));
    tank_run(&it, 150);
    float depth = 2 * tank_survey(&it, BW_MATERIAL_SLIME).center.y;
    assert_near(depth / (2 * sqrtf(tension / (1000 * GRAVITY))), 1, 0.2);
    tank_finish(&it);
}

TEST(poured_sand_stands_in_a_heap) {
    tank it = room_of(400, 4);
    tank_pour(&it, BW_MATERIAL_SAND, vec2(2, 0.4f), vec2(0, -1), 0.06f);
    tank_run(&it, 260);
    survey heap = tank_survey(&it, BW_MATERIAL_SAND);
    float half_width = (heap.bounds.upper.x - heap.bounds.lower.x) / 2;
    assert_between(atanf(heap.bounds.upper.y / half_width) * 180 / BWI_PI, 20, 40);
    tank_run(&it, 60);
    assert_near(tank_survey(&it, BW_MATERIAL_SAND).center.y, heap.center.y, 0.001);
    tank_finish(&it);
}

// A block holds below a slope of mu, and otherwise gains g (sin - mu cos).
TEST(a_solid_slides_by_coulombs_law) {
    const float angles[] = {0.4f, 0.7f};
    for (int i = 0; i < 2; i++) {
        tank it = room_of(48, 4);
        bw_world_set_gravity(it.world,
                             vec3(GRAVITY * sinf(angles[i]), -GRAVITY * cosf(angles[i]), 0));
        bw_liquid_group block =
            tank_fill_box(&it, BW_MATERIAL_WOOD, vec2(0.2f, 0), vec2(0.52f, 0.06f));
        tank_run(&it, 60);
        float speed = GRAVITY * (sinf(angles[i]) - 0.6f * cosf(angles[i]));
        assert_near(tank_group(&it, block).velocity.x, max_float(speed, 0), 0.1);
        tank_finish(&it);
    }
}

// Under its own weight, a column's centre sinks by density g h^2 / 3E.
TEST(jelly_sags_by_its_modulus_and_springs_back) {
    tank it = room_of(300, 2);
    set_material(&it, BW_MATERIAL_JELLY, BW_MATERIAL_STIFFNESS, 3e4f);
    bw_liquid_set(it.world, it.liquid, BW_LIQUID_DAMPING, 10);
    bw_liquid_group block =
        tank_fill_box(&it, BW_MATERIAL_JELLY, vec2(0.85f, 0), vec2(1.15f, 0.4f));
    tank_run(&it, 90);
    float sag = 0.2f - tank_group(&it, block).center.y;
    assert_near(sag / (1000 * GRAVITY * 0.16 / (3 * 3e4)), 1, 0.35);
    bw_world_set_gravity(it.world, vec3(0, 0, 0));
    tank_run(&it, 60);
    bwi_box2 bounds = tank_survey(&it, BW_MATERIAL_JELLY).bounds;
    assert_near(bounds.upper.y - bounds.lower.y, 0.38, 0.01);
    assert_near(bounds.upper.x - bounds.lower.x, 0.28, 0.01);
    tank_finish(&it);
}

TEST(a_rigid_group_keeps_its_shape_and_its_spin) {
    tank it = weightless_tank_of(64);
    bw_particle_def wood = bw_particle_def_default();
    wood.material = BW_MATERIAL_WOOD;
    bw_liquid_group_def def = bw_liquid_group_def_default();
    def.particle = &wood;
    def.shape = bw_shape2_box(vec2(0, 0), vec2(0.16f, 0.04f));
    def.angular_velocity = 2;
    bw_liquid_group plank = bw_liquid_group_create(it.world, it.liquid, &def, NULL);
    tank_run(&it, 60);
    bw_liquid_group_state now = tank_group(&it, plank);
    assert_near(now.angle, 2, 0.05);
    assert_near(now.angular_velocity, 2, 0.05);
    assert_near(now.mass, 600 * 0.32 * 0.08, 1e-3);
    for (uint32_t i = 0; i < it.count; i++) {
        bw_vec2 local = vec2_unturn(vec2(cosf(now.angle), sinf(now.angle)), it.positions[i]);
        assert_true(fabsf(local.x) < 0.151f && fabsf(local.y) < 0.031f);
    }
    tank_finish(&it);
}

static void turn_to_wood(tank *it, bw_vec2 lowest, bw_vec2 highest) {
    bw_particle found[100];
    uint32_t count =
        bw_liquid_find_in_box(it->world, it->liquid, lowest, highest, BW_ALL_MATERIALS, found, 100);
    assert_between(count, 10, 100);
    for (uint32_t i = 0; i < count; i++) {
        bw_particle_state particle = tank_particle(it, found[i]);
        particle.material = BW_MATERIAL_WOOD;
        assert_ok(bw_liquid_set_particle(it->world, it->liquid, found[i], &particle));
    }
}

TEST(what_has_flowed_sets_in_the_shape_that_it_has) {
    for (int way = 0; way < 3; way++) {
        bw_material material = way == 2 ? BW_MATERIAL_JELLY : BW_MATERIAL_WATER;
        tank it = room_of(100, 0.5f);
        bw_liquid_set(it.world, it.liquid, BW_LIQUID_DAMPING, 3);
        tank_fill_box(&it, material, vec2(0, 0), vec2(0.1f, 0.4f));
        set_material(&it, material, BW_MATERIAL_STIFFNESS, 0);
        set_material(&it, material, BW_MATERIAL_FRICTION, 0);
        tank_run(&it, 180);
        if (way == 0) {
            turn_to_wood(&it, vec2(0.1f, 0), vec2(0.4f, 1));
        } else {
            set_material(&it, material, way == 1 ? BW_MATERIAL_RIGID : BW_MATERIAL_STIFFNESS,
                         way == 1 ? 1 : 6e4f);
        }
        for (int frame = 0; frame < 20; frame++) {
            tank_run(&it, 1);
            assert_below(tank_survey(&it, BW_MATERIAL_COUNT).bounds.upper.y, 0.12);
        }
        tank_finish(&it);
    }
}

TEST(wood_floats_as_deep_as_its_density_says) {
    tank it = room_of(700, 0.8f);
    tank_fill_box(&it, BW_MATERIAL_WATER, vec2(0, 0), vec2(0.8f, 0.24f));
    bw_liquid_group raft =
        tank_fill_box(&it, BW_MATERIAL_WOOD, vec2(0.2f, 0.24f), vec2(0.6f, 0.44f));
    tank_run(&it, 240);
    float level = 0.24f + 0.6f * 0.2f * 0.4f / 0.8f;
    assert_near(tank_group(&it, raft).center.y, level - 0.1 * 0.2, 0.02);
    tank_finish(&it);
}

TEST(wall_particles_hold_water_and_never_move) {
    tank it = tank_of(500);
    bw_liquid_group floor =
        tank_fill_box(&it, BW_MATERIAL_WALL, vec2(-0.26f, -0.06f), vec2(0.26f, 0));
    tank_fill_box(&it, BW_MATERIAL_WALL, vec2(-0.26f, 0), vec2(-0.2f, 0.4f));
    tank_fill_box(&it, BW_MATERIAL_WALL, vec2(0.2f, 0), vec2(0.26f, 0.4f));
    tank_fill_box(&it, BW_MATERIAL_WATER, vec2(-0.2f, 0.1f), vec2(0.2f, 0.3f));
    bw_vec2 center = tank_group(&it, floor).center;
    tank_run(&it, 90);
    assert_below(vec2_length(vec2_sub(tank_group(&it, floor).center, center)), 1e-6);
    survey water = tank_survey(&it, BW_MATERIAL_WATER);
    assert_above(water.bounds.lower.y, 0);
    assert_near(water.center.y, 0.1, 0.01);
    tank_finish(&it);
}

TEST(paint_mixes_to_the_mean_colour_and_water_does_not) {
    for (int mixes = 0; mixes < 2; mixes++) {
        tank it = weightless_tank_of(16);
        bw_particle_def def = bw_particle_def_default();
        def.material = mixes ? BW_MATERIAL_PAINT : BW_MATERIAL_WATER;
        bw_particle first = {0};
        for (int i = 15; i >= 0; i--) {
            int row = i / 4;
            def.color = row < 2 ? 0xc80000ff : 0x0000c8ff;
            first = tank_drop(&it, &def, vec2((float)(i % 4) * SPACING, (float)row * SPACING));
        }
        tank_run(&it, 600);
        uint32_t color = tank_particle(&it, first).color;
        assert_near(color >> 24, mixes ? 100 : 200, 2);
        assert_near(color >> 8 & 0xff, mixes ? 100 : 0, 2);
        assert_int_equal(color & 0xff00ff, 0xff);
        tank_finish(&it);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_droplet_falls_freely_and_rests_on_its_radius),
        cmocka_unit_test(a_dropped_ball_of_water_or_honey_spreads_and_does_not_bounce),
        cmocka_unit_test(water_presses_on_its_tank_with_its_weight),
        cmocka_unit_test(oil_comes_to_float_on_water),
        cmocka_unit_test(a_lighter_layer_rises_from_under_deep_water_and_all_comes_to_rest),
        cmocka_unit_test(honey_sinks_through_water_to_the_floor),
        cmocka_unit_test(a_pool_keeps_its_height_when_a_much_lighter_material_comes_and_goes),
        cmocka_unit_test(honey_runs_down_a_channel_at_poiseuilles_speed),
        cmocka_unit_test(surface_tension_rounds_a_drop_without_moving_it),
        cmocka_unit_test(surface_tension_holds_a_puddle_at_its_capillary_depth),
        cmocka_unit_test(poured_sand_stands_in_a_heap),
        cmocka_unit_test(a_solid_slides_by_coulombs_law),
        cmocka_unit_test(jelly_sags_by_its_modulus_and_springs_back),
        cmocka_unit_test(a_rigid_group_keeps_its_shape_and_its_spin),
        cmocka_unit_test(what_has_flowed_sets_in_the_shape_that_it_has),
        cmocka_unit_test(wood_floats_as_deep_as_its_density_says),
        cmocka_unit_test(wall_particles_hold_water_and_never_move),
        cmocka_unit_test(paint_mixes_to_the_mean_colour_and_water_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
