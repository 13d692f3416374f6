// billow render: a picture, a contact sheet or a GIF, with no display.
#include "cli/commands.h"
#include "cli/render_reel.h"
#include "cli/terminal.h"
#include "formats/file.h"
#include "render/gif.h"

static const cli_option options[] = {
    {"-o", CLI_TEXT, "FILE", "The .png or .gif to write.", "--output", .required = true},
    {"--time", CLI_NUMBER, "SECONDS", "The moment to show, or to start from. Default: 0.",
     .minimum = 0, .maximum = 3600},
    {"--duration", CLI_NUMBER, "SECONDS", "What a sheet or a GIF covers. Default: the clip.",
     .minimum = 0.02, .maximum = 3600},
    {"--sheet", CLI_INTEGER, "N", "Makes the PNG a contact sheet, of N moments of each clip.",
     .minimum = 1, .maximum = 1024},
    {"--compare", CLI_FLAG, .help = "Puts the animation alone beside the simulation."},
    {0},
};

static float frame_rate(const cli_arguments *arguments) {
    return (float)cli_number(arguments, "--fps",
                             bw_parameter_at(BW_PARAMETERS_TRIAL, BW_TRIAL_FPS)->default_value);
}

static bw_status check_choices(const cli_arguments *arguments, bool animated, bw_error *error) {
    const char *path = cli_text(arguments, "-o");
    if (!animated && !file_has_extension(path, ".png")) {
        return bwi_fail(error, BW_ERROR_UNSUPPORTED, "%s: -o must end in .png or .gif", path);
    }
    if (animated && cli_has(arguments, "--sheet")) {
        return bwi_fail(error, BW_ERROR_CONFLICT, "--sheet makes a .png, not a .gif");
    }
    if (!animated && cli_has(arguments, "--duration") && !cli_has(arguments, "--sheet")) {
        return bwi_fail(error, BW_ERROR_CONFLICT, "--duration needs --sheet, or a .gif");
    }
    if (animated && frame_rate(arguments) > GIF_MAX_RATE) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE, "--fps is at most %d for a GIF",
                        GIF_MAX_RATE);
    }
    return BW_OK;
}

// Without --clip it shows the model's first.
static reel plan_reel(studio *set) {
    static const uint32_t rest_pose = BW_NONE;
    const cli_subject *subject = set->subject;
    const cli_arguments *arguments = subject->arguments;
    return (reel){.studio = set,
                  .clips = subject->clip_count > 0 ? subject->clips : &rest_pose,
                  .clip_count = cli_has(arguments, "--clip") ? subject->clip_count : 1,
                  .start = (float)cli_number(arguments, "--time", 0),
                  .duration = (float)cli_number(arguments, "--duration", 0),
                  .tile_count = (uint32_t)cli_number(arguments, "--sheet", 1),
                  .frame_rate = frame_rate(arguments),
                  .compare = cli_has(arguments, "--compare")};
}

static bw_status draw(const cli_subject *subject, const look *choices, bool animated,
                      byte_buffer *file, bw_error *error) {
    studio set;
    bw_status status = studio_open(&set, subject, choices, NULL, error);
    if (status == BW_OK) {
        reel plan = plan_reel(&set);
        status = animated ? reel_make_gif(&plan, file, error) : reel_make_png(&plan, file, error);
    }
    cli_progress_end();
    return studio_close(&set, status, error);
}

static bw_status render(cli_subject *subject, const look *choices, bool animated, bw_error *error) {
    const char *path = cli_text(subject->arguments, "-o");
    byte_buffer file = {.arena = &subject->arena};
    bw_status status = cli_subject_check_output(subject, path, error);
    if (status == BW_OK) {
        status = draw(subject, choices, animated, &file, error);
    }
    if (status == BW_OK) {
        status = file_write(path, file.data, file.size, error);
    }
    if (status == BW_OK) {
        cli_line(stdout, "wrote %s (%zu kB)", path, (file.size + 999) / 1000);
    }
    return status;
}

static cli_exit run(const cli_arguments *arguments) {
    bool animated = file_has_extension(cli_text(arguments, "-o"), ".gif");
    bool many = animated || cli_has(arguments, "--sheet") || cli_text_at(arguments, "--clip", 1);
    look choices = many ? look_default(400, 400) : look_default(800, 800);
    bw_error error;
    if (check_choices(arguments, animated, &error) != BW_OK ||
        look_read(&choices, arguments, &error) != BW_OK) {
        return cli_misuse(arguments->command, "%s", error.message);
    }
    cli_subject subject;
    bw_status status = studio_open_subject(&subject, arguments, &error);
    if (status == BW_OK) {
        status = render(&subject, &choices, animated, &error);
    }
    cli_subject_close(&subject);
    return status == BW_OK ? CLI_SUCCESS : cli_fail(&error);
}

const cli_command cli_render_command = {
    .name = "render",
    .operand = "MODEL|SCENE",
    .summary = "Draws a picture, a contact sheet or a GIF, with no display.",
    .example = "render runner --compare -o runner.gif\n"
               "render knight.glb --garment Cape --clip Run --sheet 8 --show colliders -o run.png",
    .options = {options, cli_look_options, cli_outfit_options, cli_motion_options,
                cli_file_options},
    .run = run,
};
