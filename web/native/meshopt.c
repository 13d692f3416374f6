// EXT_meshopt_compression, through the decoder that the host lends.
#include "web.h"

#include "formats/gltf_read.h"

enum { WIDEST_STRIDE = 256 };

static const char *const modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES", NULL};
static const char *const filters[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", NULL};

bw_status gltf_meshopt_expand(const json_t *compression, byte_span stream, uint8_t *output,
                              size_t size, bw_error *error) {
    const web_host *host = web_get_host();
    web_packed_view view = {.mode = gltf_text(compression, "mode", modes[0]),
                            .filter = gltf_text(compression, "filter", filters[0]),
                            .count = gltf_whole(compression, "count", 0),
                            .stride = gltf_whole(compression, "byteStride", 0),
                            .stream = stream};
    view.output = output;
    if (!host->expand) {
        return bwi_fail(error, BW_ERROR_UNSUPPORTED,
                        "it has meshopt compression, so give readModel a meshoptDecoder");
    }
    if (gltf_choice(compression, "mode", modes) == BW_NONE ||
        gltf_choice(compression, "filter", filters) == BW_NONE) {
        return bwi_fail(error, BW_ERROR_UNSUPPORTED,
                        "billow does not read meshopt mode %.40s with filter %.40s; export the "
                        "model with compression off",
                        view.mode, view.filter);
    }
    if (view.stride > 0 && view.stride <= WIDEST_STRIDE &&
        (uint64_t)view.count * view.stride == size) {
        host->expand(&view);
    }
    return view.is_expanded ? BW_OK
                            : bwi_fail(error, BW_ERROR_CORRUPT, "its meshopt stream is damaged");
}
