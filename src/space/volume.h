// Inside a volume. The game's own have an arena and references; an outfit's live in its arena.
#ifndef BILLOW_SPACE_VOLUME_H
#define BILLOW_SPACE_VOLUME_H

#include "space/field.h"
#include "space/spine.h"

#include <billow/volume.h>

#include <stdatomic.h>

struct bw_volume {
    bwi_arena arena; // Holds the volume too.
    atomic_uint references;
    bw_shape kind;
    bwi_hull hull;
    bwi_field field;
    bwi_bounds bounds; // Nothing is solid outside this box,
    bw_vec3 center;    // or this sphere.
    float radius;
    bwi_spine spine;
    uint64_t hash; // Of the shape.
};

// Each of these makes a volume in the arena, or returns null.
bw_volume *bwi_volume_build(const bw_volume_def *def, bwi_arena *arena, bw_error *error);
bw_volume *bwi_volume_of_polytope(const bwi_polytope *polytope, bwi_arena *arena, bw_error *error);

// The field's grid has been checked, and its distances are in the arena.
bw_volume *bwi_volume_of_field(const bwi_field *field, bwi_arena *arena, bw_error *error);

static inline bool shape_has_volume(bw_shape kind) {
    return kind == BW_SHAPE_HULL || kind == BW_SHAPE_FIELD;
}

#endif
