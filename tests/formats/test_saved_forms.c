// Each kind of text file, saved again as editors save it, gives what the clean file gives.
#include "base/hash.h"
#include "formats/file.h"
#include "formats/scene_file.h"
#include "formats/setup_file.h"
#include "support/sample_files.h"
#include "support/worlds.h"

#include <stdio.h>
#include <string.h>

typedef struct form {
    const char *name, *start, *line_end, *end;
    enum { UTF8, UTF16_LITTLE, UTF16_BIG } encoding;
} form;

static const form forms[] = {
    {"Notepad", "\xef\xbb\xbf", "\r\n", "", UTF8},
    {"classic Mac OS", "", "\r", "", UTF8},
    {"CRLF converted twice", "", "\r\r\n", "", UTF8},
    {"stray spaces", "\n\n", " \t\n\t", "\n\n", UTF8},
    {"PowerShell", "\xff\xfe", "\r\n", "", UTF16_LITTLE},
    {"big-endian UTF-16", "\xfe\xff", "\n", "", UTF16_BIG},
    {"UTF-16 with no mark", "", "\n", "", UTF16_LITTLE},
};

typedef struct sample {
    const char *path, *saved_name;
    uint64_t (*digest)(const char *path);
} sample;

static uint64_t setup_digest(const char *path) {
    bw_setup *setup = setup_file_read(path, NULL);
    assert_non_null(setup);
    bwi_arena arena;
    bwi_arena_init(&arena, NULL, NULL);
    byte_buffer text = {.arena = &arena};
    assert_ok(setup_file_print(setup, &text, NULL));
    uint64_t hash = bwi_hash(0, text.data, text.size);
    bwi_arena_free(&arena);
    bw_setup_destroy(setup);
    return hash;
}

static uint64_t scene_digest(const char *path) {
    show *scene = scene_file_open(path, NULL, NULL);
    assert_non_null(scene);
    assert_ok(show_play(scene, 0.1, NULL));
    uint64_t hash = bwi_hash(hash_of(scene->world), scene->title, strlen(scene->title));
    show_destroy(scene);
    return hash;
}

static uint64_t model_digest(const char *path) {
    const bw_model *model = must_read(path)->model;
    const bw_skeleton *skeleton = bw_model_skeleton(model);
    uint64_t hash = bwi_hash(0, skeleton->rest, skeleton->joint_count * sizeof(bw_transform));
    for (uint32_t i = 0; i < skeleton->joint_count; i++) {
        hash = bwi_hash(hash, skeleton->names[i], strlen(skeleton->names[i]));
    }
    for (uint32_t i = 0; i < bw_model_mesh_count(model); i++) {
        const bw_mesh *mesh = bw_model_mesh(model, i);
        hash = bwi_hash(hash, mesh->positions.data, mesh->vertex_count * sizeof(bw_vec3));
        hash = bwi_hash(hash, mesh->triangles, mesh->triangle_count * sizeof(uint32_t[3]));
    }
    for (uint32_t i = 0; i < bw_model_channel_count(model, 0); i++) {
        const bw_channel *keys = bw_model_channel(model, 0, i);
        hash = bwi_hash(hash, keys->values, sizeof(float) * keys->key_count * keys->width);
    }
    return hash;
}

// The samples are ASCII.
static void append_encoded(byte_buffer *file, const char *text, size_t size, const form *as) {
    for (size_t i = 0; i < size; i++) {
        const char unit[] = {0, text[i], 0};
        bytes_append(file, unit + (as->encoding != UTF16_BIG), as->encoding == UTF8 ? 1 : 2);
    }
}

static const char *save_as(byte_span clean, const form *as, const char *name, bwi_arena *arena) {
    byte_buffer file = {.arena = arena};
    bytes_append_text(&file, as->start);
    for (size_t at = 0; at < clean.size; at++) {
        if (clean.data[at] == '\n') {
            append_encoded(&file, as->line_end, strlen(as->line_end), as);
        } else {
            append_encoded(&file, (const char *)clean.data + at, 1, as);
        }
    }
    append_encoded(&file, as->end, strlen(as->end), as);
    return write_bytes(name, file.data, file.size);
}

static void every_form_reads_alike(void **state) {
    const sample *it = *state;
    char path[1024];
    (void)snprintf(path, sizeof path, BILLOW_SOURCE_DIR "/tests/%s", it->path);
    bwi_arena arena;
    bwi_arena_init(&arena, NULL, NULL);
    byte_span clean;
    assert_ok(file_read(path, 1 << 20, &arena, &clean, NULL));
    uint64_t expected = it->digest(path);
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        print_message("%s\n", forms[i].name);
        assert_int_equal(it->digest(save_as(clean, &forms[i], it->saved_name, &arena)), expected);
    }
    bwi_arena_free(&arena);
}

int main(void) {
    static const sample samples[] = {
        {"fixtures/version1/layers.setup.json", "Coat (copy).JSON", setup_digest},
        {"fixtures/version1/liquid.scene.json", "Bad für zwei.JSON", scene_digest},
        {"fixtures/version1/flock.scene.json", "грачи.json", scene_digest},
        {"fuzz/inputs/gltf/seed-sparse.gltf", "外套.GLTF", model_digest},
        {"fuzz/inputs/obj/seed-coat.obj", "My coat.OBJ", model_digest},
        {"fuzz/inputs/bvh/seed-figure.bvh", "Take 1.BVH", model_digest},
    };
    struct CMUnitTest tests[sizeof samples / sizeof *samples];
    for (size_t i = 0; i < sizeof samples / sizeof *samples; i++) {
        tests[i] = (struct CMUnitTest){samples[i].path, every_form_reads_alike, NULL, NULL,
                                       (void *)&samples[i]};
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
