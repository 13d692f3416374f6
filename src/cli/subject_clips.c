// The clips that a subject plays: its own, those of --motion, or the test motion.
#include "cli/subject_parts.h"
#include "formats/vrm.h"

#include <string.h>

bool cli_subject_has_clip(const cli_subject *subject, uint32_t clip) {
    for (uint32_t i = 0; i < subject->clip_count; i++) {
        if (subject->clips[i] == clip) {
            return true;
        }
    }
    return false;
}

// Chooses among the clips of `source`, by their numbers there.
static bw_status choose_clips(cli_subject *subject, const bw_model *source, bw_error *error) {
    const cli_arguments *arguments = subject->arguments;
    uint32_t clip_count = bw_model_clip_count(source);
    subject->clips = bwi_new(&subject->arena, uint32_t, clip_count);
    subject->clip_labels = bwi_new(&subject->arena, const char *, clip_count);
    if (!subject->clips || !subject->clip_labels) {
        return bwi_fail_memory(error);
    }
    for (uint32_t i = 0; cli_text_at(arguments, "--clip", i); i++) {
        uint32_t clip = bw_model_find_clip(source, cli_text_at(arguments, "--clip", i), error);
        if (clip == BW_NONE) {
            return error->status;
        }
        if (!cli_subject_has_clip(subject, clip)) {
            subject->clips[subject->clip_count++] = clip;
        }
    }
    for (uint32_t clip = 0; !cli_has(arguments, "--clip") && clip < clip_count; clip++) {
        subject->clips[subject->clip_count++] = clip;
    }
    for (uint32_t i = 0; cli_given_at(arguments, "--speed", i); i++) {
        const char *label = cli_given_at(arguments, "--speed", i)->label;
        if (label && bw_model_find_clip(source, label, error) == BW_NONE) {
            return error->status;
        }
    }
    for (uint32_t i = 0; i < subject->clip_count; i++) {
        subject->clip_labels[i] =
            bwi_arena_copy_text(&subject->arena, bw_model_clip_name(source, subject->clips[i]));
    }
    return subject->arena.failed ? bwi_fail_memory(error) : BW_OK;
}

bw_model *cli_editable_model(const cli_subject *subject) {
    return subject->scene.model ? subject->scene.model : subject->asset->owned_model;
}

// A name that the model has already gets a number.
static const char *free_clip_name(cli_subject *subject, const char *wanted) {
    const char *name = wanted;
    for (uint32_t i = 2; name && bw_model_find_clip(subject->model, name, NULL) != BW_NONE; i++) {
        byte_buffer numbered = {.arena = &subject->arena};
        bytes_print(&numbered, "%s_%u", wanted, i);
        name = (const char *)numbered.data;
    }
    return name;
}

static bw_status retarget_clips(cli_subject *subject, const bw_humanoid *ours, const asset *motion,
                                bw_error *error) {
    if (bw_model_clip_count(motion->model) == 0) {
        return bwi_fail(error, BW_ERROR_MISSING, "it has no clips");
    }
    bw_humanoid theirs;
    bw_status status = asset_find_humanoid(motion, &theirs, error);
    if (status == BW_OK) {
        status = choose_clips(subject, motion->model, error);
    }
    for (uint32_t i = 0; status == BW_OK && i < subject->clip_count; i++) {
        status = bw_model_retarget_clip(cli_editable_model(subject), ours,
                                        free_clip_name(subject, subject->clip_labels[i]),
                                        motion->model, &theirs, subject->clips[i], error);
        subject->clips[i] = bw_model_clip_count(subject->model) - 1;
    }
    return status;
}

static bw_status add_motion(cli_subject *subject, const char *path, bw_error *error) {
    bw_humanoid ours;
    if (asset_find_humanoid(subject->asset, &ours, error) != BW_OK) {
        bwi_error_prefix(error, "%s cannot take --motion", subject->name);
        return error->status;
    }
    asset *motion = cli_read_asset(subject->arguments, path, error);
    if (!motion) {
        return error->status;
    }
    bw_status status = retarget_clips(subject, &ours, motion, error);
    if (status != BW_OK) {
        bwi_error_prefix(error, "%s", path);
    }
    asset_destroy(motion);
    return status;
}

static bool wants_test_motion(const cli_subject *subject) {
    return cli_subject_takes(subject, cli_motion_options) && !subject->scene.model &&
           bw_model_clip_count(subject->model) == 0;
}

static bw_status use_own_clips(cli_subject *subject, bw_error *error) {
    bw_status status = BW_OK;
    if (wants_test_motion(subject)) {
        bw_humanoid humanoid;
        bool human =
            asset_find_humanoid(subject->asset, &humanoid, NULL) == BW_OK &&
            bw_model_add_test_clip(cli_editable_model(subject), &humanoid, "test", NULL) == BW_OK;
        status = human ? BW_OK
                       : bw_model_add_test_clip(cli_editable_model(subject), NULL, "test", error);
    }
    if (status == BW_OK) {
        status = choose_clips(subject, subject->model, error);
    }
    if (status != BW_OK) {
        bwi_error_prefix(error, "%s", subject->name);
    }
    return status;
}

bw_status cli_subject_find_clips(cli_subject *subject, bw_error *error) {
    const char *path = cli_text(subject->arguments, "--motion");
    bw_status status = path ? add_motion(subject, path, error) : use_own_clips(subject, error);
    return status == BW_OK ? asset_export_new_clips(subject->asset, error) : status;
}

static const char *label_of(const cli_subject *subject, uint32_t clip) {
    for (uint32_t i = 0; i < subject->clip_count; i++) {
        if (subject->clips[i] == clip) {
            return subject->clip_labels[i];
        }
    }
    return bw_model_clip_name(subject->model, clip);
}

bw_status cli_subject_set_speed(const cli_subject *subject, bw_trial *trial, uint32_t clip,
                                bw_error *error) {
    const float *scene_speeds =
        cli_has(subject->arguments, "--motion") ? NULL : subject->scene.clip_speeds;
    double speed = scene_speeds && clip != BW_NONE ? scene_speeds[clip] : 0;
    const char *label = label_of(subject, clip);
    bool has_its_own = false;
    for (uint32_t i = 0; cli_given_at(subject->arguments, "--speed", i); i++) {
        const cli_given *given = cli_given_at(subject->arguments, "--speed", i);
        if (given->label ? label && strcmp(given->label, label) == 0 : !has_its_own) {
            speed = given->numbers[0];
            has_its_own = given->label != NULL;
        }
    }
    speed *= vrm_faces_backward(subject->asset) ? -1 : 1;
    return bw_trial_set(trial, BW_TRIAL_SPEED, (float)speed, error);
}
