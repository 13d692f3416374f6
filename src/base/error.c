#include "base/error.h"

#include <stdio.h>
#include <string.h>

const char *bw_status_name(bw_status status) {
    switch (status) {
#define NAME(name, value, meaning)                                                                 \
    case name:                                                                                     \
        return #name;
        BW_STATUSES(NAME)
#undef NAME
    }
    return "unknown status";
}

const char *bw_status_meaning(bw_status status) {
    switch (status) {
#define MEANING(name, value, meaning)                                                              \
    case name:                                                                                     \
        return meaning;
        BW_STATUSES(MEANING)
#undef MEANING
    }
    return "unknown status";
}

// A message that is cut short loses its last character whole, so that it stays valid UTF-8.
static void BWI_PRINTF(2, 0) append_list(bw_error *error, const char *format, va_list arguments) {
    size_t used = strlen(error->message);
    size_t room = sizeof error->message - used;
    int wanted = vsnprintf(error->message + used, room, format, arguments);
    if (wanted < 0 || (size_t)wanted < room) {
        return;
    }
    size_t last = sizeof error->message - 2;
    while (last > 0 && ((unsigned char)error->message[last] & 0xc0U) == 0x80U) {
        last--;
    }
    error->message[last] = '\0';
}

void bwi_error_set_list(bw_error *error, bw_status status, const char *format, va_list arguments) {
    if (!error) {
        return;
    }
    // An argument may be the old message itself.
    bw_error fresh = {.status = status};
    append_list(&fresh, format, arguments);
    *error = fresh;
}

void bwi_error_set(bw_error *error, bw_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    bwi_error_set_list(error, status, format, arguments);
    va_end(arguments);
}

void bwi_error_append(bw_error *error, const char *format, ...) {
    if (!error) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    append_list(error, format, arguments);
    va_end(arguments);
}

void bwi_error_prefix(bw_error *error, const char *format, ...) {
    if (!error) {
        return;
    }
    bw_error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    bwi_error_set_list(error, cause.status, format, arguments);
    va_end(arguments);
    bwi_error_append(error, ": %s", cause.message);
}
