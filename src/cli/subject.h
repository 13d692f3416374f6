// What a command works on: a model's file or a built-in scene, dressed as the options choose.
#ifndef BILLOW_CLI_SUBJECT_H
#define BILLOW_CLI_SUBJECT_H

#include "cli/backend.h"
#include "formats/asset.h"
#include "scenes/scene.h"

#include <billow/trial.h>

// The fields of an option that sets a trial's parameter, which cli_subject_trial then does.
#define CLI_TRIAL_OPTION(option, value_name, index)                                                \
    .name = (option), .kind = CLI_PARAMETER, .value = (value_name), .table = BW_PARAMETERS_TRIAL,  \
    .parameter = (index)

// Lists for a command's table, which the functions below read.
extern const cli_option cli_file_options[];   // --allow-outside-paths
extern const cli_option cli_outfit_options[]; // --garment, --chain, --setup, --proxy and the like
extern const cli_option cli_motion_options[]; // --motion, --clip, --speed, --wind and the like

// A file that the model has put on, and the meshes that it brought.
typedef struct cli_worn {
    const char *path;
    uint32_t first_mesh;
    uint32_t end_mesh;
} cli_worn;

typedef struct cli_subject {
    const cli_arguments *arguments;
    const char *name; // The file's path or the scene's name.
    asset *asset;
    const bw_model *model;
    uint32_t clip_count; // Those that --clip names, in its order, or else all that it could name.
    uint32_t *clips;
    const char **clip_labels; // What the options call them, which is their names in a --motion.
    bw_setup *setup;          // Null until dressed.
    bw_outfit *outfit;        // Likewise.
    bw_vulkan *vulkan;        // Null, or where its trials simulate. It holds a reference.

    bool is_searched; // No garment was named, and some were found.
    uint32_t worn_count;
    cli_worn *worn;
    scene scene; // Zeroed for a file.
    bwi_arena arena;
} cli_subject;

// Reads the operand, which is a file if one has that name and otherwise a scene. That of a command
// that takes "[SCENE]" is always a scene, and none is the default one. For a command with the
// motion options, a file with no clips gets the test motion. Close the subject even when
// this fails.
bw_status cli_subject_open(cli_subject *subject, const cli_arguments *arguments, bw_error *error);
void cli_subject_close(cli_subject *subject);

bool cli_subject_has_clip(const cli_subject *subject, uint32_t clip); // among those chosen

// Whether there is anything to cook: a scene's own garments, a VRM's springs, --setup, --garment,
// --chain, --wear, or what a search of the model finds.
bool cli_subject_has_garments(const cli_subject *subject);

// False where the command can just play the model, and no option asks for more.
bool cli_subject_needs_cloth(const cli_subject *subject);

// Reads the setup, cooks it and prints any warnings. Call it again when the setup file changes: a
// failure keeps the last setup and outfit. With no garments, the error lists the candidates.
bw_status cli_subject_dress(cli_subject *subject, bw_error *error);

// The setup that the options give, before any choice is made for it. The caller destroys it.
bw_setup *cli_subject_read_setup(const cli_subject *subject, bw_error *error);

// A trial of the present outfit, if there is one, with the wind and the parameters that the options
// give. It keeps that outfit when the subject is dressed again. The caller destroys it.
bw_trial *cli_subject_trial(const cli_subject *subject, bw_error *error);
bw_trial *cli_subject_trial_of(const cli_subject *subject, bw_outfit *outfit,
                               const bw_world_def *world, bw_error *error);

// Sets the clip's speed, from --speed or the scene. Call it before starting, checking or baking.
bw_status cli_subject_set_speed(const cli_subject *subject, bw_trial *trial, uint32_t clip,
                                bw_error *error);

// Shows a trial's progress on a terminal. Keep `clip` and `index` up to date as clips go by.
typedef struct cli_clip_progress {
    const char *clip;
    uint32_t index;
    uint32_t count;
} cli_clip_progress;

void cli_show_clip_progress(void *progress, float done); // for bw_trial_watch

// Tells the user if the cloth had to work around something in the clip that was just played.
void cli_subject_report_trouble(const cli_subject *subject, const bw_trial *trial);

// Makes the paths in a setup lead from the folder of the file that it will be written to.
void cli_relate_paths(bw_setup *setup, const char *setup_path);

// Whether a path ends as a model's does.
bool cli_is_model_name(const char *path);

// Refuses, before any long work, an output that is one of the inputs or cannot be written.
bw_status cli_subject_check_output(const cli_subject *subject, const char *path, bw_error *error);

#endif
