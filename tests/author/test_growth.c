// With nine times the vertices, each job takes at most twelve times the memory. With --large the
// doll is of a usual size and of ten times that, and the processor's time may grow 25 times, which
// allows for sorting and for caches. Work that grew with the square would take 100.
#include "formats/asset.h"
#include "support/doll.h"
#include "support/program.h"
#include "support/wardrobe.h"

#include <billow/proxy.h>
#include <billow/trial.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static uint32_t details[2] = {1, 3};

typedef struct meter {
    counting_allocator counter;
    bw_allocator allocator;
    size_t peak_bytes;
    clock_t started;
} meter;

typedef void job_function(const bw_model *doll, meter *m);

static void *metered_allocate(void *user, size_t bytes, size_t alignment) {
    meter *m = user;
    void *memory = m->counter.allocator.allocate(&m->counter, bytes, alignment);
    m->peak_bytes = m->counter.live_bytes > m->peak_bytes ? m->counter.live_bytes : m->peak_bytes;
    return memory;
}

// A job calls this once it has made its input.
static const bw_allocator *start(meter *m) {
    counting_allocator_init(&m->counter, 0);
    m->allocator = m->counter.allocator;
    m->allocator.allocate = metered_allocate;
    m->started = clock();
    return &m->allocator;
}

static bw_outfit *cook_all(const bw_model *doll, const bw_allocator *allocator) {
    bw_setup *setup =
        setup_from("{'garments': [{'meshes': 'Skirt'}, {'meshes': 'Coat'}, {'meshes': 'Cape'}]}");
    bw_outfit *outfit = bw_outfit_cook(doll, setup, allocator, NULL);
    assert_non_null(outfit);
    bw_setup_destroy(setup);
    return outfit;
}

// A reader takes no allocator, so only what the asset keeps beside its model is counted.
static void read_file(const bw_model *doll, meter *m, const char *name) {
    asset *source = asset_from_model(doll, NULL, NULL);
    assert_ok(strstr(name, ".obj")
                  ? asset_write_obj(source, program_path(name), NULL)
                  : gltf_document_write(source->document, program_path(name), NULL));
    asset_destroy(source);
    start(m);
    source = asset_read(program_path(name), NULL, NULL);
    assert_non_null(source);
    m->peak_bytes = source->arena.bytes + source->document->binary.size;
    asset_destroy(source);
}

static void read_glb(const bw_model *doll, meter *m) {
    read_file(doll, m, "doll.glb");
}

static void read_obj(const bw_model *doll, meter *m) {
    read_file(doll, m, "doll.obj");
}

static void cook(const bw_model *doll, meter *m) {
    bw_outfit_release(cook_all(doll, start(m)));
}

static void load(const bw_model *doll, meter *m) {
    bw_outfit *outfit = cook_all(doll, NULL);
    size_t size;
    unsigned char *bytes = saved_bytes(outfit, &size);
    bw_outfit *loaded = bw_outfit_load(bytes, size, start(m), NULL);
    assert_non_null(loaded);
    bw_outfit_release(loaded);
    bw_outfit_release(outfit);
    free(bytes);
}

static void remesh(const bw_model *doll, meter *m) {
    const bw_mesh *skirt = bw_model_mesh(doll, 1);
    const bw_proxy_def def = {sizeof def,          max_u32(skirt->vertex_count / 8, 16),
                              skirt->vertex_count, skirt->triangle_count,
                              skirt->triangles,    skirt->positions};
    bw_proxy *proxy = bw_proxy_create(&def, start(m), NULL);
    assert_non_null(proxy);
    bw_proxy_destroy(proxy);
}

// The substeps are fixed, since a finer mesh needs more of them.
static void bake(const bw_model *doll, meter *m) {
    bw_outfit *outfit =
        cook_from(doll, "{'garments': [{'meshes': 'Skirt', 'parameters': {'substeps': 8}}]}");
    const bw_world_def def = {sizeof def, 1, .allocator = start(m)};
    bw_trial *trial = bw_trial_create(doll, outfit, &def, NULL);
    assert_ok(bw_trial_set(trial, BW_TRIAL_SETTLE_TIME, 0, NULL));
    assert_ok(bw_trial_set(trial, BW_TRIAL_FIND_LOOPS, 0, NULL));
    assert_non_null(bw_trial_bake(trial, 0, true, NULL));
    bw_trial_destroy(trial);
    bw_outfit_release(outfit);
}

typedef struct job {
    const char *name;
    job_function *run;
} job;

static void cost_grows_with_the_vertices(void **state) {
    const job *it = *state;
    meter meters[2] = {0};
    double seconds[2];
    for (int i = 0; i < 2; i++) {
        bw_model *doll = doll_model(details[i]);
        it->run(doll, &meters[i]);
        seconds[i] = (double)(clock() - meters[i].started) / CLOCKS_PER_SEC;
        print_message("%u vertices in the skirt: %.1f ms, %zu KiB\n",
                      bw_model_mesh(doll, 1)->vertex_count, 1e3 * seconds[i],
                      meters[i].peak_bytes / 1024);
        bw_model_destroy(doll);
    }
    assert_between((double)meters[1].peak_bytes / (double)meters[0].peak_bytes, 1, 12);
    assert_true(details[0] == 1 || seconds[1] < 25 * seconds[0]);
}

int main(int count, char **words) {
    static const job jobs[] = {{"reading a GLB", read_glb}, {"reading an OBJ", read_obj},
                               {"cooking", cook},           {"loading an outfit", load},
                               {"remeshing", remesh},       {"baking", bake}};
    if (count == 2 && strcmp(words[1], "--large") == 0) {
        details[0] = 12;
        details[1] = 38;
    }
    struct CMUnitTest tests[sizeof jobs / sizeof *jobs];
    for (size_t i = 0; i < sizeof jobs / sizeof *jobs; i++) {
        tests[i] = (struct CMUnitTest){jobs[i].name, cost_grows_with_the_vertices, NULL, NULL,
                                       (void *)&jobs[i]};
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
