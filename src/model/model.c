// A model's life, and reading it back.
#include "model/model.h"

#include "base/error.h"
#include "base/suggest.h"

#include <string.h>

bw_model *bw_model_create(const bw_skeleton *skeleton, const bw_allocator *allocator,
                          bw_error *error) {
    bwi_arena arena;
    if (bwi_arena_init(&arena, allocator, error) != BW_OK) {
        return NULL;
    }
    bw_model *model = bwi_new(&arena, bw_model, 1);
    bw_status status = model ? bwi_skeleton_copy(&model->skeleton, skeleton, &arena, error)
                             : bwi_fail_memory(error);
    if (status != BW_OK) {
        bwi_arena_free(&arena);
        return NULL;
    }
    model->arena = arena;
    return model;
}

void bw_model_destroy(bw_model *model) {
    if (!model) {
        return;
    }
    for (uint32_t mesh = 0; mesh < model->mesh_count; mesh++) {
        bwi_arena_free(&model->meshes[mesh]->arena);
    }
    bwi_arena_free(&model->arena);
}

const bw_skeleton *bw_model_skeleton(const bw_model *model) {
    return model ? &model->skeleton.view : NULL;
}

uint32_t bw_model_mesh_count(const bw_model *model) {
    return model ? model->mesh_count : 0;
}

const bw_mesh *bw_model_mesh(const bw_model *model, uint32_t mesh) {
    return model && mesh < model->mesh_count ? &model->meshes[mesh]->view : NULL;
}

uint32_t bw_model_clip_count(const bw_model *model) {
    return model ? model->clip_count : 0;
}

const char *bw_model_clip_name(const bw_model *model, uint32_t clip) {
    return model && clip < model->clip_count ? model->clips[clip].name : NULL;
}

float bw_model_clip_duration(const bw_model *model, uint32_t clip) {
    return model && clip < model->clip_count ? model->clips[clip].duration : 0;
}

uint32_t bw_model_channel_count(const bw_model *model, uint32_t clip) {
    return model && clip < model->clip_count ? model->clips[clip].channel_count : 0;
}

const bw_channel *bw_model_channel(const bw_model *model, uint32_t clip, uint32_t channel) {
    return channel < bw_model_channel_count(model, clip) ? model->clips[clip].channels[channel]
                                                         : NULL;
}

uint32_t bw_model_find_clip(const bw_model *model, const char *name, bw_error *error) {
    if (!model || !name) {
        bwi_error_set(error, BW_ERROR_NULL_ARGUMENT, "finding a clip needs a model and a name");
        return BW_NONE;
    }
    for (uint32_t clip = 0; clip < model->clip_count; clip++) {
        if (strcmp(model->clips[clip].name, name) == 0) {
            return clip;
        }
    }
    bwi_suggester suggester = bwi_suggest_start(name);
    for (uint32_t clip = 0; clip < model->clip_count; clip++) {
        bwi_suggest_offer(&suggester, model->clips[clip].name);
    }
    bwi_suggest_fail(&suggester, "clip", error);
    return BW_NONE;
}
