// Replays the fuzzers' seeds, and every input with which they have found a fault.
#include "fuzz/targets.h"

#include <stdio.h>
#include <string.h>

static const fuzz_target *target;
static uint32_t seed_count;

static void replay_seed(const char *name, byte_span input) {
    seed_count++;
    if (!fuzz_run(target, input)) {
        fail_msg("%s is refused, so fuzzing from it would test little", name);
    }
}

static void replay(const char *name, byte_span input) {
    print_message("%s\n", name);
    if (strncmp(name, "seed", 4) == 0) {
        replay_seed(name, input);
    } else {
        fuzz_run(target, input);
    }
}

static void replay_all(void **state) {
    target = *state;
    seed_count = 0;
    char folder[64];
    (void)snprintf(folder, sizeof folder, "fuzz/inputs/%s", target->name);
    fuzz_read_folder(folder, "", replay);
    if (target->make_seeds) {
        target->make_seeds(replay_seed);
    }
    assert_true(seed_count > 0);
}

int main(void) {
    int failures = 0;
    for (uint32_t i = 0; fuzz_target_at(i); i++) {
        const struct CMUnitTest tests[] = {
            {fuzz_target_at(i)->name, replay_all, NULL, NULL, (void *)fuzz_target_at(i)}};
        failures += cmocka_run_group_tests(tests, NULL, NULL);
    }
    return failures;
}
