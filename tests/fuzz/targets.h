// What is fuzzed. A target gives any bytes to one reader, and uses whatever it accepts. It fails as
// a test does, so libFuzzer and test_fuzz_inputs run the same code.
#ifndef BILLOW_TESTS_FUZZ_TARGETS_H
#define BILLOW_TESTS_FUZZ_TARGETS_H

#include "formats/bytes.h"
#include "support/testing.h"

typedef void fuzz_seed_function(const char *name, byte_span bytes);

typedef struct fuzz_target {
    const char *name;                             // Also its folder in inputs/.
    bool (*run)(byte_span input);                 // Whether the input was accepted.
    void (*make_seeds)(fuzz_seed_function *take); // Those beyond inputs/, or null.
} fuzz_target;

extern const fuzz_target fuzz_gltf, fuzz_obj, fuzz_bvh, fuzz_setup, fuzz_scene, fuzz_outfit,
    fuzz_snapshot, fuzz_remesh;

const fuzz_target *fuzz_target_at(uint32_t index); // Null past the last.

// Gives exactly what is asked for, so a sanitizer sees the first byte past it. It holds at most
// 24 MiB at once, which keeps out inputs that are lawful but slow.
const bw_allocator *fuzz_allocator(void);

// Runs the target on a copy of just that size, with no zero after it.
bool fuzz_run(const fuzz_target *target, byte_span input);

// Checks that a failure has a status and a message. Returns whether there is a result.
bool fuzz_accepted(const void *result, const bw_error *error);

// Takes each file of a folder under tests/. Returns how many there are.
uint32_t fuzz_read_folder(const char *folder, const char *extension, fuzz_seed_function *take);

// Puts the outfit on a character, steps it, and reads all its results, which must be finite.
void fuzz_wear(bw_outfit *outfit);

// Of the snapshot to which its target's inputs are edits.
size_t fuzz_snapshot_size(void);

// Changes one value of a JSON text, or adds or removes one. Returns the new size, or 0 if the text
// is not JSON or would not fit. New keys and texts are lines of `words`.
size_t fuzz_mutate_json(uint8_t *text, size_t size, size_t capacity, uint64_t seed,
                        const char *words);

#endif
