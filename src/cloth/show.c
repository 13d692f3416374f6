// A cloth's result for a frame, which seldom falls exactly on a step.
#include "cloth/cloth.h"

#include <string.h>

// In metres from the character's origin. Floats are a millimetre apart here.
static const float diverged_beyond = 1e4f;

// Skinning is linear, so one pass over the difference between two poses gives the offsets that
// carry the cloth from one to the other. Fixed particles are skinned outright, and never trail.
static const bwi_point *carry(const bwi_cloth *cloth, const bwi_surroundings *around,
                              const bwi_affine *bones, float lag) {
    const bwi_fabric *fabric = cloth->fabric;
    const bwi_cloth_scratch *scratch = around->scratch;
    uint32_t bone_count = fabric->pattern->bone_count;
    bwi_affine *change = scratch->bones;
    bwi_affine *from = scratch->bones + bone_count;
    bwi_cloth_pose_bones(cloth, around->joints_to, change);
    bwi_cloth_pose_bones(cloth, around->joints_from, from);
    for (uint32_t i = 0; i < bone_count; i++) {
        bwi_affine then = affine_lerp(&change[i], &from[i], lag);
        change[i] = affine_add_scaled(&bones[i], &then, -1);
    }
    bwi_vectors *offsets = scratch->skinned_to;
    around->kernels->skin(fabric, change, 0, fabric->moving_blocks, offsets);
    around->kernels->skin(fabric, bones, fabric->moving_blocks, fabric->block_count, offsets);
    around->kernels->interpolate(fabric, cloth->points, cloth->before, lag, offsets,
                                 scratch->points);
    bwi_contact contact = bwi_cloth_contact(cloth, around, 1);
    around->kernels->collide(fabric, &contact, scratch->points);
    return scratch->points;
}

static bool publish(bwi_cloth *cloth, const bwi_surroundings *around, const bwi_point *points,
                    const bwi_drape *drape) {
    float largest = around->kernels->publish(cloth->fabric, points, drape->positions);
    if (!(largest < diverged_beyond)) {
        return false;
    }
    cloth->state.reach = sqrtf(3) * largest;
    return true;
}

static void copy_drape(const bwi_fabric *fabric, const bwi_drape *to, const bwi_drape *from) {
    memcpy(to->positions, from->positions, sizeof(bw_vec3) * fabric->block_count * BWI_LANES);
    memcpy(to->bones, from->bones, sizeof(bwi_affine) * fabric->pattern->bone_count);
}

void bwi_cloth_show(bwi_cloth *cloth, const bwi_surroundings *around, const bwi_showing *showing) {
    const bwi_affine *joints = showing->joints;
    float lag = showing->lag;
    uint32_t result = showing->result;
    const bwi_drape *drape = &cloth->results[result].drape;
    bwi_surroundings now = *around;
    now.joints_to = joints ? joints : around->joints_to;
    bwi_cloth_pose_bones(cloth, now.joints_to, drape->bones);
    if (publish(cloth, around, joints ? carry(cloth, around, drape->bones, lag) : cloth->points,
                drape)) {
        return;
    }
    cloth->results[result].status = BW_ERROR_DIVERGED;
    bwi_cloth_restart(cloth, &now);
    // If the pose itself is out of range, the last good result stands.
    if (!publish(cloth, around, cloth->points, drape)) {
        copy_drape(cloth->fabric, drape, &cloth->results[!result].drape);
    }
}
