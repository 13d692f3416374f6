// Between a character's joints and a cloth's particles, in both directions.
#include "cloth/cloth.h"

void bwi_cloth_pose_bones(const bwi_cloth *cloth, const bwi_affine *joints, bwi_affine *bones) {
    const bwi_pattern *pattern = cloth->fabric->pattern;
    for (uint32_t i = 0; i < pattern->bone_count; i++) {
        const bwi_bone *bone = &pattern->bones[i];
        bwi_affine map = affine_multiply(&joints[cloth->joints[bone->joint]], &bone->inverse_bind);
        bones[i] = affine_scale(&map, cloth->unit);
    }
}

bool bwi_bones_hold(const bwi_fabric *fabric, const bwi_affine *bones) {
    const float flat_volume = 1e-4f;
    for (uint32_t bone = 0; bone < fabric->pattern->bone_count; bone++) {
        if (fabric->holds_pins[bone] && fabsf(affine_determinant(&bones[bone])) < flat_volume) {
            return false;
        }
    }
    return true;
}

static bool skin_mesh(const bwi_cloth *cloth, const bwi_surroundings *around,
                      const bwi_affine *joints, uint32_t first, bwi_vectors *skinned) {
    const bwi_fabric *fabric = cloth->fabric;
    bwi_affine *bones = around->scratch->bones;
    bwi_cloth_pose_bones(cloth, joints, bones);
    around->kernels->skin(fabric, bones, first, fabric->block_count, skinned);
    return bwi_bones_hold(fabric, bones);
}

bool bwi_cloth_skin(const bwi_cloth *cloth, const bwi_surroundings *around,
                    const bwi_affine *joints, bool moving_too, const bwi_skinned *skinned) {
    const bwi_fabric *fabric = cloth->fabric;
    uint32_t first = moving_too ? 0 : fabric->moving_blocks;
    if (!fabric->limbs) {
        return skin_mesh(cloth, around, joints, first, skinned->positions);
    }
    bwi_point *animated = around->scratch->points;
    bool whole = around->kernels->place_knots(fabric, joints, cloth->joints, cloth->unit, animated);
    around->kernels->find_limbs(fabric, animated, skinned->limbs);
    around->kernels->to_vectors(animated, first, fabric->block_count, skinned->positions);
    return whole;
}

// A root that moves slides its joint, in the space of the joint's parent.
static void slide_roots(const bwi_cloth *cloth, const bwi_affine *joints, const bwi_point *points,
                        bw_transform *pose) {
    const bwi_fabric *fabric = cloth->fabric;
    for (uint32_t slot = 0; slot < fabric->loose_blocks * BWI_LANES; slot++) {
        if (fabric->slot_of[fabric->particle_in[slot]] != slot) {
            continue;
        }
        uint32_t joint =
            cloth->joints[fabric->knots[slot / BWI_LANES].joints.lanes[slot % BWI_LANES]];
        bw_vec3 shift =
            vec3_sub(vec3_scale(points[slot].at, 1 / cloth->unit), joints[joint].origin);
        bwi_affine to_joint = bwi_affine_inverse(&joints[joint]);
        bwi_affine to_parent = bwi_affine_from_transform(&pose[joint]);
        pose[joint].translation = vec3_add(
            pose[joint].translation, affine_vector(&to_parent, affine_vector(&to_joint, shift)));
    }
}

void bwi_cloth_move_joints(const bwi_cloth *cloth, const bwi_surroundings *around,
                           const bwi_affine *joints, const bwi_point *points, const bw_quat *turns,
                           bw_transform *pose) {
    slide_roots(cloth, joints, points, pose);
    around->kernels->turn_joints(cloth->fabric, turns, joints, cloth->joints, pose);
}
