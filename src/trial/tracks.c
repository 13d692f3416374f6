// Records the baked joints through a clip.
//
// Cloth never repeats exactly, so a loop is played a little past its end, and that overrun is faded
// into its start. The first key is then the last one, and since the fade starts level, the keys
// that follow it are the simulation's own next ones: position and velocity both carry round.
#include "trial/trial.h"

#include "base/error.h"

#include <billow/cloth.h>

#define FADE_SECONDS 1.0f
#define SAME_KEY 1e-5f // Of a translation's length, or of a quaternion's.

enum { MOST_KEYS = 1 << 25 }; // For all the joints of one clip: about a gigabyte.

typedef struct recorder {
    bw_trial *trial;
    bool simulated;
    uint32_t key_count;
    bw_vec3 *translations;
    bw_quat *rotations;
    bool *slides;
    bool *turns;
    bw_transform *frames; // Room for any cloth's particles.
    bw_transform *locals; // The baked joints now.
} recorder;

static bw_status read_new_joints(recorder *record, bw_error *error) {
    bw_trial *trial = record->trial;
    const bwi_rig *rig = &trial->rig;
    for (uint32_t i = 0; i < rig->new_count; i++) {
        const bw_baked_joint *joint = &rig->joints[i];
        if (!record->simulated) {
            record->locals[i] = bwi_rig_follow(trial, joint, rig->bones[i]);
            continue;
        }
        const bwi_pattern *pattern = &trial->patterns[joint->cloth];
        if (i == 0 || joint->cloth != joint[-1].cloth) {
            bw_status status = bw_cloth_read_frames(trial->world, trial_cloth(trial, joint->cloth),
                                                    record->frames, pattern->info.particle_count);
            if (status != BW_OK) {
                return bwi_trial_world_status(trial, status, error);
            }
        }
        bwi_affine frame = bwi_affine_from_transform(&record->frames[joint->particle]);
        record->locals[i] =
            bwi_rig_localise(trial->simulated_joints, &pattern->bones[rig->bones[i]], &frame);
    }
    return BW_OK;
}

// Notes where a joint differs from what the clip would give it with no keys of ours.
static void compare_local(recorder *record, uint32_t joint, const bw_transform *plain) {
    const bw_transform *local = &record->locals[joint];
    bw_quat turn = quat_multiply(local->rotation, quat_conjugate(plain->rotation));
    record->turns[joint] |= vec3_length(vec3(turn.x, turn.y, turn.z)) > SAME_KEY;
    record->slides[joint] |= vec3_distance(local->translation, plain->translation) >
                             SAME_KEY * vec3_length(plain->translation);
}

static bw_status read_locals(recorder *record, bw_error *error) {
    const bw_trial *trial = record->trial;
    const bwi_rig *rig = &trial->rig;
    bw_status status = read_new_joints(record, error);
    for (uint32_t i = 0; i < rig->new_count; i++) {
        compare_local(record, i, &rig->joints[i].rest);
    }
    for (uint32_t i = rig->new_count; i < rig->joint_count; i++) {
        uint32_t joint = rig->joints[i].joint;
        record->locals[i] = (record->simulated ? trial->simulated_pose : trial->pose)[joint];
        compare_local(record, i, &trial->pose[joint]);
    }
    return status;
}

// Moves a key this far toward the present pose.
static void blend_key(recorder *record, uint32_t key, float weight) {
    for (uint32_t joint = 0; joint < record->trial->rig.joint_count; joint++) {
        const bw_transform *local = &record->locals[joint];
        size_t at = (size_t)joint * record->key_count + key;
        record->translations[at] =
            weight < 1 ? vec3_lerp(record->translations[at], local->translation, weight)
                       : local->translation;
        record->rotations[at] = weight < 1
                                    ? bwi_quat_slerp(record->rotations[at], local->rotation, weight)
                                    : local->rotation;
    }
}

static bw_status play_frame(recorder *record, bw_error *error) {
    bw_trial *trial = record->trial;
    if (record->simulated) {
        return bwi_trial_advance(trial, trial->timing.steps_per_frame, error);
    }
    bwi_trial_pose(trial, trial->steps + trial->timing.steps_per_frame);
    return BW_OK;
}

static bw_status record_clip(recorder *record, bw_error *error) {
    bw_status status = BW_OK;
    for (uint32_t key = 0; status == BW_OK && key < record->key_count; key++) {
        status = key > 0 ? play_frame(record, error) : BW_OK;
        if (status == BW_OK) {
            status = read_locals(record, error);
        }
        blend_key(record, key, 1);
    }
    return status;
}

static bw_status close_loop(recorder *record, bw_error *error) {
    const bwi_timing *timing = &record->trial->timing;
    float frame_seconds = timing->step_seconds * (float)timing->steps_per_frame;
    uint32_t fade = min_u32(timing->frame_count, (uint32_t)ceilf(FADE_SECONDS / frame_seconds));
    blend_key(record, 0, 1);
    bw_status status = BW_OK;
    for (uint32_t key = 1; status == BW_OK && key < fade; key++) {
        status = play_frame(record, error);
        if (status == BW_OK) {
            status = read_locals(record, error);
        }
        float t = (float)key / (float)fade;
        blend_key(record, key, 1 - t * t * (3 - 2 * t));
    }
    return status;
}

// The trial took a loop's travel out of the skeleton's roots.
static void restore_travel(recorder *record) {
    const bw_trial *trial = record->trial;
    for (uint32_t joint = 0; joint < trial->rig.joint_count; joint++) {
        bw_vec3 *keys = &record->translations[(size_t)joint * record->key_count];
        for (uint32_t key = 1;
             trial->rig.joints[joint].parent == BW_NONE && key < record->key_count; key++) {
            float phase = (float)key / (float)trial->timing.frame_count;
            keys[key] = vec3_add_scaled(keys[key], trial->travel, phase);
        }
    }
}

// Some engines interpolate components, which needs neighbouring keys on the same side.
static void align_rotations(recorder *record) {
    for (uint32_t joint = 0; joint < record->trial->rig.joint_count; joint++) {
        bw_quat previous = record->trial->rig.joints[joint].rest.rotation;
        bw_quat *rotations = &record->rotations[(size_t)joint * record->key_count];
        for (uint32_t key = 0; key < record->key_count; key++) {
            float side = quat_dot(previous, rotations[key]) < 0 ? -1.0f : 1.0f;
            previous = rotations[key] = quat_scale(quat_unit(rotations[key]), side);
        }
    }
}

static bw_status start_recorder(recorder *record, bw_error *error) {
    bw_trial *trial = record->trial;
    uint32_t frame_count = trial->timing.frame_count;
    record->key_count = frame_count + 1;
    uint64_t keys = (uint64_t)record->key_count * trial->rig.joint_count;
    if (keys > MOST_KEYS) {
        return bwi_fail(error, BW_ERROR_LIMIT,
                        "%u frames of %u joints is past the limit of %d keys", record->key_count,
                        trial->rig.joint_count, MOST_KEYS);
    }
    uint32_t most_particles = 0;
    for (uint32_t cloth = 0; cloth < trial->cloth_count; cloth++) {
        most_particles = max_u32(most_particles, trial->patterns[cloth].info.particle_count);
    }
    bwi_arena *arena = &trial->bake_arena;
    bwi_arena_free(arena);
    record->translations = bwi_new(arena, bw_vec3, (size_t)keys);
    record->rotations = bwi_new(arena, bw_quat, (size_t)keys);
    record->slides = bwi_new(arena, bool, trial->rig.joint_count);
    record->turns = bwi_new(arena, bool, trial->rig.joint_count);
    record->frames = bwi_new(arena, bw_transform, most_particles);
    record->locals = bwi_new(arena, bw_transform, trial->rig.joint_count);
    float *times = bwi_new(arena, float, record->key_count);
    if (arena->failed) {
        return bwi_fail_memory(error);
    }
    for (uint32_t key = 1; key <= frame_count; key++) {
        times[key] = (float)((double)key / frame_count * trial->state.duration);
    }
    trial->tracks =
        (bw_tracks){sizeof trial->tracks, record->key_count, times,        record->translations,
                    record->rotations,    record->slides,    record->turns};
    return BW_OK;
}

const bw_tracks *bw_trial_bake(bw_trial *trial, uint32_t clip, bool simulated, bw_error *error) {
    recorder record = {.trial = trial, .simulated = simulated};
    bw_status status = bw_trial_rig(trial, error);
    if (status == BW_OK) {
        status =
            simulated ? bw_trial_start(trial, clip, error) : bwi_trial_choose(trial, clip, error);
    }
    if (status == BW_OK) {
        status = start_recorder(&record, error);
    }
    if (status == BW_OK) {
        status = record_clip(&record, error);
    }
    if (status == BW_OK && simulated && trial->state.loops) {
        status = close_loop(&record, error);
    }
    if (status != BW_OK) {
        return NULL;
    }
    restore_travel(&record);
    align_rotations(&record);
    return &trial->tracks;
}
