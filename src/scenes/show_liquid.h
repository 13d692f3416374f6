// The liquid part of a scene: show_liquid_read.c reads it, and show_liquid.c plays it.
#ifndef BILLOW_SCENES_SHOW_LIQUID_H
#define BILLOW_SCENES_SHOW_LIQUID_H

#include "scenes/show.h"

#include <billow/liquid.h>

extern const show_kind show_liquid_kind;

typedef struct prop_key {
    float time;
    bw_pose2 pose;
} prop_key;

// A collider, how it moves, and how it looks.
typedef struct liquid_prop {
    bw_liquid_collider collider;
    bw_shape2 shape;
    bw_pose2 pose;  // Now.
    prop_key *keys; // The first is at time 0.
    uint32_t key_count;
    bool repeats;
    float spin;
    uint32_t color; // 0xRRGGBBAA
} liquid_prop;

// A group, which waits for its time.
typedef struct liquid_drop {
    bw_liquid_group_def def;
    bw_particle_def particle;
    float time;
    bool made;
} liquid_drop;

typedef struct liquid_tap {
    bw_liquid_emitter emitter;
    bw_vec2 position;
    bw_vec2 velocity;
    float start, stop;
} liquid_tap;

typedef struct liquid_show {
    bw_liquid liquid;
    float spacing;
    uint32_t material_mask; // Those that the scene or the pointer has used.
    const char *material_names[BW_MATERIAL_COUNT + 1]; // They end with null.
    uint32_t colors[BW_MATERIAL_COUNT];                // 0 is the material's usual one.
    liquid_prop *props;
    liquid_drop *drops;
    liquid_tap *taps;
    uint32_t prop_count;
    uint32_t drop_count;
    uint32_t tap_count;
    float resolution; // Of the density texture.
    float foam_speed; // Liquid pales as it nears this speed. 0 is never.

    bw_liquid_emitter hose; // The pointer's, or null.
    bw_material hose_material;
} liquid_show;

typedef enum material_state { STATE_LIQUID, STATE_POWDER, STATE_SOLID } material_state;

material_state show_liquid_state_of(const show *self, bw_material material);

// Reads the whole part into the show's `state`, which it creates.
void show_liquid_read(show *self, section *part);

// Where a pose puts a point.
bw_vec2 pose2_point(bw_pose2 pose, bw_vec2 point);

#endif
