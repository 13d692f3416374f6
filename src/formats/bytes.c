#include "formats/bytes.h"

#include <stdio.h>
#include <string.h>

uint8_t *bytes_extend(byte_buffer *buffer, size_t size) {
    uint8_t *data = bwi_arena_reserve(buffer->arena, buffer->data, buffer->size + size + 1, 1);
    if (!data) {
        return NULL;
    }
    buffer->data = data;
    buffer->size += size;
    return data + buffer->size - size;
}

void bytes_append(byte_buffer *buffer, const void *data, size_t size) {
    uint8_t *end = bytes_extend(buffer, size);
    if (end && size > 0) {
        memcpy(end, data, size);
    }
}

void bytes_append_text(byte_buffer *buffer, const char *text) {
    bytes_append(buffer, text, strlen(text));
}

void bytes_print(byte_buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *end = length < 0 ? NULL : (char *)bytes_extend(buffer, (size_t)length);
    if (end) {
        va_start(arguments, format);
        (void)vsnprintf(end, (size_t)length + 1, format, arguments);
        va_end(arguments);
    }
}

bool bytes_start_with(byte_span bytes, const char *prefix) {
    size_t length = strlen(prefix);
    return bytes.size >= length && memcmp(bytes.data, prefix, length) == 0;
}
