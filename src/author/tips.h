// Where a chain's last joint points.
#ifndef BILLOW_AUTHOR_TIPS_H
#define BILLOW_AUTHOR_TIPS_H

#include "author/cook.h"

// In metres. A shorter bone has no direction.
#define BWI_SHORTEST_BONE 1e-5f

typedef struct bwi_tip_rule {
    bool is_given;
    enum { BWI_TIP_CHOSEN, BWI_TIP_LENGTH, BWI_TIP_OFFSET } form; // No tip is an offset of 0.
    float length;
    bw_vec3 offset;
} bwi_tip_rule;

bool bwi_read_tip_rule(bwi_cook *cook, bw_value value, bwi_tip_rule *rule);

// From the joint to its tip in the rest space, or zero for none. `before` is the joint before it
// in its chain, or BW_NONE.
bw_vec3 bwi_place_tip(const bwi_cook *cook, const bwi_tip_rule *rule, uint32_t joint,
                      uint32_t before);

#endif
