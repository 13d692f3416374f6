// The parts of the demo's character, which share its skeleton.
#ifndef BILLOW_SCENES_RUNNER_H
#define BILLOW_SCENES_RUNNER_H

#include "scenes/builder.h"

#include <billow/setup.h>

// A right limb's joints follow the left's, in the same order. Left is +x.
typedef enum runner_joint {
    RUNNER_ROOT,
    RUNNER_HIPS,
    RUNNER_SPINE,
    RUNNER_CHEST,
    RUNNER_HEAD,
    RUNNER_UPPER_ARM,
    RUNNER_FOREARM,
    RUNNER_HAND,
    RUNNER_THIGH,
    RUNNER_SHIN,
    RUNNER_FOOT,
    RUNNER_LIMB_JOINTS = RUNNER_FOOT + 1 - RUNNER_UPPER_ARM,
    // The first joint of each strand of hair. No clip moves these.
    RUNNER_PONYTAIL = RUNNER_FOOT + 1 + RUNNER_LIMB_JOINTS,
    RUNNER_LEFT_LOCK = RUNNER_PONYTAIL + 6,
    RUNNER_RIGHT_LOCK = RUNNER_LEFT_LOCK + 4,
    RUNNER_LEFT_BANG = RUNNER_RIGHT_LOCK + 4,
    RUNNER_MIDDLE_BANG = RUNNER_LEFT_BANG + 3,
    RUNNER_RIGHT_BANG = RUNNER_MIDDLE_BANG + 3,
    RUNNER_COWLICK = RUNNER_RIGHT_BANG + 3,
    RUNNER_LEFT_POMPOM = RUNNER_COWLICK + 4,
    RUNNER_RIGHT_POMPOM,
    RUNNER_JOINTS,
} runner_joint;

typedef enum runner_side { RUNNER_LEFT, RUNNER_RIGHT } runner_side;

// In sRGB.
enum {
    RUNNER_SKIN = 0xf5c39e,
    RUNNER_HAIR = 0x7c3d24,
    RUNNER_CREAM = 0xfaf1dd,
    RUNNER_TEAL = 0x1f8f9c,
    RUNNER_NAVY = 0x2c3a5c,
    RUNNER_RED = 0xdc3f3a,
    RUNNER_GOLD = 0xf6bd45,
    RUNNER_LEATHER = 0x8d5430,
    RUNNER_DARK_LEATHER = 0x4a2d20,
};

extern const builder_joint runner_joints[RUNNER_JOINTS];
extern const float runner_clip_speeds[];

static inline uint16_t runner_limb(runner_joint left_joint, runner_side side) {
    return (uint16_t)(left_joint + (side == RUNNER_RIGHT ? RUNNER_LIMB_JOINTS : 0));
}

// What the x of something on the left is multiplied by.
static inline float runner_mirror(runner_side side) {
    return side == RUNNER_LEFT ? 1 : -1;
}

void runner_add_body(builder *build);
void runner_add_head(builder *build);
void runner_add_strands(builder *build); // To the mesh in hand.
void runner_add_clips(builder *build);
void runner_set_up_hair(bw_setup *setup);

#endif
