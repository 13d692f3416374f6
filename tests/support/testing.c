#include "support/testing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void check_between(double value, double lowest, double highest, const char *expression,
                   const char *file, int line) {
    if (!(value >= lowest && value <= highest)) {
        print_error("%s is %.9g, outside %.9g to %.9g\n", expression, value, lowest, highest);
        _fail(file, line);
    }
}

void check_near(double value, double expected, double tolerance, const char *expression,
                const char *file, int line) {
    check_between(value, expected - tolerance, expected + tolerance, expression, file, line);
}

void check_status(bw_status status, bw_status expected, const char *expression, const char *file,
                  int line) {
    if (status != expected) {
        print_error("%s gave %s, not %s\n", expression, bw_status_name(status),
                    bw_status_name(expected));
        _fail(file, line);
    }
}

void check_contains(const char *text, const char *part, const char *file, int line) {
    if (!text || !strstr(text, part)) {
        print_error("\"%s\" is not in \"%s\"\n", part, text ? text : "(null)");
        _fail(file, line);
    }
}

void check_error(const bw_error *error, bw_status expected, const char *part, const char *file,
                 int line) {
    check_status(error->status, expected, error->message, file, line);
    check_contains(error->message, part, file, line);
}

const char *asset_path(const char *relative) {
    static char path[4096];
    const char *folder = getenv("BILLOW_TEST_ASSETS");
    (void)snprintf(path, sizeof path, "%s/%s",
                   folder ? folder : BILLOW_SOURCE_DIR "/../shared/assets", relative);
    if (access(path, R_OK) != 0) {
        skip();
    }
    return path;
}

static uint32_t random_bits(uint64_t *seed) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*seed >> 32);
}

uint32_t random_below(uint64_t *seed, uint32_t limit) {
    return (uint32_t)((uint64_t)random_bits(seed) * limit >> 32);
}

float random_between(uint64_t *seed, float lowest, float highest) {
    return lerp_float(lowest, highest, (float)(random_bits(seed) >> 8) / (1 << 24));
}

static void *counted_allocate(void *user, size_t bytes, size_t alignment) {
    counting_allocator *counter = user;
    void *memory = NULL;
    if (++counter->requests == counter->failing_request ||
        posix_memalign(&memory, alignment, bytes) != 0) {
        return NULL;
    }
    counter->live_bytes += bytes;
    return memory;
}

static void counted_release(void *user, void *memory, size_t bytes) {
    counting_allocator *counter = user;
    counter->live_bytes -= bytes;
    free(memory);
}

void counting_allocator_init(counting_allocator *counter, size_t failing_request) {
    *counter = (counting_allocator){bw_allocator_default(), .failing_request = failing_request};
    counter->allocator.allocate = counted_allocate;
    counter->allocator.release = counted_release;
    counter->allocator.user = counter;
}
