// One palette serves every frame, so colours never flicker, and nothing is dithered, so what stands
// still costs nothing: a frame holds only the box that changed, with the rest of it transparent.
#include "render/gif.h"

#include "base/error.h"
#include "base/maths.h"
#include "render/palette.h"

#include <gif_lib.h>
#include <string.h>

enum { TRANSPARENT = PALETTE_CAPACITY };

typedef struct animation {
    GifFileType *file;
    palette *palette;
    uint32_t width, height;
    uint8_t *shown; // The indices on the screen so far.
    uint8_t *wanted;
    uint8_t *row;
} animation;

typedef struct region {
    uint32_t left, top, right, bottom; // inclusive
} region;

static int append_bytes(GifFileType *file, const GifByteType *bytes, int size) {
    bytes_append(file->UserData, bytes, (size_t)size);
    return size;
}

static bool write_header(const animation *self) {
    GifColorType colors[256] = {0};
    for (uint32_t i = 0; i < self->palette->count; i++) {
        pixel color = self->palette->colors[i];
        colors[i] = (GifColorType){color.red, color.green, color.blue};
    }
    const ColorMapObject map = {.ColorCount = 256, .BitsPerPixel = 8, .Colors = colors};
    const uint8_t for_ever[] = {1, 0, 0};
    EGifSetGifVersion(self->file, true);
    return EGifPutScreenDesc(self->file, (int)self->width, (int)self->height, 8, 0, &map) &&
           EGifPutExtensionLeader(self->file, APPLICATION_EXT_FUNC_CODE) &&
           EGifPutExtensionBlock(self->file, 11, "NETSCAPE2.0") &&
           EGifPutExtensionBlock(self->file, sizeof for_ever, for_ever) &&
           EGifPutExtensionTrailer(self->file);
}

// A frame in which nothing changes still needs a pixel, to carry its delay.
static region find_changes(animation *self, const picture *image) {
    region changed = {self->width - 1, self->height - 1, 0, 0};
    for (uint32_t y = 0; y < self->height; y++) {
        for (uint32_t x = 0; x < self->width; x++) {
            size_t place = (size_t)y * self->width + x;
            self->wanted[place] = palette_nearest(self->palette, image->pixels[place]);
            if (self->wanted[place] != self->shown[place]) {
                changed = (region){min_u32(changed.left, x), min_u32(changed.top, y),
                                   max_u32(changed.right, x), y};
            }
        }
    }
    return changed.left <= changed.right && changed.top <= changed.bottom ? changed : (region){0};
}

// An unchanged pixel may be transparent or its own colour. It continues a run if it can.
static bool write_row(animation *self, const region *changed, uint32_t y) {
    uint8_t last = TRANSPARENT;
    for (uint32_t x = changed->left; x <= changed->right; x++) {
        size_t place = (size_t)y * self->width + x;
        uint8_t wanted = self->wanted[place];
        last = wanted == self->shown[place] && wanted != last ? TRANSPARENT : wanted;
        self->row[x - changed->left] = last;
        self->shown[place] = wanted;
    }
    return EGifPutLine(self->file, self->row, (int)(changed->right - changed->left + 1));
}

static bool write_frame(animation *self, const picture *image, int hundredths) {
    region changed = find_changes(self, image);
    const GraphicsControlBlock control = {
        .DisposalMode = DISPOSE_DO_NOT, .DelayTime = hundredths, .TransparentColor = TRANSPARENT};
    GifByteType extension[4];
    int size = (int)EGifGCBToExtension(&control, extension);
    bool written = EGifPutExtension(self->file, GRAPHICS_EXT_FUNC_CODE, size, extension) &&
                   EGifPutImageDesc(self->file, (int)changed.left, (int)changed.top,
                                    (int)(changed.right - changed.left + 1),
                                    (int)(changed.bottom - changed.top + 1), false, NULL);
    for (uint32_t y = changed.top; written && y <= changed.bottom; y++) {
        written = write_row(self, &changed, y);
    }
    return written;
}

// Each frame ends on the hundredth of a second nearest to its true end, so rounding never adds up.
static bool write_frames(animation *self, const picture *pictures, const float *seconds,
                         uint32_t count) {
    memset(self->shown, TRANSPARENT, (size_t)self->width * self->height);
    double elapsed = 0;
    long hundredths = 0;
    bool written = write_header(self);
    for (uint32_t i = 0; written && i < count; i++) {
        elapsed += seconds[i];
        long delay = lround(100 * elapsed) - hundredths;
        delay = delay < 100 / GIF_MAX_RATE ? 100 / GIF_MAX_RATE : delay;
        hundredths += delay;
        written = write_frame(self, &pictures[i], (int)delay);
    }
    return written;
}

bw_status gif_encode(const picture *pictures, const float *seconds, uint32_t count,
                     byte_buffer *gif, bw_error *error) {
    bwi_arena scratch = bwi_arena_sibling(gif->arena);
    size_t area = (size_t)pictures[0].width * pictures[0].height;
    animation self = {.file = EGifOpen(gif, append_bytes, NULL),
                      .palette = palette_choose(pictures, count, &scratch),
                      .width = pictures[0].width,
                      .height = pictures[0].height,
                      .shown = bwi_new(&scratch, uint8_t, area),
                      .wanted = bwi_new(&scratch, uint8_t, area),
                      .row = bwi_new(&scratch, uint8_t, pictures[0].width)};
    bool written = self.file && self.palette && !scratch.failed &&
                   write_frames(&self, pictures, seconds, count);
    written = EGifCloseFile(self.file, NULL) && written;
    bwi_arena_free(&scratch);
    return written && !gif->arena->failed ? BW_OK : bwi_fail_memory(error);
}
