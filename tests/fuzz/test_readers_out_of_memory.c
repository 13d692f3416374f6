// Fails each of billow's own allocations in turn while it reads a file. The readers take no
// allocator, so the linker sends the start of every arena through here.
#include "fuzz/targets.h"

#include "formats/asset.h"
#include "formats/setup_file.h"
#include "support/sample_files.h"

#include <string.h>

bw_status start_arena(bwi_arena *arena, const bw_allocator *allocator,
                      bw_error *error) __asm__("__real_bwi_arena_init");
bw_status start_counted_arena(bwi_arena *arena, const bw_allocator *allocator,
                              bw_error *error) __asm__("__wrap_bwi_arena_init");

static counting_allocator counter;
static bool is_reading;

bw_status start_counted_arena(bwi_arena *arena, const bw_allocator *allocator, bw_error *error) {
    return start_arena(arena, is_reading ? &counter.allocator : allocator, error);
}

static bool read_once(const char *path, size_t failing, bw_error *error) {
    counting_allocator_init(&counter, failing);
    is_reading = true;
    bw_setup *setup = strstr(path, ".json") ? setup_file_read(path, error) : NULL;
    asset *source = strstr(path, ".json") ? NULL : asset_read(path, NULL, error);
    is_reading = false;
    bw_setup_destroy(setup);
    asset_destroy(source);
    assert_int_equal(counter.live_bytes, 0);
    return setup || source;
}

static void fail_each(const char *name, byte_span bytes) {
    write_bytes("input.mtl", bytes.data, bytes.size);
    const char *path = write_bytes(name, bytes.data, bytes.size);
    bw_error error = {0};
    assert_true(read_once(path, 0, &error));
    size_t count = counter.requests;
    assert_true(count > 2);
    for (size_t failing = 1; failing <= count; failing++) {
        error = (bw_error){0};
        if (read_once(path, failing, &error) || error.status != BW_ERROR_OUT_OF_MEMORY) {
            fail_msg("%s: failing allocation %zu gave \"%s\"", name, failing, error.message);
        }
    }
}

static void fail_each_in_seed(const char *name, byte_span bytes) {
    if (strncmp(name, "seed", 4) == 0) {
        fail_each(name, bytes);
    }
}

TEST(gltf_is_refused_cleanly) {
    assert_true(fuzz_read_folder("fuzz/inputs/gltf", "", fail_each_in_seed) > 0);
    fuzz_gltf.make_seeds(fail_each);
}

TEST(obj_is_refused_cleanly) {
    assert_true(fuzz_read_folder("fuzz/inputs/obj", "", fail_each_in_seed) > 0);
}

TEST(bvh_is_refused_cleanly) {
    assert_true(fuzz_read_folder("fuzz/inputs/bvh", "", fail_each_in_seed) > 0);
}

TEST(setups_and_scenes_are_refused_cleanly) {
    assert_true(fuzz_read_folder("fixtures/version1", ".json", fail_each) > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gltf_is_refused_cleanly),
        cmocka_unit_test(obj_is_refused_cleanly),
        cmocka_unit_test(bvh_is_refused_cleanly),
        cmocka_unit_test(setups_and_scenes_are_refused_cleanly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
