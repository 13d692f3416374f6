// A cloth's result for a frame, which seldom falls exactly on a step.
#include "cloth/cloth.h"

#include <string.h>

// In metres from the character's origin. Floats are a millimetre apart here.
static const float diverged_beyond = 1e4f;

static void interpolate(const bwi_cloth *cloth, const bwi_surroundings *around,
                        const bwi_showing *showing) {
    const bwi_cloth_scratch *scratch = around->scratch;
    bwi_cloth_skin(cloth, around, around->joints_from, true, &scratch->from);
    bwi_cloth_skin(cloth, around, around->joints_to, true, &scratch->to);
    bwi_blend blend = {{.from = scratch->from.positions, .to = scratch->to.positions},
                       cloth->before,
                       scratch->now.positions,
                       showing->lag};
    around->kernels->interpolate(cloth->fabric, &blend, cloth->points, scratch->points);
}

// The points to show: the cloth's own, or else the scratch's. The bone kinds' turns are with them.
static const bwi_point *prepare(const bwi_cloth *cloth, const bwi_surroundings *around,
                                const bwi_showing *showing, const bwi_affine *joints,
                                float weight) {
    const bwi_fabric *fabric = cloth->fabric;
    const bwi_cloth_scratch *scratch = around->scratch;
    bool weighted = showing->weight != 1 || cloth_departs_from_one(cloth, BW_CLOTH_WEIGHT);
    if (!showing->joints && !weighted && (!fabric->limbs || cloth->state.has_turns)) {
        return cloth->points;
    }
    bwi_cloth_skin(cloth, around, joints, showing->joints || weighted, &scratch->now);
    if (showing->joints) {
        interpolate(cloth, around, showing);
        bwi_contact contact = bwi_cloth_contact(cloth, around, 1);
        contact.moment.to = contact.moment.to ? joints : NULL;
        bwi_cloth_resolve(cloth, around, &scratch->now, &contact, cloth->points, scratch->points);
    } else {
        memcpy(scratch->points, cloth->points, sizeof(bwi_point) * fabric->block_count * BWI_LANES);
    }
    if (weighted) {
        around->kernels->weigh(fabric, scratch->now.positions, weight, scratch->points);
    }
    if (weighted || !showing->joints) {
        bwi_cloth_resolve(cloth, around, &scratch->now, &(bwi_contact){0}, NULL, scratch->points);
    }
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

void bwi_drape_copy(const bwi_fabric *fabric, const bwi_drape *to, const bwi_drape *from) {
    memcpy(to->positions, from->positions, sizeof(bw_vec3) * fabric->block_count * BWI_LANES);
    memcpy(to->bones, from->bones, sizeof(bwi_affine) * fabric->pattern->bone_count);
}

// A mesh that is skinned to linked chains follows the surface between them only if each joint
// turns about its limb to lie flat in that surface.
static const bw_quat *roll_with_surface(const bwi_cloth *cloth, const bwi_surroundings *around,
                                        const bwi_affine *joints, const bwi_point *points,
                                        const bw_quat *turns) {
    const bwi_cloth_scratch *scratch = around->scratch;
    around->kernels->place_knots(cloth->fabric, joints, cloth->joints, cloth->unit,
                                 scratch->starts);
    around->kernels->roll_joints(cloth->fabric, scratch->starts, points, turns, scratch->turns);
    return scratch->turns;
}

void bwi_cloth_show(bwi_cloth *cloth, const bwi_surroundings *around, const bwi_showing *showing) {
    bwi_cloth_result *result = &cloth->results[showing->result];
    const bwi_affine *joints = showing->joints ? showing->joints : around->joints_to;
    float weight = showing->weight * cloth->state.parameters[BW_CLOTH_WEIGHT];
    bwi_cloth_pose_bones(cloth, joints, result->drape.bones);
    const bwi_point *points = prepare(cloth, around, showing, joints, weight);
    if (publish(cloth, around, points, &result->drape)) {
        if (cloth->fabric->limbs && weight > 0) {
            const bw_quat *turns = points == cloth->points ? cloth->turns : around->scratch->turns;
            if (cloth->fabric->quad_colours.count > 0) {
                turns = roll_with_surface(cloth, around, joints, points, turns);
            }
            bwi_cloth_move_joints(cloth, around, joints, points, turns, showing->pose);
        }
        return;
    }
    result->status = BW_ERROR_DIVERGED;
    bwi_surroundings now = *around;
    now.joints_to = joints;
    bwi_cloth_restart(cloth, &now);
    // If the pose itself is out of range, the last good result stands.
    if (!publish(cloth, around, cloth->points, &result->drape)) {
        bwi_drape_copy(cloth->fabric, &result->drape, &cloth->results[!showing->result].drape);
    }
}
