// Vulkan devices for tests, with the validation layer and its synchronisation checks on. Any
// message from it fails the test. BILLOW_DEVICE picks a device by name, and BILLOW_VALIDATE=0 goes
// without the layer on a machine that lacks it.
#ifndef BILLOW_TESTS_DEVICES_H
#define BILLOW_TESTS_DEVICES_H

#include "support/testing.h"

bw_vulkan_def test_device_def(void);

// One of two that a whole program shares, since compiling shaders is slow.
bw_vulkan *test_device(bool minimum_limits);

// Prints the message of one that it has.
void assert_world_has_no_error(bw_world *world);

// A teardown for a group of tests.
int release_test_devices(void **state);

#endif
