// Seeded inputs to the remesher's fuzz target, which is too slow under libFuzzer to get far. Two
// arguments give the first seed and the last.
#include "fuzz/targets.h"

#include <stdlib.h>

enum { HEADER_BYTES = 5, EDIT_BYTES = 6, MOST_EDITS = 12 };

static uint64_t first_seed = 1;
static uint64_t last_seed = 8;

TEST(a_mangled_garment_gives_a_manifold_or_an_error) {
    uint32_t accepted = 0;
    for (uint64_t seed = first_seed; seed <= last_seed; seed++) {
        print_message("seed %d\n", (int)seed);
        uint64_t random = seed * 0x9e3779b97f4a7c15U;
        uint8_t input[HEADER_BYTES + MOST_EDITS * EDIT_BYTES];
        for (size_t i = 0; i < sizeof input; i++) {
            input[i] = (uint8_t)random_below(&random, 256);
        }
        size_t size = HEADER_BYTES + EDIT_BYTES * random_below(&random, MOST_EDITS + 1);
        accepted += fuzz_run(&fuzz_remesh, (byte_span){input, size});
    }
    print_message("%u accepted\n", accepted);
    assert_true(accepted > 0);
}

int main(int count, char **words) {
    if (count == 3) {
        first_seed = strtoull(words[1], NULL, 10);
        last_seed = strtoull(words[2], NULL, 10);
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mangled_garment_gives_a_manifold_or_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
