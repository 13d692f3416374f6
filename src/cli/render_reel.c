#include "cli/render_reel.h"

#include "cli/terminal.h"
#include "render/gif.h"

enum { SHEET_WIDTH = 1600, MAX_GIF_PIXELS = 1 << 28, MAX_GIF_FRAMES = 10000 };

static const float CLOSING_SHARE = 0.4f; // Of a loop, in which its cloth returns to its start.
static const float FINAL_PAUSE = 0.6f;   // Seconds, on the last frame of a clip that ends.

// One stretch of one clip.
typedef struct take {
    float seconds;
    bool loops;
    bool captioned;
    bw_trial *earlier; // A loop behind the studio's trial, or null.
    float closing;     // How far the cloth is drawn toward that one's.
    picture pane;      // Room for one frame of the look's size.
} take;

typedef struct film {
    picture *pictures;
    float *seconds;
    uint32_t count;
} film;

static uint32_t picture_width(const reel *self) {
    return self->studio->look.width * (self->compare ? 2 : 1);
}

static bw_status begin_take(const reel *self, uint32_t clip, take *shot, bw_error *error) {
    studio *set = self->studio;
    bw_status status = studio_start(set, clip, max_float(self->start, 0), error);
    moment now = studio_moment(set);
    shot->loops = now.loops;
    if (status == BW_OK && now.ends && self->start > now.duration) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE,
                        "--time %g is past the end of \"%s\", at %g s", self->start, now.name,
                        now.duration);
    }
    float own = shot->loops ? set->stage.span : now.duration - (now.ends ? self->start : 0);
    shot->seconds = self->duration > 0 ? self->duration : own;
    return status == BW_OK && self->start < 0 ? set->kind->play(set, own / 3, error) : status;
}

static void end_take(const studio *set) {
    if (set->subject) {
        cli_subject_report_trouble(set->subject, set->trial);
    }
}

static bw_status shoot_pane(const reel *self, take *shot, bool simulated, bw_error *error) {
    studio *set = self->studio;
    char caption[160] = "";
    const char *kind = !self->compare ? "" : simulated ? "simulated" : "animation alone";
    if (shot->captioned) {
        snprintf(caption, sizeof caption, "%.100s  %.2f s  %s", studio_moment(set).name,
                 studio_moment(set).time, kind);
    }
    bw_status status = studio_pose(set, simulated, error);
    if (status == BW_OK && simulated && shot->earlier) {
        status = set->vulkan ? figure_pose(&set->figure, set->trial, true, error) : BW_OK;
        status = status == BW_OK ? figure_blend(&set->figure, shot->earlier, shot->closing, error)
                                 : status;
    }
    return status == BW_OK ? studio_shoot(set, shot->captioned ? caption : kind, &shot->pane, error)
                           : status;
}

// Draws the present moment at a place in the target, then plays on.
static bw_status shoot(const reel *self, take *shot, picture *target, uint32_t left, uint32_t top,
                       float interval, bw_error *error) {
    for (int simulated = !self->compare; simulated <= 1; simulated++) {
        bw_status status = shoot_pane(self, shot, simulated, error);
        if (status != BW_OK) {
            return status;
        }
        picture_paste(target, &shot->pane, left, top);
        left += shot->pane.width;
    }
    bw_status status = self->studio->kind->play(self->studio, interval, error);
    return status == BW_OK && shot->earlier ? bw_trial_step(shot->earlier, interval, error)
                                            : status;
}

// Rows as even as they can be, about a screen wide until the sheet must grow both ways.
static uint32_t count_columns(const reel *self, uint32_t total) {
    float square =
        sqrtf((float)total * (float)self->studio->look.height / (float)picture_width(self));
    uint32_t most = max_u32(max_u32(SHEET_WIDTH / picture_width(self), 1), (uint32_t)square);
    uint32_t run = self->tile_count > 1 ? self->tile_count : total;
    uint32_t rows = (run + most - 1) / most;
    return (run + rows - 1) / rows;
}

static bw_status fill_sheet(const reel *self, take *shot, picture *sheet, uint32_t columns,
                            bw_error *error) {
    uint32_t total = self->clip_count * self->tile_count;
    bw_status status = BW_OK;
    for (uint32_t tile = 0; tile < total && status == BW_OK; tile++) {
        cli_progress((double)tile / total, "drawing");
        if (tile % self->tile_count == 0) {
            status = begin_take(self, self->clips[tile / self->tile_count], shot, error);
        }
        // A loop's last moment is its first, which the sheet has already.
        uint32_t gaps = max_u32(self->tile_count - (shot->loops ? 0 : 1), 1);
        bool last = (tile + 1) % self->tile_count == 0;
        if (status == BW_OK) {
            status = shoot(self, shot, sheet, tile % columns * picture_width(self),
                           tile / columns * shot->pane.height,
                           last && self->studio->show ? 0 : shot->seconds / (float)gaps, error);
        }
        if (status == BW_OK && last) {
            end_take(self->studio);
        }
    }
    return status;
}

bw_status reel_make_png(const reel *self, byte_buffer *file, bw_error *error) {
    const look *choices = &self->studio->look;
    uint32_t total = self->clip_count * self->tile_count;
    uint32_t columns = count_columns(self, total);
    uint32_t rows = (total + columns - 1) / columns;
    uint32_t height = (uint32_t)fmin((double)rows * choices->height, UINT32_MAX);
    take shot = {.captioned = total > 1};
    picture sheet;
    bw_status status =
        picture_create(&sheet, columns * picture_width(self), height, file->arena, error);
    if (status == BW_OK) {
        picture_fill(&sheet, pixel_from_hex(STAGE_BACKDROP));
        status = picture_create(&shot.pane, choices->width, choices->height, file->arena, error);
    }
    if (status == BW_OK) {
        status = fill_sheet(self, &shot, &sheet, columns, error);
    }
    return status == BW_OK ? picture_encode_png(&sheet, file, error) : status;
}

static bw_status extend_film(const reel *self, film *frames, float added, bwi_arena *arena,
                             bw_error *error) {
    uint32_t height = self->studio->look.height;
    double total = (double)frames->count + added;
    if (total > MAX_GIF_FRAMES || total * picture_width(self) * height > MAX_GIF_PIXELS) {
        return bwi_fail(error, BW_ERROR_LIMIT,
                        "%.0f frames of %u x %u are past a GIF's limit of %d frames and %d pixels; "
                        "lower --size, --fps or --duration",
                        total, picture_width(self), height, MAX_GIF_FRAMES, MAX_GIF_PIXELS);
    }
    bw_status status = BW_OK;
    while (status == BW_OK && frames->count < total) {
        status = picture_create(&frames->pictures[frames->count++], picture_width(self), height,
                                arena, error);
    }
    return status;
}

// Cloth never repeats itself exactly. So the film shows a later round of the loop, and fades it
// into the round before, whose end is the film's start. Overlays show the cloth as it really is.
static bw_status prepare_loop(const reel *self, take *shot, bw_error *error) {
    studio *set = self->studio;
    float period = bw_trial_describe(set->trial)->duration;
    if (period > 0) {
        shot->seconds = period * max_float(roundf(shot->seconds / period), 1);
    }
    if (!set->subject->outfit || set->look.overlays.shown) {
        return BW_OK;
    }
    shot->earlier = studio_twin(set, error);
    bw_status status =
        shot->earlier ? bw_trial_step(shot->earlier, self->start, error) : error->status;
    return status == BW_OK ? bw_trial_step(set->trial, shot->seconds, error) : status;
}

static bw_status film_take(const reel *self, take *shot, film *frames, bwi_arena *arena,
                           bw_error *error) {
    uint32_t first = frames->count;
    float gaps = max_float(floorf(shot->seconds * self->frame_rate + 0.01f), 1);
    bw_status status = extend_film(self, frames, gaps + (shot->loops ? 0.0f : 1.0f), arena, error);
    for (uint32_t i = first; i < frames->count && status == BW_OK; i++) {
        float progress = (float)(i - first) / gaps;
        float fade = clamp_float(1 + (progress - 1) / CLOSING_SHARE, 0, 1);
        cli_progress(progress, "drawing %s", studio_moment(self->studio).name);
        shot->closing = fade * fade * (3 - 2 * fade);
        frames->seconds[i] = progress < 1 ? shot->seconds / gaps : FINAL_PAUSE;
        status = shoot(self, shot, &frames->pictures[i], 0, 0, shot->seconds / gaps, error);
    }
    return status;
}

bw_status reel_make_gif(const reel *self, byte_buffer *file, bw_error *error) {
    const look *choices = &self->studio->look;
    bwi_arena *arena = file->arena;
    film frames = {bwi_new(arena, picture, MAX_GIF_FRAMES), bwi_new(arena, float, MAX_GIF_FRAMES),
                   0};
    take shot = {0};
    bw_status status =
        arena->failed ? bwi_fail_memory(error)
                      : picture_create(&shot.pane, choices->width, choices->height, arena, error);
    for (uint32_t i = 0; i < self->clip_count && status == BW_OK; i++) {
        status = begin_take(self, self->clips[i], &shot, error);
        if (status == BW_OK && shot.loops) {
            status = prepare_loop(self, &shot, error);
        }
        if (status == BW_OK) {
            status = film_take(self, &shot, &frames, arena, error);
            end_take(self->studio);
        }
        bw_trial_destroy(shot.earlier);
        shot.earlier = NULL;
    }
    if (status != BW_OK) {
        return status;
    }
    cli_progress(1, "compressing");
    return gif_encode(frames.pictures, frames.seconds, frames.count, file, error);
}
