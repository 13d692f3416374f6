#include "render/gif.h"
#include "render/pixels.h"

#include <string.h>

static bwi_arena arena;

static picture blank(uint32_t width, uint32_t height, uint32_t hex) {
    picture image;
    assert_ok(picture_create(&image, width, height, &arena, NULL));
    picture_fill(&image, pixel_from_hex(hex));
    return image;
}

// Random pixels of 200 colours, which do not compress.
static picture noise(uint32_t width, uint32_t height, uint64_t seed) {
    picture image = blank(width, height, 0);
    for (uint32_t i = 0; i < width * height; i++) {
        image.pixels[i] = pixel_from_hex(random_below(&seed, 200) * 83777);
    }
    return image;
}

static byte_span png_of(const picture *image) {
    byte_buffer file = {.arena = &arena};
    assert_ok(picture_encode_png(image, &file, NULL));
    return bytes_span(&file);
}

static byte_span gif_of(const picture *pictures, uint32_t count, float rate) {
    float *seconds = bwi_new(&arena, float, count);
    for (uint32_t i = 0; i < count; i++) {
        seconds[i] = 1 / rate;
    }
    byte_buffer file = {.arena = &arena};
    assert_ok(gif_encode(pictures, seconds, count, &file, NULL));
    return bytes_span(&file);
}

TEST(a_png_keeps_every_pixel) {
    picture original = noise(37, 21, 1);
    picture read;
    assert_ok(picture_decode(&read, png_of(&original), &arena, NULL));
    assert_int_equal(find_changes(&original, &read, 0).area, 0);
}

TEST(an_image_cut_short_is_an_error) {
    picture original = noise(16, 16, 2);
    byte_span file = png_of(&original);
    for (size_t size = 0; size + 12 < file.size; size += 7) {
        bw_error error;
        picture_decode(&(picture){0}, (byte_span){file.data, size}, &arena, &error);
        assert_error(&error, BW_ERROR_CORRUPT, "damaged");
    }
}

TEST(an_image_past_the_limit_is_refused_before_it_is_decoded) {
    picture original = blank(1, 1, 0);
    byte_span file = png_of(&original);
    uint8_t *edited = bwi_arena_copy(&arena, file.data, file.size, 1);
    edited[18] = 0x40; // The width is bytes 16 to 19, from the most significant.
    bw_error error;
    picture_decode(&(picture){0}, (byte_span){edited, file.size}, &arena, &error);
    assert_error(&error, BW_ERROR_LIMIT, "16385 x 1");
}

TEST(a_gif_of_few_colours_plays_back_exactly) {
    picture pictures[] = {noise(40, 30, 3), noise(40, 30, 3), noise(40, 30, 3), noise(40, 30, 4)};
    picture part = noise(9, 7, 5);
    picture_paste(&pictures[2], &part, 31, 23);
    played_gif played = play_gif(gif_of(pictures, 4, 25), &arena);
    assert_int_equal(played.count, 4);
    for (int i = 0; i < 4; i++) {
        assert_int_equal(find_changes(&pictures[i], &played.pictures[i], 0).area, 0);
    }
}

TEST(a_gif_of_one_pixel_and_one_frame_loops_for_ever) {
    static const char for_ever[] = "\x21\xff\x0bNETSCAPE2.0\x03\x01\x00\x00";
    picture dot = blank(1, 1, 0x123456);
    byte_span file = gif_of(&dot, 1, 25);
    assert_true(bytes_start_with(file, "GIF89a"));
    assert_memory_equal(file.data + 13 + 3 * 256, for_ever, sizeof for_ever);
    assert_color(&play_gif(file, &arena).pictures[0], 0, 0, 0x123456);
}

TEST(what_stands_still_in_a_gif_costs_nothing) {
    picture pictures[10];
    picture mover = blank(4, 4, 0);
    for (uint32_t i = 0; i < 10; i++) {
        pictures[i] = noise(100, 100, 6);
        picture_paste(&pictures[i], &mover, 5 * i, 50);
    }
    assert_below(gif_of(pictures, 10, 25).size, 1.1 * gif_of(pictures, 1, 25).size);
}

TEST(a_gif_keeps_time_though_its_delays_are_whole_hundredths) {
    picture pictures[30];
    for (int i = 0; i < 30; i++) {
        pictures[i] = blank(2, 2, i);
    }
    played_gif played = play_gif(gif_of(pictures, 30, 30), &arena);
    int elapsed = 0;
    for (int i = 0; i < 30; i++) {
        elapsed += played.milliseconds[i];
        assert_near(elapsed, (i + 1) * 1000 / 30.0, 5);
    }
}

TEST(a_palette_serves_smooth_shading_and_a_small_bright_detail) {
    picture image = blank(256, 128, 0);
    for (uint32_t i = 0; i < 256 * 128; i++) {
        uint8_t across = (uint8_t)(i % 256);
        image.pixels[i] = (pixel){across, (uint8_t)(across / 2 + i / 1024), 60, 255};
    }
    picture detail = blank(3, 3, 0x00ffff);
    picture_paste(&image, &detail, 10, 10);
    played_gif played = play_gif(gif_of(&image, 1, 25), &arena);
    assert_int_equal(find_changes(&image, &played.pictures[0], 6).area, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_png_keeps_every_pixel),
        cmocka_unit_test(an_image_cut_short_is_an_error),
        cmocka_unit_test(an_image_past_the_limit_is_refused_before_it_is_decoded),
        cmocka_unit_test(a_gif_of_few_colours_plays_back_exactly),
        cmocka_unit_test(a_gif_of_one_pixel_and_one_frame_loops_for_ever),
        cmocka_unit_test(what_stands_still_in_a_gif_costs_nothing),
        cmocka_unit_test(a_gif_keeps_time_though_its_delays_are_whole_hundredths),
        cmocka_unit_test(a_palette_serves_smooth_shading_and_a_small_bright_detail),
    };
    bwi_arena_init(&arena, NULL, NULL);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    bwi_arena_free(&arena);
    return failures;
}
