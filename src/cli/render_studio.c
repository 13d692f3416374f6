#include "cli/render_studio.h"

#include "cli/terminal.h"
#include "formats/file.h"
#include "formats/scene_file.h"
#include "render/window.h"

#include <string.h>
#include <unistd.h>

static const float LINE_HEIGHT = 19;

static void clear_studio(studio *self, const cli_arguments *arguments, const look *choices) {
    *self = (studio){.arguments = arguments,
                     .look = *choices,
                     .first_angle = choices->angle,
                     .marks.arena = &self->arena};
    bwi_arena_init(&self->arena, NULL, NULL);
    self->drawing_arena = bwi_arena_sibling(&self->arena);
}

bw_status studio_open_operand(studio *self, const cli_arguments *arguments, const look *choices,
                              bw_error *error) {
    clear_studio(self, arguments, choices);
    if (studio_names_shows(arguments->operand)) {
        return studio_open_shows(self, error);
    }
    bw_status status = studio_open_model(self, error);
    if (status != BW_OK && !strpbrk(arguments->operand, "./") &&
        access(arguments->operand, F_OK) != 0 && !scene_exists(arguments->operand)) {
        scene_file_list(error);
    }
    return status;
}

static void warn_of_image(const char *image, const char *cause) {
    cli_line(stderr, "billow: warning: the image \"%s\" is left out: %s", image, cause);
}

// A subject that was opened elsewhere has a device of its own, and is read back from it.
static bw_status share_device(studio *self, bw_error *error) {
    bw_backend backend = BW_BACKEND_CPU;
    bool is_own = !self->subject || self->subject == &self->opened;
    bw_status status = is_own ? cli_read_backend(self->arguments, &backend, error) : BW_OK;
    if (status != BW_OK || backend == BW_BACKEND_CPU) {
        return status;
    }
    self->vulkan = self->opened.vulkan =
        renderer_share_device(self->renderer, cli_vulkan_def(), error);
    if (!self->vulkan) {
        return error->status;
    }
    return self->subject ? studio_dress(self, error) : BW_OK;
}

bw_status studio_light(studio *self, window *target, bw_error *error) {
    float scale = target ? window_measure(target).scale : (float)self->look.height / 600;
    const font *face =
        font_create(font_find(), LINE_HEIGHT * clamp_float(scale, 0.9f, 4), &self->arena, error);
    self->renderer = face ? renderer_open(target, error) : NULL;
    if (!self->renderer) {
        return error->status;
    }
    bw_status status =
        lettering_create(&self->lettering, self->renderer, face, &self->arena, error);
    status = status == BW_OK ? share_device(self, error) : status;
    return status == BW_OK && self->subject
               ? figure_load_textures(&self->figure, self->renderer, warn_of_image, error)
               : status;
}

bw_status studio_open(studio *self, const cli_subject *subject, const look *choices,
                      bw_error *error) {
    clear_studio(self, subject->arguments, choices);
    bw_status status = studio_take_model(self, subject, error);
    return status == BW_OK ? studio_light(self, NULL, error) : status;
}

bw_status studio_darken(studio *self, bw_error *error) {
    if (self->vulkan) {
        bw_world_use_vulkan(self->trial  ? bw_trial_world(self->trial)
                            : self->show ? self->show->world
                                         : NULL,
                            NULL);
        bw_vulkan_release(self->vulkan);
        self->vulkan = self->opened.vulkan = NULL;
    }
    bw_status status = renderer_close(self->renderer, error);
    self->renderer = NULL;
    return status;
}

bw_status studio_close(studio *self, bw_status status, bw_error *error) {
    bw_status closed = studio_darken(self, status == BW_OK ? error : NULL);
    bw_trial_destroy(self->trial);
    cli_subject_close(&self->opened);
    show_destroy(self->show);
    bw_setup_destroy(self->tree);
    bwi_arena_free(&self->drawing_arena);
    bwi_arena_free(&self->arena);
    return status == BW_OK ? closed : status;
}

bw_status studio_start(studio *self, uint32_t clip, float time, bw_error *error) {
    bw_status status = self->kind->start(self, clip, error);
    return status == BW_OK ? self->kind->play(self, time, error) : status;
}

bw_status studio_pose(studio *self, bool simulated, bw_error *error) {
    self->lettering.count = 0;
    marks_clear(&self->marks, clamp_float((float)self->look.height / 600, 1, 6));
    bw_status status = self->kind->pose(self, simulated, error);
    if (status == BW_OK && simulated && self->look.overlays.shown) {
        status = marks_add_overlays(&self->marks, studio_moment(self).world, self->look.overlays,
                                    &self->stage.space, error);
    }
    return status;
}

frame studio_frame(studio *self, const viewpoint *framed_from) {
    frame contents = self->kind->frame(self, framed_from);
    marks_attach(&self->marks, &contents);
    lettering_attach(&self->lettering, &contents);
    return contents;
}

pixel studio_veil(const studio *self) {
    bool dark = self->show && (self->show->backdrop & 0xc0c0c000) == 0;
    return pixel_from_hex(dark ? self->show->backdrop >> 8 : STAGE_BACKDROP);
}

static void write_caption(lettering *text, float picture_width, pixel veil, const char *caption) {
    float line = text->font->line_height;
    float left = 0.7f * line;
    for (int row = 0; *caption; row++) {
        float top = line * (0.5f + (float)row);
        float width = picture_width - line;
        lettering_veil(text, left, top, min_float(lettering_measure(text, caption), width), veil);
        caption = lettering_line(text, left, top, width, pixel_from_hex(0xc8cedb), caption);
    }
}

bw_status studio_shoot(studio *self, const char *caption, picture *image, bw_error *error) {
    write_caption(&self->lettering, (float)self->look.width, studio_veil(self), caption);
    frame contents = studio_frame(self, &self->look.angle);
    return self->arena.failed ? bwi_fail_memory(error)
                              : renderer_draw_picture(self->renderer, &contents, image, error);
}

bw_status studio_write_png(const char *path, const picture *image, bw_error *error) {
    bwi_arena scratch;
    bwi_arena_init(&scratch, NULL, NULL);
    byte_buffer png = {.arena = &scratch};
    bw_status status = picture_encode_png(image, &png, error);
    if (status == BW_OK) {
        status = file_write(path, png.data, png.size, error);
    }
    bwi_arena_free(&scratch);
    return status;
}
