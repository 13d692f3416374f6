// A selector's meshes, for tools that work on a garment without cooking it.
#include "author/stages.h"

static bw_status select_meshes(bwi_cook *cook, const char *garment, bool *chosen) {
    bw_value selector =
        bw_setup_set_text(cook->setup, bw_setup_root(cook->setup), "garment", garment);
    if (bw_setup_status(cook->setup, &cook->error) != BW_OK) {
        return cook->error.status;
    }
    uint32_t *meshes;
    uint32_t count;
    if (!bwi_select_meshes(cook, selector, &meshes, &count)) {
        return cook->scratch.failed ? bwi_fail_memory(&cook->error) : cook->error.status;
    }
    for (uint32_t i = 0; i < count; i++) {
        chosen[meshes[i]] = true;
    }
    return BW_OK;
}

bw_status bw_model_find_garment(const bw_model *model, const char *garment, bool *chosen,
                                const bw_allocator *allocator, bw_error *error) {
    if (!model || !garment || !chosen) {
        return bwi_fail(error, BW_ERROR_NULL_ARGUMENT,
                        "finding a garment needs a model, a name and an array");
    }
    bw_outfit unused = {0};
    bwi_cook cook = {.model = model, .outfit = &unused};
    bw_status status = bwi_arena_init(&cook.scratch, allocator, &cook.error);
    if (status == BW_OK) {
        cook.setup = bw_setup_create(allocator, &cook.error);
        status = cook.setup ? select_meshes(&cook, garment, chosen) : cook.error.status;
    }
    bw_setup_destroy(cook.setup);
    bwi_arena_free(&cook.scratch);
    if (status != BW_OK && error) {
        *error = cook.error;
    }
    return status;
}
