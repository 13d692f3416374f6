// Colliders for the parts of the body that the garments can reach.
#include "author/stages.h"

#include "author/capsules.h"
#include "author/clearance.h"
#include "author/colliders.h"
#include "author/hulls.h"
#include "author/values.h"

enum { FITTED_POINTS = 256, SMALL_PROP = 30 };

// A part is round if one capsule misses none of it by more than this share of its radius.
static const float roundness = 0.08f;

typedef struct fitter {
    bwi_cook *cook;
    bw_value list;
    const bool *carries; // For each joint.
    const bwi_flesh *flesh;
    bwi_clearance room; // For the part in hand.
    float price;        // Of a capsule.
} fitter;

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

// Adds a collider that is named after its joint, and gives the map from the rest space to its own.
static bw_value start_collider(const fitter *work, uint32_t joint, const char *shape,
                               bwi_affine *to_joint) {
    bwi_cook *cook = work->cook;
    bwi_affine to_rest = bwi_collider_to_rest(cook, joint);
    *to_joint = bwi_affine_inverse(&to_rest);
    bw_value object = bw_setup_set_object(cook->setup, work->list, NULL);
    bw_setup_set_text(cook->setup, object, "name", cook->outfit->skeleton.view.names[joint]);
    bw_setup_set_text(cook->setup, object, "shape", shape);
    bw_setup_set_text(cook->setup, object, "joint", cook->outfit->skeleton.view.names[joint]);
    return object;
}

// Returns whether enough of the capsule is left to be worth its cost.
static bool clear_of_cloth(const fitter *work, bwi_shape *capsule) {
    float girth = capsule->radius + capsule->end_radius;
    for (uint32_t i = 0; i < work->room.count; i++) {
        bwi_capsule_yield(capsule, work->room.points[i], work->room.gaps[i]);
        if (bwi_capsule_distance(capsule, work->room.points[i]) < BWI_LEAST_CLEARANCE / 2) {
            return false;
        }
    }
    return capsule->radius + capsule->end_radius > max_float(girth / 3, BWI_LEAST_CLEARANCE);
}

// Its first end is the one at the joint, since cloth that it pierces slides off the other.
static void write_capsule(const fitter *work, uint32_t joint, bwi_shape capsule) {
    if (!clear_of_cloth(work, &capsule)) {
        return;
    }
    bwi_affine to_joint;
    bw_value object = start_collider(work, joint, "capsule", &to_joint);
    bw_vec3 ends[2] = {affine_point(&to_joint, capsule.center),
                       affine_point(&to_joint, capsule.end)};
    float radii[2] = {capsule.radius, capsule.end_radius};
    int first = vec3_length(ends[1]) < 0.99f * vec3_length(ends[0]);
    bwi_write_vec3(work->cook, object, "center", ends[first]);
    bwi_write_real(work->cook, object, "radius", radii[first]);
    bwi_write_vec3(work->cook, object, "end", ends[!first]);
    bwi_write_real(work->cook, object, "end_radius", radii[!first]);
}

static void write_hull(const fitter *work, uint32_t joint, bwi_polytope *hull) {
    float volume = bwi_polytope_volume(hull);
    float size = bounds_diagonal(bounds_of(hull->vertices, hull->vertex_count));
    if (!bwi_polytope_yield(hull, &work->room) ||
        bwi_polytope_volume(hull) < max_float(volume / 8, size * size * BWI_LEAST_CLEARANCE / 4)) {
        return;
    }
    bwi_affine to_joint;
    bw_value object = start_collider(work, joint, "hull", &to_joint);
    bw_value points = bw_setup_set_list(work->cook->setup, object, "points");
    for (uint32_t i = 0; i < hull->vertex_count; i++) {
        bwi_write_vec3(work->cook, points, NULL, affine_point(&to_joint, hull->vertices[i]));
    }
}

// Returns false if the part is flat, and so has no hull.
static bool fit_hulls(const fitter *work, uint32_t joint, const bwi_flesh *part) {
    uint32_t count = part->count + part->corner_count;
    bw_vec3 *points = bwi_new(&work->cook->scratch, bw_vec3, 2 * (size_t)count + 1);
    bwi_hulls hulls = {0};
    for (uint32_t i = 0; points && i < count; i++) {
        points[i] = i < part->count ? part->points[i] : part->corners[i - part->count];
    }
    if (points) {
        bwi_fit_hulls(&hulls, points, points + count, count);
    }
    for (uint32_t i = 0; i < hulls.count; i++) {
        write_hull(work, joint, &hulls.shapes[i]);
    }
    bwi_arena_release(&work->cook->scratch, points);
    return hulls.count > 0;
}

static bool is_round(const bwi_capsules *fit, const bwi_flesh *part) {
    const bwi_shape *capsule = &fit->shapes[0];
    float allowed = roundness * (capsule->radius + capsule->end_radius) / 2;
    for (uint32_t i = 0; fit->count == 1 && i < part->count; i++) {
        if (fabsf(bwi_capsule_distance(capsule, part->points[i])) > allowed) {
            return false;
        }
    }
    return fit->count == 1;
}

// A surface shows every corner of the body that comes through it, and so needs hulls. Strands hide
// nothing, and slide better over capsules, which also cost less.
static void fit_part(fitter *work, uint32_t joint, const bwi_flesh *part) {
    bwi_cook *cook = work->cook;
    bool is_reached = false;
    bool is_covered = false;
    for (uint32_t i = 0; part->count > 0 && !is_covered && i < cook->garment_count; i++) {
        const bwi_garment *garment = &cook->garments[i];
        if (bwi_meets_fitted(cook, garment) &&
            can_reach(garment, part, pivot_of(cook, work->carries, joint))) {
            is_reached = true;
            is_covered = garment->pattern->info.triangle_count > 0;
        }
    }
    bwi_bounds bounds = bounds_of(part->points, part->count);
    bounds = bounds_grown(bounds, bounds_diagonal(bounds) / 4);
    if (!is_reached || !bwi_find_clearance(cook, work->flesh, joint, bounds, &work->room)) {
        return;
    }
    bw_vec3 points[FITTED_POINTS];
    uint32_t count = min_u32(part->count, FITTED_POINTS);
    for (uint32_t i = 0; i < count; i++) {
        points[i] = part->points[(uint64_t)i * part->count / count];
    }
    bwi_capsules fit = bwi_fit_capsules(points, count, work->price);
    if (is_covered && !is_round(&fit, part) && fit_hulls(work, joint, part)) {
        return;
    }
    for (uint32_t i = 0; i < fit.count; i++) {
        write_capsule(work, joint, fit.shapes[i]);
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
    uint32_t joint_count = cook->outfit->skeleton.view.joint_count;
    fitter work = {cook, .flesh = flesh, .carries = find_carriers(cook),
                   .price = size_of(flesh, joint_count) / 1000};
    const bwi_flesh *props = bwi_find_props(cook, flesh);
    if (!work.carries || !props) {
        return false;
    }
    work.list = bw_setup_set_list(cook->setup, bw_setup_root(cook->setup), "colliders");
    for (uint32_t joint = 0; joint < joint_count; joint++) {
        fit_part(&work, joint, &flesh[joint]);
        if (props[joint].count >= SMALL_PROP) {
            fit_part(&work, joint, &props[joint]);
        }
    }
    return cook_has_memory(cook);
}
