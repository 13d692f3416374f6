// The program that libFuzzer drives. scripts/fuzz sets the variables that it reads.
#include "fuzz/targets.h"

#include "formats/file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerInitialize(int *count, char ***words);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

// The linker sends every arena through here. The default allocator pads for alignment, and that
// would hide a short overrun.
bw_status start_arena(bwi_arena *arena, const bw_allocator *allocator,
                      bw_error *error) __asm__("__real_bwi_arena_init");
bw_status start_exact_arena(bwi_arena *arena, const bw_allocator *allocator,
                            bw_error *error) __asm__("__wrap_bwi_arena_init");

bw_status start_exact_arena(bwi_arena *arena, const bw_allocator *allocator, bw_error *error) {
    return start_arena(arena, allocator ? allocator : fuzz_allocator(), error);
}

static const fuzz_target *target;

static void write_seed(const char *name, byte_span bytes) {
    char path[1024];
    (void)snprintf(path, sizeof path, "%s/%s", getenv("FUZZ_CORPUS"), name);
    assert_ok(file_write(path, bytes.data, bytes.size, NULL));
}

int LLVMFuzzerInitialize(int *count, char ***words) {
    (void)count, (void)words;
    const char *name = getenv("FUZZ_TARGET");
    uint32_t index = 0;
    while (name && (target = fuzz_target_at(index)) && strcmp(target->name, name) != 0) {
        index++;
    }
    if (!target) {
        (void)fputs("FUZZ_TARGET must name a target of tests/fuzz/targets.c\n", stderr);
        exit(2);
    }
    if (target->make_seeds && getenv("FUZZ_CORPUS")) {
        target->make_seeds(write_seed);
    }
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_run(target, (byte_span){data, size});
    return 0;
}

// Most changes to the bytes of JSON only break its syntax, so three in four change its values.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    const char *words = getenv("FUZZ_WORDS");
    size_t new_size = words && seed % 4 ? fuzz_mutate_json(data, size, capacity, seed, words) : 0;
    return new_size > 0 ? new_size : LLVMFuzzerMutate(data, size, capacity);
}
