// Stands in for the commands that draw, in a build without the renderer's packages.
#include "cli/commands.h"
#include "cli/render_bench.h"
#include "cli/render_demo.h"
#include "cli/render_report.h"
#include "cli/render_textures.h"

static bw_status refuse(bw_error *error) {
    return bwi_fail(
        error, BW_ERROR_UNSUPPORTED,
        "this billow was built without its renderer; on Debian or Ubuntu, run: sudo apt "
        "install libvulkan-dev libvulkan-volk-dev glslang-tools mesa-vulkan-drivers "
        "libglfw3-dev libstb-dev libgif-dev, then build it again");
}

static cli_exit run(const cli_arguments *arguments) {
    (void)arguments;
    bw_error error;
    refuse(&error);
    return cli_fail(&error);
}

const cli_command cli_render_command = {
    .name = "render",
    .operand = "MODEL|SCENE",
    .summary = "Draws a picture or a GIF. It is not in this build; run it to see what to install.",
    .example = "render runner -o runner.gif",
    .run = run,
    .absent = true,
};

const cli_command cli_view_command = {
    .name = "view",
    .operand = "MODEL|SCENE",
    .summary = "Plays in a window. It is not in this build; run it to see what to install.",
    .example = "view runner",
    .run = run,
    .absent = true,
};

void cli_watch_demo(const char *operand, const char *setup_path, const char *gif_path) {
    (void)operand, (void)setup_path, (void)gif_path;
    run(NULL);
}

bool cli_view_demo(const char *operand) {
    (void)operand;
    return false;
}

bool cli_film_demo(const char *operand, const char *gif_path) {
    cli_watch_demo(operand, NULL, gif_path);
    return false;
}

bw_status cli_add_texture(bw_setup *setup, const char *setup_path, bool allow_outside,
                          const char *name, bw_error *error) {
    (void)setup, (void)setup_path, (void)allow_outside, (void)name;
    return refuse(error);
}

bw_status cli_bench_metaballs(const troupe_settings *settings, uint32_t frames, json_t *figures,
                              troupe_report *report, bw_error *error) {
    (void)settings, (void)frames, (void)figures, (void)report;
    return refuse(error);
}

cli_report *cli_report_open(const cli_subject *subject, const char *folder, bw_error *error) {
    (void)subject, (void)folder;
    refuse(error);
    return NULL;
}

const char *cli_report_add(cli_report *report, const bw_trial *checked, uint32_t clip,
                           bw_error *error) {
    (void)report, (void)checked, (void)clip;
    refuse(error);
    return NULL;
}

bw_status cli_report_close(cli_report *report, bw_status status, bw_error *error) {
    (void)report, (void)error;
    return status;
}
