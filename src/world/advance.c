// One character's frame: whether it runs at all, at what detail, and its steps.
#include "world/world.h"

#include "base/cpu.h"

#include "space/placement.h"

#include <string.h>

// Any slower, and a substep's movement is lost in a float's rounding.
static const float slowest_time_scale = 0.01f;

// Detail changes by no more than this in a step, which is too little to see.
static const float delay_slide = 0.15f;
static const float substep_slide = 0.02f;

enum { BEATS = 12 }; // Every stride divides it.

static float moved_toward(float value, float target, float most) {
    return clamp_float(target, value - most, value + most);
}

static void fade(bwi_character_state *state, float seconds) {
    float fade_time = state->parameters[BW_CHARACTER_FADE_TIME];
    float weight = moved_toward(state->weight, state->parameters[BW_CHARACTER_WEIGHT],
                                fade_time > 0 ? seconds / fade_time : 1);
    state->must_show |= weight != state->weight;
    state->weight = weight;
}

// From 0 to 1. Distance is in the character's own metres, so a giant keeps its detail further off.
static float level_of_detail(const bw_world *world, const bwi_character *character) {
    const bw_placement *root = &character->state.root.placed;
    const float *parameters = character->state.parameters;
    float nearest = world->state.viewpoint_count > 0 ? INFINITY : 0;
    for (uint32_t i = 0; i < world->state.viewpoint_count; i++) {
        nearest = min_float(
            nearest, vec3_length(position_offset(root->position, world->state.viewpoints[i])));
    }
    float metres = nearest * character_unit(character) / placement_size(root);
    return parameters[BW_CHARACTER_DETAIL] /
           max_float(metres / parameters[BW_CHARACTER_DETAIL_DISTANCE], 1);
}

// A stride of n steps is shown n - 1 steps late, so the delay slides and the stride follows it.
// Each character starts to slide on its own beat, which spreads a crowd's strides over the frames.
static void slide_detail(bwi_character *character, float level) {
    bwi_character_state *state = &character->state;
    const float *parameters = state->parameters;
    float stride =
        min_float(floorf(1 / max_float(level, 0.1f)), parameters[BW_CHARACTER_MAX_STRIDE]);
    state->beat = (state->beat + 1) % BEATS;
    if (state->delay > 0 || state->beat == 0) {
        state->delay = moved_toward(state->delay, stride - 1, delay_slide);
    }
    state->substep_share =
        moved_toward(state->substep_share,
                     max_float(level, parameters[BW_CHARACTER_MIN_SUBSTEP_SHARE]), substep_slide);
}

void bwi_character_blend_pose(const bwi_character *character, float fraction, bw_transform *pose) {
    const bw_transform *from = character->framed_pose;
    const bw_transform *to = character->given_pose;
    for (uint32_t joint = 0; joint < character->skeleton.view.joint_count; joint++) {
        // Most joints of most rigs are never animated.
        bool still = memcmp((const void *)&from[joint], (const void *)&to[joint], sizeof *to) == 0;
        pose[joint] = still ? to[joint] : bwi_transform_lerp(&from[joint], &to[joint], fraction);
    }
}

void bwi_character_pose_joints(bwi_character *character, const bw_transform *pose) {
    bwi_affine *joints = character->joints_from;
    character->joints_from = character->joints_to;
    character->joints_to = joints;
    bwi_skeleton_pose(&character->skeleton, pose, joints);
}

static void step_joints(bwi_worker *worker, bwi_character *character, double fraction) {
    uint32_t *still_steps = &character->state.still_steps;
    if (fraction < 1 && character->given_pose != character->framed_pose) {
        bwi_character_blend_pose(character, (float)fraction, worker->pose);
        bwi_character_pose_joints(character, worker->pose);
        return;
    }
    if (*still_steps == 0) {
        bwi_character_pose_joints(character, character->given_pose);
    } else if (*still_steps < BWI_STILL) {
        memcpy(character->joints_from, character->joints_to, joint_bytes(character));
    }
    *still_steps = min_u32(*still_steps + 1, BWI_STILL);
}

// Takes the steps that have been waited for, up to this one of the frame, as one.
static void take_stride(bwi_worker *worker, bwi_character *character, uint32_t index) {
    const bw_world *world = worker->world;
    const bwi_frame *frame = &world->frame;
    bwi_character_state *state = &character->state;
    uint32_t stride = state->waited_steps;
    double scale = (double)stride * state->parameters[BW_CHARACTER_TIME_SCALE];
    double fraction = bwi_frame_fraction(frame, index);
    bool lags = frame->lag > 0 || world->state.parameters[BW_WORLD_PREDICTION] != 0;
    step_joints(worker, character, fraction);
    bwi_step step = {
        .root = bwi_root_take_step(&state->root, fraction, (float)(frame->span * scale)),
        .seconds = (float)(frame->step_seconds * scale),
        .span = (float)(frame->span * scale),
        .time = frame->start + (index + 1 - stride / 2.0) * frame->span,
        .stride = stride,
        .substep_share = state->substep_share,
        .keep_before = state->delay > 0 || stride > 1 || (lags && index + 1 == frame->step_count)};
    step.passage =
        (bwi_passage){.joints_from = joints_at_start(character),
                      .joints_to = character->joints_to,
                      .root_from = &step.root.from,
                      .root_to = &step.root.to,
                      .fraction_from = index > 0 ? bwi_frame_fraction(frame, index - 1) : -1,
                      .fraction_to = fraction,
                      .earlier_steps = stride - 1};
    for (bwi_worn *worn = character->worn; worn; worn = worn->next) {
        bwi_worn_step(worker, character, worn, &step);
    }
    state->has_before = step.keep_before;
    state->last_stride = stride;
    state->waited_steps = 0;
}

static void take_steps(bwi_worker *worker, bwi_character *character) {
    bwi_character_state *state = &character->state;
    float level = level_of_detail(worker->world, character);
    for (uint32_t index = 0; index < worker->world->frame.step_count; index++) {
        slide_detail(character, level);
        if ((float)++state->waited_steps > state->delay + 0.5f) {
            take_stride(worker, character, index);
        }
    }
}

// A frame with no step repeats what the last step had to say. Diverging is told once.
static void carry_statuses(const bwi_character *character) {
    for (const bwi_worn *worn = character->worn; worn; worn = worn->next) {
        for (uint32_t i = 0; i < worn->outfit->cloth_count; i++) {
            bwi_cloth_result *results = worn->cloths[i].results;
            bw_status status = results[character->shown].status;
            results[!character->shown].status = status == BW_ERROR_DIVERGED ? BW_OK : status;
        }
    }
}

static void settle(bwi_worker *worker, bwi_character *character) {
    for (bwi_worn *worn = character->worn; worn; worn = worn->next) {
        if (worn->must_settle) {
            bwi_worn_settle(worker, character, worn);
        }
    }
}

// Cloth that is awake has something new to show in every frame, with a step or without.
static void stir(const bw_world *world, bwi_character *character) {
    bool moved = character->given_pose != character->framed_pose;
    for (bwi_worn *worn = character->worn; worn; worn = worn->next) {
        bool calm = false;
        for (uint32_t i = 0; i < worn->outfit->cloth_count; i++) {
            calm |= worn->pieces[i].calm.seconds > 0;
            character->state.must_show |= !piece_sleeps(&worn->pieces[i]);
        }
        if (calm && (moved || bwi_colliders_pass_by(world, character, worn))) {
            bwi_worn_wake(worn);
        }
    }
    character->state.must_show |= character->state.still_steps < BWI_STILL;
}

// While a character is culled or paused, its root has no past and its cloth takes no steps.
static void hold(bwi_character_state *state) {
    bwi_root_restart(&state->root);
    state->held = true;
    state->cut = state->cut == BWI_KEEP ? BWI_NO_CUT : state->cut;
}

// In a crowd a character has left the cache since its last frame, and chains read it in leaps.
static void prefetch_chains(const bwi_character *character) {
    bool has_chains = false;
    for (const bwi_worn *worn = character->worn; worn; worn = worn->next) {
        for (uint32_t i = 0; i < worn->outfit->cloth_count; i++) {
            const bwi_cloth *cloth = &worn->cloths[i];
            size_t slots = (size_t)cloth->fabric->block_count * BWI_LANES;
            if (cloth->turns && !piece_sleeps(&worn->pieces[i])) {
                cpu_prefetch(cloth->points, slots * sizeof *cloth->points);
                cpu_prefetch(cloth->turns, slots * sizeof *cloth->turns);
                has_chains = true;
            }
        }
    }
    if (has_chains) {
        cpu_prefetch(joints_at_start(character), joint_bytes(character));
        cpu_prefetch(character->joints_to, joint_bytes(character));
    }
    if (has_chains && character->given_pose != character->framed_pose) {
        const bwi_skeleton *skeleton = &character->skeleton;
        size_t list_bytes = skeleton->view.joint_count * sizeof(uint32_t);
        cpu_prefetch(character->given_pose, pose_bytes(character));
        cpu_prefetch(skeleton->order, list_bytes);
        cpu_prefetch(skeleton->view.parents, list_bytes);
    }
}

static void run(bwi_worker *worker, bwi_character *character) {
    bwi_character_state *state = &character->state;
    if (state->held) {
        bwi_root_restart(&state->root);
        bwi_character_carry(worker, character);
        bwi_character_wake(character);
        state->held = false;
    }
    prefetch_chains(character);
    bwi_character_follow_jumps(worker, character);
    settle(worker, character);
    stir(worker->world, character);
    take_steps(worker, character);
    bwi_root_end_frame(&state->root);
}

static void advance_in_view(bwi_worker *worker, bwi_character *character) {
    bwi_character_state *state = &character->state;
    if (state->cut >= BWI_RESET) {
        worker->teleport_count += state->cut == BWI_RESET;
        bwi_character_restart(worker, character);
    }
    carry_statuses(character);
    if (worker->world->frame.seconds == 0) {
        settle(worker, character);
    } else if (state->parameters[BW_CHARACTER_TIME_SCALE] < slowest_time_scale) {
        hold(state);
        bwi_character_carry(worker, character);
        settle(worker, character);
    } else {
        run(worker, character);
    }
    if (state->must_show) {
        bwi_character_show(worker, character);
    }
}

// A frame of no length uses up no pose, but it does show a new one.
void bwi_character_advance(bwi_character *character, bwi_worker *worker) {
    bwi_character_state *state = &character->state;
    double seconds = worker->world->frame.seconds;
    if (seconds > 0 && character->given_pose != character->framed_pose) {
        state->still_steps = 0;
    }
    fade(state, (float)seconds);
    state->culled = state->parameters[BW_CHARACTER_CULLED] != 0;
    if (state->culled) {
        hold(state);
        state->must_show = true;
    } else {
        advance_in_view(worker, character);
    }
    if (seconds > 0) {
        character->framed_pose = character->given_pose;
    }
}

void bwi_character_publish(bwi_character *character) {
    character->shown ^= character->has_new_result;
    character->has_new_result = false;
    character->culled_pose = character->state.culled ? character->framed_pose : NULL;
}
