// Moving a cloth to another pose all at once, with its shape and its motion kept.
#include "cloth/cloth.h"

static bool is_flat(const bwi_affine *map) {
    return !(fabsf(affine_determinant(map)) > 1e-24f);
}

// From where a joint holds things at the start of the step to where it holds them at the end.
static bwi_affine joint_change(const bwi_cloth *cloth, const bwi_surroundings *around,
                               uint32_t outfit_joint) {
    uint32_t joint = cloth->joints[outfit_joint];
    if (is_flat(&around->joints_from[joint])) {
        return affine_identity();
    }
    bwi_affine back = bwi_affine_inverse(&around->joints_from[joint]);
    bwi_affine change = affine_multiply(&around->joints_to[joint], &back);
    change.origin = vec3_scale(change.origin, cloth->unit);
    return change;
}

// A chain goes rigidly with its root, and a vertex with the bones that skin it.
static bwi_affine particle_change(const bwi_cloth *cloth, const bwi_surroundings *around,
                                  uint32_t particle) {
    const bwi_pattern *pattern = cloth->fabric->pattern;
    if (pattern_has_joints(pattern)) {
        while (pattern->info.parents[particle] != BW_NONE) {
            particle = pattern->info.parents[particle];
        }
        return joint_change(cloth, around, pattern->info.joints[particle]);
    }
    const bwi_influences *skin = &pattern->skin;
    bwi_affine change = {0};
    for (size_t i = (size_t)particle * skin->count; i < (particle + (size_t)1) * skin->count; i++) {
        change =
            affine_add_scaled(&change, &around->scratch->bones[skin->sources[i]], skin->weights[i]);
    }
    return change;
}

void bwi_cloth_carry_bones(const bwi_cloth *cloth, const bwi_surroundings *around,
                           bwi_affine *changes) {
    const bwi_pattern *pattern = cloth->fabric->pattern;
    for (uint32_t bone = 0; bone < pattern->bone_count; bone++) {
        changes[bone] = joint_change(cloth, around, pattern->bones[bone].joint);
    }
}

void bwi_cloth_carry(bwi_cloth *cloth, const bwi_surroundings *around) {
    const bwi_fabric *fabric = cloth->fabric;
    cloth->state.has_turns = false;
    bwi_cloth_carry_bones(cloth, around, around->scratch->bones);
    for (uint32_t slot = 0; slot < fabric->block_count * BWI_LANES; slot++) {
        bwi_affine change = particle_change(cloth, around, fabric->particle_in[slot]);
        bw_vec3 position = affine_point(&change, cloth->points[slot].at);
        cloth->points[slot] = (bwi_point){position, position.z};
        if (slot < fabric->moving_blocks * BWI_LANES) {
            vectors_set(cloth->previous, slot,
                        affine_point(&change, vectors_get(cloth->previous, slot)));
            vectors_set(cloth->before, slot,
                        affine_point(&change, vectors_get(cloth->before, slot)));
        }
    }
}
