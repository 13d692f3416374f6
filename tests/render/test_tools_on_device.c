// The commands that take `--backend vulkan`, at Vulkan's minimum limits, each beside itself on the
// CPU.
#include "render/banner.h"
#include "render/pixels.h"
#include "support/program.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

static bwi_arena arena;

static int prepare(void **state) {
    bwi_arena_init(&arena, NULL, NULL);
    setenv("BILLOW_MINIMUM_LIMITS", "1", 1);
    return banner_prepare(state);
}

static int finish(void **state) {
    (void)state;
    bwi_arena_free(&arena);
    return 0;
}

static picture picture_of(program_run run) {
    assert_null(strstr(run.err, "CPU"));
    assert_int_equal(run.exit_code, 0);
    size_t size = 0;
    const char *file = program_read("a.png", &size);
    picture image;
    assert_ok(picture_decode(&image, (byte_span){(const uint8_t *)file, size}, &arena, NULL));
    return image;
}

static picture render(const char *scene, const char *backend) {
    program_write("scene.json", scene, strlen(scene));
    return picture_of(run_billow("render", "scene.json", "--size", "200x150", "--time", "0.05",
                                 "--backend", backend, "-o", "a.png"));
}

// At 100 pixels a metre: a column of still water, a fast ball of it, and a block of sand.
TEST(a_liquid_has_the_same_depth_foam_and_grain) {
    static const char scene[] =
        "{\"backdrop\": \"#000000\", \"world\": {\"gravity\": [0, 0]}, "
        "\"camera\": {\"center\": [0, 0], \"size\": [2, 1.5]}, "
        "\"liquid\": {\"spacing\": 0.03, \"foam_speed\": 2, \"groups\": ["
        "{\"shape\": \"box\", \"size\": [0.6, 1.3], \"position\": [-0.6, 0], "
        "\"color\": \"#4080c0\"}, "
        "{\"shape\": \"circle\", \"radius\": 0.2, \"position\": [0.3, 0.4], "
        "\"velocity\": [2, 0], \"color\": \"#4080c0\"}, "
        "{\"shape\": \"box\", \"size\": [0.5, 0.4], \"position\": [0.4, -0.4], "
        "\"material\": \"sand\", \"color\": \"#c08040\"}]}}";
    picture cpu = render(scene, "cpu");
    picture device = render(scene, "vulkan");
    pixel shallow = *picture_at(&device, 40, 18);
    assert_above(shallow.green - picture_at(&device, 40, 130)->green, 30);
    assert_above(picture_at(&device, 140, 35)->red - shallow.red, 100);
    assert_below(find_changes(&cpu, &device, 4).area, 20);
}

TEST(a_flock_looks_the_same) {
    static const char scene[] =
        "{\"camera\": {\"size\": [20, 15]}, \"flock\": {\"setting\": \"sea\", \"warm_up\": 0, "
        "\"ground\": -50, \"species\": [{\"count\": 60, \"model\": \"fish\", \"length\": 2, "
        "\"color\": \"#ff0000\", \"start\": {\"center\": [0, 0, 0], \"half_size\": [14, 6, 6]}}]}}";
    picture cpu = render(scene, "cpu");
    picture device = render(scene, "vulkan");
    assert_above(find_pixels(&device, is_red).area, 300);
    assert_below(find_changes(&cpu, &device, 8).area, 20);
}

static double stretch_on(const char *backend) {
    program_run run = run_billow("check", "banner.glb", "--setup", "banner.json", "--clip", "Sway",
                                 "--json", "--backend", backend);
    assert_int_equal(run.exit_code, 0);
    json_t *report = json_loads(run.out, 0, NULL);
    double stretch = 0;
    assert_int_equal(json_unpack(report, "{s[{s{sF}}]}", "clips", "stretch", "value", &stretch), 0);
    json_decref(report);
    return stretch;
}

TEST(a_check_gives_the_same_figures) {
    double cpu = stretch_on("cpu");
    assert_above(cpu, 0);
    assert_near(stretch_on("vulkan") / cpu, 1, 0.1);
}

// As the file plays it, with no simulation.
static picture render_bake(const char *backend) {
    program_run run = run_billow("bake", "banner.glb", "--setup", "banner.json", "--clip", "Stride",
                                 "--settle", "0.2", "--backend", backend, "-o", "baked.glb");
    assert_int_equal(run.exit_code, 0);
    return picture_of(run_billow("render", "baked.glb", "--clip", "Stride", "--time", "0.2",
                                 "--size", "200x150", "-o", "a.png"));
}

TEST(a_bake_plays_the_same) {
    picture cpu = render_bake("cpu");
    picture device = render_bake("vulkan");
    picture stiff = picture_of(run_billow("render", "banner.glb", "--clip", "Stride", "--time",
                                          "0.2", "--size", "200x150", "-o", "a.png"));
    assert_above(find_changes(&stiff, &device, 16).area, 500);
    assert_below(find_changes(&cpu, &device, 16).area, 20);
}

TEST(a_lost_device_ends_a_bake_or_a_check_with_its_cause_and_no_result) {
    setenv("LD_LIBRARY_PATH", FAILING_VULKAN_FOLDER, 1);
    setenv("SUBMISSIONS_BEFORE_LOSS", "4", 1);
    program_run run = run_billow("bake", "banner.glb", "--setup", "banner.json", "--backend",
                                 "vulkan", "-o", "lost.glb");
    assert_int_equal(run.exit_code, 1);
    assert_contains(run.err, "was lost");
    assert_null(program_read("lost.glb", NULL));
    run = run_billow("check", "banner.glb", "--setup", "banner.json", "--backend", "vulkan");
    unsetenv("LD_LIBRARY_PATH");
    assert_int_equal(run.exit_code, 1);
    assert_contains(run.err, "was lost");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_liquid_has_the_same_depth_foam_and_grain),
        cmocka_unit_test(a_flock_looks_the_same),
        cmocka_unit_test(a_check_gives_the_same_figures),
        cmocka_unit_test(a_bake_plays_the_same),
        cmocka_unit_test(a_lost_device_ends_a_bake_or_a_check_with_its_cause_and_no_result),
    };
    return cmocka_run_group_tests(tests, prepare, finish);
}
