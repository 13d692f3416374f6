// A cloth's memory, and what stepping and showing share.
#include "cloth/cloth.h"

#include "cloth/surface.h"

#include <string.h>

static bwi_skinned allocate_skinned(uint32_t blocks, bwi_arena *arena) {
    bwi_vectors *positions = bwi_new(arena, bwi_vectors, blocks);
    return (bwi_skinned){positions, bwi_new(arena, bwi_vectors, blocks)};
}

bwi_cloth_scratch bwi_cloth_scratch_create(uint32_t blocks, uint32_t bones, uint32_t colliders,
                                           bwi_arena *arena) {
    return (bwi_cloth_scratch){.from = allocate_skinned(blocks, arena),
                               .to = allocate_skinned(blocks, arena),
                               .now = allocate_skinned(blocks, arena),
                               .normals = bwi_new(arena, bwi_vectors, blocks),
                               .points = bwi_new(arena, bwi_point, (size_t)blocks * BWI_LANES),
                               .turns = bwi_new(arena, bw_quat, (size_t)blocks * BWI_LANES + 1),
                               .bones = bwi_new(arena, bwi_affine, bones),
                               .watches = bwi_new(arena, bwi_watch, blocks),
                               .lower = bwi_new(arena, bwi_point, (size_t)blocks * BWI_LANES),
                               .obstacles = bwi_new(arena, bwi_obstacle, colliders),
                               .barriers = bwi_new(arena, bwi_barrier, colliders),
                               .starts = bwi_new(arena, bwi_point, (size_t)blocks * BWI_LANES),
                               .cosines = bwi_new(arena, bwi_floats, blocks),
                               .mingling = bwi_mingling_create(blocks, arena)};
}

bool bwi_cloth_init(bwi_cloth *cloth, const bwi_fabric *fabric, const uint32_t *joints, float unit,
                    bwi_arena *arena) {
    size_t slot_count = (size_t)fabric->block_count * BWI_LANES;
    size_t bone_count = fabric->pattern->bone_count;
    *cloth = (bwi_cloth){fabric, joints, unit,
                         .state = {.grabbed_slot = BW_NONE, .substep_seconds = 1.0f / 240}};
    memcpy(cloth->state.parameters, fabric->pattern->parameters, sizeof cloth->state.parameters);
    cloth->points = bwi_new(arena, bwi_point, slot_count);
    if (fabric->guards->tiles) {
        cloth->start = bwi_new(arena, bwi_point, slot_count);
    }
    if (fabric->limbs) {
        cloth->recoils = bwi_new(arena, bwi_point, slot_count);
        cloth->turns = bwi_new(arena, bw_quat, slot_count + 1);
    }
    cloth->previous = bwi_new(arena, bwi_vectors, 2 * (size_t)fabric->moving_blocks);
    bw_vec3 *positions = bwi_new(arena, bw_vec3, 2 * (slot_count + 1));
    bwi_affine *bones = bwi_new(arena, bwi_affine, 2 * bone_count);
    if (arena->failed) {
        return false;
    }
    cloth->before = cloth->previous + fabric->moving_blocks;
    cloth->results[0].drape = (bwi_drape){positions, bones, 1 / unit};
    cloth->results[1].drape = (bwi_drape){positions + slot_count + 1, bones + bone_count, 1 / unit};
    return true;
}

bwi_contact bwi_cloth_contact(const bwi_cloth *cloth, const bwi_surroundings *around,
                              float fraction) {
    const float *parameters = cloth->state.parameters;
    bwi_obstacle *obstacles = around->scratch->obstacles;
    bwi_contact contact = {.obstacles = obstacles, .thickness = parameters[BW_CLOTH_THICKNESS]};
    if (cloth->fabric->guards->fence_count > 0) {
        contact.moment = (bwi_moment){around->joints_from, around->joints_to, fraction,
                                      cloth->joints, cloth->unit};
    }
    for (uint32_t i = 0; i < around->sweep_count; i++) {
        if (cloth_touches(cloth, &around->sweeps[i])) {
            bwi_sweep_obstacle(&around->sweeps[i], fraction, &obstacles[contact.obstacle_count++]);
        }
    }
    return contact;
}

void bwi_cloth_resolve(const bwi_cloth *cloth, const bwi_surroundings *around,
                       const bwi_skinned *skinned, const bwi_contact *contact,
                       const bwi_point *starts, bwi_point *points) {
    around->kernels->collide(cloth->fabric, contact, points);
    bwi_swing swing = {skinned->limbs, skinned->limbs,        {.fraction = 1},
                       *contact,       .angle_limit = BWI_PI, .turns = around->scratch->turns};
    if (cloth->fabric->limbs) {
        around->kernels->swing(cloth->fabric, &swing, points);
    }
    if (cloth_has_surface_collision(cloth)) {
        bwi_cloth_meet(cloth, around, &(bwi_approach){contact, starts, 0, 1, .swing = &swing},
                       points);
    }
}

void bwi_cloth_restart(bwi_cloth *cloth, const bwi_surroundings *around) {
    const bwi_fabric *fabric = cloth->fabric;
    const bwi_skinned *skinned = &around->scratch->to;
    bwi_cloth_skin(cloth, around, around->joints_to, true, skinned);
    for (uint32_t slot = 0; slot < fabric->block_count * BWI_LANES; slot++) {
        bw_vec3 position = vectors_get(skinned->positions, slot);
        cloth->points[slot] = (bwi_point){position, position.z};
    }
    bwi_contact contact = bwi_cloth_contact(cloth, around, 1);
    bwi_cloth_resolve(cloth, around, skinned, &contact, NULL, cloth->points);
    around->kernels->to_vectors(cloth->points, 0, fabric->moving_blocks, cloth->previous);
    memcpy(cloth->before, cloth->previous, fabric->moving_blocks * sizeof *cloth->before);
    if (cloth->recoils) {
        memset(cloth->recoils, 0, sizeof *cloth->recoils * fabric->block_count * BWI_LANES);
    }
    cloth->state.speed = 0;
    cloth->state.snag_seconds = 0;
    cloth->state.has_turns = false;
}

void bwi_cloth_push(bwi_cloth *cloth, bw_vec3 velocity, bw_vec3 center, float radius) {
    for (uint32_t slot = 0; slot < cloth->fabric->moving_blocks * BWI_LANES; slot++) {
        float share = max_float(1 - vec3_distance(cloth->points[slot].at, center) / radius, 0);
        vectors_set(cloth->previous, slot,
                    vec3_add_scaled(vectors_get(cloth->previous, slot), velocity,
                                    -share * cloth->state.substep_seconds));
    }
}
