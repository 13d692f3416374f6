// What a garment hangs from, which way it falls, and which colliders it meets.
#include "author/stages.h"

#include "author/values.h"
#include "base/suggest.h"

#include <string.h>

// The lowest joint that is above every root.
static uint32_t joint_above_roots(const bwi_cook *cook, const bw_cloth_info *info) {
    const bw_skeleton *skeleton = &cook->outfit->skeleton.view;
    uint32_t anchor = skeleton->parents[info->joints[0]];
    for (uint32_t i = 1; i < info->particle_count; i++) {
        while (info->parents[i] == BW_NONE && anchor != BW_NONE &&
               !bwi_skeleton_is_within(skeleton, info->joints[i], anchor)) {
            anchor = skeleton->parents[anchor];
        }
    }
    return anchor;
}

// The joint with most weight on the fixed particles. The others only break a tie.
static uint32_t heaviest_joint(bwi_cook *cook, const bwi_pattern *pattern) {
    double *totals = bwi_new(&cook->scratch, double, cook->outfit->skeleton.view.joint_count);
    uint32_t best = pattern->bones[0].joint;
    size_t count = (size_t)pattern->info.particle_count * pattern->skin.count;
    for (size_t i = 0; totals && i < count; i++) {
        uint32_t joint = pattern->bones[pattern->skin.sources[i]].joint;
        totals[joint] +=
            pattern->skin.weights[i] * (pattern->info.fixed[i / pattern->skin.count] ? 1 : 1e-9);
        best = totals[joint] > totals[best] ? joint : best;
    }
    bwi_arena_release(&cook->scratch, totals);
    return best;
}

static void choose_anchor(bwi_cook *cook, const bwi_garment *garment) {
    const bwi_pattern *pattern = garment->pattern;
    uint32_t joint = pattern_has_joints(pattern) ? joint_above_roots(cook, &pattern->info)
                                                 : heaviest_joint(cook, pattern);
    if (joint == BW_NONE) {
        bw_setup_set_boolean(cook->setup, garment->value, "anchor", false);
    } else {
        bw_setup_set_text(cook->setup, garment->value, "anchor",
                          cook->outfit->skeleton.view.names[joint]);
    }
}

static bool read_anchor(bwi_cook *cook, bw_value value, bwi_pattern *pattern) {
    pattern->anchor = BW_NONE;
    pattern->anchor_up = cook->outfit->up;
    bool is_false = bw_setup_type(cook->setup, value) == BW_VALUE_BOOLEAN &&
                    !bw_setup_boolean(cook->setup, value);
    if (!is_false && !bwi_read_joint(cook, value, &pattern->anchor)) {
        return false;
    }
    if (pattern->anchor != BW_NONE) {
        bwi_affine to_joint = bwi_affine_inverse(&cook->stance.joints[pattern->anchor]);
        pattern->anchor_up =
            vec3_unit_or(affine_vector(&to_joint, cook->outfit->up), cook->outfit->up);
    }
    return true;
}

bool bwi_hang(bwi_cook *cook, bwi_garment *garment) {
    if (cook_is_open(cook, garment->value, "anchor")) {
        choose_anchor(cook, garment);
    }
    // A spring is flesh, and lies inside the colliders that stand for the body.
    if (is_spring(garment) && cook_is_open(cook, garment->value, "colliders")) {
        bw_setup_set_list(cook->setup, garment->value, "colliders");
    }
    return read_anchor(cook, value_of(cook, garment->value, "anchor"), garment->pattern) &&
           bwi_read_direction(cook, value_of(cook, garment->value, "gravity_direction"),
                              &garment->pattern->gravity_direction);
}

static bool touch_named(bwi_cook *cook, bw_value value, bool *touches) {
    const bw_outfit *outfit = cook->outfit;
    const char *name = "";
    if (!bwi_read_text(cook, value, &name)) {
        return false;
    }
    bool found = false;
    for (uint32_t i = 0; i < outfit->collider_count; i++) {
        bool matches = *name && strcmp(outfit->colliders[i].name, name) == 0;
        touches[i] |= matches;
        found |= matches;
    }
    if (!found) {
        bwi_suggester suggester = bwi_suggest_start(name);
        for (uint32_t i = 0; i < outfit->collider_count; i++) {
            if (*outfit->colliders[i].name) {
                bwi_suggest_offer(&suggester, outfit->colliders[i].name);
            }
        }
        bwi_suggest_fail(&suggester, "collider", &cook->error);
        bwi_blame(cook, value);
    }
    return found;
}

bool bwi_mark_colliders(bwi_cook *cook, bw_value names, bool *marks) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < item_count(cook, names); i++) {
        ok = touch_named(cook, item_at(cook, names, i), marks);
    }
    return ok;
}

bool bwi_read_touches(bwi_cook *cook, bwi_garment *garment) {
    bw_value names = value_of(cook, garment->value, "colliders");
    if (!names.id) {
        return true;
    }
    bool *touches = bwi_new(&cook->outfit->arena, bool, cook->outfit->collider_count);
    garment->pattern->touches = touches;
    return touches && bwi_mark_colliders(cook, names, touches);
}
