// EXT_meshopt_compression, through the meshoptimizer library where the build has it.
#include "formats/gltf_read.h"

#ifdef BILLOW_HAS_MESHOPT

#include <meshoptimizer.h>

enum { ATTRIBUTES, TRIANGLES, INDICES };
enum { NO_FILTER, OCTAHEDRAL, QUATERNION, EXPONENTIAL };
enum { UNKNOWN_HEADER = -1 };

static const char *const modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES", NULL};
static const char *const filters[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", NULL};

// The high half of a stream's first byte tells its mode, and the low half its version.
static const uint8_t signatures[] = {0xa0, 0xe0, 0xd0};

// The library asserts these rules of the extension, so they are checked first.
static bool is_valid_layout(uint32_t mode, uint32_t filter, uint32_t count, uint32_t stride) {
    if (mode != ATTRIBUTES) {
        return (stride == 2 || stride == 4) && filter == NO_FILTER &&
               (mode != TRIANGLES || count % 3 == 0);
    }
    return stride > 0 && stride % 4 == 0 && stride <= 256 &&
           (filter != OCTAHEDRAL || stride <= 8) && (filter != QUATERNION || stride == 8);
}

static int decode(uint32_t mode, byte_span stream, uint8_t *output, size_t count, size_t stride) {
    switch (mode) {
    case ATTRIBUTES:
        return meshopt_decodeVertexBuffer(output, count, stride, stream.data, stream.size);
    case TRIANGLES:
        return meshopt_decodeIndexBuffer(output, count, stride, stream.data, stream.size);
    default:
        return meshopt_decodeIndexSequence(output, count, stride, stream.data, stream.size);
    }
}

static void apply_filter(uint32_t filter, uint8_t *output, size_t count, size_t stride) {
    if (filter == OCTAHEDRAL) {
        meshopt_decodeFilterOct(output, count, stride);
    } else if (filter == QUATERNION) {
        meshopt_decodeFilterQuat(output, count, stride);
    } else if (filter == EXPONENTIAL) {
        meshopt_decodeFilterExp(output, count, stride);
    }
}

bw_status gltf_meshopt_expand(const json_t *compression, byte_span stream, uint8_t *output,
                              size_t size, bw_error *error) {
    uint32_t mode = gltf_choice(compression, "mode", modes);
    uint32_t filter = gltf_choice(compression, "filter", filters);
    uint32_t count = gltf_whole(compression, "count", 0);
    uint32_t stride = gltf_whole(compression, "byteStride", 0);
    if (mode == BW_NONE || filter == BW_NONE) {
        return bwi_fail(error, BW_ERROR_UNSUPPORTED,
                        "billow does not read meshopt mode %.40s with filter %.40s; export the "
                        "model with compression off",
                        gltf_text(compression, "mode", modes[0]),
                        gltf_text(compression, "filter", filters[0]));
    }
    if (!is_valid_layout(mode, filter, count, stride) || (uint64_t)count * stride != size) {
        return bwi_fail(error, BW_ERROR_CORRUPT,
                        "its meshopt count of %u and byteStride of %u do not suit its mode, filter "
                        "and byteLength",
                        count, stride);
    }
    int result = decode(mode, stream, output, count, stride);
    if (result == UNKNOWN_HEADER && stream.size > 0 &&
        (stream.data[0] & 0xf0U) == signatures[mode]) {
        return bwi_fail(error, BW_ERROR_UNSUPPORTED,
                        "its meshopt stream is version %u, newer than this build's meshoptimizer; "
                        "build billow with a later one, or export the model with compression off",
                        stream.data[0] & 0x0fU);
    }
    if (result != 0) {
        return bwi_fail(error, BW_ERROR_CORRUPT, "its meshopt stream is damaged");
    }
    apply_filter(filter, output, count, stride);
    return BW_OK;
}

#else

bw_status gltf_meshopt_expand(const json_t *compression, byte_span stream, uint8_t *output,
                              size_t size, bw_error *error) {
    (void)compression;
    (void)stream;
    (void)output;
    (void)size;
    return bwi_fail(error, BW_ERROR_UNSUPPORTED,
                    "it has meshopt compression, which this build lacks; install "
                    "libmeshoptimizer-dev and build again, or export it with compression off");
}

#endif
