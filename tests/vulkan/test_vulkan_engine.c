// Cloth, flocks and liquids in an engine that records their work itself, on a device that is held
// to Vulkan's minimum limits, that runs out of memory, and that is lost.
#include "support/devices.h"
#include "support/flocks.h"
#include "support/host_buffers.h"
#include "support/tanks.h"
#include "vulkan/driver.h"

enum { IN_FLIGHT = 2, BOIDS = 300, DROPS = 200, HEAD = 16 };

// It borrows the handles of a device that validates.
static struct {
    bw_vulkan *vulkan;
    bwi_functions vk; // The driver's own, whatever billow is given.
    VkDevice device;
    VkCommandPool pool;
    VkCommandBuffer commands[IN_FLIGHT];
    VkFence fences[IN_FLIGHT];
    uint32_t frame;
} engine;

static int start_engine(void **state) {
    (void)state;
    bw_vulkan_def def = test_device(true)->def;
    def.validate = false;
    def.device_name = NULL;
    def.host_records = true;
    def.frames_in_flight = IN_FLIGHT;
    engine.vulkan = bw_vulkan_create(&def, NULL);
    assert_non_null(engine.vulkan);
    engine.vk = engine.vulkan->vk;
    engine.device = def.device;
    const VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL,
                                          VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                          def.queue_family};
    engine.vk.CreateCommandPool(engine.device, &pool, NULL, &engine.pool);
    const VkCommandBufferAllocateInfo commands = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                  NULL, engine.pool,
                                                  VK_COMMAND_BUFFER_LEVEL_PRIMARY, IN_FLIGHT};
    const VkFenceCreateInfo fence = {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, NULL,
                                     VK_FENCE_CREATE_SIGNALED_BIT};
    for (int i = 0; i < IN_FLIGHT; i++) {
        engine.vk.CreateFence(engine.device, &fence, NULL, &engine.fences[i]);
    }
    return engine.vk.AllocateCommandBuffers(engine.device, &commands, engine.commands);
}

static int stop_engine(void **state) {
    for (int i = 0; i < IN_FLIGHT; i++) {
        engine.vk.DestroyFence(engine.device, engine.fences[i], NULL);
    }
    engine.vk.DestroyCommandPool(engine.device, engine.pool, NULL);
    bw_vulkan_release(engine.vulkan);
    return release_test_devices(state);
}

// For the frame that was IN_FLIGHT before the one to come.
static void await_oldest_frame(void) {
    engine.vk.WaitForFences(engine.device, 1, &engine.fences[engine.frame % IN_FLIGHT], VK_TRUE,
                            UINT64_MAX);
}

static void record_and_submit(bw_world *world) {
    await_oldest_frame();
    VkCommandBuffer commands = engine.commands[engine.frame % IN_FLIGHT];
    VkFence fence = engine.fences[engine.frame++ % IN_FLIGHT];
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                 .commandBufferCount = 1,
                                 .pCommandBuffers = &commands};
    engine.vk.ResetFences(engine.device, 1, &fence);
    engine.vk.BeginCommandBuffer(commands, &begin);
    bw_world_record(world, commands);
    engine.vk.EndCommandBuffer(commands);
    assert_int_equal(engine.vk.QueueSubmit(engine.vulkan->def.queue, 1, &submit, fence), 0);
}

static void run_frames(bw_world *world, int count) {
    while (count-- > 0) {
        assert_ok(bw_world_step(world, FRAME));
        if (world->gpu) {
            record_and_submit(world);
        }
    }
}

static aviary small_flock(void) {
    uint64_t seed = 3;
    bw_flock_def def = bw_flock_def_default();
    def.capacity = BOIDS;
    aviary birds = aviary_create(NULL, &def);
    aviary_set(&birds, 0, BW_SPECIES_MAX_NEIGHBOURS, 0);
    aviary_scatter(&birds, &seed, 0, BOIDS, 10, 6);
    return birds;
}

// It pours 200 particles a second, with no weight, into a drain half a metre off.
static tank stream(void) {
    bw_world_def world = bw_world_def_default();
    bw_liquid_def def = bw_liquid_def_default();
    def.capacity = DROPS;
    tank it = tank_open(&world, &def);
    assert_ok(bw_world_set_gravity(it.world, vec3(0, 0, 0)));
    bw_shape2 sink = bw_shape2_box(vec2(0.6f, 0), vec2(0.1f, 1));
    bw_liquid_drain_create(it.world, it.liquid, &sink, NULL);
    tank_pour(&it, BW_MATERIAL_WATER, vec2(0, 0), vec2(2, 0), 2 * SPACING);
    return it;
}

static bw_status move_flock(const aviary *birds) {
    assert_ok(bw_world_use_vulkan(birds->world, engine.vulkan));
    return bw_flock_set_backend(birds->world, birds->flock, BW_BACKEND_VULKAN);
}

static bw_status move_liquid(const tank *it) {
    assert_ok(bw_world_use_vulkan(it->world, engine.vulkan));
    return bw_liquid_set_backend(it->world, it->liquid, BW_BACKEND_VULKAN);
}

// The buffers of these two start with a count.
static void draw_boids_into(const aviary *birds, const host_buffer *to) {
    bw_flock_view view = bw_flock_view_default();
    bw_vulkan_instance_layout layout = bw_vulkan_instance_layout_default();
    layout.capacity = BOIDS;
    layout.counts.buffer = to->buffer.handle;
    layout.positions = (bw_vulkan_output){to->buffer.handle, HEAD, 0};
    assert_ok(bw_flock_set_instance_buffer(birds->world, birds->flock, 0, &view, &layout));
}

static void draw_points_into(const tank *it, const host_buffer *to) {
    bw_vulkan_liquid_vertex_layout layout = bw_vulkan_liquid_vertex_layout_default();
    layout.capacity = DROPS;
    layout.count.buffer = to->buffer.handle;
    layout.positions = (bw_vulkan_output){to->buffer.handle, HEAD, sizeof(bw_vec3)};
    assert_ok(bw_liquid_set_vertex_buffer(it->world, it->liquid, 0, BW_DRAWING_POINTS, &layout));
}

static uint32_t count_in(const host_buffer *buffer) {
    return *(const uint32_t *)buffer->buffer.bytes;
}

static const bw_vec3 *points_in(const host_buffer *buffer) {
    return (const void *)(buffer->buffer.bytes + HEAD);
}

static bw_vec3 mean_of(const bw_vec3 *points, uint32_t count) {
    bw_vec3 mean = vec3(0, 0, 0);
    for (uint32_t i = 0; i < count; i++) {
        mean = vec3_add_scaled(mean, points[i], 1.0f / (float)count);
    }
    return mean;
}

// A goal draws the flock on by centimetres a frame, so no frame can pass for another.
TEST(each_frame_in_flight_has_its_own_boids_and_nothing_is_read_back) {
    enum { FRAMES = 9 };
    aviary twins[2] = {small_flock(), small_flock()};
    for (int side = 0; side < 2; side++) {
        aviary_set_goal(&twins[side], vec3(90, 0, 0), 50, 1);
        aviary_run(&twins[side], 20);
    }
    assert_ok(move_flock(&twins[1]));
    host_buffer buffers[IN_FLIGHT];
    for (int i = 0; i < IN_FLIGHT; i++) {
        buffers[i] = host_buffer_create(twins[1].world, HEAD + BOIDS * sizeof(bw_vec3));
    }
    bw_vec3 means[FRAMES];
    for (int frame = 0; frame < FRAMES; frame++) {
        const host_buffer *buffer = &buffers[frame % IN_FLIGHT];
        aviary_run(&twins[0], 1);
        means[frame] = mean_of(twins[0].positions, BOIDS);
        await_oldest_frame();
        if (frame >= IN_FLIGHT) {
            assert_above(vec3_distance(means[frame], means[frame - 1]), 0.01);
            assert_int_equal(count_in(buffer), BOIDS);
            assert_vec3_near(mean_of(points_in(buffer), BOIDS), means[frame - IN_FLIGHT], 1e-3);
        }
        draw_boids_into(&twins[1], buffer);
        run_frames(twins[1].world, 1);
    }
    assert_above((double)aviary_stats(&twins[1]).neighbour_count, BOIDS);
    assert_null(twins[1].world->gpu->frames->reading.bytes);
    for (int i = 0; i < IN_FLIGHT; i++) {
        host_buffer_destroy(&buffers[i]);
    }
    assert_world_has_no_error(twins[1].world);
    aviary_destroy(&twins[0]);
    aviary_destroy(&twins[1]);
}

TEST(a_stream_is_poured_drawn_and_drained_with_frames_in_flight) {
    tank it = stream();
    tank twin = stream();
    assert_ok(move_liquid(&it));
    host_buffer buffers[IN_FLIGHT];
    for (int i = 0; i < IN_FLIGHT; i++) {
        buffers[i] = host_buffer_create(it.world, HEAD + DROPS * sizeof(bw_vec3));
    }
    uint32_t drained = 0;
    for (int frame = 0; frame < 30; frame++) {
        const host_buffer *buffer = &buffers[frame % IN_FLIGHT];
        await_oldest_frame();
        if (frame >= IN_FLIGHT) {
            tank_run(&twin, 1);
            assert_near(count_in(buffer), twin.count, 1);
            assert_near(mean_of(points_in(buffer), count_in(buffer)).x,
                        tank_survey(&twin, BW_MATERIAL_WATER).center.x, SPACING / 4);
        }
        draw_points_into(&it, buffer);
        run_frames(it.world, 1);
        drained += tank_stats(&it).event_count;
    }
    assert_near(drained, 100 - 50 - 200 * FRAME * (IN_FLIGHT + 1), 4);
    for (int i = 0; i < IN_FLIGHT; i++) {
        host_buffer_destroy(&buffers[i]);
    }
    assert_int_equal(bw_liquid_backend(it.world, it.liquid), BW_BACKEND_VULKAN);
    tank_finish(&it);
    tank_finish(&twin);
}

// Some steps are never recorded, and others only after a read or an edit.
static float speed_after_splash(bool on_device) {
    tank it = weightless_tank_of(DROPS);
    bw_particle_def moving = bw_particle_def_default();
    moving.velocity = vec2(1, 0);
    for (int i = 0; i < 100; i++) {
        int row = i / 10;
        tank_drop(&it, &moving, vec2(SPACING * (float)(i % 10), 5 + SPACING * (float)row));
    }
    crate box = crate_create(&it, vec2(0.3f, 5.09f), vec2(0.05f, 0.4f), 1000, 1);
    assert_ok(on_device ? move_liquid(&it) : BW_OK);
    for (int frame = 0; frame < 24; frame++) {
        assert_ok(bw_liquid_collider_set_body(it.world, it.liquid, box.collider, &box.body));
        assert_ok(bw_world_step(it.world, FRAME));
        assert_ok(bw_liquid_collider_read_impulse(it.world, it.liquid, box.collider, &box.impulse));
        box.body.velocity.x += box.impulse.linear.x / box.body.mass;
        box.body.pose.position.x += box.body.velocity.x * FRAME;
        if (frame % 5 == 1) {
            tank_read(&it);
        } else if (frame % 5 == 2) {
            tank_drop(&it, &moving, vec2(-9, (float)frame));
        }
        if (on_device && frame % 5 != 3) {
            record_and_submit(it.world);
        }
    }
    assert_int_equal(bw_liquid_backend(it.world, it.liquid) == BW_BACKEND_VULKAN, on_device);
    tank_finish(&it);
    return box.body.velocity.x;
}

// 40 kg at 1 m/s meet 80 kg. Most of the push comes in four frames, so none may be lost.
TEST(a_body_gets_all_of_its_push_however_the_host_records) {
    float cpu = speed_after_splash(false);
    assert_near(cpu, 1.0 / 3, 0.03);
    assert_near(speed_after_splash(true), cpu, 0.02);
}

// The device gives this many more allocations, and then none.
static int allowance;

static VKAPI_ATTR VkResult VKAPI_CALL allocate(VkDevice device, const VkMemoryAllocateInfo *info,
                                               const VkAllocationCallbacks *callbacks,
                                               VkDeviceMemory *memory) {
    return allowance-- > 0 ? engine.vk.AllocateMemory(device, info, callbacks, memory)
                           : VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

// Ends a world's time on the device. It was told if, and only if, memory ran out.
static void assert_told_of_shortage(bw_world *world) {
    assert_ok(bw_world_use_vulkan(world, NULL));
    bw_error error;
    if (bw_world_take_error(world, &error) != BW_OK || allowance < 0) {
        assert_true(allowance < 0);
        assert_error(&error, BW_ERROR_OUT_OF_MEMORY, "graphics memory");
    }
    assert_int_equal(engine.vulkan->memory_bytes, 0);
}

static void assert_flies_on_the_cpu(aviary *birds) {
    assert_int_equal(bw_flock_backend(birds->world, birds->flock), BW_BACKEND_CPU);
    aviary_read(birds);
    bw_vec3 before = birds->positions[0];
    aviary_run(birds, 1);
    assert_int_equal(birds->count, BOIDS);
    assert_true(bwi_floats_are_finite(&birds->positions->x, 3 * (size_t)BOIDS));
    assert_between(vec3_distance(birds->positions[0], before), 0.01, 1);
    assert_world_has_no_error(birds->world);
    aviary_destroy(birds);
}

// What was poured since the last read-back must not lie in a heap at the nozzle.
static void assert_pours_on_the_cpu(tank *it) {
    assert_int_equal(bw_liquid_backend(it->world, it->liquid), BW_BACKEND_CPU);
    for (int frame = 0; frame < 20; frame++) {
        tank_run(it, 1);
        survey water = tank_survey(it, BW_MATERIAL_WATER);
        assert_below(it->count, 2 * (water.bounds.upper.x - water.bounds.lower.x) / SPACING + 6);
        assert_below(water.top_speed, 4);
        assert_below(water.bounds.upper.y - water.bounds.lower.y, 5 * SPACING);
    }
    tank twin = stream();
    tank_run(&twin, 20);
    assert_near(it->count, twin.count, 3);
    tank_finish(&twin);
    tank_finish(it);
}

TEST(a_flock_goes_on_on_the_cpu_whichever_allocation_fails) {
    engine.vulkan->vk.AllocateMemory = allocate;
    int given = 0;
    do {
        allowance = given++;
        aviary birds = small_flock();
        move_flock(&birds);
        run_frames(birds.world, 2);
        bw_boid_state boid = bw_boid_state_default();
        bw_flock_set_boid(birds.world, birds.flock, bw_flock_boid(birds.world, birds.flock, 1),
                          &boid);
        run_frames(birds.world, 2);
        assert_told_of_shortage(birds.world);
        assert_flies_on_the_cpu(&birds);
    } while (allowance < 0);
    assert_above(given, 8);
    engine.vulkan->vk = engine.vk;
}

TEST(a_liquid_goes_on_on_the_cpu_whichever_allocation_fails) {
    engine.vulkan->vk.AllocateMemory = allocate;
    int given = 0;
    do {
        allowance = given++;
        tank it = stream();
        tank_run(&it, 2);
        move_liquid(&it);
        run_frames(it.world, 8);
        assert_told_of_shortage(it.world);
        assert_pours_on_the_cpu(&it);
    } while (allowance < 0);
    assert_above(given, 8);
    engine.vulkan->vk = engine.vk;
}

// Returns whether the failure came. Of the world's own allocations, `failing` counts from the move.
static bool run_all_three(bw_outfit *outfit, size_t failing) {
    counting_allocator counter;
    counting_allocator_init(&counter, 0);
    bw_world_def def = bw_world_def_default();
    bw_liquid_def pool = bw_liquid_def_default();
    bw_flock_def roost = bw_flock_def_default();
    def.allocator = &counter.allocator;
    pool.capacity = roost.capacity = DROPS;
    tank it = tank_open(&def, &pool);
    tank_fill_box(&it, BW_MATERIAL_WATER, vec2(0, 0), vec2(0.1f, 0.1f));
    aviary birds = {it.world, bw_flock_create(it.world, &roost, NULL), .capacity = DROPS};
    bw_boid boid = aviary_add(&birds, 0, vec3(0, 0, 0), vec3(6, 0, 0));
    wearer hero = wearer_create(it.world, outfit);
    assert_ok(bw_world_set_wind(it.world, vec3(1, 0, 5)));

    counter.failing_request = failing > 0 ? counter.requests + failing : 0;
    bw_world_use_vulkan(it.world, engine.vulkan);
    bw_cloth_set_backend(it.world, hero.cloth, BW_BACKEND_VULKAN);
    bw_liquid_set_backend(it.world, it.liquid, BW_BACKEND_VULKAN);
    bw_flock_set_backend(it.world, birds.flock, BW_BACKEND_VULKAN);
    run_frames(it.world, 4);
    assert_ok(bw_world_use_vulkan(it.world, NULL));
    bool failed = failing > 0 ? counter.requests >= counter.failing_request : allowance < 0;
    assert_true(bw_world_take_error(it.world, NULL) == BW_OK || failed);
    counter.failing_request = 0;

    wearer_read(&hero);
    tank_run(&it, 12);
    bw_boid_state state = bw_boid_state_default();
    assert_ok(bw_flock_get_boid(it.world, birds.flock, boid, &state));
    assert_between(state.position.x, 1, 3);
    assert_between(wearer_movement(&hero), 0.02, 1);
    assert_int_equal(it.count, 25);
    assert_between(tank_survey(&it, BW_MATERIAL_WATER).velocity.y / FRAME / -GRAVITY, 11.5, 16.5);
    wearer_destroy(&hero);
    tank_finish(&it);
    assert_int_equal(counter.live_bytes + engine.vulkan->memory_bytes, 0);
    return failed;
}

TEST(a_world_of_all_three_goes_on_whichever_allocation_of_the_host_or_the_device_fails) {
    bw_outfit *outfit = pennant_outfit();
    size_t failing = 1;
    while (run_all_three(outfit, failing)) {
        failing++;
    }
    assert_above((double)failing, 10);
    engine.vulkan->vk.AllocateMemory = allocate;
    int given = 0;
    do {
        allowance = given++;
    } while (run_all_three(outfit, 0));
    assert_above(given, 12);
    engine.vulkan->vk = engine.vk;
    bw_outfit_release(outfit);
}

TEST(a_flock_too_large_for_the_least_device_stays_on_the_cpu) {
    enum { COUNT = 1400000 };
    bw_flock_def def = bw_flock_def_default();
    def.capacity = COUNT;
    aviary birds = aviary_create(NULL, &def);
    bw_boid_state boid = bw_boid_state_default();
    for (uint32_t i = 0; i < COUNT; i++) {
        bw_flock_add_boid(birds.world, birds.flock, &boid, NULL);
    }
    assert_refused(birds.world, move_flock(&birds), BW_ERROR_LIMIT, "134217728");
    assert_int_equal(bw_flock_backend(birds.world, birds.flock), BW_BACKEND_CPU);
    aviary_destroy(&birds);
}

static VKAPI_ATTR VkResult VKAPI_CALL refuse(VkQueue queue, uint32_t count,
                                             const VkSubmitInfo *info, VkFence fence) {
    (void)queue, (void)count, (void)info, (void)fence;
    return VK_ERROR_DEVICE_LOST;
}

// It comes last, since the device stays lost.
TEST(an_engine_that_loses_its_device_takes_it_from_its_worlds) {
    aviary birds = small_flock();
    tank it = stream();
    assert_ok(move_flock(&birds));
    assert_ok(move_liquid(&it));
    run_frames(birds.world, 3);
    run_frames(it.world, 20);
    engine.vulkan->vk.QueueSubmit = refuse;
    bw_world *const worlds[] = {birds.world, it.world};
    for (int i = 0; i < 2; i++) {
        assert_ok(bw_world_use_vulkan(worlds[i], NULL));
        bw_error error;
        bw_world_take_error(worlds[i], &error);
        assert_error(&error, BW_ERROR_DEVICE, "was lost");
    }
    assert_int_equal(engine.vulkan->memory_bytes, 0);
    assert_flies_on_the_cpu(&birds);
    assert_pours_on_the_cpu(&it);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_frame_in_flight_has_its_own_boids_and_nothing_is_read_back),
        cmocka_unit_test(a_stream_is_poured_drawn_and_drained_with_frames_in_flight),
        cmocka_unit_test(a_body_gets_all_of_its_push_however_the_host_records),
        cmocka_unit_test(a_flock_goes_on_on_the_cpu_whichever_allocation_fails),
        cmocka_unit_test(a_liquid_goes_on_on_the_cpu_whichever_allocation_fails),
        cmocka_unit_test(
            a_world_of_all_three_goes_on_whichever_allocation_of_the_host_or_the_device_fails),
        cmocka_unit_test(a_flock_too_large_for_the_least_device_stays_on_the_cpu),
        cmocka_unit_test(an_engine_that_loses_its_device_takes_it_from_its_worlds),
    };
    return cmocka_run_group_tests(tests, start_engine, stop_engine);
}
