// Runs of bytes: a view of someone else's, and a buffer that grows.
#ifndef BILLOW_FORMATS_BYTES_H
#define BILLOW_FORMATS_BYTES_H

#include "base/arena.h"
#include "base/error.h"

typedef struct byte_span {
    const uint8_t *data;
    size_t size;
} byte_span;

// Start one with only its arena set. The arena remembers a failure, so a run of appends needs one
// check, of `arena->failed`. A zero always follows the data, so text in it is a C string.
typedef struct byte_buffer {
    bwi_arena *arena;
    uint8_t *data;
    size_t size;
} byte_buffer;

// Adds zeros, and returns the first of them, or null. The data may move.
uint8_t *bytes_extend(byte_buffer *buffer, size_t size);

void bytes_shorten(byte_buffer *buffer, size_t size);
void bytes_append(byte_buffer *buffer, const void *data, size_t size);
void bytes_append_text(byte_buffer *buffer, const char *text);
void bytes_print(byte_buffer *buffer, const char *format, ...) BWI_PRINTF(2, 3);

static inline byte_span bytes_span(const byte_buffer *buffer) {
    return (byte_span){buffer->data, buffer->size};
}

bool bytes_start_with(byte_span bytes, const char *prefix);

// Little-endian integers of 1 to 4 bytes, at any address.
uint32_t bytes_load(const uint8_t *data, uint32_t size);
void bytes_store(uint8_t *data, uint32_t size, uint32_t value);

#endif
