#include "cli/sheet.h"

#include "base/error.h"

#include <billow/dressing.h>

static bw_status append_mesh(cli_sheet *sheet, const bw_model *model, uint32_t index,
                             const bw_matrix *joints, bwi_arena *arena, bw_error *error) {
    const bw_mesh *mesh = bw_model_mesh(model, index);
    sheet->positions = bwi_arena_reserve(
        arena, sheet->positions, (size_t)sheet->vertex_count + mesh->vertex_count, sizeof(bw_vec3));
    sheet->triangles = bwi_arena_reserve(arena, sheet->triangles,
                                         (size_t)sheet->triangle_count + mesh->triangle_count,
                                         3 * sizeof(uint32_t));
    if (arena->failed) {
        return bwi_fail_memory(error);
    }
    bw_vertex_layout layout = bw_vertex_layout_default();
    layout.capacity = mesh->vertex_count;
    layout.positions.data = &sheet->positions[sheet->vertex_count].x;
    bw_model_pose_mesh(model, index, joints, NULL, &layout);
    for (uint32_t corner = 0; corner < 3 * mesh->triangle_count; corner++) {
        sheet->triangles[3 * (size_t)sheet->triangle_count + corner] =
            sheet->vertex_count + mesh->triangles[corner];
    }
    sheet->vertex_count += mesh->vertex_count;
    sheet->triangle_count += mesh->triangle_count;
    return BW_OK;
}

bw_status cli_sheet_gather(cli_sheet *sheet, const bw_model *model, const bool *chosen,
                           bwi_arena *arena, bw_error *error) {
    *sheet = (cli_sheet){0};
    uint32_t joint_count = bw_model_skeleton(model)->joint_count;
    bw_matrix *joints = bwi_new(arena, bw_matrix, joint_count);
    bw_status status = joints ? bw_model_find_bind_pose(model, joints, joint_count, error)
                              : bwi_fail_memory(error);
    for (uint32_t i = 0; status == BW_OK && i < bw_model_mesh_count(model); i++) {
        status = !chosen || chosen[i] ? append_mesh(sheet, model, i, joints, arena, error) : BW_OK;
    }
    return status;
}
