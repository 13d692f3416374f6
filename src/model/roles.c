#include "model/roles.h"

#include "base/error.h"
#include "base/sized.h"

// clang-format off
#define FINGER_NAMES(finger) finger "Proximal", finger "Intermediate", finger "Distal"
#define SIDE_NAMES(side)                                                                           \
    side "UpperLeg", side "LowerLeg", side "Foot", side "Toes",                                    \
    side "Shoulder", side "UpperArm", side "LowerArm", side "Hand",                                \
    side "ThumbMetacarpal", side "ThumbProximal", side "ThumbDistal",                              \
    FINGER_NAMES(side "Index"), FINGER_NAMES(side "Middle"),                                       \
    FINGER_NAMES(side "Ring"), FINGER_NAMES(side "Little")
// clang-format on

const char *bw_role_name(uint32_t role) {
    static const char *const names[BW_ROLE_COUNT] = {"hips",
                                                     "spine",
                                                     "chest",
                                                     "upperChest",
                                                     "neck",
                                                     "head",
                                                     SIDE_NAMES("left"),
                                                     SIDE_NAMES("right")};
    return role < BW_ROLE_COUNT ? names[role] : NULL;
}

void bw_humanoid_init(bw_humanoid *humanoid, uint32_t size) {
    bw_humanoid defaults = {0};
    for (uint32_t role = 0; role < BW_ROLE_COUNT; role++) {
        defaults.joints[role] = BW_NONE;
    }
    bwi_sized_init(humanoid, size, &defaults, sizeof defaults);
}

static uint32_t as_left(uint32_t role) {
    return role >= BW_ROLE_RIGHT_UPPER_LEG ? role - SIDE_ROLES : role;
}

uint32_t bwi_role_parent(uint32_t role) {
    uint32_t left = as_left(role);
    if (left >= BW_ROLE_LEFT_FINGERS && (left - BW_ROLE_LEFT_FINGERS) % FINGER_JOINTS == 0) {
        return role - (left - BW_ROLE_LEFT_HAND);
    }
    switch (left) {
    case BW_ROLE_HIPS:
        return BW_NONE;
    case BW_ROLE_LEFT_UPPER_LEG:
        return BW_ROLE_HIPS;
    case BW_ROLE_LEFT_SHOULDER:
        return BW_ROLE_UPPER_CHEST;
    default:
        return role - 1;
    }
}

static bool is_needed(uint32_t role) {
    uint32_t left = as_left(role);
    return left == BW_ROLE_HIPS || (left >= BW_ROLE_LEFT_UPPER_LEG && left <= BW_ROLE_LEFT_FOOT) ||
           left == BW_ROLE_LEFT_UPPER_ARM || left == BW_ROLE_LEFT_LOWER_ARM;
}

bw_status bwi_humanoid_check(const bw_humanoid *humanoid, const bw_skeleton *skeleton,
                             bw_error *error) {
    // The hips come last, since they are found from the limbs.
    for (uint32_t i = 1; i <= BW_ROLE_COUNT; i++) {
        uint32_t role = i % BW_ROLE_COUNT;
        uint32_t joint = humanoid->joints[role];
        if (joint == BW_NONE && is_needed(role)) {
            return bwi_fail(error, BW_ERROR_MISSING, "it is not a humanoid: no joint is its %s",
                            bw_role_name(role));
        }
        if (joint != BW_NONE && joint >= skeleton->joint_count) {
            return bwi_fail(error, BW_ERROR_BAD_INDEX, "its %s is joint %u, of %u joints",
                            bw_role_name(role), joint, skeleton->joint_count);
        }
        for (uint32_t other = 0; joint != BW_NONE && other < role; other++) {
            if (humanoid->joints[other] == joint) {
                return bwi_fail(error, BW_ERROR_CONFLICT, "joint \"%s\" is both its %s and its %s",
                                skeleton->names[joint], bw_role_name(other), bw_role_name(role));
            }
        }
    }
    return BW_OK;
}
