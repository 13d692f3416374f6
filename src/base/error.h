// Filling a bw_error.
#ifndef BILLOW_BASE_ERROR_H
#define BILLOW_BASE_ERROR_H

#include <billow/status.h>

#include <stdarg.h>

// To GCC for Windows, "printf" is the system's oldest one, which has no %zu.
#if defined(__GNUC__) && defined(__MINGW32__) && !defined(__clang__)
#define BWI_PRINTF(format_index, first_index)                                                      \
    __attribute__((format(gnu_printf, format_index, first_index)))
#elif defined(__GNUC__)
#define BWI_PRINTF(format_index, first_index)                                                      \
    __attribute__((format(printf, format_index, first_index)))
#else
#define BWI_PRINTF(format_index, first_index)
#endif

void bwi_error_set(bw_error *error, bw_status status, const char *format, ...) BWI_PRINTF(3, 4);
void bwi_error_set_list(bw_error *error, bw_status status, const char *format, va_list arguments)
    BWI_PRINTF(3, 0);

// Fills the error, which may be null, and has the value `status`: `return bwi_fail(...)`. It is a
// macro so that analysers see that the value is a failure.
#define bwi_fail(error, status, ...) (bwi_error_set(error, status, __VA_ARGS__), (status))
#define bwi_fail_memory(error) bwi_fail(error, BW_ERROR_OUT_OF_MEMORY, "out of memory")

// Puts a place in front of the message, as in "place: message".
void bwi_error_prefix(bw_error *error, const char *format, ...) BWI_PRINTF(2, 3);
void bwi_error_append(bw_error *error, const char *format, ...) BWI_PRINTF(2, 3);

#endif
