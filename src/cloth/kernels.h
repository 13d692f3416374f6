// The cloth's inner loops. They are written once, in kernels/, and compiled into a table for each
// instruction set. Lengths are in metres, and velocities are movements in one substep.
#ifndef BILLOW_CLOTH_KERNELS_H
#define BILLOW_CLOTH_KERNELS_H

#include "base/cpu.h"
#include "cloth/fabric.h"
#include "space/solid.h"

#include <billow/world.h>

// What moves particles through one substep, before any constraint.
typedef struct bwi_motion {
    bw_vec3 gravity;
    float damping;     // The fraction of the velocity that is lost,
    float dry_damping; // and the speed that is lost besides.
    bool turning; // If not, `carry` is the identity and `field` and `air` are the same everywhere.
    bwi_affine carry; // From the last substep's velocity to this one's.
    bwi_affine field; // From a position to the push that the character's own motion gives it.

    const bwi_vectors *normals; // Null when there is no air.
    bwi_affine air;             // From a position to the air's velocity there.
    float drag, lift;           // The coefficients, times half the air's density over the cloth's.

    const bwi_vectors *skinned_from; // The skinned positions at the start of the step,
    const bwi_vectors *skinned_to;   // and at its end.
    float fraction;                  // of the step, at the end of this substep
    bool limited;                    // If not, only fixed blocks have skinned positions.
    float max_distance;
    float tether_slack;
} bwi_motion;

// Compliances are times the density, over the square of the substep.
typedef struct bwi_stretch {
    float first_share; // The share of its error that a rigid edge corrects, in the first batch,
    float last_share;  // and in the last.
    float stretch_compliance;
    float shear_compliance;
} bwi_stretch;

typedef struct bwi_bend {
    float stiffness; // Over the density, times the substep, times the time between passes.
    float largest_share;
} bwi_bend;

typedef struct bwi_contact {
    const bwi_obstacle *obstacles;
    uint32_t obstacle_count;
    float thickness;
    float margin; // Added to every thickness.
    float friction;
    float drift_share;           // The share of a step that a substep is.
    const bwi_vectors *previous; // Read only when there is friction.
} bwi_contact;

// A cloth as it is shown: what render meshes are deformed from.
typedef struct bwi_drape {
    bw_vec3 *positions; // For each slot, and one spare, because lanes read four floats.
    bwi_affine *bones;
    float output_scale; // The model's units in a metre.
} bwi_drape;

typedef struct bwi_cloth_kernels {
    // Skins the blocks from `first` up to `end`.
    void (*skin)(const bwi_fabric *fabric, const bwi_affine *bones, uint32_t first, uint32_t end,
                 bwi_vectors *skinned);
    void (*find_normals)(const bwi_fabric *fabric, const bwi_point *points, bwi_vectors *normals);
    // Moves the fixed particles along, and the others freely, then within their limits. Returns the
    // root mean square of the velocities that they had.
    float (*integrate)(const bwi_fabric *fabric, const bwi_motion *motion, bwi_point *points,
                       bwi_vectors *previous);
    // Moves each point by a share of its tension, and leaves where it was in its place.
    void (*pretension)(const bwi_fabric *fabric, float share, bwi_point *points,
                       bwi_point *tensions);
    // Turns those positions into how far each point has moved since.
    void (*measure_tension)(const bwi_fabric *fabric, const bwi_point *points, bwi_point *tensions);
    void (*stretch)(const bwi_fabric *fabric, const bwi_stretch *stretch, bwi_point *points);
    void (*bend)(const bwi_fabric *fabric, const bwi_bend *bend, bwi_point *points);
    void (*collide)(const bwi_fabric *fabric, const bwi_contact *contact, bwi_point *points);

    // Sets each moving block to its points, taken `lag` of the way back to `before`, plus its
    // offsets. Fixed blocks are set to their offsets alone.
    void (*interpolate)(const bwi_fabric *fabric, const bwi_point *points,
                        const bwi_vectors *before, float lag, const bwi_vectors *offsets,
                        bwi_point *shown);
    // Packs the points. Returns the size of the largest coordinate, or NaN if any is not finite.
    float (*publish)(const bwi_fabric *fabric, const bwi_point *points, bw_vec3 *positions);

    // A block's two tangents and its normal.
    void (*find_axes)(const bwi_fabric *fabric, const bw_vec3 *positions, uint32_t block,
                      bwi_vectors axes[3]);
    // A block's eight maps from rest, in metres.
    void (*find_frames)(const bwi_fabric *fabric, const bw_vec3 *positions, uint32_t block,
                        bwi_affine *frames);
    void (*deform)(const bwi_cover *cover, bwi_span batches, const bwi_affine *frames,
                   const bw_vertex_layout *layout);
} bwi_cloth_kernels;

extern const bwi_cloth_kernels bwi_cloth_kernels_plain;
#if BWI_X86
extern const bwi_cloth_kernels bwi_cloth_kernels_sse2;
extern const bwi_cloth_kernels bwi_cloth_kernels_avx2;
extern const bwi_cloth_kernels bwi_cloth_kernels_avx2_exact;
#endif

// Null when this processor cannot run the set, which is never BW_KERNELS_BEST.
const bwi_cloth_kernels *bwi_cloth_kernels_for(bw_kernels set, bool exact);

#endif
