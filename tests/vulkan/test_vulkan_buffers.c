// What every client of the device relies on.
#include "support/devices.h"
#include "vulkan/gpu.h"

static bwi_gpu *gpu_on(bw_vulkan *vulkan) {
    bwi_arena memory;
    bwi_arena_init(&memory, NULL, NULL);
    bwi_gpu *gpu = bwi_gpu_create(vulkan, &memory, NULL);
    assert_non_null(gpu);
    return gpu;
}

TEST(a_buffer_keeps_what_was_written_as_it_grows_with_frames_in_flight) {
    enum { RUN = 30000, RUNS = 12 };
    bwi_gpu *gpu = gpu_on(test_device(false));
    bwi_buffer buffer = {0};
    const size_t bytes = RUN * sizeof(uint32_t);
    for (uint32_t run = 0; run < RUNS; run++) {
        assert_ok(
            bwi_gpu_reserve(gpu, &buffer, BWI_ON_DEVICE, (run + 1) * bytes, run * bytes, NULL));
        uint32_t *words = bwi_gpu_write(gpu, &buffer, run * bytes, bytes, NULL);
        for (uint32_t i = 0; i < RUN; i++) {
            words[i] = run * RUN + i;
        }
        assert_ok(run % 4 == 3 ? bwi_gpu_record(gpu, NULL) : BW_OK);
    }
    const uint32_t *words = bwi_gpu_read(gpu, &buffer, 0, RUNS * bytes, NULL);
    assert_non_null(words);
    for (uint32_t i = 0; i < RUNS * RUN; i++) {
        assert_int_equal(words[i], i);
    }
    bwi_gpu_release(gpu, &buffer);
    bwi_gpu_destroy(gpu);
}

static void fill_twice(bwi_gpu_client *client, bwi_gpu *gpu) {
    const bwi_buffer *buffer = (const void *)(client + 1);
    bwi_gpu_fill(gpu, range_of(buffer), 1);
    bwi_gpu_fill(gpu, range_of(buffer), 2);
}

TEST(the_validation_layer_hears_a_missing_barrier) {
    bw_vulkan_def def = test_device_def();
    if (!def.validate) {
        skip();
    }
    bw_vulkan *vulkan = bw_vulkan_create(&def, NULL);
    bwi_gpu *gpu = gpu_on(vulkan);
    struct {
        bwi_gpu_client client;
        bwi_buffer buffer;
    } careless = {.client.record = fill_twice};
    assert_ok(bwi_gpu_reserve(gpu, &careless.buffer, BWI_ON_DEVICE, 256, 0, NULL));
    bwi_gpu_add_client(gpu, &careless.client);
    bwi_gpu_record(gpu, NULL);
    assert_error(&gpu->failure, BW_ERROR_DEVICE, "SYNC-HAZARD");
    bwi_gpu_release(gpu, &careless.buffer);
    bwi_gpu_destroy(gpu);
    bw_vulkan_release(vulkan);
}

TEST(limits_can_be_forced_down_to_what_vulkan_guarantees) {
    bw_vulkan_info info = bw_vulkan_info_default();
    assert_ok(bw_vulkan_describe(test_device(true), &info, NULL));
    assert_int_equal(info.shared_bytes, 16384);
    assert_int_equal(info.invocations, 128);
    bwi_gpu *gpu = gpu_on(test_device(true));
    bwi_buffer buffer = {0};
    bw_error error;
    bwi_gpu_reserve(gpu, &buffer, BWI_ON_DEVICE, ((size_t)1 << 27) + 1, 0, &error);
    assert_error(&error, BW_ERROR_LIMIT, "134217728");
    bwi_gpu_destroy(gpu);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_buffer_keeps_what_was_written_as_it_grows_with_frames_in_flight),
        cmocka_unit_test(the_validation_layer_hears_a_missing_barrier),
        cmocka_unit_test(limits_can_be_forced_down_to_what_vulkan_guarantees),
    };
    return cmocka_run_group_tests(tests, NULL, release_test_devices);
}
