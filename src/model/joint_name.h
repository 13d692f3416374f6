// Reading a joint's name as riggers write them: "mixamorig:LeftForeArm", "DEF-shin.R", "calf_l".
#ifndef BILLOW_MODEL_JOINT_NAME_H
#define BILLOW_MODEL_JOINT_NAME_H

#include "model/roles.h"

enum { NAME_LETTERS = 63 };

// The words of a name in lower case, run together, without its side, numbers or namespace.
typedef struct bwi_joint_name {
    char letters[NAME_LETTERS + 1];
    uint64_t word_starts; // A bit for each letter.
    body_side side;
    bool helper;  // It says that it is a control, an end or a twist joint.
    bool deforms; // It has the mark that Rigify gives the joints that move the skin.
    bool padded;  // It had a word that means nothing, such as "joint".
} bwi_joint_name;

bwi_joint_name bwi_joint_name_read(const char *name);

// How many words come before `ending`, or BW_NONE when its last words do not spell that.
uint32_t bwi_joint_name_ends_in(const bwi_joint_name *name, const char *ending);

bool bwi_joint_name_has(const bwi_joint_name *name, const char *word);

#endif
