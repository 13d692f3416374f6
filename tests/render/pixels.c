#include "render/pixels.h"

#include <stb_image.h>
#include <stdlib.h>

int color_distance(pixel a, pixel b) {
    return (int)max_u32(max_u32(abs(a.red - b.red), abs(a.green - b.green)), abs(a.blue - b.blue));
}

void check_color(pixel found, uint32_t hex, int tolerance, const char *file, int line) {
    if (color_distance(found, pixel_from_hex(hex)) > tolerance || found.alpha != 255) {
        print_error("the pixel is %02x%02x%02x with alpha %02x, not %06x\n", found.red, found.green,
                    found.blue, found.alpha, hex);
        _fail(file, line);
    }
}

static void include_pixel(patch *found, const picture *image, size_t index) {
    size_t row = index / image->width;
    float x = (float)(index % image->width);
    float y = (float)row;
    if (found->area++ == 0) {
        found->left = x;
        found->top = y;
    }
    found->left = min_float(found->left, x);
    found->right = max_float(found->right, x + 1);
    found->bottom = y + 1;
    found->x += (x + 0.5f - found->x) / (float)found->area;
    found->y += (y + 0.5f - found->y) / (float)found->area;
}

patch find_pixels(const picture *image, pixel_filter *wanted) {
    patch found = {0};
    for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
        if (wanted(image->pixels[i])) {
            include_pixel(&found, image, i);
        }
    }
    return found;
}

patch find_color(const picture *image, uint32_t hex) {
    patch found = {0};
    for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
        if (color_distance(image->pixels[i], pixel_from_hex(hex)) <= 2) {
            include_pixel(&found, image, i);
        }
    }
    return found;
}

patch find_changes(const picture *a, const picture *b, int tolerance) {
    assert_true(a->width == b->width && a->height == b->height);
    patch found = {0};
    for (size_t i = 0; i < (size_t)a->width * a->height; i++) {
        if (color_distance(a->pixels[i], b->pixels[i]) > tolerance) {
            include_pixel(&found, a, i);
        }
    }
    return found;
}

static bool stands_out(int channel, int second, int third) {
    return channel > second + 50 && channel > third + 50;
}

bool is_red(pixel color) {
    return stands_out(color.red, color.green, color.blue);
}

bool is_green(pixel color) {
    return stands_out(color.green, color.red, color.blue);
}

bool is_blue(pixel color) {
    return stands_out(color.blue, color.red, color.green);
}

picture crop(const picture *image, uint32_t left, uint32_t top, uint32_t width, uint32_t height,
             bwi_arena *arena) {
    picture part;
    assert_true(left + width <= image->width && top + height <= image->height);
    assert_ok(picture_create(&part, width, height, arena, NULL));
    for (uint32_t i = 0; i < width * height; i++) {
        part.pixels[i] = *picture_at(image, left + i % width, top + i / width);
    }
    return part;
}

played_gif play_gif(byte_span file, bwi_arena *arena) {
    int *delays = NULL;
    int width = 0;
    int height = 0;
    int count = 0;
    stbi_uc *decoded = stbi_load_gif_from_memory(file.data, (int)file.size, &delays, &width,
                                                 &height, &count, &(int){0}, 4);
    assert_non_null(decoded);
    size_t area = (size_t)width * height;
    pixel *pixels = bwi_arena_copy(arena, decoded, area * count, sizeof(pixel));
    played_gif played = {(uint32_t)count, bwi_new(arena, picture, count),
                         bwi_arena_copy(arena, delays, count, sizeof(int))};
    for (int i = 0; i < count; i++) {
        played.pictures[i] = (picture){width, height, pixels + area * i};
    }
    stbi_image_free(decoded);
    stbi_image_free(delays);
    return played;
}
