// Playing a clip. A loop's travel is taken out of the pose and given to the root, so that the pose
// never jumps back, and a run meets the same air whether it travels or stays on the spot.
#include "trial/trial.h"

#include "base/error.h"

#include <billow/character.h>
#include <billow/cloth.h>

#define SHORTEST_CLIP 0.002f // Seconds. Anything shorter is one pose.
#define STEP_SLACK 1e-3      // A number of steps this near a whole one is rounding error.

// About critical for hanging cloth, which then comes to rest in its first swing.
#define SETTLING_DAMPING 8.0f

static bwi_timing time_clip(float duration, float fps) {
    float step_rate = bw_parameter_at(BW_PARAMETERS_WORLD, BW_WORLD_STEP_RATE)->default_value;
    uint32_t frames = duration < SHORTEST_CLIP ? 0 : max_u32(1, (uint32_t)roundf(duration * fps));
    float frame_seconds = frames > 0 ? duration / (float)frames : 1 / fps;
    uint32_t steps = max_u32(1, (uint32_t)roundf(frame_seconds * step_rate));
    return (bwi_timing){frames, steps, frame_seconds / (float)steps};
}

static uint32_t steps_in_clip(const bw_trial *trial) {
    return trial->timing.frame_count * trial->timing.steps_per_frame;
}

void bwi_trial_pose(bw_trial *trial, double steps) {
    float phase = steps_in_clip(trial) > 0 ? (float)(steps / steps_in_clip(trial)) : 0;
    trial->steps = steps;
    trial->state.time = phase * trial->state.duration;
    bw_model_sample_pose(trial->model, trial->state.clip, trial->state.time, trial->pose,
                         trial->joint_count);
    const uint32_t *parents = bw_model_skeleton(trial->model)->parents;
    for (uint32_t joint = 0; joint < trial->joint_count; joint++) {
        if (parents[joint] == BW_NONE) {
            bw_vec3 *translation = &trial->pose[joint].translation;
            *translation = vec3_add_scaled(*translation, trial->travel, -phase);
        }
    }
    bw_model_pose_joints(trial->model, trial->pose, trial->joints, trial->joint_count);
}

// A model faces +z, as glTF has it, or -y when z is up, as Blender has it.
static bw_vec3 forward_of(bw_vec3 up) {
    bw_vec3 front = fabsf(up.z) < 0.7f ? vec3(0, 0, 1) : vec3(0, -1, 0);
    return vec3_unit(vec3_add_scaled(front, up, -vec3_dot(front, up)));
}

static bw_vec3 root_velocity(const bw_trial *trial) {
    if (vec3_length(trial->travel) > 0) {
        return vec3_scale(trial->travel, trial->unit / trial->state.duration);
    }
    return vec3_scale(forward_of(trial->up), trial->parameters[BW_TRIAL_SPEED]);
}

bw_status bwi_trial_send_pose(bw_trial *trial) {
    return bw_character_set_pose(trial->world, trial->character, &trial->state.root, trial->pose,
                                 trial->joint_count);
}

static bw_status fetch_pose(bw_trial *trial) {
    if (!trial_simulates_joints(trial)) {
        return BW_OK;
    }
    bw_status status = bw_character_read_pose(trial->world, trial->character, trial->simulated_pose,
                                              trial->joint_count);
    bw_model_pose_joints(trial->model, trial->simulated_pose, trial->simulated_joints,
                         trial->joint_count);
    return status;
}

void bwi_trial_note_trouble(bw_trial *trial) {
    for (uint32_t i = 0; i < trial->cloth_count && trial->state.trouble != BW_ERROR_DIVERGED; i++) {
        bw_status trouble = bw_cloth_status(trial->world, trial_cloth(trial, i));
        trial->state.trouble = trouble != BW_OK ? trouble : trial->state.trouble;
    }
}

static void move_root(bw_trial *trial, float seconds) {
    bw_vec3 velocity = root_velocity(trial);
    bw_position *position = &trial->state.root.position;
    position->x += (double)velocity.x * seconds;
    position->y += (double)velocity.y * seconds;
    position->z += (double)velocity.z * seconds;
}

void bwi_trial_move(bw_trial *trial, double steps) {
    double end = steps_in_clip(trial);
    double reached = trial->steps + steps;
    if (reached > end) {
        reached = trial->state.loops ? reached - end : end;
    }
    bwi_trial_pose(trial, reached);
    move_root(trial, (float)(steps * trial->timing.step_seconds));
}

static uint32_t count_on_device(const bw_trial *trial) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < trial->cloth_count; i++) {
        count += bw_cloth_backend(trial->world, trial_cloth(trial, i)) != BW_BACKEND_CPU;
    }
    return count;
}

// Cloth that a failed device gives back may restart from the pose, which no clip should keep.
static bw_status step_world(bw_trial *trial, float seconds) {
    uint32_t on_device = count_on_device(trial);
    bw_status status = bw_world_step(trial->world, seconds);
    return status == BW_OK && on_device > 0 && count_on_device(trial) < on_device ? BW_ERROR_DEVICE
                                                                                  : status;
}

// Simulates up to the root and the pose in hand.
static bw_status simulate(bw_trial *trial, float seconds, bw_error *error) {
    bw_status status = bwi_trial_send_pose(trial);
    if (status == BW_OK) {
        status = step_world(trial, seconds);
    }
    if (status == BW_OK) {
        status = fetch_pose(trial);
    }
    bwi_trial_note_trouble(trial);
    trial->seconds_done += seconds;
    if (trial->progress) {
        trial->progress(trial->progress_user,
                        (float)fmin(trial->seconds_done / trial->seconds_planned, 1));
    }
    return bwi_trial_world_status(trial, status, error);
}

bw_status bwi_trial_advance(bw_trial *trial, double steps, bw_error *error) {
    if (steps > 0.5 && fabs(steps - round(steps)) < STEP_SLACK) {
        steps = round(steps);
    }
    uint32_t part_count = (uint32_t)ceil(steps);
    if (part_count == 0) {
        return bwi_trial_world_status(trial, fetch_pose(trial), error);
    }
    bw_status status = BW_OK;
    for (uint32_t i = 0; status == BW_OK && i < part_count; i++) {
        double part = steps / part_count;
        bwi_trial_move(trial, part);
        status = simulate(trial, (float)(part * trial->timing.step_seconds), error);
    }
    return status;
}

// Puts the character at the origin, this many steps into its clip, with the cloth on the pose.
static bw_status restart(bw_trial *trial, uint32_t steps, bw_error *error) {
    bwi_trial_pose(trial, steps);
    trial->state.root.position = (bw_position){0, 0, 0};
    // Time left over from an earlier frame would put every frame to come between two steps.
    bw_world_reset_clock(trial->world);
    bw_status status =
        bw_world_set(trial->world, BW_WORLD_STEP_RATE, 1 / trial->timing.step_seconds);
    if (status == BW_OK) {
        status = bwi_trial_send_pose(trial);
    }
    if (status == BW_OK) {
        status = bw_character_reset(trial->world, trial->character);
    }
    if (status == BW_OK) {
        status = fetch_pose(trial);
    }
    return bwi_trial_world_status(trial, status, error);
}

bw_status bwi_trial_choose(bw_trial *trial, uint32_t clip, bw_error *error) {
    if (!trial) {
        return bwi_fail(error, BW_ERROR_NULL_ARGUMENT, "the trial is null");
    }
    if (clip != BW_NONE && clip >= bw_model_clip_count(trial->model)) {
        return bwi_fail(error, BW_ERROR_BAD_INDEX, "the model has no clip %u", clip);
    }
    float duration = bw_model_clip_duration(trial->model, clip);
    if (duration > BW_MAX_TRIAL_SECONDS) {
        return bwi_fail(error, BW_ERROR_LIMIT, "the clip lasts %g s, and the limit is %d s",
                        duration, BW_MAX_TRIAL_SECONDS);
    }
    bool loops = false;
    bw_vec3 travel = {0};
    if (trial->parameters[BW_TRIAL_FIND_LOOPS] != 0 && duration >= SHORTEST_CLIP) {
        bw_status status = bwi_trial_find_loop(trial, clip, &loops, &travel, error);
        if (status != BW_OK) {
            return status;
        }
    }
    trial->state.clip = clip;
    trial->state.duration = duration;
    trial->state.loops = loops;
    trial->state.trouble = BW_OK;
    trial->travel = travel;
    trial->seconds_done = 0;
    trial->seconds_planned =
        duration + trial->parameters[BW_TRIAL_SETTLE_TIME] * (loops ? 2.0 : 1.0);
    trial->timing = time_clip(duration, trial->parameters[BW_TRIAL_FPS]);
    return restart(trial, 0, error);
}

static void damp_at_least(bw_trial *trial, float damping) {
    for (uint32_t i = 0; i < trial->cloth_count; i++) {
        bw_cloth_set(trial->world, trial_cloth(trial, i), BW_CLOTH_DAMPING,
                     max_float(trial->dampings[i], damping));
    }
}

// Holds the pose, with the root already under way. The extra damping eases off, or it would hold
// the cloth a little short of where it comes to rest.
static bw_status hang(bw_trial *trial, uint32_t steps, bw_error *error) {
    for (uint32_t i = 0; i < trial->cloth_count; i++) {
        trial->dampings[i] = bw_cloth_get(trial->world, trial_cloth(trial, i), BW_CLOTH_DAMPING);
    }
    bw_status status = BW_OK;
    for (uint32_t step = 0; status == BW_OK && step < steps; step++) {
        float left = (float)(steps - step) / (float)steps;
        damp_at_least(trial, SETTLING_DAMPING * min_float(2 * left, 1));
        move_root(trial, trial->timing.step_seconds);
        status = simulate(trial, trial->timing.step_seconds, error);
    }
    damp_at_least(trial, 0);
    return status;
}

bw_status bw_trial_start(bw_trial *trial, uint32_t clip, bw_error *error) {
    bw_status status = bwi_trial_choose(trial, clip, error);
    if (status != BW_OK) {
        return status;
    }
    uint32_t settling =
        (uint32_t)roundf(trial->parameters[BW_TRIAL_SETTLE_TIME] / trial->timing.step_seconds);
    if (!trial->state.loops) {
        return hang(trial, settling, error);
    }
    // The run-in starts wherever in the loop will bring it to the end.
    uint32_t round_steps = steps_in_clip(trial);
    status = restart(trial, round_steps - settling % round_steps, error);
    if (status == BW_OK) {
        status = hang(trial, settling, error);
    }
    if (status == BW_OK) {
        status = bwi_trial_advance(trial, settling, error);
    }
    bwi_trial_pose(trial, 0);
    return status;
}

bw_status bw_trial_step(bw_trial *trial, float seconds, bw_error *error) {
    if (!trial) {
        return bwi_fail(error, BW_ERROR_NULL_ARGUMENT, "the trial is null");
    }
    if (!(seconds >= 0 && seconds <= BW_MAX_TRIAL_SECONDS)) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE, "a step of %g s is outside 0 to %d s",
                        seconds, BW_MAX_TRIAL_SECONDS);
    }
    return bwi_trial_advance(trial, (double)seconds / trial->timing.step_seconds, error);
}
