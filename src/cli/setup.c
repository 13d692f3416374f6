// billow setup: writes the automatic choices as a file to edit.
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/terminal.h"

static const cli_option options[] = {
    {.name = "-o",
     .alias = "--output",
     .kind = CLI_TEXT,
     .value = "SETUP.json",
     .help = "The file to write.",
     .required = true},
    {0},
};

static bw_status write_setup(cli_subject *subject, const char *path, bw_error *error) {
    bw_status status = cli_check_data_output(subject, path, error);
    // Cooking first means that only a setup that works is ever written.
    if (status == BW_OK) {
        status = cli_subject_dress(subject, error);
    }
    if (status == BW_OK) {
        status = cli_write_setup(subject, subject->setup, path, error);
    }
    if (status == BW_OK) {
        const bw_setup *setup = subject->setup;
        bw_value root = bw_setup_root(setup);
        uint32_t garments = bw_setup_count(setup, bw_setup_find(setup, root, "garments"));
        uint32_t colliders = bw_setup_count(setup, bw_setup_find(setup, root, "colliders"));
        cli_line(stdout,
                 "Wrote %s: %u garment%s and %u collider%s. Edit it, and pass it to --setup.", path,
                 garments, cli_plural(garments), colliders, cli_plural(colliders));
    }
    return status;
}

static cli_exit run(const cli_arguments *arguments) {
    cli_subject subject;
    bw_error error;
    bw_status status = cli_subject_open(&subject, arguments, &error);
    if (status == BW_OK) {
        status = write_setup(&subject, cli_text(arguments, "-o"), &error);
    }
    cli_subject_close(&subject);
    return status == BW_OK ? CLI_SUCCESS : cli_fail(&error);
}

const cli_command cli_setup_command = {
    .name = "setup",
    .operand = "MODEL",
    .summary = "Writes the choices that billow makes for a garment, as JSON to edit.",
    .example = "setup knight.glb --garment Cape -o knight.json",
    .options = {options, cli_outfit_options, cli_motion_options, cli_file_options},
    .run = run,
};
