// Colliders for the parts of the body that the garments can reach.
#include "author/stages.h"

#include "author/capsules.h"
#include "author/colliders.h"
#include "author/flesh.h"
#include "author/values.h"

enum { FITTED_POINTS = 256 };

// In metres, between a capsule and the cloth at rest. It is more than writing the capsule rounds.
static const float clearance = 0.002f;

// Fitted colliders have no names, so a garment that lists its colliders meets none of them.
static bool meets_fitted(const bwi_cook *cook, const bwi_garment *garment) {
    return !value_of(cook, garment->value, "colliders").id;
}

static void mark_upward(const bw_skeleton *skeleton, uint32_t joint, bool *marks) {
    for (; joint != BW_NONE && !marks[joint]; joint = skeleton->parents[joint]) {
        marks[joint] = true;
    }
}

// Marks the joints that move a garment, and their ancestors.
static bool *find_carriers(bwi_cook *cook) {
    const bw_skeleton *skeleton = &cook->outfit->skeleton.view;
    bool *carries = bwi_new(&cook->scratch, bool, skeleton->joint_count);
    for (uint32_t i = 0; carries && i < cook->garment_count; i++) {
        const bwi_pattern *pattern = cook->garments[i].pattern;
        for (uint32_t bone = 0; bone < pattern->bone_count; bone++) {
            mark_upward(skeleton, pattern->bones[bone].joint, carries);
        }
        for (uint32_t p = 0; pattern->info.joints && p < pattern->info.particle_count; p++) {
            mark_upward(skeleton, pattern->info.joints[p], carries);
        }
    }
    return carries;
}

// Where the limb that this joint is in leaves the joints that carry the garments.
static bw_vec3 pivot_of(const bwi_cook *cook, const bool *carries, uint32_t joint) {
    const uint32_t *parents = cook->outfit->skeleton.view.parents;
    while (parents[joint] != BW_NONE && !carries[parents[joint]]) {
        joint = parents[joint];
    }
    return cook->stance.joints[joint].origin;
}

// Both the limb and the cloth may swing through about 45 degrees toward each other. A chain
// reaches no further than its length from its root.
static bool can_reach(const bwi_garment *garment, const bwi_flesh *part, bw_vec3 pivot) {
    const bw_cloth_info *info = &garment->pattern->info;
    bwi_bounds bounds = bounds_of(part->points, part->count);
    float lever = vec3_distance(pivot, vec3_lerp(bounds.lower, bounds.upper, 0.5f));
    for (uint32_t i = 0; i < info->particle_count; i++) {
        bwi_geodesic hang = garment->hang[i];
        bw_vec3 from = info->rest_positions[info->joints ? hang.source : i];
        float swing = info->joints ? 0.6f * lever + hang.distance : 0.75f * (lever + hang.distance);
        if (!info->fixed[i] && bounds_distance(bounds, from) < swing) {
            return true;
        }
    }
    return false;
}

// Returns whether enough of the capsule is left to be worth its cost.
static bool clear_of_cloth(const bwi_cook *cook, bwi_shape *capsule) {
    float girth = capsule->radius + capsule->end_radius;
    for (uint32_t g = 0; g < cook->garment_count; g++) {
        const bw_cloth_info *info = &cook->garments[g].pattern->info;
        uint32_t count = meets_fitted(cook, &cook->garments[g]) ? info->particle_count : 0;
        for (uint32_t i = 0; i < count; i++) {
            if (info->fixed[i]) {
                continue;
            }
            bwi_capsule_yield(capsule, info->rest_positions[i], clearance);
            if (bwi_shape_distance(capsule, info->rest_positions[i]) < clearance / 2) {
                return false;
            }
        }
    }
    return capsule->radius + capsule->end_radius > max_float(girth / 3, clearance);
}

static void write_capsule(bwi_cook *cook, bw_value list, uint32_t joint, const bwi_shape *capsule) {
    bwi_affine to_rest = bwi_collider_to_rest(cook, joint);
    bwi_affine to_joint = bwi_affine_inverse(&to_rest);
    bw_value object = bw_setup_set_object(cook->setup, list, NULL);
    bw_setup_set_text(cook->setup, object, "shape", "capsule");
    bw_setup_set_text(cook->setup, object, "joint", cook->outfit->skeleton.view.names[joint]);
    bwi_write_vec3(cook, object, "center", affine_point(&to_joint, capsule->center));
    bwi_write_real(cook, object, "radius", capsule->radius);
    bwi_write_vec3(cook, object, "end", affine_point(&to_joint, capsule->end));
    bwi_write_real(cook, object, "end_radius", capsule->end_radius);
}

static void fit_part(bwi_cook *cook, bw_value list, uint32_t joint, const bwi_flesh *part,
                     float price) {
    bw_vec3 points[FITTED_POINTS];
    uint32_t count = min_u32(part->count, FITTED_POINTS);
    for (uint32_t i = 0; i < count; i++) {
        points[i] = part->points[(uint64_t)i * part->count / count];
    }
    bwi_capsules fit = bwi_fit_capsules(points, count, price);
    for (uint32_t i = 0; i < fit.count; i++) {
        if (clear_of_cloth(cook, &fit.shapes[i])) {
            write_capsule(cook, list, joint, &fit.shapes[i]);
        }
    }
}

static float size_of(const bwi_flesh *flesh, uint32_t joint_count) {
    bwi_bounds bounds = bounds_empty();
    for (uint32_t joint = 0; joint < joint_count; joint++) {
        for (uint32_t i = 0; i < flesh[joint].count; i++) {
            bounds = bounds_with(bounds, flesh[joint].points[i]);
        }
    }
    return bounds_diagonal(bounds);
}

bool bwi_choose_colliders(bwi_cook *cook, const bwi_flesh *flesh) {
    if (!cook_is_open(cook, bw_setup_root(cook->setup), "colliders")) {
        return true;
    }
    const bool *carries = find_carriers(cook);
    if (!carries) {
        return false;
    }
    float size = size_of(flesh, cook->outfit->skeleton.view.joint_count);
    bw_value list = bw_setup_set_list(cook->setup, bw_setup_root(cook->setup), "colliders");
    for (uint32_t joint = 0; joint < cook->outfit->skeleton.view.joint_count; joint++) {
        bool is_reached = false;
        for (uint32_t i = 0; flesh[joint].count && !is_reached && i < cook->garment_count; i++) {
            is_reached =
                meets_fitted(cook, &cook->garments[i]) &&
                can_reach(&cook->garments[i], &flesh[joint], pivot_of(cook, carries, joint));
        }
        if (is_reached) {
            fit_part(cook, list, joint, &flesh[joint], size / 1000);
        }
    }
    return true;
}
