// How a humanoid's roles relate to each other.
#ifndef BILLOW_MODEL_ROLES_H
#define BILLOW_MODEL_ROLES_H

#include <billow/humanoid.h>

enum {
    SIDE_ROLES = BW_ROLE_RIGHT_UPPER_LEG - BW_ROLE_LEFT_UPPER_LEG,
    FINGERS = 5,
    FINGER_JOINTS = 3,
};

typedef enum body_side { SIDE_LEFT, SIDE_RIGHT, SIDE_MIDDLE } body_side;

static inline uint32_t role_on(body_side side, uint32_t left_role) {
    return side == SIDE_RIGHT ? left_role + SIDE_ROLES : left_role;
}

// The thumb is finger 0.
static inline uint32_t finger_role(body_side side, uint32_t finger) {
    return role_on(side, BW_ROLE_LEFT_FINGERS + FINGER_JOINTS * finger);
}

// The role that this one hangs from, which always comes earlier. BW_NONE for the hips.
uint32_t bwi_role_parent(uint32_t role);

// Refuses one that lacks a role that it needs, or whose joints are repeated or not the skeleton's.
bw_status bwi_humanoid_check(const bw_humanoid *humanoid, const bw_skeleton *skeleton,
                             bw_error *error);

#endif
