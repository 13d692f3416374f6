#include "cli/sheet.h"

#include "author/study.h"

typedef struct gathering {
    cli_sheet *sheet;
    const bool *chosen;
    bwi_arena *arena;
} gathering;

static bool append_mesh(const gathering *work, const bw_mesh *mesh, const bwi_affine *placed) {
    cli_sheet *sheet = work->sheet;
    sheet->positions =
        bwi_arena_reserve(work->arena, sheet->positions,
                          (size_t)sheet->vertex_count + mesh->vertex_count, sizeof(bw_vec3));
    sheet->triangles = bwi_arena_reserve(work->arena, sheet->triangles,
                                         (size_t)sheet->triangle_count + mesh->triangle_count,
                                         3 * sizeof(uint32_t));
    if (work->arena->failed) {
        return false;
    }
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        sheet->positions[sheet->vertex_count + i] =
            affine_point(placed, bwi_mesh_position(mesh, i));
    }
    for (uint32_t corner = 0; corner < 3 * mesh->triangle_count; corner++) {
        sheet->triangles[3 * (size_t)sheet->triangle_count + corner] =
            sheet->vertex_count + mesh->triangles[corner];
    }
    sheet->vertex_count += mesh->vertex_count;
    sheet->triangle_count += mesh->triangle_count;
    return true;
}

static bool gather(bwi_cook *cook, void *user) {
    const gathering *work = user;
    bool ok = true;
    for (uint32_t i = 0; ok && i < bw_model_mesh_count(cook->model); i++) {
        ok = (work->chosen && !work->chosen[i]) ||
             append_mesh(work, bw_model_mesh(cook->model, i), &cook->stance.meshes[i]);
    }
    return ok;
}

bw_status cli_sheet_gather(cli_sheet *sheet, const bw_model *model, const bool *chosen,
                           bwi_arena *arena, bw_error *error) {
    *sheet = (cli_sheet){0};
    bw_setup *setup = bw_setup_create(NULL, error);
    if (!setup) {
        return error->status;
    }
    bw_setup_set_number(setup, bw_setup_root(setup), "unit", 1);
    bw_status status =
        bwi_cook_study(model, setup, gather, &(gathering){sheet, chosen, arena}, error);
    bw_setup_destroy(setup);
    return status;
}
