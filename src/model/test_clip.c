// A motion to try cloth with, for a model that has none. It ends as it starts, so it loops.
#include "model/puppet.h"
#include "model/record.h"

#include "base/error.h"
#include "mesh/bounds.h"

enum { HUMAN_SECONDS = 7, OBJECT_SECONDS = 5, KEY_RATE = 30 };

typedef struct object_motion {
    const bw_skeleton *skeleton;
    bw_transform *pose;
    bw_vec3 center;
    float size;
} object_motion;

static float progress(float time, float start, float end) {
    return clamp_float((time - start) / (end - start), 0, 1);
}

// From 0 to 1, starting and ending gently.
static float ease(float time, float start, float end) {
    float t = progress(time, start, end);
    return t * t * (3 - 2 * t);
}

// From 0 to 1 and back, gently.
static float swell(float time, float start, float end) {
    return (1 - bwi_cos(2 * BWI_PI * progress(time, start, end))) / 2;
}

// From 0 to 1 and back, as a thrown thing goes.
static float flight(float time, float start, float end) {
    float t = progress(time, start, end);
    return 4 * t * (1 - t);
}

static bw_quat turn_about(float x, float y, float z) {
    return bwi_quat_from_rotation_vector(vec3(x, y, z));
}

// `swing` is positive with this side's leg forward, and `lift` while that leg comes through.
// Returns how far its ankle is below the pelvis.
static float pose_side(bwi_posture *posture, body_side side, float swing, float lift, float crouch,
                       float reach) {
    float thigh = 0.45f * swing + 0.3f * lift + 0.9f * crouch;
    float shin = thigh - 0.95f * lift - 1.6f * crouch;
    uint32_t leg = role_on(side, BW_ROLE_LEFT_UPPER_LEG);
    posture->turns[leg] = turn_about(-thigh, 0, 0);
    posture->turns[leg + 1] = turn_about(-shin, 0, 0);
    posture->turns[leg + 2] = posture->turns[leg + 3] = turn_about(0.4f * lift, 0, 0);

    float sign = side == SIDE_LEFT ? 1 : -1;
    uint32_t arm = role_on(side, BW_ROLE_LEFT_UPPER_ARM);
    posture->turns[arm - 1] = posture->turns[BW_ROLE_UPPER_CHEST];
    posture->turns[arm] = quat_multiply(turn_about(0.45f * swing + 0.5f * crouch, 0, 0),
                                        turn_about(0, 0, sign * (0.8f * reach - 1.15f)));
    bw_quat forearm = quat_multiply(posture->turns[arm], turn_about(0, -0.4f * sign, 0));
    for (uint32_t role = arm + 1; role < leg + SIDE_ROLES; role++) {
        posture->turns[role] = forearm;
    }
    return (bwi_cos(thigh) + bwi_cos(shin)) / 2;
}

// It walks out, turns about, walks back, turns again and jumps.
static void pose_human(void *user, float time, bwi_posture *posture) {
    (void)user;
    float out = ease(time, 0.2f, 2.4f) - ease(time, 2.6f, 4.8f);
    float stride = ease(time, 0.1f, 0.7f) - ease(time, 4.5f, 5.2f);
    float heading = BWI_PI * (ease(time, 2.0f, 3.0f) + ease(time, 4.4f, 5.3f));
    float crouch = swell(time, 5.2f, 5.9f) + 0.8f * swell(time, 6.2f, 6.9f);
    float swing = stride * bwi_sin(2 * BWI_PI * time);
    float lift = stride * bwi_cos(2 * BWI_PI * time);
    float reach = swell(time, 5.6f, 6.6f);
    posture->turns[BW_ROLE_HIPS] = turn_about(0.2f * crouch, -0.1f * swing, 0);
    for (uint32_t role = BW_ROLE_SPINE; role <= BW_ROLE_HEAD; role++) {
        posture->turns[role] = role < BW_ROLE_NECK ? turn_about(0.45f * crouch, 0.1f * swing, 0)
                                                   : turn_about(0.15f * crouch, 0, 0);
    }
    float squared = lift * fabsf(lift);
    float left = pose_side(posture, SIDE_LEFT, swing, max_float(squared, 0), crouch, reach);
    float right = pose_side(posture, SIDE_RIGHT, -swing, max_float(-squared, 0), crouch, reach);
    for (uint32_t role = 0; role < BW_ROLE_COUNT; role++) {
        posture->turns[role] = quat_multiply(turn_about(0, heading, 0), posture->turns[role]);
    }
    float height = max_float(left, right) + 0.4f * flight(time, 5.78f, 6.32f);
    posture->pelvis = vec3(0, height, 2.4f * out);
}

static const bw_transform *pose_object(void *user, float time) {
    object_motion *self = user;
    float sway = swell(time, 0, 2.4f) * bwi_sin(2 * BWI_PI * time / 1.2f);
    float hop = flight(time, 3.6f, 4.1f);
    bw_vec3 center = vec3_add_scaled(self->center, vec3(0.15f * sway, 0.15f * hop, 0), self->size);
    bw_quat turn = turn_about(0, 1.5f * swell(time, 2, 3.6f), 0);
    for (uint32_t joint = 0; joint < self->skeleton->joint_count; joint++) {
        const bw_transform *rest = &self->skeleton->rest[joint];
        self->pose[joint].rotation = quat_unit(quat_multiply(turn, rest->rotation));
        self->pose[joint].translation =
            vec3_add(center, quat_rotate(turn, vec3_sub(rest->translation, self->center)));
    }
    return self->pose;
}

// The bounds are those of the meshes at rest, or of the joints when there are none.
static void measure_object(object_motion *self, const bw_model *model, bwi_arena *scratch) {
    uint32_t joint_count = self->skeleton->joint_count;
    bw_matrix *joints = bwi_new(scratch, bw_matrix, joint_count);
    if (bw_model_pose_joints(model, self->skeleton->rest, joints, joint_count) != BW_OK) {
        return;
    }
    bwi_bounds bounds = bounds_empty();
    for (uint32_t joint = 0; model->mesh_count == 0 && joint < joint_count; joint++) {
        bounds = bounds_with(bounds, vec3_load(&joints[joint].m[12]));
    }
    for (uint32_t mesh = 0; mesh < model->mesh_count; mesh++) {
        bw_vertex_layout layout = bw_vertex_layout_default();
        layout.capacity = model->meshes[mesh]->view.vertex_count;
        layout.positions.data = bwi_new(scratch, float, 3 * (size_t)layout.capacity);
        bw_model_pose_mesh(model, mesh, joints, NULL, &layout);
        for (size_t vertex = 0; layout.positions.data && vertex < layout.capacity; vertex++) {
            bounds = bounds_with(bounds, vec3_load(layout.positions.data + 3 * vertex));
        }
        bwi_arena_release(scratch, layout.positions.data);
    }
    self->center = vec3_lerp(bounds.lower, bounds.upper, 0.5f);
    self->size = bounds_diagonal(bounds);
}

static bw_status record_object(bw_model *model, const char *name, bwi_arena *scratch,
                               bw_error *error) {
    const bw_skeleton *skeleton = &model->skeleton.view;
    object_motion self = {skeleton, .pose = bwi_new(scratch, bw_transform, skeleton->joint_count)};
    bwi_track *tracks = bwi_new(scratch, bwi_track, skeleton->joint_count);
    measure_object(&self, model, scratch);
    if (scratch->failed) {
        return bwi_fail_memory(error);
    }
    bwi_recording recording = {
        name, OBJECT_SECONDS, OBJECT_SECONDS * KEY_RATE + 1, 0, tracks, pose_object, &self};
    for (uint32_t joint = 0; joint < skeleton->joint_count; joint++) {
        if (skeleton->parents[joint] == BW_NONE) {
            tracks[recording.track_count++] = (bwi_track){joint, true};
        }
    }
    return bwi_model_record(model, &recording, error);
}

bw_status bw_model_add_test_clip(bw_model *model, const bw_humanoid *humanoid, const char *name,
                                 bw_error *error) {
    if (!model) {
        return bwi_fail(error, BW_ERROR_NULL_ARGUMENT, "the model is null");
    }
    bwi_arena scratch = bwi_arena_sibling(&model->arena);
    bwi_puppet puppet;
    bw_status status = humanoid ? bwi_puppet_measure(&puppet, model, humanoid, &scratch, error)
                                : record_object(model, name, &scratch, error);
    if (humanoid && status == BW_OK) {
        status = bwi_puppet_record(&puppet, model, name, HUMAN_SECONDS,
                                   HUMAN_SECONDS * KEY_RATE + 1, pose_human, NULL, error);
    }
    bwi_arena_free(&scratch);
    return status;
}
