#include "support/devices.h"

#include <stdlib.h>
#include <string.h>

static bw_vulkan *shared[2];

bw_vulkan_def test_device_def(void) {
    const char *validate = getenv("BILLOW_VALIDATE");
    bw_vulkan_def def = bw_vulkan_def_default();
    def.validate = !validate || strcmp(validate, "0") != 0;
    def.device_name = getenv("BILLOW_DEVICE");
    return def;
}

bw_vulkan *test_device(bool minimum_limits) {
    bw_vulkan_def def = test_device_def();
    def.minimum_limits = minimum_limits;
    bw_error error;
    if (!shared[minimum_limits] && !(shared[minimum_limits] = bw_vulkan_create(&def, &error))) {
        fail_msg("%s", error.message);
    }
    return shared[minimum_limits];
}

__attribute__((constructor)) static void choose_tests(void) {
    cmocka_set_test_filter(getenv("BILLOW_TEST_ONLY"));
}

bool tests_run_on_device(void) {
    const char *backend = getenv("BILLOW_TEST_BACKEND");
    return backend && strcmp(backend, bw_backend_name(BW_BACKEND_VULKAN)) == 0;
}

void move_to_device(bw_world *world, bw_character character) {
    for (uint32_t i = 0; i < bw_character_cloth_count(world, character); i++) {
        bw_cloth cloth = bw_character_cloth(world, character, i);
        bw_status status = bw_cloth_set_backend(world, cloth, BW_BACKEND_VULKAN);
        if (status == BW_ERROR_UNSUPPORTED || status == BW_ERROR_CONFLICT) {
            bw_world_take_error(world, NULL);
        }
        assert_world_has_no_error(world);
    }
}

void assert_world_has_no_error(bw_world *world) {
    bw_error error;
    if (bw_world_take_error(world, &error) != BW_OK) {
        fail_msg("%s", error.message);
    }
}

int release_test_devices(void **state) {
    (void)state;
    for (int i = 0; i < 2; i++) {
        bw_vulkan_info info = bw_vulkan_info_default();
        bw_error error;
        if (shared[i] && bw_vulkan_describe(shared[i], &info, &error) != BW_OK) {
            fail_msg("%s", error.message);
        }
        assert_int_equal(info.memory_bytes, 0);
        bw_vulkan_release(shared[i]);
        shared[i] = NULL;
    }
    return 0;
}
