// Humanoids: which joint plays which role, and putting one's clip on another.
#ifndef BILLOW_HUMANOID_H
#define BILLOW_HUMANOID_H

#include <billow/model.h>

#define BW_MAX_RETARGET_SECONDS 3600

// The roles are those of VRM 1.0, without the face. A side's fingers are 15 roles: three for each
// of the thumb, index, middle, ring and little fingers, from the hand outward.
typedef enum bw_role {
    BW_ROLE_HIPS,
    BW_ROLE_SPINE,
    BW_ROLE_CHEST,
    BW_ROLE_UPPER_CHEST,
    BW_ROLE_NECK,
    BW_ROLE_HEAD,
    BW_ROLE_LEFT_UPPER_LEG,
    BW_ROLE_LEFT_LOWER_LEG,
    BW_ROLE_LEFT_FOOT,
    BW_ROLE_LEFT_TOES,
    BW_ROLE_LEFT_SHOULDER,
    BW_ROLE_LEFT_UPPER_ARM,
    BW_ROLE_LEFT_LOWER_ARM,
    BW_ROLE_LEFT_HAND,
    BW_ROLE_LEFT_FINGERS,
    BW_ROLE_RIGHT_UPPER_LEG = BW_ROLE_LEFT_FINGERS + 15,
    BW_ROLE_RIGHT_LOWER_LEG,
    BW_ROLE_RIGHT_FOOT,
    BW_ROLE_RIGHT_TOES,
    BW_ROLE_RIGHT_SHOULDER,
    BW_ROLE_RIGHT_UPPER_ARM,
    BW_ROLE_RIGHT_LOWER_ARM,
    BW_ROLE_RIGHT_HAND,
    BW_ROLE_RIGHT_FINGERS,
} bw_role;

#define BW_ROLE_COUNT 52

// A humanoid needs hips, upper and lower arms, upper and lower legs, and feet.
typedef struct bw_humanoid {
    uint32_t size;
    uint32_t joints[BW_ROLE_COUNT]; // For each role, a joint or BW_NONE.
} bw_humanoid;
BW_DEFINE_DEFAULT(bw_humanoid)

// As VRM 1.0 spells it, such as "leftUpperArm". Null past the last role.
BW_API const char *bw_role_name(uint32_t role);

// Gives the roles to joints by their names and places. The error names a role that it cannot fill.
BW_API bw_status bw_model_find_humanoid(const bw_model *model, bw_humanoid *humanoid,
                                        bw_error *error);

// Adds a clip in which the model moves as `source` does in `clip`. The two may differ in rest pose,
// joint axes, facing, up, unit and proportions. Limbs point as the source's do, and the hips'
// travel is scaled by the legs' length. Joints with no role stay at rest on their parents.
BW_API bw_status bw_model_retarget_clip(bw_model *model, const bw_humanoid *humanoid,
                                        const char *name, const bw_model *source,
                                        const bw_humanoid *source_humanoid, uint32_t clip,
                                        bw_error *error);

// Adds a loop to try cloth with. A humanoid walks, turns and jumps. When that is null, the whole
// model sways, turns about y and hops along it.
BW_API bw_status bw_model_add_test_clip(bw_model *model, const bw_humanoid *humanoid,
                                        const char *name, bw_error *error);

#endif
