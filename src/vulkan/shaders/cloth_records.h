// What the host and the cloth's shaders both read. This file is C and GLSL at once.
//
// There are three buffers. Fabrics never change, and their wearers share them. States belong to one
// cloth each. Orders are uploaded for one recording. An address counts 16 bytes, and a record lies
// at a multiple of its own size.
#ifndef BILLOW_VULKAN_CLOTH_RECORDS_H
#define BILLOW_VULKAN_CLOTH_RECORDS_H

#include "records.h"

// Coloured constraints, as arrays of `count` items that follow one another from `items`. The first
// array has four slots of 21 bits in three words.
RECORD(bwi_course) {
    WORD colour_count;
    WORD starts; // Each colour's first item, and then the count.
    WORD count;
    WORD items;
};

#define SLOT_BITS 21U
#define SLOT_MASK 0x1fffffU
#define QUAD_ARRAYS 7U
#define HINGE_ARRAYS 3U

#define HINGES 0U
#define QUADS 1U

// Addresses are from the record's own, and 0 stands for an array that is absent.
RECORD(bwi_device_fabric) {
    bwi_course courses[2];
    WORD slot_count, moving_count;
    WORD arrays; // In a state.

    // A pose has the bones, the anchor, the joints of planes, and the bones of lower layers.
    WORD bone_count, pose_count;
    WORD rest; // The positions, and after them three axes for each.
    WORD influence_count, skin;
    WORD tethers, rings, spokes;
    WORD map_mask, maps;
    WORD outwards, fence_spans, fences, seats, tiles;
    WORD patch_count, patches;
    float typical_edge, longest_tether, widest_quad, highest_thickness;
};

// A run of slots, with all the constraints that can reach it in one pass over the colours. Their
// slots count the patch's own, and then its halo.
RECORD(bwi_device_patch) {
    bwi_course courses[2];
    WORD halos[2];
    WORD halo_counts[2];
    WORD first, count;
    WORD padding[2];
};

#define MAP_DENSITY 0U
#define MAP_TETHER_SLACK 1U
#define MAP_MAX_DISTANCE 2U
#define MAP_DAMPING 3U
#define MAP_GRAVITY 4U
#define MAP_DRAG 5U
#define MAP_LIFT 6U
#define MAP_FRICTION 7U
#define MAP_THICKNESS 8U
#define MAP_SHAPE_FREQUENCY 9U
#define MAP_HOLD_SHAPE 10U
#define MAP_WIND_DRAG 11U
#define MAP_POSE_INERTIA 12U
#define MAP_WEIGHT 13U
#define MAP_BACKSTOP 14U
#define MAP_LAYER_RADIUS 15U
#define MAP_LAYER_GAP 16U
#define MAP_COUNT 17U

// A state is this, the imprint, the snags, the bones as shown, the links to other cloths, and then
// arrays of a vec4 for each slot.
RECORD(bwi_vitals) {
    VECTOR middle;
    float speed;
    float reach;
    float snag_seconds;
    WORD diverged;
    WORD framed; // The recording that last found the frames.
    WORD settled;
    WORD bend_passes;
    WORD speed_sums[2];
    WORD snag_count, lodged_count, restrained;
    WORD padding;
};

#define IMPRINT_AT 4U
#define SNAGS_AT 8U
#define MOST_SNAGS 6U
#define LODGED_AT (SNAGS_AT + 3U * MOST_SNAGS)
#define MOST_LODGED 16U
#define BONES_AT (LODGED_AT + MOST_LODGED / 4U)

#define SHOWN 0U
#define POINTS 1U
#define PREVIOUS 2U
#define BEFORE 3U
#define FROM 4U // These three hold the frames, from a showing until the next step.
#define TO 5U
#define NORMALS 6U
#define STARTS 7U // Of the substep.
#define OUTWARDS 8U
#define PLAIN_ARRAYS 9U
#define STEP_START 9U
#define CENTERS 10U // Two arrays. The first also has the tile that a particle has slid to.
#define LAYER_ARRAYS 12U
#define TENSIONS 12U // Two arrays.
#define MOVED 14U
#define BENT 15U
#define ALL_ARRAYS 16U

// Steps take the odd passes, and the other orders the even ones.
#define STEP_ORDER 0U
#define SHOW_ORDER 1U
#define RESTART_ORDER 2U
#define CARRY_ORDER 3U
#define PUSH_ORDER 4U

#define TURNS 0x1U
#define FEELS_AIR 0x2U
#define SHAPED 0x4U
#define LIMITED 0x8U
#define FOLLOWS_POSE 0x10U
#define FOLLOWS_ANCHOR 0x20U
#define KEEPS_BEFORE 0x40U
#define KEEPS_START 0x80U
#define SETTLES 0x100U
#define MEETS 0x200U // Edges and faces meet the obstacles.
#define BACKSTOPS 0x400U
#define HAS_SPHERES 0x800U
#define INTERPOLATES 0x1000U
#define WEIGHS 0x2000U
#define FINDS_FRAMES 0x4000U
#define MAILS_RESULT 0x8000U
#define SKIN_STRETCHES 0x10000U

// A route names the kernels that carry out a step: a size of workgroup for a whole cloth, or one of
// the other two schedules.
#define WHOLE_SIZES 4U
#define BY_COLOURS 4U
#define BY_PATCHES 5U

// While settling, a cloth looks this often whether it has come to rest.
#define SETTLING_PASSES 16U

// One thing for a cloth to do. A step is followed by its forces, its material, its guarding and,
// if it turns, three maps. The others are followed by a chore.
RECORD(bwi_order) {
    WORD next; // The cloth's next order, or 0.
    WORD first_pass, last_pass;
    WORD kind;
    WORD route, flags;
    WORD fabric, state;
    WORD poses; // The last moment's, then the step's start, then the step's end.
    WORD sweeps, sweep_count, sweep_size;
    WORD obstacles; // From the start of the scratch: all of them at each substep's end, from 0.
    WORD substeps;
    float thickness, friction;
};

// As in bwi_motion.
RECORD(bwi_forces) {
    VECTOR gravity;
    float damping;
    VECTOR field;
    float dry_damping;
    VECTOR air;
    float wind_drag;
    VECTOR support;
    float shape_phase;
};

RECORD(bwi_material) {
    float seconds; // Of a substep.
    float drag, lift, tether_slack;
    float stretch_compliance, shear_compliance; // Times the density.
    float bend_stiffness;                       // Over the density.
    WORD bend_passes;                           // For lively cloth.
    float velocity_scales[2];                   // At the order's first step, and at the others.
    float max_distance, pose_inertia;
    VECTOR grab_target;
    WORD grabbed_slot;
};

// It takes 16 bytes.
RECORD(bwi_guarding) {
    float backstop, layer_radius, layer_gap;
    WORD still_layers; // A bit for each lower cloth that has not moved in this step.
};

RECORD(bwi_chore) {
    VECTOR movement; // A push's, in a substep.
    float radius;
    VECTOR center;
    float lag;
    float weight;
    float calm_speed; // Above this, nobody asks for the imprint.
    WORD mail;
    WORD padding[5];
};

// A sweep is its kind, its side and its volume, then the drift, then its two ends in turn.
#define ROUND_SWEEP 0U
#define BOX_SWEEP 1U
#define PLANE_SWEEP 2U
#define HULL_SWEEP 3U
#define FIELD_SWEEP 4U
#define ROUND_SWEEP_SIZE 8U
#define SWEEP_SIZE 12U
#define OBSTACLE_SIZE 16U

// Its planes and then its vertices follow it, or its distances.
RECORD(bwi_device_volume) {
    VECTOR spine_start;
    float spine_radius;
    VECTOR spine_span;
    float spine_reach;
    VECTOR origin;
    float cell;
    WORD sizes[3]; // A hull's are its counts of planes and vertices.
    WORD convex;
};

// One render mesh, into one of the host's buffers. Offsets and strides count floats, and a stride
// of 0 skips the attribute.
RECORD(bwi_deforming) {
    WORD state, links, vertices;
    WORD vertex_count, influence_count;
    float scale;
    WORD offsets[3], strides[3];
    WORD padding[4];
};

// What a dispatch is told.
RECORD(bwi_cloth_call) {
    WORD roster; // The word that has the first order of the first cloth.
    WORD scratch;
    WORD recording;
    WORD pass;
    WORD route;
    WORD substep;
    WORD phase;
    WORD colour;
};

#define DO_CHORES 0U
#define DO_SNAGS 1U
#define DO_SURFACE 2U
#define DO_INTEGRATE 3U
#define DO_BEND 4U
#define DO_PRETENSION 5U
#define DO_STRETCH 6U
#define DO_CONFINE 7U

#endif
