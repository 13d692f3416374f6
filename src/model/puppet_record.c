// Putting the standard body's postures on a humanoid.
#include "model/puppet.h"
#include "model/record.h"

#include "base/error.h"

typedef struct performance {
    bwi_puppet *puppet;
    bwi_posture_source *source;
    void *user;
    uint32_t *roles; // For each joint, or BW_NONE.
    bool loose[BW_ROLE_COUNT];
} performance;

// Rigs for inverse kinematics hang a foot from the root, where turning the shin leaves it behind.
static bool is_loose(const performance *self, uint32_t role) {
    const uint32_t *parents = self->puppet->model->skeleton.view.parents;
    uint32_t above = parents[self->puppet->joints[role]];
    while (above != BW_NONE && self->roles[above] == BW_NONE) {
        above = parents[above];
    }
    return role == BW_ROLE_HIPS || above != self->puppet->hangs_on[role];
}

static bw_vec3 goal_of(const bwi_puppet *puppet, const bwi_posture *posture, uint32_t role,
                       const bwi_affine *turned) {
    if (role != BW_ROLE_HIPS) {
        return affine_point(&puppet->placed[puppet->hangs_on[role]], puppet->sockets[role]);
    }
    bw_vec3 pelvis = vec3_add_scaled(puppet->ground, quat_rotate(puppet->stage, posture->pelvis),
                                     puppet->leg_length);
    return vec3_sub(pelvis, affine_vector(turned, puppet->pelvis));
}

static void pose_role(performance *self, const bwi_posture *posture, uint32_t role) {
    bwi_puppet *puppet = self->puppet;
    uint32_t joint = puppet->joints[role];
    uint32_t parent = puppet->model->skeleton.view.parents[joint];
    bwi_affine above = parent == BW_NONE ? affine_identity() : puppet->placed[parent];
    bw_quat wanted =
        quat_multiply(puppet->stage, quat_multiply(posture->turns[role], puppet->tee[role]));
    puppet->pose[joint].rotation =
        quat_unit(quat_multiply(quat_conjugate(placed_rotation(&above)), wanted));
    if (self->loose[role]) {
        bwi_affine local = bwi_affine_from_transform(&puppet->pose[joint]);
        bwi_affine turned = affine_multiply(&above, &local);
        bwi_affine inverse = bwi_affine_inverse(&above);
        puppet->pose[joint].translation =
            affine_point(&inverse, goal_of(puppet, posture, role, &turned));
    }
}

static void pose_joints(performance *self, const bwi_posture *posture) {
    bwi_puppet *puppet = self->puppet;
    const bwi_skeleton *skeleton = &puppet->model->skeleton;
    for (uint32_t i = 0; i < skeleton->view.joint_count; i++) {
        uint32_t joint = skeleton->order[i];
        uint32_t parent = skeleton->view.parents[joint];
        if (self->roles[joint] != BW_NONE) {
            pose_role(self, posture, self->roles[joint]);
        }
        bwi_affine local = bwi_affine_from_transform(&puppet->pose[joint]);
        puppet->placed[joint] =
            parent == BW_NONE ? local : affine_multiply(&puppet->placed[parent], &local);
    }
}

// A loose joint may come before the one that it hangs on, and each pass settles one more such link.
static const bw_transform *pose_at(void *user, float time) {
    performance *self = user;
    bwi_posture posture;
    self->source(self->user, time, &posture);
    for (uint32_t role = 0; role < BW_ROLE_COUNT; role++) {
        if (self->loose[role]) {
            pose_joints(self, &posture);
        }
    }
    return self->puppet->pose;
}

bw_status bwi_puppet_record(bwi_puppet *puppet, bw_model *model, const char *name, float duration,
                            uint32_t key_count, bwi_posture_source *source, void *user,
                            bw_error *error) {
    uint32_t joint_count = model->skeleton.view.joint_count;
    bwi_arena scratch = bwi_arena_sibling(&model->arena);
    performance self = {puppet, source, user, .roles = bwi_new(&scratch, uint32_t, joint_count)};
    if (!self.roles) {
        return bwi_fail_memory(error);
    }
    for (uint32_t joint = 0; joint < joint_count; joint++) {
        self.roles[joint] = BW_NONE;
    }
    for (uint32_t role = 0; role < BW_ROLE_COUNT; role++) {
        if (puppet->joints[role] != BW_NONE) {
            self.roles[puppet->joints[role]] = role;
        }
    }
    bwi_track tracks[BW_ROLE_COUNT];
    bwi_recording recording = {name, duration, key_count, 0, tracks, pose_at, &self};
    for (uint32_t role = 0; role < BW_ROLE_COUNT; role++) {
        if (puppet->joints[role] != BW_NONE) {
            self.loose[role] = is_loose(&self, role);
            tracks[recording.track_count++] = (bwi_track){puppet->joints[role], self.loose[role]};
        }
    }
    bwi_puppet_play(puppet, BW_NONE, 0);
    bw_status status = bwi_model_record(model, &recording, error);
    bwi_arena_free(&scratch);
    return status;
}
