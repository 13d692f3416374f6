// Debug drawing of a whole world: where each thing is, for the overlays to draw it there.
#include "world/world.h"

#include "base/sized.h"
#include "space/placement.h"
#include "world/system.h"

enum { COLLIDER_COLOR = 0x00e5ff };

static bwi_sketch sketch_at(const bw_debug_draw *draw, const bw_placement *placement) {
    bw_placement origin = bw_placement_identity();
    origin.position = draw->origin;
    return (bwi_sketch){draw, bwi_placement_relative(&origin, placement)};
}

static void draw_shape(const bwi_sketch *sketch, const bwi_shape *shape, const bwi_affine *joints,
                       uint32_t joint) {
    bwi_affine identity = affine_identity();
    bwi_solid solid;
    bwi_solid_place(&solid, shape, joint == BW_NONE ? &identity : &joints[joint]);
    bwi_sketch_solid(sketch, &solid, COLLIDER_COLOR);
}

// The game's colliders on one character's joints, or in the world when that is null.
static void draw_colliders(const bw_world *world, const bw_debug_draw *draw,
                           const bwi_character *character, const bwi_affine *joints) {
    const bwi_collider *it = character ? character->colliders : world->standing;
    for (; it && draw->overlays & BW_OVERLAY_COLLIDERS; it = it->next) {
        bw_placement place = character ? bwi_root_framed(&character->state.root) : it->track.framed;
        bwi_sketch sketch = sketch_at(draw, &place);
        draw_shape(&sketch, &it->shape, joints, character ? it->joint : BW_NONE);
    }
}

static void draw_worn(bwi_worker *worker, const bw_debug_draw *draw, const bwi_character *character,
                      const bwi_worn *worn) {
    const bw_outfit *outfit = worn->outfit;
    bw_placement root = bwi_root_framed(&character->state.root);
    bwi_sketch sketch = sketch_at(draw, &root);
    for (uint32_t i = 0; draw->overlays & BW_OVERLAY_COLLIDERS && i < outfit->collider_count; i++) {
        const bwi_outfit_collider *collider = &outfit->colliders[i];
        draw_shape(&sketch, &collider->shape, worker->joints, worn_joint(worn, collider->joint));
    }
    bwi_affine identity = affine_identity();
    bwi_affine from_metres = affine_scale(&identity, 1 / outfit->unit);
    sketch.to_world = affine_multiply(&sketch.to_world, &from_metres);
    bwi_passage last_frame = {worker->joints, worker->joints, &root, &root, 0, 0, 0};
    bwi_surroundings around = bwi_surround(worker, character, worn, &last_frame);
    around.joints_from = around.joints_to = worker->joints;
    for (uint32_t i = 0; i < outfit->cloth_count; i++) {
        const bwi_cloth *cloth = &worn->cloths[i];
        bwi_cloth_sketch(cloth, &cloth->results[character->shown].drape, &around, &sketch);
    }
}

bw_status bw_world_debug_draw(bw_world *world, const bw_debug_draw *given) {
    bw_debug_draw draw = bw_debug_draw_default();
    bw_error error;
    if (bwi_world_check_idle(world, &error) != BW_OK ||
        bwi_sized_read(&draw, given, "bw_debug_draw", &error) != BW_OK ||
        bwi_position_check(draw.origin, &error) != BW_OK) {
        return bwi_world_report(world, &error);
    }
    if ((uint32_t)draw.parameter >= BWI_CLOTH_PARAMETERS) {
        return bwi_world_fail(world, BW_ERROR_BAD_INDEX, "there is no parameter %u",
                              (uint32_t)draw.parameter);
    }
    bw_status status = bwi_world_fetch_cloths(world);
    if (status != BW_OK) {
        return status;
    }
    bwi_worker *worker = &world->workers[0];
    draw_colliders(world, &draw, NULL, NULL);
    for (uint32_t i = 0; i < world->characters.slot_count; i++) {
        const bwi_character *character = world->characters.slots[i].object;
        if (!character || character->state.culled) {
            continue;
        }
        bwi_skeleton_pose(&character->skeleton, character->shown_poses[character->shown],
                          worker->joints);
        draw_colliders(world, &draw, character, worker->joints);
        for (const bwi_worn *worn = character->worn; worn; worn = worn->next) {
            draw_worn(worker, &draw, character, worn);
        }
    }
    uint32_t slot = 0;
    for (const bwi_system *system; (system = bwi_next_system(world, &slot));) {
        if (system->kind->draw && bwi_system_fetch(world, system, BWI_READ, NULL) == BW_OK) {
            system->kind->draw(system, &draw);
        }
    }
    return BW_OK;
}
