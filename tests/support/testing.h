// What every test includes: cmocka, comparisons that fail on NaN, and the test assets.
#ifndef BILLOW_TESTS_TESTING_H
#define BILLOW_TESTS_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/maths.h"

#include <billow/billow.h>

// Declares a test, which has no use for cmocka's state.
#define TEST(name) static void name(void **state __attribute__((unused)))

#define HERE __FILE__, __LINE__
#define assert_between(value, lowest, highest) check_between(value, lowest, highest, #value, HERE)
#define assert_near(value, expected, tolerance) check_near(value, expected, tolerance, #value, HERE)
#define assert_below(value, limit) check_between(value, -INFINITY, limit, #value, HERE)
#define assert_above(value, limit) check_between(value, limit, INFINITY, #value, HERE)
#define assert_vec3_near(a, b, tolerance) assert_below(vec3_distance(a, b), tolerance)
#define assert_status(call, expected) check_status(call, expected, #call, HERE)
#define assert_ok(call) assert_status(call, BW_OK)
#define assert_contains(text, part) check_contains(text, part, HERE)

// The error has this status, and its message has this part.
#define assert_error(error, expected, part) check_error(error, expected, part, HERE)

void check_between(double value, double lowest, double highest, const char *expression,
                   const char *file, int line);
void check_near(double value, double expected, double tolerance, const char *expression,
                const char *file, int line);
void check_status(bw_status status, bw_status expected, const char *expression, const char *file,
                  int line);
void check_contains(const char *text, const char *part, const char *file, int line);
void check_error(const bw_error *error, bw_status expected, const char *part, const char *file,
                 int line);

// The path of a file under BILLOW_TEST_ASSETS, valid until the next call. Skips the test when the
// file is absent.
const char *asset_path(const char *relative);

// Seeded random numbers, the same on every machine.
uint32_t random_below(uint64_t *seed, uint32_t limit);
float random_between(uint64_t *seed, float lowest, float highest);

// An allocator that counts, and can fail one request.
typedef struct counting_allocator {
    bw_allocator allocator;
    size_t requests;
    size_t failing_request; // Counted from 1; 0 fails none.
    size_t live_bytes;
} counting_allocator;

void counting_allocator_init(counting_allocator *counter, size_t failing_request);

#endif
