// The state that every stage of cooking shares.
//
// A stage that finds a choice open writes it into the setup, and then reads it back like any other.
// That is why a completed setup cooks to the same bytes as the bare one.
//
// A function that takes a cook and returns bool gives false on failure, and leaves the cause in the
// cook, in one of its arenas or in its setup.
#ifndef BILLOW_AUTHOR_COOK_H
#define BILLOW_AUTHOR_COOK_H

#include "author/tree.h"
#include "base/error.h"
#include "cloth/outfit.h"
#include "mesh/geodesic.h"
#include "mesh/pieces.h"

// The model in its bind pose, in metres. This is the rest space of every cloth.
typedef struct bwi_stance {
    bwi_affine *joints; // From each joint's space.
    bwi_affine *meshes; // From the space of each mesh's vertices.
} bwi_stance;

// Some of the model's meshes in the bind pose, with their vertices numbered on from one to the
// next.
typedef struct bwi_surface {
    uint32_t mesh_count;
    const uint32_t *meshes;
    uint32_t *first_vertex; // mesh_count + 1 entries
    uint32_t vertex_count;
    bw_vec3 *positions;
    uint32_t triangle_count;
    uint32_t *triangles;
    float tolerance; // Vertices this close are one.
} bwi_surface;

// In rising order of precedence, for a vertex that several lists take.
typedef enum bwi_role { BWI_MOVING, BWI_RIDING, BWI_FIXED, BWI_LEFT_OUT } bwi_role;

// A garment on its way to becoming a pattern. A point is a weld of the drawn vertices, and the
// points that are simulated become particles. With a proxy the points are the proxy's, and each
// point and drawn vertex lead to the nearest of the other. The bone kinds have empty surfaces.
typedef struct bwi_garment {
    bw_value value;
    bwi_pattern *pattern;
    const struct bwi_preset *preset; // Or null.
    bwi_surface drawn;
    bwi_surface own_proxy;            // Any meshes of the model that are its proxy.
    struct bwi_proxy *proxy;          // Null until a proxy takes its place.
    const struct bwi_garment *detail; // Then, the garment as it is drawn.
    bool *drawn_seams; // For each drawn vertex: a mesh outside the garment shares it.

    uint32_t *point_of_vertex;
    uint32_t *vertex_of_point; // The first.
    bw_vec3 *points;
    bwi_topology topology; // Of the points.
    bwi_pieces pieces;
    bool *seams;     // For each point.
    bwi_role *roles; // For each point.

    uint32_t *merged_into;       // Null, or for each point the one that stands for it.
    uint32_t *particle_of_point; // Or BW_NONE.
    uint32_t *point_of_particle;
    bwi_topology particle_topology;
    const bwi_geodesic *hang; // For each particle, from the fixed ones.
    float length;             // The greatest finite distance in `hang`.
    float *reaches;    // Bone kinds: for each particle, the greatest distance at or below it.
    bw_vec3 *outwards; // For each particle, in the rest space.
    struct bwi_blend *follows; // For each drawn vertex: particles, weighing its influence in all.
    float cover; // From its hem to the nearest part of the body that is deleted under it.
} bwi_garment;

typedef struct bwi_cook {
    const bw_model *model;
    bw_setup *setup;
    bw_outfit *outfit;
    bwi_arena scratch;
    bw_error error;
    bool automatic;
    bwi_stance stance;
    uint32_t garment_count;
    bwi_garment *garments;
    const bwi_garment **garment_of_joint; // Null where a joint is no particle.
    const struct bwi_load *loads;         // For each joint, once a tip has been chosen.
} bwi_cook;

static inline bool is_spring(const bwi_garment *garment) {
    bw_cloth_kind kind = garment->pattern->info.kind;
    return kind == BW_KIND_MESH_SPRING || kind == BW_KIND_BONE_SPRING;
}

// The garment whose points and roles are those of the drawn vertices.
static inline const bwi_garment *as_drawn(const bwi_garment *garment) {
    return garment->detail ? garment->detail : garment;
}

static inline bool is_tip(const bwi_pattern *pattern, uint32_t particle) {
    uint32_t parent = pattern->info.parents[particle];
    return parent != BW_NONE && pattern->info.joints[parent] == pattern->info.joints[particle];
}

// From 0 at the fixed edge or a root, to 1 at the far end.
static inline float place_of(const bwi_garment *garment, uint32_t particle) {
    float length = garment->reaches ? garment->reaches[particle] : garment->length;
    return min_float(garment->hang[particle].distance / max_float(length, 1e-9f), 1);
}

// Whether every allocation so far succeeded.
static inline bool cook_has_memory(const bwi_cook *cook) {
    return !cook->scratch.failed && !cook->outfit->arena.failed;
}

// Records a failure at a value of the setup, and has the value false.
#define bwi_refuse(cook, value, status, ...)                                                       \
    (bwi_error_set(&(cook)->error, status, __VA_ARGS__), bwi_blame(cook, value), false)

// Puts the value's path in front of the cook's error.
static inline void bwi_blame(bwi_cook *cook, bw_value value) {
    bwi_setup_place_error(cook->setup, value, &cook->error);
}

// Whether the object leaves this key for cooking to choose.
static inline bool cook_is_open(const bwi_cook *cook, bw_value object, const char *key) {
    return cook->automatic && !bw_setup_find(cook->setup, object, key).id;
}

#endif
