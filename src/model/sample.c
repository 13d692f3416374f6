// Sampling clips, with the interpolations of the glTF 2.0 specification, appendix C.
#include "model/model.h"

#include <string.h>

// The last key at or before the time, or the first key.
static uint32_t find_key(const bw_channel *channel, float time) {
    uint32_t low = 0;
    uint32_t high = channel->key_count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (channel->times[middle] <= time) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

static const float *key_value(const bw_channel *channel, uint32_t key) {
    bool cubic = channel->interpolation == BW_INTERPOLATION_CUBIC;
    return channel->values + (cubic ? 3 * key + 1 : key) * channel->width;
}

static bw_quat load_rotation(const float *floats) {
    return quat_unit((bw_quat){floats[0], floats[1], floats[2], floats[3]});
}

// A Hermite spline. The tangents are rates a second, so they scale with the keys' distance.
static void interpolate_cubic(const bw_channel *channel, uint32_t key, float t, float *value,
                              uint32_t count) {
    float seconds = channel->times[key + 1] - channel->times[key];
    const float *from = key_value(channel, key);
    const float *to = key_value(channel, key + 1);
    const float *leaving = from + channel->width;
    const float *arriving = to - channel->width;
    float eased = t * t * (3 - 2 * t);
    for (uint32_t i = 0; i < count; i++) {
        value[i] = lerp_float(from[i], to[i], eased) +
                   seconds * t * (1 - t) * ((1 - t) * leaving[i] - t * arriving[i]);
    }
}

// Gives the first `count` floats of the channel's value.
static void sample_channel(const bw_channel *channel, float time, float *value, uint32_t count) {
    uint32_t key = find_key(channel, time);
    const float *from = key_value(channel, key);
    if (channel->interpolation == BW_INTERPOLATION_STEP || key + 1 == channel->key_count ||
        time <= channel->times[key]) {
        memcpy(value, from, count * sizeof *value);
        return;
    }
    const float *to = key_value(channel, key + 1);
    float t = (time - channel->times[key]) / (channel->times[key + 1] - channel->times[key]);
    if (channel->interpolation == BW_INTERPOLATION_CUBIC) {
        interpolate_cubic(channel, key, t, value, count);
    } else if (channel->target == BW_CHANNEL_ROTATION) {
        bw_quat rotation = bwi_quat_slerp(load_rotation(from), load_rotation(to), t);
        memcpy(value, &rotation, sizeof rotation);
    } else {
        for (uint32_t i = 0; i < count; i++) {
            value[i] = lerp_float(from[i], to[i], t);
        }
    }
}

static void apply_channel(const bw_channel *channel, float time, bw_transform *joint) {
    float value[4] = {0};
    sample_channel(channel, time, value, channel->width);
    if (channel->target == BW_CHANNEL_ROTATION) {
        joint->rotation = load_rotation(value);
    } else if (channel->target == BW_CHANNEL_TRANSLATION) {
        joint->translation = vec3_load(value);
    } else {
        joint->scale = vec3_load(value);
    }
}

static bw_status check_moment(const bw_model *model, uint32_t clip, float time) {
    if (clip != BW_NONE && clip >= model->clip_count) {
        return BW_ERROR_BAD_INDEX;
    }
    return isfinite(time) ? BW_OK : BW_ERROR_NOT_FINITE;
}

bw_status bw_model_sample_pose(const bw_model *model, uint32_t clip, float time, bw_transform *pose,
                               uint32_t joint_count) {
    if (!model || !pose) {
        return BW_ERROR_NULL_ARGUMENT;
    }
    if (joint_count != model->skeleton.view.joint_count) {
        return BW_ERROR_COUNT_MISMATCH;
    }
    bw_status status = check_moment(model, clip, time);
    if (status != BW_OK) {
        return status;
    }
    memcpy(pose, model->skeleton.view.rest, joint_count * sizeof *pose);
    for (uint32_t i = 0; i < bw_model_channel_count(model, clip); i++) {
        const bw_channel *channel = model->clips[clip].channels[i];
        if (channel->target != BW_CHANNEL_MORPH_WEIGHTS) {
            apply_channel(channel, max_float(time, 0), &pose[channel->joint]);
        }
    }
    return BW_OK;
}

bw_status bw_model_sample_morphs(const bw_model *model, uint32_t clip, float time, uint32_t mesh,
                                 float *weights, uint32_t morph_count) {
    if (!model || (!weights && morph_count > 0)) {
        return BW_ERROR_NULL_ARGUMENT;
    }
    const bw_mesh *view = bw_model_mesh(model, mesh);
    if (!view) {
        return BW_ERROR_BAD_INDEX;
    }
    if (morph_count != view->morph_count) {
        return BW_ERROR_COUNT_MISMATCH;
    }
    bw_status status = check_moment(model, clip, time);
    if (status != BW_OK || morph_count == 0) {
        return status;
    }
    memcpy(weights, view->morph_weights, morph_count * sizeof *weights);
    for (uint32_t i = 0; i < bw_model_channel_count(model, clip); i++) {
        const bw_channel *channel = model->clips[clip].channels[i];
        if (channel->target == BW_CHANNEL_MORPH_WEIGHTS && channel->joint == view->joint) {
            sample_channel(channel, max_float(time, 0), weights,
                           min_u32(channel->width, morph_count));
        }
    }
    return BW_OK;
}
