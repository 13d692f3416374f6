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
     .help = "The file to write: .glb, .vrm or .gltf, or .obj for the garments at one moment.",
     .required = true},
    {.name = "--time",
     .kind = CLI_NUMBER,
     .value = "SECONDS",
     .help = "That moment, in the --clip or else the rest pose. Default: 0.",
     .maximum = BW_MAX_TRIAL_SECONDS},
    {.name = "--morphs", .help = "Writes cloth as morph targets, which need no joints."},
    {.name = "--morph-error",
     .kind = CLI_NUMBER,
     .value = "METRES",
     .help = "How far those may be from the simulation. Default: 0.005.",
     .minimum = 1e-5,
     .maximum = 1},
    {0},
};

static bw_status bake_clips(const cli_subject *subject, gltf_bake *bake, bw_error *error) {
    cli_clip_progress progress = {.count = subject->clip_count};
    bw_trial_watch(bake->trial, cli_show_clip_progress, &progress);
    bw_status status = BW_OK;
    for (uint32_t clip = 0; status == BW_OK && clip < bw_model_clip_count(subject->model); clip++) {
        bool chosen = cli_subject_has_clip(subject, clip);
        progress.clip = bw_model_clip_name(subject->model, clip);
        status = cli_subject_set_speed(subject, bake->trial, clip, error);
        if (status == BW_OK) {
            status = gltf_bake_clip(bake, clip, chosen, error);
            cli_subject_report_trouble(subject, bake->trial);
        }
        progress.index += chosen;
    }
    bw_trial_watch(bake->trial, NULL, NULL);
    return status == BW_OK ? gltf_bake_finish(bake, error) : status;
}

// A scene has no limit unless it is given one, and is only warned of.
static bw_status check_joints(const cli_subject *subject, const gltf_bake *bake, bw_error *error) {
    bw_value limit = bw_setup_find(subject->setup, bw_setup_root(subject->setup), "max_joints");
    if (limit.id && bake->largest_skin > bw_setup_number(subject->setup, limit)) {
        return bwi_fail(error, BW_ERROR_LIMIT,
                        "a skin would have %u joints, and the limit is %g; give a smaller --proxy, "
                        "a larger --max-joints, or --morphs",
                        bake->largest_skin, bw_setup_number(subject->setup, limit));
    }
    if (!limit.id && bake->largest_skin > GLTF_BAKE_PORTABLE_JOINTS) {
        cli_line(stderr,
                 "billow: warning: a skin has %u joints, and some engines stop at %d; a proxy, or "
                 "more fixed vertices, would need fewer",
                 bake->largest_skin, GLTF_BAKE_PORTABLE_JOINTS);
    }
    return BW_OK;
}

static void report(const cli_subject *subject, const gltf_bake *bake, const char *path) {
    uint32_t own_joints = 0;
    for (uint32_t i = 0; i < bw_trial_baked_joint_count(bake->trial); i++) {
        own_joints += gltf_bake_is_own(bake, bw_trial_baked_joint(bake->trial, i));
    }
    cli_print(stdout, "Wrote %s: %u clip%s baked onto ", path, subject->clip_count,
              cli_plural(subject->clip_count));
    if (own_joints < bw_trial_baked_joint_count(bake->trial)) {
        uint32_t added = bake->new_joints + bake->morph_count;
        cli_print(stdout, "%u %s%s%s", added, bake->new_joints ? "new joint" : "morph target",
                  cli_plural(added), own_joints > 0 ? " and " : "");
    }
    if (own_joints > 0) {
        cli_print(stdout, "%u of the model's joints", own_joints);
    }
    cli_line(stdout, ".");
    if (bake->removed_springs > 0) {
        cli_line(stdout,
                 "Removed %u VRM spring%s from it, so that nothing swings twice. A player that "
                 "ignores the file's clips needs the original.",
                 bake->removed_springs, cli_plural(bake->removed_springs));
    }
}

bw_status cli_bake(const cli_subject *subject, const char *path, bw_error *error) {
    bw_trial *trial = cli_subject_trial(subject, error);
    if (!trial) {
        return error->status;
    }
    gltf_bake bake;
    const cli_arguments *arguments = subject->arguments;
    double morph_error =
        cli_has(arguments, "--morphs") ? cli_number(arguments, "--morph-error", 0.005) : 0;
    bw_status status =
        gltf_bake_start_morphs(&bake, subject->asset, trial, (float)morph_error, error);
    if (status == BW_OK) {
        status = check_joints(subject, &bake, error);
    }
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

static bool is_avatar(const asset *source) {
    const json_t *extensions = json_object_get(source->document->json, "extensions");
    return json_object_get(extensions, "VRM") || json_object_get(extensions, "VRMC_vrm");
}

// The retargeted clips are in the document already.
static bw_status write_motion(const cli_subject *subject, const char *path, bw_error *error) {
    bw_status status = gltf_document_write(subject->asset->document, path, error);
    if (status == BW_OK) {
        cli_line(stderr,
                 "billow: warning: %s has no springs, and no --chain or --garment was given",
                 subject->name);
        cli_line(stdout, "Wrote %s: the motion is retargeted, and nothing is simulated.", path);
    }
    return status;
}

static bw_status bake_subject(cli_subject *subject, const char *path, bw_error *error) {
    bw_status status = cli_subject_check_output(subject, path, error);
    bool one_moment = file_has_extension(path, ".obj");
    if (status == BW_OK && file_has_extension(path, ".vrm") && !is_avatar(subject->asset)) {
        status = bwi_fail(error, BW_ERROR_CONFLICT, "%s is no VRM avatar, so write a .glb",
                          subject->name);
    }
    bool only_motion =
        cli_has(subject->arguments, "--motion") && !cli_subject_has_garments(subject);
    if (status == BW_OK && only_motion && !one_moment) {
        return write_motion(subject, path, error);
    }
    if (status == BW_OK && subject->clip_count == 0 && !one_moment) {
        status = bwi_fail(error, BW_ERROR_MISSING,
                          "%s has no clips to bake; write an .obj to see it draped", subject->name);
    }
    if (status == BW_OK) {
        status = cli_subject_dress(subject, error);
    }
    if (status != BW_OK) {
        return status;
    }
    return one_moment ? cli_drape(subject, path, error) : cli_bake(subject, path, error);
}

static cli_exit run(const cli_arguments *arguments) {
    const char *path = cli_text(arguments, "-o");
    bool one_moment = file_has_extension(path, ".obj");
    if (!one_moment && !file_has_extension(path, ".glb") && !file_has_extension(path, ".vrm") &&
        !file_has_extension(path, ".gltf")) {
        return cli_misuse(arguments->command, "%s should end in .glb, .vrm, .gltf or .obj", path);
    }
    if (one_moment ? cli_text_at(arguments, "--clip", 1) != NULL : cli_has(arguments, "--time")) {
        return cli_misuse(arguments->command,
                          "an .obj holds one --time of one --clip, and any other file whole clips");
    }
    if (cli_has(arguments, "--morph-error") && !cli_has(arguments, "--morphs")) {
        return cli_misuse(arguments->command, "--morph-error goes with --morphs");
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
    .example =
        "bake knight.glb -o baked.glb\n"
        "bake knight.glb --garment Cape --refine 150 -o baked.glb\n"
        "bake dancer.glb --wear dress.obj --wear-scale 0.1 --wear-offset 0,1,0 -o baked.glb\n"
        "bake knight.glb --setup knight.json --speed Run=5 --speed Walk=1.4 -o baked.glb",
    .options = {options, cli_outfit_options, cli_motion_options, cli_file_options,
                cli_backend_options},
    .run = run,
};
