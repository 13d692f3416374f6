// Pixels against known geometry. The camera is 1 m from the plane z = 0 and sees 90 degrees, so
// that plane spans -1 to 1 over the picture's 100 pixels: a pixel is 2 cm.
#include "render/lettering.h"
#include "render/pixels.h"

#include <stdlib.h>

enum { SIDE = 100, BLACK = 0, WHITE = 0xffffff, RED = 0xff0000, GREEN = 0x00ff00, BLUE = 0x0000ff };

// sRGB encodes half of full light as 188.
enum { HALF = 0xbc };

static renderer *device;
static bwi_arena arena;

static int open_renderer(void **state) {
    (void)state;
    bw_error error;
    setenv("BILLOW_VALIDATE", "1", 1);
    bwi_arena_init(&arena, NULL, NULL);
    device = renderer_open(NULL, &error);
    if (!device) {
        fail_msg("%s", error.message);
    }
    return 0;
}

static frame frame_of(const surface *surfaces, uint32_t count) {
    return (frame){.width = SIDE,
                   .height = SIDE,
                   .camera = {.distance = 1, .field_of_view = BWI_PI / 2},
                   .to_light = {0, 0, 1},
                   .radius = 2,
                   .backdrop = pixel_from_hex(BLACK),
                   .surfaces = surfaces,
                   .surface_count = count};
}

// Any message from the validation layer fails here.
static picture draw(const frame *contents) {
    picture image;
    assert_ok(picture_create(&image, contents->width, contents->height, &arena, NULL));
    assert_ok(renderer_draw_picture(device, contents, &image, NULL));
    return image;
}

static picture draw_surfaces(const surface *surfaces, uint32_t count) {
    frame contents = frame_of(surfaces, count);
    return draw(&contents);
}

// An unlit square that faces +z.
static surface square(bw_vec3 center, float half_side, uint32_t hex) {
    static const bw_vec3 corners[] = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}};
    static const float uvs[] = {0, 1, 1, 1, 1, 0, 0, 0};
    static const uint32_t triangles[] = {0, 1, 2, 0, 2, 3};
    pixel color = pixel_from_hex(hex);
    return (surface){.vertex_count = 4,
                     .triangle_count = 2,
                     .positions = corners,
                     .uvs = uvs,
                     .triangles = triangles,
                     .placement = {{half_side, 0, 0}, {0, half_side, 0}, {0, 0, half_side}, center},
                     .finish = {.color = {srgb_to_linear(color.red), srgb_to_linear(color.green),
                                          srgb_to_linear(color.blue), 1},
                                .unlit = true}};
}

static surface centered_square(uint32_t hex) {
    return square(vec3(0, 0, 0), 0.8f, hex);
}

static void turn(surface *part, bw_vec3 rotation_vector) {
    bw_quat rotation = bwi_quat_from_rotation_vector(rotation_vector);
    part->placement.x = quat_rotate(rotation, part->placement.x);
    part->placement.y = quat_rotate(rotation, part->placement.y);
    part->placement.z = quat_rotate(rotation, part->placement.z);
}

static surface textured_square(const picture *image, sampling how) {
    surface part = centered_square(WHITE);
    part.finish.texture = renderer_add_texture(device, image, how, NULL);
    assert_non_null(part.finish.texture);
    return part;
}

static void assert_box(patch found, float left, float top, float right, float bottom) {
    assert_near(found.left, left, 0);
    assert_near(found.top, top, 0);
    assert_near(found.right, right, 0);
    assert_near(found.bottom, bottom, 0);
}

TEST(an_empty_frame_is_its_backdrop) {
    frame contents = frame_of(NULL, 0);
    contents.backdrop = pixel_from_hex(0x336699);
    picture image = draw(&contents);
    assert_int_equal(find_color(&image, 0x336699).area, SIDE * SIDE);
}

TEST(x_is_right_and_y_is_up_and_twice_as_far_is_half_as_large) {
    const surface parts[] = {square(vec3(0.4f, 0.6f, 0), 0.2f, RED),
                             square(vec3(-0.8f, -0.4f, -1), 0.2f, GREEN)};
    picture image = draw_surfaces(parts, 2);
    assert_box(find_color(&image, RED), 60, 10, 80, 30);
    assert_box(find_color(&image, GREEN), 25, 55, 35, 65);
}

TEST(a_wider_picture_shows_more_and_stretches_nothing) {
    surface part = square(vec3(1.4f, 0, 0), 0.2f, RED);
    frame contents = frame_of(&part, 1);
    contents.width = 2 * SIDE;
    picture image = draw(&contents);
    assert_box(find_color(&image, RED), 160, 40, 180, 60);
}

TEST(projecting_a_point_gives_the_pixel_that_it_is_drawn_at_from_any_angle) {
    uint64_t seed = 3;
    for (int i = 0; i < 6; i++) {
        bw_vec3 point = vec3(random_between(&seed, -1, 1), random_between(&seed, -1, 1), 0.5f);
        frame contents = frame_of(NULL, 0);
        contents.camera = (camera){{0.2f, 0.1f, 0},
                                   random_between(&seed, -3, 3),
                                   random_between(&seed, -1.5f, 1.5f),
                                   5,
                                   0.8f};
        contents.strokes = &(stroke){point, point, pixel_from_hex(RED), 8, 0};
        contents.stroke_count = 1;
        picture image = draw(&contents);
        screen_point place = camera_project(&contents.camera, SIDE, SIDE, point);
        assert_near(find_pixels(&image, is_red).x, place.x, 0.4);
        assert_near(find_pixels(&image, is_red).y, place.y, 0.4);
        assert_vec3_near(camera_unproject(&contents.camera, SIDE, SIDE, place), point, 1e-5);
    }
}

TEST(the_nearer_surface_wins_in_either_order_by_a_tenth_of_a_millimetre) {
    surface near = square(vec3(0, 0, 1e-4f), 0.4f, RED);
    const surface parts[] = {near, centered_square(GREEN), near};
    for (int first = 0; first < 2; first++) {
        picture image = draw_surfaces(parts + first, 2);
        assert_int_equal(find_color(&image, RED).area, 40 * 40);
    }
}

TEST(a_back_is_seen_only_when_two_sided_and_a_mirror_keeps_the_front) {
    surface parts[] = {square(vec3(-0.6f, 0, 0), 0.2f, RED), square(vec3(0, 0, 0), 0.2f, GREEN),
                       square(vec3(0.6f, 0, 0), 0.2f, BLUE)};
    turn(&parts[0], vec3(0, BWI_PI, 0));
    turn(&parts[1], vec3(0, BWI_PI, 0));
    parts[1].finish.two_sided = true;
    parts[2].placement.x.x *= -1;
    picture image = draw_surfaces(parts, 3);
    assert_int_equal(find_color(&image, RED).area, 0);
    assert_int_equal(find_color(&image, GREEN).area, 20 * 20);
    assert_int_equal(find_color(&image, BLUE).area, 20 * 20);
}

TEST(both_sides_of_cloth_are_lit_alike_with_normals_or_without) {
    static const bw_vec3 normals[] = {{0, 0, 1}, {0, 0, 1}, {0, 0, 1}, {0, 0, 1}};
    surface part = centered_square(0x808080);
    part.finish.unlit = false;
    part.finish.two_sided = true;
    picture front = draw_surfaces(&part, 1);
    assert_above(picture_at(&front, 50, 50)->green, 0x80);
    for (int i = 0; i < 3; i++) {
        turn(&part, vec3(0, BWI_PI, 0));
        part.normals = i > 0 ? normals : NULL;
        picture other = draw_surfaces(&part, 1);
        assert_int_equal(find_changes(&front, &other, 2).area, 0);
    }
}

TEST(a_surface_darkens_steadily_as_the_light_leaves_it_and_never_shades_itself) {
    surface part = centered_square(0x909090);
    part.finish.unlit = false;
    frame contents = frame_of(&part, 1);
    int brighter = 256;
    for (int degrees = 0; degrees <= 80; degrees += 20) {
        float angle = (float)degrees * BWI_PI / 180;
        contents.to_light = vec3(sinf(angle), 0, cosf(angle));
        picture image = draw(&contents);
        assert_below(picture_at(&image, 50, 50)->red, brighter - 1);
        brighter = picture_at(&image, 50, 50)->red;
        for (uint32_t x = 15; x < 85; x++) {
            assert_below(color_distance(*picture_at(&image, x, 50), *picture_at(&image, x + 1, 50)),
                         1);
        }
    }
}

TEST(an_edge_through_the_middle_of_a_pixel_gives_it_half_the_light) {
    surface part = square(vec3(0.01f, 0, 0), 0.4f, WHITE);
    picture image = draw_surfaces(&part, 1);
    assert_color(&image, 29, 50, BLACK);
    assert_color(&image, 30, 50, HALF * 0x010101);
    assert_color(&image, 31, 50, WHITE);
}

TEST(a_turned_square_gives_as_much_light_as_its_area) {
    surface part = square(vec3(0, 0, 0), 0.5f, WHITE);
    turn(&part, vec3(0, 0, 0.3f));
    picture image = draw_surfaces(&part, 1);
    double light = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        light += srgb_to_linear(image.pixels[i].red);
    }
    assert_near(light, 50 * 50, 5);
    uint32_t blended =
        SIDE * SIDE - find_color(&image, WHITE).area - find_color(&image, BLACK).area;
    assert_above(blended, 100); // Its outline is 200 pixels long.
}

TEST(a_texture_is_upright_and_keeps_its_colours) {
    pixel texels[] = {pixel_from_hex(RED), pixel_from_hex(GREEN), pixel_from_hex(BLUE),
                      pixel_from_hex(0x804020)};
    surface part = textured_square(&(picture){2, 2, texels}, (sampling){.blocky = true});
    picture image = draw_surfaces(&part, 1);
    assert_box(find_color(&image, RED), 10, 10, 50, 50);
    assert_box(find_color(&image, GREEN), 50, 10, 90, 50);
    assert_box(find_color(&image, BLUE), 10, 50, 50, 90);
    assert_box(find_color(&image, 0x804020), 50, 50, 90, 90);
}

TEST(a_texture_repeats_clamps_or_mirrors_past_its_edge) {
    static const float twice_across[] = {0, 1, 2, 1, 2, 0, 0, 0};
    static const uint32_t last_quarters[][2] = {
        [WRAP_REPEAT] = {RED, GREEN}, [WRAP_CLAMP] = {GREEN, GREEN}, [WRAP_MIRROR] = {GREEN, RED}};
    pixel texels[] = {pixel_from_hex(RED), pixel_from_hex(GREEN)};
    for (wrapping wrap = WRAP_REPEAT; wrap <= WRAP_MIRROR; wrap++) {
        surface part = textured_square(&(picture){2, 1, texels}, (sampling){wrap, .blocky = true});
        part.uvs = twice_across;
        picture image = draw_surfaces(&part, 1);
        assert_color(&image, 60, 50, last_quarters[wrap][0]);
        assert_color(&image, 80, 50, last_quarters[wrap][1]);
    }
}

TEST(a_pattern_finer_than_the_pixels_shows_its_mean_light) {
    picture stripes;
    assert_ok(picture_create(&stripes, 512, 512, &arena, NULL));
    for (int i = 0; i < 512 * 512; i++) {
        stripes.pixels[i] = pixel_from_hex(i % 2 ? WHITE : BLACK);
    }
    surface part = textured_square(&stripes, (sampling){0});
    picture image = draw_surfaces(&part, 1);
    assert_int_equal(find_color(&image, HALF * 0x010101).area, 80 * 80);
}

TEST(the_finish_the_texture_and_the_vertices_multiply_as_light) {
    static const float colors[] = {1, 1, 0.5f, 1, 1, 1, 0.5f, 1, 1, 1, 0.5f, 1, 1, 1, 0.5f, 1};
    surface part = textured_square(&(picture){1, 1, &(pixel){255, HALF, 255, 255}}, (sampling){0});
    part.colors = colors;
    part.finish.color[0] = 0.5f;
    picture image = draw_surfaces(&part, 1);
    assert_color(&image, 50, 50, HALF * 0x010101);
}

static surface half_clear_square(opacity kind) {
    pixel texels[] = {{255, 0, 0, 128}, {255, 0, 0, 255}};
    surface part = textured_square(&(picture){2, 1, texels}, (sampling){.blocky = true});
    part.finish.opacity = kind;
    part.finish.cutoff = 0.6f;
    return part;
}

TEST(alpha_is_ignored_or_cuts_a_hole_or_blends) {
    static const uint32_t clear_halves[] = {
        [OPACITY_SOLID] = RED, [OPACITY_MASKED] = BLUE, [OPACITY_BLENDED] = HALF * 0x010001};
    for (opacity kind = OPACITY_SOLID; kind <= OPACITY_BLENDED; kind++) {
        const surface parts[] = {half_clear_square(kind), square(vec3(0, 0, -0.1f), 1, BLUE)};
        picture image = draw_surfaces(parts, 2);
        assert_color(&image, 30, 50, clear_halves[kind]);
        assert_color(&image, 70, 50, RED);
    }
}

// Seen from 1 m above the ground, with the light from the left at 45 degrees. The caster lies
// level at a height of 0.5 m, out of the camera's sight, so its shadow is 0.5 m to its right.
static patch find_shadow(surface caster, surface *receiver) {
    turn(&caster, vec3(-BWI_PI / 2, 0, 0));
    caster.placement = affine_scale(&caster.placement, 0.25f);
    caster.placement.origin = vec3(-0.9f, 0.5f, 0.3f);
    const surface parts[] = {receiver ? *receiver : (surface){0}, caster};
    frame contents = frame_of(parts, 1);
    contents.camera.pitch = BWI_PI / 2;
    contents.to_light = vec3_unit(vec3(-1, 1, 0));
    contents.ground = (ground){.shown = !receiver, .cell = 100, .scroll = {50, 50}};
    picture bare = draw(&contents);
    contents.surface_count = 2;
    picture shaded = draw(&contents);
    patch shadow = find_changes(&bare, &shaded, 25);
    uint32_t x = (uint32_t)shadow.x;
    uint32_t y = (uint32_t)shadow.y;
    assert_below(picture_at(&shaded, x, y)->green, picture_at(&bare, x, y)->green - 30);
    assert_above(find_changes(&bare, &shaded, 3).area, 1.1 * shadow.area); // Its edge is soft.
    return shadow;
}

TEST(a_shadow_falls_on_the_ground_where_the_light_is_blocked) {
    patch shadow = find_shadow(centered_square(RED), NULL);
    assert_near(shadow.x, 30, 1);
    assert_near(shadow.y, 65, 1);
    assert_near(shadow.bottom - shadow.top, 20, 2);
}

TEST(a_shadow_falls_on_other_surfaces_too) {
    surface floor = square(vec3(0, 0, 0), 1, 0xa0a0a0);
    floor.finish.unlit = false;
    turn(&floor, vec3(-BWI_PI / 2, 0, 0));
    patch shadow = find_shadow(centered_square(RED), &floor);
    assert_near(shadow.x, 30, 1.6); // Surfaces look up their shadow a little above themselves.
    assert_near(shadow.y, 65, 1);
}

TEST(light_passes_through_a_masked_hole) {
    patch shadow = find_shadow(half_clear_square(OPACITY_MASKED), NULL);
    assert_near(shadow.x, 35, 1);
    assert_near(shadow.right - shadow.left, 10, 2);
}

TEST(what_sinks_below_the_ground_stays_in_sight) {
    surface part = square(vec3(0, -0.6f, 0), 0.2f, RED);
    frame contents = frame_of(&part, 1);
    contents.ground = (ground){.shown = true, .height = -0.2f, .cell = 1};
    picture image = draw(&contents);
    assert_int_equal(find_color(&image, RED).area, 20 * 20);
    assert_above(picture_at(&image, 20, 80)->blue, 30);
}

TEST(a_line_keeps_its_width_and_is_faint_where_it_is_hidden) {
    const stroke lines[] = {{{-0.8f, 0, 0}, {0.8f, 0, 0}, pixel_from_hex(RED), 4, 0},
                            {{-1.6f, 0.8f, -1}, {1.6f, 0.8f, -1}, pixel_from_hex(GREEN), 4, 0.5f}};
    surface cover = square(vec3(0.5f, 0, 0), 0.5f, BLACK);
    frame contents = frame_of(&cover, 1);
    contents.strokes = lines;
    contents.stroke_count = 2;
    picture image = draw(&contents);
    assert_box(find_color(&image, RED), 9, 48, 91, 52);
    assert_box(find_color(&image, GREEN), 9, 28, 50, 32);
    assert_color(&image, 70, 30, HALF * 0x000100);
}

TEST(a_line_that_passes_the_camera_is_cut_rather_than_folded_back) {
    frame contents = frame_of(NULL, 0);
    contents.strokes = &(stroke){{0.2f, 0, 0}, {0.2f, 0, 3}, pixel_from_hex(RED), 4, 0};
    contents.stroke_count = 1;
    picture image = draw(&contents);
    assert_box(find_color(&image, RED), 59, 48, SIDE, 52);
}

TEST(a_tint_covers_the_surface_that_it_lies_on) {
    const pixel green = pixel_from_hex(GREEN);
    const tint corners[] = {
        {{-0.4f, -0.4f, 0}, green}, {{-0.4f, 0.4f, 0}, green}, {{0.4f, -0.4f, 0}, green}};
    surface part = centered_square(RED);
    frame contents = frame_of(&part, 1);
    contents.tints = corners;
    contents.tint_count = 3;
    picture image = draw(&contents);
    assert_int_equal(find_color(&image, GREEN).area, 40 * 39 / 2);
    assert_color(&image, 35, 65, GREEN);
}

static lettering start_lettering(const char *font_path) {
    lettering text;
    assert_ok(
        lettering_create(&text, device, font_create(font_path, 24, &arena, NULL), &arena, NULL));
    return text;
}

static picture draw_lettering(const lettering *text) {
    frame contents = frame_of(NULL, 0);
    lettering_attach(text, &contents);
    return draw(&contents);
}

TEST(text_is_upright_and_as_wide_as_measured_with_a_font_or_without) {
    const char *paths[] = {font_find(), NULL, BILLOW_SOURCE_DIR "/LICENSE"};
    for (int i = 0; i < 3; i++) {
        lettering text = start_lettering(paths[i]);
        lettering_line(&text, 10, 20, 80, pixel_from_hex(RED), "LLL");
        picture image = draw_lettering(&text);
        patch ink = find_pixels(&image, is_red);
        assert_near(ink.left, 10, 3);
        assert_near(ink.right, 10 + lettering_measure(&text, "LLL"), 4);
        assert_true(ink.top > 20 && ink.bottom < 44);
        assert_above(ink.y, (ink.top + ink.bottom) / 2 + 0.5f); // An L is heavy at its foot.
    }
}

TEST(a_notice_wraps_inside_its_box_even_with_long_words_and_broken_text) {
    lettering text = start_lettering(font_find());
    lettering_notice(&text, 5, 98, 90, pixel_from_hex(BLUE), "a \xff\xc3 WWWWWW");
    picture image = draw_lettering(&text);
    patch paper = find_color(&image, BLUE);
    patch ink = find_color(&image, WHITE);
    assert_true(paper.left == 5 && paper.right == 95 && paper.bottom == 98);
    assert_true(ink.left > 5 && ink.right < 95 && ink.top > paper.top && ink.bottom < 98);
    assert_above(ink.bottom - ink.top, 24);
}

TEST(a_size_of_zero_or_past_the_limit_is_refused_and_the_renderer_goes_on) {
    bw_error error;
    frame contents = frame_of(NULL, 0);
    contents.width = 0;
    renderer_draw_picture(device, &contents, &(picture){0}, &error);
    assert_error(&error, BW_ERROR_OUT_OF_RANGE, "0 x 100 has no pixels");
    contents.width = PICTURE_MAX_SIDE + 1;
    renderer_draw_picture(device, &contents, &(picture){0}, &error);
    assert_error(&error, BW_ERROR_LIMIT, "limit of 8192");
    assert_null(renderer_add_texture(device, &(picture){0}, (sampling){0}, NULL));
    contents.width = PICTURE_MAX_SIDE;
    contents.height = 1;
    picture image = draw(&contents);
    assert_int_equal(find_color(&image, BLACK).area, PICTURE_MAX_SIDE);
}

TEST(closing_leaves_no_vulkan_object_behind) {
    bwi_arena_free(&arena);
    assert_ok(renderer_close(device, NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_empty_frame_is_its_backdrop),
        cmocka_unit_test(x_is_right_and_y_is_up_and_twice_as_far_is_half_as_large),
        cmocka_unit_test(a_wider_picture_shows_more_and_stretches_nothing),
        cmocka_unit_test(projecting_a_point_gives_the_pixel_that_it_is_drawn_at_from_any_angle),
        cmocka_unit_test(the_nearer_surface_wins_in_either_order_by_a_tenth_of_a_millimetre),
        cmocka_unit_test(a_back_is_seen_only_when_two_sided_and_a_mirror_keeps_the_front),
        cmocka_unit_test(both_sides_of_cloth_are_lit_alike_with_normals_or_without),
        cmocka_unit_test(a_surface_darkens_steadily_as_the_light_leaves_it_and_never_shades_itself),
        cmocka_unit_test(an_edge_through_the_middle_of_a_pixel_gives_it_half_the_light),
        cmocka_unit_test(a_turned_square_gives_as_much_light_as_its_area),
        cmocka_unit_test(a_texture_is_upright_and_keeps_its_colours),
        cmocka_unit_test(a_texture_repeats_clamps_or_mirrors_past_its_edge),
        cmocka_unit_test(a_pattern_finer_than_the_pixels_shows_its_mean_light),
        cmocka_unit_test(the_finish_the_texture_and_the_vertices_multiply_as_light),
        cmocka_unit_test(alpha_is_ignored_or_cuts_a_hole_or_blends),
        cmocka_unit_test(a_shadow_falls_on_the_ground_where_the_light_is_blocked),
        cmocka_unit_test(a_shadow_falls_on_other_surfaces_too),
        cmocka_unit_test(light_passes_through_a_masked_hole),
        cmocka_unit_test(what_sinks_below_the_ground_stays_in_sight),
        cmocka_unit_test(a_line_keeps_its_width_and_is_faint_where_it_is_hidden),
        cmocka_unit_test(a_line_that_passes_the_camera_is_cut_rather_than_folded_back),
        cmocka_unit_test(a_tint_covers_the_surface_that_it_lies_on),
        cmocka_unit_test(text_is_upright_and_as_wide_as_measured_with_a_font_or_without),
        cmocka_unit_test(a_notice_wraps_inside_its_box_even_with_long_words_and_broken_text),
        cmocka_unit_test(a_size_of_zero_or_past_the_limit_is_refused_and_the_renderer_goes_on),
        cmocka_unit_test(closing_leaves_no_vulkan_object_behind),
    };
    return cmocka_run_group_tests(tests, open_renderer, NULL);
}
