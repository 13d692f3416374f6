// A liquid on a device, beside the same liquid on the CPU, and its scenarios there.
#include "support/devices.h"
#include "support/host_buffers.h"
#include "support/tanks.h"

enum { ROOM = 600 };

static void move_over(const tank *it, bool minimum_limits) {
    assert_ok(bw_world_use_vulkan(it->world, test_device(minimum_limits)));
    assert_ok(bw_liquid_set_backend(it->world, it->liquid, BW_BACKEND_VULKAN));
}

static void finish(tank *it) {
    assert_world_has_no_error(it->world);
    assert_int_equal(bw_liquid_backend(it->world, it->liquid), BW_BACKEND_VULKAN);
    tank_finish(it);
}

// Two blocks have begun to slump against a paddle, which turns as it goes.
static tank slumping(bw_material lower, bw_material upper, bw_liquid_collider *paddle) {
    bw_world_def world = bw_world_def_default();
    world.kernels = BW_KERNELS_PLAIN;
    bw_liquid_def def = bw_liquid_def_default();
    def.capacity = ROOM;
    tank it = tank_open(&world, &def);
    tank_add_walls(&it, vec2(0, 0), vec2(1, 1), 0.6f);
    *paddle = tank_add_collider(
        &it, bw_shape2_capsule(vec2(0.34f, 0.05f), vec2(0.34f, 0.3f), 0.03f), 0.3f);
    tank_fill_box(&it, lower, vec2(0, 0), vec2(0.3f, 0.2f));
    bw_particle_def red = bw_particle_def_default();
    red.material = upper;
    red.color = 0xff0000ffU;
    bw_liquid_group_def group = bw_liquid_group_def_default();
    group.particle = &red;
    group.shape = bw_shape2_box(vec2(0.15f, 0.3f), vec2(0.15f, 0.1f));
    bw_liquid_group_create(it.world, it.liquid, &group, NULL);
    tank_run(&it, 8);
    return it;
}

// The step is short, so that neither side misses a contact that began after its last search.
TEST(one_step_agrees_with_the_cpu_for_each_material) {
    const bw_material pairs[][2] = {
        {BW_MATERIAL_WATER, BW_MATERIAL_WATER}, {BW_MATERIAL_OIL, BW_MATERIAL_WATER},
        {BW_MATERIAL_HONEY, BW_MATERIAL_SLIME}, {BW_MATERIAL_SAND, BW_MATERIAL_SAND},
        {BW_MATERIAL_PAINT, BW_MATERIAL_PAINT}, {BW_MATERIAL_WALL, BW_MATERIAL_WATER}};
    for (int i = 0; i < 6; i++) {
        tank tanks[2];
        bw_liquid_impulse impulses[2];
        bw_particle handles[ROOM];
        bw_liquid_collider paddle;
        for (int side = 0; side < 2; side++) {
            tank *it = &tanks[side];
            *it = slumping(pairs[i][0], pairs[i][1], &paddle);
            if (side == 1) {
                move_over(it, i == 0);
            }
            bw_liquid_collider_place(it->world, it->liquid, paddle,
                                     (bw_pose2){{-0.001f, 0}, 0.002f});
            assert_ok(bw_world_set(it->world, BW_WORLD_STEP_RATE, 240));
            bw_world_reset_clock(it->world);
            bw_world_step(it->world, 1.0f / 240);
            tank_read(it);
            bw_liquid_find_in_box(it->world, it->liquid, vec2(-1, -1), vec2(2, 2), BW_ALL_MATERIALS,
                                  handles, ROOM);
            bw_liquid_collider_read_impulse(it->world, it->liquid, paddle, &impulses[side]);
        }
        assert_int_equal(tanks[1].count, tanks[0].count);
        for (uint32_t k = 0; k < tanks[0].count; k++) {
            bw_particle_state cpu = tank_particle(&tanks[0], handles[k]);
            bw_particle_state device = tank_particle(&tanks[1], handles[k]);
            assert_below(vec2_length(vec2_sub(cpu.position, device.position)), 1e-6);
            assert_below(vec2_length(vec2_sub(cpu.velocity, device.velocity)), 1e-4);
            assert_near(device.color >> 24, cpu.color >> 24, 1);
        }
        bw_world_step(tanks[1].world, 1.0f / 240);
        assert_ok(
            bw_liquid_collider_read_impulse(tanks[1].world, tanks[1].liquid, paddle, &impulses[1]));
        assert_near(impulses[1].linear.x, impulses[0].linear.x, 0.01);
        assert_near(impulses[1].angular, impulses[0].angular, 0.01);
        tank_finish(&tanks[0]);
        finish(&tanks[1]);
    }
}

// Sums that do not depend on the order of the primitives: their number, length or area, and place.
static bw_vec3 measure(const bw_vec2 *vertices, uint32_t count, bw_liquid_drawing drawing) {
    static const uint32_t corners[] = {1, 4, 2, 3};
    bw_vec3 sum = vec3(0, 0, 0);
    for (const bw_vec2 *it = vertices; it < vertices + count; it += corners[drawing]) {
        float size = drawing == BW_DRAWING_POINTS ? 1
                     : drawing == BW_DRAWING_OUTLINE
                         ? vec2_cross(it[0], it[1])
                         : vec2_cross(vec2_sub(it[1], it[0]), vec2_sub(it[2], it[0]));
        bw_vec2 place = drawing == BW_DRAWING_MESH      ? vec2_add(vec2_add(it[0], it[1]), it[2])
                        : drawing == BW_DRAWING_OUTLINE ? vec2_add(it[0], it[1])
                                                        : it[0];
        sum = vec3_add_scaled(sum, vec3(1, place.x, place.y), size);
    }
    return sum;
}

TEST(each_drawing_in_the_hosts_buffer_is_the_one_that_the_cpu_reads) {
    enum { VERTICES = 6000 };
    bw_liquid_collider paddle;
    tank it = slumping(BW_MATERIAL_WATER, BW_MATERIAL_OIL, &paddle);
    move_over(&it, false);
    host_buffer points = host_buffer_create(it.world, VERTICES * sizeof(bw_vec2));
    host_buffer counts = host_buffer_create(it.world, 8);
    for (int drawing = BW_DRAWING_POINTS; drawing <= BW_DRAWING_MESH; drawing++) {
        static bw_vec2 wanted[VERTICES];
        bw_vulkan_liquid_vertex_layout there = bw_vulkan_liquid_vertex_layout_default();
        bw_liquid_vertex_layout here = bw_liquid_vertex_layout_default();
        here.capacity = there.capacity = VERTICES;
        here.material_mask = there.material_mask = 1 << BW_MATERIAL_WATER;
        here.scale = there.scale = vec2(2, -3);
        here.offset = there.offset = vec2(1, 0);
        here.positions.data = &wanted->x;
        there.positions.buffer = points.buffer.handle;
        there.count.buffer = counts.buffer.handle;
        there.needed = (bw_vulkan_output){counts.buffer.handle, 4, 0};
        assert_ok(bw_liquid_set_vertex_buffer(it.world, it.liquid, 0, (bw_liquid_drawing)drawing,
                                              &there));
        assert_ok(bw_world_step(it.world, 0.021f));
        uint32_t count;
        assert_ok(bw_liquid_read_vertices(it.world, it.liquid, (bw_liquid_drawing)drawing, &here,
                                          &count));
        const uint32_t *words = (const void *)counts.buffer.bytes;
        assert_int_equal(words[0], drawing == BW_DRAWING_QUADS ? count / 4 * 6 : words[1]);
        bw_vec3 sums = measure(wanted, count, (bw_liquid_drawing)drawing);
        assert_vec3_near(
            measure((const void *)points.buffer.bytes, words[1], (bw_liquid_drawing)drawing), sums,
            1e-3 * vec3_length(sums));
    }
    host_buffer_destroy(&points);
    host_buffer_destroy(&counts);
    finish(&it);
}

TEST(points_carry_their_particles_velocities_and_ids) {
    typedef struct point {
        bw_vec2 velocity;
        uint32_t id;
    } point;
    bw_liquid_collider paddle;
    tank it = slumping(BW_MATERIAL_WATER, BW_MATERIAL_OIL, &paddle);
    move_over(&it, true);
    host_buffer buffer = host_buffer_create(it.world, ROOM * sizeof(point));
    bw_vulkan_liquid_vertex_layout layout = bw_vulkan_liquid_vertex_layout_default();
    layout.capacity = ROOM;
    layout.velocities = (bw_vulkan_output){buffer.buffer.handle, 0, sizeof(point)};
    layout.ids = (bw_vulkan_output){buffer.buffer.handle, offsetof(point, id), sizeof(point)};
    assert_refused(it.world,
                   bw_liquid_set_vertex_buffer(it.world, it.liquid, 0, BW_DRAWING_MESH, &layout),
                   BW_ERROR_CONFLICT, "only points and quads");
    assert_ok(bw_liquid_set_vertex_buffer(it.world, it.liquid, 0, BW_DRAWING_POINTS, &layout));
    tank_run(&it, 1);
    bw_particle handles[ROOM];
    bw_liquid_find_in_box(it.world, it.liquid, vec2(-1, -1), vec2(2, 2), BW_ALL_MATERIALS, handles,
                          ROOM);
    const point *points = (const void *)buffer.buffer.bytes;
    for (uint32_t i = 0; i < it.count; i++) {
        const point *own = points;
        while (own->id != (uint32_t)handles[i].id) {
            assert_true(++own < points + it.count);
        }
        assert_below(vec2_length(vec2_sub(own->velocity, tank_particle(&it, handles[i]).velocity)),
                     1e-6);
    }
    host_buffer_destroy(&buffer);
    finish(&it);
}

TEST(nothing_leaves_a_thin_cup_that_is_shaken_and_spun) {
    tank it = tank_of(300);
    const bwi_box2 cup = {{-0.2f, -0.3f}, {0.2f, 0.3f}};
    bw_liquid_collider walls = tank_add_walls(&it, cup.lower, cup.upper, 0.6f);
    tank_fill_box(&it, BW_MATERIAL_WATER, cup.lower, vec2(0.2f, 0));
    move_over(&it, false);
    for (int frame = 2; frame <= 120; frame += 2) {
        float time = (float)frame / 60;
        bw_pose2 pose = {{0.2f * sinf(6 * BWI_PI * time), 0}, BWI_PI * time};
        bw_liquid_collider_place(it.world, it.liquid, walls, pose);
        bw_world_step(it.world, 2.0f / 60);
        tank_read(&it);
        bw_vec2 turn = vec2(cosf(pose.angle), sinf(pose.angle));
        for (uint32_t i = 0; i < 300; i++) {
            assert_true(
                box2_holds(cup, vec2_unturn(turn, vec2_sub(it.positions[i], pose.position))));
        }
    }
    finish(&it);
}

TEST(a_fast_jet_does_not_pierce_a_sharp_corner) {
    tank it = tank_of(300);
    const bw_vec2 wedge[] = {{0, 0}, {0.15f, 1}, {-0.15f, 1}};
    tank_add_collider(&it, bw_shape2_points(BW_SHAPE2_LOOP, wedge, 3), 0.6f);
    tank_pour(&it, BW_MATERIAL_WATER, vec2(0, 0.9f), vec2(0, -20), 0.06f);
    move_over(&it, false);
    for (int frame = 0; frame < 20; frame++) {
        tank_run(&it, 1);
        for (uint32_t j = 0; j < it.count; j++) {
            assert_between(it.positions[j].y, fabsf(it.positions[j].x) / 0.15f, 1);
        }
    }
    assert_int_equal(it.count, 300);
    finish(&it);
}

// Nothing is read back until the end, so the roster is kept by orders and mail alone.
TEST(a_stream_is_poured_drained_and_retired_with_no_read_back) {
    for (int drains = 0; drains < 2; drains++) {
        tank it = weightless_tank_of(drains ? 200 : 40);
        bw_liquid_set(it.world, it.liquid, BW_LIQUID_RETIRE_OLDEST, 1);
        bw_shape2 sink = bw_shape2_box(vec2(drains ? 0.5f : 9, 0), vec2(0.001f, 1));
        bw_liquid_drain_create(it.world, it.liquid, &sink, NULL);
        tank_pour(&it, BW_MATERIAL_WATER, vec2(0, 0), vec2(2, 0), 2 * SPACING);
        move_over(&it, false);
        uint32_t events = 0;
        for (int frame = 0; frame < 45; frame++) {
            bw_world_step(it.world, 1.0f / 60);
            const bw_liquid_event *event;
            for (uint32_t i = 0; (event = bw_liquid_read_event(it.world, it.liquid, i));
                 i++, events++) {
                assert_int_equal(event->kind, drains ? BW_EVENT_DRAINED : BW_EVENT_RETIRED);
            }
        }
        tank_read(&it);
        survey stream = tank_survey(&it, BW_MATERIAL_WATER);
        assert_near(stream.bounds.upper.x, drains ? 0.49 : 0.42, 0.04);
        assert_near(it.count, drains ? 48 : 40, 3);
        assert_near(events + it.count, 150, drains ? 12 : 2);
        finish(&it);
    }
}

TEST(a_shift_of_origin_moves_the_events_that_are_on_their_way) {
    for (int reads = 0; reads < 2; reads++) {
        tank it = weightless_tank_of(8);
        bw_shape2 sink = bw_shape2_circle(vec2(1, 2), 0.1f);
        bw_liquid_drain_create(it.world, it.liquid, &sink, NULL);
        tank_drop(&it, NULL, vec2(1, 2));
        move_over(&it, true);
        assert_ok(bw_world_step(it.world, FRAME));
        if (reads) {
            tank_read(&it);
        }
        assert_ok(bw_liquid_shift_origin(it.world, it.liquid, vec2(1, 2)));
        for (int frame = 0; tank_stats(&it).event_count == 0; frame++) {
            assert_below(frame, BW_MAX_FRAMES_IN_FLIGHT);
            assert_ok(bw_world_step(it.world, FRAME));
        }
        assert_below(vec2_length(bw_liquid_read_event(it.world, it.liquid, 0)->position), 1e-3);
        finish(&it);
    }
}

TEST(a_light_box_floats_and_a_heavy_one_sinks_on_late_impulses) {
    tank it = tank_of(900);
    tank_add_walls(&it, vec2(0, 0), vec2(1.1f, 2), 0.6f);
    const bw_vec2 half = {0.18f, 0.08f};
    crate crates[] = {crate_create(&it, vec2(0.25f, 0.39f), half, 500, 1),
                      crate_create(&it, vec2(0.85f, 0.39f), half, 2000, 1)};
    tank_fill_box(&it, BW_MATERIAL_WATER, vec2(0, 0), vec2(1.1f, 0.3f));
    move_over(&it, false);
    float height = 0;
    for (int frame = 0; frame < 180; frame++) {
        crates_step(&it, crates, 2, 1.0f / 60);
        height += frame >= 120 ? crates[0].body.pose.position.y / 60 : 0;
    }
    // Half of one and all of the other are under, so the first's centre is at the surface.
    assert_near(height, 0.3 + 1.5 * 4 * half.x * half.y / 1.1, 1.5 * SPACING);
    assert_below(crates[1].body.pose.position.y, half.y + 2 * SPACING);
    assert_below(vec2_length(crates[0].body.velocity), 0.5);
    finish(&it);
}

TEST(a_deep_pool_keeps_its_height_and_its_particles) {
    const bwi_box2 room = {{0, 0}, {0.4f, 2}};
    tank it = tank_of(1000);
    tank_add_walls(&it, room.lower, room.upper, 0.6f);
    tank_fill_box(&it, BW_MATERIAL_WATER, room.lower, vec2(0.4f, 1));
    move_over(&it, true);
    tank_run(&it, 120);
    survey pool = tank_survey(&it, BW_MATERIAL_WATER);
    assert_true(box2_holds(room, pool.bounds.lower) && box2_holds(room, pool.bounds.upper));
    assert_near(2 * pool.center.y, 1, 0.03);
    assert_below(pool.mean_speed, 0.1);
    finish(&it);
}

// The other is larger and stiffer, so it takes more substeps, and sorts at other times.
TEST(a_liquid_flows_alike_alone_and_in_the_dispatches_of_another) {
    tank tanks[2];
    for (int i = 0; i < 2; i++) {
        tank *it = &tanks[i];
        *it = tank_of(ROOM);
        tank_add_walls(it, vec2(0, 0), vec2(1, 1), 0);
        tank_fill_box(it, BW_MATERIAL_WATER, vec2(0, 0), vec2(0.2f, 0.2f));
        move_over(it, false);
        bw_liquid first = it->liquid;
        if (i == 1) {
            bw_liquid_def def = bw_liquid_def_default();
            it->liquid = bw_liquid_create(it->world, &def, NULL);
            tank_add_walls(it, vec2(0, 0), vec2(0.2f, 3), 0);
            tank_fill_box(it, BW_MATERIAL_WATER, vec2(0, 0), vec2(0.2f, 2));
            move_over(it, false);
        }
        it->liquid = first;
        tank_run(it, 10);
    }
    assert_int_equal(tanks[1].count, 100);
    assert_memory_equal(tanks[0].positions, tanks[1].positions, 100 * sizeof(bw_vec2));
    finish(&tanks[0]);
    finish(&tanks[1]);
}

TEST(what_stays_on_the_cpu_says_so) {
    tank it = tank_of(200);
    tank_fill_box(&it, BW_MATERIAL_WATER, vec2(0, 0), vec2(0.1f, 0.1f));
    move_over(&it, false);
    tank_run(&it, 2);
    tank_fill_box(&it, BW_MATERIAL_JELLY, vec2(1, 0), vec2(1.1f, 0.1f));
    tank_run(&it, 1);
    bw_error error;
    bw_world_take_error(it.world, &error);
    assert_error(&error, BW_ERROR_UNSUPPORTED, "elastic or rigid");
    assert_int_equal(bw_liquid_backend(it.world, it.liquid), BW_BACKEND_CPU);
    assert_near(tank_survey(&it, BW_MATERIAL_WATER).velocity.y, -GRAVITY * 3 / 60, 0.01);
    assert_status(bw_liquid_set_backend(it.world, it.liquid, BW_BACKEND_VULKAN),
                  BW_ERROR_UNSUPPORTED);
    bw_world_take_error(it.world, NULL);
    tank_finish(&it);
}

TEST(a_snapshot_reads_back_and_a_lost_device_leaves_the_last_read_back) {
    bw_liquid_collider paddle;
    tank it = slumping(BW_MATERIAL_WATER, BW_MATERIAL_WATER, &paddle);
    move_over(&it, false);
    bw_world_step(it.world, 1.0f / 60);
    size_t size = bw_world_snapshot_size(it.world);
    void *snapshot = test_malloc(size);
    assert_ok(bw_world_snapshot(it.world, snapshot, size));
    tank_run(&it, 3);
    bw_vec2 center = tank_survey(&it, BW_MATERIAL_WATER).center;
    assert_ok(bw_world_restore(it.world, snapshot, size));
    tank_run(&it, 3);
    assert_below(vec2_length(vec2_sub(tank_survey(&it, BW_MATERIAL_WATER).center, center)), 1e-4);
    bw_world_step(it.world, 3.0f / 60);
    lose_device(it.world);
    assert_status(bw_world_wait(it.world), BW_ERROR_DEVICE);
    bw_world_take_error(it.world, NULL);
    tank_read(&it);
    assert_below(vec2_length(vec2_sub(tank_survey(&it, BW_MATERIAL_WATER).center, center)), 1e-4);
    tank_run(&it, 3);
    assert_below(tank_survey(&it, BW_MATERIAL_WATER).center.y, center.y - 1e-3);
    test_free(snapshot);
    tank_finish(&it);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_step_agrees_with_the_cpu_for_each_material),
        cmocka_unit_test(each_drawing_in_the_hosts_buffer_is_the_one_that_the_cpu_reads),
        cmocka_unit_test(points_carry_their_particles_velocities_and_ids),
        cmocka_unit_test(nothing_leaves_a_thin_cup_that_is_shaken_and_spun),
        cmocka_unit_test(a_fast_jet_does_not_pierce_a_sharp_corner),
        cmocka_unit_test(a_stream_is_poured_drained_and_retired_with_no_read_back),
        cmocka_unit_test(a_shift_of_origin_moves_the_events_that_are_on_their_way),
        cmocka_unit_test(a_light_box_floats_and_a_heavy_one_sinks_on_late_impulses),
        cmocka_unit_test(a_deep_pool_keeps_its_height_and_its_particles),
        cmocka_unit_test(a_liquid_flows_alike_alone_and_in_the_dispatches_of_another),
        cmocka_unit_test(what_stays_on_the_cpu_says_so),
        cmocka_unit_test(a_snapshot_reads_back_and_a_lost_device_leaves_the_last_read_back),
    };
    return cmocka_run_group_tests(tests, NULL, release_test_devices);
}
