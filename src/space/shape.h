// A collider's shape, in the space that carries it.
#ifndef BILLOW_SPACE_SHAPE_H
#define BILLOW_SPACE_SHAPE_H

#include "space/volume.h"

#include <billow/collider.h>

// The fields mean what they do in bw_collider_def.
typedef struct bwi_shape {
    bw_shape kind;
    uint32_t groups;
    bw_vec3 center;
    float radius;
    bw_vec3 end;
    float end_radius;
    bw_vec3 half_size;
    bw_quat rotation;
    bw_vec3 normal;
    uint32_t inside;   // 0 or 1
    bw_volume *volume; // Null but for a hull or a field.
} bwi_shape;

bwi_shape bwi_shape_from_def(const bw_collider_def *def);
bw_status bwi_shape_check(const bwi_shape *shape, bw_error *error);

// The same for equal shapes, wherever their volumes are in memory.
uint64_t bwi_shape_hash(const bwi_shape *shape);

#endif
