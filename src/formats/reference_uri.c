// References as URIs, which hold their data or a percent-encoded path.
#include "formats/reference.h"

#include "formats/base64.h"

#include <string.h>
#include <strings.h>

static int hex_value(char digit) {
    if (digit >= '0' && digit <= '9') {
        return digit - '0';
    }
    int letter = (digit | 0x20) - 'a';
    return letter >= 0 && letter < 6 ? 10 + letter : -1;
}

// A percent sign that starts no escape stands for itself.
static byte_span decode_percents(const char *uri, bwi_arena *arena) {
    uint8_t *decoded = bwi_new(arena, uint8_t, strlen(uri) + 1);
    size_t size = 0;
    while (decoded && *uri) {
        bool escape = uri[0] == '%' && hex_value(uri[1]) >= 0 && hex_value(uri[2]) >= 0;
        decoded[size++] = (uint8_t)(escape ? 16 * hex_value(uri[1]) + hex_value(uri[2]) : *uri);
        uri += escape ? 3 : 1;
    }
    return (byte_span){decoded, size};
}

static bw_status read_data_uri(const char *uri, bwi_arena *arena, byte_span *bytes,
                               bw_error *error) {
    static const char marker[] = ";base64";
    const size_t marker_length = sizeof marker - 1;
    const char *comma = strchr(uri, ',');
    if (!comma) {
        return bwi_fail(error, BW_ERROR_CORRUPT, "the data URI has no comma before its data");
    }
    *bytes = decode_percents(comma + 1, arena);
    if (!bytes->data) {
        return bwi_fail_memory(error);
    }
    if ((size_t)(comma - uri) < marker_length ||
        strncasecmp(comma - marker_length, marker, marker_length) != 0) {
        return BW_OK;
    }
    byte_buffer decoded = {.arena = arena};
    bw_status status = base64_decode(*bytes, &decoded, error);
    *bytes = bytes_span(&decoded);
    return status;
}

bw_status reference_read_uri(reference_scope *scope, const char *uri, bwi_arena *arena,
                             byte_span *bytes, bw_error *error) {
    if (strncasecmp(uri, "data:", strlen("data:")) == 0) {
        return read_data_uri(uri, arena, bytes, error);
    }
    bool local = strncasecmp(uri, "file:///", strlen("file:///")) == 0;
    byte_span path = decode_percents(local ? uri + strlen("file://") : uri, arena);
    if (!path.data) {
        return bwi_fail_memory(error);
    }
    if (memchr(path.data, 0, path.size)) {
        return bwi_fail(error, BW_ERROR_CORRUPT, "\"%.200s\" encodes a zero byte", uri);
    }
    bw_status status = reference_read_path(scope, (const char *)path.data, arena, bytes, error);
    // Some exporters do not encode, so a name with "%20" in it may be meant as it stands.
    if (status == BW_ERROR_MISSING &&
        reference_read_path(scope, uri, arena, bytes, NULL) == BW_OK) {
        return BW_OK;
    }
    return status;
}
