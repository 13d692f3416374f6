// The demo character's motion. Feet follow keyed paths, and the legs reach for them, so that a
// planted foot stays on the ground. A turn about x swings a hanging limb back, and tips toes down.
#include "scenes/runner.h"

#define TURN (2 * BWI_PI)
#define RUN_SECONDS (2.0f / 3)
#define WALK_SECONDS 1.0f
#define IDLE_SECONDS 4.0f
#define SPIN_SECONDS 3.0f
#define JUMP_SECONDS 1.4f

enum { KEYS = 10 };

// Values at each tenth of a loop.
typedef float cycle[KEYS];

typedef struct foot_path {
    cycle forward, height, pitch; // Of the ankle.
} foot_path;

static float cycle_at(const cycle keys, float phase) {
    float place = (phase - floorf(phase)) * KEYS;
    float weights[4];
    spline_weights(place - floorf(place), weights);
    float value = 0;
    for (uint32_t i = 0; i < 4; i++) {
        value += weights[i] * keys[((uint32_t)place + i + KEYS - 1) % KEYS];
    }
    return value;
}

// 1 at `peak`, and as many times more in a loop as make `beats`.
static float pulse(float phase, float beats, float peak) {
    return bwi_cos(TURN * beats * (phase - peak));
}

static bw_quat turned(float pitch, float yaw, float roll) {
    bw_quat tilt = quat_multiply(bwi_quat_from_rotation_vector(vec3(pitch, 0, 0)),
                                 bwi_quat_from_rotation_vector(vec3(0, 0, roll)));
    return quat_multiply(bwi_quat_from_rotation_vector(vec3(0, yaw, 0)), tilt);
}

static void move_hips(bw_transform *pose, bw_vec3 shift, bw_quat rotation) {
    pose[RUNNER_HIPS].translation = vec3_add(pose[RUNNER_HIPS].translation, shift);
    pose[RUNNER_HIPS].rotation = rotation;
}

static void bend_back(bw_transform *pose, float lean, float twist, float roll) {
    pose[RUNNER_SPINE].rotation = turned(lean / 2, twist / 2, roll / 2);
    pose[RUNNER_CHEST].rotation = pose[RUNNER_SPINE].rotation;
}

// `raise` lifts the arm to the side, from where it hangs at rest.
static void pose_arm(bw_transform *pose, runner_side side, float swing, float raise, float bend) {
    float x = runner_mirror(side);
    bw_vec3 upper_arm = vec3_unit(pose[runner_limb(RUNNER_FOREARM, side)].translation);
    bw_vec3 elbow_axis = vec3_cross(upper_arm, vec3(0, 0, 1));
    pose[runner_limb(RUNNER_UPPER_ARM, side)].rotation = turned(swing, 0, raise * x);
    pose[runner_limb(RUNNER_FOREARM, side)].rotation =
        bwi_quat_from_rotation_vector(vec3_scale(elbow_axis, bend));
}

// The ankle is in the root's space, as if for the left leg. The hips have been posed.
static void pose_leg(bw_transform *pose, runner_side side, bw_vec3 ankle, float foot_pitch) {
    const bw_transform *hips = &pose[RUNNER_HIPS];
    bw_transform *thigh = &pose[runner_limb(RUNNER_THIGH, side)];
    bw_transform *shin = &pose[runner_limb(RUNNER_SHIN, side)];
    ankle.x *= runner_mirror(side);
    bw_vec3 reach =
        vec3_sub(quat_rotate(quat_conjugate(hips->rotation), vec3_sub(ankle, hips->translation)),
                 thigh->translation);
    // The thigh and the shin are as long as each other. The knee never quite locks.
    float extension = min_float(vec3_length(reach) / (2 * vec3_length(shin->translation)), 0.997f);
    float half_knee = bwi_atan2(sqrtf(1 - extension * extension), extension);
    float swing = bwi_atan2(-reach.z, -reach.y);
    float splay = bwi_atan2(reach.x, vec3_length(vec3(0, reach.y, reach.z)));
    thigh->rotation = quat_multiply(turned(swing, 0, splay), turned(-half_knee, 0, 0));
    shin->rotation = turned(2 * half_knee, 0, 0);
    bw_quat above = quat_multiply(hips->rotation, quat_multiply(thigh->rotation, shin->rotation));
    pose[runner_limb(RUNNER_FOOT, side)].rotation =
        quat_multiply(quat_conjugate(above), turned(foot_pitch, 0.08f * runner_mirror(side), 0));
}

static void follow_path(bw_transform *pose, runner_side side, const foot_path *path, float phase) {
    bw_vec3 ankle = vec3(0.068f, cycle_at(path->height, phase), cycle_at(path->forward, phase));
    pose_leg(pose, side, ankle, cycle_at(path->pitch, phase));
}

// In both gaits the left heel strikes at phase 0, and the right half a loop later.
static float phase_of(runner_side side, float phase) {
    return side == RUNNER_LEFT ? phase : phase + 0.5f;
}

static void run(float time, bw_transform *pose) {
    static const foot_path path = {
        {0.26f, 0.04f, -0.19f, -0.38f, -0.5f, -0.47f, -0.31f, -0.06f, 0.19f, 0.33f},
        {0.105f, 0.09f, 0.11f, 0.19f, 0.33f, 0.44f, 0.43f, 0.33f, 0.23f, 0.165f},
        {-0.2f, 0, 0.15f, 0.85f, 1.5f, 1.9f, 1.7f, 1, 0.3f, -0.2f},
    };
    float phase = time / RUN_SECONDS;
    float stride = pulse(phase, 1, 0.88f);
    float weight = pulse(phase, 1, 0.13f);
    move_hips(pose, vec3(0.012f * weight, -0.04f - 0.032f * pulse(phase, 2, 0.13f), 0),
              turned(0.12f, -0.13f * stride, 0.04f * weight));
    bend_back(pose, 0.12f + 0.03f * pulse(phase, 2, 0.2f), 0.36f * stride, -0.05f * weight);
    pose[RUNNER_HEAD].rotation = turned(-0.2f + 0.03f * pulse(phase, 2, 0.28f), -0.19f * stride, 0);
    for (runner_side side = RUNNER_LEFT; side <= RUNNER_RIGHT; side++) {
        float own = phase_of(side, phase);
        follow_path(pose, side, &path, own);
        pose_arm(pose, side, -0.05f + 0.75f * pulse(own, 1, 0.88f), -0.05f,
                 1.5f - 0.25f * pulse(own, 1, 0.98f));
    }
}

static void walk(float time, bw_transform *pose) {
    static const foot_path path = {
        {0.27f, 0.18f, 0.075f, -0.03f, -0.135f, -0.235f, -0.3f, -0.2f, 0.02f, 0.23f},
        {0.105f, 0.09f, 0.09f, 0.09f, 0.094f, 0.125f, 0.19f, 0.2f, 0.15f, 0.115f},
        {-0.3f, -0.03f, 0, 0, 0.03f, 0.3f, 0.85f, 0.7f, 0.2f, -0.15f},
    };
    float phase = time / WALK_SECONDS;
    float stride = pulse(phase, 1, 0);
    float weight = pulse(phase, 1, 0.25f);
    move_hips(pose, vec3(0.018f * weight, -0.024f - 0.015f * pulse(phase, 2, 0.02f), 0),
              turned(0.02f, -0.13f * stride, 0.05f * weight));
    bend_back(pose, 0.02f, 0.24f * stride, -0.07f * weight);
    pose[RUNNER_HEAD].rotation = turned(0.015f * pulse(phase, 2, 0.1f) - 0.03f, -0.1f * stride, 0);
    for (runner_side side = RUNNER_LEFT; side <= RUNNER_RIGHT; side++) {
        float own = phase_of(side, phase);
        follow_path(pose, side, &path, own);
        pose_arm(pose, side, 0.38f * pulse(own, 1, 0.02f) - 0.05f, 0,
                 0.42f - 0.2f * pulse(own, 1, 0.1f));
    }
}

static void idle(float time, bw_transform *pose) {
    float phase = time / IDLE_SECONDS;
    float weight = pulse(phase, 1, 0.25f);
    float breath = pulse(phase, 2, 0);
    move_hips(pose, vec3(0.025f * weight, -0.007f + 0.001f * breath, 0),
              turned(0, 0.08f * weight, 0.045f * weight));
    bend_back(pose, -0.025f * breath, 0, -0.07f * weight);
    pose[RUNNER_HEAD].rotation = turned(0.02f * breath, 0.3f * pulse(phase, 1, 0.3f), 0);
    for (runner_side side = RUNNER_LEFT; side <= RUNNER_RIGHT; side++) {
        pose_leg(pose, side, vec3(0.095f, 0.09f, 0), 0);
        pose_arm(pose, side, 0, 0.02f * breath, 0.3f + 0.03f * breath);
    }
}

// A wind-up, two turns on the left toes, and a pause for the cloth to swing on and settle.
static void spin(float time, bw_transform *pose) {
    float phase = time / SPIN_SECONDS;
    float wind_up = smooth_step(0, 0.12f, phase) * smooth_step(0.24f, 0.12f, phase);
    float poise = smooth_step(0.1f, 0.26f, phase) * smooth_step(0.84f, 0.66f, phase);
    pose[RUNNER_ROOT].rotation = turned(0, 2 * TURN * smooth_step(0.1f, 0.82f, phase), 0);
    move_hips(pose, vec3(0, -0.01f - 0.05f * wind_up + 0.06f * poise, 0),
              turned(0, -0.3f * wind_up, 0));
    bend_back(pose, 0.15f * wind_up - 0.08f * poise, -0.4f * wind_up, 0);
    pose[RUNNER_HEAD].rotation = turned(-0.1f * poise, 0.4f * wind_up + 0.25f * poise, 0);
    pose_leg(pose, RUNNER_LEFT,
             vec3(0.085f - 0.07f * poise, 0.09f + 0.065f * poise, -0.04f * poise), 0.55f * poise);
    pose_leg(pose, RUNNER_RIGHT, vec3(0.085f, 0.09f + 0.24f * poise, -0.22f * poise), 1.3f * poise);
    for (runner_side side = RUNNER_LEFT; side <= RUNNER_RIGHT; side++) {
        pose_arm(pose, side, -0.3f * poise, 0.3f * wind_up + 0.9f * poise, 0.3f + 0.5f * wind_up);
    }
}

// A crouch, a flight under real gravity with the feet tucked, and a soft landing.
static void jump(float time, bw_transform *pose) {
    static const cycle crouch = {0.015f, 0.1f, 0.19f, 0, 0, 0, 0, 0.03f, 0.15f, 0.06f};
    static const cycle tuck = {0, 0, 0, 0.02f, 0.1f, 0.2f, 0.11f, 0, 0, 0};
    static const cycle arm_swing = {0,     0.35f, 0.6f,  -0.7f, -0.9f,
                                    -0.6f, -0.4f, -0.4f, -0.5f, -0.2f};
    static const cycle arm_raise = {0, 0.1f, 0.15f, 0.3f, 0.8f, 1.1f, 1, 0.6f, 0.25f, 0.05f};
    const float take_off = 0.3f * JUMP_SECONDS;
    const float landing = 0.7f * JUMP_SECONDS;
    float phase = time / JUMP_SECONDS;
    float height = max_float(0, 9.81f / 2 * (time - take_off) * (landing - time));
    float low = max_float(0, cycle_at(crouch, phase));
    float tucked = max_float(0, cycle_at(tuck, phase));
    move_hips(pose, vec3(0, height - low, -0.35f * low), turned(1.2f * low, 0, 0));
    bend_back(pose, 1.3f * low - 0.3f * tucked, 0, 0);
    pose[RUNNER_HEAD].rotation = turned(-1.5f * low, 0, 0);
    for (runner_side side = RUNNER_LEFT; side <= RUNNER_RIGHT; side++) {
        float behind = side == RUNNER_LEFT ? 0.3f : 1.3f;
        pose_leg(pose, side, vec3(0.085f, 0.09f + height + tucked, -behind * tucked),
                 min_float(4 * height, 0.7f) + 2 * behind * tucked);
        pose_arm(pose, side, cycle_at(arm_swing, phase), cycle_at(arm_raise, phase), 0.5f);
    }
}

// In the order of the clips: the speed at which a planted foot does not slide.
const float runner_clip_speeds[] = {3.4f, 1.05f, 0, 0, 0};

void runner_add_clips(builder *build) {
    static const builder_clip clips[] = {
        {"Run", RUN_SECONDS, run},    {"Walk", WALK_SECONDS, walk}, {"Idle", IDLE_SECONDS, idle},
        {"Spin", SPIN_SECONDS, spin}, {"Jump", JUMP_SECONDS, jump},
    };
    for (size_t i = 0; i < sizeof clips / sizeof *clips; i++) {
        builder_add_clip(build, &clips[i]);
    }
}
