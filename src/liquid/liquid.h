// Inside a liquid.
//
// It has three spaces. The caller's is in metres from the origin. Places are in metres from where
// the origin first was, in double precision. The solver's is in spacings from an anchor that stays
// near the particles, so that neither a far tank nor a shift of origin costs any precision.
//
// A particle has a slot, which changes whenever they are sorted, and an id, which it keeps.
#ifndef BILLOW_LIQUID_LIQUID_H
#define BILLOW_LIQUID_LIQUID_H

#include "base/clock.h"
#include "base/error.h"
#include "base/parameters.h"
#include "base/walk.h"
#include "liquid/model.h"
#include "liquid/shape2.h"
#include "simd/block.h"
#include "space/grid.h"

#include <billow/debug.h>

#include <stdatomic.h>

enum {
    BWI_OWED_TURNS = 4,     // Arrays that share the sums of kernels/once.h.
    BWI_PATCH = 128,        // Slots that look for colliders together.
    BWI_LIQUID_GRAIN = 512, // Slots in a chunk of a pass.
    BWI_SHOWN_BATCH = 64,   // Slots in a box of the result.
    BWI_MOST_BONDS = 8,
    BWI_MOST_BANDS = 4,
    BWI_ID_BITS = 22,
    BWI_GROUP_BITS = 16,
    BWI_NO_GROUP = BW_MAX_LIQUID_GROUPS,
};

// Components by slot. Each array has a block of spare lanes before it, and two after its last slot.
typedef struct bwi_flow {
    float *x, *y, *vx, *vy;
} bwi_flow;

typedef struct bwi_memory {
    float *strain;            // in the last substep
    float *eased;             // The strain of late, less the allowance.
    float *allowance;         // Strain that makes no pressure: overlap that is being eased out.
    float *shift_x, *shift_y; // Recent displacement. It is kept up only where there are discs.
    uint32_t *ids;
} bwi_memory;

// What a material is to the kernels. Only a liquid that is not plain has them by slot.
typedef enum bwi_trait {
    BWI_INVERSE_MASS,
    BWI_LOOSE_MASS, // 0 in a solid.
    BWI_VISCOSITY,
    BWI_TENSION,
    BWI_FRICTION,
    BWI_FIRMNESS, // Over 0 for grains and solids, which touch as discs.
    BWI_PACKING,  // The strain at which pressure starts.
    BWI_BODY,     // One number for all of an elastic group, and another for each other particle.
    BWI_TRAITS,
} bwi_trait;

// The candidates for a block's contacts. For each `start` in a band, lane i meets slot start + i.
// Sorted particles have their neighbours on a few such diagonals, so nothing is ever gathered.
typedef struct bwi_band {
    int32_t first, end;
} bwi_band;

typedef struct bwi_contacts {
    bwi_band bands[BWI_MOST_BANDS];
} bwi_contacts;

// What reads tell of a particle. Its handle is its number in the order of birth, above its id.
typedef struct bwi_label {
    uint64_t handle;
    uint64_t user;
    uint32_t color;
    uint16_t material;
    uint16_t group;
} bwi_label;

// The rest of what is kept by id.
typedef struct bwi_life {
    double death;
    bw_vec2 rest;         // In its group's shape.
    bw_vec2 acceleration; // For the coming frame.
    uint16_t tint[4];     // Its colour, finely enough to mix.
    uint32_t touched;     // A collider that reports contacts, in the last step
    uint32_t touching;    // and in this one, or 0.
    float touch_speed;
    bw_vec2 touch_normal;
    uint16_t bond_count;
    uint16_t squeezed; // One collider may have pressed it into another.
} bwi_life;

typedef struct bwi_bond_list {
    uint32_t ids[BWI_MOST_BONDS];
} bwi_bond_list;

// Sums over a group's particles, which give the rigid motion that fits them best.
typedef struct bwi_fit {
    double mass, positions[2], rests[2], velocities[2], dots, crosses, squares, moments;
    bw_vec2 center, rest_center, velocity, turn;
    float spin;
} bwi_fit;

typedef struct bwi_group {
    uint64_t handle;
    uint32_t particle_count; // 0 while it is free.
    uint32_t reshaped;       // Its rigid particles are to keep the shape that they have now.
} bwi_group;

// Where a collider is.
typedef struct bwi_stance2 {
    bwi_place place;
    double angle;
} bwi_stance2;

// A velocity, an acceleration or an impulse, with its angular part.
typedef struct bwi_twist {
    bw_vec2 linear;
    float angular;
} bwi_twist;

// The numbers that a snapshot keeps. Those of a body are in metres and kilograms.
typedef struct bwi_mover {
    bwi_stance2 now, framed, given;
    bw_vec2 center;
    float mass, inertia;
    bwi_twist given_velocity;
    bwi_twist foreseen;  // What the host's velocity would be with no forces but the liquid's,
    float foreseen_age;  // and since how long ago. At 0 it is not known.
    bwi_twist outside;   // The acceleration that the host's own forces have lately made.
    bwi_twist held;      // The force of late, which a sleeping liquid keeps up.
    bwi_twist impulse;   // in the last frame
    uint32_t is_body;    // for the coming frame
    uint32_t has_framed; // Until then, a body jumps to its pose.
} bwi_mover;

// What particles did to a collider, in fixed point, so that threads may add in any order.
typedef enum bwi_load_part {
    BWI_LOAD_X,
    BWI_LOAD_Y,
    BWI_LOAD_TORQUE,
    BWI_LOAD_MASS,    // of the particles that pressed on it,
    BWI_LOAD_INERTIA, // and about its centre
    BWI_LOAD_PARTS,
} bwi_load_part;

#define BWI_LOAD_SCALE 4096.0f

typedef struct bwi_fixture {
    uint64_t id;
    bwi_shape2 shape;
    uint64_t user;
    uint32_t groups;
    float friction;
    bool reports_contacts;
    bwi_mover mover;

    // Through a frame.
    uint32_t first_edge;
    uint32_t materials; // A bit for each that it touches.
    bool moves;
    bool is_near; // the particles
    bw_vec2 turn;
    bw_vec2 pivot;      // The centre of mass, in the solver's space.
    bwi_twist velocity; // of a body
    bwi_twist drift;    // More velocity, which takes it to where the host says that it is.
    bwi_twist impulse;
    bwi_twist late;   // An impulse from a device, for the next frame.
    bwi_stance2 goal; // for the end of the step
    _Atomic int64_t load[BWI_LOAD_PARTS];
} bwi_fixture;

// A segment of a collider in the solver's space, at the start of a substep's motion and at its end.
typedef struct bwi_edge {
    bw_vec2 old_start, old_direction;
    bw_vec2 start, direction;
    float length, radius;
    uint32_t fixture;
} bwi_edge;

typedef struct bwi_boxes {
    bwi_floats lower_x, lower_y, upper_x, upper_y;
} bwi_boxes;

typedef struct bwi_edges {
    bwi_edge *items;
    bwi_boxes *boxes;   // around each edge's sweep
    bwi_boxes *bundles; // around each block of boxes
    uint32_t count;
    bool are_laid;
} bwi_edges;

typedef struct bwi_emitter {
    uint64_t id;
    bw_particle_def particle;
    uint32_t row_length;
    bwi_place place; // These three are in a snapshot.
    bw_vec2 velocity;
    float due; // Spacings that the stream has moved since its next row was due.
} bwi_emitter;

typedef struct bwi_drain {
    uint64_t id;
    bwi_shape2 shape;
    bwi_place origin;
} bwi_drain;

// Objects in the order of their making. Each starts with its id, so the ids ascend.
typedef struct bwi_roster {
    void *items;
    uint32_t count;
} bwi_roster;

// The constants of a substep.
typedef struct bwi_tempo {
    uint32_t substeps;
    float seconds;
    float stiffness;    // Velocity for a unit of strain.
    float firmness;     // Velocity for a spacing of overlap between discs.
    float courant;      // The spacings that sound travels.
    float trait_scale;  // Turns a trait or a bond's stiffness into its effect in a substep.
    float ease;         // How far the eased strain follows.
    float relief;       // The share of an allowance that is taken back,
    float relief_limit; // while the strain past it is below this.
    float usual_strain; // At the bottom of a pool.
    float overturning;  // The share of their pressure that helps a heavier particle past a lighter.
    bool absorbs;       // A jump in strain comes of an edit, and goes to the allowance.
    bw_vec2 fall;
    float keep; // of the velocity
    float max_speed;
} bwi_tempo;

// Sums over a chunk, in a substep.
typedef struct bwi_gauge {
    float strain;
    float speed_squares;
    float fastest; // The squares of the highest speed, and of the highest among other particles.
    float fastest_crowded;
    bool squeezed;
} bwi_gauge;

// What reads go by, in the caller's space.
typedef struct bwi_shown {
    bw_vec2 *positions;
    bw_vec2 *velocities;
    bwi_label *labels;
    bwi_box2 *boxes;
} bwi_shown;

typedef struct bwi_report {
    bw_liquid_stats stats;
    bw_liquid_event *events;
} bwi_report;

// The numbers that a snapshot keeps.
typedef struct bwi_liquid_state {
    bwi_place shift; // of the origin, all told
    bwi_place anchor;
    double time;
    uint64_t births;
    uint32_t next_id;
    float sound_speed;
    float compression; // of late
    float crowded_speed;
    float typical_speed;
    float unit_mass; // That the speed of sound is for.
    float new_load;  // The depth of what has been added since the last step, times its mass.
    float calm_seconds;
    float settling_seconds; // since the last disturbance
    float lag;              // As last shown.
    bw_vec2 gravity;
    uint32_t edited; // Particles or colliders have appeared since the last step.
    uint32_t has_forces, has_lifetimes, has_squeezed;
    float parameters[BWI_LIQUID_PARAMETERS];
    float materials[BW_MATERIAL_COUNT][BWI_MATERIAL_PARAMETERS];
} bwi_liquid_state;

// The materials that are present, as a step sees them.
typedef struct bwi_mixture {
    uint32_t present, rigid, mixing; // A bit for each material.
    bool plain;                      // One mass, and nothing but pressure.
    bool separates;                  // Loose particles differ in mass.
    float reach;                     // of contacts
    float unit_mass;                 // In kilograms.
    float traits[BW_MATERIAL_COUNT][BWI_TRAITS];
    float bond_stiffness[BW_MATERIAL_COUNT];
    float most[BWI_TRAITS];
    float most_bond_stiffness;
} bwi_mixture;

typedef struct bwi_liquid {
    bwi_arena arena;
    const struct bwi_liquid_kernels *kernels;
    bw_liquid_def def;
    bwi_liquid_state state;
    uint32_t count;
    uint32_t id_count; // No id from here on has been used.
    uint32_t material_counts[BW_MATERIAL_COUNT];

    bwi_flow motion, spare_motion;
    bwi_memory memory, spare_memory;
    float *pressure;
    float *kick_x, *kick_y;                                 // Velocity from colliders and bonds.
    float *owed_x[BWI_OWED_TURNS], *owed_y[BWI_OWED_TURNS]; // Null, or see kernels/once.h.
    float *traits[BWI_TRAITS];
    bwi_grid grid;
    bwi_contacts *contacts;
    bwi_gauge *gauges;

    uint32_t *slots; // By id, and BW_NONE for a free one.
    bwi_label *labels;
    bwi_life *lives;
    bwi_bond_list *bonds;
    bw_vec2 *before; // At the start of the last step.

    bwi_group *groups;
    bwi_fit *fits;
    uint32_t *fitted_ids;
    uint32_t rigid_count; // Through a step, these are the first of the fitted ids.

    bwi_roster fixtures, emitters, drains;
    uint32_t last_object_id;
    bwi_edges edges;

    bwi_mixture mixture;
    bwi_tempo tempo;

    // Each pair has the one that is read, and then the one that a frame writes.
    bwi_shown shown[2];
    bwi_report reports[2];
    bool stale;   // The particles have changed since they were shown.
    bool is_away; // A device has the particles, and these are the last that were read back.
} bwi_liquid;

// A step, or a whole frame, as the world gives it.
typedef struct bwi_liquid_time {
    bwi_hand *hand;
    bwi_stopwatch *stopwatch;
    bw_vec2 gravity;
    float step_seconds;
    uint32_t step_count;
    float frame_seconds;
    float start; // of the first step, from the frame's
    float lag;
} bwi_liquid_time;

// In seconds.
#define BWI_LIQUID_CALM_TO_SLEEP 0.5f

static inline bool liquid_sleeps(const bwi_liquid *liquid) {
    return liquid->state.calm_seconds >= BWI_LIQUID_CALM_TO_SLEEP;
}

static inline void liquid_wake(bwi_liquid *liquid) {
    liquid->state.calm_seconds = liquid->state.settling_seconds = 0;
}

static inline void liquid_disturb(bwi_liquid *liquid) {
    liquid_wake(liquid);
    liquid->stale = true;
}

// In spacings a second.
static inline void liquid_expect_speed(bwi_liquid *liquid, float speed) {
    liquid->state.crowded_speed = max_float(speed, liquid->state.crowded_speed);
    liquid_disturb(liquid);
}

static inline bool material_is_solid(const float *material) {
    return material[BW_MATERIAL_FIXED] != 0 || material[BW_MATERIAL_RIGID] != 0 ||
           material[BW_MATERIAL_STIFFNESS] > 0;
}

static inline bool material_is_firm(const float *material) {
    return material_is_solid(material) || material[BW_MATERIAL_POWDER] != 0;
}

static inline bool material_touches(const float *material, uint32_t groups) {
    return (uint32_t)material[BW_MATERIAL_COLLIDER_MASK] & groups &&
           material[BW_MATERIAL_FIXED] == 0;
}

static inline bwi_place place_of(const bwi_liquid *liquid, bw_vec2 point) {
    return (bwi_place){liquid->state.shift.x + point.x, liquid->state.shift.y + point.y};
}

static inline bw_vec2 place_to_solver(const bwi_liquid *liquid, bwi_place place) {
    return vec2((float)((place.x - liquid->state.anchor.x) / liquid->def.spacing),
                (float)((place.y - liquid->state.anchor.y) / liquid->def.spacing));
}

// In metres from a place.
static inline bw_vec2 solver_from(const bwi_liquid *liquid, bw_vec2 point, bwi_place origin) {
    double spacing = liquid->def.spacing;
    return vec2((float)(point.x * spacing + (liquid->state.anchor.x - origin.x)),
                (float)(point.y * spacing + (liquid->state.anchor.y - origin.y)));
}

static inline bw_vec2 solver_to_caller(const bwi_liquid *liquid, bw_vec2 point) {
    return solver_from(liquid, point, liquid->state.shift);
}

static inline bw_vec2 in_spacings(const bwi_liquid *liquid, bw_vec2 metres) {
    return vec2_scale(metres, 1 / liquid->def.spacing);
}

static inline bw_vec2 motion_position(const bwi_flow *motion, uint32_t slot) {
    return vec2(motion->x[slot], motion->y[slot]);
}

static inline bw_vec2 motion_velocity(const bwi_flow *motion, uint32_t slot) {
    return vec2(motion->vx[slot], motion->vy[slot]);
}

static inline void motion_set_position(const bwi_flow *motion, uint32_t slot, bw_vec2 position) {
    motion->x[slot] = position.x;
    motion->y[slot] = position.y;
}

static inline void motion_set_velocity(const bwi_flow *motion, uint32_t slot, bw_vec2 velocity) {
    motion->vx[slot] = velocity.x;
    motion->vy[slot] = velocity.y;
}

static inline void motion_add_velocity(const bwi_flow *motion, uint32_t slot, bw_vec2 change) {
    motion_set_velocity(motion, slot, vec2_add(motion_velocity(motion, slot), change));
}

static inline void liquid_swap_motion(bwi_liquid *liquid) {
    bwi_flow motion = liquid->motion;
    liquid->motion = liquid->spare_motion;
    liquid->spare_motion = motion;
}

static inline bwi_label *label_at(const bwi_liquid *liquid, uint32_t slot) {
    return &liquid->labels[liquid->memory.ids[slot]];
}

static inline bwi_life *life_at(const bwi_liquid *liquid, uint32_t slot) {
    return &liquid->lives[liquid->memory.ids[slot]];
}

static inline const float *material_at(const bwi_liquid *liquid, uint32_t slot) {
    return liquid->state.materials[label_at(liquid, slot)->material];
}

// In kilograms.
static inline float mass_at(const bwi_liquid *liquid, uint32_t slot) {
    float spacing = liquid->def.spacing;
    return material_at(liquid, slot)[BW_MATERIAL_DENSITY] * spacing * spacing;
}

static inline bwi_fixture *fixture_at(const bwi_liquid *liquid, uint32_t index) {
    return (bwi_fixture *)liquid->fixtures.items + index;
}

static inline bwi_emitter *emitter_at(const bwi_liquid *liquid, uint32_t index) {
    return (bwi_emitter *)liquid->emitters.items + index;
}

static inline bwi_drain *drain_at(const bwi_liquid *liquid, uint32_t index) {
    return (bwi_drain *)liquid->drains.items + index;
}

#endif
