// A pattern is one cloth as cooking leaves it and a .billow file stores it: plain arrays in the
// artist's order, with nothing that depends on the solver.
//
// Its points are in the cloth's rest space, in metres. That space is any in which the cloth has
// its modelled shape; each bone's inverse bind leads from it to a joint.
#ifndef BILLOW_CLOTH_PATTERN_H
#define BILLOW_CLOTH_PATTERN_H

#include "base/maths.h"
#include "base/parameters.h"

#include <billow/outfit.h>

enum { BWI_MAX_PARTICLES = 1 << 20, BWI_MAX_PLANES = 1 << 22 };

// A joint that skins the cloth. Its matrix in the model's space, times the inverse bind, takes a
// rest point to the model's space and units.
typedef struct bwi_bone {
    uint32_t joint; // In the outfit's skeleton.
    bwi_affine inverse_bind;
} bwi_bone;

// The same number of influences for each point. Weights are not negative, and sum to 1.
typedef struct bwi_influences {
    uint32_t count; // From 1 to BW_MAX_INFLUENCES.
    const uint32_t *sources;
    const float *weights;
} bwi_influences;

// A render mesh, skinned to frames. A source below particle_count is a particle, whose frame takes
// its rest position to where it is and turns with the triangles around it. Source
// particle_count + b is bone b.
typedef struct bwi_binding {
    bw_cloth_mesh_info info;
    const bw_vec3 *positions;
    const bw_vec3 *normals; // Unit.
    const float *tangents;  // 4 floats a vertex, or null.
    bwi_influences influences;
    // Null, or for each influence the outfit's cloth that its source belongs to. Only particles
    // come from other cloths, and those cloths share this one's rest space.
    const uint32_t *cloths;
} bwi_binding;

// A moving particle stays in front of this plane, which is in the space of the collider's joint.
typedef struct bwi_collider_plane {
    uint32_t particle;
    uint32_t collider;
    bw_vec3 point;
    bw_vec3 normal; // Unit.
} bwi_collider_plane;

// The nearest point to a moving particle, at rest, on a cloth of a lower layer.
typedef struct bwi_layer_seat {
    uint32_t cloth; // or BW_NONE
    uint32_t triangle;
    float u, v;       // The weights of its second and third corners.
    uint32_t on_back; // 1 if the triangle's back is its outside, and otherwise 0.
} bwi_layer_seat;

// The two bone kinds have no bones, skin or bindings. Their particles are joints of the skeleton:
// - A particle's joint is below its parent's, or for a tip is its parent's. No joint has two
// particles but for a tip, and a tip has no children.
// - Only a root may be fixed. A root that moves is held by shape_frequency, and its joint slides.
// - A particle has at most one child that is not carried. That child swings, and the particle's
// joint turns to point at it. Carried children are rigid on that joint.
// - Triangles link chains into a surface, and there may be none.
//
// A mesh spring's triangles only give its frames.
typedef struct bwi_pattern {
    bw_cloth_info info; // Each triangle has three different particles, and some area.
    uint32_t bone_count;
    const bwi_bone *bones;
    bwi_influences skin;         // Of the particles, by the bones.
    const bwi_binding *bindings; // info.mesh_count of them
    float parameters[BWI_CLOTH_PARAMETERS];
    // Null, or a factor from 0 to BWI_MAX_MAP_FACTOR for each particle.
    const float *maps[BWI_CLOTH_PARAMETERS];

    const bw_vec3
        *tips; // Bone kinds: a tip's offset in its joint's space and units; 0 for a joint.
    const bool *carried; // Bone kinds.

    // The joint that the cloth hangs from, for pose_inertia and hold_shape, or BW_NONE for the
    // character's own space.
    uint32_t anchor;
    bw_vec3 anchor_up;         // The model's up, in the anchor's space at rest. Unit.
    bw_vec3 gravity_direction; // Unit, in the character's space, or 0 for the world's.
    const bool *touches; // Null, or for each of the outfit's colliders whether this cloth meets it.

    // Null, or for each particle the way out from the body: unit, or 0 where there is none. For the
    // bone kinds it is in the space of the particle's joint.
    const bw_vec3 *outwards;
    uint32_t plane_count;
    const bwi_collider_plane *planes;
    uint32_t layer;              // Lower layers are stepped first.
    const bwi_layer_seat *seats; // Null, or one for each particle.
} bwi_pattern;

#define BWI_MAX_MAP_FACTOR 1000.0f

static inline bool pattern_has_joints(const bwi_pattern *pattern) {
    return pattern->info.kind == BW_KIND_BONE_CLOTH || pattern->info.kind == BW_KIND_BONE_SPRING;
}

static inline float map_factor(const bwi_pattern *pattern, bw_cloth_parameter parameter,
                               uint32_t particle) {
    return pattern->maps[parameter] ? pattern->maps[parameter][particle] : 1;
}

#endif
