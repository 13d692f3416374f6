// What the host and the shaders of flocks and liquids both read. This file is C and GLSL at once.
//
// The state stays on the device, orders are uploaded for one recording, and mail goes back. An
// address counts 16 bytes. A dispatch has a row of workgroups for each job, which is one step of
// one flock or liquid, or one drawing of it.
#ifndef BILLOW_VULKAN_SWARM_RECORDS_H
#define BILLOW_VULKAN_SWARM_RECORDS_H

#include "records.h"

#define SWARM_THREADS 128U
#define SCAN_CELLS 4096U // In a workgroup's share of a table.
#define JOB_UNITS 16U
#define MOST_OUTPUTS 8U

// A point whose x is past half of this is gone, and sorts after all others.
#define GONE 1e15f

// The phases of swarm_sort.comp.
#define SORT_COUNT 0U
#define SORT_SUM 1U
#define SORT_SCAN 2U
#define SORT_PLACE 3U
#define SORT_GATHER 4U
#define SORT_PHASES 5U

RECORD(bwi_swarm_call) {
    WORD first_job;
    WORD substep;
    WORD outputs; // A bit for each that lies in the host's buffer that is bound.
};

// How every job starts. The table of cells wraps around on each axis.
RECORD(bwi_job) {
    VECTOR scales; // Cells in a unit of length.
    WORD count;    // Of points.
    WORD bits[3];  // Of a cell's number, for each axis.
    WORD unsorted; // The count before the first sort.

    // Arrays of `span` vec4 follow one another from `points`, and a sort gathers them at `sorted`.
    WORD points, sorted, span, arrays;
    WORD keys, order, counts, starts;
    WORD sums;
    WORD substeps, sort_mask; // It sorts in each substep that has none of these bits.
    WORD gauges;              // Words that go to the mail at the end of a frame, and are zeroed.
    WORD gauge_words;
    WORD mail;
    WORD parcel;  // The orders' other addresses are from here.
    WORD is_last; // of the steps in its frame
};

#define FLOCK_STEERED 0U // Each of these three gauges has two words.
#define FLOCK_NEIGHBOURS 2U
#define FLOCK_WORK 4U
#define FLOCK_THREATS 6U
#define FLOCK_GAUGES 8U

#define FLOCK_SLICES 2.0f
#define THREAT_UNITS 32U // The seat of each row follows them.
#define GUIDE_UNITS 2U   // And then its points.
#define WIND_UNITS 7U
#define FLOCK_OBSTACLE_UNITS 5U

// As bwi_species. A flock's parcel starts with these.
RECORD(bwi_device_species) {
    float radius, separation_radius, flee_radius, field_of_view, max_neighbours;
    float separation, alignment, relative_alignment, cohesion, graded;
    float flee, chase, wander, levelling;
    float min_speed, cruise_speed, max_speed, cruise, max_acceleration, max_turn_rate;
    float size, look_ahead, clearance, avoidance, collider_mask;
    float wind, banking, flap_rate, color;
    WORD flocks, flees, chases;
};

RECORD(bwi_flock_job) {
    bwi_job job;
    VECTOR up;
    float seconds;
    VECTOR lowest;
    WORD bounds;
    VECTOR highest;
    WORD planar;
    VECTOR steady_wind;
    float max_air_speed;
    WORD number, seed, present, listed_species;
    WORD rich, traits, threats, threat_count; // The traits are 0 unless the flock is varied.
    WORD guides, guide_count, winds, wind_count;
    WORD obstacles, obstacle_count, viewpoints, viewpoint_count;
    float detail_distance, longest_travel, free_turn_rate;
    WORD max_stride;
    WORD wander_period;
    float side[3]; // Across the up.
};

// Where the outputs go, in words. It is a part of a parcel.
RECORD(bwi_outlet) {
    WORD offset, stride;
};

#define BOID_POSITIONS 0U
#define BOID_ROTATIONS 1U
#define BOID_PHASES 2U
#define BOID_COLORS 3U
#define BOID_SPECIES 4U
#define BOID_ROWS 5U
#define BOID_COUNTS 6U
#define BOID_FIRSTS 7U

RECORD(bwi_flock_drawing) {
    bwi_job job;
    VECTOR shift;
    float shown_time;
    VECTOR eye;
    float margin;
    float upright[4];
    float level_squares[4];
    float planes[16];
    WORD species, level_count, plane_count, level_stride;
    WORD traits, outlets, tallies, spare;
};

// A liquid's gauges. Those of speed are squares, and of the last substep.
#define LIQUID_STRAIN 0U // Two words, summed over the last step,
#define LIQUID_SPEEDS 2U // and two more.
#define LIQUID_FASTEST 4U
#define LIQUID_FASTEST_CROWDED 5U
#define LIQUID_SQUEEZED 6U
#define LIQUID_NEAR 7U    // Some particle is near the anchor.
#define LIQUID_DRAINED 8U // Each follows the gauges: its id and drain, its birth and its position.
#define LIQUID_GAUGES 12U // A mover follows for each collider.
#define STRAIN_SCALE 65536.0f
#define SPEED_SCALE 1024.0f

// A particle's tag has its id, then its material, and then this.
#define TAG_ID_BITS 22U
#define TAG_SQUEEZED 0x4000000U

// A collider's motion through a frame, from where its edges were laid, in spacings.
#define MOVER_POSE 0U // Units: its travel, and its turn's cosine less 1 and sine,
#define MOVER_OLD_POSE 1U
#define MOVER_VELOCITY 2U // what a body has gained,
#define MOVER_IMPULSE 3U
#define MOVER_LOADS 4U // and two words for each part of a load.
#define MOVER_UNITS 7U

#define FIXTURE_MOVES 1U
#define FIXTURE_IS_BODY 2U
#define FIXTURE_IS_SOLID 4U
#define FIXTURE_UNITS 8U

// Masses are in those of the lightest particle. Edges have two units each, in bundles of up to
// BUNDLE_EDGES, and the bundles' boxes come first.
#define BUNDLE_EDGES 16U
RECORD(bwi_device_fixture) {
    float box[4];
    float pivot[2];
    float friction;
    WORD flags;
    VECTOR velocity;
    float mass;
    VECTOR drift;
    float inertia;
    VECTOR outside;
    WORD materials;
    WORD boxes, edges, edge_count;
    float radius;
    WORD spare[8];
};

// A particle has a slot in three arrays: its motion; its strain, eased strain, allowance and tag;
// and its shift. By id it has a label: its tint in two words, and its number in the order of birth.
#define LIQUID_ARRAYS 3U
#define BIRTH_UNITS 3U // Motion, memory and label.
#define DRAIN_UNITS                                                                                \
    2U // Its box, and then its points' address, their count, its radius and if it is filled.
#define LIQUID_SLICES 2

RECORD(bwi_liquid_job) {
    bwi_job job;
    float seconds, stiffness, firmness, courant;
    float trait_scale, ease, relief, relief_limit;
    float fall[2];
    float keep, max_speed;
    float usual_strain, step_seconds;
    WORD absorbs;
    float unit_mass;
    WORD firm, rich;
    WORD mixes, pressures, labels, before;
    WORD traits, fixtures, fixture_count, drains;
    WORD drain_count, births, birth_count, deaths;
    WORD death_count, moves;
    float overturning;
    WORD spare[7];
};

#define VERTEX_POSITIONS 0U
#define VERTEX_CENTERS 1U
#define VERTEX_COLORS 2U
#define VERTEX_COUNT 3U
#define VERTEX_NEEDED 4U
#define VERTEX_VELOCITIES 5U
#define VERTEX_IDS 6U

// The variants of liquid_chores.comp and liquid_draw.comp.
#define CHORE_BEGIN 0U
#define CHORE_MOVERS 1U
#define CHORE_MIX 2U
#define CHORE_END 3U
#define DRAW_SHOW 0U
#define DRAW_COUNT 1U
#define DRAW_WRITE 2U

RECORD(bwi_liquid_drawing) {
    bwi_job job;
    float scale[2], offset[2]; // From the solver's space.
    float phase[2];            // The anchor's place in its cell of the drawing, in spacings.
    float lag, radius;
    float cell, threshold;
    WORD kind, materials;
    WORD motion, labels, before, outlets;
    WORD tallies, capacity;
    float spacing;
    WORD spare[21];
};

#endif
