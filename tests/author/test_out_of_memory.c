// Fails each allocation of a call in turn. The call must say so, change nothing, leak nothing, and
// then succeed with the result that it always has. The calls that make a new object from nothing
// are tested beside their other tests.
//
// The process forks at each allocation, and only the child's fails, so the work up to it is done
// once for all of them.
#include "base/hash.h"
#include "formats/setup_file.h"
#include "support/doll.h"
#include "support/worlds.h"

#include <billow/dressing.h>
#include <billow/fit.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MOST_FAILURES = 64, // Of one call, evenly spread, unless --all is given.
    MOST_RETRIED = 64,  // A call with more allocations is slow, and is tried again only twice.
};

static bool fails_all;

typedef struct bench {
    counting_allocator counter; // First, so that the allocator's user is also the bench.
    void *(*allocate)(void *user, size_t bytes, size_t alignment);
    bool forks;
    size_t stride, child_count;
    bool is_child;
    bw_model *model;
    bw_setup *setup;
    bw_world *world;
    bw_character hero;
    bw_liquid liquid;
    bw_trial *trial;
    uint64_t result; // A hash of what the call returned.
} bench;

typedef struct call {
    const char *name;
    bw_status (*run)(bench *b, bw_error *error);
    const char *setup;
} call;

static bw_model *doll;
static bw_outfit *outfit;

static bw_model *copy_doll(const bw_allocator *allocator) {
    bw_model *model = bw_model_create(bw_model_skeleton(doll), allocator, NULL);
    for (uint32_t i = 0; i < bw_model_mesh_count(doll); i++) {
        assert_ok(bw_model_add_mesh(model, bw_model_mesh(doll, i), NULL));
    }
    assert_ok(bw_model_add_clip(model, "Sway", NULL));
    for (uint32_t i = 0; i < bw_model_channel_count(doll, 0); i++) {
        assert_ok(bw_model_add_channel(model, 0, bw_model_channel(doll, 0, i), NULL));
    }
    return model;
}

static void copy_children(const bw_setup *from, bw_value source, bw_setup *to, bw_value parent) {
    for (uint32_t i = 0; i < bw_setup_count(from, source); i++) {
        bw_value value = bw_setup_at(from, source, i);
        const char *key = bw_setup_key(from, value);
        bw_value_type type = bw_setup_type(from, value);
        if (type == BW_VALUE_NUMBER) {
            bw_setup_set_number(to, parent, key, bw_setup_number(from, value));
        } else if (type == BW_VALUE_TEXT) {
            bw_setup_set_text(to, parent, key, bw_setup_text(from, value));
        } else if (type == BW_VALUE_BOOLEAN) {
            bw_setup_set_boolean(to, parent, key, bw_setup_boolean(from, value));
        } else {
            copy_children(from, value, to,
                          type == BW_VALUE_LIST ? bw_setup_set_list(to, parent, key)
                                                : bw_setup_set_object(to, parent, key));
        }
    }
}

static void *allocate_or_fail(void *user, size_t bytes, size_t alignment) {
    bench *b = user;
    if (b->forks && b->counter.requests % b->stride == 0) {
        b->child_count++;
        pid_t child = fork();
        if (child == 0) {
            setenv("CMOCKA_TEST_ABORT", "1", 1);
            b->forks = false;
            b->is_child = true;
            return NULL;
        }
        int status = -1;
        if (child < 0 || waitpid(child, &status, 0) != child || status != 0) {
            fail_msg("allocation %zu, of %zu bytes, cannot fail cleanly", b->counter.requests + 1,
                     bytes);
        }
    }
    return b->allocate(user, bytes, alignment);
}

static void open_bench(bench *b, const char *setup) {
    *b = (bench){0};
    counting_allocator_init(&b->counter, 0);
    b->allocate = b->counter.allocator.allocate;
    b->counter.allocator.allocate = allocate_or_fail;
    const bw_world_def def = {sizeof def, 1, .allocator = &b->counter.allocator};
    const bw_liquid_def liquid = {sizeof liquid, 0.1f, 32, 2, 2, {0, 0, 0}};
    b->model = copy_doll(def.allocator);
    b->setup = bw_setup_create(def.allocator, NULL);
    bw_setup *parsed = setup_file_parse((byte_span){(const uint8_t *)setup, strlen(setup)}, NULL);
    assert_non_null(parsed);
    copy_children(parsed, bw_setup_root(parsed), b->setup, bw_setup_root(b->setup));
    bw_setup_destroy(parsed);
    b->world = world_create(&def);
    b->hero = bw_character_create(b->world, bw_model_skeleton(doll), NULL);
    assert_ok(bw_character_set(b->world, b->hero, BW_CHARACTER_SETTLE_TIME, 0));
    b->liquid = bw_liquid_create(b->world, &liquid, NULL);
    b->trial = bw_trial_create(doll, outfit, &def, NULL);
    assert_ok(bw_trial_set(b->trial, BW_TRIAL_SETTLE_TIME, 0, NULL));
    assert_ok(bw_trial_set(b->trial, BW_TRIAL_FPS, 4, NULL));
}

static void close_bench(bench *b) {
    bw_trial_destroy(b->trial);
    bw_world_destroy(b->world);
    bw_setup_destroy(b->setup);
    bw_model_destroy(b->model);
    assert_int_equal(b->counter.live_bytes, 0);
}

static uint64_t digest(bench *b) {
    bwi_arena arena;
    bwi_arena_init(&arena, NULL, NULL);
    byte_buffer text = {.arena = &arena};
    assert_ok(setup_file_print(b->setup, &text, NULL));
    uint64_t hash = bwi_hash(b->result ^ hash_of(b->world), text.data, text.size);
    bwi_arena_free(&arena);
    for (uint32_t i = 0; i < bw_model_mesh_count(b->model); i++) {
        const bw_mesh *mesh = bw_model_mesh(b->model, i);
        hash = bwi_hash(hash, mesh->positions.data, mesh->vertex_count * sizeof(bw_vec3));
    }
    return hash;
}

static bw_status add_texture(bench *b, bw_error *error) {
    return bw_setup_add_texture(b->setup, "mask", 1, 1, (const uint8_t *)"abc", error);
}

static bw_status find_garment(bench *b, bw_error *error) {
    bool chosen[8] = {0};
    return bw_model_find_garment(b->model, "Skirt:Wool", chosen, &b->counter.allocator, error);
}

static bw_status find_bind_pose(bench *b, bw_error *error) {
    bw_matrix joints[16];
    return bw_model_find_bind_pose(b->model, joints, bw_model_skeleton(doll)->joint_count, error);
}

static bw_status choose_garments(bench *b, bw_error *error) {
    return bw_setup_choose_garments(b->setup, b->model, NULL, NULL, NULL, error);
}

static bw_status complete(bench *b, bw_error *error) {
    return bw_setup_complete(b->setup, b->model, error);
}

static bw_status put_on(bench *b, bw_error *error) {
    const bw_wear_def def = bw_wear_def_default();
    return bw_model_wear(b->model, doll, &def, error);
}

static bw_status refine(bench *b, bw_error *error) {
    return bw_model_refine(b->model, b->setup, error);
}

static bw_status hurry(void *user, bw_trial *trial, uint32_t clip, bw_error *error) {
    (void)user, (void)clip;
    return bw_trial_set(trial, BW_TRIAL_SETTLE_TIME, 0, error);
}

static bw_status fit(bench *b, bw_error *error) {
    bw_fit_def def = bw_fit_def_default();
    def.detail = 2;
    def.prepare = hurry;
    return bw_setup_fit(b->setup, b->model, &def, NULL, error);
}

static bw_status cook(bench *b, bw_error *error) {
    bw_outfit *cooked = bw_outfit_cook(b->model, b->setup, &b->counter.allocator, error);
    b->result = cooked ? bw_outfit_save_size(cooked) : 0;
    bw_outfit_release(cooked);
    return error->status;
}

static bw_status bake_morphs(bench *b, bw_error *error) {
    const bw_morphs *morphs = bw_trial_bake_morphs(b->trial, 0, 0.01f, error);
    if (morphs) {
        size_t count = (size_t)morphs->target_count * morphs->tracks->key_count;
        b->result = bwi_hash(0, morphs->weights, count * sizeof(float));
    }
    return error->status;
}

static bw_status check(bench *b, bw_error *error) {
    if (bw_trial_check(b->trial, 0, error) == BW_OK) {
        b->result = bwi_hash(0, &bw_trial_figure(b->trial, BW_QUALITY_STRETCH)->value, 4);
    }
    return error->status;
}

static bw_status wear(bench *b, bw_error *error) {
    bw_outfit *cooked = bw_outfit_cook(b->model, b->setup, NULL, NULL);
    assert_non_null(cooked);
    bw_character_wear(b->world, b->hero, cooked, error);
    bw_outfit_release(cooked);
    return error->status;
}

static const bw_vec2 notch[] = {{0, 0}, {0.4f, 0}, {0.2f, 0.1f}, {0, 0.4f}};

static bw_status add_group(bench *b, bw_error *error) {
    bw_liquid_group_def def = bw_liquid_group_def_default();
    def.shape = bw_shape2_points(BW_SHAPE2_POLYGON, notch, 4);
    bw_liquid_group_create(b->world, b->liquid, &def, error);
    return error->status;
}

static bw_status add_wall(bench *b, bw_error *error) {
    bw_liquid_collider_def def = bw_liquid_collider_def_default();
    def.shape = bw_shape2_points(BW_SHAPE2_POLYGON, notch, 4);
    bw_liquid_collider_create(b->world, b->liquid, &def, error);
    return error->status;
}

static bw_status add_emitter(bench *b, bw_error *error) {
    const bw_liquid_emitter_def def = bw_liquid_emitter_def_default();
    bw_liquid_emitter_create(b->world, b->liquid, &def, error);
    return error->status;
}

static bw_status add_drain(bench *b, bw_error *error) {
    const bw_shape2 shape = bw_shape2_points(BW_SHAPE2_POLYGON, notch, 4);
    bw_liquid_drain_create(b->world, b->liquid, &shape, error);
    return error->status;
}

// The child's part, once the call has returned.
static void check_failure(const call *it, bench *b, const bw_error *error, uint64_t before,
                          const uint64_t *expected) {
    assert_error(error, BW_ERROR_OUT_OF_MEMORY, "memory");
    assert_int_equal(digest(b), before);
    if (expected) {
        assert_ok(it->run(b, &(bw_error){0}));
        assert_ok(bw_world_step(b->world, FRAME));
        assert_int_equal(digest(b), *expected);
    }
    assert_ok(bw_world_step(b->world, FRAME));
    assert_true(bw_setup_set_boolean(b->setup, bw_setup_root(b->setup), "usable", true).id);
    close_bench(b);
}

static void fail_each(void **state) {
    const call *it = *state;
    bench b;
    open_bench(&b, it->setup);
    size_t first = b.counter.requests;
    bw_error error = {0};
    it->run(&b, &error);
    assert_string_equal(error.message, "");
    size_t count = b.counter.requests - first;
    assert_ok(bw_world_step(b.world, FRAME));
    uint64_t expected = digest(&b);
    close_bench(&b);
    assert_true(count > 0);

    open_bench(&b, it->setup);
    uint64_t before = digest(&b);
    b.forks = true;
    b.stride = fails_all ? 1 : 1 + (count - 1) / MOST_FAILURES;
    it->run(&b, &error);
    b.forks = false;
    if (b.is_child) {
        bool retries = count <= MOST_RETRIED || b.child_count % (count / b.stride / 2) == 1;
        check_failure(it, &b, &error, before, retries ? &expected : NULL);
        _exit(0);
    }
    print_message("%zu of %zu allocations failed\n", b.child_count, count);
    assert_true(b.child_count >= count / b.stride);
    close_bench(&b);
}

#define PLAIN(garments) "{\"automatic\": false, \"garments\": [" garments "]}"
#define CAPE(keys) "{\"meshes\": \"Cape\", \"fixed\": [{\"above\": 1.4}], " keys "}"
#define CAGED CAPE("\"proxy\": \"Cage\"")

static const call calls[] = {
    {"bw_setup_add_texture", add_texture, "{}"},
    {"bw_model_find_garment", find_garment, "{}"},
    {"bw_model_find_bind_pose", find_bind_pose, "{}"},
    {"bw_setup_choose_garments", choose_garments, "{}"},
    {"bw_setup_complete", complete,
     "{\"garments\": [{\"meshes\": \"Skirt\"}, {\"meshes\": \"Coat\"}, {\"roots\": \"Hair1\"}]}"},
    {"bw_model_wear", put_on, "{}"},
    {"bw_model_refine", refine,
     PLAIN(CAPE("\"refine\": 60") ", {\"meshes\": \"Coat\", \"refine\": 60}")},
    {"bw_setup_fit", fit, PLAIN(CAGED)},
    {"bw_outfit_cook", cook, PLAIN(CAPE("\"proxy\": {\"vertices\": 16}"))},
    {"bw_trial_bake_morphs", bake_morphs, "{}"},
    {"bw_trial_check", check, "{}"},
    {"bw_character_wear", wear, PLAIN(CAPE("\"parameters\": {\"self_collision\": 1}"))},
    {"bw_liquid_group_create", add_group, "{}"},
    {"bw_liquid_collider_create", add_wall, "{}"},
    {"bw_liquid_emitter_create", add_emitter, "{}"},
    {"bw_liquid_drain_create", add_drain, "{}"},
};

int main(int count, char **words) {
    fails_all = count == 2 && strcmp(words[1], "--all") == 0;
    struct CMUnitTest tests[sizeof calls / sizeof *calls];
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++) {
        tests[i] = (struct CMUnitTest){calls[i].name, fail_each, NULL, NULL, (void *)&calls[i]};
    }
    doll = doll_model(1);
    outfit = doll_outfit(doll_plain_setup);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    bw_outfit_release(outfit);
    bw_model_destroy(doll);
    return failures;
}
