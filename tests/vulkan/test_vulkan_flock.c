// A flock on a device, beside the same flock on the CPU.
#include "support/devices.h"
#include "support/flocks.h"
#include "support/host_buffers.h"

enum { COUNT = 1500 };

static void move_over(const aviary *birds, bool minimum_limits) {
    assert_ok(bw_world_use_vulkan(birds->world, test_device(minimum_limits)));
    assert_ok(bw_flock_set_backend(birds->world, birds->flock, BW_BACKEND_VULKAN));
}

static void finish(aviary *birds) {
    assert_int_equal(bw_flock_backend(birds->world, birds->flock), BW_BACKEND_VULKAN);
    assert_world_has_no_error(birds->world);
    aviary_destroy(birds);
}

static aviary crowd(bool varied) {
    bw_world_def world = bw_world_def_default();
    world.kernels = BW_KERNELS_PLAIN;
    bw_flock_def def = bw_flock_def_default();
    def.capacity = COUNT + 100;
    def.varied = varied;
    aviary birds = aviary_create(&world, &def);
    uint64_t seed = 5;
    for (uint32_t i = 0; i < COUNT; i++) {
        bw_boid_state state = bw_boid_state_default();
        state.species = i % 100 == 0 ? 2 : i % 2;
        state.position = random_in_cube(&seed, 15);
        state.velocity = random_in_cube(&seed, 6);
        if (varied) {
            state.radius_factor = i % 97 == 0 ? 9 : random_between(&seed, 0.5f, 1.5f);
            state.speed_factor = random_between(&seed, 0.5f, 1.5f);
            state.color = i;
        }
        assert_ok(bw_flock_add_boid(birds.world, birds.flock, &state, NULL));
    }
    for (uint32_t species = 0; species < 3; species++) {
        aviary_set(&birds, species, BW_SPECIES_MAX_NEIGHBOURS, 0);
    }
    return birds;
}

static void add_manners(const aviary *birds) {
    bw_flock_set_bounds(birds->world, birds->flock, BW_BOUNDS_STEER, vec3(-16, -16, -16),
                        vec3(16, 16, 16));
    bw_world_set_wind(birds->world, vec3(1, 0, 2));
    aviary_set(birds, 0, BW_SPECIES_WANDER, 3);
    aviary_set(birds, 0, BW_SPECIES_MAX_TURN_RATE, 1);
    aviary_set(birds, 1, BW_SPECIES_FIELD_OF_VIEW, 3);
    aviary_set(birds, 1, BW_SPECIES_LEVELLING, 1);
}

static void add_wrapping(const aviary *birds) {
    bw_flock_set_bounds(birds->world, birds->flock, BW_BOUNDS_WRAP, vec3(-14, -14, -14),
                        vec3(14, 14, 14));
}

static void add_hunt(const aviary *birds) {
    bw_flock_set_relation(birds->world, birds->flock, 0, 2, BW_RELATION_FLEE);
    bw_flock_set_relation(birds->world, birds->flock, 1, 0, BW_RELATION_FLEE);
    bw_flock_set_relation(birds->world, birds->flock, 2, 1, BW_RELATION_CHASE);
}

static void add_guides(const aviary *birds) {
    const bw_vec3 points[] = {{-9, 0, 0}, {0, 5, 9}, {9, 0, -3}};
    for (uint32_t kind = 0; kind < 3; kind++) {
        bw_guide_def guide = bw_guide_def_default();
        guide.kind = (bw_guide_kind)kind;
        guide.species_mask = 1 + kind;
        guide.points = points;
        guide.point_count = 3;
        guide.closed = true;
        assert_ok(bw_flock_set_guide(birds->world, birds->flock, kind, &guide));
    }
}

// On the CPU near boids share the wind of one, so these gusts are too long for that to show.
static void add_gusts(const aviary *birds) {
    bw_wind_def def = bw_wind_def_default();
    def.zone = BW_ZONE_BOX;
    def.half_size = vec3(90, 90, 90);
    bw_wind wind = bw_wind_create(birds->world, &def, NULL);
    const bw_parameter *length = bw_parameter_at(BW_PARAMETERS_WIND, BW_WIND_GUST_LENGTH);
    assert_ok(bw_wind_set(birds->world, wind, BW_WIND_GUST_LENGTH, length->maximum));
    assert_ok(bw_wind_set(birds->world, wind, BW_WIND_SPEED, 4));
    assert_ok(bw_wind_set(birds->world, wind, BW_WIND_GUSTS, 0.5f));
}

static void add_obstacles(const aviary *birds) {
    static const float corners[] = {0, 0, 0, 7, 0, 0, 0, 7, 0, 0, 0, 7};
    static const uint32_t triangles[] = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};
    for (int shape = BW_SHAPE_SPHERE; shape <= BW_SHAPE_FIELD; shape++) {
        bw_volume_def volume = bw_volume_def_default();
        volume.shape = (bw_shape)shape;
        volume.vertex_count = volume.triangle_count = 4;
        volume.positions.data = corners;
        volume.triangles = triangles;
        volume.cell_size = 0.5f;
        bw_collider_def def = bw_collider_def_default();
        def.shape = (bw_shape)shape;
        def.center = vec3(5.0f * (float)shape - 14, shape == BW_SHAPE_PLANE ? -14.0f : 0,
                          shape % 2 ? 7.0f : -7);
        def.end = vec3_add(def.center, vec3(1, 6, 0));
        def.radius = 3;
        def.end_radius = 1;
        def.half_size = vec3(1, 2, 3);
        def.normal = vec3(0, 1, 0);
        def.volume = shape >= BW_SHAPE_HULL ? bw_volume_create(&volume, NULL, NULL) : NULL;
        assert_int_not_equal(bw_collider_create(birds->world, &def, NULL).id, 0);
        bw_volume_release(def.volume);
    }
}

// A step changes a velocity by up to 0.4 m/s. Rounding may put a few boids on the other side of a
// radius or of a surface.
TEST(one_step_agrees_with_the_cpu_in_each_kind_of_steering) {
    void (*const scenes[])(const aviary *) = {add_wrapping, add_manners, add_hunt,
                                              add_guides,   add_gusts,   add_obstacles};
    for (int i = 0; i < 6; i++) {
        aviary pair[2];
        for (int side = 0; side < 2; side++) {
            pair[side] = crowd(i % 3 == 1);
            scenes[i](&pair[side]);
            aviary_run(&pair[side], 3);
        }
        move_over(&pair[1], i == 0);
        aviary_run(&pair[0], 1);
        aviary_run(&pair[1], 1);
        uint32_t differing = 0;
        for (uint32_t row = 0; row < COUNT; row++) {
            differing +=
                !(vec3_distance(pair[0].velocities[row], pair[1].velocities[row]) < 1e-3f &&
                  vec3_distance(pair[0].positions[row], pair[1].positions[row]) < 1e-4f);
        }
        assert_below(differing, 2);
        assert_near((double)aviary_stats(&pair[1]).neighbour_count,
                    (double)aviary_stats(&pair[0]).neighbour_count, 2);
        aviary_destroy(&pair[0]);
        finish(&pair[1]);
    }
}

typedef struct instance {
    bw_vec3 position;
    float phase;
    bw_quat rotation;
    uint8_t color[4];
    uint32_t row;
} instance;

TEST(instances_in_the_hosts_buffer_are_those_that_the_cpu_reads) {
    enum { ROOM = COUNT + 100, START = 64, STRIDE = sizeof(instance) };
    aviary birds = crowd(true);
    move_over(&birds, false);
    host_buffer buffer = host_buffer_create(birds.world, START + ROOM * STRIDE);
    bw_flock_view view = bw_flock_view_default();
    view.species_mask = 3;
    view.origin.x = 2;
    view.level_count = 2;
    view.level_distances[0] = 9;
    view.level_distances[1] = 17;
    view.cull = true;
    view.view_projection = (bw_matrix){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 8}};
    bw_vulkan_instance_layout there = bw_vulkan_instance_layout_default();
    uint64_t handle = buffer.buffer.handle;
    there.positions = (bw_vulkan_output){handle, START, STRIDE};
    there.phases = (bw_vulkan_output){handle, START + offsetof(instance, phase), STRIDE};
    there.rotations = (bw_vulkan_output){handle, START + offsetof(instance, rotation), STRIDE};
    there.colors = (bw_vulkan_output){handle, START + offsetof(instance, color), STRIDE};
    there.rows = (bw_vulkan_output){handle, START + offsetof(instance, row), STRIDE};
    there.firsts = (bw_vulkan_output){handle, 0, 8};
    there.counts = (bw_vulkan_output){handle, 4, 8};
    assert_status(bw_flock_set_instance_buffer(birds.world, birds.flock, 3, &view, &there),
                  BW_ERROR_BUFFER_SIZE);
    bw_world_take_error(birds.world, NULL);
    there.capacity = ROOM;
    assert_ok(bw_flock_set_instance_buffer(birds.world, birds.flock, 3, &view, &there));
    assert_ok(bw_world_step(birds.world, 2.5f * AVIARY_STEP));

    static instance wanted[ROOM];
    bw_instance_layout here = bw_instance_layout_default();
    here.capacity = ROOM;
    here.positions = (bw_output){&wanted->position.x, STRIDE};
    here.phases = (bw_output){&wanted->phase, STRIDE};
    here.rotations = (bw_output){&wanted->rotation.x, STRIDE};
    here.colors = wanted->color;
    here.color_stride = STRIDE;
    here.rows = (bw_integer_output){&wanted->row, STRIDE};
    bw_instance_range levels[2];
    assert_ok(bw_flock_read_instances(birds.world, birds.flock, &view, &here, levels));
    assert_between(levels[0].count, 50, levels[1].count);
    assert_memory_equal(buffer.buffer.bytes, levels, sizeof levels);
    const instance *written = (const void *)(buffer.buffer.bytes + START);
    for (uint32_t i = 0; i < levels[1].first + levels[1].count; i++) {
        bw_instance_range level = levels[i >= levels[1].first];
        const instance *it = written + level.first;
        while (it->row != wanted[i].row) {
            assert_true(++it < written + level.first + level.count);
        }
        assert_vec3_near(it->position, wanted[i].position, 1e-5);
        assert_below(fabsf(sinf(BWI_PI * (it->phase - wanted[i].phase))), 1e-3);
        bw_quat a = it->rotation;
        bw_quat b = wanted[i].rotation;
        assert_near(a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w, 1, 1e-5);
        assert_memory_equal(it->color, wanted[i].color, 4);
    }
    host_buffer_destroy(&buffer);
    finish(&birds);
}

TEST(wall_no_boid_is_ever_inside_it) {
    uint64_t seed = 1;
    aviary birds = aviary_for(500);
    aviary_set(&birds, 0, BW_SPECIES_MIN_SPEED, 20);
    aviary_set(&birds, 0, BW_SPECIES_MAX_SPEED, 20);
    aviary_add_box(&birds, vec3(0, 0, 0), vec3(0.1f, 500, 500));
    aviary_set_goal(&birds, vec3(60, 0, 0), 10, 5);
    for (uint32_t i = 0; i < 500; i++) {
        bw_vec3 at = random_in_cube(&seed, 1);
        aviary_add(&birds, 0, vec3(-5 + 4.5f * at.x, 40 * at.y, 15 * at.z), vec3(20, 0, 0));
    }
    move_over(&birds, false);
    for (int step = 0; step < 40; step++) {
        aviary_run(&birds, 1);
        for (uint32_t i = 0; i < birds.count; i++) {
            assert_below(birds.positions[i].x, -0.1);
        }
    }
    finish(&birds);
}

TEST(heap_of_boids_on_one_point_disperses_and_a_cap_bounds_the_work) {
    enum { HEAP = 2000, CAP = 16 };
    aviary birds = aviary_for(HEAP);
    aviary_set(&birds, 0, BW_SPECIES_MAX_NEIGHBOURS, CAP);
    for (uint32_t i = 0; i < HEAP; i++) {
        aviary_add(&birds, 0, vec3(3, 4, 5), vec3(0, 0, 0));
    }
    move_over(&birds, false);
    for (int step = 0; step < 60; step++) {
        aviary_run(&birds, 1);
        assert_below((double)aviary_stats(&birds).neighbour_count, CAP * HEAP);
        assert_below((double)aviary_stats(&birds).work / HEAP, HEAP / 4.0);
    }
    assert_true(bwi_floats_are_finite(&birds.positions->x, 3 * (size_t)HEAP));
    assert_below((double)aviary_count_pairs(&birds, 0.3f) / HEAP, 0.5);
    finish(&birds);
}

TEST(growth_and_edits_keep_neighbours_exact) {
    uint64_t seed = 2;
    aviary birds = aviary_for(COUNT);
    move_over(&birds, true);
    aviary_run(&birds, 1);
    aviary_scatter(&birds, &seed, 0, COUNT - 1, 25, 6);
    for (int i = 0; i < 3; i++) {
        float radius = i == 1 ? 30 : 3;
        aviary_set(&birds, 0, BW_SPECIES_RADIUS, radius);
        assert_ok(bw_flock_remove_boid(birds.world, birds.flock,
                                       bw_flock_boid(birds.world, birds.flock, 7)));
        aviary_add(&birds, 0, vec3(6e4f, 6e4f * (float)i, -6e4f), vec3(0, 0, 0));
        aviary_read(&birds);
        double fewest = (double)aviary_count_pairs(&birds, radius * (1 - 2e-7f));
        double most = (double)aviary_count_pairs(&birds, radius * (1 + 2e-7f));
        aviary_run(&birds, 1);
        assert_between((double)aviary_stats(&birds).neighbour_count, fewest, most);
        bw_boid_hit hit;
        bw_flock_find_nearest(birds.world, birds.flock, birds.positions[9], 1, &hit, 1);
        assert_int_equal(hit.row, 9);
    }
    finish(&birds);
}

TEST(after_a_lost_device_it_goes_on_from_its_last_read_back) {
    aviary birds = crowd(false);
    move_over(&birds, false);
    aviary_run(&birds, 2);
    bw_vec3 last = birds.positions[0];
    assert_ok(bw_world_step(birds.world, AVIARY_STEP));
    lose_device(birds.world);
    assert_status(bw_world_wait(birds.world), BW_ERROR_DEVICE);
    assert_int_equal(bw_flock_backend(birds.world, birds.flock), BW_BACKEND_CPU);
    aviary_read(&birds);
    assert_vec3_near(birds.positions[0], last, 0);
    aviary_run(&birds, 1);
    assert_between(vec3_distance(birds.positions[0], last), 0.01, 1);
    aviary_destroy(&birds);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_step_agrees_with_the_cpu_in_each_kind_of_steering),
        cmocka_unit_test(instances_in_the_hosts_buffer_are_those_that_the_cpu_reads),
        cmocka_unit_test(wall_no_boid_is_ever_inside_it),
        cmocka_unit_test(heap_of_boids_on_one_point_disperses_and_a_cap_bounds_the_work),
        cmocka_unit_test(growth_and_edits_keep_neighbours_exact),
        cmocka_unit_test(after_a_lost_device_it_goes_on_from_its_last_read_back),
    };
    return cmocka_run_group_tests(tests, NULL, release_test_devices);
}
