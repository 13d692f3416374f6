// Checking a caller's clips and channels, and copying them into a model.
#include "model/model.h"

#include "base/error.h"
#include "base/sized.h"

#include <string.h>

// One allocation holds a channel, then its times, then its values.
typedef struct stored_channel {
    bw_channel view;
    float numbers[];
} stored_channel;

void bw_channel_init(bw_channel *channel, uint32_t size) {
    const bw_channel defaults = {0};
    bwi_sized_init(channel, size, &defaults, sizeof defaults);
}

bw_status bw_model_add_clip(bw_model *model, const char *name, bw_error *error) {
    if (!model || !name) {
        return bwi_fail(error, BW_ERROR_NULL_ARGUMENT, "a clip needs a model and a name");
    }
    if (model->clip_count == BW_MAX_CLIPS) {
        return bwi_fail(error, BW_ERROR_LIMIT, "a model has at most %d clips", BW_MAX_CLIPS);
    }
    for (uint32_t clip = 0; clip < model->clip_count; clip++) {
        if (strcmp(model->clips[clip].name, name) == 0) {
            return bwi_fail(error, BW_ERROR_DUPLICATE_NAME, "two clips are named \"%s\"", name);
        }
    }
    bwi_clip *clips =
        bwi_arena_reserve(&model->arena, model->clips, model->clip_count + 1, sizeof *clips);
    if (!clips) {
        return bwi_fail_memory(error);
    }
    model->clips = clips;
    const char *copy = bwi_arena_copy_text(&model->arena, name);
    if (!copy) {
        return bwi_fail_memory(error);
    }
    clips[model->clip_count++] = (bwi_clip){.name = copy};
    return BW_OK;
}

static uint32_t floats_in_a_key(const bw_channel *channel) {
    return channel->width * (channel->interpolation == BW_INTERPOLATION_CUBIC ? 3 : 1);
}

static bw_status check_shape(const bw_channel *channel, bw_error *error) {
    if ((uint32_t)channel->target > BW_CHANNEL_MORPH_WEIGHTS ||
        (uint32_t)channel->interpolation > BW_INTERPOLATION_CUBIC) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE, "the target or interpolation is unknown");
    }
    if (channel->key_count == 0 || channel->width == 0) {
        return bwi_fail(error, BW_ERROR_MISSING, "a channel needs a key and a width");
    }
    if (!channel->times || !channel->values) {
        return bwi_fail(error, BW_ERROR_NULL_ARGUMENT, "a channel needs times and values");
    }
    uint32_t width = channel->target == BW_CHANNEL_ROTATION ? 4 : 3;
    if (channel->target != BW_CHANNEL_MORPH_WEIGHTS && channel->width != width) {
        return bwi_fail(error, BW_ERROR_COUNT_MISMATCH, "the width is %u, and must be %u",
                        channel->width, width);
    }
    if (channel->width > BW_MAX_MORPHS ||
        channel->key_count > BW_MAX_CHANNEL_VALUES / channel->width) {
        return bwi_fail(error, BW_ERROR_LIMIT,
                        "%u keys of width %u are past the limits of width %d and %d values",
                        channel->key_count, channel->width, BW_MAX_MORPHS, BW_MAX_CHANNEL_VALUES);
    }
    return BW_OK;
}

static bw_status check_keys(const bw_channel *channel, bw_error *error) {
    uint32_t floats = floats_in_a_key(channel);
    for (uint32_t key = 0; key < channel->key_count; key++) {
        if (!isfinite(channel->times[key]) ||
            !bwi_floats_are_finite(channel->values + key * floats, floats)) {
            return bwi_fail(error, BW_ERROR_NOT_FINITE, "key %u has a NaN or an infinity", key);
        }
        if (key > 0 && channel->times[key] < channel->times[key - 1]) {
            return bwi_fail(error, BW_ERROR_OUT_OF_RANGE, "key %u is earlier than key %u", key,
                            key - 1);
        }
    }
    return BW_OK;
}

static bw_status check_channel(const bw_model *model, uint32_t clip, const bw_channel *channel,
                               bw_error *error) {
    const bw_skeleton *skeleton = &model->skeleton.view;
    if (clip >= model->clip_count) {
        return bwi_fail(error, BW_ERROR_BAD_INDEX, "there is no clip %u, of %u clips", clip,
                        model->clip_count);
    }
    if (channel->joint >= skeleton->joint_count) {
        return bwi_fail(error, BW_ERROR_BAD_INDEX, "clip \"%s\" moves joint %u, of %u joints",
                        model->clips[clip].name, channel->joint, skeleton->joint_count);
    }
    bw_status status = check_shape(channel, error);
    if (status == BW_OK) {
        status = check_keys(channel, error);
    }
    if (status != BW_OK) {
        bwi_error_prefix(error, "clip \"%s\", joint \"%s\"", model->clips[clip].name,
                         skeleton->names[channel->joint]);
    }
    return status;
}

static bw_status keep_channel(bwi_clip *clip, const bw_channel *channel, bwi_arena *arena,
                              bw_error *error) {
    const bw_channel **channels =
        bwi_arena_reserve(arena, clip->channels, clip->channel_count + 1, sizeof(bw_channel *));
    if (!channels) {
        return bwi_fail_memory(error);
    }
    clip->channels = channels;
    size_t time_bytes = channel->key_count * sizeof(float);
    size_t value_bytes = time_bytes * floats_in_a_key(channel);
    stored_channel *stored =
        bwi_arena_allocate(arena, 1, sizeof *stored + time_bytes + value_bytes);
    if (!stored) {
        return bwi_fail_memory(error);
    }
    stored->view = *channel;
    stored->view.times = memcpy(stored->numbers, channel->times, time_bytes);
    stored->view.values =
        memcpy(stored->numbers + channel->key_count, channel->values, value_bytes);
    channels[clip->channel_count++] = &stored->view;
    clip->duration = max_float(clip->duration, channel->times[channel->key_count - 1]);
    return BW_OK;
}

bw_status bw_model_add_channel(bw_model *model, uint32_t clip, const bw_channel *channel,
                               bw_error *error) {
    if (!model) {
        return bwi_fail(error, BW_ERROR_NULL_ARGUMENT, "the model is null");
    }
    bw_channel view = bw_channel_default();
    bw_status status = bwi_sized_read(&view, channel, "bw_channel", error);
    if (status == BW_OK) {
        status = check_channel(model, clip, &view, error);
    }
    return status == BW_OK ? keep_channel(&model->clips[clip], &view, &model->arena, error)
                           : status;
}
