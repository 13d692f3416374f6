// A character's results: the pose that a frame shows, and its cloths carried to that pose.
#include "world/world.h"

#include <string.h>

// Prediction looks no further ahead than this, in seconds. A long frame seldom comes twice.
static const double furthest_prediction = 0.05;

static void show_worn(bwi_worker *worker, const bwi_character *character, bwi_worn *worn,
                      const bwi_showing *showing) {
    // Colliders are swept from the last step, which left the cloth on the right side of them.
    bw_placement stepped = bwi_root_stepped(&character->state.root);
    bwi_passage now = {
        character->joints_to, showing->joints, &stepped, &character->state.root.placed, -1, 1, 0};
    // From as far off as strides begin, nobody sees cloth dip into a collider between steps.
    bool collides = showing->joints && character->state.delay < 1;
    bwi_surroundings around = bwi_surround(worker, character, worn, collides ? &now : NULL);
    for (uint32_t i = 0; i < worn->outfit->cloth_count; i++) {
        bwi_backend_show(&worn->cloths[i], &around, showing);
    }
}

static bwi_showing showing_of(const bwi_character *character, uint32_t result) {
    return (bwi_showing){.lag = character->state.lag,
                         .weight = character->state.weight,
                         .result = result,
                         .pose = character->shown_poses[result]};
}

static double seconds_ahead(const bw_world *world, const bwi_character *character) {
    bool predicts = world->state.parameters[BW_WORLD_PREDICTION] != 0 && !character->state.held;
    return predicts ? fmin(world->frame.seconds, furthest_prediction) : 0;
}

// The moment shown, in the character's last steps before the end of the last one.
static float lag_of(const bw_world *world, const bwi_character *character) {
    const bwi_character_state *state = &character->state;
    if (state->held || world->frame.seconds == 0) {
        return state->lag;
    }
    float ahead = (float)(seconds_ahead(world, character) / world->frame.span);
    float steps = world->frame.lag + state->delay - (float)state->waited_steps - ahead;
    return state->has_before ? steps / (float)state->last_stride : 0;
}

// Returns the joints of the pose.
static const bwi_affine *write_pose(bwi_worker *worker, const bwi_character *character,
                                    bw_transform *pose) {
    const bw_world *world = worker->world;
    bool moved = character->given_pose != character->framed_pose;
    double ahead = moved ? seconds_ahead(world, character) : 0;
    if (ahead > 0) {
        bwi_character_blend_pose(character, (float)(1 + ahead / world->frame.seconds), pose);
    } else {
        memcpy(pose, character->given_pose, pose_bytes(character));
    }
    bool unused = moved && world->frame.seconds == 0;
    if (!character->worn || (character->state.still_steps > 0 && ahead == 0 && !unused)) {
        return character->joints_to;
    }
    bwi_skeleton_pose(&character->skeleton, pose, worker->joints);
    return worker->joints;
}

// When nobody can be reading the last pose, the next takes its memory, which is still in the cache.
static void reuse_pose(bwi_character *character) {
    bw_transform *first = character->shown_poses[0];
    character->shown_poses[0] = character->shown_poses[1];
    character->shown_poses[1] = first;
}

void bwi_character_show(bwi_worker *worker, bwi_character *character) {
    if (!worker->world->may_be_read) {
        reuse_pose(character);
    }
    character->state.lag = lag_of(worker->world, character);
    bwi_showing showing = showing_of(character, !character->shown);
    showing.joints = write_pose(worker, character, showing.pose);
    if (showing.joints == character->joints_to && showing.lag == 0 &&
        worker->world->frame.on_step) {
        showing.joints = NULL;
    }
    for (bwi_worn *worn = character->worn; worn; worn = worn->next) {
        show_worn(worker, character, worn, &showing);
    }
    character->state.must_show = false;
    character->has_new_result = true;
    stopwatch_lap(&worker->stopwatch, BW_STAGE_DISPLAY);
}

void bwi_character_show_restarted(bwi_worker *worker, bwi_character *character) {
    bwi_showing showing = showing_of(character, character->shown);
    memcpy(showing.pose, character->given_pose, pose_bytes(character));
    for (bwi_worn *worn = character->worn; worn; worn = worn->next) {
        show_worn(worker, character, worn, &showing);
    }
}

void bwi_worn_show_new(bwi_worker *worker, bwi_character *character, bwi_worn *worn) {
    bwi_showing showing = showing_of(character, character->shown);
    bwi_skeleton_pose(&character->skeleton, showing.pose, worker->joints);
    showing.joints = worker->joints;
    showing.lag = 0;
    show_worn(worker, character, worn, &showing);
}

// A culled character's body goes on with its animation, and its chains keep their last shape.
static void keep_chains(const bwi_character *character, const bwi_worn *worn, bw_transform *pose) {
    const bw_transform *last = character->shown_poses[character->shown];
    for (uint32_t i = 0; i < worn->outfit->cloth_count; i++) {
        const bw_cloth_info *info = &worn->outfit->patterns[i].info;
        for (uint32_t particle = 0; info->joints && particle < info->particle_count; particle++) {
            uint32_t joint = worn->joints[info->joints[particle]];
            pose[joint] = last[joint];
        }
    }
}

void bwi_character_copy_pose(const bwi_character *character, bw_transform *pose) {
    if (!character->culled_pose) {
        memcpy(pose, character->shown_poses[character->shown], pose_bytes(character));
        return;
    }
    memcpy(pose, character->culled_pose, pose_bytes(character));
    bool weighs = character->state.parameters[BW_CHARACTER_WEIGHT] > 0;
    for (const bwi_worn *worn = character->worn; worn && weighs; worn = worn->next) {
        keep_chains(character, worn, pose);
    }
}
