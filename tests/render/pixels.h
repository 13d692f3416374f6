// Measuring pictures.
#ifndef BILLOW_TESTS_RENDER_PIXELS_H
#define BILLOW_TESTS_RENDER_PIXELS_H

#include "render/picture.h"
#include "support/testing.h"

#define assert_color(image, x, y, hex) assert_color_near(image, x, y, hex, 1)
#define assert_color_near(image, x, y, hex, tolerance)                                             \
    check_color(*picture_at(image, x, y), hex, tolerance, HERE)

void check_color(pixel found, uint32_t hex, int tolerance, const char *file, int line);

// The most by which any channel differs.
int color_distance(pixel a, pixel b);

// Some of a picture's pixels. Its box and its middle are in pixels from the top left corner.
typedef struct patch {
    uint32_t area;
    float left, top, right, bottom;
    float x, y;
} patch;

typedef bool pixel_filter(pixel color);

patch find_pixels(const picture *image, pixel_filter *wanted);
patch find_color(const picture *image, uint32_t hex);

// Where two pictures of one size differ by more than the tolerance.
patch find_changes(const picture *a, const picture *b, int tolerance);

// Whether one channel is well above both others, however the pixel is lit.
bool is_red(pixel color);
bool is_green(pixel color);
bool is_blue(pixel color);

picture crop(const picture *image, uint32_t left, uint32_t top, uint32_t width, uint32_t height,
             bwi_arena *arena);

// A GIF as stb_image plays it, which shares no code with the writer.
typedef struct played_gif {
    uint32_t count;
    picture *pictures;
    int *milliseconds;
} played_gif;

played_gif play_gif(byte_span file, bwi_arena *arena);

#endif
