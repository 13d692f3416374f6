// The bind pose. A file does not store it: inverse binds lead from a mesh's own space to its
// joints, and the nodes may stand in any pose. So each skin is placed in the model's space by one
// of its joints, and its other joints follow from the skin.
#include "author/stages.h"

#include "author/surface.h"
#include "author/values.h"
#include "mesh/bounds.h"

typedef struct placing {
    const bwi_skeleton *skeleton;
    bwi_affine *posed; // The joints as the nodes stand.
    bwi_affine *bound;
    bool *is_bound;
    uint32_t *depths;
    bool *weighted; // For each slot of the mesh in hand.
} placing;

static bool nearly_equal(const bwi_affine *a, const bwi_affine *b, float fraction) {
    float scale = affine_mean_scale(a);
    float axes = vec3_distance(a->x, b->x) + vec3_distance(a->y, b->y) + vec3_distance(a->z, b->z);
    return axes <= fraction * scale &&
           vec3_distance(a->origin, b->origin) <= fraction * max_float(scale, 1);
}

static bw_vec3 onto_nearest_axis(bw_vec3 v) {
    float length = vec3_length(v);
    return vec3(fabsf(v.x) > 0.75f * length ? copysignf(length, v.x) : 0,
                fabsf(v.y) > 0.75f * length ? copysignf(length, v.y) : 0,
                fabsf(v.z) > 0.75f * length ? copysignf(length, v.z) : 0);
}

// Removes the lean of a posed joint, and keeps quarter turns, such as that from Z up to Y up.
static bwi_affine upright(const bwi_affine *map) {
    bwi_affine snapped = {onto_nearest_axis(map->x), onto_nearest_axis(map->y),
                          onto_nearest_axis(map->z), map->origin};
    return affine_determinant(&snapped) * affine_determinant(map) > 0 ? snapped : *map;
}

static bwi_affine placed_by(const bw_mesh *mesh, uint32_t slot, const bwi_affine *joints) {
    bwi_affine inverse_bind = bwi_mesh_inverse_bind(mesh, slot);
    return affine_multiply(&joints[mesh->skin_joints[slot]], &inverse_bind);
}

// The slot nearest the root. Each filter may be null: one is by slot, and the other by joint.
static uint32_t highest_slot(const placing *work, const bw_mesh *mesh, const bool *slots,
                             const bool *joints) {
    uint32_t best = BW_NONE;
    for (uint32_t slot = 0; slot < mesh->skin_joint_count; slot++) {
        uint32_t joint = mesh->skin_joints[slot];
        if ((!slots || slots[slot]) && (!joints || joints[joint]) &&
            (best == BW_NONE || work->depths[joint] < work->depths[mesh->skin_joints[best]])) {
            best = slot;
        }
    }
    return best;
}

static bwi_affine place_skin(const placing *work, const bw_mesh *mesh) {
    uint32_t shared = highest_slot(work, mesh, work->weighted, work->is_bound);
    shared = shared == BW_NONE ? highest_slot(work, mesh, NULL, work->is_bound) : shared;
    uint32_t highest = highest_slot(work, mesh, work->weighted, NULL);
    if (shared != BW_NONE) {
        return placed_by(mesh, shared, work->bound);
    }
    bwi_affine map = placed_by(mesh, highest == BW_NONE ? 0 : highest, work->posed);
    for (uint32_t slot = 0; slot < mesh->skin_joint_count; slot++) {
        bwi_affine other = placed_by(mesh, slot, work->posed);
        if (work->weighted[slot] && !nearly_equal(&map, &other, 1e-2f)) {
            map = placed_by(mesh, highest_slot(work, mesh, NULL, NULL), work->posed);
            return upright(&map);
        }
    }
    return map;
}

static bwi_affine bind_skin(placing *work, const bw_mesh *mesh) {
    for (uint32_t slot = 0; slot < mesh->skin_joint_count; slot++) {
        work->weighted[slot] = false;
    }
    for (size_t i = 0; i < (size_t)mesh->vertex_count * mesh->influence_count; i++) {
        work->weighted[mesh->influences[i]] |= mesh->weights[i] > 0;
    }
    bwi_affine map = place_skin(work, mesh);
    bwi_affine identity = affine_identity();
    map = nearly_equal(&identity, &map, 1e-4f) ? identity : map;
    // Some exporters leave the inverse bind of a joint with no weight unset.
    for (uint32_t slot = 0; slot < mesh->skin_joint_count; slot++) {
        uint32_t joint = mesh->skin_joints[slot];
        bwi_affine inverse_bind = bwi_mesh_inverse_bind(mesh, slot);
        bool is_set = work->weighted[slot] || !nearly_equal(&identity, &inverse_bind, 0);
        if (is_set && !work->is_bound[joint]) {
            bwi_affine bind = bwi_affine_inverse(&inverse_bind);
            work->bound[joint] = affine_multiply(&map, &bind);
            work->is_bound[joint] = true;
        }
    }
    return map;
}

// A joint in no skin keeps its place on its parent.
static void bind_other_joints(placing *work) {
    const bw_skeleton *view = &work->skeleton->view;
    for (uint32_t i = 0; i < view->joint_count; i++) {
        uint32_t joint = work->skeleton->order[i];
        uint32_t parent = view->parents[joint];
        if (!work->is_bound[joint]) {
            bwi_affine local = bwi_affine_from_transform(&view->rest[joint]);
            work->bound[joint] =
                parent == BW_NONE ? local : affine_multiply(&work->bound[parent], &local);
        }
    }
}

static bool find_bind_pose(bwi_cook *cook) {
    const bwi_skeleton *skeleton = &cook->outfit->skeleton;
    uint32_t joint_count = skeleton->view.joint_count;
    uint32_t mesh_count = bw_model_mesh_count(cook->model);
    uint32_t most_slots = 0;
    for (uint32_t i = 0; i < mesh_count; i++) {
        most_slots = max_u32(most_slots, bw_model_mesh(cook->model, i)->skin_joint_count);
    }
    bwi_arena *scratch = &cook->scratch;
    placing work = {.skeleton = skeleton};
    work.posed = bwi_new(scratch, bwi_affine, joint_count);
    work.bound = bwi_new(scratch, bwi_affine, joint_count);
    work.is_bound = bwi_new(scratch, bool, joint_count);
    work.depths = bwi_new(scratch, uint32_t, joint_count);
    work.weighted = bwi_new(scratch, bool, most_slots);
    cook->stance = (bwi_stance){work.bound, bwi_new(scratch, bwi_affine, mesh_count)};
    if (!cook_has_memory(cook)) {
        return false;
    }
    bwi_skeleton_pose(skeleton, skeleton->view.rest, work.posed);
    for (uint32_t i = 0; i < joint_count; i++) {
        uint32_t parent = skeleton->view.parents[skeleton->order[i]];
        work.depths[skeleton->order[i]] = parent == BW_NONE ? 0 : work.depths[parent] + 1;
    }
    for (uint32_t i = 0; i < mesh_count; i++) {
        if (bw_model_mesh(cook->model, i)->skin_joint_count) {
            cook->stance.meshes[i] = bind_skin(&work, bw_model_mesh(cook->model, i));
        }
    }
    bind_other_joints(&work);
    for (uint32_t i = 0; i < mesh_count; i++) {
        if (!bw_model_mesh(cook->model, i)->skin_joint_count) {
            cook->stance.meshes[i] = work.bound[bw_model_mesh(cook->model, i)->joint];
        }
    }
    return true;
}

// The longest side of the skinned meshes if there are any, since the rest may be scenery.
static float model_size(const bwi_cook *cook) {
    bwi_bounds bounds[2] = {bounds_empty(), bounds_empty()};
    for (uint32_t i = 0; i < bw_model_mesh_count(cook->model); i++) {
        const bw_mesh *mesh = bw_model_mesh(cook->model, i);
        bwi_bounds *kind = &bounds[mesh->skin_joint_count > 0];
        for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
            *kind = bounds_with(
                *kind, affine_point(&cook->stance.meshes[i], bwi_mesh_position(mesh, vertex)));
        }
    }
    bw_vec3 size = bounds_size(bounds[bounds_diagonal(bounds[1]) > 0]);
    return max_float(size.x, max_float(size.y, size.z));
}

// Metres, unless that makes the model larger than a house or smaller than a thumb.
static double guess_unit(float size) {
    if (size > 20) {
        return size > 700 ? 0.001 : 0.01;
    }
    return size > 0 && size < 0.04f ? 100 : 1;
}

bool bwi_take_stance(bwi_cook *cook) {
    if (!find_bind_pose(cook)) {
        return false;
    }
    bw_value root = bw_setup_root(cook->setup);
    if (cook_is_open(cook, root, "unit")) {
        bw_setup_set_number(cook->setup, root, "unit", guess_unit(model_size(cook)));
    }
    float unit = 1;
    if (!bwi_read_real(cook, value_of(cook, root, "unit"), BWI_MIN_UNIT, BWI_MAX_UNIT, &unit)) {
        return false;
    }
    cook->outfit->unit = unit;
    for (uint32_t i = 0; i < cook->outfit->skeleton.view.joint_count; i++) {
        cook->stance.joints[i] = affine_scale(&cook->stance.joints[i], unit);
    }
    for (uint32_t i = 0; i < bw_model_mesh_count(cook->model); i++) {
        cook->stance.meshes[i] = affine_scale(&cook->stance.meshes[i], unit);
    }
    return true;
}
