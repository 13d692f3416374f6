// An FBX's takes as clips.
#include "formats/fbx_scene.h"

#include <string.h>

typedef struct clip_reader {
    const fbx_scene *file;
    uint32_t clip;
    double tick; // Seconds.
    bwi_arena arena;
} clip_reader;

static bw_status add_keys(clip_reader *self, const struct aiNodeAnim *keys, uint32_t joint,
                          bw_channel_target target) {
    const uint32_t counts[] = {keys->mNumPositionKeys, keys->mNumRotationKeys,
                               keys->mNumScalingKeys};
    const struct aiVectorKey *vectors =
        target == BW_CHANNEL_SCALE ? keys->mScalingKeys : keys->mPositionKeys;
    uint32_t count = counts[target];
    uint32_t width = target == BW_CHANNEL_ROTATION ? 4 : 3;
    float *times = bwi_new(&self->arena, float, count);
    float *values = bwi_new(&self->arena, float, (size_t)count *width);
    asset_reader *reader = self->file->reader;
    if (!times || !values) {
        return bwi_fail_memory(reader->error);
    }
    for (size_t key = 0; key < count; key++) {
        if (target == BW_CHANNEL_ROTATION) {
            struct aiQuaternion q = keys->mRotationKeys[key].mValue;
            times[key] = (float)(keys->mRotationKeys[key].mTime * self->tick);
            memcpy(values + 4 * key, (float[]){q.x, q.y, q.z, q.w}, 4 * sizeof *values);
        } else {
            times[key] = (float)(vectors[key].mTime * self->tick);
            vec3_store(values + 3 * key, fbx_vector(vectors[key].mValue));
        }
    }
    const bw_channel channel = {sizeof channel, joint, target, BW_INTERPOLATION_LINEAR,
                                count,          width, times,  values};
    return count == 0 ? BW_OK
                      : bw_model_add_channel(reader->result->owned_model, self->clip, &channel,
                                             reader->error);
}

static bw_status add_clip(const fbx_scene *file, uint32_t clip, const char *name) {
    const struct aiAnimation *take = file->scene->mAnimations[clip];
    asset_reader *reader = file->reader;
    clip_reader self = {file, clip, 1 / (take->mTicksPerSecond > 0 ? take->mTicksPerSecond : 25),
                        bwi_arena_sibling(&reader->scratch)};
    bw_status status = bw_model_add_clip(reader->result->owned_model, name, reader->error);
    for (uint32_t i = 0; status == BW_OK && i < 3 * take->mNumChannels; i++) {
        const struct aiNodeAnim *keys = take->mChannels[i / 3];
        uint32_t joint = gltf_index(file->joints, keys->mNodeName.data);
        if (joint != BW_NONE) {
            status = add_keys(&self, keys, joint, (bw_channel_target)(i % 3));
        }
    }
    if (take->mNumMorphMeshChannels > 0) {
        asset_warn(reader->result, "the blend shape keys of \"%.200s\" are left out", name);
    }
    bwi_arena_free(&self.arena);
    return status;
}

bw_status fbx_read_clips(const fbx_scene *file) {
    uint32_t count = file->scene->mNumAnimations;
    const char **names = bwi_new(&file->reader->scratch, const char *, count);
    if (!names) {
        return bwi_fail_memory(file->reader->error);
    }
    for (uint32_t clip = 0; clip < count; clip++) {
        names[clip] = fbx_name(file, &file->scene->mAnimations[clip]->mName);
    }
    bw_status status = asset_make_names_unique(file->reader, names, count, "animation");
    for (uint32_t clip = 0; status == BW_OK && clip < count; clip++) {
        status = add_clip(file, clip, names[clip]);
    }
    return status;
}
