// A parsed BVH as a skeleton and a clip.
#include "base/maths.h"
#include "formats/bvh_file.h"

static bw_status create_model(asset_reader *reader, const bvh_file *file) {
    uint32_t count = file->joint_count;
    const char **names = bwi_new(&reader->scratch, const char *, count);
    uint32_t *parents = bwi_new(&reader->scratch, uint32_t, count);
    bw_transform *rest = bwi_new(&reader->scratch, bw_transform, count);
    if (!names || !parents || !rest) {
        return bwi_fail_memory(reader->error);
    }
    for (uint32_t i = 0; i < count; i++) {
        names[i] = file->joints[i].name[0] ? file->joints[i].name : NULL;
        parents[i] = file->joints[i].parent;
        rest[i] = bw_transform_identity();
        rest[i].translation = vec3_load(file->joints[i].offset);
    }
    bw_status status = asset_make_names_unique(reader, names, count, "joint");
    const bw_skeleton skeleton = {sizeof skeleton, count, names, parents, rest};
    return status == BW_OK ? asset_create_model(reader, &skeleton) : status;
}

static const float *numbers_of(const bvh_file *file, const bvh_joint *joint, uint32_t frame) {
    return file->numbers + (size_t)frame * file->column_count + joint->first_column;
}

// The first channel is the outermost turn.
static bw_quat rotation_at(const bvh_file *file, const bvh_joint *joint, uint32_t frame) {
    bw_quat rotation = quat_identity();
    for (uint32_t i = 0; i < joint->channel_count; i++) {
        if (joint->channels[i] / 3 == BW_CHANNEL_ROTATION) {
            float turn[3] = {0};
            turn[joint->channels[i] % 3] =
                fmodf(numbers_of(file, joint, frame)[i], 360) * (BWI_PI / 180);
            rotation = quat_multiply(rotation, bwi_quat_from_rotation_vector(vec3_load(turn)));
        }
    }
    return rotation;
}

static bw_vec3 vector_at(const bvh_file *file, const bvh_joint *joint, uint32_t frame,
                         bw_channel_target target, bw_vec3 otherwise) {
    float vector[3];
    vec3_store(vector, otherwise);
    for (uint32_t i = 0; i < joint->channel_count; i++) {
        if (joint->channels[i] / 3 == target) {
            vector[joint->channels[i] % 3] = numbers_of(file, joint, frame)[i];
        }
    }
    return vec3_load(vector);
}

// Most programs write a position in place of the offset, and some write what to add to it. Those
// start nearer to zero than to the offset.
static bool adds_to_offset(const bvh_file *file, const bvh_joint *joint) {
    bw_vec3 offset = vec3_load(joint->offset);
    bw_vec3 first = vector_at(file, joint, 0, BW_CHANNEL_TRANSLATION, offset);
    return vec3_length(first) < vec3_distance(first, offset);
}

static void fill_values(const bvh_file *file, const bvh_joint *joint, bw_channel_target target,
                        float *values) {
    bw_vec3 zero = vec3(0, 0, 0);
    bw_vec3 offset = vec3_load(joint->offset);
    bool adds = adds_to_offset(file, joint);
    for (uint32_t frame = 0; frame < file->frame_count; frame++) {
        if (target == BW_CHANNEL_ROTATION) {
            bw_quat rotation = rotation_at(file, joint, frame);
            vec3_store(values + 4 * frame, vec3(rotation.x, rotation.y, rotation.z));
            values[4 * frame + 3] = rotation.w;
        } else if (target == BW_CHANNEL_SCALE) {
            vec3_store(values + 3 * frame, vector_at(file, joint, frame, target, vec3(1, 1, 1)));
        } else {
            bw_vec3 given = vector_at(file, joint, frame, target, adds ? zero : offset);
            vec3_store(values + 3 * frame, vec3_add(given, adds ? offset : zero));
        }
    }
}

static bool has_target(const bvh_joint *joint, bw_channel_target target) {
    for (uint32_t i = 0; i < joint->channel_count; i++) {
        if (joint->channels[i] / 3 == target) {
            return true;
        }
    }
    return false;
}

// The angles through which all joints turn from this frame to the next.
static float turning_after(const bvh_file *file, uint32_t frame) {
    float sum = 0;
    for (uint32_t i = 0; i < file->joint_count; i++) {
        bw_quat from = rotation_at(file, &file->joints[i], frame);
        bw_quat to = rotation_at(file, &file->joints[i], frame + 1);
        sum += vec3_length(bwi_quat_to_rotation_vector(quat_multiply(quat_conjugate(from), to)));
    }
    return sum;
}

// Libraries put a T-pose before the capture, and the leap out of it would whip any cloth.
static bool starts_with_reference_pose(const bvh_file *file) {
    return file->frame_count > 10 && file->frame_time < 0.05 &&
           turning_after(file, 0) > BWI_PI + 5 * turning_after(file, 1);
}

static bw_status add_clip(asset_reader *reader, const bvh_file *file) {
    bw_model *model = reader->result->owned_model;
    const char *name = asset_file_stem(reader);
    float *times = bwi_new(&reader->scratch, float, file->frame_count);
    float *values = bwi_new(&reader->scratch, float, 4 * (size_t)file->frame_count);
    if (!name || !times || !values) {
        return bwi_fail_memory(reader->error);
    }
    for (uint32_t frame = 0; frame < file->frame_count; frame++) {
        times[frame] = (float)(frame * file->frame_time);
    }
    bw_status status = bw_model_add_clip(model, name, reader->error);
    for (uint32_t i = 0; status == BW_OK && i < 3 * file->joint_count; i++) {
        const bw_channel channel = {.size = sizeof channel,
                                    .joint = i / 3,
                                    .target = (bw_channel_target)(i % 3),
                                    .key_count = file->frame_count,
                                    .width = i % 3 == BW_CHANNEL_ROTATION ? 4 : 3,
                                    .times = times,
                                    .values = values};
        if (has_target(&file->joints[channel.joint], channel.target)) {
            fill_values(file, &file->joints[channel.joint], channel.target, values);
            status = bw_model_add_channel(model, 0, &channel, reader->error);
        }
    }
    return status;
}

bw_status bvh_build_model(asset_reader *reader, bvh_file file) {
    if (starts_with_reference_pose(&file)) {
        asset_warn(reader->result, "the BVH's first frame is a pose apart from the rest, so it is "
                                   "left out");
        file.numbers += file.column_count;
        file.frame_count--;
    }
    bw_status status = create_model(reader, &file);
    return status == BW_OK && file.frame_count > 0 ? add_clip(reader, &file) : status;
}
