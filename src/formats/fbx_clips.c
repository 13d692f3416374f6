// An FBX's takes as clips.
#include "formats/fbx_scene.h"

#include <string.h>

// A pivot makes a turn into a curved path, which keys this close together follow.
enum { LOWEST_KEY_RATE = 30, HIGHEST_KEY_RATE = 240, MOST_KEYS = 1 << 20 };

typedef struct clip_reader {
    asset_reader *reader;
    const struct aiAnimation *take;
    double tick; // Seconds.
    bwi_arena arena;
    bw_model *model; // The model and the clip that get the channels.
    uint32_t clip;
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
    asset_reader *reader = self->reader;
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
                      : bw_model_add_channel(self->model, self->clip, &channel, reader->error);
}

static const struct aiNodeAnim *keys_of(const clip_reader *self, const struct aiNode *node) {
    for (uint32_t i = 0; i < self->take->mNumChannels; i++) {
        if (strcmp(self->take->mChannels[i]->mNodeName.data, node->mName.data) == 0) {
            return self->take->mChannels[i];
        }
    }
    return NULL;
}

static bw_status add_node_keys(clip_reader *self, const struct aiNode *node, uint32_t joint) {
    const struct aiNodeAnim *keys = keys_of(self, node);
    bw_status status = BW_OK;
    for (uint32_t target = 0; keys && status == BW_OK && target <= BW_CHANNEL_SCALE; target++) {
        status = add_keys(self, keys, joint, (bw_channel_target)target);
    }
    return status;
}

// Keys on a node itself hold its whole transform, so it then takes the place of its helpers. The
// geometric ones stay, which only place a mesh.
static uint32_t list_moving_parts(const clip_reader *self, const struct aiNode *node,
                                  const struct aiNode **parts) {
    uint32_t count = fbx_list_parts(node, parts);
    if (!keys_of(self, node)) {
        return count;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (strstr(parts[i]->mName.data, "$_Geometric")) {
            parts[kept++] = parts[i];
        } else if (node) {
            parts[kept++] = node;
            node = NULL;
        }
    }
    return kept;
}

// Gives the joint the motion of the last joint of `run`, at a multiple of the take's frame rate.
static bw_status add_folded_keys(clip_reader *self, const bw_model *run, uint32_t joint) {
    float duration = bw_model_clip_duration(run, 0);
    double rate = fmin(ceil(LOWEST_KEY_RATE * self->tick) / self->tick, HIGHEST_KEY_RATE);
    uint32_t count = (uint32_t)fmin(round(duration * rate), MOST_KEYS) + 1;
    float *times = bwi_new(&self->arena, float, 11 * (size_t)count);
    if (!times) {
        return bwi_fail_memory(self->reader->error);
    }
    float *values[] = {times + count, times + 4 * count, times + 8 * count};
    uint32_t parts = bw_model_skeleton(run)->joint_count;
    for (uint32_t key = 0; key < count; key++) {
        bw_transform pose[FBX_MAX_PARTS];
        bw_matrix placed[FBX_MAX_PARTS] = {0};
        times[key] = duration * (float)key / (float)max_u32(count - 1, 1);
        bw_model_sample_pose(run, 0, times[key], pose, parts);
        bw_model_pose_joints(run, pose, placed, parts);
        bwi_affine map = bwi_affine_from_matrix(&placed[parts - 1]);
        bw_transform whole = bwi_affine_to_transform(&map);
        vec3_store(values[BW_CHANNEL_TRANSLATION] + 3 * key, whole.translation);
        memcpy(values[BW_CHANNEL_ROTATION] + 4 * key, &whole.rotation, sizeof whole.rotation);
        vec3_store(values[BW_CHANNEL_SCALE] + 3 * key, whole.scale);
    }
    bw_status status = BW_OK;
    for (uint32_t target = 0; status == BW_OK && target <= BW_CHANNEL_SCALE; target++) {
        const bw_channel channel = {.size = sizeof channel,
                                    .joint = joint,
                                    .target = (bw_channel_target)target,
                                    .key_count = count,
                                    .width = target == BW_CHANNEL_ROTATION ? 4 : 3,
                                    .times = times,
                                    .values = values[target]};
        status = bw_model_add_channel(self->model, self->clip, &channel, self->reader->error);
    }
    return status;
}

// A node and its helpers are played as a small model of their own.
static bw_status add_joint(clip_reader *self, const struct aiNode *node, uint32_t joint) {
    const struct aiNode *parts[FBX_MAX_PARTS];
    uint32_t count = list_moving_parts(self, node, parts);
    if (count == 1) {
        return add_node_keys(self, node, joint);
    }
    char letters[FBX_MAX_PARTS][2] = {0};
    const char *names[FBX_MAX_PARTS];
    uint32_t parents[FBX_MAX_PARTS];
    bw_transform rest[FBX_MAX_PARTS];
    for (uint32_t i = 0; i < count; i++) {
        bwi_affine local = fbx_affine(&parts[i]->mTransformation);
        letters[i][0] = (char)('a' + i);
        names[i] = letters[i];
        parents[i] = i == 0 ? BW_NONE : i - 1;
        rest[i] = bwi_affine_to_transform(&local);
    }
    bw_error *error = self->reader->error;
    const bw_skeleton skeleton = {sizeof skeleton, count, names, parents, rest};
    clip_reader run = {self->reader, self->take, self->tick, bwi_arena_sibling(&self->arena),
                       .model = bw_model_create(&skeleton, NULL, error)};
    bw_status status = run.model ? bw_model_add_clip(run.model, "run", error) : error->status;
    for (uint32_t i = 0; status == BW_OK && i < count; i++) {
        status = add_node_keys(&run, parts[i], i);
    }
    if (status == BW_OK && bw_model_channel_count(run.model, 0) > 0) {
        status = add_folded_keys(self, run.model, joint);
    }
    bw_model_destroy(run.model);
    bwi_arena_free(&run.arena);
    return status;
}

static bw_status add_clip(const fbx_scene *file, uint32_t clip, const char *name) {
    const struct aiAnimation *take = file->scene->mAnimations[clip];
    asset_reader *reader = file->reader;
    clip_reader self = {reader,
                        take,
                        1 / (take->mTicksPerSecond > 0 ? take->mTicksPerSecond : 25),
                        bwi_arena_sibling(&reader->scratch),
                        reader->result->owned_model,
                        clip};
    bw_status status = bw_model_add_clip(self.model, name, reader->error);
    for (uint32_t joint = 0; status == BW_OK && joint < file->node_count; joint++) {
        if (gltf_index(file->joints, file->nodes[joint]->mName.data) == joint) {
            status = add_joint(&self, file->nodes[joint], joint);
        }
        bwi_arena_free(&self.arena);
    }
    if (take->mNumMorphMeshChannels > 0) {
        asset_warn(reader->result, "the blend shape keys of \"%.200s\" are left out", name);
    }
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
