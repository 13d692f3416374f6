#include "render/picture.h"

#include <limits.h>
#include <math.h>
#include <stb_image.h>
#include <stb_image_write.h>
#include <string.h>

float srgb_to_linear(uint8_t value) {
    float encoded = (float)value / 255;
    return encoded <= 0.04045f ? encoded / 12.92f : powf((encoded + 0.055f) / 1.055f, 2.4f);
}

bw_status picture_check_size(uint32_t width, uint32_t height, bw_error *error) {
    if (width == 0 || height == 0) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE, "a picture of %u x %u has no pixels", width,
                        height);
    }
    if (width > PICTURE_MAX_SIDE || height > PICTURE_MAX_SIDE) {
        return bwi_fail(error, BW_ERROR_LIMIT,
                        "a picture of %u x %u is past the limit of %d pixels a side", width, height,
                        PICTURE_MAX_SIDE);
    }
    return BW_OK;
}

bw_status picture_create(picture *image, uint32_t width, uint32_t height, bwi_arena *arena,
                         bw_error *error) {
    bw_status status = picture_check_size(width, height, error);
    if (status != BW_OK) {
        return status;
    }
    *image = (picture){width, height, bwi_new(arena, pixel, (size_t)width * height)};
    return image->pixels ? BW_OK : bwi_fail_memory(error);
}

void picture_fill(picture *image, pixel color) {
    for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
        image->pixels[i] = color;
    }
}

void picture_paste(picture *image, const picture *part, uint32_t left, uint32_t top) {
    for (uint32_t y = 0; y < part->height; y++) {
        memcpy(picture_at(image, left, top + y), picture_at(part, 0, y),
               part->width * sizeof(pixel));
    }
}

static bw_status fail_to_decode(bw_error *error) {
    return bwi_fail(error, BW_ERROR_CORRUPT, "it is damaged, or not a PNG, JPEG, TGA or BMP image");
}

bw_status picture_decode(picture *image, byte_span file, bwi_arena *arena, bw_error *error) {
    int width = 0;
    int height = 0;
    if (file.size > INT_MAX ||
        !stbi_info_from_memory(file.data, (int)file.size, &width, &height, NULL)) {
        return fail_to_decode(error);
    }
    bw_status status = picture_check_size((uint32_t)width, (uint32_t)height, error);
    if (status != BW_OK) {
        return status;
    }
    stbi_uc *decoded = stbi_load_from_memory(file.data, (int)file.size, &width, &height, NULL, 4);
    if (!decoded) {
        return fail_to_decode(error);
    }
    *image = (picture){(uint32_t)width, (uint32_t)height,
                       bwi_arena_copy(arena, decoded, (size_t)width * height, sizeof(pixel))};
    stbi_image_free(decoded);
    return image->pixels ? BW_OK : bwi_fail_memory(error);
}

static void append_png_bytes(void *png, void *bytes, int size) {
    bytes_append(png, bytes, (size_t)size);
}

bw_status picture_encode_png(const picture *image, byte_buffer *png, bw_error *error) {
    bool encoded = stbi_write_png_to_func(append_png_bytes, png, (int)image->width,
                                          (int)image->height, 4, image->pixels, 0);
    return encoded && !png->arena->failed ? BW_OK : bwi_fail_memory(error);
}
