// `billow view`, driven by real key and mouse events. Starting it is slow on a software driver, so
// most of these tests take turns with one viewer. Each finds it paused, with its text hidden.
#include "render/banner.h"
#include "render/desktop.h"
#include "support/program.h"

#include "base/clock.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 320, HEIGHT = 240, ALARM = 0xb3261e };

static bwi_arena arena;
static picture first_view; // Of the first clip's start.

static patch cloth(void) {
    return find_pixels(desktop_screen(), is_red);
}

static patch rod(void) {
    return find_pixels(desktop_screen(), is_blue);
}

static float rod_length(void) {
    patch found = rod();
    return found.right - found.left;
}

static picture keep_screen(void) {
    const picture *screen = desktop_screen();
    return crop(screen, 0, 0, screen->width, screen->height, &arena);
}

static bool screen_is(const picture *expected) {
    const picture *screen = desktop_screen();
    return screen->width == expected->width && screen->height == expected->height &&
           find_changes(screen, expected, 0).area == 0;
}

static bool title_has(const char *part) {
    return strstr(desktop_title(), part);
}

// The clip's time, or -1 while it plays.
static double paused_at(void) {
    const char *found = strstr(desktop_title(), "paused at ");
    return found ? strtod(found + strlen("paused at "), NULL) : -1;
}

static bool is_text(pixel color) {
    return color.red > 150 && color.green > 150;
}

static uint32_t text_area(void) {
    return find_pixels(desktop_screen(), is_text).area;
}

static void drag(int button, float from_x, float from_y, float to_x, float to_y) {
    xdotool("mousemove --window WINDOW %.0f %.0f mousedown %d mousemove --window WINDOW %.0f %.0f",
            from_x, from_y, button, to_x, to_y);
}

static void press_and_expect_first_view(const char *keys) {
    xdotool("key %s", keys);
    await(screen_is(&first_view));
}

static int open_desktop(void **state) {
    bwi_arena_init(&arena, NULL, NULL);
    desktop_open();
    return banner_prepare(state);
}

static int close_desktop(void **state) {
    (void)state;
    desktop_close();
    bwi_arena_free(&arena);
    return 0;
}

TEST(it_opens_on_the_model_with_a_list_of_keys_that_can_be_hidden) {
    desktop_start((const char *const[]){"view", "banner.glb", "--setup", "banner.json", "--size",
                                        "320x240", "--yaw", "20", "--paused", NULL});
    desktop_find_window();
    assert_string_equal(desktop_title(), "banner.glb: Sway, paused at 0.000 s - billow");
    await(text_area() > 300);
    xdotool("key h");
    await(text_area() == 0);
    first_view = keep_screen();
    assert_above(cloth().area, 5000);
}

TEST(the_window_shows_what_render_draws) {
    picture drawn;
    size_t size = 0;
    run_billow("render", "banner.glb", "--setup", "banner.json", "--size", "320x240", "--yaw", "20",
               "-o", "same.png");
    const char *file = program_read("same.png", &size);
    assert_ok(picture_decode(&drawn, (byte_span){(const uint8_t *)file, size}, &arena, NULL));
    assert_int_equal(find_changes(&drawn, &first_view, 1).area, 0);
}

TEST(dragging_the_backdrop_orbits_and_the_other_button_pans) {
    patch before = rod();
    drag(1, 300, 10, 250, 10);
    xdotool("mouseup 1");
    await(rod_length() < 0.6 * (before.right - before.left)); // 68 degrees from the front
    press_and_expect_first_view("f");
    drag(3, 100, 100, 120, 110);
    xdotool("mouseup 3");
    await(fabsf(rod().x - before.x - 20) < 2 && fabsf(rod().y - before.y - 10) < 2);
    press_and_expect_first_view("f");
}

TEST(the_wheel_zooms) {
    float before = rod_length();
    xdotool("click --repeat 6 --delay 1 5");
    await(fabsf(rod_length() - before / 2) < 6);
    press_and_expect_first_view("f");
}

TEST(a_single_step_is_one_step_of_the_simulation_and_restarting_undoes_it) {
    xdotool("key period period period");
    await(paused_at() == 0.05);
    await(!screen_is(&first_view));
    press_and_expect_first_view("r");
}

static void choose_clip(const char *key, const char *name) {
    xdotool("key %s", key);
    await(title_has(name));
}

TEST(the_arrows_go_round_the_clips) {
    choose_clip("Right", "Stride");
    choose_clip("Right", BANNER_DASH);
    choose_clip("Right", "Sway");
    choose_clip("Left", BANNER_DASH);
    press_and_expect_first_view("Right");
}

// Plays until the picture has changed, and gives the clip's time as a share of the clock's.
static double play_briefly(void) {
    double start = bwi_seconds();
    xdotool("key space");
    await(paused_at() < 0 && find_changes(desktop_screen(), &first_view, 8).area > 200);
    xdotool("key space");
    await(paused_at() >= 0);
    return paused_at() / (bwi_seconds() - start);
}

// However slow the machine, a sixteenth of the speed cannot get further than this.
TEST(space_plays_and_pauses_and_slow_motion_is_slow) {
    xdotool("key s s");
    assert_between(play_briefly(), 1e-6, 1.1 / 16);
    press_and_expect_first_view("s r");
}

TEST(wind_blows_the_cloth_unless_the_physics_is_off) {
    xdotool("key Up Up Up Up Up Up Up Up w w r");
    await(cloth().x < rod().x - 20); // A quarter turn brings it from the model's left, which is +x.
    xdotool("key p");
    await(fabsf(cloth().x - rod().x) < 8);
    xdotool("key Down Down Down Down Down Down Down Down");
    press_and_expect_first_view("p r");
}

TEST(number_keys_turn_overlays_on_and_off) {
    xdotool("key 1");
    await(find_pixels(desktop_screen(), is_green).area > 200);
    press_and_expect_first_view("1");
}

TEST(dragging_the_cloth_lifts_it_and_letting_go_drops_it) {
    patch hanging = cloth();
    patch bar = rod();
    drag(1, hanging.right - 8, hanging.bottom - 20, hanging.right + 50, hanging.y);
    await(cloth().right > hanging.right + 15);
    assert_near(rod().x, bar.x, 1); // The camera stays put.
    xdotool("mouseup 1 key space");
    await(cloth().right < hanging.right + 12);
    press_and_expect_first_view("space r");
}

static uint32_t alarm_area(void) {
    return find_color(desktop_screen(), ALARM).area;
}

// As an editor that does not rename would.
static void rewrite_in_place(const char *text) {
    FILE *file = fopen(program_path("banner.json"), "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

TEST(saving_the_setup_reloads_it_and_a_broken_edit_keeps_the_last_good_one) {
    xdotool("key 3");
    write_text("banner.json", BANNER_SETUP(BANNER_COLLIDER));
    await(find_changes(desktop_screen(), &first_view, 40).left > cloth().right);
    picture good = keep_screen();
    float collider_y = find_changes(&good, &first_view, 40).y;

    rewrite_in_place(BANNER_SETUP("\"coliders\": [], "));
    await(alarm_area() > 5000 && strstr(desktop_log(), "\"colliders\""));
    xdotool("key period");
    await(paused_at() > 0);
    xdotool("key r");
    await(find_changes(desktop_screen(), &good, 0).top > collider_y); // Only the notice is new.

    assert_int_equal(remove(program_path("banner.json")), 0);
    await(strstr(desktop_log(), "No such file"));
    rewrite_in_place(BANNER_SETUP(""));
    press_and_expect_first_view("3");
}

TEST(a_resized_window_is_filled_and_framed_again) {
    xdotool("windowmove WINDOW 0 0 windowsize WINDOW 1 1");
    await(desktop_screen()->width == 1);
    xdotool("windowsize WINDOW 500 120");
    await(desktop_screen()->width == 500 && fabsf(cloth().x - 250) < 8 && cloth().bottom < 120);
    assert_color(desktop_screen(), 499, 0, 0x232733);
    xdotool("windowsize WINDOW %d %d", WIDTH, HEIGHT);
    await(screen_is(&first_view));
}

TEST(a_minimised_window_comes_back_with_what_was_saved_meanwhile) {
    desktop_minimise(true);
    write_text("banner.json", "{");
    desktop_minimise(false);
    await(alarm_area() > 5000);
    write_text("banner.json", BANNER_SETUP(""));
    await(screen_is(&first_view));
    desktop_find_window();
}

TEST(escape_closes_it_with_nothing_to_report) {
    xdotool("key Escape");
    assert_int_equal(desktop_finish(), 0);
}

TEST(a_mesh_that_a_chain_moves_can_be_dragged_too) {
    write_text("stalk.json", "{\"automatic\": false, \"garments\": [{\"joints\": [\"Root\"], "
                             "\"tip\": [0, 1, 0], \"parameters\": {\"gravity\": 0}}]}");
    desktop_start((const char *const[]){"view", "banner.glb", "--setup", "stalk.json", "--paused",
                                        "--clip", "Sway", "--size", "320x240", "--yaw", "0",
                                        "--zoom", "0.6", NULL});
    desktop_find_window();
    await(text_area() > 0);
    xdotool("key h");
    await(text_area() == 0 && cloth().area > 0);
    patch upright = cloth();
    patch bar = rod();
    drag(1, upright.x, upright.y, upright.x + 25, upright.y);
    await(rod().x > bar.x + 20); // An orbit would leave it in the middle.
    xdotool("mouseup 1 key Escape");
    assert_int_equal(desktop_finish(), 0);
}

// 100 pixels a metre, with no gravity.
#define POOL(color)                                                                                \
    "{\"world\": {\"gravity\": [0, 0]}, \"camera\": {\"center\": [0, 0], \"size\": [3.2, 2.4]}, "  \
    "\"liquid\": {\"spacing\": 0.04, \"foam_speed\": 0, \"damping\": 2, "                          \
    "\"materials\": {\"oil\": {\"color\": \"#00c000\"}}, \"groups\": [{\"shape\": \"circle\", "    \
    "\"radius\": 0.3, \"position\": [-0.8, 0.4], \"color\": \"" color "\"}]}}"

static patch liquid(pixel_filter *color) {
    return find_pixels(desktop_screen(), color);
}

static bool stirring_has_moved_it(void) {
    drag(3, 50, 80, 60, 80);
    for (int x = 70; x <= 110; x += 10) {
        xdotool("sleep 0.03 mousemove --window WINDOW %d 80", x);
    }
    xdotool("mouseup 3");
    return liquid(is_blue).x > 85;
}

static void view_without_text(const char *const *words) {
    desktop_start(words);
    desktop_find_window();
    await(text_area() > 300);
    xdotool("key h");
    await(text_area() < 100);
}

TEST(the_mouse_stirs_a_liquid_and_pours_the_chosen_one) {
    write_text("pool.json", POOL("#0000ff"));
    view_without_text((const char *const[]){"view", "pool.json", "--size", "320x240", NULL});
    await(fabsf(liquid(is_blue).x - 80) < 2);
    await(stirring_has_moved_it());
    assert_int_equal(liquid(is_green).area, 0);
    xdotool("key m mousemove --window WINDOW 270 30 mousedown 1");
    await(liquid(is_green).area > 300);
    assert_near(liquid(is_green).x, 270, 20);
    xdotool("mouseup 1 key r");
    await(liquid(is_green).area == 0 && fabsf(liquid(is_blue).x - 80) < 2);
}

TEST(saving_a_scene_reloads_it_and_a_broken_edit_keeps_the_last_good_one) {
    write_text("pool.json", POOL("blue"));
    await(alarm_area() > 5000 && strstr(desktop_log(), "pool.json: liquid.groups[0].color: "));
    xdotool("key space r");
    await(paused_at() == 0 && liquid(is_blue).area > 2000);
    write_text("pool.json", POOL("#00ff00"));
    await(alarm_area() == 0 && liquid(is_green).area > 2000);
    xdotool("key Escape");
    assert_int_equal(desktop_finish(), 0);
}

// A still heap of birds, which only the pointer moves.
#define ROOST(color)                                                                               \
    "{\"camera\": {\"center\": [0, 0, 0], \"size\": [32, 24], \"pitch\": 0}, \"flock\": "          \
    "{\"species\": [{"                                                                             \
    "\"count\": 60, \"length\": 2, \"model\": \"fish\", \"color\": \"" color                       \
    "\", \"flocks_with\": [], "                                                                    \
    "\"min_speed\": 0, \"cruise_speed\": 0, \"cruise\": 10, \"start\": {\"half_size\": [1, 1, "    \
    "0]}}]}}"

static void scare_and_reload(void) {
    await(fabsf(liquid(is_blue).x - 160) < 8);
    xdotool("mousemove --window WINDOW 140 120 mousedown 3");
    await(liquid(is_blue).x > 180);
    xdotool("mouseup 3");
    write_text("roost.json", ROOST("#00ff00"));
    await(liquid(is_blue).area == 0 && liquid(is_green).area > 0);
    assert_above(liquid(is_green).x, 175);
    xdotool("key Escape");
    assert_int_equal(desktop_finish(), 0);
}

TEST(the_mouse_scares_a_flock_and_a_saved_scene_leaves_its_boids_where_they_are) {
    write_text("roost.json", ROOST("#0000ff"));
    view_without_text((const char *const[]){"view", "roost.json", "--size", "320x240", NULL});
    scare_and_reload();
}

static bool looks_like_first_view(void) {
    return find_changes(desktop_screen(), &first_view, 16).area < 20;
}

TEST(cloth_on_the_device_is_drawn_and_dragged_and_starts_again) {
    write_text("banner.json", BANNER_SETUP(""));
    view_without_text((const char *const[]){"view", "banner.glb", "--setup", "banner.json",
                                            "--size", "320x240", "--yaw", "20", "--paused",
                                            "--backend", "vulkan", NULL});
    assert_true(looks_like_first_view());
    patch hanging = cloth();
    drag(1, hanging.right - 8, hanging.bottom - 20, hanging.right + 50, hanging.y);
    await(cloth().right > hanging.right + 15);
    xdotool("mouseup 1 key r");
    await(looks_like_first_view());
    xdotool("key Escape");
    assert_int_equal(desktop_finish(), 0);
}

// The second material needs a larger buffer, in mid-flow.
TEST(a_liquid_on_the_device_is_stirred_and_poured) {
    write_text("pool.json", POOL("#0000ff"));
    view_without_text((const char *const[]){"view", "pool.json", "--size", "320x240", "--backend",
                                            "vulkan", NULL});
    await(stirring_has_moved_it());
    xdotool("key m mousemove --window WINDOW 270 30 mousedown 1");
    await(liquid(is_green).area > 300);
    assert_above(liquid(is_blue).area, 2000);
    xdotool("mouseup 1 key r");
    await(liquid(is_green).area == 0 && fabsf(liquid(is_blue).x - 80) < 2);
    xdotool("key Escape");
    assert_int_equal(desktop_finish(), 0);
}

TEST(a_flock_on_the_device_is_scared_and_stays_where_it_is_through_a_reload) {
    write_text("roost.json", ROOST("#0000ff"));
    view_without_text((const char *const[]){"view", "roost.json", "--size", "320x240", "--backend",
                                            "vulkan", NULL});
    scare_and_reload();
}

TEST(a_lost_device_ends_it_with_a_clear_error) {
    setenv("LD_LIBRARY_PATH", FAILING_VULKAN_FOLDER, 1);
    setenv("SUBMISSIONS_BEFORE_LOSS", "4", 1);
    desktop_start((const char *const[]){"view", "banner.glb", "--size", "64", NULL});
    unsetenv("LD_LIBRARY_PATH");
    assert_int_equal(desktop_finish(), 1);
    assert_contains(desktop_log(), "was lost");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_opens_on_the_model_with_a_list_of_keys_that_can_be_hidden),
        cmocka_unit_test(the_window_shows_what_render_draws),
        cmocka_unit_test(dragging_the_backdrop_orbits_and_the_other_button_pans),
        cmocka_unit_test(the_wheel_zooms),
        cmocka_unit_test(a_single_step_is_one_step_of_the_simulation_and_restarting_undoes_it),
        cmocka_unit_test(the_arrows_go_round_the_clips),
        cmocka_unit_test(space_plays_and_pauses_and_slow_motion_is_slow),
        cmocka_unit_test(wind_blows_the_cloth_unless_the_physics_is_off),
        cmocka_unit_test(number_keys_turn_overlays_on_and_off),
        cmocka_unit_test(dragging_the_cloth_lifts_it_and_letting_go_drops_it),
        cmocka_unit_test(saving_the_setup_reloads_it_and_a_broken_edit_keeps_the_last_good_one),
        cmocka_unit_test(a_resized_window_is_filled_and_framed_again),
        cmocka_unit_test(a_minimised_window_comes_back_with_what_was_saved_meanwhile),
        cmocka_unit_test(escape_closes_it_with_nothing_to_report),
        cmocka_unit_test(a_mesh_that_a_chain_moves_can_be_dragged_too),
        cmocka_unit_test(the_mouse_stirs_a_liquid_and_pours_the_chosen_one),
        cmocka_unit_test(saving_a_scene_reloads_it_and_a_broken_edit_keeps_the_last_good_one),
        cmocka_unit_test(
            the_mouse_scares_a_flock_and_a_saved_scene_leaves_its_boids_where_they_are),
        cmocka_unit_test(cloth_on_the_device_is_drawn_and_dragged_and_starts_again),
        cmocka_unit_test(a_liquid_on_the_device_is_stirred_and_poured),
        cmocka_unit_test(a_flock_on_the_device_is_scared_and_stays_where_it_is_through_a_reload),
        cmocka_unit_test(a_lost_device_ends_it_with_a_clear_error),
    };
    return cmocka_run_group_tests(tests, open_desktop, close_desktop);
}
