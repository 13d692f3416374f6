// What a call returns, and the text that goes with a failure.
#ifndef BILLOW_STATUS_H
#define BILLOW_STATUS_H

#include <billow/base.h>

// Each status: its name, its value, which never changes, and its meaning.
// clang-format off
#define BW_STATUSES(X)                                                                             \
    X(BW_OK,                    0, "success")                                                      \
    X(BW_ERROR_NULL_ARGUMENT,   1, "a required pointer is null")                                   \
    X(BW_ERROR_STRUCT_SIZE,     2, "a struct did not come from its _default() function")           \
    X(BW_ERROR_OUT_OF_MEMORY,   3, "the allocator returned null")                                  \
    X(BW_ERROR_STALE_HANDLE,    4, "a handle is null, or its object was destroyed")                \
    X(BW_ERROR_BUSY,            5, "a step has begun and not ended")                               \
    X(BW_ERROR_NOT_STEPPING,    6, "no step has begun")                                            \
    X(BW_ERROR_NOT_FINITE,      7, "a number is NaN or infinite")                                  \
    X(BW_ERROR_OUT_OF_RANGE,    8, "a number is outside its range")                                \
    X(BW_ERROR_BAD_INDEX,       9, "an index points past the end of what it indexes")              \
    X(BW_ERROR_COUNT_MISMATCH, 10, "an array's length is not the one required")                    \
    X(BW_ERROR_BUFFER_SIZE,    11, "the caller's buffer is too small")                             \
    X(BW_ERROR_LIMIT,          12, "the input is past a documented limit")                         \
    X(BW_ERROR_UNKNOWN_NAME,   13, "nothing has that name")                                        \
    X(BW_ERROR_DUPLICATE_NAME, 14, "two things share a name that must be unique")                  \
    X(BW_ERROR_CYCLE,          15, "a joint is its own ancestor, or layers go in a circle")        \
    X(BW_ERROR_WRONG_TYPE,     16, "a value has the wrong type")                                   \
    X(BW_ERROR_MISSING,        17, "something required is absent")                                 \
    X(BW_ERROR_DEGENERATE,     18, "a triangle, a joint or a direction has no size")               \
    X(BW_ERROR_UNEVEN_SCALE,   19, "a placement's scale differs between its axes")                 \
    X(BW_ERROR_TRUNCATED,      20, "the data ends early")                                          \
    X(BW_ERROR_CORRUPT,        21, "the data is not in the format that it should be")              \
    X(BW_ERROR_NEWER_VERSION,  22, "the data needs a later release")                               \
    X(BW_ERROR_UNSUPPORTED,    23, "this build or this machine lacks the feature")                 \
    X(BW_ERROR_OTHER_WORLD,    24, "a snapshot is of a world with other contents")                 \
    X(BW_ERROR_SYSTEM,         25, "the operating system refused a request")                       \
    X(BW_ERROR_DIVERGED,       26, "a cloth left the range of numbers, and restarted at its pose") \
    X(BW_ERROR_AIR_SPEED,      27, "air met a cloth faster than the limit, and was slowed to it")  \
    X(BW_ERROR_FORBIDDEN_PATH, 28, "a file refers to something outside its folder")                \
    X(BW_ERROR_DEVICE,         29, "the graphics device is absent, failed or was lost")            \
    X(BW_ERROR_CONFLICT,       30, "two choices contradict each other")                            \
    X(BW_ERROR_FULL,           31, "there is no room for more")                                    \
    X(BW_ERROR_SELF_CROSSING,  32, "a polygon crosses or touches itself")
// clang-format on

#define BW_STATUS_ENUMERATOR(name, value, meaning) name = (value),
typedef enum bw_status { BW_STATUSES(BW_STATUS_ENUMERATOR) } bw_status;
#undef BW_STATUS_ENUMERATOR

// Written only when a call fails. Every bw_error argument may be null.
typedef struct bw_error {
    bw_status status;
    char message[508]; // The place and the cause, in UTF-8.
} bw_error;

BW_API const char *bw_status_name(bw_status status); // As spelt in C: "BW_ERROR_CYCLE".
BW_API const char *bw_status_meaning(bw_status status);

#endif
