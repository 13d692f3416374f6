// `billow render`, `check --report` and `demo --watch`, run as a user would.
#include "formats/file.h"
#include "render/banner.h"
#include "render/pixels.h"
#include "support/program.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FROM_THE_FRONT "--size", "120", "--yaw", "0", "--pitch", "0"
#define DRESSED "banner.glb", "--setup", "banner.json"

#define render_png(...) read_png(run_billow("render", __VA_ARGS__, "-o", "out.png"), "out.png")

static bwi_arena arena;

static byte_span read_output(program_run run, const char *name) {
    if (run.exit_code != 0 || strstr(run.err, "Validation")) {
        fail_msg("exit code %d: %s", run.exit_code, run.err);
    }
    byte_span file;
    assert_ok(file_read(program_path(name), SIZE_MAX / 8, &arena, &file, NULL));
    return file;
}

static picture read_png(program_run run, const char *name) {
    picture image;
    assert_ok(picture_decode(&image, read_output(run, name), &arena, NULL));
    return image;
}

static void assert_refused(program_run run, int exit_code, const char *part) {
    assert_int_equal(run.exit_code, exit_code);
    assert_contains(run.err, part);
}

static float height_of(patch found) {
    return found.bottom - found.top;
}

static float width_of(patch found) {
    return found.right - found.left;
}

TEST(a_model_with_no_garment_is_drawn_whole_upright_and_in_proportion) {
    picture image = render_png("banner.glb", FROM_THE_FRONT);
    patch cloth = find_pixels(&image, is_red);
    patch rod = find_pixels(&image, is_blue);
    assert_true(image.width == 120 && image.height == 120);
    assert_true(rod.left > 2 && rod.right < 118 && width_of(rod) > 90);
    assert_near(width_of(cloth), width_of(rod) / 1.4, 2);
    assert_near(height_of(cloth), width_of(cloth), 2);
    assert_near(cloth.top, rod.bottom, 1);
    assert_near(cloth.x, 60, 1);
}

TEST(a_one_sided_mesh_is_seen_from_behind_once_it_is_cloth) {
    picture bare = render_png("banner.glb", "--size", "60", "--yaw", "180");
    picture dressed = render_png(DRESSED, "--size", "60", "--yaw", "180", "--hide", "Rod");
    assert_true(find_pixels(&bare, is_red).area == 0 && find_pixels(&bare, is_blue).area > 50);
    assert_true(find_pixels(&dressed, is_red).area > 500);
    assert_int_equal(find_pixels(&dressed, is_blue).area, 0);
}

TEST(an_old_vrm_is_seen_from_its_front_which_is_minus_z) {
    banner_write("turned.glb", (bwi_affine){{-1, 0, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 0}});
    asset *turned = asset_read(program_path("turned.glb"), NULL, NULL);
    json_object_set_new(turned->document->json, "extensions", json_pack("{s{}}", "VRM"));
    assert_ok(gltf_document_write(turned->document, program_path("old.vrm"), NULL));
    asset_destroy(turned);
    picture back = render_png("turned.glb", FROM_THE_FRONT);
    picture front = render_png("old.vrm", FROM_THE_FRONT);
    assert_int_equal(find_pixels(&back, is_red).area, 0);
    assert_above(find_pixels(&front, is_red).area, 2000);
}

TEST(centimetres_with_z_up_look_the_same_as_metres_with_y_up) {
    banner_write("blender.glb", (bwi_affine){{100, 0, 0}, {0, 0, 100}, {0, -100, 0}, {0, 0, 0}});
    write_text("blender.json", BANNER_SETUP("\"unit\": 0.01, \"up\": [0, 0, 1], "));
    picture image =
        render_png("blender.glb", "--setup", "blender.json", FROM_THE_FRONT, "--show", "particles");
    patch rod = find_pixels(&image, is_blue);
    patch moving = find_pixels(&image, is_green);
    assert_between(width_of(rod), 90, 116);
    assert_near(width_of(moving), width_of(rod) / 1.4 + 3, 3);
    assert_near(moving.bottom - rod.bottom, width_of(rod) / 1.4 + 2, 3);
}

TEST(a_sheet_has_a_row_for_each_clip_and_the_camera_follows_their_travel) {
    picture sheet = render_png("banner.glb", "--clip", "Stride", "--clip", BANNER_DASH, "--sheet",
                               "3", "--yaw", "0", "--size=160");
    assert_true(sheet.width == 3 * 160 && sheet.height == 2 * 160);
    for (uint32_t i = 0; i < 6; i++) {
        picture tile = crop(&sheet, i % 3 * 160, i / 3 * 160, 160, 160, &arena);
        patch cloth = find_pixels(&tile, is_red);
        assert_near(cloth.x, 80, 5);
        assert_above(width_of(cloth), 60);
    }
}

TEST(compare_puts_the_stiff_animation_left_of_the_blown_cloth) {
    picture both =
        render_png(DRESSED, "--compare", "--wind", "0,0,-8", "--yaw", "60", "--size", "150");
    picture left = crop(&both, 0, 0, 150, 150, &arena);
    picture right = crop(&both, 150, 0, 150, 150, &arena);
    patch stiff = find_pixels(&left, is_red);
    patch rod = find_pixels(&left, is_blue);
    assert_int_equal(both.width, 300);
    assert_near(stiff.x, rod.x, 4);
    assert_below(stiff.bottom, 148);
    assert_above(find_pixels(&right, is_red).x, stiff.x + 10); // -z is to the right from here.
    assert_near(find_pixels(&right, is_blue).x, rod.x, 2);
}

TEST(each_overlay_is_drawn_where_its_subject_is) {
    static const char *const on_cloth[] = {"particles", "constraints", "tethers", "mask",
                                           "stretch"};
    write_text("ball.json", BANNER_SETUP(BANNER_COLLIDER));
    picture plain = render_png("banner.glb", "--setup", "ball.json", FROM_THE_FRONT);
    patch cloth = find_pixels(&plain, is_red);
    for (size_t i = 0; i < sizeof on_cloth / sizeof *on_cloth; i++) {
        picture shown = render_png("banner.glb", "--setup", "ball.json", FROM_THE_FRONT, "--show",
                                   on_cloth[i], "--set", "max_distance=0.5");
        patch marked = find_changes(&plain, &shown, 60);
        assert_near(marked.left, cloth.left, 4);
        assert_near(marked.right, cloth.right, 4);
        assert_near(marked.bottom, cloth.bottom,
                    0.2 * height_of(cloth)); // Some of a heat map is red.
    }
    picture shown =
        render_png("banner.glb", "--setup", "ball.json", FROM_THE_FRONT, "--show=colliders");
    patch ball = find_changes(&plain, &shown, 40);
    assert_near((ball.left + ball.right) / 2, cloth.x + 0.65 * width_of(cloth), 2);
    assert_near(height_of(ball), 0.2 * width_of(cloth), 3);
}

static uint32_t step_between(const played_gif *played, uint32_t index) {
    return find_changes(&played->pictures[index], &played->pictures[(index + 1) % played->count], 4)
        .area;
}

// With no damping, a cloth that starts at rest swings at its own rate, which is not the clip's.
TEST(a_gif_lasts_as_long_as_its_loop_and_ends_where_it_starts) {
    program_run run = run_billow("render", DRESSED, "--clip", "Stride", "--settle", "0", "--size",
                                 "100", "--fps", "50", "--duration", "0.7", "-o", "OUT.GIF");
    played_gif played = play_gif(read_output(run, "OUT.GIF"), &arena);
    assert_int_equal(played.count, 40);
    uint32_t largest = 0;
    for (uint32_t i = 0; i + 1 < played.count; i++) {
        assert_int_equal(played.milliseconds[i], 20);
        largest = max_u32(largest, step_between(&played, i));
    }
    assert_between(step_between(&played, played.count - 1), 1, largest);
    patch first = find_pixels(&played.pictures[0], is_red);
    patch last = find_pixels(&played.pictures[played.count - 1], is_red);
    assert_near(last.x, first.x, 1);
    assert_near(last.bottom, first.bottom, 1);
}

TEST(the_ground_slides_by_and_is_back_in_place_after_a_loop) {
    const char *const times[] = {"0", "0.1", "0.4"};
    picture moments[3];
    for (int i = 0; i < 3; i++) {
        moments[i] = render_png(DRESSED, "--hide", "Banner", "--clip", "Stride", "--pitch", "60",
                                "--size", "100", "--time", times[i]);
    }
    assert_above(find_changes(&moments[0], &moments[1], 3).area, 100);
    assert_int_equal(find_changes(&moments[0], &moments[2], 3).area, 0);
}

static void write_textured_square(void) {
    write_text("square.obj", "mtllib square.mtl\nusemtl Paint\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
                             "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n");
    write_text("square.mtl", "newmtl Paint\nKd 1 1 1\nmap_Kd paint.png\n");
}

TEST(a_texture_from_a_file_is_upright_and_a_missing_or_damaged_one_is_a_warning) {
    write_textured_square();
    program_run run = run_billow("render", "square.obj", FROM_THE_FRONT, "-o", "out.png");
    assert_contains(run.err, "paint.png");
    picture missing = read_png(run, "out.png");
    assert_above(picture_at(&missing, 60, 60)->red, 180);

    write_text("paint.png", "\x89PNG\r\n\x1a\n and then nonsense");
    run = run_billow("render", "square.obj", FROM_THE_FRONT, "-o", "out.png");
    assert_contains(run.err, "paint.png\" is left out: it is damaged");
    picture damaged = read_png(run, "out.png");
    assert_int_equal(find_changes(&missing, &damaged, 0).area, 0);

    pixel texels[16] = {[5] = {255, 0, 0, 255}, [9] = {0, 255, 0, 255}};
    byte_buffer png = {.arena = &arena};
    assert_ok(picture_encode_png(&(picture){4, 4, texels}, &png, NULL));
    program_write("paint.png", png.data, png.size);
    picture painted = render_png("square.obj", FROM_THE_FRONT);
    patch red = find_pixels(&painted, is_red);
    assert_true(red.area > 0 && red.x < 55 && red.y < 55);
    assert_above(find_pixels(&painted, is_green).y, 65);
}

// The picture is a TGA of one pixel. Where it is red, the mask fixes every vertex.
TEST(a_setups_mask_is_read_from_a_picture_beside_it) {
    write_text("patch.obj", "o Patch\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0.5 0.5\nf 1/1 2/1 3/1\n");
    write_text("masked.json", "{\"garments\": [{\"meshes\": \"Patch\", \"proxy\": false, "
                              "\"fixed\": [{\"vertices\": [2]}, {\"texture\": \"mask.tga\"}]}]}");
    const char *const words[] = {"cook", "patch.obj",    "--setup", "masked.json",
                                 "-o",   "patch.billow", NULL};
    assert_refused(run_program(NULL, words), 1, "\"mask.tga\" is missing");
    for (int red = 0; red < 2; red++) {
        const uint8_t tga[21] = {[2] = 2, [12] = 1, [14] = 1, [16] = 24, [20] = red ? 255 : 0};
        program_write("mask.tga", tga, sizeof tga);
        program_run run = run_program(NULL, words);
        assert_int_equal(run.exit_code, 0);
        assert_int_equal(strstr(run.err, "every vertex is fixed") != NULL, red);
    }
}

TEST(a_bad_choice_is_named_and_leaves_the_last_picture_alone) {
    static const struct {
        const char *option, *value;
        int exit_code;
        const char *message;
    } cases[] = {
        {"--size", "0x100", 2, "--size: a picture of 0 x 100 has no pixels"},
        {"--size", "100x8193", 2, "limit of 8192"},
        {"--size", "4294967297", 2, "from 1 to 8192"},
        {"--size", "-5", 2, "as in 640x480"},
        {"--size", "64x", 2, "as in 640x480"},
        {"--show", "particles,colider", 2, "\"colider\"; the nearest are \"colliders\""},
        {"--mask", "dampng", 2, "\"damping\""},
        {"--up", "0,0,0", 2, "no length"},
        {"--duration", "1", 2, "needs --sheet"},
        {"--hide", "Rood", 1, "\"Rod\""},
        {"--clip", "Swey", 1, "\"Sway\""},
        {"--proxy", "Rod=20", 1, "no such garment"},
        {"--sheet", "1000", 1, "limit of 8192"},
    };
    write_text("kept.png", "kept");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_refused(
            run_billow("render", "banner.glb", cases[i].option, cases[i].value, "-o", "kept.png"),
            cases[i].exit_code, cases[i].message);
    }
    assert_refused(
        run_billow("render", "banner.glb", "--clip", BANNER_DASH, "--time", "2", "-o", "kept.png"),
        1, "past the end");
    assert_string_equal(program_read("kept.png", NULL), "kept");
    assert_refused(run_billow("render", "banner.glb", "-o", "out.jpg"), 2, ".png or .gif");
    assert_refused(run_billow("render", "banner.glb", "-o", "no/out.png"), 1, "no/out.png");
    assert_refused(run_billow("render", "banner.glb", "--duration", "600", "-o", "out.gif"), 1,
                   "past a GIF's limit");
}

// Runs the program with one more variable in its environment.
#define run_with(name, value, ...) (setenv(name, value, 1), forget(name, run_billow(__VA_ARGS__)))

static program_run forget(const char *variable, program_run run) {
    unsetenv(variable);
    return run;
}

TEST(what_the_machine_lacks_is_named_and_other_commands_do_without_it) {
    // The dynamic linker finds these empty files first, and looks no further.
    char folder[1024];
    snprintf(folder, sizeof folder, "%s", program_path(""));
    write_text("libvulkan.so.1", "");
    write_text("libvulkan.so", "");
    write_text("libglfw.so.3", "");
    assert_refused(run_with("LD_LIBRARY_PATH", folder, "render", "banner.glb", "-o", "out.png"), 1,
                   "apt install libvulkan1");
    assert_refused(run_with("LD_LIBRARY_PATH", folder, "view", "banner.glb"), 1,
                   "apt install libglfw3");
    assert_int_equal(
        run_with("LD_LIBRARY_PATH", folder, "bake", DRESSED, "-o", "out.glb").exit_code, 0);
    assert_refused(
        run_with("VK_ICD_FILENAMES", "none.json", "render", "banner.glb", "-o", "out.png"), 1,
        "apt install mesa-vulkan-drivers");
    assert_refused(run_with("VK_LAYER_PATH", folder, "render", "banner.glb", "-o", "out.png"), 1,
                   "apt install vulkan-validationlayers");
    assert_refused(run_with("BILLOW_DEVICE", "Abacus", "render", "banner.glb", "-o", "out.png"), 1,
                   "no graphics device is named \"Abacus\"");
    assert_refused(run_billow("view", "banner.glb"), 1, "`billow render` needs no display");
}

TEST(a_device_lost_at_any_point_is_a_clear_error_that_leaves_the_last_picture_alone) {
    static const char *const moments[] = {"0", "1", "3"};
    write_text("kept.gif", "kept");
    for (int i = 0; i < 3; i++) {
        setenv("SUBMISSIONS_BEFORE_LOSS", moments[i], 1);
        program_run run = run_with("LD_LIBRARY_PATH", FAILING_VULKAN_FOLDER, "render", DRESSED,
                                   "--size", "32", "-o", "kept.gif");
        assert_refused(run, 1, "was lost");
        assert_null(strstr(run.err, "Validation"));
        assert_string_equal(program_read("kept.gif", NULL), "kept");
    }
}

static uint32_t count_marked(const char *name) {
    picture image = read_png((program_run){.err = ""}, name);
    assert_above(find_pixels(&image, is_blue).area, 50);
    return find_color(&image, 0xff2bd6).area;
}

TEST(a_report_marks_offenders_only_in_clips_that_have_them_and_stays_in_its_folder) {
    program_run run = run_billow("check", DRESSED, "--clip", "Sway", "--max-stretch", "1",
                                 "--max-jitter", "0.5", "--report", "new/report");
    assert_int_equal(run.exit_code, 0);
    assert_int_equal(count_marked("new/report/00-Sway.png"), 0);
    run = run_billow("check", DRESSED, "--clip", BANNER_DASH, "--set", "stretch_compliance=0.1",
                     "--max-stretch", "0.001", "--report", "new/report", "--json");
    assert_int_equal(run.exit_code, 1);
    assert_contains(run.out, "\"picture\": \"new/report/02-___Dash__.png\"");
    assert_above(count_marked("new/report/02-___Dash__.png"), 100);
}

TEST(the_demo_still_succeeds_where_nothing_can_draw_it) {
    program_run run =
        run_with("VK_ICD_FILENAMES", "none.json", "demo", "flag", "--watch", "-o", "demo");
    assert_refused(run, 0, "apt install mesa-vulkan-drivers");
    assert_contains(run.out, "as a GIF");
    assert_non_null(program_read("demo/flag-baked.glb", NULL));
}

TEST(the_knight_is_drawn_with_its_texture) {
    picture image = render_png(asset_path("characters/Knight.glb"), "--garment", "Knight_Cape",
                               "--clip", "Running_A", "--yaw", "180", "--size", "100");
    assert_above(find_pixels(&image, is_red).area, 200); // The cape is red only in the texture.
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_model_with_no_garment_is_drawn_whole_upright_and_in_proportion),
        cmocka_unit_test(a_one_sided_mesh_is_seen_from_behind_once_it_is_cloth),
        cmocka_unit_test(an_old_vrm_is_seen_from_its_front_which_is_minus_z),
        cmocka_unit_test(centimetres_with_z_up_look_the_same_as_metres_with_y_up),
        cmocka_unit_test(a_sheet_has_a_row_for_each_clip_and_the_camera_follows_their_travel),
        cmocka_unit_test(compare_puts_the_stiff_animation_left_of_the_blown_cloth),
        cmocka_unit_test(each_overlay_is_drawn_where_its_subject_is),
        cmocka_unit_test(a_gif_lasts_as_long_as_its_loop_and_ends_where_it_starts),
        cmocka_unit_test(the_ground_slides_by_and_is_back_in_place_after_a_loop),
        cmocka_unit_test(
            a_texture_from_a_file_is_upright_and_a_missing_or_damaged_one_is_a_warning),
        cmocka_unit_test(a_setups_mask_is_read_from_a_picture_beside_it),
        cmocka_unit_test(a_bad_choice_is_named_and_leaves_the_last_picture_alone),
        cmocka_unit_test(what_the_machine_lacks_is_named_and_other_commands_do_without_it),
        cmocka_unit_test(
            a_device_lost_at_any_point_is_a_clear_error_that_leaves_the_last_picture_alone),
        cmocka_unit_test(
            a_report_marks_offenders_only_in_clips_that_have_them_and_stays_in_its_folder),
        cmocka_unit_test(the_demo_still_succeeds_where_nothing_can_draw_it),
        cmocka_unit_test(the_knight_is_drawn_with_its_texture),
    };
    unsetenv("DISPLAY");
    unsetenv("WAYLAND_DISPLAY");
    bwi_arena_init(&arena, NULL, NULL);
    int failures = cmocka_run_group_tests(tests, banner_prepare, NULL);
    bwi_arena_free(&arena);
    return failures;
}
