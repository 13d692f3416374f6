// Finding every collider that an outfit's cloths may touch.
#include "world/world.h"

#include "space/placement.h"

static bwi_carriage carriage_on_joint(uint32_t joint, const bwi_passage *passage, float unit) {
    bwi_affine identity = affine_identity();
    bwi_affine from =
        affine_scale(joint == BW_NONE ? &identity : &passage->joints_from[joint], unit);
    if (joint == BW_NONE || passage->joints_from == passage->joints_to) {
        return carriage_at_rest(&from);
    }
    bwi_affine to = affine_scale(&passage->joints_to[joint], unit);
    return bwi_carriage_between(&from, &to);
}

static void sweep_in_world(bwi_sweep *sweep, const bwi_collider *collider,
                           const bwi_passage *passage, float unit) {
    bw_placement start = bwi_track_at(&collider->track, passage->fraction_from);
    bw_placement end = bwi_track_at(&collider->track, passage->fraction_to);
    if (passage->earlier_steps > 0) {
        start = bwi_placement_lerp(&start, &end, -(double)passage->earlier_steps);
    }
    bwi_affine from = bwi_placement_relative(passage->root_from, &start);
    bwi_affine to = bwi_placement_relative(passage->root_to, &end);
    from = affine_scale(&from, unit);
    to = affine_scale(&to, unit);
    bwi_carriage carriage = bwi_carriage_between(&from, &to);
    bwi_sweep_along(sweep, &collider->shape, &carriage);
}

// How far from the root, in the world, an outfit's cloths may get before they are next shown.
static float reach_in_world(const bwi_worn *worn, const bwi_passage *passage) {
    const float growth = 1.5f;
    const float leeway = 1; // in metres
    float reach = 0;
    for (uint32_t i = 0; i < worn->outfit->cloth_count; i++) {
        reach = max_float(reach, worn->cloths[i].state.reach);
    }
    bw_vec3 travel = position_offset(passage->root_from->position, passage->root_to->position);
    return (growth * reach + leeway) / worn->outfit->unit * placement_size(passage->root_to) +
           vec3_length(travel);
}

static bool is_near(const bwi_collider *collider, bw_position root, float reach) {
    const bwi_track *track = &collider->track;
    float size = max_float(placement_size(&track->given), placement_size(&track->stepped));
    float travel = vec3_length(position_offset(track->stepped.position, track->given.position));
    return vec3_length(position_offset(root, track->given.position)) <
           reach + travel + size * bwi_shape_reach(&collider->shape);
}

static uint32_t gather_sweeps(const bw_world *world, const bwi_character *character,
                              const bwi_worn *worn, const bwi_passage *passage, bwi_sweep *sweeps) {
    const bw_outfit *outfit = worn->outfit;
    uint32_t count = 0;
    bwi_carriage carriage;
    for (uint32_t i = 0; i < outfit->collider_count; i++) {
        const bwi_outfit_collider *collider = &outfit->colliders[i];
        // A joint often carries several in a row.
        if (i == 0 || collider->joint != collider[-1].joint) {
            carriage = carriage_on_joint(worn_joint(worn, collider->joint), passage, outfit->unit);
        }
        bwi_sweep_along(&sweeps[count], &collider->shape, &carriage);
        sweeps[count++].collider = i;
    }
    for (const bwi_collider *it = character->colliders; it; it = it->next) {
        carriage = carriage_on_joint(it->joint, passage, outfit->unit);
        bwi_sweep_along(&sweeps[count++], &it->shape, &carriage);
    }
    float reach = world->standing ? reach_in_world(worn, passage) : 0;
    for (const bwi_collider *it = world->standing; it; it = it->next) {
        if (is_near(it, passage->root_to->position, reach)) {
            sweep_in_world(&sweeps[count++], it, passage, outfit->unit);
        }
    }
    return count;
}

bwi_surroundings bwi_surround(bwi_worker *worker, const bwi_character *character,
                              const bwi_worn *worn, const bwi_passage *passage) {
    const bw_world *world = worker->world;
    return (bwi_surroundings){
        .kernels = world->kernels,
        .scratch = &worker->scratch,
        .stopwatch = &worker->stopwatch,
        .joints_from = joints_at_start(character),
        .joints_to = character->joints_to,
        .sweeps = worker->sweeps,
        .thread = (uint32_t)(worker - world->workers),
        .sweep_count =
            passage ? gather_sweeps(world, character, worn, passage, worker->sweeps) : 0};
}

bool bwi_colliders_pass_by(const bw_world *world, const bwi_character *character,
                           const bwi_worn *worn) {
    const bwi_root *root = &character->state.root;
    bw_placement from = bwi_root_stepped(root);
    bool travels =
        !placements_equal(&root->track.stepped, &root->track.given) ||
        (root->rides && !placements_equal(&root->reference.stepped, &root->reference.given));
    float reach =
        reach_in_world(worn, &(bwi_passage){.root_from = &from, .root_to = &root->placed});
    for (const bwi_collider *it = world->standing; it; it = it->next) {
        if ((travels || !placements_equal(&it->track.stepped, &it->track.given)) &&
            is_near(it, root->placed.position, reach)) {
            return true;
        }
    }
    return false;
}

void bwi_collider_wake_cloth(bw_world *world, const bwi_collider *collider) {
    if (collider->character) {
        bwi_character_wake(collider->character);
        return;
    }
    for (uint32_t i = 0; i < world->characters.slot_count; i++) {
        bwi_character *character = world->characters.slots[i].object;
        for (bwi_worn *worn = character ? character->worn : NULL; worn; worn = worn->next) {
            bwi_passage now = passage_at_end(&character->state.root.placed, NULL);
            if (is_near(collider, now.root_to->position, reach_in_world(worn, &now))) {
                bwi_worn_wake(worn);
            }
        }
    }
}
