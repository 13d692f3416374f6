#include "cli/render_studio.h"

#include "cli/terminal.h"
#include "formats/file.h"
#include "render/window.h"

static const float LINE_HEIGHT = 19;

// Cloth on a model that holds still may yet blow in the wind, so it is watched for this long.
static const float STILL_SECONDS = 2;

bw_status studio_open_subject(cli_subject *subject, const cli_arguments *arguments,
                              bw_error *error) {
    bw_status status = cli_subject_open(subject, arguments, error);
    if (status == BW_OK && bw_model_mesh_count(subject->model) == 0) {
        return bwi_fail(error, BW_ERROR_MISSING, "%s: it has no triangles to draw", subject->name);
    }
    bool needs_cloth = cli_has(arguments, "--show") || cli_has(arguments, "--mask") ||
                       cli_has(arguments, "--compare") || cli_has(arguments, "--set");
    if (status == BW_OK && (needs_cloth || cli_subject_has_garments(subject))) {
        status = cli_subject_dress(subject, error);
    }
    return status;
}

static void warn_of_image(const char *image, const char *cause) {
    cli_line(stderr, "billow: warning: the image \"%s\" is left out: %s", image, cause);
}

static bw_status prepare_figure(studio *self, bw_error *error) {
    const cli_arguments *arguments = self->subject->arguments;
    bw_status status = figure_create(&self->figure, self->subject->asset, &self->arena, error);
    for (uint32_t i = 0; status == BW_OK && cli_text_at(arguments, "--hide", i); i++) {
        status = figure_hide(&self->figure, cli_text_at(arguments, "--hide", i), error);
    }
    return status;
}

static bw_status prepare_renderer(studio *self, window *target, bw_error *error) {
    float scale = target ? window_measure(target).scale : (float)self->look.height / 600;
    const font *face =
        font_create(font_find(), LINE_HEIGHT * clamp_float(scale, 0.9f, 4), &self->arena, error);
    self->renderer = face ? renderer_open(target, error) : NULL;
    if (!self->renderer) {
        return error->status;
    }
    bw_status status =
        lettering_create(&self->lettering, self->renderer, face, &self->arena, error);
    return status == BW_OK
               ? figure_load_textures(&self->figure, self->renderer, warn_of_image, error)
               : status;
}

bw_status studio_open(studio *self, const cli_subject *subject, const look *choices, window *target,
                      bw_error *error) {
    *self = (studio){.subject = subject, .look = *choices, .marks.arena = &self->arena};
    bwi_arena_init(&self->arena, NULL, NULL);
    bw_status status = prepare_figure(self, error);
    if (status == BW_OK) {
        status = prepare_renderer(self, target, error);
    }
    return status == BW_OK ? studio_dress(self, error) : status;
}

bw_status studio_close(studio *self, bw_status status, bw_error *error) {
    bw_status closed = renderer_close(self->renderer, status == BW_OK ? error : NULL);
    bw_trial_destroy(self->trial);
    bwi_arena_free(&self->arena);
    return status == BW_OK ? closed : status;
}

bw_status studio_dress(studio *self, bw_error *error) {
    bw_trial *trial = cli_subject_trial(self->subject, error);
    if (!trial) {
        return error->status;
    }
    bw_trial_destroy(self->trial);
    self->trial = trial;
    figure_dress(&self->figure, self->subject->outfit);
    return BW_OK;
}

static bw_status start_trial(const studio *self, bw_trial *trial, uint32_t clip, bw_error *error) {
    bw_status status = cli_subject_set_speed(self->subject, trial, clip, error);
    return status == BW_OK ? bw_trial_start(trial, clip, error) : status;
}

static bw_status survey(studio *self, bw_error *error) {
    const bw_outfit *outfit = self->subject->outfit;
    bw_vec3 up =
        cli_vector(self->subject->arguments, "--up", outfit ? bw_outfit_up(outfit) : vec3(0, 1, 0));
    float duration = bw_trial_describe(self->trial)->duration;
    return stage_survey(&self->stage, up, &self->figure, self->trial,
                        duration > 0 ? duration : STILL_SECONDS, error);
}

bw_status studio_start(studio *self, uint32_t clip, float time, bw_error *error) {
    bw_status status = start_trial(self, self->trial, clip, error);
    if (status == BW_OK) {
        status = survey(self, error);
    }
    if (status == BW_OK) {
        status = start_trial(self, self->trial, clip, error);
    }
    return status == BW_OK ? bw_trial_step(self->trial, time, error) : status;
}

bw_trial *studio_twin(const studio *self, bw_error *error) {
    bw_trial *twin = cli_subject_trial(self->subject, error);
    if (twin && start_trial(self, twin, bw_trial_describe(self->trial)->clip, error) != BW_OK) {
        bw_trial_destroy(twin);
        return NULL;
    }
    return twin;
}

bw_status studio_pose(studio *self, bool simulated, bw_error *error) {
    self->lettering.count = 0;
    marks_clear(&self->marks, clamp_float((float)self->look.height / 600, 1, 6));
    stage_follow(&self->stage, bw_trial_describe(self->trial), &self->figure);
    bw_status status = figure_pose(&self->figure, self->trial, simulated, error);
    if (status == BW_OK && simulated && self->look.overlays.shown) {
        status = marks_add_overlays(&self->marks, bw_trial_world(self->trial), self->look.overlays,
                                    &self->stage.space, error);
    }
    return status;
}

frame studio_frame(studio *self, const viewpoint *framed_from) {
    const look *choices = &self->look;
    float distance = stage_distance(&self->stage, framed_from, choices->width, choices->height);
    frame contents = stage_frame(&self->stage, &self->figure, &choices->angle, distance,
                                 choices->width, choices->height);
    marks_attach(&self->marks, &contents);
    lettering_attach(&self->lettering, &contents);
    return contents;
}

static void write_caption(lettering *text, float picture_width, const char *caption) {
    float line = text->font->line_height;
    float left = 0.7f * line;
    for (int row = 0; *caption; row++) {
        float top = line * (0.5f + (float)row);
        float width = picture_width - line;
        lettering_veil(text, left, top, min_float(lettering_measure(text, caption), width),
                       pixel_from_hex(STAGE_BACKDROP));
        caption = lettering_line(text, left, top, width, pixel_from_hex(0xc8cedb), caption);
    }
}

bw_status studio_shoot(studio *self, const char *caption, picture *image, bw_error *error) {
    write_caption(&self->lettering, (float)self->look.width, caption);
    frame contents = studio_frame(self, &self->look.angle);
    return self->arena.failed ? bwi_fail_memory(error)
                              : renderer_draw_picture(self->renderer, &contents, image, error);
}

const bw_vec3 *studio_particles(const studio *self, uint32_t cloth, bwi_arena *arena) {
    bw_world *world = bw_trial_world(self->trial);
    uint32_t count = bw_outfit_cloth(self->subject->outfit, cloth)->particle_count;
    bw_vec3 *particles = bwi_new(arena, bw_vec3, count);
    if (!particles) {
        return NULL;
    }
    bw_cloth_read_particles(world,
                            bw_character_cloth(world, bw_trial_character(self->trial), cloth),
                            (bw_output){.data = (float *)particles}, count);
    bwi_affine placement =
        space_from_placement(&self->stage.space, &bw_trial_describe(self->trial)->root);
    for (uint32_t i = 0; i < count; i++) {
        particles[i] = affine_point(&placement, particles[i]);
    }
    return particles;
}

const char *studio_clip_name(const studio *self) {
    const char *name =
        bw_model_clip_name(self->subject->model, bw_trial_describe(self->trial)->clip);
    return name ? name : "rest pose";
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
