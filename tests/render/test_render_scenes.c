// `billow render`, `demo` and `bench` on described scenes, as a user runs them.
#include "render/pixels.h"
#include "support/program.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

// 100 pixels a metre. The ball is 60 pixels across, and the bar 100 by 20.
#define SCENE(more)                                                                                \
    "{\"backdrop\": \"#000000\", \"world\": {\"gravity\": [0, 0]}, " more                          \
    "\"camera\": {\"center\": [0, 0], \"size\": [2, 1.5]}, \"liquid\": {\"foam_speed\": 0, \r\n"   \
    "\"colliders\": [{\"shape\": \"box\", \"size\": [0.2, 1], \"angle\": 90, "                     \
    "\"position\": [0, -0.5], \"color\": \"#ff0000\"}], "                                          \
    "\"groups\": [{\"shape\": \"circle\", \"radius\": 0.3, \"position\": [-0.5, 0.25], "           \
    "\"velocity\": [1, 0], \"color\": \"#0000ff\"}]}}"

static bwi_arena arena;

static void write_text(const char *name, const char *text) {
    program_write(name, text, strlen(text));
}

static byte_span read_file(const char *name) {
    size_t size = 0;
    const char *bytes = program_read(name, &size);
    assert_non_null(bytes);
    return (byte_span){(const uint8_t *)bytes, size};
}

static int prepare(void **state) {
    (void)state;
    bwi_arena_init(&arena, NULL, NULL);
    return setenv("BILLOW_VALIDATE", "1", 1);
}

static int finish(void **state) {
    (void)state;
    bwi_arena_free(&arena);
    return 0;
}

TEST(a_picture_shows_liquid_and_colliders_where_the_file_puts_them) {
    write_text("My Scene.JSON", "\xef\xbb\xbf" SCENE(""));
    program_run run =
        run_billow("render", "My Scene.JSON", "--size", "200x150", "--time", "0.5", "-o", "a.png");
    assert_int_equal(run.exit_code, 0);
    picture image;
    assert_ok(picture_decode(&image, read_file("a.png"), &arena, NULL));
    patch ball = find_pixels(&image, is_blue);
    patch bar = find_color(&image, 0xff0000);
    assert_near(ball.x, 100, 2);
    assert_near(ball.y, 50, 2);
    assert_between(sqrt((double)ball.area / BWI_PI), 29, 33); // The surface is about a spacing out.
    assert_near(bar.area, 100 * 20, 120);
    assert_near(bar.y, 125, 1);
}

TEST(faults_are_named_and_nothing_is_written) {
    write_text("good.json", SCENE(""));
    write_text("bad.json", SCENE("\"duraton\": 1, "));
    write_text("cut.json", "{\n\"liquid\": {");
    assert_contains(run_billow("render", "bad.json", "-o", "b.png").err,
                    "bad.json: duraton: no key is named");
    assert_contains(run_billow("render", "cut.json", "-o", "b.png").err, "line 2");
    assert_contains(run_billow("render", "good.json", "--compare", "-o", "b.png").err,
                    "--compare does not apply");
    assert_contains(run_billow("render", "fawcet", "-o", "b.png").err, "faucet");
    assert_contains(run_billow("demo", "liqid").err, "liquid");
    assert_int_equal(run_billow("render", "absent.json", "-o", "b.png").exit_code, 1);
    assert_null(program_read("b.png", NULL));
}

TEST(the_demo_films_a_scene_as_the_user_has_edited_it) {
    write_text("jelly.json", SCENE("\"duration\": 0.12, "));
    program_run run = run_billow("demo", "jelly", "-o", ".");
    assert_int_equal(run.exit_code, 0);
    assert_contains(run.out, "billow view ./jelly.json");
    played_gif film = play_gif(read_file("jelly.gif"), &arena);
    assert_int_equal(film.count, 4);
    float moved =
        find_pixels(&film.pictures[3], is_blue).x - find_pixels(&film.pictures[0], is_blue).x;
    assert_near(moved, 0.12 * film.pictures[0].width / 2,
                film.pictures[0].width / 120.0); // to within a step
}

TEST(the_benchmark_times_every_method_at_two_sizes) {
    static const char *const keys[] = {"plain_2_ms", "plain_20_ms", "separate_20_ms", "quads_20_ms",
                                       "points_20_ms"};
    program_run run = run_billow("bench", "metaballs", "--size", "20", "--frames", "1", "--json");
    json_t *figures = json_loads(run.out, 0, NULL);
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        assert_true(json_is_real(json_object_get(figures, keys[i])));
    }
    json_decref(figures);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_picture_shows_liquid_and_colliders_where_the_file_puts_them),
        cmocka_unit_test(faults_are_named_and_nothing_is_written),
        cmocka_unit_test(the_demo_films_a_scene_as_the_user_has_edited_it),
        cmocka_unit_test(the_benchmark_times_every_method_at_two_sizes),
    };
    return cmocka_run_group_tests(tests, prepare, finish);
}
