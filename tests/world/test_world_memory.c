// A world's memory: all of it is the allocator's, a frame takes none, and running out is survived.
#include "support/worlds.h"

static bw_world_def counted_def(counting_allocator *counter, size_t failing, uint32_t threads) {
    counting_allocator_init(counter, failing);
    bw_world_def def = bw_world_def_default();
    def.allocator = &counter->allocator;
    def.thread_count = threads;
    return def;
}

static void ignore_line(void *user, bw_vec3 start, bw_vec3 end, uint32_t color) {
    (void)user, (void)start, (void)end, (void)color;
}

TEST(frames_reads_and_rollback_allocate_nothing_on_any_number_of_threads) {
    for (uint32_t threads = 1; threads <= 4; threads += 3) {
        counting_allocator counter;
        bw_world_def def = counted_def(&counter, 0, threads);
        bustle scene = bustle_create(&def);
        size_t size = bw_world_snapshot_size(scene.world);
        void *snapshot = test_malloc(size);
        size_t requests = counter.requests;
        bustle_run(&scene, 0, 80);
        wearer_read(&scene.people[1]);
        bw_debug_draw draw = bw_debug_draw_default();
        draw.overlays = UINT32_MAX;
        draw.line = ignore_line;
        assert_ok(bw_world_debug_draw(scene.world, &draw));
        assert_ok(bw_character_reset(scene.world, scene.people[0].character));
        assert_ok(bw_world_snapshot(scene.world, snapshot, size));
        assert_ok(bw_world_restore(scene.world, snapshot, size));
        assert_int_equal(counter.requests, requests);
        assert_int_equal(stats_of(scene.world).memory_bytes, counter.live_bytes);
        test_free(snapshot);
        bustle_destroy(&scene);
        assert_int_equal(counter.live_bytes, 0);
    }
}

static bool add_one(bw_world *world, bw_outfit *outfit, int stage, bw_character *hero,
                    bw_error *error) {
    bw_collider_def collider = bw_collider_def_default();
    bw_wind_def wind = bw_wind_def_default();
    switch (stage % 4) {
    case 0:
        *hero = bw_character_create(world, bw_outfit_skeleton(outfit), error);
        return hero->id != 0;
    case 1:
        return bw_character_wear(world, *hero, outfit, error) == BW_OK;
    case 2:
        collider.character = stage < 4 ? *hero : (bw_character){0};
        return bw_collider_create(world, &collider, error).id != 0;
    default:
        return bw_wind_create(world, &wind, error).id != 0;
    }
}

// Whatever fails is tried again, so the world always ends up the same.
static uint64_t build_and_step(bw_world *world, bw_outfit *outfit) {
    bw_character hero = {0};
    for (int stage = 0; stage < 12; stage++) {
        bw_error error;
        uint64_t before = hash_of(world);
        if (!add_one(world, outfit, stage, &hero, &error)) {
            assert_status(error.status, BW_ERROR_OUT_OF_MEMORY);
            assert_int_equal(hash_of(world), before);
            assert_true(add_one(world, outfit, stage, &hero, &error));
        }
        assert_ok(bw_character_set(world, hero, BW_CHARACTER_SETTLE_TIME, 0));
    }
    assert_ok(bw_world_step(world, FRAME));
    return hash_of(world);
}

TEST(each_allocation_can_fail_with_no_leak_and_no_change) {
    bw_outfit *outfit = pennant_outfit();
    uint64_t expected = 0;
    size_t request_count = 1;
    for (size_t failing = 0; failing <= request_count; failing++) {
        counting_allocator counter;
        bw_world_def def = counted_def(&counter, failing, 2);
        bw_error error;
        bw_world *world = bw_world_create(&def, &error);
        if (!world) {
            assert_status(error.status, BW_ERROR_OUT_OF_MEMORY);
        } else if (failing == 0) {
            expected = build_and_step(world, outfit);
            request_count = counter.requests;
        } else {
            assert_int_equal(build_and_step(world, outfit), expected);
        }
        bw_world_destroy(world);
        assert_int_equal(counter.live_bytes, 0);
    }
    assert_above((double)request_count, 30);
    bw_outfit_release(outfit);
}

TEST(characters_that_come_and_go_leave_no_memory_behind) {
    bw_world *world = world_create(NULL);
    bw_outfit *outfit = pennant_outfit();
    size_t after_first = 0;
    for (int round = 0; round < 20; round++) {
        bw_character hero;
        for (int stage = 0; stage < 3; stage++) {
            assert_true(add_one(world, outfit, stage, &hero, NULL));
        }
        assert_ok(bw_character_destroy(world, hero));
        after_first = round == 0 ? stats_of(world).memory_bytes : after_first;
    }
    assert_int_equal(stats_of(world).memory_bytes, after_first);
    bw_outfit_release(outfit);
    bw_world_destroy(world);
}

TEST(a_world_can_be_destroyed_in_the_middle_of_a_step) {
    counting_allocator counter;
    bw_world_def def = counted_def(&counter, 0, 3);
    bustle scene = bustle_create(&def);
    assert_ok(bw_world_step_begin(scene.world, FRAME));
    bustle_destroy(&scene);
    assert_int_equal(counter.live_bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_reads_and_rollback_allocate_nothing_on_any_number_of_threads),
        cmocka_unit_test(each_allocation_can_fail_with_no_leak_and_no_change),
        cmocka_unit_test(characters_that_come_and_go_leave_no_memory_behind),
        cmocka_unit_test(a_world_can_be_destroyed_in_the_middle_of_a_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
