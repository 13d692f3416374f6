// A solid is a collider's shape, placed in the space that is being simulated.
#ifndef BILLOW_SPACE_SOLID_H
#define BILLOW_SPACE_SOLID_H

#include "space/shape.h"

// A sphere is a capsule with no length, and a plane has only the first axis of a box. A volume's
// space has its origin at `start`, and `axes` of any length.
typedef struct bwi_solid {
    bw_shape kind;
    bool inside;
    bw_vec3 start, end;
    float start_radius, end_radius;
    // A point's coordinates in a box are its dot products with the axes, less the offsets. Blending
    // offsets, and not centres, stays accurate when a large box's centre is far from the cloth.
    bw_vec3 axes[3];
    bw_vec3 offsets;
    bw_vec3 half_size;
    const bw_volume *volume;
} bwi_solid;

// A solid's path through one step.
typedef struct bwi_sweep {
    bwi_solid from, to;
    bwi_affine drift; // From a point to how far the solid's material there moves.
    uint32_t groups;
    uint32_t collider; // Its index in its outfit, or BW_NONE for one of the game's.
} bwi_sweep;

typedef enum bwi_obstacle_kind {
    BWI_OBSTACLE_SPHERE,
    BWI_OBSTACLE_CAPSULE,
    BWI_OBSTACLE_TAPER,
    BWI_OBSTACLE_BOX,
    BWI_OBSTACLE_PLANE,
    BWI_OBSTACLE_HULL,
    BWI_OBSTACLE_FIELD,
} bwi_obstacle_kind;

// A solid at one moment, in the form that kernels measure distances to.
typedef struct bwi_obstacle {
    bwi_obstacle_kind kind;
    bwi_solid solid;
    bw_vec3 direction; // Of a capsule's axis, unit or zero.
    float length;
    float widening; // The radius gained for each length along the axis: the sine of the taper.
    float lean;     // The tangent of the taper.
    const bwi_affine *drift;
    bwi_affine from_volume, to_volume;
} bwi_obstacle;

// How the space that shapes are given in moves through a step.
typedef struct bwi_carriage {
    bwi_affine from, to;
    bwi_affine drift; // As a sweep's.
    bool moves;
} bwi_carriage;

bwi_carriage bwi_carriage_between(const bwi_affine *from, const bwi_affine *to);

static inline bwi_carriage carriage_at_rest(const bwi_affine *map) {
    return (bwi_carriage){.from = *map, .to = *map};
}

// These run for every collider in every step, so they write only the fields that its shape has.
void bwi_solid_place(bwi_solid *solid, const bwi_shape *shape, const bwi_affine *map);
void bwi_sweep_along(bwi_sweep *sweep, const bwi_shape *shape, const bwi_carriage *carriage);
void bwi_sweep_obstacle(const bwi_sweep *sweep, float fraction, bwi_obstacle *obstacle);

// The furthest that the shape reaches from the origin of its space.
float bwi_shape_reach(const bwi_shape *shape);

static inline bwi_affine solid_from_volume(const bwi_solid *solid) {
    return (bwi_affine){solid->axes[0], solid->axes[1], solid->axes[2], solid->start};
}

#endif
