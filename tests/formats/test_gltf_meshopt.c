// EXT_meshopt_compression, on streams from meshoptimizer's own encoder.
#include "support/sample_files.h"
#include "support/testing.h"

#include <stdio.h>

// View 2 is compressed, and has plain bytes too unless the extension is required.
static const char *write_compressed(const char *layout, bool required, const void *stream,
                                    size_t size) {
    char changes[1024];
    (void)snprintf(changes, sizeof changes,
                   "'extensionsUsed': ['EXT_meshopt_compression'], %s"
                   "'bufferViews': [{'buffer': 0, 'byteLength': 36, 'extensions': {"
                   "  'EXT_meshopt_compression': {'buffer': 0, 'byteOffset': 36,"
                   "    'byteLength': %zu, %s}}}]",
                   required ? "'extensionsRequired': ['EXT_meshopt_compression']," : "", size,
                   layout);
    return write_gltf(changes, stream, size);
}

#define ATTRIBUTES "'mode': 'ATTRIBUTES', 'count': 3, 'byteStride': 12"

// No release of meshoptimizer writes version 15.
static const uint8_t newer_stream[64] = {0xaf};

TEST(a_stream_that_this_build_cannot_read_names_the_remedy) {
    assert_unreadable(write_compressed(ATTRIBUTES, true, newer_stream, sizeof newer_stream),
                      BW_ERROR_UNSUPPORTED, "with compression off");
}

TEST(optional_compression_falls_back_to_the_plain_bytes) {
    const asset *source =
        must_read(write_compressed(ATTRIBUTES, false, newer_stream, sizeof newer_stream));
    assert_memory_equal(gltf_view_bytes(source->document, 2).data,
                        gltf_view_bytes(source->document, 0).data, 36);
}

#ifdef BILLOW_HAS_MESHOPT

#include <meshoptimizer.h>

static void check_expands_to(const char *layout, const void *stream, size_t size,
                             const void *plain) {
    const asset *source = must_read(write_compressed(layout, true, stream, size));
    assert_memory_equal(gltf_view_bytes(source->document, 2).data, plain, 36);
    assert_null(json_object_get(source->document->json, "extensionsUsed"));
    assert_null(json_object_get(gltf_item(source->document, "bufferViews", 2), "extensions"));
}

TEST(each_mode_expands_to_what_was_compressed) {
    const float floats[9] = {1, -2, 3, 0.5f, 0.25f, 6, 7, 8, -9};
    const uint32_t indices[9] = {0, 1, 2, 3, 4, 5, 6, 7, 8};
    uint8_t stream[1024];
    uint32_t filtered[9];
    size_t size = meshopt_encodeVertexBuffer(stream, sizeof stream, floats, 3, 12);
    check_expands_to(ATTRIBUTES, stream, size, floats);
    assert_unreadable(write_compressed(ATTRIBUTES, true, stream, size - 1), BW_ERROR_CORRUPT,
                      "damaged");
    assert_unreadable(
        write_compressed("'mode': 'ATTRIBUTES', 'count': 6, 'byteStride': 6", true, stream, size),
        BW_ERROR_CORRUPT, "byteStride of 6");

    // A filtered number is a 24-bit mantissa under an 8-bit exponent, here -2.
    for (int i = 0; i < 9; i++) {
        filtered[i] = 0xfe000000U | ((uint32_t)(int32_t)(4 * floats[i]) & 0xffffffU);
    }
    size = meshopt_encodeVertexBuffer(stream, sizeof stream, filtered, 3, 12);
    check_expands_to(ATTRIBUTES ", 'filter': 'EXPONENTIAL'", stream, size, floats);
    size = meshopt_encodeIndexBuffer(stream, sizeof stream, indices, 9);
    check_expands_to("'mode': 'TRIANGLES', 'count': 9, 'byteStride': 4", stream, size, indices);
    size = meshopt_encodeIndexSequence(stream, sizeof stream, indices, 9);
    check_expands_to("'mode': 'INDICES', 'count': 9, 'byteStride': 4", stream, size, indices);
}

#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stream_that_this_build_cannot_read_names_the_remedy),
        cmocka_unit_test(optional_compression_falls_back_to_the_plain_bytes),
#ifdef BILLOW_HAS_MESHOPT
        cmocka_unit_test(each_mode_expands_to_what_was_compressed),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
