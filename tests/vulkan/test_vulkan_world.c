// A world with cloth on a device: moving it there and back, reading it, and going on after a
// failure.
#include "support/devices.h"
#include "support/program.h"
#include "support/worlds.h"

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static wearer pennant_on(bw_vulkan *vulkan) {
    wearer hero = pennant_alone();
    assert_ok(bw_world_set_wind(hero.world, vec3(1, 0, 5)));
    assert_ok(bw_world_use_vulkan(hero.world, vulkan));
    assert_ok(vulkan ? bw_cloth_set_backend(hero.world, hero.cloth, BW_BACKEND_VULKAN) : BW_OK);
    return hero;
}

static void finish(wearer *hero) {
    assert_world_has_no_error(hero->world);
    wearer_destroy(hero);
}

TEST(cloth_goes_to_the_device_and_back_in_mid_swing) {
    wearer stays = pennant_on(NULL);
    wearer moves = pennant_on(test_device(true));
    for (int leg = 0; leg < 4; leg++) {
        bw_backend backend = leg % 2 ? BW_BACKEND_VULKAN : BW_BACKEND_CPU;
        assert_ok(bw_cloth_set_backend(moves.world, moves.cloth, backend));
        assert_int_equal(bw_cloth_backend(moves.world, moves.cloth), backend);
        run_for(stays.world, 3 * FRAME);
        run_for(moves.world, 3 * FRAME);
        assert_above(wearer_movement(&moves), 5e-3);
        assert_below(wearers_apart(&stays, &moves), 1e-3);
    }
    assert_ok(bw_world_use_vulkan(moves.world, NULL));
    assert_below(wearer_movement(&moves), 1e-9);
    finish(&stays);
    finish(&moves);
}

TEST(what_stays_on_the_cpu_says_why) {
    wearer hero = pennant_alone();
    bw_world *world = hero.world;
    assert_refused(world, bw_cloth_set_backend(world, hero.cloth, BW_BACKEND_VULKAN),
                   BW_ERROR_DEVICE, "no device");
    assert_refused(world, bw_cloth_set_read_back(world, hero.cloth, true), BW_ERROR_CONFLICT,
                   "is on the CPU");
    assert_ok(bw_world_use_vulkan(world, test_device(true)));
    fixture chains = fixture_hair();
    wearer hair = wearer_in(world, &chains);
    assert_refused(world, bw_cloth_set_backend(world, hair.cloth, BW_BACKEND_VULKAN),
                   BW_ERROR_UNSUPPORTED, "stays on the CPU: it moves joints");
    assert_ok(bw_cloth_set_backend(world, hero.cloth, BW_BACKEND_VULKAN));
    assert_refused(world, bw_cloth_set(world, hero.cloth, BW_CLOTH_SELF_COLLISION, 0.01f),
                   BW_ERROR_UNSUPPORTED, "self_collision");
    assert_near(bw_cloth_get(world, hero.cloth, BW_CLOTH_SELF_COLLISION), 0, 0);
    bw_vulkan_vertex_layout layout = bw_vulkan_vertex_layout_default();
    assert_refused(world, bw_cloth_set_vertex_buffer(world, hero.cloth, 0, &layout),
                   BW_ERROR_BUFFER_SIZE, "room for 0");
    wearer_destroy(&hair);
    finish(&hero);
}

TEST(reading_back_gives_the_result_of_as_many_frames_ago_as_are_in_flight) {
    wearer early = pennant_on(test_device(true));
    wearer late = pennant_on(test_device(true));
    assert_ok(bw_cloth_set_read_back(late.world, late.cloth, true));
    run_for(late.world, 2 * FRAME);
    for (int frame = 0; frame < 5; frame++) {
        run_for(early.world, FRAME);
        run_for(late.world, FRAME);
        assert_below(wearers_apart(&early, &late), 0);
    }
    run_for(early.world, 2 * FRAME);
    assert_above(wearers_apart(&early, &late), 1e-3);
    assert_ok(bw_world_wait(late.world));
    assert_below(wearers_apart(&early, &late), 0);
    finish(&early);
    finish(&late);
}

TEST(a_snapshot_replays_to_the_same_bits) {
    wearer hero = pennant_on(test_device(true));
    run_for(hero.world, 5 * FRAME);
    size_t size = bw_world_snapshot_size(hero.world);
    void *bytes = test_malloc(size);
    assert_ok(bw_world_snapshot(hero.world, bytes, size));
    run_for(hero.world, 5 * FRAME);
    uint64_t hash = hash_of(hero.world);
    assert_ok(bw_cloth_push(hero.world, hero.cloth, (bw_position){0}, INFINITY, vec3(3, 0, 0)));
    assert_ok(bw_world_restore(hero.world, bytes, size));
    run_for(hero.world, 5 * FRAME);
    assert_int_equal(hash_of(hero.world), hash);
    test_free(bytes);
    finish(&hero);
}

TEST(cloth_sleeps_and_wakes_on_what_the_device_tells) {
    wearer hero = pennant_on(test_device(true));
    assert_ok(bw_world_set_wind(hero.world, vec3(0, 0, 0)));
    run_for(hero.world, 1.2f);
    assert_int_equal(stats_of(hero.world).sleeping_count, 1);
    wearer_read(&hero);
    assert_ok(bw_cloth_push(hero.world, hero.cloth, (bw_position){0}, INFINITY, vec3(0, 0, 1)));
    run_for(hero.world, 0.1f);
    assert_above(wearer_movement(&hero), 0.02);
    assert_int_equal(stats_of(hero.world).sleeping_count, 0);
    finish(&hero);
}

TEST(a_pose_out_of_range_is_told_of_and_leaves_the_last_result) {
    wearer hero = pennant_on(test_device(true));
    run_for(hero.world, FRAME);
    wearer_read(&hero);
    wearer_lean(&hero, 1e5f);
    run_for(hero.world, FRAME);
    assert_ok(bw_world_wait(hero.world));
    assert_status(bw_cloth_status(hero.world, hero.cloth), BW_ERROR_DIVERGED);
    assert_below(wearer_movement(&hero), 0);
    finish(&hero);
}

TEST(a_crowd_on_threads_comes_and_goes_and_each_moves_as_one_alone) {
    enum { CROWD = 12 };
    wearer alone = pennant_on(test_device(true));
    bw_world_def def = bw_world_def_default();
    def.thread_count = 3;
    bw_world *world = world_create(&def);
    bw_outfit *outfit = pennant_outfit();
    assert_ok(bw_world_use_vulkan(world, test_device(true)));
    assert_ok(bw_world_set_wind(world, vec3(1, 0, 5)));
    wearer people[CROWD];
    for (int i = 0; i < CROWD; i++) {
        people[i] = wearer_create(world, outfit);
        move_to_device(world, people[i].character);
        if (i % 3 == 2) {
            run_for(world, i < CROWD - 1 ? FRAME : 0);
            assert_ok(bw_character_destroy(world, people[i - 1].character));
        }
    }
    run_for(world, 6 * FRAME);
    run_for(alone.world, 6 * FRAME);
    assert_below(wearers_apart(&alone, &people[CROWD - 1]), 0);
    run_for(alone.world, 3 * FRAME);
    assert_below(wearers_apart(&alone, &people[0]), 0);
    assert_world_has_no_error(world);
    for (int i = 0; i < CROWD; i++) {
        wearer_destroy(&people[i]);
    }
    bw_outfit_release(outfit);
    bw_world_destroy(world);
    finish(&alone);
}

// A loader in front of the real one, whose queue can be told to fail.
static struct {
    PFN_vkGetInstanceProcAddr find;
    PFN_vkGetDeviceProcAddr find_on_device;
    PFN_vkQueueSubmit submit;
    bool lost;
} real;

static VKAPI_ATTR VkResult VKAPI_CALL submit(VkQueue queue, uint32_t count,
                                             const VkSubmitInfo *info, VkFence fence) {
    return real.lost ? VK_ERROR_DEVICE_LOST : real.submit(queue, count, info, fence);
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL find_on_device(VkDevice device, const char *name) {
    real.submit = (PFN_vkQueueSubmit)real.find_on_device(device, "vkQueueSubmit");
    return strcmp(name, "vkQueueSubmit") == 0 ? (PFN_vkVoidFunction)submit
                                              : real.find_on_device(device, name);
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL find(VkInstance instance, const char *name) {
    if (strcmp(name, "vkGetDeviceProcAddr") != 0) {
        return real.find(instance, name);
    }
    real.find_on_device = (PFN_vkGetDeviceProcAddr)real.find(instance, name);
    return (PFN_vkVoidFunction)find_on_device;
}

static void assert_goes_on_on_the_cpu(wearer *hero) {
    assert_int_equal(bw_cloth_backend(hero->world, hero->cloth), BW_BACKEND_CPU);
    run_for(hero->world, 0.2f);
    assert_above(wearer_movement(hero), 0.02);
    finish(hero);
}

TEST(after_a_lost_device_cloth_restarts_on_the_cpu) {
    void *symbol = dlsym(dlopen("libvulkan.so.1", RTLD_NOW), "vkGetInstanceProcAddr");
    memcpy((void *)&real.find, &symbol, sizeof symbol);
    bw_vulkan_def def = test_device_def();
    def.minimum_limits = true;
    def.loader = (bw_vulkan_loader)find;
    bw_vulkan *vulkan = bw_vulkan_create(&def, NULL);
    wearer hero = pennant_on(vulkan);
    run_for(hero.world, 0.1f);
    real.lost = true;
    assert_ok(bw_world_step(hero.world, FRAME));
    bw_error error;
    bw_world_take_error(hero.world, &error);
    assert_error(&error, BW_ERROR_DEVICE, "was lost");
    assert_refused(hero.world, bw_world_use_vulkan(hero.world, vulkan), BW_ERROR_DEVICE, "lost");
    bw_vulkan_release(vulkan);
    assert_vec3_near(wearer_read(&hero)[PENNANT_HEM], hero.info->rest_positions[PENNANT_HEM], 1e-6);
    assert_goes_on_on_the_cpu(&hero);
}

TEST(with_too_little_memory_cloth_stays_on_the_cpu) {
    bw_vulkan_def def = test_device_def();
    def.memory_limit = 100000;
    bw_vulkan *vulkan = bw_vulkan_create(&def, NULL);
    wearer hero = pennant_on(NULL);
    assert_ok(bw_world_use_vulkan(hero.world, vulkan));
    bw_vulkan_release(vulkan);
    assert_refused(hero.world, bw_cloth_set_backend(hero.world, hero.cloth, BW_BACKEND_VULKAN),
                   BW_ERROR_OUT_OF_MEMORY, "graphics memory");
    assert_goes_on_on_the_cpu(&hero);
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL find_nothing(VkInstance instance,
                                                             const char *name) {
    (void)instance, (void)name;
    return NULL;
}

TEST(no_device_is_a_named_error) {
    bw_vulkan_def def = bw_vulkan_def_default();
    def.loader = (bw_vulkan_loader)find_nothing;
    bw_error error;
    assert_null(bw_vulkan_create(&def, &error));
    assert_error(&error, BW_ERROR_DEVICE, "no graphics driver");
}

// The layer prints what it finds, so the one line of output also says that it was silent.
TEST(the_example_records_into_its_own_commands_and_vertex_buffer) {
    bw_outfit *outfit = pennant_outfit();
    size_t size = bw_outfit_save_size(outfit);
    void *bytes = test_malloc(size);
    assert_ok(bw_outfit_save(outfit, bytes, size, NULL));
    program_write("pennant.billow", bytes, size);
    test_free(bytes);
    bw_outfit_release(outfit);
    if (test_device_def().validate) {
        setenv("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation", 1);
        setenv("VK_LAYER_ENABLES", "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT",
               1);
    }
    program_run run =
        run_executable(BILLOW_OWN_DEVICE, NULL, (const char *const[]){"pennant.billow", NULL});
    assert_string_equal(run.out, "36 vertices written, the same as the CPU's\n");
    assert_int_equal(run.exit_code, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cloth_goes_to_the_device_and_back_in_mid_swing),
        cmocka_unit_test(what_stays_on_the_cpu_says_why),
        cmocka_unit_test(reading_back_gives_the_result_of_as_many_frames_ago_as_are_in_flight),
        cmocka_unit_test(a_snapshot_replays_to_the_same_bits),
        cmocka_unit_test(cloth_sleeps_and_wakes_on_what_the_device_tells),
        cmocka_unit_test(a_pose_out_of_range_is_told_of_and_leaves_the_last_result),
        cmocka_unit_test(a_crowd_on_threads_comes_and_goes_and_each_moves_as_one_alone),
        cmocka_unit_test(after_a_lost_device_cloth_restarts_on_the_cpu),
        cmocka_unit_test(with_too_little_memory_cloth_stays_on_the_cpu),
        cmocka_unit_test(no_device_is_a_named_error),
        cmocka_unit_test(the_example_records_into_its_own_commands_and_vertex_buffer),
    };
    return cmocka_run_group_tests(tests, NULL, release_test_devices);
}
