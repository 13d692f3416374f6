#include "author/study.h"
#include "model/model.h"

#include <billow/dressing.h>

static bool copy_stance(bwi_cook *cook, void *user) {
    bw_matrix *joints = user;
    for (uint32_t i = 0; i < bw_model_skeleton(cook->model)->joint_count; i++) {
        joints[i] = bwi_affine_to_matrix(&cook->stance.joints[i]);
    }
    return true;
}

bw_status bw_model_find_bind_pose(const bw_model *model, bw_matrix *joints, uint32_t joint_count,
                                  bw_error *error) {
    if (!model || !joints) {
        return bwi_fail(error, BW_ERROR_NULL_ARGUMENT, "the model or the joints are null");
    }
    if (joint_count != bw_model_skeleton(model)->joint_count) {
        return bwi_fail(error, BW_ERROR_COUNT_MISMATCH, "there are %u joints, and the model has %u",
                        joint_count, bw_model_skeleton(model)->joint_count);
    }
    bw_setup *setup = bw_setup_create(&model->arena.allocator, error);
    if (!setup) {
        return BW_ERROR_OUT_OF_MEMORY;
    }
    bw_setup_set_number(setup, bw_setup_root(setup), "unit", 1);
    bw_status status = bw_setup_status(setup, error);
    if (status == BW_OK) {
        status = bwi_cook_study(model, setup, copy_stance, joints, error);
    }
    bw_setup_destroy(setup);
    return status;
}
