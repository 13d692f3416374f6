// Each limit of docs/formats.md is refused, by name, with far less memory than the model would
// take. With --all it also writes the files that are large or slow to refuse.
#include "formats/setup_file.h"
#include "formats/vrm.h"
#include "support/program.h"
#include "support/sample_files.h"
#include "support/testing.h"

#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

// A sanitizer reserves terabytes of addresses, so under one there is no cap.
#if defined(__SANITIZE_ADDRESS__)
#define IS_SANITIZED 1
#elif defined(__has_feature)
#define IS_SANITIZED __has_feature(address_sanitizer)
#else
#define IS_SANITIZED 0
#endif

enum { MEMORY_CAP = 160 << 20, MOST_SECONDS = 5 }; // The time is the processor's.

// A head, an item that is repeated, and a tail. In them ' stands for ", and # for the item's
// number.
typedef struct oversize {
    const char *file, *message;
    const char *head, *item;
    size_t count;
    const char *tail;
    bool is_slow;
} oversize;

#define GLTF "{'asset': {'version': '2.0'}, "
#define ZEROS(type, count) "{'componentType': 5126, 'type': '" type "', 'count': " #count "}"
#define MESH(accessors)                                                                            \
    GLTF "'nodes': [{'mesh': 0}], 'accessors': [" accessors "],"                                   \
         "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}"
#define SPRINGS GLTF "'nodes': [{}], 'extensions': {'VRMC_springBone': {'specVersion': '1.0', "
#define JOINT "HIERARCHY ROOT a\n{ CHANNELS 2 Xposition Yposition\n"

static const oversize files[] = {
    {"views.gltf", "1024 MiB",
     GLTF "'nodes': [{}], 'buffers': [{'byteLength': 1}], 'bufferViews': [",
     "{'buffer': 0, 'byteLength': 1048576},", 1024, "{'buffer': 0, 'byteLength': 1}]}", false},
    {"numbers.gltf", "268435456 numbers", MESH(ZEROS("VEC3", 3000000)) "}",
     ", {'attributes': {'POSITION': 0}}", 22, "]}]}", false},
    {"nesting.gltf", "limit of 256", GLTF "'extras': ", "[", 256, "", false},
    {"values.gltf", "limit is 16777216", GLTF "'extras': [", "0,", 1 << 24, "0]}", true},
    {"joints.gltf", "limit is 65535", GLTF "'nodes': [", "{},", 65535, "{}]}", false},
    {"meshes.gltf", "65535 meshes", MESH(ZEROS("VEC3", 3)) "}", ", {'attributes': {'POSITION': 0}}",
     65535, "]}]}", true},
    {"clips.gltf", "limit is 16384", GLTF "'nodes': [{}], 'animations': [",
     "{'channels': [], 'samplers': []},", 16384, "{'channels': [], 'samplers': []}]}", false},
    {"vertices.gltf", "16777217 vertices", MESH(ZEROS("VEC3", 16777217)), "", 0, "}]}]}", false},
    {"triangles.gltf", "33554433 triangles",
     MESH(ZEROS("VEC3", 3) ", {'componentType': 5125, 'type': 'SCALAR', 'count': 100663299}"), "",
     0, ", 'indices': 1}]}]}", false},
    {"influences.gltf", "16 JOINTS_n",
     GLTF "'nodes': [{'mesh': 0, 'skin': 0}], 'skins': [{'joints': [0]}], 'accessors': [" ZEROS(
         "VEC3", 900000) ", " ZEROS("VEC4", 900000) ", {'componentType': 5121, 'type': 'VEC4',"
                                                    "'count': 900000}], 'meshes': [{'primitives': "
                                                    "[{'attributes': {",
     "'WEIGHTS_#': 1, 'JOINTS_#': 2,", 17, "'POSITION': 0}}]}]}", false},
    {"morphs.gltf", "4097 morph targets", MESH(ZEROS("VEC3", 9000)) ", 'targets': [", "{},", 4096,
     "{}]}]}]}", false},
    {"offsets.gltf", "67108864", MESH(ZEROS("VEC3", 1048576)) ", 'targets': [", "{},", 64,
     "{}]}]}]}", false},
    {"keys.gltf", "67108864",
     GLTF
     "'nodes': [{}], 'accessors': [" ZEROS("SCALAR", 16777217) ", " ZEROS("VEC4", 16777217) "],",
     "", 0,
     "'animations': [{'samplers': [{'input': 0, 'output': 1}],"
     "'channels': [{'sampler': 0, 'target': {'node': 0, 'path': 'rotation'}}]}]}",
     false},
    {"colliders.gltf", "1024", SPRINGS "'colliders': [", "{'shape': {'sphere': {}}},", 1024,
     "{'shape': {'sphere': {}}}]}}}", false},
    {"springs.gltf", "4096", SPRINGS "'springs': [", "{},", 4096, "{}]}}}", false},
    {"objects.obj", "65535 objects", "v 0 0 0\n", "o #\nf 1 1 1\n", 65536, "", false},
    {"uvs.obj", "16777216 \"vt\"", "", "vt 0\n", (1 << 24) + 1, "", true},
    {"corners.obj", "33554432 corners", "v 0 0 0\nf 1", " 1", 1 << 25, "", true},
    {"concave.obj", "limit of work", "v 0 0 0\nf", " 1", 30000, "", true},
    {"joints.bvh", "65535 joints", JOINT, "JOINT {\n", 65535, "", false},
    {"frames.bvh", "33554433 frames", JOINT "}\nMOTION Frames: 33554433", "", 0, "", false},
    {"values.json", "limit is 8388608", "{'a': [", "0,", 1 << 23, "0]}", false},
};

static bool with_slow_files;

static void append_pattern(byte_buffer *text, const char *pattern, uint32_t number) {
    for (; *pattern; pattern++) {
        if (*pattern == '#') {
            bytes_print(text, "%u", number);
        } else {
            bytes_append(text, *pattern == '\'' ? "\"" : pattern, 1);
        }
    }
}

static const char *write_oversize(const oversize *it) {
    enum { BATCH = 1024 };
    FILE *file = fopen(program_path(it->file), "wb");
    assert_non_null(file);
    bwi_arena arena;
    bwi_arena_init(&arena, NULL, NULL);
    byte_buffer text = {.arena = &arena};
    append_pattern(&text, it->head, 0);
    uint32_t done = 0;
    if (!strchr(it->item, '#') && it->count >= BATCH) {
        size_t head_size = text.size;
        for (uint32_t i = 0; i < BATCH; i++) {
            append_pattern(&text, it->item, 0);
        }
        (void)fwrite(text.data, 1, head_size, file);
        for (; done + BATCH <= it->count; done += BATCH) {
            (void)fwrite(text.data + head_size, 1, text.size - head_size, file);
        }
        bytes_shorten(&text, 0);
    }
    for (; done < it->count; done++) {
        append_pattern(&text, it->item, done);
    }
    append_pattern(&text, it->tail, 0);
    assert_int_equal(fwrite(text.data, 1, text.size, file), text.size);
    assert_int_equal(fclose(file), 0);
    bwi_arena_free(&arena);
    return program_path(it->file);
}

static void assert_past_limit(const char *path, const char *message) {
    bw_error error = {0};
    clock_t started = clock();
    if (strstr(path, ".json")) {
        bw_setup_destroy(setup_file_read(path, &error));
    } else {
        asset *source = asset_read(path, NULL, &error);
        vrm_springs springs;
        if (source) {
            vrm_read_springs(source, &source->arena, &springs, &error);
        }
        asset_destroy(source);
    }
    double seconds = (double)(clock() - started) / CLOCKS_PER_SEC;
    print_message("%.3f s: %s\n", seconds, message);
    assert_int_equal(remove(path), 0);
    assert_error(&error, BW_ERROR_LIMIT, message);
    assert_true(IS_SANITIZED || seconds < MOST_SECONDS);
}

TEST(a_count_past_its_limit_is_refused_within_the_cap) {
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        if (with_slow_files || !files[i].is_slow) {
            assert_past_limit(write_oversize(&files[i]), files[i].message);
        }
    }
}

TEST(a_file_past_its_limit_is_refused_within_the_cap) {
    assert_int_equal(truncate(write_text("huge.obj", ""), (1 << 30) + 1), 0);
    assert_past_limit(program_path("huge.obj"), "1024 MiB");
    assert_int_equal(truncate(write_text("huge.json", ""), (64 << 20) + 1), 0);
    assert_past_limit(program_path("huge.json"), "64 MiB");
}

int main(int count, char **words) {
    with_slow_files = count == 2 && strcmp(words[1], "--all") == 0;
    if (!IS_SANITIZED && setrlimit(RLIMIT_AS, &(struct rlimit){MEMORY_CAP, MEMORY_CAP}) != 0) {
        return 1;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_count_past_its_limit_is_refused_within_the_cap),
        cmocka_unit_test(a_file_past_its_limit_is_refused_within_the_cap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
