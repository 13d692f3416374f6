// Vulkan devices for tests, with the validation layer and its synchronisation checks on. Any
// message from it fails the test. BILLOW_DEVICE picks a device by name, and BILLOW_VALIDATE=0 goes
// without the layer on a machine that lacks it.
#ifndef BILLOW_TESTS_DEVICES_H
#define BILLOW_TESTS_DEVICES_H

#include "support/testing.h"

bw_vulkan_def test_device_def(void);

// One of two that a whole program shares, since compiling shaders is slow.
bw_vulkan *test_device(bool minimum_limits);

// With BILLOW_TEST_BACKEND=vulkan, the fixtures put every cloth that can go there on a device at
// the minimum limits, and BILLOW_TEST_ONLY is a pattern for the tests to run.
bool tests_run_on_device(void);
void move_to_device(bw_world *world, bw_character character);

// Prints the message of one that it has.
void assert_world_has_no_error(bw_world *world);

// A teardown for a group of tests.
int release_test_devices(void **state);

#endif
