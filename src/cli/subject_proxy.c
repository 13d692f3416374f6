// The options that concern proxies: --proxy, --refine, --max-joints and --fit.
#include "cli/sheet.h"
#include "cli/subject_parts.h"
#include "cli/terminal.h"
#include "formats/gltf_bake.h"

#include <billow/fit.h>

#include <string.h>
#include <sys/stat.h>

static bw_value garments_of(const bw_setup *setup) {
    return bw_setup_find(setup, bw_setup_root(setup), "garments");
}

static void set_proxy(bw_setup *setup, bw_value garment, const char *text) {
    double vertices;
    struct stat file;
    if (strcmp(text, "none") == 0) {
        bw_setup_set_boolean(setup, garment, "proxy", false);
    } else if (cli_read_number(text, &vertices)) {
        bw_setup_set_number(setup, bw_setup_set_object(setup, garment, "proxy"), "vertices",
                            vertices);
    } else if (stat(text, &file) == 0 || cli_is_model_name(text)) {
        bw_setup_set_text(setup, bw_setup_set_object(setup, garment, "proxy"), "file", text);
    } else {
        bw_setup_set_text(setup, garment, "proxy", text);
    }
}

// Gives one option to the garments that it is for, and returns how many there are.
static uint32_t apply_option(bw_setup *setup, const cli_given *given) {
    bool is_proxy = strcmp(given->option->name, "--proxy") == 0;
    uint32_t count = 0;
    for (uint32_t i = 0; i < bw_setup_count(setup, garments_of(setup)); i++) {
        bw_value garment = bw_setup_at(setup, garments_of(setup), i);
        const char *name = cli_garment_name(setup, garment);
        const char *own = cli_value_named_for(given->text, name);
        bool is_for_it = is_proxy ? own || !strchr(given->text, '=')
                                  : !given->label || (name && strcmp(given->label, name) == 0);
        if (!is_for_it || !bw_setup_find(setup, garment, "meshes").id) {
            continue;
        }
        if (is_proxy) {
            set_proxy(setup, garment, own ? own : given->text);
        } else {
            bw_setup_set_number(setup, garment, "refine", given->numbers[0]);
        }
        count++;
    }
    return count;
}

static void list_sheet(bw_setup *setup, bw_value proxy, const cli_sheet *sheet) {
    bw_value positions = bw_setup_set_list(setup, proxy, "positions");
    bw_value triangles = bw_setup_set_list(setup, proxy, "triangles");
    for (uint32_t i = 0; i < sheet->vertex_count; i++) {
        bw_setup_set_number(setup, positions, NULL, sheet->positions[i].x);
        bw_setup_set_number(setup, positions, NULL, sheet->positions[i].y);
        bw_setup_set_number(setup, positions, NULL, sheet->positions[i].z);
    }
    for (size_t i = 0; i < 3 * (size_t)sheet->triangle_count; i++) {
        bw_setup_set_number(setup, triangles, NULL, sheet->triangles[i]);
    }
}

// The file's meshes take the place of its name.
static bw_status read_proxy_file(const cli_subject *subject, bw_setup *setup, bw_value proxy,
                                 const char *path, bw_error *error) {
    asset *source = cli_read_asset(subject->arguments, path, error);
    if (!source) {
        return error->status;
    }
    cli_sheet sheet;
    bw_status status = cli_sheet_gather(&sheet, source->model, NULL, &source->arena, error);
    if (status == BW_OK) {
        bw_setup_remove(setup, proxy, "file");
        list_sheet(setup, proxy, &sheet);
    }
    asset_destroy(source);
    return status;
}

// A setup that was written for a game, which has no such limit, is left as it is unless it is
// baked.
void cli_subject_limit_joints(const cli_subject *subject, bw_setup *setup) {
    const cli_arguments *arguments = subject->arguments;
    bw_value root = bw_setup_root(setup);
    bool is_baked = strcmp(arguments->command->name, "bake") == 0;
    bool has_default = !subject->scene.model && (is_baked || !cli_has(arguments, "--setup")) &&
                       !cli_has(arguments, "--morphs") &&
                       !bw_setup_find(setup, root, "max_joints").id;
    if (has_default || cli_has(arguments, "--max-joints")) {
        bw_setup_set_number(setup, root, "max_joints",
                            cli_number(arguments, "--max-joints", GLTF_BAKE_PORTABLE_JOINTS));
    }
}

bw_status cli_subject_apply_proxies(const cli_subject *subject, bw_setup *setup, bw_error *error) {
    const cli_arguments *arguments = subject->arguments;
    for (const cli_given *given = arguments->given; given < arguments->given + arguments->count;
         given++) {
        const char *option = given->option->name;
        if ((strcmp(option, "--proxy") == 0 || strcmp(option, "--refine") == 0) &&
            apply_option(setup, given) == 0) {
            return bwi_fail(error, BW_ERROR_UNKNOWN_NAME,
                            "%s %.100s: there is no such garment of meshes", option,
                            given->label ? given->label : given->text);
        }
    }
    bw_status status = BW_OK;
    for (uint32_t i = 0; status == BW_OK && i < bw_setup_count(setup, garments_of(setup)); i++) {
        bw_value proxy = bw_setup_find(setup, bw_setup_at(setup, garments_of(setup), i), "proxy");
        const char *path = bw_setup_text(setup, bw_setup_find(setup, proxy, "file"));
        status = path ? read_proxy_file(subject, setup, proxy, path, error) : BW_OK;
    }
    return status;
}

static bw_status prepare_trial(void *subject, bw_trial *trial, uint32_t clip, bw_error *error) {
    bw_status status = cli_subject_apply_options(subject, trial, error);
    return status == BW_OK ? cli_subject_set_speed(subject, trial, clip, error) : status;
}

static void show_progress(void *subject, float done) {
    (void)subject;
    cli_progress(done, "fitting");
}

bw_status cli_subject_fit(cli_subject *subject, bw_setup *setup, bw_error *error) {
    bw_fit_def def = bw_fit_def_default();
    def.clip_count = subject->clip_count;
    def.clips = subject->clips;
    def.prepare = prepare_trial;
    def.progress = show_progress;
    def.user = subject;
    bw_fit_report report = bw_fit_report_default();
    bw_status status = bw_setup_fit(setup, subject->model, &def, &report, error);
    if (status != BW_OK) {
        return status;
    }
    FILE *stream = cli_has(subject->arguments, "--json") ? stderr : stdout;
    cli_print(stream, "Fitted the weights of %u particles to a simulation of %u, ",
              report.proxy_particles, report.reference_particles);
    if (report.clip_count > 0) {
        cli_line(stream, "over %u clip%s.", report.clip_count, cli_plural(report.clip_count));
    } else {
        cli_line(stream, "in wind.");
    }
    cli_line(stream,
             "In %s, which the fit did not see, the error is %.2f mm, and %.2f mm with geometric "
             "weights%s.",
             bw_model_clip_name(subject->model, report.test_clip), 1000 * report.fitted_error,
             1000 * report.geometric_error, report.kept ? "" : ", so those are kept");
    return BW_OK;
}
