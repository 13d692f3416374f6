// The text over the viewer's picture: its keys with their present settings, timings, and errors.
#include "cli/view.h"

#include <stdio.h>

enum { DIM = 0x8c94a6, PLAIN = 0xdde2ec, LIVE = 0xffc966, ALARM = 0xb3261e };

// In line heights.
static const float MARGIN = 0.7f;
static const float KEY_COLUMN = 4.2f;
static const float PANEL_WIDTH = 15.5f;
static const float TIMINGS_WIDTH = 8;

typedef struct column {
    lettering *text;
    float left, top;
    float indent, width; // Of the second part of a row, and of the whole.
    pixel veil;
} column;

static void write_row(column *rows, const char *key, uint32_t color, const char *format, ...)
    BWI_PRINTF(4, 5);

static void write_row(column *rows, const char *key, uint32_t color, const char *format, ...) {
    char meaning[160];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(meaning, sizeof meaning, format, arguments);
    va_end(arguments);
    float length = min_float(rows->indent + lettering_measure(rows->text, meaning), rows->width);
    lettering_veil(rows->text, rows->left, rows->top, length, rows->veil);
    lettering_line(rows->text, rows->left, rows->top, rows->indent, pixel_from_hex(DIM), key);
    lettering_line(rows->text, rows->left + rows->indent, rows->top, rows->width - rows->indent,
                   pixel_from_hex(color), meaning);
    rows->top += rows->text->font->line_height;
}

static void leave_gap(column *rows) {
    rows->top += rows->text->font->line_height / 2;
}

static uint32_t color_if(bool live) {
    return live ? LIVE : PLAIN;
}

// A glTF character faces +z, and its left is +x.
static const char *wind_source(bw_vec3 direction) {
    static const char *const sources[] = {"the front",     "the front left", "the left",
                                          "the back left", "the back",       "the back right",
                                          "the right",     "the front right"};
    long eighths = lroundf(atan2f(-direction.x, -direction.z) / (BWI_PI / 4));
    return sources[(eighths + 8) % 8];
}

static void list_playing_keys(const viewer *self, column *rows) {
    moment now = studio_moment(&self->studio);
    write_row(rows, "left, right", PLAIN, "%s", now.name);
    if (self->studio.show) {
        write_row(rows, "R", PLAIN, "restart (%.2f s)", now.time);
    } else {
        write_row(rows, "R", PLAIN, "restart (%.2f of %.2f s)", now.time, now.duration);
    }
    write_row(rows, "space", color_if(self->paused), self->paused ? "paused" : "pause");
    write_row(rows, "period", PLAIN, "single step");
    write_row(rows, "S", color_if(self->slowness > 1),
              self->slowness > 1 ? "slow motion: 1/%u" : "slow motion", self->slowness);
}

static void list_overlays(const viewer *self, uint32_t offered, column *rows) {
    for (uint32_t i = 0; overlay_name(i); i++) {
        const char key[] = {OVERLAY_KEYS[i], '\0'};
        if (offered >> i & 1) {
            write_row(rows, key, color_if(self->studio.look.overlays.shown >> i & 1), "%s",
                      overlay_name(i));
        }
    }
}

static void list_model_keys(const viewer *self, column *rows) {
    write_row(rows, "P", color_if(!self->simulated), "physics: %s", self->simulated ? "on" : "off");
    write_row(rows, "up, down", color_if(self->wind_speed > 0), "wind: %.3g m/s", self->wind_speed);
    write_row(rows, "W", PLAIN, "wind from %s", wind_source(self->wind_direction));
    leave_gap(rows);
    const overlays *choice = &self->studio.look.overlays;
    list_overlays(self, ~(uint32_t)(BW_OVERLAY_BOIDS | BW_OVERLAY_GUIDES), rows);
    write_row(rows, "M", PLAIN, "mask of %s",
              bw_parameter_at(BW_PARAMETERS_CLOTH, choice->mask)->name);
    leave_gap(rows);
    write_row(rows, "drag", PLAIN, "orbit, or pull the cloth");
    write_row(rows, "right drag", PLAIN, "pan");
}

static void list_show_keys(const viewer *self, column *rows) {
    const show *playing = self->studio.show;
    const char *const *tools = playing->kind->tools;
    list_overlays(self, playing->kind->overlays, rows);
    leave_gap(rows);
    write_row(rows, "drag", PLAIN, "%s", tools[BUTTON_MAIN] ? tools[BUTTON_MAIN] : "orbit");
    if (playing->choice_name[0]) {
        write_row(rows, "M", LIVE, "%s", playing->choice_name);
    }
    write_row(rows, "right drag", PLAIN, "%s", tools[BUTTON_OTHER] ? tools[BUTTON_OTHER] : "pan");
    write_row(rows, "wheel drag", PLAIN, "pan");
}

static void list_keys(const viewer *self, column *rows) {
    list_playing_keys(self, rows);
    if (self->studio.show) {
        list_show_keys(self, rows);
    } else {
        list_model_keys(self, rows);
    }
    write_row(rows, "wheel", PLAIN, "zoom");
    write_row(rows, "F", PLAIN, "reset the camera");
    write_row(rows, "H", PLAIN, "hide this text");
    write_row(rows, "Q, escape", PLAIN, "quit");
}

static void list_timings(const viewer *self, column *rows) {
    bw_world_stats stats = bw_world_stats_default();
    bw_world_read_stats(studio_moment(&self->studio).world, &stats);
    float total = 0;
    for (int i = 0; i < VIEW_MAX_STAGES && bw_stage_name((bw_stage)i); i++) {
        if (self->stage_seconds[i] > 0) {
            write_row(rows, bw_stage_name((bw_stage)i), PLAIN, "%.3f ms",
                      1000 * self->stage_seconds[i]);
        }
        total += self->stage_seconds[i];
    }
    write_row(rows, "one step", LIVE, "%.3f ms", 1000 * total);
    leave_gap(rows);
    write_row(rows, "particles", PLAIN, "%u", stats.particle_count);
    write_row(rows, "kernels", PLAIN, "%s", bw_kernels_name(stats.kernels));
    if (self->frame_seconds > 0) {
        write_row(rows, "frame", PLAIN, "%.1f ms", 1000 * self->frame_seconds);
    }
}

static void show_file_error(viewer *self, float margin) {
    char text[sizeof self->file_error.message + 64];
    snprintf(text, sizeof text, "%s. The last good %s is still in use.", self->file_error.message,
             self->studio.show ? "scene" : "setup");
    lettering_notice(&self->studio.lettering, margin, (float)self->studio.look.height - margin,
                     (float)self->studio.look.width - 2 * margin, pixel_from_hex(ALARM), text);
}

void viewer_write_panel(viewer *self) {
    lettering *text = &self->studio.lettering;
    float line = text->font->line_height;
    pixel veil = studio_veil(&self->studio);
    float margin = MARGIN * line;
    float timings_left = (float)self->studio.look.width - TIMINGS_WIDTH * line - margin;
    if (self->panel_shown) {
        column keys = {text, margin, margin, KEY_COLUMN * line, PANEL_WIDTH * line, veil};
        list_keys(self, &keys);
    }
    if (self->panel_shown && timings_left > PANEL_WIDTH * line) {
        column timings = {text, timings_left, margin, KEY_COLUMN * line, TIMINGS_WIDTH * line,
                          veil};
        list_timings(self, &timings);
    }
    if (self->file_error.status != BW_OK) {
        show_file_error(self, margin);
    }
}
