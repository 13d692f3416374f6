// Inside an outfit. Cooking and loading start one, fill it from its arena, and finish it.
#ifndef BILLOW_CLOTH_OUTFIT_H
#define BILLOW_CLOTH_OUTFIT_H

#include "cloth/pattern.h"
#include "mesh/skeleton.h"
#include "space/shape.h"

#include <stdatomic.h>

enum {
    BWI_MAX_CLOTHS = 1024,
    BWI_MAX_OUTFIT_COLLIDERS = 4096,
    BWI_MAX_CLOTH_VERTICES = 1 << 24, // In all of a cloth's render meshes; also its triangles.
};

// In metres. Squares and cross products of coordinates within it stay finite.
#define BWI_MAX_COORDINATE 1e6f

// In square metres. A smaller triangle has no area.
#define BWI_MIN_AREA 1e-16f

// Metres in one unit of a model.
#define BWI_MIN_UNIT 1e-6f
#define BWI_MAX_UNIT 1e6f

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
    const uint32_t *order;            // The cloths, from the lowest layer up.
};

// An empty outfit with one reference, or null.
bw_outfit *bwi_outfit_start(const bwi_arena *memory, bw_error *error);

// A new warning for the caller to fill, or null when memory runs out.
bw_error *bwi_outfit_add_warning(bw_outfit *outfit);

// Checks every index, count, weight and number that the solver relies on.
bw_status bwi_outfit_check(const bw_outfit *outfit, bw_error *error);

// The part of that which holds the bone kinds to the rules in pattern.h.
bw_status bwi_outfit_check_chains(const bw_outfit *outfit, bw_error *error);

// Checks the outfit, and lays it out for the solver. On failure it is released, and null returned.
bw_outfit *bwi_outfit_finish(bw_outfit *outfit, bw_error *error);

// Lays the patterns out for the solver. They have been checked. Returns null when memory runs out.
struct bwi_fabric *bwi_fabrics_build(const bwi_pattern *patterns, uint32_t count, bwi_arena *arena);

#endif
