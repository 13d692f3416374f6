// Inside a flock.
//
// What a step needs of a boid is 32 bytes, kept in the order of the grid's cells, where a boid has
// an index. Everything else is kept by row, and a step never moves it.
#ifndef BILLOW_FLOCK_FLOCK_H
#define BILLOW_FLOCK_FLOCK_H

#include "base/clock.h"
#include "base/parameters.h"
#include "base/walk.h"
#include "simd/block.h"
#include "space/grid.h"
#include "space/sketch.h"

#include <billow/flock.h>

#include <string.h>

// No coordinate or speed is larger, so that their squares are finite.
#define BWI_FLOCK_EXTENT 1e9f

enum { BWI_ROW_BITS = 24 };

// Both arrays have room for whole blocks and one more. A step fills out its last boid's block with
// copies of it.
typedef struct bwi_boids {
    bwi_point *places; // The spare holds a tag's bits: the species, above the row.
    bwi_point
        *motions; // The velocity. The spare holds the lean and the phase: see kernels/block.h.
} bwi_boids;

typedef struct bwi_traits {
    float radius, speed, acceleration; // Factors.
    uint32_t color;
} bwi_traits;

// What the lower half of an id names. The upper half is the generation, which is odd while in use.
typedef struct bwi_seat {
    uint32_t generation;
    uint32_t index; // Of its boid, while the flock's `seats_know` holds.
} bwi_seat;

// The fields mean what they do in bw_guide_def. One that guides no species is absent.
typedef struct bwi_guide {
    uint32_t kind;
    uint32_t species;
    float strength;
    float radius;
    uint32_t closed;
    uint32_t point_count; // A goal or an attractor has one.
    bw_vec3 points[BW_MAX_PATH_POINTS];
} bwi_guide;

typedef struct bwi_species {
    float parameters[BWI_SPECIES_PARAMETERS];
    uint32_t flocks, flees, chases; // Sets of species.
} bwi_species;

// The numbers that a snapshot keeps, beside the guides and the boids.
typedef struct bwi_flock_state {
    uint32_t step_number;
    float shown_time; // The moment that is drawn, in seconds after the last step's end.
    uint32_t bounds;
    bw_vec3 lowest, highest;
    float parameters[BWI_FLOCK_PARAMETERS];
    bwi_species species[BW_MAX_SPECIES];
} bwi_flock_state;

typedef struct bwi_flock_tally {
    uint64_t steered;
    uint64_t neighbours;
    uint64_t work;
} bwi_flock_tally;

typedef struct bwi_flock {
    const struct bwi_flock_kernels *kernels;
    uint32_t capacity;
    uint32_t seed;
    bw_position origin;
    bw_vec3 up;
    bwi_flock_state state;
    bwi_guide guides[BW_MAX_GUIDES];

    uint32_t count;
    uint32_t populations[BW_MAX_SPECIES];
    bwi_boids shown; // What reads go by, which a frame leaves alone until its end.
    bwi_boids next;
    bwi_point *spare; // Sorting passes arrays through it, and then it holds the urges.

    // The grid is of the positions before the last step. Queries widen by the drift, and look at
    // every stray: a boid that moved further, or that the host has added or moved since.
    bwi_grid grid;
    float reach;
    float drift;
    uint8_t *strays; // A bit for each index.

    bwi_seat *seats;
    uint32_t *row_seats; // The seat of each row, and then the seats that are free.
    uint32_t seat_count; // That have ever been used.
    bool seats_know;
    bwi_traits *traits; // Null unless the flock is varied.
    float swiftest;     // No boid has had a larger factor of speed.
    uint32_t column_count;
    uint32_t column_sizes[BW_MAX_COLUMNS];
    char *columns[BW_MAX_COLUMNS];

    bwi_flock_tally *chunk_tallies;
    bwi_flock_tally next_tally;
    bwi_flock_tally tally;
} bwi_flock;

// The world through one step, in the flock's space.
typedef struct bwi_habitat {
    float seconds;
    const bwi_obstacle *obstacles;
    const bwi_sweep *sweeps; // Of each obstacle, for its groups.
    uint32_t obstacle_count;
    bw_vec3 viewpoints[BW_MAX_VIEWPOINTS];
    uint32_t viewpoint_count;
    bw_vec3 steady_wind;
    float strongest_wind;
    // All the wind at a point, from any thread. It is null where the steady wind is all there is.
    bw_vec3 (*wind_at)(const void *context, bw_vec3 point);
    const void *wind_context;
} bwi_habitat;

// flock.c. The def has been read. The caller frees the arena, on failure too.
bw_status bwi_flock_init(bwi_flock *flock, const bw_flock_def *def, bwi_arena *arena,
                         bw_error *error);
bw_status bwi_flock_check_species(uint32_t species, bw_error *error);
bw_status bwi_flock_check_vector(bw_vec3 vector, const char *name, bw_error *error);
bw_status bwi_flock_check_length(float length, const char *name, bw_error *error);
bw_status bwi_flock_relate(bwi_flock *flock, uint32_t species, uint32_t other, bw_relation relation,
                           bw_error *error);
bw_status bwi_flock_bound(bwi_flock *flock, bw_bounds_kind bounds, bw_vec3 lowest, bw_vec3 highest,
                          bw_error *error);
bw_status bwi_flock_guide(bwi_flock *flock, uint32_t index, const bw_guide_def *given,
                          bw_error *error);

// roster.c
bw_status bwi_flock_add(bwi_flock *flock, const bw_boid_state *given, bw_boid *boid,
                        bw_error *error);
bw_status bwi_flock_locate(bwi_flock *flock, bw_boid boid, uint32_t *index, bw_error *error);
void bwi_flock_remove(bwi_flock *flock, uint32_t index);
bw_status bwi_flock_read(const bwi_flock *flock, uint32_t index, bw_boid_state *state,
                         bw_error *error);
bw_status bwi_flock_write(bwi_flock *flock, uint32_t index, const bw_boid_state *given,
                          bw_error *error);
bw_status bwi_flock_read_motion(const bwi_flock *flock, bw_output positions, bw_output velocities,
                                uint32_t capacity, bw_error *error);

// step.c. A frame's first step starts from the shown boids, and the rest go on from there.
// Publishing, after at least one, makes the result the one that is read.
void bwi_flock_step(bwi_flock *flock, const bwi_habitat *habitat, bool first, bwi_hand *hand,
                    bwi_stopwatch *stopwatch);
void bwi_flock_publish(bwi_flock *flock);
uint32_t bwi_flock_chunk_count(uint32_t boid_count);

// query.c. While a step is using the grid, `stepping` makes a query look at every boid.
typedef struct bwi_flock_query {
    const bwi_flock *flock;
    bool stepping;
    uint32_t species;
    bw_vec3 point; // A ray's start.
    bw_boid_hit *hits;
    uint32_t capacity;
} bwi_flock_query;

uint32_t bwi_flock_find_within(const bwi_flock_query *query, float radius);
uint32_t bwi_flock_find_nearest(const bwi_flock_query *query);
bw_boid_hit bwi_flock_cast_ray(const bwi_flock_query *query, bw_vec3 end, float radius);

// instances.c
bw_status bwi_flock_read_instances(const bwi_flock *flock, const bw_flock_view *view,
                                   const bw_instance_layout *layout, bw_instance_range *levels,
                                   bw_error *error);

// snapshot.c
void bwi_flock_walk(bwi_flock *flock, bwi_walk *walk);

// overlays.c
void bwi_flock_sketch(const bwi_flock *flock, const bwi_sketch *sketch);

static inline uint32_t place_tag(const bwi_point *place) {
    uint32_t tag;
    memcpy(&tag, &place->spare, sizeof tag);
    return tag;
}

static inline void place_set_tag(bwi_point *place, uint32_t species, uint32_t row) {
    uint32_t tag = species << BWI_ROW_BITS | row;
    memcpy(&place->spare, &tag, sizeof tag);
}

static inline uint32_t place_row(const bwi_point *place) {
    return place_tag(place) & (BW_MAX_BOIDS - 1);
}

static inline uint32_t place_species(const bwi_point *place) {
    return place_tag(place) >> BWI_ROW_BITS;
}

static inline bw_boid row_boid(const bwi_flock *flock, uint32_t row) {
    uint32_t seat = flock->row_seats[row];
    return (bw_boid){(uint64_t)flock->seats[seat].generation << 32 | seat};
}

static inline uint32_t place_color(const bwi_flock *flock, const bwi_point *place) {
    uint32_t own = flock->traits ? flock->traits[place_row(place)].color : BW_NONE;
    const float *parameters = flock->state.species[place_species(place)].parameters;
    return own == BW_NONE ? (uint32_t)parameters[BW_SPECIES_COLOR] : own;
}

// The set of species that have boids.
static inline uint32_t present_species(const bwi_flock *flock) {
    uint32_t present = 0;
    for (uint32_t i = 0; i < BW_MAX_SPECIES; i++) {
        present |= (uint32_t)(flock->populations[i] > 0) << i;
    }
    return present;
}

// The largest value of a parameter among a set of species.
static inline float species_maximum(const bwi_flock *flock, uint32_t species,
                                    bw_species_parameter parameter) {
    float most = 0;
    for (; species; species &= species - 1) {
        most = max_float(most, flock->state.species[lowest_lane(species)].parameters[parameter]);
    }
    return most;
}

// Bits that look random, and depend only on the two numbers.
static inline uint32_t scramble(uint32_t a, uint32_t b) {
    uint32_t bits = a * 0x9e3779b1U ^ b * 0x85ebca6bU;
    bits = (bits ^ bits >> 16) * 0x7feb352dU;
    bits = (bits ^ bits >> 15) * 0x846ca68bU;
    return bits ^ bits >> 16;
}

#endif
