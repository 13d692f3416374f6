// The studio's part for described scenes: one file, or built-in ones, each of which is a clip.
#include "cli/render_studio.h"

#include "cli/terminal.h"
#include "formats/file.h"
#include "formats/scene_file.h"
#include "render/artist.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_THREADS = 8 };

static uint32_t list_built_in(const char *word, uint32_t *indices) {
    uint32_t count = 0;
    for (uint32_t next = 0; scene_file_next(word, &next); count++) {
        if (indices) {
            indices[count] = next - 1;
        }
    }
    return count;
}

bool studio_names_shows(const char *word) {
    struct stat file;
    bool is_file = stat(word, &file) == 0 && !S_ISDIR(file.st_mode);
    return file_has_extension(word, ".json") || (!is_file && list_built_in(word, NULL) > 0);
}

// The other half of the processors are left for drawing.
static show *create_show(const bw_setup *tree, bw_error *error) {
    bw_world_def def = bw_world_def_default();
    long processors = sysconf(_SC_NPROCESSORS_ONLN);
    def.thread_count = processors < 2 ? 1 : min_u32((uint32_t)(processors / 2), MOST_THREADS);
    return show_create(tree, &def, error);
}

static float given_angle(const studio *self, const char *option, float given, float own) {
    return cli_has(self->arguments, option) ? given : own;
}

// The user's camera stays where it is, unless the scene's own has moved.
static void take_show(studio *self, show *started) {
    const show_view *view = &started->view;
    const show_view *before = self->show ? &self->show->view : NULL;
    viewpoint *first = &self->first_angle;
    if (!before || before->yaw != view->yaw || before->pitch != view->pitch ||
        vec3_distance(before->center, view->center) > 0) {
        first->yaw = given_angle(self, "--yaw", first->yaw, view->yaw);
        first->pitch = given_angle(self, "--pitch", first->pitch, view->pitch);
        self->look.angle = *first;
    }
    started->pointer.choice = self->show ? self->show->pointer.choice : 0;
    show_destroy(self->show);
    self->show = started;
}

static bw_status load(studio *self, uint32_t clip, bw_error *error) {
    const char *name = clip == BW_NONE ? self->name : scene_file_at(clip)->name;
    bw_setup *tree = scene_file_read(name, error);
    if (!tree) {
        return error->status;
    }
    show *started = create_show(tree, error);
    if (!started) {
        bwi_error_prefix(error, "%s", name);
        bw_setup_destroy(tree);
        return error->status;
    }
    bool reloads = self->show && clip == self->shown_clip && self->show->kind == started->kind;
    if (reloads && started->kind->inherit) {
        started->kind->inherit(started, self->show);
        started->is_heir = true;
    }
    bw_setup_destroy(self->tree);
    self->tree = tree;
    self->shown_clip = clip;
    take_show(self, started);
    return BW_OK;
}

static bw_status start(studio *self, uint32_t clip, bw_error *error) {
    if (clip != self->shown_clip) {
        return load(self, clip, error);
    }
    if (self->show->is_heir) {
        self->show->is_heir = false;
    } else if (self->show->time > 0) {
        show *started = create_show(self->tree, error);
        if (!started) {
            return error->status;
        }
        take_show(self, started);
    }
    return BW_OK;
}

// What the device cannot take goes on on the CPU, with a word on why.
static bw_status use_device(studio *self, bw_error *error) {
    show *playing = self->show;
    if (!self->vulkan) {
        return BW_OK;
    }
    if (!playing->has_device && bw_world_use_vulkan(playing->world, self->vulkan) == BW_OK) {
        playing->kind->move(playing);
    }
    playing->has_device = true;
    bw_error left;
    bw_status status = bw_world_take_error(playing->world, &left);
    if (status == BW_ERROR_UNSUPPORTED) {
        cli_line(stderr, "billow: %s: %s", playing->title, left.message);
        return BW_OK;
    }
    return status == BW_OK ? BW_OK : bwi_fail(error, status, "%s", left.message);
}

static bw_status play(studio *self, float seconds, bw_error *error) {
    bw_status status = use_device(self, error);
    return status == BW_OK ? show_play(self->show, seconds, error) : status;
}

static moment describe(const studio *self) {
    const show *playing = self->show;
    return (moment){playing->title, playing->world, (float)playing->time,
                    .duration = playing->duration};
}

static bw_status reload(studio *self, bw_error *error) {
    return load(self, self->shown_clip, error);
}

static bw_status pose(studio *self, bool simulated, bw_error *error) {
    (void)simulated;
    bwi_arena_free(&self->drawing_arena);
    self->drawing = (frame){.width = self->look.width, .height = self->look.height};
    bw_status status = use_device(self, error);
    size_t bytes = artist_canvas_bytes(self->show);
    if (status == BW_OK && bytes > 0) {
        // The last step may still be writing into a canvas that must now grow.
        bw_world_wait(self->show->world);
        status = renderer_take_canvas(self->renderer, bytes, &self->drawing.canvas, error);
    }
    return status == BW_OK ? artist_frame(self->show, &self->look.angle, &self->drawing,
                                          &self->drawing_arena, error)
                           : status;
}

static frame make_frame(studio *self, const viewpoint *framed_from) {
    (void)framed_from;
    return self->drawing;
}

static bw_status check_options(const studio *self, bw_error *error) {
    static const char *const allowed[] = {"-o",     "--time", "--duration", "--sheet",
                                          "--size", "--fps",  "--yaw",      "--pitch",
                                          "--zoom", "--show", "--paused",   "--backend"};
    for (uint32_t i = 0; i < self->arguments->count; i++) {
        const char *name = self->arguments->given[i].option->name;
        bool turns = strcmp(name, "--yaw") == 0 || strcmp(name, "--pitch") == 0;
        bool applies = false;
        for (size_t j = 0; j < sizeof allowed / sizeof *allowed; j++) {
            applies |= strcmp(name, allowed[j]) == 0;
        }
        if (!applies || (turns && self->show->kind->flat)) {
            return bwi_fail(error, BW_ERROR_CONFLICT, "%s: %s does not apply to a %s scene",
                            self->name, name, self->show->kind->name);
        }
    }
    return BW_OK;
}

bw_status studio_open_shows(studio *self, bw_error *error) {
    static const studio_kind kind = {start, play, describe, reload, pose, make_frame};
    self->kind = &kind;
    self->name = self->arguments->operand;
    self->stage.space = space_create(vec3(0, 1, 0), false);
    uint32_t built_in_count = list_built_in(self->name, NULL);
    self->watched_path = built_in_count > 0 ? NULL : self->name;
    self->clip_count = max_u32(built_in_count, 1);
    uint32_t *clips = bwi_new(&self->arena, uint32_t, self->clip_count);
    if (!clips) {
        return bwi_fail_memory(error);
    }
    clips[0] = BW_NONE;
    list_built_in(self->name, clips);
    self->clips = clips;
    bw_status status = load(self, clips[0], error);
    return status == BW_OK ? check_options(self, error) : status;
}
