// Inside an outfit. Cooking and loading start one, fill it from its arena, and finish it.
#ifndef BILLOW_CLOTH_OUTFIT_H
#define BILLOW_CLOTH_OUTFIT_H

#include "cloth/pattern.h"
#include "mesh/skeleton.h"
#include "space/shape.h"

#include <stdatomic.h>

typedef struct bwi_outfit_collider {
    const char *name;
    uint32_t joint;  // In the outfit's skeleton, or BW_NONE for the character's own space.
    bwi_shape shape; // In the joint's space and units.
} bwi_outfit_collider;

struct bw_outfit {
    bwi_arena arena; // Holds the outfit itself, and all that it points to.
    atomic_uint references;
    bwi_skeleton skeleton;
    float unit;
    bw_vec3 up;
    uint32_t cloth_count;
    const bwi_pattern *patterns;
    uint32_t collider_count;
    const bwi_outfit_collider *colliders;
    uint32_t warning_count;
    bw_error *warnings;
    const struct bwi_fabric *fabrics; // One for each pattern, from bwi_fabrics_build.
};

// Lays the patterns out for the solver. They have been checked. Returns null when memory runs out.
const struct bwi_fabric *bwi_fabrics_build(const bwi_pattern *patterns, uint32_t count,
                                           bwi_arena *arena);

#endif
