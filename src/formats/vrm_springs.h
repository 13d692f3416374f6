// VRM's spring bones as plain numbers, and the setup that moves as they do at 60 Hz.
#ifndef BILLOW_FORMATS_VRM_SPRINGS_H
#define BILLOW_FORMATS_VRM_SPRINGS_H

#include <billow/setup.h>

typedef enum vrm_shape { VRM_SPHERE, VRM_CAPSULE, VRM_PLANE } vrm_shape;

// Points and directions are in the joint's space. The radius is in metres, however that is scaled.
typedef struct vrm_collider {
    uint32_t joint;
    vrm_shape shape;
    bool inside;
    float radius;
    bw_vec3 offset;
    bw_vec3 tail;   // Of a capsule.
    bw_vec3 normal; // Of a plane.
} vrm_collider;

// A joint that turns to point at its tail.
typedef struct vrm_bone {
    uint32_t joint;
    uint32_t tail; // A joint below it, or BW_NONE for the tip that VRM 0.x gives a leaf.
    float stiffness;
    float drag_force;
    float hit_radius;
    float gravity_power;
    bw_vec3 gravity_direction;
} vrm_bone;

typedef struct vrm_spring {
    const char *name; // May be null.
    uint32_t center;  // A joint, or BW_NONE.
    uint32_t bone_count;
    uint32_t collider_count;
    const vrm_bone *bones;     // At least one, with each chain in order.
    const uint32_t *colliders; // Indexing those of the vrm_springs.
} vrm_spring;

typedef struct vrm_springs {
    uint32_t spring_count;
    uint32_t collider_count;
    const vrm_spring *springs;
    const vrm_collider *colliders;
} vrm_springs;

// Springs that share their colliders, centre and direction of gravity become one cloth. The caller
// destroys the setup.
bw_setup *vrm_springs_setup(const vrm_springs *springs, const bw_model *model, bw_error *error);

// Adds the same to a setup. It turns automatic choices off, so complete the setup first.
bw_status vrm_springs_add(bw_setup *setup, const vrm_springs *springs, const bw_model *model,
                          bw_error *error);

#endif
