#include "base/vertex_layout.h"

#include "base/error.h"
#include "base/sized.h"

void bw_vertex_layout_init(bw_vertex_layout *layout, uint32_t size) {
    const bw_vertex_layout defaults = {0};
    bwi_sized_init(layout, size, &defaults, sizeof defaults);
}

bw_status bwi_output_check(bw_output *output, uint32_t width, const char *name, bw_error *error) {
    size_t packed = width * sizeof(float);
    if (output->stride == 0) {
        output->stride = packed;
    }
    if (output->data && (output->stride < packed || output->stride % sizeof(float) != 0)) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE,
                        "the stride of %s is %zu bytes, and must be a multiple of 4 from %zu up",
                        name, output->stride, packed);
    }
    return BW_OK;
}

bw_status bwi_vertex_layout_read(bw_vertex_layout *ours, const bw_vertex_layout *theirs,
                                 uint32_t vertex_count, bw_error *error) {
    *ours = bw_vertex_layout_default();
    bw_status status = bwi_sized_read(ours, theirs, "bw_vertex_layout", error);
    if (status == BW_OK && ours->capacity < vertex_count) {
        status = bwi_fail(error, BW_ERROR_BUFFER_SIZE,
                          "the layout's capacity is %u, and the mesh has %u vertices",
                          ours->capacity, vertex_count);
    }
    if (status == BW_OK) {
        status = bwi_output_check(&ours->positions, 3, "positions", error);
    }
    if (status == BW_OK) {
        status = bwi_output_check(&ours->normals, 3, "normals", error);
    }
    if (status == BW_OK) {
        status = bwi_output_check(&ours->tangents, 4, "tangents", error);
    }
    return status;
}
