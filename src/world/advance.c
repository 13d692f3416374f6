// One character's frame: its pose at each step, the ride that its root gives, and its results.
#include "world/world.h"

#include "space/placement.h"

#include <string.h>

// A restarted character's speed is unknown until a whole step has passed with it moving.
enum { QUIET_STEPS = 2 };

static size_t pose_bytes(const bwi_character *character) {
    return character->skeleton.view.joint_count * sizeof(bw_transform);
}

static size_t joint_bytes(const bwi_character *character) {
    return character->skeleton.view.joint_count * sizeof(bwi_affine);
}

// The moment at the end of the frame, with these joints.
static bwi_passage present(const bwi_character *character, const bwi_affine *joints) {
    const bw_placement *root = &character->state.root.given;
    return (bwi_passage){joints, joints, root, root, 1, 1};
}

static void restart_worn(bwi_worker *worker, const bwi_character *character, bwi_worn *worn) {
    bwi_passage now = present(character, character->joints_to);
    for (uint32_t i = 0; i < worn->outfit->cloth_count; i++) {
        worn->cloths[i].state.reach = INFINITY;
    }
    bwi_surroundings around = bwi_surround(worker, character, worn, &now);
    for (uint32_t i = 0; i < worn->outfit->cloth_count; i++) {
        bwi_cloth_restart(&worn->cloths[i], &around);
    }
}

static void restart(bwi_worker *worker, bwi_character *character) {
    bwi_character_state *state = &character->state;
    *state = (bwi_character_state){.root = track_at_rest(state->root.given),
                                   .has_pose = state->has_pose,
                                   .quiet_steps = QUIET_STEPS};
    memcpy(character->framed_pose, character->given_pose, pose_bytes(character));
    bwi_skeleton_pose(&character->skeleton, character->given_pose, character->joints_to);
    memcpy(character->joints_from, character->joints_to, joint_bytes(character));
    for (bwi_worn *worn = character->worn; worn; worn = worn->next) {
        restart_worn(worker, character, worn);
    }
}

// With null joints, the cloths are shown as the last step left them.
static void show_worn(bwi_worker *worker, const bwi_character *character, bwi_worn *worn,
                      const bwi_affine *joints, float lag, uint32_t result) {
    bwi_passage now = present(character, joints);
    bwi_surroundings around = bwi_surround(worker, character, worn, joints ? &now : NULL);
    bwi_showing showing = {joints, lag, 1, result, character->shown_poses[result]};
    for (uint32_t i = 0; i < worn->outfit->cloth_count; i++) {
        bwi_cloth_show(&worn->cloths[i], &around, &showing);
    }
}

static void show(bwi_worker *worker, bwi_character *character, bool on_step, float lag,
                 uint32_t result) {
    memcpy(character->shown_poses[result], character->given_pose, pose_bytes(character));
    if (!on_step) {
        bwi_skeleton_pose(&character->skeleton, character->given_pose, worker->joints);
    }
    for (bwi_worn *worn = character->worn; worn; worn = worn->next) {
        show_worn(worker, character, worn, on_step ? NULL : worker->joints, lag, result);
    }
    stopwatch_lap(&worker->stopwatch, BW_STAGE_DISPLAY);
}

static void step_joints(bwi_worker *worker, bwi_character *character, double fraction) {
    const bw_transform *pose = character->given_pose;
    if (fraction < 1) {
        for (uint32_t joint = 0; joint < character->skeleton.view.joint_count; joint++) {
            worker->pose[joint] =
                bwi_transform_lerp(&character->framed_pose[joint], &pose[joint], (float)fraction);
        }
        pose = worker->pose;
    }
    bwi_affine *joints = character->joints_from;
    character->joints_from = character->joints_to;
    character->joints_to = joints;
    bwi_skeleton_pose(&character->skeleton, pose, joints);
}

// The root's motion through one step, in the character's axes and the model's units.
typedef struct root_motion {
    bw_placement middle;
    bw_vec3 velocity;
    bw_vec3 acceleration;
    bw_vec3 spin;
    bw_vec3 spin_rate;
} root_motion;

static root_motion step_root(bwi_character_state *state, const bwi_passage *passage, float span) {
    const bw_placement *from = passage->root_from;
    const bw_placement *to = passage->root_to;
    bw_placement middle = bwi_placement_lerp(from, to, 0.5);
    bw_vec3 travel = position_offset(from->position, to->position);
    bw_vec3 velocity = vec3_scale(travel, 1 / (span * placement_size(&middle)));
    bw_quat turn = quat_multiply(to->rotation, quat_conjugate(from->rotation));
    bool turns = memcmp(&from->rotation, &to->rotation, sizeof turn) != 0;
    bw_vec3 spin = turns ? vec3_scale(bwi_quat_to_rotation_vector(turn), 1 / span) : vec3(0, 0, 0);

    float per_second = state->quiet_steps > 0 ? 0 : 1 / span;
    bw_vec3 acceleration = vec3_scale(vec3_sub(velocity, state->velocity), per_second);
    bw_vec3 spin_rate = vec3_scale(vec3_sub(spin, state->spin), per_second);
    state->velocity = velocity;
    state->spin = spin;
    return (root_motion){middle, bwi_placement_direction(&middle, velocity),
                         bwi_placement_direction(&middle, acceleration),
                         bwi_placement_axis(&middle, spin), bwi_placement_axis(&middle, spin_rate)};
}

// Gravity and wind are turned to the character but never scaled, so it moves alike at any size.
static void step_worn(bwi_worker *worker, const bwi_character *character, bwi_worn *worn,
                      const bwi_passage *passage, const root_motion *root, bool keep_before) {
    const bw_world *world = worker->world;
    const float *parameters = world->state.parameters;
    float unit = worn->outfit->unit;
    bw_vec3 wind = bwi_placement_direction(&root->middle, world->state.wind);
    bwi_ride ride = {.seconds = (float)world->frame.step_seconds,
                     .acceleration = vec3_scale(root->acceleration, unit),
                     .spin = root->spin,
                     .spin_rate = root->spin_rate,
                     .gravity = bwi_placement_direction(&root->middle, world->state.gravity),
                     .air = vec3_add_scaled(wind, root->velocity, -unit),
                     .detail = 1,
                     .air_density = parameters[BW_WORLD_AIR_DENSITY]};
    float air_speed = vec3_length(ride.air);
    bool slowed = ride.air_density > 0 && air_speed > parameters[BW_WORLD_MAX_AIR_SPEED];
    if (slowed) {
        ride.air = vec3_scale(ride.air, parameters[BW_WORLD_MAX_AIR_SPEED] / air_speed);
    }
    bwi_surroundings around = bwi_surround(worker, character, worn, passage);
    for (uint32_t i = 0; i < worn->outfit->cloth_count; i++) {
        bwi_cloth *cloth = &worn->cloths[i];
        if (cloth->state.grabbed_slot != BW_NONE) {
            ride.grab_target =
                vec3_scale(placement_point(passage->root_to, cloth->state.grab_target), unit);
        }
        bw_status status = bwi_cloth_step(cloth, &around, &ride, keep_before);
        cloth->results[!world->shown].status =
            status == BW_OK && slowed ? BW_ERROR_AIR_SPEED : status;
    }
}

static void take_steps(bwi_worker *worker, bwi_character *character, bool restarted) {
    const bwi_frame *frame = &worker->world->frame;
    bwi_character_state *state = &character->state;
    bw_placement root_from = state->root.stepped;
    double fraction_from = -1;
    for (uint32_t step = 0; step < frame->step_count; step++) {
        double fraction = bwi_frame_fraction(frame, step);
        bw_placement root_to = bwi_track_at(&state->root, fraction);
        step_joints(worker, character, fraction);
        bwi_passage passage = {character->joints_from,
                               character->joints_to,
                               &root_from,
                               &root_to,
                               fraction_from,
                               fraction};
        root_motion root = step_root(state, &passage, (float)frame->span);
        state->quiet_steps -= state->quiet_steps > 0 && !restarted;
        bool keep_before = step + 1 == frame->step_count && frame->lag > 0;
        for (bwi_worn *worn = character->worn; worn; worn = worn->next) {
            step_worn(worker, character, worn, &passage, &root, keep_before);
        }
        root_from = root_to;
        fraction_from = fraction;
    }
}

// A frame with no step repeats what the last step had to say. Diverging is told once.
static void carry_statuses(const bw_world *world, const bwi_character *character) {
    for (const bwi_worn *worn = character->worn; worn; worn = worn->next) {
        for (uint32_t i = 0; i < worn->outfit->cloth_count; i++) {
            bwi_cloth_result *results = worn->cloths[i].results;
            bw_status status = results[world->shown].status;
            results[!world->shown].status = status == BW_ERROR_DIVERGED ? BW_OK : status;
        }
    }
}

void bwi_character_advance(bwi_character *character, bwi_worker *worker) {
    const bw_world *world = worker->world;
    const bwi_frame *frame = &world->frame;
    bool restarted = character->state.must_restart;
    if (restarted) {
        restart(worker, character);
    }
    carry_statuses(world, character);
    take_steps(worker, character, restarted);
    // A frame of no length uses up no pose, but it does show a new one.
    if (frame->seconds > 0) {
        memcpy(character->framed_pose, character->given_pose, pose_bytes(character));
    }
    bwi_track_advance(&character->state.root, frame);
    bool moved = frame->seconds == 0 &&
                 memcmp(character->framed_pose, character->given_pose, pose_bytes(character)) != 0;
    show(worker, character, frame->on_step && !moved, frame->lag, !world->shown);
}

// Work between frames borrows the caller's worker, and is not timed.
static bwi_worker *borrow_worker(bw_world *world) {
    world->workers[0].stopwatch = (bwi_stopwatch){0};
    return &world->workers[0];
}

void bwi_character_restart(bw_world *world, bwi_character *character) {
    bwi_worker *worker = borrow_worker(world);
    uint32_t mode = bwi_float_mode_enter(!world->deterministic);
    restart(worker, character);
    show(worker, character, true, 0, world->shown);
    bwi_float_mode_leave(mode);
}

void bwi_worn_start(bw_world *world, bwi_character *character, bwi_worn *worn) {
    if (character->state.must_restart) {
        bwi_character_restart(world, character);
        return;
    }
    bwi_worker *worker = borrow_worker(world);
    uint32_t mode = bwi_float_mode_enter(!world->deterministic);
    restart_worn(worker, character, worn);
    bwi_skeleton_pose(&character->skeleton, character->shown_poses[world->shown], worker->joints);
    show_worn(worker, character, worn, worker->joints, 0, world->shown);
    bwi_float_mode_leave(mode);
}
