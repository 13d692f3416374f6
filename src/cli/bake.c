// billow bake: plays the clips, and writes the cloth's motion as joints that any engine plays.
#include "cli/bake.h"

#include "cli/commands.h"
#include "cli/terminal.h"
#include "formats/file.h"
#include "formats/gltf_bake.h"

static const cli_option options[] = {
    {.name = "-o",
     .alias = "--output",
     .kind = CLI_TEXT,
     .value = "OUT.glb",
     .help = "The file to write: .glb, .vrm or .gltf.",
     .required = true},
    {0},
};

static bw_status bake_clips(const cli_subject *subject, gltf_bake *bake, bw_error *error) {
    uint32_t clip_count = bw_model_clip_count(subject->model);
    bw_status status = BW_OK;
    for (uint32_t clip = 0; status == BW_OK && clip < clip_count; clip++) {
        cli_progress((double)clip / clip_count, "%s", bw_model_clip_name(subject->model, clip));
        status = cli_subject_set_speed(subject, bake->trial, clip, error);
        if (status == BW_OK) {
            status = gltf_bake_clip(bake, clip, cli_subject_has_clip(subject, clip), error);
            cli_subject_report_trouble(subject, bake->trial);
        }
    }
    return status;
}

static void report(const cli_subject *subject, const gltf_bake *bake, const char *path) {
    if (bake->largest_skin > GLTF_BAKE_PORTABLE_JOINTS) {
        cli_line(stderr,
                 "billow: warning: a skin has %u joints, and some engines stop at %d; a proxy, or "
                 "more fixed vertices, would need fewer",
                 bake->largest_skin, GLTF_BAKE_PORTABLE_JOINTS);
    }
    uint32_t joints = bw_trial_baked_joint_count(bake->trial);
    cli_line(stdout, "Wrote %s: %u clip%s baked onto %u new joint%s.", path, subject->clip_count,
             cli_plural(subject->clip_count), joints, cli_plural(joints));
}

bw_status cli_bake(const cli_subject *subject, const char *path, bw_error *error) {
    bw_trial *trial = cli_subject_trial(subject, error);
    if (!trial) {
        return error->status;
    }
    gltf_bake bake;
    bw_status status = gltf_bake_start(&bake, subject->asset, trial, error);
    if (status == BW_OK && bw_trial_baked_joint_count(trial) == 0) {
        status = bwi_fail(error, BW_ERROR_MISSING, "every vertex is fixed, so nothing would move");
    }
    if (status == BW_OK) {
        status = bake_clips(subject, &bake, error);
    }
    if (status == BW_OK) {
        status = gltf_document_write(bake.document, path, error);
    } else {
        bwi_error_prefix(error, "%s", subject->name);
    }
    if (status == BW_OK) {
        report(subject, &bake, path);
    }
    gltf_bake_end(&bake);
    bw_trial_destroy(trial);
    return status;
}

static bw_status bake_subject(cli_subject *subject, const char *path, bw_error *error) {
    bw_status status = cli_subject_check_output(subject, path, error);
    if (status == BW_OK && subject->clip_count == 0) {
        status = bwi_fail(error, BW_ERROR_MISSING,
                          "%s has no clips to bake; export it with its animations, or use \"billow "
                          "cook\" to simulate it in a game",
                          subject->name);
    }
    if (status == BW_OK) {
        status = cli_subject_dress(subject, error);
    }
    return status == BW_OK ? cli_bake(subject, path, error) : status;
}

static cli_exit run(const cli_arguments *arguments) {
    const char *path = cli_text(arguments, "-o");
    if (!file_has_extension(path, ".glb") && !file_has_extension(path, ".vrm") &&
        !file_has_extension(path, ".gltf")) {
        return cli_misuse(arguments->command, "%s should end in .glb, .vrm or .gltf", path);
    }
    cli_subject subject;
    bw_error error;
    bw_status status = cli_subject_open(&subject, arguments, &error);
    if (status == BW_OK) {
        status = bake_subject(&subject, path, &error);
    }
    cli_subject_close(&subject);
    return status == BW_OK ? CLI_SUCCESS : cli_fail(&error);
}

const cli_command cli_bake_command = {
    .name = "bake",
    .operand = "MODEL",
    .summary = "Writes a GLB whose cloth swings in any engine, with no plug-in.",
    .example = "bake knight.glb --garment Cape -o baked.glb\n"
               "bake knight.glb --setup knight.json --speed Run=5 --speed Walk=1.4 -o baked.glb",
    .options = {options, cli_outfit_options, cli_motion_options, cli_file_options},
    .run = run,
};
