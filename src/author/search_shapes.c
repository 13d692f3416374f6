// Whether a part of a model hangs loose, judged by its shape and its skin. A name only lowers or
// raises the bar. Lengths are fractions of the figure's height.
#include "author/search.h"

#include "mesh/scatter.h"
#include "mesh/triangle.h"

enum { SPOTS = 96 };

// Each is a share of the part's area.
typedef struct traits {
    float upright;
    float thin;
    float on_chains;
    float on_limbs;
    float on_head;
    float top_gap;    // The least distance from its upper third to the rest of the figure.
    float bottom_gap; // The mean, from its lower third.
} traits;

static bool is_under(const bwi_search *search, uint32_t joint, bw_role role) {
    uint32_t top = search_joint(search, role);
    return top != BW_NONE &&
           bwi_skeleton_is_within(bw_model_skeleton(search->cook->model), joint, top);
}

static bw_vec3 place_of_role(const bwi_search *search, bw_role role) {
    return search->cook->stance.joints[search_joint(search, role)].origin;
}

// Behind it there is only its own lining, or nothing. A sleeve or a pack has its other side there.
static bool is_thin(const bwi_search *search, const bwi_part *part, bw_vec3 point, bw_vec3 normal) {
    bw_vec3 inward = vec3_scale(normal, -1);
    bw_vec3 start = vec3_add_scaled(point, inward, search->height / 10000);
    float depth = bwi_cast_ray(&part->tree, start, inward).distance;
    return depth < search->height / 80 || depth == INFINITY;
}

static traits measure(const bwi_search *search, const bwi_part *part, const bwi_spot *spots,
                      bwi_extent extent) {
    traits found = {.top_gap = INFINITY};
    float low_count = 0;
    for (const bwi_spot *spot = spots; spot < spots + SPOTS; spot++) {
        bw_vec3 normal = vec3_unit(triangle_cross(part->tree.positions, spot->corners));
        uint32_t joint = bwi_surface_skin(search->cook, part->surface, spot->corners[0]).sources[0];
        const float share = 1.0f / SPOTS;
        found.upright += fabsf(vec3_dot(normal, search->up)) < 0.7f ? share : 0;
        found.thin += is_thin(search, part, spot->point, normal) ? share : 0;
        found.on_chains += search->swings[joint] ? share : 0;
        found.on_head += is_under(search, joint, BW_ROLE_HEAD) ? share : 0;
        found.on_limbs += is_under(search, joint, BW_ROLE_LEFT_UPPER_ARM) ||
                                  is_under(search, joint, BW_ROLE_RIGHT_UPPER_ARM) ||
                                  is_under(search, joint, BW_ROLE_LEFT_LOWER_LEG) ||
                                  is_under(search, joint, BW_ROLE_RIGHT_LOWER_LEG)
                              ? share
                              : 0;
        float level = (vec3_dot(spot->point, search->up) - extent.low) / (extent.high - extent.low);
        float gap = bwi_closest_point(part->rest, spot->point).distance / search->height;
        found.top_gap = level > 0.67f ? min_float(found.top_gap, gap) : found.top_gap;
        found.bottom_gap += level < 0.33f ? gap : 0;
        low_count += level < 0.33f ? 1.0f : 0;
    }
    found.bottom_gap /= max_float(low_count, 1);
    return found;
}

static float cast(const bwi_part *part, bw_vec3 origin, bw_vec3 direction) {
    return bwi_cast_ray(&part->tree, origin, vec3_unit(direction)).distance;
}

// Part way down the thighs, there is cloth outside each and none between them. A coat may be open
// in front. What is closed below is a torso. The rays are tilted to
// miss a middle seam.
static bool rings_both_legs(const bwi_search *search, const bwi_part *part) {
    bw_vec3 left = vec3_lerp(place_of_role(search, BW_ROLE_LEFT_UPPER_LEG),
                             place_of_role(search, BW_ROLE_LEFT_LOWER_LEG), 0.4f);
    bw_vec3 right = vec3_lerp(place_of_role(search, BW_ROLE_RIGHT_UPPER_LEG),
                              place_of_role(search, BW_ROLE_RIGHT_LOWER_LEG), 0.4f);
    bw_vec3 middle = vec3_lerp(left, right, 0.5f);
    bw_vec3 side = vec3_unit(vec3_sub(left, right));
    bw_vec3 front = vec3_add_scaled(vec3_cross(side, search->up), side, 0.2f);
    float reach = vec3_distance(middle, left);
    float to_left = cast(part, middle, vec3_add_scaled(side, front, 0.03f));
    float to_right = cast(part, middle, vec3_add_scaled(vec3_scale(side, -1), front, 0.03f));
    float across = min_float(cast(part, middle, front), cast(part, middle, vec3_scale(front, -1)));
    return min_float(to_left, to_right) > reach && max_float(to_left, to_right) < INFINITY &&
           across < INFINITY && cast(part, middle, vec3_scale(search->up, -1)) == INFINITY;
}

static bool covers_the_hips(const bwi_search *search, bwi_extent extent) {
    bw_vec3 hip = place_of_role(search, BW_ROLE_LEFT_UPPER_LEG);
    bw_vec3 thigh = vec3_lerp(hip, place_of_role(search, BW_ROLE_LEFT_LOWER_LEG), 0.3f);
    return extent.low < vec3_dot(thigh, search->up) && extent.high > vec3_dot(hip, search->up);
}

static bwi_verdict judge_hair(const bwi_search *search, const bwi_part *part, bwi_extent extent) {
    bool is_named = part->hint->kind == BWI_HINT_HAIR;
    if (search_joint(search, BW_ROLE_HEAD) == BW_NONE) {
        return (bwi_verdict){true, true, "it is named as hair"};
    }
    float drop = vec3_dot(place_of_role(search, BW_ROLE_HEAD), search->up) - extent.low;
    if (drop < search->height * (is_named ? 0.05f : 0.12f)) {
        return (bwi_verdict){.reason = "it lies on the head, and too little of it hangs"};
    }
    return (bwi_verdict){true, true,
                         is_named ? "it is named as hair, and hangs below the head"
                                  : "it follows the head, and hangs far below it"};
}

static bool hangs_as_sheet(const traits *found, float height) {
    return height > 0.2f && found->upright > 0.7f && found->thin > 0.7f && found->on_limbs < 0.3f &&
           found->top_gap < 0.05f && found->bottom_gap > 0.02f;
}

static bwi_verdict judge_cloth(const bwi_search *search, const bwi_part *part, const traits *found,
                               bwi_extent extent) {
    float height = (extent.high - extent.low) / search->height;
    bool is_human = search_joint(search, BW_ROLE_HIPS) != BW_NONE;
    bool is_named = part->hint->kind != BWI_HINT_NONE;
    if (is_human && rings_both_legs(search, part)) {
        return (bwi_verdict){true, .reason = "it goes round both legs, as a skirt does"};
    }
    if (is_human && part->hint->kind == BWI_HINT_SKIRTED && covers_the_hips(search, extent)) {
        return (bwi_verdict){true,
                             .reason = "it is named as a dress or a coat, and reaches the thighs"};
    }
    if (hangs_as_sheet(found, height)) {
        return (bwi_verdict){true, .reason = "it is a thin sheet that hangs clear of the body"};
    }
    if (height > 0.1f && (part->hint->kind == BWI_HINT_SHEET || (is_named && !is_human))) {
        return (bwi_verdict){true, .reason = "it is named as cloth, and is long enough to swing"};
    }
    if (found->on_limbs > 0.5f) {
        return (bwi_verdict){.reason = "it follows the limbs"};
    }
    return (bwi_verdict){.reason = height > 0.1f ? "it is solid, or lies on the body"
                                                 : "it is too short to swing"};
}

bwi_verdict bwi_judge_part(const bwi_search *search, const bwi_part *part) {
    const bwi_triangle_tree *tree = &part->tree;
    bwi_spot spots[SPOTS];
    float area = bwi_scatter(tree->positions, tree->triangles, tree->triangle_count, spots, SPOTS);
    bwi_extent extent =
        bwi_extent_of(tree->positions, tree->triangles, tree->triangle_count, search->up);
    if (part->hint->kind == BWI_HINT_RIGID) {
        return (bwi_verdict){.reason = "it is named as something rigid"};
    }
    if (!(area > 0 && extent.high > extent.low)) {
        return (bwi_verdict){.reason = "it has no height"};
    }
    traits found = measure(search, part, spots, extent);
    if (found.on_chains > 0.1f) {
        return (bwi_verdict){.reason = "a chain swings it already"};
    }
    if (part->hint->kind == BWI_HINT_HAIR || (found.on_head > 0.9f && !part->hint->kind)) {
        return judge_hair(search, part, extent);
    }
    return judge_cloth(search, part, &found, extent);
}
