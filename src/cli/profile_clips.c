#include "cli/profile_clips.h"

#include "base/maths.h"
#include "base/sort.h"

enum { SAMPLES = 30 };

#define WATCHED_SECONDS 2.0f // The least that a profile plays of a clip.

typedef struct watcher {
    const bw_model *model;
    uint32_t joint_count;
    bw_transform *pose;
    bw_matrix *joints[2];
} watcher;

// How far the joints travel, all together. A clip that ends early is still for the rest.
static float liveliness(const watcher *watch, uint32_t clip) {
    float sum = 0;
    for (uint32_t sample = 0; sample <= SAMPLES; sample++) {
        bw_matrix *now = watch->joints[sample % 2];
        const bw_matrix *before = watch->joints[1 - sample % 2];
        bw_model_sample_pose(watch->model, clip, WATCHED_SECONDS * (float)sample / SAMPLES,
                             watch->pose, watch->joint_count);
        bw_model_pose_joints(watch->model, watch->pose, now, watch->joint_count);
        for (uint32_t joint = 0; sample > 0 && joint < watch->joint_count; joint++) {
            sum += vec3_distance(vec3_load(&now[joint].m[12]), vec3_load(&before[joint].m[12]));
        }
    }
    return sum;
}

bw_status profile_choose_clips(const cli_subject *subject, uint32_t clips[PROFILE_LIVELY_CLIPS],
                               uint32_t *count, bw_error *error) {
    bwi_arena scratch = bwi_arena_sibling(&subject->arena);
    uint32_t joint_count = bw_model_skeleton(subject->model)->joint_count;
    const watcher watch = {
        subject->model,
        joint_count,
        bwi_new(&scratch, bw_transform, joint_count),
        {bwi_new(&scratch, bw_matrix, joint_count), bwi_new(&scratch, bw_matrix, joint_count)}};
    bwi_keyed *order = bwi_new(&scratch, bwi_keyed, 2 * (size_t)subject->clip_count);
    if (scratch.failed) {
        bwi_arena_free(&scratch);
        return bwi_fail_memory(error);
    }
    for (uint32_t i = 0; i < subject->clip_count; i++) {
        uint32_t clip = subject->clips[i];
        order[i] = (bwi_keyed){bwi_float_key(-liveliness(&watch, clip)), clip};
    }
    bwi_sort(order, order + subject->clip_count, subject->clip_count);
    *count = min_u32(max_u32(subject->clip_count, 1), PROFILE_LIVELY_CLIPS);
    for (uint32_t i = 0; i < *count; i++) {
        clips[i] = subject->clip_count > 0 ? order[i].item : BW_NONE;
    }
    bwi_arena_free(&scratch);
    return BW_OK;
}
