// Changes to a model's meshes that take effect all together or not at all.
#include "model/model.h"

#include "base/error.h"

#include <billow/dressing.h>

#include <string.h>

void bwi_model_truncate(bw_model *model, uint32_t mesh_count) {
    while (model->mesh_count > mesh_count) {
        bwi_arena_free(&model->meshes[--model->mesh_count]->arena);
    }
}

bw_status bwi_model_offer_mesh(bw_model *model, uint32_t index, const bw_mesh *mesh,
                               const uint32_t *ends, bw_error *error) {
    bw_status status = bw_model_add_mesh(model, mesh, error);
    if (status != BW_OK) {
        return status;
    }
    bwi_model_mesh *old = model->meshes[index];
    bwi_model_mesh *made = old->offer = model->meshes[--model->mesh_count];
    size_t added = mesh->vertex_count - old->view.vertex_count;
    made->halved_count = old->halved_count + (uint32_t)added;
    made->halved_ends = bwi_new(&made->arena, uint32_t, 2 * (size_t)made->halved_count);
    if (!made->halved_ends) {
        return bwi_fail_memory(error);
    }
    if (old->halved_count > 0) {
        memcpy(made->halved_ends, old->halved_ends, 2 * sizeof *ends * old->halved_count);
    }
    memcpy(made->halved_ends + 2 * (size_t)old->halved_count, ends, 2 * sizeof *ends * added);
    return BW_OK;
}

void bwi_model_settle_offers(bw_model *model, bool accepted) {
    for (uint32_t index = 0; index < model->mesh_count; index++) {
        bwi_model_mesh *old = model->meshes[index];
        bwi_model_mesh *offer = old->offer;
        if (offer) {
            old->offer = NULL;
            model->meshes[index] = accepted ? offer : old;
            bwi_arena_free(accepted ? &old->arena : &offer->arena);
        }
    }
}

bool bw_model_halved_edge(const bw_model *model, uint32_t mesh, uint32_t vertex, uint32_t ends[2]) {
    if (!bw_model_mesh(model, mesh) || !ends) {
        return false;
    }
    const bwi_model_mesh *kept = model->meshes[mesh];
    uint32_t first = kept->view.vertex_count - kept->halved_count;
    if (vertex < first || vertex >= kept->view.vertex_count) {
        return false;
    }
    memcpy(ends, kept->halved_ends + 2 * (size_t)(vertex - first), 2 * sizeof *ends);
    return true;
}
