// The kind of show that has a flock. docs/flocks.md lists its keys.
#ifndef BILLOW_SCENES_SHOW_FLOCK_H
#define BILLOW_SCENES_SHOW_FLOCK_H

#include "scenes/creatures.h"
#include "scenes/show.h"

#include <billow/flock.h>

// The last guide is the pointer's.
enum { FLOCK_SHOW_GUIDES = BW_MAX_GUIDES - 1 };

typedef enum flock_setting { SETTING_PLAIN, SETTING_DUSK, SETTING_SEA } flock_setting;

typedef struct shown_species {
    char name[SHOW_NAME_SIZE];
    uint32_t count;
    creature model;
    float length;
    hide_mesh meshes[CREATURE_LEVELS];
} shown_species;

// A goal or an attractor that roams about its position.
typedef struct roaming_guide {
    bw_guide_def guide;
    bw_vec3 reach;
    float period; // 0 for a guide that stays put.
} roaming_guide;

typedef struct flock_show {
    bw_flock flock;
    flock_setting setting;
    float ground; // Its height, in a setting that has one.
    uint32_t species_count;
    shown_species species[BW_MAX_SPECIES];
    roaming_guide guides[FLOCK_SHOW_GUIDES];
    hide_mesh obstacles;
} flock_show;

extern const show_kind show_flock;

// show_flock_obstacles.c. Reads the ground and the obstacles into colliders, and a mesh to draw.
void flock_show_read_obstacles(show *self, section *part);

#endif
