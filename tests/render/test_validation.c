// The other tests rely on the validation layer being silent. These prove that it can speak.
#include "render/gpu.h"
#include "support/testing.h"

#include <stdlib.h>

static void open_validated(gpu *device) {
    setenv("BILLOW_VALIDATE", "1", 1);
    *device = (gpu){0};
    if (!gpu_open(device, NULL)) {
        fail_msg("%s", device->error.message);
    }
}

TEST(two_writes_with_no_barrier_between_them_are_reported) {
    gpu device;
    gpu_buffer buffer = {0};
    open_validated(&device);
    assert_true(gpu_reserve_buffer(&device, &buffer, 64, VK_BUFFER_USAGE_TRANSFER_DST_BIT));
    assert_true(gpu_begin(&device));
    vkCmdFillBuffer(device.commands, buffer.buffer, 0, 64, 1);
    assert_ok(device.error.status);
    vkCmdFillBuffer(device.commands, buffer.buffer, 0, 64, 2);
    assert_false(gpu_submit(&device, VK_NULL_HANDLE, VK_NULL_HANDLE));
    assert_error(&device.error, BW_ERROR_DEVICE, "SYNC-HAZARD-WRITE-AFTER-WRITE");
    gpu_destroy_buffer(&device, &buffer);
    gpu_close(&device);
}

TEST(a_command_that_breaks_a_rule_is_reported) {
    gpu device;
    gpu_buffer buffer = {0};
    open_validated(&device);
    assert_true(gpu_reserve_buffer(&device, &buffer, 64, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT));
    assert_true(gpu_begin(&device));
    vkCmdFillBuffer(device.commands, buffer.buffer, 0, 64, 1);
    assert_error(&device.error, BW_ERROR_DEVICE, "VUID-vkCmdFillBuffer-dstBuffer-00029");
    gpu_destroy_buffer(&device, &buffer);
    gpu_close(&device);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_writes_with_no_barrier_between_them_are_reported),
        cmocka_unit_test(a_command_that_breaks_a_rule_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
