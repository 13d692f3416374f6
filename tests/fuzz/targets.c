#include "fuzz/targets.h"

#include "formats/file.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BYTES = 24 << 20 };

static size_t live_bytes;

const fuzz_target *fuzz_target_at(uint32_t index) {
    static const fuzz_target *const targets[] = {&fuzz_gltf,     &fuzz_obj,   &fuzz_bvh,
                                                 &fuzz_setup,    &fuzz_scene, &fuzz_outfit,
                                                 &fuzz_snapshot, &fuzz_remesh};
    return index < sizeof targets / sizeof(const fuzz_target *) ? targets[index] : NULL;
}

static void *allocate(void *user, size_t bytes, size_t alignment) {
    void *memory = NULL;
    (void)user;
    if (bytes > MOST_BYTES - live_bytes || posix_memalign(&memory, alignment, bytes) != 0) {
        return NULL;
    }
    live_bytes += bytes;
    return memory;
}

static void release(void *user, void *memory, size_t bytes) {
    (void)user;
    live_bytes -= bytes;
    free(memory);
}

const bw_allocator *fuzz_allocator(void) {
    static const bw_allocator allocator = {sizeof allocator, allocate, release, NULL};
    return &allocator;
}

bool fuzz_run(const fuzz_target *target, byte_span input) {
    uint8_t *copy = malloc(input.size > 0 ? input.size : 1);
    memcpy(copy, input.data, input.size);
    bool accepted = target->run((byte_span){copy, input.size});
    free(copy);
    return accepted;
}

bool fuzz_accepted(const void *result, const bw_error *error) {
    assert_true(result || (error->status != BW_OK && error->message[0]));
    return result != NULL;
}

uint32_t fuzz_read_folder(const char *folder, const char *extension, fuzz_seed_function *take) {
    char pattern[1024];
    (void)snprintf(pattern, sizeof pattern, BILLOW_SOURCE_DIR "/tests/%s/*%s", folder, extension);
    glob_t found = {0};
    (void)glob(pattern, 0, NULL, &found);
    uint32_t count = (uint32_t)found.gl_pathc;
    for (uint32_t i = 0; i < count; i++) {
        bwi_arena arena;
        byte_span bytes;
        bwi_arena_init(&arena, NULL, NULL);
        assert_ok(file_read(found.gl_pathv[i], MOST_BYTES, &arena, &bytes, NULL));
        take(file_name(found.gl_pathv[i]), bytes);
        bwi_arena_free(&arena);
    }
    globfree(&found);
    return count;
}
