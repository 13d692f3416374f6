// The cloth's inner loops. They are written once, in kernels/, and compiled into a table for each
// instruction set. Lengths are in metres, and velocities are movements in one substep.
#ifndef BILLOW_CLOTH_KERNELS_H
#define BILLOW_CLOTH_KERNELS_H

#include "base/cpu.h"
#include "cloth/fabric.h"
#include "cloth/guards.h"
#include "cloth/mingle.h"
#include "space/solid.h"
#include "space/spine.h"

#include <billow/world.h>

// Where the animation has the particles, through a step.
typedef struct bwi_target {
    const bwi_vectors *from;
    const bwi_vectors *to;
    float fraction; // of the step, at the end of this substep
    bool limited;
    float max_distance;
    // Null, or the points at this earlier fraction. One that a collider held beyond max_distance
    // then comes back by only `yield`.
    const bwi_point *starts;
    float start_fraction;
    float yield;
} bwi_target;

// What moves particles through one substep, before any constraint. Rates are times the substep.
typedef struct bwi_motion {
    float share; // of the step that a substep is
    bw_vec3 gravity;
    float damping;
    float dry_damping; // A speed that is lost, whatever the velocity.
    bool turning; // If not, `carry` is the identity and `field` and `air` are the same everywhere.
    bwi_affine carry; // From the last substep's velocity to this one's.
    bwi_affine field; // From a position to the push that the character's own motion gives it.

    bwi_affine air;             // From a position to the air's velocity there.
    const bwi_vectors *normals; // Null when there is no drag and no lift.
    float drag, lift;           // The coefficients, times half the air's density over the cloth's.
    float wind_drag;

    bool shaped;       // If not, the next two are 0.
    float shape_phase; // The radians that the spring to the animated shape turns through.
    bw_vec3 support;   // What cancels gravity, for hold_shape.

    bwi_target target;
    float tether_slack;
    bool skin_stretch;
    float link_pull; // The largest share of its length that a link between chains takes in.
} bwi_motion;

// Compliances are times the density, over the square of the substep.
typedef struct bwi_stretch {
    float first_share; // The share of its error that a rigid edge corrects, in the first batch,
    float last_share;  // and in the last.
    float stretch_compliance;
    float shear_compliance;
    bool slackens; // A link that is too short pushes only a little.
    float link_pull;
    const bwi_point *posed; // Null, or where the pose has the points, for skin_stretch.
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
    bwi_moment moment;           // For collider planes. With no `to`, there are none.
} bwi_contact;

typedef struct bwi_backstop {
    const bwi_target *target;
    const bwi_watch *watches;
    const bwi_vectors *previous;
    float depth;
    float friction;
    float share; // of the step that a substep is
} bwi_backstop;

// A place where an obstacle's spine pierces the cloth.
typedef struct bwi_snag {
    uint32_t index; // Of the obstacle, in a contact.
    bwi_obstacle obstacle;
    float along; // the spine
    bw_vec3 center;
    float radius;    // Within this the obstacle pushes nothing, and particles are drawn
    bw_vec3 way;     // this way,
    float clearance; // until they are this far from the spine
    bw_vec3 up;      // on the side of their pins.
} bwi_snag;

typedef struct bwi_crossing {
    uint32_t quad; // Its batch times 8, plus its lane, or BW_NONE.
    float along;   // the spine
} bwi_crossing;

// An obstacle, as edges and faces meet it.
typedef struct bwi_barrier {
    const bwi_obstacle *obstacle;
    bwi_spine spine;
    bwi_affine carry;     // Takes its material from the start of the substep to the end.
    float travel;         // No particle has moved further against it, or 0 to sweep nothing.
    const bwi_snag *snag; // or null
    bwi_affine to_spine;  // These two are only for finding snags.
    bwi_crossing crossing;
} bwi_barrier;

typedef struct bwi_meeting {
    bwi_barrier *barriers;
    uint32_t barrier_count;
    const bwi_point *starts; // Null with no friction and no sweeps.
    float gap;               // Times the thickness map.
    float margin;            // Added to every gap.
    float widest_gap;
    float friction;
    // If this is set, it is told of each contact, and nothing is pushed.
    void (*report)(const void *listener, bw_vec3 point, bw_vec3 normal);
    const void *listener;
} bwi_meeting;

typedef struct bwi_extent {
    bwi_bounds bounds;
    float travel; // No point has moved further.
} bwi_extent;

typedef struct bwi_swing {
    const bwi_vectors *limbs_from;
    const bwi_vectors *limbs_to;
    bwi_target target;
    bwi_contact contact;
    float angle_phase; // The radians that the spring to the animated angle turns through.
    float angle_limit;
    const bwi_floats *yielded; // Null, or for each block the cosines that widen the limit.
    float recoil;
    bwi_point *recoils;
    bw_quat *turns; // Written for each slot, and one more.
} bwi_swing;

// The moment between two steps that a frame shows, and the pose that it is shown on.
typedef struct bwi_blend {
    bwi_target step;
    const bwi_vectors *before;
    const bwi_vectors *now;
    float lag;
} bwi_blend;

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
    // `joint_of` leads from the outfit's joints to the character's. Returns false if a root's joint
    // is squashed flat.
    bool (*place_knots)(const bwi_fabric *fabric, const bwi_affine *joints,
                        const uint32_t *joint_of, float unit, bwi_point *animated);
    // From each particle's parent to it.
    void (*find_limbs)(const bwi_fabric *fabric, const bwi_point *animated, bwi_vectors *limbs);
    // Moves particles by the part of a map's shift that their inertia does not resist.
    void (*carry_along)(const bwi_fabric *fabric, const bwi_affine *shift, float inertia,
                        bwi_point *points, bwi_vectors *previous);
    // Moves the fixed particles along, and the others freely as far as their tethers go. Returns
    // the root mean square of the velocities that they had.
    float (*integrate)(const bwi_fabric *fabric, const bwi_motion *motion, bwi_point *points,
                       bwi_vectors *previous);
    // Moves each point by a share of its tension, and leaves where it was in its place.
    void (*pretension)(const bwi_fabric *fabric, float share, bwi_point *points,
                       bwi_point *tensions);
    // Turns those positions into how far each point has moved since.
    void (*measure_tension)(const bwi_fabric *fabric, const bwi_point *points, bwi_point *tensions);
    void (*stretch)(const bwi_fabric *fabric, const bwi_stretch *stretch, bwi_point *points);
    void (*bend)(const bwi_fabric *fabric, const bwi_bend *bend, bwi_point *points);
    // These two act on the loose blocks,
    void (*limit)(const bwi_fabric *fabric, const bwi_target *target, bwi_point *points);
    void (*collide)(const bwi_fabric *fabric, const bwi_contact *contact, bwi_point *points);
    // and this does the same for limbs, with their lengths and angles. It returns false if one has
    // no length.
    bool (*swing)(const bwi_fabric *fabric, const bwi_swing *swing, bwi_point *points);

    // The guards. The first two prepare a step, and the rest act on every moving block.
    void (*turn_outwards)(const bwi_fabric *fabric, const bwi_affine *frames,
                          const uint32_t *joint_of, bwi_watch *watches);
    void (*center_spheres)(const bwi_layering *layering, uint32_t end, bwi_watch *watches);
    void (*stop_backs)(const bwi_fabric *fabric, const bwi_backstop *backstop, bwi_point *points);
    void (*ride_layer)(const bwi_fabric *fabric, const bwi_layering *layering, bwi_watch *watches,
                       bwi_point *points);
    void (*pose_points)(const bwi_fabric *fabric, const bwi_target *target, bwi_point *posed);
    void (*blend_points)(const bwi_fabric *fabric, const bwi_point *from, const bwi_point *to,
                         float fraction, bwi_point *blended);
    // For joints that colliders hold past their limits: the cosine of each turn, less `angle`.
    void (*yield_turns)(const bwi_fabric *fabric, const bw_quat *turns, float angle,
                        bwi_floats *cosines);

    bwi_extent (*measure_extent)(const bwi_fabric *fabric, const bwi_point *starts,
                                 const bwi_point *points);
    // One pass over the edges and faces. Returns the longest push.
    float (*meet)(const bwi_fabric *fabric, const bwi_meeting *meeting, bwi_point *points);
    // Replaces each barrier's crossing by any that is nearer the start of its spine.
    void (*find_crossings)(const bwi_fabric *fabric, const bwi_point *points, bwi_barrier *barriers,
                           uint32_t count);
    void (*draw_off)(const bwi_fabric *fabric, const bwi_snag *snag, float stride,
                     const bwi_point *starts, bwi_point *points);
    // Slows particles to a stride in each substep.
    void (*restrain)(const bwi_fabric *fabric, float stride, const bwi_point *points,
                     bwi_vectors *previous);

    // Where the points will be after some substeps, if they go on as they are moving.
    void (*coast)(const bwi_fabric *fabric, const bwi_point *points, const bwi_vectors *previous,
                  float substeps, bwi_point *coasted);
    // Fills a search's swatches and patches. Returns how far apart two that meet may be.
    float (*bound_patches)(const bwi_search *search);
    // Goes on from there, once the grid has sorted the patches.
    void (*pair_up)(const bwi_search *search, bwi_pair_list *list);
    // Adds to the parties' pushes, and returns whether there were any.
    bool (*part)(const bwi_parting *parting, const bwi_pair_list *list);
    // Moves each point by the average of its pushes, and clears them.
    void (*apply_pushes)(const bwi_fabric *fabric, bwi_point *pushes, bwi_point *points);

    void (*to_points)(const bwi_vectors *vectors, uint32_t first, uint32_t end, bwi_point *points);
    void (*to_vectors)(const bwi_point *points, uint32_t first, uint32_t end, bwi_vectors *vectors);
    void (*interpolate)(const bwi_fabric *fabric, const bwi_blend *blend, const bwi_point *points,
                        bwi_point *shown);
    void (*weigh)(const bwi_fabric *fabric, const bwi_vectors *animated, float weight,
                  bwi_point *shown);
    // Packs the points. Returns the size of the largest coordinate, or NaN if any is not finite.
    float (*publish)(const bwi_fabric *fabric, const bwi_point *points, bw_vec3 *positions);

    // Adds to each turn a roll about its limb. The two arrays of turns may be the same.
    void (*roll_joints)(const bwi_fabric *fabric, const bwi_point *animated,
                        const bwi_point *points, const bw_quat *turns, bw_quat *rolled);
    // Adds the limbs' turns to the pose that `joints` are of.
    void (*turn_joints)(const bwi_fabric *fabric, const bw_quat *turns, const bwi_affine *joints,
                        const uint32_t *joint_of, bw_transform *pose);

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
extern const bwi_cloth_kernels bwi_cloth_kernels_wasm;
extern const bwi_cloth_kernels bwi_cloth_kernels_neon;
extern const bwi_cloth_kernels bwi_cloth_kernels_neon_exact;
#if BWI_X86
extern const bwi_cloth_kernels bwi_cloth_kernels_sse2;
extern const bwi_cloth_kernels bwi_cloth_kernels_avx2;
extern const bwi_cloth_kernels bwi_cloth_kernels_avx2_exact;
#endif

// Null when this processor cannot run the set, which is never BW_KERNELS_BEST.
const bwi_cloth_kernels *bwi_cloth_kernels_for(bw_kernels set, bool exact);

#endif
