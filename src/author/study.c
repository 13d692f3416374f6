#include "author/study.h"

#include "base/sized.h"
#include "model/roles.h"

bool bwi_gather_skinned(bwi_cook *cook, bool or_rigid, bwi_surface *surface) {
    uint32_t total = bw_model_mesh_count(cook->model);
    uint32_t *meshes = bwi_new(&cook->scratch, uint32_t, total);
    uint32_t count = 0;
    for (uint32_t mesh = 0; meshes && mesh < total; mesh++) {
        if (bw_model_mesh(cook->model, mesh)->skin_joint_count > 0) {
            meshes[count++] = mesh;
        }
    }
    for (bool takes_all = meshes && or_rigid && count == 0; takes_all && count < total; count++) {
        meshes[count] = count;
    }
    return meshes && bwi_surface_gather(cook, (bw_value){0}, meshes, count, surface);
}

bool bwi_study_humanoid(bwi_cook *cook, const bw_humanoid *given, bw_humanoid *humanoid) {
    *humanoid = bw_humanoid_default();
    if (given) {
        return bwi_sized_read(humanoid, given, "bw_humanoid", &cook->error) == BW_OK &&
               bwi_humanoid_check(humanoid, bw_model_skeleton(cook->model), &cook->error) == BW_OK;
    }
    bw_status status = bw_model_find_humanoid(cook->model, humanoid, NULL);
    if (status != BW_OK) {
        *humanoid = bw_humanoid_default();
    }
    return status != BW_ERROR_OUT_OF_MEMORY;
}

bwi_extent bwi_extent_of(const bw_vec3 *points, const uint32_t *triangles, uint32_t triangle_count,
                         bw_vec3 direction) {
    bwi_extent extent = {INFINITY, -INFINITY};
    for (size_t corner = 0; corner < 3 * (size_t)triangle_count; corner++) {
        float along = vec3_dot(points[triangles[corner]], direction);
        extent = (bwi_extent){min_float(extent.low, along), max_float(extent.high, along)};
    }
    return extent;
}
