// Smooth closed shapes, added to a builder's mesh in hand.
#ifndef BILLOW_SCENES_SOLIDS_H
#define BILLOW_SCENES_SOLIDS_H

#include "scenes/builder.h"

typedef struct solid_ellipsoid {
    bw_vec3 center;
    bw_vec3 radii;
    bw_vec3 turn;   // A rotation vector.
    uint32_t color; // 0xRRGGBB in sRGB, here and below
    uint16_t joint;
} solid_ellipsoid;

// An ellipse at right angles to a loft's path. The path must never run along x.
typedef struct solid_section {
    bw_vec3 center;
    float width; // The radius along x.
    float depth; // The radius across it.
} solid_section;

// A smooth skin through the sections, with rounded ends.
typedef struct solid_loft {
    const solid_section *sections;
    uint32_t section_count;
    float roundness; // How far each end bulges, in radii.
    uint32_t color;
    uint16_t joint;
    bool mirrored;                                          // Negates every x.
    builder_skin (*skin)(uint16_t joint, bw_vec3 position); // Null is rigid on the joint.
} solid_loft;

void solid_add_ellipsoid(builder *build, const solid_ellipsoid *ellipsoid);
void solid_add_loft(builder *build, const solid_loft *loft);
void solid_add_capsule(builder *build, bw_vec3 start, bw_vec3 end, float radius, uint32_t color,
                       uint16_t joint);

#endif
