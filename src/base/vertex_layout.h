// Checking and addressing the caller's vertex buffers.
#ifndef BILLOW_BASE_VERTEX_LAYOUT_H
#define BILLOW_BASE_VERTEX_LAYOUT_H

#include <billow/status.h>

// Replaces a stride of 0 with the packed one, and checks that `width` floats fit in it.
bw_status bwi_output_check(bw_output *output, uint32_t width, const char *name, bw_error *error);

// Copies the caller's layout, with real strides, if it has room for `vertex_count` vertices.
bw_status bwi_vertex_layout_read(bw_vertex_layout *ours, const bw_vertex_layout *theirs,
                                 uint32_t vertex_count, bw_error *error);

static inline float *output_at(bw_output output, size_t index) {
    return (void *)((char *)output.data + index * output.stride);
}

#endif
