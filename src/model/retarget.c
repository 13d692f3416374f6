// One humanoid's clip on another: each pose is read as a posture of the standard body.
#include "model/puppet.h"

#include "base/error.h"

enum { LOWEST_KEY_RATE = 30, HIGHEST_KEY_RATE = 60 };

typedef struct retargeting {
    bwi_puppet source;
    bwi_puppet target;
    uint32_t clip;
    bw_vec3 start; // Taken off the pelvis.
} retargeting;

static bw_vec3 to_body(const bwi_puppet *puppet, bw_vec3 point) {
    bw_vec3 offset = quat_rotate(quat_conjugate(puppet->stage), vec3_sub(point, puppet->ground));
    return vec3_scale(offset, 1 / puppet->leg_length);
}

static bw_vec3 pelvis_of(const bwi_puppet *puppet) {
    return to_body(puppet,
                   affine_point(&puppet->placed[puppet->joints[BW_ROLE_HIPS]], puppet->pelvis));
}

// A role that the source lacks turns with its parent. The target's highest spine joint carries the
// arms, so it turns as the source's highest does.
static void read_posture(void *user, float time, bwi_posture *posture) {
    retargeting *self = user;
    bwi_puppet *source = &self->source;
    bwi_puppet_play(source, self->clip, time);
    for (uint32_t role = 0; role < BW_ROLE_COUNT; role++) {
        if (source->joints[role] == BW_NONE) {
            posture->turns[role] = posture->turns[bwi_role_parent(role)];
            continue;
        }
        bw_quat rotation = placed_rotation(&source->placed[source->joints[role]]);
        posture->turns[role] = quat_multiply(quat_multiply(quat_conjugate(source->stage), rotation),
                                             quat_conjugate(source->tee[role]));
    }
    for (uint32_t role = BW_ROLE_UPPER_CHEST;
         role > BW_ROLE_SPINE && self->target.joints[role] == BW_NONE; role--) {
        posture->turns[role - 1] = posture->turns[role];
    }
    posture->pelvis = vec3_sub(pelvis_of(source), self->start);
}

// Captured motion starts anywhere in its studio. Its skeleton often rests with the hips at the
// origin, which says nothing of the floor, so that is then where the ankles come lowest.
static bw_vec3 find_start(bwi_puppet *source, uint32_t clip, float duration, uint32_t key_count) {
    bwi_puppet_play(source, clip, 0);
    bw_vec3 start = pelvis_of(source);
    start.y = 0;
    if (vec3_length(start) < 0.5f) {
        start = vec3(0, 0, 0);
    }
    if (to_body(source, vec3(0, 0, 0)).y > 0.25f) {
        start.y = INFINITY;
        for (uint32_t key = 0; key < key_count; key++) {
            bwi_puppet_play(source, clip, duration * (float)key / (float)key_count);
            float left = to_body(source, puppet_place(source, BW_ROLE_LEFT_FOOT)).y;
            float right = to_body(source, puppet_place(source, BW_ROLE_RIGHT_FOOT)).y;
            start.y = min_float(start.y, min_float(left, right));
        }
    }
    return start;
}

// As many as the source has, where that is a usual rate, so that the keys fall on its own.
static uint32_t count_keys(const bwi_clip *clip) {
    uint32_t most = 1;
    for (uint32_t i = 0; i < clip->channel_count; i++) {
        most = max_u32(most, clip->channels[i]->key_count);
    }
    float spans = clamp_float((float)(most - 1), clip->duration * LOWEST_KEY_RATE,
                              clip->duration * HIGHEST_KEY_RATE);
    return (uint32_t)ceilf(spans - 0.01f) + 1;
}

static bw_status check_clip(const bw_model *source, uint32_t clip, bw_error *error) {
    if (clip >= source->clip_count) {
        return bwi_fail(error, BW_ERROR_BAD_INDEX, "there is no clip %u, of %u clips", clip,
                        source->clip_count);
    }
    if (source->clips[clip].duration > BW_MAX_RETARGET_SECONDS) {
        return bwi_fail(error, BW_ERROR_LIMIT, "clip \"%s\" lasts %g s, and the limit is %d",
                        source->clips[clip].name, (double)source->clips[clip].duration,
                        BW_MAX_RETARGET_SECONDS);
    }
    return BW_OK;
}

bw_status bw_model_retarget_clip(bw_model *model, const bw_humanoid *humanoid, const char *name,
                                 const bw_model *source, const bw_humanoid *source_humanoid,
                                 uint32_t clip, bw_error *error) {
    if (!model || !source) {
        return bwi_fail(error, BW_ERROR_NULL_ARGUMENT, "retargeting needs a model and a source");
    }
    bwi_arena scratch = bwi_arena_sibling(&model->arena);
    retargeting self = {.clip = clip};
    bw_status status = check_clip(source, clip, error);
    if (status == BW_OK) {
        status = bwi_puppet_measure(&self.target, model, humanoid, &scratch, error);
    }
    if (status == BW_OK) {
        status = bwi_puppet_measure(&self.source, source, source_humanoid, &scratch, error);
        if (status != BW_OK) {
            bwi_error_prefix(error, "the source");
        }
    }
    if (status == BW_OK) {
        float duration = source->clips[clip].duration;
        uint32_t key_count = count_keys(&source->clips[clip]);
        self.start = find_start(&self.source, clip, duration, key_count);
        status = bwi_puppet_record(&self.target, model, name, duration, key_count, read_posture,
                                   &self, error);
    }
    bwi_arena_free(&scratch);
    return status;
}
