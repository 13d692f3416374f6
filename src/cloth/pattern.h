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

enum { BWI_MAX_PARTICLES = 1 << 20 };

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
} bwi_binding;

typedef struct bwi_pattern {
    bw_cloth_info info; // Each triangle has three different particles, and some area.
    uint32_t bone_count;
    const bwi_bone *bones;
    bwi_influences skin;         // Of the particles, by the bones.
    const bwi_binding *bindings; // info.mesh_count of them
    float parameters[BWI_CLOTH_PARAMETERS];
    // Null, or a factor from 0 to BWI_MAX_MAP_FACTOR for each particle.
    const float *maps[BWI_CLOTH_PARAMETERS];
} bwi_pattern;

#define BWI_MAX_MAP_FACTOR 1000.0f

static inline float map_factor(const bwi_pattern *pattern, bw_cloth_parameter parameter,
                               uint32_t particle) {
    return pattern->maps[parameter] ? pattern->maps[parameter][particle] : 1;
}

#endif
