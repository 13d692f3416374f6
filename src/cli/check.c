// billow check: measures stretch, penetration and jitter in each clip, against limits.
#include "base/maths.h"
#include "cli/commands.h"
#include "cli/render_report.h"
#include "cli/subject.h"
#include "cli/terminal.h"

#include <string.h>

enum { FIGURE_WIDTH = 20, WIDEST_NAME = 40 };

static const cli_option options[] = {
    {CLI_TRIAL_OPTION("--max-stretch", "FRACTION", BW_TRIAL_MAX_STRETCH)},
    {CLI_TRIAL_OPTION("--max-penetration", "METRES", BW_TRIAL_MAX_PENETRATION)},
    {CLI_TRIAL_OPTION("--max-jitter", "METRES", BW_TRIAL_MAX_JITTER)},
    {"--report", CLI_TEXT, "DIR",
     .help = "Draws each clip's worst frame, with its offenders marked."},
    {.name = "--json", .help = "Prints the figures as JSON, with the offending particles."},
    {0},
};

typedef struct checker {
    const cli_subject *subject;
    bw_trial *trial;
    json_t *clips;       // Null when printing a table.
    cli_report *report;  // Null without --report.
    const char *picture; // The report's, of the latest clip.
    cli_clip_progress progress;
    int name_width;
    uint32_t checked;
    uint32_t failed;
} checker;

static const char *clip_name(const checker *check, uint32_t clip) {
    return clip == BW_NONE ? "(rest pose)" : bw_model_clip_name(check->subject->model, clip);
}

static bool passes(const bw_figure *figure) {
    return figure->value <= figure->limit;
}

static bool clip_passes(const bw_trial *trial) {
    bool passed = bw_trial_describe(trial)->trouble != BW_ERROR_DIVERGED;
    for (bw_quality quality = 0; bw_quality_name(quality); quality++) {
        passed = passed && passes(bw_trial_figure(trial, quality));
    }
    return passed;
}

static int print_amount(bw_quality quality, float amount, int width) {
    return quality == BW_QUALITY_STRETCH ? cli_print(stdout, "%*.1f%%", width, amount * 100)
                                         : cli_print(stdout, "%*.1f mm", width, amount * 1000);
}

static void pad(int printed, int width) {
    cli_print(stdout, "%*s", printed < width ? width - printed : 1, "");
}

static void print_heading(const checker *check) {
    pad(cli_print(stdout, "clip"), check->name_width);
    for (bw_quality quality = 0; bw_quality_name(quality); quality++) {
        pad(cli_print(stdout, "%s @frame", bw_quality_name(quality)), FIGURE_WIDTH);
    }
    cli_line(stdout, "result");
}

static void print_row(const checker *check, uint32_t clip) {
    pad(cli_print(stdout, "%s", clip_name(check, clip)), check->name_width);
    for (bw_quality quality = 0; bw_quality_name(quality); quality++) {
        const bw_figure *figure = bw_trial_figure(check->trial, quality);
        int printed = print_amount(quality, figure->value, 5);
        pad(printed + cli_print(stdout, " @%u", figure->frame), FIGURE_WIDTH);
    }
    cli_print(stdout, "%s", clip_passes(check->trial) ? "ok" : "FAILED");
    for (bw_quality quality = 0; bw_quality_name(quality); quality++) {
        if (!passes(bw_trial_figure(check->trial, quality))) {
            cli_print(stdout, " %s", bw_quality_name(quality));
        }
    }
    cli_line(stdout, "%s", "");
}

static void print_summary(const checker *check) {
    cli_print(stdout, "\n%u of %u clip%s within the limits:", check->checked - check->failed,
              check->checked, cli_plural(check->checked));
    for (bw_quality quality = 0; bw_quality_name(quality); quality++) {
        cli_print(stdout, "%s %s ", quality > 0 ? "," : "", bw_quality_name(quality));
        print_amount(quality, bw_trial_figure(check->trial, quality)->limit, 0);
    }
    cli_line(stdout, ".");
}

// Each cloth's name, with a list of its particles.
static json_t *offenders_json(const checker *check, const bw_figure *figure) {
    json_t *cloths = json_object();
    for (uint32_t i = 0; i < figure->offender_count; i++) {
        const char *name =
            bw_outfit_cloth(check->subject->outfit, figure->offenders[i].cloth)->name;
        if (!json_object_get(cloths, name)) {
            json_object_set_new(cloths, name, json_array());
        }
        json_array_append_new(json_object_get(cloths, name),
                              json_integer(figure->offenders[i].particle));
    }
    return cloths;
}

static json_t *clip_json(const checker *check, uint32_t clip) {
    const bw_trial_state *state = bw_trial_describe(check->trial);
    json_t *entry = json_pack(
        "{ss?sfsbsb}", "name", bw_model_clip_name(check->subject->model, clip), "duration",
        state->duration, "loops", state->loops, "passed", clip_passes(check->trial));
    for (bw_quality quality = 0; bw_quality_name(quality); quality++) {
        const bw_figure *figure = bw_trial_figure(check->trial, quality);
        json_object_set_new(entry, bw_quality_name(quality),
                            json_pack("{sfsfsbsisfso}", "value", figure->value, "limit",
                                      figure->limit, "passed", passes(figure), "frame",
                                      figure->frame, "time", figure->time, "offenders",
                                      offenders_json(check, figure)));
    }
    if (check->picture) {
        json_object_set_new(entry, "picture", json_string(check->picture));
    }
    return entry;
}

static bw_status check_clip(checker *check, uint32_t clip, bw_error *error) {
    bw_status status = cli_subject_set_speed(check->subject, check->trial, clip, error);
    if (status == BW_OK) {
        status = bw_trial_check(check->trial, clip, error);
    }
    if (status == BW_OK && check->report) {
        check->picture = cli_report_add(check->report, check->trial, clip, error);
        status = check->picture ? BW_OK : error->status;
    }
    if (status != BW_OK) {
        bwi_error_prefix(error, "%s: clip \"%.100s\"", check->subject->name,
                         clip_name(check, clip));
        return status;
    }
    cli_subject_report_trouble(check->subject, check->trial);
    check->checked++;
    check->failed += !clip_passes(check->trial);
    if (check->clips) {
        json_array_append_new(check->clips, clip_json(check, clip));
    } else {
        print_row(check, clip);
    }
    return BW_OK;
}

// A model with no clips is checked in its rest pose.
static bw_status check_clips(checker *check, bw_error *error) {
    const uint32_t rest_pose = BW_NONE;
    const uint32_t *clips = check->subject->clip_count > 0 ? check->subject->clips : &rest_pose;
    uint32_t count = max_u32(check->subject->clip_count, 1);
    size_t widest = strlen("clip");
    for (uint32_t i = 0; i < count; i++) {
        size_t length = strlen(clip_name(check, clips[i]));
        widest = length > widest && length <= WIDEST_NAME ? length : widest;
    }
    check->name_width = (int)widest + 2;
    if (!check->clips) {
        print_heading(check);
    }
    bw_status status = BW_OK;
    for (uint32_t i = 0; status == BW_OK && i < count; i++) {
        check->progress = (cli_clip_progress){clip_name(check, clips[i]), i, count};
        status = check_clip(check, clips[i], error);
    }
    return status;
}

static cli_exit check_subject(const cli_subject *subject) {
    bw_error error;
    checker check = {.subject = subject, .trial = cli_subject_trial(subject, &error)};
    if (!check.trial) {
        return cli_fail(&error);
    }
    bw_trial_watch(check.trial, cli_show_clip_progress, &check.progress);
    check.clips = cli_has(subject->arguments, "--json") ? json_array() : NULL;
    const char *folder = cli_text(subject->arguments, "--report");
    check.report = folder ? cli_report_open(subject, folder, &error) : NULL;
    bw_status status = folder && !check.report ? error.status : check_clips(&check, &error);
    if (status == BW_OK && check.clips) {
        cli_print_json(json_pack("{sbsO}", "passed", check.failed == 0, "clips", check.clips));
    } else if (status == BW_OK) {
        print_summary(&check);
    }
    status = cli_report_close(check.report, status, &error);
    json_decref(check.clips);
    bw_trial_destroy(check.trial);
    if (status != BW_OK) {
        return cli_fail(&error);
    }
    return check.failed == 0 ? CLI_SUCCESS : CLI_FAILURE;
}

static cli_exit run(const cli_arguments *arguments) {
    cli_subject subject;
    bw_error error;
    bw_status status = cli_subject_open(&subject, arguments, &error);
    if (status == BW_OK) {
        status = cli_subject_dress(&subject, &error);
    }
    cli_exit outcome = status == BW_OK ? check_subject(&subject) : cli_fail(&error);
    cli_subject_close(&subject);
    return outcome;
}

const cli_command cli_check_command = {
    .name = "check",
    .operand = "MODEL",
    .summary = "Measures stretch, penetration and jitter in each clip, and fails past a limit.",
    .example = "check knight.glb --garment Cape\n"
               "check knight.glb --setup knight.json --clip Run --max-penetration 0.01 --json",
    .options = {cli_outfit_options, cli_motion_options, options, cli_file_options,
                cli_backend_options},
    .run = run,
};
