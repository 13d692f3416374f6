// Runs billow beside its peers, and prints each ratio against its target. The arguments pick among
// the parts: skirt, collision, crowd, chains, deform, flock, dam, web-skirt, web-chains and
// web-dam. It exits 1 when a "must" is missed.
#include "cli/bench_chains.h"
#include "jolt_skirt.h"
#include "node_chains.h"
#include "node_dam.h"
#include "node_skirt.h"
#include "scalar_flock.h"
#include "scenes/deform_bench.h"
#include "scenes/skirt_bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_TARGETS = 48 };

typedef struct target {
    char name[64];
    double value;
    double must, aim; // An aim of 0 is none.
    bool is_ceiling;
    bool quality_lost; // Speed counts only at equal quality.
} target;

typedef struct table {
    target rows[MAX_TARGETS];
    uint32_t count;
} table;

static void require(bw_status status, const bw_error *error) {
    if (status != BW_OK) {
        fprintf(stderr, "compare: %s\n", error->message);
        exit(EXIT_FAILURE);
    }
}

static void print_skirt_heading(void) {
    puts("\n| Skirts     | Solver             | Substeps |       ms | Stretch |    p99 | Inside "
         "| Pierced |   Hem |\n"
         "|------------|--------------------|----------|----------|---------|--------|--------"
         "|---------|-------|");
}

static void print_run(const char *solver, const troupe_settings *settings, uint32_t substeps,
                      const skirt_result *result) {
    const skirt_quality *quality = &result->quality;
    printf("| %3u x %4u | %-18s | %8u | %8.4f | %6.2f%% | %5.1f%% | %6.3f | %7.3f | %.3f |\n",
           settings->instances, settings->size, solver, substeps, result->ms,
           100 * quality->stretch_mean, 100 * quality->stretch_p99, quality->inside,
           quality->pierced, quality->hem);
    fflush(stdout);
}

typedef struct skirt_outcome {
    skirt_result results[3]; // Jolt, billow, and billow on two threads.
    troupe_report report;
    bool quality_lost;
} skirt_outcome;

static skirt_outcome race_skirts(uint32_t size, uint32_t instances, uint32_t most_threads) {
    bw_error error;
    troupe_settings settings = troupe_settings_of_size(size);
    settings.instances = instances;
    skirt_course course = {.instances = instances, .frames = SKIRT_FRAMES};
    require(skirt_grid_of_size(&course.grid, size, &error), &error);

    skirt_bench benches[2];
    skirt_solver solvers[3] = {jolt_skirt_create(&course)};
    for (uint32_t threads = 1; threads <= most_threads; threads++) {
        settings.world.thread_count = threads;
        require(skirt_bench_create(&benches[threads - 1], &settings, &error), &error);
        solvers[threads] = skirt_bench_solver(&benches[threads - 1]);
    }
    skirt_outcome outcome;
    require(skirt_race(&course, solvers, outcome.results, 1 + most_threads, &error), &error);
    require(troupe_read_report(&benches[0].group, &outcome.report, &error), &error);
    outcome.quality_lost = !skirt_quality_holds(course.grid, &outcome.results[1].quality);

    const char *names[] = {jolt_name(), "billow", "billow, 2 threads"};
    for (uint32_t i = 0; i <= most_threads; i++) {
        uint32_t substeps = i == 0 ? JOLT_SUBSTEPS : outcome.report.substeps;
        print_run(names[i], &settings, substeps, &outcome.results[i]);
        solvers[i].destroy(solvers[i].self);
    }
    return outcome;
}

static void compare_single_skirts(table *targets) {
    static const uint32_t sizes[] = {300, 1000, 3000};
    print_skirt_heading();
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        skirt_outcome outcome = race_skirts(sizes[i], 1, 1);
        target *speed = &targets->rows[targets->count++];
        *speed = (target){.value = outcome.results[0].ms / outcome.results[1].ms,
                          .must = 5,
                          .aim = 12,
                          .quality_lost = outcome.quality_lost};
        snprintf(speed->name, sizeof speed->name, "One skirt of %u: speed over Jolt's", sizes[i]);
        target *memory = &targets->rows[targets->count++];
        *memory =
            (target){.value = outcome.report.bytes_per_particle, .must = 80, .is_ceiling = true};
        snprintf(memory->name, sizeof memory->name, "A skirt of %u: bytes a particle", sizes[i]);
    }
}

static void compare_protected_skirts(table *targets) {
    static const char *const names[] = {NULL, "billow, swept", "billow, self"};
    bw_error error;
    troupe_settings settings[3];
    skirt_course course = {.instances = 1, .frames = SKIRT_FRAMES};
    require(skirt_grid_of_size(&course.grid, 1000, &error), &error);
    settings[0] = settings[1] = settings[2] = troupe_settings_of_size(1000);
    settings[1].surface_collision = true;
    settings[2].self_collision = SKIRT_SELF_COLLISION;
    skirt_bench benches[3];
    skirt_solver solvers[3] = {jolt_skirt_create(&course)};
    for (uint32_t i = 1; i < 3; i++) {
        require(skirt_bench_create(&benches[i], &settings[i], &error), &error);
        solvers[i] = skirt_bench_solver(&benches[i]);
    }
    skirt_result results[3];
    require(skirt_race(&course, solvers, results, 3, &error), &error);
    print_skirt_heading();
    print_run(jolt_name(), &settings[0], JOLT_SUBSTEPS, &results[0]);
    for (uint32_t i = 1; i < 3; i++) {
        const troupe *group = &benches[i].group;
        print_run(names[i], &settings[i], bw_cloth_substeps(group->world, group->cloths[0]),
                  &results[i]);
    }
    for (uint32_t i = 0; i < 3; i++) {
        solvers[i].destroy(solvers[i].self);
    }
    targets->rows[targets->count++] =
        (target){"skirt-swept: speed over Jolt's", results[0].ms / results[1].ms, 3, 8,
                 .quality_lost = !skirt_quality_holds(course.grid, &results[1].quality)};
    targets->rows[targets->count++] =
        (target){"skirt-self: speed over Jolt's", results[0].ms / results[2].ms, 2, 4,
                 .quality_lost = !skirt_quality_holds(course.grid, &results[2].quality)};
}

static void compare_crowd(table *targets) {
    print_skirt_heading();
    skirt_outcome outcome = race_skirts(1000, 100, 2);
    const skirt_result *results = outcome.results;
    targets->rows[targets->count++] =
        (target){"100 skirts of 1000: speed over Jolt's", results[0].ms / results[1].ms, 6, 20,
                 .quality_lost = outcome.quality_lost};
    targets->rows[targets->count++] = (target){"100 skirts of 1000: two threads over one",
                                               results[1].ms / results[2].ms, .must = 1.7};
}

static void print_chains(const char *const *names, const chains_result *results, uint32_t count) {
    puts("\n| Chains           |       ms | ns a joint | Swing | Depth, mm | Mean gap |    p99 "
         "|  Worst |\n"
         "|------------------|----------|------------|-------|-----------|----------|--------"
         "|--------|");
    for (uint32_t i = 0; i < count; i++) {
        const chains_result *row = &results[i];
        printf("| %-16s | %8.4f | %10.1f | %4.1f%% | %9.2f | %7.2f%% | %5.1f%% | %5.1f%% |\n",
               names[i], row->ms, row->ns_per_joint, 100 * row->swing, 1000 * row->depth,
               100 * row->gap_mean, 100 * row->gap_p99, 100 * row->gap_worst);
    }
}

static void compare_chains(table *targets) {
    troupe_settings settings = troupe_settings_of_size(CHAINS_TURNING_JOINTS);
    settings.instances = CHAINS_INSTANCES;
    chains_course course = {CHAINS_INSTANCES, CHAINS_FRAMES};
    bw_error error;
    node_chains peer;
    require(node_chains_start(&peer, ORACLES "/chains.js", course.instances, &error), &error);
    chains_bench benches[CHAINS_MOVERS];
    chains_solver solvers[1 + CHAINS_MOVERS] = {node_chains_solver(&peer)};
    for (uint32_t i = 0; i < CHAINS_MOVERS; i++) {
        require(chains_bench_create(&benches[i], (chains_mover)i, &settings, &error), &error);
        solvers[1 + i] = chains_bench_solver(&benches[i]);
    }
    chains_result results[1 + CHAINS_MOVERS];
    require(chains_race(&course, solvers, results, 1 + CHAINS_MOVERS, &error), &error);
    static const char *const names[1 + CHAINS_MOVERS] = {"three-vrm", "billow", "billow, animated"};
    print_chains(names, results, 1 + CHAINS_MOVERS);
    for (uint32_t i = 0; i <= CHAINS_MOVERS; i++) {
        solvers[i].destroy(solvers[i].self);
    }
    for (uint32_t i = 0; i < CHAINS_MOVERS; i++) {
        target *speed = &targets->rows[targets->count++];
        *speed = (target){.value = results[0].ms / results[1 + i].ms,
                          .must = 30,
                          .aim = 120,
                          .quality_lost = !chains_quality_holds(&results[1 + i])};
        snprintf(speed->name, sizeof speed->name, "chains%s: speed over three-vrm's",
                 i == CHAINS_BY_POSE ? ", animated" : "");
    }
}

static void compare_deform(table *targets) {
    troupe_settings settings = troupe_settings_of_size(DEFORM_SIZE);
    deform_result result;
    troupe_report report;
    bw_error error;
    require(deform_bench_run(&settings, DEFORM_FRAMES, &result, &report, &error), &error);
    printf("\ndeform: %.4f ms, of which %.4f ms reads the vertices; memcpy takes %.4f ms.\n",
           result.ms, result.read_ms, result.copy_ms);
    targets->rows[targets->count++] = (target){
        "deform: time over memcpy's", result.ms / result.copy_ms, 10, 4, .is_ceiling = true};
}

static void compare_flock(table *targets) {
    enum { SCALAR, ONE_THREAD, TWO_THREADS, LARGE, SOLVERS };
    static const char *const names[SOLVERS] = {"scalar grid", "billow", "billow, 2 threads",
                                               "billow"};
    bw_error error;
    flock_bench benches[SOLVERS];
    flock_solver solvers[SOLVERS];
    require(scalar_flock_create(&solvers[SCALAR], FLOCK_SIZE, &error), &error);
    for (int i = ONE_THREAD; i < SOLVERS; i++) {
        troupe_settings settings = troupe_settings_of_size(FLOCK_SIZE * (i == LARGE ? 10 : 1));
        settings.world.thread_count = i == TWO_THREADS ? 2 : 1;
        require(flock_bench_create(&benches[i], &settings, &error), &error);
        solvers[i] = flock_bench_solver(&benches[i]);
    }
    flock_result results[SOLVERS];
    troupe_report report;
    require(flock_race(solvers, results, SOLVERS, FLOCK_FRAMES, &error), &error);
    require(flock_bench_report(&benches[ONE_THREAD], &report, &error), &error);
    puts("\n|  Boids | Solver             |       ms | Neighbours | As brute force |\n"
         "|--------|--------------------|----------|------------|----------------|");
    for (int i = 0; i < SOLVERS; i++) {
        const char *exact = results[i].exact ? "yes" : "NO";
        printf("| %6u | %-18s | %8.4f | %10.4f | %-14s |\n", solvers[i].size, names[i],
               results[i].ms, results[i].neighbours, i == LARGE ? "not checked" : exact);
        solvers[i].destroy(solvers[i].self);
    }
    double ms = results[ONE_THREAD].ms;
    targets->rows[targets->count++] =
        (target){"flock: speed over the scalar grid's", results[SCALAR].ms / ms, 4, 10,
                 .quality_lost = !results[ONE_THREAD].exact};
    targets->rows[targets->count++] =
        (target){"flock: two threads over one", ms / results[TWO_THREADS].ms, .must = 1.6,
                 .quality_lost = !results[TWO_THREADS].exact};
    targets->rows[targets->count++] = (target){"flock: time of 200,000 over 20,000's",
                                               results[LARGE].ms / ms, 15, .is_ceiling = true};
    targets->rows[targets->count++] =
        (target){"flock: bytes a boid", report.bytes_per_particle, 128, .is_ceiling = true};
}

static void print_dam_heading(void) {
    puts("\n| Particles | Solver             |       ms | Settled ms | Volume | Leaked |\n"
         "|-----------|--------------------|----------|------------|--------|--------|");
}

static void print_dam(const char *name, uint32_t side, const dam_result *result) {
    printf("| %9u | %-18s | %8.3f | %10.3f | %+5.1f%% | %6u |\n", side * side, name, result->ms,
           result->settled_ms, 100 * result->volume_error, result->leaked);
}

// With no peer it runs billow alone, on one thread and on two. Returns its bytes a particle.
static double race_dams(uint32_t side, uint32_t frames, bool with_peer, dam_result results[3]) {
    static const char *const names[3] = {"billow", "billow, 2 threads", "liquidfun-wasm 7.0"};
    bw_error error;
    dam_bench benches[2];
    dam_solver solvers[3];
    node_dam peer;
    if (with_peer) {
        require(node_dam_start(&peer, ORACLES "/dam.js", side, &error), &error);
        solvers[2] = node_dam_solver(&peer);
    }
    for (uint32_t i = 0; i < 2; i++) {
        troupe_settings settings = troupe_settings_of_size(side * side);
        settings.world.thread_count = i + 1;
        require(dam_bench_open(&benches[i], &settings, side, &error), &error);
        solvers[i] = dam_bench_solver(&benches[i]);
    }
    require(dam_race(side, frames, solvers, results, 2 + with_peer, &error), &error);
    for (int i = 0; i < 2 + with_peer; i++) {
        print_dam(names[i], side, &results[i]);
    }
    fflush(stdout);
    double bytes = dam_bench_report(&benches[0]).bytes_per_particle;
    tank_close(&benches[0].tank);
    tank_close(&benches[1].tank);
    if (with_peer) {
        node_dam_stop(&peer);
    }
    return bytes;
}

static void compare_dam(table *targets) {
    print_dam_heading();
    dam_result results[3];
    double bytes = race_dams(100, DAM_FRAMES, true, results);
    bool lost = !dam_quality_holds(&results[0]);
    target *rows = targets->rows;
    rows[targets->count++] = (target){"dam: speed over LiquidFun's", results[2].ms / results[0].ms,
                                      3, 20, .quality_lost = lost};
    rows[targets->count++] =
        (target){"dam, settled: speed over LiquidFun's",
                 results[2].settled_ms / results[0].settled_ms, 3, 20, .quality_lost = lost};
    rows[targets->count++] =
        (target){"dam: two threads over one", results[0].ms / results[1].ms, .must = 1.5};
    rows[targets->count++] = (target){"dam: bytes a particle", bytes, 400, .is_ceiling = true};

    troupe_settings settings = troupe_settings_of_size(SURGE_SIZE);
    surge_result surge;
    bw_error error;
    require(surge_run(&settings, &surge, &error), &error);
    rows[targets->count++] = (target){"surge: the front's error, %", 100 * surge.front_rms,
                                      100 * SURGE_LIMIT, .is_ceiling = true};

    // It flows more slowly for its size, and after 600 frames its first wave is still in the air.
    race_dams(316, 1900, false, results);
    rows[targets->count++] =
        (target){"dam of 99,856: volume error, %", 100 * fabs(results[0].volume_error),
                 100 * DAM_VOLUME_LIMIT, .is_ceiling = true, .quality_lost = results[0].leaked > 0};
}

// Those that the scene's setup gives, which the package cooks too.
static uint32_t skirt_substeps(const troupe_settings *settings) {
    bw_error error;
    troupe group;
    require(troupe_create(&group, scene_make_skirt, settings, &error), &error);
    uint32_t substeps = bw_cloth_substeps(group.world, group.cloths[0]);
    troupe_destroy(&group);
    return substeps;
}

// In these three, the peer and the npm package each run in a Node process.
static void compare_web_skirt(table *targets) {
    enum { PLAIN, SIMD, BILLOW, SOLVERS };
    static const char *const scripts[SOLVERS] = {ORACLES "/skirt.js", ORACLES "/skirt.js",
                                                 WEB_BENCH "/skirt.js"};
    static const char *const names[SOLVERS] = {"jolt-physics", "jolt-physics, SIMD",
                                               "billow, Node"};
    bw_error error;
    troupe_settings settings = troupe_settings_of_size(1000);
    skirt_course course = {.instances = 1, .frames = SKIRT_FRAMES};
    require(skirt_grid_of_size(&course.grid, settings.size, &error), &error);
    node_skirt peers[SOLVERS];
    skirt_solver solvers[SOLVERS];
    for (int i = 0; i < SOLVERS; i++) {
        require(node_skirt_start(&peers[i], scripts[i], i == SIMD, &course, &error), &error);
        solvers[i] = node_skirt_solver(&peers[i]);
    }
    skirt_result results[SOLVERS];
    require(skirt_race(&course, solvers, results, SOLVERS, &error), &error);
    print_skirt_heading();
    for (int i = 0; i < SOLVERS; i++) {
        results[i].ms = timings_median_ms(&peers[i].times);
        print_run(names[i], &settings, i != BILLOW ? JOLT_SUBSTEPS : skirt_substeps(&settings),
                  &results[i]);
        solvers[i].destroy(solvers[i].self);
    }
    targets->rows[targets->count++] =
        (target){"Node, skirt: speed over jolt-physics'", results[PLAIN].ms / results[BILLOW].ms, 3,
                 .quality_lost = !skirt_quality_holds(course.grid, &results[BILLOW].quality)};
}

static void compare_web_chains(table *targets) {
    static const char *const scripts[2] = {ORACLES "/chains.js", WEB_BENCH "/chains.js"};
    static const char *const names[2] = {"three-vrm", "billow, Node"};
    bw_error error;
    chains_course course = {CHAINS_INSTANCES, CHAINS_FRAMES};
    node_chains peers[2];
    chains_solver solvers[2];
    for (int i = 0; i < 2; i++) {
        require(node_chains_start(&peers[i], scripts[i], course.instances, &error), &error);
        solvers[i] = node_chains_solver(&peers[i]);
    }
    chains_result results[2];
    require(chains_race(&course, solvers, results, 2, &error), &error);
    print_chains(names, results, 2);
    for (int i = 0; i < 2; i++) {
        solvers[i].destroy(solvers[i].self);
    }
    targets->rows[targets->count++] =
        (target){"Node, chains: speed over three-vrm's", results[0].ms / results[1].ms, 15,
                 .quality_lost = !chains_quality_holds(&results[1])};
}

static void compare_web_dam(table *targets) {
    enum { SIDE = 100 };
    static const char *const scripts[2] = {ORACLES "/dam.js", WEB_BENCH "/dam.js"};
    static const char *const names[2] = {"liquidfun-wasm 7.0", "billow, Node"};
    bw_error error;
    node_dam peers[2];
    dam_solver solvers[2];
    for (int i = 0; i < 2; i++) {
        require(node_dam_start(&peers[i], scripts[i], SIDE, &error), &error);
        solvers[i] = node_dam_solver(&peers[i]);
    }
    dam_result results[2];
    require(dam_race(SIDE, DAM_FRAMES, solvers, results, 2, &error), &error);
    print_dam_heading();
    for (int i = 0; i < 2; i++) {
        print_dam(names[i], SIDE, &results[i]);
        node_dam_stop(&peers[i]);
    }
    bool lost = !dam_quality_holds(&results[1]);
    targets->rows[targets->count++] =
        (target){"Node, dam: speed over LiquidFun's", results[0].ms / results[1].ms, 2,
                 .quality_lost = lost};
    targets->rows[targets->count++] =
        (target){"Node, settled dam: speed over LiquidFun's",
                 results[0].settled_ms / results[1].settled_ms, 2, .quality_lost = lost};
}

static bool reaches(const target *row, double bound) {
    return !row->quality_lost && (row->is_ceiling ? row->value <= bound : row->value >= bound);
}

static const char *verdict(const target *row) {
    if (!reaches(row, row->must)) {
        return row->quality_lost ? "QUALITY LOST" : "MISSED";
    }
    return row->aim > 0 && reaches(row, row->aim) ? "aim met" : "met";
}

static bool print_targets(const table *targets) {
    bool all_met = true;
    printf("\n| %-41s | Measured | Must    | Aim     | Verdict      |\n", "Target");
    puts("|-------------------------------------------|----------|---------|---------|"
         "--------------|");
    for (uint32_t i = 0; i < targets->count; i++) {
        const target *row = &targets->rows[i];
        const char *relation = row->is_ceiling ? "<=" : ">=";
        char aim[16] = "";
        if (row->aim > 0) {
            snprintf(aim, sizeof aim, "%s %g", relation, row->aim);
        }
        printf("| %-41s | %8.2f | %s %-4g | %-7s | %-12s |\n", row->name, row->value, relation,
               row->must, aim, verdict(row));
        all_met &= reaches(row, row->must);
    }
    return all_met;
}

int main(int word_count, char **words) {
    static const struct {
        const char *name;
        void (*compare)(table *targets);
    } parts[] = {
        {"skirt", compare_single_skirts},
        {"collision", compare_protected_skirts},
        {"crowd", compare_crowd},
        {"chains", compare_chains},
        {"deform", compare_deform},
        {"flock", compare_flock},
        {"dam", compare_dam},
        {"web-skirt", compare_web_skirt},
        {"web-chains", compare_web_chains},
        {"web-dam", compare_web_dam},
    };
    enum { PART_COUNT = sizeof parts / sizeof *parts };

    bool named[PART_COUNT] = {false};
    for (int word = 1; word < word_count; word++) {
        size_t part = 0;
        while (part < PART_COUNT && strcmp(parts[part].name, words[word]) != 0) {
            part++;
        }
        if (part == PART_COUNT) {
            fputs("usage: compare [skirt] [collision] [crowd] [chains] [deform] [flock] [dam] "
                  "[web-skirt] [web-chains] [web-dam]\n",
                  stderr);
            return 2;
        }
        named[part] = true;
    }
    table targets = {0};
    for (size_t part = 0; part < PART_COUNT; part++) {
        if (word_count == 1 || named[part]) {
            parts[part].compare(&targets);
        }
    }
    return print_targets(&targets) ? EXIT_SUCCESS : EXIT_FAILURE;
}
