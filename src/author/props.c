// Props: the rigid meshes that a skinned body wears or holds.
#include "author/flesh.h"

#include "author/surface.h"

// Whether a joint goes where some part of the body does. Scenery does not.
static bool is_on_body(const bwi_cook *cook, const bwi_flesh *body, uint32_t joint) {
    const uint32_t *parents = cook->outfit->skeleton.view.parents;
    while (joint != BW_NONE && body[joint].count == 0) {
        joint = parents[joint];
    }
    return joint != BW_NONE;
}

// Whether two props have at least this share of the smaller one's box in common.
static bool overlap(bwi_bounds a, bwi_bounds b) {
    const float share = 0.2f;
    const bwi_bounds both = {vec3_max(a.lower, b.lower), vec3_min(a.upper, b.upper)};
    bw_vec3 sizes[3] = {bounds_size(both), bounds_size(a), bounds_size(b)};
    float volumes[3];
    for (int i = 0; i < 3; i++) {
        volumes[i] = sizes[i].x * sizes[i].y * sizes[i].z;
    }
    return volumes[0] > share * min_float(volumes[1], volumes[2]);
}

// A file often has every weapon in one hand at once, for the game to show one of them.
static bool is_an_alternative(const bwi_cook *cook, const bwi_bounds *boxes, uint32_t joint) {
    const bw_skeleton *skeleton = &cook->outfit->skeleton.view;
    for (uint32_t other = 0; other < skeleton->joint_count; other++) {
        if (other != joint && skeleton->parents[other] == skeleton->parents[joint] &&
            overlap(boxes[joint], boxes[other])) {
            return true;
        }
    }
    return false;
}

bwi_flesh *bwi_find_props(bwi_cook *cook, const bwi_flesh *body) {
    uint32_t joint_count = cook->outfit->skeleton.view.joint_count;
    bwi_surface surface;
    bwi_flesh *props = bwi_gather_props(cook, &surface) ? bwi_sample_flesh(cook, &surface) : NULL;
    bwi_bounds *boxes = bwi_new(&cook->scratch, bwi_bounds, joint_count);
    if (!props || !boxes) {
        return NULL;
    }
    for (uint32_t joint = 0; joint < joint_count; joint++) {
        boxes[joint] = bounds_of(props[joint].corners, props[joint].corner_count);
    }
    for (uint32_t joint = 0; joint < joint_count; joint++) {
        if (props[joint].count > 0 &&
            (!is_on_body(cook, body, joint) || is_an_alternative(cook, boxes, joint))) {
            props[joint].count = 0;
        }
    }
    return props;
}
