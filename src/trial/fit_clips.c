// Which clips a fit learns from, and which it is measured on.
#include "trial/fit.h"

#include "base/sort.h"

enum { MOMENTS = 12, PROBES = 16 };

// How far the animation alone carries the cloth in a second.
static float liveliness(bw_trial *trial) {
    const bwi_pattern *pattern = trial->patterns;
    double steps = (double)trial->timing.frame_count * trial->timing.steps_per_frame;
    bw_vec3 last[PROBES] = {{0}};
    float total = 0;
    for (uint32_t moment = 0; moment < MOMENTS; moment++) {
        bwi_trial_pose(trial, steps * moment / MOMENTS);
        for (uint32_t i = 0; i < PROBES; i++) {
            uint32_t particle = i * pattern->info.particle_count / PROBES;
            bw_vec3 now = bwi_trial_animate_particle(trial, pattern, particle);
            total += moment > 0 ? vec3_distance(now, last[i]) : 0;
            last[i] = now;
        }
    }
    return total / max_float(trial->state.duration, 0.5f);
}

static bool is_listed(const bw_fit_def *def, uint32_t clip) {
    for (uint32_t i = 0; i < def->clip_count; i++) {
        if (def->clips[i] == clip) {
            return true;
        }
    }
    return def->clip_count == 0;
}

// A clip that is not to be learnt from anyway, if one of those is lively, and otherwise one from
// the middle of the lively half.
static uint32_t choose_test(const bw_fit_def *def, const bwi_keyed *ranked, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t clip = ranked[(i + count / 4) % ((count + 1) / 2)].item;
        if (!is_listed(def, clip)) {
            return clip;
        }
    }
    return ranked[count / 4].item;
}

// Overwrites the ranking. Many clips are sampled evenly from their lively half.
static void choose_lessons(const bw_fit_def *def, bwi_keyed *ranked, uint32_t count,
                           bwi_fit_clips *clips) {
    uint32_t usable = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (ranked[i].item != clips->test && is_listed(def, ranked[i].item)) {
            ranked[usable++] = ranked[i];
        }
    }
    clips->count = min_u32(usable, BWI_MOST_FIT_CLIPS);
    for (uint32_t i = 0; i < clips->count; i++) {
        clips->lessons[i] = ranked[i * max_u32(usable / 2, clips->count) / clips->count].item;
    }
    if (usable == 0) {
        clips->lessons[clips->count++] = BW_NONE;
    }
}

static bw_status check_clips(const bw_fit_def *def, uint32_t count, bw_error *error) {
    if (count == 0) {
        return bwi_fail(error, BW_ERROR_MISSING, "the model has no clip to measure a fit on");
    }
    if (def->clip_count > 0 && !def->clips) {
        return bwi_fail(error, BW_ERROR_NULL_ARGUMENT, "the list of clips is null");
    }
    for (uint32_t i = 0; i <= def->clip_count; i++) {
        uint32_t clip = i < def->clip_count ? def->clips[i] : def->test_clip;
        if (clip >= count && (i < def->clip_count || clip != BW_NONE)) {
            return bwi_fail(error, BW_ERROR_BAD_INDEX, "the model has no clip %u", clip);
        }
    }
    return BW_OK;
}

bw_status bwi_fit_choose_clips(bw_trial *trial, const bw_fit_def *def, bwi_fit_clips *clips,
                               bw_error *error) {
    uint32_t count = bw_model_clip_count(trial->model);
    bwi_keyed *ranked = bwi_new(&trial->arena, bwi_keyed, 2 * (size_t)count);
    bw_status status = ranked ? check_clips(def, count, error) : bwi_fail_memory(error);
    for (uint32_t clip = 0; status == BW_OK && clip < count; clip++) {
        status = bwi_trial_choose(trial, clip, error);
        ranked[clip] = (bwi_keyed){bwi_float_key(-liveliness(trial)), clip};
    }
    if (status == BW_OK) {
        bwi_sort(ranked, ranked + count, count);
        clips->test = def->test_clip == BW_NONE ? choose_test(def, ranked, count) : def->test_clip;
        choose_lessons(def, ranked, count, clips);
    }
    return status;
}
