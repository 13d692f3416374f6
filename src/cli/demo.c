// billow demo: builds a character in code, bakes it, and says what to open. demo_scenes.c has the
// liquids and flocks.
#include "base/maths.h"
#include "cli/bake.h"
#include "cli/commands.h"
#include "cli/demo_scenes.h"
#include "cli/garments.h"
#include "cli/render_demo.h"
#include "cli/terminal.h"
#include "formats/file.h"
#include "formats/scene_file.h"
#include "formats/setup_file.h"

#include <unistd.h>

#define DEFAULT_FOLDER "billow-demo"

static const cli_option options[] = {
    {.name = "-o",
     .alias = "--output",
     .kind = CLI_TEXT,
     .value = "DIR",
     .help = "The folder to write into. Default: " DEFAULT_FOLDER "."},
    {.name = "--watch",
     .help = "Then opens the viewer, or writes a GIF where there is no display."},
    {0},
};

typedef struct demo_files {
    const char *model; // As an artist would deliver it, with stiff clothes.
    const char *setup;
    const char *baked;
    const char *gif;
} demo_files;

static const char *folder_of(const cli_arguments *arguments) {
    return cli_has(arguments, "-o") ? cli_text(arguments, "-o") : DEFAULT_FOLDER;
}

static const char *path_in(cli_subject *subject, const char *folder, const char *ending) {
    byte_buffer path = {.arena = &subject->arena};
    bytes_print(&path, "%s%s%s%s", folder, file_name(folder)[0] ? "/" : "", subject->name, ending);
    return (const char *)path.data;
}

static bw_status write_files(cli_subject *subject, demo_files *files, bw_error *error) {
    const char *folder = folder_of(subject->arguments);
    *files = (demo_files){.model = path_in(subject, folder, ".glb"),
                          .setup = path_in(subject, folder, ".json"),
                          .baked = path_in(subject, folder, "-baked.glb"),
                          .gif = path_in(subject, folder, ".gif")};
    bw_status status =
        subject->arena.failed ? bwi_fail_memory(error) : file_make_folders(folder, error);
    if (status == BW_OK) {
        status = cli_bake(subject, files->baked, error);
    }
    if (status == BW_OK) {
        status = gltf_document_write(subject->asset->document, files->model, error);
    }
    // The user is invited to edit the setup, so one that is there already stays.
    if (status == BW_OK && access(files->setup, F_OK) != 0) {
        status = setup_file_write(subject->setup, files->setup, error);
    }
    return status;
}

static void say_what_to_open(cli_subject *subject, const demo_files *files) {
    bwi_arena *arena = &subject->arena;
    cli_line(stdout, "\nOpen %s in Blender, Godot or any glTF viewer, and play \"%s\".",
             files->baked, bw_model_clip_name(subject->model, 0));
    cli_line(stdout, "%s is the same model before baking.", files->model);
    cli_line(stdout, "To change the cloth, edit %s and bake again:", files->setup);
    cli_print(stdout, "  billow bake %s --setup %s", cli_shell_word(files->model, arena),
              cli_shell_word(files->setup, arena));
    for (uint32_t clip = 0; subject->scene.clip_speeds && clip < subject->clip_count; clip++) {
        if (subject->scene.clip_speeds[clip] != 0) {
            cli_print(stdout, " --speed %s=%g",
                      cli_shell_word(bw_model_clip_name(subject->model, clip), arena),
                      subject->scene.clip_speeds[clip]);
        }
    }
    bw_vec3 wind = subject->scene.wind;
    if (vec3_length(wind) > 0) {
        cli_print(stdout, " --wind %g,%g,%g", wind.x, wind.y, wind.z);
    }
    cli_line(stdout, " -o %s", cli_shell_word(files->baked, arena));
}

static cli_exit run_character(const cli_arguments *arguments) {
    cli_subject subject;
    demo_files files;
    bw_error error;
    bw_status status = cli_subject_open(&subject, arguments, &error);
    if (status == BW_ERROR_UNKNOWN_NAME) {
        bwi_error_append(&error, "; there are also scene files");
        scene_file_list(&error);
    }
    if (status == BW_OK) {
        status = cli_subject_dress(&subject, &error);
    }
    if (status == BW_OK) {
        status = write_files(&subject, &files, &error);
    }
    if (status == BW_OK) {
        say_what_to_open(&subject, &files);
    }
    if (status == BW_OK && cli_has(arguments, "--watch")) {
        cli_watch_demo(subject.name, files.setup, files.gif);
    }
    cli_subject_close(&subject);
    return status == BW_OK ? CLI_SUCCESS : cli_fail(&error);
}

static cli_exit run(const cli_arguments *arguments) {
    if (!cli_demo_has_scenes(arguments->operand)) {
        return run_character(arguments);
    }
    bw_error error;
    bw_status status = cli_demo_scenes(arguments->operand, folder_of(arguments),
                                       cli_has(arguments, "--watch"), &error);
    return status == BW_OK ? CLI_SUCCESS : cli_fail(&error);
}

const cli_command cli_demo_command = {
    .name = "demo",
    .operand = "[SCENE]",
    .summary = "Bakes a running character with a skirt and a cape, or films a liquid or a flock.",
    .example = "demo\n"
               "demo liquid\n"
               "demo flag -o flag-demo",
    .options = {options},
    .run = run,
};
