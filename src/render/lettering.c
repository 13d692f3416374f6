#include "render/lettering.h"

#include <string.h>

bw_status lettering_create(lettering *self, renderer *target, const font *face, bwi_arena *arena,
                           bw_error *error) {
    const sampling exact = {WRAP_CLAMP, WRAP_CLAMP, .blocky = true};
    *self = (lettering){.arena = arena,
                        .font = face,
                        .sheet = renderer_add_texture(target, &face->sheet, exact, error)};
    return self->sheet ? BW_OK : BW_ERROR_DEVICE;
}

static void add(lettering *self, sprite added) {
    sprite *grown = bwi_arena_reserve(self->arena, self->sprites, self->count + 1, sizeof added);
    if (grown) {
        self->sprites = grown;
        self->sprites[self->count++] = added;
    }
}

static void add_box(lettering *self, float left, float top, float width, float height,
                    pixel color) {
    add(self,
        (sprite){.box = {roundf(left), roundf(top), roundf(left + width), roundf(top + height)},
                 .color = color});
}

void lettering_veil(lettering *self, float left, float top, float width, pixel color) {
    float line = self->font->line_height;
    color.alpha = 235;
    add_box(self, left - line / 4, top, width + line / 2, line, color);
}

// Glyphs sit on whole pixels, where they are sharpest.
static void add_glyph(lettering *self, const glyph *shape, float x, float baseline, pixel color) {
    float left = roundf(x + shape->offset[0]);
    float top = roundf(baseline + shape->offset[1]);
    float width = (float)self->font->sheet.width;
    float height = (float)self->font->sheet.height;
    add(self, (sprite){{left, top, left + (float)shape->width, top + (float)shape->height},
                       {(float)shape->left / width, (float)shape->top / height,
                        (float)(shape->left + shape->width) / width,
                        (float)(shape->top + shape->height) / height},
                       color});
}

// Steps over one character. The font has none that takes more than two bytes.
static const glyph *next_glyph(const lettering *self, const char **text) {
    const unsigned char *bytes = (const unsigned char *)*text;
    size_t length = 1;
    while ((bytes[length] & 0xc0) == 0x80 && bytes[0] >= 0x80) {
        length++;
    }
    *text += length;
    if (length == 2 && (bytes[0] & 0xe0) == 0xc0) {
        return font_glyph(self->font, (bytes[0] & 0x1fu) << 6 | (bytes[1] & 0x3fu));
    }
    return font_glyph(self->font, bytes[0] < 0x80 ? bytes[0] : '?');
}

float lettering_measure(const lettering *self, const char *text) {
    float width = 0;
    while (*text) {
        width += next_glyph(self, &text)->advance;
    }
    return width;
}

// A line always takes at least one character, so that wrapping ends.
static const char *find_line_end(const lettering *self, const char *text, float width) {
    const char *after_space = NULL;
    for (const char *next = text; *next;) {
        const char *start = next;
        width -= next_glyph(self, &next)->advance;
        if (*start == ' ') {
            after_space = next;
        } else if (width < 0 && start > text) {
            return after_space ? after_space : start;
        }
    }
    return text + strlen(text);
}

const char *lettering_line(lettering *self, float left, float top, float width, pixel color,
                           const char *text) {
    const char *end = find_line_end(self, text, width);
    while (text < end) {
        const glyph *shape = next_glyph(self, &text);
        add_glyph(self, shape, left, top + self->font->ascent, color);
        left += shape->advance;
    }
    return end;
}

void lettering_notice(lettering *self, float left, float bottom, float width, pixel paper,
                      const char *text) {
    float line = self->font->line_height;
    float margin = line / 2;
    float top = bottom - margin;
    for (const char *rest = text; *rest; rest = find_line_end(self, rest, width - 2 * margin)) {
        top -= line;
    }
    add_box(self, left, top - margin, width, bottom - top + margin, paper);
    while (*text) {
        text = lettering_line(self, left + margin, top, width - 2 * margin,
                              pixel_from_hex(0xffffff), text);
        top += line;
    }
}

void lettering_attach(const lettering *self, frame *contents) {
    contents->sprites = self->sprites;
    contents->sprite_count = self->count;
    contents->sprite_sheet = self->sheet;
}
