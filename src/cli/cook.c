// billow cook: saves an outfit for a game to load.
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/terminal.h"
#include "formats/file.h"

static const cli_option options[] = {
    {.name = "-o",
     .alias = "--output",
     .kind = CLI_TEXT,
     .value = "OUT.billow",
     .help = "The file to write.",
     .required = true},
    {0},
};

static bw_status save_outfit(cli_subject *subject, const char *path, bw_error *error) {
    size_t size = bw_outfit_save_size(subject->outfit);
    void *bytes = bwi_arena_allocate(&subject->arena, size, 1);
    bw_status status =
        bytes ? bw_outfit_save(subject->outfit, bytes, size, error) : bwi_fail_memory(error);
    if (status == BW_OK) {
        status = file_write(path, bytes, size, error);
    }
    if (status == BW_OK) {
        uint32_t cloths = bw_outfit_cloth_count(subject->outfit);
        cli_line(stdout, "Wrote %s: %u cloth%s in %zu bytes.", path, cloths, cli_plural(cloths),
                 size);
    }
    return status;
}

static cli_exit run(const cli_arguments *arguments) {
    const char *path = cli_text(arguments, "-o");
    cli_subject subject;
    bw_error error;
    bw_status status = cli_subject_open(&subject, arguments, &error);
    if (status == BW_OK) {
        status = cli_check_data_output(&subject, path, &error);
    }
    if (status == BW_OK) {
        status = cli_subject_dress(&subject, &error);
    }
    if (status == BW_OK) {
        status = save_outfit(&subject, path, &error);
    }
    cli_subject_close(&subject);
    return status == BW_OK ? CLI_SUCCESS : cli_fail(&error);
}

const cli_command cli_cook_command = {
    .name = "cook",
    .operand = "MODEL",
    .summary = "Saves an outfit that a game loads with bw_outfit_load.",
    .example = "cook knight.glb --garment Cape -o knight.billow\n"
               "cook knight.glb --setup knight.json -o knight.billow",
    .options = {options, cli_outfit_options, cli_motion_options, cli_file_options},
    .run = run,
};
