// Decides whether a clip loops, from the joints that the cloth can feel.
#include "trial/trial.h"

#include "base/error.h"

#define TOLERANCE 0.01f // Of the character's size.
#define LEVER 0.25f     // A joint's turn counts as the movement of points this far from it.

// Many loops leave out their last frame, since it would repeat the first.
#define OMITTED_FRAME (1.0f / 24)

typedef struct loop_search {
    bw_trial *trial;
    uint32_t clip;
    bool *watched;
    float size; // In the model's units.
} loop_search;

static void watch_pattern(loop_search *search, const bwi_pattern *pattern) {
    if (pattern_has_joints(pattern)) {
        for (uint32_t i = 0; i < pattern->info.particle_count; i++) {
            search->watched[pattern->info.joints[i]] = true;
        }
        return;
    }
    for (uint32_t i = 0; i < pattern->info.particle_count * pattern->skin.count; i++) {
        search->watched[pattern->bones[pattern->skin.sources[i]].joint] |=
            pattern->skin.weights[i] > 0;
    }
}

static void watch_joints(loop_search *search) {
    const bw_trial *trial = search->trial;
    for (uint32_t joint = 0; joint < trial->joint_count; joint++) {
        search->watched[joint] = !trial->outfit;
    }
    for (uint32_t cloth = 0; cloth < trial->cloth_count; cloth++) {
        watch_pattern(search, &trial->patterns[cloth]);
    }
    for (uint32_t i = 0; trial->outfit && i < trial->outfit->collider_count; i++) {
        if (trial->outfit->colliders[i].joint != BW_NONE) {
            search->watched[trial->outfit->colliders[i].joint] = true;
        }
    }
}

static void sample(const loop_search *search, float time, bw_matrix *joints) {
    bw_trial *trial = search->trial;
    bw_model_sample_pose(trial->model, search->clip, time, trial->pose, trial->joint_count);
    bw_model_pose_joints(trial->model, trial->pose, joints, trial->joint_count);
}

static bw_vec3 origin_of(const bw_matrix *joint) {
    return vec3_load(&joint->m[12]);
}

// Measured from the trial's present joints.
static float character_size(const loop_search *search) {
    const bw_trial *trial = search->trial;
    bw_vec3 lower = vec3(INFINITY, INFINITY, INFINITY);
    bw_vec3 upper = vec3_scale(lower, -1);
    for (uint32_t joint = 0; joint < trial->joint_count; joint++) {
        if (search->watched[joint]) {
            lower = vec3_min(lower, origin_of(&trial->joints[joint]));
            upper = vec3_max(upper, origin_of(&trial->joints[joint]));
        }
    }
    for (uint32_t cloth = 0; cloth < trial->cloth_count; cloth++) {
        const bwi_pattern *pattern = &trial->patterns[cloth];
        for (uint32_t particle = 0; particle < pattern->info.particle_count; particle++) {
            bw_vec3 point = bwi_trial_animate_particle(trial, pattern, particle);
            lower = vec3_min(lower, point);
            upper = vec3_max(upper, point);
        }
    }
    float size = vec3_distance(lower, upper);
    return size > 0 && isfinite(size) ? size : 1;
}

static bw_vec3 mean_shift(const loop_search *search, const bw_matrix *from, const bw_matrix *to) {
    bw_vec3 sum = {0};
    uint32_t count = 0;
    for (uint32_t joint = 0; joint < search->trial->joint_count; joint++) {
        if (search->watched[joint]) {
            sum = vec3_add(sum, vec3_sub(origin_of(&to[joint]), origin_of(&from[joint])));
            count++;
        }
    }
    return vec3_scale(sum, 1 / (float)max_u32(count, 1));
}

// The furthest that any watched joint moves between two poses, beyond a shift of them all.
static float pose_gap(const loop_search *search, const bw_matrix *from, const bw_matrix *to,
                      bw_vec3 shift) {
    float gap = 0;
    for (uint32_t joint = 0; joint < search->trial->joint_count; joint++) {
        if (!search->watched[joint]) {
            continue;
        }
        bwi_affine a = bwi_affine_from_matrix(&from[joint]);
        bwi_affine b = bwi_affine_from_matrix(&to[joint]);
        bwi_affine change = affine_add_scaled(&b, &a, -1);
        float scale = max_float(affine_mean_scale(&a), affine_mean_scale(&b));
        float turn = scale > 0 ? affine_mean_scale(&change) / scale : 0;
        gap = max_float(gap, vec3_distance(change.origin, shift) + turn * LEVER * search->size);
    }
    return gap;
}

// Whether the clip ends on its first pose, or within a frame of it and heading there.
static bool closes(const loop_search *search, const bw_matrix *first, const bw_matrix *last,
                   const bw_matrix *before_last) {
    const bw_vec3 shift = {0};
    float gap = pose_gap(search, first, last, shift);
    if (gap <= TOLERANCE * search->size) {
        return true;
    }
    float last_frame = pose_gap(search, before_last, last, shift);
    return gap <= 1.25f * last_frame && pose_gap(search, first, before_last, shift) > 1.5f * gap;
}

bw_status bwi_trial_find_loop(bw_trial *trial, uint32_t clip, bool *loops, bw_vec3 *travel,
                              bw_error *error) {
    bwi_arena scratch = bwi_arena_sibling(&trial->arena);
    loop_search search = {trial, clip, bwi_new(&scratch, bool, trial->joint_count), 0};
    bw_matrix *last = bwi_new(&scratch, bw_matrix, trial->joint_count);
    bw_matrix *before_last = bwi_new(&scratch, bw_matrix, trial->joint_count);
    if (scratch.failed) {
        bwi_arena_free(&scratch);
        return bwi_fail_memory(error);
    }
    float duration = bw_model_clip_duration(trial->model, clip);
    const bw_matrix *first = trial->joints;
    sample(&search, 0, trial->joints);
    sample(&search, duration, last);
    sample(&search, duration - OMITTED_FRAME, before_last);
    watch_joints(&search);
    search.size = character_size(&search);

    *travel = vec3(0, 0, 0);
    *loops = closes(&search, first, last, before_last);
    bw_vec3 shift = mean_shift(&search, first, last);
    if (!*loops && pose_gap(&search, first, last, shift) <= TOLERANCE * search.size) {
        *loops = true;
        *travel = shift;
    }
    bwi_arena_free(&scratch);
    return BW_OK;
}
