// Puts each of a few hard values in each word of a snapshot, under a checksum that matches. The
// world must refuse it, or go on stepping and being read. Without --all it tries one in 37.
#include "fuzz/targets.h"

#include <string.h>

static uint32_t stride = 37;

TEST(no_word_of_a_snapshot_can_stop_the_world) {
    // All bits, NaN, the largest float of each sign, 1e13, 1e5, and small counts.
    static const uint32_t values[] = {0xffffffff, 0x7fc00000, 0x7f7fffff, 0xff7fffff, 0x551184e7,
                                      0x47c35000, 0x80000000, 0,          1,          23};
    enum { VALUES = sizeof values / sizeof *values };
    uint32_t counts[2] = {0};
    for (uint32_t i = 0; i < fuzz_snapshot_size() / 4 * VALUES; i += stride) {
        uint8_t edit[6];
        bytes_store(edit, 2, i / VALUES * 4);
        bytes_store(edit + 2, 4, values[i % VALUES]);
        counts[fuzz_run(&fuzz_snapshot, (byte_span){edit, sizeof edit})]++;
    }
    print_message("%u refused, %u restored\n", counts[false], counts[true]);
    assert_true(counts[false] > 0 && counts[true] > 0);
}

int main(int count, char **words) {
    stride = count == 2 && strcmp(words[1], "--all") == 0 ? 1 : stride;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_word_of_a_snapshot_can_stop_the_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
