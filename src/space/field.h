// Signed distances to a mesh, sampled on a grid and blended between its nodes.
#ifndef BILLOW_SPACE_FIELD_H
#define BILLOW_SPACE_FIELD_H

#include "base/arena.h"
#include "mesh/bounds.h"

enum {
    BWI_MAX_FIELD_NODES = 1 << 24,
    BWI_FIELD_PADDING = 2, // Lanes read four floats where they need two.
};

typedef struct bwi_field {
    bw_vec3 origin; // The first node.
    float cell;
    uint32_t sizes[3];      // The nodes along x, y and z, each at least 2.
    const float *distances; // x runs fastest. BWI_FIELD_PADDING more follow the last.
} bwi_field;

// The fields mean what they do in bw_volume_def, and have been checked.
typedef struct bwi_field_source {
    const bw_vec3 *positions;
    uint32_t vertex_count;
    const uint32_t *triangles;
    uint32_t triangle_count;
    float cell_size;
    float shell;
} bwi_field_source;

bw_status bwi_field_bake(bwi_field *field, const bwi_field_source *source, bwi_arena *arena,
                         bw_error *error);

// For a field from a file. Its distances need not be there yet.
bw_status bwi_field_check_grid(const bwi_field *field, bw_error *error);

float bwi_field_distance(const bwi_field *field, bw_vec3 point, bw_vec3 *normal);

static inline uint32_t field_node_count(const bwi_field *field) {
    return field->sizes[0] * field->sizes[1] * field->sizes[2];
}

// The last node, in cells from the first.
static inline bw_vec3 field_extent(const bwi_field *field) {
    return vec3((float)(field->sizes[0] - 1), (float)(field->sizes[1] - 1),
                (float)(field->sizes[2] - 1));
}

static inline bwi_bounds field_bounds(const bwi_field *field) {
    return (bwi_bounds){field->origin,
                        vec3_add_scaled(field->origin, field_extent(field), field->cell)};
}

#endif
