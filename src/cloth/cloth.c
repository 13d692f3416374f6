// A cloth's memory, and what stepping and showing share.
#include "cloth/cloth.h"

#include <string.h>

bwi_cloth_scratch bwi_cloth_scratch_create(uint32_t blocks, uint32_t bones, uint32_t colliders,
                                           bwi_arena *arena) {
    return (bwi_cloth_scratch){.skinned_from = bwi_new(arena, bwi_vectors, blocks),
                               .skinned_to = bwi_new(arena, bwi_vectors, blocks),
                               .skinned_now = bwi_new(arena, bwi_vectors, blocks),
                               .normals = bwi_new(arena, bwi_vectors, blocks),
                               .limbs_from = bwi_new(arena, bwi_vectors, blocks),
                               .limbs_to = bwi_new(arena, bwi_vectors, blocks),
                               .points = bwi_new(arena, bwi_point, (size_t)blocks * BWI_LANES),
                               .turns = bwi_new(arena, bwi_point, (size_t)blocks * BWI_LANES),
                               .bones = bwi_new(arena, bwi_affine, 2 * (size_t)bones),
                               .obstacles = bwi_new(arena, bwi_obstacle, colliders)};
}

bool bwi_cloth_init(bwi_cloth *cloth, const bwi_fabric *fabric, const uint32_t *joints, float unit,
                    bwi_arena *arena) {
    size_t slot_count = (size_t)fabric->block_count * BWI_LANES;
    size_t bone_count = fabric->pattern->bone_count;
    *cloth = (bwi_cloth){fabric, joints, unit,
                         .state = {.grabbed_slot = BW_NONE, .substep_seconds = 1.0f / 240}};
    memcpy(cloth->state.parameters, fabric->pattern->parameters, sizeof cloth->state.parameters);
    bool recoils = pattern_has_joints(fabric->pattern);
    cloth->points = bwi_new(arena, bwi_point, slot_count * (recoils ? 2 : 1));
    cloth->previous = bwi_new(arena, bwi_vectors, 2 * (size_t)fabric->moving_blocks);
    bw_vec3 *positions = bwi_new(arena, bw_vec3, 2 * (slot_count + 1));
    bwi_affine *bones = bwi_new(arena, bwi_affine, 2 * bone_count);
    if (!cloth->points || !cloth->previous || !positions || !bones) {
        return false;
    }
    cloth->recoils = recoils ? cloth->points + slot_count : NULL;
    cloth->before = cloth->previous + fabric->moving_blocks;
    cloth->results[0].drape = (bwi_drape){positions, bones, 1 / unit};
    cloth->results[1].drape = (bwi_drape){positions + slot_count + 1, bones + bone_count, 1 / unit};
    return true;
}

void bwi_cloth_pose_bones(const bwi_cloth *cloth, const bwi_affine *joints, bwi_affine *bones) {
    const bwi_pattern *pattern = cloth->fabric->pattern;
    for (uint32_t i = 0; i < pattern->bone_count; i++) {
        const bwi_bone *bone = &pattern->bones[i];
        bwi_affine map = affine_multiply(&joints[cloth->joints[bone->joint]], &bone->inverse_bind);
        bones[i] = affine_scale(&map, cloth->unit);
    }
}

bwi_contact bwi_cloth_contact(const bwi_cloth *cloth, const bwi_surroundings *around,
                              float fraction) {
    const float *parameters = cloth->state.parameters;
    const bool *touches = cloth->fabric->pattern->touches;
    bwi_obstacle *obstacles = around->scratch->obstacles;
    bwi_contact contact = {.obstacles = obstacles, .thickness = parameters[BW_CLOTH_THICKNESS]};
    for (uint32_t i = 0; i < around->sweep_count; i++) {
        uint32_t collider = around->sweeps[i].collider;
        if (around->sweeps[i].groups & (uint32_t)parameters[BW_CLOTH_COLLIDER_MASK] &&
            (!touches || collider == BW_NONE || touches[collider])) {
            bwi_sweep_obstacle(&around->sweeps[i], fraction, &obstacles[contact.obstacle_count++]);
        }
    }
    return contact;
}

void bwi_cloth_restart(bwi_cloth *cloth, const bwi_surroundings *around) {
    const bwi_fabric *fabric = cloth->fabric;
    const bwi_cloth_scratch *scratch = around->scratch;
    bwi_cloth_pose_bones(cloth, around->joints_to, scratch->bones);
    around->kernels->skin(fabric, scratch->bones, 0, fabric->block_count, scratch->skinned_to);
    for (uint32_t slot = 0; slot < fabric->block_count * BWI_LANES; slot++) {
        bw_vec3 position = vectors_get(scratch->skinned_to, slot);
        cloth->points[slot] = (bwi_point){position, position.z};
    }
    cloth->state.speed = 0;
    bwi_contact contact = bwi_cloth_contact(cloth, around, 1);
    around->kernels->collide(fabric, &contact, cloth->points);
    for (uint32_t slot = 0; slot < fabric->moving_blocks * BWI_LANES; slot++) {
        vectors_set(cloth->previous, slot, cloth->points[slot].at);
        vectors_set(cloth->before, slot, cloth->points[slot].at);
    }
}

void bwi_cloth_push(bwi_cloth *cloth, bw_vec3 velocity, bw_vec3 center, float radius) {
    for (uint32_t slot = 0; slot < cloth->fabric->moving_blocks * BWI_LANES; slot++) {
        float share = max_float(1 - vec3_distance(cloth->points[slot].at, center) / radius, 0);
        vectors_set(cloth->previous, slot,
                    vec3_add_scaled(vectors_get(cloth->previous, slot), velocity,
                                    -share * cloth->state.substep_seconds));
    }
}
