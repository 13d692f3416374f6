// Pictures in memory, and the image files that they come from and go to.
#ifndef BILLOW_RENDER_PICTURE_H
#define BILLOW_RENDER_PICTURE_H

#include "formats/bytes.h"

enum { PICTURE_MAX_SIDE = 8192 };

// sRGB, with alpha that is not multiplied in.
typedef struct pixel {
    uint8_t red, green, blue, alpha;
} pixel;

// Rows run from the top.
typedef struct picture {
    uint32_t width, height;
    pixel *pixels;
} picture;

// From 0xRRGGBB.
static inline pixel pixel_from_hex(uint32_t color) {
    return (pixel){(uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color, 255};
}

static inline pixel *picture_at(const picture *image, uint32_t x, uint32_t y) {
    return &image->pixels[(size_t)y * image->width + x];
}

float srgb_to_linear(uint8_t value);

bw_status picture_check_size(uint32_t width, uint32_t height, bw_error *error);
bw_status picture_create(picture *image, uint32_t width, uint32_t height, bwi_arena *arena,
                         bw_error *error);
void picture_fill(picture *image, pixel color);

// The part must fit.
void picture_paste(picture *image, const picture *part, uint32_t left, uint32_t top);

// Reads the contents of a PNG, JPEG, TGA or BMP file.
bw_status picture_decode(picture *image, byte_span file, bwi_arena *arena, bw_error *error);
bw_status picture_encode_png(const picture *image, byte_buffer *png, bw_error *error);

#endif
