// What is done to a subject's model once, before any setup is cooked for it: it puts on other
// files' garments, is searched if no garment is named, and is refined.
#include "cli/subject_parts.h"
#include "cli/terminal.h"
#include "formats/asset_dress.h"
#include "formats/setup_file.h"
#include "formats/vrm.h"

#include <string.h>

static void report_candidate(void *user, const bw_candidate *candidate) {
    (void)user;
    if (candidate->chosen) {
        cli_line(stderr, "Chose %s%s: %s.", candidate->is_chain ? "the chain " : "",
                 candidate->name, candidate->reason);
    }
}

bw_status cli_subject_search(const cli_subject *subject, bw_setup *setup, bool tells,
                             bw_error *error) {
    bw_humanoid humanoid;
    bool is_human = asset_find_humanoid(subject->asset, &humanoid, NULL) == BW_OK;
    return bw_setup_choose_garments(setup, subject->model, is_human ? &humanoid : NULL,
                                    tells ? report_candidate : NULL, NULL, error);
}

// A setup that cannot be read is left for dressing to report, since the viewer outlives that.
static bw_status put_on(cli_subject *subject, bool *refines, bw_error *error) {
    const char *path = cli_text(subject->arguments, "--setup");
    bw_setup *setup = path ? setup_file_read(path, error) : bw_setup_create(NULL, error);
    if (!setup) {
        return BW_OK;
    }
    if (path) {
        cli_resolve_paths(setup, path);
    }
    cli_subject_list_worn(subject, setup);
    bw_value garments = bw_setup_find(setup, bw_setup_root(setup), "garments");
    for (uint32_t i = 0; i < bw_setup_count(setup, garments); i++) {
        *refines |= bw_setup_find(setup, bw_setup_at(setup, garments, i), "refine").id != 0;
    }
    bw_status status = cli_subject_wear(subject, setup, error);
    bw_setup_destroy(setup);
    return status;
}

static bw_status refine(cli_subject *subject, bw_error *error) {
    bw_setup *setup = cli_subject_read_setup(subject, error);
    if (!setup) {
        return error->status;
    }
    bw_status status = asset_refine(subject->asset, cli_editable_model(subject), setup, error);
    if (status != BW_OK) {
        bwi_error_prefix(error, "%s", subject->name);
    }
    bw_setup_destroy(setup);
    return status;
}

bool cli_subject_needs_cloth(const cli_subject *subject) {
    static const char *const options[] = {"--find",       "--show",   "--mask",  "--compare",
                                          "--set",        "--preset", "--proxy", "--refine",
                                          "--max-joints", "--fit"};
    const char *command = subject->arguments->command->name;
    bool needs = strcmp(command, "view") != 0 && strcmp(command, "render") != 0;
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
        needs |= cli_has(subject->arguments, options[i]);
    }
    return needs;
}

bw_status cli_subject_prepare(cli_subject *subject, bw_error *error) {
    const cli_arguments *arguments = subject->arguments;
    bool refines = cli_has(arguments, "--refine");
    bool is_placed = cli_has(arguments, "--wear-scale") || cli_has(arguments, "--wear-turn") ||
                     cli_has(arguments, "--wear-offset") || cli_has(arguments, "--wear-clearance");
    if (is_placed && !cli_has(arguments, "--wear")) {
        return bwi_fail(error, BW_ERROR_MISSING, "there is a placement, but no --wear to place");
    }
    bw_status status = put_on(subject, &refines, error);
    if (status == BW_OK && !cli_subject_has_garments(subject) && cli_subject_needs_cloth(subject)) {
        bw_setup *setup = bw_setup_create(NULL, NULL);
        subject->is_searched = cli_subject_search(subject, setup, true, NULL) == BW_OK;
        bw_setup_destroy(setup);
    }
    return status == BW_OK && refines ? refine(subject, error) : status;
}
