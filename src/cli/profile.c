// billow profile: what each cost choice saves on the user's own model, and what it changes.
#include "base/maths.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/profile_choices.h"
#include "cli/profile_clips.h"
#include "cli/terminal.h"

#include <string.h>

static const cli_option options[] = {
    {.name = "--budget",
     .kind = CLI_NUMBER,
     .value = "MS",
     .help = "Finds the best choices that fit in this many milliseconds a frame.",
     .minimum = 1e-6,
     .maximum = 1000},
    {.name = "-o",
     .alias = "--output",
     .kind = CLI_TEXT,
     .value = "SETUP.json",
     .help = "Writes the setup that --budget finds."},
    {.name = "--json", .help = "Prints the figures as JSON."},
    {0},
};

typedef struct findings {
    profiler measurer;
    uint32_t lively[PROFILE_LIVELY_CLIPS];
    profile_table moving;
    profile_table standing;
    double budget; // In seconds; 0 for none.
    profile_row best;
} findings;

static bool fits(const findings *found) {
    return found->best.cost.seconds <= found->budget;
}

static const char *normals_name(profile_normals normals) {
    return normals == NORMALS_NONE ? "none" : "alone";
}

static double saving(const profile_row *row, const profile_row *first) {
    return first->cost.seconds > 0 ? 1 - (double)row->cost.seconds / first->cost.seconds : 0;
}

static void print_row(const profile_row *row, const profile_row *first, bool names_choice) {
    cli_print(stdout, "%-16s%-17s", names_choice ? row->choice : "", row->value);
    if (!row->measured) {
        cli_line(stdout, "does not cook");
        return;
    }
    cli_print(stdout, "%9u%10.4f%10.4f", row->particle_count, 1e3 * row->cost.seconds,
              1e3 * row->cost.read_seconds);
    if (row != first) {
        cli_print(stdout, "%7.0f%%", round(100 * saving(row, first)) + 0.0);
    }
    if (row != first && !row->choices.culled) {
        cli_print(stdout, "%10.1f%9.1f", 1e3 * row->cost.distance, 1e3 * row->cost.look);
    }
    cli_line(stdout, "%s", "");
}

static void print_rows(const profile_table *table) {
    for (uint32_t i = 0; i < table->count; i++) {
        const profile_row *row = &table->rows[i];
        print_row(row, table->rows, i == 0 || strcmp(row->choice, row[-1].choice) != 0);
    }
}

static void print_table(const findings *found) {
    const profiler *measurer = &found->measurer;
    cli_print(stdout, "One character at 60 frames a second, in ");
    for (uint32_t i = 0; i < measurer->clip_count; i++) {
        const char *name = bw_model_clip_name(measurer->subject->model, measurer->clips[i]);
        cli_print(stdout, "%s%s", i > 0 ? ", " : "", name ? name : "its rest pose");
    }
    cli_line(stdout, ":");
    cli_line(stdout, "\n%-33s%9s%10s%10s%8s%10s%9s", "choice", "particles", "frame ms", "read ms",
             "saves", "moves mm", "look mm");
    print_rows(&found->moving);
    cli_line(stdout, "\nStanding still:");
    print_rows(&found->standing);
    cli_line(stdout, "\nframe  The calling thread's time, of which read is reading the results.");
    cli_line(stdout, "moves  The distance from the first row's result, frame by frame.");
    cli_line(stdout, "look   The change in where the cloth hangs and how widely it swings.");
    cli_line(stdout,
             "noise  A change too small to matter. Differences as small as its are chance.");
    for (const profile_row *row = found->moving.rows;
         row < found->moving.rows + found->moving.count; row++) {
        if (row->choices.predicted && saving(row, found->moving.rows) < 0) {
            cli_line(stdout,
                     "Delaying costs time here: the work is small, or no other core was free.");
        }
    }
}

static void print_best(const findings *found, const char *path) {
    const profile_choices *choices = &found->best.choices;
    const bw_cost *cost = &found->best.cost;
    cli_line(stdout,
             "\nWithin %g ms: %.4f ms a frame, which moves %.1f mm and changes the look %.1f mm.",
             1e3 * found->budget, 1e3 * cost->seconds, 1e3 * cost->distance, 1e3 * cost->look);
    bool changed = choices->merge_distance > 0 || choices->binding || choices->substep_share > 0;
    cli_line(stdout, "In the setup:%s", changed ? "" : " no change.");
    if (choices->merge_distance > 0) {
        cli_line(stdout, "  merge_distance %g", choices->merge_distance);
    }
    if (choices->binding) {
        cli_line(stdout, "  binding \"%s\"", choices->binding);
    }
    if (choices->substep_share > 0) {
        cli_line(stdout, "  %.0f%% of the substeps", 100 * choices->substep_share);
    }
    changed = choices->step_rate > 0 || choices->normals == NORMALS_NONE;
    cli_line(stdout, "At run time:%s", changed ? "" : " no change.");
    if (choices->step_rate > 0) {
        cli_line(stdout, "  bw_world_set(world, BW_WORLD_STEP_RATE, %g)", choices->step_rate);
    }
    if (choices->normals == NORMALS_NONE) {
        cli_line(stdout, "  read no normals");
    }
    if (path) {
        cli_line(stdout, "Wrote %s. Pass it to --setup.", path);
    }
}

static json_t *cost_json(const profile_row *row) {
    if (!row->measured) {
        return json_object();
    }
    json_t *cost = json_pack("{sisfsf}", "particles", row->particle_count, "ms",
                             1e3 * row->cost.seconds, "read_ms", 1e3 * row->cost.read_seconds);
    if (!row->choices.culled) {
        json_object_set_new(cost, "moves", json_real(row->cost.distance));
        json_object_set_new(cost, "look", json_real(row->cost.look));
    }
    return cost;
}

static json_t *rows_json(const profile_table *table) {
    json_t *rows = json_array();
    for (const profile_row *row = table->rows; row < table->rows + table->count; row++) {
        json_t *entry = json_pack("{ssss}", "choice", row->choice, "value", row->value);
        json_object_update_new(entry, cost_json(row));
        json_array_append_new(rows, entry);
    }
    return rows;
}

static json_t *budget_json(const findings *found) {
    const profile_choices *choices = &found->best.choices;
    json_t *budget = json_pack(
        "{sfsbs{sfss?sf}s{sfss}}", "limit_ms", 1e3 * found->budget, "fits", fits(found), "setup",
        "merge_distance", choices->merge_distance, "binding", choices->binding, "substep_share",
        choices->substep_share > 0 ? choices->substep_share : 1.0, "run_time", "step_rate",
        profile_step_rate(choices), "normals", normals_name(choices->normals));
    json_object_update_new(budget, cost_json(&found->best));
    return budget;
}

static void print_json(const findings *found) {
    const profiler *measurer = &found->measurer;
    json_t *clips = json_array();
    for (uint32_t i = 0; i < measurer->clip_count; i++) {
        const char *name = bw_model_clip_name(measurer->subject->model, measurer->clips[i]);
        json_array_append_new(clips, name ? json_string(name) : json_null());
    }
    cli_print_json(json_pack("{sosososo*}", "clips", clips, "moving", rows_json(&found->moving),
                             "standing", rows_json(&found->standing), "budget",
                             found->budget > 0 ? budget_json(found) : NULL));
}

static bw_status fit_budget(findings *found, bw_error *error) {
    found->best = found->moving.rows[0];
    if (fits(found)) {
        return BW_OK;
    }
    profile_table ladder = {.count = 0};
    profile_build_ladder(&found->moving, found->budget, &ladder);
    bw_status status = profile_measure(&found->measurer, &ladder, false, error);
    profile_match_times(&ladder, &found->moving);
    found->best = *profile_best_rung(&ladder, found->budget);
    return status;
}

static bw_status measure(findings *found, bw_error *error) {
    profiler *measurer = &found->measurer;
    const cli_subject *subject = measurer->subject;
    measurer->clips = subject->clips;
    measurer->clip_count = subject->clip_count;
    bw_status status = profile_list_choices(subject, &found->moving, error);
    if (status == BW_OK && !cli_has(subject->arguments, "--clip")) {
        measurer->clips = found->lively;
        status = profile_choose_clips(subject, found->lively, &measurer->clip_count, error);
    }
    if (status == BW_OK) {
        status = profile_measure(measurer, &found->moving, false, error);
    }
    profile_add_row(&found->standing, "sleep", (profile_choices){.never_sleeps = true}, "never");
    profile_add_row(&found->standing, "sleep", (profile_choices){0}, "as given");
    if (status == BW_OK) {
        status = profile_measure(measurer, &found->standing, true, error);
    }
    if (status == BW_OK && found->budget > 0) {
        status = fit_budget(found, error);
    }
    return status;
}

static bw_status write_best(findings *found, const char *path, bw_error *error) {
    bw_setup *setup = profile_make_setup(&found->measurer, &found->best.choices, error);
    bw_status status =
        setup ? cli_write_setup(found->measurer.subject, setup, path, error) : error->status;
    bw_setup_destroy(setup);
    return status;
}

static bw_status report(const findings *found, const char *path, bw_error *error) {
    if (cli_has(found->measurer.subject->arguments, "--json")) {
        print_json(found);
    } else {
        print_table(found);
        if (found->budget > 0 && fits(found)) {
            print_best(found, path);
        }
    }
    if (found->budget > 0 && !fits(found)) {
        return bwi_fail(error, BW_ERROR_LIMIT,
                        "nothing fits in %g ms: the fastest choices take %.4f ms. Fix more of the "
                        "cloth, use fewer colliders, or move the work to another thread",
                        1e3 * found->budget, 1e3 * found->best.cost.seconds);
    }
    return BW_OK;
}

static bw_status profile_subject(cli_subject *subject, const char *path, bw_error *error) {
    findings found = {.measurer.subject = subject,
                      .budget = 1e-3 * cli_number(subject->arguments, "--budget", 0)};
    bw_status status = path ? cli_check_data_output(subject, path, error) : BW_OK;
    if (status == BW_OK) {
        status = cli_subject_dress(subject, error);
    }
    if (status == BW_OK) {
        status = measure(&found, error);
    }
    if (status == BW_OK && path && fits(&found)) {
        status = write_best(&found, path, error);
    }
    if (status == BW_OK) {
        status = report(&found, path, error);
    }
    profiler_end(&found.measurer);
    return status;
}

static cli_exit run(const cli_arguments *arguments) {
    const char *path = cli_text(arguments, "-o");
    if (path && !cli_has(arguments, "--budget")) {
        return cli_misuse(arguments->command, "-o writes the setup that fits a --budget");
    }
    cli_subject subject;
    bw_error error;
    bw_status status = cli_subject_open(&subject, arguments, &error);
    if (status == BW_OK) {
        status = profile_subject(&subject, path, &error);
    }
    cli_subject_close(&subject);
    return status == BW_OK ? CLI_SUCCESS : cli_fail(&error);
}

const cli_command cli_profile_command = {
    .name = "profile",
    .operand = "MODEL",
    .summary = "Measures what each cost choice saves, and how far it moves the result.",
    .example = "profile knight.glb --garment Cape\n"
               "profile knight.glb --setup knight.json --clip Run --budget 0.02 -o cheap.json",
    .options = {cli_outfit_options, cli_motion_options, options, cli_file_options},
    .run = run,
};
