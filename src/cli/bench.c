// billow bench: times a benchmark scene, and scores its quality.
#include "base/suggest.h"
#include "cli/backend.h"
#include "cli/bench_chains.h"
#include "cli/commands.h"
#include "cli/render_bench.h"
#include "cli/terminal.h"
#include "scenes/dam.h"
#include "scenes/deform_bench.h"
#include "scenes/flock_race.h"
#include "scenes/skirt_on_device.h"

#include <math.h>
#include <string.h>

#define MAX_TOTAL_SIZE 50e6

typedef struct benchmark {
    const char *name;
    uint32_t size, instances, frames;
    bool runs_on_device;
    // Adds the scene's own keys to `figures`.
    bw_status (*run)(const troupe_settings *settings, uint32_t frames, json_t *figures,
                     troupe_report *report, bw_error *error);
} benchmark;

static void set_real(json_t *figures, const char *key, double value) {
    json_object_set_new(figures, key, isfinite(value) ? json_real(value) : json_null());
}

static bw_status run_skirt(const troupe_settings *settings, uint32_t frames, json_t *figures,
                           troupe_report *report, bw_error *error) {
    skirt_on_device run;
    bw_status status = settings->vulkan
                           ? skirt_run_on_device(settings, frames, &run, report, error)
                           : skirt_bench_run(settings, frames, &run.result, report, error);
    if (status != BW_OK) {
        return status;
    }
    const skirt_result result = run.result;
    skirt_grid grid;
    skirt_grid_of_size(&grid, settings->size, NULL);
    set_real(figures, "ms", result.ms);
    set_real(figures, "stretch_mean", result.quality.stretch_mean);
    set_real(figures, "stretch_p99", result.quality.stretch_p99);
    set_real(figures, "inside", result.quality.inside);
    set_real(figures, "pierced", result.quality.pierced);
    set_real(figures, "hem", result.quality.hem);
    json_object_set_new(figures, "quality_holds",
                        json_boolean(skirt_quality_holds(grid, &result.quality)));
    set_real(figures, "bytes_per_particle", report->bytes_per_particle);
    set_real(figures, "shared_bytes_per_particle", report->shared_bytes_per_particle);
    if (settings->vulkan) {
        json_object_set_new(figures, "schedule", json_string(bw_schedule_name(run.schedule)));
        set_real(figures, "posing_ms", run.posing_ms);
        set_real(figures, "step_ms", run.step_ms);
        set_real(figures, "device_bytes_per_particle", run.device_bytes_per_particle);
    }
    return BW_OK;
}

static bw_status run_swept_skirt(const troupe_settings *settings, uint32_t frames, json_t *figures,
                                 troupe_report *report, bw_error *error) {
    troupe_settings swept = *settings;
    swept.surface_collision = true;
    return run_skirt(&swept, frames, figures, report, error);
}

static bw_status run_self_skirt(const troupe_settings *settings, uint32_t frames, json_t *figures,
                                troupe_report *report, bw_error *error) {
    troupe_settings self = *settings;
    self.self_collision = SKIRT_SELF_COLLISION;
    return run_skirt(&self, frames, figures, report, error);
}

static bw_status run_chains(const troupe_settings *settings, uint32_t frames, json_t *figures,
                            troupe_report *report, bw_error *error) {
    chains_result results[CHAINS_MOVERS];
    bw_status status = chains_bench_run(settings, frames, results, report, error);
    if (status == BW_OK) {
        set_real(figures, "ms", results[CHAINS_BY_ROOT].ms);
        set_real(figures, "ns_per_joint", results[CHAINS_BY_ROOT].ns_per_joint);
        set_real(figures, "animated_ns_per_joint", results[CHAINS_BY_POSE].ns_per_joint);
        set_real(figures, "swing", results[CHAINS_BY_ROOT].swing);
        set_real(figures, "depth", results[CHAINS_BY_ROOT].depth);
        set_real(figures, "bytes_per_particle", report->bytes_per_particle);
    }
    return status;
}

static bw_status run_deform(const troupe_settings *settings, uint32_t frames, json_t *figures,
                            troupe_report *report, bw_error *error) {
    deform_result result;
    bw_status status = deform_bench_run(settings, frames, &result, report, error);
    if (status == BW_OK) {
        set_real(figures, "ms", result.ms);
        set_real(figures, "read_ms", result.read_ms);
        set_real(figures, "copy_ms", result.copy_ms);
    }
    return status;
}

static bw_status run_flock(const troupe_settings *settings, uint32_t frames, json_t *figures,
                           troupe_report *report, bw_error *error) {
    flock_bench bench;
    bw_status status = flock_bench_create(&bench, settings, error);
    if (status != BW_OK) {
        return status;
    }
    flock_solver solver = flock_bench_solver(&bench);
    flock_result result;
    double instances_ms;
    status = flock_race(&solver, &result, 1, frames, error);
    status = status == BW_OK ? flock_bench_time_instances(&bench, &instances_ms, error) : status;
    status = status == BW_OK ? flock_bench_report(&bench, report, error) : status;
    if (status == BW_OK) {
        set_real(figures, "ms", result.ms);
        set_real(figures, "instances_ms", instances_ms);
        set_real(figures, "neighbours", result.neighbours);
        if (settings->size <= FLOCK_MOST_CHECKED) {
            json_object_set_new(figures, "equals_brute_force", json_boolean(result.exact));
        }
        set_real(figures, "bytes_per_boid", report->bytes_per_particle);
    }
    solver.destroy(solver.self);
    return status;
}

static bw_status check_tank(const troupe_settings *settings, bw_error *error) {
    if (settings->substeps > 0) {
        return bwi_fail(error, BW_ERROR_CONFLICT, "a tank chooses its own substeps");
    }
    return BW_OK;
}

static bw_status run_dam(const troupe_settings *settings, uint32_t frames, json_t *figures,
                         troupe_report *report, bw_error *error) {
    uint32_t side;
    bw_status status = check_tank(settings, error);
    if (status != BW_OK || (status = dam_side(settings->size, &side, error)) != BW_OK) {
        return status;
    }
    dam_bench bench;
    dam_result result;
    dam_solver solver = dam_bench_solver(&bench);
    if ((status = dam_bench_open(&bench, settings, side, error)) == BW_OK &&
        (status = dam_race(side, frames, &solver, &result, 1, error)) == BW_OK) {
        *report = dam_bench_report(&bench);
        set_real(figures, "ms", result.ms);
        set_real(figures, "settled_ms", result.settled_ms);
        json_object_set_new(figures, "leaked", json_integer(result.leaked));
        set_real(figures, "volume_error", result.volume_error);
        json_object_set_new(figures, "quality_holds", json_boolean(dam_quality_holds(&result)));
        set_real(figures, "searches", (double)bench.searches / frames);
        set_real(figures, "bytes_per_particle", report->bytes_per_particle);
    }
    tank_close(&bench.tank);
    return status;
}

// It runs for as long as the experiment did.
static bw_status run_surge(const troupe_settings *settings, uint32_t frames, json_t *figures,
                           troupe_report *report, bw_error *error) {
    (void)frames;
    surge_result result;
    bw_status status = check_tank(settings, error);
    if (status == BW_OK && (status = surge_run(settings, &result, error)) == BW_OK) {
        *report = result.report;
        json_object_set_new(figures, "frames", json_integer(result.frames));
        set_real(figures, "ms", result.ms);
        set_real(figures, "front_rms", result.front_rms);
        set_real(figures, "front_worst", result.front_worst);
        set_real(figures, "peak_compression", result.peak_compression);
        json_object_set_new(figures, "quality_holds",
                            json_boolean(result.front_rms <= SURGE_LIMIT));
    }
    return status;
}

static const benchmark benchmarks[] = {
    {"skirt", 1000, 1, SKIRT_FRAMES, true, run_skirt},
    {"skirt-swept", 1000, 1, SKIRT_FRAMES, true, run_swept_skirt},
    {"skirt-self", 1000, 1, SKIRT_FRAMES, false, run_self_skirt},
    {"chains", CHAINS_TURNING_JOINTS, CHAINS_INSTANCES, CHAINS_FRAMES, false, run_chains},
    {"deform", DEFORM_SIZE, 1, DEFORM_FRAMES, false, run_deform},
    {"flock", FLOCK_SIZE, 1, FLOCK_FRAMES, true, run_flock},
    {"dam", DAM_SIZE, 1, DAM_FRAMES, true, run_dam},
    {"surge", SURGE_SIZE, 1, DAM_FRAMES, true, run_surge},
    {"metaballs", 10000, 1, 20, false, cli_bench_metaballs},
};

static const char *benchmark_name(uint32_t index) {
    return index < sizeof benchmarks / sizeof *benchmarks ? benchmarks[index].name : NULL;
}

static const char *kernels_name(uint32_t index) {
    return bw_kernels_name((bw_kernels)index);
}

static const char *schedule_name(uint32_t index) {
    return bw_schedule_name((bw_schedule)index);
}

// The place of `wanted` among names that end at the first null, or BW_NONE. Null is the first.
static uint32_t choose(const char *wanted, const char *(*name_at)(uint32_t), const char *kind,
                       bw_error *error) {
    if (!wanted) {
        return 0;
    }
    bwi_suggester suggester = bwi_suggest_start(wanted);
    for (uint32_t i = 0; name_at(i); i++) {
        if (strcmp(name_at(i), wanted) == 0) {
            return i;
        }
        bwi_suggest_offer(&suggester, name_at(i));
    }
    bwi_suggest_fail(&suggester, kind, error);
    return BW_NONE;
}

static troupe_settings read_settings(const cli_arguments *arguments, const benchmark *chosen) {
    troupe_settings settings =
        troupe_settings_of_size((uint32_t)cli_number(arguments, "--size", chosen->size));
    settings.instances = (uint32_t)cli_number(arguments, "--instances", chosen->instances);
    settings.world.thread_count = (uint32_t)cli_number(arguments, "--threads", 1);
    settings.world.deterministic = cli_has(arguments, "--deterministic");
    settings.substeps = (uint32_t)cli_number(arguments, "--substeps", 0);
    settings.time_stages = cli_has(arguments, "--stages");
    return settings;
}

static json_t *describe_run(const benchmark *chosen, const troupe_settings *settings,
                            uint32_t frames, const troupe_report *report) {
    return json_pack("{ss si si si si ss ss sb si}", "scene", chosen->name, "size",
                     (int)settings->size, "instances", (int)settings->instances, "threads",
                     (int)settings->world.thread_count, "frames", (int)frames, "backend",
                     bw_backend_name(settings->vulkan ? BW_BACKEND_VULKAN : BW_BACKEND_CPU),
                     "kernels", bw_kernels_name(report->kernels), "deterministic",
                     settings->world.deterministic, "substeps", (int)report->substeps);
}

static void add_stages(json_t *figures, const troupe_report *report) {
    for (int stage = 0; stage < TROUPE_MAX_STAGES && bw_stage_name((bw_stage)stage); stage++) {
        char key[64];
        snprintf(key, sizeof key, "%s_ms", bw_stage_name((bw_stage)stage));
        set_real(figures, key, report->stage_ms[stage]);
    }
}

static void print_figures(json_t *figures) {
    const char *key;
    json_t *value;
    json_object_foreach(figures, key, value) {
        if (json_is_string(value)) {
            cli_line(stdout, "%-26s %s", key, json_string_value(value));
        } else if (json_is_boolean(value)) {
            cli_line(stdout, "%-26s %s", key, json_is_true(value) ? "yes" : "no");
        } else {
            cli_line(stdout, "%-26s %.*g", key, json_is_integer(value) ? 10 : 4,
                     json_is_null(value) ? NAN : json_number_value(value));
        }
    }
}

static cli_exit measure(const cli_arguments *arguments, const benchmark *chosen,
                        const troupe_settings *settings) {
    uint32_t frames = (uint32_t)cli_number(arguments, "--frames", chosen->frames);
    json_t *results = json_object();
    troupe_report report;
    bw_error error;
    cli_progress(0, "running %s", chosen->name);
    if (chosen->run(settings, frames, results, &report, &error) != BW_OK) {
        json_decref(results);
        return cli_fail(&error);
    }
    json_t *figures = describe_run(chosen, settings, frames, &report);
    bw_vulkan_info device = bw_vulkan_info_default();
    if (bw_vulkan_describe(settings->vulkan, &device, NULL) == BW_OK) {
        json_object_set_new(figures, "device", json_string(device.name));
    }
    json_object_update_new(figures, results);
    if (settings->time_stages) {
        add_stages(figures, &report);
    }
    if (cli_has(arguments, "--json")) {
        cli_print_json(figures);
    } else {
        print_figures(figures);
        json_decref(figures);
    }
    return CLI_SUCCESS;
}

static cli_exit run(const cli_arguments *arguments) {
    bw_error error;
    uint32_t kernels = choose(cli_text(arguments, "--kernels"), kernels_name, "kernel set", &error);
    uint32_t schedule =
        choose(cli_text(arguments, "--schedule"), schedule_name, "schedule", &error);
    bw_backend backend;
    if (kernels == BW_NONE || schedule == BW_NONE ||
        cli_read_backend(arguments, &backend, &error) != BW_OK) {
        return cli_misuse(arguments->command, "%s", error.message);
    }
    uint32_t index = choose(arguments->operand, benchmark_name, "benchmark", &error);
    if (index == BW_NONE) {
        return cli_fail(&error);
    }
    if (backend == BW_BACKEND_CPU && cli_has(arguments, "--schedule")) {
        return cli_misuse(arguments->command, "--schedule needs --backend vulkan");
    }
    if (backend != BW_BACKEND_CPU && !benchmarks[index].runs_on_device) {
        bwi_error_set(&error, BW_ERROR_UNSUPPORTED, "%s runs on the CPU only; use --backend cpu",
                      benchmarks[index].name);
        return cli_fail(&error);
    }
    troupe_settings settings = read_settings(arguments, &benchmarks[index]);
    settings.world.kernels = (bw_kernels)kernels;
    if ((double)settings.size * settings.instances > MAX_TOTAL_SIZE) {
        return cli_misuse(arguments->command, "--size times --instances is over the limit of %.0f",
                          MAX_TOTAL_SIZE);
    }
    settings.schedule = (bw_schedule)schedule;
    if (cli_open_backend(arguments, &settings.vulkan, &error) != BW_OK) {
        return cli_fail(&error);
    }
    cli_exit outcome = measure(arguments, &benchmarks[index], &settings);
    bw_vulkan_release(settings.vulkan);
    return outcome;
}

static const cli_option options[] = {
    {"--size", CLI_INTEGER, "N",
     "Vertices, boids or particles. The skirt has 300, 1000 (the default) and 3000.", .minimum = 1,
     .maximum = 1e7},
    {"--instances", CLI_INTEGER, "N", "Characters or tanks. Default: 1, or 100 for chains.",
     .minimum = 1, .maximum = 1e5},
    {"--threads", CLI_INTEGER, "N", "Threads, counting the caller. Default: 1.", .minimum = 1,
     .maximum = BW_MAX_THREADS},
    {"--frames", CLI_INTEGER, "N", "Frames to run. Default: 600, or 120 for flock.", .minimum = 1,
     .maximum = 1e6},
    {"--schedule", CLI_TEXT, "NAME",
     .help = "For cloth on a GPU: automatic, whole, colors or patches."},
    {"--kernels", CLI_TEXT, "NAME", .help = "best (the default), plain, sse2, avx2 or neon."},
    {"--deterministic", CLI_FLAG, .help = "Uses kernels that give the same bits on any processor."},
    {"--substeps", CLI_INTEGER, "N", "Substeps in a step, in place of the scene's own.",
     .minimum = 1, .maximum = 64},
    {"--stages", CLI_FLAG, .help = "Also times each stage of a step, which slows it a little."},
    {"--json", CLI_FLAG, .help = "Prints one JSON object."},
    {0},
};

const cli_command cli_bench_command = {
    .name = "bench",
    .operand = "SCENE",
    .summary = "Runs a benchmark: skirt, chains, deform, flock, dam, surge or metaballs.",
    .example = "bench skirt --size 3000 --stages\nbench skirt --instances 100 --threads 2 --json",
    .options = {options, cli_backend_options},
    .run = run,
};
