// One wearer's copy of a cloth: its state, and how it is stepped and shown.
//
// A cloth lives in its character's space, scaled to metres. The character's motion through the
// world reaches it as a ride: the forces that a passenger feels.
#ifndef BILLOW_CLOTH_CLOTH_H
#define BILLOW_CLOTH_CLOTH_H

#include "base/arena.h"
#include "base/clock.h"
#include "cloth/kernels.h"
#include "space/sketch.h"

// The numbers that a snapshot keeps, beside the particles.
typedef struct bwi_cloth_state {
    bw_position grab_target;
    uint32_t grabbed_slot; // or BW_NONE
    uint32_t has_turns;
    float substep_seconds; // The time between the points and the previous ones.
    float speed;           // The particles' root mean square, in m/s, relative to the character.
    float reach;           // No particle was further than this from the origin, when last shown.
    float snag_seconds;    // How long colliders have stood still through the cloth; 0 if none does.
    float parameters[BWI_CLOTH_PARAMETERS];
} bwi_cloth_state;

typedef struct bwi_cloth_result {
    bwi_drape drape;
    bw_status status;
} bwi_cloth_result;

typedef struct bwi_cloth {
    const bwi_fabric *fabric;
    const uint32_t *joints; // The character's joint for each of the outfit's.
    float unit;
    struct bwi_resident *resident; // Null, or the particles are on a device, and these are a copy.
    bwi_cloth_state state;
    bwi_point *points;
    bwi_vectors *previous; // The moving particles one substep ago,
    bwi_vectors *before;   // and one step ago, if the display lags.

    bwi_point *start; // Null, or for a layer over this cloth, the points as the step began.

    // Bone kinds.
    bwi_point *recoils; // The pull of each particle's child, for the next substep.
    bw_quat *turns;     // As the last step left them, if has_turns.

    // One is read while a frame writes the other.
    bwi_cloth_result results[2];
} bwi_cloth;

// Where a pose has a cloth's particles.
typedef struct bwi_skinned {
    bwi_vectors *positions;
    bwi_vectors *limbs; // Bone kinds.
} bwi_skinned;

// One thread's working memory, with room for any cloth in its world.
typedef struct bwi_cloth_scratch {
    bwi_skinned from, to, now;
    bwi_vectors *normals;
    bwi_point *points;
    bw_quat *turns;
    bwi_affine *bones;
    bwi_obstacle *obstacles;
    bwi_watch *watches;
    bwi_point *lower; // A lower layer, or the pose, part of the way through the step.
    bwi_barrier *barriers;
    bwi_point *starts; // The points at the start of the substep.
    bwi_floats *cosines;
    bwi_mingling *mingling;
} bwi_cloth_scratch;

// What is around a cloth through one step, or at the moment that is shown.
typedef struct bwi_surroundings {
    const bwi_cloth_kernels *kernels;
    const bwi_cloth_scratch *scratch;
    bwi_stopwatch *stopwatch;
    const bwi_affine *joints_from; // The character's joints at the start of the step,
    const bwi_affine *joints_to;   // and at its end.
    const bwi_sweep *sweeps;
    uint32_t sweep_count;
    uint32_t thread;
    const bwi_partner *partners; // The cloths that this one collides with, in a step.
    uint32_t partner_count;
} bwi_surroundings;

// All in the character's axes, and in metres.
typedef struct bwi_ride {
    float seconds;
    bw_vec3 acceleration;
    bw_vec3 spin;
    bw_vec3 spin_rate;
    bw_vec3 gravity;
    bw_vec3 air; // Its velocity past the origin.
    float air_density;
    bw_vec3 grab_target;
    float detail; // Scales the substeps: above 0, and at most 1.
} bwi_ride;

// A hinge's phase is the square of its frequency times the time between its passes. Solved less
// often than every substep it acts as an explicit force, and its overlapping neighbours make that
// unstable from about 0.5.
#define BWI_LARGEST_EXPLICIT_PHASE 0.4f

// How a step is divided.
typedef struct bwi_schedule {
    uint32_t substeps;
    uint32_t bend_passes; // Over the hinges, spread evenly among the substeps.
} bwi_schedule;

// A failure shows in the arena.
bwi_cloth_scratch bwi_cloth_scratch_create(uint32_t blocks, uint32_t bones, uint32_t colliders,
                                           bwi_arena *arena);

// An outfit's cloths lie side by side in one array, in its order, since a render mesh may follow
// several. Returns false when memory runs out. The cloth is ready once it has been restarted.
bool bwi_cloth_init(bwi_cloth *cloth, const bwi_fabric *fabric, const uint32_t *joints, float unit,
                    bwi_arena *arena);

// Takes each bone from rest to the cloth's space.
void bwi_cloth_pose_bones(const bwi_cloth *cloth, const bwi_affine *joints, bwi_affine *bones);

// False if one that holds the cloth is squashed flat.
bool bwi_bones_hold(const bwi_fabric *fabric, const bwi_affine *bones);

// Finds where a pose has the fixed particles and the limbs, and the moving particles if asked. It
// overwrites the scratch points. Returns false if a joint that holds the cloth is squashed flat, as
// animators do to hide things.
bool bwi_cloth_skin(const bwi_cloth *cloth, const bwi_surroundings *around,
                    const bwi_affine *joints, bool moving_too, const bwi_skinned *skinned);

// Moves the pose's joints to the points, which these turns go with.
void bwi_cloth_move_joints(const bwi_cloth *cloth, const bwi_surroundings *around,
                           const bwi_affine *joints, const bwi_point *points, const bw_quat *turns,
                           bw_transform *pose);

// Pushes points out of the obstacles, and gives limbs the lengths that they have in `skinned`. No
// force and no limit acts. If `starts` is not null, the obstacles are swept against the way from
// there.
void bwi_cloth_resolve(const bwi_cloth *cloth, const bwi_surroundings *around,
                       const bwi_skinned *skinned, const bwi_contact *contact,
                       const bwi_point *starts, bwi_point *points);

// Puts the cloth on joints_to, outside the colliders, with no velocity.
void bwi_cloth_restart(bwi_cloth *cloth, const bwi_surroundings *around);

// Moves the cloth from joints_from to joints_to at once, with its shape and its motion kept.
void bwi_cloth_carry(bwi_cloth *cloth, const bwi_surroundings *around);

// How that moves each bone.
void bwi_cloth_carry_bones(const bwi_cloth *cloth, const bwi_surroundings *around,
                           bwi_affine *changes);

// Adds a velocity, which fades to nothing at `radius` from `center`. The radius may be infinite.
void bwi_cloth_push(bwi_cloth *cloth, bw_vec3 velocity, bw_vec3 center, float radius);

bwi_schedule bwi_cloth_schedule(const bwi_cloth *cloth, float step_seconds, float detail);

// Returns BW_ERROR_DEGENERATE, and keeps the cloth on its pose, while a joint that holds it has no
// size.
bw_status bwi_cloth_step(bwi_cloth *cloth, const bwi_surroundings *around, const bwi_ride *ride,
                         bool keep_before);

// The colliders that the cloth touches, a fraction of the way through their sweeps, with no
// friction.
bwi_contact bwi_cloth_contact(const bwi_cloth *cloth, const bwi_surroundings *around,
                              float fraction);

// mingle.c. A step finds its pairs, and then each substep parts them.
void bwi_cloth_find_pairs(const bwi_cloth *cloth, const bwi_surroundings *around, float seconds);
void bwi_cloth_part(bwi_cloth *cloth, const bwi_surroundings *around, const bwi_target *target);

static inline bool cloth_takes_partners(const bwi_cloth *cloth) {
    return cloth->fabric->facets && cloth->state.parameters[BW_CLOTH_CLOTH_COLLISION] > 0;
}

static inline bool cloth_mingles(const bwi_cloth *cloth, const bwi_surroundings *around) {
    return around->partner_count > 0 || cloth->state.parameters[BW_CLOTH_SELF_COLLISION] > 0;
}

// guard.c. A cloth marks its start in every step, even asleep. A step posts its guards
// once, which overwrites the scratch's points, and they then act in each substep.
void bwi_cloth_mark_start(bwi_cloth *cloth);
void bwi_cloth_post_guards(const bwi_cloth *cloth, const bwi_surroundings *around);
void bwi_cloth_guard(bwi_cloth *cloth, const bwi_surroundings *around, const bwi_motion *motion);

// The moment that a frame shows.
typedef struct bwi_showing {
    // Null shows the last step's end, as it stands. Otherwise the cloth is `lag` of a step before
    // that, carried along to these joints and pushed out of the colliders.
    const bwi_affine *joints;
    float lag;
    float weight; // Multiplies the weight parameter.
    uint32_t result;
    bw_transform
        *pose; // The animated pose of that moment, in which the bone kinds move their joints.
} bwi_showing;

// Writes a result. A cloth that has diverged restarts.
void bwi_cloth_show(bwi_cloth *cloth, const bwi_surroundings *around, const bwi_showing *showing);

void bwi_drape_copy(const bwi_fabric *fabric, const bwi_drape *to, const bwi_drape *from);

void bwi_cloth_deform(const bwi_cloth *cloth, const bwi_cloth_kernels *kernels, uint32_t result,
                      uint32_t mesh, const bw_vertex_layout *layout);

// A box around the particles and the render meshes, in the model's units.
bwi_bounds bwi_cloth_bounds(const bwi_cloth *cloth, uint32_t result);

void bwi_cloth_sketch(const bwi_cloth *cloth, const bwi_drape *drape,
                      const bwi_surroundings *around, const bwi_sketch *sketch);
void bwi_cloth_sketch_guards(const bwi_cloth *cloth, const bwi_drape *drape,
                             const bwi_surroundings *around, const bwi_sketch *sketch);

// Heavy drag acts more weakly in a longer substep. Chains whose substeps are given, as VRM's are,
// scale their forces by this in a substep of any other length, and so keep their look.
float bwi_cloth_force_gain(const bwi_cloth *cloth, float h);

// overlays_contacts.c. The first returns the scratch's points: the drape's, but moved a little out
// where they touch a collider.
const bwi_point *bwi_cloth_probe_vertices(const bwi_cloth *cloth, const bwi_drape *drape,
                                          const bwi_surroundings *around);
void bwi_cloth_sketch_contacts(const bwi_cloth *cloth, const bwi_drape *drape,
                               const bwi_surroundings *around, const bwi_sketch *sketch);

// What a substep of this length does to the particles, from the scratch's skinned positions.
bwi_motion bwi_cloth_motion(const bwi_cloth *cloth, const bwi_surroundings *around,
                            const bwi_ride *ride, uint32_t substeps);

// From 0 for calm cloth to 1 for lively cloth, which gets the economies that schedule.c describes.
float bwi_cloth_liveliness(const bwi_cloth *cloth);

static inline bool cloth_touches(const bwi_cloth *cloth, const bwi_sweep *sweep) {
    const bool *touches = cloth->fabric->pattern->touches;
    return sweep->groups & (uint32_t)cloth->state.parameters[BW_CLOTH_COLLIDER_MASK] &&
           (!touches || sweep->collider == BW_NONE || touches[sweep->collider]);
}

// Faster cloth is not falling asleep. Resting on a collider, it trembles in place up to a hundred
// times as fast as it drifts.
static inline float cloth_calm_speed(const bwi_cloth *cloth) {
    return 100 * cloth->state.parameters[BW_CLOTH_SLEEP_SPEED];
}

// Whether a parameter is other than 1 at any vertex.
static inline bool cloth_departs_from_one(const bwi_cloth *cloth, bw_cloth_parameter parameter) {
    return cloth->state.parameters[parameter] != 1 || cloth->fabric->pattern->maps[parameter];
}

static inline float cloth_value_at(const bwi_cloth *cloth, bw_cloth_parameter parameter,
                                   uint32_t slot) {
    return cloth->state.parameters[parameter] *
           map_factor(cloth->fabric->pattern, parameter, cloth->fabric->particle_in[slot]);
}

// For a parameter whose maximum turns it off.
static inline bool cloth_has_limit(const bwi_cloth *cloth, bw_cloth_parameter parameter) {
    return cloth->state.parameters[parameter] <
           bw_parameter_at(BW_PARAMETERS_CLOTH, parameter)->maximum;
}

static inline bool cloth_is_limited(const bwi_cloth *cloth) {
    return cloth_has_limit(cloth, BW_CLOTH_MAX_DISTANCE);
}

static inline bool cloth_has_backstop(const bwi_cloth *cloth) {
    return cloth_has_limit(cloth, BW_CLOTH_BACKSTOP) && cloth->fabric->guards->outwards;
}

static inline const bwi_cloth *cloth_below(const bwi_cloth *cloth, const bwi_underlay *underlay) {
    return cloth - cloth->fabric->index + underlay->cloth;
}

#endif
