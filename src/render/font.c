#include "render/font.h"

#include "base/error.h"
#include "base/maths.h"
#include "formats/file.h"

#include <stb_truetype.h>
#include <unistd.h>

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb_easy_font.h>
#pragma GCC diagnostic pop

enum { MAX_FONT_BYTES = 32 << 20, GLYPHS_IN_ROW = 40, PLAIN_LINE = 12, PLAIN_ASCENT = 9 };

const char *font_find(void) {
    static const char *const paths[] = {
        "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
        "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf",
        "/usr/share/fonts/TTF/DejaVuSans.ttf",
        "/usr/share/fonts/truetype/liberation/LiberationSans-Regular.ttf",
        "/usr/share/fonts/truetype/noto/NotoSans-Regular.ttf",
    };
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        if (access(paths[i], R_OK) == 0) {
            return paths[i];
        }
    }
    return NULL;
}

// The sheet is a grid of square cells. The first, which is the space's, holds the solid texel.
static uint32_t cell_side(const font *face) {
    return face->sheet.width / GLYPHS_IN_ROW;
}

static glyph *place_glyph(font *face, uint32_t character, int width, int height) {
    uint32_t index = character - FONT_FIRST;
    uint32_t side = cell_side(face);
    glyph *placed = &face->glyphs[index];
    placed->left = (uint16_t)(index % GLYPHS_IN_ROW * side);
    placed->top = (uint16_t)(index / GLYPHS_IN_ROW * side);
    placed->width = (uint16_t)min_u32((uint32_t)width, side);
    placed->height = (uint16_t)min_u32((uint32_t)height, side);
    return placed;
}

static void add_outline_glyph(font *face, const stbtt_fontinfo *outlines, float scale,
                              uint32_t character) {
    int index = stbtt_FindGlyphIndex(outlines, (int)character);
    if (index == 0) {
        return;
    }
    int width = 0;
    int height = 0;
    int left = 0;
    int top = 0;
    int advance = 0;
    stbtt_GetGlyphHMetrics(outlines, index, &advance, NULL);
    unsigned char *coverage =
        stbtt_GetGlyphBitmap(outlines, scale, scale, index, &width, &height, &left, &top);
    glyph *added = place_glyph(face, character, coverage ? width : 0, coverage ? height : 0);
    added->offset[0] = (float)left;
    added->offset[1] = (float)top;
    added->advance = scale * (float)advance;
    for (uint32_t y = 0; coverage && y < added->height; y++) {
        for (uint32_t x = 0; x < added->width; x++) {
            picture_at(&face->sheet, added->left + x, added->top + y)->alpha =
                coverage[y * (size_t)width + x];
        }
    }
    stbtt_FreeBitmap(coverage, NULL);
}

static bool add_outline_glyphs(font *face, const char *path, bwi_arena *scratch) {
    byte_span file;
    stbtt_fontinfo outlines = {0};
    if (!path || file_read(path, MAX_FONT_BYTES, scratch, &file, NULL) != BW_OK || file.size < 12 ||
        stbtt_GetFontOffsetForIndex(file.data, 0) != 0 ||
        !stbtt_InitFont(&outlines, file.data, 0)) {
        return false;
    }
    float scale = stbtt_ScaleForPixelHeight(&outlines, 0.8f * face->line_height);
    for (uint32_t character = FONT_FIRST; character < FONT_END; character++) {
        add_outline_glyph(face, &outlines, scale, character);
    }
    return true;
}

// stb_easy_font draws a letter as rectangles on whole pixels.
static void add_plain_glyph(font *face, uint32_t scale, uint32_t character) {
    struct {
        float x, y, z;
        uint32_t color;
    } corners[64][4];
    char text[] = {(char)character, '\0'};
    int count = stb_easy_font_print(0, 0, text, NULL, corners, sizeof corners);
    int side = (int)(scale * PLAIN_LINE);
    glyph *added = place_glyph(face, character, count > 0 ? side : 0, side);
    added->offset[1] = -(float)(scale * (PLAIN_ASCENT - 1));
    added->advance = (float)(scale * (uint32_t)stb_easy_font_width(text));
    for (int i = 0; i < count; i++) {
        uint32_t right = min_u32(scale * (uint32_t)corners[i][2].x, added->width);
        uint32_t bottom = min_u32(scale * (uint32_t)corners[i][2].y, added->height);
        for (uint32_t y = scale * (uint32_t)corners[i][0].y; y < bottom; y++) {
            for (uint32_t x = scale * (uint32_t)corners[i][0].x; x < right; x++) {
                picture_at(&face->sheet, added->left + x, added->top + y)->alpha = 255;
            }
        }
    }
}

font *font_create(const char *path, float line_height, bwi_arena *arena, bw_error *error) {
    font *face = bwi_new(arena, font, 1);
    if (!face) {
        (void)bwi_fail_memory(error);
        return NULL;
    }
    face->line_height = roundf(max_float(line_height, PLAIN_LINE));
    face->ascent = roundf(0.74f * face->line_height);
    uint32_t side = (uint32_t)face->line_height;
    uint32_t rows = (FONT_END - FONT_FIRST + GLYPHS_IN_ROW - 1) / GLYPHS_IN_ROW;
    if (picture_create(&face->sheet, GLYPHS_IN_ROW * side, rows * side, arena, error) != BW_OK) {
        return NULL;
    }
    picture_fill(&face->sheet, (pixel){255, 255, 255, 0});
    face->sheet.pixels[0].alpha = 255;
    bwi_arena scratch = bwi_arena_sibling(arena);
    if (!add_outline_glyphs(face, path, &scratch)) {
        for (uint32_t character = FONT_FIRST; character <= '~'; character++) {
            add_plain_glyph(face, side / PLAIN_LINE, character);
        }
    }
    bwi_arena_free(&scratch);
    return face;
}

const glyph *font_glyph(const font *face, uint32_t character) {
    bool present = character >= FONT_FIRST && character < FONT_END &&
                   face->glyphs[character - FONT_FIRST].advance > 0;
    return &face->glyphs[(present ? character : '?') - FONT_FIRST];
}
