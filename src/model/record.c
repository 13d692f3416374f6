#include "model/record.h"

#include "base/error.h"

// The keys of each track in turn.
typedef struct key_frames {
    float *times;
    bw_quat *rotations;
    bw_vec3 *translations;
} key_frames;

// Neighbouring rotations keep one sign, for players that blend them without looking.
static void take_keys(const bwi_recording *recording, const key_frames *keys) {
    uint32_t count = recording->key_count;
    for (uint32_t key = 0; key < count; key++) {
        keys->times[key] = (float)((double)recording->duration * key / max_u32(count - 1, 1));
        const bw_transform *pose = recording->pose_at(recording->user, keys->times[key]);
        for (size_t i = 0; i < recording->track_count; i++) {
            const bw_transform *joint = &pose[recording->tracks[i].joint];
            bw_quat *rotation = &keys->rotations[i * count + key];
            bool flips = key > 0 && quat_dot(rotation[-1], joint->rotation) < 0;
            *rotation = quat_scale(joint->rotation, flips ? -1 : 1);
            keys->translations[i * count + key] = joint->translation;
        }
    }
}

static bw_status add_channels(bw_model *model, const bwi_recording *recording,
                              const key_frames *keys, bw_error *error) {
    bw_status status = BW_OK;
    for (size_t i = 0; status == BW_OK && i < recording->track_count; i++) {
        bw_channel channel = {.size = sizeof channel,
                              .joint = recording->tracks[i].joint,
                              .target = BW_CHANNEL_ROTATION,
                              .key_count = recording->key_count,
                              .width = 4,
                              .times = keys->times,
                              .values = (const float *)&keys->rotations[i * recording->key_count]};
        status = bw_model_add_channel(model, model->clip_count - 1, &channel, error);
        if (status == BW_OK && recording->tracks[i].slides) {
            channel.target = BW_CHANNEL_TRANSLATION;
            channel.width = 3;
            channel.values = (const float *)&keys->translations[i * recording->key_count];
            status = bw_model_add_channel(model, model->clip_count - 1, &channel, error);
        }
    }
    return status;
}

bw_status bwi_model_record(bw_model *model, const bwi_recording *recording, bw_error *error) {
    bw_status status = bw_model_add_clip(model, recording->name, error);
    if (status != BW_OK) {
        return status;
    }
    bwi_arena scratch = bwi_arena_sibling(&model->arena);
    size_t count = (size_t)recording->key_count * recording->track_count;
    const key_frames keys = {bwi_new(&scratch, float, recording->key_count),
                             bwi_new(&scratch, bw_quat, count), bwi_new(&scratch, bw_vec3, count)};
    if (keys.times && keys.rotations && keys.translations) {
        take_keys(recording, &keys);
        status = add_channels(model, recording, &keys, error);
    } else {
        status = bwi_fail_memory(error);
    }
    model->clip_count -= status != BW_OK;
    bwi_arena_free(&scratch);
    return status;
}
