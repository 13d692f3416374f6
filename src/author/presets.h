// Named sets of choices for a garment.
#ifndef BILLOW_AUTHOR_PRESETS_H
#define BILLOW_AUTHOR_PRESETS_H

#include "author/cook.h"

enum { BWI_MOST_SETTINGS = 14 };

// A list of these ends at the first that is not set.
typedef struct bwi_setting {
    bool is_set;
    bw_cloth_parameter parameter;
    float value;
    float at_root; // Factors, joined by a straight line.
    float at_tip;
} bwi_setting;

typedef struct bwi_preset {
    bw_preset view;
    bool is_spring;
    bool is_sheet;   // Its chains are linked.
    float fold_size; // On a mesh, as a multiple of that with no preset.
    float girth;     // A chain's thickness, where it has the room.
    bwi_setting chains[BWI_MOST_SETTINGS];
    bwi_setting meshes[BWI_MOST_SETTINGS];
} bwi_preset;

// Reads the preset that the garment names, if any.
bool bwi_read_preset(bwi_cook *cook, bwi_garment *garment);

// Chooses a preset if that is open, and writes what it says wherever the garment is silent.
bool bwi_apply_preset(bwi_cook *cook, bwi_garment *garment);

#endif
