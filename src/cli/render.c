// billow render: a picture, a contact sheet or a GIF, with no display.
#include "cli/commands.h"
#include "cli/render_reel.h"
#include "cli/terminal.h"
#include "formats/file.h"
#include "render/gif.h"

static const cli_option options[] = {
    {"-o", CLI_TEXT, "FILE", "The .png or .gif to write.", "--output", .required = true},
    {"--time", CLI_NUMBER, "SECONDS", "The moment to show, or to start from.", .minimum = 0,
     .maximum = 3600},
    {"--duration", CLI_NUMBER, "SECONDS", "What a sheet or a GIF covers. Default: the clip.",
     .minimum = 0.02, .maximum = 3600},
    {"--sheet", CLI_INTEGER, "N", "Makes the PNG a contact sheet, of N moments of each clip.",
     .minimum = 1, .maximum = 1024},
    {"--compare", CLI_FLAG, .help = "Puts the animation alone beside the simulation."},
    CLI_BACKEND_OPTION,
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

// Without --clip it shows a model's first. A scene's start is seldom its best moment.
static reel plan_reel(studio *set, bool animated) {
    const cli_arguments *arguments = set->arguments;
    bool still = !animated && !cli_has(arguments, "--sheet");
    return (reel){.studio = set,
                  .clips = set->clips,
                  .clip_count = set->show || cli_has(arguments, "--clip") ? set->clip_count : 1,
                  .start = (float)cli_number(arguments, "--time", set->show && still ? -1 : 0),
                  .duration = (float)cli_number(arguments, "--duration", 0),
                  .tile_count = (uint32_t)cli_number(arguments, "--sheet", 1),
                  .frame_rate = frame_rate(arguments),
                  .compare = cli_has(arguments, "--compare")};
}

// A scene's picture has the shape of its view.
static void fit_picture(studio *set, bool many) {
    const float *size = set->show->view.size;
    float pixels = (many || set->clip_count > 1 ? 520.0f : 1040.0f) / max_float(size[0], size[1]);
    set->look.width = max_u32((uint32_t)lroundf(pixels * size[0]), 64);
    set->look.height = max_u32((uint32_t)lroundf(pixels * size[1]), 64);
}

static bw_status render(studio *set, bool animated, bw_error *error) {
    const char *path = cli_text(set->arguments, "-o");
    byte_buffer file = {.arena = &set->arena};
    bw_status status = set->subject ? cli_subject_check_output(set->subject, path, error)
                                    : file_check_writable(path, error);
    if (status == BW_OK) {
        status = studio_light(set, NULL, error);
    }
    if (status == BW_OK) {
        reel plan = plan_reel(set, animated);
        status = animated ? reel_make_gif(&plan, &file, error) : reel_make_png(&plan, &file, error);
    }
    cli_progress_end();
    if (status == BW_OK) {
        status = studio_darken(set, error);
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
    studio set;
    bw_status status = studio_open_operand(&set, arguments, &choices, &error);
    if (status == BW_OK && set.show && !cli_has(arguments, "--size")) {
        fit_picture(&set, many);
    }
    if (status == BW_OK) {
        status = render(&set, animated, &error);
    }
    return studio_close(&set, status, &error) == BW_OK ? CLI_SUCCESS : cli_fail(&error);
}

const cli_command cli_render_command = {
    .name = "render",
    .operand = "MODEL|SCENE",
    .summary = "Draws a picture, a contact sheet or a GIF, with no display.",
    .example = "render runner --compare -o runner.gif\n"
               "render faucet --time 3 -o faucet.png\n"
               "render knight.glb --garment Cape --clip Run --sheet 8 --show colliders -o run.png",
    .options = {options, cli_look_options, cli_outfit_options, cli_motion_options,
                cli_file_options},
    .run = run,
};
