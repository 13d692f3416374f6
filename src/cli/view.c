// billow view: a model or a scene in a window, live.
#include "cli/view.h"

#include "base/clock.h"
#include "cli/commands.h"
#include "cli/terminal.h"
#include "formats/file.h"

#include <string.h>
#include <sys/stat.h>

static const float LONGEST_FRAME = 0.1f; // A slow machine plays slowly, rather than in leaps.
static const float REPLAY_DELAY = 1.5f;  // After a clip that does not loop.
static const double IDLE_SECONDS = 0.1;  // Between looks at the watched file, while nothing moves.

// Editors either rewrite a file or rename a new one over it, and this changes with both.
typedef struct file_stamp {
    long long fields[4];
} file_stamp;

typedef struct sitting {
    viewer viewer;
    file_stamp stamp; // Of the watched file.
    char title[256];
} sitting;

static file_stamp stamp_of(const char *path) {
    struct stat facts;
    if (!path || stat(path, &facts) != 0) {
        return (file_stamp){{0}};
    }
    return (file_stamp){
        {(long long)facts.st_ino, facts.st_size, facts.st_ctim.tv_sec, facts.st_ctim.tv_nsec}};
}

// A scene has its own wind.
static void blow_wind(viewer *self) {
    if (self->studio.show) {
        return;
    }
    bw_quat to_world = quat_conjugate(self->studio.stage.space.upright);
    bw_world_set_wind(bw_trial_world(self->studio.trial),
                      quat_rotate(to_world, vec3_scale(self->wind_direction, self->wind_speed)));
}

static bw_status restart(viewer *self, float time, bw_error *error) {
    viewer_end_drag(self);
    self->restart_wanted = false;
    self->redraw_wanted = true;
    self->overtime = 0;
    bw_status status =
        studio_start(&self->studio, self->studio.clips[self->clip_index], time, error);
    bw_world_set(studio_moment(&self->studio).world, BW_WORLD_STAGE_TIMINGS, 1);
    return status;
}

// A refused edit is no failure of the viewer. A clip keeps its place, and a scene starts again.
static bw_status reload(viewer *self, bw_error *error) {
    studio *set = &self->studio;
    float time = set->show ? 0 : studio_moment(set).time;
    viewer_end_drag(self);
    self->redraw_wanted = true;
    self->file_error.status = BW_OK;
    if (set->kind->reload(set, &self->file_error) != BW_OK) {
        cli_fail(&self->file_error);
        return BW_OK;
    }
    cli_line(stderr, "reloaded %s", set->watched_path);
    memset(self->stage_seconds, 0, sizeof self->stage_seconds);
    blow_wind(self);
    return restart(self, time, error);
}

static bw_status watch_file(sitting *run, bw_error *error) {
    file_stamp now = stamp_of(run->viewer.studio.watched_path);
    if (!run->viewer.studio.watched_path || memcmp(&now, &run->stamp, sizeof now) == 0) {
        return BW_OK;
    }
    run->stamp = now;
    return reload(&run->viewer, error);
}

static void blend_in(float *mean, float sample) {
    *mean = *mean > 0 ? lerp_float(*mean, sample, 0.1f) : sample;
}

// A frame may take several steps or none, so the figures are for one step.
static void note_timings(viewer *self) {
    bw_world *world = studio_moment(&self->studio).world;
    bw_world_stats stats = bw_world_stats_default();
    bw_world_read_stats(world, &stats);
    for (int i = 0; stats.step_count > 0 && i < VIEW_MAX_STAGES && bw_stage_name((bw_stage)i);
         i++) {
        blend_in(&self->stage_seconds[i],
                 bw_world_stage_seconds(world, (bw_stage)i) / (float)stats.step_count);
    }
}

static bw_status play(viewer *self, float seconds, bw_error *error) {
    moment now = studio_moment(&self->studio);
    bool ended = now.ends && now.time >= now.duration;
    viewer_pull(self, seconds);
    self->overtime = ended && self->drag.kind != DRAG_CLOTH ? self->overtime + seconds : 0;
    self->restart_wanted |= self->overtime > REPLAY_DELAY;
    bw_status status = self->studio.kind->play(&self->studio, seconds, error);
    note_timings(self);
    return status;
}

static bool is_moving(const viewer *self) {
    return !self->paused || self->steps_wanted > 0 || self->drag.kind == DRAG_CLOTH;
}

// While paused, held cloth still moves, on a body that keeps its pose.
static bw_status advance(viewer *self, float elapsed, bw_error *error) {
    bw_world *world = studio_moment(&self->studio).world;
    float seconds = min_float(elapsed, LONGEST_FRAME);
    self->redraw_wanted = true;
    if (self->steps_wanted > 0) {
        seconds = (float)self->steps_wanted / bw_world_get(world, BW_WORLD_STEP_RATE);
        self->steps_wanted = 0;
        return play(self, seconds, error);
    }
    if (self->paused) {
        viewer_pull(self, seconds);
        return bw_world_step(world, seconds) == BW_OK ? bw_trial_step(self->studio.trial, 0, error)
                                                      : bw_world_take_error(world, error);
    }
    blend_in(&self->frame_seconds, elapsed);
    return play(self, seconds / (float)self->slowness, error);
}

static void update_title(sitting *run) {
    const viewer *self = &run->viewer;
    moment now = studio_moment(&self->studio);
    char pause[48] = "";
    char title[sizeof run->title];
    if (self->paused) {
        snprintf(pause, sizeof pause, ", paused at %.3f s", now.time);
    }
    snprintf(title, sizeof title, "%.80s: %.80s%s - billow", file_name(self->studio.name), now.name,
             pause);
    if (strcmp(title, run->title) != 0) {
        memcpy(run->title, title, sizeof title);
        window_set_title(self->window, title);
    }
}

// A window past the largest picture shows a smaller one, stretched.
static bw_status draw(viewer *self, window_size size, bw_error *error) {
    studio *set = &self->studio;
    set->look.width = min_u32(size.width, PICTURE_MAX_SIDE);
    set->look.height = min_u32(size.height, PICTURE_MAX_SIDE);
    bw_status status = studio_pose(set, self->simulated, error);
    if (status != BW_OK) {
        return status;
    }
    viewer_mark_handle(self);
    viewer_write_panel(self);
    frame contents = studio_frame(set, &set->first_angle);
    self->camera = contents.camera;
    bool shown = false;
    status = renderer_draw_window(set->renderer, &contents, &shown, error);
    self->redraw_wanted = !shown;
    return status;
}

static bw_status run_frame(sitting *run, window_size size, float elapsed, bw_error *error) {
    viewer *self = &run->viewer;
    blow_wind(self);
    bw_status status = watch_file(run, error);
    if (status == BW_OK && self->restart_wanted) {
        status = restart(self, 0, error);
    }
    if (status == BW_OK && is_moving(self)) {
        status = advance(self, elapsed, error);
    }
    bool resized = size.width != self->studio.look.width || size.height != self->studio.look.height;
    if (status == BW_OK && (self->redraw_wanted || resized)) {
        status = draw(self, size, error);
    }
    update_title(run);
    return status;
}

// A minimised window neither plays nor draws.
static bw_status run_loop(sitting *run, bw_error *error) {
    viewer *self = &run->viewer;
    double before = bwi_seconds();
    bw_status status = BW_OK;
    while (status == BW_OK && !self->close_wanted) {
        window_size size = window_measure(self->window);
        bool visible = size.width > 0 && size.height > 0;
        double now = bwi_seconds();
        if (visible) {
            status = run_frame(run, size, (float)(now - before), error);
        }
        bool busy = visible && (is_moving(self) || self->redraw_wanted);
        window_poll(self->window, busy ? 0 : IDLE_SECONDS, viewer_handle, self);
        before = busy ? now : bwi_seconds();
    }
    return status;
}

// With no wind to begin with, it is ready to blow from the front.
static void adopt_wind(viewer *self) {
    const cli_subject *subject = &self->studio.opened;
    bw_vec3 wind = quat_rotate(self->studio.stage.space.upright,
                               cli_vector(self->studio.arguments, "--wind", subject->scene.wind));
    self->wind_speed = vec3_length(wind);
    self->wind_direction = vec3_unit_or(wind, vec3(0, 0, -1));
}

static bw_status view(sitting *run, bw_error *error) {
    viewer *self = &run->viewer;
    const look *choices = &self->studio.look;
    self->window = window_open(choices->width, choices->height, "billow", error);
    if (!self->window) {
        return error->status;
    }
    bw_status status = studio_light(&self->studio, self->window, error);
    if (status == BW_OK) {
        status = restart(self, 0, error);
    }
    if (status == BW_OK) {
        cli_line(stderr, "drawing on %s", renderer_device_name(self->studio.renderer));
        adopt_wind(self);
        status = run_loop(run, error);
    }
    return status;
}

static cli_exit run_command(const cli_arguments *arguments) {
    look choices = look_default(1100, 720);
    bw_error error;
    if (look_read(&choices, arguments, &error) != BW_OK) {
        return cli_misuse(arguments->command, "%s", error.message);
    }
    sitting run = {.viewer = {.slowness = 1,
                              .paused = cli_has(arguments, "--paused"),
                              .simulated = true,
                              .panel_shown = true}};
    bool of_shows = studio_names_shows(arguments->operand);
    run.stamp = stamp_of(of_shows ? arguments->operand : cli_text(arguments, "--setup"));
    bw_status status = studio_open_operand(&run.viewer.studio, arguments, &choices, &error);
    if (status == BW_OK) {
        status = view(&run, &error);
    }
    status = studio_close(&run.viewer.studio, status, &error);
    window_close(run.viewer.window);
    return status == BW_OK ? CLI_SUCCESS : cli_fail(&error);
}

static const cli_option options[] = {
    {"--paused", CLI_FLAG, .help = "Starts paused."},
    CLI_BACKEND_OPTION,
    {0},
};

const cli_command cli_view_command = {
    .name = "view",
    .operand = "MODEL|SCENE",
    .summary = "Plays in a window, and reloads a setup or a scene file whenever it is saved.",
    .example = "view runner\n"
               "view liquid\n"
               "view knight.glb --setup knight.json --show colliders",
    .options = {options, cli_look_options, cli_outfit_options, cli_motion_options,
                cli_file_options},
    .run = run_command,
};
