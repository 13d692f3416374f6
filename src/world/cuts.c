// Breaks in a character's motion: restarts, teleports, and coming back from being held.
#include "world/world.h"

#include <string.h>

// The teleport limits are for frames up to this long, in seconds, and grow with longer ones.
static const float teleport_frame = 1.0f / 30;

static void restart_worn(bwi_worker *worker, const bwi_character *character, bwi_worn *worn) {
    bwi_passage now = passage_at_end(&character->state.root.placed, character->joints_to);
    for (uint32_t i = 0; i < worn->outfit->cloth_count; i++) {
        worn->cloths[i].state.reach = INFINITY;
    }
    bwi_surroundings around = bwi_surround(worker, character, worn, &now);
    for (uint32_t i = 0; i < worn->outfit->cloth_count; i++) {
        bwi_backend_restart(&worn->cloths[i], &around);
    }
    bwi_worn_wake(worn);
    worn->must_settle = true;
}

// Makes the given pose the character's whole past, once joints_to holds it.
static void forget_past_poses(bwi_character *character) {
    memcpy(character->joints_from, character->joints_to, joint_bytes(character));
    character->framed_pose = character->given_pose;
    character->state.still_steps = BWI_STILL;
    character->state.must_show = true;
}

void bwi_character_restart(bwi_worker *worker, bwi_character *character) {
    bwi_character_state *state = &character->state;
    bwi_root_restart(&state->root);
    state->cut = BWI_NO_CUT;
    state->waited_steps = 0;
    state->lag = 0;
    state->has_before = true;
    state->weight = state->parameters[BW_CHARACTER_WEIGHT];
    bwi_skeleton_pose(&character->skeleton, character->given_pose, character->joints_to);
    forget_past_poses(character);
    for (bwi_worn *worn = character->worn; worn; worn = worn->next) {
        restart_worn(worker, character, worn);
    }
}

// Cloth that was squashed flat with its joint has no shape to keep.
static void carry_worn(bwi_worker *worker, const bwi_character *character, bwi_worn *worn) {
    bwi_surroundings around = bwi_surround(worker, character, worn, NULL);
    for (uint32_t i = 0; i < worn->outfit->cloth_count; i++) {
        bwi_cloth *cloth = &worn->cloths[i];
        if (cloth->results[character->shown].status == BW_ERROR_DEGENERATE) {
            bwi_backend_restart(cloth, &around);
        } else {
            bwi_backend_carry(cloth, &around);
        }
    }
    bwi_worn_wake(worn);
}

void bwi_character_carry(bwi_worker *worker, bwi_character *character) {
    if (character->state.still_steps > 0) {
        return;
    }
    bwi_character_pose_joints(character, character->given_pose);
    for (bwi_worn *worn = character->worn; worn; worn = worn->next) {
        carry_worn(worker, character, worn);
    }
    forget_past_poses(character);
}

// Some joint that a cloth hangs from.
static uint32_t holding_joint(const bwi_cloth *cloth) {
    const bwi_pattern *pattern = cloth->fabric->pattern;
    return cloth
        ->joints[pattern_has_joints(pattern) ? pattern->info.joints[0] : pattern->bones[0].joint];
}

// How far the frame slides a joint, as when a clip that travels loops back to its start.
static float slide_of(const bwi_character *character, uint32_t joint) {
    const uint32_t *parents = character->skeleton.view.parents;
    bw_vec3 slide = {0};
    for (; joint != BW_NONE; joint = parents[joint]) {
        bw_vec3 change = vec3_sub(character->given_pose[joint].translation,
                                  character->framed_pose[joint].translation);
        slide = vec3_add(slide, parents[joint] == BW_NONE
                                    ? change
                                    : affine_vector(&character->joints_to[parents[joint]], change));
    }
    return vec3_length(slide);
}

static bool pose_jumps(const bwi_character *character, float distance) {
    bool moved = character->given_pose != character->framed_pose;
    const bwi_worn *worn = character->worn;
    return moved && worn && worn->outfit->cloth_count > 0 &&
           slide_of(character, holding_joint(&worn->cloths[0])) > distance;
}

static float teleport_limit(const bwi_character *character, bw_character_parameter parameter,
                            const bwi_root_frame *frame) {
    float value = character->state.parameters[parameter];
    bool off = value == bw_parameter_at(BW_PARAMETERS_CHARACTER, parameter)->maximum;
    return off ? INFINITY : value * max_float(frame->seconds / teleport_frame, 1);
}

void bwi_character_follow_jumps(bwi_worker *worker, bwi_character *character) {
    const bwi_frame *frame = &worker->world->frame;
    bwi_character_state *state = &character->state;
    bwi_root_frame passing = {
        (float)frame->seconds,
        (float)(state->waited_steps * frame->span - frame->start + frame->seconds),
        state->parameters[BW_CHARACTER_TIME_SCALE]};
    float distance = teleport_limit(character, BW_CHARACTER_TELEPORT_DISTANCE, &passing) /
                     character_unit(character);
    float angle = teleport_limit(character, BW_CHARACTER_TELEPORT_ANGLE, &passing);
    bool announced = state->cut == BWI_KEEP;
    state->cut = BWI_NO_CUT;
    bwi_root_begin_frame(&state->root, announced);
    bool root_jumps = announced || bwi_root_detect_jump(&state->root, &passing, distance, angle);
    bool joints_jump = pose_jumps(character, distance);
    worker->teleport_count += root_jumps || joints_jump;
    if ((root_jumps || joints_jump) && !announced &&
        state->parameters[BW_CHARACTER_TELEPORT_RESETS] != 0) {
        bwi_character_restart(worker, character);
        return;
    }
    if (root_jumps) {
        bwi_root_bridge_jump(&state->root, &passing);
        bwi_character_wake(character);
    }
    if (joints_jump) {
        bwi_character_carry(worker, character);
    }
    bwi_root_fit_curve(&state->root, &passing);
}

// Work between frames borrows the caller's worker, and is not timed.
static bwi_worker *borrow_worker(bw_world *world) {
    world->workers[0].stopwatch = (bwi_stopwatch){0};
    return &world->workers[0];
}

void bwi_character_restart_now(bw_world *world, bwi_character *character) {
    bwi_worker *worker = borrow_worker(world);
    uint32_t mode = bwi_float_mode_enter(!world->deterministic);
    bwi_character_restart(worker, character);
    bwi_character_show_restarted(worker, character);
    bwi_float_mode_leave(mode);
    bwi_root_end_frame(&character->state.root);
    character->state.culled = false;
    character->culled_pose = NULL;
}

void bwi_worn_start(bw_world *world, bwi_character *character, bwi_worn *worn) {
    bwi_worker *worker = borrow_worker(world);
    uint32_t mode = bwi_float_mode_enter(!world->deterministic);
    bwi_cut cut = character->state.cut;
    if (cut >= BWI_RESET) {
        bwi_character_restart_now(world, character);
        character->state.cut = cut;
    } else {
        restart_worn(worker, character, worn);
        bwi_worn_show_new(worker, character, worn);
    }
    bwi_float_mode_leave(mode);
}
