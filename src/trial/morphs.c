// A baked clip as morph targets, for a garment with more moving vertices than an engine has joints.
//
// Each frame is an offset from the garment's own skinning. Most of a frame is a mix of a few
// others, so the frame that is furthest from the mix so far becomes the next target, until none is
// far.
#include "trial/trial.h"

#include "author/surface.h"

enum { MOST_OFFSETS = 1 << 25 }; // Frames times vertices: 800 MB.

typedef struct morpher {
    bw_trial *trial;
    bwi_arena *arena;
    size_t vertex_count; // Of all the baked meshes.
    bw_vec3 *rows;       // For each key, the offsets of the positions and then of the normals.
    float *reaches;      // For each vertex, the metres in one unit of its mesh.
    bwi_affine *joints;  // Of the baked skeleton.
    bwi_affine *slots;   // Room for any skin.
    bw_transform *pose;
} morpher;

static void pose_key(const morpher *work, uint32_t key) {
    const bw_trial *trial = work->trial;
    const bw_tracks *tracks = &trial->tracks;
    bw_model_sample_pose(trial->model, trial->state.clip, tracks->times[key], work->pose,
                         trial->joint_count);
    for (uint32_t i = trial->rig.new_count; i < trial->rig.joint_count; i++) {
        bw_transform *local = &work->pose[trial->rig.joints[i].joint];
        size_t at = (size_t)i * tracks->key_count + key;
        local->translation = tracks->slides[i] ? tracks->translations[at] : local->translation;
        local->rotation = tracks->turns[i] ? tracks->rotations[at] : local->rotation;
    }
    bwi_skeleton_pose(&trial->outfit->skeleton, work->pose, work->joints);
    for (uint32_t i = 0; i < trial->rig.new_count; i++) {
        size_t at = (size_t)i * tracks->key_count + key;
        bw_transform keyed = {tracks->translations[at], tracks->rotations[at], {1, 1, 1}};
        bwi_affine local = bwi_affine_from_transform(&keyed);
        work->joints[trial->rig.joints[i].joint] =
            affine_multiply(&work->joints[trial->rig.joints[i].parent], &local);
    }
}

static bwi_affine skin_of(const bwi_affine *slots, const bw_mesh *mesh, uint32_t vertex) {
    bwi_blend skin = bwi_mesh_skin(mesh, vertex);
    bwi_affine map = {0};
    for (uint32_t i = 0; i < skin.count; i++) {
        map = affine_add_scaled(&map, &slots[skin.sources[i]], skin.weights[i]);
    }
    return map;
}

// A baked mesh's skin starts with its source's, so one list of slots serves both.
static void record_mesh(const morpher *work, uint32_t index, bw_vec3 *row, size_t first) {
    const bw_mesh *source = bw_model_mesh(work->trial->model, index);
    const bw_mesh *baked = work->trial->rig.meshes[index];
    for (uint32_t slot = 0; slot < baked->skin_joint_count; slot++) {
        bwi_affine inverse_bind = bwi_mesh_inverse_bind(baked, slot);
        work->slots[slot] = affine_multiply(&work->joints[baked->skin_joints[slot]], &inverse_bind);
    }
    for (uint32_t vertex = 0; vertex < source->vertex_count; vertex++) {
        bwi_affine plain = skin_of(work->slots, source, vertex);
        bwi_affine swung = skin_of(work->slots, baked, vertex);
        bwi_affine back = bwi_affine_inverse(&plain);
        bwi_affine change = affine_multiply(&back, &swung);
        bw_vec3 position = bwi_mesh_position(source, vertex);
        bw_vec3 normal = vec3_unit(bwi_mesh_normal(source, vertex));
        row[first + vertex] = vec3_sub(affine_point(&change, position), position);
        row[work->vertex_count + first + vertex] =
            vec3_sub(vec3_unit(affine_vector(&change, normal)), normal);
        work->reaches[first + vertex] = affine_mean_scale(&plain) * work->trial->unit;
    }
}

static bw_vec3 *row_at(const morpher *work, uint32_t key) {
    return work->rows + 2 * work->vertex_count * key;
}

static void record_rows(const morpher *work) {
    const bw_trial *trial = work->trial;
    for (uint32_t key = 0; key < trial->tracks.key_count; key++) {
        pose_key(work, key);
        size_t first = 0;
        for (uint32_t mesh = 0; mesh < bw_model_mesh_count(trial->model); mesh++) {
            if (trial->rig.meshes[mesh]) {
                record_mesh(work, mesh, row_at(work, key), first);
                first += trial->rig.meshes[mesh]->vertex_count;
            }
        }
    }
}

// Of the positions, in square metres.
static double row_dot(const morpher *work, const bw_vec3 *a, const bw_vec3 *b) {
    double total = 0;
    for (size_t i = 0; i < work->vertex_count; i++) {
        total += vec3_dot(a[i], b[i]) * work->reaches[i] * work->reaches[i];
    }
    return total;
}

// Returns the key with most left, and gives the furthest that any vertex has left to go.
static uint32_t find_worst(const morpher *work, float *error) {
    uint32_t worst = 0;
    double most = 0;
    float furthest = 0;
    for (uint32_t key = 0; key < work->trial->tracks.key_count; key++) {
        const bw_vec3 *row = row_at(work, key);
        double left = 0;
        for (size_t i = 0; i < work->vertex_count; i++) {
            float square = vec3_dot(row[i], row[i]) * work->reaches[i] * work->reaches[i];
            furthest = max_float(furthest, square);
            left += square;
        }
        worst = left > most ? key : worst;
        most = fmax(left, most);
    }
    *error = sqrtf(furthest);
    return worst;
}

// The target is the longest row, so no weight is outside -1 to 1.
static void take_out(const morpher *work, const bw_vec3 *target, float *weights) {
    double square = row_dot(work, target, target);
    for (uint32_t key = 0; key < work->trial->tracks.key_count; key++) {
        bw_vec3 *row = row_at(work, key);
        weights[key] = (float)(row_dot(work, row, target) / square);
        for (size_t i = 0; i < 2 * work->vertex_count; i++) {
            row[i] = vec3_add_scaled(row[i], target[i], -weights[key]);
        }
    }
}

static bool find_targets(const morpher *work, float tolerance, bw_morphs *morphs) {
    uint32_t key_count = work->trial->tracks.key_count;
    const bw_vec3 **positions = bwi_new(work->arena, const bw_vec3 *, key_count);
    const bw_vec3 **normals = bwi_new(work->arena, const bw_vec3 *, key_count);
    float *weights = NULL;
    *morphs = (bw_morphs){.size = sizeof *morphs, .positions = positions, .normals = normals};
    for (uint32_t count = 0; !work->arena->failed; count++) {
        uint32_t worst = find_worst(work, &morphs->error);
        if (morphs->error <= tolerance || count == key_count) {
            morphs->target_count = count;
            morphs->weights = weights;
            return true;
        }
        weights = bwi_arena_reserve(work->arena, weights, ((size_t)count + 1) * key_count,
                                    sizeof *weights);
        positions[count] = bwi_arena_copy(work->arena, row_at(work, worst), 2 * work->vertex_count,
                                          sizeof(bw_vec3));
        if (weights && positions[count]) {
            normals[count] = positions[count] + work->vertex_count;
            take_out(work, positions[count], weights + (size_t)count * key_count);
        }
    }
    return false;
}

static bw_status start_morpher(morpher *work, bw_error *error) {
    const bw_trial *trial = work->trial;
    uint32_t most_slots = 0;
    for (uint32_t mesh = 0; mesh < bw_model_mesh_count(trial->model); mesh++) {
        const bw_mesh *baked = trial->rig.meshes[mesh];
        work->vertex_count += baked ? baked->vertex_count : 0;
        most_slots = max_u32(most_slots, baked ? baked->skin_joint_count : 0);
    }
    uint64_t offsets = (uint64_t)work->vertex_count * trial->tracks.key_count;
    if (offsets > MOST_OFFSETS) {
        return bwi_fail(error, BW_ERROR_LIMIT,
                        "%u frames of %zu vertices is past the limit of %d for morph targets",
                        trial->tracks.key_count, work->vertex_count, MOST_OFFSETS);
    }
    work->rows = bwi_new(work->arena, bw_vec3, 2 * (size_t)offsets);
    work->reaches = bwi_new(work->arena, float, work->vertex_count);
    work->joints = bwi_new(work->arena, bwi_affine, trial->joint_count + trial->rig.new_count);
    work->slots = bwi_new(work->arena, bwi_affine, most_slots);
    work->pose = bwi_new(work->arena, bw_transform, trial->joint_count);
    return work->arena->failed ? bwi_fail_memory(error) : BW_OK;
}

const bw_morphs *bw_trial_bake_morphs(bw_trial *trial, uint32_t clip, float tolerance,
                                      bw_error *error) {
    if (!(tolerance > 0)) {
        bwi_error_set(error, BW_ERROR_OUT_OF_RANGE, "the tolerance has to be above 0");
        return NULL;
    }
    const bw_tracks *tracks = bw_trial_bake(trial, clip, true, error);
    if (!tracks) {
        return NULL;
    }
    morpher work = {trial, .arena = &trial->bake_arena};
    bw_morphs *morphs = bwi_new(work.arena, bw_morphs, 1);
    if (start_morpher(&work, error) != BW_OK) {
        return NULL;
    }
    record_rows(&work);
    if (!find_targets(&work, tolerance, morphs)) {
        (void)bwi_fail_memory(error);
        return NULL;
    }
    bwi_arena_release(work.arena, work.rows);
    morphs->tracks = tracks;
    return morphs;
}
