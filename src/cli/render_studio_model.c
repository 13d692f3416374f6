// The studio's part for a model: a trial plays its clips, and a figure on a stage shows them.
#include "cli/render_studio.h"

// Cloth on a model that holds still may yet blow in the wind, so it is watched for this long.
static const float STILL_SECONDS = 2;

static bw_status prepare_figure(studio *self, bw_error *error) {
    const cli_arguments *arguments = self->subject->arguments;
    bw_status status = figure_from_asset(&self->figure, self->subject->asset, &self->arena, error);
    for (uint32_t i = 0; status == BW_OK && cli_text_at(arguments, "--hide", i); i++) {
        status = figure_hide(&self->figure, cli_text_at(arguments, "--hide", i), error);
    }
    return status;
}

bw_status studio_dress(studio *self, bw_error *error) {
    bw_trial *trial = cli_subject_trial(self->subject, error);
    if (!trial) {
        return error->status;
    }
    bw_trial_destroy(self->trial);
    self->trial = trial;
    figure_dress(&self->figure, self->subject->outfit);
    return self->vulkan ? figure_attach(&self->figure, trial, self->renderer, error) : BW_OK;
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

static bw_status start(studio *self, uint32_t clip, bw_error *error) {
    bw_status status = start_trial(self, self->trial, clip, error);
    if (status == BW_OK) {
        status = survey(self, error);
    }
    return status == BW_OK ? start_trial(self, self->trial, clip, error) : status;
}

static bw_status play(studio *self, float seconds, bw_error *error) {
    return bw_trial_step(self->trial, seconds, error);
}

static moment describe(const studio *self) {
    const bw_trial_state *state = bw_trial_describe(self->trial);
    const char *name = bw_model_clip_name(self->subject->model, state->clip);
    bool ends = !state->loops && state->duration > 0;
    return (moment){name ? name : "rest pose",
                    bw_trial_world(self->trial),
                    state->time,
                    state->duration,
                    !ends,
                    ends};
}

static bw_status reload(studio *self, bw_error *error) {
    bw_status status = cli_subject_dress(&self->opened, error);
    return status == BW_OK ? studio_dress(self, error) : status;
}

static bw_status pose(studio *self, bool simulated, bw_error *error) {
    stage_follow(&self->stage, bw_trial_describe(self->trial), &self->figure);
    return simulated && self->vulkan ? figure_pose_on_device(&self->figure, self->trial, error)
                                     : figure_pose(&self->figure, self->trial, simulated, error);
}

static frame make_frame(studio *self, const viewpoint *framed_from) {
    const look *choices = &self->look;
    float distance = stage_distance(&self->stage, framed_from, choices->width, choices->height);
    return stage_frame(&self->stage, &self->figure, &choices->angle, distance, choices->width,
                       choices->height);
}

bw_status studio_take_model(studio *self, const cli_subject *subject, bw_error *error) {
    static const studio_kind kind = {start, play, describe, reload, pose, make_frame};
    static const uint32_t rest_pose = BW_NONE;
    self->kind = &kind;
    self->subject = subject;
    self->name = subject->name;
    self->watched_path = cli_text(subject->arguments, "--setup");
    self->clips = subject->clip_count > 0 ? subject->clips : &rest_pose;
    self->clip_count = max_u32(subject->clip_count, 1);
    bw_status status = prepare_figure(self, error);
    return status == BW_OK ? studio_dress(self, error) : status;
}

bw_status studio_open_model(studio *self, bw_error *error) {
    const cli_arguments *arguments = self->arguments;
    cli_subject *subject = &self->opened;
    bw_status status = cli_subject_open(subject, arguments, error);
    if (status == BW_OK && bw_model_mesh_count(subject->model) == 0) {
        return bwi_fail(error, BW_ERROR_MISSING, "%s: it has no triangles to draw", subject->name);
    }
    if (status == BW_OK &&
        (cli_subject_needs_cloth(subject) || cli_subject_has_garments(subject))) {
        status = cli_subject_dress(subject, error);
    }
    return status == BW_OK ? studio_take_model(self, subject, error) : status;
}

bw_trial *studio_twin(const studio *self, bw_error *error) {
    bw_trial *twin = cli_subject_trial(self->subject, error);
    if (twin && start_trial(self, twin, bw_trial_describe(self->trial)->clip, error) != BW_OK) {
        bw_trial_destroy(twin);
        return NULL;
    }
    return twin;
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
