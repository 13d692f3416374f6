// A fabric is a pattern laid out for the kernels. It is built when an outfit is cooked or loaded,
// and every wearer shares it.
//
// Particles sit in slots, eight neighbours to a block: the moving ones, then the fixed ones. Spare
// lanes, here and in every batch below, repeat an earlier lane, so kernels never test for them.
#ifndef BILLOW_CLOTH_FABRIC_H
#define BILLOW_CLOTH_FABRIC_H

#include "cloth/pattern.h"
#include "mesh/bounds.h"
#include "simd/block.h"

// An edge's correction goes to its two ends in these shares, which are 0 for a fixed end.
typedef struct bwi_links {
    bwi_floats rest_square;
    bwi_floats start_share;
    bwi_floats end_share;
} bwi_links;

enum { BWI_QUAD_LINKS = 5, BWI_QUAD_DIAGONAL = 0 };

// Eight pairs of triangles, abc and acd, which share no moving particle. The links are the diagonal
// ac, then ab, cd, bc and da. A lone triangle has d equal to a, and no share in cd and da.
typedef struct bwi_quads {
    bwi_indices corners[4]; // Byte offsets of points.
    bwi_links links[BWI_QUAD_LINKS];
} bwi_quads;

// The corner at a link's start (0) or end (1).
static inline int link_corner(int link, int end) {
    static const int corners[BWI_QUAD_LINKS][2] = {{0, 2}, {0, 1}, {2, 3}, {1, 2}, {3, 0}};
    return corners[link][end];
}

// Each link's compliance over its inverse masses, for a compliance and a density of 1. Only cloth
// that is allowed to stretch reads these.
typedef struct bwi_quad_softness {
    bwi_floats stretch[BWI_QUAD_LINKS];
    bwi_floats shear; // of the diagonal, where the pair is a rectangle
} bwi_quad_softness;

// Eight edges ab, each between the far corners c and d of its two triangles.
typedef struct bwi_hinges {
    bwi_indices corners[4];      // Byte offsets of points.
    bwi_floats b, c, d;          // The sum of these times the corners, from a, is the fold.
    bwi_floats rest_fold;        // tan(rest angle / 2) over the edge's length
    bwi_floats shares[4];        // How far each corner moves to undo a unit of fold.
    bwi_floats frequency_square; // For a stiffness and a density of 1.
} bwi_hinges;

// Eight quads as colliders meet them, or eight limbs ab, whose c and d repeat a and b.
typedef struct bwi_facets {
    bwi_indices corners[4]; // Byte offsets of points.
    bwi_floats mobility[4]; // 1, or 0 for a corner that cannot be pushed.
    bwi_floats thickness, friction;
    bool has_fixed;
} bwi_facets;

// Eight quads that are near each other, as cloth meets them.
typedef struct bwi_swatch {
    bwi_indices corners[4]; // Byte offsets of points.
    bwi_vectors rest_centers;
    bwi_floats rest_radii;
    uint32_t lanes; // A bit for each that is not spare.
} bwi_swatch;

// Enough for any surface that has at most two triangles at an edge. Further quads meet no cloth.
static inline uint32_t most_swatches(uint32_t blocks) {
    return 2 * blocks + 1;
}

static inline uint32_t slot_at(const bwi_indices *offsets, uint32_t lane) {
    return offsets->lanes[lane] / sizeof(bwi_point);
}

// Batches come colour by colour, and those of one colour share no moving particle.
typedef struct bwi_colours {
    uint32_t count;
    uint32_t batch_count;
    const uint32_t *starts; // Each colour's first batch, and then the batch count.
} bwi_colours;

typedef struct bwi_tethers {
    bwi_indices anchors; // Byte offsets of points.
    bwi_floats lengths;
} bwi_tethers;

// Eight particles of chains, each with the limb from its parent. All swing, or all are carried.
typedef struct bwi_limbs {
    bwi_indices parents; // These three are byte offsets.
    bwi_indices turns;   // The turn that each starts from.
    bwi_indices recoils; // Where each one's pull goes.
    bwi_indices joints;  // The outfit's joint that each one aims.
    bwi_floats may_roll; // 1, or 0 if turning about the limb would move a carried particle.
    bool carried;
} bwi_limbs;

// Where the animation has eight particles of chains.
typedef struct bwi_knots {
    bwi_vectors tips; // Offsets in the joints' spaces.
    bwi_indices joints;
    bool has_tips;
} bwi_knots;

// One neighbour of each particle of a block. Summed over a ring, the offsets to the neighbours
// times `u` and `v` are the surface's two tangents.
typedef struct bwi_spokes {
    bwi_indices slots;
    bwi_floats u, v;
} bwi_spokes;

typedef struct bwi_span {
    uint32_t first;
    uint32_t count;
} bwi_span;

// Linear blend skinning, eight points at a time. A batch blends every frame that any of its points
// uses, so that frames are broadcast and never gathered.
typedef struct bwi_skin {
    const bwi_span *batches; // Into the next two arrays.
    const uint32_t *frames;
    const bwi_floats *weights;
} bwi_skin;

// Deforming keeps this many frames on the stack, so that readers need no memory of the world's.
enum { BWI_PANEL_FRAMES = BWI_LANES * BW_MAX_INFLUENCES * BWI_LANES };

// Eight frames of a block of particles, or one frame of a bone.
typedef struct bwi_frame_source {
    uint32_t cloth; // The outfit's cloth that has the block, or BW_NONE for a bone.
    uint32_t index;
} bwi_frame_source;

// A run of batches whose frames fit on the stack, in the order of `sources`.
typedef struct bwi_panel {
    bwi_span sources;
    bwi_span batches;
} bwi_panel;

typedef struct bwi_render_vertices {
    bwi_indices vertices;
    bwi_vectors positions;
    bwi_vectors normals;
} bwi_render_vertices;

typedef struct bwi_render_tangents {
    bwi_vectors directions;
    bwi_floats signs;
} bwi_render_tangents;

// A binding, sorted so that the vertices of a batch share their frames.
typedef struct bwi_cover {
    uint32_t panel_count;
    uint32_t simulated_panel_count; // The rest follow bones alone.
    const bwi_panel *panels;
    const bwi_frame_source *sources;
    bwi_skin skin;
    const bwi_render_vertices *vertices;
    const bwi_render_tangents *tangents; // or null
} bwi_cover;

// A factor for each moving slot. A uniform map is one block of ones, with a mask of 0.
typedef struct bwi_map {
    const bwi_floats *blocks;
    uint32_t block_mask;
    float highest;
} bwi_map;

typedef struct bwi_fabric {
    const bwi_pattern *pattern;
    uint32_t index;        // In its outfit.
    uint32_t moving_count; // The slots up to the last moving particle.
    uint32_t moving_blocks;
    uint32_t
        loose_blocks; // Those that are no limbs: all of a mesh's, and the moving roots of chains.
    uint32_t block_count;
    const uint32_t *slot_of;     // For each particle.
    const uint32_t *particle_in; // For each slot.
    uint32_t spare_count;
    const uint32_t *spare_slots; // The moving slots that repeat another.

    // For each block.
    const bwi_vectors *rest_positions;
    const bwi_vectors (*rest_axes)[3]; // Two tangents and the normal.
    const bwi_span *rings;
    const bwi_spokes *spokes;
    bwi_skin skin; // Its frames are the pattern's bones.

    const bool *holds_pins; // For each bone: it has the most say over some fixed particle.

    // For each block of moving slots.
    const bwi_tethers *tethers; // Null when nothing is fixed.
    const bwi_limbs *limbs;     // Null for a mesh. Loose blocks have none.
    bwi_map maps[BWI_CLOTH_PARAMETERS];

    bwi_colours quad_colours;
    const bwi_quads *quads;
    const bwi_quad_softness *quad_softness;
    bwi_colours hinge_colours;
    const bwi_hinges *hinges;
    bwi_colours strand_colours; // Of the limbs that are in no quad.
    const bwi_facets *facets;   // The quads' batches, and then those limbs'. Null for a spring.
    float widest_quad;          // At rest, from its centre to a corner.
    uint32_t swatch_count;
    const bwi_swatch *swatches;

    const struct bwi_guards *guards;

    const bwi_knots *knots; // For each block of the bone kinds.

    const bwi_cover *covers;       // For each render mesh.
    const bwi_bounds *bone_bounds; // The render vertices that each bone moves, at rest.
    float cover_margin; // The furthest that a render vertex is from a particle that moves it.

    uint32_t lender_count;
    const uint32_t
        *lenders; // The cloths whose particles move the render meshes, this one among them.

    // What the choice of substeps goes by.
    float typical_edge;
    float longest_tether;
    float typical_hinge_frequency_square;
} bwi_fabric;

#endif
