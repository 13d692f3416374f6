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

void bytes_shorten(byte_buffer *buffer, size_t size) {
    if (size < buffer->size) {
        memset(buffer->data + size, 0, buffer->size - size);
        buffer->size = size;
    }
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

uint32_t bytes_load(const uint8_t *data, uint32_t size) {
    uint32_t value = 0;
    for (uint32_t i = 0; i < size; i++) {
        value |= (uint32_t)data[i] << 8 * i;
    }
    return value;
}

void bytes_store(uint8_t *data, uint32_t size, uint32_t value) {
    for (uint32_t i = 0; i < size; i++) {
        data[i] = (uint8_t)(value >> 8 * i);
    }
}
