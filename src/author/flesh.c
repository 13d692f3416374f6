#include "author/flesh.h"

#include "author/surface.h"
#include "mesh/scatter.h"
#include "mesh/triangle.h"

enum {
    BODY_SAMPLES = 6000,
    SMALL_PART = BODY_SAMPLES / 200,
    SMALL_LIMB = BODY_SAMPLES / 80, // A joint and all its descendants.
    BONE_STATIONS = 8,
    STATION_RAYS = 8,
};

typedef struct sampler {
    bwi_cook *cook;
    const bwi_body *body;
    const bwi_skeleton *skeleton;
    bwi_flesh *flesh;
    bool *deforms;         // For each joint: it, or an ancestor, moves the body or a garment.
    uint32_t *limb_counts; // Its points, and those of its descendants.
    double area;           // Of the whole body.
} sampler;

static void append(bwi_cook *cook, bw_vec3 **list, uint32_t *count, bw_vec3 point) {
    bw_vec3 *points = bwi_arena_reserve(&cook->scratch, *list, *count + 1, sizeof *points);
    if (points) {
        *list = points;
        points[(*count)++] = point;
    }
}

static void add_point(sampler *work, uint32_t joint, bw_vec3 point) {
    append(work->cook, &work->flesh[joint].points, &work->flesh[joint].count, point);
}

static void add_corner(sampler *work, uint32_t joint, bw_vec3 point) {
    append(work->cook, &work->flesh[joint].corners, &work->flesh[joint].corner_count, point);
}

static uint32_t heaviest_joint(const bwi_blend skins[3], const float weights[3]) {
    bwi_blend mixed = {0};
    for (int corner = 0; corner < 3; corner++) {
        const bwi_blend *skin = &skins[corner];
        for (uint32_t i = 0; i < min_u32(skin->count, BW_MAX_INFLUENCES / 3); i++) {
            bwi_blend_add(&mixed, skin->sources[i], skin->weights[i] * weights[corner]);
        }
    }
    return mixed.sources[0];
}

// By area, since vertices crowd into faces and fingers and leave a thigh nearly bare.
static void sample_surface(sampler *work, const bwi_surface *surface) {
    bool *is_listed = bwi_new(&work->cook->scratch, bool, surface->vertex_count);
    for (size_t i = 0; i < surface->triangle_count; i++) {
        work->area += triangle_area(surface->positions, surface->triangles + 3 * i);
    }
    double covered = 0;
    uint32_t taken = 0;
    for (size_t i = 0; is_listed && i < surface->triangle_count; i++) {
        const uint32_t *corners = surface->triangles + 3 * i;
        covered += triangle_area(surface->positions, corners);
        bwi_blend skins[3];
        for (int corner = 0; corner < 3; corner++) {
            skins[corner] = bwi_surface_skin(work->cook, surface, corners[corner]);
            if (!is_listed[corners[corner]]) {
                is_listed[corners[corner]] = true;
                add_corner(work, skins[corner].sources[0], surface->positions[corners[corner]]);
            }
        }
        while ((taken + 0.5) * work->area < covered * BODY_SAMPLES) {
            float weights[3];
            bwi_spread_weights(++taken, weights);
            add_point(work, heaviest_joint(skins, weights),
                      triangle_point(surface->positions, corners, weights));
        }
    }
}

static void mark_joints(sampler *work) {
    const bw_skeleton *view = &work->skeleton->view;
    for (uint32_t i = 0; i < work->cook->garment_count; i++) {
        const bwi_pattern *pattern = work->cook->garments[i].pattern;
        for (uint32_t bone = 0; bone < pattern->bone_count; bone++) {
            work->deforms[pattern->bones[bone].joint] = true;
        }
    }
    for (uint32_t i = 0; i < view->joint_count; i++) {
        uint32_t joint = work->skeleton->order[i];
        uint32_t parent = view->parents[joint];
        work->deforms[joint] |=
            work->flesh[joint].count || (parent != BW_NONE && work->deforms[parent]);
    }
    for (uint32_t i = view->joint_count; i-- > 0;) {
        uint32_t joint = work->skeleton->order[i];
        work->limb_counts[joint] += work->flesh[joint].count;
        if (view->parents[joint] != BW_NONE) {
            work->limb_counts[view->parents[joint]] += work->limb_counts[joint];
        }
    }
}

// Where cloth surrounds a point of a bone and the body does not, adds a ring that fits inside,
// and returns true.
static bool restore_ring(sampler *work, const bwi_triangle_tree *cloth, uint32_t joint,
                         bw_vec3 center, bw_vec3 axis, float widest) {
    bw_vec3 ring[STATION_RAYS];
    uint32_t cloth_hits = 0;
    uint32_t body_hits = 0;
    for (int i = 0; i < STATION_RAYS; i++) {
        float angle = 2 * BWI_PI * ((float)i + 0.5f) / STATION_RAYS;
        bw_vec3 ray = quat_rotate(bwi_quat_from_rotation_vector(vec3_scale(axis, angle)),
                                  vec3_perpendicular(axis));
        float to_cloth = bwi_cast_ray(cloth, center, ray).distance;
        cloth_hits += to_cloth < INFINITY;
        body_hits += bwi_cast_ray(&work->body->tree, center, ray).distance < to_cloth;
        ring[i] = vec3_add_scaled(center, ray, min_float(widest, 0.85f * to_cloth));
    }
    bool is_hidden = 2 * cloth_hits > STATION_RAYS && 2 * body_hits < STATION_RAYS;
    for (int i = 0; is_hidden && i < STATION_RAYS; i++) {
        add_point(work, joint, ring[i]);
    }
    return is_hidden;
}

static float distance_to_hem(const bwi_garment *garment, bw_vec3 point) {
    const bw_cloth_info *info = &garment->pattern->info;
    float nearest = INFINITY;
    for (uint32_t corner = 0; corner < 3 * info->triangle_count; corner++) {
        uint32_t particle = info->triangles[corner];
        if (garment->particle_topology.twins[corner] == BW_NONE && !info->fixed[particle]) {
            nearest = min_float(nearest, vec3_distance(info->rest_positions[particle], point));
        }
    }
    return nearest;
}

// A hidden limb is as thick as the body where it next shows, and thickens toward its root, as a
// thigh does. If that end is hidden too, it has the girth of a leg on a body of this size.
static void restore_bone(sampler *work, bwi_garment *garment, const bwi_triangle_tree *cloth,
                         uint32_t joint, uint32_t child) {
    bw_vec3 start = work->cook->stance.joints[joint].origin;
    bw_vec3 end = work->cook->stance.joints[child].origin;
    float shown = bwi_closest_point(&work->body->tree, end).distance;
    float leg_radius = sqrtf((float)work->area) / 16;
    for (int i = 0; vec3_distance(start, end) > leg_radius / 4 && i < BONE_STATIONS; i++) {
        float along = ((float)i + 0.5f) / BONE_STATIONS;
        bw_vec3 center = vec3_lerp(start, end, along);
        float widest = min_float(shown * lerp_float(2.2f, 1.2f, along), leg_radius);
        if (restore_ring(work, cloth, joint, center, vec3_unit(vec3_sub(end, start)), widest)) {
            garment->cover = min_float(garment->cover, distance_to_hem(garment, center));
        }
    }
}

// The bones from a pelvis to its legs run across the body, and are no limbs to put flesh around.
static bool is_a_fork(const sampler *work, uint32_t joint) {
    const bw_skeleton *view = &work->skeleton->view;
    uint32_t limbs = 0;
    for (uint32_t child = 0; child < view->joint_count; child++) {
        limbs += view->parents[child] == joint &&
                 work->limb_counts[child] >= work->flesh[child].count + SMALL_LIMB;
    }
    return limbs > 1;
}

static bool restore_under(sampler *work, bwi_garment *garment) {
    const bw_skeleton *view = &work->skeleton->view;
    garment->cover = INFINITY;
    bwi_triangle_tree cloth;
    const bw_cloth_info *info = &garment->pattern->info;
    if (!bwi_triangle_tree_build(&cloth, info->rest_positions, info->triangles,
                                 info->triangle_count, &work->cook->scratch)) {
        return false;
    }
    for (uint32_t child = 0; child < view->joint_count; child++) {
        uint32_t joint = view->parents[child];
        if (joint != BW_NONE && work->deforms[joint] && work->limb_counts[child] > 0 &&
            !is_a_fork(work, joint)) {
            restore_bone(work, garment, &cloth, joint, child);
        }
    }
    return true;
}

static void merge_small_parts(sampler *work) {
    for (uint32_t i = work->skeleton->view.joint_count; i-- > 0;) {
        uint32_t joint = work->skeleton->order[i];
        uint32_t parent = work->skeleton->view.parents[joint];
        bwi_flesh *part = &work->flesh[joint];
        if (part->count >= SMALL_PART && work->limb_counts[joint] >= SMALL_LIMB) {
            continue;
        }
        // Only the part next to the parent keeps its place on it. Fingertips curl away.
        bool is_kept =
            parent != BW_NONE && work->deforms[parent] && work->limb_counts[parent] >= SMALL_LIMB;
        for (uint32_t p = 0; is_kept && p < part->count; p++) {
            add_point(work, parent, part->points[p]);
        }
        for (uint32_t p = 0; is_kept && p < part->corner_count; p++) {
            add_corner(work, parent, part->corners[p]);
        }
        part->count = 0;
    }
}

bwi_flesh *bwi_sample_flesh(bwi_cook *cook, const bwi_surface *surface) {
    uint32_t joint_count = cook->outfit->skeleton.view.joint_count;
    sampler work = {cook, .flesh = bwi_new(&cook->scratch, bwi_flesh, joint_count)};
    if (work.flesh) {
        sample_surface(&work, surface);
    }
    return cook_has_memory(cook) ? work.flesh : NULL;
}

bwi_flesh *bwi_find_flesh(bwi_cook *cook, const bwi_body *body) {
    uint32_t joint_count = cook->outfit->skeleton.view.joint_count;
    sampler work = {cook, body, .skeleton = &cook->outfit->skeleton};
    work.flesh = bwi_new(&cook->scratch, bwi_flesh, joint_count);
    work.deforms = bwi_new(&cook->scratch, bool, joint_count);
    work.limb_counts = bwi_new(&cook->scratch, uint32_t, joint_count);
    if (!cook_has_memory(cook)) {
        return NULL;
    }
    sample_surface(&work, &body->surface);
    mark_joints(&work);
    for (uint32_t i = 0; i < cook->garment_count; i++) {
        bwi_garment *garment = &cook->garments[i];
        bool covers = garment->pattern->info.triangle_count > 0 && !is_spring(garment);
        if (covers && !restore_under(&work, garment)) {
            return NULL;
        }
    }
    merge_small_parts(&work);
    return cook_has_memory(cook) ? work.flesh : NULL;
}
